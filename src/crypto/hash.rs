//! Hashing: RFC 9380 where others must compute the same value, BLAKE3 everywhere else.

use super::{
    codec::{Wire, decode_with},
    dpf::Prg,
    memo::Memo,
    watch::{Query, Watch},
    wide,
};
use blstrs::{G1Projective, Scalar};
use rand_chacha::ChaCha20Rng;
use rand_core::SeedableRng;
use sha2::{Digest as _, Sha256};
use std::sync::{Arc, LazyLock};
use tbbs_kernels::blake3 as lanes;
use zeroize::Zeroizing;

pub type Digest = [u8; 32];

/// A random oracle with a purpose of its own. Inputs are length-prefixed, so they cannot run
/// into each other.
#[derive(Clone)]
pub struct Oracle {
    /// It has 2 kB, and an oracle moves with each input.
    hasher: Box<blake3::Hasher>,
    /// Only in simulations.
    watched: Option<Box<Watched>>,
}

#[derive(Clone)]
struct Watched {
    watch: Watch,
    purpose: &'static str,
    inputs: Vec<Vec<u8>>,
}

impl Oracle {
    /// An oracle with no input yet.
    pub fn new(purpose: &str) -> Self {
        static EMPTY: LazyLock<blake3::Hasher> =
            LazyLock::new(|| blake3::Hasher::new_derive_key("tbbs oracle v1"));
        Self {
            hasher: Box::new(EMPTY.clone()),
            watched: None,
        }
        .bytes(purpose.as_bytes())
    }

    /// The same oracle, with its queries shown to `watch` under this purpose.
    pub(crate) fn watched_by(self, purpose: &'static str, watch: Option<&Watch>) -> Self {
        let watched = watch.map(|watch| {
            Box::new(Watched {
                watch: watch.clone(),
                purpose,
                inputs: Vec::new(),
            })
        });
        Self { watched, ..self }
    }

    /// From now on, all who share this query's watch get `other`'s answer to it.
    pub(crate) fn program(&self, other: &Self) {
        let Watched { watch, .. } = &**self.watched.as_ref().expect("only a simulator programs");
        watch
            .book()
            .programmed
            .insert(self.hasher.finalize().into(), (*other.hasher).clone());
    }

    /// Makes [`Self::fixed`] give this answer.
    pub(crate) fn fix(&self, encoded_answer: Vec<u8>) {
        let Watched { watch, .. } = &**self.watched.as_ref().expect("only a simulator programs");
        watch
            .book()
            .fixed
            .insert(self.hasher.finalize().into(), encoded_answer);
    }

    pub(crate) fn fixed<T: Wire>(&self) -> Option<T> {
        let book = self.watched.as_ref()?.watch.book();
        decode_with(book.fixed.get(self.hasher.finalize().as_bytes())?, T::read).ok()
    }

    /// How many queries came before the first one of this input.
    pub(crate) fn first_asked(&self) -> Option<usize> {
        let digest = self.hasher.finalize();
        let book = self.watched.as_ref()?.watch.book();
        book.queries.iter().position(|query| digest == query.digest)
    }

    /// The first `N` bytes of the answer.
    fn answer<const N: usize>(&self) -> [u8; N] {
        let mut bytes = [0; N];
        self.ask(&mut bytes, |_| None);
        bytes
    }

    fn ask(&self, output: &mut [u8], as_scalar: impl FnOnce(&[u8]) -> Option<Scalar>) {
        let Some(watched) = &self.watched else {
            return self.hasher.finalize_xof().fill(output);
        };
        let mut book = watched.watch.book();
        let programmed = book.programmed.get(self.hasher.finalize().as_bytes());
        let hasher = programmed.unwrap_or(&self.hasher);
        hasher.finalize_xof().fill(output);
        let query = Query {
            purpose: watched.purpose,
            inputs: watched.inputs.clone(),
            digest: hasher.finalize().into(),
            scalar: as_scalar(output),
        };
        book.queries.push(query);
    }

    /// Adds an input.
    pub fn bytes(mut self, bytes: &[u8]) -> Self {
        self.hasher
            .update(&(bytes.len() as u64).to_be_bytes())
            .update(bytes);
        if let Some(watched) = &mut self.watched {
            watched.inputs.push(bytes.to_vec());
        }
        self
    }

    /// Adds a value's encoding as an input.
    pub fn with(self, value: &impl Wire) -> Self {
        self.bytes(&value.encode())
    }

    /// The output as 32 bytes.
    pub fn digest(&self) -> Digest {
        self.answer()
    }

    /// The output as 128 bits.
    pub fn block(&self) -> u128 {
        u128::from_le_bytes(self.answer())
    }

    /// The output as a scalar.
    pub fn scalar(&self) -> Scalar {
        let mut bytes = [0; 48];
        self.ask(&mut bytes, |bytes| {
            bytes.first_chunk().map(wide::scalar_from_bytes)
        });
        wide::scalar_from_bytes(&bytes)
    }

    /// The output as a point whose logarithm nobody knows.
    pub fn point(&self) -> G1Projective {
        static POINTS: Memo<Digest, G1Projective> = Memo::new();
        const TAG: &[u8] = b"tbbs base OT_XMD:SHA-256_SSWU_RO_";
        self.fixed().unwrap_or_else(|| {
            let digest = self.digest();
            POINTS.recall(|| digest, || G1Projective::hash_to_curve(&digest, TAG, &[]))
        })
    }

