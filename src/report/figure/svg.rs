//! A figure as an SVG image.

use super::layout::{FONT_SIZE, Figure, Ink, Shape};
use crate::report::text::xml;

pub fn svg(
    Figure {
        width,
        height,
        shapes,
    }: &Figure,
) -> String {
    let shapes: String = shapes
        .iter()
        .map(|(ink, shape)| element(*ink, shape) + "\n")
        .collect();
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0}pt" height="{height:.0}pt" viewBox="0 0 {width:.0} {height:.0}" font-family="Helvetica, Arial, sans-serif" font-size="{FONT_SIZE}" text-anchor="middle">
<rect width="100%" height="100%" fill="white"/>
{shapes}</svg>
"#
    )
}

fn element(ink: Ink, shape: &Shape) -> String {
    let colour = format!("#{}", hex::encode(ink.rgb()));
    let dashes = if ink.is_dashed() { "3 2" } else { "none" };
    let stroke = |path: String| {
        format!(
            r#"<path d="{path}" fill="none" stroke="{colour}" stroke-width=".7" stroke-dasharray="{dashes}"/>"#
        )
    };
    match *shape {
        Shape::Text((x, y), ref text) => format!(
            r#"<text x="{x:.1}" y="{y:.1}" fill="{colour}">{}</text>"#,
            xml(text)
        ),
        Shape::Rule((x, y), (to_x, to_y)) => stroke(format!("M{x:.1} {y:.1}L{to_x:.1} {to_y:.1}")),
        Shape::Frame((left, top), (right, bottom)) => stroke(format!(
            "M{left:.1} {top:.1}H{right:.1}V{bottom:.1}H{left:.1}Z"
        )),
        Shape::Dot((x, y)) => {
            format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="1.5" fill="{colour}"/>"#)
        }
        // Slide programs lose SVG's markers, so the tip is a shape of its own. Arrows are level.
        Shape::Arrow((x, y), (tip, _)) => {
            let (shaft, back) = (
                stroke(format!("M{x:.1} {y:.1}H{tip:.1}")),
                5_f64.copysign(x - tip),
            );
            format!(r#"{shaft}<path d="M{tip:.1} {y:.1}l{back} -2v4Z" fill="{colour}"/>"#)
        }
    }
}
