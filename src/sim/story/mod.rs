//! A run as a story: both worlds in words, aligned row by row. `explain`, Mermaid and HTML draw it.

mod actor;
mod chapter;
mod line;
mod rows;

pub use actor::Actor;
pub use chapter::{Chapter, Picture, PicturedSimulator, View};
pub use line::{Caption, Detail, Line, Weight};
pub use rows::{Placed, Row, align, round_title};
