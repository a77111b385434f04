//! One set of corrupt parties, the attacks of the first of them, and the scenarios that those make.

use super::{
    attack::{Attack, Rank, earlier, pattern},
    exchange::{Exchange, Shape},
    honest::{Writer, refresh, request},
};
use crate::{
    runtime::program::Outside,
    sim::{parallel::in_parallel, tamper::Moment, terms::Check},
    statements::black_box::{
        run::record::{Happening, Record},
        scenario::{
            file::{BlackBoxAction, BlackBoxFile, BlackBoxStep, Deed, Trick},
            read,
        },
        wire::message::Message,
    },
    uc::{Fault, PartyId, PartySet},
};
use itertools::Itertools;
use std::collections::BTreeSet;

pub struct Cast {
    writer: Writer,
    /// The attacker and, after the other corrupt parties, the lowest honest ones.
    signers: Vec<u64>,
    pub honest: Vec<u64>,
    pub attacks: Vec<Attack>,
    has_secrets: bool,
}

pub fn play(file: &BlackBoxFile, outside: &Outside) -> Result<Record, Fault> {
    read::plan(file)
        .map_err(|problem| Fault(problem.cause))?
        .play(outside)
}

impl Cast {
    /// With more than t `signers`, it attacks only signing.
    pub fn new(
        writer: &Writer,
        corrupt: Vec<u64>,
        signers: u64,
        outside: &Outside,
    ) -> Result<Self, Fault> {
        let honest = writer
            .everyone()
            .into_iter()
            .filter(|party| !corrupt.contains(party))
            .collect_vec();
        let signers = corrupt
            .iter()
            .chain(&honest)
            .copied()
            .take(signers as usize)
            .sorted()
            .collect();
        let attacker = corrupt.first().and_then(|&number| PartyId::new(number));
        let writer = Writer {
            blank: BlackBoxFile {
                corrupt,
                ..writer.blank.clone()
            },
            ..writer.clone()
        };
        let mut cast = Self {
            writer,
            signers,
            honest,
            attacks: Vec::new(),
            has_secrets: false,
        };
        if let Some(attacker) = attacker {
            cast.find_attacks(attacker, outside)?;
        }
        Ok(cast)
    }

    /// Only then can two honest signers be told different things.
    pub fn is_wide(&self) -> bool {
        self.signers.len() as u64 > self.writer.blank.threshold
    }

    fn find_attacks(&mut self, attacker: PartyId, outside: &Outside) -> Result<(), Fault> {
        let honest: PartySet = self
            .honest
            .iter()
            .filter_map(|&number| PartyId::new(number))
            .collect();
        let record = play(&self.honest_runs()[0], outside)?;
        self.has_secrets = record
            .events
            .iter()
            .any(|event| matches!(event.what, Happening::Secret { .. }));
        let mut exchanges = Exchange::all(&record, attacker, honest);
        let mut liars = self.liars(attacker, &exchanges);
        if self.is_wide() {
            let is_declined = record.phases.iter().any(|phase| phase.is_declined);
            exchanges.retain(|exchange| is_signing(exchange.phase) && !is_declined);
            liars.clear();
        }
        let provocations = exchanges
            .iter()
            .flat_map(Exchange::provocations)
            .collect_vec();
        let try_out = |attacks: &[Attack]| {
            in_parallel(attacks, |attack| {
                play(&self.file(std::slice::from_ref(attack)), outside)
            })
        };

        let mut attacks = Vec::new();
        for (liar, run) in liars.iter().zip(try_out(&liars)) {
            attacks.extend((!run?.has_refused_a_setting).then(|| liar.clone()));
        }
        attacks.extend(
            exchanges
                .iter()
                .flat_map(|exchange| exchange.attacks(|_| true)),
        );
        attacks.extend(
            provocations
                .iter()
                .filter(|attack| attack.action.kind == Deed::Mishear)
                .cloned(),
        );

        // Messages that no honest run has, such as complaints and the answers to them.
        let mut known: BTreeSet<Shape> = exchanges.iter().flat_map(Exchange::shapes).collect();
        for (provocation, run) in provocations.iter().zip(try_out(&provocations)) {
            for exchange in Exchange::all(&run?, attacker, honest)
                .iter()
                .filter(|exchange| exchange.phase == provocation.phase)
            {
                let is_new = |message: &Message| {
                    message.notes.is_empty() && !known.contains(&exchange.shape(message))
                };
                let provoked = |attack: Attack| Attack {
                    name: format!("{}+{}", provocation.name, attack.name),
                    provocation: vec![provocation.action.clone()],
                    ..attack
                };
                // Another request or another copy has no such message to take.
                let is_possible = |attack: &Attack| {
                    attack.action.from.is_none() && attack.action.how != Some(Trick::Borrow)
                };
                attacks.extend(
                    exchange
                        .attacks(is_new)
                        .into_iter()
                        .filter(is_possible)
                        .map(provoked),
                );
                known.extend(exchange.shapes());
            }
        }
        for attack in attacks.iter_mut().filter(|_| self.is_wide()) {
            attack.name += &*format!("-among-{}", self.signers.len());
            let is_telling = matches!(attack.action.how, Some(Trick::Add | Trick::Drop))
                && attack.action.also.is_none();
            attack.rank = if is_telling {
                attack.rank
            } else {
                Rank::Thorough
            };
        }
        self.attacks = attacks
            .into_iter()
            .sorted_by_key(|attack| attack.rank)
            .unique_by(|attack| attack.name.clone())
            .collect();
        Ok(())
    }

