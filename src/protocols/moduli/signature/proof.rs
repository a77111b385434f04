//! Signing and verifying (figure 4). docs/alternating-moduli-protocols.md has the format.

use super::{
    instance::Instance,
    keys::{MIDDLE, PublicKey, SecretKey},
    set::Set,
    tree::{Nodes, Seed, Span, grown},
};
use crate::{
    crypto::{
        codec::{DecodeError, Reader, Wire, decode_with, pack_trits},
        dpf::{random_block, random_bytes},
        hash::{Digest, Oracle},
        planes::{Bits, Mod3, Trits},
    },
    protocols::moduli::{
        circuits::{SEED, TRITS},
        modulus::{Modulus, solve},
    },
};
use itertools::Itertools;
use rand_core::Rng;
use std::collections::BTreeMap;

#[derive(Clone, Copy)]
pub struct Scheme {
    pub set: Set,
    /// With every other party's seed, a hidden last party's aux would give away the mask.
    pub withholds_aux: bool,
    pub checks_the_image: bool,
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum Invalid {
    #[error("it does not have the form of a signature with this key's parameters")]
    Malformed,
    #[error("it is not this key's signature on this message")]
    Wrong,
}

struct Proof {
    salt: Digest,
    challenge: Digest,
    /// The subtrees of unchecked instances, each with its seed and the Merkle hash of its h′.
    unchecked: Nodes<(Seed, Digest)>,
    checked: BTreeMap<usize, Checked>,
}

/// What a proof has of a checked instance.
struct Checked {
    hidden: usize,
    seeds: Nodes<Seed>,
    /// x̂ = x + x̃.
    masked: Bits,
    /// These two are the hidden party's.
    commitment: Digest,
    share: Trits,
    aux: Option<Trits>,
}

impl Proof {
    fn encode(&self) -> Vec<u8> {
        let mut out = (self.salt, self.challenge).encode();
        self.unchecked
            .values()
            .for_each(|node| node.write(&mut out));
        for Checked {
            seeds,
            masked,
            commitment,
            share,
            aux,
            ..
        } in self.checked.values()
        {
            seeds.values().for_each(|seed| seed.write(&mut out));
            (masked.blocks()[0], *commitment).write(&mut out);
            out.extend(
                [share]
                    .into_iter()
                    .chain(aux)
                    .flat_map(|trits| pack_trits(&trits.entries())),
            );
        }
        out
    }
}

impl Scheme {
    pub fn new(set: Set) -> Self {
        Self {
            set,
            withholds_aux: true,
            checks_the_image: true,
        }
    }

    fn sends_aux(self, hidden: usize) -> bool {
        hidden != self.set.parties - 1 || !self.withholds_aux
    }

    fn unchecked(self, hidden: &BTreeMap<usize, usize>) -> Vec<Span> {
        Span::root(self.set.instances).without(&hidden.keys().copied().collect_vec())
    }

    /// The challenge decides the shape of all that follows it.
    fn read(self, reader: &mut Reader<'_>) -> Result<Proof, DecodeError> {
        fn nodes<T: Wire>(
            reader: &mut Reader<'_>,
            spans: Vec<Span>,
        ) -> Result<Nodes<T>, DecodeError> {
            spans
                .into_iter()
                .map(|span| Ok((span, reader.read()?)))
                .collect()
        }
        let (salt, challenge) = reader.read()?;
        let hidden = self.set.hidden(&challenge);
        let unchecked = nodes(reader, self.unchecked(&hidden))?;
        let mut checked = BTreeMap::new();
        for (number, hidden) in hidden {
            let instance = Checked {
                hidden,
                seeds: nodes(reader, Span::root(self.set.parties).without(&[hidden]))?,
                masked: Bits::of_blocks(SEED, &[reader.read()?]),
                commitment: reader.read()?,
                share: Trits::of(&reader.trits(TRITS)?),
                aux: self
                    .sends_aux(hidden)
                    .then(|| reader.trits(MIDDLE))
                    .transpose()?
                    .map(|aux| Trits::of(&aux)),
            };
            checked.insert(number, instance);
        }
        Ok(Proof {
            salt,
            challenge,
            unchecked,
            checked,
        })
    }

    fn instance(self, key: &PublicKey, salt: Digest, number: usize) -> Instance<'_> {
        Instance {
            key,
            salt,
            number,
            parties: self.set.parties,
        }
    }

    fn challenge(
        self,
        key: &PublicKey,
        salt: Digest,
        message: &Digest,
        offline: &[Digest],
        online: &Nodes<Digest>,
    ) -> Digest {
        let Set {
            parties,
            instances,
            checked,
        } = self.set;
        let oracle = [parties, instances, checked]
            .iter()
            .fold(Oracle::new("challenge of a signature"), |oracle, &count| {
                oracle.with(&(count as u64))
            });
        let online = Span::root(instances).hash(&merkle(salt), online);
        oracle
            .with(&salt)
            .with(key)
            .with(message)
            .bytes(offline.as_flattened())
            .with(&online)
            .digest()
    }

    pub fn sign(self, key: &SecretKey, message: &Digest, rng: &mut impl Rng) -> Vec<u8> {
        self.prove(&key.public, key.preimage, message, rng, |_| ())
    }

