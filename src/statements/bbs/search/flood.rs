//! Runs in which an honest share waits in a buffer while a corrupt party floods it. They are slow and
//! need their steps in one order, so they are not left to chance.

use super::scope::Scope;
use crate::{
    sim::search::Dice,
    statements::bbs::{scenario::file::*, terms::Layer},
};

/// One of this many runs.
pub const EVERY: u64 = 200;

pub fn scenario(mut dice: Dice, scope: &Scope) -> ScenarioFile {
    let threshold = 2 + dice.below(2);
    let request = |to| SignFile {
        signers: (1..=threshold.into()).collect(),
        message: vec!["a".into()],
        to: Some(vec![to]),
        ..SignFile::default()
    };
    let flood = ActionFile {
        party: 3,
        kind: ActionKind::Flood,
        to: Some(vec![2]),
        count: dice.percent(50).then_some(1100),
        ..ActionFile::default()
    };
    let steps = vec![
        StepFile::Sign(SignFile {
            wait: Some(false),
            adversary: vec![flood],
            ..request(1)
        }),
        StepFile::Tick(1),
        StepFile::Sign(request(2)),
    ];
    ScenarioFile {
        parties: 3,
        threshold,
        corrupt: vec![3],
        statement: Layer::Signing,
        scheme: scope.scheme.unwrap_or_default(),
        // So that the flood names slots that exist.
        pcg: PcgFile {
            slots: Some(1 << 13),
            ..PcgFile::default()
        },
        seed: dice.below(1 << 16),
        steps,
        ..ScenarioFile::default()
    }
}
