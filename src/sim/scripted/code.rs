//! A protocol and a simulator in Rhai.

use super::{
    journal::Journal,
    party::{self, Seat},
    simulator::{self, Simulator},
    source::{Failure, Part, Pool, Source},
    values::decode,
};
use crate::{
    crypto::fields::Encoded,
    model::{
        Abort, Party, Session,
        inner::{Code, Task},
    },
    runtime::panics::fail,
    uc::PartySet,
};
use rhai::{Dynamic, EvalAltResult};
use std::sync::Arc;

thread_local! {
    static POOL: Pool = const {
        Pool::new(|engine, _| {
            party::register(engine);
            simulator::register(engine);
        })
    };
}

pub struct ScriptedCode {
    pub protocol: Arc<Source>,
    pub simulator: Arc<Source>,
    /// `None` if any party may be corrupt.
    pub corruptible: Option<PartySet>,
}

/// Calls a function with the party and `argument`.
async fn run(seat: &Seat, part: Part, argument: Dynamic) -> Result<Dynamic, Abort> {
    let call = |deadline| {
        let arguments = vec![Dynamic::from(seat.clone()), argument.clone()];
        POOL.with(|pool| {
            seat.journal
                .source
                .call(pool, deadline, part.signature(), arguments)
        })
    };
    seat.journal.run(call).await
}

impl Code for ScriptedCode {
    fn tolerates(&self, _: &Session, corrupt: PartySet) -> bool {
        self.corruptible
            .is_none_or(|corruptible| corrupt.minus(corruptible).is_empty())
    }

    fn party(&self, party: Party, input: Encoded) -> Task<Encoded> {
        let seat = Seat {
            party,
            journal: Journal::new(&self.protocol),
        };
        Box::pin(async move {
            let output = run(
                &seat,
                Part::Protocol,
                decode(&input).expect("a box has accepted it"),
            )
            .await?;
            Ok(seat.outgoing(&output).unwrap_or_else(|cause| {
                let source = &seat.journal.source;
                let line = source.last_line(Part::Protocol.signature());
                fail(source.describe(Failure { line, cause }))
            }))
        })
    }

    fn simulate(&self, party: Party) -> Task<()> {
        let simulator = Simulator(Seat {
            party,
            journal: Journal::new(&self.simulator),
        });
        Box::pin(async move {
            simulator.give_empty_inputs();
            run(
                &simulator.0,
                Part::Simulator,
                Dynamic::from(simulator.clone()),
            )
            .await
            .map(drop)?;
            // The box needs the corrupt inputs by now. If one is missing, the error is to name a line.
            let Simulator(Seat { party, journal }) = simulator;
            let seat = Seat {
                party,
                journal: Journal::new(&journal.source),
            };
            let at_its_end = |error: Box<EvalAltResult>| Failure {
                line: journal.source.last_line(Part::Simulator.signature()),
                cause: error.to_string(),
            };
            seat.journal
                .run(|_| seat.pause().map_err(at_its_end))
                .await
                .map(drop)
        })
    }
}
