//! The one estimate of what a job will cost, which every command holds against a limit before it starts.

use std::{fmt, ops::Add, time::Duration};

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
        let work = (self.work > limits.work()).then(|| {
            format!(
                "the work of over 2^{} DPF leaves ({self}), and the limit is 2^{}",
                self.work.ilog2(),
                limits.log_work
            )
        });
        let memory = (self.memory > limits.gib << 30).then(|| {
            // Rounded up, so that it never reads as the limit itself.
            let needed = (10.0 * self.memory as f64 / f64::from(1 << 30)).ceil() / 10.0;
            format!(
                "about {needed:.1} GiB of memory, and the limit is {} GiB",
                limits.gib
            )
        });
        let Some(excess) = work
            .into_iter()
            .chain(memory)
            .reduce(|work, memory| format!("{work}; it also needs {memory}"))
        else {
            return Ok(self);
        };
        Err(format!(
            "this needs {excess}; use fewer slots or parties, or a smaller c or tau"
        ))
    }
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
