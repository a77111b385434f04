//! The frames of signing, tuples and verification in words.

use super::scene::Scene;
use crate::{
    crypto::{
        bbs::{Share, Signature, TupleValues},
        codec::in_hex,
    },
    protocols::interfaces::{BlindRequest, Body, Port, Primitive, ShareMessage, SlotRequest},
    sim::{
        story::{Actor, Caption, Detail},
        terms::name_of,
    },
    statements::bbs::{
        adversary::FLOOD,
        outcome::{Outcome, Reason},
        scenario::plan::Step,
        terms::Model,
        trace::{Output, SentShare},
    },
    uc::PartySet,
};

pub fn caption(scene: &Scene<'_>) -> Option<Caption> {
    let event = scene.event;
    if let Some(output) = event.output {
        return Some(of_output(scene, output));
    }
    if event.frame().notes.iter().any(|note| note == FLOOD) {
        return Some(Caption::new("many shares", "Not in the paper"));
    }
    if let Some(share) = event.share() {
        return Some(of_share(scene, &share));
    }

    let frame = event.frame();
    let is_input = event.input().is_some();
    let message = match event.step.map(|step| &scene.cast.plan.steps[step]) {
        Some(Step::Sign(sign)) => Some(("message", sign.attributes.clone())),
        Some(Step::Verify { attributes, .. }) => Some(("message", attributes.clone())),
        _ => None,
    };
    let step = event
        .step
        .map_or(String::new(), |step| format!("step {}, ", step + 1));
    let verify = |verdict| {
        let paper = scene.either("Construction 1, Verify", "F_tsig, Verification");
        Caption::new(format!("{step}verify: {verdict}"), paper).with(message.clone())
    };

    Some(match &frame.body {
        Body::Sign(request) if is_input => {
            let paper = scene.either("Construction 1, Sign", "F_tsig, Signing, step 1");
            Caption::new(format!("{step}sign: {}", slot(scene, &request.slot)), paper).with(message)
        }
        Body::AskTuple(request) if is_input => {
            let paper = scene.either("Construction 2, Tuple", "F_Prep, Tuple");
            Caption::new(format!("{step}tuple: {}", slot(scene, request)), paper)
        }
        Body::Restart if is_input => Caption::new(format!("{step}restart"), "Not in the paper"),
        Body::Validity(verdict) => verify(if verdict.valid { "valid" } else { "invalid" })
            .with(signature(&verdict.signature)),
        Body::NothingToVerify => verify("nothing to verify"),

        Body::Tuple(_) => match scene.from {
            Actor::Simulator => Caption::new(
                format!("invents {}'s tuple", frame.to.party()?),
                "Appendix I, Sign, step 1",
            ),
            Actor::Functionality(_) => Caption::new("tuple", "Construction 1, Sign, step 1"),
            _ if scene.cast.plan.session.preprocessing == Primitive::Pcf => {
                Caption::new("tuple from its PCF", "Construction 6, steps 4 to 6")
            }
            _ => Caption::new("tuple from its PCG", "Construction 2, steps 5 to 8"),
        },
        Body::BlindRequest(bytes) => of_blind_request(scene, bytes),

        // What follows passes between F_tsig and the simulator, and not within the simulator.
        _ if event.entry.depth > 0 => return None,
        Body::Sign(_) if frame.from == Port::Client => {
            Caption::new("the client asked", "F_tsig with a client")
        }
        Body::DeliverToClient(output) => Caption::new(
            format!(
                "deliver {} to the client",
                if output.result.is_ok() {
                    "signature"
                } else {
                    "abort"
                }
            ),
            "F_tsig with a client",
        ),
        Body::Sign(_) if frame.to == Port::Adversary => Caption::new(
            format!("{} asked to sign", frame.from.party()?),
            "F_tsig, Signing, step 1",
        ),
        Body::CorruptSign(party, _) => {
            Caption::new(format!("{party} asked to sign"), "F_tsig, Signing, step 2")
        }
        Body::Complete(_) => Caption::new("every signer has asked", "F_tsig, Signing, step 3"),
        Body::Register(registration) => {
            let title = format!("register σ for ssid {}", registration.request.ssid);
            Caption::new(title, "Appendix I, Sign, step 3").with(signature(&registration.signature))
        }
        Body::Deliver(party, output) => {
            let kind = if output.result.is_ok() {
                "signature"
            } else {
                "abort"
            };
            Caption::new(
                format!("deliver {kind} to {party}"),
                "F_tsig, Signing, step 4",
            )
        }
        Body::Sig(conclusion) => {
            let aborting: PartySet = conclusion.aborting.keys().copied().collect();
            let title = format!(
                "sig: σ for ssid {}, I = {aborting}",
                conclusion.registration.request.ssid
            );
            Caption::new(title, "Appendix I, Sign, step 3")
                .with(signature(&conclusion.registration.signature))
        }
        Body::Fail(forgery) => {
            Caption::new("fail: a forgery", "Appendix I, Lemma 2").with(signature(forgery))
        }
        _ => return None,
    })
}

