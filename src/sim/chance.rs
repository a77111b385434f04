//! Whether chance explains a difference between one sample of each world.
//!
//! Only under `signing` do the worlds show the adversary the same bytes. Elsewhere, one that branches on
//! a random value can make two samples differ where the distributions do not. So for each fact that held
//! in only one world, we bet on fresh samples that it favours that world again. If it is equally likely
//! in both, the bet is fair, and by Ville's inequality a stake grows `ODDS`-fold at most once in `ODDS`.

use super::checks::Facts;
use crate::uc::Fault;

const ODDS: f64 = 10_000.0;
/// The part of the wealth that is won or lost.
const STAKE: f64 = 0.8;
/// A difference that shows every time is confirmed after 16.
pub const MAX_RERUNS: u64 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Chance {
    Explains,
    /// Nothing differs, the difference is confirmed, or no choice can have hung on a random value.
    Aside,
}

/// Each pair has the real and the ideal world's facts. `rerun` gives `None` if it has no ideal world.
pub fn weigh(
    [real, ideal]: &[Facts; 2],
    mut rerun: impl FnMut(u64) -> Result<Option<[Facts; 2]>, Fault>,
) -> Result<Chance, Fault> {
    let suspects: Vec<_> = real.symmetric_difference(ideal).collect();
    if suspects.is_empty() {
        return Ok(Chance::Aside);
    }
    let mut purses = vec![1.0 / suspects.len() as f64; suspects.len()];
    for index in 0..MAX_RERUNS {
        let wealth: f64 = purses.iter().sum();
        if wealth * (1.0 + STAKE).powi((MAX_RERUNS - index) as i32) < ODDS {
            break;
        }
        let Some(fresh) = rerun(index)? else { continue };
        for (fact, purse) in suspects.iter().zip(&mut purses) {
            let [in_real, in_ideal] = fresh.each_ref().map(|facts| facts.contains(fact));
            if in_real != in_ideal {
                *purse *= if in_real == real.contains(fact) {
                    1.0 + STAKE
                } else {
                    1.0 - STAKE
                };
            }
        }
        if purses.iter().sum::<f64>() >= ODDS {
            return Ok(Chance::Aside);
        }
    }
    Ok(Chance::Explains)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::checks::Fact;
    use rand_core::{Rng, SeedableRng};

    /// Of 2000 cases in which setup has succeeded in the real world only, those that are confirmed.
    fn confirmed(percent: [u32; 2]) -> usize {
        let mut rng = rand_chacha::ChaCha20Rng::seed_from_u64(1);
        let party = crate::uc::PartyId::new(1).unwrap();
        let facts = |succeeds| Facts::from([(0, Fact::Setup { party, succeeds })]);
        let mut rerun = |_| {
            Ok(Some(
                percent.map(|percent| facts(rng.next_u32() % 100 < percent)),
            ))
        };
        (0..2000)
            .filter(|_| weigh(&[true, false].map(facts), &mut rerun).unwrap() == Chance::Aside)
            .count()
    }

    #[test]
    fn equal_chances_raise_no_alarm_and_wide_gaps_do() {
        assert!(
            [1, 25, 50]
                .iter()
                .map(|&both| confirmed([both, both]))
                .sum::<usize>()
                <= 1
        );
        assert_eq!(confirmed([100, 0]), 2000);
        assert!(confirmed([100, 50]) >= 1995 && confirmed([50, 0]) >= 1995);
    }
}
