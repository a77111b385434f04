//! Relations over GF(2), among words of 128 bits and among single bits.
//!
//! A value's *column* is how it differs from the first run in the others. So a constant has the column
//! zero, and the XOR of two values has the XOR of their columns.

use super::{
    fresh,
    sample::{Item, MANY_RUNS, Role, Sample, Tested, leak},
};
use crate::crypto::fields::Kind;
use std::collections::HashMap;

/// Of a longer item, only each entry's lowest bit is tested by itself.
const MOST_BYTES: usize = 1024;
/// A table with an entry for each sketch stays in the L2 cache.
const SKETCH_BITS: usize = 19;

#[derive(Clone, Copy)]
struct Column<'a> {
    item: &'a Item,
    changes: u128,
}

/// The lowest bit is left out, since a tree's node keeps its control bit there.
fn word_columns(samples: &[Sample], wanted: fn(Role) -> bool) -> Vec<Column<'_>> {
    let mut columns = Vec::new();
    for (index, item) in samples[0].with(wanted).filter(|(_, item)| item.is_wide()) {
        let [first, second] = [item, &samples[1].items[index]].map(|item| item.bytes.as_chunks().0);
        for (&first, &second) in first.iter().zip(second) {
            let changes = u128::from_be_bytes(first) ^ u128::from_be_bytes(second);
            columns.push(Column {
                item,
                changes: changes & !1,
            });
            // A secret may be copied in either order of bytes.
            columns.extend(item.role.is_secret().then_some(Column {
                item,
                changes: changes.swap_bytes() & !1,
            }));
        }
    }
    columns
}

fn bit_columns(samples: &[Sample], wanted: fn(Role) -> bool) -> Vec<Column<'_>> {
    let mut columns = Vec::new();
    for (index, item) in samples[0].with(wanted).filter(|(_, item)| item.count() > 0) {
        let size = item.bytes.len() / item.count();
        let is_whole = item.kind != Kind::Bit && item.bytes.len() <= MOST_BYTES;
        let (bits, stride) = if is_whole { (8, 1) } else { (1, size) };
        for byte in (stride - 1..item.bytes.len()).step_by(stride) {
            let differences: Vec<u8> = samples
                .iter()
                .map(|sample| sample.items[index].bytes[byte] ^ item.bytes[byte])
                .collect();
            let column = |bit: u8| {
                differences.iter().fold(0, |column, difference| {
                    column << 1 | u128::from(difference >> bit & 1)
                })
            };
            columns.extend((0..bits).map(|bit| Column {
                item,
                changes: column(bit),
            }));
        }
    }
    columns
}

/// The columns that are not constant. Of equal ones a message's is kept, for the finding to name.
fn by_changes<'a>(columns: &[Column<'a>]) -> HashMap<u128, &'a Item> {
    let (received, known): (Vec<&Column>, Vec<_>) = columns
        .iter()
        .partition(|column| column.item.role == Role::Received);
    let varying = known
        .into_iter()
        .chain(received)
        .filter(|column| column.changes != 0);
    varying
        .map(|column| (column.changes, column.item))
        .collect()
}

/// The XOR of a column's pieces.
fn sketch(changes: u128) -> usize {
    let pieces = (0..u128::BITS).step_by(SKETCH_BITS);
    pieces.fold(0, |sum, first| sum ^ (changes >> first) as usize) % (1 << SKETCH_BITS)
}

/// No secret is a value of the view, nor the XOR of two if `in_pairs` says so.
fn none_shows(
    secrets: &[Column<'_>],
    view: &[Column<'_>],
    unit: &str,
    in_pairs: impl Fn(&Item) -> bool,
) -> Tested {
    let view = by_changes(view);
    let secrets = || secrets.iter().filter(|secret| secret.changes != 0);
    for Column { item, changes } in secrets() {
        if let Some(shown) = view.get(changes) {
            return leak(
                "xor",
                format!("{unit} of {} shows in {}", item.name, shown.name),
            );
        }
    }
    let mut sorted: Vec<_> = view.iter().collect();
    sorted.sort_unstable_by_key(|(changes, _)| **changes);
    // Sketches add up as the columns do, so they rule out nearly every pair with no lookup in `view`.
    let sketches: Vec<usize> = sorted
        .iter()
        .map(|&(&changes, _)| sketch(changes))
        .collect();
    let mut occurs = vec![false; 1 << SKETCH_BITS];
    sketches.iter().for_each(|&sketch| occurs[sketch] = true);
    for Column { item, changes } in secrets().filter(|secret| in_pairs(secret.item)) {
        let wanted = sketch(*changes);
        if let Some((one, other)) = (sketches.iter().zip(&sorted))
            .filter(|&(sketch, _)| occurs[sketch ^ wanted])
            .find_map(|(_, &(part, one))| Some((one, view.get(&(changes ^ part))?)))
        {
            return leak(
                "xor",
                format!(
                    "{unit} of {} is the XOR of values in {} and in {}",
                    item.name, one.name, other.name
                ),
            );
        }
    }
    Ok(())
}

pub fn words(samples: &[Sample]) -> Tested {
    none_shows(
        &word_columns(samples, Role::is_secret),
        &word_columns(samples, Role::is_in_view),
        "a word",
        |_| true,
    )
}

/// As [`words`], without the pairs, of which a large run has too many.
pub fn copied_words(samples: &[Sample]) -> Tested {
    let [secrets, view] =
        [Role::is_secret, Role::is_in_view].map(|role| word_columns(samples, role));
    none_shows(&secrets, &view, "a word", |_| false)
}

fn has_enough_for_bits(samples: &[Sample]) -> bool {
    samples.len() as u64 >= MANY_RUNS
}

pub fn bits(samples: &[Sample]) -> Tested {
    if !has_enough_for_bits(samples) {
        return Ok(());
    }
    fresh::bits(samples)?;
    none_shows(
        &bit_columns(samples, Role::is_secret),
        &bit_columns(samples, Role::is_in_view),
        "a bit",
        |secret| secret.kind == Kind::Bit,
    )
}

/// No value of the view, and no XOR of two, is constant only while the honest inputs are `kept`.
pub fn two_arms(kept: &[Sample], varied: &[Sample]) -> Tested {
    compare(
        &word_columns(kept, Role::is_in_view),
        &word_columns(varied, Role::is_in_view),
    )?;
    if has_enough_for_bits(kept) && has_enough_for_bits(varied) {
        compare(
            &bit_columns(kept, Role::is_in_view),
            &bit_columns(varied, Role::is_in_view),
        )?;
    }
    Ok(())
}

fn compare(kept: &[Column<'_>], varied: &[Column<'_>]) -> Tested {
    let mut firsts = HashMap::new();
    for (kept, varied) in kept.iter().zip(varied) {
        let name = &varied.item.name;
        if kept.changes == 0 && varied.changes != 0 {
            return leak(
                "two-arms",
                format!("a part of {name} depends on the honest inputs alone"),
            );
        }
        let first = firsts.entry(kept.changes).or_insert(varied);
        if first.changes != varied.changes {
            let detail = format!(
                "an XOR of values in {} and in {name} depends on the honest inputs alone",
                first.item.name
            );
            return leak("two-arms", detail);
        }
    }
    Ok(())
}
