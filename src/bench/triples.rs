//! What `tbbs triples` reports. A key that `tbbs seedgen` also has means the same here.

use super::{record::Provenance, seedgen::prediction::rounds_of_triples};
use crate::{
    crypto::pcg::Preset,
    protocols::triples::Order,
    report::text::{bytes, table},
    runtime::{network::Network, triples::files::Format},
};
use itertools::Itertools;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Serialize)]
pub struct Run {
    engine: &'static str,
    transport: &'static str,
    parties: usize,
    threshold: usize,
    preset: Preset,
    slots: usize,
    c: usize,
    tau: usize,
    pcg_security: String,
    security_bits: u32,
    security: &'static str,
    format: Format,
    /// The records of each kind, with the spare ones.
    triples: usize,
    masks: usize,
    bits: usize,
    inverses: usize,
    spare_records: u64,
    pub predicted_bytes: u64,
    predicted_rounds: usize,
    latency_seconds: Option<f64>,
    bandwidth_bits_per_second: Option<f64>,
    predicted_network_seconds: Option<f64>,
    measured: bool,
    #[serde(flatten)]
    measurement: Option<Measurement>,
    provenance: Provenance,
}

#[derive(Serialize)]
pub struct Measurement {
    pub folder: String,
    /// By the parties in this process.
    pub bytes_sent: BTreeMap<u8, u64>,
    pub rounds: u64,
    /// Until the seeds are checked.
    pub seconds_generation: f64,
    /// With the bits and inverses.
    pub seconds_expansion: f64,
    pub seconds_writing: f64,
    pub peak_memory_bytes: Option<[u64; 2]>,
}

impl Run {
    pub fn estimated(
        order: &Order,
        format: Format,
        transport: &'static str,
        network: Network,
        provenance: Provenance,
    ) -> Self {
        let (pcg, rounds) = (&order.pcg, rounds_of_triples(order));
        let sent = rounds.iter().sum::<usize>() as u64;
        let latency_seconds = network.latency.map(|latency| latency.as_secs_f64());
        let waiting = network.transmission(sent).as_secs_f64()
            + rounds.len() as f64 * latency_seconds.unwrap_or(0.0);
        Self {
            engine: "native",
            transport,
            parties: 2,
            threshold: 2,
            preset: pcg.preset(),
            slots: pcg.slots(),
            c: pcg.c(),
            tau: pcg.tau(),
            pcg_security: order.security(),
            security_bits: pcg.security_bits(),
            security: "active, with selective failure; no proof",
            format,
            triples: order.triples(),
            masks: order.masks,
            bits: order.bits,
            inverses: order.inverses,
            spare_records: format.spare_records(),
            predicted_bytes: sent,
            predicted_rounds: rounds.len(),
            latency_seconds,
            bandwidth_bits_per_second: network.bits_per_second,
            predicted_network_seconds: network.is_described().then_some(waiting),
            measured: false,
            measurement: None,
            provenance,
        }
    }

    pub fn measured(self, measurement: Measurement) -> Self {
        Self {
            measured: true,
            measurement: Some(measurement),
            ..self
        }
    }

    pub fn text(&self) -> String {
        let Self {
            slots,
            c,
            tau,
            triples,
            masks,
            bits,
            inverses,
            ..
        } = self;
        let mut rows = vec![
            (
                "PCG",
                format!("N = {slots}, c = {c}, τ = {tau} ({})", self.pcg_security),
            ),
            ("protocol", self.security.into()),
            (
                "records",
                format!(
                    "{triples} triples, {masks} masks for each party, {bits} bits, {inverses} inverses"
                ),
            ),
        ];
        if self.spare_records > 0 {
            let usable = (*triples as u64).saturating_sub(self.spare_records);
            let note = format!(
                "the last {} of each kind are spare, so MP-SPDZ can count on {usable} triples",
                self.spare_records
            );
            rows.push(("", note));
        }
        rows.push((
            "predicted",
            format!(
                "{} from each party, in {} rounds",
                bytes(self.predicted_bytes),
                self.predicted_rounds
            ),
        ));
        rows.extend(
            self.predicted_network_seconds
                .map(|seconds| ("", format!("{seconds:.2} s of waiting on that network"))),
        );
        let mut closing = "";
        if let Some(run) = &self.measurement {
            let sent = run
                .bytes_sent
                .iter()
                .map(|(party, &sent)| format!("{} from P{party}", bytes(sent)))
                .join(", ");
            let [seeds, expansion, files] = [
                run.seconds_generation,
                run.seconds_expansion,
                run.seconds_writing,
            ];
            rows.extend([
                ("sent", format!("{sent}, in {} rounds", run.rounds)),
                ("time", format!("{seeds:.1} s for the seeds, {expansion:.1} s to expand them, {files:.1} s for the files")),
            ]);
            rows.extend(
                run.peak_memory_bytes
                    .map(|[own, _]| ("peak memory", bytes(own))),
            );
            rows.push(("folder", run.folder.clone()));
            closing = "\nThe files are secret, and the folder serves one run. However that run ends, delete the\nfolder and what the run has left beside it.\n";
        }
        let rows = rows
            .into_iter()
            .map(|(name, value)| vec![name.into(), value])
            .collect_vec();
        table(&rows, |_, _, cell| cell) + closing
    }
}
