//! Silent authenticated triples for two parties, after Rieder's *Silentium*. docs/triples-protocol.md
//! says where it departs from the seed generation of BBS+, whose steps and numbers it keeps.
//!
//! x = ⟨a, e⟩ and y = ⟨a, f⟩ for noise e and f that nobody knows. Trees share e, f and e·f, and each
//! has a second lane for the MAC.

pub mod adder;
mod batch;
pub mod equation;
mod helpers;
pub mod openings;
mod order;
pub mod payloads;
mod rules;
pub mod seeds;
mod trees;

use super::seedgen::Pair;
use crate::uc::Abort;
pub use batch::{Batch, Share};
use blstrs::Scalar;
pub use helpers::{Factors, Helpers, Native, WRONG_OPENING, shapes};
pub use order::{Extras, Order};
pub use rules::TripleRules;
pub use trees::{Lanes, Secrets, Tree, Vector};

/// One party's side of F_Triples, with its share of the MAC key.
pub async fn run(
    pair: Pair<'_>,
    helpers: &impl Helpers,
    rules: &TripleRules,
    order: &Order,
    key_share: &Scalar,
) -> Result<Batch, Abort> {
    let (seeds, bound) = seeds::generate(pair, helpers, rules, key_share).await?;
    let mut batch = seeds.expand(order, key_share);
    if order.spent() > 0 {
        let opened = openings::open(pair, helpers, &bound, order, &batch).await?;
        opened.spend(&mut batch, rules);
    }
    Ok(batch)
}
