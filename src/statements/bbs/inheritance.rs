//! What a session takes over from the earlier ones of the same world.

use crate::{protocols::interfaces::KeyShare, sim::view::SetupMessage, uc::ByParty};
use std::rc::Rc;

#[derive(Clone, Default)]
pub struct Inheritance {
    /// If it keeps a key.
    pub key: KeptKey,
    /// For each earlier session, what the corrupt parties sent and got in its setup.
    pub messages: Vec<Vec<Rc<SetupMessage>>>,
}

#[derive(Clone, Default)]
pub struct KeptKey {
    /// In the ideal world, these are the simulator's dummies.
    pub honest: ByParty<KeyShare>,
    pub corrupt: ByParty<KeyShare>,
    /// Whether every party got its share from a key generation with no lie in it.
    pub is_sound: bool,
    /// Whether the setup of the session that it is taken from has aborted.
    pub after_abort: bool,
}
