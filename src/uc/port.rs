//! The places that frames go to and come from.

use super::party::PartyId;

/// A hybrid or a program that a protocol calls in the middle of a run, by its name in reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Helper(pub &'static str);

/// An address on a router.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Port<I> {
    /// Whoever runs the router: the environment, or a simulator around its own copy of a world.
    Environment,
    Adversary,
    /// One party's end of an interface. A caller cannot tell whether the functionality answers
    /// there or a protocol does.
    Party(I, PartyId),
    /// A functionality's adversarial interface.
    Backdoor(I),
    /// Whoever is asked to check a result.
    Verifier,
    /// The honest clients. Each step has its own.
    Client,
    /// A client that is the adversary. No node hosts it.
    CorruptClient,
    Helper(Helper),
}

impl<I> Port<I> {
    pub fn party(self) -> Option<PartyId> {
        match self {
            Self::Party(_, party) => Some(party),
            _ => None,
        }
    }
}
