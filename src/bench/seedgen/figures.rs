//! `tbbs seedgen --svg`.

use super::run::Run;
use crate::{
    bench::plot::{self, Axis, Panel, Parameters, Scale, Series},
    sim::terms::name_of,
};

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Figure {
    /// Bytes sent, by N and by n
    Traffic,
    /// Presignatures and seeds, by n: the paper's figure 7
    Storage,
    /// Bytes sent in all, by the number of signatures
    BreakEven,
    /// Modelled and measured seconds, by N, latency and bandwidth
    Time,
}

/// The places of some of [`parameters`].
const SLOTS: usize = 0;
const COMMITTEE: [usize; 2] = [1, 2];
const PRESET: usize = 3;
const LATENCY: usize = 4;
const BANDWIDTH: usize = 5;
const TRANSPORT: usize = 6;

fn parameters(run: &Run) -> Vec<String> {
    vec![
        format!("N = {}", run.slots),
        format!("n = {}", run.parties),
        format!("t = {}", run.threshold),
        name_of(&run.preset),
        run.latency_seconds
            .map_or(String::new(), |seconds| format!("{} ms", seconds * 1e3)),
        run.bandwidth_bits_per_second
            .map_or(String::new(), |rate| format!("{} Mbit/s", rate / 1e6)),
        run.transport.clone(),
        name_of(&run.scheme),
        format!("c = {}", run.c),
        format!("τ = {}", run.tau),
    ]
}

struct Sweep<'a> {
    runs: &'a [Run],
    parameters: Parameters,
}

/// One value of a run, and where it comes from.
struct Reading {
    source: String,
    is_estimate: bool,
    value: Option<f64>,
}

impl Reading {
    fn of_the_paper(what: &str, value: Option<u64>) -> Self {
        Self {
            source: format!("The paper's formula: {what}"),
            is_estimate: true,
            value: value.map(|value| value as f64),
        }
    }

    fn ours(source: String, value: Option<u64>) -> Self {
        Self {
            source,
            is_estimate: false,
            value: value.map(|value| value as f64),
        }
    }
}

fn traffic(run: &Run) -> [Reading; 2] {
    [
        Reading::of_the_paper(
            &format!("estimated, uniform noise; {}", run.estimate_security),
            Some(run.estimate_bytes),
        ),
        Reading::ours(
            format!("{}: measured; {}", run.backend_name(), run.security),
            run.most_sent(),
        ),
    ]
}

impl Sweep<'_> {
    /// `along` has the parameters that the x axis shows.
    fn series(&self, index: usize, reading: &Reading, along: &[usize]) -> Series {
        // A formula knows neither the kind of noise nor the network.
        let blind_to: &[usize] = if reading.source.starts_with("The paper") {
            &[PRESET, LATENCY, BANDWIDTH, TRANSPORT]
        } else {
            &[]
        };
        let apart = self.parameters.apart(index, &[along, blind_to].concat());
        let name = if apart.is_empty() {
            reading.source.clone()
        } else {
            format!("{}; {apart}", reading.source)
        };
        Series {
            name,
            is_estimate: reading.is_estimate,
        }
    }

    fn panel(
        &self,
        (x, along, at): Along,
        y: Axis,
        readings: impl Fn(&Run) -> [Reading; 2],
    ) -> Panel {
        let points = self.runs.iter().enumerate().flat_map(|(index, run)| {
            readings(run).into_iter().filter_map(move |reading| {
                Some((
                    self.series(index, &reading, along),
                    at(run)?,
                    reading.value?,
                ))
            })
        });
        Panel::new(x, y, points)
    }

    fn break_even(&self) -> Panel {
        let mut points = Vec::new();
        for (index, run) in self.runs.iter().enumerate() {
            let mut line = |series: Series, setup: f64, each: u64| {
                let counts =
                    (0..=64).map(|step| (run.slots as f64).powf(f64::from(step) / 64.0).round());
                points.extend(
                    counts.map(|count| (series.clone(), count as u64, setup + count * each as f64)),
                );
            };
            for reading in traffic(run) {
                if let Some(setup) = reading.value {
                    line(
                        self.series(index, &reading, &[]),
                        setup,
                        run.bytes_per_signature.unwrap_or(0),
                    );
                }
            }
            for rival in run.break_even.iter().map(|break_even| &break_even.against) {
                let name = format!(
                    "{}: interactive; {}-of-{}",
                    rival.name, run.threshold, run.parties
                );
                line(
                    Series {
                        name,
                        is_estimate: false,
                    },
                    rival.setup_bytes as f64,
                    rival.bytes_per_signature,
                );
            }
        }
        Panel::new(
            Axis::new("signatures", Scale::Log10),
            Axis::new("sent in all", Scale::Bytes),
            points,
        )
    }
}

