//! Runs a model's scenario in both worlds, and judges it.

use super::{
    case::Case,
    facts::{Fact, Subject, Suggestions},
    file::ModelFile,
    seen::{MOST_VALUES, Seen},
    world::{Record, Stage},
};
use crate::runtime::panics::catch;
use crate::{
    model::{Digest, inner::Statement},
    sim::{
        chance::{Advantage, Tally},
        conclusion::{Conclusion, Failure, NoIdealWorld, placed},
        expectation::unmet_setup,
        sampling::{Difference, Observation, Sampled, Sampling},
        terms::{Check, Label, World},
        violation::{Findings, Gap, IN_THE_SAMPLES, Judgement, SIMULATOR_FAILED},
    },
    uc::{Fault, Tape},
};
use std::cell::RefCell;

const BOTH: [World; 2] = [World::Real, World::Ideal];
/// The runs of each world in which a difference is measured, once it has been found.
const MEASURING_RUNS: u64 = 200;
/// The runs with other honest inputs that tell a leak from another difference.
const OTHER_INPUTS: u64 = 24;

pub struct Trial {
    pub case: Case,
    pub real: Record,
    pub ideal: Option<Record>,
    pub conclusion: Conclusion,
    /// What has told the worlds apart.
    pub telling_fact: Option<Fact>,
}

impl Trial {
    pub fn of(case: &Case) -> Result<Self, Fault> {
        // A box's code also runs outside every party, to draw other inputs.
        catch(|| Self::judged(case)).map_err(|panic| Fault(panic.to_string()))?
    }

    fn judged(case: &Case) -> Result<Self, Fault> {
        let mut case = case.clone();
        if case.stage.unsimulated().is_none() {
            case.stage.reference_strings = reference_strings(&case.stage)?;
        }
        let judge = Judge {
            stage: &case.stage,
            judgement: RefCell::default(),
            exhibit: RefCell::default(),
        };
        let shown = case.stage.tape.at("honest");
        let real = judge.play(World::Real, &shown)?;
        let no_ideal_world = lack_of_ideal_world(&case, &real);
        let ideal = no_ideal_world
            .is_none()
            .then(|| judge.play(World::Ideal, &shown))
            .transpose()?;
        let can_compare = ideal.as_ref().is_some_and(|ideal| ideal.crash.is_none());
        let compared = can_compare
            .then(|| judge.compare(&real, &case.file))
            .transpose()?;
        let (sampled, telling_fact) = compared.unzip();
        let exhibit = judge
            .exhibit
            .take()
            .map(|coins| case.stage.play(World::Ideal, &coins));
        let ideal = exhibit.transpose()?.or(ideal);

        let mut judgement = judge.judgement.take();
        for check in [Check::Binding, Check::TamperEvidence] {
            let reason = "These two checks are made for threshold BBS+. Here, such a fault shows as a difference between the worlds.";
            judgement.gaps.insert(Gap::new(check, reason));
        }
        judgement.sort();
        let mut conclusion = Conclusion {
            no_ideal_world,
            sampled,
            is_coupled: false,
            ..Conclusion::new(judgement)
        };
        let unmet = |(world, record): (World, &Record)| {
            let mut unmet: Vec<_> = record.complaints.iter().map(Failure::policy).collect();
            if record.crash.is_none() {
                unmet.extend(unmet_setup(
                    &case.expect.setup,
                    &record.aborts(),
                    record.telling_abort(),
                    world,
                ));
            }
            unmet.extend(case.unmet_outputs(record).map(Failure::policy));
            (world, unmet)
        };
        // Where the worlds differ, the scenario's outcomes are those of the real one.
        let agreeing = ideal.as_ref().filter(|_| !conclusion.worlds_differ());
        let unmet: Vec<_> = BOTH
            .into_iter()
            .zip([&real].into_iter().chain(agreeing))
            .map(unmet)
            .collect();
        conclusion.hold_against(&case.expect, placed(&unmet));
        Ok(Self {
            case,
            real,
            ideal,
            conclusion,
            telling_fact: telling_fact.flatten(),
        })
    }
}

/// The questions that two ideal runs both program at once.
fn reference_strings(stage: &Stage) -> Result<Vec<Digest>, Fault> {
    let programmed = |run: u64| {
        let coins = stage.tape.at("reference strings").numbered(&run);
        stage
            .play(World::Ideal, &coins)
            .map(|record| record.programmed_at_once)
    };
    let (mut first, second) = (programmed(0)?, programmed(1)?);
    first.retain(|question| second.contains(question));
    Ok(first)
}

