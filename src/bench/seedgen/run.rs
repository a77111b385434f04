//! One run's result, as `--json` has it. Keys that the first release lacks have defaults.

use super::estimates::{Interactive, Setting};
use crate::bench::record::{Provenance, Spread};
use crate::{
    crypto::{bbs::Scheme, pcg::Preset},
    protocols::{
        interfaces::{Stage, Traffic},
        seedgen::{Backend, MpcProtocol, OtProtocol},
    },
    runtime::{mp_spdz::Build, network::Network, relays::Relays},
    sim::terms::name_of,
    statements::bbs::terms::Engine,
    uc::{Address, Cost},
};
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, time::Duration};

const ESTIMATE_SECURITY: &str = "active";

/// `tbbs seedgen --json`.
#[derive(Serialize, Deserialize)]
pub struct Document {
    pub version: u64,
    pub runs: Vec<Run>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Run {
    pub engine: Engine,
    pub protocol: Option<MpcProtocol>,
    /// Only if it is not the default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ot: Option<OtProtocol>,
    pub transport: String,
    pub parties: usize,
    pub threshold: usize,
    pub scheme: Scheme,
    pub preset: Preset,
    pub slots: usize,
    pub c: usize,
    pub tau: usize,
    pub pcg_security: String,
    /// An estimate, for the PCG's parameters.
    pub security_bits: Option<u32>,
    /// The adversary that the measured protocol is built against.
    pub security: String,
    /// Whether anything but the estimate is filled in.
    pub measured: bool,
    /// Key and seed generation, preprocessing included.
    pub bytes_sent: BTreeMap<u8, u64>,
    /// The largest of `bytes_sent`, over N.
    pub bytes_per_presignature: Option<f64>,
    pub estimate_bytes: u64,
    pub estimate_security: String,
    /// What each party sends under `native`, exactly.
    pub predicted_bytes: Option<u64>,
    pub predicted_rounds: Option<u64>,
    pub by_party: BTreeMap<u8, PartyCosts>,
    pub seconds_generation: Option<f64>,
    pub seconds_expansion: Option<f64>,
    /// `None` if nothing was signed.
    pub signature_valid: Option<bool>,
    pub signed: Option<Signed>,
    /// Of the process that hosted the parties, and of its largest child, since they started.
    pub peak_memory_bytes: Option<[u64; 2]>,
    /// One way.
    pub latency_seconds: Option<f64>,
    pub bandwidth_bits_per_second: Option<f64>,
    /// One-way trips on the critical path.
    pub rounds: Option<u64>,
    /// Those of them that a relay has counted between MP-SPDZ's machines.
    pub rounds_relayed: Option<u64>,
    pub wire_bytes: Option<BTreeMap<u8, u64>>,
    pub seconds_modelled: Option<f64>,
    /// The part of that which is work. A simulation has it with or without a network.
    pub seconds_computing: Option<f64>,
    /// The other part, which needs no run.
    pub predicted_network_seconds: Option<f64>,
    pub seed_bytes: Option<u64>,
    pub storage_bytes: Option<u64>,
    pub estimate_seed_bytes: Option<u64>,
    pub estimate_storage_bytes: Option<u64>,
    /// What a signer sends for one signature.
    pub bytes_per_signature: Option<u64>,
    #[serde(default)]
    pub break_even: Vec<BreakEven>,
    pub mp_spdz: Option<Build>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repeats: Option<u64>,
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub spread: BTreeMap<String, Spread>,
    pub provenance: Option<Provenance>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct BreakEven {
    #[serde(flatten)]
    pub against: Interactive,
    /// From this many signatures on, presignatures have cost fewer bytes. `None` if the slots end first.
    pub signatures: Option<u64>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct PartyCosts {
    pub steps: BTreeMap<Stage, Cost>,
    /// The steps' total, split. The native engine has no preprocessing.
    pub online: Cost,
    pub preprocessing: Cost,
}

/// In hex, for another verifier.
#[derive(Clone, Serialize, Deserialize)]
pub struct Signed {
    pub public_key: String,
    pub generators: Vec<String>,
    pub message: Vec<String>,
    pub signature: String,
}

impl Run {
    /// The parameters and the estimate.
    pub fn estimated(
        setting: &Setting,
        backend: Backend,
        transport: &str,
        network: Network,
    ) -> Self {
        let (engine, protocol) = match backend {
            Backend::Native(_) => (Engine::Native, None),
            Backend::Hybrid | Backend::OverZeroTest(_) => (Engine::Hybrid, None),
            Backend::MpSpdz(protocol) => (Engine::MpSpdz, Some(protocol)),
        };
        let security = match protocol {
            Some(MpcProtocol::Semi) => "passive, plus key checks",
            _ => "active, with selective failure; no proof",
        };
        let pcg = &setting.pcg;
        let rounds = backend.ot().and_then(|ot| setting.native_rounds(ot));
        let peers = setting.committee.size() - 1;
        let mut run = Self {
            predicted_bytes: rounds
                .as_ref()
                .map(|rounds| (peers * rounds.iter().sum::<usize>()) as u64),
            predicted_rounds: rounds.map(|rounds| rounds.len() as u64),
            engine,
            protocol,
            ot: backend.ot().filter(|&ot| ot != OtProtocol::default()),
            transport: transport.into(),
            parties: setting.committee.size(),
            threshold: setting.committee.threshold(),
            scheme: setting.scheme,
            preset: pcg.preset(),
            slots: setting.slots as usize,
            c: pcg.c(),
            tau: pcg.tau(),
            pcg_security: pcg.security(),
            security_bits: Some(pcg.security_bits()),
            security: security.into(),
            measured: false,
            bytes_sent: BTreeMap::new(),
            bytes_per_presignature: None,
            estimate_bytes: setting.estimate_bytes(),
            estimate_security: ESTIMATE_SECURITY.into(),
            by_party: BTreeMap::new(),
            seconds_generation: None,
            seconds_expansion: None,
            signature_valid: None,
            signed: None,
            peak_memory_bytes: None,
            latency_seconds: None,
            bandwidth_bits_per_second: None,
            seconds_computing: None,
            predicted_network_seconds: None,
            rounds: None,
            rounds_relayed: None,
            wire_bytes: None,
            seconds_modelled: None,
            seed_bytes: setting.seed_bytes(),
            storage_bytes: setting.storage_bytes(),
            estimate_seed_bytes: Some(setting.estimate_seed_bytes()),
            estimate_storage_bytes: Some(setting.estimate_storage_bytes()),
            bytes_per_signature: Some(setting.online_bytes()),
            break_even: Vec::new(),
            mp_spdz: None,
            repeats: None,
            spread: BTreeMap::new(),
            provenance: None,
        };
        run.place_on(network);
        run
    }

    /// Under `native`, every link carries the same bytes in each round.
    fn place_on(&mut self, network: Network) {
        self.latency_seconds = network.latency.map(|latency| latency.as_secs_f64());
        self.bandwidth_bits_per_second = network.bits_per_second;
        let traffic = self
            .most_sent()
            .zip(self.rounds)
            .or(self.predicted_bytes.zip(self.predicted_rounds));
        let traffic = traffic.filter(|_| self.engine == Engine::Native && network.is_described());
        self.predicted_network_seconds = traffic.map(|(sent, rounds)| {
            let sending =
                network.transmission(sent / (self.parties as u64).saturating_sub(1).max(1));
            sending.as_secs_f64() + rounds as f64 * self.latency_seconds.unwrap_or(0.0)
        });
    }

    /// Whether its bytes have really crossed the network that it describes.
    pub fn is_delayed(&self) -> bool {
        self.transport == "tcp" || self.engine == Engine::MpSpdz
    }

    /// A saved run, modelled on this network. What `changes` leaves open stays as it was. `None` if its
    /// times include waits on the network that it had.
    pub fn remodelled(&self, changes: Network) -> Option<Self> {
        let mut run = self.clone();
        run.place_on(Network {
            latency: changes.latency.or(self
                .latency_seconds
                .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())),
            bits_per_second: changes
                .bits_per_second
                .or(self.bandwidth_bits_per_second.filter(|rate| *rate >= 1.0)),
        });
        // The first releases saved only each party's work.
        let each = self
            .by_party
            .values()
            .map(|costs| costs.steps.values().map(|cost| cost.seconds).sum());
        let (computing, waiting) = (
            self.seconds_computing.or(each.reduce(f64::max)),
            run.predicted_network_seconds?,
        );
        run.seconds_modelled = computing.map(|computing| computing + waiting);
        run.spread.remove("seconds_modelled");
        run.spread.extend(self.spread.get("seconds_computing").map(
            |&Spread { median, min, max }| {
                let [median, min, max] = [median, min, max].map(|seconds| seconds + waiting);
                ("seconds_modelled".into(), Spread { median, min, max })
            },
        ));
        (!self.is_delayed()).then_some(run)
    }

    /// By what was measured, or else by the estimate.
    pub fn compare_with(&mut self, rivals: Vec<Interactive>) {
        let ours = self.most_sent().unwrap_or(self.estimate_bytes);
        let break_even = |against: Interactive| {
            let saving = against
                .bytes_per_signature
                .saturating_sub(self.bytes_per_signature.unwrap_or(0));
            let signatures =
                (saving > 0).then(|| ours.saturating_sub(against.setup_bytes).div_ceil(saving));
            BreakEven {
                against,
                signatures: signatures.filter(|&count| count <= self.slots as u64),
            }
        };
        self.break_even = rivals.into_iter().map(break_even).collect();
    }

    /// A build with a warning is not called active.
    pub fn set_build(&mut self, build: Build) {
        if build.warning.is_some() {
            self.security = "insecure, as the warning about this MP-SPDZ says".into();
        }
        self.mp_spdz = Some(build);
    }

    pub fn add_wire_bytes(&mut self, by_party: impl IntoIterator<Item = (u8, u64)>) {
        for (party, bytes) in by_party {
            *self
                .wire_bytes
                .get_or_insert_default()
                .entry(party)
                .or_default() += bytes;
        }
    }

    pub fn add_relays(&mut self, relays: &Relays) {
        self.add_wire_bytes(
            relays
                .bytes()
                .into_iter()
                .map(|(party, bytes)| (party.number(), bytes)),
        );
    }

    /// Takes in the report of one party's process.
    pub fn merge(&mut self, own: Self) {
        let longest = |ours: &mut Option<f64>, theirs: Option<f64>| {
            *ours = ours.iter().copied().chain(theirs).reduce(f64::max)
        };
        longest(&mut self.seconds_generation, own.seconds_generation);
        longest(&mut self.seconds_expansion, own.seconds_expansion);
        longest(&mut self.seconds_modelled, own.seconds_modelled);
        self.signature_valid = self
            .signature_valid
            .into_iter()
            .chain(own.signature_valid)
            .min();
        self.signed = self.signed.take().or(own.signed);
        self.peak_memory_bytes = self.peak_memory_bytes.max(own.peak_memory_bytes);
        self.rounds = self.rounds.max(own.rounds);
        self.rounds_relayed = self.rounds_relayed.max(own.rounds_relayed);
        self.add_wire_bytes(own.wire_bytes.into_iter().flatten());
        if let Some(build) = own
            .mp_spdz
            .filter(|build| self.mp_spdz.is_none() || build.warning.is_some())
        {
            self.set_build(build);
        }
        for (party, costs) in own.by_party {
            self.add_party(party, costs);
        }
    }

    /// Such as "50 ms, 100 Mbit/s", if a network was described.
    pub fn network(&self) -> Option<String> {
        let latency = self
            .latency_seconds
            .map(|seconds| format!("{} ms", (seconds * 1e6).round() / 1e3));
        let bandwidth = self
            .bandwidth_bits_per_second
            .map(|rate| format!("{} Mbit/s", rate / 1e6));
        latency
            .into_iter()
            .chain(bandwidth)
            .reduce(|latency, bandwidth| format!("{latency}, {bandwidth}"))
    }

    pub fn add_traffic(&mut self, traffic: &Traffic) {
        let mut steps = BTreeMap::<_, BTreeMap<Stage, Cost>>::new();
        for (&stage, costs) in traffic
            .stages
            .iter()
            .filter(|(stage, _)| **stage != Stage::Signing)
        {
            for (sender, &cost) in costs {
                if let Address::Party(party) = sender {
                    steps.entry(*party).or_default().insert(stage, cost);
                }
            }
        }
        for (party, steps) in steps {
            let total = steps.values().copied().sum::<Cost>();
            let preprocessing = traffic
                .preprocessing
                .get(&party)
                .copied()
                .unwrap_or_default();
            self.add_party(
                party.number(),
                PartyCosts {
                    online: total.without(preprocessing),
                    preprocessing,
                    steps,
                },
            );
        }
    }

    pub fn add_party(&mut self, party: u8, costs: PartyCosts) {
        self.bytes_sent
            .insert(party, costs.steps.values().map(|cost| cost.bytes).sum());
        self.by_party.insert(party, costs);
        (self.measured, self.bytes_per_presignature) = (
            true,
            self.most_sent().map(|sent| sent as f64 / self.slots as f64),
        );
    }

    pub fn most_sent(&self) -> Option<u64> {
        self.bytes_sent.values().copied().max()
    }

    /// `native`, `native with silent OT`, `semi` or `mascot`.
    pub fn backend_name(&self) -> String {
        match (self.protocol, self.ot) {
            (Some(protocol), _) => name_of(&protocol),
            (_, Some(ot)) => format!("native with {} OT", name_of(&ot)),
            _ => name_of(&self.engine),
        }
    }
}
