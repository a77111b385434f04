//! `completeness` in signing: signers who all agree, and get correct shares in time, get a signature.

use super::subject::Subject;
use crate::{
    protocols::{
        interfaces::{Body, ShareMessage},
        signing::EARLY_SHARES,
    },
    sim::{terms::Label, violation::Findings},
    statements::bbs::{outcome::Outcome, trace::Event},
    uc::{Address, PartyId},
};

pub fn check(subject: &Subject<'_>, findings: &mut Findings) {
    for (step, sign) in subject.plan.signs() {
        let result = &subject.steps[step];
        let client_cheats = sign
            .blind
            .as_ref()
            .is_some_and(|blind| blind.cheat.is_some());
        let same_round = |other: usize| {
            // A share for a client reaches nobody else.
            let among_signers = |step| {
                subject
                    .plan
                    .sign(step)
                    .is_some_and(|sign| sign.request.client.is_none())
            };
            other == step
                || among_signers(step)
                    && among_signers(other)
                    && subject.steps[other].round() == result.round()
        };
        let Some(slot) = subject
            .agreed(step, sign, same_round)
            .filter(|_| !client_cheats)
        else {
            continue;
        };

        for (&address, output) in &result.outputs {
            let served = |sender| sent_good_share(subject, step, sender, address) == Some(true);
            let corrupt = slot.signers.and(subject.plan.corrupt);
            match output.value {
                Outcome::Signature(_) => findings.instances += 1,
                _ if is_hit_by_a_crash(subject, step, address) => {}
                Outcome::Abort(_) | Outcome::Pending if corrupt.iter().all(served) => {
                    if !corrupt.is_empty() && !subject.adversary_knows_its_shares() {
                        findings.leave_out(
                            "Requests with a corrupt signer are left out: after its cheat in setup, it does not know its true shares.",
                        );
                        continue;
                    }
                    findings.instances += 1;
                    let detail = format!(
                        "{address} got no signature in step {}, though all signers agreed and no \
                         share was tampered with or late",
                        step + 1
                    );
                    findings.trip(subject, "no-signature", output.event, detail);
                    // A corrupt signer could have withheld its share anyway.
                    if !corrupt.is_empty() {
                        findings.relabel(Label::Policy);
                    }
                }
                _ => {}
            }
        }
    }
}

/// Whether `who` crashes while the request of `step` or its shares are under way.
fn is_hit_by_a_crash(subject: &Subject<'_>, step: usize, who: Address) -> bool {
    let round = subject.steps[step].round();
    subject.plan.signs().any(|(other, sign)| {
        sign.crash.iter().any(|party| who == party.into())
            && (round..=round + 1).contains(&subject.steps[other].round())
    })
}

/// Whether the first well-formed share from `sender` that `to` still holds is correct and on time.
fn sent_good_share(
    subject: &Subject<'_>,
    step: usize,
    sender: PartyId,
    to: Address,
) -> Option<bool> {
    let view = subject.played.view.as_ref()?;
    let request = view
        .requests()
        .iter()
        .find(|request| request.step == step)?;
    let correct = view.share(sender, request)?;
    let header = &correct.encode()[..ShareMessage::HEADER];

    // A client lives for one step, and a signer forgets its shares at a restart.
    let events = subject.events();
    let start = subject.steps[step].start?;
    let restarts = |event: &Event| {
        matches!(event.input(), Some(Body::Restart))
            && event.frame().to.party().map(Address::Party) == Some(to)
    };
    let since = match to {
        Address::Client => start.event,
        Address::Party(_) => events[..start.event]
            .iter()
            .rposition(restarts)
            .unwrap_or(0),
    };
    let sent_in = |index: usize| {
        let event = &events[index];
        let for_this_client = to != Address::Client || event.step.is_none_or(|of| of == step);
        event
            .share()
            .filter(|share| share.from == sender && share.to == to && for_this_client)
    };

    let (index, first) = (since..events.len()).find_map(|index| {
        let share = sent_in(index).filter(|share| share.bytes.starts_with(header))?;
        Some((
            index,
            ShareMessage::decode(&subject.plan.session, share.bytes).ok()?,
        ))
    })?;
    // A sender that floods the recipient before the request may evict its own share.
    let may_be_evicted = (since..start.event).filter_map(sent_in).count() > EARLY_SHARES;
    Some(first == correct && events[index].round <= start.value + 1 && !may_be_evicted)
}
