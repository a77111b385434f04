//! Eight field elements side by side, in five limbs of 52 bits.
//!
//! Reduction is lazy. A limb is a signed 64-bit number whose carries wait until a product needs it
//! below 2^52, and a value is any non-negative integer in its residue class. Each function says how
//! large that may be. Five limbs hold 2^260, which is just over 35p.

use blst::blst_fr;
use blstrs::Scalar;
use std::{arch::x86_64::*, mem::transmute};

pub const WIDTH: usize = 8;
const LIMBS: usize = 5;
const BITS: usize = 52;
const MASK: u64 = (1 << BITS) - 1;

const MODULUS: [u64; LIMBS] = limbs([
    0xffff_ffff_0000_0001,
    0x53bd_a402_fffe_5bfe,
    0x3339_d808_09a1_d805,
    0x73ed_a753_299d_7d48,
]);
/// −1/p modulo 2^52.
const NEGATED_INVERSE: u64 = 0xffff_fffe_ffff_ffff & MASK;

const fn limbs([a, b, c, d]: [u64; 4]) -> [u64; LIMBS] {
    [
        a & MASK,
        (a >> 52 | b << 12) & MASK,
        (b >> 40 | c << 24) & MASK,
        (c >> 28 | d << 36) & MASK,
        d >> 16,
    ]
}

fn words([a, b, c, d, e]: [u64; LIMBS]) -> [u64; 4] {
    [
        a | b << 52,
        b >> 12 | c << 40,
        c >> 24 | d << 28,
        d >> 36 | e << 16,
    ]
}

/// Each lane is a scalar as blst stores it: x·2^256.
#[derive(Clone, Copy)]
pub struct Pack(pub [__m512i; LIMBS]);

/// A pack to multiply by. Each lane is x·2^260 and below 1.03p, with no carries waiting.
#[derive(Clone, Copy)]
pub struct Factor(Pack);

pub fn vector(lanes: [u64; WIDTH]) -> __m512i {
    // SAFETY: both types are 64 bytes for which every bit pattern is valid.
    unsafe { transmute(lanes) }
}

fn lanes(vector: __m512i) -> [u64; WIDTH] {
    // SAFETY: as in `vector`.
    unsafe { transmute(vector) }
}

pub fn splat(value: u64) -> __m512i {
    vector([value; WIDTH])
}

impl Default for Pack {
    fn default() -> Self {
        Self([splat(0); LIMBS])
    }
}

impl zeroize::DefaultIsZeroes for Pack {}

impl Pack {
    pub fn new(scalars: &[Scalar; WIDTH]) -> Self {
        let split = scalars.map(|scalar| limbs(blst_fr::from(scalar).l));
        Self(std::array::from_fn(|limb| {
            vector(split.map(|limbs| limbs[limb]))
        }))
    }

    /// For values below 64p.
    #[inline]
    #[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
    pub fn to_scalars(self) -> [Scalar; WIDTH] {
        // Below 1.8p, so p is to be taken away at most once.
        let near = self.shrunk().shrunk().carried();
        let mut less = near;
        for (limb, modulus) in less.0.iter_mut().zip(MODULUS) {
            *limb = _mm512_sub_epi64(*limb, splat(modulus));
        }
        let mut reduced = less.carried();
        let negative = _mm512_movepi64_mask(reduced.0[LIMBS - 1]);
        for (limb, near) in reduced.0.iter_mut().zip(near.0) {
            *limb = _mm512_mask_mov_epi64(*limb, negative, near);
        }
        let limbs = reduced.0.map(lanes);
        std::array::from_fn(|lane| {
            blst_fr {
                l: words(limbs.map(|limb| limb[lane])),
            }
            .into()
        })
    }

    #[inline]
    #[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
    pub fn plus(mut self, other: Self) -> Self {
        for (limb, other) in self.0.iter_mut().zip(other.0) {
            *limb = _mm512_add_epi64(*limb, other);
        }
        self
    }

    /// Zero in the other lanes, or in all if there is no such lane. It does not branch.
    #[inline]
    #[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
    pub fn only_lane(mut self, lane: usize) -> Self {
        let mask = _mm512_cmpeq_epi64_mask(vector([0, 1, 2, 3, 4, 5, 6, 7]), splat(lane as u64));
        for limb in &mut self.0 {
            *limb = _mm512_maskz_mov_epi64(mask, *limb);
        }
        self
    }

