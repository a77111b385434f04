//! What [`Scenario`] and [`Report`] offer for threshold BBS+ and for black boxes alone.

use super::{adversary::Adversary, outcome::Outcome, scenario::Case, trial::Trial};
use crate::statements::black_box::{record::Ending, trial::Trial as BlackBoxTrial};
use crate::{
    crypto::bbs::Signature,
    protocols::interfaces::{AbortReason, Body},
    runtime::program::{Outside, OutsideProgram},
    sim::{
        account::Report,
        scenario::{RunError, Scenario},
    },
    uc::{Address, Fault, PartyId, Payload},
};
use std::any::Any;

/// A message between parties, as its recipient got it.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Sent {
    /// The round in which it arrived, from 1 at the start of key generation.
    pub round: u64,
    /// The index of the step that it belongs to, from 0.
    pub step: Option<usize>,
    /// The sender.
    pub from: PartyId,
    /// The recipient.
    pub to: Address,
    /// Its name, if it has one.
    pub tag: Option<String>,
    /// Empty for a message of our own setup that has over 4 KiB.
    pub bytes: Vec<u8>,
    /// What the adversary did to it.
    pub tampering: Vec<String>,
}

/// What key generation came to for one honest party.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum KeyOutcome {
    /// It output this public key.
    Key(Vec<u8>),
    /// It aborted, crashed or never finished.
    #[non_exhaustive]
    Abort {
        /// In a black box's own words, if it gave any.
        reason: String,
        /// The party that it blames.
        culprit: Option<PartyId>,
    },
}

impl Scenario {
    /// Runs both worlds, each against an adversary from `adversary`. That replaces the corrupt
    /// signers' own shares, the steps' actions and the script. The `setup` actions still apply.
    ///
    /// Such an adversary can branch on what it sees, so `adversary` is called again for each run of the
    /// independent samples.
    pub fn run_with<A: Adversary>(&self, adversary: impl Fn() -> A) -> Result<Report, RunError> {
        let case: &Case = (&*self.0 as &dyn Any).downcast_ref().ok_or_else(|| {
            RunError(Fault(
                "an `Adversary` attacks only our own protocols for threshold BBS+".into(),
            ))
        })?;
        let can_branch = case.plan.gives_a_strategy_a_say();
        let trial = case.run_in(&Outside::default(), adversary, None, can_branch);
        trial.map(Report::new).map_err(RunError)
    }

    /// Runs both worlds with `signer` as each honest signer of the real one. The program speaks version 1
    /// of the protocol for outside programs.
    pub fn run_signer(&self, signer: &OutsideProgram) -> Result<Report, RunError> {
        self.run_fitted(&Outside {
            signer: Some(signer.clone()),
            ..Outside::default()
        })
    }

    /// Runs `program` as every party, with its own key generation and protocol. It speaks version 2 of
    /// the protocol for outside programs. There is no ideal world.
    pub fn run_black_box(&self, program: &OutsideProgram) -> Result<Report, RunError> {
        self.run_fitted(&Outside {
            black_box: Some(program.clone()),
            ..Outside::default()
        })
    }
}

impl Report {
    fn trial<T: Any>(&self) -> Option<&T> {
        (&*self.0 as &dyn Any).downcast_ref()
    }

    /// What the step with this index, from 0, came to for `who` in the real world. Of a black box's
    /// signatures, this gives only those of BBS; [`Self::to_json`] has all.
    pub fn outcome(&self, step: usize, who: impl Into<Address>) -> Option<Outcome> {
        let Some(BlackBoxTrial { file, record, .. }) = self.trial() else {
            return self.trial::<Trial>()?.outcome(step, who);
        };
        let Address::Party(party) = who.into() else {
            return None;
        };
        Some(match record.ending(record.phase_of(Some(step))?, party)? {
            Ending::Signature(signed) => Outcome::Signature(
                Signature::from_any_curve_point(file.scheme, &signed.bytes).ok()?,
            ),
            Ending::Abort { .. } | Ending::Crash(_) => Outcome::Abort(AbortReason::Unspecified),
            Ending::Ignored(refusal) => Outcome::Ignored(*refusal),
            Ending::Pending => Outcome::Pending,
            Ending::Key(_) | Ending::Presignature => return None,
        })
    }

    /// Every message that a party of threshold BBS+ or a black box sent in the real world, in order.
    /// A broadcast is listed once for each recipient.
    pub fn transcript(&self) -> Vec<Sent> {
        if let Some(trial) = self.trial() {
            return sent_by_black_boxes(trial);
        }
        let events = self
            .trial::<Trial>()
            .into_iter()
            .flat_map(|trial| trial.real.trace.events());
        events
            .filter_map(|event| {
                let frame = event.frame();
                Some(Sent {
                    round: event.entry.round,
                    step: event.step,
                    from: frame.from.party()?,
                    to: frame.to.party().map_or(Address::Client, Address::Party),
                    tag: match &frame.body {
                        Body::Packet(packet) => Some(packet.tag.to_string()),

                        _ => None,
                    },
                    bytes: frame.body.on_the_wire()?.to_vec(),
                    tampering: frame.notes.clone(),
                })
            })
            .collect()
    }

    /// What key generation and setup came to for an honest party in the real world.
    pub fn key_outcome(&self, party: PartyId) -> Option<KeyOutcome> {
        let (key, abort, words) = match self.trial() {
            Some(BlackBoxTrial { record, .. }) => {
                let words = record.ending(&record.phases[0], party)?.words();
                (
                    record.key(party).map(Vec::from),
                    record.setup_aborts().remove(&party),
                    words.map(String::from),
                )
            }
            None => {
                let trace = &self.trial::<Trial>()?.real.trace;
                let result = trace.setup_by_party().get(&party)?;
                (
                    trace.key_bytes(party),
                    result.value.err(),
                    trace.events()[result.event].own_words(),
                )
            }
        };
        match abort {
            Some(abort) => Some(KeyOutcome::Abort {
                reason: words.unwrap_or_else(|| abort.to_string()),
                culprit: abort.culprit,
            }),
            None => key.map(KeyOutcome::Key),
        }
    }
}

fn sent_by_black_boxes(BlackBoxTrial { plan, record, .. }: &BlackBoxTrial) -> Vec<Sent> {
    let mut transcript = Vec::new();
    for (event, message) in record.messages() {
        let recipients = plan
            .parties
            .committee
            .all()
            .iter()
            .filter(|&to| message.reaches(to));
        transcript.extend(recipients.map(|to| Sent {
            round: event.round,
            step: event.phase.and_then(|phase| record.phases[phase].step()),
            from: message.from,
            to: to.into(),
            tag: message.tag.clone(),
            bytes: message.bytes.clone(),
            tampering: message.notes.clone(),
        }));
    }
    transcript
}
