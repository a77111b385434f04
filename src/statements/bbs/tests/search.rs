//! The search finds what is planted, and nothing else.

use crate::{
    crypto::bbs::Scheme,
    runtime::program::Outside,
    sim::{
        search::{Brief, Budget, Finding, Results, Search},
        terms::members,
    },
    statements::bbs::{
        scenario::{Case, file::ScenarioFile},
        search::{Campaign, Scope},
        terms::{Engine, Flaw, Layer, Model, Part},
    },
};
use serde_json::{Value, json};

fn campaign(model: Model) -> Campaign {
    let scope = Scope {
        ot: None,
        model,
        statements: vec![Layer::Signing, Layer::Preprocessing, Layer::Composed],
        scheme: None,
        engine: Some(Engine::Ideal),
        preprocessing: None,

        allow_blind: true,
    };
    Campaign {
        scope,
        flaw: None,
        seed: 1,
        outside: Outside::default(),
    }
}

/// The campaign that these flags of `tbbs search` ask for.
fn briefed(flags: Value) -> Campaign {
    let brief = Brief {
        settings: members(flags),
        seed: 1,
        outside: Outside::default(),
    };
    Campaign::briefed(brief).unwrap()
}

fn search(campaign: Campaign, runs: u64) -> Results {
    let budget = Budget {
        runs,
        time: None,
        stop_at_first: campaign.flaw.is_some(),
    };
    campaign.run(budget, &|_| ()).unwrap()
}

fn file_of(finding: &Finding) -> ScenarioFile {
    serde_json::from_value(finding.scenario.clone()).unwrap()
}

fn reloaded(file: &ScenarioFile) -> Case {
    Case::from_json(&serde_json::to_string(file).unwrap()).unwrap()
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
        let results = search(briefed(json!({ "flaw": flaw })), 5000);
        let [finding] = &results.findings[..] else {
            panic!("{flaw:?} is not found")
        };
        let file = &file_of(finding);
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
    let results = search(campaign(Model::Repaired), 600);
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
    let findings = search(campaign(Model::Printed), 1000).findings;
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
            file_of(finding).steps.len() == steps
                && file.contains(cause)
                && finding.summary.contains(effect)
        });
        assert!(found, "gap {gap}");
    }
}

#[test]
fn a_search_keeps_to_the_scheme_that_it_is_given() {
    let flags = json!({ "scheme": Scheme::Ietf, "flaw": Flaw::NoDeadline, "statement": "signing" });
    let findings = search(briefed(flags), 20).findings;
    assert!(
        !findings.is_empty()
            && findings
                .iter()
                .all(|finding| file_of(finding).scheme == Scheme::Ietf)
    );
}

#[test]
fn the_same_seed_and_runs_give_the_same_findings() {
    let findings = || {
        let results = search(campaign(Model::Printed), 40);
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
