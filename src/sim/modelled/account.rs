//! A model's run, as the reports tell it.

use super::{
    story,
    trial::Trial,
    values::as_typed,
    values::to_json,
    world::{Ending, Record, Stage},
};
use crate::{
    crypto::fields::Field,
    sim::{
        account::{Account, Phase, SessionTraffic, Setting},
        conclusion::Conclusion,
        family::OwnTraffic,
        story::{Chapter, Definition},
        terms::{Object, members},
        view::SetupMessage,
    },
    uc::{ByParty, Cost},
};
use itertools::Itertools;
use serde_json::{Value, json};

impl Account for Trial {
    fn conclusion(&self) -> &Conclusion {
        &self.conclusion
    }

    fn setting(&self) -> Setting<'_> {
        let (file, stage) = (&self.case.file, &self.case.stage);
        let parameters = stage
            .setup
            .session
            .parameters
            .iter()
            .map(|(name, value)| format!("{name} = {}", as_typed(value)));
        let protocols = file
            .protocols
            .iter()
            .map(|name| format!("with the protocol {name}"));
        let corrupt = match stage.setup.corrupt.is_empty() {
            true => "nobody corrupt".into(),
            false => format!("corrupt {}", stage.setup.corrupt),
        };
        let flaw = file.flaw.iter().map(|name| format!("flaw {name}"));
        let session = &stage.setup.session;
        let security = stage
            .statement
            .code
            .vet(session)
            .ok()
            .flatten()
            .map(String::from);
        let passive =
            "The claim is passive: it is only about corrupt parties that follow the protocol";
        Setting {
            name: &self.case.name,
            description: file.description.as_deref(),
            statement: stage.statement.name.into(),
            seed: file.seed,
            committee: stage.setup.session.committee,
            corrupt: stage.setup.corrupt,
            script: stage.strategy.script.as_deref(),
            facts: [
                stage.statement.name.into(),
                format!("{} parties", file.parties),
                corrupt,
                format!("seed {}", file.seed),
            ]
            .into_iter()
            .chain(parameters)
            .chain(security)
            .chain(protocols)
            .chain(flaw)
            .collect(),
            caveat: stage
                .statement
                .is_passive_in(session)
                .then(|| passive.into()),
        }
    }

    fn happened(&self) -> String {
        match (&self.real.crash, self.real.telling_abort()) {
            (Some((party, _)), _) => format!("{party}'s code fails"),
            (None, Some(abort)) => format!("abort: {}", abort.cause.code),
            (None, None) => "every honest party outputs".into(),
        }
    }

    fn details(&self) -> Object {
        let stage = &self.case.stage;
        let inputs: ByParty<_> = stage
            .inputs
            .iter()
            .map(|(&party, input)| (party, to_json(input)))
            .collect();
        members(json!({
            "flaw": stage.setup.flaw,
            "protocols": stage.setup.protocols,
            "parameters": stage.setup.session.parameters,
            "inputs": inputs,
            "real": world_json(&self.real),
            "ideal": self.ideal.as_ref().map(world_json),
            "traffic": self.traffic_by_session()[0].json(),
        }))
    }

    fn traffic_by_session(&self) -> Vec<SessionTraffic> {
        let senders = costs(&self.real)
            .into_iter()
            .map(|(party, cost)| (party.into(), cost))
            .collect();
        vec![SessionTraffic {
            title: None,
            phases: vec![Phase {
                name: "protocol",
                senders,
            }],
        }]
    }

    fn chapters(&self) -> Vec<Chapter> {
        vec![story::chapter(self)]
    }

    fn definitions(&self) -> Vec<Definition> {
        let Stage {
            statement, setup, ..
        } = &self.case.stage;
        let hybrids = statement.hybrids_within(&|name| setup.protocols.contains(&name));
        let boxes = [&statement.functionality]
            .into_iter()
            .chain(hybrids.iter().map(|hybrid| &hybrid.functionality));
        let defined = boxes
            .filter(|each| !each.definition.is_empty())
            .unique_by(|each| each.name);
        defined
            .map(|each| Definition {
                name: each.name,
                text: each.definition.to_string(),
            })
            .collect()
    }
}

/// What each party has sent. A call of a hybrid costs nothing.
pub fn costs(record: &Record) -> ByParty<Cost> {
    let cost = |sent: Vec<&(u64, SetupMessage)>| Cost {
        messages: sent.len() as u64,
        bytes: sent
            .iter()
            .map(|(_, message)| message.bytes().len() as u64)
            .sum(),
        rounds: sent.iter().map(|(round, _)| round).dedup().count() as u64,
        seconds: 0.0,
    };
    let by_sender = record
        .on_the_wire()
        .into_group_map_by(|(_, message)| message.from);
    by_sender
        .into_iter()
        .map(|(party, sent)| (party, cost(sent)))
        .collect()
}

pub fn own_traffic(record: &Record, statement: &str) -> OwnTraffic {
    let own = record
        .on_the_wire()
        .filter(|(_, message)| message.packet.tag.topic.name == statement);
    let bits = |(_, message): &(u64, SetupMessage)| {
        message
            .packet
            .content
            .fields
            .iter()
            .map(Field::bits)
            .sum::<usize>()
    };
    let rounds = own.clone().chunk_by(|(round, _)| round);
    let bits_by_round: Vec<usize> = rounds
        .into_iter()
        .map(|(_, sent)| sent.map(bits).sum())
        .collect();
    OwnTraffic {
        bits: bits_by_round.iter().sum(),
        messages: own.count(),
        rounds: bits_by_round.len(),
        bits_by_round,
    }
}

fn world_json(record: &Record) -> Value {
    let ending = |Ending { round, result, .. }: &Ending| match result {
        Ok(output) => {
            members(json!({ "outcome": "ok", "round": round, "output": to_json(output) }))
        }
        Err(abort) => members(json!({ "outcome": "abort", "round": round }))
            .into_iter()
            .chain(members(abort))
            .collect(),
    };
    let outputs: ByParty<Object> = record
        .endings
        .iter()
        .map(|(&party, own)| (party, ending(own)))
        .collect();
    let has_finished = record.crash.is_none() && record.aborts().is_empty();
    json!({ "setup": if has_finished { "ok" } else { "abort" }, "outputs": outputs })
}
