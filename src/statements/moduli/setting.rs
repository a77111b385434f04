//! The parameters that several of the statements have.

use crate::{
    model::{Parameter, Session},
    protocols::moduli::circuits::Function,
};
use strum::VariantNames;

/// Later work weakens one of the constructions, so no report gives a number of bits.
pub const PASSIVE_LABEL: &str = "passive, the paper's parameters";

pub const FUNCTION: Parameter =
    Parameter::choice("function", Function::VARIANTS).searched_throughout();
pub const BOX: Parameter = Parameter::choice("box", &["strict", "relaxed"]);
pub const CORRELATIONS: Parameter = Parameter::choice("correlations", &["dealer", "ot"]).costly();

pub fn function(session: &Session) -> Function {
    session
        .choice(FUNCTION)
        .parse()
        .expect("the choices are the functions' names")
}

/// Whether the box lets a corrupt party add errors.
pub fn is_relaxed(session: &Session) -> bool {
    session.has(BOX, "relaxed")
}

pub fn has_a_dealer(session: &Session) -> bool {
    session.has(CORRELATIONS, "dealer")
}

/// Titles with their numbers.
pub fn figures<const N: usize>(
    titles: [&'static str; N],
    numbers: [usize; N],
) -> Vec<(&'static str, u64)> {
    titles
        .into_iter()
        .zip(numbers.map(|number| number as u64))
        .collect()
}
