//! The MP-SPDZ engine: a party's end of the programs in mpc/.

mod call;
mod control;
mod mascot;
mod semi;

use super::backend::MpcProtocol;
use crate::protocols::interfaces::{Session, Stage};
use blstrs::Scalar;
pub use call::{CHECK_FAILURE, MAC_FAILURE, OFFSETS, PRF_KEY};
pub use control::CONTROL_GAPS;
pub(super) use mascot::Mascot;
use num_bigint::BigUint;
pub use semi::SIGNS;
pub(super) use semi::Semi;

/// The steps that the programs' timers 1, 2 and 3 measure.
pub const TIMED_STAGES: [Stage; 3] = [Stage::Positions, Stage::Tree, Stage::Payloads];

pub fn source(protocol: MpcProtocol) -> &'static str {
    match protocol {
        MpcProtocol::Semi => include_str!("../../../../mpc/seedgen_semi.mpc"),
        MpcProtocol::Mascot => include_str!("../../../../mpc/seedgen_mascot.mpc"),
    }
}

/// The programs' arguments: terms, factors and depth.
pub fn arguments(session: &Session) -> [usize; 3] {
    let terms = session.pcg.terms();
    [terms, 1 + session.oles() * terms, session.pcg.depth()]
}

/// The scalar field's order, in decimal.
pub fn prime() -> String {
    BigUint::from_bytes_le(&Scalar::char()).to_string()
}
