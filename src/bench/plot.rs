//! Line plots as SVG: panels side by side, over one legend.

use super::record::Spread;
use crate::report::text::{bytes, plain, wrap};
use itertools::Itertools;
use plotters::{coord::Shift, element::DashedPathElement, prelude::*};
use std::collections::BTreeSet;

const PANEL: (u32, u32) = (440, 330);
const PANELS_IN_A_ROW: usize = 3;
const LINE: i32 = 18;
/// About the width of a letter.
const LETTER: u32 = 7;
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
            Self::Log10 => value.max(1e-3).log10(),
            Self::Bytes => value.max(1.0).log10(),
        }
    }

    fn label(self, place: f64) -> String {
        let whole = place.round();
        match self {
            Self::Linear => format!("{}", (place * 1e9).round() / 1e9),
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
            Self::Linear => 0.0..1.08 * high.max(1e-6),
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

/// Lines of one series look alike in every panel.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Series {
    pub source: String,
    /// The settings that set it apart from the source's other lines.
    pub variant: String,
    /// It is drawn dashed.
    pub is_estimate: bool,
}

pub struct Point {
    pub series: Series,
    /// Which run of the sweep it shows.
    pub run: usize,
    pub x: f64,
    pub y: f64,
    /// The least and the most of its repeats.
    pub range: Option<[f64; 2]>,
}

struct Line {
    series: Series,
    /// From left to right. Runs with one x are one point, with all their spread.
    points: Vec<(f64, Spread)>,
    runs: Vec<usize>,
}

pub struct Panel {
    x: Axis,
    y: Axis,
    lines: Vec<Line>,
}

impl Panel {
    pub fn new(x: Axis, y: Axis, points: impl IntoIterator<Item = Point>) -> Self {
        let points = points.into_iter().collect_vec();
        let by_series = points.iter().into_group_map_by(|point| &point.series);
        let place = |alike: &[&Point]| {
            let ends = alike
                .iter()
                .flat_map(|point| point.range.unwrap_or([point.y; 2]));
            let median = Spread::of(alike.iter().map(|point| point.y))?.median;
            Some((
                alike[0].x,
                Spread {
                    median,
                    ..Spread::of(ends)?
                },
            ))
        };
        let line = |series: &Series| {
            let own = by_series[series]
                .iter()
                .copied()
                .sorted_by(|one, other| one.x.total_cmp(&other.x))
                .collect_vec();
            Line {
                series: series.clone(),
                points: own
                    .chunk_by(|one, other| one.x == other.x)
                    .filter_map(place)
                    .collect(),
                runs: own.iter().map(|point| point.run).collect(),
            }
        };
        Self {
            x,
            y,
            lines: points
                .iter()
                .map(|point| &point.series)
                .unique()
                .map(line)
                .collect(),
        }
    }

    fn has_a_line(&self) -> bool {
        self.lines.iter().any(|line| line.points.len() > 1)
    }
}

/// Keeps the panels with a line, or else the first. A lone point belongs to a sweep along another axis,
/// and stays only if no other panel shows it.
fn prune(panels: &mut Vec<Panel>) {
    match panels.iter().any(Panel::has_a_line) {
        true => panels.retain(Panel::has_a_line),
        false => panels.truncate(1),
    }
    let shows = |y: &Axis, line: &Line| {
        line.runs
            .iter()
            .map(|&run| (y.title.clone(), line.series.source.clone(), run))
            .collect_vec()
    };
    let on_lines = |panel: &Panel| {
        panel
            .lines
            .iter()
            .filter(|line| line.points.len() > 1)
            .flat_map(|line| shows(&panel.y, line))
            .collect_vec()
    };
    let mut shown: BTreeSet<_> = panels.iter().flat_map(on_lines).collect();
    for Panel { y, lines, .. } in panels {
        lines.retain(|line| {
            line.points.len() > 1
                || shows(y, line)
                    .into_iter()
                    .filter(|each| shown.insert(each.clone()))
                    .count()
                    > 0
        });
    }
}

/// A colour for each series, or for each source if there are too many. Their lines then carry labels.
struct Legend {
    entries: Vec<Series>,
    is_by_source: bool,
}

impl Legend {
    fn of(panels: &[Panel]) -> Self {
        let all = || {
            panels
                .iter()
                .flat_map(|panel| &panel.lines)
                .map(|line| &line.series)
                .unique()
        };
        let mut legend = Self {
            entries: Vec::new(),
            is_by_source: all().count() > COLOURS.len(),
        };
        legend.entries = all().map(|series| legend.entry(series)).unique().collect();
        legend
    }

    fn entry(&self, series: &Series) -> Series {
        let variant = if self.is_by_source {
            String::new()
        } else {
            series.variant.clone()
        };
        Series {
            variant,
            ..series.clone()
        }
    }

    fn colour(&self, series: &Series) -> RGBColor {
        let place = self
            .entries
            .iter()
            .position(|known| *known == self.entry(series));
        COLOURS[place.unwrap_or(0) % COLOURS.len()]
    }
}

type Area<'a> = DrawingArea<SVGBackend<'a>, Shift>;
type Drawn = Result<(), DrawingAreaErrorKind<std::io::Error>>;

/// `notes` go under the legend.
pub fn svg(title: &str, mut panels: Vec<Panel>, notes: &[String]) -> String {
    prune(&mut panels);
    let legend = Legend::of(&panels);
    let columns = panels.len().clamp(1, PANELS_IN_A_ROW);
    let rows = panels.len().div_ceil(columns);
    let (width, plots) = ((PANEL.0 * columns as u32).max(760), PANEL.1 * rows as u32);
    let wrapped = |text: &str| wrap(text, (width / LETTER) as usize - 4, 2);
    let (title, notes) = (
        wrapped(title),
        notes.iter().flat_map(|note| wrapped(note)).collect_vec(),
    );
    let height =
        plots + LINE as u32 * (title.len() + legend.entries.len() + notes.len() + 2) as u32;

    let mut svg = String::new();
    let draw = |root: Area<'_>| -> Drawn {
        let write = |area: &Area<'_>, x, line: usize, text: &str| {
            area.draw(&Text::new(
                plain(text),
                (x, LINE * line as i32 + LINE / 2),
                FONT,
            ))
        };
        root.fill(&WHITE)?;
        title
            .iter()
            .enumerate()
            .try_for_each(|(line, text)| write(&root, 12, line, text))?;
        let (_, below) = root.split_vertically(LINE * (title.len() as i32 + 1));
        let (middle, bottom) = below.split_vertically(plots);
        for (area, panel) in middle.split_evenly((rows, columns)).iter().zip(&panels) {
            draw_panel(area, panel, &legend)?;
        }
        for (line, series) in legend.entries.iter().enumerate() {
            let (y, gap) = (
                LINE * line as i32 + LINE - 4,
                if series.is_estimate { 4 } else { 0 },
            );
            bottom.draw(&DashedPathElement::new(
                [(12, y), (52, y)],
                6,
                gap,
                legend.colour(series).stroke_width(2),
            ))?;
            let name = [&series.source, &series.variant]
                .into_iter()
                .filter(|part| !part.is_empty())
                .join("; ");
            write(&bottom, 60, line, &name)?;
        }
        (legend.entries.len()..)
            .zip(&notes)
            .try_for_each(|(line, note)| write(&bottom, 12, line, note))?;
        root.present()
    };
    draw(SVGBackend::with_string(&mut svg, (width, height)).into_drawing_area())
        .expect("a string takes any drawing");
    svg
}

