//! The PCG of Construction 2: step 3 expands the keys to all N slots at once.

use super::{
    columns::Columns,
    interface::{Correlations, Holding},
};
use crate::{
    crypto::{
        hash::Oracle,
        pcg::{Ring, RingCoin, Term, ole, vole},
    },
    protocols::interfaces::{
        correlations::shares::PeerColumns,
        session::Session,
        setup::{CrossKeys, PairKeys, PcgKeys, SetupInput},
        slots::{Layout, Slots},
    },
    uc::{ByParty, PartyId},
};
use blstrs::Scalar;
use ff::Field;
use rand_chacha::ChaCha20Rng;
use std::rc::Rc;

pub struct Pcg;

impl Correlations for Pcg {
    fn deal(
        &self,
        session: &Session,
        owner: &SetupInput,
        other: &SetupInput,
        forest: &dyn Fn(usize) -> Oracle,
        rng: &mut ChaCha20Rng,
    ) -> [CrossKeys; 2] {
        let params = &session.pcg;
        let a = &owner.noise(session).a;
        let mut sides =
            vole::generate(params, a, &other.key_share, forest(0), rng).map(|vole| CrossKeys {
                vole,
                oles: Vec::new(),
            });
        for (index, factor) in other.noise(session).factors.iter().enumerate() {
            for (side, key) in
                sides
                    .iter_mut()
                    .zip(ole::generate(params, a, factor, forest(1 + index), rng))
            {
                side.oles.push(key);
            }
        }
        sides
    }

    /// Each column is the expansion of a sum of terms.
    fn open(
        &self,
        holding: &Holding<'_>,
        layout: Layout,
        ring: &dyn Fn(RingCoin) -> Rc<Ring>,
    ) -> Box<dyn Slots> {
        let &Holding {
            session,
            me,
            input,
            keys,
        } = holding;
        let noise = input.noise(session);
        let oles = session.oles();
        let own = noise.vectors().map(|noise| vec![Term::Vector(noise)]);
        let cross = match layout {
            Layout::PerPeer => keys.peers.values().flat_map(peer_terms).collect(),
            Layout::Summed => summed_terms(session, me, keys),
        };
        let mut expanded = ring(keys.ring)
            .expand(&own.chain(cross).collect::<Vec<_>>())
            .into_iter();
        let mut next = || expanded.next().expect("one column for each sum of terms");
        let mut columns = Columns {
            a: next(),
            factors: (0..oles).map(|_| next()).collect(),
            peers: ByParty::new(),
            summed: Vec::new(),
        };
        match layout {
            Layout::PerPeer => {
                for &peer in keys.peers.keys() {
                    let shares = PeerColumns {
                        our_vole: next(),
                        their_vole: next(),
                        oles: (0..oles).map(|_| next()).collect(),
                    };
                    columns.peers.insert(peer, shares);
                }
            }
            Layout::Summed => columns.summed.extend((0..oles).map(|_| next())),
        }
        Box::new(columns)
    }
}

/// The sums for one [`PeerColumns`].
fn peer_terms(pair: &PairKeys) -> impl Iterator<Item = Vec<Term<'_>>> {
    let voles = [&pair.ours, &pair.theirs].map(|cross| vec![Term::Vole(&cross.vole, Scalar::ONE)]);
    let oles = (0..pair.ours.oles.len()).map(|ole| both_directions(pair, ole).to_vec());
    voles.into_iter().chain(oles)
}

/// The sums over j in δ_i and α_i, for the whole committee.
fn summed_terms<'a>(session: &Session, me: PartyId, keys: &'a PcgKeys) -> Vec<Vec<Term<'a>>> {
    let with_every_peer = |ole| {
        keys.peers
            .values()
            .flat_map(|pair| both_directions(pair, ole))
            .collect()
    };
    let mut sums: Vec<Vec<Term<'a>>> = (0..session.oles()).map(with_every_peer).collect();

    let lagrange = session.committee.all().lagrange();
    let for_delta = &mut sums[0];
    for (peer, pair) in &keys.peers {
        for_delta.push(Term::Vole(&pair.ours.vole, lagrange[peer.index()]));
        for_delta.push(Term::Vole(&pair.theirs.vole, lagrange[me.index()]));
    }
    sums
}

fn both_directions(pair: &PairKeys, ole: usize) -> [Term<'_>; 2] {
    [&pair.ours, &pair.theirs].map(|cross| Term::Ole(&cross.oles[ole]))
}
