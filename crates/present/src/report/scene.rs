//! A position laid out for a front that lets people point at it.

use std::fmt;

use foregone_core::Error;
use serde::Serialize;

use super::ending_sentence;
use crate::Subject;
use crate::picture::pieces::Kind;
use crate::picture::{Canvas, Picture};

/// What sort of thing is drawn.
#[derive(Clone, Copy, Debug, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Surface {
    Board,
    /// A board whose pieces fall.
    Columns,
    Graph,
}

/// A square, a point or a vertex.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Spot {
    pub(crate) name: String,
    pub(crate) at: [f64; 2],
    /// The number of the kind of piece on it, or 0.
    pub(crate) piece: i8,
}

/// One way to enter a move. Squares are places in the scene's list.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Route {
    #[serde(rename = "move")]
    pub(crate) name: String,
    /// The square that a piece leaves, if one does, and each that it lands on.
    pub(crate) squares: Vec<usize>,
    /// What each hop takes.
    pub(crate) taken: Vec<usize>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Caption {
    pub(crate) text: String,
    pub(crate) at: [f64; 2],
}

/// What a family draws of a position. A box is its left, top, width and height.
#[derive(Clone, Debug, Serialize)]
pub struct Layout {
    pub(crate) surface: Surface,
    /// The empty board, and the definition of each kind of piece.
    svg: String,
    bounds: [f64; 4],
    /// The part to show first.
    pub(crate) focus: [f64; 4],
    /// The width of a square.
    unit: f64,
    pub(crate) squares: Vec<Spot>,
    /// Whether the squares are all there, in the order of the position's array.
    pub(crate) is_whole: bool,
    pub(crate) pieces: Vec<Kind>,
    pub(crate) routes: Vec<Route>,
    pub(crate) captions: Vec<Caption>,
}

impl Layout {
    /// A surface with nothing on it yet.
    pub(crate) fn new(surface: Surface, canvas: Canvas, bounds: [f64; 4], unit: f64) -> Self {
        Self {
            surface,
            svg: Picture::bare(canvas, bounds),
            bounds,
            focus: bounds,
            unit,
            squares: Vec::new(),
            is_whole: false,
            pieces: Vec::new(),
            routes: Vec::new(),
            captions: Vec::new(),
        }
    }
}

/// An empty board as SVG, with the place of each square, piece and move on it.
///
/// Its contents are its JSON, whose fields `docs/web-api.md` lists.
#[derive(Clone, Debug, Serialize)]
pub struct Scene {
    game: String,
    /// The game with only the options that are not its usual ones.
    short_name: String,
    rules: String,
    position: String,
    /// The position with any counters that other programs need.
    exported: String,
    to_move: String,
    /// The side that starts the game, and then the other.
    sides: [String; 2],
    ending: Option<String>,
    legal_moves: Vec<String>,
    #[serde(flatten)]
    layout: Layout,
}

impl Scene {
    #[doc(hidden)]
    pub fn new(subject: &dyn Subject, layout: Layout) -> Result<Self, Error> {
        let ([game, rules, position, to_move], mut sides) = (subject.heading(), subject.sides());
        let ending = subject.ending().map(|ending| ending_sentence(sides, ending));
        if !subject.is_starter_to_move() {
            sides.reverse();
        }
        Ok(Self {
            game,
            short_name: subject.names().short.clone(),
            exported: subject.exported(),
            rules,
            position,
            to_move,
            sides: sides.map(str::to_owned),
            ending,
            legal_moves: subject.moves()?,
            layout,
        })
    }
}

crate::report!(Scene);

impl fmt::Display for Scene {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.position)
    }
}
