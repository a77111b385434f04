//! The rules for an action. Only a message itself can say which fields it has, so a run checks those.

use super::{
    action::{Action, Double, Effect, Lasts, Source, When},
    file::{BlackBoxAction, Deed, Trick},
    plan::Plan,
};
use crate::{
    crypto::hash::Oracle,
    input::{
        problem::{At, Problem},
        suggestion::did_you_mean,
    },
    sim::{
        tamper::Moment,
        terms::{members, name_of},
    },
    statements::black_box::{
        program::Setting,
        wire::{edit::Edit, tree::Node},
    },
    uc::{Committee, PartySet},
};

pub const MAX_ROUNDS: usize = 1000;
const MAX_REPEATS: usize = 1 << 16;

/// The index of the earlier step with this label.
pub fn labelled(plan: &Plan, at: &At, label: &str) -> Result<usize, Problem> {
    let labels = || {
        plan.requests()
            .filter_map(|(step, request)| Some((step, request.label.as_deref()?)))
    };
    let found = labels().find(|(_, known)| *known == label);
    found.map(|(step, _)| step).ok_or_else(|| {
        let hint = did_you_mean(label, labels().map(|(_, known)| known));
        at.problem(format_args!(
            "unknown label `{label}`: no earlier step has it{hint}"
        ))
    })
}

/// An action of key generation or, if some parties are `asked`, of the step that comes next in `plan`.
/// One entry of a file can stand for two.
pub fn read(
    plan: &Plan,
    at: &At,
    file: &BlackBoxAction,
    asked: Option<PartySet>,
) -> Result<Vec<Action>, Problem> {
    let parties = plan.parties;
    let how = match file.kind {
        Deed::Tamper | Deed::Mishear => Some(at.needs(&name_of(&file.kind), "how", file.how)?),
        Deed::Misconfigure | Deed::Withhold => None,
    };
    let name = how.map_or(name_of(&file.kind), |how| name_of(&how));
    let given = members(file);
    let given: Vec<_> = given.keys().map(|key| (key.as_str(), true)).collect();
    at.only(&name, &keys(file.kind, how), &given)?;
    let starts_in_setup = matches!(how, None | Some(Trick::Twin | Trick::Grind));
    at.require(
        asked.is_none() || !starts_in_setup,
        format_args!("`{name}` needs a key of its own, so it belongs in `setup`"),
    )?;
    at.then("index").require(
        file.index.is_none() || file.field.is_some(),
        "`index` needs a `field`",
    )?;

    let peers = match (file.kind, how) {
        (Deed::Mishear, _) => {
            let sender = file
                .sender
                .map(|number| parties.one(&at.then("sender"), number))
                .transpose()?;
            let sender = sender
                .or(asked.and_then(|asked| asked.iter().next()))
                .unwrap_or(parties.first_honest());
            at.then("sender").require(
                !parties.corrupt.contains(sender),
                "`sender` must be an honest party",
            )?;
            sender.into()
        }
        (_, None | Some(Trick::Grind | Trick::Agree)) => {
            parties.recipients(at, file.to.as_deref(), parties.honest())?
        }
        _ => parties.recipients(
            at,
            file.to.as_deref(),
            asked.unwrap_or(parties.first_honest().into()),
        )?,
    };
    let when = match how
        .map(|_| at.needs(&name, "at", file.at.as_ref()))
        .transpose()?
    {
        None => When::Round(1),
        Some(moment) => match moment.round() {
            Some(round) => When::Round(at.then("at").count(round, MAX_ROUNDS)? as u64),
            None => When::Tag(moment.name()),
        },
    };
    let action = Action {
        party: parties.actor(at, file.party)?,
        peers,
        step: asked.map(|_| plan.steps.len()),
        lasts: match how {
            None | Some(Trick::Silence | Trick::Twin | Trick::Grind) => Lasts::TheRun,
            _ if how == Some(Trick::Agree) || file.onward == Some(true) => Lasts::ThePhase,
            _ => Lasts::OneRound,
        },
        nth: file
            .nth
            .map(|nth| at.then("nth").count(nth, u16::MAX.into()))
            .transpose()?
            .map(|nth| nth - 1),
        field: file.field.clone().unwrap_or_default(),
        index: file.index.map(|index| index as usize),
        effect: match how {
            Some(how) => effect(plan, at, file, how, &when)?,
            None if file.kind == Deed::Withhold => Effect::Drop,
            None => Effect::Take(Source::Double(Double::Misconfigured(
                setting(plan, at, file)?.into(),
            ))),
        },
        when,
        also: file.also,
        is_incoming: file.kind == Deed::Mishear,
        name,
    };
    at.require(
        !action.is_incoming || matches!(action.effect, Effect::Drop | Effect::Edit(_)),
        format_args!("a party cannot `mishear` by `{}`", action.name),
    )?;
    // A grinder must hide from an echo that it has changed its mind.
    let cover = (how == Some(Trick::Grind)).then(|| Action {
        effect: Effect::Agree,
        lasts: Lasts::ThePhase,
        name: name_of(&Trick::Agree),
        ..action.clone()
    });
    Ok([action].into_iter().chain(cover).collect())
}

