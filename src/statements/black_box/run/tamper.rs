//! What one action does to the messages of one round.

use crate::{
    statements::black_box::{
        scenario::{
            action::{Action, Effect, Lasts, Source, When},
            file::Order,
        },
        wire::{
            edit::{Context, Edit},
            message::{Field, Format, Message, Recipient},
            tree::{LONG, Node},
        },
    },
    uc::{PartyId, PartySet},
};
use itertools::Itertools;
use rand_chacha::ChaCha20Rng;

/// What an action may make of one party's messages in a round.
const GROWTH_LIMIT_MIB: usize = 16;

/// What a rushing party has before it when it acts.
pub struct Scene<'a> {
    pub format: Format,
    pub honest: PartySet,
    /// What the others have sent to it in this round.
    pub heard: &'a [Message],
    /// Its own messages of another time or of another copy, if the action takes from those.
    pub spare: &'a [Message],
    pub rng: ChaCha20Rng,
}

/// The messages that do not go out in this round.
#[derive(Default)]
pub struct HeldBack {
    pub dropped: Vec<Message>,
    pub delayed: Vec<Message>,
}

impl Action {
    fn recipients(&self) -> PartySet {
        if self.is_incoming {
            self.party.into()
        } else {
            self.peers
        }
    }

    /// The indices of those among `messages` that it is aimed at, on their way to `recipient`.
    fn aim(&self, messages: &[Message], recipient: PartyId) -> Vec<usize> {
        let has_the_tag = |message: &Message| match &self.when {
            When::Tag(tag) if self.lasts != Lasts::TheRun => message.tag.as_ref() == Some(tag),
            _ => true,
        };
        let all = messages
            .iter()
            .positions(|message| message.reaches(recipient) && has_the_tag(message));
        let aimed = all
            .enumerate()
            .filter(|(nth, _)| self.nth.is_none_or(|wanted| wanted == *nth));
        aimed.map(|(_, index)| index).collect()
    }

    /// An error says why it fits none of `outbox`, which is then as it was.
    pub fn apply(
        &self,
        outbox: &mut Vec<Message>,
        scene: &mut Scene<'_>,
    ) -> Result<HeldBack, String> {
        self.check_growth(outbox)?;
        let recipients = self.recipients();
        let mut aimed: Vec<usize> = recipients
            .iter()
            .flat_map(|to| self.aim(outbox, to))
            .sorted()
            .dedup()
            .collect();
        let mut held_back = HeldBack::default();
        let picked = || {
            aimed
                .iter()
                .map(|&index| outbox[index].clone())
                .collect_vec()
        };
        let mut changed = match &self.effect {
            Effect::Take(source) if self.field.is_empty() => {
                self.substitutes(source, &picked(), scene)?
            }
            _ if aimed.is_empty() && self.lasts != Lasts::TheRun => {
                let sender = if self.is_incoming {
                    self.peers
                } else {
                    self.party.into()
                };
                let [sender, recipients] =
                    [sender, recipients].map(|parties| parties.iter().join(" and "));
                return Err(format!(
                    "{sender} sends {recipients} no such message in that round"
                ));
            }
            Effect::Drop => Vec::new(),
            Effect::Delay => picked(),
            Effect::Duplicate => [picked(), picked()].concat(),
            Effect::Agree | Effect::Edit(_) | Effect::Take(_) => {
                // It is enough that it fits one of them.
                let results = picked()
                    .into_iter()
                    .map(|message| self.edited(message, scene))
                    .collect_vec();
                if let Some(Err(cause)) = results
                    .first()
                    .filter(|_| results.iter().all(Result::is_err))
                {
                    return Err(cause.clone());
                }
                let fitting = aimed
                    .iter()
                    .zip(results)
                    .filter_map(|(&index, result)| Some((index, result.ok()?)));
                let changed;
                (aimed, changed) = fitting.unzip();
                changed
            }
        };
        changed
            .iter_mut()
            .for_each(|message| message.notes.push(self.note()));
        if matches!(self.effect, Effect::Delay) {
            held_back.delayed = std::mem::take(&mut changed);
        } else if changed.is_empty() {
            held_back.dropped = aimed.iter().map(|&index| outbox[index].clone()).collect();
        }

        let is_kept = |(index, _): &(usize, Message)| self.also.is_some() || !aimed.contains(index);
        let kept = outbox
            .drain(..)
            .enumerate()
            .filter(is_kept)
            .map(|(_, message)| message)
            .collect();
        *outbox = if self.also == Some(Order::Before) {
            [changed, kept]
        } else {
            [kept, changed]
        }
        .concat();
        outbox.sort_by_key(|message| message.place);
        Ok(held_back)
    }

    /// A list of actions that each double the messages would soon fill the memory.
    fn check_growth(&self, outbox: &[Message]) -> Result<(), String> {
        let factor = match self.effect {
            Effect::Edit(Edit::Repeat(times)) => times,
            Effect::Duplicate | Effect::Edit(Edit::Extend) => 2,
            _ if self.also.is_some() => 2,
            _ => return Ok(()),
        };
        let bytes: usize = outbox.iter().map(Message::footprint).sum();
        match bytes.saturating_mul(factor) > GROWTH_LIMIT_MIB << 20 {
            true => Err(format!(
                "the round's messages could grow past the limit of {GROWTH_LIMIT_MIB} MiB"
            )),
            false => Ok(()),
        }
    }

