//! `freshness` between sessions. Each may be flawless by itself, and the two together give away a key.

use super::subject::Subject;
use crate::{
    crypto::codec::Wire,
    protocols::interfaces::{Body, ShareMessage},
    sim::violation::Findings,
    statements::bbs::{environment::Played, trace::Event},
    uc::PartyId,
};
use std::collections::BTreeMap;

/// A value that a party must never use in two sessions.
struct Secret {
    party: PartyId,
    what: &'static str,
    bytes: Vec<u8>,
}

/// An honest party's seeds for setup, or the e_i of its share.
fn secrets(subject: &Subject<'_>, event: &Event) -> Vec<Secret> {
    let Some(party) = event
        .frame()
        .from
        .party()
        .filter(|&party| !subject.plan.corrupt.contains(party))
    else {
        return Vec::new();
    };
    match &event.frame().body {
        Body::Seeds(input) => input
            .seeds
            .iter()
            .map(|seed| Secret {
                party,
                what: "seed",
                bytes: seed.to_vec(),
            })
            .collect(),
        Body::Share(bytes) => {
            let message = ShareMessage::decode(&subject.plan.session, bytes);
            Vec::from_iter(message.map(|message| Secret {
                party,
                what: "presignature",
                bytes: message.share.e.encode(),
            }))
        }
        _ => Vec::new(),
    }
}

pub fn freshness(subject: &Subject<'_>, earlier: &[Played], findings: &mut Findings) {
    let mut used = BTreeMap::new();
    for (name, played) in subject.plan.lineage.earlier.iter().zip(earlier) {
        let all = played
            .trace
            .events()
            .iter()
            .flat_map(|event| secrets(subject, event));
        used.extend(all.map(|secret| (secret.bytes, name)));
    }
    for (index, event) in subject.events().iter().enumerate() {
        for Secret { party, what, bytes } in secrets(subject, event) {
            findings.instances += 1;
            if let Some(session) = used.get(&bytes) {
                findings.trip(
                    subject,
                    what,
                    index,
                    format!("{party} uses a {what} of the session `{session}` again"),
                );
            }
        }
    }
}
