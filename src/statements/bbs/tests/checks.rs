//! Every check can fail: each is shown a broken party or a cheating simulator.

use super::support::{assert_passes, built_in};
use crate::{
    crypto::bbs::TupleValues,
    protocols::interfaces::{Body, Correlation, Frame, Influence, Objection, Rejection, Sealed},
    runtime::program::Outside,
    sim::terms::{Check, World},
    statements::bbs::{
        adversary::{Corrupted, Listed},
        coupled::Coupled,
        coupling::Coupling,
        environment::{play, play_against},
        scenario::{Case, Overrides},
        stack::{AnyOpponent, Stack},
        terms::Flaw,
        trial::Trial,
    },
    uc::{Fault, Opponent, Seat},
};
use blstrs::Scalar;
use std::sync::Arc;

fn codes(report: &Trial) -> Vec<(Check, &str)> {
    report
        .violations
        .iter()
        .map(|violation| (violation.check, violation.code.as_str()))
        .collect()
}

#[test]
fn a_broken_party_trips_its_check() {
    for (name, flaw, check, code) in [
        (
            "any-two-of-three",
            Flaw::WrongLagrange,
            Check::Completeness,
            "no-signature",
        ),
        (
            "honest-tuples",
            Flaw::OleSign,
            Check::Completeness,
            "equation-4",
        ),
        (
            "shifted-delta",
            Flaw::NoFinalVerification,
            Check::Validity,
            "invalid",
        ),
        (
            "folded-attribute",
            Flaw::NoProofCheck,
            Check::Unforgeability,
            "unrequested",
        ),
        (
            "slot-reuse",
            Flaw::NoSingleUseGuard,
            Check::SingleUse,
            "two-values",
        ),
        (
            "withheld-share",
            Flaw::NoDeadline,
            Check::SameOutcomes,
            "nothing/abort",
        ),
        (
            "wrong-key-share",
            Flaw::NoKeyShareCheck,
            Check::SameOutcomes,
            "setup-succeeds",
        ),
        (
            "honest-tuples",
            Flaw::LowDegreeKey,
            Check::SameSetup,
            "degree",
        ),
        (
            "honest-tuples",
            Flaw::ZeroedMasks,
            Check::SameRelations,
            "span",
        ),
        (
            "gap-09-unbound-tuples-repaired",
            Flaw::NoPrfBinding,
            Check::SameRelations,
            "alphas-across-sets",
        ),
    ] {
        let report = built_in(
            name,
            Overrides {
                flaw: Some(flaw),
                ..Overrides::default()
            },
        );
        assert!(
            codes(&report).contains(&(check, code)),
            "{name} with {flaw:?}: {:?}",
            codes(&report)
        );
        assert!(!report.passed());
    }
}

/// Changes a frame, or returns `false` to drop it.
type Edit = fn(&mut Frame) -> bool;

const KEEP: Edit = |_| true;

/// Edits what an opponent hears and what it says.
#[derive(Clone, Copy)]
struct Cheat {
    hears: Edit,
    says: Edit,
}

const HONEST: Cheat = Cheat {
    hears: KEEP,
    says: KEEP,
};

struct Cheating<'a>(AnyOpponent<'a>, Cheat);

struct Edited<'a>(&'a mut dyn Seat<Body>, Edit);

impl Seat<Body> for Edited<'_> {
    fn send(&mut self, mut frame: Frame) -> Result<Option<Objection>, Fault> {
        if (self.1)(&mut frame) {
            self.0.send(frame)
        } else {
            Ok(None)
        }
    }
}

impl Opponent<Body> for Cheating<'_> {
    fn receive(&mut self, mut frame: Frame, seat: &mut dyn Seat<Body>) -> Result<(), Fault> {
        if (self.1.hears)(&mut frame) {
            self.0.receive(frame, &mut Edited(seat, self.1.says))?;
        }
        Ok(())
    }

    fn last_move(&mut self, seat: &mut dyn Seat<Body>) -> Result<(), Fault> {
        self.0.last_move(&mut Edited(seat, self.1.says))
    }
}

