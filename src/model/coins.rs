//! A model's randomness.

use crate::{
    crypto::{Trit, hash::Digest},
    uc::Tape,
};
use blstrs::Scalar;
use ff::Field;
use rand_chacha::ChaCha20Rng;
use rand_core::Rng;

/// A source of uniformly random values. A model must use no other, or its runs cannot be repeated.
pub struct Coins(pub(crate) ChaCha20Rng);

impl Coins {
    pub(crate) fn new(tape: &Tape) -> Self {
        Self(tape.rng())
    }

    /// An element of the scalar field of BLS12-381.
    pub fn scalar(&mut self) -> Scalar {
        Scalar::random(&mut self.0)
    }

    /// One bit.
    pub fn bit(&mut self) -> bool {
        self.0.next_u32() & 1 == 1
    }

    /// A number modulo 3.
    pub fn trit(&mut self) -> Trit {
        Trit::new((self.block() % 3) as u8)
    }

    /// 128 bits.
    pub fn block(&mut self) -> u128 {
        u128::from(self.0.next_u64()) << 64 | u128::from(self.0.next_u64())
    }

    /// 32 bytes.
    pub fn digest(&mut self) -> Digest {
        let mut bytes = Digest::default();
        self.0.fill_bytes(&mut bytes);
        bytes
    }
}
