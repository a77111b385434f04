//! How a script waits. Rhai cannot stop in mid-call and go on later, so a function that must wait is
//! ended, and is run again from its start once the wait is over. The journal then answers every step that
//! it has taken before, so nothing is sent or drawn twice. A script has no other way to the world, so it
//! takes the same path.

use super::source::{Failure, Source};
use crate::{
    model::Abort,
    runtime::panics::{Panic, catch, fail},
    sim::script::{Fallible, Meter, TIME},
};
use rhai::{Dynamic, EvalAltResult, Position};
use std::{
    cell::{Cell, RefCell},
    collections::BTreeSet,
    future::{poll_fn, ready},
    pin::Pin,
    rc::Rc,
    sync::Arc,
    task::{Context, Poll, Waker},
    time::Instant,
};

const MAX_STEPS: usize = 10_000;
const MAX_NAMES: usize = 256;

/// Why a function does not go on.
pub enum Stop {
    Abort(Abort),
    Error(String),
    Panic(Panic),
}

impl From<Abort> for Stop {
    fn from(abort: Abort) -> Self {
        Self::Abort(abort)
    }
}

impl From<String> for Stop {
    fn from(cause: String) -> Self {
        Self::Error(cause)
    }
}

type Step = Pin<Box<dyn Future<Output = Result<Dynamic, Stop>>>>;

fn poll(step: &mut Step) -> Poll<Result<Dynamic, Stop>> {
    let polled = catch(|| step.as_mut().poll(&mut Context::from_waker(Waker::noop())));
    polled.unwrap_or_else(|panic| Poll::Ready(Err(Stop::Panic(panic))))
}

/// One party's run of one function.
pub struct Journal {
    pub source: Arc<Source>,
    /// Counts the bytes that the steps pass on and get.
    pub meter: Meter,
    names: RefCell<BTreeSet<&'static str>>,
    results: RefCell<Vec<Dynamic>>,
    /// How many of them the current call has had.
    replayed: Cell<usize>,
    /// The step that has ended the current call.
    unfinished: RefCell<Option<Step>>,
}

impl Journal {
    pub fn new(source: &Arc<Source>) -> Rc<Self> {
        Rc::new(Self {
            source: Arc::clone(source),
            meter: Meter::default(),
            names: RefCell::default(),
            results: RefCell::default(),
            replayed: Cell::default(),
            unfinished: RefCell::default(),
        })
    }

    /// The name of a message or a check.
    pub fn name(&self, text: &str) -> Result<&'static str, String> {
        let (name, mut names) = (self.source.name(text)?, self.names.borrow_mut());
        names.insert(name);
        match names.len() <= MAX_NAMES {
            true => Ok(name),
            false => Err(format!(
                "over the limit of {MAX_NAMES} names of messages and checks"
            )),
        }
    }

    /// Takes a step, unless an earlier call has.
    pub fn step(
        &self,
        step: impl Future<Output = Result<Dynamic, Stop>> + 'static,
    ) -> Fallible<Dynamic> {
        self.take(Box::pin(step))
    }

    fn take(&self, mut step: Step) -> Fallible<Dynamic> {
        let index = self.replayed.get();
        if index == self.results.borrow().len() && self.unfinished.borrow().is_none() {
            let polled = match index < MAX_STEPS {
                true => poll(&mut step),
                false => Poll::Ready(Err(format!(
                    "over the limit of {MAX_STEPS} calls of `party` and `sim`"
                )
                .into())),
            };
            match polled {
                Poll::Ready(Ok(result)) => self.results.borrow_mut().push(result),
                Poll::Ready(stop) => drop(self.unfinished.replace(Some(Box::pin(ready(stop))))),
                Poll::Pending => drop(self.unfinished.replace(Some(step))),
            }
        }
        let result = self.results.borrow().get(index).cloned();
        self.replayed.set(index + usize::from(result.is_some()));
        // `try` does not catch this error.
        result.ok_or_else(|| EvalAltResult::ErrorTerminated(Dynamic::UNIT, Position::NONE).into())
    }

    /// Makes `call` until it ends by itself. An error is a [`fail`] that names its line.
    pub async fn run(
        &self,
        call: impl Fn(Instant) -> Result<Dynamic, Failure>,
    ) -> Result<Dynamic, Abort> {
        let deadline = Instant::now() + TIME;
        loop {
            self.replayed.set(0);
            let ending = call(deadline);
            let Some(mut step) = self.unfinished.take() else {
                return Ok(ending.unwrap_or_else(|failure| fail(self.source.describe(failure))));
            };
            let cause = match poll_fn(|_| poll(&mut step)).await {
                Ok(result) => {
                    self.results.borrow_mut().push(result);
                    continue;
                }
                Err(Stop::Abort(abort)) => return Err(abort),
                // Another function has failed, and has named its own line.
                Err(Stop::Panic(Panic { words, place: None })) => fail(words),
                Err(Stop::Error(cause) | Stop::Panic(Panic { words: cause, .. })) => cause,
            };
            let line = ending.err().and_then(|failure| failure.line);
            fail(self.source.describe(Failure { line, cause }))
        }
    }
}
