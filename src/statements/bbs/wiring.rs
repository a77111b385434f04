//! Which rules the nodes of a world follow. The protocols and functionalities have only the safe
//! ones; the `printed` model and planted flaws put others in their place from here.

use super::{
    lax::{Memory, Rule},
    terms::Model,
};
use crate::{
    protocols::{
        interfaces::{Admit, Layout, PairKeys, Seeded, Session, Tables},
        party::{Generation, Rules},
        prep::PrepRules,
        signing::SigningRules,
    },
    uc::{ByParty, Committee, PartyId, Tape},
};
use std::{cell::RefCell, rc::Rc};

#[derive(Clone)]
pub struct Wiring {
    pub parties: Rules,
    /// Changes each honest party's key and seed generation by itself.
    pub amend: Rc<dyn Fn(&mut Generation)>,
    pub client: SigningRules,
    pub f_prep_admission: Admit,
    /// The committee that F_KG believes it serves.
    pub f_keygen_committee: Committee,
    pub f_setup_checks_shares: bool,
}

impl Wiring {
    /// The model's own rules: those of the ideal world and of every simulator's copy of a party.
    pub fn specified(tables: &Tables, model: Model) -> Self {
        let session = tables.session();
        let parties = Rules::safe(tables);
        let mut wiring = Self {
            f_prep_admission: parties.prep_admission.clone(),
            parties,
            amend: Rc::new(|_| ()),
            client: SigningRules::SAFE,
            f_keygen_committee: session.committee,
            f_setup_checks_shares: true,
        };
        // Whether a saved `guess` is right depends on the noise, so scenarios keep their first draw.
        wiring.parties.screen = Rc::new(|_| true);
        if model == Model::Printed {
            wiring.oblige(tables);
            wiring.edit_keys(|_, _, keys| keys.prf = None);
            wiring.parties.signing.patience = None;
            let construction_1 = Rule {
                memory: Memory::AsPrinted,
                checks_range: false,
                checks_count: false,
            };
            wiring.parties.signer_admission = construction_1.admit(session);
            let f_prep = Rule {
                checks_count: true,
                ..Rule::OBLIGING
            };
            wiring.f_prep_admission = f_prep.admit(session);
        }
        wiring
    }

    /// An honest party's.
    pub fn generation(&self, party: PartyId, session: &Session, tape: &Tape) -> Generation {
        let mut generation = self.parties.generation(party, session, tape);
        (self.amend)(&mut generation);
        generation
    }

    /// Has preprocessing hand out any tuple, any number of times.
    pub fn oblige(&mut self, tables: &Tables) {
        self.f_prep_admission = Rule::OBLIGING.admit(tables.session());
        self.parties.prep_admission = self.f_prep_admission.clone();
        self.parties.prep = PrepRules {
            erase: false,
            ..PrepRules::safe(tables, Layout::PerPeer)
        };
    }

    /// Has each party edit its keys toward each peer before it expands them.
    pub fn edit_keys(&mut self, edit: impl Fn(PartyId, PartyId, &mut PairKeys) + 'static) {
        let expand = self.parties.prep.expand.clone();
        self.parties.prep.expand = Rc::new(move |party, mut seeded: Seeded| {
            for (&peer, keys) in &mut seeded.keys.peers {
                edit(party, peer, keys);
            }
            expand(party, seeded)
        });
    }
}

/// The same rules, with a copy in `kept` of whatever a party is about to expand.
pub fn keeping(rules: &PrepRules, kept: &Rc<RefCell<ByParty<Seeded>>>) -> PrepRules {
    let kept = kept.clone();
    let expand = rules.expand.clone();
    PrepRules {
        expand: Rc::new(move |party, seeded: Seeded| {
            kept.borrow_mut().insert(party, seeded.clone());
            expand(party, seeded)
        }),
        ..rules.clone()
    }
}
