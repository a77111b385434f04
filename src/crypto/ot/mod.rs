//! Oblivious transfer and what is built from it, against active parties. These are the computations
//! of each side; protocols/seedgen/native sends the messages and acts on the checks.

pub mod base;
pub mod digits;
pub mod extension;
pub mod punctured;
pub mod random;
pub mod softspoken;

#[cfg(test)]
mod tests;
