//! A frame in words, with its fields and the step of the paper that it carries out.

mod scene;
mod setup;
mod signing;

use super::cast::Cast;
use crate::sim::story::Caption;
use crate::{
    protocols::interfaces::{Body, Objection},
    sim::story::Line,
    statements::bbs::trace::Event,
};
use scene::Scene;
pub use setup::replaces;

/// `None` for a frame that a story does not show, such as a party's call to its own subroutine.
pub fn line(cast: Cast<'_>, event: &Event) -> Option<Line> {
    let frame = event.frame();
    let depth = event.entry.depth;
    let mut scene = Scene {
        cast,
        event,
        from: cast.behind(frame.from, frame.to, depth),
        to: cast.behind(frame.to, frame.from, depth),
    };
    // A call stands for the messages that MP-SPDZ sends the peer.
    if let Body::Call { peer, .. } = frame.body {
        scene.to = cast.playing(peer.into());
    }
    let Scene { from, to, .. } = scene;
    if from.members().is_empty() || to.members().is_empty() {
        return None;
    }

    let mut caption = match (&frame.body, event.round) {
        (Body::Crashed(crash), _) => Caption::new(
            if crash.is_a_hang() {
                "hangs"
            } else {
                "crashes"
            },
            "The program under test",
        )
        .with([("cause", crash.what.clone())]),
        (_, 0) => setup::caption(&scene)?,
        _ => signing::caption(&scene)?,
    };
    match event.entry.objection {
        Some(Objection::Dropped(why)) => {
            caption.title.push_str(" (dropped)");
            caption.fields.push(("dropped".into(), why.to_string()));
        }
        Some(Objection::Rejected(why)) => caption
            .fields
            .push(("F_tsig refuses".into(), why.to_string())),
        None => {}
    }

    Some(Line {
        tampering: frame.notes.clone(),
        ..Line::new(from, to, caption)
    })
}
