//! How hard ring-LPN is for given parameters, as far as is known, and noise that keeps it so.
//! docs/performance.md gives the method and the sources.

use super::{noise::Noise, params::PcgParams};

/// Below this, reports warn.
const WEAK_BITS: u32 = 100;

/// Modulo a factor X^degree − w of X^N + 1, the polynomials together must still have `weight` terms.
struct Folding {
    degree: usize,
    weight: u32,
}

/// For c = 4 and τ = 16. The figures are those that libOTe's RingLpn derives. A factor of a higher
/// degree leaves at least as many terms.
const FOLDINGS: [Folding; 2] = [
    Folding {
        degree: 64,
        weight: 61,
    },
    Folding {
        degree: 32,
        weight: 32,
    },
];

impl PcgParams {
    /// An estimate, for noise that [folds well](Noise::folds_well). The attacker folds the instance to a small degree d and guesses d of the c·d
    /// positions, in the hope that they hold all the noise. Each of the c·τ terms is among them with
    /// probability 1/c. A guess is charged one step, and the attack half of c^(cτ) guesses.
    pub fn security_bits(&self) -> u32 {
        let guesses = self.terms() as f64 * (self.c() as f64).log2();
        guesses as u32 - 1
    }

    /// Whether the estimate is so low that users should be warned.
    pub fn is_weak(&self) -> bool {
        self.security_bits() < WEAK_BITS
    }

    /// What is known about the security of these parameters, in a phrase.
    pub fn security(&self) -> String {
        let estimate = format!("an estimated {} bits", self.security_bits());
        if self.is_weak() && self.is_toy() {
            "insecure toy parameters".into()
        } else if self.is_weak() {
            format!("insecure: {estimate}")
        } else if self.is_regular() {
            format!("{estimate}; assumes regular noise")
        } else {
            estimate
        }
    }
}

impl Noise {
    /// Whether few enough terms collide when the instance is folded. About one draw in twenty does.
    /// There are thresholds only for c = 4 and τ = 16, so all other noise passes.
    pub fn folds_well(&self, params: &PcgParams) -> bool {
        let has_thresholds = params.c() == 4 && params.tau() == 16;
        let mut foldings =
            (FOLDINGS.iter()).filter(|folding| has_thresholds && folding.degree <= params.slots());
        foldings.all(|folding| self.folded_weight(params, folding.degree) >= folding.weight)
    }

    /// The residues that each polynomial's positions occupy, summed over the polynomials.
    fn folded_weight(&self, params: &PcgParams, degree: usize) -> u32 {
        let residues = |polynomial: &[usize]| {
            let mut occupied = 0u64;
            for (term, offset) in polynomial.iter().enumerate() {
                occupied |= 1 << ((params.block_start(term) + offset) % degree);
            }
            occupied.count_ones()
        };
        self.offsets.chunks(params.tau()).map(residues).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::crypto::{hash::Oracle, pcg::params::Preset};

    fn params(preset: Preset, slots: u64, c: u64, tau: u64) -> PcgParams {
        PcgParams::new(preset, slots, Some(c), Some(tau)).unwrap()
    }

    #[test]
    fn the_estimate_depends_on_c_and_tau_alone() {
        for (c, tau, bits) in [(4, 16, 127), (8, 5, 119), (2, 76, 151), (2, 1, 1)] {
            for slots in [1 << 10, 1 << 20] {
                assert_eq!(params(Preset::Paper, slots, c, tau).security_bits(), bits);
            }
        }
        assert_eq!(
            params(Preset::Paper, 1024, 2, 50).security(),
            "insecure: an estimated 99 bits"
        );
        assert_eq!(
            params(Preset::Paper, 1024, 2, 51).security(),
            "an estimated 101 bits"
        );
    }

    #[test]
    fn noise_passes_with_three_collisions_and_not_with_four() {
        let params = params(Preset::Regular, 1 << 16, 4, 16);
        let mut noise = Noise::from_seed(&params, &[0; 32]);
        // Equal residues in different polynomials are no collision.
        noise.offsets = (0..64).map(|term| term % 16).collect();
        for polynomial in 0..4 {
            assert!(noise.folds_well(&params));
            noise.offsets[16 * polynomial + 1] = 64;
        }
        assert!(!noise.folds_well(&params));
    }

    /// A loop that redraws must end, also where the blocks are shorter than the factor.
    #[test]
    fn a_good_share_of_all_noise_passes_at_every_size() {
        for preset in [Preset::Paper, Preset::Regular] {
            for log in [4, 5, 6, 7, 8, 10, 16, 20] {
                let params = params(preset, 1 << log, 4, 16);
                let passes = |draw: &u32| {
                    let seed = Oracle::new("test").with(draw).digest();
                    Noise::from_seed(&params, &seed).folds_well(&params)
                };
                let passed = (0..2000).filter(passes).count();
                assert!(
                    passed > 60 && (log < 10 || passed < 160),
                    "{params}: {passed}"
                );
            }
        }
    }
}
