//! F_tsig keeps its rules against a simulator that holds the secret key.

use super::tsig::FTsig;
use crate::{
    crypto::bbs::{Message, Signature, Verifier},
    protocols::interfaces::{
        AbortReason, Admitted, Body, Frame, Interface::Tsig, Objection, Pen, Port, Query,
        Registration, Rejection, Request, Router, Session, SignOutput, SlotRequest, Tables,
    },
    uc::{Abort, PartyId, Seat},
};
use blstrs::{G2Projective, Scalar};
use ff::Field;
use group::Group;
use std::sync::Arc;

const KEY: u64 = 7;

/// 2-of-3, with P3 corrupt.
struct Fixture {
    router: Router,
    verifier: Arc<Verifier>,
}

fn party(number: u8) -> PartyId {
    PartyId::new(number).unwrap()
}

fn slot(ssid: u64, signers: &[u8]) -> Admitted {
    let signers = signers.iter().copied().map(party).collect();
    Admitted { ssid, signers }
}

fn message(value: u64) -> Message {
    Message {
        scalars: vec![value.into()],
        header: Vec::new(),
    }
}

impl Fixture {
    fn new() -> Self {
        let tables = Tables::new(&Session::toy(2, 3));
        let public_key = G2Projective::generator() * Scalar::from(KEY);
        let mut router = Router::new(Pen::default());
        router.host(FTsig::new(&tables, party(3).into()));
        let verifier = tables.verifier(public_key);
        let mut fixture = Self { router, verifier };
        fixture.tell(Body::PublicKey(public_key)).unwrap();
        fixture
    }

    fn signature(&self, value: u64, e: u64) -> Signature {
        let a = self.verifier.base(&message(value)) * Scalar::from(KEY + e).invert().unwrap();
        Signature {
            a,
            e: e.into(),
            s: None,
        }
    }

    /// As the simulator.
    fn tell(&mut self, body: Body) -> Result<(), Rejection> {
        match self
            .router
            .send(Frame::new(Port::Adversary, Tsig.backdoor(), body))
            .unwrap()
        {
            Some(Objection::Rejected(rejection)) => Err(rejection),
            _ => Ok(()),
        }
    }

    fn outputs(&mut self) -> impl Iterator<Item = Body> {
        std::iter::from_fn(|| self.router.next_leaving()).map(|frame| frame.body)
    }

    fn ask(&mut self, number: u8, slot: Admitted, value: u64) {
        let request = Request::new(SlotRequest::new(slot.ssid, slot.signers), message(value));
        self.router
            .input(Frame::input(Tsig.of(party(number)), Body::Sign(request)))
            .unwrap();
        assert!(
            !self
                .outputs()
                .any(|output| matches!(output, Body::Ignored(_)))
        );
    }

    fn verify(&mut self, value: u64, signature: Signature) -> bool {
        let query = Query {
            public_key: self.verifier.public_key(),
            message: message(value),
            signature,
        };
        self.router
            .input(Frame::input(Port::Verifier, Body::Verify(query.into())))
            .unwrap();
        let Some(Body::Validity(verdict)) = self.outputs().last() else {
            panic!("no verdict");
        };
        verdict.valid
    }

    fn register(
        &mut self,
        request: Admitted,
        value: u64,
        signature: Signature,
    ) -> Result<(), Rejection> {
        let message = message(value);
        self.tell(Body::Register(
            Registration {
                request,
                message,
                signature,
            }
            .into(),
        ))
    }

    fn deliver(
        &mut self,
        ssid: u64,
        result: Result<Signature, AbortReason>,
    ) -> Result<(), Rejection> {
        self.tell(Body::Deliver(party(1), SignOutput::new(ssid, result)))
    }

    fn end_round(&mut self) -> Vec<SignOutput> {
        self.router.end_round().unwrap();
        let signed = |output| match output {
            Body::Signed(output) => Some(output),
            _ => None,
        };
        self.outputs().filter_map(signed).collect()
    }
}

#[test]
fn an_unrequested_signature_is_refused_and_does_not_verify() {
    let mut f = Fixture::new();
    let [asked, other] = [10, 11].map(|value| f.signature(value, 1));
    f.ask(1, slot(0, &[1, 2]), 10);
    // P2 has not asked, another slot, another set, and the corrupt party alone.
    for unasked in [
        slot(0, &[1, 2]),
        slot(1, &[1, 3]),
        slot(0, &[1, 3]),
        slot(0, &[3]),
    ] {
        assert_eq!(f.register(unasked, 10, asked), Err(Rejection::NotRequested));
    }
    f.ask(2, slot(0, &[1, 2]), 10);
    assert_eq!(
        f.register(slot(0, &[1, 2]), 11, other),
        Err(Rejection::NotRequested)
    );
    assert!(f.verifier.verify(&message(11), &other) && !f.verify(11, other));

    assert_eq!(f.register(slot(0, &[1, 2]), 10, asked), Ok(()));
    assert!(f.verify(10, asked));
}

#[test]
fn a_request_registers_one_signature_that_was_never_invalid() {
    let mut f = Fixture::new();
    let request = slot(0, &[1, 3]);
    let [early, first, second] = [1, 2, 3].map(|e| f.signature(10, e));
    f.ask(1, request, 10);
    assert!(!f.verify(10, early));
    assert_eq!(f.register(request, 10, early), Err(Rejection::Invalid));

    let mixed = Signature {
        e: second.e,
        ..first
    };
    assert_eq!(f.register(request, 10, mixed), Err(Rejection::Invalid));
    assert_eq!(f.register(request, 10, first), Ok(()));
    assert_eq!(
        f.register(request, 10, second),
        Err(Rejection::AlreadyRegistered)
    );
}

#[test]
fn delivery_is_once_and_honest_signers_get_their_own_signature() {
    let mut f = Fixture::new();
    let [old, own] = [1, 2].map(|e| f.signature(10, e));
    f.ask(1, slot(0, &[1, 3]), 10);
    assert_eq!(f.deliver(0, Ok(old)), Err(Rejection::NotRegistered));
    f.register(slot(0, &[1, 3]), 10, old).unwrap();
    assert_eq!(f.deliver(0, Err(AbortReason::ZeroDelta)), Ok(()));
    assert_eq!(f.deliver(0, Ok(old)), Err(Rejection::NotPending));

    for number in [1, 2] {
        f.ask(number, slot(1, &[1, 2]), 10);
    }
    f.register(slot(1, &[1, 2]), 10, own).unwrap();
    assert_eq!(f.deliver(1, Ok(old)), Err(Rejection::HonestSigners));
    assert_eq!(
        f.deliver(1, Err(AbortReason::ZeroDelta)),
        Err(Rejection::HonestSigners)
    );
    assert_eq!(f.deliver(1, Ok(own)), Ok(()));
}

#[test]
fn a_request_aborts_at_the_end_of_its_second_round() {
    let mut f = Fixture::new();
    f.ask(1, slot(2, &[1, 3]), 10);
    let abort = SignOutput::new(2, Err(AbortReason::MissingShare));
    assert_eq!(
        [(); 3].map(|()| f.end_round()),
        [vec![], vec![abort], vec![]]
    );
}

#[test]
fn key_generation_cannot_be_aborted_once_it_has_a_key() {
    let mut f = Fixture::new();
    assert_eq!(f.outputs().count(), 2);
    f.tell(Body::Abort(Abort::silence(party(3), Tsig))).unwrap();
    assert_eq!(f.outputs().count(), 0);
    f.ask(1, slot(0, &[1, 3]), 10);
}
