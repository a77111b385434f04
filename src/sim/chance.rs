//! The statistics of independent samples: is an event more likely in one world than in the other?
//!
//! Every conclusion comes from a bet. A gambler who doubts a claim stakes a part of their wealth on
//! each sample, at odds that are fair if the claim is true. By Ville's inequality, a fair game ever
//! multiplies the wealth by k with probability at most 1/k. That holds whatever the distribution, and
//! whenever one chooses to stop, so sampling can end as soon as the answer is clear.

use serde::Serialize;
use std::{
    collections::{BTreeMap, BTreeSet},
    fmt,
};

/// Equal worlds are told apart at most once in this many runs. Half of that risk goes to the
/// [`Ledger`], and half to the [`Advantage`].
const FALSE_ALARM_ODDS: f64 = 10_000.0;
/// An advantage that has been ruled out is there after all at most once in this many runs.
const OVERSIGHT_ODDS: f64 = 1_000.0;
/// Sampling goes on at least until this advantage is ruled out.
const GROSS_ADVANTAGE: f64 = 0.5;
/// It also goes on while a bet on some event has multiplied its wealth by this much.
const SUSPICION: f64 = 2.0;
/// The wealth is split evenly among these. High stakes win fast on a wide gap, and low ones on a
/// narrow gap over many samples.
const STAKES: [f64; 5] = [0.8, 0.4, 0.16, 0.06, 0.02];

/// How often one event has occurred, in samples of one real and one ideal run each.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tally {
    pub samples: u64,
    pub both: u64,
    pub real_only: u64,
    pub ideal_only: u64,
}

/// The measured advantage of a distinguisher.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Advantage {
    /// What has been counted, as a clause.
    #[serde(skip)]
    pub event: &'static str,
    /// The share of real runs in which it has output 1.
    pub real: f64,
    pub ideal: f64,
    pub samples: u64,
    /// The true difference, real less ideal, is between these.
    pub low: f64,
    pub high: f64,
}

impl Advantage {
    pub fn is_significant(&self) -> bool {
        self.low > 0.0 || self.high < 0.0
    }
}

/// A sentence.
impl fmt::Display for Advantage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            event,
            real,
            ideal,
            samples,
            low,
            high,
        } = self;
        write!(
            f,
            "In {samples} runs of each world, {event} for a share of {real:.3} in the real \
             world and {ideal:.3} in the ideal one, so its advantage is between {low:.3} and {high:.3}."
        )
    }
}

impl Tally {
    pub fn count(&mut self, [in_real, in_ideal]: [bool; 2]) {
        self.samples += 1;
        self.both += u64::from(in_real && in_ideal);
        self.real_only += u64::from(in_real && !in_ideal);
        self.ideal_only += u64::from(!in_real && in_ideal);
    }

    pub fn advantage(self) -> Advantage {
        let share = |only: u64| (self.both + only) as f64 / self.samples as f64;
        let [low, high] = self.interval(4.0 * FALSE_ALARM_ODDS);
        Advantage {
            event: "`distinguish` is true",
            real: share(self.real_only),
            ideal: share(self.ideal_only),
            samples: self.samples,
            low,
            high,
        }
    }

    /// The samples rule out any greater advantage, for either world.
    pub fn greatest_advantage(self) -> f64 {
        let [low, high] = self.interval(OVERSIGHT_ODDS);
        high.max(-low)
    }

    /// Whether a gross advantage is ruled out, and nothing hints at a smaller one.
    pub fn is_unremarkable(self) -> bool {
        [self, self.mirrored()].iter().all(|side| {
            side.winnings(-GROSS_ADVANTAGE) >= OVERSIGHT_ODDS && side.winnings(0.0) < SUSPICION
        })
    }

    /// What a bet against equal chances has won, with half of the wealth on each world.
    fn evidence(self) -> f64 {
        (self.winnings(0.0) + self.mirrored().winnings(0.0)) / 2.0
    }

    /// What a wealth of 1 has become, in a bet against the claim Pr[real] − Pr[ideal] ≤ `gap`.
    fn winnings(self, gap: f64) -> f64 {
        let ties = self.samples - self.real_only - self.ideal_only;
        let wealth = |stake: f64| {
            let growth = |score: f64, times: u64| {
                times as f64 * (1.0 - stake + stake * (1.0 + score) / (1.0 + gap)).ln()
            };
            (growth(1.0, self.real_only) + growth(0.0, ties) + growth(-1.0, self.ideal_only)).exp()
        };
        STAKES.map(wealth).iter().sum::<f64>() / STAKES.len() as f64
    }

    /// The differences that no bet refutes at these odds, rounded outward to thousandths.
    fn interval(self, odds: f64) -> [f64; 2] {
        let lowest = |side: Self| {
            let gaps: Vec<i32> = (-999..1000).collect();
            let refuted = gaps.partition_point(|&gap| side.winnings(f64::from(gap) / 1e3) >= odds);
            refuted as i32 - 1000
        };
        [lowest(self), -lowest(self.mirrored())].map(|thousandths| f64::from(thousandths) / 1e3)
    }

