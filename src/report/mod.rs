//! Views of results: terminal, JSON, JUnit, Mermaid, SVG, TikZ and HTML. They name no protocol.

mod entry;
pub mod explain;
pub mod figure;
pub mod html;
pub mod json;
pub mod junit;
pub mod mermaid;
pub mod messages;
pub mod terminal;
pub mod text;

pub use entry::{Entry, EntryResult};
