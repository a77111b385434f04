//! What is computed from public values alone, and so only once in a process.

use super::session::Session;
use crate::crypto::{
    bbs::Verifier,
    pcg::{Ring, RingCoin},
};
use blstrs::G2Projective;
use std::{cell::RefCell, rc::Rc, sync::Arc};

/// A session, with its ring and its verifiers. Copies share them.
#[derive(Clone)]
pub struct Tables(Rc<Shared>);

struct Shared {
    session: Session,
    /// The latest, since all parties of a run have the same.
    ring: RefCell<Option<(RingCoin, Rc<Ring>)>>,
    verifiers: RefCell<Vec<Arc<Verifier>>>,
    finish: fn(Verifier) -> Verifier,
}

impl Tables {
    pub fn new(session: &Session) -> Self {
        Self::with(session, std::convert::identity)
    }

    /// For simulations, where every party of both worlds verifies the same signatures.
    pub fn remembering_verdicts(session: &Session) -> Self {
        Self::with(session, Verifier::remembering)
    }

    fn with(session: &Session, finish: fn(Verifier) -> Verifier) -> Self {
        Self(Rc::new(Shared {
            session: session.clone(),
            ring: RefCell::default(),
            verifiers: RefCell::default(),
            finish,
        }))
    }

    pub fn session(&self) -> &Session {
        &self.0.session
    }

    pub fn ring(&self, coin: RingCoin) -> Rc<Ring> {
        let mut latest = self.0.ring.borrow_mut();
        latest.take_if(|(known, _)| *known != coin);
        let derive = || (coin, Rc::new(Ring::new(self.session().pcg, coin)));
        latest.get_or_insert_with(derive).1.clone()
    }

    pub fn verifier(&self, public_key: G2Projective) -> Arc<Verifier> {
        let mut verifiers = self.0.verifiers.borrow_mut();
        let known = verifiers
            .iter()
            .find(|known| known.public_key() == public_key);
        known.cloned().unwrap_or_else(|| {
            let verifier = Verifier::new(self.session().suite.clone(), public_key);
            let verifier = Arc::new((self.0.finish)(verifier));
            verifiers.push(verifier.clone());
            verifier
        })
    }
}