/// An x axis, the parameters that it shows, and a run's place on it.
type Along = (Axis, &'static [usize], fn(&Run) -> Option<u64>);

impl Figure {
    pub fn svg(self, runs: &[Run]) -> String {
        let sweep = Sweep {
            runs,
            parameters: Parameters::new(runs.iter().map(parameters)),
        };
        let by_slots: Along = (Axis::new("N", Scale::Log2), &[SLOTS], |run| {
            Some(run.slots as u64)
        });
        let by_parties: Along = (Axis::new("n", Scale::Count), &COMMITTEE, |run| {
            Some(run.parties as u64)
        });
        let by_latency: Along = (Axis::new("latency, ms", Scale::Count), &[LATENCY], |run| {
            Some((run.latency_seconds? * 1e3).round() as u64)
        });
        let by_bandwidth: Along = (Axis::new("Mbit/s", Scale::Log10), &[BANDWIDTH], |run| {
            Some((run.bandwidth_bits_per_second? / 1e6) as u64)
        });
        let size =
            |what: &'static str, ours: fn(&Run) -> Option<u64>, theirs: fn(&Run) -> Option<u64>| {
                let readings = move |run: &Run| {
                    [
                        Reading::of_the_paper("estimated", theirs(run)),
                        Reading::ours("tbbs: computed".into(), ours(run)),
                    ]
                };
                sweep.panel(by_parties.clone(), Axis::new(what, Scale::Bytes), readings)
            };
        let seconds = |run: &Run| {
            [
                Reading {
                    source: format!("{}: modelled", run.backend_name()),
                    is_estimate: true,
                    value: run.seconds_modelled,
                },
                Reading {
                    source: format!("{}: measured on one host", run.backend_name()),
                    is_estimate: false,
                    value: run.seconds_generation,
                },
            ]
        };
        let (title, panels) = match self {
            Self::Traffic => (
                "Bytes sent by a party in key and seed generation",
                [by_slots, by_parties.clone()]
                    .map(|along| sweep.panel(along, Axis::new("sent", Scale::Bytes), traffic))
                    .into(),
            ),
            Self::Storage => (
                "What a party stores",
                vec![
                    size(
                        "presignatures",
                        |run| run.storage_bytes,
                        |run| run.estimate_storage_bytes,
                    ),
                    size("seeds", |run| run.seed_bytes, |run| run.estimate_seed_bytes),
                ],
            ),
            Self::BreakEven => (
                "Bytes sent by a party, setup included",
                vec![sweep.break_even()],
            ),
            Self::Time => (
                "Time of key and seed generation",
                [by_slots, by_latency, by_bandwidth]
                    .map(|along| sweep.panel(along, Axis::new("seconds", Scale::Linear), seconds))
                    .into(),
            ),
        };
        let notes = runs
            .iter()
            .map(|run| format!("PCG parameters: {}", run.pcg_security))
            .collect();
        plot::svg(
            &format!("{title} ({})", sweep.parameters.fixed()),
            panels,
            &notes,
        )
    }
}
