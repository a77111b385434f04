//! A run as a sequence diagram for slides. One layout is written as SVG or as TikZ.

mod layout;
mod svg;
mod tikz;

pub use layout::Figure;
pub use {svg::svg, tikz::tikz};
