//! Where reports may go. This is checked before the work, which can be long.

use super::status::{Stop, usage};
use crate::input::{is_json, is_rhai};
use std::path::{Path, PathBuf};

/// Refuses paths that cannot be written, or whose writing would lose something.
pub fn check<'a>(
    reports: impl IntoIterator<Item = &'a PathBuf>,
    inputs: &[&Path],
) -> Result<(), Stop> {
    let identity = |path: &Path| {
        path.canonicalize()
            .or_else(|_| std::path::absolute(path))
            .ok()
    };
    let mut taken = Vec::new();
    for report in reports {
        let refuse = |cause: &str| {
            Err(usage(format_args!(
                "cannot write {}: {cause}",
                report.display()
            )))
        };
        let place = identity(report);
        // No report is JSON, so `--html mine.json` is a slip for `mine.json --html FILE`.

        if report.is_file()
            && (is_json(report)
                || is_rhai(report)
                || inputs.iter().any(|input| identity(input) == place))
        {
            return refuse(
                "the report would overwrite a scenario, a script or a result; give it a name of its own",
            );
        } else if report.is_dir() {
            return refuse("it is a folder");
        } else if let Some(file) = report.ancestors().skip(1).find(|folder| folder.is_file()) {
            return refuse(&format!("{} is not a folder", file.display()));
        } else if taken.contains(&place) {
            return refuse("two reports have this name");
        }
        taken.push(place);
    }
    Ok(())
}

/// In lower case.
pub fn extension(path: &str) -> String {
    Path::new(path)
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}

/// Refuses a name that promises another format.
pub fn svg_file(path: &str) -> Result<PathBuf, String> {
    match &*extension(path) {
        other @ ("pdf" | "png" | "eps" | "ps" | "jpg" | "jpeg" | "gif" | "tex" | "pgf") => {
            Err(format!(
                "this writes SVG, and not {other}; end the name in .svg, and convert the file with a tool such as rsvg-convert"
            ))
        }
        _ => Ok(path.into()),
    }
}
