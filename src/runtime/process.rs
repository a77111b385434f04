//! Child processes and scratch folders that do not outlive the run, even after Ctrl-C.

use super::{
    family::{Family, GRACE, Signal, Surname},
    reactor::reactor,
    tripwire,
};
use crate::uc::{Doing, Fault};
use std::{
    path::{Path, PathBuf},
    process::{ExitStatus, Stdio},
    sync::{Arc, Mutex, MutexGuard, PoisonError, Weak},
    time::{Duration, Instant},
};
use tokio::{
    io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader},
    process::{ChildStdin, ChildStdout, Command},
    task::JoinHandle,
};

/// How much of a child's standard error is kept.
const STDERR_BYTES: usize = 1 << 16;

struct Leftovers {
    children: Vec<Weak<Mutex<Family>>>,
    folders: Vec<PathBuf>,
}

static LEFTOVERS: Mutex<Leftovers> = Mutex::new(Leftovers {
    children: Vec::new(),
    folders: Vec::new(),
});

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn clean_up_and_exit(status: i32) -> ! {
    // The lock is never released, so nothing new starts.
    let leftovers = lock(&LEFTOVERS);
    for child in leftovers.children.iter().filter_map(Weak::upgrade) {
        lock(&child).end(GRACE);
    }
    for folder in &leftovers.folders {
        let _ = std::fs::remove_dir_all(folder);
    }
    std::process::exit(status)
}

/// A temporary folder that only this user can read.
pub struct Scratch(tempfile::TempDir);

impl Scratch {
    pub fn new() -> Result<Self, Fault> {
        Self::within(&std::env::temp_dir()).doing("cannot make a temporary folder")
    }

    pub fn within(parent: &Path) -> std::io::Result<Self> {
        let mut builder = tempfile::Builder::new();
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let mut leftovers = lock(&LEFTOVERS);
        let folder = builder.prefix("tbbs-").tempdir_in(parent)?;
        leftovers.folders.push(folder.path().into());
        Ok(Self(folder))
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// Renames the folder, so that it stays. The lock keeps an interrupt from emptying it meanwhile.
    pub fn keep_as(&self, path: &Path) -> std::io::Result<()> {
        let _leftovers = lock(&LEFTOVERS);
        std::fs::rename(self.path(), path)
    }
}

impl Drop for Scratch {
    fn drop(&mut self) {
        let mut leftovers = lock(&LEFTOVERS);
        let _ = std::fs::remove_dir_all(self.path());
        leftovers.folders.retain(|folder| folder != self.0.path());
    }
}

/// A running child that is spoken to in lines. Dropping it ends it.
pub struct Program {
    name: String,
    child: Arc<Mutex<Family>>,
    stdin: ChildStdin,
    stdout: BufReader<ChildStdout>,
    stderr: Arc<Mutex<Vec<u8>>>,
    listener: JoinHandle<()>,
}

impl Program {
    /// `name` is the subject of error messages.
    pub fn start(name: String, command: &mut Command) -> Result<Self, Fault> {
        let _context = reactor().enter();
        #[cfg(unix)]
        command.process_group(0);
        let surname = Surname::give(command);
        let mut leftovers = lock(&LEFTOVERS);
        let spawned = command
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn();
        let mut child = spawned.doing(format_args!(
            "cannot start {name} ({})",
            command.as_std().get_program().display()
        ))?;
        let (Some(stdin), Some(stdout), Some(mut pipe)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three were piped")
        };
        let child = Arc::new(Mutex::new(Family::new(child, surname)));
        leftovers.children.retain(|child| child.strong_count() > 0);
        leftovers.children.push(Arc::downgrade(&child));

        let stderr = Arc::<Mutex<Vec<u8>>>::default();
        let tail = stderr.clone();
        let listener = tokio::spawn(async move {
            let mut chunk = [0; 4096];
            while let Ok(count @ 1..) = pipe.read(&mut chunk).await {
                let mut tail = lock(&tail);
                tail.extend(&chunk[..count]);
                let excess = tail.len().saturating_sub(STDERR_BYTES);
                tail.drain(..excess);
            }
        });
        Ok(Self {
            name,
            child,
            stdin,
            stdout: BufReader::new(stdout),
            stderr,
            listener,
        })
    }

    /// A child that has closed its input shows itself at the next read.
    pub async fn send(&mut self, bytes: &[u8]) {
        let _ = self.stdin.write_all(bytes).await;
    }

    /// The next line, cut at `limit` bytes, or `None` once the output has ended.
    pub async fn line(&mut self, limit: u64) -> Option<String> {
        let mut line = Vec::new();
        let mut stdout = (&mut self.stdout).take(limit);
        let count = while_watching(&self.child, stdout.read_until(b'\n', &mut line))
            .await
            .ok()?;
        (count > 0).then(|| String::from_utf8_lossy(&line).trim_end().into())
    }

