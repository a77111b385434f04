//! One call of a functionality, as the trusted party keeps it.

use super::{coins::Coins, functionality::Blueprint, session::Session};
use crate::{
    crypto::fields::Encoded,
    uc::{ByParty, PartyId, PartySet, Tape},
};
use std::{
    any::Any,
    cell::{Cell, RefCell, RefMut},
    collections::BTreeMap,
    rc::Rc,
};

pub struct Ideal {
    pub functionality: Blueprint,
    pub inputs: RefCell<ByParty<Encoded>>,
    /// The outputs that corrupt parties have chosen.
    pub chosen: RefCell<ByParty<Encoded>>,
    session: Session,
    /// Empty until somebody needs one.
    outputs: RefCell<ByParty<Encoded>>,
    tape: Tape,
    corrupt: PartySet,
    /// What the simulated parties have told each other, by its name.
    pub gathered: RefCell<BTreeMap<&'static str, ByParty<Rc<dyn Any>>>>,
    /// The honest parties whose simulation is over.
    pub ended: Cell<PartySet>,
    /// Whether one of those has aborted.
    pub has_an_abort: Cell<bool>,
}

impl Ideal {
    pub fn new(functionality: Blueprint, session: Session, corrupt: PartySet, tape: Tape) -> Self {
        Self {
            functionality,
            session,
            chosen: RefCell::default(),
            corrupt,
            tape,
            inputs: RefCell::default(),
            outputs: RefCell::default(),
            gathered: RefCell::default(),
            ended: Cell::default(),
            has_an_abort: Cell::default(),
        }
    }

    /// A party's first input is the one that counts.
    pub fn give(&self, party: PartyId, input: Encoded) {
        self.inputs.borrow_mut().entry(party).or_insert(input);
    }

    pub fn lacks(&self) -> PartySet {
        let inputs = self.inputs.borrow();
        self.session
            .parties()
            .iter()
            .filter(|party| !inputs.contains_key(party))
            .collect()
    }

    pub fn is_evaluated(&self) -> bool {
        !self.outputs.borrow().is_empty()
    }

    /// All inputs must be there.
    pub fn outputs(&self) -> RefMut<'_, ByParty<Encoded>> {
        let mut outputs = self.outputs.borrow_mut();
        if outputs.is_empty() {
            let coins = &mut Coins::new(&self.tape);
            *outputs = self.functionality.rules.evaluate(
                &self.session,
                self.corrupt,
                &self.inputs.borrow(),
                &self.chosen.borrow(),
                coins,
            );
        }
        outputs
    }
}
