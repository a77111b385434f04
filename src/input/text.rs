//! From a file's bytes to its text.

use super::problem::ScenarioError;
use std::{fs::File, io::Read, path::Path};

/// The limit on a file that people write.
pub const USUAL_MIB: usize = 1;

/// A file's text, with plain line ends.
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
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        let (pairs, odd) = bytes.as_chunks();
        let text =
            String::from_utf16(&pairs.iter().map(|&pair| unit(pair)).collect::<Vec<_>>()).ok();
        text.filter(|_| odd.is_empty())
            .ok_or_else(|| "the file looks like UTF-16 but is damaged".to_owned())
    };
    // Every file starts with an ASCII character, so a zero byte beside it gives UTF-16 away.
    let text = match bytes {
        [0xff, 0xfe, 0, 0, ..] | [0, 0, ..] | [_, 0, 0, 0, ..] => {
            Err("the file looks like UTF-32; save it as UTF-8".into())
        }
        [0xff, 0xfe, ..] | [_, 0, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] | [0, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8(bytes.to_vec()).map_err(|error| {
            let line = bytes[..error.utf8_error().valid_up_to()]
                .iter()
                .filter(|&&byte| byte == b'\n')
                .count()
                + 1;
            format!("line {line} is not UTF-8; save the file as UTF-8")
        }),
    }?;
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
