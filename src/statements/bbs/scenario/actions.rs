//! The rules for the adversary's actions in signing.

use super::{
    action_file::{ActionFile, ActionKind, Field, HeaderField},
    attacks::{Action, Deviation},
    plan::{Plan, well_formed},
    references::{MAX_ROUNDS, labelled, labelled_anywhere, recipients},
};
use crate::{
    input::{
        json::parse_value,
        problem::{At, Problem},
    },
    protocols::interfaces::Request,
    sim::{tamper::Moment, terms::name_of},
    uc::Address,
};

/// More than a buffer of 4096 holds.
const DEFAULT_FLOOD: u64 = 4200;
/// In a whole file, and to all recipients together.
const MAX_FLOOD: usize = 1 << 17;

/// Holds the floods of all sessions' steps so far, the latest of which is `at`, to their one limit.
pub fn check_floods(sessions: &[Plan], at: &At) -> Result<(), Problem> {
    let actions = (sessions.iter().flat_map(Plan::signs)).flat_map(|(_, sign)| &sign.actions);
    at.then("sign").then("adversary").require(
        actions.map(Action::flood).sum::<u64>() <= MAX_FLOOD as u64,
        format_args!("the floods of a file may have {MAX_FLOOD} shares in all"),
    )
}

/// The `adversary` of a `sign` step whose shares go to `combiners`.
pub fn signing(
    plan: &Plan,
    at: &At,
    files: &[ActionFile],
    request: &Request,
    combiners: &[Address],
) -> Result<Vec<Action>, Problem> {
    let blind = combiners == [Address::Client];
    let mut actions: Vec<Action> = Vec::new();
    for (index, file) in files.iter().enumerate() {
        let at = at.then(index);
        let kind = name_of(&file.kind);
        let party = plan.parties().actor(&at, file.party)?;
        let deviation = deviation(plan, &at, file)?;
        let to = match &file.to {
            None => combiners.to_vec(),
            Some(_) if blind => {
                return Err(at
                    .then("to")
                    .problem("with a client, shares go only to the client"));
            }
            Some(to) => recipients(plan, &at, Some(to), plan.honest())?
                .iter()
                .map(Into::into)
                .collect(),
        };
        let silent = matches!(deviation, Deviation::Withhold | Deviation::Unasked);
        let answerable = well_formed(
            &plan.session,
            plan.model,
            &request.slot,
            request.message.scalars.len(),
        )
        .is_some();
        at.require(
            answerable || silent,
            format_args!(
                "`{kind}` cannot apply: the request breaks the admission rule, so there is no share"
            ),
        )?;
        at.require(
            !(blind && deviation.is_rushing()),
            format_args!("`{kind}` needs the honest shares, and only the client gets them"),
        )?;

        let asked = |recipient| combiners.contains(recipient);
        at.then("to").require(
            !silent || to.iter().all(asked),
            format_args!("`{kind}` can only name parties that get the request"),
        )?;
        if deviation == Deviation::Unasked {
            at.require(
                !blind,
                "`unasked` cannot apply: the client asks every signer; use `withhold`",
            )?;
            at.then("to").require(
                to == combiners,
                "a party without the request sends to nobody; use `withhold` for some",
            )?;
        }
        let has_unasked = |other: &Action| {
            other.party == party && [other.deviation, deviation].contains(&Deviation::Unasked)
        };
        at.require(
            !actions.iter().any(has_unasked),
            format_args!("`unasked` stands alone, but {party} has two actions"),
        )?;
        let informed = plan
            .corrupt
            .iter()
            .any(|party| request.slot.signers.contains(&party.number().into()));
        at.require(
            !blind || informed,
            format_args!("`{kind}` cannot apply: no corrupt party gets the client's request"),
        )?;

        if let Deviation::Flood(_) = deviation {
            actions.push(Action {
                party,
                to,
                deviation,
            });
            continue;
        }
        let signs = request.slot.signers.contains(&file.party.into());
        let earlier = |recipient| {
            actions
                .iter()
                .filter(move |other| {
                    other.party == party && other.to.contains(recipient) && other.flood() == 0
                })
                .map(|other| other.deviation)
        };
        for recipient in &to {
            let intruding = earlier(recipient).any(|other| other == Deviation::Intrude);
            if deviation == Deviation::Intrude {
                at.require(
                    !signs && !intruding,
                    format_args!("`intrude` cannot apply: {party} already sends a share"),
                )?;
            } else {
                let sends = signs || intruding && !deviation.is_rushing();
                at.require(
                    sends,
                    format_args!("`{kind}` cannot apply: {party} is not among the signers"),
                )?;
            }
            let (alone, last) = match earlier(recipient).next_back() {
                None => continue,
                Some(Deviation::Withhold | Deviation::Unasked) => (true, false),
                Some(previous) => (
                    silent,
                    matches!(
                        previous,
                        Deviation::Malformed { .. }
                            | Deviation::WrongHeader { .. }
                            | Deviation::Carry { .. }
                            | Deviation::Duplicate
                    ),
                ),
            };
            at.require(
                !alone,
                format_args!("`withhold` and `unasked` stand alone, but {party} has two actions toward {recipient}"),
            )?;
            at.require(
                !last,
                format_args!("`malformed`, `wrong-header`, `carry` and `duplicate` come last among {party}'s actions toward {recipient}"),
            )?;
        }
        if let Deviation::Stale(step) = deviation {
            let answered = plan.sign(step).and_then(|sign| {
                well_formed(
                    &plan.session,
                    plan.model,
                    &sign.request.slot,
                    sign.request.message.scalars.len(),
                )
            });
            at.then("from").require(
                answered.is_some_and(|slot| slot.signers.contains(party)),
                format_args!("{party} has no share in that step"),
            )?;
        }
        actions.push(Action {
            party,
            to,
            deviation,
        });
    }
    Ok(actions)
}

