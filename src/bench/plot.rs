//! Line plots as SVG: panels side by side, over one legend.

use crate::report::text::{bytes, plain};
use plotters::{coord::Shift, element::DashedPathElement, prelude::*};
use std::collections::{BTreeMap, BTreeSet};

const PANEL: (u32, u32) = (440, 330);
const PANELS_IN_A_ROW: usize = 3;
const LINE: i32 = 18;
const FONT: (&str, u32) = ("sans-serif", 15);
const COLOURS: [RGBColor; 9] = [
    RGBColor(29, 91, 191),
    RGBColor(179, 86, 30),
    RGBColor(27, 113, 64),
    RGBColor(123, 63, 179),
    RGBColor(179, 38, 30),
    RGBColor(0, 131, 143),
    RGBColor(89, 97, 111),
    RGBColor(173, 20, 120),
    RGBColor(130, 119, 23),
];

#[derive(Clone, Copy, PartialEq)]
pub enum Scale {
    /// Whole numbers.
    Count,
    /// From zero.
    Linear,
    Log2,
    Log10,
    /// Logarithmic too.
    Bytes,
}

impl Scale {
    fn place(self, value: f64) -> f64 {
        match self {
            Self::Count | Self::Linear => value,
            Self::Log2 => value.max(1.0).log2(),
            Self::Log10 | Self::Bytes => value.max(1.0).log10(),
        }
    }

    fn label(self, place: f64) -> String {
        let whole = place.round();
        match self {
            Self::Linear => format!("{}", (place * 1e3).round() / 1e3),
            _ if (place - whole).abs() > 1e-6 => String::new(),
            Self::Count => whole.to_string(),
            Self::Log2 => format!("2^{whole}"),
            Self::Log10 => 10f64.powf(whole).to_string(),
            Self::Bytes => bytes(10f64.powf(whole) as u64).replace(".0", ""),
        }
    }

    fn range(self, values: impl Iterator<Item = f64> + Clone) -> std::ops::Range<f64> {
        let places = values.map(|value| self.place(value));
        let low = places.clone().reduce(f64::min).unwrap_or(0.0).floor();
        let high = places.reduce(f64::max).unwrap_or(0.0);
        match self {
            Self::Linear => 0.0..1.08 * high.max(1e-3),
            _ => low..high.ceil().max(low + 1.0),
        }
    }
}

#[derive(Clone)]
pub struct Axis {
    pub title: String,
    pub scale: Scale,
}

impl Axis {
    pub fn new(title: impl Into<String>, scale: Scale) -> Self {
        Self {
            title: title.into(),
            scale,
        }
    }
}

/// Lines with one name look alike in every panel.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Series {
    pub name: String,
    /// It is drawn dashed.
    pub is_estimate: bool,
}

pub struct Panel {
    pub x: Axis,
    pub y: Axis,
    /// In the legend's order.
    lines: Vec<(Series, BTreeMap<u64, f64>)>,
}

impl Panel {
    /// A lone point is left out if there are lines: it belongs to a sweep along another axis.
    pub fn new(x: Axis, y: Axis, points: impl IntoIterator<Item = (Series, u64, f64)>) -> Self {
        let mut lines: Vec<(Series, BTreeMap<u64, f64>)> = Vec::new();
        for (series, x, y) in points {
            match lines.iter_mut().find(|(known, _)| *known == series) {
                Some((_, line)) => drop(line.insert(x, y)),
                None => lines.push((series, [(x, y)].into())),
            }
        }
        let mut panel = Self { x, y, lines };
        if panel.has_a_line() {
            panel.lines.retain(|(_, line)| line.len() > 1);
        }
        panel
    }

    pub fn has_a_line(&self) -> bool {
        self.lines.iter().any(|(_, line)| line.len() > 1)
    }
}

/// Tells apart the points of a sweep, each given as its parameters in words.
pub struct Parameters(Vec<Vec<String>>);

impl Parameters {
    pub fn new(points: impl IntoIterator<Item = Vec<String>>) -> Self {
        Self(points.into_iter().collect())
    }

    fn words(&self, point: usize, keep: impl Fn(usize, bool) -> bool) -> String {
        let varies = |place: usize| self.0.iter().any(|other| other[place] != self.0[0][place]);
        let words = self.0[point]
            .iter()
            .enumerate()
            .filter(|(place, word)| !word.is_empty() && keep(*place, varies(*place)));
        words
            .map(|(_, word)| word.as_str())
            .collect::<Vec<_>>()
            .join(", ")
    }

    /// What all points share.
    pub fn fixed(&self) -> String {
        self.words(0, |_, varies| !varies)
    }

