//! The random oracle as a proof has it: someone sees the queries, and may fix an answer.

use blstrs::Scalar;
use std::{
    collections::BTreeMap,
    sync::{Arc, Mutex, MutexGuard, PoisonError},
};

/// One question to the oracle.
#[derive(Clone)]
pub struct Query {
    pub purpose: &'static str,
    pub inputs: Vec<Vec<u8>>,
    /// The answer as a digest, which names the query whatever form was asked for.
    pub digest: [u8; 32],
    /// The answer, if it was asked for as a scalar.
    pub scalar: Option<Scalar>,
}

#[derive(Default)]
pub(super) struct Book {
    pub queries: Vec<Query>,
    /// From a query's true digest to the hash that answers in its place.
    pub programmed: BTreeMap<[u8; 32], blake3::Hasher>,
    /// From a query's true digest to the encoding of the answer that a simulator has chosen.
    pub fixed: BTreeMap<[u8; 32], Vec<u8>>,
}

/// Copies share what they have seen.
#[derive(Clone, Default)]
pub struct Watch(Arc<Mutex<Book>>);

impl Watch {
    /// It forgets them.
    pub fn take_queries(&self) -> Vec<Query> {
        std::mem::take(&mut self.book().queries)
    }

    /// The query that was answered with `digest`, if anyone has made one.
    pub fn preimage(&self, digest: &[u8; 32]) -> Option<Query> {
        let book = self.book();
        book.queries
            .iter()
            .find(|query| query.digest == *digest)
            .cloned()
    }

    /// Gives the query with this true digest an answer that depends on `coins`.
    pub fn answer_afresh(&self, query: &[u8; 32], coins: &[u8; 32]) {
        let mut answer = blake3::Hasher::new_keyed(coins);
        answer.update(query);
        self.book().programmed.insert(*query, answer);
    }

    /// The true digests of the queries whose answers a simulator has chosen.
    pub fn fixed_queries(&self) -> Vec<[u8; 32]> {
        self.book().fixed.keys().copied().collect()
    }

    /// Whether `bytes` have been an input or an answer.
    pub fn has_seen(&self, bytes: &[u8]) -> bool {
        let has = |query: &Query| {
            query.digest == bytes || query.inputs.iter().any(|input| input == bytes)
        };
        self.book().queries.iter().any(has)
    }

    pub(super) fn book(&self) -> MutexGuard<'_, Book> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
