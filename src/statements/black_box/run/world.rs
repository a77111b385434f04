//! The environment for black boxes. It knows no deadlines, and waits until the parties have finished or
//! nothing happens any more.

use super::{
    adversary::Adversary,
    record::{Ending, Event, Happening, Origin, Phase, Record, Signed},
};
use crate::{
    crypto::bbs::Attribute,
    protocols::interfaces::Refusal,
    runtime::{outside::Trouble, program::OutsideProgram},
    statements::black_box::{
        program::{Answer, Extra, Instance, Output, as_crash},
        scenario::plan::{Plan, Request, Slot, Step, Task},
        verifier::{Algorithm, Statement},
    },
    uc::{ByParty, Fault, PartyId, PartySet, Tape},
};
use itertools::Itertools;

/// How many rounds it waits with no message at all, or after the last honest result.
const PATIENCE: u32 = 32;
/// For one request, or for key generation.
const MAX_ROUNDS: u32 = 1000;
/// The most signer sets that are asked to show that a key can be used.
const MAX_PROBES: usize = 8;
const LONGEST_REASON: usize = 300;

#[derive(Clone, Copy)]
pub struct Programs<'a> {
    pub honest: &'a OutsideProgram,
    /// If the corrupt parties run another one.
    pub corrupt: Option<&'a OutsideProgram>,
}

/// The corrupt parties' seeds come from the plan.
pub fn play(plan: &Plan, programs: Programs<'_>, honest_seeds: &Tape) -> Result<Record, Fault> {
    let start = |party| {
        Ok((
            party,
            Instance::start(
                programs.honest,
                &plan.setting,
                party,
                honest_seeds.of(party).bytes(),
            )?,
        ))
    };
    let honest: ByParty<Instance> = plan
        .parties
        .honest()
        .iter()
        .map(start)
        .collect::<Result<_, Fault>>()?;
    let mut record = Record {
        profile: honest[&plan.parties.first_honest()].profile.clone(),
        ..Record::default()
    };
    let adversary = Adversary::new(
        plan,
        programs.corrupt.unwrap_or(programs.honest),
        &mut record,
    )?;
    let mut world = World {
        plan,
        programs,
        honest,
        honest_seeds,
        adversary,
        verifier: None,
        round: 1,
        record,
    };

    world.begin(Task::Keygen, Origin::File(None), plan.parties.honest())?;
    world.settle()?;
    world.give_up_waiting();
    for (index, step) in plan.steps.iter().enumerate() {
        world.take(index, step)?;
    }
    world.settle()?;
    world.probe_the_key()?;
    world.give_up_waiting();
    world.adversary.finish(&mut world.record);
    Ok(world.record)
}

struct World<'a> {
    plan: &'a Plan,
    programs: Programs<'a>,
    honest: ByParty<Instance>,
    honest_seeds: &'a Tape,
    adversary: Adversary<'a>,
    /// For [`Algorithm::Own`]: a copy that takes no part in the protocol.
    verifier: Option<Instance>,
    round: u64,
    record: Record,
}

