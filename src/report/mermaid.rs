//! `tbbs explain --mermaid`: both worlds as one sequence diagram.

use super::text::plain;
use crate::sim::{
    account::Report,
    story::{Actor, Chapter, Role, round_title},
    terms::World,
};

/// Anything that could be syntax or markup becomes one of Mermaid's numeric entities.
fn escape(text: &str) -> String {
    let safe = |c: char| c.is_alphanumeric() || " ,.=_+-'".contains(c);
    plain(text)
        .chars()
        .map(|c| {
            if safe(c) {
                c.to_string()
            } else {
                format!("#{};", u32::from(c))
            }
        })
        .collect()
}

/// One for each session.
pub fn diagram(report: &Report) -> String {
    let chapters = report.0.chapters();
    let diagrams: Vec<_> = chapters
        .iter()
        .map(|chapter| of_chapter(report, chapter))
        .collect();
    diagrams.join("\n")
}

fn of_chapter(report: &Report, chapter: &Chapter) -> String {
    let setting = report.0.setting();
    let id = |world: World, actor: Actor| {
        format!("{world:?}{actor}").replace(|c: char| !c.is_ascii_alphanumeric() && c != '_', "")
    };
    let mut out = vec!["sequenceDiagram".to_owned()];
    let mut everyone = Vec::new();
    for (world, lifelines) in [World::Real, World::Ideal]
        .into_iter()
        .zip(&chapter.lifelines)
    {
        out.push(format!("    box transparent {world:?} world"));
        for &actor in lifelines {
            let id = id(world, actor);
            let corrupt = if matches!(actor, Actor::Parties(_))
                && actor.role(setting.corrupt) == Role::Corrupt
            {
                " corrupt"
            } else {
                ""
            };
            out.push(format!(
                "    participant {id} as {}{corrupt}",
                escape(&actor.to_string())
            ));
            everyone.push(id);
        }
        out.push("    end".into());
    }
    let banner = |text: &str| {
        format!(
            "    Note over {},{}: {}",
            everyone[0],
            everyone[everyone.len() - 1],
            escape(text)
        )
    };
    out.push(banner(&format!("Scenario {}", setting.name)));

    out.extend(chapter.title.as_deref().map(banner));
    let mut round = None;
    for row in chapter.outline() {
        if round.replace(row.round) != Some(row.round) {
            out.push(banner(&round_title(row.round)));
        }
        for (world, line) in [World::Real, World::Ideal].into_iter().zip(&row.lines) {
            let Some(line) = line else { continue };
            let text = escape(
                &std::iter::once(&line.caption.title)
                    .chain(&line.tampering)
                    .cloned()
                    .collect::<Vec<_>>()
                    .join(", "),
            );
            let [from, to] = [line.from, line.to].map(Actor::members);
            if from == to {
                let mut ends = vec![id(world, from[0]), id(world, from[from.len() - 1])];
                ends.dedup();
                out.push(format!("    Note over {}: {text}", ends.join(",")));
                continue;
            }
            let arrow = if line.tampering.is_empty() {
                "->>"
            } else {
                "--x"
            };
            out.extend(
                from.iter()
                    .flat_map(|&from| to.iter().map(move |&to| (from, to)))
                    .map(|(from, to)| {
                        format!("    {}{arrow}{}: {text}", id(world, from), id(world, to))
                    }),
            );
        }
    }
    out.extend(chapter.headline.as_deref().map(banner));
    out.join("\n") + "\n"
}
