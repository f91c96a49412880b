//! The board as each side sees it, with its own back row first.

use foregone_core::ranking::Binomials;
use foregone_draughts::{Direction, Rules, Side};

use crate::army::MOST_PIECES;

/// The most squares of a board. One more number stands for the edge.
pub(crate) const MOST_SQUARES: u64 = 60_000;

/// For each square, the next one in each direction. The first two directions are forward.
pub(crate) type Neighbours = [[u16; 4]];

pub(crate) struct Geometry {
    pub(crate) rules: Rules,
    /// The number of squares. As a square, it is the one beyond every edge.
    pub(crate) edge: u16,
    neighbours: [Vec<[u16; 4]>; 2],
    /// Each square as the other side sees it.
    pub(crate) opposite: Vec<u16>,
    /// For each side, a prime for each square that can be jumped, and 0 for the rest. So the
    /// product for the squares of a capture names that set.
    primes: [Vec<u64>; 2],
    pub(crate) binomials: Binomials,
    /// The ways to choose 1 to 16 of the squares below each one.
    ways: Vec<[u32; MOST_PIECES + 1]>,
}

/// The primes in order.
fn primes() -> impl Iterator<Item = u64> {
    (2_u64..).filter(|number| (2..=number.isqrt()).all(|divisor| number % divisor != 0))
}

impl Geometry {
    /// The board must have at most [`MOST_SQUARES`].
    pub(crate) fn new(rules: Rules) -> Self {
        let (board, edge) = (rules.board, rules.board.squares() as u16);
        let opposite: Vec<_> =
            (0..edge).map(|it| board.view(Side::White, it.into()) as u16).collect();
        let step = |from: u16, direction| {
            let to = board.step(board.square(from.into()), direction, 1);
            to.map_or(edge, |to| board.index(to) as u16)
        };
        let seen_by = |side| {
            let next = |from: u16, direction: Direction| match side == Side::Black
                || board.swaps_colours()
            {
                true => step(from, direction),
                false => {
                    let to = step(opposite[usize::from(from)], direction.reverse());
                    opposite.get(usize::from(to)).copied().unwrap_or(edge)
                }
            };
            let squares = (0..edge).map(|from| Direction::ALL.map(|it| next(from, it)));
            Vec::from_iter(squares.chain([[edge; 4]]))
        };
        let neighbours = Side::BOTH.map(seen_by);
        let primes = neighbours.each_ref().map(|all| {
            let mut primes = primes();
            let prime =
                |next: &[u16; 4]| if next.contains(&edge) { 0 } else { primes.next().unwrap_or(0) };
            all.iter().map(prime).collect()
        });
        let binomials = Binomials::new(edge.into(), MOST_PIECES + 1);
        let ways =
            |square: u16| std::array::from_fn(|at| binomials.choose(square.into(), at + 1) as u32);
        let ways = (0..edge).map(ways).collect();
        Self { rules, edge, neighbours, opposite, primes, binomials, ways }
    }

    #[inline(always)]
    pub(crate) fn neighbours(&self, side: Side) -> &Neighbours {
        &self.neighbours[side as usize]
    }

    #[inline(always)]
    pub(crate) fn primes(&self, side: Side) -> &[u64] {
        &self.primes[side as usize]
    }

    /// A side's men are crowned on the squares from this one on.
    pub(crate) fn first_crowning(&self, side: Side) -> u16 {
        self.rules.board.man_squares(side) as u16
    }

    /// What a square adds to the colex rank of a set in which so many are below it.
    #[inline(always)]
    pub(crate) fn term(&self, square: u16, below: usize) -> u32 {
        self.ways[usize::from(square)][below % (MOST_PIECES + 1)]
    }

    /// The colex rank of some squares in ascending order.
    #[inline(always)]
    pub(crate) fn rank(&self, squares: &[u16]) -> u32 {
        squares.iter().enumerate().map(|(at, &square)| self.term(square, at)).sum()
    }

    /// The same without those that are the bits of a mask.
    #[inline(always)]
    pub(crate) fn rank_without(&self, squares: &[u16], left_out: u32) -> u32 {
        let (mut rank, mut below) = (0, 0);
        for (at, &square) in squares.iter().enumerate() {
            let stays = !left_out >> at & 1;
            (rank, below) = (rank + stays * self.term(square, below), below + stays as usize);
        }
        rank
    }

    /// The same without the square `from`, which need not be among them, and with `to`.
    #[inline(always)]
    pub(crate) fn rank_after(&self, squares: &[u16], from: u16, to: u16) -> u32 {
        let (mut rank, mut place, mut below) = (0, 0, 0);
        for &square in squares {
            let stays = square != from;
            rank += u32::from(stays) * self.term(square, place + usize::from(square > to));
            (place, below) =
                (place + usize::from(stays), below + usize::from(stays & (square < to)));
        }
        rank + self.term(to, below)
    }
}
