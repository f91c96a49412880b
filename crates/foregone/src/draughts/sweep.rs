//! Says whether one move takes every enemy piece, and if not, why.

use foregone_draughts::{Form, Obstacle, Rules, Sparse, Square};
use foregone_reduction::Marks;

use crate::report::Sweep;
use crate::words::{counted, grouped};
use crate::{Error, Position};

impl Position {
    /// Whether one move can take every enemy piece, in a game of draughts.
    ///
    /// It takes linear time unless kings fly, or a man's moves can change during its capture.
    pub fn sweep(&self) -> Result<Sweep, Error> {
        let (game, position) = self.in_family::<Sparse>().ok_or_else(|| {
            Error::input(
                "only draughts has captures to sweep with",
                "name a game such as checkers:20x20",
            )
        })?;
        let (rules, mut sweep) = (game.rules(), Sweep::unknown(self));
        match game.sweep(position) {
            Ok(Ok(found)) => {
                let names: Vec<_> =
                    found.route().iter().map(|&square| rules.square_name(square)).collect();
                (sweep.possible, sweep.route) = (Some(true), Some(names.join("x")));
                sweep.marks.route = found.route().to_vec();
            }
            Ok(Err(obstacle)) => {
                (sweep.possible, sweep.reason) = (Some(false), Some(explain(rules, &obstacle)));
                sweep.marks = marks(rules, &obstacle);
            }
            Err(error) => sweep.reason = Some(format!("these rules need a search, and {error}")),
        }
        Ok(sweep)
    }
}

fn marks(rules: &Rules, obstacle: &Obstacle) -> Marks {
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
