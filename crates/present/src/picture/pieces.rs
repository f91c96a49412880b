//! Each kind of piece is drawn once, and then placed by reference.

use serde::Serialize;

use super::Canvas;

/// The shadow under a round piece of radius 0.38.
pub(crate) const SHADOW: &str = r##"<circle cy=".035" r=".395" fill="#000" opacity=".25"/>"##;

/// A kind of piece.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Kind {
    /// As in a position's array.
    pub(crate) number: i8,
    /// Such as `white king`.
    pub(crate) name: String,
    /// Its drawing, around the origin of a square that is one unit wide.
    #[serde(skip)]
    pub(crate) markup: String,
}

impl Canvas {
    /// Defines each kind as `#piece` and its number, for squares of some width.
    pub(crate) fn define(&mut self, kinds: &[Kind], width: f64) {
        self.add(format_args!("<defs>"));
        for Kind { number, markup, .. } in kinds {
            self.add(format_args!(
                r#"<g id="piece{number}" transform="scale({width})">{markup}</g>"#
            ));
        }
        self.add(format_args!("</defs>"));
    }

    pub(crate) fn place(&mut self, number: i8, [x, y]: [f64; 2]) {
        self.add(format_args!(r##"<use href="#piece{number}" x="{x}" y="{y}"/>"##));
    }
}
