//! Whether an answer meets an exercise's goal. The answer gives only what the exercise asks for, and
//! everything else comes from the exercise's own files.

use super::folder::{Attack, Exercise, Goal, SCENARIO};
use crate::{
    crypto::hash::Oracle,
    input::{Text, USUAL_MIB, is_json, problem::ScenarioError},
    model::inner::Statement,
    runtime::program::Outside,
    sim::{
        account::Report,
        family::Family,
        modelled::Modelled,
        scenario::Scenario,
        scripted::Part,
        search::{Brief, Budget},
        terms::{Check, Object, members, name_of},
    },
    statements::catalogue::Catalogue,
};
use serde_json::{Value, json};
use std::path::Path;

/// The samples in which an attack must show its advantage.
const SAMPLES: u64 = 200;
/// The samples in which a statement must show no difference.
const CLOSE_LOOK: u64 = 600;

pub enum Mark {
    Right,
    Wrong(Box<Refutation>),
    /// The answer does not load or run, for this reason.
    Broken(String),
}

/// The run that shows an answer to be wrong.
pub struct Refutation {
    pub why: String,
    pub scenario: Scenario,
    pub report: Report,
}

/// Whose fault it is that marking has ended early.
enum Early {
    Answer(Mark),
    Exercise(String),
}

fn broken(cause: impl ToString) -> Early {
    Early::Answer(Mark::Broken(cause.to_string()))
}

fn faulty(cause: impl ToString) -> Early {
    Early::Exercise(cause.to_string())
}

/// Ends the marking if `objection` finds something in the scenario's run.
fn hold(
    scenario: Scenario,
    objection: impl FnOnce(&Report) -> Option<String>,
) -> Result<(), Early> {
    let report = scenario.run().map_err(broken)?;
    objection(&report).map_or(Ok(()), |why| {
        Err(Early::Answer(Mark::Wrong(Box::new(Refutation {
            why,
            scenario,
            report,
        }))))
    })
}

fn changed(scenario: &Scenario, keys: Value) -> Result<Scenario, Early> {
    scenario.0.overridden(&members(keys)).map_err(broken)
}

fn failure(report: &Report) -> Option<String> {
    report.failures().first().cloned()
}

struct Marking<'a> {
    exercise: &'a Exercise,
    catalogue: &'a Catalogue,
    answer: Text,
    /// It depends on the answer, so no answer can have a run's inputs or coins written into it.
    seed: u64,
}

impl Exercise {
    /// An error is the exercise's own.
    pub fn mark(&self, catalogue: &Catalogue, answer: &Path) -> Result<Mark, String> {
        if answer.is_dir() {
            return Ok(Mark::Broken("this folder has no answer".into()));
        }
        let marked = Text::read(answer, USUAL_MIB)
            .map_err(broken)
            .and_then(|answer| {
                let seed = u64::from(
                    Oracle::new("exercise")
                        .bytes(answer.content.trim().as_bytes())
                        .block() as u32,
                );
                let marking = Marking {
                    exercise: self,
                    catalogue,
                    answer,
                    seed,
                };
                match &self.goal {
                    Goal::Realise { parts, search } => marking.realises(parts, *search),
                    Goal::Attack {
                        answer,
                        trips,
                        control,
                    } => marking.attacks(answer, *trips, control.as_ref()),
                }
            });
        match marked {
            Ok(()) => Ok(Mark::Right),
            Err(Early::Answer(mark)) => Ok(mark),
            Err(Early::Exercise(cause)) => {
                Err(format!("the exercise `{}` is faulty: {cause}", self.name))
            }
        }
    }
}

