//! A model's scenario, checked against its statement.

use super::{
    adversary::{Strategy, dialect},
    file::ModelFile,
    values::{as_typed, overwrite, to_json},
    world::{Record, Stage},
};
use crate::{
    crypto::fields::Encoded,
    input::{
        problem::{At, Problem},
        suggestion::did_you_mean,
    },
    model::{
        Parameter, Session,
        inner::{Setup, Statement},
    },
    runtime::panics::catch,
    sim::{
        file::{Expect, MAX_ACTIONS, MAX_SAMPLES, Parties, read_setup, script_source},
        tamper::{How, Moment, on_a_tag},
        terms::{World, name_of},
        view::SetupMessage,
    },
    uc::{ByParty, Committee, Fault, PartyId, PartySet, Tag, Tape},
};
use itertools::Itertools;
use serde_json::{Value, json};
use std::collections::BTreeMap;

#[derive(Clone)]
pub struct Case {
    pub name: String,
    pub file: ModelFile,
    pub stage: Stage,
    pub expect: Expect,
}

/// The largest value of a parameter that is a number.
type Limit = fn(&Parameter) -> usize;

impl Case {
    pub fn new(
        statement: &Statement,
        default_name: &str,
        file: ModelFile,
    ) -> Result<Self, Problem> {
        Self::within(|parameter| parameter.max, statement, default_name, file)
    }

    pub fn within(
        limit: Limit,
        statement: &Statement,
        default_name: &str,
        mut file: ModelFile,
    ) -> Result<Self, Problem> {
        At::root("version").require(
            file.version.is_none_or(|version| version == 1),
            "this release reads only version 1",
        )?;
        if let Some(samples) = file.samples {
            At::root("samples").count(samples, MAX_SAMPLES)?;
        }
        // With its whole path, the scenario can be saved anywhere.
        file.statement = (statement.file.as_ref()).map_or(
            json!(statement.name),
            |path| json!({ "file": path.display().to_string() }),
        );
        let parties = parties(statement, &file)?;
        let mut stage = Stage {
            statement: statement.clone(),
            setup: setup(statement, parties, &file, limit)?,
            inputs: ByParty::new(),
            strategy: Strategy::default(),
            tape: Tape::from_seed(file.seed),
            reference_strings: Vec::new(),
        };
        stage.inputs = catch(|| inputs(&stage, &file)).map_err(|panic| {
            At::root("statement").problem(format_args!("it cannot make a random input: {panic}"))
        })??;
        stage.strategy = strategy(&stage, &file)?;
        check_outputs(&stage, &file)?;
        Ok(Self {
            name: file.name.clone().unwrap_or_else(|| default_name.into()),
            expect: Expect {
                setup: read_setup(parties, &At::default(), file.expect.setup.as_ref())?,
                worlds: file.expect.worlds,
                violations: file.expect.violations.clone(),
            },
            stage,
            file,
        })
    }

    /// Where a run has other outputs than the scenario expects. Fields that it leaves out can be anything.
    pub fn unmet_outputs(&self, record: &Record) -> impl Iterator<Item = String> {
        record.outputs().filter_map(|(party, output)| {
            let given = self.file.expect.outputs.get(&party.number().to_string())?;
            let Some(output) = output else {
                return Some(format!("{party} should output {given}, but aborts"));
            };
            let mut expected = output.clone();
            let is_met = overwrite(&At::default(), &mut expected, given).is_ok()
                && expected.bytes == output.bytes;
            (!is_met).then(|| {
                format!(
                    "{party} should output {given}, but outputs {}",
                    to_json(output)
                )
            })
        })
    }
}

/// Holds the expected outputs against the shapes of those in a run without attacks.
fn check_outputs(stage: &Stage, file: &ModelFile) -> Result<(), Problem> {
    if file.expect.outputs.is_empty() {
        return Ok(());
    }
    let root = At::root("expect").then("outputs");
    let rehearsal = rehearse(stage).map_err(|fault| root.problem(fault))?;
    file.expect.outputs.iter().try_for_each(|(key, given)| {
        let at = root.then(key);
        let party = (stage.setup.honest().iter()).find(|party| party.number().to_string() == *key);
        let party = party.ok_or_else(|| {
            at.problem(format_args!("`{key}` is not the number of an honest party"))
        })?;
        let output = rehearsal
            .outputs()
            .find_map(|(own, output)| output.filter(|_| own == party));
        output.map_or(Ok(()), |output| overwrite(&at, &mut output.clone(), given))
    })
}

