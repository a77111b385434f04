//! A run as a story: both worlds in words, aligned row by row. `explain`, Mermaid and HTML draw it.

mod column;
mod placed;
mod stages;
pub mod views;

use super::{
    line::{Line, Weight},
    wording,
};
use crate::sim::run::{Report, WorldRecord};
use column::Column;
use placed::Placed;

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

pub fn rows(report: &Report) -> Vec<Row> {
    let column = |record: &WorldRecord| {
        let cast = report.cast(record);
        let marked = report
            .headline()
            .and_then(|violation| violation.events[record.world as usize]);
        let remarks = record
            .testimony
            .remarks
            .iter()
            .map(|remark| (remark.before[0], remark));
        Column::of(cast, record.trace.events(), remarks, |index, event| {
            Some(Line {
                marked: marked == Some(index),
                ..wording::line(cast, event)?
            })
        })
    };
    align(
        &column(&report.real),
        &report.ideal.as_ref().map(column).unwrap_or_default(),
    )
}

/// With every stage folded.
pub fn outline(report: &Report) -> impl Iterator<Item = Row> + use<> {
    rows(report)
        .into_iter()
        .filter(|row| row.weight() > Weight::Routine)
}

fn align(real: &[Placed], ideal: &[Placed]) -> Vec<Row> {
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
