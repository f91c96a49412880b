//! A piece that moves at random: each step is uniform over the distinct squares that it can reach.
//!
//! Every move can be undone, so the walk is on an undirected graph.

mod board;

use foregone_core::{Arrange, Budget, Stop};
use foregone_formats::piece::Step;

use crate::Chain;

pub use board::Board;
pub use foregone_formats::piece::Piece;

/// What a chain and its system hold for each arc and each square.
const CHAIN_BYTES: [u64; 2] = [24, 56];

/// A set of squares.
#[derive(Clone, Debug, Default)]
struct Squares(Vec<u64>);

impl Squares {
    #[inline(always)]
    fn has(&self, square: u32) -> bool {
        self.0.get(square as usize / 64).is_some_and(|word| word >> (square % 64) & 1 == 1)
    }

    /// Adds a square, and says whether it is new.
    #[inline(always)]
    fn insert(&mut self, square: u32) -> bool {
        let (word, is_new) = (square as usize / 64, !self.has(square));
        if word >= self.0.len() {
            self.0.resize(word + 1, 0);
        }
        self.0[word] |= 1 << (square % 64);
        is_new
    }
}

/// A piece on a board.
#[derive(Clone, Debug)]
pub struct Walk {
    piece: Piece,
    board: Board,
    wraps: bool,
    blocked: Squares,
    steps: Vec<Step>,
    /// Whether two directions can reach one square, or one can lead home.
    has_repeats: bool,
}

impl Walk {
    /// On a board that `wraps`, each edge is joined to the opposite one.
    pub fn new(piece: Piece, board: Board, wraps: bool, blocked: &[u32]) -> Self {
        let (steps, mut set) = (piece.steps(board.sides, board.dimensions), Squares::default());
        for &square in blocked {
            set.insert(square);
        }
        let is_parallel = |a: [i64; 3], b: [i64; 3]| {
            (0..3).all(|i| a[i] * b[(i + 1) % 3] == a[(i + 1) % 3] * b[i] && a[i] * b[i] >= 0)
        };
        let overlaps = |rider: &Step| {
            steps.iter().any(|other| other != rider && is_parallel(rider.offset, other.offset))
        };
        let has_repeats = wraps || steps.iter().filter(|step| step.rides).any(overlaps);
        Self { piece, board, wraps, blocked: set, steps, has_repeats }
    }

    /// The piece.
    pub fn piece(&self) -> &Piece {
        &self.piece
    }

    /// The board.
    pub fn board(&self) -> Board {
        self.board
    }

    /// A bound on the squares that one move can pass along one direction.
    pub fn longest_ride(&self) -> u64 {
        let sides = self.board.sides.map(u64::from).into_iter();
        match self.steps.iter().any(|step| step.rides) {
            false => 1,
            true if self.wraps => {
                sides.fold(1, |common, side| common / dashu_base::Gcd::gcd(common, side) * side)
            }
            true => sides.max().unwrap_or(1),
        }
    }

    /// Whether the edges are joined.
    pub fn wraps(&self) -> bool {
        self.wraps
    }

    /// Whether a square cannot be stood on.
    pub fn is_blocked(&self, square: u32) -> bool {
        self.blocked.has(square)
    }

    /// The blocked squares, in order.
    pub fn blocked(&self) -> impl Iterator<Item = u32> {
        (0..64 * self.blocked.0.len() as u32).filter(|&square| self.blocked.has(square))
    }

    /// The number of squares that the piece can reach from one.
    pub fn move_count(&self, square: u32) -> usize {
        let mut targets = Vec::new();
        self.moves(square, &mut targets);
        targets.len()
    }

    /// Where one step leads, unless that is off the board or blocked.
    #[inline(always)]
    fn step(&self, from: [u32; 3], offset: [i64; 3]) -> Option<([u32; 3], u32)> {
        let mut to = [0; 3];
        for axis in 0..3 {
            let (at, side) =
                (i64::from(from[axis]) + offset[axis], i64::from(self.board.sides[axis]));
            to[axis] = match at {
                _ if (0..side).contains(&at) => at,
                _ if self.wraps => at.rem_euclid(side),
                _ => return None,
            } as u32;
        }
        let square = self.board.square(to);
        (!self.blocked.has(square)).then_some((to, square))
    }

