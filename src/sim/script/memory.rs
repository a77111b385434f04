//! What a script holds in its variables, over all its calls. Rhai limits each value, but not their sum.

use blstrs::G2Projective;
use rhai::{Dynamic, EvalContext};
use std::time::Instant;

pub const LIMIT_MIB: usize = 256;
/// Rhai copies and drops nested values by recursion, on a stack that has an end.
pub const LIMIT_DEPTH: usize = 1024;

/// Weighing takes at most one part in this many of a script's time. To copy a value takes longer than
/// that many weighings of it, so nothing large comes between two of them.
const THRIFT: u32 = 4;

#[derive(Default)]
pub struct Scales {
    /// The bytes in each call on the stack, when it last ran.
    calls: Vec<usize>,
    next: Option<Instant>,
    deepest: usize,
}

impl Scales {
    pub fn weigh(&mut self, context: &EvalContext<'_, '_, '_, '_, '_, '_>) {
        let level = context.call_level();
        self.calls.resize(level + 1, 0);
        let start = Instant::now();
        if self.next.is_some_and(|next| start < next) {
            return;
        }
        // Further down, `this` is some caller's variable.
        let state = context.this_ptr().filter(|_| level <= 1);
        self.calls[level] = context
            .scope()
            .iter_raw()
            .map(|(.., value)| value)
            .chain(state)
            .map(|value| weight(value, 0, &mut self.deepest))
            .sum();
        self.next = Some(start + THRIFT * start.elapsed());
    }

    pub fn is_too_deep(&self) -> bool {
        self.deepest > LIMIT_DEPTH
    }

    pub fn is_overloaded(&self) -> bool {
        self.calls.iter().sum::<usize>() > LIMIT_MIB << 20
    }
}

fn weight(value: &Dynamic, depth: usize, deepest: &mut usize) -> usize {
    const MAP_ENTRY: usize = 48;
    *deepest = depth.max(*deepest);
    let mut weight = |inner: &Dynamic| weight(inner, depth + 1, deepest);
    size_of::<Dynamic>()
        + if value.is_variant() {
            size_of::<G2Projective>()
        } else if let Ok(list) = value.as_array_ref() {
            list.iter().map(weight).sum()
        } else if let Ok(map) = value.as_map_ref() {
            map.iter()
                .map(|(key, value)| MAP_ENTRY + key.len() + weight(value))
                .sum()
        } else if let Ok(blob) = value.as_blob_ref() {
            blob.len()
        } else {
            value.as_immutable_string_ref().map_or(0, |text| text.len())
        }
}
