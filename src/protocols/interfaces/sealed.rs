//! Secrets on their way through a router.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

/// A value that its recipient takes out of the frame. The log's copy of the frame shares the cell,
/// so the log neither duplicates the value nor keeps it.
pub struct Sealed<T>(Arc<Mutex<Option<T>>>);

impl<T> Sealed<T> {
    pub fn new(value: T) -> Self {
        Self(Arc::new(Mutex::new(Some(value))))
    }

    pub fn take(&self) -> T {
        self.cell().take().expect("a frame has one recipient")
    }

    /// A copy, for whoever passes the frame on.
    pub fn peek(&self) -> T
    where
        T: Clone,
    {
        self.cell().clone().expect("the frame is still on its way")
    }

    fn cell(&self) -> MutexGuard<'_, Option<T>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<T> Clone for Sealed<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}
