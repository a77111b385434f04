//! Random OTs in one direction: from public keys, and by extension.

mod base;
mod boxes;
mod softspoken;

pub use base::BaseOt;
pub use boxes::{BASE_SENDER, FPads, FRot, Ots, TRANSFERS, roles};
pub use softspoken::SoftSpoken;
