//! The adversary of a scenario file: corrupt signers answer honestly, except where an action says
//! otherwise, and then the script has its turn.

use super::{
    ending::Ending,
    flood::flood,
    malformed,
    script::Script,
    strategy::{Adversary, Envelope, NoiseTerm},
    view::{SeenRequest, View},
};
use crate::{
    crypto::{
        bbs::{Message, Share, Signature},
        codec::integer,
    },
    protocols::interfaces::{Admitted, ShareMessage},
    sim::{
        script::Results,
        terms::name_of,
        view::{SetupMessage, SetupView},
    },
    statements::bbs::scenario::{
        action_file::Field,
        attacks::{Action, Deviation},
        plan::Plan,
    },
    uc::{Address, ByParty, PartyId},
};
use blstrs::{G1Projective, Scalar};
use ff::Field as _;
use group::Group;
use std::collections::BTreeSet;

pub struct Listed {
    /// By step. Of the scenario, the adversary keeps nothing else.
    actions: Vec<Vec<Action>>,
    answered: usize,
    script: Option<Script>,
    /// The session's name, unless it is the first.
    later_session: Option<String>,
}

impl Listed {
    pub fn new(plan: &Plan) -> Self {
        let actions = (0..plan.steps.len()).map(|step| {
            plan.sign(step)
                .map(|sign| sign.actions.clone())
                .unwrap_or_default()
        });
        Self {
            actions: actions.collect(),
            answered: 0,
            later_session: (!plan.lineage.earlier.is_empty()).then(|| plan.lineage.name.clone()),
            script: plan
                .script
                .as_deref()
                .map(|source| Script::new(source, plan.steps.len())),
        }
    }

    pub fn distinguishes(&self) -> bool {
        self.script
            .as_ref()
            .is_some_and(|script| script.0.distinguishes())
    }

    /// The environment's one bit.
    pub fn distinguish(&mut self, ending: &Ending<'_>) -> Result<bool, String> {
        (self.script.as_mut()).map_or(Ok(false), |script| script.distinguish(ending))
    }
}

impl Adversary for Listed {
    fn round(&mut self, view: &View, outbox: &mut Vec<Envelope>) -> Result<(), String> {
        let mut result = Ok(());
        for request in &view.requests()[self.answered..] {
            result = result.and(answer(view, request, &self.actions[request.step], outbox));
        }
        self.answered = view.requests().len();
        result.and(
            self.script
                .as_mut()
                .map_or(Ok(()), |script| script.round(view, outbox)),
        )
    }

    fn setup_round(
        &mut self,
        view: &SetupView,
        outbox: &mut Vec<SetupMessage>,
    ) -> Result<(), String> {
        self.script.as_mut().map_or(Ok(()), |script| {
            script.0.setup_round(view, outbox, Results::default())
        })
    }

    fn choose_noise(
        &mut self,
        party: PartyId,
        vectors: &mut [&mut [NoiseTerm]],
    ) -> Result<(), String> {
        self.script
            .as_mut()
            .map_or(Ok(()), |script| script.choose_noise(party, vectors))
    }

    fn notes(&mut self) -> Vec<String> {
        self.script
            .as_ref()
            .map(|script| script.0.notes.take())
            .unwrap_or_default()
    }

    fn forge(
        &mut self,
        view: &View,
        name: &str,
        message: &Message,
    ) -> Result<Option<Signature>, String> {
        if let Some(session) = &self.later_session {
            return Err(format!(
                "the forgery `{name}` is in the session `{session}`, but a script acts only in the first session"
            ));
        }
        let script = self
            .script
            .as_mut()
            .ok_or_else(|| format!("the forgery `{name}` needs a `script` with `fn forge`"))?;
        script.forge(view, name, message)
    }
}

/// What one corrupt party is about to send to one recipient.
#[derive(Clone)]
struct Draft {
    message: ShareMessage,
    sends: bool,
    delay: u64,
    /// The action that decides the bytes, if one does.
    ending: Option<Deviation>,
    carried: Option<ShareMessage>,
    tampering: Vec<String>,
}

