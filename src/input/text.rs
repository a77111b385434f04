//! From a file's bytes to its text.

use super::problem::ScenarioError;
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};
use std::{fs::File, io::Read, path::Path};

/// The limit on a file that people write.
pub const USUAL_MIB: usize = 1;

/// A file's text, with plain line ends.
#[derive(Clone)]
pub struct Text {
    /// Names the file in errors.
    pub origin: String,
    pub content: String,
}

impl Text {
    pub fn read(path: &Path, limit_mib: usize) -> Result<Self, ScenarioError> {
        let origin = path.display().to_string();
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| {
                file.take(1 + (limit_mib << 20) as u64)
                    .read_to_end(&mut bytes)
            })
            .map_err(|error| ScenarioError::whole(&origin, format!("cannot be read: {error}")))?;
        Self::from_bytes(&origin, &bytes, limit_mib)
    }

    pub fn from_bytes(origin: &str, bytes: &[u8], limit_mib: usize) -> Result<Self, ScenarioError> {
        let refuse = |cause| ScenarioError::whole(origin, cause);
        if bytes.len() > limit_mib << 20 {
            return Err(refuse(format!(
                "the file is larger than the limit of {limit_mib} MiB"
            )));
        }
        Ok(Self {
            origin: origin.into(),
            content: decode(bytes).map_err(refuse)?,
        })
    }
}

/// UTF-8 or UTF-16, with or without a byte order mark.
fn decode(bytes: &[u8]) -> Result<String, String> {
    // Format version 1 opens UTF-16 without a mark too. Every file starts with an ASCII character.
    let unmarked = match bytes {
        [_, 0, ..] => UTF_16LE,
        [0, ..] => UTF_16BE,
        _ => UTF_8,
    };
    let (text, encoding, is_damaged) = unmarked.decode(bytes);
    if let Some((before, _)) = text
        .split_once(char::REPLACEMENT_CHARACTER)
        .filter(|_| is_damaged)
    {
        let (line, encoding) = (before.split('\n').count(), encoding.name());
        return Err(format!(
            "line {line} is not {encoding}; save the file as UTF-8"
        ));
    }
    if text.chars().take(2).any(|c| c == '\0') {
        return Err("the file looks like UTF-32; save it as UTF-8".into());
    }
    let text = text
        .trim_start_matches('\u{feff}')
        .replace("\r\n", "\n")
        .replace('\r', "\n");
    if text.trim().is_empty() {
        Err("the file is empty".into())
    } else {
        Ok(text)
    }
}