/// A run in which the corrupt parties behave.
pub fn rehearse(stage: &Stage) -> Result<Record, Fault> {
    let behaving = Stage {
        strategy: Strategy::default(),
        ..stage.clone()
    };
    behaving.play(World::Real, &stage.tape.at("honest"))
}

fn parties(statement: &Statement, file: &ModelFile) -> Result<Parties, Problem> {
    let (name, range) = (statement.name, &statement.functionality.parties);
    let allowed = [range.start(), range.end()]
        .into_iter()
        .dedup()
        .join(" to ");
    At::root("parties").require(
        file.parties
            .try_into()
            .is_ok_and(|parties| range.contains(&parties)),
        format_args!("`{name}` has {allowed} parties, not {}", file.parties),
    )?;
    let threshold = file.threshold.unwrap_or(file.parties);
    At::root("threshold").require(
        statement.functionality.has_threshold || threshold == file.parties,
        format_args!("`{name}` has no threshold; leave it out"),
    )?;
    At::root("corrupt").require(
        (file.corrupt.iter().unique().count() as u64) < file.parties,
        "at least one party must be honest",
    )?;
    let committee = Committee::new(file.parties, threshold)
        .map_err(|error| At::root(error.key()).problem(error))?;
    Parties::read(committee, &file.corrupt)
}

fn setup(
    statement: &Statement,
    parties: Parties,
    file: &ModelFile,
    limit: Limit,
) -> Result<Setup, Problem> {
    let is_swapped_in = |name: &str| file.protocols.iter().any(|listed| listed == name);
    let hybrids = statement.hybrids_within(&is_swapped_in);
    let on_offer = hybrids
        .iter()
        .filter_map(|hybrid| hybrid.protocol.as_ref())
        .collect_vec();
    let swapped_in = file.protocols.iter().enumerate().map(|(index, name)| {
        let offer = on_offer.iter().map(|protocol| (protocol.name, *protocol));
        choose(
            &At::root("protocols").then(index),
            "protocol for a hybrid",
            name,
            offer,
        )
    });
    let swapped_in: Vec<&Statement> = swapped_in.try_collect()?;

    let flaws = swapped_in
        .iter()
        .copied()
        .chain([statement])
        .flat_map(|protocol| &protocol.flaws);
    let flaw = file.flaw.as_ref().map(|name| {
        choose(
            &At::root("flaw"),
            "flaw",
            name,
            flaws.map(|&(flaw, _)| (flaw, flaw)),
        )
    });

    let declared: BTreeMap<_, _> = statement
        .settable(&is_swapped_in)
        .into_iter()
        .map(|each| (each.name, each))
        .collect();
    let mut parameters: BTreeMap<_, _> = declared
        .values()
        .map(|each| (each.name, each.step(0)))
        .collect();
    for (name, value) in &file.parameters {
        let at = At::root("parameters").then(name);
        let parameter = choose(&at, "parameter", name, declared.clone())?;
        parameters.insert(parameter.name, setting(&at, &parameter, value, limit)?);
    }
    let session = Session {
        committee: parties.committee,
        parameters,
    };
    statement
        .vet(&session, &is_swapped_in)
        .map_err(|cause| At::root("parameters").problem(cause))?;
    Ok(Setup {
        session,
        corrupt: parties.corrupt,
        flaw: flaw.transpose()?,
        protocols: swapped_in.iter().map(|protocol| protocol.name).collect(),
    })
}

fn setting(at: &At, parameter: &Parameter, value: &Value, limit: Limit) -> Result<Value, Problem> {
    let name = parameter.name;
    if parameter.choices.is_empty() {
        let number = value.as_u64().ok_or_else(|| {
            at.problem(format_args!("`{name}` must be a whole number, not {value}"))
        })?;
        return Ok(at.count(number, limit(parameter))?.into());
    }
    let choices = (0..)
        .zip(parameter.choices)
        .map(|(steps, &word)| (word, parameter.step(steps)));
    choose(
        at,
        &format!("value of `{name}` that is"),
        &as_typed(value),
        choices,
    )
}

fn inputs(stage: &Stage, file: &ModelFile) -> Result<ByParty<Encoded>, Problem> {
    let all = stage.setup.session.parties();
    let mut inputs: ByParty<_> = all
        .iter()
        .map(|party| (party, stage.random_input(party, &stage.tape)))
        .collect();
    for (key, given) in &file.inputs {
        let at = At::root("inputs").then(key);
        let own = inputs
            .iter_mut()
            .find(|(party, _)| party.number().to_string() == *key);
        let (_, input) =
            own.ok_or_else(|| at.problem(format_args!("`{key}` is not the number of a party")))?;
        overwrite(&at, input, given)?;
        at.require(
            stage.statement.functionality.rules.is_input(input),
            "this has a scalar that is not reduced, or a point that is not in its group",
        )?;
    }
    Ok(inputs)
}

