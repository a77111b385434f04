//! The table that `tbbs run` prints.

use super::{
    entry::{Entry, EntryResult, Verdict, count},
    text::{Ink, Palette, bytes, plain, table, wrap},
};
use crate::sim::{
    account::{Report, SessionTraffic, Setting},
    terms::{Label, name_of},
};
use itertools::Itertools;
use std::collections::BTreeSet;

pub fn results(entries: &[Entry], palette: Palette) -> String {
    let header = [
        "verdict",
        "scenario",
        "t/n",
        "corrupt",
        "worlds",
        "real world",
    ]
    .map(String::from)
    .to_vec();
    let rows: Vec<_> = std::iter::once(header)
        .chain(entries.iter().map(row))
        .collect();
    let mut out = table(&rows, |row, column, cell| {
        match (row.checked_sub(1), column) {
            (None, _) => palette.paint(Ink::Faint, &cell),
            (Some(index), 0) => palette.paint(ink(entries[index].verdict()), &cell),
            _ => cell,
        }
    });

    for entry in entries
        .iter()
        .filter(|entry| entry.verdict() == Verdict::Fail)
    {
        out.push_str(&format!(
            "\n{} {} ({})\n",
            palette.paint(Ink::Red, "FAIL"),
            plain(&entry.name),
            plain(&entry.file)
        ));
        entry
            .causes()
            .iter()
            .flat_map(|cause| wrap(cause, 98, 2))
            .for_each(|line| out.push_str(&format!("  {line}\n")));
        out.push_str(&format!("  Reproduce: {}\n", plain(&entry.command)));
    }
    let reports: Vec<&Report> = entries.iter().filter_map(Entry::report).collect();
    if let [report] = reports[..] {
        out.push_str(&format!("\n{}", traffic(report)));
    }
    out.push('\n');
    notes(&reports)
        .iter()
        .flat_map(|note| wrap(note, 100, 2))
        .for_each(|line| out.push_str(&format!("{}\n", palette.paint(Ink::Faint, &line))));
    let [passed, failed, errors, skipped] = [
        Verdict::Pass,
        Verdict::Fail,
        Verdict::Error,
        Verdict::Skipped,
    ]
    .map(|verdict| count(entries, verdict));
    out.push_str(&format!(
        "{passed} passed, {failed} failed, {skipped} skipped"
    ));
    let breaks = entries
        .iter()
        .filter(|entry| entry.label() == Some(Label::Security))
        .count();
    if errors > 0 {
        out.push_str(&format!(", {errors} with errors"));
    }
    if failed > 0 {
        out.push_str(&format!(
            "\nFailures by label: {breaks} security, {} policy",
            failed - breaks
        ));
    }
    out.push('\n');
    out
}

pub fn ink(verdict: Verdict) -> Ink {
    match verdict {
        Verdict::Pass => Ink::Green,
        Verdict::Skipped => Ink::Yellow,
        Verdict::Fail | Verdict::Error => Ink::Red,
    }
}

fn row(entry: &Entry) -> Vec<String> {
    let verdict = name_of(&entry.verdict());
    let name = entry.name.clone();
    let report = match &entry.result {
        EntryResult::Ran(report) => report,
        EntryResult::Skipped(reason) => {
            return vec![
                verdict,
                name,
                String::new(),
                String::new(),
                String::new(),
                reason.clone(),
            ];
        }
        EntryResult::Unfinished(_) => {
            let blank = String::new;
            return vec![
                verdict.to_uppercase(),
                name,
                blank(),
                blank(),
                blank(),
                entry.causes().concat(),
            ];
        }
        EntryResult::BadFile(_) | EntryResult::Fault(_) => {
            return vec![verdict.to_uppercase(), name];
        }
    };
    let Setting {
        committee, corrupt, ..
    } = report.0.setting();
    let corrupt = match corrupt.len() {
        count @ 4.. => format!("{count} of {}", committee.size()),
        _ => corrupt.to_string(),
    };
    let worlds = match report.conclusion().worlds_word() {
        "not-compared" => "-",
        word => word,
    };
    let verdict = if report.passed() {
        verdict
    } else {
        verdict.to_uppercase()
    };
    vec![
        verdict,
        name,
        format!("{}/{}", committee.threshold(), committee.size()),
        corrupt,
        worlds.into(),
        report.0.happened(),
    ]
}

/// Messages and bytes between parties, by session, phase and sender.
pub fn traffic(report: &Report) -> String {
    let titled = |session: &SessionTraffic| match &session.title {
        Some(title) => format!("{}\n{}", plain(title), session_traffic(session)),
        None => session_traffic(session),
    };
    report.0.traffic_by_session().iter().map(titled).join("\n")
}

fn session_traffic(SessionTraffic { phases, .. }: &SessionTraffic) -> String {
    let senders: BTreeSet<_> = phases
        .iter()
        .flat_map(|phase| phase.senders.keys())
        .collect();
    if senders.is_empty() {
        return "No party sent a message to another.\n".into();
    }
    let header = std::iter::once("sent by")
        .chain(phases.iter().map(|phase| phase.name))
        .map(String::from)
        .collect();
    let rows = senders.into_iter().map(|sender| {
        let cells = phases.iter().map(|phase| {
            phase.senders.get(sender).map_or("-".into(), |cost| {
                format!("{} in {} msg", bytes(cost.bytes), cost.messages)
            })
        });
        std::iter::once(sender.to_string()).chain(cells).collect()
    });
    table(
        &std::iter::once(header).chain(rows).collect::<Vec<_>>(),
        |_, _, cell| cell,
    )
}

/// What the reader must not overlook: the parameters, how strong the comparison is, and what the checks
/// have left out.
pub fn notes(reports: &[&Report]) -> Vec<String> {
    if let [report] = reports {
        let parameters = report.0.setting().caveat.map(|note| format!("{note}."));
        let gaps = report
            .conclusion()
            .gaps
            .iter()
            .into_group_map_by(|gap| &gap.reason);
        let gaps = gaps.into_iter().map(|(reason, gaps)| {
            let checks = gaps.iter().map(|gap| name_of(&gap.check)).join(", ");
            format!("Left out of {checks}: {reason}")
        });
        return (parameters
            .into_iter()
            .chain([report.conclusion().strength()])
            .chain(gaps.sorted()))
        .collect();
    }
    let notes = reports.iter().flat_map(|report| {
        let comparison = match (
            &report.conclusion().no_ideal_world,
            &report.conclusion().sampled,
        ) {
            (Some(lack), _) => lack.in_general.clone(),
            (None, None) => "The worlds are compared on one coupled run".into(),
            (None, Some(_)) => "The worlds are compared on independent samples too".into(),
        };
        let gaps = (!report.conclusion().gaps.is_empty())
            .then(|| "A check has left something out, which `tbbs explain` names".into());
        [report.0.setting().caveat, Some(comparison), gaps]
    });
    let counts = notes.flatten().counts().into_iter().sorted();
    counts
        .map(|(note, count)| format!("{note} ({count} of the scenarios)."))
        .collect()
}
