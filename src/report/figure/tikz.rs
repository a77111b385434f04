//! A figure as a TikZ picture. It needs the package `tikz`, and no library.

use super::layout::{FONT_SIZE, Figure, Ink, Point, Shape};

/// The signs of our own words that pdfLaTeX does not read.
const SYMBOLS: [(char, &str); 9] = [
    ('α', r"\alpha"),
    ('δ', r"\delta"),
    ('μ', r"\mu"),
    ('π', r"\pi"),
    ('ρ', r"\rho"),
    ('σ', r"\sigma"),
    ('τ', r"\tau"),
    ('→', r"\to"),
    ('−', "-"),
];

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
                escape(text)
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

fn escape(text: &str) -> String {
    let escaped = |c: char| match (c, SYMBOLS.iter().find(|(symbol, _)| *symbol == c)) {
        (_, Some((_, name))) => format!("${name}$"),
        ('#' | '$' | '%' | '&' | '_' | '{' | '}', _) => format!("\\{c}"),
        ('\\' | '^' | '~' | '<' | '>' | '|' | '"', _) => {
            format!("\\texttt{{\\char{}}}", u32::from(c))
        }

        _ => c.into(),
    };
    text.chars().map(escaped).collect()
}
