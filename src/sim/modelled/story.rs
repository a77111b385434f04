//! A model's run in words.

use super::{
    adversary::Strategy,
    trial::Trial,
    values::in_words,
    world::{Ending, Record, Stage},
};
use crate::{
    crypto::fields::Encoded,
    model::inner::{Deed, Done},
    sim::{
        story::{
            Actor, Caption, Chapter, Line, Picture, PicturedSimulator, Placed, Role, Row, View,
            align,
        },
        terms::World,
        view::SetupMessage,
    },
    uc::{PartyId, Tag},
};
use itertools::Itertools;

/// What makes a line of one world the counterpart of a line of the other.
#[derive(PartialEq)]
enum Anchor {
    Input(PartyId),
    Message(Tag, PartyId, PartyId),
    Output(PartyId),
}

pub fn chapter(trial: &Trial) -> Chapter {
    let stage = &trial.case.stage;
    let records = [Some(&trial.real), trial.ideal.as_ref()]
        .into_iter()
        .flatten();
    let worlds = [World::Real, World::Ideal]
        .into_iter()
        .zip(records)
        .collect_vec();
    // `drawn` is the world whose actors a run is told with.
    let rows = |drawn: fn(World) -> World, is_shown: &dyn Fn(&Line) -> bool| -> Vec<Row> {
        let column = |&(world, record): &(World, &Record)| {
            let mut lines = Teller {
                stage,
                record,
                world,
                drawn: drawn(world),
            }
            .lines();
            lines.retain(|placed| is_shown(&placed.line));
            lines
        };
        align(
            &column(&worlds[0]),
            &worlds.get(1).map(column).unwrap_or_default(),
        )
    };
    let touches = |line: &Line, is_it: &dyn Fn(Actor) -> bool| {
        line.from != line.to && (is_it(line.from) || is_it(line.to))
    };
    let is_corrupt = |actor: Actor| actor.role(stage.setup.corrupt) == Role::Corrupt;
    // Nobody who watches can see a simulator, so these views have the real world's actors on both sides.
    let view = |is_it: &dyn Fn(Actor) -> bool, legend: &str| {
        let mut rows = rows(|_| World::Real, &|line| touches(line, is_it));
        for line in rows
            .iter_mut()
            .flat_map(|row| row.lines.iter_mut().flatten())
        {
            line.caption.fields.retain(|(name, _)| name != WHY);
        }
        View {
            rows,
            legend: legend.into(),
        }
    };
    Chapter {
        name: trial.case.name.clone(),
        title: None,
        headline: trial.conclusion.headline().map(|violation| violation.detail.clone()),
        lifelines: worlds.iter().map(|&(world, _)| lifelines(stage, world)).collect(),
        pictures: worlds.iter().map(|&(world, _)| picture(stage, world)).collect(),
        everything: rows(|world| world, &|_| true),
        adversary: (!stage.setup.corrupt.is_empty()).then(|| view(&is_corrupt, "")),
        compared: trial.ideal.as_ref().map(|_| {
            view(
                &|actor| is_corrupt(actor) || actor == Actor::Environment,
                "What the environment sees: the inputs, the outputs and the adversary's view. Samples of these are compared.",
            )
        }),
        in_words: &[VALUE, WHY],
    }
}

/// The names of the two fields that a terminal shows.
const VALUE: &str = "with";
const WHY: &str = "why";

/// The hybrids that the real world has as boxes.
fn hybrids(
    Stage {
        statement, setup, ..
    }: &Stage,
) -> Vec<&'static str> {
    let is_swapped_in = |name: &str| setup.protocols.contains(&name);
    let mut hybrids = statement.hybrids_within(&is_swapped_in);
    hybrids.retain(|hybrid| {
        !(hybrid.protocol.as_ref()).is_some_and(|protocol| is_swapped_in(protocol.name))
    });
    hybrids
        .iter()
        .map(|hybrid| hybrid.functionality.name)
        .unique()
        .collect()
}

