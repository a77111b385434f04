//! What a signal does: the command reports what it has finished, and the process cleans up and exits.

use super::process;
use std::{
    sync::{Mutex, OnceLock, PoisonError},
    time::{Duration, Instant},
};

/// GNU `timeout` signals its child and then the child's group. Signals this close are one interrupt.
const ONE_INTERRUPT: Duration = Duration::from_millis(250);
static FIRST: OnceLock<Instant> = OnceLock::new();

#[derive(Clone, Copy)]
pub struct Interrupt {
    signal: i32,
}

impl Interrupt {
    pub fn exit(self) -> ! {
        process::clean_up_and_exit(128 + self.signal)
    }
}

type Listener = Box<dyn FnOnce(Interrupt) + Send>;
static LISTENER: Mutex<Option<Listener>> = Mutex::new(None);

/// Leaves the next interrupt to `listener`, who must see to its exit. A further one exits at once.
pub fn defer_to(listener: impl FnOnce(Interrupt) + Send + 'static) {
    *LISTENER.lock().unwrap_or_else(PoisonError::into_inner) = Some(Box::new(listener));
}

#[cfg(not(unix))]
pub fn listen() {}

#[cfg(unix)]
pub fn listen() {
    use super::reactor::reactor;
    use tokio::signal::unix::{SignalKind, signal};

    let _context = reactor().enter();
    let hangup = (!ignores_hangups()).then(SignalKind::hangup);
    for kind in [SignalKind::interrupt(), SignalKind::terminate()]
        .into_iter()
        .chain(hangup)
    {
        let Ok(mut signals) = signal(kind) else {
            continue;
        };
        let interrupt = Interrupt {
            signal: kind.as_raw_value(),
        };
        reactor().spawn(async move {
            while signals.recv().await.is_some() {
                let is_first = FIRST.set(Instant::now()).is_ok();
                if !is_first && FIRST.wait().elapsed() < ONE_INTERRUPT {
                    continue;
                }
                let listener = LISTENER
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner)
                    .take();
                match listener {
                    Some(listener) => listener(interrupt),
                    None => interrupt.exit(),
                }
            }
        });
    }
}

/// As under `nohup`. Asking also sets it so, until a handler is installed.
#[cfg(unix)]
#[allow(
    unsafe_code,
    reason = "there is no safe way to ask for a signal's disposition"
)]
fn ignores_hangups() -> bool {
    use nix::sys::signal::{SigHandler::SigIgn, Signal::SIGHUP, signal};
    // SAFETY: no handler is installed, and the previous one is not called.
    matches!(unsafe { signal(SIGHUP, SigIgn) }, Ok(SigIgn))
}
