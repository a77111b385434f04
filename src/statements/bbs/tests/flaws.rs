//! There is a flaw for every check and every draw, and the corpus catches each.

use super::{corpus::all, support::scenario};
use crate::{
    protocols::{
        draws::{Draw, Draws},
        interfaces::{Body, Cause, Frame, Interface::Prep, Pen, Router},
        party::Rules,
        seedgen::Backend,
    },
    runtime::program::Outside,
    sim::{file::ExpectedSetup, parallel::in_parallel, terms::name_of},
    statements::bbs::{
        flaws::{SKIPS, fixing},
        scenario::{Case, Overrides},
        stack::Stack,
        terms::{Engine, Flaw, Part},
    },
    uc::{Abort, Conduct},
};
use clap::ValueEnum;
use serde_json::json;
use std::{cell::RefCell, rc::Rc};

/// Runs an honest setup under these rules.
fn run_setup(backend: Backend, change: impl Fn(&mut Rules)) {
    let scenario =
        scenario(json!({ "parties": 2, "threshold": 2, "pcg": { "slots": 2, "tau": 1 } }));
    let (plan, outside) = (&scenario.plan, Outside::default());
    let stack = Stack::new(plan, &outside);
    let mut rules = Rules::safe(&stack.tables);
    change(&mut rules);

    let mut router = Router::new(Pen::default());
    stack.host_helpers(&mut router, backend, &plan.tape());
    for party in plan.honest().iter() {
        let tape = plan.party_tapes().of(party);
        rules
            .generation(party, &plan.session, &tape)
            .host(&mut router, backend);
        router.host(rules.preprocessing(party, tape));
    }
    for party in plan.honest().iter() {
        router
            .input(Frame::input(Prep.of(party), Body::Init))
            .unwrap();
    }
    (0..40).for_each(|_| router.end_round().unwrap());
    let outputs = std::iter::from_fn(|| router.next_leaving());
    assert_eq!(
        outputs
            .filter(|frame| matches!(frame.body, Body::Ready(_)))
            .count(),
        2
    );
}

#[test]
fn every_check_of_an_honest_run_has_a_flaw_that_skips_it() {
    let made = Rc::<RefCell<Vec<Abort>>>::default();
    for backend in [Backend::NATIVE, Backend::Hybrid] {
        run_setup(backend, |rules| {
            let made = made.clone();
            let proceeds = Rc::new(move |abort: &Abort, holds| {
                made.borrow_mut().push(*abort);
                holds
            });
            rules.conduct = Conduct {
                proceeds,
                lie: None,
            };
        });
    }
    let mut made = made.take();
    // Every exchange makes these two checks, and reports only their failure.
    let places: Vec<_> = made.iter().map(|abort| abort.at).collect();
    made.extend(
        places
            .iter()
            .flat_map(|&at| [Cause::Silence, Cause::Malformed].map(|cause| Abort::new(cause, at))),
    );

    for abort in &made {
        assert_eq!(
            SKIPS.iter().filter(|skip| skip.covers(abort)).count(),
            1,
            "{abort}"
        );
    }
    for skip in SKIPS {
        assert!(
            made.iter().any(|abort| skip.covers(abort)),
            "{:?} skips nothing",
            skip.0
        );
    }
    // These are checks of MP-SPDZ's and of the paper's F_Setup, and not a party's.
    let elsewhere = [
        Cause::MacCheck,
        Cause::BadOutput,
        Cause::KeyShares,
        Cause::WrongGuess,
    ];
    for cause in Cause::value_variants() {
        assert!(
            elsewhere.contains(cause) != made.iter().any(|abort| abort.cause == *cause),
            "{cause:?}"
        );
    }
}

#[test]
fn every_draw_is_made_and_has_a_flaw_of_its_own() {
    let made = Rc::<RefCell<Vec<Draw>>>::default();
    for backend in [Backend::NATIVE, Backend::Hybrid] {
        run_setup(backend, |rules| {
            let made = made.clone();
            let pick = Rc::new(move |draw, tape| {
                made.borrow_mut().push(draw);
                tape
            });
            rules.draws = Draws {
                pick,
                ..Draws::fair()
            };
        });
    }
    let draws = Draw::value_variants();
    for draw in draws {
        let is_the_clients = fixing(*draw).part() == Part::Paper;
        assert!(is_the_clients != made.borrow().contains(draw), "{draw:?}");
        assert_eq!(
            draws
                .iter()
                .filter(|other| fixing(**other) == fixing(*draw))
                .count(),
            1
        );
    }
}

/// Whether the scenario says that a party aborts at the check that the flaw skips.
fn pins(scenario: &Case, flaw: Flaw) -> bool {
    let ExpectedSetup::Each(parties) = &scenario.plan.expect.setup else {
        return false;
    };
    let tags = scenario.plan.schedule();
    let mut aborts = parties.values().filter_map(|party| {
        let tag = tags.iter().find(|tag| party.at == Some(tag.to_string()))?;
        let cause = Cause::from_str(party.reason.as_ref()?, false).ok()?;
        Some(Abort::new(cause, *tag))
    });
    aborts.any(|abort| {
        SKIPS
            .iter()
            .any(|skip| skip.0 == flaw && skip.covers(&abort))
    })
}

#[test]
fn the_corpus_catches_every_flaw() {
    let sound: Vec<_> = all()
        .into_iter()
        .filter(|scenario| scenario.plan.flaw.is_none())
        .collect();
    in_parallel(Flaw::all(), |&flaw| {
        // To save time, a flaw in setup is planted only where it is expected to show.
        let is_skip = SKIPS.iter().any(|skip| skip.0 == flaw);
        let is_likely = |scenario: &&Case| match flaw.part().engines() {
            None => scenario.plan.engine == Engine::Ideal,
            Some(_) if is_skip => pins(scenario, flaw),
            Some(_) if flaw == Flaw::UnboundProof => scenario.name == "replayed-proof",
            Some(_) if flaw == Flaw::EarlyMu => scenario.name == "compensated-key-share",
            Some(_) if flaw == Flaw::SameRowsForAllPeers => {
                scenario.name == "secret-seeds-three-parties"
            }
            Some(_)
                if scenario.name.ends_with("-at-size")
                    || scenario.name.ends_with("-three-parties") =>
            {
                false
            }
            Some(_) => scenario.plan.secrecy,
        };
        let overrides = Overrides {
            flaw: Some(flaw),
            ..Overrides::default()
        };
        let mut reports = sound
            .iter()
            .filter(is_likely)
            .filter_map(|scenario| Some(scenario.with(overrides).ok()?.run().unwrap()));
        // A later check may cover for a skipped one, and then only the scenario's `expect` fails.
        let caught =
            reports.any(|report| !report.passed() && (is_skip || !report.violations.is_empty()));
        assert!(caught, "nothing catches {}", name_of(&flaw));
    });
}

#[test]
fn a_leak_is_reported_with_the_secret_and_the_message() {
    let overrides = Overrides {
        flaw: Some(Flaw::KeyShareInTheClear),
        ..Overrides::default()
    };
    let report = super::support::built_in("secret-seeds", overrides);
    assert_eq!(
        report.violations[0].detail,
        "In the real world, a word of P1's key share shows in `seed` of payloads/digit-challenge from P1 to P2."
    );
}

#[test]
fn randomness_toward_two_peers_is_found_under_the_native_engine() {
    let overrides = Overrides {
        flaw: Some(Flaw::SameRowsForAllPeers),
        ..Overrides::default()
    };
    let report = super::support::built_in("secret-transfers-three-parties", overrides);
    assert_eq!(report.violations[0].code, "repeated");
}
