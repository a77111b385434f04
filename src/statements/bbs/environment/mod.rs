//! The environment: plays a scenario's steps against one world. It gives inputs, reads outputs, and
//! tells the adversary of both, and it does the same whichever world it has been given.
//!
//! Each session is an instance of its own, with its own router, boxes and simulators. They meet only
//! here: in one clock, in a kept key, and in what the adversary carries across.

mod adversary_log;

mod clients;
mod fits;
mod played;
mod session;

use super::{
    adversary::{Adversary, Corrupted, Listed},
    inheritance::Inheritance,
    scenario::{
        attacks::Deviation,
        plan::{Source, Step},
    },
    stack::{AnyOpponent, Stack},
};
use crate::{
    protocols::interfaces::{Execution, Pen},
    sim::terms::World,
    uc::Fault,
};
pub use adversary_log::{AdversaryLog, Remark};
pub use played::Played;
use session::Environment;

/// One session by itself.
pub fn play(
    stack: &Stack<'_>,
    world: World,
    strategy: &mut dyn Adversary,
) -> Result<Played, Fault> {
    let adversary = Corrupted::new(stack.corrupt_parties(world), strategy);
    play_against(stack, world, adversary, |pen, adversary| {
        stack.build(world, pen, adversary)
    })
}

/// Plays against whatever `build` puts around the adversary.
pub fn play_against<'a>(
    stack: &Stack<'_>,
    world: World,
    adversary: Corrupted<'a>,
    build: impl FnOnce(Pen, AnyOpponent<'a>) -> Execution<AnyOpponent<'a>>,
) -> Result<Played, Fault> {
    let mut environment = Environment::start(stack, world, adversary, build)?;
    (0..stack.plan.steps.len()).try_for_each(|step| environment.step(step))?;
    environment.finish()
}

/// All sessions, one for each stack. `strategy` acts in the first, and the file's actions in the others.
pub fn play_sessions(
    stacks: &[Stack<'_>],
    world: World,
    strategy: &mut dyn Adversary,
) -> Result<Vec<Played>, Fault> {
    let mut listed: Vec<_> = stacks[1..]
        .iter()
        .map(|stack| Listed::new(stack.plan))
        .collect();
    let mut strategies: Vec<&mut dyn Adversary> = vec![strategy];
    strategies.extend(listed.iter_mut().map(|listed| listed as &mut dyn Adversary));

    let mut sessions: Vec<Environment<'_, '_>> = Vec::new();
    for (stack, strategy) in stacks.iter().zip(strategies) {
        stack.inheritance.replace(Inheritance {
            key: stack
                .plan
                .lineage
                .key_from
                .map(|parent| sessions[parent].key())
                .unwrap_or_default(),
            messages: sessions.iter().map(Environment::setup_messages).collect(),
        });
        let adversary = Corrupted::new(stack.corrupt_parties(world), strategy);
        sessions.push(Environment::start(
            stack,
            world,
            adversary,
            |pen, adversary| stack.build(world, pen, adversary),
        )?);
    }

    let first = stacks[0].plan;
    for step in 0..first.steps.len() {
        let owner = first.owner(step);
        for other in (0..sessions.len()).filter(|&session| session != owner) {
            sessions[other].step(step)?;
        }
        match &stacks[owner].plan.steps[step] {
            &Step::Verify {
                source: Source::Step(source),
                ..
            } if first.owner(source) != owner => {
                sessions[owner].foreign_signature = sessions[first.owner(source)].signature(source);
            }
            Step::Sign(sign) => {
                for action in &sign.actions {
                    if let Deviation::Carry { step, sender, .. } = action.deviation {
                        let share = sessions[first.owner(step)].known_share(step, sender);
                        sessions[owner].tell_adversary(|view| {
                            view.carried
                                .extend(share.map(|share| ((step, sender), share)))
                        });
                    }
                }
            }
            _ => {}
        }
        sessions[owner].step(step)?;
    }
    sessions.into_iter().map(Environment::finish).collect()
}
