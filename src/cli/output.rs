//! Results on standard output and in files.

use super::status::{Status, Stop, usage};
use std::{
    io::{ErrorKind, Write},
    path::Path,
};

/// To standard output. A reader that has gone away is no error.
pub fn print(text: &str) -> Result<(), Stop> {
    let mut stdout = std::io::stdout();
    match stdout
        .write_all(text.as_bytes())
        .and_then(|()| stdout.flush())
    {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(usage(format_args!("cannot write the result: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn pretty(value: &impl serde::Serialize) -> Result<String, Stop> {
    Ok(format!(
        "{}\n",
        serde_json::to_string_pretty(value).map_err(usage)?
    ))
}

pub fn print_json(value: &impl serde::Serialize) -> Result<(), Stop> {
    print(&pretty(value)?)
}

pub fn write_file(path: &Path, content: &str) -> Result<(), Stop> {
    let folder = path.parent().map_or(Ok(()), std::fs::create_dir_all);
    folder
        .and_then(|()| std::fs::write(path, content))
        .map_err(|error| usage(format_args!("cannot write {}: {error}", path.display())))
}

/// Every output has been tried. Each that has failed is reported.
pub fn all_written(outputs: impl IntoIterator<Item = Result<(), Stop>>) -> Status {
    outputs
        .into_iter()
        .filter_map(Result::err)
        .map(Stop::report)
        .max()
        .unwrap_or(Status::Good)
}

/// The flags that have a value, as they would be typed.
pub fn words<const N: usize>(flags: [(&str, Option<String>); N]) -> Vec<String> {
    flags
        .into_iter()
        .filter_map(|(flag, value)| Some([flag.into(), value?]))
        .flatten()
        .collect()
}
