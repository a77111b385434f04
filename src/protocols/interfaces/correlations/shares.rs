//! What setup is for: each party's vectors, and its shares of their products with its peers'.

use crate::{crypto::pcg::Column, uc::ByParty};
use blstrs::Scalar;
use zeroize::Zeroizing;

/// The shares that party i holds with one peer j.
#[derive(Clone, PartialEq)]
pub struct PeerColumns {
    /// Of a_i·sk_j.
    pub our_vole: Column,
    /// Of a_j·sk_i.
    pub their_vole: Column,
    /// Of a_i·e_j + a_j·e_i, and then of a_i·s_j + a_j·s_i if the scheme has s.
    pub oles: Vec<Column>,
}

impl PeerColumns {
    /// With each entry from `entry`.
    pub fn filled(slots: usize, oles: usize, mut entry: impl FnMut() -> Scalar) -> Self {
        let mut column = || Zeroizing::new((0..slots).map(|_| entry()).collect());
        Self {
            our_vole: column(),
            their_vole: column(),
            oles: (0..oles).map(|_| column()).collect(),
        }
    }
}

/// One party's keys, expanded.
#[derive(Clone)]
pub struct Correlation {
    pub key_share: Zeroizing<Scalar>,
    pub a: Column,
    /// e, and s if the scheme has it.
    pub factors: Vec<Column>,
    pub peers: ByParty<PeerColumns>,
    pub prf_keys: ByParty<Zeroizing<[u8; 32]>>,
}

impl Correlation {
    /// The shares that this party must hold with `peer`, if the peer holds `theirs`.
    pub fn complement(&self, peer: &Self, theirs: &PeerColumns) -> PeerColumns {
        let less = |share: &Column, product: &dyn Fn(usize) -> Scalar| {
            let entries = share
                .iter()
                .enumerate()
                .map(|(slot, share)| product(slot) - share);
            Zeroizing::new(entries.collect())
        };
        let ole = |(ole, share): (usize, &Column)| {
            less(share, &|slot| {
                self.a[slot] * peer.factors[ole][slot] + peer.a[slot] * self.factors[ole][slot]
            })
        };
        PeerColumns {
            our_vole: less(&theirs.their_vole, &|slot| self.a[slot] * *peer.key_share),
            their_vole: less(&theirs.our_vole, &|slot| peer.a[slot] * *self.key_share),
            oles: theirs.oles.iter().enumerate().map(ole).collect(),
        }
    }
}
