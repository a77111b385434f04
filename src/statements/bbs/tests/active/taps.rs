//! One closure in place of all of a [`Feed`]'s methods.

use crate::protocols::seedgen::Feed;
use crate::{
    crypto::{
        dpf::{Block, LeafSums},
        hash::Oracle,
        ot::{digits::Vector, extension::Column},
    },
    protocols::seedgen::PairInput,
    uc::PartyId,
};
use blstrs::Scalar;

pub enum Value<'a> {
    Input(PartyId, &'a mut PairInput),
    OtDigits(&'a mut [u8]),
    BaseKeys(&'a mut [[Block; 2]]),
    OtColumns {
        u: &'a mut [Block],
        v: &'a mut [Column],
    },
    Rows(&'a mut [u8]),
    DigitShares(&'a mut [Vector]),
    PayloadShares(&'a mut [Scalar]),
    PositionBits(&'a mut [Vec<bool>]),
    LevelSums(usize, &'a mut [[Block; 2]]),
    LeafSums(&'a mut [LeafSums]),
    FoldedNoise {
        coin: &'a Oracle,
        a: &'a mut Scalar,
        b: &'a mut Scalar,
    },
    FoldedKeys(&'a mut Scalar),
}

pub struct Tap<F>(pub F);

impl<F: Fn(Value<'_>)> Feed for Tap<F> {
    fn input(&self, peer: PartyId, input: &mut PairInput) {
        self.0(Value::Input(peer, input));
    }

    fn ot_digits(&self, _: PartyId, digits: &mut [u8]) {
        self.0(Value::OtDigits(digits));
    }

    fn base_keys(&self, _: PartyId, keys: &mut [[Block; 2]]) {
        self.0(Value::BaseKeys(keys));
    }

    fn ot_columns(&self, _: PartyId, u: &mut [Block], v: &mut [Column]) {
        self.0(Value::OtColumns { u, v });
    }

    fn rows(&self, _: PartyId, digits: &mut [u8]) {
        self.0(Value::Rows(digits));
    }

    fn digit_shares(&self, _: PartyId, v: &mut [Vector]) {
        self.0(Value::DigitShares(v));
    }

    fn payload_shares(&self, _: PartyId, shares: &mut [Scalar]) {
        self.0(Value::PayloadShares(shares));
    }

    fn position_bits(&self, _: PartyId, bits: &mut [Vec<bool>]) {
        self.0(Value::PositionBits(bits));
    }

    fn level_sums(&self, _: PartyId, level: usize, sums: &mut [[Block; 2]]) {
        self.0(Value::LevelSums(level, sums));
    }

    fn leaf_sums(&self, _: PartyId, sums: &mut [LeafSums]) {
        self.0(Value::LeafSums(sums));
    }

    fn folded_noise(&self, coin: &Oracle, a: &mut Scalar, b: &mut Scalar) {
        self.0(Value::FoldedNoise { coin, a, b });
    }

    fn folded_keys(&self, _: PartyId, z: &mut Scalar) {
        self.0(Value::FoldedKeys(z));
    }
}
