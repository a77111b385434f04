//! A key pair. Each has matrices of its own, so that no attack gains from many keys.

use super::tree::Seed;
use crate::{
    crypto::{
        codec::{DecodeError, Reader, Wire, pack_trits},
        dpf::random_block,
        hash::Oracle,
        planes::{Bits, Trits},
    },
    protocols::moduli::{
        circuits::{OneWay, SEED, TRITS},
        gates::{Clear, alone},
    },
};
use rand_core::Rng;

/// The length of A·x. It is one more than elsewhere in the paper.
pub const MIDDLE: usize = 453;

pub struct PublicKey {
    seed: Seed,
    pub function: OneWay,
    pub image: Trits,
}

pub struct SecretKey {
    pub public: PublicKey,
    pub preimage: Bits,
}

fn function(seed: Seed) -> OneWay {
    OneWay::new(
        MIDDLE,
        &mut Oracle::new("matrices of a signing key").with(&seed).rng(),
    )
}

impl SecretKey {
    pub fn random(rng: &mut impl Rng) -> Self {
        Self::new(random_block(rng), random_block(rng))
    }

    fn new(seed: Seed, preimage: u128) -> Self {
        let (function, preimage) = (function(seed), Bits::of_blocks(SEED, &[preimage]));
        let image = alone(function.at(&mut Clear::default(), preimage));
        Self {
            public: PublicKey {
                seed,
                function,
                image,
            },
            preimage,
        }
    }
}

/// It starts with the public key, so that damage shows.
impl Wire for SecretKey {
    fn write(&self, out: &mut Vec<u8>) {
        self.public.write(out);
        self.preimage.blocks()[0].write(out);
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        let public: PublicKey = reader.read()?;
        let key = Self::new(public.seed, reader.read()?);
        (key.public.image == public.image)
            .then_some(key)
            .ok_or(DecodeError::NonCanonical)
    }
}

impl Wire for PublicKey {
    fn write(&self, out: &mut Vec<u8>) {
        self.seed.write(out);
        out.extend(pack_trits(&self.image.entries()));
    }

    fn read(reader: &mut Reader<'_>) -> Result<Self, DecodeError> {
        let (seed, image) = (reader.read()?, Trits::of(&reader.trits(TRITS)?));
        Ok(Self {
            seed,
            function: function(seed),
            image,
        })
    }
}