fn lack_of_ideal_world(Case { stage, file, .. }: &Case, real: &Record) -> Option<NoIdealWorld> {
    let setup = &stage.setup;
    let is_overrun =
        |protocol: &&Statement| !protocol.code.tolerates(&setup.session, setup.corrupt);
    let passive = stage
        .running()
        .find(|protocol| protocol.is_passive_in(&setup.session));
    let why = if let Some(overrun) = stage.running().find(is_overrun) {
        format!(
            "`{}` claims no security against these corrupt parties",
            overrun.name
        )
    } else if let Some(protocol) = stage.unsimulated() {
        format!("`{}` has no simulator", protocol.name)
    } else if real.crash.is_some() {
        "The real run has crashed".into()
    } else {
        let passive = passive.filter(|_| real.has_tampered && !file.beyond_claim)?;
        format!(
            "`{}` claims security only against parties that follow it, and this scenario has a cheat and no `beyond_claim`",
            passive.name
        )
    };
    Some(NoIdealWorld {
        in_general: why.clone(),
        why,
    })
}

struct Judge<'a> {
    stage: &'a Stage,
    judgement: RefCell<Judgement>,
    /// An ideal run in which the simulator has failed, or which differs from the real run that is shown.
    exhibit: RefCell<Option<Tape>>,
}

