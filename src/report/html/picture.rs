//! The boxes of each world's picture, in words.

use crate::{
    sim::{outline::Simulator, scenario::plan::Plan, trace::World},
    uc::{
        Functionality::{self, KeyGen, Prep, Setup, Tsig},
        Helper,
    },
};
use serde_json::{Value, json};

fn protocol(interface: Functionality) -> &'static str {
    match interface {
        Tsig => "π_TBBS+",
        Prep => "π_Prep",
        KeyGen => "the DKG",
        Setup => "seed generation",
    }
}

fn helper(helper: &Helper) -> String {
    match helper {
        Helper::Programs => "MP-SPDZ",
        Helper::RandomOt => "F_ROT",
        Helper::ZeroTest => "F_zero",
    }
    .into()
}

fn names(boxes: &[Functionality]) -> Vec<String> {
    boxes.iter().map(ToString::to_string).collect()
}

fn simulator(plan: &Plan, simulator: Simulator) -> Value {
    let (name, job, plays) = match simulator {
        Simulator::S1 => ("S1", "plays the honest signers", names(&[Prep])),
        Simulator::S2 => (
            "S2",
            "plays the honest parties' π_Prep",
            names(&[KeyGen, Setup][usize::from(!plan.has_dkg())..]),
        ),
        Simulator::Keys => (
            "S_KG",
            "extracts the corrupt dealings",
            vec!["the random oracle".into()],
        ),
        Simulator::Seeds => (
            "S_Setup",
            "extracts the corrupt noise",
            [Helper::RandomOt, Helper::ZeroTest]
                .iter()
                .map(helper)
                .collect(),
        ),
    };
    json!({ "name": name, "job": job, "plays": plays })
}

pub fn of(plan: &Plan, world: World) -> Value {
    let mut boxes = names(plan.boxes(world));
    match world {
        World::Real => {
            boxes.extend(plan.helpers().iter().map(helper));
            let mut protocols: Vec<_> = plan.protocols().into_iter().map(protocol).collect();
            protocols.extend(plan.black_box.then_some("the program under test"));
            json!({ "protocols": protocols, "boxes": boxes, "simulators": [] })
        }
        World::Ideal => {
            let simulators: Vec<_> = plan
                .simulators()
                .into_iter()
                .map(|each| simulator(plan, each))
                .collect();
            json!({ "protocols": [], "boxes": boxes, "simulators": simulators })
        }
    }
}
