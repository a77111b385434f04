use super::*;
use crate::{
    crypto::{
        codec::{Wire, decode_with},
        planes::{Bits, Trits},
        testing::seeded,
    },
    protocols::moduli::circuits::SEED,
    uc::Tape,
};
use proptest::{prelude::*, sample::Index};
use std::sync::LazyLock;

/// A message, a public key and a signature.
type Signed = [Vec<u8>; 3];

fn verifies(set: Set, [message, key, signature]: &Signed) -> bool {
    let (message, key) = (
        blake3::hash(message).into(),
        decode_with(key, PublicKey::read),
    );
    key.is_ok_and(|key| Scheme::new(set).verify(&key, &message, signature).is_ok())
}

fn signed(set: Set, seed: u64) -> Signed {
    let (rng, message) = (&mut Tape::from_seed(seed).rng(), b"any bytes at all");
    let key = SecretKey::random(rng);
    let signed = [
        message.into(),
        key.public.encode(),
        Scheme::new(set).sign(&key, &blake3::hash(message).into(), rng),
    ];
    assert!(verifies(set, &signed));
    signed
}

static SIGNED: LazyLock<[Signed; 6]> = LazyLock::new(|| SETS.map(|(_, set)| signed(set, 1)));

proptest! {
    #![proptest_config(seeded(192))]

    #[test]
    fn a_changed_byte_never_verifies(
        set in prop_oneof![5 => 0..3_usize, 1 => 3..6_usize],
        part in prop_oneof![Just(0), Just(1), Just(2), Just(2)],
        place: Index,
        change in 1..=u8::MAX,
    ) {
        let mut changed = SIGNED[set].clone();
        *place.get_mut(&mut changed[part]) ^= change;
        prop_assert!(!verifies(SETS[set].1, &changed));
    }
}

/// With few parties, so that every byte can be tried. Some of the signature's instances hide the last party.
#[test]
fn no_byte_can_be_changed_added_or_left_out() {
    let set = Set::new(3, 11, 7);
    let good = signed(set, 1);
    let hidden = set.hidden(good[2][32..64].try_into().unwrap());
    assert!((0..3).all(|party| hidden.values().any(|&other| other == party)));
    for part in 0..3 {
        let fails = |change: &dyn Fn(&mut Vec<u8>)| {
            let mut changed = good.clone();
            change(&mut changed[part]);
            !verifies(set, &changed)
        };
        assert!(fails(&|bytes| bytes.push(0)) && fails(&|bytes| _ = bytes.pop()));
        for (place, change) in (0..good[part].len()).flat_map(|place| [(place, 1), (place, 0x80)]) {
            assert!(fails(&|bytes| bytes[place] ^= change), "{part} {place}");
        }
    }
}

#[test]
fn a_signature_has_the_size_that_is_reported_and_fits_only_its_own_set() {
    for ((_, set), signed) in SETS.iter().zip(&*SIGNED) {
        assert_eq!(
            Scheme::new(*set).size(signed[2][32..64].try_into().unwrap()),
            signed[2].len()
        );
        assert!(
            SETS.iter()
                .all(|(_, other)| other == set || !verifies(*other, signed))
        );
    }
}

#[test]
fn with_six_instances_one_forgery_in_16_passes() {
    let (scheme, rng) = (
        Scheme::new(Set::new(4, 6, 2)),
        &mut Tape::from_seed(1).rng(),
    );
    let key = SecretKey::random(rng).public;
    let cheat = |shares: &mut [Trits]| shares[0] = key.image - shares[1..].iter().copied().sum();
    let forged = (0..1600).map(|_| scheme.prove(&key, Bits::zero(SEED), &[0; 32], rng, cheat));
    let passed = forged
        .filter(|proof| scheme.verify(&key, &[0; 32], proof).is_ok())
        .count();
    assert!((70..130).contains(&passed), "{passed}");
}

/// −log2 of the chance that one forged proof passes. The forger spoils the preprocessing of some instances,
/// hopes that they are among the checked ones, and cheats as one party in the others.
fn soundness(
    Set {
        parties,
        instances,
        checked,
    }: Set,
) -> f64 {
    let bits = |spoilt: usize| {
        let escapes =
            (0..spoilt).map(|each| ((instances - each) as f64 / (checked - each) as f64).log2());
        escapes.sum::<f64>() + (checked - spoilt) as f64 * (parties as f64).log2()
    };
    (0..=checked).map(bits).fold(f64::INFINITY, f64::min)
}

#[test]
fn table_4_is_the_formula_of_appendix_c_and_32_bytes() {
    let larger = [
        (16, 324, 92),
        (16, 400, 79),
        (16, 604, 68),
        (64, 322, 82),
        (64, 518, 60),
        (64, 604, 57),
    ];
    let halves = [
        (
            128.0,
            972.0,
            SETS.map(|(_, set)| set),
            [13.30, 12.48, 11.54, 13.59, 11.70, 10.66],
        ),
        (
            256.0,
            1943.0,
            larger.map(|(n, m, tau)| Set::new(n, m, tau)),
            [50.19, 47.08, 45.82, 51.23, 44.04, 43.45],
        ),
    ];
    for (kappa, mpc, sets, printed) in halves {
        for (set, printed) in sets.into_iter().zip(printed) {
            let [n, m, tau] = [set.parties, set.instances, set.checked].map(|count| count as f64);
            let bytes =
                tau * (3.0 * kappa * (m / tau).log2() + kappa * n.log2() + mpc) / 8.0 + 32.0;
            assert!(
                (bytes / 1e3 - printed).abs() < 0.005 && soundness(set) > kappa,
                "{set:?}"
            );
        }
    }
}
