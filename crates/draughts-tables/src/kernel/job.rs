//! Solves and writes one material, with the vector and the width of row that suit it.

use std::ops::Range;

use foregone_core::simd::{Vector, VectorTask};
use foregone_core::{Cell, Stage, Stop, parallel};
use foregone_draughts::{Bitboards, Side};
use foregone_store::Draft;

use super::captures::Landings;
use super::context::Context;
use super::layout::{Layout, vectors_per_row};
use super::opening::Opener;
use super::portion::Portion;
use super::reach::Reach;
use super::row::{Row, SharedCell, Vectors};
use super::sheet::Sheet;
use crate::cut::{whole_window, window_of};
use crate::index::Indexer;
use crate::{Folder, Material, Slice};

/// Appends the cells of a range of a sheet's table.
type Pack<'a, C> = dyn Fn(&Sheet<C>, Range<u64>, &mut Vec<C>) + Sync + 'a;

/// The blocks to solve.
#[derive(Clone, Copy)]
pub(crate) enum Scope<'a> {
    Whole,
    Cone(&'a Reach),
    Part(&'a Portion),
}

impl<'a> Scope<'a> {
    pub(super) fn portion(self) -> Option<&'a Portion> {
        if let Self::Part(portion) = self { Some(portion) } else { None }
    }
}

/// What to build, and where to report on it.
#[derive(Clone, Copy)]
pub(crate) struct Order<'a> {
    pub(crate) material: Material,
    /// The slices to write.
    pub(crate) missing: &'a [Slice],
    pub(crate) scope: Scope<'a>,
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
    ) -> Result<Built<V::Cell>, Stop> {
        let sheets = match vectors_per_row(self.folder.rules()) {
            Some(1) => self.solve::<Vectors<V::Basic, u64, 1>>(exits),
            Some(2) => self.solve::<Vectors<V, u64, 2>>(exits),
            _ => self.solve::<Vectors<V::Compact, u128, 4>>(exits),
        }?;
        self.write(sheets, &|sheet, range, out| {
            V::enable(
                #[inline(always)]
                || sheet.pack::<V>(self.folder.board(), self.indexer, range, out),
            );
        })
    }

    fn write<C: SharedCell>(self, sheets: Vec<Sheet<C>>, pack: &Pack<C>) -> Result<Built<C>, Stop> {
        let (board, Order { missing, scope, writing, .. }) = (self.folder.board(), self.order);
        let part = scope.portion().map(|portion| portion.part);
        let window =
            |slice| part.map_or(whole_window(board, slice), |it| window_of(it, board, slice));
        // A win that is too long for a cell would pass for a draw. It needs a child with the
        // longest loss that fits, so the results are sound exactly if there is no such cell.
        let tallies: Vec<_> =
            sheets.iter().map(|sheet| sheet.tally(board, window(sheet.slice))).collect();
        if tallies.iter().any(|tally| tally.longest() >= C::MAX_PLIES) {
            return Err(Stop::TooLong);
        }

        let parts = part.map_or(1, |part| part.cut.size());
        let cells = missing.iter().map(|slice| slice.cells(board)).sum::<f64>() / f64::from(parts);
        let wanted = sheets.iter().zip(tallies).filter(|(sheet, _)| missing.contains(&sheet.slice));
        let drafts = parallel::try_map(wanted, |(sheet, tally)| {
            let fill = |range: Range<u64>, out: &mut Vec<C>| {
                writing.advance((range.end - range.start) as f64 / cells);
                pack(sheet, range, out);
            };
            match part {
                Some(part) => self.folder.write_part((part, sheet.slice), tally, fill),
                None => self.folder.write(sheet.slice, tally, fill),
            }
        })?;
        Ok((sheets, drafts))
    }

    fn solve<R: Row>(self, exits: &[Sheet<R::Cell>]) -> Result<Vec<Sheet<R::Cell>>, Stop> {
        let rules = self.folder.rules();
        let Order { material, scope, solving, .. } = self.order;
        let layout = scope.portion().map_or(Layout::choose(rules, material), |it| it.layout);
        let game = Bitboards::new(*rules).filter(|_| layout.has_short_ranks(rules));
        let wiped_out = [R::Cell::HOLE.parent()];
        let game = game.ok_or(Stop::OutOfMemory)?;
        let context = Context::new(
            (game, self.folder.draws()),
            self.indexer,
            (layout, R::LANES),
            exits,
            &wiped_out,
        );
        let landings = Landings::<R>::new(&context, scope.portion(), solving)?;
        let opener = |side| Opener::new(&context, &landings, side);
        context.solve([&opener(Side::Black), &opener(Side::White)], scope, solving)
    }
}

/// A job with its exits, for any vector of byte cells.
pub(super) struct ByteJob<'a>(pub(super) Job<'a>, pub(super) &'a [Sheet<u8>]);

impl VectorTask for ByteJob<'_> {
    type Output = Result<Built<u8>, Stop>;

    fn run<V: Vector<Cell = u8>>(self) -> Self::Output {
        self.0.run::<V>(self.1)
    }
}
