//! No honest party hashes only what the adversary knows, unless the adversary hashes it too. Such a
//! hash would pass for a secret: it is fresh, and in no linear relation.

use super::sample::{Role, Sample, Tested, leak};
use crate::crypto::watch::Query;
use std::collections::HashSet;

const WORD: usize = 16;

fn words(queries: &[Query]) -> impl Iterator<Item = &[u8]> {
    queries
        .iter()
        .flat_map(|query| &query.inputs)
        .flat_map(|input| input.chunks_exact(WORD))
}

pub fn check(samples: &[Sample]) -> Tested {
    let Sample {
        honest_queries,
        corrupt_queries,
        ..
    } = &samples[0];
    let constant: HashSet<_> = words(&samples[1].honest_queries).collect();
    let in_view = samples[0]
        .with(Role::is_in_view)
        .flat_map(|(_, item)| item.bytes.chunks_exact(WORD));
    let known: HashSet<_> = in_view.chain(words(corrupt_queries)).collect();
    let asked: HashSet<_> = corrupt_queries.iter().map(|query| query.digest).collect();

    // Shorter inputs, such as an index, can be guessed.
    let is_computable = |query: &&Query| {
        let mut varying = words(std::slice::from_ref(query))
            .filter(|word| !constant.contains(word))
            .peekable();
        varying.peek().is_some() && varying.all(|word| known.contains(word))
    };
    let unasked = honest_queries
        .iter()
        .filter(|query| !asked.contains(&query.digest));
    match unasked
        .filter(is_computable)
        .map(|query| query.purpose)
        .min()
    {
        Some(purpose) => leak(
            "hash",
            format!(
                "the adversary could compute an honest party's hash for `{purpose}`, which it has no need of"
            ),
        ),
        None => Ok(()),
    }
}
