//! A model's run, as the reports tell it.

use super::{
    trial::Trial,
    values::{in_words, to_json},
    world::{Ending, Record},
};
use crate::{
    sim::{
        account::{Account, Phase, SessionTraffic, Setting},
        conclusion::Conclusion,
        story::{Actor, Caption, Chapter, Line, Picture, PicturedSimulator, Placed, View, align},
        terms::{Object, World, members},
        view::SetupMessage,
    },
    uc::{ByParty, Cost, PartyId, Tag},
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
            .map(|(name, value)| format!("{name} = {value}"));
        let protocols = file
            .protocols
            .iter()
            .map(|name| format!("with the protocol {name}"));
        let flaw = file.flaw.iter().map(|name| format!("flaw {name}"));
        Setting {
            name: &self.case.name,
            description: file.description.as_deref(),
            statement: file.statement.clone(),
            seed: file.seed,
            committee: stage.setup.session.committee,
            corrupt: stage.setup.corrupt,
            script: stage.strategy.script.as_deref(),
            facts: [file.statement.clone()]
                .into_iter()
                .chain(parameters)
                .chain(protocols)
                .chain(flaw)
                .collect(),
            caveat: None,
        }
    }

    fn happened(&self) -> String {
        match (&self.real.crash, self.real.telling_abort()) {
            (Some((party, _)), _) => format!("{party} panics"),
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
        let corrupt = self.case.stage.setup.corrupt;
        let rows = |is_shown: &dyn Fn(&Line) -> bool| {
            let lines = |world, record| {
                self.lines(world, record)
                    .filter(|placed| is_shown(&placed.line))
                    .collect_vec()
            };
            let ideal = self
                .ideal
                .as_ref()
                .map_or(Vec::new(), |ideal| lines(World::Ideal, ideal));
            align(&lines(World::Real, &self.real), &ideal)
        };
        let is_corrupt =
            |actor| matches!(actor, Actor::Parties(parties) if !parties.and(corrupt).is_empty());
        let in_view = |line: &Line| is_corrupt(line.from) || is_corrupt(line.to);
        let worlds = || {
            [World::Real]
                .into_iter()
                .chain(self.ideal.as_ref().map(|_| World::Ideal))
        };
        vec![Chapter {
            name: self.case.name.clone(),
            title: None,
            headline: self.conclusion.headline().map(|violation| violation.detail.clone()),
            lifelines: worlds().map(|world| self.lifelines(world)).collect(),
            pictures: worlds().map(|world| self.picture(world)).collect(),
            everything: rows(&|_| true),
            adversary: (!corrupt.is_empty()).then(|| View {
                rows: rows(&in_view),
                legend: "What the corrupt parties send and receive.".into(),
            }),
            compared: self.ideal.as_ref().map(|_| View {
                rows: rows(&|line| in_view(line) || line.from == Actor::Environment || line.to == Actor::Environment),
                legend: "What the environment sees: the inputs, the outputs and the adversary's view. Samples of these are compared.".into(),
            }),
            in_words: &["given", "result", "why"],
        }]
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

fn world_json(record: &Record) -> Value {
    let ending = |Ending { round, result }: &Ending| match result {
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

/// What makes a line of one world the counterpart of a line of the other.
#[derive(PartialEq)]
enum Anchor {
    Input(PartyId),
    Message(Tag, PartyId, PartyId),
    Output(PartyId),
}

impl Trial {
    fn functionality(&self) -> &'static str {
        self.case.stage.statement.functionality.name
    }

    /// The hybrids that the real world has as boxes, and the protocols that it runs.
    fn parts(&self) -> (Vec<&'static str>, Vec<&'static str>) {
        let (statement, swapped_in) =
            (&self.case.stage.statement, &self.case.stage.setup.protocols);
        let mut hybrids = statement.hybrids_within(&|name| swapped_in.contains(&name));
        hybrids.retain(|hybrid| {
            hybrid
                .protocol
                .as_ref()
                .is_none_or(|protocol| !swapped_in.contains(&protocol.name))
        });
        let boxes = hybrids
            .iter()
            .map(|hybrid| hybrid.functionality.name)
            .unique()
            .collect();
        (
            boxes,
            [statement.name]
                .into_iter()
                .chain(swapped_in.iter().copied())
                .collect(),
        )
    }

    fn lifelines(&self, world: World) -> Vec<Actor> {
        let parties = self
            .case
            .stage
            .setup
            .session
            .parties()
            .iter()
            .map(Actor::from);
        let others = match world {
            World::Real => self
                .parts()
                .0
                .into_iter()
                .map(Actor::Functionality)
                .collect(),
            World::Ideal => vec![Actor::Functionality(self.functionality()), Actor::Simulator],
        };
        [Actor::Environment]
            .into_iter()
            .chain(parties)
            .chain(others)
            .collect()
    }

    fn picture(&self, world: World) -> Picture {
        let (boxes, protocols) = self.parts();
        match world {
            World::Real => Picture {
                protocols,
                boxes,
                simulators: Vec::new(),
            },
            World::Ideal => Picture {
                protocols: Vec::new(),
                boxes: vec![self.functionality()],
                simulators: vec![PicturedSimulator {
                    name: "S".into(),
                    job: "plays the honest parties",
                    plays: boxes,
                }],
            },
        }
    }

    fn lines(&self, world: World, record: &Record) -> impl Iterator<Item = Placed<Anchor>> {
        let (stage, is_ideal) = (&self.case.stage, world == World::Ideal);
        let honest = stage.setup.honest();
        let placed = |round, anchor, line| Placed {
            round,
            step: None,
            anchor: Some(anchor),
            line,
        };
        let summary = |content| {
            in_words(content)
                .iter()
                .map(|(name, value)| format!("{name} = {}", abridged(value)))
                .join(", ")
        };
        let owner = |party: PartyId| {
            if is_ideal {
                Actor::Functionality(self.functionality())
            } else {
                party.into()
            }
        };

        let inputs = honest.iter().map(|party| {
            let given = Some(summary(&stage.inputs[&party])).filter(|given| !given.is_empty());
            let caption = Caption::new(format!("{party}'s input"), "")
                .with(given.map(|given| ("given", given)));
            placed(
                1,
                Anchor::Input(party),
                Line::new(Actor::Environment, owner(party), caption),
            )
        });
        let messages = record.messages.iter().filter_map(|(round, message)| {
            let SetupMessage {
                from,
                to,
                packet,
                helper,
                notes,
            } = message;
            let end = |party: PartyId| match helper {
                _ if !honest.contains(party) => party.into(),
                _ if is_ideal => Actor::Simulator,
                Some(hybrid) => Actor::Functionality(hybrid.0),
                None => party.into(),
            };
            let title = if is_ideal || helper.is_some() {
                format!("{} ({from} to {to})", packet.tag)
            } else {
                packet.tag.to_string()
            };
            let caption = Caption::new(title, "")
                .with(in_words(&packet.content))
                .of_bytes(message.bytes());
            let line = Line {
                tampering: notes.clone(),
                ..Line::new(end(*from), end(*to), caption)
            };
            (line.from != line.to)
                .then(|| placed(*round, Anchor::Message(packet.tag, *from, *to), line))
        });
        let outputs = record
            .endings
            .iter()
            .map(|(&party, Ending { round, result })| {
                let caption = match result {
                    Ok(output) => Caption::new(format!("{party}'s output"), "")
                        .with([("result", summary(output))]),
                    Err(_) if is_ideal => Caption::new(format!("{party} aborts"), ""),
                    Err(abort) => Caption::new(format!("{party} aborts"), "")
                        .with([("why", format!("{}: {abort}", abort.cause.code))]),
                };
                placed(
                    *round,
                    Anchor::Output(party),
                    Line::new(owner(party), Actor::Environment, caption),
                )
            });
        inputs
            .chain(messages)
            .chain(outputs)
            .sorted_by_key(|placed| placed.round)
    }
}

/// The start of a long value. The JSON result has all of it.
fn abridged(value: &str) -> String {
    let entry = |entry: &str| {
        if entry.len() > 12 {
            format!("{}…", &entry[..8])
        } else {
            entry.into()
        }
    };
    value.split(", ").map(entry).join(" ")
}
