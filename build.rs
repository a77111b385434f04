//! Lists the scenario corpus, the exercises and the template of `tbbs new`, so that the binary can carry them.

use std::{env, fs, io, path::Path};

fn collect(folder: &str, paths: &mut Vec<String>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let path = format!("{folder}/{}", entry.file_name().to_string_lossy());
        // A student who has the binary does not have the solutions.
        if entry.file_type()?.is_dir() && !path.ends_with("/solutions") {
            collect(&path, paths)?;
        } else if [".json", ".rhai", ".md"]
            .iter()
            .any(|end| path.ends_with(end))
        {
            paths.push(path);
        }
    }
    Ok(())
}

fn list(folder: &str, file: &str) -> io::Result<()> {
    println!("cargo::rerun-if-changed={folder}");
    let mut paths = Vec::new();
    collect(folder, &mut paths)?;
    paths.sort();
    let entry = |path: &String| {
        format!(
            "Entry {{ path: {path:?}, text: include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {path:?})) }},\n"
        )
    };
    let out = env::var_os("OUT_DIR").ok_or_else(|| io::Error::other("cargo sets OUT_DIR"))?;
    let entries: String = paths.iter().map(entry).collect();
    fs::write(Path::new(&out).join(file), format!("[{entries}]"))
}

fn main() -> io::Result<()> {
    list("scenarios", "corpus.rs")?;
    list("exercises", "exercises.rs")?;
    list("examples/coin_toss", "template.rs")
}
