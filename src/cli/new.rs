//! `tbbs new`.

use super::{
    options::program,
    output::write_folder,
    status::{Status, Stop, usage},
};
use crate::statements::corpus::{self, TEMPLATE};
use std::path::PathBuf;

/// What the template calls itself.
const PLACEHOLDER: &str = "coin_toss";

#[derive(clap::Args)]
pub struct Args {
    /// The new folder. Its name is the statement's
    name: PathBuf,
}

pub fn main(Args { name: folder }: Args, as_json: bool) -> Result<Status, Stop> {
    // The name goes into JSON strings and tags as it is.
    let is_plain = |name: &&str| {
        name.chars()
            .all(|c| c.is_alphanumeric() || "-_".contains(c))
    };
    let name = folder
        .file_name()
        .and_then(|name| name.to_str())
        .filter(is_plain);
    let name =
        name.ok_or_else(|| usage("a statement's name has only letters, digits, `-` and `_`"))?;
    let named = |entry: &corpus::Entry| {
        [entry.file_name(), entry.text]
            .map(|text| text.replace(PLACEHOLDER, name))
            .into()
    };
    let files: Vec<_> = TEMPLATE.iter().map(named).collect();

    let script = folder.join(format!("{name}.rhai")).display().to_string();
    let folder_name = folder.display().to_string();
    let commands = [
        &["run", &folder_name][..],
        &["explain", &script, "--boxes"],
        &["search", "--statement", &script, "--runs", "100"],
    ];
    let typed = commands.map(|words| format!("  {} {}", program(), shell_words::join(words)));
    let next = format!(
        "It is a coin toss, for you to change. Try:\n{}",
        typed.join("\n")
    );
    write_folder(&folder, &files, &next, as_json)
}
