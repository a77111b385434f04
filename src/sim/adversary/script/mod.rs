//! Adversaries written in Rhai. A script has the [`View`] and arithmetic, and nothing else: no
//! files, no modules, no clock, no output, and a budget of operations.

mod algebra;
mod view;

use super::{Envelope, View};
use crate::crypto::bbs::{Message, Signature};
use rhai::{AST, CallFnOptions, Dynamic, Engine, EvalAltResult, FuncArgs, Map, Scope};
use std::{cell::Cell, rc::Rc};
use view::Handle;

/// The operations that a script may take in one world.
const BUDGET: u64 = 2_000_000;
/// The functions that the harness calls, with their numbers of parameters.
const ROUND: (&str, usize) = ("round", 1);
const FORGE: (&str, usize) = ("forge", 3);

type Fallible<T> = Result<T, Box<EvalAltResult>>;

/// Counts operations. Group arithmetic counts as many, so the budget bounds the time.
#[derive(Clone, Default)]
struct Meter(Rc<Cell<u64>>);

impl Meter {
    fn charge(&self, operations: u64) {
        self.0.set(self.0.get() + operations);
    }
}

fn sandbox() -> Engine {
    let (mut engine, meter) = (Engine::new(), Meter::default());
    engine.set_max_call_levels(24).set_max_expr_depths(48, 48).set_max_variables(256).set_max_functions(256);
    engine.set_max_string_size(1 << 16).set_max_array_size(1 << 17).set_max_map_size(1 << 16);
    engine.disable_symbol("eval").on_print(|_| {}).on_debug(|_, _, _| {});
    engine.register_fn("sleep", |_: i64| -> Fallible<()> { Err("a script cannot sleep".into()) });
    algebra::register(&mut engine, &meter);
    view::register(&mut engine, &meter);
    engine.on_progress(move |_| {
        meter.charge(1);
        (meter.0.get() > BUDGET).then_some(Dynamic::UNIT)
    });
    engine
}

fn compile(engine: &Engine, source: &str) -> Result<AST, (usize, String)> {
    engine.compile(source).map_err(|error| {
        let line = error.position().line().unwrap_or(1);
        (line, format!("script line {line}: {}", error.err_type()))
    })
}

fn defines(ast: &AST, (name, parameters): (&str, usize)) -> bool {
    ast.iter_functions().any(|function| function.name == name && function.params.len() == parameters)
}

/// The line and the cause, if the script cannot run.
pub fn check(source: &str) -> Result<(), (usize, String)> {
    let ast = compile(&sandbox(), source)?;
    if defines(&ast, ROUND) || defines(&ast, FORGE) {
        Ok(())
    } else {
        Err((1, "a script must define `fn round(view)` or `fn forge(view, name, message)`".into()))
    }
}

pub struct Script {
    engine: Engine,
    ast: AST,
    /// The script's `this`, which it keeps from call to call.
    state: Dynamic,
    failed: bool,
}

impl Script {
    /// `source` has passed [`check`].
    pub fn new(source: &str) -> Self {
        let engine = sandbox();
        let ast = compile(&engine, source).unwrap_or_default();
        Self { engine, ast, state: Map::new().into(), failed: false }
    }

    pub fn round(&mut self, view: &View, outbox: &mut Vec<Envelope>) -> Result<(), String> {
        if self.failed || !defines(&self.ast, ROUND) {
            return Ok(());
        }
        let handle = Handle::new(view);
        let result = self.call(ROUND.0, (handle.clone(),));
        outbox.append(&mut handle.take_outbox());
        result.map(drop)
    }

    pub fn forge(&mut self, view: &View, name: &str, message: &Message) -> Result<Option<Signature>, String> {
        if !defines(&self.ast, FORGE) {
            return Err(format!("the forgery `{name}` needs `fn forge(view, name, message)` in the script"));
        }
        let handle = Handle::with_header(view, &message.header);
        let result = self.call(FORGE.0, (handle.clone(), name.to_owned(), view::scalars(message)))?;
        if !handle.take_outbox().is_empty() {
            return Err("the script's `forge` cannot send; only `round` can".into());
        }
        let signature =
            (!result.is_unit()).then(|| handle.signature(&result.try_cast().unwrap_or_default())).transpose();
        signature.map_err(|error| format!("the script's `forge` must return () or a signature: {}", describe(*error)))
    }

    fn call(&mut self, name: &str, arguments: impl FuncArgs) -> Result<Dynamic, String> {
        let options = CallFnOptions::new().bind_this_ptr(&mut self.state);
        let result = self.engine.call_fn_with_options(options, &mut Scope::new(), &self.ast, name, arguments);
        self.failed |= result.is_err();
        result.map_err(|error| describe(*error))
    }
}

/// The innermost error, with the innermost line that is known.
fn describe(mut error: EvalAltResult) -> String {
    let mut line = None;
    loop {
        line = error.take_position().line().or(line);
        let cause = match error {
            EvalAltResult::ErrorInFunctionCall(_, _, inner, _) => {
                error = *inner;
                continue;
            }
            EvalAltResult::ErrorTerminated(..) => format!("over the limit of {BUDGET} operations"),
            EvalAltResult::ErrorRuntime(thrown, _) => thrown.to_string(),
            other => other.to_string(),
        };
        return line.map_or_else(|| format!("script: {cause}"), |line| format!("script line {line}: {cause}"));
    }
}
