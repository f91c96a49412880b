//! One side's pieces, and the numbering of all the ways to place them.
//!
//! Armies with the same men are a *group*, in which they are numbered by their kings. That counts
//! some with a king on a man, which are holes. No move leads to a later group. A *block* is up to
//! 512 armies, and a *chunk* is the blocks of one large group, or one block of small groups.

use std::ops::Range;
use std::sync::OnceLock;

use foregone_core::bits::Row;
use foregone_core::ranking::advance;
use foregone_draughts::{Form, Piece, Side};

use crate::block::Block;
use crate::geometry::Geometry;

/// The most pieces in an army.
pub(crate) const MOST_PIECES: usize = 15;
/// The index of an army that is left out.
pub(crate) const ABSENT: u32 = u32::MAX;

/// The men and then the kings, each in ascending order, on squares as their owner sees them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Army {
    squares: [u16; MOST_PIECES],
    men: u8,
    pieces: u8,
}

/// A square's bit. On a board of over 64 squares, others have it too.
#[inline(always)]
pub(crate) fn bit(square: u16) -> u64 {
    1 << (u32::from(square) % u64::BITS)
}

impl Army {
    /// A side's pieces, unless they are too many.
    #[inline(always)]
    pub(crate) fn of<F: Form>(
        geometry: &Geometry,
        form: &F,
        position: &F::Position,
        side: Side,
    ) -> Option<Self> {
        let (mut army, mut count) = (Self::default(), 0);
        for king in [false, true] {
            let first = count;
            form.visit_squares(position, Piece { side, king }, |square| {
                let seen = if side == Side::White {
                    geometry.opposite[square as usize]
                } else {
                    square as u16
                };
                let mut at = count.min(MOST_PIECES - 1);
                while at > first && army.squares[at - 1] > seen {
                    (army.squares[at], at) = (army.squares[at - 1], at - 1);
                }
                (army.squares[at], count) = (seen, count + 1);
            });
            army.men = first as u8;
        }
        (count <= MOST_PIECES).then_some(Self { pieces: count as u8, ..army })
    }

    #[inline(always)]
    pub(crate) fn squares(&self) -> &[u16] {
        &self.squares[..self.pieces.into()]
    }

    #[inline(always)]
    pub(crate) fn men(&self) -> &[u16] {
        &self.squares[..self.men.into()]
    }

    #[inline(always)]
    pub(crate) fn kings(&self) -> &[u16] {
        &self.squares[self.men.into()..self.pieces.into()]
    }

    /// A [`bit`] for each piece.
    #[inline(always)]
    pub(crate) fn bits(&self) -> u64 {
        self.squares().iter().fold(0, |all, &it| all | bit(it))
    }

    /// The square of each piece, and whether it is a king.
    #[inline(always)]
    pub(crate) fn pieces(&self) -> impl Iterator<Item = (u16, bool)> {
        self.squares().iter().zip(0..).map(|(&square, at)| (square, at >= self.men))
    }

    /// The ranks of its men and of its kings, without some pieces, which are the bits of a mask.
    #[inline(always)]
    pub(crate) fn ranks_without(&self, geometry: &Geometry, pieces: u32) -> [u32; 2] {
        [
            geometry.rank_without(self.men(), pieces),
            geometry.rank_without(self.kings(), pieces >> self.men),
        ]
    }
}

/// An army whose piece from one square is in the air.
#[derive(Clone, Copy)]
pub(crate) struct Lifted<'a> {
    army: &'a Army,
    from: u16,
    /// Those of the other men and kings.
    ranks: [u32; 2],
}

impl<'a> Lifted<'a> {
    #[inline(always)]
    pub(crate) fn new(geometry: &Geometry, army: &'a Army, piece: usize) -> Self {
        Self { army, from: army.squares[piece], ranks: army.ranks_without(geometry, 1 << piece) }
    }
}

/// Every army of some men and kings.
pub(crate) struct Armies {
    pub(crate) side: Side,
    pub(crate) men: usize,
    pub(crate) kings: usize,
    /// The rank of each group's men, the highest first.
    groups: Vec<u32>,
    /// For each rank of the men, the index of its first army.
    starts: Vec<u32>,
    /// The armies in a group, and the first of them that has a king on the last row.
    group_size: u32,
    first_crowned: u32,
    groups_in_chunk: u32,
    blocks: u32,
    pub(crate) blocks_in_chunk: u32,
    /// The blocks that look-ups have needed.
    met: OnceLock<Box<[OnceLock<Box<Block>>]>>,
}

const BLOCK: u32 = Row::BITS as u32;

type MenTest<'a> = &'a dyn Fn(&[u32]) -> bool;

impl Armies {
    /// Those whose men pass a test.
    pub(crate) fn new(
        geometry: &Geometry,
        side: Side,
        [men, kings]: [usize; 2],
        admits: Option<MenTest>,
    ) -> Self {
        let choose = |squares: u16, count| geometry.binomials.choose(squares.into(), count) as u32;
        let (group_size, man_squares) =
            (choose(geometry.edge, kings), geometry.first_crowning(side));
        let (mut groups, mut squares) =
            (Vec::from_iter(0..choose(man_squares, men)), Vec::from_iter(0..men as u32));
        let mut starts = vec![ABSENT; groups.len()];
        if let Some(admits) = admits {
            groups.retain(|_| (admits(&squares), advance(&mut squares)).0);
        }
        groups.reverse();
        let (groups_in_chunk, blocks_in_chunk) =
            ((BLOCK / group_size.max(1)).max(1), group_size.div_ceil(BLOCK));
        for (group, &rank) in (0..).zip(&groups) {
            starts[rank as usize] = group / groups_in_chunk * blocks_in_chunk * BLOCK
                + group % groups_in_chunk * group_size;
        }
        let first_crowned = choose(man_squares, kings);
        let blocks = (groups.len() as u32).div_ceil(groups_in_chunk) * blocks_in_chunk;
        Self {
            blocks,
            side,
            men,
            kings,
            groups,
            starts,
            group_size,
            first_crowned,
            groups_in_chunk,
            blocks_in_chunk,
            met: OnceLock::new(),
        }
    }

