//! What a run came to, for any statement.

use super::{
    conclusion::Conclusion,
    story::{Chapter, Definition},
    terms::{Check, Object, members},
};
use crate::uc::{Address, Committee, Cost, PartySet};
use serde_json::{Value, json};
use std::{any::Any, collections::BTreeMap};

/// What reports need of a run. Only the conclusion is worked out before it is asked for.
pub trait Account: Any + Send + Sync {
    fn conclusion(&self) -> &Conclusion;

    fn setting(&self) -> Setting<'_>;

    /// What the real world came to, in a few words.
    fn happened(&self) -> String;

    /// The keys of a JSON result that follow `statement`.
    fn details(&self) -> Object;

    /// One for each session.
    fn traffic_by_session(&self) -> Vec<SessionTraffic>;

    /// One for each session.
    fn chapters(&self) -> Vec<Chapter>;

    /// Of the boxes that either world has, the statement's own first.
    fn definitions(&self) -> Vec<Definition> {
        Vec::new()
    }

    /// Why the run says nothing about the outside program under test, if it does not.
    fn idleness(&self) -> Option<&'static str> {
        None
    }
}

/// What was run.
pub struct Setting<'a> {
    pub name: &'a str,
    pub description: Option<&'a str>,
    pub statement: String,
    pub seed: u64,
    pub committee: Committee,
    pub corrupt: PartySet,
    pub script: Option<&'a str>,
    /// All of this and more, as short phrases.
    pub facts: Vec<String>,
    /// What a reader must know of the parameters.
    pub caveat: Option<String>,
}

/// What the parties sent each other in the real world.
pub struct SessionTraffic {
    /// `None` if the scenario has only one session.
    pub title: Option<String>,
    pub phases: Vec<Phase>,
}

pub struct Phase {
    pub name: &'static str,
    pub senders: BTreeMap<Address, Cost>,
}

impl SessionTraffic {
    /// The `communication` of a JSON result.
    pub fn json(&self) -> Value {
        let counts = |cost: &Cost| json!({ "messages": cost.messages, "bytes": cost.bytes, "rounds": cost.rounds });
        let phase = |Phase { name, senders }: &Phase| {
            let rounds = senders.values().map(|cost| cost.rounds).max().unwrap_or(0);
            let mut total = members(counts(&Cost {
                rounds,
                ..senders.values().copied().sum()
            }));
            let each = senders.iter().map(|(sender, cost)| (sender, counts(cost)));
            total.insert("parties".into(), json!(each.collect::<BTreeMap<_, _>>()));
            (*name, total)
        };
        self.phases.iter().map(phase).collect()
    }
}

/// What happened when a scenario ran, and whether it should have.
pub struct Report(pub(crate) Box<dyn Account>);

// A report never changes, so a panic cannot leave one half changed.
impl std::panic::UnwindSafe for Report {}
impl std::panic::RefUnwindSafe for Report {}

impl Report {
    pub(crate) fn new(account: impl Account) -> Self {
        Self(Box::new(account))
    }

    pub(crate) fn conclusion(&self) -> &Conclusion {
        self.0.conclusion()
    }

    /// Whether everything was as the scenario expects.
    pub fn passed(&self) -> bool {
        self.conclusion().passed()
    }

    /// What was not as expected, in sentences.
    pub fn failures(&self) -> &[String] {
        self.conclusion().failures()
    }

    /// Whether a failure is labelled `security`. The others depart from the model or the scenario, as
    /// a longer deadline does, and break no property.
    pub fn breaks_security(&self) -> bool {
        self.conclusion().breaks_security()
    }

    /// The checks that tripped, whether or not the scenario expects them to.
    pub fn violations(&self) -> Vec<Check> {
        self.conclusion().violations()
    }

    /// Whether the environment can tell the worlds apart.
    pub fn worlds_differ(&self) -> bool {
        self.conclusion().worlds_differ()
    }
}
