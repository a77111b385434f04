//! One script, through one world's run.

use super::{
    algebra,
    functions::{self, DISTINGUISH, Entry, SETUP_ROUND, Signature, defines},
    meter::{Fallible, Meter, TIME},
    results::Results,
    sandbox::{compile, describe, sandbox},
    setup,
};
use crate::sim::view::{SetupMessage, SetupView};
use rhai::{AST, CallFnOptions, Dynamic, Engine, FuncArgs, Map, Scope};
use std::{
    cell::RefCell,
    rc::Rc,
    time::{Duration, Instant},
};

/// What a statement gives its scripts.
pub struct Dialect {
    /// Registers its own types and functions.
    pub extend: fn(&mut Engine, &Meter),
    /// The functions that it calls.
    pub entries: Vec<Entry>,
}

impl Dialect {
    /// The line and the cause, if the script cannot run.
    pub fn check(&self, source: &str) -> Result<(), (usize, String)> {
        let ast = compile(&sandbox(Meter::default(), self.extend), source)?;
        functions::check(&ast, &self.entries)
    }
}

pub struct Interpreter {
    engine: Engine,
    ast: AST,
    /// The script's `this`, which it keeps from call to call.
    state: Dynamic,
    failed: bool,
    pub meter: Meter,
    time_left: Duration,
    /// What it has said since they were last taken.
    pub notes: Rc<RefCell<Vec<String>>>,
}

impl Interpreter {
    /// `source` has passed [`Dialect::check`].
    pub fn new(source: &str, steps: usize, extend: fn(&mut Engine, &Meter)) -> Self {
        let meter = Meter::for_steps(steps);
        let mut engine = sandbox(meter.clone(), extend);
        let notes = Rc::<RefCell<Vec<String>>>::default();
        let (for_notes, notebook) = (meter.clone(), notes.clone());
        engine.register_fn("note", move |text: &str| {
            for_notes.charge(10 * algebra::COSTLY);
            for_notes.put_out(text.len())?;
            notebook.borrow_mut().push(text.into());
            Fallible::Ok(())
        });
        let ast = compile(&engine, source).unwrap_or_default();
        Self {
            engine,
            ast,
            state: Map::new().into(),
            failed: false,
            meter,
            time_left: TIME,
            notes,
        }
    }

    pub fn defines(&self, function: Signature) -> bool {
        defines(&self.ast, function)
    }

    /// After an error, which has been reported, its state is not to be trusted.
    pub fn runs(&self, function: Signature) -> bool {
        !self.failed && self.defines(function)
    }

    pub fn setup_round(
        &mut self,
        view: &SetupView,
        outbox: &mut Vec<SetupMessage>,
        results: Results,
    ) -> Result<(), String> {
        if !self.runs(SETUP_ROUND) {
            return Ok(());
        }
        self.start_clock();
        let handle = setup::Handle::new(view, std::mem::take(outbox)).with(results);
        let result = self.call(SETUP_ROUND.0, (handle.clone(),));
        *outbox = handle.outbox();
        result.map(drop)
    }

    pub fn distinguish(&mut self, view: Dynamic) -> Result<bool, String> {
        if !self.runs(DISTINGUISH) {
            return Ok(false);
        }
        let bit = self.call(DISTINGUISH.0, (view,))?;
        (bit.as_bool()).map_err(|_| {
            let value = algebra::shown(&bit, 0);
            format!("the script's `distinguish` must return true or false, not {value}")
        })
    }

    pub fn distinguishes(&self) -> bool {
        self.defines(DISTINGUISH)
    }

    /// Before the view is copied, since that is part of a call's cost.
    pub fn start_clock(&self) {
        self.meter
            .deadline
            .set(Some(Instant::now() + self.time_left));
    }

    pub fn call(&mut self, name: &str, arguments: impl FuncArgs) -> Result<Dynamic, String> {
        let options = CallFnOptions::new().bind_this_ptr(&mut self.state);
        let result = self.engine.call_fn_with_options(
            options,
            &mut Scope::new(),
            &self.ast,
            name,
            arguments,
        );
        self.failed |= result.is_err();
        self.time_left = self.meter.deadline.get().map_or(TIME, |deadline| {
            deadline.saturating_duration_since(Instant::now())
        });
        result.map_err(|error| describe(*error, self.meter.line.get()))
    }
}
