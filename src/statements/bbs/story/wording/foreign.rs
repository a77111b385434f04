//! The frames of outside programs in words.

use super::scene::Scene;
use crate::{protocols::interfaces::Body, report::text::bytes, sim::story::Caption};

const OWN: &str = "The program's own protocol";

pub fn caption(scene: &Scene<'_>) -> Option<Caption> {
    let event = scene.event;
    let round = event.entry.round;
    let cause = event.own_words().map(|words| ("cause", words));
    Some(match &event.frame().body {
        Body::Opaque(message) => {
            let mut title = format!(
                "{}: {}",
                message.tag.as_deref().unwrap_or("message"),
                bytes(message.bytes.len() as u64)
            );
            if event.round == 0 {
                title = format!("round {round}, {title}");
            }
            Caption::new(title, OWN).of_bytes(&message.bytes)
        }
        Body::Withheld if scene.cast.plan.black_box => Caption::new("holds back a message", OWN),
        Body::Init if scene.cast.plan.black_box => Caption::new("keygen", OWN),
        Body::ForeignKey(key) => Caption::new("public key", OWN).with([("key", hex::encode(key))]),
        Body::GaveUp(gave_up) => {
            let blame = gave_up
                .culprit
                .map_or(String::new(), |culprit| format!(", blaming {culprit}"));
            Caption::new(format!("abort{blame}"), OWN).with(cause)
        }
        Body::Crashed(_) => Caption::new("crashes", OWN).with(cause),
        Body::Stalled(party) => Caption::new(format!("{party} has no result"), OWN),
        _ => return None,
    })
}
