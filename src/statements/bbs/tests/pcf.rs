//! The PCF is one more realisation of F_Prep.

use super::{corpus::all, support::assert_passes};
use crate::{
    protocols::interfaces::Primitive,
    sim::parallel::in_parallel,
    statements::bbs::{
        scenario::{Case, Overrides},
        terms::Engine,
        trial::Trial,
    },
};

fn on_a_pcf() -> Overrides {
    Overrides {
        preprocessing: Some(Primitive::Pcf),
        ..Overrides::default()
    }
}

#[test]
fn every_scenario_that_does_not_need_the_pcg_has_the_same_outcomes() {
    let kinds = |report: &Trial| -> Vec<_> {
        let steps = report
            .sessions()
            .flat_map(|session| session.real.trace.steps());
        steps
            .map(|step| {
                (
                    step.valid(),
                    step.outputs
                        .values()
                        .map(|output| output.value.kind())
                        .collect::<Vec<_>>(),
                )
            })
            .collect()
    };
    let pairs: Vec<_> = all()
        .into_iter()
        .filter_map(|scenario| Some([scenario.with(on_a_pcf()).ok()?, scenario]))
        .collect();
    assert!(pairs.len() > 50, "{}", pairs.len());
    in_parallel(&pairs, |pair| {
        let [pcf, pcg] = pair.each_ref().map(|scenario| scenario.run().unwrap());
        assert_passes(&pcf);
        assert!(kinds(&pcf) == kinds(&pcg), "{}", pcf.scenario.name);
    });
}

#[test]
fn the_engines_that_make_a_pcgs_keys_refuse_it_by_name() {
    for (engine, name) in [(Engine::Native, "`native`"), (Engine::MpSpdz, "`mp-spdz`")] {
        let overrides = Overrides {
            engine: Some(engine),
            ..on_a_pcf()
        };
        let refusal = Case::built_in("two-of-two")
            .unwrap()
            .with(overrides)
            .err()
            .unwrap();
        assert!(
            refusal.contains("the PCF") && refusal.contains(name),
            "{refusal}"
        );
    }
}
