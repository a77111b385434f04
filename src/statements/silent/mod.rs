//! The statements about silent VOLE, OT and non-interactive computation. P1 is the sender, and P2 the
//! receiver. Each is a [`Layer`](layer::Layer) on the same trees.

mod attacks;
mod chosen;
mod exchange;
mod flaws;
mod from_vole;
mod layer;
mod nisc;
mod random;
mod scalars;
mod setting;
mod trees;
mod vole;

pub use chosen::ChosenOts;
pub use from_vole::OtFromVole;
pub use layer::Silent;
pub use nisc::Nisc;
pub use random::RandomOts;
pub use scalars::ScalarVole;
pub use trees::Trees;
pub use vole::SubfieldVole;
