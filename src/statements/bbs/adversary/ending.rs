//! What a distinguisher is given.

use super::view::View;
use crate::{
    sim::view::SetupView,
    statements::bbs::{terms::Layer, trace::Trace},
};

/// All that the environment has seen when a world's run is over.
pub struct Ending<'a> {
    pub statement: Layer,
    pub setup: SetupView,
    /// `None` if nobody has got as far as signing.
    pub signing: Option<&'a View>,
    /// Only the honest parties' outputs are read from it.
    pub trace: &'a Trace,
}
