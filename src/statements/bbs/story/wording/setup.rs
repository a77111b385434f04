//! The frames of key generation and setup in words.

use super::scene::Scene;
use crate::{
    crypto::codec::in_hex,
    protocols::interfaces::{
        Body, Influence,
        Interface::{KeyGen, Prep, Tsig},
        Leakage, Port, Primitive, Stage,
    },
    report::text::bytes,
    sim::story::{Actor, Caption},
    statements::bbs::terms::Layer,
    uc::Packet,
};

const RELAXED: &str = "The relaxed boxes";

pub fn replaces(stage: Stage) -> &'static str {
    match stage {
        Stage::Keygen => "In place of F_KG",
        _ => "In place of F_Setup",
    }
}

pub fn caption(scene: &Scene<'_>) -> Option<Caption> {
    let frame = scene.event.frame();
    let session = &scene.cast.plan.session;
    let or_s2 = |paper| scene.either(paper, "Appendix J, Initialization");
    let pk = |public_key| [("pk", in_hex(public_key))];

    Some(match &frame.body {
        Body::Withheld => Caption::new("sends nothing", "F_Prep, Abort"),
        // A simulator extracts even if the box is one that another simulator plays.
        Body::Influence(extracted @ (Influence::Polynomial(_) | Influence::Correlations(..)))
            if scene.from == scene.to =>
        {
            let Port::Backdoor(played) = frame.to else {
                return None;
            };
            Caption::new(
                format!(
                    "gives its own {} {}",
                    played.name(),
                    influence_in_words(extracted)
                ),
                RELAXED,
            )
        }
        _ if scene.from == scene.to => return None,

        // The others are in their stage's line.
        Body::Packet(packet) | Body::Call { input: packet, .. } if !frame.notes.is_empty() => {
            tampered(packet, scene.event.entry.round)
        }

        Body::Init => match (frame.from, frame.to) {
            (Port::Party(Tsig, _), Port::Adversary) => {
                Caption::new("keygen", "F_tsig, Key-generation")
            }
            (_, Port::Party(Tsig, _)) => Caption::new(
                "keygen",
                scene.either("Construction 1, KeyGen", "F_tsig, Key-generation"),
            ),
            (_, Port::Party(KeyGen, _)) => Caption::new("keygen", or_s2("Construction 2, step 1")),
            _ => Caption::new("init", "F_Prep, Initialization"),
        },
        Body::ChosenShare(..) => Caption::new("own key shares", or_s2("F_KG")),
        Body::Key(key) => {
            Caption::new("sk_i, pk, all pk_j", or_s2("F_KG, step 3")).with(pk(&key.public_key))
        }
        Body::Seeds(_) => Caption::new("seeds ρ and sk_i", or_s2("Construction 2, step 2")),
        Body::Guess(guess) => {
            let title = format!("guesses a bit of {}'s noise", guess.victim);
            let place = format!("term {}, level {}", guess.tree + 1, guess.level + 1);
            Caption::new(title, "F_Setup's leakage")
                .with([("at", place), ("bit", u8::from(guess.bit).to_string())])
        }
        Body::Influence(influence) => Caption::new(influence_in_words(influence), RELAXED),
        Body::Leakage(leakage) => Caption::new(leakage_in_words(leakage), RELAXED),
        Body::Correlation(_) => Caption::new("expanded shares", RELAXED),
        Body::Keys(_) if session.preprocessing == Primitive::Pcf => {
            Caption::new("PCF keys", "F_Setup^PCF, step 2")
        }
        Body::Keys(_) => {
            let size =
                (session.committee.size() - 1) * session.pcg.key_bytes_per_peer(session.oles());
            Caption::new("PCG keys", or_s2("F_Setup, step 2"))
                .with([("size a party", bytes(size as u64))])
        }

        Body::PublicKey(key) if frame.from == Prep.backdoor() => {
            Caption::new("pk", "F_Prep, Initialization, step 2").with(pk(key))
        }
        Body::PublicKey(key) => {
            Caption::new("Verify_pk", "Appendix I, KeyGen, step 3").with(pk(key))
        }
        Body::Ok(_) => Caption::new("ok, Tuple", "F_Prep, Initialization, step 2"),
        Body::Ready(key) => {
            let paper = match scene.cast.plan.statement {
                Layer::Preprocessing => "Construction 2, step 4",
                _ => "Construction 1, KeyGen",
            };
            Caption::new("public key", paper).with(pk(key))
        }
        Body::Abort(_) if scene.to == Actor::Environment && !scene.cast.tells_why => {
            Caption::new("setup aborts", "F_Prep, Abort")
        }
        Body::Abort(abort) if scene.to == Actor::Environment => {
            let title = match abort.culprit {
                Some(culprit) => format!("setup aborts: catches {culprit} at {}", abort.at),
                None => "setup aborts".into(),
            };
            Caption::new(title, "F_Prep, Abort").with([("cause", abort.to_string())])
        }
        Body::Abort(_) => Caption::new("abort", "F_Prep, Abort"),
        _ => return None,
    })
}

fn tampered(Packet { tag, content }: &Packet, round: u64) -> Caption {
    let fields: Vec<&str> = content
        .fields
        .iter()
        .map(|field| field.name.as_str())
        .collect();
    let mut caption = Caption::new(format!("round {round}: {tag}"), replaces(tag.stage()));
    caption
        .fields
        .extend((!fields.is_empty()).then(|| ("fields".into(), fields.join(", "))));
    caption.bytes = (!content.bytes.is_empty()).then(|| content.bytes.clone());
    caption
}

fn influence_in_words(influence: &Influence) -> String {
    match influence {
        Influence::Polynomial(_) => "the extracted polynomial".into(),
        Influence::Point(party, _) => format!("{party}'s point of it"),
        Influence::Guess(_) => "a guess at the honest offsets".into(),
        Influence::Correlations(..) => "the extracted noise and shares".into(),
        Influence::Release(party) => format!("deliver to {party}"),
        Influence::Stop(party, _) => format!("stop {party}"),
    }
}

fn leakage_in_words(leakage: &Leakage) -> String {
    match leakage {
        Leakage::Asked(party) => format!("{party} has asked"),
        Leakage::Addend { .. } => "its own polynomial, in the exponent".into(),
        Leakage::Joined(party, _) => format!("{party} has given its input"),
        Leakage::Right => "the guess is right".into(),
        Leakage::Wrong(_) => "the guess is wrong; the offsets".into(),
    }
}
