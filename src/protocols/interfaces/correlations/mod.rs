//! Where the slots come from: a PCG (Construction 2) or a PCF (Construction 6). F_Setup, π_Prep and S2
//! know only this interface.

mod columns;
mod interface;
mod pcf;
mod pcg;
mod shares;

use super::session::{Primitive, Session};
pub use columns::Columns;
pub use interface::{Correlations, Holding};

pub fn correlations(session: &Session) -> &'static dyn Correlations {
    match session.preprocessing {
        Primitive::Pcg => &pcg::Pcg,
        Primitive::Pcf => &pcf::Pcf,
    }
}
pub use shares::{Correlation, PeerColumns};
