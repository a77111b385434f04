//! What a virtual machine's standard error says about why it stopped, or why not to trust it.

use crate::protocols::seedgen::mp_spdz::{CHECK_FAILURE, MAC_FAILURE};

/// In lower case: the checks of triples, OT extensions, base OTs and commitments.
const OTHER_CHECKS: [&str; 8] = [
    "sacrifice fail",
    "correlation check",
    "consistency check",
    "invalid commitment",
    "point decompression failed",
    "unexpected information from",
    "check failed",
    "sender outputs are the same",
];

/// The reply for its party, if the machine has caught its peer cheating.
pub fn failed_check(stderr: &str) -> Option<&'static [u8]> {
    let stderr = stderr.to_lowercase();
    if stderr.contains("maccheck failure") {
        Some(MAC_FAILURE)
    } else {
        OTHER_CHECKS
            .iter()
            .any(|check| stderr.contains(check))
            .then_some(CHECK_FAILURE)
    }
}

/// While opened values await their MAC check, any error ends a machine with this line, in place of its
/// own message. So it stands for a failed check, or for a peer that has gone.
pub fn has_unwound(stderr: &str) -> bool {
    stderr.contains("SECURITY BUG: insufficient checking")
}

pub fn warning(stderr: &str) -> Option<String> {
    let is_about_security = |line: &&str| {
        line.contains("WARNING") && (line.contains("insecure") || line.contains("testing only"))
    };
    stderr.lines().find(is_about_security).map(Into::into)
}

/// To follow the message that it has stopped.
pub fn remedy(stderr: &str) -> &'static str {
    if stderr.contains("security of KOS15 is unclear") {
        "; it refuses to rely on KOS15, so build it again with USE_KOS = 0, its default, and give no `use_kos`"
    } else if has_unwound(stderr) {
        "; one of its checks has failed or its peer has gone, and MP-SPDZ does not say which"
    } else {
        "; check that the installation runs MP-SPDZ's own tutorial, and that the peer is alive"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_ot_outputs_are_a_failed_check_and_a_lost_peer_is_not() {
        for error in [
            "Sender outputs are the same at 3",
            "base sender outputs are the same",
        ] {
            assert_eq!(failed_check(error), Some(CHECK_FAILURE));
        }
        assert_eq!(failed_check("connection closed down"), None);
    }
}
