//! The attacks on a black box. Nothing is known of its protocol, so they are read off an honest run.

use crate::{
    crypto::bbs::Scheme,
    protocols::interfaces::{Body, Opaque},
    runtime::program::Outside,
    sim::{
        search::Dice,
        tamper::{How, Moment},
        terms::name_of,
    },
    statements::bbs::{
        adversary::opaque::is_algebraic,
        scenario::{Case, attacks::Round, file::*},
        trace::Trace,
    },
    uc::{Committee, Fault, PartyId},
};
use std::collections::BTreeMap;

/// A `tamper` in key generation or, if its round has a step, in the first request.
#[derive(Clone)]
struct Attack {
    round: Round,
    action: SetupActionFile,
    /// The bits of what it changes.
    bits: u64,
}

/// The attacks of one set of corrupt parties.
struct Cast {
    honest_run: ScenarioFile,
    attacks: Vec<Attack>,
}

pub struct Suite(Vec<Cast>);

impl Suite {
    /// Protocols often treat the lowest and the highest number apart, so both are corrupt once.
    pub fn new(outside: &Outside, committee: Committee, scheme: Scheme) -> Result<Self, Fault> {
        let parties = committee.size() as u64;
        let threshold = committee.threshold() as u64;
        let sets = match threshold {
            1 => vec![Vec::new()],
            _ => vec![vec![1], (parties + 2 - threshold..=parties).rev().collect()],
        };
        let cast = |corrupt: Vec<u64>| {
            let others = (1..=parties).filter(|party| !corrupt.contains(party));
            let mut signers: Vec<i128> = corrupt
                .iter()
                .copied()
                .chain(others)
                .take(threshold as usize)
                .map(Into::into)
                .collect();
            signers.sort_unstable();
            let request = |ssid, name: &str| {
                StepFile::Sign(SignFile {
                    ssid,
                    signers: signers.clone(),
                    message: vec![name.into(), "1815".into()],
                    ..SignFile::default()
                })
            };
            let steps = vec![request(0, "Ada"), request(1, "Augusta")];
            Cast::new(
                outside,
                ScenarioFile {
                    parties,
                    threshold,
                    corrupt,
                    scheme,
                    steps,
                    ..ScenarioFile::default()
                },
            )
        };
        sets.into_iter()
            .map(cast)
            .collect::<Result<_, _>>()
            .map(Self)
    }

    /// The honest runs, and each attack by itself.
    pub fn files(&self) -> Vec<ScenarioFile> {
        let honest = self.0.iter().map(|cast| cast.honest_run.clone());
        let attacks = self.0.iter().flat_map(|cast| {
            cast.attacks
                .iter()
                .map(|attack| cast.file(std::slice::from_ref(attack)))
        });
        honest.chain(attacks).collect()
    }

    /// The same in random order, but for the honest runs. Attacks on a field know most, and come first.
    pub fn shuffled(&self, mut dice: Dice) -> Vec<ScenarioFile> {
        let mut files = self.files();
        files[self.0.len()..].sort_by_cached_key(|file| {
            let in_signing = |step: &StepFile| matches!(step, StepFile::Sign(sign) if sign.adversary.iter().any(|action| action.field.is_some()));
            let has_field = file.setup.iter().any(|action| action.field.is_some()) || file.steps.iter().any(in_signing);
            dice.below(if has_field { 1 << 18 } else { 1 << 20 })
        });
        files
    }