impl Judge<'_> {
    /// Every run is checked, the samples too.
    fn play(&self, world: World, coins: &Tape) -> Result<Record, Fault> {
        let record = self.stage.play(world, coins)?;
        if world == World::Ideal {
            let failure = record.crash.as_ref().map(|(party, panic)| {
                format!("The simulator of {party}, or a box, has failed: {panic}.")
            });
            if failure.is_some() {
                self.exhibit
                    .borrow_mut()
                    .get_or_insert_with(|| coins.clone());
            }
            self.check(Check::SameOutcomes, SIMULATOR_FAILED, failure);
            return Ok(record);
        }
        let crash = record
            .crash
            .as_ref()
            .map(|(party, panic)| format!("The code of {party} has failed: {panic}."));
        self.check(Check::NoCrash, "panic", crash);
        let framed = record.aborts().into_iter().find(|(_, abort)| {
            abort
                .culprit
                .is_some_and(|culprit| self.stage.setup.honest().contains(culprit))
        });
        self.check(
            Check::Blame,
            "honest",
            framed.map(|(party, abort)| format!("{party} blames an honest party: {abort}.")),
        );
        // After a changed message, the corrupt code need not know its party's true output.
        if let Some(is_allowed) = record.is_allowed.filter(|_| !record.has_changed_a_message) {
            let name = self.stage.statement.functionality.name;
            let fault =
                (!is_allowed).then(|| format!("{name} does not allow the parties' outputs."));
            self.check(Check::Correlation, "outputs", fault);
        }
        if !record.has_tampered {
            let abort = record.telling_abort().map(|abort| {
                format!("Every party follows the protocol, and yet one aborts: {abort}.")
            });
            self.check(Check::Completeness, "abort", abort);
        }
        Ok(record)
    }

    fn check(&self, check: Check, code: &str, fault: Option<String>) {
        let mut findings = Findings::new(check);
        findings.instances = 1;
        if let Some(detail) = fault {
            findings.differ(code, 0, [None; 2], detail);
            findings.relabel(Label::Security);
        }
        self.judgement.borrow_mut().add(findings);
    }

    fn runs(
        &self,
        world: World,
        purpose: &str,
        count: u64,
    ) -> impl Iterator<Item = Result<Record, Fault>> {
        let tape = self.stage.tape.at(purpose).numbered(&(world as u64));
        (0..count).map(move |run| self.play(world, &tape.numbered(&run)))
    }

    fn compare(&self, shown: &Record, file: &ModelFile) -> Result<(Sampled, Option<Fact>), Fault> {
        let secrecy = (file.secrecy != Some(false)).then_some(Check::Secrecy);
        let corrupt = self.stage.setup.corrupt;
        let seen = Seen::of(shown, corrupt);
        if seen.count() > MOST_VALUES {
            let reason = format!(
                "Relations are sought among only {MOST_VALUES} of the run's values, from the start of each list."
            );
            self.judgement
                .borrow_mut()
                .gaps
                .insert(Gap::new(Check::SameRelations, reason));
        }
        let mut suggestions = Suggestions::default();
        for world in BOTH {
            let runs = self.runs(world, "pilot", seen.pilot_runs() as u64);
            suggestions.learn(
                &runs
                    .map(|run| Ok(Seen::of(&run?, corrupt)))
                    .collect::<Result<Vec<_>, Fault>>()?,
            );
        }

        let sampling = Sampling {
            tape: self.stage.tape.clone(),
            wanted: file.samples,
            work: 0,
            has_distinguisher: shown.bit.is_some(),
        };
        let sample = |only: Option<Subject>| {
            sampling.run(|world, seed| {
                let record = self.play(world, &Tape::from_seed(seed))?;
                let mut facts = suggestions.facts(&record, corrupt);
                facts.retain(|fact| only.is_none_or(|subject| fact.subject == subject));
                Ok(Observation {
                    facts,
                    bit: record.bit == Some(true),
                    complaint: record.complaints.into_iter().next(),
                })
            })
        };
        let (mut sampled, difference) = sample(None)?;
        sampled.amend(&mut self.judgement.borrow_mut());
        for check in [Check::SameMessages, Check::SameRelations]
            .into_iter()
            .chain(secrecy)
        {
            self.judgement
                .borrow_mut()
                .instances
                .insert(check, sampled.samples as usize);
        }
        let Some(mut difference) = difference else {
            return Ok((sampled, None));
        };

        // The verdict stands. A difference in the outputs themselves says more, if there is one.
        if difference.fact.subject != Subject::Outputs {
            difference = sample(Some(Subject::Outputs))?.1.unwrap_or(difference);
        }
        let Difference { fact, .. } = difference;
        let advantage = self.measure(&suggestions, &fact, shown)?;
        let [real, ideal] = [advantage.real, advantage.ideal].map(|share| 100.0 * share);
        let detail = format!(
            "In {real:.0}% of {MEASURING_RUNS} real runs, and in {ideal:.0}% of as many ideal ones, {}.",
            fact.clause
        );
        self.check(fact.subject.check().0, IN_THE_SAMPLES, Some(detail));
        // What is never so in the real world can tell as much as what is. A scenario that lists its
        // violations without this one keeps its verdict.
        let is_so = advantage.real > advantage.ideal;
        let is_ruled_out = file
            .expect
            .violations
            .as_ref()
            .is_some_and(|listed| !listed.contains(&Check::Secrecy));
        if secrecy.is_some()
            && (is_so || advantage.real == 0.0 && !is_ruled_out)
            && self.depends_on_honest_inputs(&suggestions, &fact, is_so)?
        {
            self.check(
                Check::Secrecy,
                "input",
                Some(format!("The honest inputs decide whether {}.", fact.clause)),
            );
        }
        sampled.advantage.get_or_insert(advantage);
        Ok((sampled, Some(fact)))
    }

    /// On runs that have had no part in choosing the fact, so that the interval is honest.
    fn measure(
        &self,
        suggestions: &Suggestions,
        fact: &Fact,
        shown: &Record,
    ) -> Result<Advantage, Fault> {
        let holds = |run: &Record| {
            suggestions
                .facts(run, self.stage.setup.corrupt)
                .contains(fact)
        };
        let holds_as_shown = holds(shown);
        let [real, ideal] = BOTH.map(|world| self.runs(world, "measure", MEASURING_RUNS));
        let mut tally = Tally::default();
        for (real, ideal) in real.zip(ideal) {
            let (real, ideal) = (real?, ideal?);
            let found = [holds(&real), holds(&ideal)];
            if found[1] != holds_as_shown && self.exhibit.borrow().is_none() {
                self.exhibit.replace(ideal.coins);
            }
            tally.count(found);
        }
        Ok(Advantage {
            event: "what tells them apart is true",
            ..tally.advantage()
        })
    }

    /// Whether a fact of the adversary's view `is_so` with the scenario's inputs and not with others,
    /// although the honest coins are the same.
    fn depends_on_honest_inputs(
        &self,
        suggestions: &Suggestions,
        fact: &Fact,
        is_so: bool,
    ) -> Result<bool, Fault> {
        let mut other = self.stage.clone();
        for run in (0..OTHER_INPUTS).filter(|_| fact.subject == Subject::View) {
            let tape = self.stage.tape.at("other inputs").numbered(&run);
            for party in self.stage.setup.honest().iter() {
                other
                    .inputs
                    .insert(party, self.stage.random_input(party, &tape));
            }
            let holds = |stage: &Stage| {
                Ok::<_, Fault>(
                    suggestions
                        .facts(&stage.play(World::Real, &tape)?, stage.setup.corrupt)
                        .contains(fact),
                )
            };
            if holds(self.stage)? == is_so && holds(&other)? != is_so {
                return Ok(true);
            }
        }
        Ok(false)
    }
}