fn slot(scene: &Scene<'_>, SlotRequest { ssid, signers }: &SlotRequest) -> String {
    let signers: Vec<String> = signers.iter().map(i128::to_string).collect();
    // The paper's text takes an ssid mod N.
    let plan = scene.cast.plan;
    let slot = ssid.rem_euclid(plan.session.pcg.slots() as i128);
    let wraps = plan.model == Model::Printed && slot != *ssid;
    let slot = if wraps {
        format!(" (slot {slot})")
    } else {
        String::new()
    };
    format!("ssid {ssid}{slot}, T = [{}]", signers.join(","))
}

fn signature(Signature { a, e, s }: &Signature) -> Vec<Detail> {
    let mut fields = vec![("A", in_hex(a)), ("e", in_hex(e))];
    fields.extend(s.map(|s| ("s", in_hex(&s))));
    fields
}

fn of_blind_request(scene: &Scene<'_>, bytes: &[u8]) -> Caption {
    let mut caption = Caption::new("commitment and proof", "Appendix C").of_bytes(bytes);
    if let Ok(BlindRequest { message, .. }) = BlindRequest::decode(&scene.cast.plan.session, bytes)
    {
        caption
            .fields
            .push(("commitment".into(), in_hex(&message.commitment)));
        for attribute in &message.public {
            caption.fields.push((
                "attribute".into(),
                attribute.as_ref().map_or("hidden".into(), in_hex),
            ));
        }
    }
    caption
}

fn of_share(scene: &Scene<'_>, SentShare { from, to, bytes }: &SentShare<'_>) -> Caption {
    let caption = match (scene.from, scene.to) {
        (Actor::Simulator, Actor::Simulator) => {
            Caption::new(format!("plays {from}'s share"), "Appendix I, Sign, step 1")
        }
        (Actor::Simulator, _) => {
            Caption::new(format!("share as {from}"), "Appendix I, Sign, step 1")
        }
        (_, Actor::Simulator) => {
            Caption::new(format!("share for {to}"), "Appendix I, Sign, step 2")
        }
        _ => Caption::new("share", "Construction 1, Sign, step 2"),
    };
    let caption = caption.of_bytes(bytes);
    let Ok(ShareMessage {
        ssid,
        signers,
        share,
        ..
    }) = ShareMessage::decode(&scene.cast.plan.session, bytes)
    else {
        return caption;
    };
    let Share { a, delta, e, s } = share;
    caption
        .with([
            ("ssid", ssid.to_string()),
            ("T", signers.to_string()),
            ("δ", in_hex(&delta)),
        ])
        .with(signature(&Signature { a, e, s }))
}

fn of_output(
    scene: &Scene<'_>,
    Output {
        who,
        outcome,
        missing,
    }: Output,
) -> Caption {
    let kind = name_of(&outcome.kind());
    let step_3 = scene.either("Construction 1, Sign, step 3", "F_tsig, Signing, step 4");
    let because = |paper| {
        let Reason { code, words } = outcome.reason()?;
        Some(Caption::new(format!("{kind}: {code}"), paper).with([("reason", words)]))
    };
    let caption = match outcome {
        Outcome::Signature(output) => Some(
            Caption::new(&kind, step_3)
                .with(signature(&output))
                .of_bytes(&output.to_bytes()),
        ),
        Outcome::Tuple(TupleValues {
            a,
            e,
            s,
            delta,
            alpha,
        }) => {
            let values = [("a", a), ("e", e), ("s", s), ("δ", delta), ("α", alpha)];
            let paper = scene.either("Construction 2, step 8", "F_Prep, Tuple");
            Some(
                Caption::new(&kind, paper).with(values.map(|(name, value)| (name, in_hex(&value)))),
            )
        }
        Outcome::Share => Some(Caption::new(
            "has answered",
            "The remark after Construction 1",
        )),
        Outcome::Ignored(_) => because("The admission rule"),
        Outcome::Abort(_) if scene.cast.tells_why => because(step_3),
        Outcome::Abort(_) => Some(Caption::new(&kind, step_3)),
        Outcome::Pending => None,
    };
    let caption = caption.unwrap_or_else(|| Caption::new(format!("{who} is still {kind}"), step_3));
    caption.with(
        (scene.cast.tells_why && !missing.is_empty()).then(|| ("missing", missing.to_string())),
    )
}
