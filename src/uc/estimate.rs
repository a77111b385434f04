//! The one estimate of what a job will cost, which every command holds against a limit before it starts.

use super::session::Session;
use std::{fmt, ops::Add, time::Duration};

/// The OTs and products that go into one tree's key take about as long as this many leaves.
const LEAVES_A_KEY: u128 = 1 << 15;
/// What they hold meanwhile, in pads, shares and messages, as measured at the paper's c and τ.
const BYTES_A_KEY: u64 = 2600;
/// What an adversary and a simulator record of them, in both worlds together.
const RECORDED_BYTES_A_KEY: u64 = 5000;
/// On one core with VAES. Others take up to eight times as long.
const NANOSECONDS_A_LEAF: f64 = 4.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    /// In DPF leaves, which dominate every long job.
    pub work: u128,
    /// In bytes, at the peak.
    pub memory: u64,
}

#[derive(Clone, Copy)]
pub struct Limits {
    log_work: u32,
    gib: u64,
}

impl Limits {
    /// Room for 2-of-3 at `paper` with N = 2^20.
    pub const SCENARIO: Self = Self {
        log_work: 40,
        gib: 4,
    };
    pub const MEASUREMENT: Self = Self {
        log_work: 43,
        gib: 16,
    };

    pub fn work(self) -> u128 {
        1 << self.log_work
    }
}

impl Estimate {
    /// For `hosted` parties in one process to hold their keys and expand them.
    pub fn expansion(session: &Session, hosted: usize) -> Self {
        let pcg = &session.pcg;
        let oles = session.oles() as u64;
        let peers = session.committee.size() as u64 - 1;
        let columns = hosted as u64 * (1 + oles + peers * (2 + oles)) + pcg.c() as u64 + 4;
        let trees = trees(session, hosted);
        Self {
            work: u128::from(trees) << pcg.depth(),
            // A tree's key, and about as much again while it is made or walked.
            memory: 32 * pcg.slots() as u64 * columns + trees * (64 * pcg.depth() as u64 + 192),
        }
    }

    /// For them to make and check those keys, which walks each tree twice.
    pub fn generation(session: &Session, hosted: usize) -> Self {
        let walks = Self::expansion(session, hosted).times(2);
        Self {
            work: walks.work + u128::from(trees(session, hosted)) * LEAVES_A_KEY,
            memory: walks.memory + Self::computation_memory(session, hosted, 0),
        }
    }

    /// What the secure computation holds beside the keys, if `corrupt` of the parties keep its messages.
    pub fn computation_memory(session: &Session, hosted: usize, corrupt: usize) -> u64 {
        let trees_per_pair = session.pcg.trees_per_pair(session.oles());
        let recorded = 2 * corrupt * (hosted - corrupt) * trees_per_pair;
        trees(session, hosted) * BYTES_A_KEY + recorded as u64 * RECORDED_BYTES_A_KEY
    }

    pub fn times(self, count: usize) -> Self {
        Self {
            work: self.work * count as u128,
            ..self
        }
    }

    pub fn duration(self) -> Duration {
        Duration::from_secs_f64(self.work as f64 * NANOSECONDS_A_LEAF / 1e9)
    }

    pub fn within(self, limits: Limits) -> Result<Self, String> {
        let excess = if self.work > limits.work() {
            format!(
                "the work of over 2^{} DPF leaves ({self}), and the limit is 2^{}",
                self.work.ilog2(),
                limits.log_work
            )
        } else if self.memory > limits.gib << 30 {
            // Rounded up, so that it never reads as the limit itself.
            let needed = (10.0 * self.memory as f64 / f64::from(1 << 30)).ceil() / 10.0;
            format!(
                "about {needed:.1} GiB of memory, and the limit is {} GiB",
                limits.gib
            )
        } else {
            return Ok(self);
        };
        Err(format!(
            "this needs {excess}; use fewer slots or parties, or a smaller c or tau"
        ))
    }
}

fn trees(session: &Session, hosted: usize) -> u64 {
    (hosted * (session.committee.size() - 1) * session.pcg.trees_per_pair(session.oles())) as u64
}

/// One job after the other.
impl Add for Estimate {
    type Output = Self;

    fn add(self, next: Self) -> Self {
        Self {
            work: self.work + next.work,
            memory: self.memory.max(next.memory),
        }
    }
}

impl std::iter::Sum for Estimate {
    fn sum<I: Iterator<Item = Self>>(jobs: I) -> Self {
        jobs.fold(Self::default(), Add::add)
    }
}

impl fmt::Display for Estimate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let time = indicatif::HumanDuration(self.duration());
        write!(
            f,
            "roughly {time} on one core, and {} MB",
            self.memory.div_ceil(1_000_000)
        )
    }
}
