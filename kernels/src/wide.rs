//! From 384 random bits to a scalar, with a bias below 2^-128.
//!
//! The integer, reduced modulo p, is taken as the scalar's Montgomery form: x maps to x·2^-256.
//! That is as uniform as x mod p and takes one multiplication. The map is additive, so a sum of
//! many such integers needs only one reduction.

use blst::blst_fr;
use blstrs::Scalar;

/// p·2^160. Adding it makes a sum of up to 2^30 signed 384-bit terms positive.
pub(super) const OFFSET: [u64; 7] = [
    0,
    0,
    0x0000_0001_0000_0000,
    0xfffe_5bfe_ffff_ffff,
    0x09a1_d805_53bd_a402,
    0x299d_7d48_3339_d808,
    0x73ed_a753,
];

/// 2^192 in Montgomery form, which is 2^448 mod p.
const SHIFT: [u64; 4] = [
    0x5947_6ebc_41b4_528f,
    0xc5a3_0cb2_43fc_c152,
    0x2b34_e639_40cc_bd72,
    0x1e17_9025_ca24_7088,
];

/// Reduces Σ limbs\[i\]·2^(64i), a signed sum of fewer than 2^30 integers of 384 bits.
#[inline]
pub fn reduce(limbs: [i128; 6]) -> Scalar {
    let mut words = [0; 7];
    let mut carry = 0;
    for (index, word) in words.iter_mut().enumerate() {
        carry += i128::from(OFFSET[index]) + limbs.get(index).unwrap_or(&0);
        *word = carry as u64;
        carry >>= 64;
    }
    // Both parts are below 2^225, so each is a valid Montgomery form as it stands.
    let [w0, w1, w2, w3, w4, w5, w6] = words;
    let mut value = montgomery([w3, w4, w5, w6]);
    value *= &montgomery(SHIFT);
    value += &montgomery([w0, w1, w2, 0]);
    value
}

pub fn scalar_from_blocks(blocks: [u128; 3]) -> Scalar {
    reduce(std::array::from_fn(|limb| {
        i128::from((blocks[limb / 2] >> (64 * (limb % 2))) as u64)
    }))
}

pub fn scalar_from_bytes(bytes: &[u8; 48]) -> Scalar {
    let (blocks, _) = bytes.as_chunks();
    scalar_from_blocks([0, 1, 2].map(|index| u128::from_le_bytes(blocks[index])))
}

/// The integer below p that [`reduce`] maps to `scalar`, low block first.
pub fn blocks_of(scalar: &Scalar) -> [u128; 2] {
    let limbs = blst_fr::from(*scalar).l;
    [0, 2].map(|low| u128::from(limbs[low]) | u128::from(limbs[low + 1]) << 64)
}

fn montgomery(l: [u64; 4]) -> Scalar {
    blst_fr { l }.into()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::seeded;
    use ff::Field;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(seeded(64))]

        #[test]
        fn reduces_like_long_division(mut bytes: [u8; 48]) {
            let ours = scalar_from_bytes(&bytes) * Scalar::from(2).pow([256]);
            bytes.reverse();
            prop_assert_eq!(ours, Scalar::from_be_bytes_mod_order(&bytes));
        }
    }

    #[test]
    fn the_largest_sums_of_either_sign_are_exact() {
        let count = 1i128 << 29;
        let top = scalar_from_blocks([u128::MAX; 3]);
        let sum = |count: i128| reduce([count * i128::from(u64::MAX); 6]);
        assert_eq!(sum(count), top * Scalar::from(count as u64));
        assert_eq!(sum(-count), -sum(count));
    }
}
