//! A frame in words, with its fields and the step of the paper that it carries out.

mod foreign;
mod scene;
mod setup;
mod signing;

pub use setup::stage_line;

use super::{
    actor::{Actor, Cast},
    line::Line,
};
use crate::{
    sim::{terms::Statement, trace::Event},
    uc::{Body, Objection, Port},
};
use scene::Scene;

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
        scene.to = peer.into();
    }
    let Scene { from, to, .. } = scene;
    if from.members().is_empty() || to.members().is_empty() {
        return None;
    }

    let mut caption = foreign::caption(&scene).or_else(|| match event.round {
        0 => setup::caption(&scene),
        _ => signing::caption(&scene),
    })?;
    match event.entry.objection {
        Some(Objection::Dropped(why)) => {
            caption.title.push_str(" (dropped)");
            caption.fields.push(("dropped", why.to_string()));
        }
        Some(Objection::Rejected(why)) => caption.fields.push(("F_tsig refuses", why.to_string())),
        None => {}
    }

    // The environment passes on all that it sees, except what it asks of a client.
    let public = [from, to].contains(&Actor::Environment);
    let told = public && frame.to != Port::Client;
    let share_to_adversary = event.share().is_some() && cast.is_corrupt(to);
    Some(Line {
        from,
        to,
        caption,
        tampering: frame.notes.clone(),
        seen_by_adversary: told || cast.is_corrupt(from) || cast.is_corrupt(to),
        compared: public || share_to_adversary && cast.plan.statement == Statement::Signing,
        marked: false,
    })
}