impl World<'_> {
    /// A step that the program has no phase for is left out.
    fn take(&mut self, index: usize, step: &Step) -> Result<(), Fault> {
        match step {
            Step::Request(request) if self.record.profile.can(&request.task) => {
                self.prepare(index)?;
                self.begin(request.task.clone(), Origin::File(Some(index)), request.to)?;
                if request.wait {
                    self.settle()?;
                }
            }
            Step::Verify {
                source, statement, ..
            } if self.record.profile.algorithm().is_some() => {
                self.settle()?;
                let signature = source
                    .and_then(|step| self.record.signature(step))
                    .map(|signed| signed.bytes.clone());
                let key = self.record.public_key().map(Vec::from);
                let verdict = signature
                    .zip(key)
                    .map(|(bytes, key)| self.verified(&key, statement, bytes));
                self.record.verdicts.insert(index, verdict.transpose()?);
                self.note(None, Happening::Verified { step: index });
            }
            Step::Tick(rounds) => (0..*rounds).try_for_each(|_| self.play_a_round().map(drop))?,
            &Step::Restart(party) if self.record.profile.has(Extra::Restart) => {
                let seed = self
                    .honest_seeds
                    .of(party)
                    .at("restart")
                    .numbered(&(index as u64));
                let copy = self.honest.get_mut(&party).expect("it is honest");
                copy.launch(self.programs.honest, &self.plan.setting, seed.bytes())?;
                self.note(None, Happening::Restarted(party));
            }
            Step::Request(_) | Step::Verify { .. } | Step::Restart(_) => {}
        }
        Ok(())
    }

    /// Presigns for the step and for those that overlap with it, unless the scenario has.
    fn prepare(&mut self, step: usize) -> Result<(), Fault> {
        let requests = self
            .plan
            .requests()
            .skip_while(|(index, _)| *index < step)
            .map(|(_, request)| request);
        let together = requests.take_while_inclusive(|request| !request.wait);
        for Request { task, to, .. } in
            together.take_while(|request| request.task.statement().is_some())
        {
            self.presign_for(task, *to)?;
        }
        Ok(())
    }

    fn presign_for(&mut self, task: &Task, asked: PartySet) -> Result<(), Fault> {
        let Task::Sign(slot, _) = task else {
            return Ok(());
        };
        if self.record.profile.has(Extra::Presign) && !self.has_used(slot.ssid) {
            self.begin(Task::Presign(slot.clone()), Origin::Preparation, asked)?;
            self.settle()?;
        }
        Ok(())
    }

    fn has_used(&self, ssid: i128) -> bool {
        self.record
            .phases
            .iter()
            .any(|phase| phase.task.slot().is_some_and(|slot| slot.ssid == ssid))
    }

    /// After an attack on the making of a key, the honest parties that have it sign among themselves.
    fn probe_the_key(&mut self) -> Result<(), Fault> {
        let Record {
            phases, profile, ..
        } = &self.record;
        let is_in_doubt = phases
            .iter()
            .any(|phase| phase.task.slot().is_none() && phase.is_attacked);
        if !is_in_doubt || profile.algorithm().is_none() || self.record.has_crash() {
            return Ok(());
        }
        let suite = &self.plan.setting.suite;
        let holders = self.record.key_holders().iter().collect_vec();
        // Each party is in one of the first sets.
        let threshold = self.plan.parties.committee.threshold();
        let runs = holders.windows(threshold).step_by(threshold).map(Vec::from);
        let sets = runs
            .chain(holders.windows(threshold).next_back().map(Vec::from))
            .chain(holders.iter().copied().combinations(threshold));
        for (index, signers) in sets.unique().take(MAX_PROBES).enumerate() {
            let text = format!("Can this key sign? {index}");
            let scalars = suite.message(
                &vec![Attribute::Text(text.clone()); suite.attributes()],
                &[],
            );
            let slot = Slot {
                ssid: (0..)
                    .find(|&ssid| !self.has_used(ssid))
                    .expect("there is no end of them"),
                signers: signers.iter().map(|party| party.number().into()).collect(),
            };
            let task = Task::Sign(
                slot,
                Statement {
                    scalars: scalars.expect("every scheme signs text"),
                    bytes: text.into(),
                },
            );
            let asked = signers.into_iter().collect();
            self.presign_for(&task, asked)?;
            self.begin(task, Origin::Probe, asked)?;
            self.settle()?;
        }
        Ok(())
    }

    fn begin(&mut self, task: Task, origin: Origin, asked: PartySet) -> Result<(), Fault> {
        let phases = &mut self.record.phases;
        let overlaps = phases
            .iter_mut()
            .filter(|phase| !phase.is_settled)
            .map(|phase| phase.overlaps = true)
            .count()
            > 0;
        let has_strangers = self.programs.corrupt.is_some()
            && self
                .plan
                .parties
                .corrupt
                .iter()
                .any(|party| task.concerns(party));
        let phase = Some(phases.len());
        phases.push(Phase {
            task: task.clone(),
            origin,
            start: self.round,
            is_settled: false,
            asked,
            endings: ByParty::new(),
            is_declined: false,
            overlaps,
            is_attacked: has_strangers,
        });
        let corrupt = self
            .plan
            .parties
            .corrupt
            .iter()
            .filter(|&party| task.concerns(party));
        self.note(
            phase,
            Happening::Asked(asked.iter().chain(corrupt).collect()),
        );
        for party in asked.iter() {
            if task != Task::Keygen && self.record.key(party).is_none() {
                self.end(phase, party, Ending::Ignored(Refusal::NoSetup));
                continue;
            }
            let mut answer = self
                .honest
                .get_mut(&party)
                .expect("it is honest")
                .tell(&task.line());
            // No peer can have had a hand in the answer to `keygen`.
            if let Some(trouble) = answer.trouble.take_if(|_| task == Task::Keygen) {
                return Err(trouble.into());
            }
            self.record
                .phases
                .last_mut()
                .expect("it has begun")
                .is_declined |= answer.declines();
            self.digest(party, answer, phase)?;
        }
        self.adversary.ask(&mut self.record)
    }

    /// Runs rounds until there is nothing more to wait for.
    fn settle(&mut self) -> Result<(), Fault> {
        let (mut idle, mut was_lively) = (0, false);
        for _ in 0..MAX_ROUNDS {
            let is_waiting = |copy: &Instance| {
                copy.is_running()
                    && self
                        .record
                        .phases
                        .iter()
                        .any(|phase| phase.is_open_for(copy.party) && !phase.is_settled)
            };
            let is_answered = !self.honest.values().any(is_waiting);
            let is_quiet = !was_lively
                && !self.adversary.is_busy()
                && self.honest.values().all(|copy| copy.outbox.is_empty());
            if idle >= PATIENCE || is_answered && is_quiet {
                break;
            }
            was_lively = self.play_a_round()?;
            idle = if was_lively && !is_answered {
                0
            } else {
                idle + 1
            };
        }
        for index in 0..self.record.phases.len() {
            let phase = &mut self.record.phases[index];
            phase.is_settled = true;
            // A program need not say that its presignature is ready.
            if let Task::Presign(_) = phase.task {
                self.end_all(index, Ending::Presignature);
            }
        }
        Ok(())
    }

    fn give_up_waiting(&mut self) {
        (0..self.record.phases.len()).for_each(|phase| self.end_all(phase, Ending::Pending));
    }

    /// Returns whether a message was sent.
    fn play_a_round(&mut self) -> Result<bool, Fault> {
        let mut messages = self
            .honest
            .values_mut()
            .flat_map(|copy| copy.outbox.drain(..))
            .collect_vec();
        let corrupt = self
            .adversary
            .speak(self.round, &messages, &mut self.record);
        messages.extend(corrupt);
        let latest = Some(self.record.phases.len() - 1);
        messages
            .iter()
            .for_each(|message| self.note(latest, Happening::Sent(message.clone())));
        for party in self.plan.parties.honest().iter() {
            let answer = self
                .honest
                .get_mut(&party)
                .expect("it is honest")
                .hear(&messages);
            self.digest(party, answer, None)?;
        }
        self.adversary
            .hear(self.round, &messages, &mut self.record)?;
        self.round += 1;
        Ok(!messages.is_empty())
    }

    /// Records what an honest party has said. `asked` is the phase whose request it answers, if it does.
    fn digest(
        &mut self,
        party: PartyId,
        answer: Answer,
        asked: Option<usize>,
    ) -> Result<(), Fault> {
        for output in answer.outputs {
            let open = |fits: &dyn Fn(&Task) -> bool| {
                let open = self
                    .record
                    .phases
                    .iter()
                    .positions(|phase| phase.is_open_for(party) && fits(&phase.task));
                open.min_by_key(|&phase| self.record.phases[phase].is_settled)
            };
            let has_ssid = |task: &Task, ssid: Option<u64>| {
                task.slot().map(|slot| slot.ssid) == ssid.map(i128::from)
            };
            let (phase, ending) = match output {
                Output::Key { public_key } => {
                    (open(&|task| has_ssid(task, None)), Ending::Key(public_key))
                }
                Output::Presignature { ssid } => (
                    open(&|task| has_ssid(task, Some(ssid)) && task.statement().is_none()),
                    Ending::Presignature,
                ),
                Output::Signature { ssid, signature } => {
                    let phase =
                        open(&|task| has_ssid(task, Some(ssid)) && task.statement().is_some());
                    let statement =
                        phase.and_then(|phase| self.record.phases[phase].task.statement().cloned());
                    let signed = match statement.zip(self.record.key(party).map(Vec::from)) {
                        Some((statement, key)) => self.verified(&key, &statement, signature)?,
                        None => Signed {
                            bytes: signature,
                            valid: None,
                        },
                    };
                    (phase, Ending::Signature(signed))
                }
                Output::Ignored { reason } if asked > Some(0) => (
                    asked,
                    Ending::Ignored(serde_json::from_value(reason).unwrap_or(Refusal::Unspecified)),
                ),
                Output::Abort {
                    ssid,
                    reason,
                    culprit,
                } => {
                    let reason = reason.map(|reason| reason.chars().take(LONGEST_REASON).collect());
                    let culprit =
                        culprit.and_then(|number| self.plan.parties.committee.member(number));
                    (
                        open(&|task| has_ssid(task, ssid)),
                        Ending::Abort { reason, culprit },
                    )
                }
                Output::Secret { name, bytes } => {
                    self.note(
                        Some(self.record.phases.len() - 1),
                        Happening::Secret { party, name, bytes },
                    );
                    continue;
                }
                Output::Ignored { .. } | Output::Verdict { .. } => continue,
            };
            self.end(phase, party, ending);
        }
        match answer.trouble {
            Some(Trouble::Fault(fault)) if !self.record.is_attacked() => return Err(fault),
            Some(trouble) => {
                let phase = self
                    .record
                    .phases
                    .iter()
                    .rposition(|phase| phase.is_open_for(party));
                self.end(phase, party, Ending::Crash(as_crash(trouble)));
            }
            None => {}
        }
        Ok(())
    }

    fn verified(
        &mut self,
        key: &[u8],
        statement: &Statement,
        bytes: Vec<u8>,
    ) -> Result<Signed, Fault> {
        let Plan {
            setting, parties, ..
        } = self.plan;
        let valid = match self.record.profile.algorithm().unwrap_or_default() {
            Algorithm::Own => {
                let start = || {
                    Instance::start(
                        self.programs.honest,
                        setting,
                        parties.first_honest(),
                        self.plan.tape().at("verifier").bytes(),
                    )
                };
                let running = self.verifier.take().filter(Instance::is_running);
                Some(
                    self.verifier
                        .insert(running.map_or_else(start, Ok)?)
                        .verify(key, &statement.bytes, &bytes)?,
                )
            }
            algorithm => algorithm.verifies(&setting.suite, key, statement, &bytes),
        };
        Ok(Signed { bytes, valid })
    }

    fn end_all(&mut self, phase: usize, ending: Ending) {
        let open = |party: &PartyId| self.record.phases[phase].is_open_for(*party);
        for party in self.plan.parties.honest().iter().filter(open).collect_vec() {
            self.end(Some(phase), party, ending.clone());
        }
    }

    fn end(&mut self, phase: Option<usize>, party: PartyId, ending: Ending) {
        if let Some(phase) = phase {
            self.record.phases[phase]
                .endings
                .entry(party)
                .or_insert(self.record.events.len());
        }
        self.note(phase, Happening::Ended(party, ending));
    }

    fn note(&mut self, phase: Option<usize>, what: Happening) {
        self.record.events.push(Event {
            round: self.round,
            phase,
            what,
        });
    }
}
