//! Random scenarios. They are small, and their requests mostly vary earlier ones, because slots,
//! signer sets and messages have to collide for anything interesting to happen.

use super::scope::Scope;
use crate::{
    crypto::{bbs::Scheme, pcg::Preset},
    protocols::interfaces::Primitive,
    sim::{search::Dice, tamper::How, terms::name_of},
    statements::bbs::{
        scenario::{Case, FIRST_SESSION, action_file::Field, file::*},
        terms::{Layer, Model},
    },
};
use serde_json::Value;

const SLOTS: u64 = 4;

struct Generator {
    dice: Dice,
    file: ScenarioFile,
    all: Vec<u64>,
    honest: Vec<u64>,
    blind: bool,
    /// The requests so far.
    asked: Vec<SignFile>,
}

/// One under the `ideal` engine.
pub fn scenario(mut dice: Dice, scope: &Scope, statement: Layer) -> ScenarioFile {
    let &Scope {
        model,
        scheme,
        allow_blind,
        ..
    } = scope;
    let parties = dice.pick(&[2, 2, 3, 3, 3, 4, 4, 4, 4, 5]).unwrap_or(2);
    let threshold = if dice.percent(5) {
        1
    } else {
        2 + dice.below(parties - 1)
    };
    let all: Vec<u64> = (1..=parties).collect();
    let count = if dice.percent(65) {
        threshold - 1
    } else {
        dice.below(threshold)
    };
    let corrupt = dice.some_of(&all, count);
    let blind = allow_blind
        && model == Model::Repaired
        && statement != Layer::Preprocessing
        && dice.percent(10);
    let file = ScenarioFile {
        parties,
        threshold,
        statement,
        model,
        scheme: scheme.unwrap_or_else(|| {
            if blind || dice.percent(75) {
                Scheme::BbsPlus
            } else {
                dice.variant()
            }
        }),
        pcg: PcgFile {
            slots: Some(SLOTS),
            ..if dice.percent(80) {
                PcgFile::default()
            } else {
                PcgFile {
                    preset: Preset::Regular,
                    c: Some(2),
                    tau: Some(2),
                    slots: None,
                }
            }
        },
        attributes: Some(1 + dice.below(2)).filter(|&count| count > 1),
        seed: dice.below(1 << 16),
        corrupt,
        ..ScenarioFile::default()
    };
    let mut generator = Generator::new(dice, file, blind);
    while generator.dice.percent(20) {
        let action = generator.setup_action();
        generator.keep_if_valid(|file| file.setup.extend(action));
    }
    let has_choice = model == Model::Repaired && statement != Layer::Signing;
    if has_choice
        && scope.preprocessing.map_or_else(
            || generator.dice.percent(20),
            |asked| asked == Primitive::Pcf,
        )
    {
        generator
            .file
            .setup
            .retain(|action| action.kind != SetupKind::Guess);
        generator.file.preprocessing = Primitive::Pcf;
    }
    generator.with_steps(6)
}

/// Adds a few steps to a file with four slots.
pub fn add_steps(dice: Dice, file: ScenarioFile) -> ScenarioFile {
    Generator::new(dice, file, false).with_steps(2)
}

impl Generator {
    fn new(dice: Dice, file: ScenarioFile, blind: bool) -> Self {
        let all: Vec<u64> = (1..=file.parties).collect();
        let honest = all
            .iter()
            .copied()
            .filter(|party| !file.corrupt.contains(party))
            .collect();
        Self {
            dice,
            file,
            all,
            honest,
            blind,
            asked: Vec::new(),
        }
    }

    fn with_steps(mut self, most: u64) -> ScenarioFile {
        while self.file.model == Model::Repaired && self.dice.percent(20) {
            self.session();
        }
        for _ in 0..1 + self.dice.below(most) {
            self.step();
        }
        self.file
    }

    /// The loader's rules decide what can apply, so they need not be repeated here.
    fn keep_if_valid(&mut self, change: impl FnOnce(&mut ScenarioFile)) -> bool {
        let mut changed = self.file.clone();
        change(&mut changed);
        Case::from_file("candidate", changed)
            .map(|scenario| self.file = scenario.file)
            .is_ok()
    }

    fn setup_action(&mut self) -> Option<SetupActionFile> {
        let dice = &mut self.dice;
        let kind = if dice.percent(50) {
            dice.variant()
        } else {
            dice.pick(&[
                SetupKind::WrongKeyShare,
                SetupKind::ChosenKeyShare,
                SetupKind::SameSeeds,
                SetupKind::Guess,
            ])?
        };
        let action = SetupActionFile {
            party: dice.pick(&self.file.corrupt)?,
            kind,
            ..SetupActionFile::default()
        };
        Some(match kind {
            SetupKind::ChosenKeyShare => SetupActionFile {
                value: Some(i128::from(dice.below(3)) - 1),
                ..action
            },
            SetupKind::Guess => SetupActionFile {
                level: Some(1 + dice.below(2)),
                bit: Some(dice.below(2)),
                to: dice.subset(50, &self.honest),
                ..action
            },
            _ => action,
        })
    }