fn answer(
    view: &View,
    request: &SeenRequest,
    actions: &[Action],
    outbox: &mut Vec<Envelope>,
) -> Result<(), String> {
    let Some(slot) = view.well_formed(request) else {
        return Ok(());
    };
    let usual = request.combiners();
    let recipients: BTreeSet<Address> = usual
        .iter()
        .chain(actions.iter().flat_map(|action| &action.to))
        .copied()
        .collect();
    let honest: ByParty<ShareMessage> = slot
        .signers
        .iter()
        .filter_map(|party| Some((party, view.share(party, request)?)))
        .collect();

    let mut result = Ok(());
    for recipient in recipients {
        let sends = usual.contains(&recipient);
        let draft = |(&party, &message)| (party, Draft::new(message, sends));
        let mut drafts: ByParty<Draft> = honest.iter().map(draft).collect();
        for action in actions
            .iter()
            .filter(|action| action.to.contains(&recipient))
        {
            if let Deviation::Flood(count) = action.deviation {
                outbox.extend(
                    flood(view, action.party, recipient, slot, count).map(|envelope| Envelope {
                        step: Some(request.step),
                        ..envelope
                    }),
                );
                continue;
            }
            let applied = apply(view, request, slot, action, &mut drafts);
            result = result.and(applied.map_err(|cause| {
                format!(
                    "step {}: {}'s action cannot apply: {cause}",
                    request.step + 1,
                    action.party
                )
            }));
        }
        for (party, draft) in drafts.into_iter().filter(|(_, draft)| draft.sends) {
            for mut envelope in draft.envelopes(party, recipient) {
                envelope.step = Some(request.step);
                outbox.push(envelope);
            }
        }
    }
    result
}

impl Draft {
    fn new(message: ShareMessage, sends: bool) -> Self {
        Self {
            message,
            sends,
            delay: 0,
            ending: None,
            carried: None,
            tampering: Vec::new(),
        }
    }

    fn envelopes(&self, from: PartyId, to: Address) -> Vec<Envelope> {
        let envelope = |bytes| Envelope {
            delay: self.delay,
            tampering: self.tampering.clone(),
            ..Envelope::new(from, to, bytes)
        };
        let good = envelope(self.message.encode());
        match self.ending {
            Some(Deviation::Malformed { how, then_share }) => {
                let bad = envelope(malformed::encode(&self.message, how));
                let bad = bad.noted(format!("malformed: {}", name_of(&how)));
                std::iter::once(bad)
                    .chain(then_share.then_some(good))
                    .collect()
            }
            Some(Deviation::WrongHeader {
                field,
                bit,
                then_share,
            }) => {
                // If the good share follows, only a wrong value shows which of the two has counted.
                let mut wrong = self.message;
                wrong.share.delta += Scalar::from(u64::from(then_share));
                let mut bytes = wrong.encode();
                bytes[field.bytes().end - 1 - bit / 8] ^= 1 << (bit % 8);
                let bad = envelope(bytes).noted(format!(
                    "bit {bit} of the header's {} is flipped",
                    name_of(&field)
                ));
                std::iter::once(bad)
                    .chain(then_share.then_some(good))
                    .collect()
            }
            Some(Deviation::Carry {
                step,
                sender,
                then_share,
            }) => {
                let note = format!(
                    "{sender}'s share from step {}, of another session",
                    step + 1
                );
                let carried = self
                    .carried
                    .map(|message| envelope(message.encode()).noted(note));
                carried
                    .into_iter()
                    .chain(then_share.then_some(good))
                    .collect()
            }
            Some(Deviation::Duplicate) => {
                let mut second = self.message;
                second.share.delta += Scalar::ONE;
                vec![
                    good,
                    envelope(second.encode()).noted("a second share, with δ + 1"),
                ]
            }
            _ => vec![good],
        }
    }
}

