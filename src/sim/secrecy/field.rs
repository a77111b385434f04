//! Relations among scalars, and between scalars and points.

use super::sample::{Item, Role, Sample, Tested, leak};
use crate::crypto::{
    codec::Wire,
    fixed_base::{G1, G2},
    linear::Span,
};
use blstrs::Scalar;
use ff::Field;
use std::collections::{BTreeMap, HashMap};

/// The most scalars that a proof has in one field, and a party of one kind of witness.
const FEW: usize = 8;
/// With few runs, a longer item is left out of the search for linear relations.
const SOME: usize = 32;

/// How one scalar differs from the first run in the others.
struct Column<'a, F> {
    item: &'a Item,
    changes: Vec<F>,
}

/// Those of the shortest items come first, since they have the most to do with each other.
fn columns<F: Field>(
    samples: &[Sample],
    wanted: fn(Role) -> bool,
    read: fn(&[u8]) -> F,
) -> Vec<Column<'_, F>> {
    let mut items: Vec<_> = samples[0]
        .with(wanted)
        .filter(|(_, item)| item.count() <= SOME || samples.len() > SOME)
        .collect();
    items.sort_by_key(|(_, item)| item.count());
    let mut columns = Vec::new();
    for (index, item) in items {
        let runs: Vec<Vec<F>> = samples
            .iter()
            .map(|sample| sample.items[index].elements(read))
            .collect();
        let column = |(entry, first): (usize, &F)| Column {
            item,
            changes: runs[1..].iter().map(|run| run[entry] - first).collect(),
        };
        columns.extend(runs[0].iter().enumerate().map(column));
    }
    columns
}

/// Overlapping runs of this many, which cover all.
fn windows<T>(all: &[T], size: usize) -> impl Iterator<Item = &[T]> {
    (0..all.len())
        .step_by(size.div_ceil(2))
        .map(move |start| &all[start..all.len().min(start + size)])
}

/// The first of `window` with which `span` grows so far that it `has` something.
fn first_to_complete<'a, F: Field>(
    mut span: Span<F>,
    window: &[Column<'a, F>],
    has: impl Fn(&Span<F>) -> bool,
) -> &'a str {
    let completes = |column: &&Column<'a, F>| span.extend(column.changes.clone()) && has(&span);
    &window
        .iter()
        .find(completes)
        .unwrap_or(&window[0])
        .item
        .name
}

