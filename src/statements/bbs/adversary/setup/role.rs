//! What the adversary is until setup is over.

use super::setup_log::SetupLog;
use crate::{
    protocols::interfaces::{Body, Frame},
    statements::bbs::adversary::{corruption::Corruption, strategy::Adversary},
    uc::{Fault, Seat},
};
use blstrs::G2Projective;

pub trait SetupAdversary {
    fn receive(&mut self, frame: Frame, seat: &mut dyn Seat<Body>) -> Result<(), Fault>;

    fn last_move(
        &mut self,
        seat: &mut dyn Seat<Body>,
        strategy: &mut dyn Adversary,
    ) -> Result<(), Fault>;

    /// What it has gained, once an honest party has output `public_key`.
    fn corruption(&self, public_key: G2Projective) -> Corruption;

    /// Gives up its record of the setup protocols.
    fn recollect(&mut self) -> SetupLog {
        SetupLog::default()
    }
}
