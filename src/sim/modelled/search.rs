//! The search's attacks on a model. They are made from the messages of an honest run.

use super::{
    case::{Case, attacks, can_run, keys, rehearse},
    file::ModelFile,
    trial::Trial,
    values::used_fields,
};
use crate::{
    crypto::fields::Kind,
    model::inner::Statement,
    sim::{
        search::{
            Attacker, Budget, Coverage, Dice, Results, Search, count, drive,
            symptom::{self, Symptom, Symptoms},
        },
        tamper::{How, TamperFile},
        terms::{Check, Object, members, name_of},
        view::SetupMessage,
    },
    uc::{Fault, PartyId},
};
use itertools::Itertools;
use serde_json::{Value, json};

/// In the first runs the corrupt parties behave, so that a plain leak is found before any attack.
const BEHAVING_RUNS: u64 = 8;
/// Committees have up to this many parties more than they must.
const EXTRA_PARTIES: usize = 2;

/// Of the runs that swap protocols in, so many include the costly ones.
const COSTLY_PERCENT: u64 = 1;

/// A claim that fits none of this many random committees is taken to fit none.
const SETTINGS_TRIED: usize = 1000;

pub struct Hunt {
    pub statement: Statement,
    pub flaw: Option<String>,
    pub seed: u64,
}

impl Hunt {
    fn case(&self, file: &ModelFile) -> Option<Case> {
        let case = Case::new(&self.statement, "candidate", file.clone()).ok()?;
        let setup = &case.stage.setup;
        self.statement
            .code
            .tolerates(&setup.session, setup.corrupt)
            .then_some(case)
    }

    /// A scenario without actions, within the statement's claim.
    pub fn tolerated_setting(&self, dice: &mut Dice) -> Option<Case> {
        (0..SETTINGS_TRIED).find_map(|_| self.case(&self.setting(dice)))
    }

    fn setting(&self, dice: &mut Dice) -> ModelFile {
        let functionality = &self.statement.functionality;
        let sizes = functionality
            .parties
            .clone()
            .take(1 + EXTRA_PARTIES)
            .map(|size| size as u64);
        let parties = dice.pick(&sizes.collect_vec()).unwrap_or_default();
        let threshold = functionality
            .has_threshold
            .then(|| 2 + dice.below(parties - 1));
        let corruptions = 1 + dice.below(threshold.unwrap_or(parties) - 1);
        let hybrids = self.statement.hybrids_within(&|_| true);
        let parameters = self.statement.own_parameters().map(|parameter| {
            let steps = match parameter.is_searched_throughout {
                true => dice.below(parameter.choices.len() as u64) as usize,
                false => usize::from(dice.below(parameter.rarity) == 1),
            };
            (parameter.name.into(), parameter.step(steps))
        });
        let parameters = parameters.collect();
        let affords_all =
            !hybrids.iter().any(|hybrid| hybrid.is_costly) || dice.percent(COSTLY_PERCENT);
        let protocols = hybrids
            .iter()
            .filter(|hybrid| affords_all || !hybrid.is_costly)
            .filter_map(|hybrid| Some(hybrid.protocol.as_ref()?.name.to_owned()))
            .unique();
        ModelFile {
            parameters,
            protocols: if dice.percent(30) {
                protocols.collect()
            } else {
                Vec::new()
            },
            corrupt: dice.some_of(&(1..=parties).collect_vec(), corruptions),
            seed: dice.below(1000),
            flaw: self.flaw.clone(),
            parties,
            threshold,
            ..ModelFile::default()
        }
    }
}

/// What the corrupt parties send honest ones if they behave.
fn targets(case: &Case) -> Vec<SetupMessage> {
    let corrupt = case.stage.setup.corrupt;
    let messages = rehearse(&case.stage).map_or(Vec::new(), |record| record.messages);
    let messages = messages.into_iter().map(|(_, message)| message);
    messages
        .filter(|message| corrupt.contains(message.from) && !corrupt.contains(message.to))
        .collect()
}

