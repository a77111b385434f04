//! A run, as the reports take it.

use super::{
    run::record::{Ended, Ending, Origin, Phase, Record},
    scenario::{
        file::ENGINE,
        plan::{Step, Task},
    },
    story,
    trial::Trial,
    verifier::{Algorithm, Statement},
};
use crate::{
    crypto::codec::in_hex,
    protocols::interfaces::AbortReason,
    sim::{
        account::{self, Account, SessionTraffic, Setting},
        conclusion::Conclusion,
        story::Chapter,
        terms::{Object, members, name_of},
    },
    uc::{Address, ByParty, Cost},
};
use itertools::Itertools;
use serde_json::{Value, json};
use std::collections::BTreeMap;

impl Account for Trial {
    fn conclusion(&self) -> &Conclusion {
        &self.conclusion
    }

    fn setting(&self) -> Setting<'_> {
        let (parties, seed) = (self.plan.parties, self.plan.seed);
        let corrupt = if parties.corrupt.is_empty() {
            "nobody corrupt".into()
        } else {
            format!("corrupt {}", parties.corrupt)
        };
        let scheme = self
            .record
            .profile
            .algorithm()
            .map(|algorithm| match algorithm {
                Algorithm::Bbs => format!("scheme {}", name_of(&self.file.scheme)),
                other => format!("signature {}", name_of(&other)),
            });
        let facts = [parties.committee.to_string(), corrupt, "black boxes".into()]
            .into_iter()
            .chain(scheme);
        let accepted = self.accepted.iter().map(|(violation, reason)| {
            format!(
                "Accepted {}: {}",
                name_of(&violation.check),
                reason.trim_end_matches('.')
            )
        });
        let notes = self
            .notes
            .iter()
            .cloned()
            .chain(accepted)
            .unique()
            .join(". ");
        Setting {
            name: &self.name,
            description: self.file.description.as_deref(),
            statement: self.file.statement().into(),
            seed,
            committee: parties.committee,
            corrupt: parties.corrupt,
            script: self.plan.script.as_deref(),
            facts: facts
                .chain([format!("seed {seed}"), format!("program {}", self.program)])
                .chain(
                    self.corrupt_program
                        .iter()
                        .map(|program| format!("corrupt parties run {program}")),
                )
                .collect(),
            caveat: (!notes.is_empty()).then_some(notes),
        }
    }

    fn happened(&self) -> String {
        let record = &self.record;
        let steps = record.phases.iter().filter(|phase| phase.step().is_some());
        let counts = steps
            .flat_map(|phase| record.endings(phase))
            .counts_by(|ended| ended.ending.name());
        let phrase = |(name, count): (&str, usize)| match name {
            "ok" => format!("{count} refreshed"),
            "ignored" | "pending" => format!("{count} {name}"),
            _ => format!("{count} {name}{}", if count > 1 { "s" } else { "" }),
        };
        match setup_word(record) {
            "ok" if counts.is_empty() => "setup succeeds".into(),
            "ok" => counts.into_iter().sorted().map(phrase).join(", "),
            "hang" => "a party hangs in setup".into(),
            "pending" => "setup never ends".into(),
            _ => "setup aborts".into(),
        }
    }

    /// With the keys that a result of threshold BBS+ has.
    fn details(&self) -> Object {
        let accepted = self.accepted.iter().map(|(violation, reason)| {
            members(violation)
                .into_iter()
                .chain([("reason".into(), reason[..].into())])
                .collect::<Value>()
        });
        members(json!({
            "model": "repaired",
            "scheme": self.file.scheme,
            "signature": self.record.profile.algorithm(),
            "engine": ENGINE,
            "mp_spdz": null,
            "preprocessing": "pcg",
            "flaw": null,
            "pcg": null,
            "generators": self.plan.setting.suite.generators().iter().map(in_hex).collect_vec(),
            "real": self.world_json(),
            "ideal": null,
            "sessions": [],
            "communication": self.traffic_by_session()[0].json(),
            "accepted": accepted.collect_vec(),
            "notes": self.notes,
        }))
    }

    /// A refresh and presigning count as setup, and a broadcast as one message.
    fn traffic_by_session(&self) -> Vec<SessionTraffic> {
        let stage = |phase: Option<usize>| match self.record.phases[phase.unwrap_or(0)].task {
            Task::Keygen => "keygen",
            Task::Refresh | Task::Presign(_) => "setup",
            Task::Sign(..) => "signing",
        };
        let phase = |name| {
            let messages = self
                .record
                .messages()
                .filter(|(event, _)| stage(event.phase) == name);
            let senders = messages
                .into_group_map_by(|(_, message)| message.from)
                .into_iter()
                .map(|(sender, sent)| {
                    let bytes = sent
                        .iter()
                        .map(|(_, message)| message.bytes.len() as u64)
                        .sum();
                    let rounds = sent.iter().map(|(event, _)| event.round).dedup().count() as u64;
                    (
                        Address::from(sender),
                        Cost {
                            messages: sent.len() as u64,
                            bytes,
                            rounds,
                            seconds: 0.0,
                        },
                    )
                });
            account::Phase {
                name,
                senders: senders.collect::<BTreeMap<_, _>>(),
            }
        };
        vec![SessionTraffic {
            title: None,
            phases: ["keygen", "setup", "signing"].map(phase).into(),
        }]
    }

    fn chapters(&self) -> Vec<Chapter> {
        vec![story::chapter(self)]
    }

    fn idleness(&self) -> Option<&'static str> {
        self.why_idle()
    }
}

