//! Each claim "π realises F" that is built in, and the catalogue that takes further ones.

pub mod bbs;
pub mod black_box;
pub mod catalogue;
pub mod coin_toss;
pub mod commitment;
pub mod corpus;
pub mod exercise;
pub mod extraction;
pub mod moduli;
pub mod ot;
pub mod silent;
pub mod transfers;
pub mod triples;
