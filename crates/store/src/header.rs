//! The start of a table file, which says what the rest holds.

use std::ops::Range;

use foregone_core::Outcome;
use serde::{Deserialize, Serialize};

/// The version that this release writes.
pub const FORMAT_VERSION: u32 = 1;

pub(crate) const MAGIC: [u8; 8] = *b"FOREGONE";
/// Magic, version, length of the description, and length of the file.
pub(crate) const PREFIX_BYTES: usize = 24;
pub(crate) const CHECKSUM_BYTES: usize = 4;
pub(crate) const OFFSET_BYTES: usize = 8;
pub(crate) const MOST_DESCRIPTION_BYTES: usize = 1 << 20;
pub(crate) const MOST_BLOCK_CELLS: u64 = 1 << 24;
pub(crate) const CODEC: &str = "zstd";

/// What a table holds.
///
/// A field that this release does not know may change what the cells mean, so it is refused.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Header {
    /// Every rule that affects a value.
    pub rules: String,
    /// The slice of the game, such as a material.
    pub slice: String,
    /// The side to move, or `either` where one table serves both.
    pub to_move: String,
    /// How positions are numbered.
    pub index: String,
    /// How an outcome is packed in a cell.
    pub coding: String,
    /// The width of a cell: 1 or 2.
    pub cell_bytes: u8,
    /// The number of indices in the whole slice.
    pub slice_cells: u64,
    /// The indices that this file covers.
    pub range: Range<u64>,
    /// The cells in each block but the last.
    pub block_cells: u64,
    /// How blocks are compressed.
    pub codec: String,
    /// A summary of the cells.
    pub tally: Tally,
}

/// How many positions have each value, for the side to move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tally {
    /// Positions won.
    pub wins: u64,
    /// Positions drawn.
    pub draws: u64,
    /// Positions lost.
    pub losses: u64,
    /// The slowest win, in plies.
    pub longest_win: Option<u32>,
    /// The slowest loss, in plies.
    pub longest_loss: Option<u32>,
}

impl std::iter::Sum for Tally {
    fn sum<I: Iterator<Item = Self>>(tallies: I) -> Self {
        tallies.fold(Self::default(), |all, one| Self {
            wins: all.wins + one.wins,
            draws: all.draws + one.draws,
            losses: all.losses + one.losses,
            longest_win: all.longest_win.max(one.longest_win),
            longest_loss: all.longest_loss.max(one.longest_loss),
        })
    }
}

impl Tally {
    /// Counts some positions that have one outcome.
    #[inline]
    pub fn add(&mut self, outcome: Outcome, positions: u32) {
        let positions = u64::from(positions);
        match outcome {
            Outcome::Win(plies) => {
                (self.wins, self.longest_win) =
                    (self.wins + positions, self.longest_win.max(Some(plies)));
            }
            Outcome::Draw => self.draws += positions,
            Outcome::Loss(plies) => {
                (self.losses, self.longest_loss) =
                    (self.losses + positions, self.longest_loss.max(Some(plies)));
            }
        }
    }

    /// The tally of so many copies of its positions.
    #[must_use]
    pub fn times(self, copies: u32) -> Self {
        let [wins, draws, losses] =
            [self.wins, self.draws, self.losses].map(|it| it * u64::from(copies));
        Self { wins, draws, losses, ..self }
    }

    /// The number of positions.
    pub fn positions(&self) -> u64 {
        self.wins.saturating_add(self.draws).saturating_add(self.losses)
    }

    /// The greatest distance of any kind.
    pub fn longest(&self) -> u32 {
        self.longest_win.max(self.longest_loss).unwrap_or(0)
    }
}

impl Header {
    pub(crate) fn block_count(&self) -> u64 {
        (self.range.end - self.range.start).div_ceil(self.block_cells)
    }

    /// The indices in a block.
    pub(crate) fn block_range(&self, block: u64) -> Range<u64> {
        let start = self.range.start + block * self.block_cells;
        start..self.range.end.min(start.saturating_add(self.block_cells))
    }

    pub(crate) fn is_consistent(&self) -> bool {
        self.range.start <= self.range.end
            && self.range.end <= self.slice_cells
            && (1..=MOST_BLOCK_CELLS).contains(&self.block_cells)
            && matches!(self.cell_bytes, 1 | 2)
    }
}

/// A block's checksum. It covers the description's checksum and the block's number too, so a
/// sound block from another place or another table is noticed.
pub(crate) fn block_checksum(description_checksum: u32, block: u64, compressed: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new_with_initial(description_checksum);
    hasher.update(&block.to_le_bytes());
    hasher.update(compressed);
    hasher.finalize().to_le_bytes()
}
