//! `tbbs run --junit`.

use super::{
    entry::{Entry, Verdict},
    text::xml,
};
use crate::sim::terms::{Label, name_of};

/// A failure with a lower label than `gate` is listed as skipped, so that CI shows it and stays green.
pub fn document(entries: &[Entry], gate: Label) -> String {
    let verdict = |entry: &Entry| {
        if entry.label().is_some_and(|label| label < gate) {
            Verdict::Skipped
        } else {
            entry.verdict()
        }
    };
    let [failures, errors, skipped] =
        [Verdict::Fail, Verdict::Error, Verdict::Skipped].map(|wanted| {
            entries
                .iter()
                .filter(|entry| verdict(entry) == wanted)
                .count()
        });
    let counts = format!(
        r#"name="tbbs" tests="{}" failures="{failures}" errors="{errors}" time="{:.3}""#,
        entries.len(),
        entries
            .iter()
            .map(|entry| entry.time.as_secs_f64())
            .sum::<f64>()
    );
    let cases: String = entries
        .iter()
        .map(|entry| case(entry, verdict(entry)))
        .collect();
    // Jenkins's schema allows `skipped` only on the inner element.
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites {counts}>\n  <testsuite {counts} skipped=\"{skipped}\">\n{cases}  </testsuite>\n</testsuites>\n"
    )
}

fn case(entry: &Entry, verdict: Verdict) -> String {
    let start = format!(
        r#"    <testcase name="{}" classname="{}" time="{:.3}""#,
        xml(&entry.name),
        xml(&entry.file),
        entry.time.as_secs_f64()
    );
    let element = match verdict {
        Verdict::Pass => return format!("{start}/>\n"),
        Verdict::Fail => "failure",
        Verdict::Error => "error",
        Verdict::Skipped => "skipped",
    };
    let kind = entry
        .label()
        .filter(|_| verdict == Verdict::Fail)
        .map_or(String::new(), |label| {
            format!(r#" type="{}""#, name_of(&label))
        });
    let causes = entry.causes();
    let reproduce = format!("Reproduce: {}", entry.command);
    let lines: Vec<String> = causes
        .iter()
        .flat_map(|cause| cause.lines())
        .chain([reproduce.as_str()])
        .map(xml)
        .collect();
    format!(
        "{start}>\n      <{element}{kind} message=\"{}\">{}</{element}>\n    </testcase>\n",
        lines[0],
        lines.join("\n")
    )
}
