//! A run as a story: both worlds in words, aligned row by row. `explain`, Mermaid and HTML draw it.

mod actor;
mod chapter;
mod line;
mod rows;

pub use actor::{Actor, Role};
pub use chapter::{Chapter, Definition, Picture, PicturedSimulator, View};
pub use line::{Caption, Detail, Line, Weight, abridged};
pub use rows::{Placed, Row, align, round_title};