    /// One of the sessions so far, or `None` for the first.
    fn some_session(&mut self) -> Option<String> {
        let names: Vec<_> = self
            .file
            .sessions
            .iter()
            .map(|session| Some(session.name.clone()))
            .chain([None])
            .collect();
        (names.len() > 1).then(|| self.dice.pick(&names))??
    }

    fn session(&mut self) {
        let earlier = self.some_session().unwrap_or(FIRST_SESSION.into());
        let session = SessionFile {
            name: format!("session-{}", self.file.sessions.len() + 2),
            key: self.dice.percent(60).then(|| earlier.clone()),
            ..SessionFile::default()
        };
        if !self.keep_if_valid(|file| file.sessions.push(session)) || !self.dice.percent(50) {
            return;
        }
        let tags = Case::from_file("candidate", self.file.clone())
            .map_or(Vec::new(), |scenario| scenario.plan.schedule());
        let carry = self
            .dice
            .pick(&tags)
            .zip(self.dice.pick(&self.file.corrupt))
            .map(|(tag, party)| SetupActionFile {
                party,
                kind: SetupKind::Tamper,
                at: Some(tag.to_string().into()),
                how: Some(How::Carry),
                session: Some(earlier),
                posing_as: self
                    .dice
                    .pick(&self.honest)
                    .filter(|_| self.dice.percent(30)),
                ..SetupActionFile::default()
            });
        let action = carry.or_else(|| self.setup_action());
        self.keep_if_valid(|file| {
            file.sessions
                .last_mut()
                .into_iter()
                .for_each(|session| session.setup.extend(action.clone()))
        });
    }

    fn step(&mut self) {
        let step = match if self.asked.is_empty() {
            0
        } else {
            self.dice.below(100)
        } {
            0..68 => return self.request(),
            68..78 => self.dice.pick(&self.honest).map(StepFile::Restart),
            78..83 => Some(StepFile::Tick(1 + self.dice.below(2))),
            _ => self.dice.pick(&self.asked).map(|earlier| {
                let message = if self.dice.percent(80) {
                    earlier.message
                } else {
                    self.message()
                };
                StepFile::Verify(VerifyFile {
                    message,
                    signature: earlier.label,
                    session: self.some_session(),
                    ..VerifyFile::default()
                })
            }),
        };
        self.keep_if_valid(|file| file.steps.extend(step));
    }

    fn message(&mut self) -> Vec<Value> {
        (0..self.file.attributes.unwrap_or(1))
            .map(|_| if self.dice.percent(70) { "a" } else { "b" }.into())
            .collect()
    }

    fn signers(&mut self, earlier: Option<&SignFile>) -> Vec<i128> {
        let fresh = self
            .dice
            .some_of(&self.all, self.file.threshold)
            .into_iter()
            .map(i128::from)
            .collect();
        let mut signers = earlier
            .filter(|_| self.dice.percent(80))
            .map_or(fresh, |earlier| earlier.signers.clone());
        let outsiders: Vec<i128> = self
            .all
            .iter()
            .map(|&party| party.into())
            .filter(|party| !signers.contains(party))
            .collect();
        let place = self.dice.below(signers.len() as u64) as usize;
        match (self.dice.below(100), self.dice.pick(&outsiders)) {
            (0..35, Some(outsider)) => signers[place] = outsider,
            (35..37, Some(outsider)) => signers.push(outsider),
            (37..41, _) if signers.len() > 1 => drop(signers.remove(place)),
            (41..44, _) => {
                signers[place] = self
                    .dice
                    .pick(&[0, signers[0], i128::from(self.file.parties) + 1])
                    .unwrap_or(0)
            }
            _ => {}
        }
        signers.sort_unstable();
        signers
    }

