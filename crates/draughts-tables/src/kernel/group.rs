//! Every placement of some pieces of one kind, with look-ups in place of ranking arithmetic.

use foregone_core::ranking::advance;
use foregone_draughts::{Bitboards, Piece, Word};

use crate::index::Indexer;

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
    /// For each rank, then lane: the rank with a piece added there, or 0 where none can be.
    additions: Vec<u32>,
    lanes: usize,
}

impl<W: Word> Group<W> {
    /// The group of each size from 0 to `most`. Those above `listed` have only their additions.
    pub(super) fn of_each_size(
        game: &Bitboards<W>,
        indexer: &Indexer,
        piece: Piece,
        (listed, most): (usize, usize),
        lanes: usize,
    ) -> Vec<Self> {
        let binomials = indexer.binomials();
        let mut groups: Vec<Self> = Vec::new();
        for size in 0..=most {
            let count = binomials.choose(indexer.range(piece, 0), size);
            let additions = vec![0; if size < most { count as usize * lanes } else { 0 }];
            let mut group =
                Self { size, placements: Vec::new(), members: Vec::new(), additions, lanes };
            let mut squares: Vec<u32> = (0..size as u32).collect();
            for rank in 0..count {
                let mut placement = Placement::<W>::default();
                // Without a piece, each one after it counts as one place earlier in the rank.
                let mut rest = binomials.rank(squares.iter().copied().skip(1)) as u32;
                for (at, &seen) in squares.iter().enumerate() {
                    if at > 0 {
                        rest -= (binomials.choose(seen, at) - binomials.choose(squares[at - 1], at))
                            as u32;
                    }
                    let lane = indexer.view(piece.side, seen);
                    let place = game.place_of(lane as usize);
                    groups[size - 1].additions[rest as usize * lanes + lane as usize] = rank as u32;
                    placement.bits |= W::bit(place);
                    placement.lanes |= W::bit(lane);
                    group.members.extend((size <= listed).then_some(Member { place, rest }));
                }
                group.placements.extend((size <= listed).then_some(placement));
                advance(&mut squares);
            }
            groups.push(group);
        }
        groups
    }

    #[inline(always)]
    pub(super) fn members(&self, rank: u32) -> &[Member] {
        &self.members[rank as usize * self.size..][..self.size]
    }

    /// The rank of a placement without its piece on `place`.
    #[inline(always)]
    pub(super) fn remove(&self, rank: u32, place: u32) -> u32 {
        let rest = |member: &Member| if member.place == place { member.rest } else { 0 };
        self.members(rank).iter().map(rest).sum()
    }

    /// For each lane, the rank of a placement with one more piece there.
    #[inline(always)]
    pub(super) fn additions(&self, rank: u32) -> &[u32] {
        &self.additions[rank as usize * self.lanes..][..self.lanes]
    }

    /// The rank of a placement with one more piece on `lane`.
    #[inline(always)]
    pub(super) fn add(&self, rank: u32, lane: usize) -> u32 {
        self.additions[rank as usize * self.lanes + lane]
    }
}