/// What key generation has come to as a whole.
fn setup_word(record: &Record) -> &'static str {
    let names = record
        .endings(&record.phases[0])
        .map(|ended| ended.ending.name())
        .collect_vec();
    ["hang", "abort", "pending"]
        .into_iter()
        .find(|name| names.contains(name))
        .unwrap_or("ok")
}

impl Trial {
    fn world_json(&self) -> Value {
        let (record, aborts) = (&self.record, self.record.setup_aborts());
        let party = |Ended { party, ending, .. }: Ended<'_>| {
            let mut map = members(json!({ "outcome": ending.name() }));
            map.extend(members(aborts.get(&party)));
            map.extend(
                record
                    .key(party)
                    .map(|key| ("public_key".into(), hex::encode(key).into())),
            );
            map.extend(ending.words().map(|words| ("detail".into(), words.into())));
            (party, map)
        };
        let mut map = members(json!({ "setup": setup_word(record) }));
        map.extend(
            aborts
                .values()
                .next()
                .map(|abort| ("reason".into(), abort.to_string().into())),
        );
        let probes = record
            .phases
            .iter()
            .filter(|phase| phase.origin == Origin::Probe);
        map.extend(members(json!({
            "setup_by_party": record.endings(&record.phases[0]).map(party).collect::<ByParty<_>>(),
            "public_key": record.public_key().map(hex::encode),
            "steps": self.plan.steps.iter().enumerate().map(|(index, step)| self.step_json(index, step)).collect_vec(),
            "probes": probes.map(|phase| self.request_json(&phase.task, Some(phase))).collect_vec(),
        })));
        map.into()
    }

    fn step_json(&self, index: usize, step: &Step) -> Value {
        match step {
            Step::Request(request) => {
                self.request_json(&request.task, self.record.phase_of(Some(index)))
            }
            Step::Verify { statement, .. } => {
                let signed = self.record.verdicts.get(&index).and_then(Option::as_ref);
                let verdict = json!({
                    "valid": signed.map(|signed| signed.valid == Some(true)),
                    "signature": signed.map(|signed| hex::encode(&signed.bytes)),
                });
                members(verdict)
                    .into_iter()
                    .chain(statement_json(statement))
                    .collect()
            }
            Step::Restart(party) => json!({ "restart": party }),
            Step::Tick(rounds) => json!({ "tick": rounds }),
        }
    }

    fn request_json(&self, task: &Task, phase: Option<&Phase>) -> Value {
        let output = |Ended {
                          event,
                          party,
                          ending,
                          ..
                      }: Ended<'_>| {
            let mut map = members(json!({ "outcome": ending.name() }));
            map.extend(members(match ending {
                Ending::Key(key) => json!({ "public_key": hex::encode(key) }),
                Ending::Signature(signed) => json!({ "signature": hex::encode(&signed.bytes) }),
                Ending::Ignored(refusal) => json!({ "reason": refusal, "detail": refusal.to_string() }),
                Ending::Abort { .. } | Ending::Crash(_) => {
                    let reason = AbortReason::Unspecified;
                    json!({ "reason": reason, "detail": ending.words().map_or(reason.to_string(), String::from) })
                }
                Ending::Presignature | Ending::Pending => json!({}),
            }));
            map.extend(
                ending
                    .culprit()
                    .map(|culprit| ("culprit".into(), json!(culprit))),
            );
            map.insert("round".into(), self.record.reported_round(event).into());
            (party, map)
        };
        let outputs: ByParty<_> = phase
            .into_iter()
            .flat_map(|phase| self.record.endings(phase))
            .map(output)
            .collect();
        let message = task.statement().into_iter().flat_map(statement_json);
        message
            .chain([("outputs".into(), json!(outputs))])
            .collect()
    }
}

fn statement_json(Statement { scalars, bytes }: &Statement) -> Object {
    members(
        json!({ "message": scalars.scalars.iter().map(in_hex).collect_vec(), "bytes": hex::encode(bytes) }),
    )
}
