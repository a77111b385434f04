//! Generic distinguishers on an adversary's view. They look for relations that hold in every run, and
//! know nothing of how any flaw would leak. docs/secrecy.md says what they cannot see.

pub mod binding;
pub mod field;
pub mod fresh;
pub mod queries;
pub mod sample;
pub mod xor;
