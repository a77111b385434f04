//! The story of the ideal world is true to UC, in every built-in scenario.

use crate::{
    sim::{
        account::Report,
        parallel::in_parallel,
        scenario::Scenario,
        story::{Actor, Chapter, Line, Role},
    },
    statements::corpus::{ENTRIES, find},
    uc::PartySet,
};
use serde_json::Value;

/// A story tells one run, so the further runs for samples and secrecy are spared.
fn run(name: &str) -> Report {
    let mut file: Value = find(name).unwrap().text().unwrap().parse().unwrap();
    file["samples"] = 1.into();
    file["secrecy"] = false.into();
    Scenario::from_json(&file.to_string())
        .unwrap()
        .run()
        .unwrap()
}

fn lines(chapter: &Chapter, world: usize) -> impl Iterator<Item = &Line> {
    chapter
        .everything
        .iter()
        .filter_map(move |row| row.lines[world].as_ref())
}

/// What is untrue of an ideal world, if these lines are taken to be one with this box.
fn faults<'a>(
    lines: impl Iterator<Item = &'a Line>,
    trusted: Actor,
    corrupt: PartySet,
) -> Vec<String> {
    let honest = |end: Actor| {
        end.members()
            .into_iter()
            .filter(move |member| member.role(corrupt) == Role::Honest)
    };
    let mut faults = Vec::new();
    let mut given: Vec<(Actor, &str)> = Vec::new();
    for Line {
        from, to, caption, ..
    } in lines
    {
        let mut fault = |words| faults.push(format!("{from} → {to}: {}: {words}", caption.title));
        for (own, other) in [(from, to), (to, from)] {
            if honest(*own).count() > 0 && ![Actor::Environment, trusted].contains(other) {
                fault("an honest party deals with neither Z nor its box");
            }
        }
        if *from == trusted {
            given.extend(honest(*to).map(|party| (party, &*caption.title)));
        }
        // That a request has no answer is the environment's own finding.
        for party in honest(*from)
            .filter(|_| *to == Actor::Environment && !caption.title.ends_with("is still pending"))
        {
            if !given.contains(&(party, &caption.title)) {
                fault("its box has not given it this");
            }
            let is_bare =
                ["abort", "setup aborts"].contains(&&*caption.title) && caption.fields.is_empty();
            if caption.title.contains("abort") && !is_bare {
                fault("no box says why");
            }
        }
    }
    faults
}

#[test]
fn honest_parties_only_pass_inputs_and_outputs() {
    let checked = in_parallel(ENTRIES, |entry| {
        let report = run(entry.name());
        let chapters = report.0.chapters();
        let with_ideal_world = chapters
            .iter()
            .filter(|chapter| chapter.pictures.len() == 2);
        let check = |chapter: &Chapter| {
            let trusted = Actor::Functionality(chapter.pictures[1].boxes[0]);
            let corrupt = report.0.setting().corrupt;
            assert_eq!(
                faults(lines(chapter, 1), trusted, corrupt),
                [""; 0],
                "{}",
                entry.name()
            );
            assert!(
                lines(chapter, 1)
                    .any(|line| line.to == trusted && line.from.role(corrupt) == Role::Honest),
                "{}",
                entry.name()
            );
            // The same rules must refuse the real world, or they say nothing.
            assert_ne!(
                faults(lines(chapter, 0), trusted, corrupt),
                [""; 0],
                "{}",
                entry.name()
            );
        };
        with_ideal_world.map(check).count()
    });
    assert!(checked.iter().sum::<usize>() > ENTRIES.len() * 3 / 4);
}

#[test]
fn the_simulator_extracts_after_the_commitments_and_before_the_openings() {
    for name in ["secret-keygen", "rogue-key"] {
        let chapter = &run(name).0.chapters()[0];
        let titles: Vec<_> = lines(chapter, 1).map(|line| &line.caption.title).collect();
        let places = [
            titles
                .iter()
                .rposition(|title| title.contains("keygen/commit")),
            titles
                .iter()
                .position(|title| title.contains("the extracted polynomial")),
            titles
                .iter()
                .position(|title| title.contains("keygen/reveal")),
        ];
        assert!(places[0].is_some() && places.is_sorted(), "{titles:#?}");
    }
}

#[test]
fn a_corrupt_client_is_drawn_as_corrupt() {
    let chapter = &run("corrupt-client").0.chapters()[0];
    for world in [0, 1] {
        let mut shares = lines(chapter, world)
            .filter(|line| line.caption.title.starts_with("share"))
            .peekable();
        assert!(shares.peek().is_some() && shares.all(|line| line.to == Actor::CorruptClient));
        assert!(chapter.lifelines[world].contains(&Actor::CorruptClient));
    }
}

#[test]
fn a_named_action_names_a_field_of_the_message_that_it_changes() {
    for name in [
        "rogue-key",
        "bad-share",
        "split-commitment",
        "wrong-degree",
        "replayed-proof",
    ] {
        let chapter = &run(name).0.chapters()[0];
        let line = lines(chapter, 0)
            .find(|line| !line.tampering.is_empty())
            .unwrap();
        let named = line.tampering[0].split('`').nth(1).unwrap();
        let (_, fields) = &line.caption.fields[0];
        assert!(
            fields.split(", ").any(|field| field.starts_with(named)),
            "{name}: {named}"
        );
    }
}
