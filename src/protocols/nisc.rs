//! Bitwise AND in one request and one reply (section 3.2 of Boyle et al.), over silent OT with direct
//! base OTs. The receiver has x and learns x ∧ y. The messages need an authenticated channel.

use crate::{
    crypto::{
        Buffer,
        dpf::Block,
        fields::{Fields, message},
        hash::{Digest, Oracle},
        ot::{
            base,
            random::{flipped, flips},
        },
        silent::{self, Code, Forest, Params, Receiver, Security, Sender, Spike},
    },
    uc::Tape,
};
use blstrs::G1Projective;
use group::Group;
use itertools::izip;
use zeroize::Zeroizing;

message! {
    pub struct Request {
        /// Names the session.
        id: Digest,
        /// R_0 and R_1 of each base OT in turn.
        answers: Vec<G1Projective>,
        /// u ⊕ x.
        masked: Vec<bool>,
    }
}

message! {
    pub struct Reply {
        /// The base OTs' S.
        offer: G1Projective,
        trees: silent::Reply<Vec<Block>>,
        sealed: Vec<bool>,
    }
}

/// y, under one bit of each pad for x_i = 1.
pub fn seal(pads: &[[Block; 2]], y: &[bool]) -> Vec<bool> {
    izip!(pads, y)
        .map(|([_, pad], y)| y ^ (pad & 1 == 1))
        .collect()
}

pub fn open(pads: &[Block], x: &[bool], sealed: &[bool]) -> Vec<bool> {
    izip!(pads, x, sealed)
        .map(|(pad, x, sealed)| x & (sealed ^ (pad & 1 == 1)))
        .collect()
}

fn base_context(id: &Digest) -> base::Context {
    base::Context {
        oracle: Oracle::new("NISC base OTs").with(id),
        to_point: Oracle::point,
    }
}

impl Request {
    /// The shape of one for this many bits.
    pub fn blank(length: usize) -> Self {
        let answers = vec![G1Projective::identity(); 2 * Params::new(length).shape().transfers()];
        Self {
            id: Digest::default(),
            answers,
            masked: vec![false; length],
        }
    }

    pub fn length(&self) -> usize {
        self.masked.len()
    }

    pub fn digest(&self) -> Digest {
        Oracle::new("NISC request")
            .with(&(self.length() as u64))
            .bytes(&self.encoded().bytes)
            .digest()
    }

    fn forest(&self, offer: &G1Projective) -> Forest {
        let context = Oracle::new("NISC").with(&self.digest()).with(offer);
        Forest::new(
            Params::new(self.length()).shape(),
            Security::Malicious,
            &context,
        )
    }

    /// # Panics
    /// Unless y is as long as x.
    pub fn reply(&self, y: &[bool], tape: &Tape) -> Reply {
        assert_eq!(y.len(), self.length());
        let base = base::Sender::new(&mut tape.at("base OTs").rng());
        let pads = Zeroizing::new(base.keys(&base_context(&self.id), self.answers.as_chunks().0));
        let forest = self.forest(&base.offer);
        let (trees, delta, shares) = Sender::reply(&forest, &pads, &mut tape.at("trees").rng());
        let offered = forest.offered(&Code::new(Params::new(y.len())), delta, shares);
        Reply {
            offer: base.offer,
            trees,
            sealed: seal(&flipped(&offered, &self.masked), y),
        }
    }
}

impl Reply {
    pub fn blank(length: usize) -> Self {
        let offer = G1Projective::identity();
        let forest = Forest::new(
            Params::new(length).shape(),
            Security::Malicious,
            &Oracle::new("blank"),
        );
        Self {
            offer,
            trees: forest.blank(),
            sealed: vec![false; length],
        }
    }
}

/// The receiver, between its request and the reply. All of it follows from x and its tape.
pub struct Pending<'a> {
    x: &'a [bool],
    code: Code,
    positions: Buffer<usize>,
    base: base::Receiver,
    pub request: Request,
}

impl<'a> Pending<'a> {
    pub fn new(x: &'a [bool], tape: &Tape) -> Self {
        let (params, id) = (Params::new(x.len()), tape.at("id").bytes());
        let (code, positions) = (
            Code::new(params),
            params
                .shape()
                .random_positions(&mut tape.at("positions").rng()),
        );
        let coins = ["secrets", "decoys"].map(|purpose| tape.at(purpose).rng());
        let base = base::Receiver::new(
            &base_context(&id),
            params.shape().choices(&positions).to_vec(),
            coins,
        );
        let request = Request {
            id,
            answers: base.answers.as_flattened().into(),
            masked: flips(&code.choices(&positions), x),
        };
        Self {
            x,
            code,
            positions,
            base,
            request,
        }
    }

    /// x ∧ y, or `None` if the reply fails a check. Whether it does can tell the sender one bit about the
    /// positions, and a few thousand such bits give x away. So no tape may come here twice.
    pub fn finish(self, reply: &Reply) -> Option<Vec<bool>> {
        let pads = Zeroizing::new(
            self.base
                .keys(&base_context(&self.request.id), &reply.offer),
        );
        let forest = self.request.forest(&reply.offer);
        let receiver = Receiver::of_two_messages(&forest, &reply.trees);
        let (shares, passes) = receiver.shares(|tree| Spike::at(self.positions[tree]), &pads);
        passes.then(|| {
            open(
                &forest.chosen(&self.code, self.x.into(), shares).pads,
                self.x,
                &reply.sealed,
            )
        })
    }
}
