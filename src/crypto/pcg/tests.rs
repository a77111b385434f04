use super::*;
use crate::crypto::{
    dpf::{Kernel, random_bytes},
    hash::Oracle,
    testing::{rng, seeded},
};
use blstrs::Scalar;
use ff::Field;
use proptest::prelude::*;
use std::collections::BTreeSet;

fn params() -> impl Strategy<Value = PcgParams> {
    (any::<bool>(), 0..9u32, 2..5u64, 1..9u64).prop_filter_map(
        "valid parameters",
        |(regular, log, c, tau)| {
            PcgParams::new(
                if regular {
                    Preset::Regular
                } else {
                    Preset::Paper
                },
                1 << log,
                Some(c),
                Some(tau),
            )
            .ok()
        },
    )
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn ole_and_vole_hold_in_every_slot(params in params(), seed: u64) {
        let mut rng = rng(seed);
        let [x, y] = [(); 2].map(|()| Noise::from_seed(&params, &random_bytes(&mut rng)));
        let scalar = Scalar::random(&mut rng);
        let [ole0, ole1] = ole::generate(&params, &x, &y, Oracle::new("OLE"), &mut rng);
        let [vole0, vole1] = vole::generate(&params, &x, &scalar, Oracle::new("VOLE"), &mut rng);
        let terms = [
            Term::Vector(&x), Term::Vector(&y),
            Term::Ole(&ole0), Term::Ole(&ole1),
            Term::Vole(&vole0, Scalar::ONE), Term::Vole(&vole1, Scalar::ONE),
        ];
        let columns = Ring::new(params, RingCoin::Fixed).expand(&terms.map(|term| vec![term]));
        let mut seen = BTreeSet::new();
        let slot = |slot: usize| -> [Scalar; 6] { std::array::from_fn(|column| columns[column][slot]) };
        for row in (0..params.slots()).map(slot) {
            let [x, y, z0, z1, v0, v1] = row;
            prop_assert_eq!(z0 + z1, x * y);
            prop_assert_eq!(v0 + v1, x * scalar);
            prop_assert!(row.iter().all(|value| seen.insert(*value)), "a value repeats");
        }
    }
}

#[test]
fn bad_parameters_are_named() {
    let new =
        |preset, slots, c, tau| PcgParams::new(preset, slots, Some(c), Some(tau)).unwrap_err();
    assert_eq!(new(Preset::Toy, 48, 2, 2), PcgError::Slots(48));
    assert_eq!(new(Preset::Toy, 64, 1, 2), PcgError::C(1));
    assert_eq!(
        new(Preset::Toy, 4, 2, 5),
        PcgError::Tau { tau: 5, slots: 4 }
    );
    assert_eq!(
        new(Preset::Regular, 64, 2, 3),
        PcgError::Irregular { tau: 3, slots: 64 }
    );
}

#[test]
fn both_field_kernels_give_the_same_bytes() {
    let mut rng = crate::crypto::testing::rng(3);
    for (preset, slots) in [
        (Preset::Paper, 128),
        (Preset::Regular, 256),
        (Preset::Regular, 2048),
    ] {
        let params = PcgParams::new(preset, slots, Some(3), Some(2)).unwrap();
        let [x, y] = [1, 2].map(|seed| Noise::from_seed(&params, &[seed; 32]));
        let context = || crate::crypto::hash::Oracle::new("test");
        let [ole_0, ole_1] = ole::generate(&params, &x, &y, context(), &mut rng);
        let [vole, _] = vole::generate(&params, &x, &y.payloads[0], context(), &mut rng);
        let columns = [
            vec![Term::Vector(&x)],
            vec![Term::Ole(&ole_0), Term::Vole(&vole, y.payloads[1])],
            vec![Term::Ole(&ole_1), Term::Vole(&vole, 1.into())],
        ];
        let [ifma, blst] = [FieldKernel::Ifma, FieldKernel::Blst]
            .map(|field| Ring::preferring(params, RingCoin::Fixed, Kernel::best(), field));
        if ifma.field() == blst.field() {
            return println!("skipped: this processor has no AVX-512 IFMA");
        }
        assert!(ifma.expand(&columns) == blst.expand(&columns), "{params}");
    }
}