fn draw_panel(area: &Area<'_>, Panel { x, y, lines }: &Panel, legend: &Legend) -> Drawn {
    let points = lines.iter().flat_map(|line| &line.points);
    let across = x.scale.range(points.clone().map(|&(at, _)| at));
    let up = y
        .scale
        .range(points.flat_map(|(_, spread)| [spread.min, spread.max]));
    // No more ticks than there are whole numbers, which alone have labels.
    let ticks = |scale, range: &std::ops::Range<f64>| match scale {
        Scale::Linear => 8,
        Scale::Log2 => 7.min((range.end - range.start) as usize + 1),
        _ => 12.min((range.end - range.start) as usize + 1),
    };
    let labels = lines
        .iter()
        .filter(|_| legend.is_by_source)
        .map(|line| line.series.variant.chars().count() as u32);
    let mut chart = ChartBuilder::on(area)
        .margin(10)
        .margin_right((LETTER * labels.max().unwrap_or(0)).clamp(28, PANEL.0 / 2))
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

    let place = |at: f64, value: f64| (x.scale.place(at), y.scale.place(value));
    let mut labelled: Vec<i32> = Vec::new();
    for Line { series, points, .. } in lines {
        let colour = legend.colour(series);
        let path = points
            .iter()
            .map(|(at, spread)| place(*at, spread.median))
            .collect_vec();
        match series.is_estimate {
            true => chart.draw_series(DashedLineSeries::new(
                path.clone(),
                6,
                4,
                colour.stroke_width(2),
            ))?,
            false => chart.draw_series(LineSeries::new(path.clone(), colour.stroke_width(2)))?,
        };
        // A computed curve has too many points to mark.
        let marks = path.iter().filter(|_| path.len() <= 32);
        chart.draw_series(marks.map(|&point| Circle::new(point, 3, colour.filled())))?;
        let bars = points.iter().filter(|(_, spread)| spread.min < spread.max);
        chart.draw_series(bars.map(|(at, spread)| {
            PathElement::new(
                [spread.min, spread.max].map(|end| place(*at, end)),
                colour.stroke_width(2),
            )
        }))?;

        // Where lines end close together, only the first has a label.
        let (right, height) = chart.backend_coord(&path[path.len() - 1]);
        if legend.is_by_source
            && labelled
                .iter()
                .all(|other| (other - height).abs() >= LINE - 6)
        {
            labelled.push(height);
            let (left, top) = area.get_base_pixel();
            area.draw(&Text::new(
                plain(&series.variant),
                (right - left + 6, height - top - 5),
                (FONT.0, FONT.1 - 2).into_font().color(&colour),
            ))?;
        }
    }
    Ok(())
}
