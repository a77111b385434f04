//! `secrecy`, on the values that the program declares secret.

use super::subject::{Secret, Subject, secrets};
use crate::{
    crypto::fields,
    sim::{
        secrecy::{
            field,
            sample::{Item, Leak, Role, Sample},
            xor,
        },
        violation::Findings,
    },
    statements::black_box::{
        run::record::{Happening, Record},
        wire::{
            curve::Curve,
            kind::{ByteOrder, Kind},
            message::Format,
            tree::{LONG, Node},
        },
    },
    uc::{PartyId, PartySet},
};
use ff::PrimeField;
use itertools::Itertools;
use memchr::memmem;
use std::collections::BTreeMap;

/// With this many runs, a relation can span ten neighbouring scalars of the view.
pub const SAMPLES: u64 = 12;
const WORD: usize = 32;

pub fn secrecy(subject: &Subject<'_>, findings: &mut Findings) {
    copies(subject, findings);
    if subject.plan.samples_secrets && findings.violations.is_empty() {
        let event = subject.secrets().next().map_or(0, |secret| secret.event);
        if let Err(Leak { code, detail }) = relations(subject, findings) {
            subject.trip(findings, code, event, detail);
        }
    }
}

/// No secret is in a message of its owner's or to a corrupt party, nor in a reason for an abort.
fn copies(subject: &Subject<'_>, findings: &mut Findings) {
    let Subject { plan, record, .. } = subject;
    // Each with its event, its author, whether the adversary gets it, and what it is.
    let mut texts = Vec::new();
    for (index, event) in record.events.iter().enumerate() {
        match &event.what {
            Happening::Sent(message) if !plan.parties.corrupt.contains(message.from) => {
                let decoded = message
                    .fields(record.profile.format())
                    .into_iter()
                    .filter_map(|field| field.value.long_bytes());
                let text = decoded.chain([message.bytes.clone()]).concat();
                let what = format!(
                    "{}'s {} in round {}",
                    message.from,
                    message.title(),
                    record.round_in_phase(event)
                );
                texts.push((
                    index,
                    message.from,
                    message.reaches_any(plan.parties.corrupt),
                    what,
                    text,
                ));
            }
            Happening::Ended(party, ending) if let Some(words) = ending.words() => {
                texts.push((
                    index,
                    *party,
                    true,
                    format!("the reason that {party} gives for failing"),
                    words.into(),
                ));
            }
            _ => {}
        }
    }
    for Secret {
        party, name, bytes, ..
    } in subject.secrets()
    {
        if bytes.iter().filter(|&&byte| byte != 0).count() < LONG / 2 {
            findings.leave_out(format!(
                "The secret `{name}` is so short that it could turn up by chance."
            ));
            continue;
        }
        findings.instances += 1;
        let forms = forms(bytes);
        let shows = |text: &[u8]| forms.iter().any(|form| memmem::find(text, form).is_some());
        if let Some((event, _, _, what, _)) = texts
            .iter()
            .find(|(_, author, is_seen, _, text)| (*is_seen || *author == party) && shows(text))
        {
            subject.trip(
                findings,
                "copy",
                *event,
                format!("{party}'s secret `{name}` is in {what}"),
            );
        }
    }
}

/// As bytes in either order, and as a number in hex and in decimal.
fn forms(secret: &[u8]) -> Vec<Vec<u8>> {
    let numbers = [ByteOrder::Big, ByteOrder::Little].map(|order| order.read(secret));
    let forms = numbers.iter().flat_map(|number| {
        [
            number.to_bytes_be().1,
            format!("{number:x}").into(),
            number.to_string().into(),
        ]
    });
    forms.collect()
}

/// Our generic distinguishers, on runs that differ only in the honest parties' seeds.
fn relations(subject: &Subject<'_>, findings: &mut Findings) -> Result<(), Leak> {
    let format = subject.record.profile.format();
    let runs = std::iter::once(subject.record)
        .chain(subject.reseeded)
        .map(|run| words(run, subject.plan.parties.corrupt, format))
        .collect_vec();
    // What is missing from a run, or the same in all, has no part in a relation.
    let varies = |name: &&Word| {
        runs.iter().all(|run| run.contains_key(name))
            && !runs.iter().map(|run| &run[name]).all_equal()
    };
    let items = |word: &Word| {
        let values = runs.iter().map(|run| &run[word][..]).collect_vec();
        let (kind, order) = match Kind::guessed(&values, format.curve) {
            Kind::Scalar(_, order) => (fields::Kind::Scalar, order),
            _ => (fields::Kind::Digest, ByteOrder::Big),
        };
        let role = if word.is_secret {
            Role::Secret
        } else {
            Role::Received
        };
        let item = |value: &&[u8]| {
            let bytes = ByteOrder::Big.write(&order.read(value), WORD);
            Item {
                name: word.name.clone(),
                owner: word.owner.into(),
                role,
                kind,
                bytes,
                place: None,
            }
        };
        values.iter().map(item).collect_vec()
    };
    let mut samples = runs.iter().map(|_| Sample::default()).collect_vec();
    for items in runs[0].keys().filter(varies).map(items) {
        samples
            .iter_mut()
            .zip(items)
            .for_each(|(sample, item)| sample.items.push(item));
    }
    if samples.len() < SAMPLES as usize {
        return Ok(());
    }
    xor::words(&samples)?;
    match format.curve {
        Some(Curve::Secp256k1) => field::spans_over(&samples, scalar::<k256::Scalar>),
        Some(Curve::P256) => field::spans_over(&samples, scalar::<p256::Scalar>),
        Some(Curve::Ed25519 | Curve::Ristretto255) => {
            field::spans_over(&samples, scalar::<curve25519_dalek::Scalar>)
        }
        Some(Curve::Bls12381) => field::spans(&samples),
        None => {
            findings.leave_out("Linear relations need the `curve` in the program's `ready`.");
            Ok(())
        }
    }
}

fn scalar<F: PrimeField>(big_endian: &[u8]) -> F {
    big_endian.iter().fold(F::ZERO, |high, &byte| {
        high * F::from(256) + F::from(byte.into())
    })
}

/// The place of a value of 32 bytes, which is the same in every run.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Word {
    event: usize,
    name: String,
    owner: PartyId,
    is_secret: bool,
}

fn words(run: &Record, corrupt: PartySet, format: Format) -> BTreeMap<Word, Vec<u8>> {
    let mut words = BTreeMap::new();
    for Secret {
        event,
        party,
        name,
        bytes,
    } in secrets(run)
    {
        for (index, word) in bytes.chunks_exact(WORD).enumerate() {
            let part = if bytes.len() > WORD {
                format!("word {index} of ")
            } else {
                String::new()
            };
            words.insert(
                Word {
                    event,
                    name: format!("{part}{party}'s secret `{name}`"),
                    owner: party,
                    is_secret: true,
                },
                word.into(),
            );
        }
    }
    for (event, entry) in run.events.iter().enumerate() {
        let Happening::Sent(message) = &entry.what else {
            continue;
        };
        for field in message
            .parts(format)
            .into_iter()
            .filter(|_| !corrupt.contains(message.from) && message.reaches_any(corrupt))
        {
            let value = match field.value {
                Node::Bytes(bytes) if bytes.len() == WORD => bytes,
                Node::Number(number) => ByteOrder::Big.write(&number, WORD),
                _ => continue,
            };
            let name = format!("`{}` of {}'s {}", field.name, message.from, message.title());
            words.insert(
                Word {
                    event,
                    name,
                    owner: message.from,
                    is_secret: false,
                },
                value,
            );
        }
    }
    words
}