fn apply(
    view: &View,
    request: &SeenRequest,
    slot: Admitted,
    action: &Action,
    drafts: &mut ByParty<Draft>,
) -> Result<(), String> {
    let party = action.party;
    let deviation = action.deviation;
    if deviation == Deviation::Intrude {
        let message = view
            .share_as_one_of(party, request, slot.signers.iter().chain([party]).collect())
            .ok_or("it has no tuple")?;
        drafts.insert(party, Draft::new(message, true));
    }
    let rushed = deviation
        .is_rushing()
        .then(|| total(view, slot, drafts))
        .transpose()?;
    let draft = drafts.get_mut(&party).ok_or("it has no share")?;
    draft.sends = !matches!(deviation, Deviation::Withhold | Deviation::Unasked);
    if let Deviation::Carry { step, sender, .. } = deviation {
        let carried = view
            .carried
            .get(&(step, sender))
            .ok_or_else(|| format!("it knows no share of {sender} from step {}", step + 1))?;
        draft.carried = Some(*carried);
    }
    let share = &mut draft.message.share;
    let note = match (deviation, rushed) {
        (Deviation::Delay(rounds), _) => {
            draft.delay += rounds;
            format!(
                "sent {rounds} round{} late",
                if rounds == 1 { "" } else { "s" }
            )
        }
        (Deviation::Shift(field, by), _) => {
            match field {
                Field::Delta => share.delta += integer(by),
                Field::E => share.e += integer(by),
                Field::S => share.s = share.s.map(|s| s + integer(by)),
                Field::A => share.a += G1Projective::generator() * integer(by),
            }
            format!(
                "{} shifted by {by}",
                if field == Field::Delta {
                    "δ".into()
                } else {
                    name_of(&field)
                }
            )
        }
        (Deviation::Stale(step), _) => {
            let earlier = view.requests().iter().find(|earlier| earlier.step == step);
            *share = earlier
                .and_then(|earlier| view.share(party, earlier))
                .ok_or("it has no share in that step")?
                .share;
            format!("the share from step {}", step + 1)
        }
        (Deviation::Intrude, _) => "the sender is not a signer".into(),
        (Deviation::IdentityShare, _) => {
            share.a = G1Projective::identity();
            "A is the identity".into()
        }
        (Deviation::Rescale, Some(total)) => {
            share.a += total
                .into_signature()
                .ok_or("the δ shares sum to zero, so there is no result to keep")?
                .a;
            share.delta += Scalar::ONE;
            "rescaled to (A_j·A, δ_j + 1)".into()
        }
        (Deviation::ZeroDelta, Some(total)) => {
            share.delta -= total.delta;
            "δ chosen so that Σδ = 0".into()
        }
        (Deviation::Identity, Some(total)) => {
            share.a -= total.a;
            "A chosen so that ΠA is the identity".into()
        }
        (Deviation::Replay(step), Some(total)) => {
            let target = view
                .signature(step)
                .ok_or_else(|| format!("it knows no signature from step {}", step + 1))?;
            let s = target.s.zip(total.s).map(|(target, total)| target - total);
            *share = *share
                + Share {
                    a: target.a * total.delta - total.a,
                    delta: Scalar::ZERO,
                    e: target.e - total.e,
                    s,
                };
            format!("steered to the signature of step {}", step + 1)
        }
        _ => {
            draft.ending = Some(deviation);
            return Ok(());
        }
    };
    draft.tampering.push(note);
    Ok(())
}

/// The sum of all signers' shares as things stand.
fn total(view: &View, slot: Admitted, drafts: &ByParty<Draft>) -> Result<Share, String> {
    let share = |party: PartyId| {
        let sent = view
            .received()
            .iter()
            .rev()
            .filter(|received| received.from == party)
            .filter_map(|received| received.message);
        let message = drafts
            .get(&party)
            .map(|draft| draft.message)
            .into_iter()
            .chain(sent)
            .find(|message| message.request() == slot);
        message
            .map(|message| message.share)
            .ok_or_else(|| format!("{party} has sent no share"))
    };
    slot.signers
        .iter()
        .map(share)
        .reduce(|sum, share| Ok(sum? + share?))
        .ok_or("there are no signers")?
}