fn lifelines(stage: &Stage, world: World) -> Vec<Actor> {
    let parties = stage.setup.session.parties().iter().map(Actor::from);
    let others = match world {
        World::Real => hybrids(stage)
            .into_iter()
            .map(Actor::Functionality)
            .collect(),
        World::Ideal => vec![
            Actor::Functionality(stage.statement.functionality.name),
            Actor::Simulator,
        ],
    };
    [Actor::Environment]
        .into_iter()
        .chain(parties)
        .chain(others)
        .collect()
}

fn picture(stage: &Stage, world: World) -> Picture {
    let Stage {
        statement, setup, ..
    } = stage;
    match world {
        World::Real => Picture {
            protocols: [statement.name]
                .iter()
                .chain(&setup.protocols)
                .map(|&name| name.into())
                .collect(),
            boxes: hybrids(stage),
            simulators: Vec::new(),
        },
        World::Ideal => Picture {
            protocols: Vec::new(),
            boxes: vec![statement.functionality.name],
            simulators: vec![PicturedSimulator {
                name: "S".into(),
                job: "plays the honest parties",
                plays: hybrids(stage),
            }],
        },
    }
}

struct Teller<'a> {
    stage: &'a Stage,
    record: &'a Record,
    world: World,
    drawn: World,
}

fn placed(round: u64, anchor: Option<Anchor>, line: Line) -> Placed<Anchor> {
    Placed {
        round,
        step: None,
        anchor,
        line,
    }
}

fn carrying(title: impl Into<String>, content: &Encoded) -> Caption {
    let summary = in_words(content);
    Caption::new(title, "").with((!summary.is_empty()).then_some((VALUE, summary)))
}

