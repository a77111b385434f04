//! A black box's messages: the fields in them, and the changes that an adversary can make.

pub mod curve;
pub mod edit;
pub mod kind;
pub mod message;
#[cfg(test)]
mod tests;
pub mod tree;