/// The scenario's real world against an ideal one whose simulator cheats: toward the functionality
/// with `outer`, and toward the adversary with `inner`.
fn with_cheats(name: &str, outer: Cheat, inner: Cheat) -> Trial {
    let scenario = Case::built_in(name).unwrap();
    let outside = Outside::default();
    let mut stack = Stack::new(&scenario.plan, &outside);
    let real = play(&stack, World::Real, &mut Listed::new(&scenario.plan)).unwrap();
    stack.coupling = Coupling::new(&scenario.plan, &real.setup_log);

    let mut strategy = Listed::new(&scenario.plan);
    let adversary = Corrupted::new(stack.corrupt_parties(World::Ideal), &mut strategy);
    let ideal = play_against(&stack, World::Ideal, adversary, |pen, adversary| {
        let mut world = stack.build(World::Ideal, pen, Box::new(Cheating(adversary, inner)));
        world.opponent = Box::new(Cheating(world.opponent, outer));
        world
    });
    let coupled = Coupled {
        stacks: vec![stack],
        real: vec![real],
        ideal: Ok(vec![ideal.unwrap()]),
    };
    Trial::of_sessions(&scenario, coupled, None, None, false)
}

const SIGNS_ANOTHER_MESSAGE: Cheat = Cheat {
    hears: |frame| {
        if let Body::Sign(request) = &mut frame.body {
            request.message.scalars[0] += Scalar::from(1);
        }
        true
    },
    ..HONEST
};

#[test]
fn a_cheating_simulator_is_noticed() {
    const SCENARIO: &str = "gap-04-old-signature-repaired";
    assert_passes(&with_cheats(SCENARIO, HONEST, HONEST));

    let never_delivers = Cheat {
        says: |frame| !matches!(frame.body, Body::Deliver(..)),
        ..HONEST
    };
    let loses_shares = Cheat {
        says: |frame| !matches!(frame.body, Body::Share(_)),
        ..HONEST
    };
    for (outer, inner) in [
        (never_delivers, HONEST),
        (SIGNS_ANOTHER_MESSAGE, HONEST),
        (HONEST, loses_shares),
    ] {
        let report = with_cheats(SCENARIO, outer, inner);
        assert!(report.worlds_differ());
        for expected in [
            (Check::SameOutcomes, "signature/abort"),
            (Check::SameTranscript, "views"),
        ] {
            assert!(codes(&report).contains(&expected), "{:?}", codes(&report));
        }
    }
}

#[test]
fn f_tsig_gives_no_party_a_valid_signature_that_nobody_asked_for() {
    let report = with_cheats("two-of-two", SIGNS_ANOTHER_MESSAGE, HONEST);
    let events = report.ideal.as_ref().unwrap().trace.events();
    let refused = Some(Objection::Rejected(Rejection::NotRequested));
    assert!(events.iter().any(|event| event.entry.objection == refused));
    assert!(
        events
            .iter()
            .filter_map(|event| event.output)
            .all(|output| output.outcome.signature().is_none())
    );
    assert!(report.violations().contains(&Check::Unforgeability));
}

#[test]
fn a_simulator_whose_tuples_are_not_the_corrupt_keys_expansion_is_noticed() {
    let tells_other_tuples: Edit = |frame| {
        if let Body::Ok(tuple) = &mut frame.body {
            let right = tuple.take();
            let offset = TupleValues {
                alpha: Scalar::from(1),
                ..TupleValues::default()
            };
            *tuple = Sealed::new(Arc::new(move |slot, signers, party| {
                right(slot, signers, party) + offset
            }));
        }
        true
    };
    let hands_out_other_keys: Edit = |frame| {
        if let Body::Keys(sealed) = &mut frame.body {
            let mut keys = sealed.take();
            keys.peers.values_mut().for_each(|pair| pair.prf = None);
            *sealed = Sealed::new(keys);
        }
        true
    };
    for report in [
        with_cheats(
            "corrupt-tuples",
            Cheat {
                says: tells_other_tuples,
                ..HONEST
            },
            HONEST,
        ),
        with_cheats(
            "corrupt-tuples",
            HONEST,
            Cheat {
                hears: hands_out_other_keys,
                ..HONEST
            },
        ),
    ] {
        assert!(
            codes(&report).contains(&(Check::SameSetup, "tuple")),
            "{:?}",
            codes(&report)
        );
    }
}

