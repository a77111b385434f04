//! What passes between seed generation and its two hybrids, or the protocols that replace them.

use crate::crypto::{
    dpf::{Block, random_block, random_bytes},
    fields::message,
    hash::Digest,
    ot::random::Chosen,
};
use blstrs::{G2Projective, Scalar};
use rand_core::Rng;
use zeroize::ZeroizeOnDrop;

message! {
    /// F_ROT's output to one party: as many random OTs to its peer as from it, and a key for both.
    #[derive(ZeroizeOnDrop)]
    pub struct RandomOts {
        /// As the receiver.
        pub choices: Vec<bool>,
        pub chosen: Vec<Block>,
        /// As the sender: the pad for 0 and the pad for 1 of each OT in turn.
        pub offered: Vec<Block>,
        pub prf_key: Digest,
    }
}

impl RandomOts {
    pub fn new(Chosen { choices, pads }: &Chosen, offered: &[[Block; 2]], prf_key: Digest) -> Self {
        Self {
            choices: choices.to_vec(),
            chosen: pads.to_vec(),
            offered: offered.as_flattened().into(),
            prf_key,
        }
    }

    /// One party's output, with no peer's to match it.
    pub fn random(count: usize, rng: &mut impl Rng) -> Self {
        Self {
            choices: (0..count).map(|_| rng.next_u32() & 1 == 1).collect(),
            chosen: (0..count).map(|_| random_block(rng)).collect(),
            offered: (0..2 * count).map(|_| random_block(rng)).collect(),
            prf_key: random_bytes(rng),
        }
    }
}

message! {
    /// A party's first input to F_zero, which holds toward all its peers.
    #[derive(ZeroizeOnDrop)]
    pub struct Binding {
        /// The tossed coin, as this party has it.
        pub coin: Digest,
        pub a: Scalar,
        pub b: Scalar,
        pub key_share: Scalar,
        #[zeroize(skip)]
        pub public_shares: Vec<G2Projective>,
    }
}

message! {
    /// The weights of the key equation. They are drawn once every party is bound.
    #[derive(Copy, Default)]
    pub struct Challenges {
        /// Of the key shares.
        pub mu: Scalar,
        /// Of the products with the higher party's a.
        pub lambda: Scalar,
    }
}

impl Challenges {
    /// The weight of the products with `owner`'s a, in its pair with `other`.
    pub fn weight<P: Ord>(&self, owner: P, other: P) -> Scalar {
        if owner < other {
            Scalar::from(1)
        } else {
            self.lambda
        }
    }
}

message! {
    /// F_zero's answer to a [`Binding`].
    pub struct Bound {
        /// One bit: whether all parties have the same coin.
        pub agreed: Vec<bool>,
        pub challenges: Challenges,
    }
}

message! {
    /// A party's second input to F_zero: its Z toward one peer.
    pub struct KeySum {
        pub z: Scalar,
    }
}

message! {
    /// F_zero's answer to that.
    pub struct Tested {
        /// One bit.
        pub holds: Vec<bool>,
    }
}