    /// The output as a random stream.
    pub fn rng(&self) -> ChaCha20Rng {
        ChaCha20Rng::from_seed(self.digest())
    }

    /// As an XOF.
    pub fn fill(&self, output: &mut [u8]) {
        self.ask(output, |_| None);
    }

    /// The PRG of one tree. The inputs must name the session, the parties and the tree.
    pub fn prg(&self) -> Prg {
        let mut keys = [[0; 16]; 5];
        self.fill(keys.as_flattened_mut());
        Prg::new(keys)
    }

    /// The PRG of each tree of a batch, in order. The inputs must name the session and the parties.
    pub fn prgs(self) -> impl Iterator<Item = Arc<Prg>> {
        (0u64..).flat_map(move |group| {
            std::iter::repeat_n(Arc::new(self.clone().with(&group).prg()), Prg::GROUP)
        })
    }

    /// For many short inputs after these.
    pub fn indexed(&self) -> Indexed {
        Indexed(self.digest())
    }
}

/// An oracle whose remaining input is an index and a block. A short output costs one compression.
pub struct Indexed(Digest);

impl Indexed {
    pub fn fill(&self, index: usize, block: u128, output: &mut [u8]) {
        let input = [index as u128, block].map(u128::to_le_bytes);
        let mut hasher = blake3::Hasher::new_keyed(&self.0);
        hasher
            .update(input.as_flattened())
            .finalize_xof()
            .fill(output);
    }

    /// Bytes 64·`part` to 64·`part` + 63 of what [`Self::fill`] gives for each block, at its own index.
    pub fn each(&self, blocks: &[u128], part: usize) -> Zeroizing<Box<[lanes::Output]>> {
        let inputs = blocks.iter().zip(0..).map(|(&block, index)| [index, block]);
        let inputs: Zeroizing<Box<[_]>> = Zeroizing::new(inputs.collect());
        let mut outputs: Zeroizing<Box<[_]>> = Zeroizing::new(vec![[0; 4]; blocks.len()].into());
        lanes::keyed(&self.0, &inputs, part as u32, &mut outputs);
        outputs
    }
}

fn squeeze<const N: usize>(hasher: &blake3::Hasher) -> [u8; N] {
    let mut bytes = [0; N];
    hasher.finalize_xof().fill(&mut bytes);
    bytes
}

/// Keyed BLAKE3 as a PRF with two field elements of output.
pub fn prf(key: &[u8; 32], input: &[u8]) -> [Scalar; 2] {
    let bytes: [u8; 96] = squeeze(blake3::Hasher::new_keyed(key).update(input));
    let (halves, _) = bytes.as_chunks();
    [0, 1].map(|half| wide::scalar_from_bytes(&halves[half]))
}

/// `expand_message_xmd` of RFC 9380, section 5.3.1, with SHA-256 and 48 bytes of output.
pub fn expand_message(message: &[u8], tag: &str) -> [u8; 48] {
    let tag_length = u8::try_from(tag.len()).expect("tags are short constants");
    let finish = |hasher: Sha256, counter: u8| -> [u8; 32] {
        hasher
            .chain_update([counter])
            .chain_update(tag)
            .chain_update([tag_length])
            .finalize()
            .into()
    };
    let b0 = finish(
        Sha256::new()
            .chain_update([0; 64])
            .chain_update(message)
            .chain_update([0, 48]),
        0,
    );
    let b1 = finish(Sha256::new().chain_update(b0), 1);
    let mixed: [u8; 32] = std::array::from_fn(|i| b0[i] ^ b1[i]);
    let b2 = finish(Sha256::new().chain_update(mixed), 2);
    std::array::from_fn(|i| if i < 32 { b1[i] } else { b2[i - 32] })
}

/// `hash_to_field` of RFC 9380 for one scalar.
pub fn hash_to_scalar(message: &[u8], tag: &str) -> Scalar {
    Scalar::from_be_bytes_mod_order(&expand_message(message, tag))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hash_to_scalar_matches_blst() {
        for message in [&b""[..], b"Ada", &[7; 200]] {
            let theirs = blst::blst_scalar::hash_to(message, b"TAG").unwrap();
            assert_eq!(hash_to_scalar(message, "TAG").to_bytes_le(), theirs.b);
        }
    }

    #[test]
    fn no_more_than_eight_trees_share_their_keys() {
        let batch = |context| Oracle::new(context).prgs().take(64);
        let mut sharing = std::collections::BTreeMap::<_, usize>::new();
        for prg in batch("one pair").chain(batch("another pair")) {
            for key in 0..5 {
                *sharing.entry(prg.hash_seeds(key, &[0])).or_default() += 1;
            }
        }
        assert!(sharing.values().all(|&trees| trees == 8));
    }

    #[test]
    fn oracle_inputs_do_not_run_together() {
        let split = |a: &[u8], b: &[u8]| Oracle::new("test").bytes(a).bytes(b).digest();
        assert_ne!(split(b"ab", b"c"), split(b"a", b"bc"));
    }
}
