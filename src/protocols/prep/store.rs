//! A party's slots, and the tuple that one gives for a signer set: steps 5 to 7 of Construction 2, and
//! steps 5 and 6 of Construction 6.
//!
//! The shares are additive, so where the paper subtracts c_{i,j,0}, this code adds.

use crate::{
    crypto::{
        bbs::TupleValues,
        codec::Wire,
        hash::prf,
        pcg::{Ring, RingCoin},
    },
    protocols::interfaces::{
        Columns, Correlation, Holding, Layout, PeerColumns, Secrets, Slots, TupleFn, correlations,
    },
    uc::{ByParty, PartyId, PartySet},
};
use blstrs::Scalar;
use ff::Field;
use std::{rc::Rc, sync::Arc};
use zeroize::Zeroizing;

/// Summands of δ_i and of α_i.
pub struct CrossTerms {
    pub delta: Scalar,
    pub alpha: Scalar,
}

pub struct Store {
    me: PartyId,
    pub key_share: Zeroizing<Scalar>,
    slots: Box<dyn Slots>,
    count: usize,
    oles: usize,
    peers: PartySet,
    prf_keys: ByParty<Zeroizing<[u8; 32]>>,
}

impl Store {
    /// Step 3.
    pub fn open(
        holding: &Holding<'_>,
        layout: Layout,
        ring: impl Fn(RingCoin) -> Rc<Ring>,
    ) -> Self {
        let &Holding {
            session,
            me,
            input,
            keys,
        } = holding;
        Self {
            me,
            key_share: Zeroizing::new(input.key_share),
            slots: correlations(session).open(holding, layout, &ring),
            count: session.pcg.slots(),
            oles: session.oles(),
            peers: keys.peers.keys().copied().collect(),
            prf_keys: keys
                .peers
                .iter()
                .filter_map(|(&peer, pair)| Some((peer, pair.prf.clone()?)))
                .collect(),
        }
    }

    pub fn of(me: PartyId, correlation: Correlation) -> Self {
        let Correlation {
            key_share,
            a,
            factors,
            peers,
            prf_keys,
        } = correlation;
        Self {
            me,
            key_share,
            count: a.len(),
            oles: factors.len(),
            peers: peers.keys().copied().collect(),
            prf_keys,
            slots: Box::new(Columns {
                a,
                factors,
                peers,
                summed: Vec::new(),
            }),
        }
    }

    /// Every slot, of a store whose layout is `PerPeer`.
    pub fn into_correlation(self) -> Correlation {
        let column = |entry: &dyn Fn(usize) -> Scalar| {
            Zeroizing::new((0..self.count).map(entry).collect::<Vec<_>>())
        };
        let factor = |index: usize| {
            column(&|slot| {
                let Secrets { e, s, .. } = self.secrets(slot);
                [e, s][index]
            })
        };
        let with_peer = |peer| PeerColumns {
            our_vole: column(&|slot| self.slots.shares(slot, peer).our_vole),
            their_vole: column(&|slot| self.slots.shares(slot, peer).their_vole),
            oles: (0..self.oles)
                .map(|index| column(&|slot| self.slots.shares(slot, peer).oles[index]))
                .collect(),
        };
        Correlation {
            a: column(&|slot| self.secrets(slot).a),
            factors: (0..self.oles).map(factor).collect(),
            peers: self
                .peers
                .iter()
                .map(|peer| (peer, with_peer(peer)))
                .collect(),
            key_share: self.key_share.clone(),
            prf_keys: self.prf_keys.clone(),
        }
    }

    pub fn slots(&self) -> usize {
        self.count
    }

    pub fn secrets(&self, slot: usize) -> Secrets {
        self.slots.secrets(slot)
    }

    /// Steps 5 to 7, for a signer set T with this party i in it, and T's Lagrange coefficients L.
    /// With ⟨x⟩ for this party's share of x, and j running over the other signers:
    ///
    /// δ_i = a_i·(e_i + L_i·sk_i) + Σ_j (L_j·⟨a_i·sk_j⟩ + L_i·⟨a_j·sk_i⟩ + ⟨a_i·e_j + a_j·e_i⟩)
    ///
    /// α_i = a_i·s_i + Σ_j ⟨a_i·s_j + a_j·s_i⟩
    ///
    /// Over all of T these add up to a·(sk + e) and a·s, since sk = Σ L_j·sk_j.
    pub fn tuple(&self, slot: usize, signers: PartySet, lagrange: &[Scalar]) -> TupleValues {
        let Secrets { a, e, s } = self.secrets(slot);
        let weighted = signers.iter().zip(lagrange);
        let own = weighted.clone().find(|(member, _)| *member == self.me);
        let l_i = own.map_or(Scalar::ZERO, |(_, weight)| *weight);

        // The terms that need no other party. A summed store has the VOLE and OLE shares at hand too.
        let [summed_delta, summed_alpha] = self.slots.summed(slot);
        let mut delta = a * (e + l_i * *self.key_share) + summed_delta;
        let mut alpha = a * s + summed_alpha;
        for (j, l_j) in weighted.filter(|(member, _)| *member != self.me) {
            let shares = self.slots.shares(slot, j);
            let oles = self.bound(shares.oles, slot, signers, j);
            delta += l_j * shares.our_vole + l_i * shares.their_vole + oles.delta;
            alpha += oles.alpha;
        }
        TupleValues {
            a,
            e,
            s,
            delta,
            alpha,
        }
    }

    /// What one peer's OLE shares add to δ and α.
    pub fn ole_shares(&self, slot: usize, signers: PartySet, peer: PartyId) -> CrossTerms {
        self.bound(self.slots.shares(slot, peer).oles, slot, signers, peer)
    }

    /// With the PRF values that bind them to `signers`. The lower-numbered party adds those and the
    /// higher one subtracts them.
    fn bound(
        &self,
        mut shares: [Scalar; 2],
        slot: usize,
        signers: PartySet,
        peer: PartyId,
    ) -> CrossTerms {
        if let Some(key) = self.prf_keys.get(&peer) {
            let masks = prf(key, &(slot as u64, signers).encode());
            for (share, mask) in shares.iter_mut().zip(masks).take(self.oles) {
                *share += self.me.side_toward(peer).signed(mask);
            }
        }
        let [delta, alpha] = shares;
        CrossTerms { delta, alpha }
    }

    pub fn erase(&mut self, slot: usize) {
        self.slots.erase(slot);
    }

    pub fn bytes(&self) -> usize {
        self.slots.bytes()
    }
}

/// The function Tuple that computes from these parties' stores exactly what π_Prep does.
pub fn tuple_function(stores: Arc<ByParty<Store>>) -> TupleFn {
    Arc::new(move |slot, signers, party| stores[&party].tuple(slot, signers, &signers.lagrange()))
}
