//! What the corrupt parties hold after setup.

use crate::{
    protocols::{
        interfaces::{SetupInput, TupleFn},
        prep::Store,
    },
    uc::ByParty,
};
use blstrs::G2Projective;
use std::sync::Arc;

/// Over F_Prep there are only the public key and the tuples.
#[derive(Clone)]
pub struct Corruption {
    pub public_key: G2Projective,
    /// pk_1 to pk_n.
    pub public_shares: Vec<G2Projective>,
    /// What they gave setup.
    pub inputs: ByParty<SetupInput>,
    /// What they expanded from the keys that they got.
    pub stores: Arc<ByParty<Store>>,
    pub tuples: TupleFn,
}
