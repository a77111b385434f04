//! How a command ends.

use crate::{
    report::text::{plain, plain_lines},
    runtime::ceremony,
    uc::Fault,
};
use std::io::Write;

/// The exit status. A later one wins over an earlier one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Good,
    Failed,
    Outside,
    Usage,
}

/// What ends a command early.
pub struct Stop(pub Status, pub String);

impl From<Fault> for Stop {
    fn from(fault: Fault) -> Self {
        Self(Status::Outside, fault.0)
    }
}

impl From<ceremony::Failure> for Stop {
    fn from(failure: ceremony::Failure) -> Self {
        Self(
            if matches!(failure, ceremony::Failure::Fault(_)) {
                Status::Outside
            } else {
                Status::Failed
            },
            failure.to_string(),
        )
    }
}

/// `cause` is one line, so a line break in it is the user's, and is spelt out.
pub fn usage(cause: impl ToString) -> Stop {
    Stop(Status::Usage, plain(&cause.to_string()))
}

pub fn good_if(good: bool) -> Status {
    if good { Status::Good } else { Status::Failed }
}

impl Stop {
    pub fn report(self) -> Status {
        tell(&format!("error: {}", self.1));
        self.0
    }
}

/// To standard error.
pub fn tell(text: &str) {
    let _ = writeln!(std::io::stderr(), "{}", plain_lines(text));
}
