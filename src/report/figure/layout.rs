//! Where everything goes, in points from the top left corner.

use crate::{
    report::text::{plain, wrap},
    sim::{
        account::Report,
        story::{Actor, Chapter, Line, Role, round_title},
        terms::World,
    },
    uc::PartySet,
};
use itertools::Itertools;
use unicode_width::UnicodeWidthStr;

pub const FONT_SIZE: f64 = 9.0;
/// No font is at hand to measure, so this is a generous width for one column of text.
const COLUMN: f64 = 5.2;
const LINE: f64 = 11.0;
const MARGIN: f64 = 8.0;
const HEAD: f64 = 16.0;
const LEAST_WIDTH: f64 = 260.0;
const GUTTER: f64 = 24.0;

pub type Point = (f64, f64);

#[derive(Clone, Copy)]
pub enum Ink {
    Plain,
    Faint,
    Rule,
    Corrupt,
    Trusted,
    Tampered,
}

impl Ink {
    pub fn rgb(self) -> [u8; 3] {
        match self {
            Self::Plain => [27, 31, 39],
            Self::Faint => [89, 97, 111],
            Self::Rule => [211, 215, 222],
            Self::Corrupt => [179, 38, 30],
            Self::Trusted => [29, 91, 191],
            Self::Tampered => [138, 83, 0],
        }
    }

    /// So that a print without colour shows the adversary too.
    pub fn is_dashed(self) -> bool {
        matches!(self, Self::Corrupt | Self::Tampered)
    }
}

pub enum Shape {
    /// One line, by the middle of its baseline.
    Text(Point, String),
    Rule(Point, Point),
    Arrow(Point, Point),
    /// Marks a sender.
    Dot(Point),
    /// By two corners.
    Frame(Point, Point),
}

#[derive(Default)]
pub struct Figure {
    pub width: f64,
    pub height: f64,
    pub shapes: Vec<(Ink, Shape)>,
}

/// One world's part of the width.
struct Panel<'a> {
    world: World,
    left: f64,
    width: f64,
    lanes: &'a [Actor],
}

fn text_width(text: &str) -> f64 {
    COLUMN * text.width() as f64
}

fn head_width(actor: &Actor) -> f64 {
    text_width(&plain(&actor.to_string())) + 2.0 * COLUMN
}

impl Panel<'_> {
    fn x(&self, actor: Actor) -> f64 {
        let before = self.lanes.iter().take_while(|lane| **lane != actor);
        let gap =
            (self.width - self.lanes.iter().map(head_width).sum::<f64>()) / self.lanes.len() as f64;
        self.left
            + before.map(|lane| head_width(lane) + gap).sum::<f64>()
            + (head_width(&actor) + gap) / 2.0
    }

    fn label(&self, line: &Line) -> Vec<String> {
        let texts = [&line.caption.title].into_iter().chain(&line.tampering);
        texts
            .flat_map(|text| wrap(&text.replace('`', ""), (self.width / COLUMN) as usize, 0))
            .collect()
    }
}

impl Figure {
    /// Both worlds side by side, or `only` one. `None` if the run does not have that one.
    pub fn of(report: &Report, only: Option<World>) -> Option<Self> {
        let mut figure = Self {
            height: MARGIN,
            ..Self::default()
        };
        for chapter in report.0.chapters() {
            let mut left = MARGIN;
            let worlds = [World::Real, World::Ideal]
                .into_iter()
                .zip(&chapter.lifelines);
            let panel = |(world, lanes): (World, &'_ Vec<Actor>)| {
                let width = lanes
                    .iter()
                    .map(|lane| head_width(lane) + MARGIN)
                    .sum::<f64>()
                    .max(LEAST_WIDTH);
                left += width + GUTTER;
                (world, left - width - GUTTER, width)
            };
            let places = worlds
                .filter(|(world, _)| only.is_none_or(|only| only == *world))
                .map(panel);
            let panels = places
                .map(|(world, left, width)| Panel {
                    world,
                    left,
                    width,
                    lanes: &chapter.lifelines[world as usize],
                })
                .collect_vec();
            let last = panels.last()?;
            figure.width = figure.width.max(last.left + last.width + MARGIN);
            figure.chapter(&chapter, &panels, report.0.setting().corrupt);
        }
        Some(figure)
    }

