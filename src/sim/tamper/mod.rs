//! Tampering: changes to the bytes of a message, by its named fields.

mod action;
pub mod edit;
mod file;
mod read;
mod tamperer;

pub use action::{Tamper, Tampering};
pub use file::{How, Moment, TamperFile};
pub use read::{on_a_tag, place_of};
pub use tamperer::Tamperer;