    /// What sets a point apart, leaving out the parameters at the places in `except`.
    pub fn apart(&self, point: usize, except: &[usize]) -> String {
        self.words(point, |place, varies| varies && !except.contains(&place))
    }
}

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// Only the panels with a line are drawn, or else the first. `notes` go under the legend.
pub fn svg(title: &str, mut panels: Vec<Panel>, notes: &BTreeSet<String>) -> String {
    if panels.iter().any(Panel::has_a_line) {
        panels.retain(Panel::has_a_line)
    } else {
        panels.truncate(1)
    }
    let mut legend = Vec::new();
    for (series, _) in panels.iter().flat_map(|panel| &panel.lines) {
        if !legend.contains(&series) {
            legend.push(series);
        }
    }
    let columns = panels.len().clamp(1, PANELS_IN_A_ROW);
    let rows = panels.len().div_ceil(columns);
    let plots = PANEL.1 * rows as u32;
    let size = (
        (PANEL.0 * columns as u32).max(760),
        plots + LINE as u32 * (legend.len() + notes.len() + 3) as u32,
    );

    let mut svg = String::new();
    let draw = |root: Area<'_>| -> Drawn {
        root.fill(&WHITE)?;
        root.draw(&Text::new(plain(title), (12, 10), FONT))?;
        let (_, below) = root.split_vertically(2 * LINE);
        let (middle, bottom) = below.split_vertically(plots);
        for (area, panel) in middle.split_evenly((rows, columns)).iter().zip(&panels) {
            draw_panel(area, panel, &legend)?;
        }
        for (index, series) in legend.iter().enumerate() {
            let y = LINE * index as i32 + LINE / 2;
            let style = colour(index).stroke_width(2);
            bottom.draw(&DashedPathElement::new(
                [(12, y), (52, y)],
                6,
                if series.is_estimate { 4 } else { 0 },
                style,
            ))?;
            bottom.draw(&Text::new(plain(&series.name), (60, y - 5), FONT))?;
        }
        for (line, note) in (legend.len() as i32..).zip(notes) {
            bottom.draw(&Text::new(plain(note), (12, LINE * line + LINE / 2), FONT))?;
        }
        root.present()
    };
    draw(SVGBackend::with_string(&mut svg, size).into_drawing_area())
        .expect("a string takes any drawing");
    svg
}

fn colour(index: usize) -> RGBColor {
    COLOURS[index % COLOURS.len()]
}

fn draw_panel(area: &Area<'_>, Panel { x, y, lines }: &Panel, legend: &[&Series]) -> Drawn {
    let points = lines.iter().flat_map(|(_, line)| line);
    let across = x.scale.range(points.clone().map(|(&at, _)| at as f64));
    let up = y.scale.range(points.map(|(_, &value)| value));
    // No more ticks than there are whole numbers, which alone have labels.
    let ticks = |scale, range: &std::ops::Range<f64>| {
        if scale == Scale::Linear {
            8
        } else {
            12.min((range.end - range.start) as usize + 1)
        }
    };
    let mut chart = ChartBuilder::on(area)
        .margin(10)
        .margin_right(28)
        .x_label_area_size(42)
        .y_label_area_size(72)
        .build_cartesian_2d(across.clone(), up.clone())?;
    chart
        .configure_mesh()
        .max_light_lines(0)
        .label_style(FONT)
        .x_desc(plain(&x.title))
        .x_labels(ticks(x.scale, &across))
        .x_label_formatter(&|place| x.scale.label(*place))
        .y_desc(plain(&y.title))
        .y_labels(ticks(y.scale, &up))
        .y_label_formatter(&|place| y.scale.label(*place))
        .draw()?;
    for (series, line) in lines {
        let colour = colour(
            legend
                .iter()
                .position(|known| *known == series)
                .unwrap_or(0),
        );
        let path: Vec<_> = line
            .iter()
            .map(|(&at, &value)| (x.scale.place(at as f64), y.scale.place(value)))
            .collect();
        if series.is_estimate {
            chart.draw_series(DashedLineSeries::new(path, 6, 4, colour.stroke_width(2)))?;
        } else {
            chart.draw_series(LineSeries::new(path, colour.stroke_width(2)))?;
        }
        // A computed curve has too many points to mark.
        let marks = line.iter().filter(|_| line.len() <= 32);
        chart.draw_series(marks.map(|(&at, &value)| {
            Circle::new(
                (x.scale.place(at as f64), y.scale.place(value)),
                3,
                colour.filled(),
            )
        }))?;
    }
    Ok(())
}
