//! Both worlds' lines, side by side.

use super::line::{Line, Weight};

pub struct Row {
    pub round: u64,
    /// In the real and in the ideal world.
    pub lines: [Option<Line>; 2],
}

impl Row {
    pub fn weight(&self) -> Weight {
        self.lines
            .iter()
            .flatten()
            .map(|line| line.weight)
            .max()
            .unwrap_or(Weight::Routine)
    }
}

/// A line with its place in the run.
pub struct Placed<A> {
    pub round: u64,
    pub step: Option<usize>,
    /// Equal for lines that stand for the same thing in both worlds.
    pub anchor: Option<A>,
    pub line: Line,
}

impl<A: PartialEq> Placed<A> {
    fn matches(&self, other: &Self) -> bool {
        self.anchor.is_some() && self.anchor == other.anchor && self.step == other.step
    }
}

pub fn align<A: PartialEq>(real: &[Placed<A>], ideal: &[Placed<A>]) -> Vec<Row> {
    let mut rest = [real, ideal];
    let mut rows = Vec::new();
    while let Some(round) = rest
        .iter()
        .filter_map(|side| side.first())
        .map(|placed| placed.round)
        .min()
    {
        let [real, ideal] =
            rest.map(|side| &side[..side.partition_point(|placed| placed.round == round)]);

        // Up to the next event that both worlds have in this round, and then that event.
        let common = real.iter().enumerate().find_map(|(index, placed)| {
            Some([index, ideal.iter().position(|other| placed.matches(other))?])
        });
        let taken = match common {
            Some([0, 0]) => [1, 1],
            Some(before) => before,
            None => [real.len(), ideal.len()],
        };
        for index in 0..taken[0].max(taken[1]) {
            let lines = [0, 1].map(|side| {
                rest[side][..taken[side]]
                    .get(index)
                    .map(|placed| placed.line.clone())
            });
            rows.push(Row { round, lines });
        }
        rest = [0, 1].map(|side| &rest[side][taken[side]..]);
    }
    rows
}

pub fn round_title(round: u64) -> String {
    if round == 0 {
        "Setup".into()
    } else {
        format!("Round {round}")
    }
}
