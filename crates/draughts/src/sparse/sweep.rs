//! Decides whether one move can take every enemy piece.
//!
//! A piece that jumps two squares at a time keeps to one lattice, a quarter of the dark squares.
//! Each enemy piece joins the two lattice squares beside it, so a sweep is an Euler trail.

use foregone_core::{Game, TooManyMoves};

use super::{Move, Position, Sparse};
use crate::board::{Direction, Piece, Side, Square};
use crate::rules::{LastRow, Priority};

/// Why no move takes every enemy piece. A later one is nearer to success.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Obstacle {
    /// There is no enemy piece.
    NoEnemy,
    /// The drawing rule has ended the game.
    GameOver,
    /// No piece can capture.
    NoCapture,
    /// No lattice passes over both of these.
    OffLattice([Square; 2]),
    /// This one has no square behind it.
    OnEdge(Square),
    /// Each of these two friends stands where the other would have to land.
    Blocked([Square; 2]),
    /// The man on the first square may not take the king on the second.
    ManAndKing([Square; 2]),
    /// No chain of jumps leads from the first square to the piece on the second.
    Split([Square; 2]),
    /// The squares that an odd number of jumps touch. A trail from the first needs there to be none,
    /// or only that and one other.
    OddSquares(Square, Vec<Square>),
    /// The man on the first square cannot take the second going forwards only.
    Backward([Square; 2]),
    /// Every capture was tried, and the longest takes only so many.
    Searched(usize),
}

/// The landing squares of one lattice, and the jump over each enemy piece.
struct Lattice {
    /// In reading order.
    squares: Vec<Square>,
    /// For each enemy piece, the numbers of the squares above and below it.
    jumps: Vec<[u32; 2]>,
}

impl Sparse {
    /// Whether the lattice decides a sweep. Otherwise every capture has to be listed.
    pub fn sweeps_by_lattice(&self, position: &Position) -> bool {
        let rules = &self.rules;
        let keeps_its_moves = |piece: Piece| match rules.last_row {
            _ if piece.king => !rules.flying_kings,
            LastRow::Stop => !rules.backward_capture,
            LastRow::Man => true,
            LastRow::King => false,
        };
        let pieces =
            |side: Side| position.pieces.iter().map(|it| it.1).filter(move |it| it.side == side);
        let has_enemy = |king: bool| pieces(position.to_move.other()).any(|it| it.king == king);
        // The order of kings and men would choose among the trails.
        let is_ordered =
            rules.priority == Priority::KingFirst && has_enemy(true) && has_enemy(false);
        !is_ordered && pieces(position.to_move).all(keeps_its_moves)
    }

    /// A legal move that takes every enemy piece, or why there is none.
    pub fn sweep(&self, position: &Position) -> Result<Result<Move, Obstacle>, TooManyMoves> {
        let (own, enemies): (Vec<_>, Vec<_>) =
            position.pieces.iter().copied().partition(|placed| placed.1.side == position.to_move);
        if enemies.is_empty() {
            return Ok(Err(Obstacle::NoEnemy));
        } else if self.has_run_out(position) {
            return Ok(Err(Obstacle::GameOver));
        } else if !self.sweeps_by_lattice(position) {
            let longest = self.moves(position)?.into_iter().max_by_key(|found| found.taken.len());
            return Ok(match longest {
                Some(found) if found.taken.len() == enemies.len() => Ok(found),
                Some(found) if !found.taken.is_empty() => {
                    Err(Obstacle::Searched(found.taken.len()))
                }
                _ => Err(Obstacle::NoCapture),
            });
        }
        let first = enemies[0].0;
        if let Some(other) = enemies.iter().find(|it| it.0.row % 2 != first.row % 2) {
            return Ok(Err(Obstacle::OffLattice([first, other.0])));
        }
        // One lattice crosses the first enemy on each of its diagonals.
        Ok(match [false, true].map(|falls| self.sweep_lattice(&own, &enemies, falls)) {
            [Ok(a), Ok(b)] => {
                Ok(if b.becomes.king && position.piece_on(b.route[0]) == Some(b.becomes) {
                    b
                } else {
                    a
                })
            }
            [Ok(found), _] | [_, Ok(found)] => Ok(found),
            [Err(a), Err(b)] => Err(a.max(b)),
        })
    }

