//! What `seedgen`, `bench` and `measure` share: they repeat each point, and write the results in every form.

use super::{
    options::provenance,
    output::{all_written, print, print_json, write_file},
    progress::Progress,
    reports,
    salvage::{Extent, Shelf, salvaging},
    status::{Status, Stop, good_if, usage},
};
use crate::{
    bench::{
        layout::Layout,
        record::{Record, is_right, merge},
        table::Table,
    },
    sim::terms::{Object, members},
    uc::Estimate,
};
use itertools::Itertools;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};

#[derive(clap::Args)]
pub struct Outputs {
    /// Run each point this many times, and report each time's median, least and most
    #[arg(long, value_name = "TIMES", value_parser = clap::value_parser!(u16).range(1..=1000))]
    pub repeat: Option<u16>,
    /// Write CSV to a file, or with no file to standard output
    #[arg(long, value_name = "FILE", num_args = 0..=1)]
    csv: Option<Option<PathBuf>>,
    /// Write a table with one row a run, as Markdown (.md) or LaTeX (.tex)
    #[arg(long, value_name = "FILE", value_parser = table_file)]
    table: Option<TableFile>,
    /// Write a plot
    #[arg(long, value_name = "FILE", alias = "plot", value_parser = reports::svg_file)]
    svg: Option<PathBuf>,
}

#[derive(Clone)]
struct TableFile {
    path: PathBuf,
    format: fn(&Table) -> String,
}

fn table_file(path: &str) -> Result<TableFile, &'static str> {
    let format = match &*reports::extension(path) {
        "md" => Table::markdown,
        "tex" => Table::latex,
        _ => return Err("the name must end in .md or .tex"),
    };
    Ok(TableFile {
        path: path.into(),
        format,
    })
}

/// One command's points.
pub struct Sweep<'a, P> {
    pub points: &'a [P],
    /// Of one repeat of all points.
    pub estimate: Estimate,
    pub measure: &'a (dyn Fn(&P) -> Result<Record, Stop> + Sync),
    /// Results from earlier, with their files.
    pub saved: (Vec<Record>, &'a [PathBuf]),
    pub layout: &'a dyn Layout,
    pub document: Document,
}

/// The shape of a JSON result.
pub enum Document {
    /// These keys, and `runs`.
    List(Object),
    /// The one run itself.
    Single,
}

impl Outputs {
    /// The points take turns, so that a machine whose speed drifts slows them all alike.
    pub fn run<P: Sync>(&self, sweep: Sweep<'_, P>, as_json: bool) -> Result<Status, Stop> {
        let Sweep {
            points,
            estimate,
            measure,
            saved: (saved, files),
            layout,
            document,
        } = sweep;
        self.check(as_json, files)?;
        let repeats = usize::from(self.repeat.unwrap_or(1));
        let work = |shelf: &Shelf<Vec<Record>>| {
            let progress = Progress::start(
                Some((repeats * points.len()) as u64),
                std::iter::repeat_n(estimate, repeats).sum(),
            );
            for point in points.iter().cycle().take(repeats * points.len()) {
                let record = measure(point)?;
                shelf.change(|finished| finished.push(record));
                progress.bar.inc(1);
            }
            Ok(())
        };
        salvaging(work, |finished, extent| {
            let of_a_point = |point: usize| {
                let mut record = finished.get(point)?.clone();
                if self.repeat.is_some() {
                    record = merge(
                        finished[point..]
                            .iter()
                            .step_by(points.len())
                            .cloned()
                            .collect(),
                    );
                    layout.settle(&mut record);
                }
                record.insert("provenance".into(), json!(provenance()));
                Some(record)
            };
            let records = saved
                .into_iter()
                .chain((0..points.len()).filter_map(of_a_point))
                .collect_vec();
            let printed = as_json.then(|| document.of(&records, extent));
            // A sweep that has ended before its first result touches no file.
            if records.is_empty() {
                return all_written(
                    printed
                        .filter(|_| extent != Extent::Failed)
                        .map(|json| print_json(&json)),
                );
            }
            self.write(layout, &records, extent, printed)
                .max(good_if(records.iter().all(is_right)))
        })
    }

    /// Before the work, which can be long.
    fn check(&self, as_json: bool, inputs: &[PathBuf]) -> Result<(), Stop> {
        if as_json && self.csv == Some(None) {
            return Err(usage(
                "--json and --csv cannot share standard output; give --csv a file",
            ));
        }
        let table = self.table.iter().map(|table| &table.path);
        let inputs: Vec<&Path> = inputs.iter().map(PathBuf::as_path).collect();
        reports::check(
            self.csv.iter().flatten().chain(&self.svg).chain(table),
            &inputs,
        )
    }

    /// One output that fails is reported, and does not keep the others from being written.
    fn write(
        &self,
        layout: &dyn Layout,
        records: &[Record],
        extent: Extent,
        json: Option<Value>,
    ) -> Status {
        const INCOMPLETE: &str = "The sweep is incomplete.";
        let is_complete = extent.is_complete();
        let csv = || match is_complete {
            true => layout.csv(records),
            false => {
                let column = std::iter::once("complete").chain(std::iter::repeat("false"));
                layout
                    .csv(records)
                    .lines()
                    .zip(column)
                    .map(|(line, cell)| format!("{line},{cell}\n"))
                    .collect()
            }
        };
        let mark = if is_complete {
            ""
        } else {
            r#"<text x="99%" y="99%" text-anchor="end" fill="red">incomplete</text>"#
        };
        let svg = || {
            layout
                .svg(records)
                .replace("</svg>", &format!("{mark}</svg>"))
        };
        let table = |TableFile { path, format }: &TableFile| {
            let mut table = Table::of(&layout.columns_for(records), records);
            table
                .notes
                .extend((!is_complete).then(|| INCOMPLETE.into()));
            write_file(path, &format(&table))
        };
        let files = [
            self.csv
                .iter()
                .flatten()
                .next()
                .map(|path| write_file(path, &csv())),
            self.table.as_ref().map(table),
            self.svg.as_ref().map(|path| write_file(path, &svg())),
        ];
        let printed = match json {
            Some(json) => print_json(&json),
            None if self.csv == Some(None) => print(&csv()),
            None if is_complete => print(&layout.text(records)),
            None => print(&format!("{}\n{INCOMPLETE}\n", layout.text(records))),
        };
        all_written(files.into_iter().flatten().chain([printed]))
    }
}

impl Document {
    fn of(self, records: &[Record], extent: Extent) -> Value {
        let mut document = match (self, records) {
            (Self::Single, [only]) => only.clone(),
            (Self::Single, _) => members(json!({ "version": 1, "runs": records })),
            (Self::List(keys), _) => [
                members(json!({ "version": 1 })),
                keys,
                members(json!({ "runs": records })),
            ]
            .into_iter()
            .flatten()
            .collect(),
        };
        document.extend(members(
            json!({ "provenance": provenance(), "complete": extent.is_complete() }),
        ));
        document.into()
    }
}
