//! A finished table in memory. It has the order of the file, but kings range over every square,
//! so that an index is a plain sum of ranks times strides. Colliding placements are holes.

use std::ops::Range;

use foregone_core::ranking::choose_approx;
use foregone_core::simd::{Vector, WIDTH};
use foregone_core::{Budget, Cell, Pages, Stop, parallel};
use foregone_draughts::{Board, Piece};
use foregone_store::cells::{read_cells, tally};
use foregone_store::{StoreError, TableFile, Tally};

use super::row::SharedCell;
use super::span::Placements;
use crate::cut::{Window, whole_window};
use crate::index::Indexer;
use crate::{Folder, Slice};

/// The cells that one thread loads at a time.
const TASK_CELLS: usize = 1 << 21;

/// The number of placements of one kind of piece.
pub(super) fn placements(board: Board, piece: Piece, count: u32) -> f64 {
    let squares = if piece.king { board.squares() } else { board.man_squares(piece.side) };
    choose_approx(squares, count.into())
}

/// The number of cells in a slice's sheet.
pub(super) fn sheet_cells(board: Board, slice: Slice) -> f64 {
    Piece::ALL.iter().map(|&piece| placements(board, piece, slice.material.count(piece))).product()
}

/// How far apart the ranks of each kind of piece lie. The slice is in its true colours.
pub(super) fn strides(board: Board, slice: Slice) -> [usize; 4] {
    let (mut strides, mut stride) = ([0; 4], 1);
    for piece in slice.index_order().into_iter().rev() {
        strides[piece.kind()] = stride;
        stride *= placements(board, piece, slice.material.count(piece)) as usize;
    }
    strides
}

/// One slice's values.
pub(super) struct Sheet<C> {
    pub(super) slice: Slice,
    pub(super) cells: Pages<C>,
}

impl<C: SharedCell> Sheet<C> {
    pub(super) fn blank(board: Board, slice: Slice) -> Result<Self, Stop> {
        Ok(Self { slice, cells: Pages::zeroed(sheet_cells(board, slice) as usize)? })
    }

    /// A blank sheet of which only a little will be written.
    pub(super) fn sparse(board: Board, slice: Slice) -> Result<Self, Stop> {
        Ok(Self { slice, cells: Pages::sparse(sheet_cells(board, slice) as usize)? })
    }

    /// Counts the values in a window.
    pub(super) fn tally(&self, board: Board, [opponent, mover]: Window) -> Tally {
        let strides = strides(board, self.slice);
        let [line, region, ..] = self.slice.index_order().map(|piece| strides[piece.kind()]);
        let held = mover.start as usize * region..mover.end as usize * region;
        let lines = &self.cells[opponent.start as usize * line..opponent.end as usize * line];
        if held.len() == line {
            return tally(lines);
        }
        parallel::map(lines.chunks(line), |line| tally(&line[held.clone()])).into_iter().sum()
    }

    /// Where the position at an index of the file lies in the sheet, unless it is a hole.
    fn offset_of(&self, board: Board, indexer: &Indexer, index: u64) -> Option<usize> {
        let placed = indexer.pieces_at(self.slice, index)?;
        let offsets = Piece::ALL.iter().zip(strides(board, self.slice)).map(|(&piece, stride)| {
            let members = placed.iter().filter(|at| at.1 == piece);
            stride
                * indexer.binomials().rank(members.map(|at| indexer.view(piece.side, at.0)))
                    as usize
        });
        Some(offsets.sum())
    }

    /// Appends the cells of a range of the file: the sheet without the holes that kings make.
    #[inline(always)]
    pub(super) fn pack<V: Vector<Cell = C>>(
        &self,
        board: Board,
        indexer: &Indexer,
        range: Range<u64>,
        out: &mut Vec<C>,
    ) {
        let cells = &self.cells[..];
        let [_, _, opponent_kings, mover_kings] = indexer.radices(self.slice);
        // A region is all the cells with one placement of the men.
        let file_region = (opponent_kings * mover_kings) as usize;
        let sheet_region = strides(board, self.slice)[Piece::man(self.slice.to_move).kind()];
        let (first, wanted) = (range.start as usize, (range.end - range.start) as usize);
        if sheet_region == 1 {
            out.extend(&cells[first..first + wanted]);
            return;
        }

        out.resize(wanted + WIDTH, C::HOLE);
        let mut region = first / file_region;
        let mut start =
            self.offset_of(board, indexer, range.start).unwrap_or((region + 1) * sheet_region);
        let (mut filled, mut region_end) = (0, (region + 1) * file_region - first);
        while filled < wanted {
            region += 1;
            let end = region_end.min(wanted);
            // Where men collide nothing is copied, and the region is holes.
            out[filled..end.min(filled + WIDTH)].fill(C::HOLE);
            copy_filled::<V>(&cells[start..region * sheet_region], &mut out[filled..end + WIDTH]);
            (filled, start) = (end, region * sheet_region);
            region_end += file_region;
        }
        out.truncate(wanted);
    }

