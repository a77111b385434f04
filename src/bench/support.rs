//! What the benchmarks share: keys to work on, and a stopwatch.

use crate::crypto::shamir::interpolate;
use crate::{
    functionalities::{keygen::random_sharing, setup},
    protocols::{
        interfaces::{Holding, PcgKeys, Session, SetupInput},
        prep,
    },
    uc::{ByParty, PartyId, Tape},
};
use blstrs::{G2Projective, Scalar};
use std::time::{Duration, Instant};

/// A committee's keys, as F_KG and F_Setup deal them.
pub struct Dealt {
    pub public_key: G2Projective,
    pub inputs: ByParty<SetupInput>,
    pub keys: ByParty<PcgKeys>,
}

impl Dealt {
    pub fn secret_key(&self) -> Scalar {
        let shares = self
            .inputs
            .iter()
            .map(|(party, input)| (party.number(), input.key_share));
        interpolate(&shares.collect::<Vec<_>>(), 0)
    }

    pub fn holding<'a>(&'a self, session: &'a Session, me: PartyId) -> Holding<'a> {
        Holding {
            session,
            me,
            input: &self.inputs[&me],
            keys: &self.keys[&me],
        }
    }
}

pub fn deal(session: &Session) -> Dealt {
    let tape = Tape::from_seed(0);
    let shares = random_sharing(session.committee, &ByParty::new(), &tape.at("F_KG"));
    let inputs: ByParty<_> = (shares.iter())
        .map(|(&party, share)| (party, prep::setup_input(share, &tape.of(party))))
        .collect();
    let first = shares.values().next().expect("a committee has parties");
    Dealt {
        public_key: first.public_key,
        keys: setup::deal(session, &inputs, |low, high| {
            tape.at("F_Setup").of(low).of(high)
        }),
        inputs,
    }
}

pub fn timed<T>(work: impl FnOnce() -> T) -> (T, Duration) {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    (result, start.elapsed())
}

/// In nanoseconds.
pub fn median(mut times: Vec<Duration>) -> f64 {
    times.sort_unstable();
    times[times.len() / 2].as_nanos() as f64
}
