//! The findings of a search: one for each cause, as far as runs can tell causes apart.

use super::{
    ingredients::{Ingredients, ingredients},
    symptoms::{Symptom, Weight, symptoms, witness},
};
use crate::{
    sim::{
        run::{Outside, Report},
        scenario::{
            Scenario,
            file::{ScenarioFile, StepFile},
        },
        terms::{Check, Label, Model, name_of},
    },
    uc::Fault,
};
use std::collections::{BTreeMap, BTreeSet};

/// How often a symptom is followed up although it has so far always shrunk to another.
const MAX_PURSUITS: u32 = 3;

#[derive(Clone)]
pub struct Finding {
    /// The run that found it, from 1.
    pub run: u64,
    /// It expects secure behaviour, and so fails.
    pub scenario: ScenarioFile,
    pub summary: String,
    pub label: Label,
    pub violations: Vec<Check>,
    causes: BTreeSet<String>,
    weight: Weight,
    needs: Ingredients,
}

#[derive(Clone, Default)]
pub struct Findings {
    list: Vec<Finding>,
    /// What each symptom has been traced to.
    traced: Vec<(Symptom, Ingredients)>,
    pursuits: BTreeMap<(Symptom, Ingredients), u32>,
}

impl std::ops::Deref for Findings {
    type Target = [Finding];

    fn deref(&self) -> &[Finding] {
        &self.list
    }
}

impl Findings {
    /// Whether to shrink this run, which counts as a pursuit.
    pub(super) fn pursues(&mut self, report: &Report, target: &Symptom) -> bool {
        let present = ingredients(report);
        let explains = |(known, needs): &(Symptom, Ingredients)| {
            known.cause == target.cause
                && known.weight >= target.weight
                && needs.is_subset(&present)
        };
        if self.traced.iter().any(explains) {
            return false;
        }
        let pursuits = self.pursuits.entry((target.clone(), present)).or_default();
        *pursuits += 1;
        *pursuits <= MAX_PURSUITS
    }

    /// Two findings with the same symptoms are one, unless each needs something that the other does not.
    /// The weightier stays, or else the one that needs less.
    pub(super) fn add(
        &mut self,
        shrunk: &Report,
        target: &Symptom,
        run: u64,
        outside: &Outside,
    ) -> Result<(), Fault> {
        let shown = symptoms(shrunk);
        let symptom = shown
            .get(target)
            .or(shown.first())
            .expect("shrinking keeps a symptom");
        let causes: BTreeSet<String> = shown.iter().map(|symptom| symptom.cause.clone()).collect();
        let mut needs = ingredients(shrunk);
        self.traced.push((symptom.clone(), needs.clone()));

        let is_same = |known: &Finding| {
            known.causes == causes
                && (known.needs.is_subset(&needs) || needs.is_subset(&known.needs))
        };
        let place = self
            .list
            .iter()
            .position(is_same)
            .unwrap_or(self.list.len());
        if let Some(known) = self.list.get_mut(place) {
            let is_better = symptom.weight > known.weight
                || symptom.weight == known.weight && needs.len() < known.needs.len();
            needs.retain(|ingredient| known.needs.contains(ingredient));
            known.needs = needs.clone();
            if !is_better {
                self.drop_explained(place);
                return Ok(());
            }
        }
        let violation = witness(shrunk, symptom);
        let mut scenario = expecting_security(shrunk, outside)?;
        scenario.name = Some(format!(
            "finding-{}-{}",
            place + 1,
            name_of(&violation.check)
        ));
        scenario.description = Some(violation.detail.clone());
        let label = if shrunk.breaks_security() {
            Label::Security
        } else {
            Label::Policy
        };
        let finding = Finding {
            run,
            scenario,
            summary: violation.detail.clone(),
            label,
            violations: shrunk.violations(),
            causes,
            weight: symptom.weight,
            needs,
        };
        self.list
            .splice(place..self.list.len().min(place + 1), [finding]);
        self.drop_explained(place);
        Ok(())
    }

