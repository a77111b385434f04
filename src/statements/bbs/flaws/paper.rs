//! The flaws in the paper's own protocols and boxes.

use crate::{
    crypto::{
        bbs::Share,
        codec::{DecodeError, Reader, decode_with_curve_point},
        shamir,
    },
    protocols::{
        interfaces::{Correlation, Layout, Session, ShareMessage, Tables},
        prep::{Expansion, PrepRules, Store},
    },
    statements::bbs::{
        adversary::malformed,
        lax::{Memory, Rule},
        scenario::plan::Plan,
        terms::{Flaw, Layer},
        wiring::Wiring,
    },
    uc::{ByParty, Committee, PartyId, PartySet},
};
use blstrs::Scalar;
use ff::Field;
use std::{cell::RefCell, rc::Rc};

pub fn plant(flaw: Flaw, plan: &Plan, tables: &Tables, wiring: &mut Wiring) {
    let honest = plan.honest();
    let committee = plan.session.committee;

    // The flawed rule goes in the layer that the environment talks to, and those below oblige.
    let admit = |wiring: &mut Wiring, rule: Rule| {
        wiring.oblige(tables);
        let layer = match plan.statement {
            Layer::Preprocessing => &mut wiring.parties.prep_admission,
            _ => &mut wiring.parties.signer_admission,
        };
        *layer = rule.admit(&plan.session);
    };
    let remembering = |memory| Rule {
        memory,
        ..Rule::SAFE
    };

    let signing = &mut wiring.parties.signing;
    match flaw {
        Flaw::NoSingleUseGuard => admit(wiring, remembering(Memory::Nothing)),
        Flaw::GuardKeyedOnSigners => admit(wiring, remembering(Memory::SlotAndSigners)),
        Flaw::GuardLostOnRestart => admit(wiring, remembering(Memory::UntilRestart)),
        Flaw::SlotFreedAfterAbort => admit(wiring, remembering(Memory::UntilAbort)),
        Flaw::NoSignerCountCheck => admit(
            wiring,
            Rule {
                checks_count: false,
                ..Rule::SAFE
            },
        ),
        Flaw::NoRangeCheck => admit(
            wiring,
            Rule {
                checks_range: false,
                ..Rule::SAFE
            },
        ),

        Flaw::NoFinalVerification => signing.verify = |_, _, _| true,
        Flaw::NoSubgroupCheck => signing.decode = decode_any_curve_point,
        Flaw::UnreducedScalars => signing.decode = decode_reducing,
        Flaw::TrailingBytes => signing.decode = decode_prefix,
        Flaw::LastShareCounts => signing.choose = |_, later| later,
        Flaw::NoDeadline => signing.patience = None,
        Flaw::NoProofCheck => signing.check_proof = |_, _, _| true,

        Flaw::NoKeyShareCheck => wiring.f_setup_checks_shares = false,
        Flaw::LowDegreeKey => {
            let lower = Committee::new(committee.size() as u64, committee.threshold() as u64 - 1);
            wiring.f_keygen_committee = lower.unwrap_or(committee);
        }

        Flaw::NoClientVerification => wiring.client.verify = |_, _, _| true,

        Flaw::WrongLagrange => wiring.parties.prep.lagrange = lagrange_by_rank,
        Flaw::NoPrfBinding => wiring.edit_keys(|_, _, keys| keys.prf = None),
        // A key of the other side expands to the negated share.
        Flaw::OleSign => wiring.edit_keys(move |party, _, keys| {
            if honest.contains(party) {
                let oles = keys.ours.oles.iter_mut().map(|ole| &mut ole.0);
                for forest in oles.chain([&mut keys.ours.vole.0]) {
                    forest.side = forest.side.other();
                }
            }
        }),
        Flaw::ZeroedMasks => {
            wiring.parties.prep = without_masks(tables, honest);
            wiring.edit_keys(move |party, peer, keys| {
                keys.prf
                    .take_if(|_| honest.contains(party) && honest.contains(peer));
            });
        }
        _ => {}
    }
}

fn lagrange_by_rank(signers: PartySet) -> Vec<Scalar> {
    let ranks: Vec<u8> = (1..=signers.len() as u8).collect();
    shamir::lagrange(&ranks, 0)
}

/// The honest parties' stores, which are all expanded when the first is needed.
#[derive(Default)]
struct Pool {
    waiting: ByParty<Expansion>,
    expanded: ByParty<Correlation>,
}

/// With zero for a mask, one party of an honest pair holds each whole product and the other nothing.
fn without_masks(tables: &Tables, honest: PartySet) -> PrepRules {
    let safe = PrepRules::safe(tables, Layout::PerPeer);
    let pool = Rc::<RefCell<Pool>>::default();
    let expand_safely = safe.expand.clone();
    let expand = move |party: PartyId, seeded| -> Expansion {
        let expansion = expand_safely(party, seeded);
        if !honest.contains(party) {
            return expansion;
        }
        pool.borrow_mut().waiting.insert(party, expansion);
        let pool = pool.clone();
        Box::new(move || {
            let Pool { waiting, expanded } = &mut *pool.borrow_mut();
            while let Some((high, expansion)) = waiting.pop_first() {
                let mut store = expansion().into_correlation();
                for (&low, keeper) in expanded.iter_mut() {
                    move_shares(&mut store, high, keeper, low);
                }
                expanded.insert(high, store);
            }
            Store::of(
                party,
                expanded.remove(&party).expect("each party expands once"),
            )
        })
    };
    PrepRules {
        expand: Rc::new(expand),
        ..safe
    }
}

fn move_shares(from: &mut Correlation, loser: PartyId, to: &mut Correlation, keeper: PartyId) {
    let (Some(lost), Some(kept)) = (from.peers.get_mut(&keeper), to.peers.get_mut(&loser)) else {
        return;
    };
    let lost = [&mut lost.their_vole, &mut lost.our_vole]
        .into_iter()
        .chain(&mut lost.oles);
    let kept = [&mut kept.our_vole, &mut kept.their_vole]
        .into_iter()
        .chain(&mut kept.oles);
    for (lost, kept) in lost.zip(kept) {
        for (lost, kept) in lost.iter_mut().zip(kept.iter_mut()) {
            *kept += std::mem::replace(lost, Scalar::ZERO);
        }
    }
}

fn decode_prefix(session: &Session, bytes: &[u8]) -> Result<ShareMessage, DecodeError> {
    ShareMessage::read(session, &mut Reader::new(bytes))
}

fn decode_any_curve_point(session: &Session, bytes: &[u8]) -> Result<ShareMessage, DecodeError> {
    let strictly = |bytes: &[u8]| ShareMessage::decode(session, bytes);
    let (message, a) = decode_with_curve_point(bytes, ShareMessage::HEADER, strictly)?;
    let share = Share { a, ..message.share };
    Ok(ShareMessage { share, ..message })
}

fn decode_reducing(session: &Session, bytes: &[u8]) -> Result<ShareMessage, DecodeError> {
    let mut repaired = bytes.to_vec();
    let after_point = repaired.get_mut(malformed::POINT.end..).unwrap_or_default();
    let (scalars, _) = after_point.as_chunks_mut::<32>();
    for scalar in scalars {
        *scalar = Scalar::from_be_bytes_mod_order(scalar).to_bytes_be();
    }
    ShareMessage::decode(session, &repaired)
}
