//! Views of results: terminal, JSON, JUnit, Mermaid, HTML, CSV and SVG.

mod actor;
pub mod bench;
mod entry;
pub mod explain;
pub mod html;
pub mod json;
pub mod junit;
mod line;
pub mod mermaid;
pub mod messages;
mod plot;
pub mod seedgen;
mod setting;
mod story;
pub mod terminal;
pub mod text;
mod wording;

pub use entry::{Entry, EntryResult};
