//! Linear algebra over a field.

use blstrs::Scalar;
use ff::Field;
use std::collections::BTreeMap;

/// A subspace, by its basis in reduced row echelon form, which is unique.
#[derive(Clone, Default, PartialEq)]
pub struct Span<F = Scalar>(BTreeMap<usize, Vec<F>>);

impl<F: Field> Span<F> {
    /// A random vector of a larger space lies in this one with probability 1/p, so the first
    /// sample that adds nothing ends the search.
    pub fn of(mut sample: impl FnMut(u64) -> Vec<F>) -> Self {
        let mut span = Self::default();
        while span.extend(sample(span.0.len() as u64)) {}
        span
    }

    pub fn rank(&self) -> usize {
        self.0.len()
    }

    pub fn contains(&self, vector: Vec<F>) -> bool {
        self.reduce(vector)
            .iter()
            .all(|entry| entry.is_zero_vartime())
    }

    /// Says whether the space has grown.
    pub fn extend(&mut self, vector: Vec<F>) -> bool {
        let mut vector = self.reduce(vector);
        let Some(pivot) = vector.iter().position(|entry| !entry.is_zero_vartime()) else {
            return false;
        };
        let inverse = vector[pivot].invert().expect("the pivot is not zero");
        vector.iter_mut().for_each(|entry| *entry *= inverse);
        self.0
            .values_mut()
            .for_each(|row| eliminate(row, pivot, &vector));
        self.0.insert(pivot, vector);
        true
    }

    fn reduce(&self, mut vector: Vec<F>) -> Vec<F> {
        self.0
            .iter()
            .for_each(|(&pivot, row)| eliminate(&mut vector, pivot, row));
        vector
    }
}

fn eliminate<F: Field>(row: &mut [F], pivot: usize, by: &[F]) {
    let factor = row[pivot];
    for (entry, other) in row
        .iter_mut()
        .zip(by)
        .filter(|(_, other)| **other != F::ZERO)
    {
        *entry -= factor * other;
    }
}
