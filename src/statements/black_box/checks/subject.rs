//! What a check is given.

use crate::{
    sim::violation::Findings,
    statements::black_box::{
        run::record::{Happening, Record},
        scenario::plan::Plan,
    },
    uc::PartyId,
};

pub struct Subject<'a> {
    pub plan: &'a Plan,
    pub record: &'a Record,
    /// The same scenario with other seeds for the honest parties alone.
    pub reseeded: &'a [Record],
}

/// What an honest party has said that no peer may learn.
pub struct Secret<'a> {
    pub event: usize,
    pub party: PartyId,
    pub name: &'a str,
    pub bytes: &'a [u8],
}

pub fn secrets(record: &Record) -> impl Iterator<Item = Secret<'_>> {
    record
        .events
        .iter()
        .enumerate()
        .filter_map(|(event, entry)| match &entry.what {
            Happening::Secret { party, name, bytes } => Some(Secret {
                event,
                party: *party,
                name,
                bytes,
            }),
            _ => None,
        })
}

impl Subject<'_> {
    pub fn secrets(&self) -> impl Iterator<Item = Secret<'_>> {
        secrets(self.record)
    }

    /// `detail` is a clause.
    pub fn trip(&self, findings: &mut Findings, code: &str, event: usize, detail: String) {
        let sentence = format!("In this run, {}.", detail.trim_end_matches('.'));
        findings.differ(
            code,
            self.record.reported_round(event),
            [Some(event), None],
            sentence,
        );
    }
}
