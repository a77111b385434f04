//! Results on standard output and in files.

use super::status::{Status, Stop, usage};
use crate::report::text::{plain, plain_lines};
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

/// Makes a folder with these files, and says what to do next. Nothing is overwritten.
pub fn write_folder(
    folder: &Path,
    files: &[(String, String)],
    next: &str,
    as_json: bool,
) -> Result<Status, Stop> {
    let paths: Vec<_> = files.iter().map(|(name, _)| folder.join(name)).collect();
    if let Some(taken) = paths.iter().find(|path| path.symlink_metadata().is_ok()) {
        return Err(usage(format_args!(
            "{} is there already, so nothing was written",
            taken.display()
        )));
    }
    paths
        .iter()
        .zip(files)
        .try_for_each(|(path, (_, content))| write_file(path, content))?;
    let paths: Vec<_> = paths
        .iter()
        .map(|path| path.display().to_string())
        .collect();
    match as_json {
        true => print_json(&serde_json::json!({ "version": 1, "files": paths }))?,
        false => print(&format!(
            "Wrote {}.\n\n{}\n",
            plain(&paths.join(", ")),
            plain_lines(next)
        ))?,
    }
    Ok(Status::Good)
}
