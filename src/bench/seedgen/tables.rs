//! Runs as text and as CSV.

use super::run::{BreakEven, Run};
use crate::{
    crypto::pcg::Preset,
    report::text::{bytes, csv, plain, table},
    sim::terms::name_of,
    uc::Cost,
};

fn plain_table(rows: &[Vec<String>]) -> String {
    table(rows, |_, _, cell| cell)
}

impl Run {
    pub fn text(&self) -> String {
        let Self {
            threshold,
            parties,
            slots,
            c,
            tau,
            ..
        } = self;
        let scheme = name_of(&self.scheme);
        let preset = name_of(&self.preset);
        let heading = format!(
            "{threshold}-of-{parties}, {scheme}, {preset}: N = {slots}, c = {c}, τ = {tau} ({})",
            plain(&self.pcg_security)
        );
        let mut parts = vec![heading, self.totals(), self.sizes()];
        parts.extend(self.measured.then(|| self.steps()));
        parts.push(
            self.remarks()
                .iter()
                .map(|remark| format!("{}\n", plain(remark)))
                .collect(),
        );
        parts.retain(|part| !part.is_empty());
        parts.join("\n")
    }

    fn totals(&self) -> String {
        let row = |basis: &str, source: String, total: u64, security: &str| {
            let per_slot = total as f64 / self.slots as f64;
            vec![
                basis.into(),
                source,
                format!("{} a party, {per_slot:.1} B a presignature", bytes(total)),
                security.into(),
            ]
        };
        let noise = if self.preset == Preset::Regular {
            "regular"
        } else {
            "uniform"
        };
        let mut rows = vec![row(
            "estimated",
            "the paper's formula, uniform noise".into(),
            self.estimate_bytes,
            &self.estimate_security,
        )];
        let predicted = self.predicted_bytes.filter(|_| !self.measured);
        rows.extend(predicted.map(|sent| {
            row(
                "predicted",
                format!("native, exactly, {noise} noise"),
                sent,
                &self.security,
            )
        }));
        let source = format!("{}, {}, {noise} noise", self.backend_name(), self.transport);
        rows.extend(
            self.most_sent()
                .map(|sent| row("measured", source, sent, &self.security)),
        );
        plain_table(&rows)
    }

    fn sizes(&self) -> String {
        let sizes = [
            ("seeds", self.seed_bytes, self.estimate_seed_bytes),
            (
                "presignatures",
                self.storage_bytes,
                self.estimate_storage_bytes,
            ),
        ];
        let row = |(name, ours, theirs): (&str, Option<u64>, Option<u64>)| {
            Some(vec![
                name.into(),
                ours.map_or("-".into(), bytes),
                bytes(theirs?),
            ])
        };
        let mut rows: Vec<_> = sizes.into_iter().filter_map(row).collect();
        if !rows.is_empty() {
            rows.insert(
                0,
                ["a party stores", "here", "by the paper's formula"]
                    .map(String::from)
                    .into(),
            );
        }
        plain_table(&rows)
    }

    fn steps(&self) -> String {
        let mut rows = vec![
            ["party", "step", "sent", "rounds", "seconds"]
                .map(String::from)
                .to_vec(),
        ];
        for (party, costs) in &self.by_party {
            let mut steps: Vec<_> = costs
                .steps
                .iter()
                .map(|(stage, cost)| (name_of(stage), cost))
                .collect();
            steps.push(("= online".into(), &costs.online));
            steps.extend(
                self.protocol
                    .map(|_| ("+ preprocessing".into(), &costs.preprocessing)),
            );
            let mut name = format!("P{party}");
            for (step, cost) in steps {
                rows.push(vec![
                    std::mem::take(&mut name),
                    step,
                    bytes(cost.bytes),
                    cost.rounds.to_string(),
                    format!("{:.2}", cost.seconds),
                ]);
            }
            rows.extend(
                self.wire_bytes_of(*party)
                    .map(|wire| vec![String::new(), "on the wire".into(), bytes(wire)]),
            );
        }
        plain_table(&rows)
    }

    fn wire_bytes_of(&self, party: u8) -> Option<u64> {
        self.wire_bytes.as_ref()?.get(&party).copied()
    }

    /// With its spread, if the run has been repeated.
    fn time(&self, key: &str, seconds: f64) -> String {
        let spread = self
            .spread
            .get(key)
            .map(|spread| format!(" ({:.2} to {:.2})", spread.min, spread.max));
        format!("{seconds:.2} s{}", spread.unwrap_or_default())
    }

    fn time_on(&self, network: &str) -> String {
        match (self.seconds_modelled, self.predicted_network_seconds) {
            (Some(seconds), _) => format!(
                "Modelled, with a host for each party: {} at {network}.",
                self.time("seconds_modelled", seconds)
            ),
            (None, Some(seconds)) => format!(
                "At {network}, the messages take {seconds:.2} s. The computation adds to that, and only a run measures it."
            ),
            _ if self.protocol.is_some() => {
                format!("There is no time for {network}: only a run shows what MP-SPDZ sends.")
            }
            _ => format!(
                "There is no time for {network}: `native` runs only if N is a power of two, up to 2^24."
            ),
        }
    }

