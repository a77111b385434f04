//! Admission rules that are weaker than the safe one, for the `printed` model and planted flaws.

use crate::{
    protocols::interfaces::{Admission, Admit, Admitted, Guard, Refusal, Session, SlotRequest},
    uc::{Committee, PartyId},
};
use std::rc::Rc;

/// What an admission rule remembers of the requests that it let in.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Memory {
    Slot,
    Nothing,
    SlotAndSigners,
    UntilRestart,
    UntilAbort,
    /// Construction 1: looks up ssid mod N, but stores ssid.
    AsPrinted,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    pub memory: Memory,
    pub checks_range: bool,
    pub checks_count: bool,
}

impl Rule {
    pub const SAFE: Self = Self {
        memory: Memory::Slot,
        checks_range: true,
        checks_count: true,
    };

    /// For a layer below the one whose rule is under test.
    pub const OBLIGING: Self = Self {
        memory: Memory::Nothing,
        checks_range: true,
        checks_count: false,
    };

    pub fn admit(self, session: &Session) -> Admit {
        let session = session.clone();
        Rc::new(move |me| {
            Box::new(Lax {
                rule: self,
                me,
                session: session.clone(),
                admitted: Vec::new(),
            })
        })
    }
}

struct Lax {
    rule: Rule,
    me: PartyId,
    session: Session,
    admitted: Vec<Admitted>,
}

impl Lax {
    /// Asks a new guard, which remembers nothing. What it is not to check is first made to fit.
    fn well_formed(
        &self,
        request: &SlotRequest,
        attributes: Option<usize>,
    ) -> Result<Admitted, Refusal> {
        let mut session = self.session.clone();
        let mut shown = request.clone();
        if !self.rule.checks_range && request.ssid >= 0 {
            shown.ssid %= session.pcg.slots() as i128;
        }
        if !self.rule.checks_count {
            let fitting = Committee::new(
                session.committee.size() as u64,
                request.signers.len() as u64,
            );
            session.committee = fitting.unwrap_or(session.committee);
        }
        Guard::new(self.me, &session).admit(&shown, attributes)
    }
}

impl Admission for Lax {
    fn admit(
        &mut self,
        request: &SlotRequest,
        attributes: Option<usize>,
    ) -> Result<Admitted, Refusal> {
        let slot = self.well_formed(request, attributes)?;
        let used = |earlier: &Admitted| match self.rule.memory {
            Memory::Nothing => false,
            Memory::SlotAndSigners => *earlier == slot,
            Memory::Slot | Memory::UntilRestart | Memory::UntilAbort | Memory::AsPrinted => {
                earlier.ssid == slot.ssid
            }
        };
        if self.admitted.iter().any(used) {
            return Err(Refusal::SlotUsed);
        }

        let as_asked = Admitted {
            ssid: request.ssid as u64,
            ..slot
        };
        self.admitted.push(match self.rule.memory {
            Memory::AsPrinted => as_asked,
            _ => slot,
        });
        Ok(as_asked)
    }

    fn aborted(&mut self, ssid: u64) {
        if self.rule.memory == Memory::UntilAbort {
            self.admitted.retain(|earlier| earlier.ssid != ssid);
        }
    }

    fn restarted(&mut self) {
        if self.rule.memory == Memory::UntilRestart {
            self.admitted.clear();
        }
    }
}
