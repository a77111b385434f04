//! What passes between π_Prep and F_KG and F_Setup, or the protocols that replace them.

use super::session::Session;
use crate::{
    crypto::pcg::{Noise, RingCoin, Seed, ole::OleKey, vole::VoleKey},
    uc::{ByParty, PartyId},
};
use blstrs::{G2Projective, Scalar};
use zeroize::{ZeroizeOnDrop, Zeroizing};

/// F_KG's output to one party.
#[derive(Clone, ZeroizeOnDrop)]
pub struct KeyShare {
    /// sk_i.
    pub secret: Scalar,
    #[zeroize(skip)]
    pub public_key: G2Projective,
    /// pk_1 to pk_n.
    #[zeroize(skip)]
    pub public_shares: Vec<G2Projective>,
}

/// One party's input to F_Setup.
#[derive(Clone, ZeroizeOnDrop)]
pub struct SetupInput {
    /// ρ_a, ρ_e and ρ_s.
    pub seeds: [Seed; 3],
    /// What a corrupt party uses in place of its seeds' noise. Only a protocol lets it.
    #[zeroize(skip)]
    pub chosen_noise: Option<PartyNoise>,
    pub key_share: Scalar,
    #[zeroize(skip)]
    pub public_shares: Vec<G2Projective>,
}

impl SetupInput {
    pub fn noise(&self, session: &Session) -> PartyNoise {
        if let Some(chosen) = &self.chosen_noise {
            return chosen.clone();
        }
        let noise = |seed| Noise::from_seed(&session.pcg, seed);
        PartyNoise {
            a: noise(&self.seeds[0]),
            factors: self.seeds[1..=session.oles()].iter().map(noise).collect(),
        }
    }
}

/// The sparse polynomials behind a party's vectors.
#[derive(Clone)]
pub struct PartyNoise {
    pub a: Noise,
    /// Those of e, and of s if the scheme has it.
    pub factors: Vec<Noise>,
}

impl PartyNoise {
    /// a, e, and s if the scheme has it.
    pub fn vectors(&self) -> impl Iterator<Item = &Noise> {
        std::iter::once(&self.a).chain(&self.factors)
    }

    pub fn vectors_mut(&mut self) -> impl Iterator<Item = &mut Noise> {
        std::iter::once(&mut self.a).chain(&mut self.factors)
    }
}

/// Shares of one party's vector a times the other's secrets.
#[derive(Clone)]
pub struct CrossKeys {
    /// Times the key share.
    pub vole: VoleKey,
    /// Times e, and times s if the scheme has it.
    pub oles: Vec<OleKey>,
}

/// A party's keys toward one peer.
#[derive(Clone)]
pub struct PairKeys {
    /// For this party's a: the paper's k_{i,j,0}.
    pub ours: CrossKeys,
    /// For the peer's a: the paper's k_{j,i,1}.
    pub theirs: CrossKeys,
    /// Binds tuples to their signer set. The paper's protocol has none.
    pub prf: Option<Zeroizing<[u8; 32]>>,
}

/// F_Setup's output to one party.
#[derive(Clone)]
pub struct PcgKeys {
    pub peers: ByParty<PairKeys>,
    pub ring: RingCoin,
}

/// What a party holds once setup is over, and expands.
#[derive(Clone)]
pub struct Seeded {
    pub input: SetupInput,
    pub keys: PcgKeys,
}

/// A guess at one bit of the position of a DPF that a corrupt party shares with an honest one.
/// The position is the victim's offset plus the guesser's own, so it tells about the victim's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Guess {
    pub guesser: PartyId,
    pub victim: PartyId,
    /// The tree, within the OLE of the victim's a and the guesser's e.
    pub tree: usize,
    /// From 0, the position's most significant bit.
    pub level: usize,
    pub bit: bool,
}
