//! What `seedgen` and `bench` share: comma-separated lists, every combination of which is run, and the
//! files that take the results.

use super::{
    options::PcgFlags,
    output::{all_written, print, print_json, write_file},
    reports,
    salvage::Extent,
    status::{Status, Stop, usage},
};
use crate::{
    crypto::{bbs::Scheme, pcg::Preset},
    uc::Committee,
};
use itertools::iproduct;
use std::path::{Path, PathBuf};

const MAX_POINTS: usize = 10_000;

/// A list's entries, or `None` once if it is empty.
pub fn each<T: Copy>(list: &[T]) -> Vec<Option<T>> {
    if list.is_empty() {
        vec![None]
    } else {
        list.iter().copied().map(Some).collect()
    }
}

pub fn bounded<T>(points: impl Iterator<Item = T>) -> Result<Vec<T>, Stop> {
    let points: Vec<T> = points.take(MAX_POINTS + 1).collect();
    if points.len() > MAX_POINTS {
        return Err(usage(format_args!(
            "the lists make more than the limit of {MAX_POINTS} runs"
        )));
    }
    Ok(points)
}

#[derive(clap::Args)]
pub struct Lists {
    /// n [default: t, and at least 2]
    #[arg(long, value_delimiter = ',')]
    parties: Vec<u64>,
    /// t; it is left out where n is smaller [default: n]
    #[arg(long, value_delimiter = ',')]
    threshold: Vec<u64>,
    /// The kind of signature
    #[arg(long, default_value = "bbs+", value_delimiter = ',')]
    scheme: Vec<Scheme>,
    /// The PCG's parameters [default: regular; toy for `bench online`]
    #[arg(long, value_delimiter = ',')]
    preset: Vec<Preset>,
    /// Replace the preset's c
    #[arg(long, value_delimiter = ',')]
    c: Vec<u64>,
    /// Replace the preset's τ
    #[arg(long, value_delimiter = ',')]
    tau: Vec<u64>,
}

impl Lists {
    pub fn committees(&self) -> Result<Vec<Committee>, Stop> {
        let mut sizes = bounded(iproduct!(each(&self.parties), each(&self.threshold)).map(
            |(parties, threshold)| {
                let parties = parties.unwrap_or(threshold.unwrap_or(0).max(2));
                (parties, threshold.unwrap_or(parties))
            },
        ))?;
        if sizes
            .iter()
            .any(|(parties, threshold)| threshold <= parties)
        {
            sizes.retain(|(parties, threshold)| threshold <= parties);
        }
        sizes
            .into_iter()
            .map(|(parties, threshold)| Committee::new(parties, threshold).map_err(usage))
            .collect()
    }

    pub fn pcgs(&self) -> Result<Vec<PcgFlags>, Stop> {
        let all = iproduct!(
            &self.scheme,
            each(&self.preset),
            each(&self.c),
            each(&self.tau)
        );
        bounded(all.map(|(&scheme, preset, c, tau)| PcgFlags {
            scheme,
            preset,
            c,
            tau,
        }))
    }
}

#[derive(clap::Args)]
pub struct Outputs {
    /// Write CSV to a file, or with no file to standard output
    #[arg(long, value_name = "FILE", num_args = 0..=1)]
    csv: Option<Option<PathBuf>>,
    /// Write a plot
    #[arg(long, value_name = "FILE", alias = "plot")]
    svg: Option<PathBuf>,
}

impl Outputs {
    /// Before the work, which can be long.
    pub fn check(&self, as_json: bool, inputs: &[&Path]) -> Result<(), Stop> {
        if as_json && self.prints_csv() {
            return Err(usage(
                "--json and --csv cannot share standard output; give --csv a file",
            ));
        }
        reports::check(self.csv.iter().flatten().chain(&self.svg), inputs)
    }

    fn prints_csv(&self) -> bool {
        self.csv == Some(None)
    }

    /// For a sweep that has ended before its first result. No file is touched.
    pub fn write_nothing(&self, as_json: bool, extent: Extent) -> Status {
        let document = serde_json::json!({ "version": 1, "runs": [], "complete": false });
        all_written((as_json && extent == Extent::Interrupted).then(|| print_json(&document)))
    }

    /// One output that fails is reported, and does not keep the others from being written.
    pub fn write(&self, as_json: bool, results: &impl Results, extent: Extent) -> Status {
        let csv = || match extent {
            Extent::Complete => results.csv(),
            Extent::Failed | Extent::Interrupted => {
                let column = std::iter::once("complete").chain(std::iter::repeat("false"));
                results
                    .csv()
                    .lines()
                    .zip(column)
                    .map(|(line, cell)| format!("{line},{cell}\n"))
                    .collect()
            }
        };
        let svg = || match extent {
            Extent::Complete => results.svg(),
            Extent::Failed | Extent::Interrupted => results.svg().replace(
                "</svg>",
                r#"<text x="4" y="14" fill="red">incomplete</text></svg>"#,
            ),
        };
        let table = self
            .csv
            .iter()
            .flatten()
            .next()
            .map(|path| write_file(path, &csv()));
        let plot = self.svg.as_ref().map(|path| write_file(path, &svg()));
        let printed = if as_json {
            let mut json = results.json();
            json["complete"] = extent.is_complete().into();
            print_json(&json)
        } else if self.prints_csv() {
            print(&csv())
        } else {
            print(
                &(results.text()
                    + if extent.is_complete() {
                        ""
                    } else {
                        "\nThe sweep is incomplete.\n"
                    }),
            )
        };
        all_written(table.into_iter().chain(plot).chain([printed]))
    }
}

/// A sweep's finished points, in each form.
pub trait Results {
    fn text(&self) -> String;
    fn json(&self) -> serde_json::Value;
    fn csv(&self) -> String;
    fn svg(&self) -> String;
}
