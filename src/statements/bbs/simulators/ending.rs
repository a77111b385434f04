//! How a simulator's copies of the honest parties come out of setup.

use crate::{
    protocols::interfaces::{Body, Influence},
    uc::{Abort, ByParty, PartyId, PartySet},
};
use blstrs::G2Projective;

pub struct Ending {
    honest: PartySet,
    results: ByParty<Result<G2Projective, Abort>>,
}

/// What to tell the functionality.
pub struct Ended {
    /// For the parties that abort in a way of their own.
    pub stops: Vec<Body>,
    /// The key, if any party has one.
    pub result: Result<G2Projective, Abort>,
}

impl Ending {
    pub fn new(honest: PartySet) -> Self {
        Self {
            honest,
            results: ByParty::new(),
        }
    }

    pub fn is_over(&self) -> bool {
        self.results.len() == self.honest.len()
    }

    /// `None` until the last party's output.
    pub fn add(&mut self, party: PartyId, output: &Body) -> Option<Ended> {
        let own = match *output {
            Body::Ready(public_key) => Ok(public_key),
            Body::Abort(abort) => Err(abort),
            _ => return None,
        };
        self.results.insert(party, own);
        let result = self
            .results
            .values()
            .copied()
            .find(Result::is_ok)
            .unwrap_or(own);
        let stop = |(&party, own): (&PartyId, &Result<_, Abort>)| {
            let abort = own.err().filter(|_| *own != result)?;
            Some(Body::Influence(Influence::Stop(party, abort)))
        };
        self.is_over().then(|| Ended {
            stops: self.results.iter().filter_map(stop).collect(),
            result,
        })
    }
}
