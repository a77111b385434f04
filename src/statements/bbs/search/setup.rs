//! Random attacks on the protocols of setup, at the smallest parameters.

use super::{
    generate,
    scope::Scope,
    targets::{Target, Targets},
};
use crate::{
    crypto::{fields::Kind, pcg::Preset},
    protocols::schedule,
    runtime::program::Outside,
    sim::{search::Dice, tamper::How},
    statements::bbs::{
        scenario::{
            Case,
            file::{PcgFile, ScenarioFile},
            setup_file::{SetupActionFile, SetupKind},
        },
        terms::{Engine, Layer},
    },
};
use clap::ValueEnum;
use itertools::iproduct;
use std::sync::Arc;

struct Attacker {
    dice: Dice,
    file: ScenarioFile,
    honest: Vec<u64>,
    targets: Arc<[Target]>,
}

/// Each named action once under each engine, so that a search does not wait for luck to try one.
pub fn named_attacks(scope: &Scope, dice: impl Fn(u64) -> Dice) -> Vec<ScenarioFile> {
    let mut attacks = Vec::new();
    for (&engine, &kind) in iproduct!(Engine::value_variants(), SetupKind::value_variants()) {
        let is_in_scope = |statement: &&Layer| {
            engine != Engine::Ideal
                && scope
                    .engines(**statement)
                    .iter()
                    .any(|&(other, _)| other == engine)
        };
        let attack = |&statement| {
            let mut attacker =
                Attacker::new(dice(attacks.len() as u64), scope, (statement, engine), 2);
            attacker.add_named(kind).then(|| attacker.finish())
        };
        // The later statements end with setup, and so are faster.
        let found = scope
            .statements
            .iter()
            .rev()
            .filter(is_in_scope)
            .find_map(attack);
        attacks.extend(found);
    }
    attacks
}

/// `turn` counts the search's runs. The first target goes by it, so that none waits long for luck.
pub fn scenario(
    mut dice: Dice,
    scope: &Scope,
    (statement, engine): (Layer, Engine),
    turn: u64,
    targets: &Targets,
    outside: &Outside,
) -> ScenarioFile {
    // Seed generation costs the same for each pair.
    let parties = match (statement, engine) {
        (Layer::Keygen, _) => 2 + dice.below(3),
        (_, Engine::Hybrid) => 2 + u64::from(dice.percent(25)) + u64::from(dice.percent(3)),
        _ => 2 + u64::from(dice.percent(8)),
    };
    let mut attacker = Attacker::new(dice, scope, (statement, engine), parties);
    attacker.targets = targets.of(&attacker.file, outside);
    attacker.attack(turn);
    attacker.finish()
}

impl Attacker {
    /// In a random committee of this size, with no action and no target yet.
    fn new(
        mut dice: Dice,
        scope: &Scope,
        (statement, engine): (Layer, Engine),
        parties: u64,
    ) -> Self {
        let threshold = 2 + dice.below(parties - 1);
        let all: Vec<u64> = (1..=parties).collect();
        let count = 1 + dice.below(threshold - 1);
        let corrupt = dice.some_of(&all, count);
        let has_blocks =
            statement == Layer::Seedgen && engine == Engine::Hybrid && dice.percent(25);
        let file = ScenarioFile {
            parties,
            threshold,
            statement,
            engine,
            ot: scope.ot,
            model: scope.model,
            scheme: scope.scheme.unwrap_or_else(|| {
                if engine == Engine::Hybrid && dice.percent(30) {
                    dice.variant()
                } else {
                    Default::default()
                }
            }),
            pcg: PcgFile {
                preset: if has_blocks {
                    Preset::Regular
                } else {
                    Preset::Toy
                },
                slots: Some(4),
                c: Some(2),
                tau: Some(1 + u64::from(has_blocks)),
            },
            seed: dice.below(1 << 16),
            // Or it would run whenever shrinking drops the last action.
            secrecy: Some(false),
            corrupt,
            ..ScenarioFile::default()
        };

        let honest = all
            .into_iter()
            .filter(|party| !file.corrupt.contains(party))
            .collect();
        Self {
            dice,
            file,
            honest,
            targets: Arc::default(),
        }
    }

    fn finish(self) -> ScenarioFile {
        if self.file.statement.is_setup_only() {
            self.file
        } else {
            generate::add_steps(self.dice, self.file)
        }
    }

    fn attack(&mut self, turn: u64) {
        // `hybrid` tries the messages that it has too, and much faster.
        let seeks_own = self.file.engine == Engine::Native
            && self.file.statement != Layer::Keygen
            && self.dice.percent(85);
        let targets: Vec<Target> = self
            .targets
            .iter()
            .filter(|target| !(seeks_own && target.is_shared))
            .cloned()
            .collect();
        let first = targets.get(turn as usize % targets.len().max(1)).cloned();

        match (self.dice.below(100), first) {
            (0..2, _) | (_, None) => {}
            (2..16, _) => self.named(),
            (16..30, Some(target)) => self.whole(&target),
            (30..38, Some(target)) => self.cancelling(&target),
            (_, Some(target)) => self.edit(&target),
        }
        while self.dice.percent(12) {
            match (self.dice.below(3), self.dice.pick(&targets)) {
                (0, Some(target)) => self.whole(&target),
                (1, Some(target)) => self.edit(&target),
                _ => self.named(),
            }
        }
    }

