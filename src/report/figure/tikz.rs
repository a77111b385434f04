//! A figure as a TikZ picture. It needs the package `tikz`, and no library.

use super::layout::{FONT_SIZE, Figure, Ink, Point, Shape};
use crate::report::text::latex;

/// TeX overflows at 16,384 points.
const TALLEST: f64 = 16_000.0;

pub fn tikz(
    Figure {
        width,
        height,
        shapes,
    }: &Figure,
) -> String {
    let scale = (TALLEST / height).min(1.0);
    let point = |(x, y): Point| format!("({:.1},{:.1})", scale * x, scale * y);
    let command = |(ink, shape): &(Ink, Shape)| {
        let [red, green, blue] = ink.rgb();
        let colour = format!("color={{rgb,255:red,{red};green,{green};blue,{blue}}}");
        let style = format!("{colour}{}", if ink.is_dashed() { ",dashed" } else { "" });
        match *shape {
            Shape::Text(place, ref text) => format!(
                "\\node[{colour}] at {} {{{}}};\n",
                point(place),
                latex(text)
            ),
            Shape::Rule(from, to) => format!("\\draw[{style}] {} -- {};\n", point(from), point(to)),
            Shape::Arrow(from, to) => {
                format!("\\draw[-latex,{style}] {} -- {};\n", point(from), point(to))
            }
            Shape::Dot(place) => format!("\\fill[{colour}] {} circle (1.5pt);\n", point(place)),
            Shape::Frame(from, to) => {
                format!("\\draw[{style}] {} rectangle {};\n", point(from), point(to))
            }
        }
    };
    let size = scale * FONT_SIZE;
    format!(
        "\\begin{{tikzpicture}}[x=1pt,y=-1pt,every node/.style={{anchor=base,inner sep=0pt,font=\\sffamily\\fontsize{{{size:.1}}}{{{size:.1}}}\\selectfont}}]\n\\useasboundingbox (0,0) rectangle {};\n{}\\end{{tikzpicture}}\n",
        point((*width, *height)),
        shapes.iter().map(command).collect::<String>()
    )
}
