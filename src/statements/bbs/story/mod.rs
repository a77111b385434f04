//! A run of threshold BBS+ in words.

mod cast;
mod column;
pub mod definitions;
mod picture;
mod placed;
mod setting;
mod stages;
mod views;
mod wording;

use super::{expectations::WorldRecord, terms::Engine, trial::Trial};
use crate::sim::{
    story::{self, Chapter, Line, Row, align},
    terms::Check,
};
use column::Column;
use itertools::Itertools;

pub fn chapter(trial: &Trial) -> Chapter {
    let plan = &trial.scenario.plan;
    let view = |rows, legend| story::View { rows, legend };
    let has = |check| trial.instances.contains_key(&check);
    let replaced = matches!(plan.engine, Engine::Native | Engine::MpSpdz) && trial.ideal.is_ok();
    let hybrid_model = replaced.then_some(
        "On the ideal side, calls to boxes replace the steps that have no simulator: the encrypted key checks, and MP-SPDZ.",
    );
    let compared = [
        Some(match has(Check::SameTranscript) {
            true => "These are compared byte for byte.",
            false => {
                "Each world has its own keys, so outputs are compared by kind and round, and not by their bytes."
            }
        }),
        has(Check::SameMessages).then_some(
            "The tags and lengths of setup messages are compared too: see the adversary's view.",
        ),
        has(Check::SameRelations).then_some("So are the relations among the tuples."),
    ];
    Chapter {
        name: plan.lineage.name.clone(),
        title: trial.session_title(),
        headline: trial.headline().map(|violation| violation.detail.clone()),
        lifelines: trial
            .worlds()
            .map(|record| trial.cast(record).lifelines())
            .collect(),
        pictures: trial
            .worlds()
            .map(|record| picture::of(plan, record.world))
            .collect(),
        everything: rows(trial),
        adversary: Some(view(
            views::adversary(trial),
            hybrid_model.unwrap_or_default().into(),
        )),
        compared: (trial.ideal.is_ok())
            .then(|| view(views::compared(trial), compared.iter().flatten().join(" "))),
        in_words: &["message", "cause", "missing", "dropped", "F_tsig refuses"],
    }
}

fn rows(report: &Trial) -> Vec<Row> {
    let column = |record: &WorldRecord| {
        let cast = report.cast(record);
        let marked = report
            .headline()
            .and_then(|violation| violation.events[record.world as usize]);
        let remarks = record
            .adversary_log
            .remarks
            .iter()
            .map(|remark| (remark.before[0], remark));
        Column::of(cast, record.trace.events(), remarks, |index, event| {
            Some(Line {
                marked: marked == Some(index),
                ..wording::line(cast, event)?
            })
        })
    };
    align(
        &column(&report.real),
        &report.ideal.as_ref().map(column).unwrap_or_default(),
    )
}