fn span_of<F: Field>(columns: &[Column<'_, F>]) -> Span<F> {
    let mut span = Span::default();
    for column in columns {
        span.extend(column.changes.clone());
    }
    span
}

/// No secret, and no combination of inputs, is an affine function of neighbouring scalars of the view.
pub fn spans(samples: &[Sample]) -> Tested {
    spans_over(samples, Scalar::from_be_bytes_mod_order)
}

/// Likewise, for the scalars of any curve.
pub fn spans_over<F: Field>(samples: &[Sample], read: fn(&[u8]) -> F) -> Tested {
    let secrets = columns(samples, Role::is_secret, read);
    let inputs = columns(samples, |role| role == Role::Input, read);
    // One run is the reference, and one more keeps a random column out of the span.
    let room = samples.len() - 2;
    let with_inputs = 2 * inputs.len() < room;
    let size = if with_inputs {
        room - inputs.len()
    } else {
        room
    };
    let input_rank = span_of(&inputs).rank();

    for window in windows(&columns(samples, Role::is_in_view, read), size) {
        let span = span_of(window);
        if let Some(secret) = secrets
            .iter()
            .find(|secret| span.contains(secret.changes.clone()))
        {
            let last = first_to_complete(Span::default(), window, |span| {
                span.contains(secret.changes.clone())
            });
            return leak(
                "linear",
                format!(
                    "{} is an affine function of {last} and the scalars before it",
                    secret.item.name
                ),
            );
        }
        let meets_inputs = |span: &Span<F>| {
            let mut both = span.clone();
            inputs
                .iter()
                .filter(|input| both.extend(input.changes.clone()))
                .count()
                < input_rank
        };
        if with_inputs && meets_inputs(&span) {
            let last = first_to_complete(Span::default(), window, meets_inputs);
            return leak(
                "linear",
                format!(
                    "a linear combination of the honest inputs shows in {last} and the scalars before it"
                ),
            );
        }
    }
    Ok(())
}

/// No affine function of neighbouring scalars is constant only while the honest inputs are `kept`.
pub fn two_arms(kept: &[Sample], varied: &[Sample]) -> Tested {
    let size = kept.len().min(varied.len()) - 1;
    let [kept, varied] =
        [kept, varied].map(|arm| columns(arm, Role::is_in_view, Scalar::from_be_bytes_mod_order));
    for (kept, varied) in windows(&kept, size).zip(windows(&varied, size)) {
        let [mut kept_span, mut varied_span] = [(); 2].map(|()| Span::default());
        for (kept, varied) in kept.iter().zip(varied) {
            if !kept_span.extend(kept.changes.clone()) & varied_span.extend(varied.changes.clone())
            {
                let detail = format!(
                    "an affine function of {} and the scalars before it depends on the honest inputs alone",
                    kept.item.name
                );
                return leak("two-arms", detail);
            }
        }
    }
    Ok(())
}

/// The scalars of the short items, each value once.
fn few(sample: &Sample, wanted: fn(Role) -> bool) -> BTreeMap<Scalar, &Item> {
    let items = sample.with(wanted).filter(|(_, item)| item.count() <= FEW);
    items
        .flat_map(|(_, item)| item.scalars().into_iter().map(move |scalar| (scalar, item)))
        .collect()
}

/// A proof's response is nonce + challenge·secret. For any received response and challenge and any
/// secret, the nonce that this implies is not that secret, and occurs for no other response.
pub fn nonces(samples: &[Sample]) -> Tested {
    let mut implied = HashMap::new();
    for sample in &samples[..2] {
        let received = few(sample, |role| role == Role::Received);
        for (secret, of) in few(sample, Role::is_secret) {
            let same_sender = || received.iter().filter(|(_, item)| item.owner == of.owner);
            for challenge in same_sender()
                .filter(|(_, item)| item.count() == 1)
                .map(|(challenge, _)| challenge)
            {
                let product = challenge * secret;
                for (&response, item) in same_sender() {
                    let nonce = response - product;
                    let earlier = implied.insert(nonce.to_bytes_le(), response);
                    if nonce == secret || earlier.is_some_and(|earlier| earlier != response) {
                        return leak(
                            "nonce",
                            format!(
                                "{} hides {} under a nonce that is not fresh",
                                item.name, of.name
                            ),
                        );
                    }
                }
            }
        }
    }
    Ok(())
}

/// The adversary has the logarithm of no point of its view, and no honest input is the logarithm of one.
pub fn logarithms(sample: &Sample) -> Tested {
    let points: HashMap<&[u8], &Item> = sample
        .with(Role::is_in_view)
        .flat_map(|(_, item)| item.entries().map(move |entry| (entry, item)))
        .collect();
    let point_of = |scalar: Scalar| {
        let powers = [
            G1.times_public(&scalar).encode(),
            G2.times_public(&scalar).encode(),
        ];
        powers
            .iter()
            .find_map(|power| points.get(&power[..]))
            .map(|item| &item.name)
    };

    let hashed = sample
        .corrupt_queries
        .iter()
        .filter_map(|query| Some((query.scalar?, "a hash")));
    let sent = few(sample, |role| role == Role::Received)
        .into_iter()
        .map(|(scalar, item)| (scalar, &item.name[..]));
    let inputs = few(sample, |role| role == Role::Input)
        .into_iter()
        .map(|(scalar, item)| (scalar, &item.name[..]));
    for (scalar, name) in sent.chain(inputs).chain(hashed) {
        if let Some(point) = point_of(scalar) {
            return leak("logarithm", format!("{name} is the logarithm of {point}"));
        }
    }
    Ok(())
}
