//! `tbbs explain`: one run, round by round, both worlds side by side in 100 columns.

use super::{
    entry::Verdict,
    terminal::{ink, notes, traffic},
    text::{Ink, Palette, pad, plain, wrap},
};
use crate::sim::{
    account::Report,
    conclusion::Conclusion,
    story::{Chapter, Definition, Line, round_title},
    terms::name_of,
};

const WIDTH: usize = 100;
const COLUMN: usize = 46;
const MARKS: &str = "! marks tampering, and > where a check first trips.";

/// With the checks and the verdict.
pub fn story(report: &Report, palette: Palette) -> String {
    let ending = [
        checks(report.conclusion(), palette),
        conclusion(report, palette),
    ];
    format!("{}{}\n", run(report, palette), ending.concat().join("\n"))
}

/// What each of the run's boxes does.
pub fn boxes(report: &Report, palette: Palette) -> String {
    let mut out = Vec::new();
    for Definition { name, text } in report.0.definitions() {
        out.push(rule(&plain(name), palette));
        for line in text.lines() {
            let hang = line.len() - line.trim_start_matches([' ', '-']).len();
            out.extend(wrap(line, WIDTH, hang));
        }
        out.push(String::new());
    }
    out.iter().map(|line| format!("{line}\n")).collect()
}

pub fn run(report: &Report, palette: Palette) -> String {
    let mut lines = heading(report, palette);
    for chapter in report.0.chapters() {
        let bold = |title: &String| format!("\n{}", palette.paint(Ink::Bold, &plain(title)));
        lines.extend(chapter.title.as_ref().map(bold));
        lines.extend(columns(&chapter, palette));
    }
    lines.join("\n") + "\n"
}

fn rule(title: &str, palette: Palette) -> String {
    palette.paint(Ink::Faint, &format!("{:─<WIDTH$}", format!("── {title} ")))
}

fn heading(report: &Report, palette: Palette) -> Vec<String> {
    let painted = |ink, text: &str| -> Vec<String> {
        wrap(text, WIDTH, 0)
            .iter()
            .map(|line| palette.paint(ink, line))
            .collect()
    };
    let setting = report.0.setting();
    let mut out = painted(Ink::Bold, setting.name);
    if let Some(description) = setting.description {
        out.extend(wrap(description, WIDTH, 0));
    }
    out.extend(painted(Ink::Faint, &setting.facts.join("; ")));
    let cast = match report.conclusion().no_ideal_world {
        None => "Z is the environment and S the simulator.",
        Some(_) => "Z is the environment.",
    };
    out.extend(painted(Ink::Faint, &format!("{cast} {MARKS}")));
    out
}

fn columns(chapter: &Chapter, palette: Palette) -> Vec<String> {
    let ideal = if chapter.lifelines.len() > 1 {
        "IDEAL WORLD"
    } else {
        "(no ideal world)"
    };
    let titles = format!("  {} │   {ideal}", pad("REAL WORLD", COLUMN));
    let mut out = vec![String::new(), palette.paint(Ink::Bold, &titles)];

    let blank = pad("", COLUMN + 2);
    let mut round = None;
    for row in chapter.outline() {
        if round.replace(row.round) != Some(row.round) {
            out.push(rule(&round_title(row.round), palette));
        }
        let cells = row.lines.each_ref().map(|line| {
            line.as_ref()
                .map_or(Vec::new(), |line| cell(line, chapter.in_words, palette))
        });
        for index in 0..cells[0].len().max(cells[1].len()) {
            let [left, right] = cells
                .each_ref()
                .map(|cell| cell.get(index).unwrap_or(&blank));
            out.push(format!("{left} │ {right}").trim_end().into());
        }
    }
    out
}

fn checks(conclusion: &Conclusion, palette: Palette) -> Vec<String> {
    let mut out = vec![rule("Checks", palette)];
    for (check, &instances) in &conclusion.instances {
        let name = name_of(check);
        let tripped: Vec<_> = conclusion
            .violations
            .iter()
            .filter(|violation| violation.check == *check)
            .collect();
        out.push(match instances {
            _ if !tripped.is_empty() => format!("{}  {name}", palette.paint(Ink::Red, "TRIPS")),
            0 => palette.paint(Ink::Faint, &format!("idle   {name} (nothing to check)")),
            1 => format!(
                "{}  {name} (1 instance)",
                palette.paint(Ink::Green, "holds")
            ),
            _ => format!(
                "{}  {name} ({instances} instances)",
                palette.paint(Ink::Green, "holds")
            ),
        });
        let details = tripped
            .iter()
            .flat_map(|violation| wrap(&violation.detail, WIDTH - 7, 0));
        out.extend(details.map(|line| format!("       {line}")));
    }
    out
}

fn conclusion(report: &Report, palette: Palette) -> Vec<String> {
    let mut out = vec![String::new(), traffic(report)];
    out.extend(
        notes(&[report])
            .iter()
            .flat_map(|note| wrap(note, WIDTH, 2)),
    );

    let verdict = if report.passed() {
        Verdict::Pass
    } else {
        Verdict::Fail
    };
    let worlds = match report.conclusion().worlds_word() {
        "not-compared" => String::new(),
        word => format!("; the worlds {word}"),
    };
    out.push(format!(
        "Verdict: {}{worlds}.",
        palette.paint(ink(verdict), &name_of(&verdict))
    ));
    out.extend(
        report
            .labelled_failures()
            .iter()
            .flat_map(|failure| wrap(failure, WIDTH, 2)),
    );
    out
}

/// Lines of exactly the column's width, with a gutter.
fn cell(line: &Line, in_words: &[&str], palette: Palette) -> Vec<String> {
    let mut out = Vec::new();
    let mut write = |mut gutter: char, ink: Option<Ink>, text: String| {
        for text in wrap(&text, COLUMN, 4) {
            let text = format!("{gutter} {}", pad(&text, COLUMN));
            out.push(ink.map_or_else(|| text.clone(), |ink| palette.paint(ink, &text)));
            gutter = ' ';
        }
    };

    let Line {
        from, to, caption, ..
    } = line;
    let route = if from == to {
        from.to_string()
    } else {
        format!("{from} → {to}")
    };
    let gutter = if line.marked { '>' } else { ' ' };
    write(
        gutter,
        line.marked.then_some(Ink::Red),
        format!("{route}: {}", caption.title),
    );
    for (name, value) in caption
        .fields
        .iter()
        .filter(|(name, _)| in_words.contains(&&**name))
    {
        write(' ', Some(Ink::Faint), format!("  {name}: {value}"));
    }
    for note in &line.tampering {
        write('!', Some(Ink::Yellow), format!("  {note}"));
    }
    out
}