impl Teller<'_> {
    fn lines(&self) -> Vec<Placed<Anchor>> {
        // The corrupt parties move last in a round.
        let is_corrupt = |placed: &Placed<Anchor>| {
            placed.line.from.role(self.stage.setup.corrupt) == Role::Corrupt
        };
        let (rushed, honest) = self.messages().into_iter().partition(is_corrupt);
        let lines = [self.inputs(), self.deeds(), honest, self.outputs(), rushed];
        lines
            .into_iter()
            .flatten()
            .sorted_by_key(|placed| placed.round)
            .collect()
    }

    /// The statement's box, if it is drawn.
    fn trusted(&self) -> Option<Actor> {
        (self.drawn == World::Ideal).then_some(Actor::Functionality(
            self.stage.statement.functionality.name,
        ))
    }

    /// Whoever runs this party's code.
    fn playing(&self, party: PartyId) -> Actor {
        match self.drawn == World::Ideal && !self.stage.setup.corrupt.contains(party) {
            true => Actor::Simulator,
            false => party.into(),
        }
    }

    fn inputs(&self) -> Vec<Placed<Anchor>> {
        let input = |party: PartyId| {
            let line = Line::new(
                Actor::Environment,
                party.into(),
                carrying("input", &self.stage.inputs[&party]),
            );
            let onward = self
                .trusted()
                .map(|trusted| Line::new(party.into(), trusted, Caption::new("input", "")));
            [placed(1, Some(Anchor::Input(party)), line)]
                .into_iter()
                .chain(onward.map(|line| placed(1, None, line)))
        };
        self.stage.setup.honest().iter().flat_map(input).collect()
    }

    fn deeds(&self) -> Vec<Placed<Anchor>> {
        let line = |Done { round, by, deed }: &Done| {
            let own = self.playing(*by);
            let line = match deed {
                Deed::Note(text) => Line::new(own, own, Caption::new(text, "")),
                Deed::Gave(party, input) => Line::new(
                    own,
                    self.trusted()?,
                    carrying(format!("{party}'s input"), input),
                ),
                Deed::Got(party, output) => Line::new(
                    self.trusted()?,
                    own,
                    carrying(format!("{party}'s output"), output),
                ),
            };
            Some(placed(*round, None, line))
        };
        // Each simulated party may ask for the same thing, and one may try many times.
        let likeness = |placed: &Placed<Anchor>| {
            (
                placed.round,
                placed.line.from.to_string(),
                placed.line.caption.title.clone(),
            )
        };
        self.record
            .deeds
            .iter()
            .filter_map(line)
            .unique_by(likeness)
            .collect()
    }

    fn outputs(&self) -> Vec<Placed<Anchor>> {
        let output = |(&party, Ending { round, result, .. }): (&PartyId, &Ending)| {
            // A box gives no reason, so in the ideal world only the simulator knows it.
            let why = || {
                result
                    .as_ref()
                    .err()
                    .map(|abort| (WHY, format!("{}: {abort}", abort.cause.code)))
            };
            let caption = match result {
                Ok(output) => carrying("output", output),
                Err(_) => {
                    Caption::new("abort", "").with(why().filter(|_| self.world == World::Real))
                }
            };
            let from_the_box = self.trusted().into_iter().flat_map(|trusted| {
                let verdict = if result.is_ok() {
                    "deliver to"
                } else {
                    "abort for"
                };
                [
                    Line::new(
                        Actor::Simulator,
                        trusted,
                        Caption::new(format!("{verdict} {party}"), "").with(why()),
                    ),
                    Line::new(trusted, party.into(), Caption::new(&caption.title, "")),
                ]
            });
            let mut lines = from_the_box
                .map(|line| placed(*round, None, line))
                .collect_vec();
            lines.push(placed(
                *round,
                Some(Anchor::Output(party)),
                Line::new(party.into(), Actor::Environment, caption),
            ));
            lines
        };
        self.record.endings.iter().flat_map(output).collect()
    }

    fn messages(&self) -> Vec<Placed<Anchor>> {
        let (stage, corrupt) = (self.stage, self.stage.setup.corrupt);
        // What a named attack has changed shows against a run on the same coins without it.
        let behaving = Stage {
            strategy: Strategy::default(),
            ..stage.clone()
        };
        let coins = self
            .record
            .coins
            .as_ref()
            .filter(|_| !stage.strategy.attacks.is_empty());
        let usual = coins.map(|coins| behaving.play(self.world, coins));
        let usual = usual
            .and_then(Result::ok)
            .map_or(Vec::new(), |record| record.messages);
        let attack_in = |message: &SetupMessage| {
            let attack = stage
                .strategy
                .attacks
                .get(&message.from)
                .filter(|_| message.notes.is_empty())?;
            let (_, original) = usual
                .iter()
                .find(|(_, original)| original.is_on_the_link_of(message))?;
            Some(format!(
                "{}: {attack} {}",
                message.from,
                message.changes_to(original)?
            ))
        };
        let line = |(round, message): &(u64, SetupMessage)| {
            let SetupMessage {
                from,
                to,
                packet,
                helper,
                notes,
            } = message;
            let end = |party: PartyId| match (self.playing(party), helper) {
                (Actor::Parties(_), Some(hybrid)) if !corrupt.contains(party) => {
                    Actor::Functionality(hybrid.0)
                }
                (actor, _) => actor,
            };
            // A corrupt party deals with a hybrid once for each honest party.
            let honest_end = if corrupt.contains(*from) { to } else { from };
            let title = match helper {
                Some(_) if stage.setup.honest().len() > 1 => {
                    format!("{} (for {honest_end})", packet.tag)
                }
                None if self.drawn == World::Ideal => format!("{} ({from} to {to})", packet.tag),
                _ => packet.tag.to_string(),
            };
            let line = Line {
                tampering: notes.iter().cloned().chain(attack_in(message)).collect(),
                ..Line::new(
                    end(*from),
                    end(*to),
                    carrying(title, &packet.content).of_bytes(message.bytes()),
                )
            };
            placed(*round, Some(Anchor::Message(packet.tag, *from, *to)), line)
        };
        self.record.messages.iter().map(line).collect()
    }
}
