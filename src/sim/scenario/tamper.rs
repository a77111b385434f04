//! The rules for `tamper`. Only a message itself can say which fields it has, so a run checks those.

use super::{
    file::{How, SetupActionFile},
    plan::{Change, Edit, Plan, Tamper, Tampering},
    references::{self, session_named},
};
use crate::input::problem::{At, Problem};
use crate::input::suggestion::did_you_mean;
use crate::{
    protocols::{schedule, seedgen::Backend},
    sim::terms::name_of,
    uc::{PartyId, PartySet, Tag},
};

pub fn keys(how: How) -> &'static [&'static str] {
    match how {
        How::Replay => &["to", "at", "how", "from"],
        How::Flip => &["to", "at", "how", "field", "index", "early", "bit"],
        How::Add => &["to", "at", "how", "field", "index", "early", "by"],
        How::Zero | How::Random | How::Negate => &["to", "at", "how", "field", "index", "early"],
        How::Carry => &["to", "at", "how", "session", "from", "as"],
        How::Relabel => &["to", "at", "how", "field", "as"],
        How::Cancel => &["to", "at", "how", "field"],
        How::Drop
        | How::Silence
        | How::Truncate
        | How::Extend
        | How::Reflect
        | How::Twin
        | How::Duplicate
        | How::Delay => &["to", "at", "how"],
    }
}

pub fn read(
    plan: &Plan,
    at: &At,
    file: &SetupActionFile,
    party: PartyId,
    to: PartySet,
) -> Result<Tamper, Problem> {
    let how = at.needs("tamper", "how", file.how)?;
    let name = name_of(&how);
    let tags = plan.schedule();
    let place = find(
        &tags,
        &at.then("at"),
        &at.needs("tamper", "at", file.at.as_ref())?.name(),
    )?;
    let tag = tags[place];

    // A program that gets too few or too many inputs would wait, and not abort.
    let backend = plan.backend().unwrap_or(Backend::Native);
    let is_call = schedule::is_call(backend, plan.session.pcg.depth(), tag);
    let unfit = match how {
        How::Reflect => is_call,
        How::Truncate | How::Extend | How::Replay | How::Carry => {
            is_call && backend != Backend::Hybrid
        }
        _ => false,
    };
    at.then("how").require(
        !unfit,
        format_args!("`{name}` cannot apply: {tag} is a call, and not a message to the peer"),
    )?;

    let edit = |change| edit(at, file, tag, change).map(Tampering::Edit);
    let tampering = match how {
        How::Drop => Tampering::Drop,
        How::Silence => Tampering::Silence,
        How::Truncate => Tampering::Truncate,
        How::Extend => Tampering::Extend,
        How::Reflect => Tampering::Reflect,
        How::Replay => {
            let source = find(
                &tags,
                &at.then("from"),
                &at.needs(&name, "from", file.from.as_ref())?.name(),
            )?;
            at.then("from").require(
                source < place,
                format_args!("{} does not come before {tag}", tags[source]),
            )?;
            Tampering::Replay(tags[source])
        }
        How::Carry => {
            let session = session_named(
                &at.then("session"),
                &plan.lineage.earlier,
                at.needs(&name, "session", file.session.as_ref())?,
            )?;
            let all = [
                &schedule::KEYGEN[..],
                &schedule::seedgen(backend, plan.session.pcg.depth()),
            ]
            .concat();
            let source = file
                .from
                .as_ref()
                .map(|from| find(&all, &at.then("from"), &from.name()))
                .transpose()?;
            let sender = file
                .posing_as
                .map(|number| references::party(&at.then("as"), plan.session.committee, number))
                .transpose()?;
            Tampering::Carry {
                session,
                tag: source.map_or(tag, |place| all[place]),
                sender: sender.unwrap_or(party),
            }
        }
        How::Twin => {
            at.require(
                to != plan.honest(),
                "a `twin` talks to some honest parties, and the party itself to the rest",
            )?;
            let has_twin =
                |other: &Tamper| other.party == party && other.tampering == Tampering::Twin;
            at.require(
                !plan.tampers.iter().any(has_twin),
                format_args!("{party} has `twin` twice"),
            )?;
            Tampering::Twin
        }
        How::Duplicate | How::Delay | How::Relabel | How::Cancel => {
            return Err(at.then("how").problem(format_args!(
                "`{name}` is for black boxes, whose `at` is a round"
            )));
        }
        How::Flip => edit(Change::Flip(file.bit.unwrap_or(0)))?,
        How::Zero => edit(Change::Zero)?,
        How::Negate => edit(Change::Negate)?,
        How::Random => edit(Change::Random)?,
        How::Add => edit(Change::Add(file.by.unwrap_or(1)))?,
    };
    Ok(Tamper {
        party,
        to,
        tag,
        how,
        tampering,
    })
}

fn edit(at: &At, file: &SetupActionFile, tag: Tag, change: Change) -> Result<Edit, Problem> {
    at.then("index").require(
        file.index.is_none() || file.field.is_some(),
        "`index` needs a `field`",
    )?;
    let early = file.early == Some(true);
    let settled = schedule::SETTLED.map(|tag| tag.to_string()).join(", ");
    at.then("early").require(
        !early || schedule::SETTLED.contains(&tag),
        format_args!("nothing binds a party to {tag}; `early` is for {settled}"),
    )?;
    at.then("to").require(
        !early || file.to.is_none(),
        "an `early` lie is told to all parties",
    )?;
    Ok(Edit {
        change,
        field: file.field.clone(),
        index: file.index,
        early,
    })
}

/// The place of the tag with this name.
fn find(tags: &[Tag], at: &At, name: &str) -> Result<usize, Problem> {
    let names: Vec<String> = tags.iter().map(Tag::to_string).collect();
    names.iter().position(|known| known == name).ok_or_else(|| {
        let hint = did_you_mean(name, names.iter().map(String::as_str));
        at.problem(format_args!(
            "`tbbs messages` lists no `{name}` for this statement and engine{hint}"
        ))
    })
}
