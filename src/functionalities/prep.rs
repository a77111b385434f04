//! F_Prep (section 4.1): a random key, and tuples that satisfy equation (4).

use crate::{
    crypto::{
        bbs::{Presignature, TupleValues},
        fixed_base::G2,
    },
    protocols::interfaces::{
        Admission, Admit, Admitted, Body, Frame, Interface::Prep, Outbox, Port, Refusal, Sealed,
        Session, SlotRequest, TupleFn,
    },
    uc::{ByParty, Fault, Node, PartyId, PartySet, Tape},
};
use blstrs::{G2Projective, Scalar};
use ff::Field;
use std::{cell::OnceCell, collections::BTreeMap, rc::Rc, sync::Arc};

/// The functionality's randomness.
pub struct Coins {
    pub secret_key: Scalar,
    /// Independent uniform values for each slot, signer set and party.
    pub tuples: TupleFn,
}

impl Coins {
    pub fn from_tape(session: &Session, tape: &Tape) -> Self {
        Self {
            secret_key: tape.at("key").scalar(),
            tuples: random_tuples(session, tape.at("tuples")),
        }
    }

    /// Every signer's tuple: the adversary's own, and honest ones that satisfy equation (4) with them.
    pub fn reverse_sample(
        &self,
        corrupt: ByParty<TupleValues>,
        slot: usize,
        signers: PartySet,
        asker: PartyId,
    ) -> ByParty<TupleValues> {
        let mut tuples = corrupt;
        for party in signers.iter() {
            tuples
                .entry(party)
                .or_insert_with(|| (self.tuples)(slot, signers, party));
        }

        // Σδ = a·(sk + e) and Σα = a·s. The asker's δ and α close the sums, and all else stays uniform.
        let sum = tuples
            .values()
            .fold(TupleValues::default(), |sum, &tuple| sum + tuple);
        tuples.entry(asker).and_modify(|own| {
            own.delta += sum.a * (self.secret_key + sum.e) - sum.delta;
            own.alpha += sum.a * sum.s - sum.alpha;
        });
        tuples
    }
}

/// A random function from (slot, T, party) to tuples of the session's scheme.
pub fn random_tuples(session: &Session, tape: Tape) -> TupleFn {
    let has_s = session.suite.scheme().has_s();
    Arc::new(move |slot, signers, party| {
        let mut rng = tape.numbered(&(slot as u64, signers)).of(party).rng();
        let [a, e, delta] = [(); 3].map(|()| Scalar::random(&mut rng));
        let [s, alpha] = [(); 2].map(|()| {
            if has_s {
                Scalar::random(&mut rng)
            } else {
                Scalar::ZERO
            }
        });
        TupleValues {
            a,
            e,
            s,
            delta,
            alpha,
        }
    })
}

/// What `tuple` gives the corrupt members of `signers`.
pub fn corrupt_tuples(
    tuple: &TupleFn,
    corrupt: PartySet,
    slot: usize,
    signers: PartySet,
) -> ByParty<TupleValues> {
    let members = signers.and(corrupt).iter();
    members
        .map(|party| (party, tuple(slot, signers, party)))
        .collect()
}

pub struct FPrep {
    session: Session,
    corrupt: PartySet,
    coins: Coins,
    /// Each honest party's rule.
    admission: ByParty<Box<dyn Admission>>,
    /// Who has sent `init`, and from which port.
    callers: ByParty<Port>,
    /// The adversary has pk, and has not yet said `ok` or `abort`.
    undecided: bool,
    /// What every honest party outputs when this round ends.
    decision: Option<Body>,
    /// The adversary's function Tuple, from `ok` on.
    tuple: Rc<OnceCell<TupleFn>>,
    stored: BTreeMap<Admitted, ByParty<TupleValues>>,
}

impl FPrep {
    pub fn new(session: &Session, corrupt: PartySet, coins: Coins, admit: &Admit) -> Self {
        let honest = session.committee.all().minus(corrupt);
        Self {
            session: session.clone(),
            corrupt,
            coins,
            admission: honest.iter().map(|party| (party, admit(party))).collect(),
            callers: ByParty::new(),
            undecided: false,
            decision: None,
            tuple: Rc::default(),
            stored: BTreeMap::new(),
        }
    }

    /// Where the function Tuple will be. A simulator that runs this box itself may look.
    pub fn tuple_function(&self) -> Rc<OnceCell<TupleFn>> {
        self.tuple.clone()
    }

    fn public_key(&self) -> G2Projective {
        G2.times_public(&self.coins.secret_key)
    }

    fn decide(&mut self, output: Body) {
        self.undecided = false;
        self.decision = Some(output);
    }

    fn tuple(&mut self, party: PartyId, request: &SlotRequest) -> Result<Presignature, Refusal> {
        let tuple = self.tuple.get().ok_or(Refusal::NoSetup)?;
        let rule = self
            .admission
            .get_mut(&party)
            .ok_or(Refusal::UnknownParty)?;
        let admitted = rule.admit(request, None)?;

        let slot = admitted.slot(&self.session);
        let tuples = self.stored.entry(admitted).or_insert_with(|| {
            let corrupt = corrupt_tuples(tuple, self.corrupt, slot, admitted.signers);
            self.coins
                .reverse_sample(corrupt, slot, admitted.signers, party)
        });
        Ok(Presignature::new(tuples[&party]))
    }
}

impl Node<Body> for FPrep {
    fn ports(&self) -> Vec<Port> {
        Prep.ports(self.admission.keys().copied().collect())
    }

    fn receive(&mut self, frame: Frame, out: &mut Outbox) -> Result<(), Fault> {
        match (frame.to, frame.body) {
            // Initialisation: once every honest party has asked, the adversary learns pk and no more.
            (Port::Party(_, party), Body::Init) if !self.callers.contains_key(&party) => {
                self.callers.insert(party, frame.from);
                if self.callers.len() == self.admission.len() {
                    self.undecided = true;
                    out.send(
                        Prep.backdoor(),
                        Port::Adversary,
                        Body::PublicKey(self.public_key()),
                    );
                }
            }
            (Port::Backdoor(_), Body::Ok(tuple)) if self.undecided => {
                self.tuple.get_or_init(|| tuple.peek());
                self.decide(Body::Ready(self.public_key()));
            }
            // So the adversary can abort only before `ok`.
            (Port::Backdoor(_), abort @ Body::Abort(_)) if self.undecided => self.decide(abort),
            (Port::Party(_, party), Body::AskTuple(request)) => {
                let answer = self.tuple(party, &request).map(Sealed::new);
                out.send(
                    frame.to,
                    frame.from,
                    answer.map_or_else(Body::Ignored, Body::Tuple),
                );
            }
            _ => {}
        }
        Ok(())
    }

    fn end_round(&mut self, out: &mut Outbox) -> Result<(), Fault> {
        if let Some(output) = self.decision.take() {
            for (&party, &caller) in &self.callers {
                out.send(Prep.of(party), caller, output.clone());
            }
        }
        Ok(())
    }
}