fn saying(says: Edit) -> Cheat {
    Cheat { says, ..HONEST }
}

/// Changes what the simulator has extracted of the corrupt party.
fn misextract(frame: &mut Frame, change: fn(&mut Correlation)) -> bool {
    if let Body::Influence(Influence::Correlations(_, sealed)) = &mut frame.body {
        let mut correlations = sealed.take();
        correlations.values_mut().for_each(change);
        *sealed = Sealed::new(correlations);
    }
    true
}

#[test]
fn a_simulator_that_extracts_wrongly_is_noticed() {
    let other_polynomial: Edit = |frame| {
        if let Body::Influence(Influence::Polynomial(coefficients)) = &mut frame.body {
            coefficients.reverse();
        }
        true
    };
    let other_noise: Edit = |frame| misextract(frame, |held| held.factors[0][0] += Scalar::from(1));
    let other_share: Edit = |frame| {
        misextract(frame, |held| {
            held.peers
                .values_mut()
                .for_each(|shares| shares.our_vole.reverse())
        })
    };
    let other_key_share: Edit =
        |frame| misextract(frame, |held| *held.key_share += Scalar::from(1));
    for (name, says, expected) in [
        (
            "own-nonce",
            other_polynomial,
            (Check::SameOutcomes, "setup-succeeds"),
        ),
        ("accounted-delta", other_noise, (Check::SameSetup, "fit")),
        ("lucky-carry", other_share, (Check::SameSetup, "fit")),
        (
            "lucky-carry",
            other_key_share,
            (Check::SameOutcomes, "setup-succeeds"),
        ),
    ] {
        assert_passes(&with_cheats(name, HONEST, HONEST));
        let report = with_cheats(name, saying(says), HONEST);
        assert!(
            codes(&report).contains(&expected),
            "{name}: {:?}",
            codes(&report)
        );
    }
}

/// A guess that is always wrong gets it the offsets, and with those it can play every pair. But the
/// box then gives no party an output.
#[test]
fn a_simulator_that_takes_more_leakage_than_the_box_gives_is_noticed() {
    let asks_for_the_offsets: Edit = |frame| {
        if let Body::Influence(Influence::Guess(guess)) = &mut frame.body {
            *guess = Arc::new(|_| false);
        }
        true
    };
    let report = with_cheats("lucky-carry", saying(asks_for_the_offsets), HONEST);
    let ideal = &report.ideal.as_ref().unwrap().trace;
    assert_eq!(ideal.setup().value.unwrap_err().at.to_string(), "F_Setup");
    assert!(codes(&report).contains(&(Check::SameOutcomes, "setup-succeeds")));
}

#[test]
fn a_simulator_that_lets_every_guess_pass_is_noticed() {
    let never_asks: Edit = |frame| {
        if let Body::Influence(Influence::Guess(guess)) = &mut frame.body {
            *guess = Arc::new(|_| true);
        }
        true
    };
    let report = with_cheats("unlucky-carry", saying(never_asks), HONEST);
    assert!(codes(&report).contains(&(Check::SameOutcomes, "setup-aborts")));
}

#[test]
fn a_check_counts_what_it_looked_at() {
    let instances = |name, check| built_in(name, Overrides::default()).instances[&check];
    for check in [
        Check::Completeness,
        Check::Validity,
        Check::Unforgeability,
        Check::SingleUse,
    ] {
        assert_eq!(instances("absent-party", check), 0, "{check:?}");
        assert!(instances("two-of-two", check) > 0, "{check:?}");
    }
    assert!(instances("absent-party", Check::SameOutcomes) > 0);
}