    /// A dealer with another threshold, committee or session, and a grinder.
    fn liars(&self, attacker: PartyId, exchanges: &[Exchange<'_>]) -> Vec<Attack> {
        let BlackBoxFile {
            parties, threshold, ..
        } = self.writer.blank;
        let party = attacker.number().into();
        let liar = |name: String, is_covered_up, action| Attack {
            name: format!("p{party}-{name}"),
            phase: "keygen",
            action,
            provocation: Vec::new(),
            rank: Rank::Routine,
            bits: 0,
            is_covered_up,
        };
        let misconfigure = BlackBoxAction {
            party,
            kind: Deed::Misconfigure,
            ..BlackBoxAction::default()
        };
        let settings = [
            (
                "higher-threshold",
                BlackBoxAction {
                    threshold: Some(threshold + 1),
                    ..misconfigure.clone()
                },
            ),
            (
                "lower-threshold",
                BlackBoxAction {
                    threshold: Some(threshold - 1),
                    ..misconfigure.clone()
                },
            ),
            (
                "more-parties",
                BlackBoxAction {
                    parties: Some(parties + 1),
                    ..misconfigure.clone()
                },
            ),
            (
                "fewer-parties",
                BlackBoxAction {
                    parties: Some(parties - 1),
                    ..misconfigure.clone()
                },
            ),
            (
                "other-session",
                BlackBoxAction {
                    sid: Some("another".into()),
                    ..misconfigure
                },
            ),
        ];
        let mut liars = settings
            .map(|(name, action)| liar(name.into(), true, action))
            .to_vec();
        // Pedersen's DKG and FROST's let a party pick its first message last, and are sound for signing.
        let claims_no_bias = self.writer.profile.claims(Check::Bias);
        let rounds = exchanges
            .iter()
            .filter(|exchange| exchange.phase == "keygen" && !exchange.sent.is_empty())
            .skip(usize::from(!claims_no_bias));
        liars.extend(rounds.take(3).map(|&Exchange { round, .. }| {
            let grind = BlackBoxAction {
                party,
                at: Some(Moment::Round(round)),
                how: Some(Trick::Grind),
                ..BlackBoxAction::default()
            };
            liar(format!("keygen-{round}-grind"), false, grind)
        }));
        liars.retain(|liar| read::plan(&self.file(std::slice::from_ref(liar))).is_ok());
        liars
    }

    /// The corrupt parties behave in these, or at most send what they should not have to.
    pub fn honest_runs(&self) -> Vec<BlackBoxFile> {
        let Self {
            writer, signers, ..
        } = self;
        let with = writer
            .blank
            .corrupt
            .first()
            .map_or(String::new(), |attacker| format!("-with-p{attacker}"));
        let steps = [
            refresh(),
            writer.sign(0, signers, "Ada"),
            writer.sign(1, signers, "Augusta"),
        ];
        let description =
            "Nobody tampers, corrupt or not, so all must get a key and their signatures.";
        let mut files = vec![writer.file(&format!("honest{with}"), description, steps.clone())];
        if self.has_secrets {
            let description = "No secret is a simple function of what the corrupt parties see.";
            files.push(BlackBoxFile {
                secrecy: Some(true),
                ..writer.file(&format!("secrets{with}"), description, steps)
            });
        }
        files
    }

    /// The attacker is not a signer, and sends its messages of an earlier request all the same.
    pub fn intrusion(&self) -> Option<BlackBoxFile> {
        let replay = self.attacks.iter().find(|attack| {
            attack.phase == "sign" && attack.action.onward.is_some() && attack.action.from.is_some()
        })?;
        let outsiders = self.honest.get(..self.signers.len())?;
        let mut file = self.file(std::slice::from_ref(replay));
        for request in file
            .steps
            .iter_mut()
            .filter_map(BlackBoxStep::request_mut)
            .filter(|request| request.ssid == Some(1))
        {
            request.signers = Some(outsiders.iter().copied().map(Into::into).collect());
        }
        Some(BlackBoxFile {
            name: Some(format!("p{}-intrudes", replay.action.party)),
            ..file
        })
    }

    /// After an attack on a request come the same request again, and one among honest parties.
    pub fn file(&self, attacks: &[Attack]) -> BlackBoxFile {
        let Self {
            writer,
            signers,
            honest,
            ..
        } = self;
        let actions = |phase: &str| {
            attacks
                .iter()
                .filter(|attack| attack.phase == phase)
                .flat_map(Attack::actions)
                .collect_vec()
        };
        let is_replayed = |phase| {
            actions(phase)
                .iter()
                .any(|action| action.from == Some(earlier(phase).into()))
        };
        let presign = |ssid| BlackBoxStep::Presign(request(ssid, signers));
        let ssid = usize::from(is_replayed("presign") || is_replayed("sign"));
        let is_in_signing = attacks.iter().any(|attack| is_signing(attack.phase));
        let is_retried = is_in_signing
            && attacks
                .iter()
                .any(|attack| matches!(attack.action.how, Some(Trick::Drop | Trick::Add)));
        let (as_source, as_target) = (
            |phase| (Some(earlier(phase)), Vec::new()),
            |phase| (None, actions(phase)),
        );
        let mut steps = Vec::new();
        // A step is changed only once it is in the list. Rust 1.95 miscompiles a closure that changes its
        // argument in place, when two calls get equal values.
        let mut add = |is_needed: bool, step: BlackBoxStep, (label, adversary)| {
            if is_needed && let Some(request) = steps.push_mut(step).request_mut() {
                (request.label, request.adversary) = (label, adversary);
            }
        };
        add(is_replayed("refresh"), refresh(), as_source("refresh"));
        add(
            !actions("refresh").is_empty(),
            refresh(),
            as_target("refresh"),
        );
        add(is_replayed("presign"), presign(0), as_source("presign"));
        add(
            is_replayed("sign"),
            writer.sign(0, signers, "Augusta"),
            as_source("sign"),
        );
        add(true, presign(ssid), as_target("presign"));
        add(true, writer.sign(ssid, signers, "Ada"), as_target("sign"));
        let among_honest = honest
            .get(..writer.blank.threshold as usize)
            .filter(|_| is_in_signing);
        steps.extend(among_honest.map(|honest| writer.sign(ssid + 1, honest, "Byron")));
        steps.extend(is_retried.then(|| writer.sign(ssid + 2, signers, "Ada")));
        let name = attacks.iter().map(|attack| &attack.name).join("+");
        BlackBoxFile {
            setup: actions("keygen"),
            ..writer.file(&name, "", steps)
        }
    }
}

fn is_signing(phase: &str) -> bool {
    matches!(phase, "presign" | "sign")
}

impl Attack {
    fn actions(&self) -> Vec<BlackBoxAction> {
        let round = self.action.at.as_ref().and_then(Moment::round).unwrap_or(1);
        let agree = BlackBoxAction {
            party: self.action.party,
            at: Some(Moment::Round(round + 1)),
            how: Some(Trick::Agree),
            ..BlackBoxAction::default()
        };
        let own = [
            Some(self.action.clone()),
            self.is_covered_up.then_some(agree),
        ];
        self.provocation
            .iter()
            .cloned()
            .chain(own.into_iter().flatten())
            .collect()
    }

    /// What it is aimed at, as coverage names it.
    pub fn targets(&self) -> Vec<String> {
        targets(self.phase, &self.action)
    }
}

pub fn targets(phase: &str, action: &BlackBoxAction) -> Vec<String> {
    let Some(at) = action
        .at
        .as_ref()
        .filter(|_| action.kind == Deed::Tamper && action.how != Some(Trick::Agree))
    else {
        return Vec::new();
    };
    let round = format!("{phase}/{}", at.name());
    let field = action
        .field
        .as_ref()
        .map(|field| format!("{round}/{}", pattern(field)));
    [round].into_iter().chain(field).collect()
}
