//! The parameters that the statements share.

use crate::{
    crypto::silent::{Params, Security},
    model::{Parameter, Session},
};
use itertools::Itertools;

pub const PRESET: Parameter = Parameter::choice("preset", &["default", "paper"]).unsearched();
/// Where the trees' OTs come from: F_pads, or F_ROT and flips.
pub const BASE: Parameter = Parameter::choice("base", &["direct", "extended"]);
pub const MESSAGES: Parameter = Parameter::choice("messages", &["2", "4"]);
pub const SECURITY: Parameter = Parameter::choice("security", &["malicious", "passive"]).costly();

pub const LENGTH: Parameter = size("length");
pub const TRANSFERS: Parameter = size("transfers");

const fn size(name: &'static str) -> Parameter {
    Parameter::new(name, 40, 1 << 15).measured_up_to(Params::MOST)
}

/// A verdict takes hundreds of runs, so a batch up to this size gets few and small trees.
const LARGEST_TOY: usize = 256;

/// The parameters for the statement's `size`, and their security in a few words.
pub fn params(session: &Session, size: Parameter) -> Result<(Params, &'static str), String> {
    let outputs = session.get(size);
    if session.has(PRESET, "paper") {
        let row = Params::PAPER.into_iter().find(|row| row.outputs == outputs);
        let sizes = Params::PAPER.iter().map(|row| row.outputs).join(", ");
        let refusal = format!(
            "with the preset `paper`, `{}` must be one of {sizes}, not {outputs}",
            size.name
        );
        Ok((row.ok_or(refusal)?, "the paper's parameters"))
    } else if outputs <= LARGEST_TOY {
        Ok((Params::toy(outputs), "insecure toy parameters"))
    } else {
        Ok((Params::new(outputs), "118 bits, conjectured"))
    }
}

pub fn security(session: &Session) -> Security {
    if session.has(SECURITY, "passive") {
        Security::Passive
    } else {
        Security::Malicious
    }
}

/// Whether the receiver sends the challenge. Otherwise it is hashed, or there is none.
pub fn is_interactive(session: &Session) -> bool {
    session.has(MESSAGES, "4") && security(session) == Security::Malicious
}
