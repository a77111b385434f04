//! The ring-LPN parameters, and what they imply for sizes.

use crate::crypto::dpf::DpfKey;
use serde::{Deserialize, Serialize};

/// A named choice of c, τ and the kind of noise.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    schemars::JsonSchema,
    clap::ValueEnum,
)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Preset {
    /// c = 2, τ = 2. Insecure.
    #[default]
    Toy,
    /// c = 4, τ = 16, with uniform noise positions.
    Paper,
    /// c = 4, τ = 16, with one noise position in each block of N/τ.
    Regular,
}

/// Why parameters were refused.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum PcgError {
    #[error("slots must be a power of two from 1 to {max}, not {0}", max = PcgParams::MAX_SLOTS)]
    Slots(u64),
    #[error("c must be from 2 to {max}, not {0}", max = PcgParams::MAX_C)]
    C(u64),
    #[error("tau must be from 1 to {max}, and at most the number of slots ({slots}), not {tau}", max = PcgParams::MAX_TAU)]
    Tau { tau: u64, slots: u64 },
    #[error("regular noise needs tau ({tau}) to divide the number of slots ({slots})")]
    Irregular { tau: u64, slots: u64 },
}

/// Checked parameters of the PCG.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct PcgParams {
    preset: Preset,
    slots: usize,
    c: usize,
    tau: usize,
}

impl PcgParams {
    pub(crate) const MAX_SLOTS: u64 = 1 << 24;
    const MAX_C: u64 = 16;
    const MAX_TAU: u64 = 256;

    /// The preset's parameters for N = `slots`, with c and τ replaced where given.
    pub fn new(
        preset: Preset,
        slots: u64,
        c: Option<u64>,
        tau: Option<u64>,
    ) -> Result<Self, PcgError> {
        let (usual_c, usual_tau) = if preset == Preset::Toy {
            (2, 2)
        } else {
            (4, 16)
        };
        let c = c.unwrap_or(usual_c);
        let tau = tau.unwrap_or(usual_tau);
        if !slots.is_power_of_two() || slots > Self::MAX_SLOTS {
            Err(PcgError::Slots(slots))
        } else if !(2..=Self::MAX_C).contains(&c) {
            Err(PcgError::C(c))
        } else if !(1..=Self::MAX_TAU.min(slots)).contains(&tau) {
            Err(PcgError::Tau { tau, slots })
        } else if preset == Preset::Regular && !slots.is_multiple_of(tau) {
            Err(PcgError::Irregular { tau, slots })
        } else {
            Ok(Self {
                preset,
                slots: slots as usize,
                c: c as usize,
                tau: tau as usize,
            })
        }
    }

    /// The smallest in which every step of seed generation has work to do.
    pub(crate) fn smallest() -> Self {
        Self::new(Preset::Toy, 4, Some(2), Some(1)).expect("these are valid")
    }

    /// The preset that the parameters started from.
    pub fn preset(&self) -> Preset {
        self.preset
    }

    /// N, the degree of the ring and the number of presignatures.
    pub fn slots(&self) -> usize {
        self.slots
    }

    /// The number of sparse polynomials behind one vector.
    pub fn c(&self) -> usize {
        self.c
    }

    /// The number of terms in a sparse polynomial.
    pub fn tau(&self) -> usize {
        self.tau
    }

    /// The number of noise terms behind one vector.
    pub fn terms(&self) -> usize {
        self.c * self.tau
    }

    /// The number of positions that a noise term can take.
    pub fn block(&self) -> usize {
        if self.preset == Preset::Regular {
            self.slots / self.tau
        } else {
            self.slots
        }
    }

    /// The public part of the position of the noise term with this index.
    pub fn block_start(&self, term: usize) -> usize {
        term % self.tau * self.block() % self.slots
    }

    /// The depth of every DPF. A sum of two offsets needs two blocks; VOLE trees would fit in one,
    /// but they are under 1% of the work, and one depth lets a pair grow all its trees as a batch.
    pub fn depth(&self) -> usize {
        self.block().ilog2() as usize + 1
    }

    /// The DPFs that a pair shares, with `oles` OLEs and one VOLE in each direction.
    pub fn trees_per_pair(&self, oles: usize) -> usize {
        2 * self.terms() * (1 + oles * self.terms())
    }

    /// The packed size of a party's keys toward one peer.
    pub fn key_bytes_per_peer(&self, oles: usize) -> usize {
        self.trees_per_pair(oles) * DpfKey::packed_size(self.depth())
    }

    pub(super) fn is_toy(&self) -> bool {
        self.preset == Preset::Toy
    }

    pub(super) fn is_regular(&self) -> bool {
        self.preset == Preset::Regular
    }
}

impl std::fmt::Display for PcgParams {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let noise = if self.preset == Preset::Regular {
            "regular"
        } else {
            "uniform"
        };
        write!(
            f,
            "N = {}, c = {}, τ = {}, {noise} noise ({})",
            self.slots,
            self.c,
            self.tau,
            self.security()
        )
    }
}
