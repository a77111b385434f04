//! All that a simulator is told, apart from its coins.

use crate::{
    functionalities::relaxed::Selective,
    protocols::{
        interfaces::{Body, Pen, Router, Tables},
        party::Rules,
    },
    uc::{Node, PartySet},
};

/// Which form of the boxes the ideal world has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Boxes {
    Paper,
    /// For an engine whose parties run protocols in setup.
    Relaxed,
}

impl Boxes {
    /// Hosts F_Prep or F_tsig in this form.
    pub fn host(self, router: &mut Router, functionality: impl Node<Body> + 'static) {
        match self {
            Self::Paper => router.host(functionality),
            Self::Relaxed => router.host(Selective::new(functionality)),
        }
    }
}

pub struct Briefing {
    pub boxes: Boxes,
    pub tables: Tables,
    pub corrupt: PartySet,
    /// For its copies of the honest parties.
    pub rules: Rules,
    /// For its router. It cannot be used to read the log, or to write it by hand.
    pub pen: Pen,
}

impl Briefing {
    pub fn honest(&self) -> PartySet {
        self.tables.session().committee.all().minus(self.corrupt)
    }
}
