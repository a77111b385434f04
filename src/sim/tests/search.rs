//! The search finds what is planted, and nothing else.

use crate::{
    crypto::bbs::Scheme,
    sim::{
        run::Outside,
        scenario::{Scenario, file::ScenarioFile},
        search::Search,
        terms::{Engine, Flaw, Model, Part, Statement},
    },
};

fn search(model: Model, runs: u64) -> Search {
    let statements = vec![
        Statement::Signing,
        Statement::Preprocessing,
        Statement::Composed,
    ];
    Search {
        model,
        statements,
        scheme: None,
        engine: Some(Engine::Ideal),
        flaw: None,
        committee: None,
        preprocessing: None,
        seed: 1,
        runs,
        time: None,
        stop_at_first: false,
        outside: Outside::default(),
    }
}

fn reloaded(file: &ScenarioFile) -> Scenario {
    Scenario::from_json(&serde_json::to_string(file).unwrap()).unwrap()
}

#[test]
#[ignore = "takes a minute; .ci/run runs it"]
fn every_flaw_outside_seed_generation_is_found() {
    assert_found(|part| matches!(part, Part::Paper | Part::Keygen));
}

#[test]
#[ignore = "takes minutes"]
fn every_flaw_in_seed_generation_is_found() {
    assert_found(|part| !matches!(part, Part::Paper | Part::Keygen));
}

/// Each is shrunk to a file that fails only with the flaw.
fn assert_found(chosen: fn(Part) -> bool) {
    for &flaw in Flaw::all().iter().filter(|flaw| chosen(flaw.part())) {
        let statements = vec![flaw.statements()[0]];
        let search = Search {
            engine: Some(
                flaw.part()
                    .engines()
                    .map_or(Engine::Ideal, |engines| engines[0]),
            ),
            flaw: Some(flaw),
            statements,
            stop_at_first: true,
            ..search(Model::Repaired, 5000)
        };
        let results = search.run(|_| ()).unwrap();
        let [finding] = &results.findings[..] else {
            panic!("{flaw:?} is not found")
        };
        let file = &finding.scenario;
        assert!(
            file.parties <= 4 && file.steps.len() <= 4,
            "{flaw:?}: {file:?}"
        );
        let report = reloaded(file).run().unwrap();
        assert!(
            !report.passed() && report.violations() == finding.violations,
            "{flaw:?}"
        );
        super::support::assert_passes(
            &reloaded(&ScenarioFile {
                flaw: None,
                ..file.clone()
            })
            .run()
            .unwrap(),
        );
    }
}

#[test]
fn the_repaired_model_has_no_finding_although_every_outcome_is_reached() {
    let results = search(Model::Repaired, 600).run(|_| ()).unwrap();
    assert_eq!(
        results
            .findings
            .iter()
            .map(|finding| &finding.summary)
            .collect::<Vec<_>>(),
        [""; 0]
    );
    assert!(
        results.coverage.outcomes.values().all(|&count| count > 0),
        "{:?}",
        results.coverage.outcomes
    );
}

#[test]
fn the_printed_model_gives_up_gaps_4_to_10() {
    let findings = search(Model::Printed, 1000).run(|_| ()).unwrap().findings;
    for (gap, steps, cause, effect) in [
        (
            4,
            2,
            r#""replay""#,
            "again in round 3 in the real world, but aborts",
        ),
        (
            5,
            2,
            r#"["b"]"#,
            "aborts in round 3 in the real world, but outputs nothing in the ideal world",
        ),
        (
            6,
            2,
            r#""unasked""#,
            "valid in the real world, but finds the signature invalid",
        ),
        (
            7,
            1,
            r#""expect":{"1":"abort"}"#,
            "outputs nothing in the real world, but aborts",
        ),
        (
            8,
            2,
            r#""signers":[2,3],"expect":{"2":"tuple""#,
            "P2 gets the same a, e and s in slot 0",
        ),
        (9, 2, r#""tuple""#, "add up as predicted"),
        (10, 0, r#""threshold":2"#, "a polynomial of degree 0"),
    ] {
        let found = findings.iter().any(|finding| {
            let file = serde_json::to_string(&finding.scenario).unwrap();
            finding.scenario.steps.len() == steps
                && file.contains(cause)
                && finding.summary.contains(effect)
        });
        assert!(found, "gap {gap}");
    }
}

#[test]
fn a_search_keeps_to_the_scheme_that_it_is_given() {
    let scheme = Some(Scheme::Ietf);
    let flaw = Some(Flaw::NoDeadline);
    let statements = vec![Statement::Signing];
    let findings = Search {
        scheme,
        flaw,
        statements,
        ..search(Model::Repaired, 20)
    }
    .run(|_| ())
    .unwrap()
    .findings;
    assert!(
        !findings.is_empty()
            && findings
                .iter()
                .all(|finding| finding.scenario.scheme == Scheme::Ietf)
    );
}

#[test]
fn the_same_seed_and_runs_give_the_same_findings() {
    let findings = || {
        let results = search(Model::Printed, 40).run(|_| ()).unwrap();
        results
            .findings
            .iter()
            .map(|finding| (finding.run, finding.scenario.clone()))
            .collect::<Vec<_>>()
    };
    let first = findings();
    assert!(!first.is_empty());
    assert_eq!(first, findings());
}
