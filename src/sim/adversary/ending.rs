//! What a distinguisher is given.

use super::{setup_view::SetupView, view::View};
use crate::sim::{terms::Statement, trace::Trace};

/// All that the environment has seen when a world's run is over.
pub struct Ending<'a> {
    pub statement: Statement,
    pub setup: SetupView,
    /// `None` if nobody has got as far as signing.
    pub signing: Option<&'a View>,
    /// Only the honest parties' outputs are read from it.
    pub trace: &'a Trace,
}
