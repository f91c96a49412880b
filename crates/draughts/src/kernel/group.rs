//! Every placement of the fixed pieces of one kind, with look-ups in place of ranking arithmetic.

use crate::bitboard::{Bitboards, Word};
use crate::board::{Direction, Piece};
use crate::form::Form;
use crate::tables::index::Indexer;

/// Where the pieces of a group stand.
#[derive(Clone, Copy, Default)]
pub(super) struct Placement<W> {
    /// As a bitboard.
    pub(super) bits: W,
    /// As a mask of lanes.
    pub(super) lanes: W,
}

/// One piece of a placement.
#[derive(Clone, Copy)]
pub(super) struct Member {
    /// Its bit on a bitboard.
    pub(super) place: u32,
    /// The rank of the placement without it.
    pub(super) rest: u32,
}

/// The placements of `size` pieces of one kind, by rank.
pub(super) struct Group<W> {
    pub(super) size: usize,
    pub(super) placements: Vec<Placement<W>>,
    members: Vec<Member>,
    /// For each smaller or larger size, then rank, then lane: the rank with a piece added there.
    /// It is 0 where no piece can be added.
    additions: Vec<Vec<u32>>,
    lanes: usize,
}

impl<W: Word> Group<W> {
    /// Lists the placements of `size` pieces, and how to build any of up to `most` pieces.
    pub(super) fn new(
        game: &Bitboards<W>,
        indexer: &Indexer,
        piece: Piece,
        (size, most): (usize, usize),
        lanes: usize,
    ) -> Self {
        let binomials = indexer.binomials();
        let count = |pieces: usize| binomials.choose(indexer.range(piece, 0), pieces);
        let mut group = Self {
            size,
            placements: Vec::new(),
            members: Vec::new(),
            additions: Vec::new(),
            lanes,
        };
        for pieces in 0..=most {
            let mut additions = vec![0; pieces.checked_sub(1).map_or(0, count) as usize * lanes];
            let mut squares = vec![0; pieces];
            for rank in 0..count(pieces) {
                binomials.unrank(rank, &mut squares);
                let mut placement = Placement::<W>::default();
                for &seen in &squares {
                    let rest =
                        binomials.rank(squares.iter().copied().filter(|&other| other != seen));
                    let lane = indexer.view(piece.side, seen);
                    let place = game.place_of(lane as usize);
                    additions[rest as usize * lanes + lane as usize] = rank as u32;
                    placement.bits |= W::bit(place);
                    placement.lanes |= W::bit(lane);
                    group
                        .members
                        .extend((pieces == size).then_some(Member { place, rest: rest as u32 }));
                }
                group.placements.extend((pieces == size).then_some(placement));
            }
            group.additions.extend((pieces > 0).then_some(additions));
        }
        group
    }

    #[inline(always)]
    pub(super) fn members(&self, rank: u32) -> &[Member] {
        &self.members[rank as usize * self.size..][..self.size]
    }

    /// For each lane, the rank of a placement of `size` pieces with one more added there.
    #[inline(always)]
    pub(super) fn additions(&self, size: usize, rank: u32) -> &[u32] {
        &self.additions[size][rank as usize * self.lanes..][..self.lanes]
    }

    /// The rank of a placement of `size` pieces with one more added on `lane`.
    #[inline(always)]
    pub(super) fn add(&self, size: usize, rank: u32, lane: usize) -> u32 {
        self.additions[size][rank as usize * self.lanes + lane]
    }
}

/// For each placement of a side's fixed kings, the placements that one move leads to.
pub(super) struct KingMoves {
    starts: Vec<usize>,
    moves: Vec<KingMove>,
}

/// The rank after a move, and in the top bit whether it is the first step along its diagonal.
#[derive(Clone, Copy)]
pub(super) struct KingMove(u32);

impl KingMove {
    #[inline(always)]
    pub(super) fn rank(self) -> usize {
        (self.0 & u32::MAX >> 1) as usize
    }

    /// 1 for the first step along a diagonal, and 0 for a longer slide.
    #[inline(always)]
    pub(super) fn first_step(self) -> u32 {
        self.0 >> 31
    }
}

impl KingMoves {
    /// Only the group's own kings block here. A move onto any other piece reads a hole.
    pub(super) fn new<W: Word>(game: &Bitboards<W>, kings: &Group<W>) -> Self {
        let mut lists = Self { starts: vec![0], moves: Vec::new() };
        for (rank, placement) in (0..).zip(&kings.placements) {
            let (start, empty) = (lists.moves.len(), game.squares() & !placement.bits);
            for king in kings.members(rank) {
                for direction in Direction::ALL {
                    let (mut to, mut first_step) = (game.step(W::bit(king.place), direction), 1);
                    while (to & empty).any() && (first_step == 1 || game.rules().flying_kings) {
                        let after =
                            kings.add(kings.size - 1, king.rest, game.index_of(to.lowest()));
                        lists.moves.push(KingMove(first_step << 31 | after));
                        (to, first_step) = (game.step(to, direction), 0);
                    }
                }
            }
            // Lists of one length keep the loop over them predictable, and a repeat is harmless.
            if let Some(&repeat) = lists.moves.get(start).filter(|_| !game.rules().flying_kings) {
                lists.moves.resize(start + 4 * kings.size, repeat);
            }
            lists.starts.push(lists.moves.len());
        }
        lists
    }

    #[inline(always)]
    pub(super) fn from(&self, rank: usize) -> &[KingMove] {
        &self.moves[self.starts[rank]..self.starts[rank + 1]]
    }
}
