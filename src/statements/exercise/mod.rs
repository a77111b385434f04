//! Exercises: a folder with a task, a starting point and a goal. docs/exercises.md has the format.

mod folder;
mod marking;

pub use folder::{Exercise, RULES, TASK, built_in};
pub use marking::{Mark, Refutation};
