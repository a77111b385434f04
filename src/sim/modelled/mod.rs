//! Runs any statement that is written with [`crate::model`].

mod account;
mod adversary;
mod case;
mod facts;
mod family;
mod file;
mod relations;
mod search;
mod seen;
mod story;
mod trial;
mod values;
mod world;

pub use family::Modelled;
