//! Which trees a pair grows, and the noise that they share.

use crate::{
    crypto::{
        dpf::{Side, random_bytes},
        pcg::{Noise, PcgParams},
    },
    protocols::{
        draws::Draw,
        seedgen::{Pair, Probed},
    },
};
use itertools::{chain, iproduct};
use std::ops::{Index, IndexMut};
use zeroize::Zeroize;

/// The pseudorandom vectors. The fold weighs both parties' masks alike.
#[derive(Clone, Copy)]
pub enum Vector {
    X,
    Y,
    Mask,
}

/// One party's noise, by [`Vector`]. For x and y it is a share: the parties' offsets add up under XOR,
/// and their payloads in the field. The noise of its masks is all its own.
pub struct Secrets(pub [Noise; 3]);

impl Secrets {
    pub fn draw(pair: Pair<'_>) -> Self {
        let (params, mut rng) = (&pair.party.session.pcg, pair.rng(Draw::Seeds));
        let mut draw = || Noise::from_seed(params, &random_bytes(&mut rng));
        let [x, y, mut mask] = [draw(), draw(), draw()];
        while !mask.folds_well(params) {
            mask = draw();
        }
        let mut noise = [x, y, mask];
        pair.probe(Probed::Noise(&mut noise));
        Self(noise)
    }
}

impl Index<Vector> for Secrets {
    type Output = Noise;

    fn index(&self, vector: Vector) -> &Noise {
        &self.0[vector as usize]
    }
}

/// A tree, by the noise terms that it is for.
#[derive(Clone, Copy)]
pub enum Tree {
    X {
        k: usize,
    },
    Y {
        l: usize,
    },
    Z {
        k: usize,
        l: usize,
    },
    /// It shares the owner's payload times the other party's key share.
    Mask {
        owner: Side,
        k: usize,
    },
}

impl Tree {
    /// In the order of every message.
    pub fn all(params: &PcgParams) -> impl Iterator<Item = Self> + Clone + use<> {
        let terms = 0..params.terms();
        chain!(
            terms.clone().map(|k| Self::X { k }),
            terms.clone().map(|l| Self::Y { l }),
            iproduct!(terms.clone(), terms.clone()).map(|(l, k)| Self::Z { k, l }),
            iproduct!([Side::Zero, Side::One], terms).map(|(owner, k)| Self::Mask { owner, k }),
        )
    }

    pub fn lanes(self) -> &'static [Lane] {
        match self {
            Self::X { .. } => &[Lane::X, Lane::XMac],
            Self::Y { .. } => &[Lane::Y, Lane::YMac],
            Self::Z { .. } => &[Lane::Z, Lane::ZMac],
            Self::Mask {
                owner: Side::Zero, ..
            } => &[Lane::MaskOfZero],
            Self::Mask {
                owner: Side::One, ..
            } => &[Lane::MaskOfOne],
        }
    }
}

/// One payload of each tree of a kind. A lane expands to one column of shares.
#[derive(Clone, Copy, PartialEq)]
pub enum Lane {
    X,
    XMac,
    Y,
    YMac,
    Z,
    ZMac,
    MaskOfZero,
    MaskOfOne,
}

impl Lane {
    /// The value and the MAC of x, y and z.
    pub const OF_A_TRIPLE: [[Self; 2]; 3] = [
        [Self::X, Self::XMac],
        [Self::Y, Self::YMac],
        [Self::Z, Self::ZMac],
    ];
    /// By the owner's side.
    pub const OF_MASKS: [Self; 2] = [Self::MaskOfZero, Self::MaskOfOne];

    /// `None` for the product of x and y.
    pub fn vector(self) -> Option<Vector> {
        match self {
            Self::X | Self::XMac => Some(Vector::X),
            Self::Y | Self::YMac => Some(Vector::Y),
            Self::Z | Self::ZMac => None,
            Self::MaskOfZero | Self::MaskOfOne => Some(Vector::Mask),
        }
    }
}

/// One value for each lane.
#[derive(Default, Zeroize)]
pub struct Lanes<T>([T; 8]);

impl<T> Lanes<T> {
    pub fn new(each: impl FnMut(Lane) -> T) -> Self {
        use Lane::*;
        Self([X, XMac, Y, YMac, Z, ZMac, MaskOfZero, MaskOfOne].map(each))
    }
}

impl<T> Index<Lane> for Lanes<T> {
    type Output = T;

    fn index(&self, lane: Lane) -> &T {
        &self.0[lane as usize]
    }
}

impl<T> IndexMut<Lane> for Lanes<T> {
    fn index_mut(&mut self, lane: Lane) -> &mut T {
        &mut self.0[lane as usize]
    }
}
