//! The boxes of each world's picture, in words.

use crate::{
    protocols::interfaces::Interface::{self, KeyGen, Prep, Setup, Tsig},
    sim::{
        story::{Picture, PicturedSimulator},
        terms::World,
    },
    statements::bbs::{outline::Simulator, scenario::plan::Plan},
    uc::Helper,
};

fn protocol(interface: Interface) -> &'static str {
    match interface {
        Tsig => "π_TBBS+",
        Prep => "π_Prep",
        KeyGen => "the DKG",
        Setup => "seed generation",
    }
}

fn names(boxes: &[Interface]) -> Vec<&'static str> {
    boxes.iter().map(|interface| interface.name()).collect()
}

fn simulator(plan: &Plan, simulator: Simulator) -> PicturedSimulator {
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
            vec!["the random oracle"],
        ),
        Simulator::Seeds => (
            "S_Setup",
            "extracts the corrupt noise",
            vec![Helper::RANDOM_OT.0, Helper::ZERO_TEST.0],
        ),
    };
    PicturedSimulator {
        name: name.into(),
        job,
        plays,
    }
}

pub fn of(plan: &Plan, world: World) -> Picture {
    let mut boxes = names(plan.boxes(world));
    match world {
        World::Real => {
            boxes.extend(plan.helpers().iter().map(|helper| helper.0));
            let protocols = plan
                .protocols()
                .into_iter()
                .map(|each| protocol(each).into())
                .collect();

            Picture {
                protocols,
                boxes,
                simulators: Vec::new(),
            }
        }
        World::Ideal => {
            let simulators: Vec<_> = plan
                .simulators()
                .into_iter()
                .map(|each| simulator(plan, each))
                .collect();
            Picture {
                protocols: Vec::new(),
                boxes,
                simulators,
            }
        }
    }
}
