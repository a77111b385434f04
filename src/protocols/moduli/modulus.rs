//! What the two moduli have in common, and how a shared vector passes from one to the other.

use crate::{
    crypto::{
        codec::bits_of_trits,
        fields::Writer,
        planes::{Bits, Entries, Mod2, Mod3, Trits, Vector},
    },
    model::{Coins, Data, Trit, inner::Parts, message},
};
use itertools::izip;
use std::ops::{Deref, Sub};

pub type Other<M> = Vector<<M as Modulus>::Other>;

pub trait Modulus: Entries {
    type Other: Modulus;
    type List: Data + From<Vec<Self::Entry>> + Deref<Target = [Self::Entry]>;

    const RADIX: u8;
    /// How many vectors [`Self::hints`] gives.
    const HINTS: usize;
    const ONE: Self::Entry;

    /// The same numbers, reduced by the other modulus.
    fn converted(value: Vector<Self>) -> Other<Self>;

    /// What the parties need shares of, to convert a vector that they open under this mask.
    fn hints(mask: Vector<Self>) -> Vec<Other<Self>>;

    /// A share of the converted vector, from shares of the hints. Only the first party adds constants.
    fn convert(opened: Vector<Self>, hints: &[Other<Self>], is_first: bool) -> Other<Self>;

    /// What a vector takes on the wire.
    fn bits(len: usize) -> usize;

    fn list(digits: &mut Digits) -> &mut Vec<Self::Entry>;
}

impl Modulus for Mod2 {
    type Other = Mod3;
    type List = Vec<bool>;

    const RADIX: u8 = 2;
    const HINTS: usize = 1;
    const ONE: bool = true;

    fn converted(value: Bits) -> Trits {
        value.lifted()
    }

    fn hints(mask: Bits) -> Vec<Trits> {
        vec![mask.lifted()]
    }

    /// The bit is the mask's r where 0 was opened, and 1 − r = 1 + 2r elsewhere.
    fn convert(opened: Bits, hints: &[Trits], is_first: bool) -> Trits {
        let (opened, r) = (opened.lifted(), hints[0]);
        constant(opened, is_first) + r + opened * r
    }

    fn bits(len: usize) -> usize {
        len
    }

    fn list(digits: &mut Digits) -> &mut Vec<bool> {
        &mut digits.bits
    }
}

impl Modulus for Mod3 {
    type Other = Mod2;
    type List = Vec<Trit>;

    const RADIX: u8 = 3;
    const HINTS: usize = 2;
    const ONE: Trit = Trit::new(1);

    fn converted(value: Trits) -> Bits {
        value.places()[1]
    }

    fn hints(mask: Trits) -> Vec<Bits> {
        let [is_zero, is_one, _] = mask.places();
        vec![is_one, is_zero]
    }

    /// The trit is 1 where the mask is one less than what was opened.
    fn convert(opened: Trits, hints: &[Bits], is_first: bool) -> Bits {
        let (is_one, is_zero) = (hints[0], hints[1]);
        let is_two = constant(Bits::ones(opened.len()), is_first) + is_one + is_zero;
        let [zeros, ones, twos] = opened.places();
        zeros * is_two + ones * is_zero + twos * is_one
    }

    fn bits(len: usize) -> usize {
        bits_of_trits(len)
    }

    fn list(digits: &mut Digits) -> &mut Vec<Trit> {
        &mut digits.trits
    }
}

/// A party's share of a public value.
pub fn constant<M: Modulus>(value: Vector<M>, is_first: bool) -> Vector<M> {
    if is_first {
        value
    } else {
        Vector::zero(value.len())
    }
}

pub fn unit<M: Modulus>(len: usize, place: usize) -> Vector<M> {
    let mut entries = vec![M::Entry::default(); len];
    entries[place] = M::ONE;
    Vector::of(&entries)
}

/// The bits that an affine map takes to `value`, if only one vector does. The attacks end in this.
pub fn solve<M: Modulus>(len: usize, map: impl Fn(Bits) -> Vector<M>, value: Vector<M>) -> Bits {
    /// A sum of the map's columns, and the weights that make it.
    type Row<M> = [Vector<M>; 2];

    let reduced = |basis: &[(usize, Row<M>)], [mut sum, mut weights]: Row<M>| {
        for (pivot, [earlier_sum, earlier_weights]) in basis {
            weights = weights - earlier_weights.scaled(&sum, *pivot);
            sum = sum - earlier_sum.scaled(&sum, *pivot);
        }
        [sum, weights]
    };
    let nonzero = |vector: Vector<M>| {
        vector
            .entries()
            .into_iter()
            .map(|entry| entry != M::Entry::default())
    };
    let (offset, mut basis) = (map(Bits::zero(len)), Vec::new());
    for place in 0..len {
        let row = reduced(&basis, [map(unit(len, place)) - offset, unit(len, place)]);
        if let Some(pivot) = nonzero(row[0]).position(|is_nonzero| is_nonzero) {
            // Under both moduli, every number but zero is its own inverse.
            basis.push((pivot, row.map(|part| part.scaled(&row[0], pivot))));
        }
    }
    let [_, weights] = reduced(&basis, [value - offset, Vector::zero(len)]);
    Bits::of(&nonzero(weights).collect::<Vec<_>>())
}

impl<M: Modulus> Data for Vector<M> {
    fn put(&self, out: &mut Writer) {
        M::List::from(self.entries()).put(out);
    }

    fn take(parts: &mut Parts<'_>) -> Option<Self> {
        M::List::take(parts)
            .filter(|list| list.len() <= Self::LONGEST)
            .map(|list| Self::of(&list))
    }
}

message! {
    /// A queue of vectors for each modulus. Whoever takes one knows how long it is.
    #[derive(Debug, Default, PartialEq)]
    pub struct Digits {
        pub bits: Vec<bool>,
        pub trits: Vec<Trit>,
    }
}

impl Digits {
    pub fn push<M: Modulus>(&mut self, vector: Vector<M>) {
        M::list(self).extend(vector.entries());
    }

    /// # Panics
    /// If too few entries are left.
    pub fn take<M: Modulus>(&mut self, len: usize) -> Vector<M> {
        Vector::of(M::list(self).drain(..len).as_slice())
    }

    /// For errors, of which a list need not spell out the last zeros.
    pub fn take_or_zero<M: Modulus>(&mut self, len: usize) -> Vector<M> {
        let list = M::list(self);
        list.resize(list.len().max(len), M::Entry::default());
        self.take(len)
    }

    pub fn zero(bits: usize, trits: usize) -> Self {
        Self {
            bits: vec![false; bits],
            trits: vec![Trit::default(); trits],
        }
    }

    /// Two random shares.
    pub fn split(&self, coins: &mut Coins) -> [Self; 2] {
        let first = Self {
            bits: self.bits.iter().map(|_| coins.bit()).collect(),
            trits: self.trits.iter().map(|_| coins.trit()).collect(),
        };
        let second = self - &first;
        [first, second]
    }
}

impl<M: Modulus> From<Vector<M>> for Digits {
    fn from(vector: Vector<M>) -> Self {
        let mut digits = Self::default();
        digits.push(vector);
        digits
    }
}

impl Sub for &Digits {
    type Output = Digits;

    fn sub(self, other: Self) -> Digits {
        Digits {
            bits: izip!(&self.bits, &other.bits).map(|(a, b)| a ^ b).collect(),
            trits: izip!(&self.trits, &other.trits)
                .map(|(&a, &b)| a - b)
                .collect(),
        }
    }
}
