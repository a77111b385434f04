//! How a simulator reads a corrupt party's oblivious transfers off its messages. The statements about
//! OT share this with seed generation's simulator.

pub mod base;
pub mod silent;
pub mod softspoken;
