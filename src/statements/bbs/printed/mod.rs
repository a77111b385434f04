//! The ideal world of Theorem 1 as the paper prints it: F_tsig of appendix H and the simulator of
//! appendix I. It is here to show where the worlds differ, not to be relied on.

mod s1;
mod tsig;

pub use s1::PrintedS1;
pub use tsig::PrintedTsig;