    /// Reads some slices' files. Their distances must fit the cell.
    pub(super) fn load(
        folder: &Folder,
        indexer: &Indexer,
        slices: &[Slice],
        budget: &Budget,
    ) -> Result<Vec<Self>, Stop> {
        parallel::try_map(slices, |&slice| {
            let (mut sheet, window) =
                (Self::blank(folder.board(), slice)?, whole_window(folder.board(), slice));
            let wanted = window.clone().map(Placements::of);
            sheet.fill(indexer, (&folder.open(slice)?, &window), wanted.each_ref(), budget)?;
            Ok(sheet)
        })
    }

    /// Reads what a file has of some placements of the opponent's men and of the mover's.
    pub(super) fn fill(
        &mut self,
        indexer: &Indexer,
        (file, window): (&TableFile, &Window),
        wanted: [&Placements; 2],
        budget: &Budget,
    ) -> Result<(), Stop> {
        let slice = self.slice;
        let [opponent_men, mover_men, opponent_kings, mover_kings] = slice
            .index_order()
            .map(|piece| square_sets(indexer, piece, slice.material.count(piece)));
        let [_, _, free_opponent_kings, free_mover_kings] = indexer.radices(slice);
        let [opponents, movers] = [0, 1].map(|side| wanted[side].within(&window[side]));
        let (region, regions) =
            (opponent_kings.len() * mover_kings.len(), opponents.len() * movers.len());
        let cells: &[C::Atomic] = self.cells.shared();
        let read_region = |number: usize, stored: &mut Stream<C>| {
            let (first, second) = (opponents[number / movers.len()], movers[number % movers.len()]);
            let men = [opponent_men[first as usize], mover_men[second as usize]];
            let in_file = (first - window[0].start) * (window[1].end - window[1].start) + second
                - window[1].start;
            let mut index = in_file * free_opponent_kings * free_mover_kings;
            let cells = &cells[(first as usize * mover_men.len() + second as usize) * region..];
            for (kings, line) in opponent_kings.iter().zip(cells.chunks(mover_kings.len())) {
                if men[0] & men[1] == 0 && kings & (men[0] | men[1]) == 0 {
                    let values = stored.take(index..index + free_mover_kings)?;
                    spread(values, men[0] | men[1] | kings, &mover_kings, line);
                    index += free_mover_kings;
                }
            }
            Ok::<_, StoreError>(())
        };
        let step = TASK_CELLS.div_ceil(region);
        let read = parallel::try_map((0..regions).step_by(step), |first| {
            budget.check()?;
            let (mut stored, end) = (Stream { file, cells: Vec::new(), first: 0 }, first + step);
            Ok((first..regions.min(end)).try_for_each(|it| read_region(it, &mut stored))?)
        });
        read.map(drop)
    }
}

/// Puts values on the placements that avoid the `taken` squares, and holes on the rest.
#[inline]
fn spread<C: SharedCell>(values: &[C], taken: u128, placements: &[u128], line: &[C::Atomic]) {
    let mut next = 0;
    for (cell, set) in line.iter().zip(placements) {
        let is_free = set & taken == 0;
        let value = values[next.min(values.len() - 1)];
        std::hint::select_unpredictable(is_free, value, C::HOLE).put(cell);
        next += usize::from(is_free);
    }
}

/// Copies cells that are not holes, until the input ends or less than a vector of room is left.
#[inline(always)]
fn copy_filled<V: Vector>(cells: &[V::Cell], out: &mut [V::Cell]) {
    let (vectors, rest) = cells.as_chunks();
    let mut filled = 0;
    for vector in vectors {
        let Some(room) = out[filled..].first_chunk_mut() else { return };
        filled += V::load(vector).store_filled(room);
    }
    let rest = rest.iter().filter(|&&cell| cell != V::Cell::HOLE);
    for (place, &cell) in out[filled..].iter_mut().zip(rest) {
        *place = cell;
    }
}

/// The squares of each placement of `count` pieces, in order of rank.
fn square_sets(indexer: &Indexer, piece: Piece, count: u32) -> Vec<u128> {
    let binomials = indexer.binomials();
    let mut members = vec![0; count as usize];
    let set_of = |rank: u64| {
        binomials.unrank(rank, &mut members);
        members.iter().fold(0, |set, &seen| set | 1 << indexer.view(piece.side, seen))
    };
    (0..binomials.choose(indexer.range(piece, 0), count as usize)).map(set_of).collect()
}

/// A file's cells, read in order.
struct Stream<'a, C> {
    file: &'a TableFile,
    cells: Vec<C>,
    /// The index of the first of those.
    first: u64,
}

impl<C: Cell> Stream<'_, C> {
    #[inline]
    fn take(&mut self, range: Range<u64>) -> Result<&[C], StoreError> {
        let held_end = self.first + self.cells.len() as u64;
        if range.end > held_end {
            let header = self.file.header();
            let end = header.slice_cells.min(range.end.next_multiple_of(header.block_cells));
            self.cells.drain(..(range.start.min(held_end) - self.first) as usize);
            self.first = range.start;
            read_cells(self.file, range.start.max(held_end)..end, &mut self.cells)?;
        }
        Ok(&self.cells[(range.start - self.first) as usize..(range.end - self.first) as usize])
    }
}
