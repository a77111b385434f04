//! Each modulus's loops. They are not generic, so that this crate compiles them with its full optimisation.

use super::{
    plane::Plane,
    products,
    word::{Mod2, Mod3, Word},
};
use crate::trit::Trit;
use rand_core::Rng;

pub trait Entries: Word {
    type Entry: Copy + Default + Eq;

    fn random(len: usize, rng: &mut dyn Rng) -> Self;
    fn of(entries: &[Self::Entry]) -> Self;
    fn entries(&self, len: usize) -> Vec<Self::Entry>;
    fn combination(columns: &[Self], lanes: usize, weights: &Self) -> Self;
    fn cyclic(&self, other: &Self) -> Self;
}

impl Entries for Mod2 {
    type Entry = bool;

    fn random(len: usize, rng: &mut dyn Rng) -> Self {
        Self(Plane(Plane::ones(len).0.map(|used| {
            if used == 0 { 0 } else { used & rng.next_u64() }
        })))
    }

    fn of(entries: &[bool]) -> Self {
        Self(Plane::of(entries, |bit| bit))
    }

    fn entries(&self, len: usize) -> Vec<bool> {
        (0..len).map(|place| self.0.bit(place)).collect()
    }

    fn combination(columns: &[Self], lanes: usize, weights: &Self) -> Self {
        products::combination(columns, lanes, weights)
    }

    fn cyclic(&self, other: &Self) -> Self {
        products::cyclic(self, other)
    }
}

impl Entries for Mod3 {
    type Entry = Trit;

    /// A place that is set in both planes is drawn again.
    fn random(len: usize, rng: &mut dyn Rng) -> Self {
        let (mut ones, mut twos) = (Plane::ones(len), Plane::ones(len));
        for (ones, twos) in ones.0.iter_mut().zip(&mut twos.0) {
            while *ones & *twos != 0 {
                let settled = !(*ones & *twos);
                *ones &= settled | rng.next_u64();
                *twos &= settled | rng.next_u64();
            }
        }
        Self { ones, twos }
    }

    fn of(entries: &[Trit]) -> Self {
        let [ones, twos] = [1, 2].map(|value| Plane::of(entries, |trit| trit.value() == value));
        Self { ones, twos }
    }

    fn entries(&self, len: usize) -> Vec<Trit> {
        (0..len)
            .map(|place| {
                Trit::new(u8::from(self.ones.bit(place)) + 2 * u8::from(self.twos.bit(place)))
            })
            .collect()
    }

    fn combination(columns: &[Self], lanes: usize, weights: &Self) -> Self {
        products::combination(columns, lanes, weights)
    }

    fn cyclic(&self, other: &Self) -> Self {
        products::cyclic(self, other)
    }
}
