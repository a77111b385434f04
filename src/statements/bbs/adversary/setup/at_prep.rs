//! The adversary at F_Prep's adversarial interface, for the `signing` statement.

use super::role::SetupAdversary;
use crate::{
    functionalities::prep::random_tuples,
    protocols::interfaces::{Body, Frame, Interface::Prep, Port, Sealed, TupleFn},
    statements::bbs::{
        adversary::{corruption::Corruption, strategy::Adversary},
        scenario::{plan::Plan, setup_file::SetupKind},
    },
    uc::{Abort, ByParty, Fault, PartySet, Seat},
};
use blstrs::G2Projective;
use std::sync::Arc;

pub struct AtPrep {
    withholding: PartySet,
    tuples: TupleFn,
}

impl AtPrep {
    pub fn new(plan: &Plan) -> Self {
        let withholding = plan
            .setup
            .iter()
            .filter(|action| action.kind == SetupKind::Withhold);
        Self {
            withholding: withholding.map(|action| action.party).collect(),
            tuples: random_tuples(&plan.session, plan.tape().at("the adversary's Tuple")),
        }
    }
}

impl SetupAdversary for AtPrep {
    fn receive(&mut self, frame: Frame, seat: &mut dyn Seat<Body>) -> Result<(), Fault> {
        if let Body::PublicKey(_) = frame.body {
            let answer = match self.withholding.is_empty() {
                true => Body::Ok(Sealed::new(self.tuples.clone())),
                false => Body::Abort(Abort::silence(self.withholding, Prep)),
            };
            let notes = self
                .withholding
                .iter()
                .map(|party| format!("{party}: withhold"));
            seat.send(Frame::new(Port::Adversary, Prep.backdoor(), answer).noted(notes.collect()))?;
        }
        Ok(())
    }

    fn last_move(&mut self, _: &mut dyn Seat<Body>, _: &mut dyn Adversary) -> Result<(), Fault> {
        Ok(())
    }

    fn corruption(&self, public_key: G2Projective) -> Corruption {
        Corruption {
            public_key,
            public_shares: Vec::new(),
            inputs: ByParty::new(),
            stores: Arc::default(),
            tuples: self.tuples.clone(),
        }
    }
}