fn tamper(dice: &mut Dice, targets: &[SetupMessage]) -> Option<TamperFile> {
    // The tag comes first, so that a message of one sender gets as many tries as one of all.
    let tags = targets.iter().map(SetupMessage::tag).unique();
    let tag = dice.pick(&tags.collect_vec())?;
    let target = dice.pick(
        &targets
            .iter()
            .filter(|target| target.tag() == tag)
            .collect_vec(),
    )?;
    let same =
        |other: &&SetupMessage| (other.from, other.packet.tag) == (target.from, target.packet.tag);
    let recipients = targets
        .iter()
        .filter(same)
        .map(|other| other.to.number().into())
        .collect_vec();
    let field = dice.pick(&used_fields(&target.packet.content).collect_vec());
    let mut hows = vec![(How::Drop, 2), (How::Extend, 1)];
    if let Some(field) = field {
        hows.extend([
            (How::Reflect, 4),
            (How::Flip, 3),
            (How::Zero, 3),
            (How::Random, 3),
            (How::Cancel, 3),
            (How::Truncate, 1),
        ]);
        if matches!(field.kind, Kind::Scalar | Kind::G1 | Kind::G2 | Kind::Trit) {
            hows.extend([(How::Add, 5), (How::Negate, 2)]);
        }
        if field.count > 1 {
            hows.extend([(How::Extend, 12), (How::Truncate, 4)]);
        }
        hows.extend((recipients.len() > 1).then_some((How::Twin, 5)));
    }
    let how = dice.weighted(&hows);
    let keys = keys(how);
    let field = field.filter(|_| keys.contains(&"field"));
    let to = match how {
        How::Twin => dice.some_of(&recipients, 1),
        _ => dice.subset(50, &recipients).unwrap_or(recipients),
    };
    Some(TamperFile {
        party: target.from.number().into(),
        kind: "tamper".into(),
        at: Some(target.tag().into()),
        to: Some(to),
        how: Some(how),
        field: field.map(|field| field.name.clone()),
        index: field
            .filter(|field| field.count > 1 && keys.contains(&"index"))
            .map(|field| dice.below(field.count as u64)),
        ..TamperFile::default()
    })
}

/// Copies every message of one honest party back to it, as an attack on a proof or a commitment must.
fn mirror(dice: &mut Dice, targets: &[SetupMessage]) -> Vec<TamperFile> {
    let pair = dice.pick(targets).map(|target| (target.from, target.to));
    let reflect = |target: &SetupMessage| TamperFile {
        party: target.from.number().into(),
        kind: "tamper".into(),
        at: Some(target.tag().into()),
        to: Some(vec![target.to.number().into()]),
        how: Some(How::Reflect),
        ..TamperFile::default()
    };
    targets
        .iter()
        .filter(|target| Some((target.from, target.to)) == pair)
        .map(reflect)
        .collect()
}

impl Attacker for Hunt {
    type File = ModelFile;
    type Trial = Trial;

    fn candidate(&self, index: u64) -> ModelFile {
        let dice = &mut Dice::new(self.seed, index);
        let Some(case) = self.tolerated_setting(dice) else {
            return ModelFile::default();
        };
        let mut file = case.file.clone();
        if index < BEHAVING_RUNS || self.statement.is_passive_in(&case.stage.setup.session) {
            return file;
        }
        let targets = targets(&case);
        let attackers = |attack| {
            let able = |&party: &PartyId| can_run(&case.stage, attack, party);
            case.stage
                .setup
                .corrupt
                .iter()
                .filter(able)
                .map(|party| u64::from(party.number()))
                .collect_vec()
        };
        let possible = attacks(&case.stage)
            .filter(|&attack| !attackers(attack).is_empty())
            .collect_vec();
        if let Some(attack) = dice.pick(&possible).filter(|_| dice.percent(30)) {
            let party = dice.pick(&attackers(attack)).unwrap_or_default();
            file.setup.push(TamperFile {
                party,
                kind: attack.into(),
                ..TamperFile::default()
            });
        } else if dice.percent(10) {
            file.setup = mirror(dice, &targets);
        }
        while file.setup.is_empty() || dice.percent(25) {
            let Some(action) = tamper(dice, &targets) else {
                break;
            };
            file.setup.push(action);
        }
        file.expect.setup = Some("any".into());
        file
    }

