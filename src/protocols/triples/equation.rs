//! Step 18: one equation for x·y and for every MAC. It is our own argument, and there is no proof.
//!
//! Party i folds its value lanes to X_i, Y_i and Z_i, and its masks' noise to R_i, and claims these four.
//! Then come the weights μ and ν. V_i = μ1·X_i + μ2·Y_i + μ3·Z_i, and M_i is the same sum of its MAC
//! lanes, plus ν0 and ν1 times its mask lanes. With L_i = Z_i + M_i − X_i·Y_i − α_i·V_i, correct keys satisfy
//!
//! L_0 + L_1 = X_0·Y_1 + Y_0·X_1 + (V_0 + ν0·R_0)·α_1 + α_0·(V_1 + ν1·R_1).

use super::trees::{Lane, Lanes};
use crate::crypto::{dpf::Side, hash::Oracle};
use blstrs::Scalar;
use std::ops::{Add, Mul};

/// X, Y, Z and R.
pub type Claimed<T> = [T; 4];

pub fn claims(folded: &Lanes<Scalar>, masks: Scalar) -> Claimed<Scalar> {
    [folded[Lane::X], folded[Lane::Y], folded[Lane::Z], masks]
}

#[derive(Clone, Copy)]
pub struct Weights {
    /// Of x, y and z.
    pub mu: [Scalar; 3],
    /// Of the masks, by their owner's side.
    pub nu: [Scalar; 2],
}

impl Weights {
    pub fn hashed(source: &Oracle) -> Self {
        let weight =
            |name: &[u8], index: usize| source.clone().bytes(name).with(&(index as u64)).scalar();
        Self {
            mu: std::array::from_fn(|index| weight(b"mu", index)),
            nu: std::array::from_fn(|index| weight(b"nu", index)),
        }
    }

    fn weigh<T: Add<Output = T> + Mul<Scalar, Output = T>>(&self, [x, y, z]: [T; 3]) -> T {
        x * self.mu[0] + y * self.mu[1] + z * self.mu[2]
    }

    /// What a party has on the right side: X, Y, V + ν·R and α. They may be encrypted.
    pub fn factors<T>(&self, side: Side, [x, y, z, r]: Claimed<T>, key_share: T) -> [T; 4]
    where
        T: Copy + Add<Output = T> + Mul<Scalar, Output = T>,
    {
        [
            x,
            y,
            self.weigh([x, y, z]) + r * self.nu[side as usize],
            key_share,
        ]
    }

    /// L.
    pub fn left_side(
        &self,
        &[x, y, z, _]: &Claimed<Scalar>,
        folded: &Lanes<Scalar>,
        key_share: &Scalar,
    ) -> Scalar {
        let macs = self.weigh(Lane::OF_A_TRIPLE.map(|[_, mac]| folded[mac]));
        let masks = self.nu[0] * folded[Lane::MaskOfZero] + self.nu[1] * folded[Lane::MaskOfOne];
        z + macs + masks - x * y - key_share * self.weigh([x, y, z])
    }
}

/// A party's factors, in the order in which they multiply its peer's.
pub fn partners([x, y, values, key_share]: [Scalar; 4]) -> [Scalar; 4] {
    [y, x, key_share, values]
}