    /// Sets `targets` to the squares that the piece can reach from one, in order.
    pub fn moves(&self, square: u32, targets: &mut Vec<u32>) {
        targets.clear();
        let from = self.board.place(square);
        for step in self.steps.iter().filter(|_| !self.blocked.has(square)) {
            let mut at = from;
            while let Some((place, to)) = self.step(at, step.offset).filter(|to| to.1 != square) {
                targets.push(to);
                if !step.rides {
                    break;
                }
                at = place;
            }
        }
        if !targets.is_sorted_by(|a, b| a < b) {
            targets.arrange();
            targets.dedup();
        }
    }

    /// The moves from all the squares that can be reached from `start`, without making the chain.
    pub fn total_moves(&self, start: u32, budget: &Budget) -> Result<u64, Stop> {
        if u64::from(self.board.squares()) / 4 > budget.memory {
            return Err(Stop::OutOfMemory);
        }
        let (mut seen, mut pending) =
            (Squares::default(), std::collections::VecDeque::from([start]));
        seen.insert(start);
        let (mut total, mut next_check, mut targets) = (0, 0, Vec::new());
        while let Some(square) = pending.pop_front() {
            let from = self.board.place(square);
            for step in &self.steps {
                let Some((mut at, to)) = self.step(from, step.offset) else { continue };
                if seen.insert(to) {
                    pending.push_back(to);
                }
                if self.has_repeats {
                    continue;
                }
                if !step.rides {
                    total += 1;
                } else if self.step(from, step.offset.map(|it| -it)).is_none() {
                    // The first square of a line counts the rides from every square of it.
                    for length in 1.. {
                        total += length;
                        let Some(next) = self.step(at, step.offset) else { break };
                        at = next.0;
                    }
                }
            }
            if self.has_repeats {
                self.moves(square, &mut targets);
                total += targets.len() as u64;
            }
            if total >= next_check {
                next_check = total + (1 << 20);
                budget.check()?;
            }
        }
        Ok(total)
    }

    /// About the memory that the chain and its equations need.
    fn chain_bytes(&self) -> f64 {
        const SAMPLES: u32 = 64;
        let (mut random, mut targets, mut arcs) = (fastrand::Rng::with_seed(0), Vec::new(), 0);
        for _ in 0..SAMPLES {
            self.moves(random.u32(..self.board.squares()), &mut targets);
            arcs += targets.len() as u64;
        }
        f64::from(self.board.squares())
            * ((CHAIN_BYTES[0] * arcs) as f64 / f64::from(SAMPLES) + CHAIN_BYTES[1] as f64)
    }

    /// The chain with a state for each square.
    pub fn chain(&self, budget: &Budget) -> Result<Chain, Stop> {
        if u64::from(self.board.squares()) * CHAIN_BYTES[1] > budget.memory
            || self.chain_bytes() > budget.memory as f64
        {
            return Err(Stop::OutOfMemory);
        }
        let (mut chain, mut targets) = (Chain::default(), Vec::new());
        for square in 0..self.board.squares() {
            self.moves(square, &mut targets);
            chain.push_uniform(&targets);
            if square.is_multiple_of(1 << 10) {
                budget.check()?;
            }
        }
        chain.is_symmetric = true;
        Ok(chain)
    }

    /// The colour of a square, 0 or 1, if the piece never changes colour on this board.
    pub fn kept_colour(&self, square: u32) -> Option<u32> {
        let has_even_sides =
            self.board.sides[..self.board.dimensions].iter().all(|side| side.is_multiple_of(2));
        let keeps = self.steps.iter().all(|step| step.offset.iter().sum::<i64>() % 2 == 0);
        (keeps && (!self.wraps || has_even_sides))
            .then(|| self.board.place(square).iter().sum::<u32>() % 2)
    }
}
