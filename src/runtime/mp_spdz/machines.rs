//! The virtual machines of one run, as child processes.

use super::{
    complaints,
    installation::{Compiled, hang},
    route::Routes,
    statistics::Statistics,
};
use crate::{
    protocols::{
        interfaces::{ByEnd, End, Stage, Usage},
        seedgen::mp_spdz::{CHECK_FAILURE, MAC_FAILURE, TIMED_STAGES},
    },
    runtime::{process::Program, reactor::reactor},
    uc::{Doing, Fault},
};
use std::{collections::BTreeMap, time::Duration};
use tokio::{task::JoinSet, time::timeout};

/// A line holds at most one vector of the batch.
const LINE_LIMIT: u64 = 1 << 30;
/// How long a machine has to say that it caught its peer, once that peer has died.
const LAST_WORDS: Duration = Duration::from_secs(1);

pub struct Machines {
    // Declared first, so that the children end before their folder goes.
    running: BTreeMap<End, Program>,
    routes: Routes,
    calls: usize,
    compiled: Compiled,
}

impl Machines {
    /// The machines start at their first call.
    pub fn new(compiled: Compiled, routes: Routes) -> Self {
        Self {
            running: BTreeMap::new(),
            routes,
            calls: 0,
            compiled,
        }
    }

    /// A machine that an abort leaves without a call is ended.
    pub fn call(&mut self, mut inputs: ByEnd) -> Result<ByEnd, Fault> {
        // A machine whose other end is on this host and has stopped would wait for ever.
        let silent = |end: &End| self.routes.contains_key(end) && !inputs.contains_key(end);
        let stranded: Vec<End> = inputs
            .keys()
            .copied()
            .filter(|end| silent(&end.opposite()))
            .collect();
        inputs.retain(|end, _| !stranded.contains(end));

        self.calls += 1;
        let mut idle = std::mem::take(&mut self.running);
        let mut work = Vec::new();
        for (end, input) in inputs {
            let program = match idle.remove(&end) {
                Some(program) => program,
                None => self.compiled.start(end.me, end.peer, &self.routes[&end])?,
            };
            work.push((end, program, input));
        }

        // Every call is made before any is waited for, since each machine waits for its peer.
        let limit = self.compiled.timeout;
        reactor().block_on(async {
            let mut tasks = JoinSet::new();
            for (end, mut program, input) in work {
                tasks.spawn(async move {
                    let reply = timeout(limit, converse(&mut program, &input)).await;
                    let reply = reply.unwrap_or_else(|_| Err(hang(&program, limit)));
                    (end, program, reply)
                });
            }
            let mut replies = ByEnd::new();
            let mut faults = Vec::new();
            let patience = |faults: &[(End, Fault)]| {
                if faults.is_empty() {
                    2 * limit
                } else {
                    LAST_WORDS
                }
            };
            while let Ok(Some(done)) = timeout(patience(&faults), tasks.join_next()).await {
                let (end, program, reply) = done.doing("a task failed")?;
                let has_unwound = reply.is_err() && complaints::has_unwound(&program.stderr());
                self.running.insert(end, program);
                match reply {
                    Ok(reply) => drop(replies.insert(end, reply)),
                    Err(_) if self.routes[&end].is_tampered && has_unwound => {
                        drop(replies.insert(end, CHECK_FAILURE.into()))
                    }
                    // Its party takes the peer for silent.
                    Err(_) if self.routes[&end].is_tampered => {}
                    Err(fault) => faults.push((end, fault)),
                }
                // A machine that stops over a failed check takes its peer's with it.
                let has_caught = |end: End| {
                    replies
                        .get(&end)
                        .is_some_and(|reply| [MAC_FAILURE, CHECK_FAILURE].contains(&&reply[..]))
                };
                faults.retain(|(end, _)| !has_caught(end.opposite()));
            }
            tasks.shutdown().await;
            faults
                .into_iter()
                .next()
                .map_or(Ok(replies), |(_, fault)| Err(fault))
        })
    }

    /// After the programs' last call: waits for the machines to exit, and says what they sent.
    pub fn finish(&mut self) -> Result<Option<Vec<Usage>>, Fault> {
        if self.calls < self.compiled.calls {
            return Ok(None);
        }
        let limit = self.compiled.timeout;
        let mut usage = Vec::new();
        for (end, mut program) in std::mem::take(&mut self.running) {
            let exit = async {
                while program.line(LINE_LIMIT).await.is_some() {}
                program.status().await
            };
            let status = reactor().block_on(async { timeout(limit, exit).await });
            let is_tampered = self.routes[&end].is_tampered;
            let succeeded = match status {
                Err(_) if !is_tampered => return Err(hang(&program, limit)),
                status => status.ok().flatten().is_some_and(|status| status.success()),
            };
            let stderr = program.stderr();
            if !succeeded && (is_tampered || complaints::failed_check(&stderr).is_some()) {
                continue;
            }

            let statistics = Statistics::parse(&stderr)
                .ok_or_else(|| program.fault("did not report its traffic; use a newer MP-SPDZ"))?;
            let timed = TIMED_STAGES.into_iter().zip(statistics.timers);
            usage.push(Usage {
                party: end.me,
                stages: timed
                    .chain([(Stage::Pairing, statistics.untimed())])
                    .collect(),
                preprocessing: statistics.preprocessing(),
                warning: complaints::warning(&stderr),
            });
        }
        Ok(Some(usage))
    }
}

/// Feeds a machine, and collects its `out` lines up to `end`.
async fn converse(program: &mut Program, input: &[u8]) -> Result<Vec<u8>, Fault> {
    program.send(input).await;
    let mut reply = Vec::new();
    while let Some(line) = program.line(LINE_LIMIT).await {
        if line == "end" {
            return Ok(reply);
        } else if let Some(values) = line.strip_prefix("out") {
            reply.extend(values.as_bytes());
        }
    }
    program.status().await;
    let stderr = program.stderr();
    match complaints::failed_check(&stderr) {
        Some(reply) => Ok(reply.into()),
        None => Err(program.ended(complaints::remedy(&stderr)).await),
    }
}
