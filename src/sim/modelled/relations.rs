//! Finds the affine relations that hold among some values in every run.

use crate::crypto::Trit;
use blstrs::Scalar;
use ff::Field;

/// A field to do linear algebra in.
pub trait Coefficient: Copy + PartialEq {
    const NOUGHT: Self;
    const UNIT: Self;

    fn minus_product(self, a: Self, b: Self) -> Self;
    /// The inverse of an element that is not zero.
    fn inverse(self) -> Self;

    fn times(self, other: Self) -> Self {
        Self::NOUGHT.minus_product(Self::NOUGHT.minus_product(self, other), Self::UNIT)
    }
}

impl Coefficient for Scalar {
    const NOUGHT: Self = Self::ZERO;
    const UNIT: Self = Self::ONE;

    fn minus_product(self, a: Self, b: Self) -> Self {
        self - a * b
    }

    fn inverse(self) -> Self {
        self.invert().expect("a pivot is not zero")
    }
}

impl Coefficient for bool {
    const NOUGHT: Self = false;
    const UNIT: Self = true;

    fn minus_product(self, a: Self, b: Self) -> Self {
        self ^ (a & b)
    }

    fn inverse(self) -> Self {
        self
    }
}

impl Coefficient for Trit {
    const NOUGHT: Self = Self::new(0);
    const UNIT: Self = Self::new(1);

    fn minus_product(self, a: Self, b: Self) -> Self {
        self - a * b
    }

    fn inverse(self) -> Self {
        self
    }
}

/// The sum of `weights[i] · values[i]` is the same in every run.
pub struct Relation<T> {
    /// By column. None is zero.
    pub weights: Vec<(usize, T)>,
    first_run: Vec<T>,
}

impl<T: Coefficient> Relation<T> {
    /// `value` gives a column's value in some other run, if that run has it.
    pub fn holds(&self, value: impl Fn(usize) -> Option<T>) -> bool {
        let mut terms = self.weights.iter().zip(&self.first_run);
        let sum = terms.try_fold(T::NOUGHT, |sum, (&(column, weight), &first)| {
            Some(sum.minus_product(weight, value(column)?.minus_product(first, T::UNIT)))
        });
        sum == Some(T::NOUGHT)
    }
}

/// One relation for each column that the earlier ones determine. A column has one value for each run.
pub fn find<T: Coefficient>(columns: &[Vec<T>]) -> Vec<Relation<T>> {
    // A row is a column's changes from the first run, followed by the weights of the columns that it sums.
    let mut basis: Vec<(usize, Vec<T>)> = Vec::new();
    let mut relations = Vec::new();
    for (index, column) in columns.iter().enumerate() {
        let changes = column
            .iter()
            .map(|value| value.minus_product(column[0], T::UNIT));
        let weights =
            (0..columns.len()).map(|other| if other == index { T::UNIT } else { T::NOUGHT });
        let mut row: Vec<T> = changes.chain(weights).collect();
        for (pivot, earlier) in &basis {
            let factor = row[*pivot];
            row.iter_mut()
                .zip(earlier)
                .for_each(|(own, &theirs)| *own = own.minus_product(factor, theirs));
        }
        let (changes, weights) = row.split_at(column.len());
        if let Some(pivot) = changes.iter().position(|&change| change != T::NOUGHT) {
            let scale = row[pivot].inverse();
            basis.push((pivot, row.iter().map(|value| value.times(scale)).collect()));
        } else {
            let weights: Vec<_> = weights
                .iter()
                .copied()
                .enumerate()
                .filter(|&(_, weight)| weight != T::NOUGHT)
                .collect();
            let first_run = weights
                .iter()
                .map(|&(other, _)| columns[other][0])
                .collect();
            relations.push(Relation { weights, first_run });
        }
    }
    relations
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_relation_holds_in_new_runs_of_the_same_kind_and_in_no_others() {
        let run = |x: u64, y: u64| [x, y, 3 * x + 7].map(Scalar::from);
        let runs = [run(1, 5), run(2, 3), run(8, 1), run(4, 4)];
        let columns = [0, 1, 2].map(|column| runs.iter().map(|run| run[column]).collect());
        let [relation] = &find(&columns)[..] else {
            panic!("there is one relation")
        };
        assert_eq!(relation.weights, [(0, -Scalar::from(3)), (2, Scalar::ONE)]);
        assert!(relation.holds(|column| Some(run(90, 11)[column])));
        assert!(!relation.holds(|column| Some(Scalar::from(column as u64))));
        assert!(!relation.holds(|_| None));
    }
}
