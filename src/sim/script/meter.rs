//! A script's budget of operations, time, memory and output.

use super::memory::{self, Scales};
use crate::crypto::fields::{Encoded, Field};
use rhai::EvalAltResult;
use std::{
    cell::{Cell, RefCell},
    rc::Rc,
    time::{Duration, Instant},
};

/// The operations that a script may take in one world, and how many more for each step of its scenario.
const OPERATIONS: u64 = 2_000_000;
const OPERATIONS_A_STEP: u64 = 20_000;
/// What it may send and note there.
const OUTPUT_MIB: usize = 8;
/// Copying a long list is one operation, so the time in one world has a limit too.
pub const TIME: Duration = Duration::from_secs(30);

pub type Fallible<T> = Result<T, Box<EvalAltResult>>;

/// Counts operations. Group arithmetic counts as many.
#[derive(Clone)]
pub struct Meter {
    budget: u64,
    operations: Rc<Cell<u64>>,
    output: Rc<Cell<usize>>,
    pub scales: Rc<RefCell<Scales>>,
    pub deadline: Rc<Cell<Option<Instant>>>,
    /// The line that ran last. Rhai's own errors for passed limits have none.
    pub line: Rc<Cell<Option<usize>>>,
}

impl Default for Meter {
    fn default() -> Self {
        Self::for_steps(0)
    }
}

impl Meter {
    pub fn new(budget: u64) -> Self {
        Self {
            budget,
            operations: Rc::default(),
            output: Rc::default(),
            scales: Rc::default(),
            deadline: Rc::default(),
            line: Rc::default(),
        }
    }

    pub fn for_steps(steps: usize) -> Self {
        Self::new(OPERATIONS + steps as u64 * OPERATIONS_A_STEP)
    }

    /// For an interpreter that is used again.
    pub fn restart(&self, deadline: Instant) {
        self.operations.take();
        self.scales.take();
        self.line.take();
        self.deadline.set(Some(deadline));
    }

    pub fn put_out(&self, bytes: usize) -> Result<(), String> {
        self.output.set(self.output.get() + bytes);
        if self.output.get() > OUTPUT_MIB << 20 {
            return Err(format!(
                "over the limit of {OUTPUT_MIB} MiB of messages and notes"
            ));
        }
        Ok(())
    }

    /// For a model's value. A field takes some room even if it is empty.
    pub fn weigh(&self, value: &Encoded) -> Result<(), String> {
        let bytes = value.bytes.len() + size_of::<Field>() * (1 + value.fields.len());
        self.put_out(bytes)
    }

    pub fn charge(&self, operations: u64) {
        self.operations.set(self.operations.get() + operations);
    }

    /// The limit that has been passed, if one has.
    pub fn exceeded(&self) -> Option<String> {
        if self.operations.get() > self.budget {
            return Some(format!("{} operations", self.budget));
        }
        if self.scales.borrow().is_overloaded() {
            return Some(format!("{} MiB of memory", memory::LIMIT_MIB));
        }
        if self.scales.borrow().is_too_deep() {
            return Some(format!("{} levels of nesting", memory::LIMIT_DEPTH));
        }
        self.deadline
            .get()
            .filter(|&deadline| Instant::now() > deadline)
            .map(|_| format!("{} s", TIME.as_secs()))
    }
}
