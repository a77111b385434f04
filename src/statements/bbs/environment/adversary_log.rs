//! A run as the adversary has witnessed it, and what it has said about its own moves.

use crate::{
    protocols::interfaces::{Body, Entry, Log},
    statements::bbs::trace::Event,
};

#[derive(Default)]
pub struct AdversaryLog {
    /// The frames that it has got and sent, and the requests and outputs that it has been told of.
    pub events: Vec<Event>,
    pub remarks: Vec<Remark>,
}

pub struct Remark {
    pub round: u64,
    pub text: String,
    /// The indices of the events that follow it, in the trace and in this log.
    pub before: [usize; 2],
}

impl AdversaryLog {
    pub(super) fn catch_up(&mut self, witnessed: &Log, round: u64) {
        let event = |entry: Entry| Event {
            round,
            step: entry.frame.step,
            entry,
            output: None,
        };
        // It is told of each request anyway.
        let news = witnessed
            .drain()
            .into_iter()
            .filter(|entry| !matches!(entry.frame.body, Body::Sign(_)));
        self.events.extend(news.map(event));
    }

    /// Keeps what the environment passes on of the trace: the requests, and the honest parties' outputs.
    pub(super) fn tell(&mut self, events: &[Event]) {
        let is_told = |event: &&Event| match event.input() {
            Some(input) => matches!(input, Body::Sign(_)),
            None => event.output.is_some() && !matches!(event.frame().body, Body::Unanswered(_)),
        };
        self.events.extend(events.iter().filter(is_told).cloned());
    }
}
