//! Remembers the results of curve operations, in a process that only simulates.
//!
//! The two worlds of a run, the runs of a secrecy test and the attacks of a search share most of
//! their coins, so they ask for the same products and pairings over and over. Only pure functions
//! are remembered, under their whole input, so no result depends on this.
//!
//! It keeps secrets and its timing shows them. So it is off unless the process turns it on, which
//! no command that makes real keys or measures time does.

use std::{
    collections::HashMap,
    hash::{BuildHasherDefault, DefaultHasher, Hash},
    sync::{
        Mutex, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
};

/// A full memo starts afresh. None is then above 30 MB.
const MOST_ENTRIES: usize = 1 << 15;

static IS_ON: AtomicBool = AtomicBool::new(cfg!(test));

/// For the rest of the process.
pub fn turn_on() {
    IS_ON.store(true, Ordering::Relaxed);
}

type Fixed = BuildHasherDefault<DefaultHasher>;

/// The results of one function.
pub struct Memo<Input, Output>(Mutex<HashMap<Input, Output, Fixed>>);

impl<Input: Eq + Hash, Output: Copy> Memo<Input, Output> {
    pub const fn new() -> Self {
        Self(Mutex::new(HashMap::with_hasher(Fixed::new())))
    }

    /// `input` must hold all that `compute` depends on.
    pub fn recall(
        &self,
        input: impl FnOnce() -> Input,
        compute: impl FnOnce() -> Output,
    ) -> Output {
        if !IS_ON.load(Ordering::Relaxed) {
            return compute();
        }
        let known = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let input = input();
        if let Some(&output) = known().get(&input) {
            return output;
        }
        // Other threads go on meanwhile.
        let output = compute();
        let mut known = known();
        if known.len() == MOST_ENTRIES {
            known.clear();
        }
        known.insert(input, output);
        output
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_computes_each_result_once_until_it_is_full() {
        let (memo, mut computed) = (Memo::new(), 0);
        let inputs = [0, 1, 0, 1].into_iter().chain(2..=MOST_ENTRIES).chain([0]);
        for input in inputs {
            let double = || {
                computed += 1;
                2 * input
            };
            assert_eq!(memo.recall(|| input, double), 2 * input);
        }
        assert_eq!(computed, MOST_ENTRIES + 2);
    }
}
