//! Whether what two parties hold after setup belongs together.

use crate::{
    crypto::fixed_base::G2,
    protocols::{
        interfaces::{Body, Correlation, Holding, Layout, Seeded, SetupInput},
        prep::Store,
    },
    statements::bbs::{adversary::setup::SetupLog, stack::Stack, terms::Layer, trace::Trace},
    uc::{ByParty, PartyId},
};

/// An honest party that has finished, and another that has, which may be corrupt.
#[derive(Clone, Copy, PartialEq)]
pub struct Fit {
    pub honest: PartyId,
    pub other: PartyId,
    /// Under `keygen`, the other's key share is one of the same key. Otherwise their shares add up to
    /// the products of their vectors, in every slot.
    pub shares: bool,
    pub prf_key: bool,
}

/// Empty where the world shows nothing of what honest parties hold.
pub fn fits(stack: &Stack<'_>, trace: &Trace, adversary: &SetupLog) -> Vec<Fit> {
    let mut fits = Vec::new();
    if stack.plan.statement == Layer::Keygen {
        for (honest, key) in trace.keys() {
            for (&other, theirs) in &adversary.keys {
                let public_share = G2.times_public(&theirs.secret);
                let shares = key.value.public_shares.get(other.index()) == Some(&public_share);
                fits.push(Fit {
                    honest,
                    other,
                    shares,
                    prf_key: true,
                });
            }
        }
        return fits;
    }

    let mut held = honest_correlations(stack, trace);
    let finished: Vec<PartyId> = held.keys().copied().collect();
    if !finished.is_empty() {
        held.extend(
            adversary
                .seeded
                .iter()
                .map(|(&party, seeded)| (party, expand(stack, party, seeded))),
        );
    }
    for honest in finished {
        let own = &held[&honest];
        for (&other, theirs) in held.iter().filter(|(other, _)| **other != honest) {
            fits.push(Fit {
                honest,
                other,
                shares: own.peers[&other] == own.complement(theirs, &theirs.peers[&honest]),
                prf_key: own.prf_keys.get(&other) == theirs.prf_keys.get(&honest),
            });
        }
    }
    fits
}

fn expand(stack: &Stack<'_>, party: PartyId, Seeded { input, keys }: &Seeded) -> Correlation {
    let tables = &stack.tables;
    Store::open(
        &Holding {
            session: tables.session(),
            me: party,
            input,
            keys,
        },
        Layout::PerPeer,
        |coin| tables.ring(coin),
    )
    .into_correlation()
}

fn honest_correlations(stack: &Stack<'_>, trace: &Trace) -> ByParty<Correlation> {
    let mut seeded = stack.seeded.take();
    let mut inputs = ByParty::<SetupInput>::new();
    let mut held = ByParty::new();
    for event in trace.events() {
        let frame = event.frame();
        if let (Some(Body::Seeds(input)), Some(party)) = (event.input(), frame.to.party()) {
            inputs.insert(party, (**input).clone());
        }
        match (event.to_environment(), frame.from.party()) {
            (Some(Body::Correlation(output)), Some(party)) => {
                drop(held.insert(party, output.take()))
            }
            (Some(Body::Keys(keys)), Some(party)) => {
                seeded.insert(
                    party,
                    Seeded {
                        input: inputs[&party].clone(),
                        keys: keys.take(),
                    },
                );
            }
            _ => {}
        }
    }
    held.extend(
        seeded
            .iter()
            .map(|(&party, seeded)| (party, expand(stack, party, seeded))),
    );
    held
}