impl Marking<'_> {
    fn realises(self, parts: &[Part], runs: u64) -> Result<(), Early> {
        let Self {
            exercise,
            catalogue,
            seed,
            ..
        } = self;
        let given = catalogue
            .script(&exercise.folder.join(exercise.answer_file()))
            .map_err(faulty)?;
        let own = Modelled(given.statement().map_err(faulty)?);
        let mixed = given
            .with(parts, self.answer.clone())
            .and_then(|script| script.statement());
        let statement = Modelled(Statement {
            file: std::path::absolute(&self.answer.origin).ok(),
            ..mixed.map_err(broken)?
        });

        let mut scenarios = Vec::new();
        for file in exercise
            .handout()
            .map_err(faulty)?
            .iter()
            .filter(|file| is_json(file.as_ref()))
        {
            let text = exercise.text(file).map_err(faulty)?;
            // A scenario can fit the starting point and not the answer, if it changes a message.
            let scenario = statement
                .read(&text)
                .map_err(|error| own.read(&text).map_or_else(faulty, |_| broken(error)))?;
            scenarios.push(changed(&scenario, json!({ "seed": seed }))?);
        }
        if scenarios.is_empty() {
            return Err(faulty("its folder has no scenario"));
        }
        scenarios
            .iter()
            .try_for_each(|scenario| hold(scenario.clone(), failure))?;

        if runs > 0 {
            let brief = Brief {
                settings: Object::new(),
                seed,
                outside: Outside::default(),
            };
            let budget = Budget {
                runs,
                time: None,
                stop_at_first: true,
            };
            let search = statement.search(brief).map_err(faulty)?;
            for finding in search.run(budget, &|_| ()).map_err(broken)?.findings.iter() {
                let text = Text {
                    origin: "finding".into(),
                    content: finding.scenario.to_string(),
                };
                let scenario = statement.read(&text).map_err(broken)?;
                hold(scenario, |report| {
                    failure(report).or(Some(finding.summary.clone()))
                })?;
            }
        }
        // An answer that has come this far may still be wrong now and then. This takes longest.
        let mut unsampled = scenarios
            .iter()
            .filter(|scenario| scenario.0.file()["samples"].is_null());
        unsampled.try_for_each(|scenario| {
            hold(
                changed(scenario, json!({ "samples": CLOSE_LOOK }))?,
                failure,
            )
        })
    }

    fn attacks(
        &self,
        attack: &Attack,
        trips: Check,
        control: Option<&Object>,
    ) -> Result<(), Early> {
        let start = match attack {
            Attack::Script => SCENARIO,
            Attack::Keys(_) => self.exercise.answer_file(),
        };
        let start = self.exercise.text(start).map_err(faulty)?;
        self.catalogue.read(&start).map_err(faulty)?;
        let mut file: Object = start.parse().map_err(faulty)?;
        file.insert("expect".into(), json!({ "setup": "any" }));
        file.insert("seed".into(), self.seed.into());
        // Otherwise sampling would end at the first difference, which need not be the answer's.
        if trips == Check::Advantage {
            file.entry("samples").or_insert(SAMPLES.into());
        }
        match attack {
            Attack::Script => {
                drop(file.insert("script".into(), self.answer.content.lines().collect()))
            }
            Attack::Keys(keys) => {
                let mut given: Value = self.answer.parse().map_err(broken)?;
                forget_expectations(&mut given);
                file.retain(|key, _| !keys.contains(key));
                file.extend(
                    members(given)
                        .into_iter()
                        .filter(|(key, _)| keys.contains(key)),
                );
            }
        }
        let read = |file: Object| {
            let text = Text {
                origin: start.origin.clone(),
                content: Value::from(file).to_string(),
            };
            self.catalogue
                .read(&text)
                .map_err(|error| broken(self.in_the_answer(attack, error)))
        };

        let name = name_of(&trips);
        hold(read(file.clone())?, |report| {
            let tripped = report.violations().contains(&trips);
            (!tripped).then(|| {
                format!(
                    "The check {name} was to trip, but it did not. {}",
                    obstacle(report)
                )
            })
        })?;
        control.map_or(Ok(()), |control| {
            file.extend(control.clone());
            hold(read(file)?, |report| {
                let violation = report.conclusion().headline()?;
                Some(format!(
                    "The attack must fail with {}, but it works there too. {}",
                    json!(control),
                    violation.detail
                ))
            })
        })
    }

    /// The error of a scenario that has been put together, at its place in the answer.
    fn in_the_answer(&self, attack: &Attack, error: ScenarioError) -> ScenarioError {
        match attack {
            Attack::Script => ScenarioError::whole(&self.answer.origin, error.into_problem().cause),
            Attack::Keys(_) => self.answer.locate(error.into_problem()),
        }
    }
}

/// What has kept an attack from working, as far as its run shows.
fn obstacle(report: &Report) -> String {
    let conclusion = report.conclusion();
    let is_a_violation = |failure: &String| {
        conclusion
            .violations
            .iter()
            .any(|each| failure.contains(&each.detail))
    };
    let error = report
        .failures()
        .iter()
        .find(|failure| !is_a_violation(failure) && !failure.starts_with("In the ideal world"));
    let advantage = conclusion
        .sampled
        .as_ref()
        .and_then(|sampled| sampled.advantage);
    error
        .cloned()
        .or(advantage.map(|advantage| advantage.to_string()))
        .unwrap_or_else(|| format!("The real run came to this: {}.", report.0.happened()))
}

/// Steps have an `expect` too.
fn forget_expectations(value: &mut Value) {
    match value {
        Value::Array(list) => list.iter_mut().for_each(forget_expectations),
        Value::Object(members) => {
            members.shift_remove("expect");
            members.values_mut().for_each(forget_expectations);
        }
        _ => {}
    }
}
