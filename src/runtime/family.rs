//! A child process with whatever it has started.

use std::{
    process::ExitStatus,
    sync::atomic::{AtomicU64, Ordering},
    time::{Duration, Instant},
};
use tokio::process::{Child, Command};

/// How long a child has to clean up after itself.
pub const GRACE: Duration = Duration::from_secs(1);

/// On Unix, the child leads a process group of its own.
pub struct Family {
    child: Child,
    /// Until the child has exited: then the number may become another's.
    id: Option<u32>,
    surname: Surname,
}

/// A variable that the child and all its descendants inherit, even those that leave its group.
pub struct Surname(String);

pub enum Signal {
    Terminate,
    Kill,
    Continue,
}

impl Surname {
    pub fn give(command: &mut Command) -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        let name = format!(
            "TBBS_CHILD_{}_{}",
            std::process::id(),
            NEXT.fetch_add(1, Ordering::Relaxed)
        );
        command.env(&name, "");
        Self(name + "=")
    }

    /// Only Linux shows the variables of other processes.
    fn kill_its_bearers(&self) {
        #[cfg(target_os = "linux")]
        for entry in std::fs::read_dir("/proc").into_iter().flatten().flatten() {
            let bears_it = || {
                let variables = std::fs::read(entry.path().join("environ")).unwrap_or_default();
                variables
                    .split(|&byte| byte == 0)
                    .any(|variable| variable == self.0.as_bytes())
            };
            if let Ok(id) = entry.file_name().to_string_lossy().parse()
                && bears_it()
            {
                let _ = nix::sys::signal::kill(
                    nix::unistd::Pid::from_raw(id),
                    nix::sys::signal::SIGKILL,
                );
            }
        }
    }
}

impl Family {
    pub fn new(child: Child, surname: Surname) -> Self {
        Self {
            surname,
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
        if self.id.take().is_some() {
            self.surname.kill_its_bearers();
        }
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