fn deviation(plan: &Plan, at: &At, file: &ActionFile) -> Result<Deviation, Problem> {
    let kind = name_of(&file.kind);
    let earlier = |key: &str, label: &Option<String>| {
        labelled(plan, &at.then(key), at.needs(&kind, key, label.as_ref())?)
    };
    let (deviation, allowed): (_, &[&str]) = match file.kind {
        ActionKind::Withhold => (Deviation::Withhold, &["to"]),
        ActionKind::Unasked => (Deviation::Unasked, &["to"]),
        ActionKind::Delay => (
            Deviation::Delay(
                at.then("rounds")
                    .count(file.rounds.unwrap_or(1), MAX_ROUNDS)? as u64,
            ),
            &["to", "rounds"],
        ),
        ActionKind::Shift => {
            let field = choice(at, &kind, "field", &file.field)?;
            at.then("field").require(
                field != Field::S || plan.session.suite.scheme().has_s(),
                "only the `bbs+` scheme has an s",
            )?;
            (
                Deviation::Shift(field, file.by.unwrap_or(1)),
                &["to", "field", "by"],
            )
        }
        ActionKind::Malformed => {
            let how = choice(at, &kind, "how", &file.how)?;
            let then_share = file.then_share.unwrap_or(false);
            (
                Deviation::Malformed { how, then_share },
                &["to", "how", "then_share"],
            )
        }
        ActionKind::Stale => (
            Deviation::Stale(earlier("from", &file.from.as_ref().map(Moment::name))?),
            &["to", "from"],
        ),
        ActionKind::WrongHeader => {
            let field: HeaderField = choice(at, &kind, "field", &file.field)?;
            let bits = field.bytes().len() as u64 * 8;
            let bit = file.bit.unwrap_or(0);
            at.then("bit").require(
                bit < bits,
                format_args!("`bit` must be below {bits}, not {bit}"),
            )?;
            let then_share = file.then_share.unwrap_or(false);
            (
                Deviation::WrongHeader {
                    field,
                    bit: bit as usize,
                    then_share,
                },
                &["to", "field", "bit", "then_share"],
            )
        }
        ActionKind::Carry => {
            let step = labelled_anywhere(
                plan,
                &at.then("from"),
                &at.needs(&kind, "from", file.from.as_ref())?.name(),
            )?;
            at.then("from").require(
                plan.sign(step).is_none(),
                "`carry` takes a share from another session; within one, use `stale`",
            )?;
            let sender = plan
                .parties()
                .one(&at.then("as"), file.posing_as.unwrap_or(file.party))?;
            (
                Deviation::Carry {
                    step,
                    sender,
                    then_share: file.then_share.unwrap_or(false),
                },
                &["to", "from", "as", "then_share"],
            )
        }
        ActionKind::Flood => (
            Deviation::Flood(
                at.then("count")
                    .count(file.count.unwrap_or(DEFAULT_FLOOD), MAX_FLOOD)? as u64,
            ),
            &["to", "count"],
        ),
        ActionKind::Intrude => (Deviation::Intrude, &["to"]),
        ActionKind::IdentityShare => (Deviation::IdentityShare, &["to"]),
        ActionKind::Duplicate => (Deviation::Duplicate, &["to"]),
        ActionKind::Rescale => (Deviation::Rescale, &["to"]),
        ActionKind::ZeroDelta => (Deviation::ZeroDelta, &["to"]),
        ActionKind::Identity => (Deviation::Identity, &["to"]),
        ActionKind::Replay => (
            Deviation::Replay(earlier("signature", &file.signature)?),
            &["to", "signature"],
        ),
    };
    at.only(&kind, allowed, &file.given()).map(|()| deviation)
}

/// The value of a key whose choices depend on the action.
fn choice<T: serde::de::DeserializeOwned>(
    at: &At,
    kind: &str,
    key: &str,
    value: &Option<String>,
) -> Result<T, Problem> {
    parse_value(&at.then(key), &at.needs(kind, key, value.clone())?.into())
}

/// A rushing action needs every honest signer's share, so each must get the request by the end of its round.
pub fn check_rushing(plan: &Plan) -> Result<(), Problem> {
    let committee = plan.session.committee;
    for (step, sign) in plan.signs() {
        let rushing = sign
            .actions
            .iter()
            .position(|action| action.deviation.is_rushing());
        let (Some(index), Some(slot)) = (rushing, sign.request.slot.parsed(committee)) else {
            continue;
        };
        let last = (step..)
            .find(|&later| plan.sign(later).is_none_or(|other| other.wait))
            .unwrap_or(step);
        let same_slot = plan.signs().filter(|(index, other)| {
            *index <= last && other.request.slot.parsed(committee) == Some(slot)
        });
        if let Some(party) = same_slot
            .fold(slot.signers.minus(plan.corrupt), |left, (_, other)| {
                left.minus(other.to)
            })
            .iter()
            .next()
        {
            let at = At::root("steps")
                .then(step)
                .then("sign")
                .then("adversary")
                .then(index);
            return Err(at.problem(format_args!(
                "this action needs {party}'s share, and {party} has not got the request by then"
            )));
        }
    }
    Ok(())
}
