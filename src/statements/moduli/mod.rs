//! The statements about the alternating moduli of Dinur et al.

mod aes_tree;
mod dpf;
mod evaluation;
mod oprf;
mod setting;
mod shares;
mod signature;
mod three_parties;
mod two_parties;

pub use dpf::PrgDpf;
pub use oprf::Oprf;
pub use signature::OwfSignature;
pub use three_parties::ThreeParties;
pub use two_parties::TwoParties;
