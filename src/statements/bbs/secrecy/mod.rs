//! `secrecy`: generic distinguishers on a passive adversary's view. docs/secrecy.md says what they
//! cannot see.
//!
//! A protocol is run many times, with the corrupt parties' coins fixed and the honest ones fresh. The
//! distinguishers look for relations that hold in every run. They know what is secret, and nothing of
//! how any flaw would leak it.

mod derivations;
mod experiment;
mod recorder;
mod redraw;

use super::stack::Stack;
use crate::sim::{
    parallel::in_parallel,
    secrecy::{
        binding, field, fresh, queries,
        sample::{Leak, MANY_RUNS, Role, Sample},
        xor,
    },
};
use experiment::{Coins, Experiment};
use redraw::Redraw;
use std::ops::Range;

/// Enough for every test on whole values.
const FIRST_RUNS: u64 = 3;

#[derive(Default)]
pub struct Examination {
    /// How many secrets were looked for, or hashes looked at.
    pub instances: usize,
    pub leak: Option<Leak>,
    /// What was left out, in sentences.
    pub gaps: Vec<String>,
}

/// What ends the tests of one protocol early.
enum End {
    Leak(Leak),
    /// That is for `completeness` to report.
    Unfinished,
}

impl From<Leak> for End {
    fn from(leak: Leak) -> Self {
        Self::Leak(leak)
    }
}

/// The cheapest tests come first, and the first leak ends them all.
pub fn examine(stack: &Stack<'_>) -> Examination {
    let mut examination = Examination::default();
    for experiment in Experiment::smallest(stack) {
        examination.go_on(|found| test_thoroughly(&experiment, found));
    }
    if stack.plan.backend().is_some() && stack.plan.has_pcg() {
        if !stack.plan.session.pcg.is_weak() {
            examination.go_on(|_| Ok(derivations::check(stack)?));
        }
        examination.go_on(|found| test_at_size(stack, found));
    }
    examination
}

/// The `binding` check, which needs one run of each protocol.
pub fn examine_hashes(stack: &Stack<'_>) -> Examination {
    let mut examination = Examination::default();
    for experiment in Experiment::smallest(stack) {
        examination.go_on(|found| {
            found.instances += binding::check(&varied(&experiment, 0..1)?[0])?;
            Ok(())
        });
    }
    examination
}

impl Examination {
    fn go_on(&mut self, test: impl FnOnce(&mut Self) -> Result<(), End>) {
        if self.leak.is_some() {
            return;
        }
        match test(self) {
            Ok(()) => {}
            Err(End::Leak(leak)) => {
                self.instances = self.instances.max(1);
                self.leak = Some(leak);
            }
            Err(End::Unfinished) => {
                self.leave_out("A protocol did not finish, so it was not tested.")
            }
        }
    }

    fn leave_out(&mut self, reason: &str) {
        self.gaps.push(reason.into());
    }

    fn count_secrets(&mut self, sample: &Sample) {
        let secrets = sample.with(Role::is_secret);
        self.instances += secrets.map(|(_, item)| item.count()).sum::<usize>();
    }
}

fn run(
    experiment: &Experiment<'_>,
    coins: impl Iterator<Item = Coins>,
) -> Result<Vec<Sample>, End> {
    let samples = in_parallel(&coins.collect::<Vec<_>>(), |&coins| experiment.run(coins));
    samples
        .into_iter()
        .collect::<Option<_>>()
        .ok_or(End::Unfinished)
}

/// With other honest inputs in each run.
fn varied(experiment: &Experiment<'_>, runs: Range<u64>) -> Result<Vec<Sample>, End> {
    let coins = |run| Coins {
        inputs: run,
        run,
        redraw: None,
    };
    run(experiment, runs.map(coins))
}

fn test_thoroughly(experiment: &Experiment<'_>, found: &mut Examination) -> Result<(), End> {
    let mut samples = varied(experiment, 0..FIRST_RUNS)?;
    found.count_secrets(&samples[0]);
    fresh::values(&samples)?;
    xor::words(&samples)?;
    field::nonces(&samples)?;
    field::logarithms(&samples[0])?;
    queries::check(&samples)?;

    if experiment.is_slow() {
        found.leave_out("Under `native`, `unused-draw` runs only for two parties.");
    } else {
        let redraws = experiment.redraws();
        let coins = |&redraw: &Redraw| Coins {
            inputs: 0,
            run: 0,
            redraw: Some(redraw),
        };
        redraw::check(
            &samples[0],
            &redraws,
            &run(experiment, redraws.iter().map(coins))?,
        )?;
    }

    let runs = experiment.runs();
    if runs < MANY_RUNS {
        found.leave_out("Seed generation gets few runs under `native` or with three parties, and so no tests on single bits.");
    }
    samples.extend(varied(experiment, FIRST_RUNS..runs)?);
    xor::bits(&samples)?;
    field::spans(&samples)?;

    // The second arm keeps the honest inputs. Whatever is constant only then depends on them.
    if samples[0].with(|role| role == Role::Input).next().is_some() {
        let count = if runs == MANY_RUNS {
            MANY_RUNS
        } else {
            FIRST_RUNS
        };
        let coins = |run| Coins {
            inputs: 0,
            run,
            redraw: None,
        };
        let kept = run(experiment, (runs..runs + count).map(coins))?;
        xor::two_arms(&kept, &samples)?;
        field::two_arms(&kept, &samples)?;
    }
    Ok(())
}

/// An index that wraps around shows only where there are many terms. The tests here take linear time.
fn test_at_size(stack: &Stack<'_>, found: &mut Examination) -> Result<(), End> {
    let Some(experiment) = Experiment::at_size(stack) else {
        return Ok(());
    };
    if !experiment.is_affordable() {
        found.leave_out(
            "The scenario's own c and τ are too large for it, so it has run only at the smallest.",
        );
        return Ok(());
    }
    found.leave_out("At the scenario's own c and τ, it looks only for values that are constant, repeated or copied.");
    let samples = varied(&experiment, 0..FIRST_RUNS)?;
    found.count_secrets(&samples[0]);
    fresh::values(&samples)?;
    fresh::runs_of_bits(&samples[0])?;
    xor::copied_words(&samples)?;
    Ok(queries::check(&samples)?)
}
