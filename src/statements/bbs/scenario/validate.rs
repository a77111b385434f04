//! The rules for a scenario's top-level keys.

use super::{
    file::{ScenarioFile, StepFile},
    message,
    plan::{Lineage, Plan},
    references::expected_setup,
    sessions, setup_actions,
};
use crate::{
    crypto::{
        bbs::Suite,
        pcg::{PcgError, PcgParams},
    },
    input::problem::{At, Problem},
    protocols::interfaces::{Primitive, Session},
    sim::{
        file::{Expect, ExpectedSetup, MAX_SAMPLES, Parties, Worlds, script_source},
        terms::name_of,
    },
    statements::bbs::{
        adversary::script,
        terms::{Engine, Flaw, Layer, Model},
    },
    uc::{Committee, Limits, Tape},
};

const MAX_STEPS: usize = 1000;

/// The `secrecy` check runs a protocol over a hundred times.
const MAX_SECRECY_PARTIES: usize = 3;
const MAX_SECRECY_DEALERS: usize = 5;

pub fn plan(file: &ScenarioFile) -> Result<Plan, Problem> {
    let session = Session {
        preprocessing: file.preprocessing,
        ..session(file)?
    };
    let corrupt = Parties::read(session.committee, &file.corrupt)?.corrupt;
    At::root("steps").require(
        file.steps.len() <= MAX_STEPS,
        format_args!(
            "{} steps are over the limit of {MAX_STEPS}",
            file.steps.len()
        ),
    )?;
    message::header(&At::default(), file.scheme, file.header.as_ref())?;

    let mut plan = Plan {
        session,
        corrupt,
        statement: file.statement,
        model: file.model,
        // These two statements are about protocols, so they have no use for the paper's boxes.
        engine: match file.engine {
            Engine::Ideal if file.statement.is_setup_only() => Engine::Hybrid,
            engine => engine,
        },
        protocol: file.protocol.unwrap_or_default(),
        ot: file.ot.unwrap_or_default(),
        flaw: file.flaw,
        seed: file.seed,
        setup: Vec::new(),
        tampers: Vec::new(),
        flips: Vec::new(),

        secrecy: false,
        secrecy_obstacle: None,
        script: file
            .script
            .as_ref()
            .map(|source| script_source(source, &script::dialect(file.statement, file.engine)))
            .transpose()?,
        samples: None,
        steps: Vec::new(),
        lineage: Lineage {
            name: sessions::FIRST.into(),
            ..Lineage::default()
        },
        later: Vec::new(),
        expect: Expect {
            setup: ExpectedSetup::default(),
            worlds: file.expect.worlds,
            violations: file.expect.violations.clone(),
        },
    };
    let affordable = |plan: &Plan| {
        plan.estimate()
            .within(Limits::SCENARIO)
            .map_err(|cause| At::root("pcg").problem(cause))
    };
    // Before an action is read, and again once the steps and sessions are known.
    affordable(&plan)?;
    let hybrid = file.statement == Layer::Signing && file.engine != Engine::Ideal;
    At::root("engine").require(
        !hybrid,
        "the `signing` statement runs over F_Prep, so it has no engine",
    )?;
    At::root("ot").require(
        file.ot.is_none() || file.engine == Engine::Native,
        "only the `native` engine has a choice of OT",
    )?;
    At::root("protocol").require(
        file.protocol.is_none() || file.engine == Engine::MpSpdz,
        "only the `mp-spdz` engine has a protocol",
    )?;
    if file.preprocessing == Primitive::Pcf {
        pcf_fits(&plan)
            .map_err(|cause| At::root("preprocessing").problem(format_args!("the PCF {cause}")))?;
    }
    setup_actions::read(&mut plan, &At::root("setup"), &file.setup)?;
    At::root("steps").require(
        file.steps.is_empty() || !file.statement.is_setup_only(),
        format_args!(
            "the `{}` statement ends with setup, and has no steps",
            name_of(&file.statement)
        ),
    )?;
    plan.expect.setup = expected_setup(&plan, &At::default(), file.expect.setup.as_ref())?;
    let mut plan = sessions::read(plan, file)?;
    affordable(&plan)?;
    if let Some(samples) = file.samples {
        let at = At::root("samples");
        plan.samples = Some(at.count(samples, MAX_SAMPLES)? as u64);
        affordable(&plan).map_err(|problem| {
            at.problem(format_args!("with {samples} samples, {}", problem.cause))
        })?;
    }
    let passive = file.statement.is_setup_only() && file.setup.is_empty() && file.script.is_none();
    if file.secrecy.unwrap_or(passive && !plan.corrupt.is_empty()) {
        plan.secrecy_obstacle = secrecy_fits(&plan).err();
        plan.secrecy = plan.secrecy_obstacle.is_none();
    }
    if let Some(need) = file.secrecy.and(plan.secrecy_obstacle.as_ref()) {
        return Err(At::root("secrecy").problem(format_args!("the `secrecy` check needs {need}")));
    }
    if let Some(flaw) = file.flaw {
        flaw_fits(flaw, &plan).map_err(|need| {
            At::root("flaw").problem(format_args!("the flaw `{}` needs {need}", name_of(&flaw)))
        })?;
    }
    if plan.sessions().any(Plan::is_blind) {
        At::root("model").require(
            file.model == Model::Repaired,
            "blind signing runs only in the `repaired` model",
        )?;
        let at = At::root("expect").then("worlds");
        at.require(
            !matches!(file.expect.worlds, Worlds::Differ | Worlds::Compared),
            "blind signing has no ideal world to compare with; list the `violations` instead",
        )?;
    }
    Ok(plan)
}

