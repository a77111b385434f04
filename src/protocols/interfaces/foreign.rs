//! What passes to and from a program that is not ours.

use super::places::Stage;
use crate::uc::{Cost, PartyId};

/// A program has died or hung over what its peers did.
#[derive(Clone, Debug)]
pub struct Crash {
    /// What it did, to follow its name.
    pub what: String,
    /// The same for crashes at one place, whatever the values.
    pub site: String,
}

impl Crash {
    /// The `site` of one that has not answered in time.
    pub const HANG: &str = "hang";

    pub fn is_a_hang(&self) -> bool {
        self.site == Self::HANG
    }
}

/// What one party's MP-SPDZ machine toward one peer says that it sent.
#[derive(Clone, Debug)]
pub struct Usage {
    pub party: PartyId,
    pub stages: Vec<(Stage, Cost)>,
    /// The part of all that which went into preprocessing.
    pub preprocessing: Cost,
    /// Its warning that it is insecure.
    pub warning: Option<String>,
}
