//! What can be computed without a run: the paper's formulas (section 6.2), and our own sizes.
//!
//! The formulas take log p = 255 and λ = 128, and assume uniform noise. For the short schemes they
//! count one OLE in place of two, as appendix N does for the traffic.

use super::prediction;
use crate::{
    crypto::{
        bbs::{Scheme, Suite},
        pcg::PcgParams,
    },
    protocols::interfaces::{Session, ShareMessage},
    protocols::seedgen::OtProtocol,
    uc::Committee,
};
use serde::{Deserialize, Serialize};

const LOG_P: u64 = 255;
const LAMBDA: u64 = 128;

/// A committee and its PCG.
#[derive(Clone, Copy)]
pub struct Setting {
    pub committee: Committee,
    pub scheme: Scheme,
    /// N, which for an estimate may be any number.
    pub slots: u64,
    /// For the nearest N that can run, if `slots` cannot.
    pub pcg: PcgParams,
}

impl From<&Session> for Setting {
    fn from(session: &Session) -> Self {
        Self {
            committee: session.committee,
            scheme: session.suite.scheme(),
            slots: session.pcg.slots() as u64,
            pcg: session.pcg,
        }
    }
}

impl Setting {
    fn peers(&self) -> u64 {
        self.committee.size() as u64 - 1
    }

    fn oles(&self) -> u64 {
        self.scheme.oles() as u64
    }

    fn is_n_of_n(&self) -> bool {
        self.committee.threshold() == self.committee.size()
    }

    /// What `native` sends each peer in each round.
    pub fn native_rounds(&self, ot: OtProtocol) -> Option<Vec<usize>> {
        let suite = Suite::new(self.scheme, 1).ok().filter(|_| self.can_run())?;
        Some(prediction::rounds(
            &Session::new([0; 32], self.committee, suite, self.pcg),
            ot,
        ))
    }

    fn can_run(&self) -> bool {
        self.slots == self.pcg.slots() as u64
    }

    /// 13·(ncτ)²·(log N + log p) + 4n·(cτ)²·λ·log N bits for each OLE.
    pub fn estimate_bytes(&self) -> u64 {
        let n = self.committee.size() as f64;
        let terms = self.pcg.terms() as f64;
        let log_n = (self.slots as f64).log2();
        let bits = 13.0 * (n * terms).powi(2) * (log_n + LOG_P as f64)
            + 4.0 * n * terms.powi(2) * LAMBDA as f64 * log_n;
        (self.oles() as f64 * bits / 8.0).ceil() as u64
    }

    /// The key share, the noise of each vector, two VOLE keys a peer, and two keys a peer for each OLE.
    pub fn estimate_seed_bytes(&self) -> u64 {
        let terms = self.pcg.terms() as u64;
        let log_n = u64::from(self.slots.next_power_of_two().ilog2());
        let dpf = |depth: u64| depth * (LAMBDA + 2) + LAMBDA + LOG_P;
        let noise = (1 + self.oles()) * terms * (LOG_P + log_n);
        let per_peer = 2 * terms * dpf(log_n) + 2 * self.oles() * terms.pow(2) * dpf(log_n + 1);
        (LOG_P + noise + self.peers() * per_peer).div_ceil(8)
    }

    /// log p·N·(3 + 6(n − 1)) bits, or log p·5N if all must sign.
    pub fn estimate_storage_bytes(&self) -> u64 {
        let cross = if self.is_n_of_n() {
            self.oles()
        } else {
            self.peers() * (2 + 2 * self.oles())
        };
        (LOG_P * self.slots * (1 + self.oles() + cross)).div_ceil(8)
    }

    /// The key share, a seed for each vector, and for each peer the packed DPF keys and a PRF key.
    pub fn seed_bytes(&self) -> Option<u64> {
        let per_peer = self.pcg.key_bytes_per_peer(self.scheme.oles()) as u64 + 32;
        self.can_run()
            .then(|| 32 * (2 + self.oles()) + self.peers() * per_peer)
    }

    /// We keep the sum of an OLE's two directions, where the paper keeps both.
    pub fn storage_bytes(&self) -> Option<u64> {
        let cross = if self.is_n_of_n() {
            self.oles()
        } else {
            self.peers() * (2 + self.oles())
        };
        self.can_run()
            .then(|| 32 * self.slots * (1 + self.oles() + cross))
    }

    /// What a signer sends for one signature.
    pub fn online_bytes(&self) -> u64 {
        let share = ShareMessage::HEADER as u64 + 48 + 32 * (1 + self.oles());
        (self.committee.threshold() as u64 - 1) * share
    }
}

/// A way to sign with no presignatures, by what its busiest party sends.
#[derive(Clone, Serialize, Deserialize)]
pub struct Interactive {
    pub name: String,
    pub setup_bytes: u64,
    pub bytes_per_signature: u64,
}

impl Interactive {
    /// `bbs_plus::threshold` 0.25, whose highest-numbered party sends each peer this much for its base
    /// OTs and each other signer this much a signature. tests/black_box.rs measures both.
    pub fn bbs_plus(committee: Committee) -> Self {
        Self {
            name: "bbs_plus::threshold".into(),
            setup_bytes: 30_736 * (committee.size() as u64 - 1),
            bytes_per_signature: 68_338 * (committee.threshold() as u64 - 1),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::crypto::pcg::Preset;

    #[test]
    fn the_formulas_give_the_papers_sizes() {
        let setting = |threshold, parties, slots| Setting {
            committee: Committee::new(parties, threshold).unwrap(),
            scheme: Scheme::BbsPlus,
            slots,
            pcg: PcgParams::new(Preset::Paper, 1 << 20, None, None).unwrap(),
        };
        assert_eq!(setting(2, 2, 1 << 20).estimate_seed_bytes(), 6_429_784);
        assert_eq!(
            setting(2, 2, 1 << 20).estimate_storage_bytes(),
            255 * 5 * (1 << 20) / 8
        );
        assert_eq!(
            setting(2, 10, 94_019).estimate_storage_bytes(),
            (255 * 94_019 * 57u64).div_ceil(8)
        );
        assert_eq!(setting(2, 10, 94_019).storage_bytes(), None);
    }
}