fn session(file: &ScenarioFile) -> Result<Session, Problem> {
    let committee = Committee::new(file.parties, file.threshold)
        .map_err(|error| At::root(error.key()).problem(error))?;
    let pcg = PcgParams::new(
        file.pcg.preset,
        file.pcg.slots.unwrap_or(64),
        file.pcg.c,
        file.pcg.tau,
    )
    .map_err(|error| {
        let key = match error {
            PcgError::Slots(_) => "slots",
            PcgError::C(_) => "c",
            PcgError::Tau { .. } | PcgError::Irregular { .. } => "tau",
        };
        At::root("pcg").then(key).problem(error)
    })?;
    let first_sign = file
        .steps
        .iter()
        .enumerate()
        .find_map(|(index, step)| match step {
            StepFile::Sign(sign) => Some((
                sign.message.len() as u64,
                At::root("steps").then(index).then("sign").then("message"),
            )),
            _ => None,
        });
    let (attributes, at) = file
        .attributes
        .map(|count| (count, At::root("attributes")))
        .or(first_sign)
        .unwrap_or((1, At::default()));
    let suite = Suite::new(file.scheme, attributes).map_err(|cause| at.problem(cause))?;
    Ok(Session::new(
        Tape::from_seed(file.seed).at("sid").bytes(),
        committee,
        suite,
        pcg,
    ))
}

fn pcf_fits(plan: &Plan) -> Result<(), String> {
    if !matches!(plan.statement, Layer::Composed | Layer::Preprocessing) {
        Err("needs the statement `composed` or `preprocessing`".into())
    } else if plan.engine != Engine::Ideal {
        Err(format!(
            "gets its keys from the functionality; the engine `{}` makes only a PCG's",
            name_of(&plan.engine)
        ))
    } else if plan.model != Model::Repaired {
        Err("runs only in the `repaired` model".into())
    } else {
        Ok(())
    }
}

/// Says what the `secrecy` check needs, if `plan` lacks it.
fn secrecy_fits(plan: &Plan) -> Result<(), String> {
    let most = if plan.statement == Layer::Keygen {
        MAX_SECRECY_DEALERS
    } else {
        MAX_SECRECY_PARTIES
    };
    if plan.corrupt.is_empty() {
        Err("a corrupt party, whose view it tests".into())
    } else if plan.engine == Engine::Ideal && !plan.sessions().any(Plan::is_blind) {
        Err("a blind step, or an engine whose parties run a protocol".into())
    } else if plan.engine == Engine::MpSpdz && plan.statement != Layer::Keygen {
        Err("another engine, since it cannot see inside MP-SPDZ".into())
    } else if plan.engine != Engine::Ideal && plan.session.committee.size() > most {
        Err(format!("at most {most} parties"))
    } else {
        Ok(())
    }
}

/// Says what the flaw needs, if `plan` lacks it.
fn flaw_fits(flaw: Flaw, plan: &Plan) -> Result<(), String> {
    let in_a_functionality = matches!(flaw, Flaw::NoKeyShareCheck | Flaw::LowDegreeKey);
    if plan.model != Model::Repaired {
        Err("the `repaired` model".into())
    } else if !flaw.statements().contains(&plan.statement) {
        let quoted = |statement| format!("`{}`", name_of(statement));
        let statements: Vec<_> = flaw.statements().iter().map(quoted).collect();
        Err(format!("the statement {}", statements.join(" or ")))
    } else if in_a_functionality && plan.engine != Engine::Ideal {
        Err("the `ideal` engine, since it is in a functionality".into())
    } else if let Some(engines) = flaw.part().engines()
        && !engines.contains(&plan.engine)
    {
        let names: Vec<_> = engines
            .iter()
            .map(|engine| format!("`{}`", name_of(engine)))
            .collect();
        Err(format!(
            "the engine {}, since it is in that protocol",
            names.join(" or ")
        ))
    } else if flaw == Flaw::LowDegreeKey && plan.session.committee.threshold() == 1 {
        Err("a threshold of at least 2".into())
    } else {
        Ok(())
    }
}
