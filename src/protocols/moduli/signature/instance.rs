//! One imagined evaluation of the one-way function.

use super::{
    keys::{MIDDLE, PublicKey},
    tree::{Nodes, Seed, Span, grown},
};
use crate::{
    crypto::{
        codec::pack_trits,
        hash::{Digest, Oracle},
        planes::{Bits, Mod2, Trits},
    },
    protocols::moduli::{circuits::SEED, modulus::Modulus},
};

pub struct Instance<'a> {
    pub key: &'a PublicKey,
    pub salt: Digest,
    pub number: usize,
    pub parties: usize,
}

/// All that does not depend on the secret.
pub struct Preprocessed {
    pub seeds: Nodes<Seed>,
    /// x̃, which hides the secret.
    pub mask: Bits,
    /// The shares of A·x̃ modulo 3. The last is called aux, and comes from no seed.
    pub hints: Vec<Trits>,
    pub commitments: Vec<Digest>,
}

impl Instance<'_> {
    fn oracle(&self, purpose: &str) -> Oracle {
        Oracle::new(purpose)
            .with(&self.salt)
            .with(&(self.number as u64))
    }

    pub fn last(&self) -> usize {
        self.parties - 1
    }

    pub fn grown(&self, seeds: Nodes<Seed>) -> Nodes<Seed> {
        grown(&self.oracle("seeds of parties").indexed(), seeds)
    }

    /// A party's shares of x̃ and of A·x̃.
    pub fn draw(&self, party: usize, seed: Seed) -> (Bits, Trits) {
        let rng = &mut self
            .oracle("shares of a party")
            .with(&(party as u64, seed))
            .rng();
        (Bits::random(SEED, rng), Trits::random(MIDDLE, rng))
    }

    pub fn commitment(&self, party: usize, seed: Seed, hint: &Trits) -> Digest {
        let aux = if party == self.last() {
            pack_trits(&hint.entries())
        } else {
            Vec::new()
        };
        self.oracle("commitment of a party")
            .with(&(party as u64, seed))
            .bytes(&aux)
            .digest()
    }

    pub fn preprocess(&self, seed: Seed) -> Preprocessed {
        let seeds = self.grown([(Span::root(self.parties), seed)].into());
        let seed = |party| seeds[&Span::leaf(party)];
        let (masks, mut hints): (Vec<_>, Vec<_>) = (0..self.parties)
            .map(|party| self.draw(party, seed(party)))
            .unzip();
        let mask = masks.into_iter().sum();
        hints[self.last()] =
            self.key.function.a.times(&mask).lifted() - hints[..self.last()].iter().copied().sum();
        let commitments = hints
            .iter()
            .enumerate()
            .map(|(party, hint)| self.commitment(party, seed(party), hint))
            .collect();
        Preprocessed {
            seeds,
            mask,
            hints,
            commitments,
        }
    }

    /// Gives a party's share of the image, from its share of A·x̃.
    pub fn evaluation(&self, masked: &Bits) -> impl Fn(usize, Trits) -> Trits {
        let opened = self.key.function.a.times(masked);
        move |party, hint| {
            self.key
                .function
                .b
                .times(&Mod2::convert(opened, &[hint], party == 0))
        }
    }

    /// The paper's h.
    pub fn offline_hash(&self, commitments: &[Digest]) -> Digest {
        self.oracle("preprocessing")
            .bytes(commitments.as_flattened())
            .digest()
    }

    /// The paper's h′.
    pub fn online_hash(&self, masked: &Bits, shares: &[Trits]) -> Digest {
        let oracle = self.oracle("evaluation").with(&masked.blocks()[0]);
        shares
            .iter()
            .fold(oracle, |oracle, share| {
                oracle.bytes(&pack_trits(&share.entries()))
            })
            .digest()
    }
}
