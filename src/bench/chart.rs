//! From a sweep's records to the lines of a plot.

use super::{
    column::{Column, Unit},
    plot::{self, Axis, Panel, Point, Scale, Series},
    record::{Provenance, Record},
};
use itertools::Itertools;

/// One value of a run.
pub struct Reading {
    /// What it is, in the legend.
    pub source: String,
    pub is_estimate: bool,
    /// The paths of the settings that it does not depend on.
    pub blind_to: &'static [&'static str],
    pub value: Option<f64>,
    pub range: Option<[f64; 2]>,
}

impl Reading {
    pub fn of(source: impl Into<String>, column: &Column, record: &Record) -> Self {
        Self {
            source: source.into(),
            is_estimate: false,
            blind_to: &[],
            value: column.number(record),
            range: column.range(record),
        }
    }

    pub fn estimated(self) -> Self {
        Self {
            is_estimate: true,
            ..self
        }
    }
}

pub struct Chart<'a> {
    pub records: &'a [Record],
    settings: Vec<Column>,
}

impl<'a> Chart<'a> {
    pub fn new(columns: &[Column], records: &'a [Record]) -> Self {
        let settings = columns
            .iter()
            .filter(|column| column.is_a_setting())
            .cloned()
            .collect();
        Self { records, settings }
    }

    fn varies(&self, setting: &Column) -> bool {
        !self
            .records
            .iter()
            .map(|record| setting.cell(record))
            .all_equal()
    }

    fn phrases(&self, record: &Record, is_wanted: impl Fn(&Column) -> bool) -> String {
        let wanted = self.settings.iter().filter(|setting| is_wanted(setting));
        wanted
            .map(|setting| setting.phrase(record))
            .filter(|phrase| !phrase.is_empty())
            .join(", ")
    }

    /// The line of a run's reading. `shown` are the paths of the settings that the x axis shows.
    pub fn series(&self, record: &Record, reading: &Reading, shown: &[&str]) -> Series {
        let is_apart = |setting: &Column| {
            self.varies(setting)
                && !shown
                    .iter()
                    .chain(reading.blind_to)
                    .any(|path| *path == setting.path)
        };
        Series {
            source: reading.source.clone(),
            variant: self.phrases(record, is_apart),
            is_estimate: reading.is_estimate,
        }
    }

    /// Each run's readings against the setting at `path`.
    pub fn panel(&self, path: &str, y: Axis, readings: impl Fn(&Record) -> Vec<Reading>) -> Panel {
        let x = self
            .settings
            .iter()
            .find(|setting| setting.path == path)
            .expect("an axis is a setting");
        // A setting that always equals this one, as t may equal n, moves along the axis with it.
        let moves_along = |other: &&Column| {
            self.records
                .iter()
                .all(|record| other.cell(record) == x.cell(record))
        };
        let shown = self
            .settings
            .iter()
            .filter(moves_along)
            .map(|setting| &*setting.path)
            .collect_vec();
        let points = self.records.iter().enumerate().flat_map(|(run, record)| {
            let shown = &shown;
            readings(record).into_iter().filter_map(move |reading| {
                Some(Point {
                    series: self.series(record, &reading, shown),
                    run,
                    x: x.number(record)?,
                    y: reading.value?,
                    range: reading.range,
                })
            })
        });
        let scale = match x.unit {
            Unit::Latency => Scale::Linear,
            Unit::Bandwidth => Scale::Log10,
            _ if path.ends_with("slots") => Scale::Log2,
            _ => Scale::Count,
        };
        Panel::new(Axis::new(&x.title, scale), y, points)
    }

    /// One column against a setting.
    pub fn curve(&self, path: &str, y: &Column) -> Panel {
        let scale = if matches!(y.unit, Unit::Bytes) {
            Scale::Bytes
        } else {
            Scale::Linear
        };
        self.panel(path, Axis::new(&y.title, scale), |record| {
            vec![Reading::of("measured", y, record)]
        })
    }

    pub fn svg(&self, title: &str, panels: Vec<Panel>) -> String {
        let shared = self.phrases(&self.records[0], |setting| !self.varies(setting));
        let security = self.records.iter().filter_map(|record| {
            Some(format!(
                "PCG parameters: {}",
                record.get("pcg_security")?.as_str()?
            ))
        });
        let bars = self
            .records
            .iter()
            .any(|record| record.contains_key("spread"));
        let bars =
            bars.then(|| "A bar runs from the least to the most of a point's repeats.".into());
        let notes = security
            .unique()
            .chain(bars)
            .chain(Provenance::of_all(self.records));
        let title = if shared.is_empty() {
            title.into()
        } else {
            format!("{title} ({shared})")
        };
        plot::svg(&title, panels, &notes.collect_vec())
    }
}
