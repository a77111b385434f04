//! What a search has reached in the program: its messages, their fields, and its own reasons to abort.

use super::{attack::pattern, cast::targets, suite::Suite};
use crate::{
    sim::{
        search::{Coverage, count},
        terms::name_of,
    },
    statements::black_box::{
        checks::unnoticed,
        run::record::{Ended, Ending},
        scenario::{file::BlackBoxStep, plan::Task},
        trial::Trial,
    },
};
use itertools::Itertools;

/// Of different reasons, beyond those that the program lists.
const MOST_CAUSES: usize = 200;
const WORDS_OF_A_CAUSE: usize = 8;

pub fn reachable(suite: &Suite) -> Coverage {
    let zero = |name| (name, 0);
    Coverage {
        tags: suite
            .attacks()
            .flat_map(|(_, attack)| attack.targets())
            .map(zero)
            .collect(),
        causes: suite
            .profile()
            .reasons()
            .iter()
            .cloned()
            .map(zero)
            .collect(),
        ..Coverage::default()
    }
}

pub fn add(
    coverage: &mut Coverage,
    Trial {
        file, plan, record, ..
    }: &Trial,
) {
    if record.key_holders() != plan.parties.honest() {
        count(&mut coverage.outcomes, "setup-abort");
    }
    for Ended { phase, ending, .. } in record.outputs() {
        if phase.is_some_and(|phase| phase.task != Task::Keygen) {
            count(&mut coverage.outcomes, ending.name());
        }
        if let Ending::Abort { reason, .. } = ending {
            let words = reason.as_deref().unwrap_or("unspecified");
            let listed = record
                .profile
                .reasons()
                .iter()
                .filter(|listed| words.contains(*listed))
                .max_by_key(|listed| listed.len());
            let cause = listed.cloned().unwrap_or_else(|| without_values(words));
            if coverage.causes.contains_key(&cause)
                || coverage.causes.len() < record.profile.reasons().len() + MOST_CAUSES
            {
                count(&mut coverage.causes, cause);
            }
        }
    }
    if !record.misses.is_empty() {
        return;
    }
    let of_steps = file.steps.iter().filter_map(|step| match step {
        BlackBoxStep::Sign(request) => Some(("sign", &request.adversary)),
        BlackBoxStep::Presign(request) => Some(("presign", &request.adversary)),
        BlackBoxStep::Refresh(request) => Some(("refresh", &request.adversary)),
        BlackBoxStep::Verify(_) | BlackBoxStep::Tick(_) | BlackBoxStep::Restart(_) => None,
    });
    for (phase, actions) in [("keygen", &file.setup)].into_iter().chain(of_steps) {
        actions
            .iter()
            .flat_map(|action| targets(phase, action))
            .for_each(|target| count(&mut coverage.tags, target));
    }
    plan.actions
        .iter()
        .for_each(|action| count(&mut coverage.actions, &action.name));
    file.setup
        .iter()
        .for_each(|action| count(&mut coverage.setup_actions, name_of(&action.kind)));
    if let Some((action, _)) = unnoticed(plan, record) {
        let phase = record
            .phase_of(action.step)
            .map_or("", |phase| phase.task.name());
        count(
            &mut coverage.unnoticed,
            format!("{phase}/{}/{}", action.when, pattern(&action.field)),
        );
    }
}

/// The first few words. One with a digit in it, and whatever is in backticks, is taken for a value.
fn without_values(reason: &str) -> String {
    let text = reason.split('`').step_by(2).join(" ");
    let words = text
        .split(|letter: char| !letter.is_alphanumeric())
        .filter(|word| !word.is_empty());
    words
        .map(|word| {
            if word.contains(char::is_numeric) {
                "#"
            } else {
                word
            }
        })
        .dedup()
        .take(WORDS_OF_A_CAUSE)
        .join(" ")
}
