//! Progress on standard error: a bar on a terminal, and otherwise a line now and then.

use super::status::tell;
use crate::uc::Estimate;
use indicatif::{HumanDuration, ProgressBar, ProgressStyle};
use std::{
    sync::mpsc::{self, RecvTimeoutError},
    time::Duration,
};

/// A job that takes less says nothing to a log. The waits between its lines double, up to a minute.
const LONG: Duration = Duration::from_secs(10);

pub struct Progress {
    pub bar: ProgressBar,
    /// The lines end when this is dropped.
    _alive: mpsc::Sender<()>,
}

impl Progress {
    /// With no `length`, a spinner.
    pub fn start(length: Option<u64>, estimate: Estimate) -> Self {
        if estimate.duration() >= LONG {
            tell(&format!("estimate: {estimate}"));
        }
        let template = match length {
            Some(_) => "{bar:30} {pos}/{len} {elapsed} {wide_msg}",
            None => "{spinner} {elapsed} {wide_msg}",
        };
        let bar = length.map_or_else(ProgressBar::new_spinner, ProgressBar::new);
        bar.set_style(ProgressStyle::with_template(template).expect("the templates are valid"));
        let (_alive, alive) = mpsc::channel();
        if bar.is_hidden() {
            let bar = bar.clone();
            std::thread::spawn(move || {
                let mut wait = LONG;
                while alive.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                    let done = length.map_or(String::new(), |length| {
                        format!(" {} of {length} done", bar.position())
                    });
                    tell(
                        format!(
                            "progress:{done} after {} {}",
                            HumanDuration(bar.elapsed()),
                            bar.message()
                        )
                        .trim_end(),
                    );
                    wait = (2 * wait).min(6 * LONG);
                }
            });
        } else {
            bar.enable_steady_tick(Duration::from_millis(200));
        }
        Self { bar, _alive }
    }
}
