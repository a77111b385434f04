//! Steps 1(a) to 1(c) of F_Setup: a trusted dealer's keys for every pair.

use crate::{
    crypto::{dpf::random_bytes, pcg::RingCoin},
    protocols::interfaces::{PairKeys, PcgKeys, Session, SetupInput, correlations},
    uc::{ByParty, PartyId, Tape},
};
use zeroize::Zeroizing;

/// `coins` gives the randomness for a pair, lower party first.
pub fn deal(
    session: &Session,
    inputs: &ByParty<SetupInput>,
    coins: impl Fn(PartyId, PartyId) -> Tape,
) -> ByParty<PcgKeys> {
    let mut keys = ByParty::<ByParty<PairKeys>>::new();
    for [low, high] in session.committee.all().pairs() {
        let mut rng = coins(low, high).rng();
        let mut cross = |owner, other| {
            let forest = |index: usize| {
                session
                    .directed("dealt DPF PRG", owner, other)
                    .with(&(index as u64))
            };
            correlations(session).deal(session, &inputs[&owner], &inputs[&other], &forest, &mut rng)
        };
        let [low_ours, high_theirs] = cross(low, high);
        let [low_theirs, high_ours] = cross(high, low);

        let prf = Zeroizing::new(random_bytes(&mut rng));
        let mut give = |party, peer, ours, theirs| {
            let prf = Some(prf.clone());
            keys.entry(party)
                .or_default()
                .insert(peer, PairKeys { ours, theirs, prf });
        };
        give(low, high, low_ours, low_theirs);
        give(high, low, high_ours, high_theirs);
    }
    let ring = RingCoin::Fixed;
    let whole = |(party, peers)| (party, PcgKeys { peers, ring });
    keys.into_iter().map(whole).collect()
}
