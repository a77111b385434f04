//! Oblivious transfer against passive parties, as pure message-in, message-out steps.

pub mod base;
pub mod digits;
pub mod extension;

#[cfg(test)]
mod tests;
