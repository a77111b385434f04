//! Adversaries written in Rhai. A script has the [`View`] and arithmetic, and nothing else: no
//! files, no modules, no clock, no output, and a budget of operations.

mod algebra;
mod ending;
mod functions;
mod memory;
mod meter;
mod results;
mod setup;
mod text;
mod view;

pub use functions::Occasions;

use super::{
    ending::Ending,
    setup_view::{NoiseTerm, SetupMessage, SetupView},
    strategy::Envelope,
    view::View,
};
use crate::{
    crypto::bbs::{Message, Signature},
    uc::PartyId,
};
use functions::{CHOOSE_NOISE, DISTINGUISH, FORGE, ROUND, SETUP_ROUND, defines};
use meter::{Fallible, Meter, TIME};
use rhai::{
    AST, CallFnOptions, Dynamic, Engine, EvalAltResult, FuncArgs, Map, Scope,
    debugger::{DebuggerCommand, DebuggerEvent},
};
use std::{
    cell::RefCell,
    rc::Rc,
    time::{Duration, Instant},
};
use view::Handle;

/// Rhai does not count what constant folding, closures and `curry` allocate, so all three are off.
fn sandbox(meter: Meter) -> Engine {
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
    view::register(&mut engine, &meter);
    setup::register(&mut engine, &meter);
    ending::register(&mut engine);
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

fn compile(engine: &Engine, source: &str) -> Result<AST, (usize, String)> {
    engine.compile(source).map_err(|error| {
        let line = error.position().line().unwrap_or(1);
        (line, format!("script line {line}: {}", error.err_type()))
    })
}

/// The line and the cause, if the script cannot run.
pub fn check(source: &str, occasions: Occasions) -> Result<(), (usize, String)> {
    functions::check(&compile(&sandbox(Meter::default()), source)?, occasions)
}

pub struct Script {
    engine: Engine,
    ast: AST,
    /// The script's `this`, which it keeps from call to call.
    state: Dynamic,
    failed: bool,
    meter: Meter,
    time_left: Duration,
    /// What it has said since they were last taken.
    pub notes: Rc<RefCell<Vec<String>>>,
}

impl Script {
    /// `source` has passed [`check`].
    pub fn new(source: &str, steps: usize) -> Self {
        let meter = Meter::for_steps(steps);
        let mut engine = sandbox(meter.clone());
        let notes = Rc::<RefCell<Vec<String>>>::default();
        let (for_notes, notebook) = (meter.clone(), notes.clone());
        engine.register_fn("note", move |text: &str| {
            for_notes.charge(10 * algebra::COSTLY);
            for_notes
                .put_out(text.len())
                .map(|()| notebook.borrow_mut().push(text.into()))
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

    pub fn round(&mut self, view: &View, outbox: &mut Vec<Envelope>) -> Result<(), String> {
        if self.failed || !defines(&self.ast, ROUND) {
            return Ok(());
        }
        let handle = self.handle(view, latest_header(view));
        let result = self.call(ROUND.0, (handle.clone(),));
        outbox.append(&mut handle.take_outbox());
        result.map(drop)
    }

    pub fn setup_round(
        &mut self,
        view: &SetupView,
        outbox: &mut Vec<SetupMessage>,
    ) -> Result<(), String> {
        if self.failed || !defines(&self.ast, SETUP_ROUND) {
            return Ok(());
        }
        self.start_clock();
        let handle = setup::Handle::new(view, std::mem::take(outbox));
        let result = self.call(SETUP_ROUND.0, (handle.clone(),));
        *outbox = handle.outbox();
        result.map(drop)
    }

    pub fn choose_noise(
        &mut self,
        party: PartyId,
        vectors: &mut [&mut [NoiseTerm]],
    ) -> Result<(), String> {
        if self.failed || !defines(&self.ast, CHOOSE_NOISE) {
            return Ok(());
        }
        self.start_clock();
        let chosen = self.call(
            CHOOSE_NOISE.0,
            (i64::from(party.number()), setup::noise_map(vectors)),
        )?;
        setup::read_noise(&chosen, vectors).ok_or_else(|| {
            "the script's `choose_noise` must return the noise that it got, with a whole number for each `offset` and a scalar for each `payload`".into()
        })
    }

    pub fn forge(
        &mut self,
        view: &View,
        name: &str,
        message: &Message,
    ) -> Result<Option<Signature>, String> {
        if !defines(&self.ast, FORGE) {
            return Err(format!(
                "the forgery `{name}` needs `fn forge(view, name, message)` in the script"
            ));
        }
        let handle = self.handle(view, &message.header);
        let result = self.call(
            FORGE.0,
            (handle.clone(), name.to_owned(), view::scalars(message)),
        )?;
        if !handle.take_outbox().is_empty() {
            return Err("the script's `forge` cannot send; only `round` can".into());
        }
        let signature = (!result.is_unit())
            .then(|| handle.signature(&result.try_cast().unwrap_or_default()))
            .transpose();
        signature.map_err(|error| {
            format!(
                "the script's `forge` must return () or a signature: {}",
                describe(*error, None)
            )
        })
    }

    pub fn distinguishes(&self) -> bool {
        defines(&self.ast, DISTINGUISH)
    }

    pub fn distinguish(&mut self, ending: &Ending<'_>) -> Result<bool, String> {
        // Its error has been reported, and its state is not to be trusted.
        if self.failed {
            return Ok(false);
        }
        self.start_clock();
        let results = ending::results(ending);
        let view = match ending.signing {
            Some(view) => Dynamic::from(self.handle(view, latest_header(view)).with(results)),
            None => {
                let mut view = ending.setup.clone();
                // Where there are signers, `received` has their shares, and none has been sent.
                view.received.retain(|_| !ending.statement.has_signers());
                Dynamic::from(setup::Handle::new(&view, Vec::new()).with(results))
            }
        };
        let bit = self.call(DISTINGUISH.0, (view,))?;
        (bit.as_bool()).map_err(|_| {
            let value = algebra::shown(&bit, 0);
            format!("the script's `distinguish` must return true or false, not {value}")
        })
    }

    /// Before the view is copied, since that is part of a call's cost.
    fn start_clock(&self) {
        self.meter
            .deadline
            .set(Some(Instant::now() + self.time_left));
    }

    fn handle(&self, view: &View, header: &[u8]) -> Handle {
        self.start_clock();
        Handle::new(view, header, &self.meter)
    }

    fn call(&mut self, name: &str, arguments: impl FuncArgs) -> Result<Dynamic, String> {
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

fn latest_header(view: &View) -> &[u8] {
    let message = view
        .requests()
        .last()
        .and_then(|request| request.message.as_ref());
    message.map_or(&[], |message| &message.header)
}

/// The innermost error, with the innermost line that is known.
fn describe(mut error: EvalAltResult, mut line: Option<usize>) -> String {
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
        return line.map_or_else(
            || format!("script: {cause}"),
            |line| format!("script line {line}: {cause}"),
        );
    }
}