    /// Up to three attacks together, with other seeds, bits and recipients.
    pub fn random(&self, mut dice: Dice) -> ScenarioFile {
        let cast = &self.0[dice.below(self.0.len() as u64) as usize];
        let flips: Vec<Attack> = cast
            .attacks
            .iter()
            .filter(|attack| attack.action.how == Some(How::Flip))
            .cloned()
            .collect();
        let honest: Vec<u64> = (1..=cast.honest_run.parties)
            .filter(|party| !cast.honest_run.corrupt.contains(party))
            .collect();
        let mut attacks = Vec::new();
        for _ in 0..dice.weighted(&[(1, 3), (2, 2), (3, 1)]) {
            let pool = if dice.percent(40) {
                &flips
            } else {
                &cast.attacks
            };
            let Some(mut attack) = dice.pick(pool) else {
                break;
            };
            if attack.action.how == Some(How::Flip) {
                // Lengths, counts and numbers of parties mostly come first.
                let bits = if dice.percent(50) {
                    attack.bits.min(128)
                } else {
                    attack.bits
                };
                attack.action.bit = Some(dice.below(bits.max(1)));
            }
            if attack.round.step.is_none() {
                attack.action.to = dice.subset(40, &honest).or(attack.action.to);
            }
            attacks.push(attack);
        }
        ScenarioFile {
            seed: dice.below(1 << 16),
            ..cast.file(&attacks)
        }
    }
}

impl Cast {
    fn new(outside: &Outside, mut file: ScenarioFile) -> Result<Self, Fault> {
        let scenario = Case::from_file("honest", file.clone()).map_err(|problem| problem.cause);
        let report = scenario
            .and_then(|scenario| scenario.for_black_box())
            .map_err(Fault)?
            .run_outside(outside)?;
        let trace = &report.real.trace;
        if trace.steps()[0].start.is_none() {
            file.steps.clear();
        }
        let attacker = file
            .corrupt
            .first()
            .and_then(|&number| PartyId::new(number));
        file.name = Some(attacker.map_or("honest".into(), |party| {
            format!("honest-with-p{}", party.number())
        }));
        file.description = Some(
            "Nobody tampers, corrupt or not, so all must get a key and their signatures.".into(),
        );
        let attacks = attacker.map_or(Vec::new(), |party| {
            Links::of(trace, party, &file.corrupt).attacks()
        });
        Ok(Self {
            honest_run: file,
            attacks,
        })
    }

    fn file(&self, attacks: &[Attack]) -> ScenarioFile {
        let mut file = self.honest_run.clone();
        file.steps.truncate(1);
        for Attack { round, action, .. } in attacks.iter().cloned() {
            let (Some(_), Some(StepFile::Sign(sign))) = (round.step, file.steps.first_mut()) else {
                file.setup.push(action);
                file.expect.setup = Some("any".into());
                continue;
            };
            let SetupActionFile {
                party,
                to,
                at,
                how,
                field,
                bit,
                from,
                posing_as,
                ..
            } = action;
            let how = how.as_ref().map(name_of);
            sign.adversary.push(ActionFile {
                party,
                kind: ActionKind::Tamper,
                to,
                at,
                how,
                field,
                bit,
                from,
                posing_as,
                ..ActionFile::default()
            });
        }
        file.name = Some(
            attacks
                .iter()
                .map(Attack::name)
                .collect::<Vec<_>>()
                .join("+"),
        );
        file.description = None;
        file
    }
}

impl Attack {
    fn name(&self) -> String {
        let Self { round, action, .. } = self;
        let phase = round.step.map_or("keygen", |_| "sign");
        let to = action
            .to
            .iter()
            .flatten()
            .map(|party| format!("p{party}"))
            .collect::<String>();
        let mut name = format!(
            "p{}-to-{to}-{phase}-{}-{}",
            action.party,
            round.number,
            name_of(&action.how)
        );
        name.extend(action.field.as_ref().map(|field| format!("-{field}")));
        name.extend(action.posing_as.map(|party| format!("-as-p{party}")));
        name
    }
}

/// What one corrupt party sends and gets in key generation and in the first request.
struct Links<'a> {
    party: u64,
    /// To honest parties, by round and recipient.
    sent: BTreeMap<Round, BTreeMap<u64, &'a Opaque>>,
    /// By round and sender.
    heard: BTreeMap<Round, BTreeMap<u64, &'a Opaque>>,
}