    /// The place where a look-up may keep a block.
    #[inline(always)]
    pub(crate) fn met(&self, block: u32) -> &OnceLock<Box<Block>> {
        &self.met.get_or_init(|| (0..self.blocks).map(|_| OnceLock::new()).collect())
            [block as usize]
    }

    pub(crate) fn groups(&self) -> usize {
        self.groups.len()
    }

    pub(crate) fn chunks(&self) -> u32 {
        self.blocks / self.blocks_in_chunk.max(1)
    }

    pub(crate) fn blocks(&self) -> u32 {
        self.blocks
    }

    pub(crate) fn blocks_of(&self, chunk: u32) -> Range<u32> {
        chunk * self.blocks_in_chunk..(chunk + 1) * self.blocks_in_chunk
    }

    pub(crate) fn chunk_of(&self, index: u32) -> u32 {
        index / BLOCK / self.blocks_in_chunk
    }

    /// A block's groups, and the ranks of the kings that it has of each.
    fn contents(&self, block: u32) -> (&[u32], Range<u32>) {
        let (chunk, first) = (block / self.blocks_in_chunk, block % self.blocks_in_chunk * BLOCK);
        let groups = self.groups.chunks(self.groups_in_chunk as usize).nth(chunk as usize);
        (groups.unwrap_or_default(), first..self.group_size.min(first + BLOCK))
    }

    /// The armies and holes in a block.
    pub(crate) fn block_size(&self, block: u32) -> usize {
        let (groups, kings) = self.contents(block);
        groups.len() * kings.len()
    }

    /// The places in a block of the armies with a king on the last row, where a crowning leads.
    pub(crate) fn crowned(&self, block: u32) -> impl Iterator<Item = Range<usize>> {
        let (groups, kings) = self.contents(block);
        let skipped = (self.first_crowned.clamp(kings.start, kings.end) - kings.start) as usize;
        (0..groups.len()).map(move |group| group * kings.len() + skipped..(group + 1) * kings.len())
    }

    /// The armies of a block, with none for a hole.
    pub(crate) fn list(&self, geometry: &Geometry, block: u32) -> Vec<Option<Army>> {
        let (groups, ranks) = self.contents(block);
        let (mut squares, mut armies) =
            ([0; MOST_PIECES], Vec::with_capacity(self.block_size(block)));
        let (men, kings) = squares[..self.men + self.kings].split_at_mut(self.men);
        for &group in groups {
            geometry.binomials.unrank(group.into(), men);
            geometry.binomials.unrank(ranks.start.into(), kings);
            for _ in ranks.clone() {
                let mut army = Army {
                    men: self.men as u8,
                    pieces: (self.men + self.kings) as u8,
                    ..Army::default()
                };
                army.squares
                    .iter_mut()
                    .zip(men.iter().chain(&*kings))
                    .for_each(|(to, &from)| *to = from as u16);
                armies.push(
                    (!kings.iter().any(|king| men.iter().any(|man| man == king))).then_some(army),
                );
                advance(kings);
            }
        }
        armies
    }

    #[inline(always)]
    pub(crate) fn index_of_ranks(&self, men: u32, kings: u32) -> u32 {
        self.starts.get(men as usize).map_or(ABSENT, |start| start.saturating_add(kings))
    }

    /// 512 times an army's block, and its place there; or [`ABSENT`].
    #[inline(always)]
    pub(crate) fn index(&self, geometry: &Geometry, army: &Army) -> u32 {
        self.index_of_ranks(geometry.rank(army.men()), geometry.rank(army.kings()))
    }

    /// The same once a piece has landed, as a man or as a king.
    #[inline(always)]
    pub(crate) fn index_after(
        &self,
        geometry: &Geometry,
        lifted: &Lifted,
        to: u16,
        is_king: bool,
    ) -> u32 {
        match is_king {
            true => self.index_of_ranks(
                lifted.ranks[0],
                geometry.rank_after(lifted.army.kings(), lifted.from, to),
            ),
            false => self.index_of_ranks(
                geometry.rank_after(lifted.army.men(), lifted.from, to),
                lifted.ranks[1],
            ),
        }
    }

    /// The chunks to which a man's step leads from a chunk. That may be the same one.
    pub(crate) fn next_chunks(&self, geometry: &Geometry, chunk: u32) -> Vec<u32> {
        let (mut squares, mut chunks) = ([0; MOST_PIECES], Vec::new());
        for &group in self.contents(chunk * self.blocks_in_chunk).0 {
            geometry.binomials.unrank(group.into(), &mut squares[..self.men]);
            let men = Army {
                squares: squares.map(|it| it as u16),
                men: self.men as u8,
                pieces: self.men as u8,
            };
            for (piece, &from) in men.squares().iter().enumerate() {
                let lifted = Lifted::new(geometry, &men, piece);
                for &to in &geometry.neighbours(self.side)[usize::from(from)][..2] {
                    if to < geometry.first_crowning(self.side) && !men.squares().contains(&to) {
                        let index = self.index_after(geometry, &lifted, to, false);
                        let next = (index != ABSENT).then(|| self.chunk_of(index));
                        chunks.extend(next.filter(|it| !chunks.contains(it)));
                    }
                }
            }
        }
        chunks
    }
}
