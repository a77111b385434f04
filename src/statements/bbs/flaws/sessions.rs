//! Flaws that harm no session by itself.

use crate::{
    protocols::{
        dkg,
        draws::Draw,
        interfaces::{Session, ShareMessage},
    },
    statements::bbs::{inheritance::KeptKey, scenario::plan::Plan, terms::Flaw, wiring::Wiring},
    uc::Tape,
};
use std::rc::Rc;

pub fn plant(flaw: Flaw, plan: &Plan, key: &KeptKey, wiring: &mut Wiring) {
    fn without_sid(session: &Session, is_unbound: bool) -> [u8; 32] {
        if is_unbound { [0; 32] } else { session.id }
    }

    let rules = &mut wiring.parties;
    match flaw {
        Flaw::UnboundShare => {
            rules.signing.decode = |session, bytes| {
                ShareMessage::decode(session, bytes).map(|message| ShareMessage {
                    sid: session.id,
                    ..message
                })
            }
        }
        Flaw::UnboundCommitment => {
            rules.sid_for = |session, purpose| without_sid(session, purpose == dkg::COMMITMENT)
        }
        Flaw::UnboundProof => {
            rules.sid_for = |session, purpose| without_sid(session, purpose == dkg::PROOF)
        }
        Flaw::SeedsKeptAfterAbort if key.after_abort => repeat_seeds(plan, wiring),
        Flaw::RefillRepeatsSeeds if !key.after_abort => repeat_seeds(plan, wiring),
        _ => {}
    }
}

/// Has each party draw its seeds from its tape of the session whose key it keeps.
fn repeat_seeds(plan: &Plan, wiring: &mut Wiring) {
    let Some(parent) = plan.lineage.key_from else {
        return;
    };
    let [own, earlier] = [plan.party_tapes(), plan.party_tapes_of(parent)];
    let honest = plan.honest();
    wiring.parties.draws.pick = Rc::new(move |draw, tape: Tape| {
        let owner = honest
            .iter()
            .find(|&party| draw == Draw::Seeds && own.of(party).bytes() == tape.bytes());
        owner.map_or(tape, |party| earlier.of(party))
    });
}
