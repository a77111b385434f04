//! Writing a file that must not replace another.

use std::{
    io::{self, Write},
    path::Path,
};

#[derive(Clone, Copy, PartialEq)]
pub enum Readers {
    Owner,
    Anyone,
}

/// Before the work, and before another file is written.
pub fn require_free(path: &Path) -> Result<(), String> {
    match path.symlink_metadata() {
        Ok(_) => Err(format!(
            "{} is there already, and is never overwritten",
            path.display()
        )),
        Err(_) => Ok(()),
    }
}

/// The file appears whole or not at all, and replaces none.
pub fn create(path: &Path, bytes: &[u8], readers: Readers) -> Result<(), String> {
    let write = || {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(
            if readers == Readers::Owner {
                0o600
            } else {
                0o666
            },
        ));
        let mut file = builder.tempfile_in(std::path::absolute(path)?.with_file_name(""))?;
        file.write_all(bytes)?;
        file.as_file().sync_all()?;
        file.persist_noclobber(path)?;
        Ok(())
    };
    write().map_err(|error: io::Error| match error.kind() {
        io::ErrorKind::NotFound => {
            format!("cannot write {}: its folder does not exist", path.display())
        }
        io::ErrorKind::AlreadyExists => format!(
            "cannot write {}: the name is taken, and each file needs its own",
            path.display()
        ),
        kind => format!("cannot write {}: {kind}", path.display()),
    })
}
