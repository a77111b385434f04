//! What a finding's file expects.

use crate::{
    runtime::program::Outside,
    sim::terms::name_of,
    statements::bbs::{
        scenario::{
            Case,
            file::{ScenarioFile, StepFile},
        },
        terms::Model,
        trial::Trial,
    },
    uc::Fault,
};

/// The run's file, with the outcomes that secure behaviour has.
pub fn expecting_security(report: &Trial, outside: &Outside) -> Result<ScenarioFile, Fault> {
    let mut file = report.scenario.file.clone();
    let has_actions = !file.setup.is_empty();

    file.secrecy.take_if(|_| has_actions);
    // With no flaw, signer or model to blame, the bug is in our own code, and both worlds may have it.
    // Nothing then shows what an attack should come to, so only the checks fail the file.
    let plan = &report.scenario.plan;
    if plan.flaw.is_none() && outside.signer.is_none() && plan.model == Model::Repaired {
        return Ok(expecting_anything(file));
    }
    // Secure behaviour is the ideal world's or, for blind signing, that of the protocol without the flaw.
    let unflawed = Case::from_file(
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
    use crate::statements::bbs::terms::Flaw;

    /// As if the flaw were a bug in the code, which no file names and which is then mended.
    #[test]
    fn a_finding_in_our_own_code_fails_now_and_passes_once_that_is_mended() {
        let attack = r#"{
            "parties": 2, "threshold": 2, "corrupt": [2], "engine": "native", "flaw": "early-mu",
            "pcg": { "slots": 2, "tau": 1 }, "setup": [{ "party": 2, "do": "compensated-key-share" }],
            "steps": [{ "sign": { "ssid": 0, "signers": [1, 2], "message": ["m"] } }]
        }"#;
        let mut report = Case::from_json(attack).unwrap().run().unwrap();
        report.scenario.plan.flaw = None;
        let saved = expecting_security(&report, &Outside::default()).unwrap();
        let passes = |flaw| {
            let file = ScenarioFile {
                flaw,
                ..saved.clone()
            };
            Case::from_file("finding", file)
                .unwrap()
                .run()
                .unwrap()
                .passed()
        };
        assert!(!passes(Some(Flaw::EarlyMu)) && passes(None));
    }
}
