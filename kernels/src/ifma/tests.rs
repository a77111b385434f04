//! The lazy bounds at their extremes. Whole expansions are compared in the PCG's tests.

use super::*;
use crate::{arithmetic::Blst, dpf::kernel::RowSum};
use ff::Field;

/// Both kernels, with p − 1 for every public value.
fn kernels(slots: usize) -> Option<(Ifma, Blst)> {
    let blst = Blst {
        ntt: Ntt::new(slots),
        public: vec![vec![-Scalar::ONE; slots]],
    };
    let ifma = Ifma::new(&blst.ntt, &blst.public, 8);
    if ifma.is_none() {
        println!("skipped: this processor has no AVX-512 IFMA");
    }
    ifma.map(|ifma| (ifma, blst))
}

#[test]
fn a_deep_transform_of_the_largest_values_is_blsts() {
    fn run(kernel: &impl Arithmetic, slots: usize, ij: [usize; 2]) -> Vec<Scalar> {
        let largest = Scalar::from(blst::blst_fr {
            l: [
                0xffff_ffff_0000_0000,
                0x53bd_a402_fffe_5bfe,
                0x3339_d808_09a1_d805,
                0x73ed_a753_299d_7d48,
            ],
        });
        let mut polynomial = kernel.zero();
        for _ in 0..3 {
            kernel.add_coefficients(&mut polynomial, &vec![largest; slots]);
        }
        kernel.transform(&mut polynomial, ij);
        kernel.finish(polynomial).to_vec()
    }

    // Eighteen levels end in the longest run without shrinking.
    for (slots, ij) in [(1 << 7, [1, 1]), (1 << 10, [0, 1]), (1 << 18, [0, 0])] {
        let Some((ifma, blst)) = kernels(slots) else {
            return;
        };
        assert!(run(&ifma, slots, ij) == run(&blst, slots, ij), "{slots}");
    }
}

#[test]
fn the_largest_leaf_sums_of_either_sign_are_blsts() {
    fn run(kernel: &impl Arithmetic, sums: &[RowSum]) -> Vec<Scalar> {
        let mut polynomial = kernel.zero();
        kernel.add_leaves(
            &mut polynomial,
            128,
            &Leaves {
                sums,
                lanes: 32,
                first: 0,
                stride: 8,
            },
            Some(-Scalar::ONE),
        );
        kernel.finish(polynomial).to_vec()
    }

    let Some((ifma, blst)) = kernels(256) else {
        return;
    };
    let count = 1u64 << 29;
    let mut sums = [RowSum {
        whole: [[[count.wrapping_neg(); 2]; 32]; 3],
        upper: [[[count * u64::from(u32::MAX); 2]; 32]; 3],
    }; WIDTH];
    sums.iter_mut().step_by(2).for_each(RowSum::negate);
    assert_eq!(run(&ifma, &sums), run(&blst, &sums));
}
