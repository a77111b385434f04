//! `binding`: each hash that is sent covers all that it should. A commitment that names no sender can
//! be copied, and a proof whose challenge leaves out the statement can be made for a false one.

use super::sample::{Item, Leak, Position, Role, Sample, Tested, leak};
use crate::{
    crypto::{codec::Wire, fields::Kind, watch::Query},
    uc::Address,
};

/// Returns the number of hashes.
pub fn check(sample: &Sample) -> Result<usize, Leak> {
    let sent: Vec<(&Item, &Position)> = sample
        .items
        .iter()
        .filter_map(|item| Some((item, item.place.as_ref()?)))
        .collect();
    let mut hashes = 0;
    for message in sent.chunk_by(|(_, one), (_, other)| {
        (&one.message, one.recipient) == (&other.message, other.recipient)
    }) {
        let mut has_challenge = false;
        for (position, &(item, _)) in message.iter().enumerate() {
            let Some(query) = answered_by(sample, item) else {
                is_drawn(sample, item)?;
                continue;
            };
            hashes += 1;
            match (item.role, item.kind) {
                (Role::Echoed, _) => covers_whole_messages(query, item, &sent)?,
                (_, Kind::Scalar) => {
                    has_challenge = true;
                    names_sender(query, item)?;
                    covers_statement(query, &message[..=position])?;
                }
                _ => names_sender(query, item)?,
            }
        }
        let has = |kinds: &[Kind]| message.iter().any(|(item, _)| kinds.contains(&item.kind));
        if has(&[Kind::G1, Kind::G2]) && has(&[Kind::Scalar]) && !has_challenge {
            leak(
                "session",
                format!(
                    "{} has no challenge that is hashed with the session",
                    message[0].1.message
                ),
            )?;
        }
    }
    Ok(hashes)
}

/// The query that names the session, and whose answer is the item's first entry.
fn answered_by<'a>(sample: &'a Sample, item: &Item) -> Option<&'a Query> {
    let first = item.entries().next()?;
    let answers = |query: &&Query| {
        query.digest == first || query.scalar.is_some_and(|scalar| scalar.encode() == first)
    };
    sample
        .honest_queries
        .iter()
        .filter(|query| hashes(query, &sample.sid))
        .find(answers)
}

fn contains(bytes: &[u8], part: &[u8]) -> bool {
    bytes.windows(part.len()).any(|window| window == part)
}

fn hashes(query: &Query, part: &[u8]) -> bool {
    query.inputs.iter().any(|input| contains(input, part))
}

/// A lone digest that is not a hash with the session must be its sender's random choice.
fn is_drawn(sample: &Sample, item: &Item) -> Tested {
    let mut draws = sample.with(|role| role == Role::Fresh);
    if item.kind == Kind::Digest
        && item.count() == 1
        && !draws.any(|(_, drawn)| contains(&drawn.bytes, &item.bytes))
    {
        return leak(
            "session",
            format!(
                "{} is neither random nor hashed with the session",
                item.name
            ),
        );
    }
    Ok(())
}

/// An input is the sender's number, or a pair of numbers with it.
fn names_sender(query: &Query, item: &Item) -> Tested {
    let Address::Party(sender) = item.owner else {
        return Ok(());
    };
    let label = sender.label().encode();
    let mut numbers = query
        .inputs
        .iter()
        .filter(|input| input.len() <= 2 * label.len())
        .flat_map(|input| input.chunks(label.len()));
    if !numbers.any(|number| number == label) {
        return leak(
            "sender",
            format!("{} is a hash that does not name its sender", item.name),
        );
    }
    Ok(())
}

/// A proof is about the fields before its challenge, the last of `fields`, other than those of another proof.
fn covers_statement(query: &Query, fields: &[(&Item, &Position)]) -> Tested {
    let parent = |place: &Position| {
        place
            .field
            .rsplit_once('.')
            .map_or(String::new(), |(parent, _)| format!("{parent}."))
    };
    let Some(((challenge, place), before)) = fields.split_last() else {
        return Ok(());
    };
    let proof = parent(place);
    let statement = before.iter().filter(|(item, place)| {
        item.is_wide() && (proof.starts_with(&parent(place)) || place.field.starts_with(&proof))
    });
    for (item, _) in statement {
        if !item.entries().take(1).all(|first| hashes(query, first)) {
            return leak(
                "statement",
                format!("{} is hashed without {}", challenge.name, item.name),
            );
        }
    }
    Ok(())
}

/// An echo that covers a part of a message covers all of it.
fn covers_whole_messages(query: &Query, echo: &Item, sent: &[(&Item, &Position)]) -> Tested {
    let is_covered = |item: &Item| item.entries().all(|entry| hashes(query, entry));
    let received = || {
        sent.iter()
            .filter(|(item, _)| item.role == Role::Received && item.is_wide())
    };
    for (_, covered) in received().filter(|(item, _)| is_covered(item)) {
        if let Some((left_out, _)) =
            received().find(|(item, place)| place.message == covered.message && !is_covered(item))
        {
            return leak(
                "echo",
                format!("{} is hashed without {}", echo.name, left_out.name),
            );
        }
    }
    Ok(())
}