    /// `edit` gets each instance's shares of the image. Only a forger changes them.
    pub fn prove(
        self,
        key: &PublicKey,
        preimage: Bits,
        message: &Digest,
        rng: &mut impl Rng,
        edit: impl Fn(&mut [Trits]),
    ) -> Vec<u8> {
        let salt = random_bytes(rng);
        let seeds = instance_seeds(
            salt,
            [(Span::root(self.set.instances), random_block(rng))].into(),
        );
        let (mut runs, mut offline, mut online) = (Vec::new(), Vec::new(), Nodes::new());
        for number in 0..self.set.instances {
            let instance = self.instance(key, salt, number);
            let run = instance.preprocess(seeds[&Span::leaf(number)]);
            let masked = preimage + run.mask;
            let evaluate = instance.evaluation(&masked);
            let mut shares = run
                .hints
                .iter()
                .enumerate()
                .map(|(party, &hint)| evaluate(party, hint))
                .collect_vec();
            edit(&mut shares);
            offline.push(instance.offline_hash(&run.commitments));
            online.insert(Span::leaf(number), instance.online_hash(&masked, &shares));
            runs.push((run, masked, shares));
        }

        let challenge = self.challenge(key, salt, message, &offline, &online);
        let hidden = self.set.hidden(&challenge);
        let unchecked = self
            .unchecked(&hidden)
            .into_iter()
            .map(|span| (span, (seeds[&span], span.hash(&merkle(salt), &online))));
        let checked = hidden.iter().map(|(&number, &hidden)| {
            let (run, masked, shares) = &runs[number];
            let shown = Span::root(self.set.parties).without(&[hidden]).into_iter();
            let instance = Checked {
                hidden,
                seeds: shown.map(|span| (span, run.seeds[&span])).collect(),
                masked: *masked,
                commitment: run.commitments[hidden],
                share: shares[hidden],
                aux: run.hints.last().copied().filter(|_| self.sends_aux(hidden)),
            };
            (number, instance)
        });
        Proof {
            salt,
            challenge,
            unchecked: unchecked.collect(),
            checked: checked.collect(),
        }
        .encode()
    }

    pub fn verify(
        self,
        key: &PublicKey,
        message: &Digest,
        signature: &[u8],
    ) -> Result<(), Invalid> {
        let Proof {
            salt,
            challenge,
            unchecked,
            checked,
        } = decode_with(signature, |reader| self.read(reader)).map_err(|_| Invalid::Malformed)?;
        let (seeds, mut online): (_, Nodes<_>) = unchecked
            .into_iter()
            .map(|(span, (seed, hash))| ((span, seed), (span, hash)))
            .unzip();
        let (seeds, mut offline) = (instance_seeds(salt, seeds), Vec::new());
        for number in 0..self.set.instances {
            let instance = self.instance(key, salt, number);
            let Some(shown) = checked.get(&number) else {
                offline
                    .push(instance.offline_hash(
                        &instance.preprocess(seeds[&Span::leaf(number)]).commitments,
                    ));
                continue;
            };
            let (seeds, evaluate) = (
                instance.grown(shown.seeds.clone()),
                instance.evaluation(&shown.masked),
            );
            let recomputed = |party| match seeds.get(&Span::leaf(party)) {
                Some(&seed) => {
                    let hint = shown
                        .aux
                        .filter(|_| party == instance.last())
                        .unwrap_or_else(|| instance.draw(party, seed).1);
                    (
                        instance.commitment(party, seed, &hint),
                        evaluate(party, hint),
                    )
                }
                None => (shown.commitment, shown.share),
            };
            let (commitments, shares): (Vec<_>, Vec<_>) =
                (0..self.set.parties).map(recomputed).unzip();
            if self.checks_the_image && shares.iter().copied().sum::<Trits>() != key.image {
                return Err(Invalid::Wrong);
            }
            offline.push(instance.offline_hash(&commitments));
            online.insert(
                Span::leaf(number),
                instance.online_hash(&shown.masked, &shares),
            );
        }
        let holds = self.challenge(key, salt, message, &offline, &online) == challenge;
        holds.then_some(()).ok_or(Invalid::Wrong)
    }

    /// The size of every signature with this challenge.
    pub fn size(self, challenge: Digest) -> usize {
        const AMPLE: usize = 1 << 15;
        let mut blank = (Digest::default(), challenge).encode();
        blank.resize(AMPLE, 0);
        self.read(&mut Reader::new(&blank))
            .expect("zeros are a valid encoding")
            .encode()
            .len()
    }

    /// For an attack: the secret, if a signature has the aux of a hidden party. All shares of A·x̃ are then known.
    pub fn leaked_preimage(self, key: &PublicKey, signature: &[u8]) -> Option<Bits> {
        let proof = decode_with(signature, |reader| self.read(reader)).ok()?;
        let (&number, shown) = proof
            .checked
            .iter()
            .find(|(_, shown)| shown.hidden == self.set.parties - 1)?;
        let instance = self.instance(key, proof.salt, number);
        let seeds = instance.grown(shown.seeds.clone());
        let drawn =
            (0..instance.last()).map(|party| instance.draw(party, seeds[&Span::leaf(party)]).1);
        let hints = shown.aux? + drawn.sum();
        Some(
            shown.masked
                + solve(
                    SEED,
                    |mask| key.function.a.times(&mask),
                    Mod3::converted(hints),
                ),
        )
    }
}

fn instance_seeds(salt: Digest, known: Nodes<Seed>) -> Nodes<Seed> {
    grown(
        &Oracle::new("seeds of instances").with(&salt).indexed(),
        known,
    )
}

fn merkle(salt: Digest) -> Oracle {
    Oracle::new("tree of evaluations").with(&salt)
}
