//! What the checks compare between the worlds, as statements about one world that can be counted.

use super::{
    generation::{Message, comparable_messages},
    outcomes::{Output, outputs},
    subject::Subject,
};
use crate::{
    sim::terms::{Check, World},
    statements::bbs::{environment::Played, stack::Stack},
    uc::PartyId,
};
use std::{collections::BTreeSet, fmt};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub enum Fact {
    Setup {
        party: PartyId,
        succeeds: bool,
    },
    Message(Message),
    Fit {
        pair: [PartyId; 2],
        shares: bool,
        prf_key: bool,
    },
    Output(Output),
}

/// With the index of its session.
pub type SessionFact = (usize, Fact);
pub type Facts = BTreeSet<SessionFact>;

impl Fact {
    /// The check that compares it.
    pub fn check(&self) -> Check {
        match self {
            Self::Setup { .. } | Self::Output(_) => Check::SameOutcomes,
            Self::Message(_) => Check::SameMessages,
            Self::Fit { .. } => Check::SameSetup,
        }
    }
}

/// A clause.
impl fmt::Display for Fact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Setup {
                party,
                succeeds: true,
            } => write!(f, "{party} finishes setup"),
            Self::Setup { party, .. } => write!(f, "{party} aborts setup"),
            Self::Message((from, to, tag, bytes)) => {
                write!(f, "{from} sends {to} {tag} with {bytes} bytes")
            }
            Self::Fit {
                pair: [honest, other],
                shares,
                prf_key,
            } => {
                let fits = if *shares && *prf_key {
                    "fits"
                } else {
                    "does not fit"
                };
                write!(f, "what {other} holds {fits} {honest}'s output")
            }
            Self::Output(output) => output.fmt(f),
        }
    }
}

pub fn facts(stacks: &[Stack<'_>], world: World, sessions: &[Played]) -> Facts {
    let mut all = Facts::new();
    for (session, (stack, played)) in stacks.iter().zip(sessions).enumerate() {
        let subject = Subject::new(stack, world, played);
        let setups = played
            .trace
            .setup_by_party()
            .iter()
            .map(|(&party, result)| Fact::Setup {
                party,
                succeeds: result.value.is_ok(),
            });
        let fits = played
            .fits
            .iter()
            .filter(|_| stack.plan.statement.is_setup_only())
            .map(|fit| Fact::Fit {
                pair: [fit.honest, fit.other],
                shares: fit.shares,
                prf_key: fit.prf_key,
            });
        let messages = comparable_messages(&subject).into_iter().map(Fact::Message);
        let facts = setups
            .chain(fits)
            .chain(messages)
            .chain(outputs(&subject).map(Fact::Output));
        all.extend(facts.map(|fact| (session, fact)));
    }
    all
}
