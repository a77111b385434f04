//! Times the work of alternating moduli on one thread, each right after its yardstick.

use super::{
    chart::Chart,
    column::{Column, Unit},
    layout::Layout,
    record::Record,
    support::timed,
};
use crate::{
    crypto::{
        dpf::{Prg, kernel::encrypt_in_bulk},
        planes::{Bits, Trits, Vector},
    },
    model::{
        Abort, Coins, Data,
        inner::{decode_own, encode},
    },
    protocols::moduli::{
        circuits::{Function, PUBLIC, SEED, WIDTH},
        dealer::{Dealer, Stock},
        gates::{Clear, Opening, alone},
        modulus::{Digits, Modulus},
        oprf::{Client, Masking, Server, hashed, invertible},
        shared::{Link, Shared},
    },
    uc::Tape,
};
use itertools::{Itertools, izip};
use serde::Serialize;
use std::hint::black_box;

/// Of each piece of work.
pub const RUNS: usize = 2000;

#[derive(Clone, Copy, Serialize, clap::ValueEnum)]
#[serde(rename_all = "kebab-case")]
pub enum Work {
    /// The weak PRF, beside one AES block
    Wprf,
    /// The PRG, beside one AES block
    Prg,
    /// One party's arithmetic for the shared weak PRF, beside the weak PRF
    SharedWprf,
    /// Both sides of a query under protocol 1, with hashing and codecs, beside the peer
    Oprf1,
    /// Likewise under protocol 2
    Oprf2,
}

#[derive(Serialize)]
pub struct Timing {
    work: Work,
    ns_own: f64,
    yardstick: Option<&'static str>,
    ns_yardstick: Option<f64>,
    /// Only the OPRF's outputs are compared with others here.
    checked: Option<bool>,
}

/// The mean nanoseconds of `work` on one of the inputs.
fn each<I, O>(inputs: Vec<I>, mut work: impl FnMut(I) -> O) -> f64 {
    let count = inputs.len() as f64;
    timed(|| {
        inputs
            .into_iter()
            .for_each(|input| drop(black_box(work(input))))
    })
    .1
    .as_nanos() as f64
        / count
}

/// As if the other party's shares were zero.
struct Echo;

impl Link for Echo {
    async fn open<M: Modulus, const N: usize>(
        &mut self,
        _: Opening,
        own: [Vector<M>; N],
    ) -> Result<[Vector<M>; N], Abort> {
        Ok(black_box(own))
    }
}

fn weak_prf(key: Bits, input: Bits) -> Trits {
    alone(PUBLIC.weak.at(&mut Clear::default(), key, input))
}

/// `ns_peer` is for one query of another OPRF.
pub fn time(work: Work, ns_peer: Option<f64>, tape: &Tape) -> Timing {
    const BLOCKS: usize = 1024;
    let rng = &mut tape.rng();
    let (key, mut random) = (invertible(Bits::random(WIDTH, rng)), |len| {
        (0..RUNS).map(|_| Bits::random(len, rng)).collect_vec()
    });
    let (cipher, mut blocks) = (Prg::new([[0; 16]; 5]), vec![[0; 16]; BLOCKS]);
    let mut aes = || {
        Some(
            each(vec![(); RUNS], |()| {
                encrypt_in_bulk(&cipher, black_box(&mut blocks))
            }) / BLOCKS as f64,
        )
    };
    // This also expands the matrices before any clock runs.
    let mut clear = || each(random(WIDTH), |input| weak_prf(black_box(key), input));
    clear();

    let (yardstick, ns_yardstick, (ns_own, checked)) = match work {
        Work::Wprf => ("an AES block", aes(), (clear(), None)),
        Work::Prg => (
            "an AES block",
            aes(),
            (
                each(random(SEED), |seed| {
                    alone(PUBLIC.prg.at(&mut Clear::default(), [seed]))
                }),
                None,
            ),
        ),
        Work::SharedWprf => {
            let stock = |run: u64| {
                Stock(Dealer::deal(Function::Wprf, Coins::new(&tape.numbered(&run)))[0].clone())
            };
            let (stocks, ns_clear) = ((0..RUNS as u64).map(stock).collect_vec(), clear());
            let party = |(supply, input)| {
                alone(PUBLIC.weak.at(
                    &mut Shared {
                        is_first: true,
                        supply,
                        link: Echo,
                    },
                    key,
                    input,
                ))
            };
            (
                "the weak PRF",
                Some(ns_clear),
                (each(izip!(stocks, random(WIDTH)).collect(), party), None),
            )
        }
        Work::Oprf1 => ("the peer", ns_peer, oprf(Masking::Added, key, tape)),
        Work::Oprf2 => ("the peer", ns_peer, oprf(Masking::Multiplied, key, tape)),
    };
    Timing {
        work,
        ns_own,
        yardstick: ns_yardstick.and(Some(yardstick)),
        ns_yardstick,
        checked,
    }
}

/// A message as its recipient has it.
fn sent<M: Data>(message: &M) -> M {
    decode_own(black_box(&encode(message)))
}

fn oprf(masking: Masking, key: Bits, tape: &Tape) -> (f64, Option<bool>) {
    let rng = &mut tape.at("dealer").rng();
    let key_mask = masking.key_mask(rng);
    let server = Server::new(masking, key, key_mask);
    let client = Client {
        masking,
        masked_key: server.masked_key,
    };
    let query = |number: usize| {
        let mut stocks: [Digits; 2] = Default::default();
        masking.deal(key_mask, &mut stocks, rng);
        (
            number.to_be_bytes(),
            masking.ticket(&mut stocks[0], true),
            masking.ticket(&mut stocks[1], false),
        )
    };
    let mut outputs = Vec::with_capacity(RUNS);
    let ns = each(
        (0..RUNS).map(query).collect(),
        |(input, servers, clients)| {
            let (query, hint) = client.ask(clients, hashed(&input));
            outputs.push(hint.finish(&sent(&server.answer(servers, &sent(&query)))));
        },
    );
    let right = (0..RUNS).map(|number| weak_prf(key, hashed(&number.to_be_bytes())));
    (ns, Some(right.eq(outputs)))
}

pub struct Timings;

impl Layout for Timings {
    fn columns(&self) -> Vec<Column> {
        Column::all(&[
            ("work", "work", Unit::Setting),
            ("µs", "ns_own", Unit::Nanoseconds),
            ("yardstick", "yardstick", Unit::Plain),
            ("times as long", "ratio_slower", Unit::Ratio),
            ("times as fast", "ratio_faster", Unit::Ratio),
            ("outputs", "checked", Unit::Verdict),
        ])
    }

    fn svg(&self, records: &[Record]) -> String {
        let columns = self.columns();
        let chart = Chart::new(&columns, records);
        chart.svg("Alternating moduli", vec![chart.curve("work", &columns[1])])
    }

    fn settle(&self, record: &mut Record) {
        let time = |key| record.get(key)?.as_f64();
        if let Some((own, yardstick)) = time("ns_own").zip(time("ns_yardstick")) {
            let is_an_oprf = record["checked"].is_boolean();
            let (key, ratio) = if is_an_oprf {
                ("ratio_faster", yardstick / own)
            } else {
                ("ratio_slower", own / yardstick)
            };
            record.insert(key.into(), ratio.into());
        }
    }
}
