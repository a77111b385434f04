//! Which MP-SPDZ has run, and how: its traffic and its security depend on both.

use crate::protocols::seedgen::MpcProtocol;
use serde::{Deserialize, Serialize};
use std::{path::Path, process::Command};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Build {
    /// `None` if the installation is no git checkout.
    pub commit: Option<String>,
    pub ot_extension: String,
    /// What the virtual machines were given beyond the driver's own flags.
    pub options: Vec<String>,
    /// Its own warning that it is insecure.
    pub warning: Option<String>,
}

impl Build {
    pub(super) fn of(home: &Path, binary: &str, asked: &[String], protocol: MpcProtocol) -> Self {
        let mentions = |word: &str| asked.iter().any(|option| option.contains(word));
        let mut options = asked.to_vec();
        if !mentions("softspoken") {
            options.extend(["-o".into(), format!("softspoken={}", field_bits(protocol))]);
        }
        // A build with USE_KOS has none of libOTe's classes.
        let has_softspoken = [binary, "libSPDZ.so"].iter().any(|file| {
            std::fs::read(home.join(file))
                .is_ok_and(|bytes| memchr::memmem::find(&bytes, b"TwoOneMalicious").is_some())
        });
        let ot_extension = if has_softspoken && !mentions("use_kos") {
            "SoftSpoken"
        } else {
            "KOS15"
        };
        Self {
            commit: commit(home),
            ot_extension: ot_extension.into(),
            options,
            warning: None,
        }
    }
}

/// SoftSpoken's k: its messages shrink by that factor, and its work grows as 2^k/k.
fn field_bits(_: MpcProtocol) -> u32 {
    8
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