    fn mirrored(self) -> Self {
        Self {
            real_only: self.ideal_only,
            ideal_only: self.real_only,
            ..self
        }
    }
}

/// Bets on many events at once, of which nobody has a list beforehand.
///
/// An event gets its share of the wealth in the first sample that has it in just one world. That share
/// does not depend on which world it is, so the game stays fair.
pub struct Ledger<E> {
    accounts: BTreeMap<E, Account>,
    samples: u64,
    /// How many samples have opened accounts.
    openings: u32,
}

struct Account {
    share: f64,
    tally: Tally,
}

impl<E: Ord + Clone> Ledger<E> {
    pub fn new() -> Self {
        Self {
            accounts: BTreeMap::new(),
            samples: 0,
            openings: 0,
        }
    }

    pub fn count(&mut self, worlds: &[BTreeSet<E>; 2]) {
        let [real, ideal] = worlds;
        let new: Vec<_> = (real.symmetric_difference(ideal))
            .filter(|event| !self.accounts.contains_key(event))
            .collect();
        self.openings += u32::from(!new.is_empty());
        // The shares 1/(1·2), 1/(2·3), … add up to 1.
        let k = f64::from(self.openings);
        let share = 1.0 / (k * (k + 1.0) * new.len() as f64);
        for event in new {
            let tally = self.without_differences();
            self.accounts
                .insert(event.clone(), Account { share, tally });
        }
        for (event, account) in &mut self.accounts {
            account
                .tally
                .count([real, ideal].map(|world| world.contains(event)));
        }
        self.samples += 1;
    }

    /// The event that tells the worlds apart best, once chance is ruled out.
    pub fn difference(&self) -> Option<(E, Tally)> {
        let accounts = || self.accounts.iter();
        // Thousands of accounts have only a few different tallies.
        let mut known = BTreeMap::new();
        let mut evidence = |tally: Tally| {
            *known
                .entry((tally.real_only, tally.ideal_only))
                .or_insert_with(|| tally.evidence())
        };
        let wealth: f64 = accounts()
            .map(|(_, account)| account.share * evidence(account.tally))
            .sum();
        let told = accounts().filter(|_| wealth >= 2.0 * FALSE_ALARM_ODDS);
        let (event, account) =
            told.min_by(|(_, a), (_, b)| b.tally.evidence().total_cmp(&a.tally.evidence()))?;
        Some((event.clone(), account.tally))
    }

    /// One for each account, and one that stands for every other event.
    pub fn tallies(&self) -> impl Iterator<Item = Tally> {
        let tallies = self.accounts.values().map(|account| account.tally);
        tallies.chain([self.without_differences()])
    }

    fn without_differences(&self) -> Tally {
        Tally {
            samples: self.samples,
            ..Tally::default()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand_core::{Rng, SeedableRng};

    fn coins() -> impl FnMut(u32) -> bool {
        let mut rng = rand_chacha::ChaCha20Rng::seed_from_u64(1);
        move |percent| rng.next_u32() % 100 < percent
    }

    /// In how many of 2000 runs the worlds are told apart. Each has this many independent events.
    fn alarms(percent: [u32; 2], events: u8) -> usize {
        let mut coin = coins();
        let mut is_found = || {
            let mut ledger = Ledger::new();
            while ledger.difference().is_none() {
                if ledger.samples == 256 || ledger.tallies().all(Tally::is_unremarkable) {
                    return false;
                }
                ledger.count(&percent.map(|chance| (0..events).filter(|_| coin(chance)).collect()));
            }
            true
        };
        (0..2000).filter(|_| is_found()).count()
    }

    #[test]
    fn equal_chances_raise_no_alarm() {
        for (both, events) in [(1, 1), (25, 1), (50, 1), (50, 8)] {
            assert_eq!(alarms([both, both], events), 0, "{both}%");
        }
    }

    #[test]
    fn an_advantage_of_one_half_is_found_wherever_it_lies() {
        for percent in [[100, 50], [50, 0], [75, 25], [25, 75]] {
            assert!(alarms(percent, 1) >= 1996, "{percent:?}");
        }
        assert!(alarms([25, 0], 1) >= 1500);
    }

    #[test]
    fn the_interval_holds_the_true_difference_and_narrows() {
        let mut coin = coins();
        for (samples, widest) in [(1, 2.0), (200, 0.6), (10_000, 0.08)] {
            for _ in 0..50 {
                let mut tally = Tally::default();
                (0..samples).for_each(|_| tally.count([coin(30), coin(60)]));
                let Advantage { low, high, .. } = tally.advantage();
                assert!(
                    low <= -0.3 && -0.3 <= high && high - low <= widest,
                    "{low} {high}"
                );
            }
        }
    }
}
