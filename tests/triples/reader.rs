//! Reads the files as docs/triples.md describes them, with none of the writer's code.

use std::{fs, path::Path};
use tbbs::{PartyId, Scalar, model::Field, triples::Batch};

pub const PRIME: &str =
    "52435875175126190479447740508185965837690552500527637822603658699938581184513";
const PRIME_IN_HEX: &str = "73eda753299d7d483339d80809a1d80553bda402fffe5bfeffffffff00000001";

/// One party's numbers. A share is a value and then a MAC.
pub struct Held {
    key_share: Scalar,
    triples: Vec<Scalar>,
    masks: [Vec<Scalar>; 2],
    bits: Vec<Scalar>,
    inverses: Vec<Scalar>,
}

fn numbers(bytes: &[u8], decode: impl Fn(&[u8; 32]) -> Option<Scalar>) -> Vec<Scalar> {
    let (elements, []) = bytes.as_chunks() else {
        panic!("a file ends within a number")
    };
    elements
        .iter()
        .map(|element| decode(element).expect("it is reduced"))
        .collect()
}

impl Held {
    /// `party` is 0 or 1.
    pub fn from_mp_spdz(folder: &Path, party: usize) -> Self {
        let text = |name: &str| fs::read_to_string(folder.join(name)).unwrap();
        assert_eq!(text("Params-Data"), format!("{PRIME}\n1\n"));
        let key = text(&format!("Player-MAC-Keys-p-P{party}"));
        let digits = key.strip_prefix("2 ").unwrap().trim_end().bytes();
        let key_share = digits.fold(Scalar::ZERO, |high, digit| {
            high * Scalar::from(10) + Scalar::from(u64::from(digit - b'0'))
        });

        let scale = Scalar::from(2).pow_vartime([256]).invert().unwrap();
        let signature = [
            b"Q\0\0\0\0\0\0\0SPDZ gfp\0 \0\0\0",
            &hex::decode(PRIME_IN_HEX).unwrap()[..],
            b"\x01\0\0\0",
        ]
        .concat();
        let file = |name: String| {
            let Ok(bytes) = fs::read(folder.join(name)) else {
                return Vec::new();
            };
            let elements = bytes
                .strip_prefix(&signature[..])
                .expect("the header is MP-SPDZ's");
            let mut values = numbers(elements, |bytes| {
                Some(Scalar::from_bytes_le(bytes).into_option()? * scale)
            });
            assert_eq!(values.remove(0), key_share);
            values
        };
        let mut masks = [0, 1].map(|owner| file(format!("Inputs-p-P{party}-{owner}")));
        assert!(masks[party].chunks(3).all(|record| record[0] == record[2]));
        masks[party] = masks[party]
            .chunks(3)
            .flat_map(|record| [record[0], record[1]])
            .collect();
        let [triples, bits, inverses] =
            ["Triples", "Bits", "Inverses"].map(|kind| file(format!("{kind}-p-P{party}")));
        Self {
            key_share,
            triples,
            masks,
            bits,
            inverses,
        }
    }

    /// `party` is 1 or 2.
    pub fn from_plain(folder: &Path, party: usize) -> Self {
        let file = |name: &str| {
            let bytes = fs::read(folder.join(format!("P{party}-{name}"))).unwrap_or_default();
            numbers(&bytes, |bytes| Scalar::from_bytes_be(bytes).into())
        };
        let [triples, bits, inverses] = ["triples", "bits", "inverses"].map(file);
        Self {
            key_share: file("key")[0],
            triples,
            masks: ["masks-of-P1", "masks-of-P2"].map(file),
            bits,
            inverses,
        }
    }

    pub fn from_batch(batch: &Batch) -> Self {
        let flat = |shares: &[tbbs::triples::Share]| {
            shares
                .iter()
                .flat_map(|share| [share.value, share.mac])
                .collect()
        };
        Self {
            key_share: *batch.key_share(),
            triples: flat(batch.triples().as_flattened()),
            masks: [1, 2].map(|owner| flat(batch.masks(PartyId::new(owner).unwrap()))),
            bits: flat(batch.bits()),
            inverses: flat(batch.inverses().as_flattened()),
        }
    }
}

/// Checks every record and MAC. Returns the numbers of triples, of each party's masks, of bits and of inverses.
#[track_caller]
pub fn check([one, two]: &[Held; 2]) -> [usize; 4] {
    let key = one.key_share + two.key_share;
    let open = |one: &[Scalar], two: &[Scalar]| -> Vec<Scalar> {
        assert_eq!(one.len(), two.len());
        let value = |(one, two): (&[Scalar], &[Scalar])| {
            assert_eq!(one[1] + two[1], key * (one[0] + two[0]), "a MAC is wrong");
            one[0] + two[0]
        };
        one.chunks(2).zip(two.chunks(2)).map(value).collect()
    };
    let [triples, bits, inverses] = [
        open(&one.triples, &two.triples),
        open(&one.bits, &two.bits),
        open(&one.inverses, &two.inverses),
    ];
    let masks = [0, 1].map(|owner| open(&one.masks[owner], &two.masks[owner]));

    assert!(
        triples
            .chunks(3)
            .all(|triple| triple[0] * triple[1] == triple[2])
    );
    assert!(
        inverses
            .chunks(2)
            .all(|pair| pair[0] * pair[1] == Scalar::ONE)
    );
    assert!(bits.iter().all(|bit| bit.square() == *bit));
    assert!(bits.len() < 64 || bits.contains(&Scalar::ZERO) && bits.contains(&Scalar::ONE));
    assert!(
        one.masks[1]
            .iter()
            .step_by(2)
            .chain(two.masks[0].iter().step_by(2))
            .all(|share| *share == Scalar::ZERO)
    );
    assert_eq!(masks[0].len(), masks[1].len());

    let mut drawn = [
        &triples[..],
        &inverses,
        &masks[0],
        &masks[1],
        &[key, Scalar::ZERO],
    ]
    .concat();
    drawn.sort();
    assert!(
        drawn.windows(2).all(|pair| pair[0] != pair[1]),
        "a value comes twice, or is zero"
    );
    [
        triples.len() / 3,
        masks[0].len(),
        bits.len(),
        inverses.len() / 2,
    ]
}
