//! The interpreter, with no files, no modules, no clock and no output, and with a budget.

use super::{
    algebra,
    meter::{Fallible, Meter},
    setup, text,
};
use rhai::{
    AST, Dynamic, Engine, EvalAltResult,
    debugger::{DebuggerCommand, DebuggerEvent},
};

/// Rhai does not count what constant folding, closures and `curry` allocate, so all three are off.
pub fn sandbox(meter: Meter, extend: fn(&mut Engine, &Meter)) -> Engine {
    let mut engine = Engine::new();
    engine
        .set_max_call_levels(24)
        .set_max_expr_depths(48, 48)
        .set_max_variables(64)
        .set_max_functions(256);
    engine
        .set_max_string_size(text::MAX_BYTES)
        .set_max_array_size(1 << 17)
        .set_max_map_size(1 << 16);
    engine
        .disable_symbol("eval")
        .disable_symbol("curry")
        .on_print(|_| {})
        .on_debug(|_, _, _| {});
    engine.register_fn("sleep", |_: i64| -> Fallible<()> {
        Err("a script cannot sleep".into())
    });
    algebra::register(&mut engine, &meter);
    setup::register(&mut engine, &meter);
    extend(&mut engine, &meter);
    text::register(&mut engine);
    let line = meter.line.clone();
    let scales = meter.scales.clone();
    #[allow(
        deprecated,
        reason = "Rhai marks its debugger so because the interface may change"
    )]
    engine.register_debugger(
        |_, debugger| debugger,
        move |context, event, _, _, position| {
            scales.borrow_mut().weigh(&context);
            // A function's exit is reported at its closing brace.
            if matches!(event, DebuggerEvent::Start | DebuggerEvent::Step) {
                line.set(position.line().or(line.get()));
            }
            Ok(DebuggerCommand::StepInto)
        },
    );
    engine.on_progress(move |_| {
        meter.charge(1);
        meter.exceeded().map(Dynamic::from)
    });
    engine
}

pub fn compile(engine: &Engine, source: &str) -> Result<AST, (usize, String)> {
    engine.compile(source).map_err(|error| {
        let line = error.position().line().unwrap_or(1);
        (line, format!("script line {line}: {}", error.err_type()))
    })
}

pub fn describe(error: EvalAltResult, line: Option<usize>) -> String {
    match innermost(error, line) {
        (Some(line), cause) => format!("script line {line}: {cause}"),
        (None, cause) => format!("script: {cause}"),
    }
}

/// The innermost line that is known, and the innermost error.
pub fn innermost(mut error: EvalAltResult, mut line: Option<usize>) -> (Option<usize>, String) {
    loop {
        line = error.take_position().line().or(line);
        let cause = match error {
            EvalAltResult::ErrorInFunctionCall(_, _, inner, _) => {
                error = *inner;
                continue;
            }
            EvalAltResult::ErrorTerminated(limit, _) => format!("over the limit of {limit}"),
            EvalAltResult::ErrorRuntime(thrown, _) => algebra::shown(&thrown, 0),
            other => other.to_string(),
        };
        return (line, cause);
    }
}
