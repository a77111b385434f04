//! The rules for `tamper`. Only a message itself can say which fields it has, so a run checks those.

use super::{
    action::{Change, Edit, Tamper, Tampering},
    file::{How, Moment, TamperFile},
};
use crate::{
    input::{
        problem::{At, Problem},
        suggestion::did_you_mean,
    },
    sim::{file::Parties, terms::name_of},
    uc::Tag,
};

/// What the action at `at` does. `earlier` finds the message that a `replay` names.
fn tampering(
    at: &At,
    file: &TamperFile,
    parties: Parties,
    earlier: impl FnOnce(&At, &Moment) -> Result<Tag, Problem>,
) -> Result<Tampering, Problem> {
    let how = at.needs("tamper", "how", file.how)?;
    let name = name_of(&how);
    let TamperFile { field, index, .. } = file.clone();
    at.then("index").require(
        index.is_none() || field.is_some(),
        "`index` needs a `field`",
    )?;
    let edit = |change| {
        Tampering::Edit(Edit {
            change,
            field: field.clone(),
            index,
            early: false,
        })
    };
    Ok(match how {
        How::Drop => Tampering::Drop,
        How::Silence => Tampering::Silence,
        How::Truncate | How::Extend if let Some(field) = field.clone() => Tampering::Resize {
            field,
            is_longer: how == How::Extend,
        },
        How::Truncate => Tampering::Truncate,
        How::Extend => Tampering::Extend,

        How::Reflect => Tampering::Reflect,
        How::Twin => Tampering::Twin,
        How::Replay => {
            let from = at.needs(&name, "from", file.from.as_ref())?;
            Tampering::Replay(earlier(&at.then("from"), from)?)
        }
        How::Carry => {
            return Err(at
                .then("how")
                .problem("there are no other sessions to carry from"));
        }
        How::Relabel => {
            let number = at.needs(&name, "as", file.posing_as)?;
            at.then("as")
                .require(number != file.party, "`as` must be another party")?;
            let other = parties.one(&at.then("as"), number)?;
            Tampering::Relabel { other, field }
        }
        How::Cancel => Tampering::Cancel {
            field: at.needs(&name, "field", field)?,
        },
        How::Flip => edit(Change::Flip(file.bit.unwrap_or(0))),
        How::Zero => edit(Change::Zero),
        How::Negate => edit(Change::Negate),
        How::Random => edit(Change::Random),
        How::Add => edit(Change::Add(file.by.unwrap_or(1))),
    })
}

/// An action on one of `tags`, which are in the order of sending. `others` are the actions before it.
pub fn on_a_tag(
    at: &At,
    file: &TamperFile,
    parties: Parties,
    tags: &[Tag],
    others: &[Tamper],
) -> Result<Tamper, Problem> {
    let party = parties.actor(at, file.party)?;
    let to = parties.recipients(at, file.to.as_deref(), parties.first_honest().into())?;
    let how = at.needs("tamper", "how", file.how)?;
    let place = place_of(
        tags,
        &at.then("at"),
        at.needs("tamper", "at", file.at.as_ref())?,
    )?;
    let tag = tags[place];

    if how == How::Twin {
        at.require(
            to != parties.honest(),
            "a `twin` talks to some honest parties, and the party itself to the rest",
        )?;
        let has_twin = |other: &Tamper| other.party == party && other.how == How::Twin;
        at.require(
            !others.iter().any(has_twin),
            format_args!("{party} has `twin` twice"),
        )?;
    }
    let tampering = tampering(at, file, parties, |at, from| {
        let source = place_of(tags, at, from)?;
        at.require(
            source < place,
            format_args!("{} does not come before {tag}", tags[source]),
        )?;
        Ok(tags[source])
    })?;
    Ok(Tamper {
        party,
        to,
        at: tag,
        how,
        tampering,
    })
}

pub fn place_of(tags: &[Tag], at: &At, tag: &Moment) -> Result<usize, Problem> {
    let (name, names) = (
        tag.name(),
        tags.iter().map(Tag::to_string).collect::<Vec<_>>(),
    );
    names
        .iter()
        .position(|known| *known == name)
        .ok_or_else(|| {
            let hint = did_you_mean(&name, names.iter().map(String::as_str));
            at.problem(format_args!(
                "`tbbs messages` lists no `{name}` for this statement and engine{hint}"
            ))
        })
}
