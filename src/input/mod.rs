//! The one loader of the files that users give: scenarios, signatures, committees and results.

pub mod accepted;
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

/// Whether the name ends in `.rhai`.
pub fn is_rhai(path: impl AsRef<std::path::Path>) -> bool {
    let extension = path.as_ref().extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("rhai")
}

/// A path's file name without its extension.
pub fn stem(origin: &str) -> &str {
    std::path::Path::new(origin)
        .file_stem()
        .and_then(|stem| stem.to_str())
        .unwrap_or(origin)
}