    fn remarks(&self) -> Vec<String> {
        let mut remarks = Vec::new();
        if let Some(build) = &self.mp_spdz {
            let commit = build.commit.as_deref().unwrap_or("an unknown commit");
            remarks.push(format!(
                "MP-SPDZ at {commit:.17}, with {} and `{}`. The rounds above are its own count.",
                build.ot_extension,
                build.options.join(" ")
            ));
            remarks.extend(build.warning.clone());
        }
        remarks.extend(
            self.rounds
                .map(|rounds| format!("The critical path has {rounds} one-way trips.")),
        );
        remarks.extend(self.network().map(|network| self.time_on(&network)));
        for BreakEven {
            against,
            signatures,
        } in &self.break_even
        {
            let when = signatures.map_or("not within these slots".into(), |count| {
                format!("at {count} signatures")
            });
            let basis = if self.measured {
                ""
            } else {
                ", by the estimate"
            };
            remarks.push(format!(
                "Break-even against {} ({} a signature): {when}{basis}.",
                against.name,
                bytes(against.bytes_per_signature)
            ));
        }
        if let Some(seconds) = self.seconds_generation {
            let expansion = self
                .seconds_expansion
                .map(|seconds| format!(", expansion {}", self.time("seconds_expansion", seconds)))
                .unwrap_or_default();
            let signature = match self.signature_valid {
                None => "Nothing was signed here",
                Some(true) => "The signature verifies",
                Some(false) => "THE SIGNATURE DOES NOT VERIFY",
            };
            remarks.push(format!(
                "Generation took {}{expansion}. {signature}.",
                self.time("seconds_generation", seconds)
            ));
        }
        remarks
    }
}

const COLUMNS: &str = "engine,protocol,transport,parties,threshold,scheme,preset,slots,c,tau,\
    pcg_security,basis,security,party,step,bytes,rounds,seconds,\
    latency_seconds,bandwidth_bits_per_second,seed_bytes,storage_bytes,wire_bytes,trips,seconds_modelled,\
    seconds_generation,break_even_signatures,mp_spdz_commit,ot_extension,\
    predicted_bytes,predicted_rounds,predicted_network_seconds,\
    seconds_generation_min,seconds_generation_max,version,cpu,threads,kernels,command";

fn cell(value: Option<impl ToString>) -> String {
    value.map_or(String::new(), |value| value.to_string())
}

/// One row for each run's estimate, and for each party one for each step, the two phases and the total.
/// The columns from `seed_bytes` to `ot_extension` are filled only in the totals.
pub fn to_csv(runs: &[Run]) -> String {
    let mut rows = vec![COLUMNS.split(',').map(String::from).collect()];
    for run in runs {
        let engine = [
            name_of(&run.engine),
            cell(
                run.protocol
                    .as_ref()
                    .map(name_of)
                    .or(run.ot.as_ref().map(name_of)),
            ),
            run.transport.clone(),
        ];
        let committee = [run.parties, run.threshold].map(|number| number.to_string());
        let scheme = [name_of(&run.scheme), name_of(&run.preset)];
        let pcg = [run.slots, run.c, run.tau].map(|number| number.to_string());
        let start = [
            &engine[..],
            &committee,
            &scheme,
            &pcg,
            &[cell(Some(&run.pcg_security))],
        ]
        .concat();
        let network = [run.latency_seconds, run.bandwidth_bits_per_second].map(cell);
        let spread = run.spread.get("seconds_generation");
        let provenance = run.provenance.as_ref();
        let end = [
            cell(run.predicted_bytes),
            cell(run.predicted_rounds),
            cell(run.predicted_network_seconds),
            cell(spread.map(|spread| spread.min)),
            cell(spread.map(|spread| spread.max)),
            cell(provenance.map(|each| &each.version)),
            cell(provenance.map(|each| &each.cpu)),
            cell(provenance.map(|each| each.threads)),
            cell(provenance.map(|each| each.kernels.join(" "))),
            cell(provenance.map(|each| &each.command)),
        ];
        let mut row = |labels: [&str; 4], cost: [String; 3], totals: &[String; 9]| {
            rows.push(
                [
                    &start[..],
                    &labels.map(String::from),
                    &cost,
                    &network,
                    totals,
                    &end,
                ]
                .concat(),
            );
        };
        let break_even = run.break_even.first().and_then(|found| found.signatures);

        let mut totals: [String; 9] = Default::default();
        totals[0] = cell(run.estimate_seed_bytes);
        totals[1] = cell(run.estimate_storage_bytes);
        totals[6] = cell(break_even.filter(|_| !run.measured));
        row(
            ["estimated", &run.estimate_security, "", "total"],
            [Some(run.estimate_bytes), None, None].map(cell),
            &totals,
        );

        for (party, costs) in &run.by_party {
            let build = run.mp_spdz.as_ref();
            let totals = [
                cell(run.seed_bytes),
                cell(run.storage_bytes),
                cell(run.wire_bytes_of(*party)),
                cell(run.rounds),
                cell(run.seconds_modelled),
                cell(run.seconds_generation),
                cell(break_even),
                cell(build.and_then(|build| build.commit.as_ref())),
                cell(build.map(|build| &build.ot_extension)),
            ];
            let mut measured = |step: &str, cost: Cost, totals: &[String; 9]| {
                let cost = [
                    cost.bytes.to_string(),
                    cost.rounds.to_string(),
                    format!("{:.3}", cost.seconds),
                ];
                row(
                    ["measured", &run.security, &party.to_string(), step],
                    cost,
                    totals,
                );
            };
            let blank = Default::default();
            for (stage, cost) in &costs.steps {
                measured(&name_of(stage), *cost, &blank);
            }
            measured("online", costs.online, &blank);
            measured("preprocessing", costs.preprocessing, &blank);
            measured("total", costs.steps.values().copied().sum(), &totals);
        }
    }
    csv(rows)
}
