//! The functions that turn one secret into others, each by itself and at full size.
//!
//! They need no trees, so they can be called far more often than a protocol can be run. That shows a
//! state of 32 bits by its collisions, and a sampler that fills only the low bits of a large position.

use crate::{
    crypto::{
        codec::{Wire, bit_at},
        dpf::Block,
        hash::{Digest, Oracle, prf},
        ot::{digits, punctured},
        pcg::{Noise, PcgParams, Preset, Ring, RingCoin, Term},
    },
    protocols::{
        draws::Draw,
        interfaces::{Correlation, KeyShare, PeerColumns},
        prep::Store,
    },
    sim::{
        secrecy::sample::{Tested, leak},
        terms::World,
    },
    statements::bbs::stack::Stack,
    uc::{PartyId, PartySet, Tape},
};
use blstrs::{G2Projective, Scalar};
use ff::Field;
use group::Group;
use itertools::Itertools;
use std::collections::HashSet;
use zeroize::Zeroizing;

/// Values that have passed through 32 bits collide among this many with probability 0.99.
const BIRTHDAY_INPUTS: u64 = 200_000;
/// Each output bit is counted over this many inputs. A fair one strays from half of them by more than
/// `TOLERANCE`, which is 7.5 standard deviations, with probability below 10^−13.
const COUNTED_INPUTS: u64 = 1024;
const TOLERANCE: u64 = 120;

/// From a secret to at least 128 bits that should be uniform.
type Derive<'a> = &'a dyn Fn(&Digest) -> Vec<u8>;

