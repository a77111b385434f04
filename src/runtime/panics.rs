//! A panic in a user's model is a result to report, and not a crash of this program.

use std::{
    cell::RefCell,
    panic::{self, AssertUnwindSafe},
    sync::Once,
};

thread_local! {
    /// `Some` while this thread is in [`catch`].
    static CAUGHT: RefCell<Option<String>> = const { RefCell::new(None) };
}

/// The error says what the panic was and where. Nothing is printed, since a scenario has hundreds of runs.
pub fn catch<T>(code: impl FnOnce() -> T) -> Result<T, String> {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let earlier = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            CAUGHT.with_borrow_mut(|caught| match (caught, panic.location()) {
                (Some(caught), Some(place)) => {
                    let words = panic.payload_as_str().unwrap_or("a panic");
                    *caught = format!("{words} (at {}:{})", place.file(), place.line());
                }
                _ => earlier(panic),
            });
        }));
    });
    let outer = CAUGHT.replace(Some("a panic".into()));
    let result = panic::catch_unwind(AssertUnwindSafe(code));
    let caught = CAUGHT.replace(outer);
    result.map_err(|_| caught.unwrap_or_default())
}
