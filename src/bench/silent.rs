//! Times both parties of silent OT in one process, from the 128 base OTs to the pads.

use super::{
    chart::Chart,
    column::{Column, Unit},
    layout::Layout,
    record::Record,
    support::timed,
};
use crate::{
    crypto::{
        codec::decode_with,
        dpf::{random_block, random_bytes},
        fields::Fields,
        hash::Oracle,
        ot::{
            extension::{self, WIDTH},
            random::{Chosen, Offered, flipped, flips},
            softspoken::{self, Batch, Challenge, Chooser},
        },
        silent::{Code, Forest, Params, Receiver, Security, Sender, Spike},
    },
    runtime::process::peak_memory,
    uc::Tape,
};
use serde::Serialize;
use zeroize::Zeroizing;

#[derive(Serialize)]
pub struct Timing {
    transfers: usize,
    security: Security,
    seconds: f64,
    /// Those of the other implementation, right before.
    seconds_peer: Option<f64>,
    /// Of this process so far.
    peak_memory_bytes: Option<u64>,
    checked: bool,
}

pub fn time(
    transfers: usize,
    security: Security,
    seconds_peer: Option<f64>,
    tape: &Tape,
) -> Timing {
    let mut rng = tape.at("base OTs").rng();
    let base: Offered = (0..WIDTH)
        .map(|_| [(); 2].map(|()| random_block(&mut rng)))
        .collect();
    let ((offered, chosen, passes), time) =
        timed(|| run(Params::new(transfers), security, &base, tape));
    let fits = |ot: usize| offered[ot][usize::from(chosen.choices[ot])] == chosen.pads[ot];
    Timing {
        transfers,
        security,
        seconds: time.as_secs_f64(),
        seconds_peer,
        peak_memory_bytes: peak_memory().map(|peak| peak.own),
        checked: passes && (0..transfers).all(fits),
    }
}

/// A message as its recipient has it.
fn sent<M: Fields>(message: &M) -> M {
    decode_with(&message.encoded().bytes, |reader| message.read_like(reader))
        .expect("a message has its own shape")
}

/// Both ends, and whether every check has passed.
fn run(params: Params, security: Security, base: &Offered, tape: &Tape) -> (Offered, Chosen, bool) {
    let (shape, mut rng) = (params.shape(), tape.at("parties").rng());
    let [trees, rows, context] = ["trees", "rows", "silent"].map(Oracle::new);
    let batch = Batch {
        count: shape.transfers(),
        trees,
        rows,
        coefficients: extension::independent_coefficients,
    };
    let (u, digits) = (
        (0..batch.length())
            .map(|_| random_block(&mut rng))
            .collect(),
        random_bytes(&mut rng),
    );
    let (chooser, columns) = Chooser::new(&batch, base, Zeroizing::new(u), &mut rng, |_, _| ());
    let base = Chosen::of(base, &softspoken::base_choices(&digits));
    let (sender, is_consistent) =
        softspoken::Sender::new(&batch, &digits, &base.pads, &sent(&columns));
    let challenge = Challenge {
        seed: random_bytes(&mut rng),
    };
    let is_accepted = sender.accepts(
        &batch,
        &challenge,
        &sent(&chooser.respond(&batch, &challenge)),
    );

    let (own, positions) = (chooser.ots(&batch), shape.random_positions(&mut rng));
    let pads = flipped(
        &sender.ots(&batch),
        &sent(&flips(&own.choices, &shape.choices(&positions))),
    );
    let (forest, code) = (Forest::new(shape, security, &context), Code::new(params));
    // The receiver computes u while it waits, and the sender compresses while its reply is checked.
    let ((reply, delta, w), u) = rayon::join(
        || Sender::reply(&forest, &pads, &mut rng),
        || code.choices(&positions),
    );
    let receive = || {
        let (v, passes) = Receiver::of_two_messages(&forest, &sent(&reply))
            .shares(|tree| Spike::at(positions[tree]), &own.pads);
        (forest.chosen(&code, u, v), passes)
    };
    let (offered, (chosen, passes)) = rayon::join(|| forest.offered(&code, delta, w), receive);
    (offered, chosen, is_consistent && is_accepted && passes)
}

pub struct Timings;

impl Layout for Timings {
    fn columns(&self) -> Vec<Column> {
        Column::all(&[
            ("OTs", "transfers", Unit::Setting),
            ("security", "security", Unit::Setting),
            ("seconds", "seconds", Unit::Seconds),
            ("the peer's", "seconds_peer", Unit::Seconds),
            ("ratio", "ratio", Unit::Ratio),
            ("peak memory", "peak_memory_bytes", Unit::Bytes),
            ("outputs", "checked", Unit::Verdict),
        ])
    }

    fn svg(&self, records: &[Record]) -> String {
        let columns = self.columns();
        let chart = Chart::new(&columns, records);
        chart.svg("Silent OT", vec![chart.curve("transfers", &columns[2])])
    }

    fn settle(&self, record: &mut Record) {
        let seconds = |key| record.get(key)?.as_f64();
        let ratio = seconds("seconds")
            .zip(seconds("seconds_peer"))
            .map(|(own, peers)| own / peers);
        record.insert("ratio".into(), ratio.into());
    }
}
