//! GF(2^128) as POLYVAL has it, four elements at a time. The product of a and b is a·b/x^128.

#![allow(unsafe_code)]

use crate::dpf::Block;
use polyval::hazmat::FieldElement;

/// x^128.
pub const ONE: Block = 0xc2 << 120 | 1;

pub type Quad = [Block; 4];

pub fn times(a: Block, b: Block) -> Block {
    (FieldElement::from(a) * FieldElement::from(b)).into()
}

pub fn dot(a: &[Block], b: &[Block]) -> Block {
    struct Dot<'a>(&'a [Quad], &'a [Quad]);

    impl Job for Dot<'_> {
        type Output = Quad;

        #[inline(always)]
        fn run<L: Lanes>(self) -> Quad {
            let mut sum = L::of([0; 4]);
            for (&a, &b) in self.0.iter().zip(self.1) {
                sum = sum.plus(L::of(a).times(L::of(b)));
            }
            sum.quad()
        }
    }

    assert_eq!(a.len(), b.len());
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks(), b.as_chunks());
    let rest = a_rest.iter().zip(b_rest).map(|(&a, &b)| times(a, b));
    rest.chain(Dot(a, b).run_widest())
        .fold(0, |sum, term| sum ^ term)
}

/// Four elements, in whatever the processor works on best.
pub(crate) trait Lanes: Copy {
    fn of(quad: Quad) -> Self;
    fn quad(self) -> Quad;
    fn plus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
}

/// A loop that is compiled once for each kind of lanes. Its `run` must be `#[inline(always)]`.
pub(crate) trait Job: Sized {
    type Output;

    fn run<L: Lanes>(self) -> Self::Output;

    fn run_widest(self) -> Self::Output {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("vpclmulqdq") {
            // SAFETY: the processor has just said that it has the instructions.
            return unsafe { avx512::run(self) };
        }
        self.run::<Quad>()
    }
}

impl Lanes for Quad {
    fn of(quad: Quad) -> Self {
        quad
    }

    fn quad(self) -> Quad {
        self
    }

    fn plus(self, other: Self) -> Self {
        std::array::from_fn(|lane| self[lane] ^ other[lane])
    }

    fn times(self, other: Self) -> Self {
        std::array::from_fn(|lane| times(self[lane], other[lane]))
    }
}

#[cfg(target_arch = "x86_64")]
mod avx512 {
    use super::{Job, Lanes, ONE, Quad};
    use std::{arch::x86_64::*, mem::transmute};

    #[target_feature(enable = "avx512f,vpclmulqdq")]
    pub fn run<J: Job>(job: J) -> J::Output {
        job.run::<Vector>()
    }

    #[derive(Clone, Copy)]
    struct Vector(__m512i);

    // SAFETY, throughout: only `run` uses this type, and it has the instructions. A quad and a vector
    // have one size, and every bit pattern is valid in both.
    impl Lanes for Vector {
        #[inline(always)]
        fn of(quad: Quad) -> Self {
            Self(unsafe { transmute::<Quad, __m512i>(quad) })
        }

        #[inline(always)]
        fn quad(self) -> Quad {
            unsafe { transmute::<__m512i, Quad>(self.0) }
        }

        #[inline(always)]
        fn plus(self, other: Self) -> Self {
            Self(unsafe { _mm512_xor_si512(self.0, other.0) })
        }

        #[inline(always)]
        fn times(self, Self(b): Self) -> Self {
            let (a, modulus) = (self.0, Self::of([ONE; 4]).0);
            unsafe {
                let middle = _mm512_xor_si512(
                    _mm512_clmulepi64_epi128::<0x01>(a, b),
                    _mm512_clmulepi64_epi128::<0x10>(a, b),
                );
                // Montgomery's reduction: each step divides by x^64, and takes in the next part.
                let mut sum = _mm512_clmulepi64_epi128::<0x00>(a, b);
                for part in [middle, _mm512_clmulepi64_epi128::<0x11>(a, b)] {
                    let multiple = _mm512_clmulepi64_epi128::<0x10>(sum, modulus);
                    let swapped = _mm512_shuffle_epi32::<0x4e>(sum);
                    sum = _mm512_xor_si512(_mm512_xor_si512(swapped, multiple), part);
                }
                Self(sum)
            }
        }
    }
}

/// Eklundh's transposition of 128 × 128 bits: swap the off-diagonal quarters at every scale.
pub fn transpose(mut square: [Block; 128]) -> [Block; 128] {
    let mut span = 64;
    let mut mask = Block::from(u64::MAX);
    while span > 0 {
        for row in (0..128).filter(|row| row & span == 0) {
            let swapped = (square[row] >> span ^ square[row + span]) & mask;
            square[row] ^= swapped << span;
            square[row + span] ^= swapped;
        }
        span /= 2;
        mask ^= mask << span;
    }
    square
}