impl<'a> Links<'a> {
    fn of(trace: &'a Trace, party: PartyId, corrupt: &[u64]) -> Self {
        let start =
            |step: usize| Some(trace.events()[trace.steps()[step].start?.event].entry.round);
        let mut links = Self {
            party: party.number().into(),
            sent: BTreeMap::new(),
            heard: BTreeMap::new(),
        };
        for event in trace.events() {
            let frame = event.frame();
            let (Some(from), Some(to), Body::Opaque(message)) =
                (frame.from.party(), frame.to.party(), &frame.body)
            else {
                continue;
            };
            let now = event.entry.round;
            let round = match start(0).filter(|&start| start <= now) {
                _ if start(1).is_some_and(|second| second <= now) => break,
                Some(start) => Round {
                    step: Some(0),
                    number: now + 1 - start,
                },
                None => Round {
                    step: None,
                    number: now,
                },
            };
            if from == party && !corrupt.contains(&to.number().into()) {
                links
                    .sent
                    .entry(round)
                    .or_default()
                    .entry(to.number().into())
                    .or_insert(message);
            } else if to == party {
                links
                    .heard
                    .entry(round)
                    .or_default()
                    .entry(from.number().into())
                    .or_insert(message);
            }
        }
        links
    }

    /// In each round, on the link to the lowest honest recipient. Silence and zeros also go to all of them.
    fn attacks(&self) -> Vec<Attack> {
        let mut attacks = Vec::new();
        for (&round, sent) in &self.sent {
            let Some((&victim, message)) = sent.first_key_value() else {
                continue;
            };
            let tamper = |how| SetupActionFile {
                party: self.party,
                kind: SetupKind::Tamper,
                to: Some(vec![victim]),
                at: Some(Moment::Round(round.number)),
                how: Some(how),
                ..SetupActionFile::default()
            };
            let to_all = |action| SetupActionFile {
                to: Some(sent.keys().copied().collect()),
                ..action
            };
            let heard = self.heard.get(&round).cloned().unwrap_or_default();
            let is_signing = round.step.is_some();

            let mut whole = [
                How::Drop,
                How::Silence,
                How::Delay,
                How::Duplicate,
                How::Truncate,
                How::Extend,
            ]
            .map(tamper)
            .to_vec();
            whole.extend(
                [How::Flip, How::Zero, How::Random]
                    .map(tamper)
                    .into_iter()
                    .filter(|_| !message.bytes.is_empty()),
            );
            whole.extend(
                [How::Silence, How::Zero]
                    .map(tamper)
                    .map(to_all)
                    .into_iter()
                    .filter(|_| sent.len() > 1),
            );
            whole.extend((!is_signing).then(|| tamper(How::Twin)));
            whole.extend(heard.contains_key(&victim).then(|| tamper(How::Reflect)));
            let third = heard.keys().copied().find(|&other| other != victim);
            whole.extend(third.map(|other| SetupActionFile {
                posing_as: Some(other),
                ..tamper(How::Relabel)
            }));
            let earlier = self
                .sent
                .range(..round)
                .rfind(|(earlier, sent)| earlier.step == round.step && sent.contains_key(&victim));
            whole.extend(earlier.map(|(earlier, _)| SetupActionFile {
                from: Some(Moment::Round(earlier.number)),
                ..tamper(How::Replay)
            }));
            attacks.extend(whole.into_iter().map(|action| Attack {
                round,
                action,
                bits: 8 * message.bytes.len() as u64,
            }));

            for hint in message
                .fields
                .iter()
                .filter(|hint| !hint.range().is_empty())
            {
                let of_field = |how| SetupActionFile {
                    field: Some(hint.name.clone()),
                    ..tamper(how)
                };
                let has_field = |other: &Opaque| {
                    other.fields.iter().any(|field| {
                        field.name == hint.name && field.range().len() == hint.range().len()
                    })
                };
                let mut actions = [How::Flip, How::Zero, How::Add].map(of_field).to_vec();
                if let Some((&other, _)) = heard.iter().rfind(|(_, other)| has_field(other)) {
                    actions.push(SetupActionFile {
                        posing_as: Some(other),
                        ..of_field(How::Relabel)
                    });
                    actions.extend(is_algebraic(hint).then(|| to_all(of_field(How::Cancel))));
                }
                attacks.extend(actions.into_iter().map(|action| Attack {
                    round,
                    action,
                    bits: 8 * hint.range().len() as u64,
                }));
            }
        }
        attacks
    }
}