    fn sweep_lattice(
        &self,
        own: &[(Square, Piece)],
        enemies: &[(Square, Piece)],
        first_falls: bool,
    ) -> Result<Move, Obstacle> {
        let lattice = self.lattice(enemies, first_falls)?;
        let mut ahead = 0;
        let mut standing = own.iter().filter_map(|&(square, piece)| {
            ahead += lattice.squares[ahead..].iter().take_while(|&&it| it < square).count();
            (lattice.squares.get(ahead) == Some(&square)).then_some((ahead as u32, square, piece))
        });
        let (start, from, piece) = standing.next().ok_or(Obstacle::NoCapture)?;
        if let Some((_, other, _)) = standing.next() {
            return Err(Obstacle::Blocked([from, other]));
        } else if let Some(king) = enemies.iter().find(|it| !self.rules.may_take(piece, it.1)) {
            return Err(Obstacle::ManAndKing([from, king.0]));
        }
        let trail = lattice.trail(start, |jump| Obstacle::Split([from, enemies[jump].0]))?;
        let route: Vec<_> = trail.iter().map(|&number| lattice.squares[number as usize]).collect();
        let over = |leg: &[Square]| Square {
            row: leg[0].row.midpoint(leg[1].row),
            column: leg[0].column.midpoint(leg[1].column),
        };
        let is_backward =
            |leg: &&[Square]| (leg[1].row > leg[0].row) != (piece.side == Side::Black);
        let goes_back = piece.king || self.rules.backward_capture;
        if let Some(leg) = route.windows(2).find(is_backward).filter(|_| !goes_back) {
            return Err(Obstacle::Backward([from, over(leg)]));
        }
        let king = piece.king || self.rules.board.crowns(piece.side, route[route.len() - 1]);
        Ok(Move {
            taken: route.windows(2).map(over).collect(),
            route: route.into(),
            becomes: Piece { king, ..piece },
        })
    }

    /// The enemies are in reading order, and so are the squares above and below them. So one merge
    /// numbers the squares.
    fn lattice(&self, enemies: &[(Square, Piece)], first_falls: bool) -> Result<Lattice, Obstacle> {
        let phase = |square: Square| (square.row + square.column) / 2 % 2;
        let ends = |&(square, _): &(Square, Piece)| {
            let falls = (phase(square) == phase(enemies[0].0)) == first_falls;
            let toward = |is_down: bool| {
                let is_wanted =
                    |it: &Direction| (it.is_down(), it.is_right()) == (is_down, is_down == falls);
                self.rules.board.step(square, Direction::ALL.into_iter().find(is_wanted)?, 1)
            };
            toward(false).zip(toward(true)).map(<[Square; 2]>::from).ok_or(Obstacle::OnEdge(square))
        };
        let ends: Vec<_> = enemies.iter().map(ends).collect::<Result<_, _>>()?;
        let (mut squares, mut jumps, mut next) = (Vec::new(), vec![[0; 2]; ends.len()], [0; 2]);
        while let Some((square, end)) =
            (0..2).filter_map(|end| Some((ends.get(next[end])?[end], end))).min()
        {
            squares.extend((squares.last() != Some(&square)).then_some(square));
            jumps[next[end]][end] = squares.len() as u32 - 1;
            next[end] += 1;
        }
        Ok(Lattice { squares, jumps })
    }
}

impl Lattice {
    /// Hierholzer's method. `split` makes the obstacle for a jump that cannot be reached.
    fn trail(&self, start: u32, split: impl Fn(usize) -> Obstacle) -> Result<Vec<u32>, Obstacle> {
        let mut touching = vec![([0; 4], 0_u8); self.squares.len()];
        for (jump, ends) in (0..).zip(&self.jumps) {
            for &end in ends {
                let (jumps, count) = &mut touching[end as usize];
                jumps[usize::from(*count)] = jump;
                *count += 1;
            }
        }
        let is_odd = |&number: &usize| touching[number].1 % 2 == 1;
        let odd: Vec<_> = (0..touching.len()).filter(is_odd).map(|it| self.squares[it]).collect();

        let (mut is_used, mut path, mut trail) =
            (vec![false; self.jumps.len()], vec![start], Vec::new());
        while let Some(&at) = path.last() {
            match &mut touching[at as usize] {
                (_, 0) => trail.extend(path.pop()),
                (jumps, count) => {
                    *count -= 1;
                    let jump = jumps[usize::from(*count)] as usize;
                    if !std::mem::replace(&mut is_used[jump], true) {
                        path.push(self.jumps[jump][0] + self.jumps[jump][1] - at);
                    }
                }
            }
        }
        let from = self.squares[start as usize];
        if let Some(jump) = is_used.iter().position(|&is_used| !is_used) {
            return Err(split(jump));
        } else if !odd.is_empty() && (odd.len() > 2 || !odd.contains(&from)) {
            return Err(Obstacle::OddSquares(from, odd));
        }
        trail.reverse();
        Ok(trail)
    }
}
