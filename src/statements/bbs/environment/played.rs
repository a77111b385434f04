//! What is left of one world's run.

use super::{
    adversary_log::{AdversaryLog, Remark},
    fits::Fit,
};
use crate::{
    protocols::interfaces::TupleFn,
    sim::view::SetupView,
    statements::bbs::{
        adversary::{Corruption, Ending, View, setup::SetupLog},
        scenario::plan::Plan,
        trace::Trace,
    },
};

/// One world's run.
pub struct Played {
    pub trace: Trace,
    /// `None` if no honest party got through setup.
    pub corruption: Option<Corruption>,
    /// The function Tuple that F_Prep was given, if the world has an F_Prep.
    pub tuple_function: Option<TupleFn>,
    /// The adversary's last view, if there was any signing.
    pub view: Option<View>,
    /// What the adversary was to do and could not.
    pub complaints: Vec<String>,
    pub setup_log: SetupLog,
    pub adversary_log: AdversaryLog,
    pub fits: Vec<Fit>,
    /// Whether every party has its share of a key that was made with no lie.
    pub has_sound_key: bool,
}

impl Played {
    pub fn ending(&self, plan: &Plan) -> Ending<'_> {
        Ending {
            statement: plan.statement,
            setup: SetupView {
                received: self.setup_log.received.clone(),
                key_shares: self.setup_log.key_shares(),
                ..SetupView::new(plan.parties(), &plan.tape())
            },
            signing: self.view.as_ref(),
            trace: &self.trace,
        }
    }

    /// Records what the distinguisher has said, after everything else.
    pub fn conclude(&mut self, mut notes: Vec<String>, bit: Result<bool, String>) {
        match bit {
            Ok(bit) => notes.push(format!("`distinguish` returns {bit}")),
            Err(complaint) => self.complaints.push(complaint),
        }
        let events = self.trace.events();
        let round = events.last().map_or(0, |event| event.round);
        let before = [events.len(), self.adversary_log.events.len()];
        let remarks = notes.into_iter().map(|text| Remark {
            round,
            text,
            before,
        });
        self.adversary_log.remarks.extend(remarks);
    }
}
