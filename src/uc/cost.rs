//! What sending costs.

use serde::{Deserialize, Serialize};
use std::{iter::Sum, ops::AddAssign};

/// Bytes are payload: framing and TLS are not counted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cost {
    /// An outside program may not count its messages, and they are then not in here.
    pub messages: u64,
    pub bytes: u64,
    pub rounds: u64,
    pub seconds: f64,
}

impl Cost {
    /// What is left after `part`. An outside program's figures are rounded, so a part can seem the larger.
    pub fn without(self, part: Self) -> Self {
        Self {
            messages: self.messages.saturating_sub(part.messages),
            bytes: self.bytes.saturating_sub(part.bytes),
            rounds: self.rounds.saturating_sub(part.rounds),
            seconds: (self.seconds - part.seconds).max(0.0),
        }
    }

    /// The cost of two things that run at the same time.
    pub fn beside(self, other: Self) -> Self {
        Self {
            messages: self.messages + other.messages,
            bytes: self.bytes + other.bytes,
            rounds: self.rounds.max(other.rounds),
            seconds: self.seconds.max(other.seconds),
        }
    }
}

impl AddAssign for Cost {
    fn add_assign(&mut self, other: Self) {
        self.messages += other.messages;
        self.bytes += other.bytes;
        self.rounds += other.rounds;
        self.seconds += other.seconds;
    }
}

impl Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        let mut total = Self::default();
        costs.for_each(|cost| total += cost);
        total
    }
}