    /// The messages that the source has for `recipient`.
    fn offered(&self, source: &Source, recipient: PartyId, scene: &Scene<'_>) -> Vec<Message> {
        let from = |sender| {
            scene
                .heard
                .iter()
                .filter(|message| message.from == sender)
                .cloned()
                .collect_vec()
        };
        let (messages, reader) = match source {
            Source::Recipient => (from(recipient), self.party),
            Source::Party(other) => (from(*other), self.party),
            Source::Phase(_) | Source::Double(_) => (scene.spare.to_vec(), recipient),
            // Another round has other tags.
            Source::Round(_) => {
                return scene
                    .spare
                    .iter()
                    .filter(|message| message.reaches(recipient))
                    .cloned()
                    .collect();
            }
        };
        self.aim(&messages, reader)
            .into_iter()
            .map(|index| messages[index].clone())
            .collect()
    }

    /// What goes out in place of `own`. A broadcast is taken only once, as it goes to all.
    fn substitutes(
        &self,
        source: &Source,
        own: &[Message],
        scene: &Scene<'_>,
    ) -> Result<Vec<Message>, String> {
        let mut substitutes = Vec::new();
        for (index, recipient) in self.peers.iter().enumerate() {
            let place = own
                .iter()
                .find(|message| message.reaches(recipient))
                .map_or(usize::MAX, |first| first.place);
            for offered in self.offered(source, recipient, scene) {
                let to = match offered.to {
                    Recipient::All if index > 0 => continue,
                    Recipient::All => Recipient::All,
                    Recipient::One(_) => Recipient::One(recipient),
                };
                substitutes.push(Message {
                    from: self.party,
                    to,
                    place,
                    ..offered
                });
            }
        }
        match substitutes.is_empty() && self.lasts != Lasts::TheRun {
            true => Err("there is no such message to take in that round".into()),
            false => Ok(substitutes),
        }
    }

    fn edited(&self, mut message: Message, scene: &mut Scene<'_>) -> Result<Message, String> {
        let format = scene.format;
        let value_in = |other: &Message| {
            self.entry(other.field(&self.field, format)?)
                .map(|field| field.value)
        };
        let taken;
        let edit = match &self.effect {
            Effect::Edit(edit) => edit,
            Effect::Take(source) => {
                let recipient = self
                    .peers
                    .iter()
                    .find(|&peer| message.reaches(peer))
                    .expect("it is aimed at");
                let offered = self.offered(source, recipient, scene);
                let values = offered
                    .iter()
                    .sorted_by_key(|other| !other.is_like(&message))
                    .map(value_in);
                taken = Edit::Set(
                    values
                        .reduce(Result::or)
                        .ok_or("there is no such message to take from in that round")??,
                );
                &taken
            }
            _ => return agreeing(message, scene).ok_or_else(String::new),
        };
        let others = counterparts(&message, scene.heard)
            .filter_map(|other| value_in(other).ok())
            .collect_vec();
        let mut context = Context {
            curve: format.curve,
            others: &others,
            rng: &mut scene.rng,
        };
        message.change(&self.field, format, &mut |field| {
            let mut entry = self.entry(field.clone())?;
            edit.apply(&mut entry, &mut context)?;
            match (self.index, &mut field.value) {
                (Some(index), Node::List(entries)) => *entries[index].value_mut() = entry.value,
                (_, whole) => *whole = entry.value,
            }
            Ok(())
        })?;
        Ok(message)
    }

    /// The part of its field that `index` names.
    fn entry(&self, field: Field) -> Result<Field, String> {
        let Some(index) = self.index else {
            return Ok(field);
        };
        let entries = match &field.value {
            Node::List(entries) => entries,
            only => std::slice::from_ref(only),
        };
        let entry = entries.get(index).ok_or(format!(
            "`index` must be below {}, not {index}",
            entries.len()
        ))?;
        Ok(Field {
            value: entry.value().clone(),
            ..field
        })
    }
}

/// The first message like this one from each other sender.
pub fn counterparts<'a>(
    message: &'a Message,
    heard: &'a [Message],
) -> impl Iterator<Item = &'a Message> {
    let alike = heard
        .iter()
        .filter(|other| other.from != message.from && other.is_like(message));
    alike.unique_by(|other| other.from)
}

/// The message with every value on which the honest senders agree, if that is a change. With one honest
/// sender, there is no telling which values those are.
fn agreeing(own: Message, scene: &Scene<'_>) -> Option<Message> {
    let honest = counterparts(&own, scene.heard)
        .filter(|other| scene.honest.contains(other.from))
        .collect_vec();
    let [first, second, ..] = honest[..] else {
        return None;
    };
    let mut message = own.clone();
    if first.bytes == second.bytes {
        (message.bytes, message.hints) = (first.bytes.clone(), first.hints.clone());
    } else if own.tree(scene.format).is_some() {
        let [own, first, second] =
            [&own, first, second].map(|message| message.fields(scene.format));
        for Field { name, value, .. } in first {
            let has_it = |fields: &[Field]| {
                fields
                    .iter()
                    .any(|field| field.name == name && field.value == value)
            };
            if has_it(&second) && !has_it(&own) {
                // A field that the message lacks stays out.
                let _ = message.change(&name, scene.format, &mut |field| {
                    field.value = value.clone();
                    Ok(())
                });
            }
        }
    } else if [first, second]
        .iter()
        .all(|other| other.bytes.len() == own.bytes.len())
    {
        for (start, (one, other)) in first
            .bytes
            .windows(LONG)
            .zip(second.bytes.windows(LONG))
            .enumerate()
        {
            if one == other {
                message.bytes[start..][..LONG].copy_from_slice(one);
            }
        }
    }
    (message.bytes != own.bytes).then_some(message)
}