pub fn check(stack: &Stack<'_>) -> Tested {
    let session = &stack.plan.session;
    let rules = stack.wiring(World::Real).parties;
    let tape = |secret: &Digest| Tape::from_seed(0).numbered(secret);
    let block =
        |secret: &Digest| Block::from_le_bytes(*secret.first_chunk().expect("it is longer"));
    let key = KeyShare {
        secret: Scalar::ONE,
        public_key: G2Projective::generator(),
        public_shares: Vec::new(),
    };
    let smallest = PcgParams::smallest();
    let (pads, prg) = (
        session.oracle("pads").indexed(),
        session.oracle("tree").prg(),
    );

    let of_secrets: [(&str, Derive<'_>); 7] = [
        ("a tape from the operating system", &|_| {
            Tape::from_os().map_or([0; 32], |tape| tape.bytes()).into()
        }),
        ("a party's random stream", &|secret| {
            let mut bytes = vec![0; 32];
            rules
                .draws
                .stream(Draw::Roots, tape(secret))
                .fill_bytes(&mut bytes);
            bytes
        }),
        ("a party's seed", &|secret| {
            rules.setup_input(&key, &tape(secret)).seeds.concat()
        }),
        ("the noise of a seed", &|secret| {
            low_bytes(&Noise::from_seed(&smallest, secret).payloads)
        }),
        ("a hash", &|secret| {
            session.oracle("test").with(secret).block().encode()
        }),
        ("a hash to a scalar", &|secret| {
            low_bytes(&[session.oracle("test").with(secret).scalar()])
        }),
        ("the PRF of a key", &|secret| low_bytes(&prf(secret, b""))),
    ];
    for (name, derive) in of_secrets {
        keeps_entropy(name, size_of::<Digest>(), derive)?;
    }
    keeps_entropy(
        "the stretched pad of an OT",
        size_of::<Block>(),
        &|secret| {
            let mut bytes = vec![0; 128];
            pads.fill(0, block(secret), &mut bytes);
            bytes
        },
    )?;
    keeps_entropy(
        "the children of a tree's node",
        size_of::<Block>(),
        &|secret| {
            prg.children(block(secret))
                .map(|child| child.encode())
                .concat()
        },
    )?;

    for preset in [Preset::Paper, Preset::Regular] {
        let params =
            PcgParams::new(preset, PcgParams::MAX_SLOTS, None, None).expect("it is a preset");
        let noise = |secret: &Digest| noise_bits(&params, &Noise::from_seed(&params, secret));
        has_fair_bits(&format!("the noise for {} slots", params.slots()), noise)?;
    }
    pads_are_distinct()?;
    public_polynomials_are_distinct()?;
    masks_are_distinct()
}

/// Independent of the oracle, which is under test.
fn secret(index: u64) -> Digest {
    blake3::hash(&index.to_le_bytes()).into()
}

/// The first secret, but for one bit of this byte.
fn changed_at(byte: usize) -> Digest {
    let mut changed = secret(0);
    changed[byte] ^= 0x10;
    changed
}

/// The top bits of a scalar are not uniform.
fn low_bytes(scalars: &[Scalar]) -> Vec<u8> {
    let low = |scalar: &Scalar| scalar.to_bytes_le().into_iter().take(30);
    scalars.iter().flat_map(low).collect()
}

fn bits(bytes: &[u8]) -> Vec<bool> {
    (0..8 * bytes.len()).map(|bit| bit_at(bytes, bit)).collect()
}

fn noise_bits(params: &PcgParams, noise: &Noise) -> Vec<bool> {
    let of_offset =
        |offset: usize| (0..params.block().ilog2()).map(move |bit| offset >> bit & 1 == 1);
    let offsets = noise.offsets.iter().copied().flat_map(of_offset);
    offsets.chain(bits(&low_bytes(&noise.payloads))).collect()
}

/// `derive` reads the first `length` bytes of its secret.
fn keeps_entropy(name: &str, length: usize, derive: Derive<'_>) -> Tested {
    if let Some(byte) = (0..length).find(|&byte| derive(&changed_at(byte)) == derive(&secret(0))) {
        return leak(
            "entropy",
            format!("{name} does not depend on byte {byte} of its secret"),
        );
    }
    has_fair_bits(name, |secret| bits(&derive(secret)))?;

    let mut seen = HashSet::new();
    let start = |index| derive(&secret(index)).first_chunk::<16>().copied();
    match (0..BIRTHDAY_INPUTS).find(|&index| !seen.insert(start(index))) {
        Some(index) => leak(
            "entropy",
            format!("{name} is the same for two of {} random secrets", index + 1),
        ),
        None => Ok(()),
    }
}

/// No bit is biased, and none is a copy of another.
fn has_fair_bits(name: &str, derive: impl Fn(&Digest) -> Vec<bool>) -> Tested {
    let rows: Vec<_> = (0..COUNTED_INPUTS)
        .map(|index| derive(&secret(index)))
        .collect();
    let mut seen = HashSet::new();
    for bit in 0..rows[0].len() {
        let changes: Vec<bool> = rows.iter().map(|row| row[bit] ^ rows[0][bit]).collect();
        let count = changes.iter().filter(|&&changed| changed).count() as u64;
        if count.abs_diff(COUNTED_INPUTS / 2) > TOLERANCE {
            return leak("bias", format!("bit {bit} of {name} is not uniform"));
        }
        if !seen.insert(changes) {
            return leak(
                "repeated",
                format!("bit {bit} of {name} is a copy of another"),
            );
        }
    }
    Ok(())
}

/// In the outer product, one seed is stretched to a pad for each entry of a vector. Where all seeds are
/// equal and the vector is zero, the correction is a multiple of those pads.
fn pads_are_distinct() -> Tested {
    let oracle = Oracle::new("test");
    let tree = punctured::Tree::new(&oracle, 0);
    let pads = |index| {
        let seeds =
            Zeroizing::new([oracle.clone().with(&secret(index)).block(); punctured::LEAVES]);
        digits::offer(&tree, &seeds, &[Scalar::ZERO; 300]).correction
    };
    all_differ("the pads of the outer product", (0..8).flat_map(pads))
}

/// Noise that is 1 in one polynomial expands to that polynomial's public factor. The first is 1.
fn public_polynomials_are_distinct() -> Tested {
    let params = PcgParams::new(Preset::Paper, 512, None, Some(1)).expect("these are valid");
    let unit = |polynomial| Noise {
        offsets: vec![0; params.c()],
        payloads: (0..params.c())
            .map(|term| u64::from(term == polynomial).into())
            .collect(),
    };
    let units: Vec<_> = (1..params.c()).map(unit).collect();
    let terms: Vec<_> = units
        .iter()
        .map(|noise| vec![Term::Vector(noise)])
        .collect();
    let coins = (0..size_of::<Digest>()).map(|byte| RingCoin::Tossed(changed_at(byte)));
    let columns = coins
        .chain([RingCoin::Fixed])
        .flat_map(|coin| Ring::new(params, coin).expand(&terms));
    all_differ(
        "the ring's public polynomials",
        columns.flat_map(|column| column.to_vec()),
    )
}

fn all_differ(name: &str, values: impl Iterator<Item = Scalar>) -> Tested {
    match values.map(|value| value.encode()).all_unique() {
        true => Ok(()),
        false => leak("repeated", format!("a value occurs twice among {name}")),
    }
}

/// A pair's masks on δ and α must differ for each slot and each signer set. Where every share is zero,
/// a tuple is its masks.
fn masks_are_distinct() -> Tested {
    const LOG_SLOTS: u32 = 17;
    let party = |number: u8| PartyId::new(number).expect("a committee can have 32 parties");
    let (me, peer, others) = (party(1), party(2), [3, 11, 19].map(party));
    let zeros = || PeerColumns::filled(1 << LOG_SLOTS, 2, || Scalar::ZERO);
    let PeerColumns {
        our_vole: a,
        oles: factors,
        ..
    } = zeros();
    let store = Store::of(
        me,
        Correlation {
            key_share: Zeroizing::new(Scalar::ZERO),
            a,
            factors,
            peers: others
                .into_iter()
                .chain([peer])
                .map(|party| (party, zeros()))
                .collect(),
            prf_keys: [(peer, Zeroizing::new(Oracle::new("test").digest()))].into(),
        },
    );

    let mut seen = HashSet::new();
    let slots = (0..LOG_SLOTS).map(|bit| 1 << bit).chain([0]);
    for (slot, more) in slots.cartesian_product(others.into_iter().powerset().collect_vec()) {
        let signers: PartySet = more.into_iter().chain([me, peer]).collect();
        let tuple = store.tuple(slot, signers, &signers.lagrange());
        if ![tuple.delta, tuple.alpha]
            .iter()
            .all(|mask| seen.insert(mask.encode()))
        {
            return leak(
                "repeated",
                format!("a mask for slot {slot} and the signers {signers} serves twice"),
            );
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn complaint(derive: Derive<'_>) -> Option<String> {
        keeps_entropy("it", 32, derive)
            .err()
            .map(|leak| leak.detail)
    }

    fn hash(bytes: &[u8]) -> Vec<u8> {
        blake3::hash(bytes).as_bytes().into()
    }

    #[test]
    fn entropy_is_missed_wherever_it_is_dropped() {
        assert_eq!(complaint(&|secret| hash(secret)), None);
        let faults: [(Derive<'_>, &str); 4] = [
            (&|secret| hash(&secret[..8]), "does not depend on byte 8"),
            (&|secret| hash(&hash(secret)[..4]), "is the same for two of"),
            (
                &|secret| [&hash(secret)[..20], &[0]].concat(),
                "bit 160 of it is not uniform",
            ),
            (&|secret| hash(secret).repeat(2), "bit 256 of it is a copy"),
        ];
        for (derive, expected) in faults {
            assert!(complaint(derive).unwrap().contains(expected), "{expected}");
        }
    }

    #[test]
    fn a_sampler_that_is_cut_to_16_bits_shows_at_full_size() {
        let params = PcgParams::new(Preset::Regular, PcgParams::MAX_SLOTS, None, None).unwrap();
        let cut = |secret: &Digest| {
            let mut noise = Noise::from_seed(&params, secret);
            noise
                .offsets
                .iter_mut()
                .for_each(|offset| *offset &= 0xffff);
            noise_bits(&params, &noise)
        };
        assert_eq!(
            has_fair_bits("it", cut).err().unwrap().detail,
            "bit 16 of it is not uniform"
        );
    }
}
