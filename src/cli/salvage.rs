//! Long work whose finished part is reported however it ends.

use super::status::{Status, Stop, tell};
use crate::runtime::signals;
use std::sync::{Mutex, PoisonError, mpsc};

/// Where the work puts what it has finished.
pub struct Shelf<S>(Mutex<Option<S>>);

impl<S> Shelf<S> {
    /// An interrupt waits for `change`. Once one has come, nothing changes.
    pub fn change(&self, change: impl FnOnce(&mut S)) {
        if let Some(content) = &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner) {
            change(content);
        }
    }

    fn take(&self) -> S {
        self.0
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .take()
            .expect("it is taken once")
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Complete,
    /// An error came first.
    Failed,
    /// A signal came first.
    Interrupted,
}

impl Extent {
    pub fn is_complete(self) -> bool {
        self == Self::Complete
    }
}

/// Gives `report` the shelf when `work` has ended, has failed, or is interrupted.
pub fn salvaging<S: Default + Send>(
    work: impl FnOnce(&Shelf<S>) -> Result<(), Stop> + Send,
    report: impl FnOnce(S, Extent) -> Status,
) -> Result<Status, Stop> {
    let shelf = Shelf(Mutex::new(Some(S::default())));
    let (ended, endings) = mpsc::channel();
    let interrupted = ended.clone();
    signals::defer_to(move |interrupt| {
        if interrupted.send(Err(interrupt)).is_err() {
            interrupt.exit()
        }
    });
    std::thread::scope(|scope| {
        let worker = || {
            // To hand small jobs to one other thread takes longer than to do them.
            let alone = || {
                rayon::ThreadPoolBuilder::new()
                    .num_threads(1)
                    .use_current_thread()
                    .build()
            };
            let _pool = (rayon::current_num_threads() == 1).then(alone);
            let result = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| work(&shelf)));
            let _ = ended.send(Ok(result));
        };
        std::thread::Builder::new()
            .stack_size(8 << 20)
            .spawn_scoped(scope, worker)
            .expect("a thread for the work");
        match endings.recv().expect("the worker always answers") {
            Ok(Ok(Ok(()))) => Ok(report(shelf.take(), Extent::Complete)),
            Ok(failed) => {
                report(shelf.take(), Extent::Failed);
                failed
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
                    .map(|()| Status::Good)
            }
            Err(interrupt) => {
                report(shelf.take(), Extent::Interrupted);
                tell("interrupted: the results are incomplete");
                interrupt.exit()
            }
        }
    })
}
