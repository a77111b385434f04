//! `same-transcript`: the environment's views of the two worlds are equal byte for byte.

use super::subject::Subject;
use crate::{
    crypto::codec::Wire,
    protocols::interfaces::Body,
    sim::violation::Findings,
    statements::bbs::{
        outcome::Outcome,
        trace::{Event, Shown},
    },
};

/// One item of the environment's view.
#[derive(PartialEq)]
struct Item {
    round: u64,
    what: String,
    bytes: Vec<u8>,
}

fn item(subject: &Subject<'_>, event: &Event) -> Option<Item> {
    let item = |what: String, bytes| {
        Some(Item {
            round: event.round,
            what,
            bytes,
        })
    };
    if let Some(share) = event.share()
        && subject.plan.is_adversarys(event.frame().to)
    {
        return item(
            format!("{}'s message to {}", share.from, share.to),
            share.bytes.to_vec(),
        );
    }
    if let Some(output) = event.output {
        return match output.outcome {
            Outcome::Signature(signature) => {
                item(format!("{}'s signature", output.who), signature.to_bytes())
            }
            Outcome::Abort(_) => item(format!("{}'s abort", output.who), Vec::new()),
            _ => None,
        };
    }
    match (event.to_environment()?, event.frame().from.party()) {
        (Body::Ready(public_key), Some(party)) => {
            item(format!("{party}'s public key"), public_key.encode())
        }
        (Body::Abort(_), Some(party)) => {
            item(format!("{party}'s abort of key generation"), Vec::new())
        }
        (Body::Validity(verdict), _) => item(
            format!("the verdict {}", verdict.valid),
            verdict.signature.to_bytes(),
        ),
        _ => None,
    }
}

fn transcript(subject: &Subject<'_>) -> Vec<Shown<Item>> {
    let shown = |(event, entry)| item(subject, entry).map(|value| Shown { value, event });
    subject
        .events()
        .iter()
        .enumerate()
        .filter_map(shown)
        .collect()
}

pub fn check(worlds: [&Subject<'_>; 2], findings: &mut Findings) {
    let [real, ideal] = worlds.map(transcript);
    findings.instances += real.len().max(ideal.len());

    let equal = real
        .iter()
        .zip(&ideal)
        .take_while(|(real, ideal)| real.value == ideal.value)
        .count();
    let items = [real.get(equal), ideal.get(equal)];
    let Some(round) = items.iter().flatten().map(|item| item.value.round).min() else {
        return;
    };
    let [real, ideal] = items.map(|item| match item {
        Some(Shown { value, .. }) => format!("{} in round {}", value.what, value.round),
        None => "nothing more".into(),
    });
    let detail = if real == ideal {
        format!("The environment sees {real} in both worlds, but its bytes differ.")
    } else {
        format!("The environment sees {real} in the real world, but {ideal} in the ideal world.")
    };
    findings.differ(
        "views",
        round,
        items.map(|item| item.map(|item| item.event)),
        detail,
    );
}