    /// Drops the later findings that need more than the one at `place` for the same symptoms.
    fn drop_explained(&mut self, place: usize) {
        let later = self.list.split_off(place + 1);
        let known = &self.list[place];
        let kept: Vec<_> = later
            .into_iter()
            .filter(|other| other.causes != known.causes || !known.needs.is_subset(&other.needs))
            .collect();
        self.list.extend(kept);
    }
}

/// The run's file, with the outcomes that secure behaviour has.
fn expecting_security(report: &Report, outside: &Outside) -> Result<ScenarioFile, Fault> {
    let mut file = report.scenario.file.clone();
    let has_actions = !file.setup.is_empty();
    // Nobody knows what a black box should output, so only its checks fail it.
    if report.scenario.plan.black_box {
        file.expect.setup = has_actions.then(|| "any".into());
        return Ok(file);
    }
    file.secrecy.take_if(|_| has_actions);
    // With no flaw, signer or model to blame, the bug is in our own code, and both worlds may have it.
    // Nothing then shows what an attack should come to, so only the checks fail the file.
    let plan = &report.scenario.plan;
    if plan.flaw.is_none() && outside.signer.is_none() && plan.model == Model::Repaired {
        return Ok(expecting_anything(file));
    }
    // Secure behaviour is the ideal world's or, for blind signing, that of the protocol without the flaw.
    let unflawed = Scenario::from_file(
        "finding",
        ScenarioFile {
            flaw: None,
            secrecy: Some(false),
            ..file.clone()
        },
    )
    .expect("no rule asks for a flaw");
    let secure = unflawed.run_outside(&Outside {
        signer: None,
        ..outside.clone()
    })?;
    let traces: Vec<_> = secure
        .sessions()
        .map(|session| &session.ideal.as_ref().unwrap_or(&session.real).trace)
        .collect();
    let setups = std::iter::once(&mut file.expect.setup).chain(
        file.sessions
            .iter_mut()
            .map(|session| &mut session.expect.setup),
    );
    for (expected, trace) in setups.zip(&traces) {
        *expected = trace.setup().value.err().map(|_| "abort".into());
    }
    for (index, step) in file.steps.iter_mut().enumerate() {
        let result = &traces[secure.scenario.plan.owner(index)].steps()[index];
        let outcomes = result
            .outputs
            .iter()
            .map(|(address, output)| (name_of(address), name_of(&output.value.kind())))
            .collect();
        match step {
            StepFile::Sign(sign) => sign.expect = Some(outcomes),
            StepFile::Tuple(tuple) => tuple.expect = Some(outcomes),
            StepFile::Verify(verify) => verify.expect = Some(result.valid()),
            StepFile::Tick(_) | StepFile::Restart(_) => {}
        }
    }
    Ok(file)
}

fn expecting_anything(mut file: ScenarioFile) -> ScenarioFile {
    let any = || Some("any".into());
    file.expect.setup = any();
    for session in &mut file.sessions {
        session.expect.setup = any();
    }
    for step in &mut file.steps {
        match step {
            StepFile::Sign(sign) => sign.expect = any(),
            StepFile::Tuple(tuple) => tuple.expect = any(),
            StepFile::Verify(_) | StepFile::Tick(_) | StepFile::Restart(_) => {}
        }
    }
    file
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sim::terms::Flaw;

    /// As if the flaw were a bug in the code, which no file names and which is then mended.
    #[test]
    fn a_finding_in_our_own_code_fails_now_and_passes_once_that_is_mended() {
        let attack = r#"{
            "parties": 2, "threshold": 2, "corrupt": [2], "engine": "native", "flaw": "early-mu",
            "pcg": { "slots": 2, "tau": 1 }, "setup": [{ "party": 2, "do": "compensated-key-share" }],
            "steps": [{ "sign": { "ssid": 0, "signers": [1, 2], "message": ["m"] } }]
        }"#;
        let mut report = Scenario::from_json(attack).unwrap().run().unwrap();
        report.scenario.plan.flaw = None;
        let saved = expecting_security(&report, &Outside::default()).unwrap();
        let passes = |flaw| {
            let file = ScenarioFile {
                flaw,
                ..saved.clone()
            };
            Scenario::from_file("finding", file)
                .unwrap()
                .run()
                .unwrap()
                .passed()
        };
        assert!(!passes(Some(Flaw::EarlyMu)) && passes(None));
    }
}
