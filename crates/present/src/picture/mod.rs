//! Drawings as SVG.

pub(crate) mod labels;
pub(crate) mod pieces;
pub(crate) mod values;

use std::fmt::{self, Write};

/// A drawing of a board or an answer.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture(String);

impl Picture {
    /// A whole SVG document. It has no script and loads nothing.
    pub fn svg(&self) -> &str {
        &self.0
    }

    /// The SVG of a box on a canvas, with no page behind it.
    pub(crate) fn bare(canvas: Canvas, [left, top, width, height]: [f64; 4]) -> String {
        format!("<svg {ROOT} viewBox=\"{left} {top} {width} {height}\">\n{}</svg>\n", canvas.0)
    }
}

const ROOT: &str =
    r#"xmlns="http://www.w3.org/2000/svg" font-family="DejaVu Sans, Verdana, sans-serif""#;

/// The colour of text.
pub const INK: &str = "#22252a";
/// The colour of lesser text.
pub const FAINT: &str = "#666b73";

/// The attributes for text of some colour. What is written on the paper has a class, so that a
/// dark page can lighten it.
fn paint(colour: &str) -> String {
    match colour {
        INK => format!(r#"class="ink" fill="{colour}""#),
        FAINT => format!(r#"class="faint" fill="{colour}""#),
        _ => format!(r#"fill="{colour}""#),
    }
}

/// A picture being drawn.
#[derive(Default)]
pub struct Canvas(String);

impl Canvas {
    /// Adds markup. Text from a user goes through [`Escaped`].
    pub fn add(&mut self, markup: fmt::Arguments<'_>) {
        let _ = writeln!(self.0, "{markup}");
    }

    /// Adds text whose baseline starts at a point.
    pub fn text(&mut self, [x, y]: [f64; 2], size: f64, colour: &str, text: &str) {
        let (text, paint) = (Escaped(text), paint(colour));
        self.add(format_args!(r#"<text x="{x}" y="{y}" font-size="{size}" {paint}>{text}</text>"#));
    }

    /// Adds text whose baseline has its middle at a point.
    pub fn centred(&mut self, [x, y]: [f64; 2], size: f64, colour: &str, text: &str) {
        let (text, paint) = (Escaped(text), paint(colour));
        self.add(format_args!(r#"<text x="{x:.1}" y="{y:.1}" font-size="{size}" {paint} text-anchor="middle">{text}</text>"#));
    }

    /// The picture on a white page. Screen readers speak the title.
    pub fn finish(self, [width, height]: [f64; 2], title: &str) -> Picture {
        Picture(format!(
            "<svg {ROOT} width=\"{width}\" height=\"{height}\" \
             viewBox=\"0 0 {width} {height}\" role=\"img\">\n<title>{}</title>\n\
             <rect class=\"paper\" width=\"{width}\" height=\"{height}\" fill=\"#fff\"/>\n{}</svg>\n",
            Escaped(title),
            self.0
        ))
    }
}

/// About how wide some text is drawn.
pub fn text_width(text: &str, size: f64) -> f64 {
    (0.6 * size * text.chars().count() as f64).ceil()
}

/// Text that stays text inside an element or an attribute.
pub struct Escaped<'a>(pub &'a str);

impl fmt::Display for Escaped<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '<' | '>' | '&' | '"' | '\'' => write!(f, "&#{};", u32::from(character)),
            // XML has no way to write most of these.
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => f.write_char(' '),
            _ => f.write_char(character),
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn markup_in_text_is_inert() {
        assert_eq!(
            super::Escaped("<a b=\"&\">\u{1}").to_string(),
            "&#60;a b=&#34;&#38;&#34;&#62; "
        );
    }
}
