//! Solves and writes one material, with the vector and the width of row that suit it.

use foregone_core::simd::{Vector, VectorTask};
use foregone_core::{Cell, Halt};
use foregone_store::Draft;
use rayon::prelude::*;

use super::context::Context;
use super::layout::{Layout, vectors_per_row};
use super::reach::Reach;
use super::row::{Row, SharedCell, Vectors};
use super::sheet::Sheet;
use crate::bitboard::Bitboards;
use crate::tables::folder::tally;
use crate::tables::index::Indexer;
use crate::tables::meter::Stage;
use crate::tables::{Folder, Material, Slice, TableError};

/// What to build, and where to report on it.
#[derive(Clone, Copy)]
pub(crate) struct Order<'a> {
    pub(crate) material: Material,
    /// The slices to write.
    pub(crate) missing: &'a [Slice],
    /// The blocks to solve, unless they are all wanted.
    pub(crate) reach: Option<&'a Reach>,
    pub(crate) solving: &'a Stage<'a>,
    pub(crate) writing: &'a Stage<'a>,
}

#[derive(Clone, Copy)]
pub(super) struct Job<'a> {
    pub(super) folder: &'a Folder,
    pub(super) indexer: &'a Indexer,
    pub(super) order: Order<'a>,
}

/// The sheet of each slice of a material, and the file of each that was missing.
type Built<C> = (Vec<Sheet<C>>, Vec<Draft>);

impl Job<'_> {
    /// `exits` holds every sheet that a move leads to.
    pub(super) fn run<V: Vector<Cell: SharedCell>>(
        self,
        exits: &[Sheet<V::Cell>],
    ) -> Result<Built<V::Cell>, TableError> {
        let sheets = match vectors_per_row(self.folder.rules()) {
            Some(1) => self.solve::<Vectors<V, u64, 1>>(exits),
            Some(2) => self.solve::<Vectors<V, u64, 2>>(exits),
            Some(3) => self.solve::<Vectors<V, u128, 3>>(exits),
            _ => self.solve::<Vectors<V, u128, 4>>(exits),
        }?;
        // A win that is too long for a cell would pass for a draw. It needs a child with the
        // longest loss that fits, so the results are sound exactly if there is no such cell.
        let tallies: Vec<_> = sheets.iter().map(|sheet| tally(&sheet.cells)).collect();
        if tallies.iter().any(|tally| tally.longest() >= V::Cell::MAX_PLIES) {
            return Err(Halt::TooLong.into());
        }

        let (board, Order { missing, writing, .. }) = (self.folder.board(), self.order);
        let cells: f64 = missing.iter().map(|slice| slice.cells(board)).sum();
        let wanted =
            sheets.par_iter().zip(tallies).filter(|(sheet, _)| missing.contains(&sheet.slice));
        let drafts = wanted.map(|(sheet, tally)| {
            self.folder.write(sheet.slice, tally, |range, out| {
                writing.advance((range.end - range.start) as f64 / cells);
                V::enable(
                    #[inline(always)]
                    || sheet.pack::<V>(board, self.indexer, range, out),
                );
            })
        });
        let drafts = drafts.collect::<Result<_, _>>()?;
        Ok((sheets, drafts))
    }

    fn solve<R: Row>(self, exits: &[Sheet<R::Cell>]) -> Result<Vec<Sheet<R::Cell>>, Halt> {
        let rules = self.folder.rules();
        let layout = Layout::choose(rules, self.order.material);
        let game = Bitboards::new(*rules).filter(|_| layout.has_short_ranks(rules));
        let wiped_out = [R::Cell::HOLE.parent()];
        Context::<R>::new(game.ok_or(Halt::OutOfMemory)?, self.indexer, layout, exits, &wiped_out)
            .solve(self.order.reach, self.order.solving)
    }
}

/// A job with its exits, for any vector of byte cells.
pub(super) struct ByteJob<'a>(pub(super) Job<'a>, pub(super) &'a [Sheet<u8>]);

impl VectorTask for ByteJob<'_> {
    type Output = Result<Built<u8>, TableError>;

    fn run<V: Vector<Cell = u8>>(self) -> Self::Output {
        self.0.run::<V>(self.1)
    }
}
