//! A panic in a user's model is a result to report, and not a crash of this program.

use std::{
    cell::RefCell,
    fmt,
    panic::{self, AssertUnwindSafe},
    sync::Once,
};

#[derive(Clone, Default)]
pub struct Panic {
    pub words: String,
    /// The file and the line in Rust. What comes from [`fail`] has none.
    pub place: Option<String>,
}

impl fmt::Display for Panic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.words)?;
        self.place
            .iter()
            .try_for_each(|place| write!(f, " (at {place})"))
    }
}

thread_local! {
    /// `Some` while this thread is in [`catch`].
    static CAUGHT: RefCell<Option<Panic>> = const { RefCell::new(None) };
}

/// Nothing is printed, since a scenario has hundreds of runs.
pub fn catch<T>(code: impl FnOnce() -> T) -> Result<T, Panic> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            CAUGHT.with_borrow_mut(|caught| match (caught, panic.location()) {
                (Some(caught), Some(place)) => {
                    caught.words = panic.payload_as_str().unwrap_or("a panic").into();
                    caught.place = Some(format!("{}:{}", place.file(), place.line()));
                }
                _ => earlier(panic),
            });
        }));
    });
    let outer = CAUGHT.replace(Some(Panic::default()));
    let result = panic::catch_unwind(AssertUnwindSafe(code));
    let caught = CAUGHT.replace(outer).unwrap_or_default();
    result.map_err(|payload| payload.downcast().map_or(caught, |failure| *failure))
}

/// Ends a script's code as a panic ends Rust's, with words that name their own place.
pub fn fail(words: String) -> ! {
    panic::resume_unwind(Box::new(Panic { words, place: None }))
}
