//! One session of a run, as a story.

use super::{actor::Actor, line::Weight, rows::Row};
use serde::Serialize;

pub struct Chapter {
    pub name: String,
    /// `None` if the scenario has only one session.
    pub title: Option<String>,
    /// Where its worlds part, or else its first violation.
    pub headline: Option<String>,
    /// For each world that has run, its actors from left to right.
    pub lifelines: Vec<Vec<Actor>>,
    /// Likewise, one for each world.
    pub pictures: Vec<Picture>,
    pub everything: Vec<Row>,
    /// From the adversary's own record. Like `compared`, it has the real world's actors on both sides.
    pub adversary: Option<View>,
    /// What the environment compares.
    pub compared: Option<View>,
    /// The fields that are worth their space in a terminal. The page shows all.
    pub in_words: &'static [&'static str],
}

pub struct View {
    pub rows: Vec<Row>,
    /// What a reader must know about them, in sentences.
    pub legend: String,
}

/// What a box does.
pub struct Definition {
    pub name: &'static str,
    /// Sentences, or a script's function. Its lines are not wrapped.
    pub text: String,
}

/// Who runs what, and who trusts which box.
#[derive(Default, Serialize)]
pub struct Picture {
    pub protocols: Vec<String>,
    pub boxes: Vec<&'static str>,
    /// The outermost first.
    pub simulators: Vec<PicturedSimulator>,
}

#[derive(Serialize)]
pub struct PicturedSimulator {
    pub name: String,
    pub job: &'static str,
    /// The hybrids that it acts as.
    pub plays: Vec<&'static str>,
}

impl Chapter {
    /// With every stage folded.
    pub fn outline(&self) -> impl Iterator<Item = &Row> {
        (self.everything.iter()).filter(|row| row.weight() > Weight::Routine)
    }
}
