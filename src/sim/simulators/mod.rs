//! The simulators of Theorems 1 and 2, as running code.

pub mod s1;
pub mod s2;

use super::{adversary::Envelope, trace::Trace};
use crate::{
    crypto::bbs::{Message, Signature},
    functionalities::tsig::Adversarial,
    uc::{Admitted, Fault, PartyId},
};

/// Stands between F_tsig and the adversary. Of the functionality it gets only [`Adversarial`].
pub trait Simulator {
    /// F_tsig admitted an honest party's request.
    fn sign(
        &mut self,
        tsig: Adversarial<'_>,
        trace: &mut Trace,
        party: PartyId,
        request: Admitted,
        message: &Message,
    ) -> Result<(), Fault>;

    /// The adversary's message to what it takes for the honest party `to`.
    fn inject(&mut self, trace: &mut Trace, to: PartyId, envelope: Envelope) -> Result<(), Fault>;

    fn end_round(&mut self, tsig: Adversarial<'_>, trace: &mut Trace) -> Result<(), Fault>;

    fn restart(&mut self, party: PartyId) -> Result<(), Fault>;

    /// Someone asked F_tsig to verify this.
    fn verify(&mut self, trace: &mut Trace, message: &Message, signature: &Signature);
}
