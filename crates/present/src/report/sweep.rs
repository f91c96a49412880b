//! Whether one move takes every enemy piece.

use std::fmt;

use crate::Depicted;
use foregone_core::Error;
use foregone_core::words::{capitalised, counted, grouped};
use foregone_draughts::{Form, Marks, Obstacle, Position, Rules, Sparse, Square};
use serde::Serialize;

use super::write_rules;
use crate::Picture;
use crate::layout::paragraph;

/// A move that takes every enemy piece, or why there is none.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Sweep {
    /// The game's full name.
    pub game: String,
    /// The rules in a sentence.
    pub rules: String,
    /// The side to move.
    pub to_move: String,
    /// Whether there is one. None if a search was needed, and could not be finished.
    pub possible: Option<bool>,
    /// The move, with every landing.
    #[serde(rename = "move", skip_serializing_if = "Option::is_none")]
    pub route: Option<String>,
    /// Why there is none, or why that is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip)]
    marks: Marks,
    #[serde(skip)]
    source: (Sparse, Position),
}

impl Sweep {
    #[doc(hidden)]
    pub fn find(game: &Sparse, position: &Position) -> Self {
        let (rules, marks, to_move) =
            (game.rules(), Marks::default(), position.to_move().name().to_owned());
        let mut sweep = Self {
            game: rules.full_name(),
            rules: rules.sentence(),
            to_move,
            possible: None,
            route: None,
            reason: None,
            marks,
            source: (*game, position.clone()),
        };
        match game.sweep(position) {
            Ok(Ok(found)) => {
                let names: Vec<_> =
                    found.route().iter().map(|&square| rules.square_name(square)).collect();
                (sweep.possible, sweep.route) = (Some(true), Some(names.join("x")));
                sweep.marks.route = found.route().to_vec();
            }
            Ok(Err(obstacle)) => {
                (sweep.possible, sweep.reason) = (Some(false), Some(explain(rules, &obstacle)));
                sweep.marks = marks_of(rules, &obstacle);
            }
            Err(error) => sweep.reason = Some(format!("these rules need a search, and {error}")),
        }
        sweep
    }

    /// The board with the move traced, or with the squares that the reason names.
    pub fn picture(&self) -> Result<Picture, Error> {
        crate::draw_marked(&self.source.0, &self.source.1, &self.marks)
    }
}

crate::report!(Sweep, |it| it.possible.is_some());

impl fmt::Display for Sweep {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.source.0.draw(&self.source.1).iter().try_for_each(|board| writeln!(f, "{board}"))?;
        let (mover, reason) =
            (capitalised(&self.to_move), self.reason.as_deref().unwrap_or_default());
        match (&self.route, self.possible) {
            (Some(route), _) => {
                let jumps = counted(self.marks.route.len() - 1, "jump", "jumps");
                writeln!(f, "{mover} takes every piece in one move of {jumps}:\n{route}")?;
            }
            (_, Some(_)) => {
                paragraph(f, &format!("{mover} cannot take every piece in one move: {reason}."))?
            }
            _ => paragraph(
                f,
                &format!("It is unknown whether {mover} can take every piece: {reason}."),
            )?,
        }
        write_rules(f, &self.rules)
    }
}

fn marks_of(rules: &Rules, obstacle: &Obstacle) -> Marks {
    use Obstacle::{Backward, Blocked, ManAndKing, OddSquares, OffLattice, OnEdge, Split};
    let squares = match obstacle {
        OffLattice(two) | Blocked(two) | ManAndKing(two) | Split(two) | Backward(two) => &two[..],
        OnEdge(square) => std::slice::from_ref(square),
        OddSquares(_, odd) => &odd[..odd.len().min(100)],
        _ => &[],
    };
    let kind = if matches!(obstacle, OddSquares(..)) { ": odd" } else { "" };
    let name = |square: Square| rules.square_name(square) + kind;
    Marks { labels: squares.iter().map(|&it| (it, name(it))).collect(), ..Marks::default() }
}

fn explain(rules: &Rules, obstacle: &Obstacle) -> String {
    const MOST_NAMED: usize = 8;
    let name = |square: &Square| rules.square_name(*square);
    match obstacle {
        Obstacle::NoEnemy => "there is no enemy piece to take".to_owned(),
        Obstacle::GameOver => "the game is already drawn".to_owned(),
        Obstacle::NoCapture => "no piece stands where it could begin".to_owned(),
        Obstacle::OffLattice([a, b]) => {
            format!(
                "a piece is off the lattice: {} and {} are an odd number of rows apart, so no piece can jump both",
                name(a),
                name(b)
            )
        }
        Obstacle::OnEdge(square) => {
            format!("the piece on {} is on the edge, so it cannot be jumped", name(square))
        }
        Obstacle::Blocked([a, b]) => format!(
            "the pieces on {} and {} each stand where the other must land",
            name(a),
            name(b)
        ),
        Obstacle::ManAndKing([man, king]) => {
            format!("the man on {} may not take the king on {}", name(man), name(king))
        }
        Obstacle::Split([from, far]) => format!(
            "the graph is split: no chain of jumps leads from {} to the piece on {}",
            name(from),
            name(far)
        ),
        Obstacle::OddSquares(from, odd) => {
            let names: Vec<_> = odd.iter().take(MOST_NAMED).map(name).collect();
            let more = if odd.len() > MOST_NAMED { ", ..." } else { "" };
            format!(
                "{} squares have an odd number of jumps ({}{more}), but a trail from {} needs none, or only that square and one other",
                grouped(odd.len()),
                names.join(", "),
                name(from),
            )
        }
        Obstacle::Backward([man, victim]) => {
            format!("the man on {} would have to jump {} backwards", name(man), name(victim))
        }
        Obstacle::Searched(most) => format!(
            "every capture was tried, and the longest takes {}",
            counted(most, "piece", "pieces")
        ),
    }
}
