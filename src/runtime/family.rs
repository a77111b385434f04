//! A child process with whatever it has started.

use std::{
    process::ExitStatus,
    time::{Duration, Instant},
};
use tokio::process::Child;

/// How long a child has to clean up after itself.
pub const GRACE: Duration = Duration::from_secs(1);

/// On Unix, the child leads a process group of its own.
pub struct Family {
    child: Child,
    /// Until the child has exited: then the number may become another's.
    id: Option<u32>,
}

pub enum Signal {
    Terminate,
    Kill,
    Continue,
}

impl Family {
    pub fn new(child: Child) -> Self {
        Self {
            id: child.id(),
            child,
        }
    }

    pub fn id(&self) -> Option<u32> {
        self.id
    }

    pub fn signal(&self, signal: Signal) {
        #[cfg(unix)]
        if let Some(id) = self.id {
            use nix::sys::signal::{Signal::*, killpg};
            let signal = match signal {
                Signal::Terminate => SIGTERM,
                Signal::Kill => SIGKILL,
                Signal::Continue => SIGCONT,
            };
            let _ = killpg(nix::unistd::Pid::from_raw(id as i32), signal);
        }
    }

    /// How the child has exited, if it has. Its orphans then end too: they would keep its pipes open.
    pub fn status(&mut self) -> Option<ExitStatus> {
        let status = self.child.try_wait().ok()??;
        self.signal(Signal::Kill);
        self.id = None;
        Some(status)
    }

    /// Ends them all, and waits until the child is gone.
    pub fn end(&mut self, grace: Duration) {
        if !grace.is_zero() {
            self.signal(Signal::Terminate);
            self.wait(grace);
        }
        self.signal(Signal::Kill);
        let _ = self.child.start_kill();
        self.wait(GRACE);
    }

    fn wait(&mut self, limit: Duration) {
        let start = Instant::now();
        while self.status().is_none() && start.elapsed() < limit {
            std::thread::sleep(Duration::from_micros(250));
        }
    }
}