    /// Sends `bytes`, and calls `look` at the child's next output. On Linux the child stands still meanwhile,
    /// just after that write. Elsewhere it may already be further on.
    pub async fn send_and_freeze<T>(&mut self, bytes: &[u8], look: impl FnOnce() -> T) -> T {
        let group = lock(&self.child).id();
        tripwire::stop_at_next_write(self.stdout.get_ref(), group);
        self.send(bytes).await;
        let _ = while_watching(&self.child, self.stdout.fill_buf()).await;
        let seen = look();
        tripwire::stop_at_next_write(self.stdout.get_ref(), None);
        lock(&self.child).signal(Signal::Continue);
        seen
    }

    /// How the child exited, if it does so soon after its output has ended.
    pub async fn status(&mut self) -> Option<ExitStatus> {
        let start = Instant::now();
        loop {
            let status = lock(&self.child).status();
            if status.is_some() && self.listener.is_finished() || start.elapsed() > 5 * GRACE {
                return status;
            }
            tokio::time::sleep(Duration::from_millis(2)).await;
        }
    }

    pub fn stderr(&self) -> String {
        String::from_utf8_lossy(&lock(&self.stderr)).into()
    }

    /// An error that says what the child did, with the last lines of its standard error.
    pub fn fault(&self, what: impl std::fmt::Display) -> Fault {
        let stderr = self.stderr();
        let mut last: Vec<String> = (stderr
            .lines()
            .rev()
            .filter(|line| !line.trim().is_empty())
            .take(10))
        .map(|line| format!("\n  | {}", line.chars().take(300).collect::<String>()))
        .collect();
        last.reverse();
        let heading = if last.is_empty() {
            ""
        } else {
            "\nits last lines of standard error:"
        };
        Fault(format!("{} {what}{heading}{}", self.name, last.concat()))
    }

    /// The error for a child whose output ended too early.
    pub async fn ended(&mut self, remedy: &str) -> Fault {
        match self.status().await {
            Some(status) => self.fault(format_args!("stopped early ({status}){remedy}")),
            None => self.fault(format_args!("closed its output{remedy}")),
        }
    }

    /// Ends the child with no chance to save anything, as a crash would.
    pub fn kill(&self) {
        lock(&self.child).end(Duration::ZERO);
    }
}

/// Waits for `reading`, which an exited child's orphans could otherwise keep from ending.
async fn while_watching<T>(child: &Mutex<Family>, reading: impl Future<Output = T>) -> T {
    let mut reading = std::pin::pin!(reading);
    loop {
        match tokio::time::timeout(Duration::from_millis(50), &mut reading).await {
            Ok(read) => return read,
            Err(_) => drop(lock(child).status()),
        }
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        lock(&self.child).end(GRACE);
        self.listener.abort();
    }
}

/// Runs programs that keep their own deadlines to the end, and returns what each printed. The
/// first failure ends the others.
pub fn outputs(programs: Vec<Program>) -> Result<Vec<String>, Fault> {
    let finish = |mut program: Program| async move {
        let mut output = String::new();
        let _ = while_watching(&program.child, program.stdout.read_to_string(&mut output)).await;
        if program
            .status()
            .await
            .is_some_and(|status| status.success())
        {
            Ok(output)
        } else {
            Err(program.ended("").await)
        }
    };
    reactor().block_on(async {
        let mut tasks = programs
            .into_iter()
            .map(finish)
            .collect::<tokio::task::JoinSet<_>>();
        let mut outputs = Vec::new();
        while let Some(done) = tasks.join_next().await {
            match done.doing("a task failed").flatten() {
                Ok(output) => outputs.push(output),
                Err(fault) => {
                    tasks.shutdown().await;
                    return Err(fault);
                }
            }
        }
        Ok(outputs)
    })
}

/// The largest resident size so far, in bytes.
pub struct PeakMemory {
    pub own: u64,
    /// Of the largest child that has ended.
    pub child: u64,
}

pub fn peak_memory() -> Option<PeakMemory> {
    #[cfg(unix)]
    {
        use nix::sys::resource::{UsageWho, getrusage};
        let unit = if cfg!(target_os = "macos") { 1 } else { 1024 };
        let peak = |who| Some(getrusage(who).ok()?.max_rss() as u64 * unit);
        Some(PeakMemory {
            own: peak(UsageWho::RUSAGE_SELF)?,
            child: peak(UsageWho::RUSAGE_CHILDREN)?,
        })
    }
    #[cfg(not(unix))]
    None
}