    /// For an `other` below 2p. It adds 2p, to stay above zero.
    #[inline]
    #[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
    pub fn minus(mut self, other: Self) -> Self {
        for ((limb, other), modulus) in self.0.iter_mut().zip(other.0).zip(MODULUS) {
            *limb = _mm512_add_epi64(*limb, _mm512_sub_epi64(splat(2 * modulus), other));
        }
        self
    }

    /// The same value, with each limb but the last from 0 to 2^52 − 1.
    #[inline]
    #[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
    fn carried(mut self) -> Self {
        for limb in 0..LIMBS - 1 {
            self.0[limb + 1] =
                _mm512_add_epi64(self.0[limb + 1], _mm512_srai_epi64::<52>(self.0[limb]));
            self.0[limb] = _mm512_and_si512(self.0[limb], splat(MASK));
        }
        self
    }

    /// Takes away p for each 2^255. As p is 0.906·2^255, that brings kp below (1.11 + 0.095k)·p.
    #[inline]
    #[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
    pub fn shrunk(self) -> Self {
        let mut value = self.carried();
        let quotient = _mm512_srli_epi64::<{ 255 - 4 * BITS as u32 }>(value.0[LIMBS - 1]);
        for (limb, modulus) in value.0.iter_mut().zip(MODULUS) {
            *limb = _mm512_sub_epi64(*limb, _mm512_mullo_epi64(quotient, splat(modulus)));
        }
        value
    }

    /// Montgomery's product self·factor/2^260. For values below 32p it is below 2p.
    #[inline]
    #[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
    pub fn times(self, Factor(factor): &Factor) -> Self {
        #[inline]
        #[target_feature(enable = "avx512f,avx512ifma")]
        fn add_product(columns: &mut [__m512i], limbs: &[__m512i; LIMBS], by: __m512i) {
            for (place, &limb) in limbs.iter().enumerate() {
                columns[place] = _mm512_madd52lo_epu64(columns[place], limb, by);
                columns[place + 1] = _mm512_madd52hi_epu64(columns[place + 1], limb, by);
            }
        }

        let modulus = MODULUS.map(splat);
        let mut columns = [splat(0); 2 * LIMBS];
        for (place, limb) in self.carried().0.into_iter().enumerate() {
            add_product(&mut columns[place..], &factor.0, limb);
        }
        // Add the multiple of p that clears each low limb in turn.
        for place in 0..LIMBS {
            let multiple = _mm512_madd52lo_epu64(splat(0), columns[place], splat(NEGATED_INVERSE));
            add_product(&mut columns[place..], &modulus, multiple);
            columns[place + 1] =
                _mm512_add_epi64(columns[place + 1], _mm512_srli_epi64::<52>(columns[place]));
        }
        let [.., a, b, c, d, e] = columns;
        Self([a, b, c, d, e])
    }

    /// Lane k of the result is lane `from[k]` of the sixteen in `self` and `other`.
    #[inline]
    #[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
    pub fn shuffled(mut self, other: Self, from: __m512i) -> Self {
        for (limb, other) in self.0.iter_mut().zip(other.0) {
            *limb = _mm512_permutex2var_epi64(*limb, from, other);
        }
        self
    }
}

impl Factor {
    pub fn splat(scalar: Scalar) -> Self {
        Self(Pack::new(&[scalar * Scalar::from(16); WIDTH]))
    }

    #[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
    pub fn all(scalars: &[Scalar]) -> Vec<Self> {
        let sixteen = Self::splat(Scalar::from(16));
        let mut factors = Vec::with_capacity(scalars.len() / WIDTH);
        for scalars in scalars.as_chunks().0 {
            factors.push(Self(Pack::new(scalars).times(&sixteen).carried()));
        }
        factors
    }

    /// Lane k of the result is lane `from[k]`.
    #[inline]
    #[target_feature(enable = "avx512f,avx512dq,avx512ifma")]
    pub fn shuffled(&self, from: __m512i) -> Self {
        Self(self.0.shuffled(self.0, from))
    }
}
