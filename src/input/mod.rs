//! The one loader of the files that users give: scenarios, signatures, committees and results.

pub mod json;
pub mod problem;
pub mod suggestion;
mod text;

pub use text::{Text, USUAL_MIB};

/// Whether the name ends in `.json` or `.jsonc`.
pub fn is_json(path: &std::path::Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    ["json", "jsonc"]
        .iter()
        .any(|known| extension.eq_ignore_ascii_case(known))
}
