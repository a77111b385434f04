//! The nodes that a kernel works on.

use crate::wide;
use blstrs::Scalar;

/// A node: a 127-bit seed, with the control bit in the lowest place.
pub type Block = u128;

pub const LANES: usize = 32;

/// A sum of blocks: that of their low halves, and that of their high ones.
pub type Limbs = [i128; 2];

/// Nodes that are processed together.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub struct Row(pub [Block; LANES]);

/// For each lane, a sum of 384-bit integers with no carries propagated.
///
/// Each 64-bit limb is summed twice, whole (wrapping) and its upper half alone. The sum of the
/// lower halves is the difference, so the kernels need no masking and no carry.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub struct RowSum {
    pub(crate) whole: [[[u64; 2]; LANES]; 3],
    pub(crate) upper: [[[u64; 2]; LANES]; 3],
}

impl RowSum {
    pub fn negate(&mut self) {
        for sums in [&mut self.whole, &mut self.upper] {
            for limb in sums.as_flattened_mut().as_flattened_mut() {
                *limb = limb.wrapping_neg();
            }
        }
    }

    #[inline]
    pub fn limbs(&self, lane: usize) -> [i128; 6] {
        std::array::from_fn(|limb| {
            let [whole, upper] =
                [&self.whole, &self.upper].map(|sums| sums[limb / 2][lane][limb % 2]);
            limb_sum(whole, upper)
        })
    }

    #[inline]
    pub fn reduce(&self, lane: usize) -> Scalar {
        wide::reduce(self.limbs(lane))
    }
}

/// All ones if the node's control bit is set, else zero.
pub fn control_mask(node: Block) -> Block {
    (node & 1).wrapping_neg()
}

/// From the wrapping sum of some limbs, and the sum of their upper halves.
#[inline]
pub(super) fn limb_sum(whole: u64, upper: u64) -> i128 {
    let lower = whole.wrapping_sub(upper << 32) as i64;
    (i128::from(upper as i64) << 32) + i128::from(lower)
}