    fn request(&mut self) {
        let earlier = self.dice.pick(&self.asked);
        let mut ssid = earlier
            .as_ref()
            .filter(|_| self.dice.percent(55))
            .map_or(self.dice.below(SLOTS).into(), |earlier| earlier.ssid);
        if self.dice.percent(6) {
            ssid += i128::from(SLOTS);
        }
        let signers = self.signers(earlier.as_ref());
        let named: Vec<u64> = self
            .honest
            .iter()
            .copied()
            .filter(|&party| signers.contains(&party.into()))
            .collect();
        let to = if self.dice.percent(4) {
            self.dice.subset(100, &self.honest)
        } else {
            self.dice.subset(45, &named).filter(|to| *to != named)
        };
        let mut message = self.message();
        if self.dice.percent(2) && !self.asked.is_empty() {
            message.push("extra".into());
        }
        let label = Some(format!("step-{}", self.file.steps.len() + 1));
        let wait = self.dice.percent(25).then_some(false);
        let blind = (self.blind && self.dice.percent(75)).then(|| self.blindness(&named));
        let can_crash = self.file.model == Model::Repaired && self.file.statement.has_signers();
        let crash = self
            .dice
            .subset(8, to.as_ref().unwrap_or(&named))
            .filter(|_| can_crash)
            .unwrap_or_default();
        let client = (can_crash && blind.is_none() && self.dice.percent(15)).then(|| {
            if self.dice.percent(60) {
                true.into()
            } else {
                "corrupt".into()
            }
        });
        let mut sign = SignFile {
            client,
            session: self.some_session(),
            ssid,
            signers,
            message,
            label,
            to,
            wait,
            crash,
            blind,
            ..SignFile::default()
        };

        let step = match self.file.statement {
            Layer::Preprocessing => StepFile::Tuple(TupleFile {
                ssid,
                signers: sign.signers.clone(),
                to: sign.to.clone(),
                expect: None,
            }),
            _ => StepFile::Sign(sign.clone()),
        };
        if !self.keep_if_valid(|file| file.steps.push(step)) {
            return;
        }
        while self.file.statement != Layer::Preprocessing
            && sign.adversary.len() < 4
            && self.dice.percent(50)
        {
            sign.adversary.extend(self.action());
            let changed = StepFile::Sign(sign.clone());
            if !self.keep_if_valid(|file| {
                file.steps
                    .last_mut()
                    .into_iter()
                    .for_each(|last| *last = changed.clone())
            }) {
                sign.adversary.pop();
            }
        }
        self.asked.push(sign);
    }

    fn label(&mut self) -> Option<String> {
        self.dice.pick(&self.asked)?.label
    }

    fn blindness(&mut self, signers: &[u64]) -> BlindFile {
        let attributes: Vec<u64> = (1..=self.file.attributes.unwrap_or(1)).collect();
        let client = match self.dice.below(6) {
            0 => Some(ClientFile {
                kind: ClientKind::Fold,
                attribute: self.dice.pick(&attributes),
                into: Some("c".into()),
                ..ClientFile::default()
            }),
            1 => Some(ClientFile {
                kind: ClientKind::ReplayProof,
                from: self.label(),
                ..ClientFile::default()
            }),
            2 => Some(ClientFile {
                kind: ClientKind::Split,
                to: self.dice.subset(100, signers),
                ..ClientFile::default()
            }),
            _ => None,
        };
        BlindFile {
            hidden: self.dice.subset(70, &attributes).unwrap_or_default(),
            client,
        }
    }

    fn action(&mut self) -> Option<ActionFile> {
        // These two come in many forms, so they get more turns.
        let kind = if !self.file.sessions.is_empty() && self.dice.percent(30) {
            ActionKind::Carry
        } else if self.dice.percent(25) {
            self.dice
                .pick(&[ActionKind::Malformed, ActionKind::WrongHeader])?
        } else {
            self.dice.variant()
        };
        let to = self
            .dice
            .subset(25, &self.honest)
            .filter(|_| kind != ActionKind::Unasked);
        let action = ActionFile {
            party: self.dice.pick(&self.file.corrupt)?,
            kind,
            to,
            ..ActionFile::default()
        };
        Some(match kind {
            ActionKind::Delay => ActionFile {
                rounds: Some(1 + self.dice.below(3)),
                ..action
            },
            ActionKind::Shift => ActionFile {
                field: Some(name_of(&self.dice.variant::<Field>())),
                by: self.dice.percent(40).then_some(-1),
                ..action
            },
            ActionKind::Malformed => ActionFile {
                how: Some(name_of(&self.dice.variant::<Malformation>())),
                then_share: self.dice.percent(50).then_some(true),
                ..action
            },
            ActionKind::Stale => ActionFile {
                from: Some(self.label()?.into()),
                ..action
            },
            ActionKind::WrongHeader => {
                let field: HeaderField = self.dice.variant();
                let bits = if self.dice.percent(50) {
                    6
                } else {
                    8 * field.bytes().len() as u64
                };
                ActionFile {
                    field: Some(name_of(&field)),
                    bit: Some(self.dice.below(bits)),
                    then_share: self.dice.percent(50).then_some(true),
                    ..action
                }
            }
            ActionKind::Carry => ActionFile {
                from: Some(self.label()?.into()),
                posing_as: self
                    .dice
                    .pick(&self.honest)
                    .filter(|_| self.dice.percent(30)),
                then_share: self.dice.percent(50).then_some(true),
                ..action
            },
            // Larger floods have runs of their own.
            ActionKind::Flood => ActionFile {
                count: Some(1 + self.dice.below(8)),
                ..action
            },
            ActionKind::Replay => ActionFile {
                signature: Some(self.label()?),
                ..action
            },
            _ => action,
        })
    }
}
