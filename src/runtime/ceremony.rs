//! The environment of a run with no adversary and no trusted party: it asks the parties in this
//! process for a key, and then for signatures.

use super::{mp_spdz::Programs, network::Timeline};
use crate::{
    crypto::bbs::Signature,
    protocols::{
        interfaces::{
            Body, Execution, Frame,
            Interface::{Prep, Tsig},
            Log, Objection, Port, Request, Router, Served, SignOutput, Tables, Traffic, warning_in,
        },
        party::Rules,
        seedgen::Backend,
    },
    uc::{Abort, ByParty, Fault, Opponent, PartyId, PartySet, Seat, Tape},
};
use blstrs::G2Projective;

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{0} aborted: {1}")]
    Abort(PartyId, Abort),
    #[error("{0} has no signature: {1}")]
    Unsigned(PartyId, String),
    #[error(transparent)]
    Fault(#[from] Fault),
}

/// The opponent when every party is in this process.
pub struct Nobody;

impl Opponent<Body> for Nobody {
    fn receive(&mut self, _: Frame, _: &mut dyn Seat<Body>) -> Result<(), Fault> {
        Ok(())
    }

    fn last_move(&mut self, _: &mut dyn Seat<Body>) -> Result<(), Fault> {
        Ok(())
    }
}

/// What key generation and seed generation gave, and what they cost.
pub struct Generated {
    pub public_key: G2Projective,
    pub traffic: Traffic,
    pub timeline: Timeline,
    /// What MP-SPDZ has said against its own security.
    pub warning: Option<String>,
}

pub struct Ceremony<'a> {
    pub hosted: PartySet,
    execution: Execution<Box<dyn Opponent<Body> + 'a>>,
    log: Log,
}

impl<'a> Ceremony<'a> {
    /// Hosts these parties, on the operating system's randomness. `others` reaches the rest.
    pub fn new(
        tables: &Tables,
        hosted: PartySet,
        backend: Backend,
        programs: Option<Served<Programs>>,
        others: impl Opponent<Body> + 'a,
    ) -> Result<Self, Fault> {
        let session = tables.session();
        let rules = Rules::safe(tables);
        let log = Log::default();
        let mut router = Router::new(log.pen());
        for party in hosted.iter() {
            let tape = Tape::from_os()?;
            rules
                .generation(party, session, &tape)
                .host(&mut router, backend);
            router.host(rules.preprocessing(party, tape));
            router.host(rules.signer(party, tables));
        }
        programs
            .into_iter()
            .for_each(|programs| router.host(programs));

        let opponent: Box<dyn Opponent<Body>> = Box::new(others);
        let execution = Execution { router, opponent };
        Ok(Self {
            hosted,
            execution,
            log,
        })
    }

    /// Runs key generation and seed generation.
    pub fn generate(&mut self) -> Result<Generated, Failure> {
        let results = self.ask(self.hosted, &Body::Init, |output| match output {
            Body::Ready(public_key) => Some(Ok(public_key)),
            Body::Abort(abort) => Some(Err(abort)),
            _ => None,
        })?;
        let log = self.log.drain();
        let warning = warning_in(&log);

        // A party that saw the fault itself comes before one that only heard nothing.
        let (party, result) = (results.into_iter())
            .min_by_key(|(_, result)| {
                result.map_or_else(|abort| u8::from(abort.is_secondhand()), |_| 2)
            })
            .expect("some party is hosted");
        let public_key = result.map_err(|abort| Failure::Abort(party, abort))?;
        Ok(Generated {
            public_key,
            traffic: Traffic::of(self.hosted, &log),
            timeline: Timeline::of(self.hosted, &log),
            warning,
        })
    }

    /// Has the hosted ones among `parties` expand their seeds.
    pub fn expand(&mut self, parties: PartySet) -> Result<(), Fault> {
        for party in parties.and(self.hosted).iter() {
            self.execution
                .input(Frame::input(Prep.of(party), Body::Expand))?;
        }
        Ok(())
    }

    /// Gives the request to the hosted ones among `signers`, and returns their signatures.
    pub fn sign(&mut self, signers: PartySet, request: Request) -> Result<Vec<Signature>, Failure> {
        let results =
            self.ask(
                signers.and(self.hosted),
                &Body::Sign(request),
                |output| match output {
                    Body::Signed(SignOutput { result, .. }) => {
                        Some(result.map_err(|reason| reason.to_string()))
                    }
                    Body::Ignored(refusal) => Some(Err(refusal.to_string())),
                    _ => None,
                },
            )?;

        let mut dropped = String::new();
        for entry in self.log.drain() {
            if let (Port::Party(_, sender), Some(Objection::Dropped(why))) =
                (entry.frame.from, entry.objection)
            {
                dropped += &format!("; {sender} sent an unusable share: {why}");
            }
        }
        let explained = |(party, result): (PartyId, Result<_, String>)| {
            result.map_err(|cause| Failure::Unsigned(party, format!("{cause}{dropped}")))
        };
        results.into_iter().map(explained).collect()
    }

    /// Gives each party the input, and runs rounds until each has output what `read` accepts. Every
    /// protocol here has deadlines, so that happens.
    fn ask<T>(
        &mut self,
        parties: PartySet,
        input: &Body,
        read: impl Fn(Body) -> Option<T>,
    ) -> Result<ByParty<T>, Fault> {
        let mut outputs = Vec::new();
        for party in parties.iter() {
            outputs.extend(
                self.execution
                    .input(Frame::input(Tsig.of(party), input.clone()))?,
            );
        }
        let mut results = ByParty::new();
        loop {
            let answers = outputs
                .into_iter()
                .filter_map(|frame| frame.from.party().zip(read(frame.body)));
            results.extend(answers);
            if results.len() == parties.len() {
                return Ok(results);
            }
            outputs = self.execution.finish_round()?;
        }
    }
}
