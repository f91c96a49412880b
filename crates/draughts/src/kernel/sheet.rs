//! A finished table in memory. It has the order of the file, but kings range over every square,
//! so that an index is a plain sum of ranks times strides. Colliding placements are holes.

use std::ops::Range;

use foregone_core::ranking::choose_approx;
use foregone_core::simd::{Vector, WIDTH};
use foregone_core::{Cell, Halt, Pages};
use foregone_store::StoreError;

use super::row::SharedCell;
use crate::board::{Board, Piece};
use crate::tables::index::Indexer;
use crate::tables::{Folder, Slice, TableError};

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
    pub(super) fn blank(board: Board, slice: Slice) -> Result<Self, Halt> {
        Ok(Self { slice, cells: Pages::zeroed(sheet_cells(board, slice) as usize)? })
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

    /// Reads a slice's file. Its distances must fit the cell.
    pub(super) fn load(
        folder: &Folder,
        indexer: &Indexer,
        slice: Slice,
    ) -> Result<Self, TableError> {
        let mut sheet = Self::blank(folder.board(), slice)?;
        let mut stored = Stream::open(folder, slice)?;
        let [opponent_men, mover_men, opponent_kings, mover_kings] = slice
            .index_order()
            .map(|piece| square_sets(indexer, piece, slice.material.count(piece)));
        let [_, _, free_opponent_kings, free_mover_kings] = indexer.radices(slice);
        let mut lines = sheet.cells.chunks_mut(mover_kings.len());
        for (first, second) in
            opponent_men.iter().flat_map(|a| mover_men.iter().map(move |b| (a, b)))
        {
            let men_collide = first & second != 0;
            for (kings, line) in opponent_kings.iter().zip(lines.by_ref()) {
                if !men_collide && kings & (first | second) == 0 {
                    let taken = first | second | kings;
                    let values = stored.take(free_mover_kings as usize)?;
                    let mut next = 0;
                    for (cell, set) in line.iter_mut().zip(&mover_kings) {
                        let is_free = set & taken == 0;
                        let value = values[next.min(values.len() - 1)];
                        *cell = if is_free { value } else { C::HOLE };
                        next += usize::from(is_free);
                    }
                }
            }
            for _ in 0..if men_collide { free_opponent_kings } else { 0 } {
                stored.take(free_mover_kings as usize)?;
            }
        }
        Ok(sheet)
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
struct Stream<C> {
    table: foregone_store::TableFile,
    cells: Vec<C>,
    used: usize,
    next_index: u64,
}

impl<C: Cell> Stream<C> {
    fn open(folder: &Folder, slice: Slice) -> Result<Self, StoreError> {
        Ok(Self { table: folder.open(slice)?, cells: Vec::new(), used: 0, next_index: 0 })
    }

    fn take(&mut self, count: usize) -> Result<&[C], StoreError> {
        while self.cells.len() - self.used < count {
            self.cells.drain(..std::mem::take(&mut self.used));
            let header = self.table.header();
            let end = header
                .slice_cells
                .min(self.next_index + header.block_cells)
                .max(self.next_index + 1);
            let mut bytes = Vec::new();
            self.table.read_cells(self.next_index..end, &mut bytes)?;
            self.next_index = end;
            let wide =
                bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair).resize::<C>());
            match header.cell_bytes {
                1 => self.cells.extend(bytes.iter().map(|cell| cell.resize::<C>())),
                _ => self.cells.extend(wide),
            }
        }
        self.used += count;
        Ok(&self.cells[self.used - count..self.used])
    }
}
