//! The public code. It is hashed from a fixed label and its length, so that no party picks it.

use super::params::Params;
use crate::crypto::{Buffer, codec::bit_at, dpf::Block, hash::Oracle};
use blstrs::Scalar;
use tbbs_kernels::silent::{Circulant, ExpandConvolute};

pub struct Code {
    params: Params,
    kind: Kind,
}

enum Kind {
    ExpandConvolute(Box<ExpandConvolute>),
    /// The first half, plus h times the second (section 7.1).
    QuasiCyclic(Circulant),
}

impl Code {
    pub fn new(params: Params) -> Self {
        let oracle = Oracle::new("silent code").with(&(params.half as u64));
        let kind = if params.is_cyclic {
            let mut bytes = vec![0; params.half.div_ceil(8)];
            oracle.bytes(b"circulant").fill(&mut bytes);
            let mut h: Vec<bool> = (0..params.half)
                .map(|index| bit_at(&bytes, index))
                .collect();
            // An odd weight makes h invertible.
            h[0] ^= h.iter().fold(true, |is_even, bit| is_even ^ bit);
            Kind::QuasiCyclic(Circulant::new(&h))
        } else {
            Kind::ExpandConvolute(ExpandConvolute::new(oracle.prg(), params.half).into())
        };
        Self { params, kind }
    }

    pub fn outputs(&self) -> usize {
        self.params.outputs
    }

    pub fn blocks(&self, entries: Buffer<Block>) -> Buffer<Block> {
        self.compress(entries, ExpandConvolute::blocks, Circulant::blocks)
    }

    /// u, for ones at these positions.
    pub fn choices(&self, positions: &[usize]) -> Buffer<bool> {
        let noise = self.params.shape().noise(positions, |_, is_here| is_here);
        self.compress(noise, ExpandConvolute::bits, Circulant::bits)
    }

    pub fn scalars(&self, entries: Buffer<Scalar>) -> Buffer<Scalar> {
        self.compress(entries, ExpandConvolute::scalars, |_, _, _| {
            unreachable!("the quasi-cyclic code is binary")
        })
    }

    fn compress<T: Copy + Default>(
        &self,
        mut entries: Buffer<T>,
        convolute: fn(&ExpandConvolute, &mut [T]),
        multiply: fn(&Circulant, &mut [T], &[T]),
    ) -> Buffer<T> {
        match &self.kind {
            Kind::ExpandConvolute(code) => convolute(code, &mut entries),
            Kind::QuasiCyclic(h) => {
                let (head, tail) = entries.split_at_mut(self.params.half);
                multiply(h, head, tail);
            }
        }
        entries.truncated(self.params.outputs)
    }
}
