//! Which MP-SPDZ has run, and how: its traffic and its security depend on both.

use serde::{Deserialize, Serialize};
use std::{path::Path, process::Command};

/// On a 100 Mbit link, the bytes that this saves over the default of 2 outweigh its work.
const SOFTSPOKEN: &str = "softspoken=8";
/// The bits of statistical security that MP-SPDZ has by default.
const STATISTICAL_BITS: u32 = 40;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Build {
    /// `None` if the installation is no git checkout.
    pub commit: Option<String>,
    pub ot_extension: String,
    /// What the virtual machines were given beyond the driver's own flags.
    pub options: Vec<String>,
    /// Why it is insecure: its own warning, or an option that weakens it.
    pub warning: Option<String>,
}

impl Build {
    pub(super) fn of(home: &Path, binary: &str, asked: &[String]) -> Self {
        // MP-SPDZ reads only its first `-o`, which takes a list.
        let mut further = vec!["no_memory_output"];
        let mut options = Vec::new();
        let mut words = asked.iter();
        while let Some(word) = words.next() {
            match word.as_str() {
                "-o" | "--options" => further.extend(words.next().map(String::as_str)),
                _ => options.push(word.clone()),
            }
        }
        let mentions = |word: &str| asked.iter().any(|option| option.contains(word));
        further.extend((!mentions("softspoken")).then_some(SOFTSPOKEN));
        options.extend(["-o".into(), further.join(",")]);

        let contains = |text: &[u8]| {
            [binary, "libSPDZ.so"].iter().any(|file| {
                std::fs::read(home.join(file))
                    .is_ok_and(|bytes| memchr::memmem::find(&bytes, text).is_some())
            })
        };
        // A build with USE_KOS has none of libOTe's classes.
        let ot_extension = if !mentions("use_kos") && contains(b"TwoOneMalicious") {
            "SoftSpoken"
        } else if contains(b"KOS15") {
            "KOS15"
        } else {
            "unknown"
        };
        Self {
            commit: commit(home),
            ot_extension: ot_extension.into(),
            options,
            warning: weakened(asked),
        }
    }

    /// With what the virtual machines have said against their own security.
    pub fn warned(self, warning: Option<String>) -> Self {
        Self {
            warning: warning.or(self.warning),
            ..self
        }
    }
}

fn commit(home: &Path) -> Option<String> {
    let git = Command::new("git")
        .arg("--git-dir")
        .arg(home.join(".git"))
        .args(["rev-parse", "HEAD"])
        .output()
        .ok()?;
    git.status
        .success()
        .then(|| String::from_utf8_lossy(&git.stdout).trim().into())
}

fn weakened(options: &[String]) -> Option<String> {
    let is_weak = |[flag, bits]: &&[String; 2]| {
        matches!(flag.as_str(), "-S" | "--security")
            && !bits.parse().is_ok_and(|bits: u32| bits >= STATISTICAL_BITS)
    };
    let [flag, bits] = options.array_windows().find(is_weak)?;
    Some(format!(
        "`{flag} {bits}` asks for less than {STATISTICAL_BITS} bits of statistical security"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn less_statistical_security_is_a_warning_that_lasts() {
        let warning = |options: &str| {
            let options = shell_words::split(options).unwrap();
            Build::of(Path::new("nowhere"), "none", &options)
                .warned(None)
                .warning
        };
        assert!(
            warning("-b 20 -S 1")
                .unwrap()
                .starts_with("`-S 1` asks for less than 40 bits")
        );
        assert!(warning("--security 39").is_some());
        assert_eq!([warning("-S 40"), warning("-b 1")], [None, None]);
    }
}