    /// The loader's rules decide what can apply, so they need not be repeated here.
    fn add(&mut self, action: SetupActionFile) -> bool {
        self.file.setup.push(action);
        let is_valid = Case::from_file("candidate", self.file.clone()).is_ok();
        self.file.setup.pop_if(|_| !is_valid);
        is_valid
    }

    fn action(&mut self, kind: SetupKind) -> SetupActionFile {
        SetupActionFile {
            party: self.dice.pick(&self.file.corrupt).unwrap_or(1),
            kind,
            ..SetupActionFile::default()
        }
    }

    fn tamper(&mut self, target: &Target, how: How) -> SetupActionFile {
        SetupActionFile {
            at: Some(target.tag.to_string().into()),
            how: Some(how),
            to: self.dice.subset(60, &self.honest),
            ..self.action(SetupKind::Tamper)
        }
    }

    /// One of the actions that lie about the party's own state.
    fn named(&mut self) {
        for _ in 0..8 {
            let kind = self.dice.variant();
            if self.add_named(kind) {
                return;
            }
        }
    }

    fn add_named(&mut self, kind: SetupKind) -> bool {
        use SetupKind::*;
        let mut action = self.action(kind);
        let dice = &mut self.dice;
        if matches!(
            kind,
            BadShare
                | SplitCommitment
                | DifferentNoise
                | WrongPayload
                | ShiftedPayload
                | WrongTreeSum
                | Guess
        ) {
            action.to = dice.subset(60, &self.honest);
        }
        action.term = matches!(kind, WrongPayload | ShiftedPayload | WrongTreeSum | Guess)
            .then(|| 1 + dice.below(2));
        action.level = matches!(kind, WrongTreeSum | Guess).then(|| 1 + dice.below(3));
        action.bit = (kind == Guess).then(|| dice.below(2));
        action.value = (kind == ChosenNoise).then(|| dice.below(2).into());
        self.add(action)
    }

    fn whole(&mut self, target: &Target) {
        use How::*;
        for _ in 0..4 {
            let how = self
                .dice
                .pick(&[
                    Drop, Silence, Truncate, Extend, Reflect, Replay, Zero, Random, Twin, Twin,
                ])
                .unwrap_or_default();
            let earlier: Vec<_> = self
                .targets
                .iter()
                .map(|other| other.tag)
                .take_while(|&tag| tag != target.tag)
                .collect();
            let from = self
                .dice
                .pick(&earlier)
                .filter(|_| how == Replay)
                .map(|tag| tag.to_string().into());
            let action = SetupActionFile {
                from,
                ..self.tamper(target, how)
            };
            if self.add(action) {
                return;
            }
        }
    }

    /// A check that is cut short misses the last entry or the first, so those get more turns.
    fn index(&mut self, target: &Target) -> u64 {
        let count = target.field.count as u64;
        let any = self.dice.below(count);
        self.dice.pick(&[0, count - 1, any, any]).unwrap_or(0)
    }

    fn edit(&mut self, target: &Target) {
        let hows: &[How] = match target.field.kind {
            // Nearly every flipped point is off the curve.
            Kind::G1 | Kind::G2 => &[
                How::Add,
                How::Add,
                How::Negate,
                How::Random,
                How::Zero,
                How::Flip,
            ],
            Kind::Scalar => &[
                How::Add,
                How::Negate,
                How::Flip,
                How::Flip,
                How::Random,
                How::Zero,
            ],
            _ => &[How::Add, How::Flip, How::Flip, How::Random, How::Zero],
        };
        let how = self.dice.pick(hows).unwrap_or_default();
        let width = if target.field.kind == Kind::Bit {
            1
        } else {
            8 * target.field.entry(0).len() as u64
        };
        let early = schedule::is_settled(target.tag, &target.field.name) && self.dice.percent(60);
        let mut action = SetupActionFile {
            field: Some(target.field.name.clone()),
            index: Some(self.index(target))
                .filter(|_| target.field.count > 1 && self.dice.percent(85)),
            bit: Some(self.dice.below(width)).filter(|_| how == How::Flip && self.dice.percent(60)),
            early: early.then_some(true),
            ..self.tamper(target, how)
        };
        action.to.take_if(|_| early);
        self.add(action);
    }

    /// Two errors that a check with equal weights would not see.
    fn cancelling(&mut self, target: &Target) {
        if target.field.count < 2 {
            return self.edit(target);
        }
        let is_additive = matches!(target.field.kind, Kind::Scalar | Kind::G1 | Kind::G2);
        let first = SetupActionFile {
            field: Some(target.field.name.clone()),
            index: Some(self.index(target)),
            ..self.tamper(target, if is_additive { How::Add } else { How::Flip })
        };
        let step = 1 + if self.dice.percent(50) {
            0
        } else {
            self.dice.below(target.field.count as u64 - 1)
        };
        let index = first
            .index
            .map(|index| (index + step) % target.field.count as u64);
        let second = SetupActionFile {
            index,
            by: is_additive.then_some(-1),
            ..first.clone()
        };
        self.add(first);
        self.add(second);
    }
}
