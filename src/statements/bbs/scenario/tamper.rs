//! The rules that key and seed generation add to those for `tamper`.

use super::{plan::Plan, references::session_named, setup_file::SetupActionFile};
use crate::{
    input::problem::{At, Problem},
    protocols::{schedule, seedgen::Backend},
    sim::{
        tamper::{How, Tamper, TamperFile, Tampering, on_a_tag, place_of},
        terms::name_of,
    },
};

pub fn read(plan: &Plan, at: &At, file: &SetupActionFile) -> Result<Tamper, Problem> {
    let how = at.needs("tamper", "how", file.how)?;
    let name = name_of(&how);
    at.then("how").require(
        !matches!(how, How::Relabel | How::Cancel),
        format_args!("`{name}` is for black boxes, whose `at` is a round"),
    )?;
    // Only here are there sessions, so the common rules read a `carry` as a plain change.
    let common = TamperFile {
        how: Some(if how == How::Carry { How::Drop } else { how }),
        ..file.common()
    };
    let mut tamper = on_a_tag(at, &common, plan.parties(), &plan.schedule(), &plan.tampers)?;
    let tag = tamper.at;

    // A program that gets too few or too many inputs would wait, and not abort.
    let backend = plan.backend().unwrap_or(Backend::NATIVE);
    let depth = plan.session.pcg.depth();
    let is_call = schedule::is_call(backend, depth, tag);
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

    if how == How::Carry {
        let session = at.needs(&name, "session", file.session.as_ref())?;
        let all = [&schedule::KEYGEN[..], &schedule::seedgen(backend, depth)].concat();
        let source = (file.from.as_ref()).map(|from| place_of(&all, &at.then("from"), from));
        let sender = (file.posing_as).map(|number| plan.parties().one(&at.then("as"), number));
        tamper.how = how;
        tamper.tampering = Tampering::Carry {
            session: session_named(&at.then("session"), &plan.lineage.earlier, session)?,
            tag: source.transpose()?.map_or(tag, |place| all[place]),
            sender: sender.transpose()?.unwrap_or(tamper.party),
        };
    }
    if let (Tampering::Edit(edit), Some(true)) = (&mut tamper.tampering, file.early) {
        let settled = schedule::SETTLED.map(|tag| tag.to_string()).join(", ");
        at.then("early").require(
            schedule::SETTLED.contains(&tag),
            format_args!("nothing binds a party to {tag}; `early` is for {settled}"),
        )?;
        at.then("to")
            .require(file.to.is_none(), "an `early` lie is told to all parties")?;
        edit.early = true;
    }
    Ok(tamper)
}
