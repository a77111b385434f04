//! What is left of one world's run.

use super::{fits::Fit, testimony::Testimony};
use crate::{
    sim::{
        adversary::{Corruption, View, setup::Recollection},
        trace::Trace,
    },
    uc::TupleFn,
};

/// One world's run.
pub struct Played {
    pub trace: Trace,
    /// `None` if no honest party got through setup.
    pub corruption: Option<Corruption>,
    /// The function Tuple that F_Prep was given, if the world has an F_Prep.
    pub tuple_function: Option<TupleFn>,
    /// The adversary's last view, if there was any signing.
    pub view: Option<View>,
    /// What the adversary was to do and could not.
    pub complaints: Vec<String>,
    pub recollection: Recollection,
    pub testimony: Testimony,
    pub fits: Vec<Fit>,
    /// Whether every party has its share of a key that was made with no lie.
    pub has_sound_key: bool,
}
