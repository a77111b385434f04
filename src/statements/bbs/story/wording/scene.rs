//! An event, with the actors at its two ends.

use crate::{
    sim::{story::Actor, terms::World},
    statements::bbs::{story::cast::Cast, trace::Event},
};

pub struct Scene<'a> {
    pub cast: Cast<'a>,
    pub event: &'a Event,
    pub from: Actor,
    pub to: Actor,
}

impl Scene<'_> {
    /// `real` or `ideal`, whichever this world is.
    pub fn either<T>(&self, real: T, ideal: T) -> T {
        match self.cast.world {
            World::Real => real,
            World::Ideal => ideal,
        }
    }
}