fn strategy(stage: &Stage, file: &ModelFile) -> Result<Strategy, Problem> {
    let script = file
        .script
        .as_ref()
        .map(|script| script_source(script, &dialect()));
    let mut strategy = Strategy {
        script: script.transpose()?,
        ..Strategy::default()
    };
    if file.setup.is_empty() {
        return Ok(strategy);
    }
    let root = At::root("setup");
    root.count(file.setup.len() as u64, MAX_ACTIONS)?;
    let rehearsal = rehearse(stage).map_err(|fault| root.problem(fault))?;
    let tags_of = |sender: PartyId| -> Vec<Tag> {
        let own = rehearsal
            .messages
            .iter()
            .filter(|(_, message)| message.from == sender);
        own.map(|(_, message)| message.packet.tag).dedup().collect()
    };
    for (index, action) in file.setup.iter().enumerate() {
        let at = root.then(index);
        let party = stage.parties().actor(&at, action.party)?;
        let kinds = attacks(stage)
            .map(|name| (name, Some(name)))
            .chain([("tamper", None)]);
        if let Some(attack) = choose(&at.then("do"), "action", &action.kind, kinds)? {
            at.only(attack, &[], &action.given())?;
            at.then("party").require(
                can_run(stage, attack, party),
                format_args!("`{attack}` is for a party in another role than {party}"),
            )?;
            let earlier = strategy.attacks.insert(party, attack);
            at.require(
                earlier.is_none(),
                format_args!("{party} can run only one named attack"),
            )?;
        } else {
            let how = at.needs("tamper", "how", action.how)?;
            at.only(&name_of(&how), keys(how), &action.given())?;
            let tag = action.at.as_ref().map(Moment::name).unwrap_or_default();
            let senders = rehearsal
                .messages
                .iter()
                .filter(|(_, message)| message.tag() == tag);
            let senders: PartySet = senders.map(|(_, message)| message.from).collect();
            at.then("at").require(
                senders.is_empty() || senders.contains(party),
                format_args!("{party} sends no {tag}, which comes only from {senders}"),
            )?;
            let tamper = on_a_tag(
                &at,
                action,
                stage.parties(),
                &tags_of(party),
                &strategy.tampers,
            )?;
            let meets = |(_, message): &(u64, SetupMessage)| {
                (message.from, message.packet.tag) == (party, tamper.at)
                    && tamper.to.contains(message.to)
            };
            at.then("to").require(
                rehearsal.messages.iter().any(meets),
                format_args!(
                    "{party} sends no {} to {}; `to` says whose copy to change",
                    tamper.at, tamper.to
                ),
            )?;
            strategy.tampers.push(tamper);
        }
    }
    Ok(strategy)
}

/// The keys of a `tamper`. A model's sender chooses the lengths of its lists, so one can be resized.
pub fn keys(how: How) -> &'static [&'static str] {
    match how {
        How::Extend | How::Truncate => &["to", "at", "how", "field"],
        _ => how.keys(),
    }
}

/// The named attacks on the statement, and on the protocols that are swapped in.
pub fn attacks(stage: &Stage) -> impl Iterator<Item = &'static str> {
    stage
        .running()
        .flat_map(|protocol| &protocol.attacks)
        .map(|&(name, _)| name)
}

pub fn can_run(stage: &Stage, attack: &str, party: PartyId) -> bool {
    let mut attackers = stage
        .running()
        .filter_map(|protocol| protocol.code.attacker(attack));
    attackers.all(|attacker| attacker == party.number())
}

fn choose<T>(
    at: &At,
    noun: &str,
    name: &str,
    choices: impl IntoIterator<Item = (&'static str, T)>,
) -> Result<T, Problem> {
    let mut choices: BTreeMap<_, _> = choices.into_iter().collect();
    choices.remove(name).ok_or_else(|| {
        let names = choices.keys().map(|name| format!("`{name}`")).join(", ");
        let hint = did_you_mean(name, choices.keys().copied());
        let offer = if choices.is_empty() {
            "it has none".into()
        } else {
            format!("it has {names}")
        };
        at.problem(format_args!(
            "this scenario has no {noun} `{name}`: {offer}{hint}"
        ))
    })
}