    /// On a new line, across the whole width.
    fn banner(&mut self, text: &str) {
        for line in wrap(text, (self.width / COLUMN) as usize - 4, 0) {
            self.height += LINE + 3.0;
            self.shapes.push((
                Ink::Faint,
                Shape::Text((self.width / 2.0, self.height), line),
            ));
        }
    }

    fn chapter(&mut self, chapter: &Chapter, panels: &[Panel<'_>], corrupt: PartySet) {
        chapter.title.iter().for_each(|title| self.banner(title));
        let top = self.height + LINE + 6.0;
        for panel in panels {
            let title = format!("{:?} world", panel.world);
            self.shapes.push((
                Ink::Plain,
                Shape::Text((panel.left + panel.width / 2.0, top - 6.0), title),
            ));
            panel
                .lanes
                .iter()
                .for_each(|&actor| self.head(actor, (panel.x(actor), top), corrupt));
        }
        self.height = top + HEAD;

        let (behind, mut round) = (self.shapes.len(), None);
        for row in chapter.outline() {
            let lines = panels
                .iter()
                .filter_map(|panel| Some((panel, row.lines[panel.world as usize].as_ref()?)));
            let Some(tallest) = lines
                .clone()
                .map(|(panel, line)| panel.label(line).len())
                .max()
            else {
                continue;
            };
            if round.replace(row.round) != Some(row.round) {
                self.height += 5.0;
                self.shapes.push((
                    Ink::Rule,
                    Shape::Rule((MARGIN, self.height), (self.width - MARGIN, self.height)),
                ));
                let title = round_title(row.round);
                let place = (MARGIN + text_width(&title) / 2.0, self.height + LINE - 1.0);
                self.shapes.push((Ink::Faint, Shape::Text(place, title)));
                self.height += LINE - 3.0;
            }
            self.height += LINE * tallest as f64 + 6.0;
            lines.for_each(|(panel, line)| self.line(panel, line));
        }

        self.height += MARGIN;
        let lanes = panels
            .iter()
            .flat_map(|panel| panel.lanes.iter().map(|&actor| panel.x(actor)));
        let lifelines = lanes
            .map(|x| (Ink::Rule, Shape::Rule((x, top + HEAD), (x, self.height))))
            .collect_vec();
        self.shapes.splice(behind..behind, lifelines);
        self.height += MARGIN;
    }

    fn head(&mut self, actor: Actor, (x, top): Point, corrupt: PartySet) {
        let ink = match actor.role(corrupt) {
            Role::Corrupt => Ink::Corrupt,
            Role::Trusted => Ink::Trusted,
            Role::Honest | Role::Other => Ink::Plain,
        };
        let half = head_width(&actor) / 2.0;
        self.shapes
            .push((ink, Shape::Frame((x - half, top), (x + half, top + HEAD))));
        self.shapes
            .push((ink, Shape::Text((x, top + LINE), plain(&actor.to_string()))));
    }

    /// Its arrows are at the current height, and its label is above them.
    fn line(&mut self, panel: &Panel<'_>, line: &Line) {
        let ink = if line.tampering.is_empty() {
            Ink::Plain
        } else {
            Ink::Tampered
        };
        let [from, to] = [line.from, line.to].map(|end| {
            end.members()
                .into_iter()
                .map(|actor| panel.x(actor))
                .collect_vec()
        });
        let y = self.height;
        let (least, most) = from
            .iter()
            .chain(&to)
            .minmax()
            .into_option()
            .map_or((0.0, 0.0), |(least, most)| (*least, *most));
        self.shapes
            .extend(from.iter().map(|&x| (ink, Shape::Dot((x, y)))));
        if line.from == line.to {
            self.shapes.push((ink, Shape::Rule((least, y), (most, y))));
        } else {
            let pairs = from
                .iter()
                .cartesian_product(&to)
                .filter(|(from, to)| from != to);
            self.shapes
                .extend(pairs.map(|(&from, &to)| (ink, Shape::Arrow((from, y), (to, y)))));
        }
        for (index, text) in panel.label(line).into_iter().rev().enumerate() {
            let half = text_width(&text) / 2.0;
            let x = f64::midpoint(least, most)
                .min(panel.left + panel.width - half)
                .max(panel.left + half);
            let ink = if line.marked { Ink::Corrupt } else { ink };
            self.shapes
                .push((ink, Shape::Text((x, y - 4.0 - LINE * index as f64), text)));
        }
    }
}