/// Those that the action can have.
fn keys(deed: Deed, how: Option<Trick>) -> Vec<&'static str> {
    const AIM: &[&str] = &["nth", "onward"];
    const CHANGE: &[&str] = &["nth", "onward", "field", "index", "also"];
    let of_the_deed: &[_] = match deed {
        Deed::Tamper => &["to", "at", "how"],
        Deed::Mishear => &["sender", "at", "how"],
        Deed::Misconfigure => &["to", "threshold", "parties", "sid"],
        Deed::Withhold => &[],
    };
    let (common, own): (&[_], &[_]) = match how {
        None | Some(Trick::Silence | Trick::Twin | Trick::Grind | Trick::Agree) => (&[], &[]),
        Some(Trick::Drop | Trick::Delay | Trick::Duplicate) => (AIM, &[]),
        Some(Trick::Relabel) => (CHANGE, &["as"]),
        Some(Trick::Replay) => (CHANGE, &["from"]),
        Some(Trick::Flip) => (CHANGE, &["bit"]),
        Some(Trick::Add | Trick::Repeat) => (CHANGE, &["by"]),
        Some(Trick::Set) => (CHANGE, &["value"]),
        Some(_) => (CHANGE, &[]),
    };
    [&["party", "do"], of_the_deed, common, own].concat()
}

fn effect(
    plan: &Plan,
    at: &At,
    file: &BlackBoxAction,
    how: Trick,
    when: &When,
) -> Result<Effect, Problem> {
    let name = name_of(&how);
    if matches!(how, Trick::Cancel | Trick::OffGroup | Trick::Remove) {
        at.needs(&name, "field", file.field.as_ref())?;
    }
    Ok(match how {
        Trick::Drop | Trick::Silence => Effect::Drop,
        Trick::Delay => Effect::Delay,
        Trick::Duplicate => Effect::Duplicate,
        Trick::Agree => Effect::Agree,
        Trick::Reflect => Effect::Take(Source::Recipient),
        Trick::Relabel => {
            let number = at.needs(&name, "as", file.posing_as)?;
            at.then("as")
                .require(number != file.party, "`as` must be another party")?;
            Effect::Take(Source::Party(plan.parties.one(&at.then("as"), number)?))
        }
        Trick::Replay => Effect::Take(earlier(
            plan,
            &at.then("from"),
            at.needs(&name, "from", file.from.as_ref())?,
            when,
        )?),
        Trick::Twin | Trick::Borrow => Effect::Take(Source::Double(Double::Twin)),
        Trick::Grind => Effect::Take(Source::Double(Double::Ground)),
        Trick::Flip => Effect::Edit(Edit::Flip(file.bit.unwrap_or(0))),
        Trick::Zero => Effect::Edit(Edit::Zero),
        Trick::Random => Effect::Edit(Edit::Random),
        Trick::Add => Effect::Edit(Edit::Add(file.by.unwrap_or(1))),
        Trick::Negate => Effect::Edit(Edit::Negate),
        Trick::Cancel => Effect::Edit(Edit::Cancel),
        Trick::OffGroup => Effect::Edit(Edit::OffGroup),
        Trick::Set => {
            let chosen = Node::chosen(at.needs(&name, "value", file.value.as_ref())?);
            Effect::Edit(Edit::Set(
                chosen.map_err(|cause| at.then("value").problem(cause))?,
            ))
        }
        Trick::Empty => Effect::Edit(Edit::Empty),
        Trick::Truncate => Effect::Edit(Edit::Truncate),
        Trick::Extend => Effect::Edit(Edit::Extend),
        Trick::Repeat => {
            let times = file.by.unwrap_or(2).try_into().unwrap_or(0);
            Effect::Edit(Edit::Repeat(at.then("by").count(times, MAX_REPEATS)?))
        }
        Trick::Reverse => Effect::Edit(Edit::Reverse),
        Trick::Remove => Effect::Edit(Edit::Remove),
    })
}

fn earlier(plan: &Plan, at: &At, from: &Moment, when: &When) -> Result<Source, Problem> {
    match (from.round(), labelled(plan, at, &from.name())) {
        (Some(round), _) => {
            let is_earlier = round > 0 && !matches!(when, When::Round(own) if *own <= round);
            at.require(is_earlier, "`from` must be an earlier round")
                .map(|()| Source::Round(round))
        }
        (None, Err(_)) if from.name() == "keygen" => Ok(Source::Phase(None)),
        (None, step) => Ok(Source::Phase(Some(step?))),
    }
}

fn setting(plan: &Plan, at: &At, file: &BlackBoxAction) -> Result<Setting, Problem> {
    let Setting {
        sid,
        committee,
        suite,
    } = plan.setting.clone();
    let is_said = file.threshold.or(file.parties).is_some() || file.sid.is_some();
    at.require(
        is_said,
        "`misconfigure` needs `threshold`, `parties` or `sid`",
    )?;
    let threshold = file.threshold.unwrap_or(committee.threshold() as u64);
    let parties = file
        .parties
        .unwrap_or(threshold.max(committee.size() as u64));
    at.then("parties").require(
        file.party <= parties,
        "the party itself must be among `parties`",
    )?;
    let named = file.sid.as_ref().map(|name| {
        let literal = name
            .as_str()
            .and_then(|digits| hex::FromHex::from_hex(digits).ok());
        literal.unwrap_or_else(|| {
            Oracle::new("another sid")
                .bytes(name.to_string().as_bytes())
                .digest()
        })
    });
    Ok(Setting {
        sid: named.unwrap_or(sid),
        committee: Committee::new(parties, threshold)
            .map_err(|error| at.then(error.key()).problem(error))?,
        suite,
    })
}