    fn attempt(&self, file: &ModelFile) -> Result<Option<Trial>, Fault> {
        let trial = self.case(file).map(|case| Trial::of(&case)).transpose()?;
        Ok(trial.filter(|trial| trial.real.complaints.is_empty()))
    }

    fn symptoms(&self, trial: &Trial) -> Symptoms {
        // A biased output and a broken relation trip one check, and are two findings.
        let is_suggested = trial
            .telling_fact
            .as_ref()
            .is_some_and(|fact| fact.suggestion.is_some());
        // A leak is always a difference in the messages too.
        let violations = trial
            .conclusion
            .violations
            .iter()
            .filter(|violation| violation.check != Check::Secrecy);
        violations
            .map(|violation| Symptom {
                cause: format!("{} {is_suggested}", symptom::kind(violation)),
                weight: symptom::weight(violation),
            })
            .collect()
    }

    fn simplifications(&self, trial: &Trial) -> Vec<ModelFile> {
        let file = &trial.case.file;
        let changed = |change: &dyn Fn(&mut ModelFile)| {
            let mut simpler = file.clone();
            change(&mut simpler);
            simpler
        };
        let mut files = vec![
            changed(&|file| file.setup.clear()),
            changed(&|file| file.protocols.clear()),
            changed(&|file| file.parameters.clear()),
            changed(&|file| file.parties -= 1),
        ];
        files.extend(
            (0..file.setup.len()).map(|index| changed(&|file| drop(file.setup.remove(index)))),
        );
        files.extend(
            (0..file.corrupt.len()).map(|index| changed(&|file| _ = file.corrupt.remove(index))),
        );
        files.retain(|simpler| simpler != file);
        files
    }

    fn can_replace(&self, _: &Trial, smaller: &Trial, target: &Symptom) -> bool {
        self.symptoms(smaller).contains(target)
    }

    fn saved(&self, trial: &Trial, name: String, description: String) -> Result<Value, Fault> {
        Ok(json!(ModelFile {
            name: Some(name),
            description: Some(description),
            ..trial.case.file.clone()
        }))
    }

    fn count(&self, trial: &Trial, coverage: &mut Coverage) {
        for (_, output) in trial.real.outputs() {
            count(&mut coverage.outcomes, output.map_or("abort", |_| "ok"));
        }
        for abort in trial.real.aborts().values() {
            count(&mut coverage.causes, abort.cause.code);
        }
        for action in &trial.case.file.setup {
            count(
                &mut coverage.setup_actions,
                action.how.map_or(action.kind.clone(), |how| name_of(&how)),
            );
            action
                .at
                .iter()
                .for_each(|at| count(&mut coverage.tags, at.name()));
        }
    }
}

impl Search for Hunt {
    fn subject(&self) -> Object {
        members(
            json!({ "model": "repaired", "statements": [self.statement.name], "scheme": null, "engine": null, "flaw": self.flaw }),
        )
    }

    fn caveat(&self) -> Option<&'static str> {
        self.statement.is_passive.then_some("This statement claims security only against parties that follow the protocol, so the search changes no message.")
    }

    fn reachable(&self) -> Coverage {
        let settings = (0..BEHAVING_RUNS)
            .filter(|_| !self.statement.is_passive)
            .filter_map(|index| self.case(&self.candidate(index)))
            .collect_vec();
        let tags = settings
            .iter()
            .flat_map(targets)
            .map(|target| (target.tag(), 0));
        let checks = settings
            .iter()
            .flat_map(|case| rehearse(&case.stage))
            .flat_map(|record| record.passed_checks);
        Coverage {
            tags: tags.collect(),
            causes: checks.map(|reason| (reason.into(), 0)).collect(),
            ..Coverage::default()
        }
    }

    fn run(&self, budget: Budget, progress: &dyn Fn(&Results)) -> Result<Results, Fault> {
        drive(self, self.before_any_run(), budget, progress)
    }
}
