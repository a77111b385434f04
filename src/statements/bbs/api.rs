//! What [`Scenario`] and [`Report`] offer for threshold BBS+ and for black boxes alone.

use super::{adversary::Adversary, outcome::Outcome, scenario::Case, trial::Trial};
use crate::{
    protocols::interfaces::Body,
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
                "an `Adversary` attacks only the statements of threshold BBS+".into(),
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
    fn trial(&self) -> Option<&Trial> {
        (&*self.0 as &dyn Any).downcast_ref()
    }

    /// What the step with this index, from 0, came to for `who` in the real world.
    pub fn outcome(&self, step: usize, who: impl Into<Address>) -> Option<Outcome> {
        self.trial()?.outcome(step, who)
    }

    /// Every message that a party of threshold BBS+ or a black box sent in the real world, in order.
    pub fn transcript(&self) -> Vec<Sent> {
        let events = self
            .trial()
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
                        Body::Opaque(message) => message.tag.clone(),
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
        let trace = &self.trial()?.real.trace;
        let result = trace.setup_by_party().get(&party)?;
        let Err(abort) = result.value else {
            return trace.key_bytes(party).map(KeyOutcome::Key);
        };
        let reason = trace.events()[result.event]
            .own_words()
            .unwrap_or_else(|| abort.to_string());
        Some(KeyOutcome::Abort {
            reason,
            culprit: abort.culprit,
        })
    }
}
