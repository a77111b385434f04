//! What a run of seed generation cost, beside the paper's formulas.

mod estimates;
mod figures;
pub mod prediction;
mod run;
mod tables;

pub use estimates::{Interactive, Setting};
pub use figures::Figure;
pub use run::{Document, Run, Signed};
