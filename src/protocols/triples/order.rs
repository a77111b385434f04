//! What one run is to make.

use crate::{crypto::pcg::PcgParams, uc::Estimate};

/// What a run makes besides triples.
#[derive(Clone, Copy, Default)]
pub struct Extras {
    /// For each party.
    pub masks: u64,
    pub bits: u64,
    pub inverses: u64,
}

/// Checked amounts.
#[derive(Clone, Copy)]
pub struct Order {
    pub pcg: PcgParams,
    pub masks: usize,
    pub bits: usize,
    pub inverses: usize,
}

impl Order {
    /// MP-SPDZ's offsets into a file have 32 bits.
    const MAX_SLOTS: u64 = 1 << 23;

    pub fn check_slots(slots: u64) -> Result<(), String> {
        (slots.is_power_of_two() && slots <= Self::MAX_SLOTS)
            .then_some(())
            .ok_or_else(|| format!("slots must be a power of two, and at most 2^23, not {slots}"))
    }

    pub fn new(
        pcg: PcgParams,
        Extras {
            masks,
            bits,
            inverses,
        }: Extras,
    ) -> Result<Self, String> {
        let slots = pcg.slots() as u64;
        if masks > slots {
            Err(format!(
                "{slots} slots give each party at most {slots} masks, not {masks}"
            ))
        } else if bits.saturating_add(inverses) > slots {
            Err(format!(
                "{bits} bits and {inverses} inverses take one slot each, and there are only {slots}"
            ))
        } else {
            let [masks, bits, inverses] = [masks, bits, inverses].map(|count| count as usize);
            Ok(Self {
                pcg,
                masks,
                bits,
                inverses,
            })
        }
    }

    /// The triples that become bits and inverses.
    pub fn spent(&self) -> usize {
        self.bits + self.inverses
    }

    pub fn triples(&self) -> usize {
        self.pcg.slots() - self.spent()
    }

    /// What is known about the PCG's security. Nobody holds the noise of x and y, so nobody can filter it.
    pub fn security(&self) -> String {
        format!("{}; unfiltered", self.pcg.security())
    }

    /// For `hosted` parties in one process.
    pub fn estimate(&self, hosted: usize) -> Estimate {
        const LEAVES_A_LANE: u128 = 1 << 15;
        const LEAVES_A_BIT: u128 = 1 << 14;
        const BYTES_A_LANE: u64 = 4000;
        let (pcg, lanes) = (
            &self.pcg,
            2 * self.pcg.terms() as u64 * (self.pcg.terms() as u64 + 3),
        );
        // A lane is walked to be summed, to be checked and to be expanded.
        let walks = u128::from(lanes) * ((3 << pcg.depth()) + LEAVES_A_LANE);
        // The triples, the ring's tables and the polynomials that are being transformed.
        let bytes_a_slot = 192 + 64 * pcg.c() as u64 + 128;
        let extras = 128 * (self.masks + 2 * self.spent()) as u64;
        Estimate {
            work: hosted as u128 * (walks + self.bits as u128 * LEAVES_A_BIT),
            memory: hosted as u64
                * (bytes_a_slot * pcg.slots() as u64 + extras + lanes * BYTES_A_LANE),
        }
    }
}
