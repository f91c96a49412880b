//! Tables that hold one outcome in each cell, for any game that has an index.

use std::any::Any;
use std::ops::Range;
use std::path::Path;

use foregone_core::simd::accelerated;
use foregone_core::{Cell, Outcome, parallel};

use crate::header::CODEC;
use crate::{Draft, Header, StoreError, TableFile, Tally};

const CODING: &str = "last-mover-wins";
/// Small enough to unpack in tens of microseconds; twice the size saves only 2% of the disk.
pub const BLOCK_CELLS: u64 = 1 << 15;

/// The header of a whole table, in the narrowest cells that hold it.
pub fn header([rules, slice, to_move, index]: [String; 4], cells: u64, tally: Tally) -> Header {
    Header {
        rules,
        slice,
        to_move,
        index,
        coding: CODING.to_owned(),
        cell_bytes: if tally.longest() <= u8::MAX_PLIES { 1 } else { 2 },
        slice_cells: cells,
        range: 0..cells,
        block_cells: BLOCK_CELLS,
        codec: CODEC.to_owned(),
        tally,
    }
}

/// A whole table in memory, in the order of its file.
pub struct Loaded {
    bytes: Vec<u8>,
    cell_bytes: u8,
}

/// What a stored cell means.
#[inline]
fn decode(cell: u32, cell_bytes: u8) -> Option<Outcome> {
    if cell_bytes == 1 { u8::truncate(cell).outcome() } else { u16::truncate(cell).outcome() }
}

/// The outcome of one of some cells, as a file holds them.
#[inline]
pub(crate) fn outcome_at(bytes: &[u8], cell_bytes: u8, number: u64) -> Option<Outcome> {
    let at = number as usize * usize::from(cell_bytes);
    let high = if cell_bytes == 2 { bytes[at + 1] } else { 0 };
    decode(u16::from_le_bytes([bytes[at], high]).into(), cell_bytes)
}

/// The fault of a file that has a hole where a position belongs.
pub fn no_value(path: &Path, index: u64) -> StoreError {
    StoreError::damaged(path, format!("it has no value at index {index}"))
}

impl Loaded {
    /// Reads all of a file.
    pub fn read(table: &TableFile) -> Result<Self, StoreError> {
        let Header { cell_bytes, slice_cells, .. } = *table.header();
        let mut bytes = Vec::with_capacity(slice_cells as usize * usize::from(cell_bytes));
        table.read_cells(0..slice_cells, &mut bytes)?;
        Ok(Self { bytes, cell_bytes })
    }

    /// The outcome at an index, unless that is a hole.
    #[inline]
    pub fn outcome(&self, index: u64) -> Option<Outcome> {
        outcome_at(&self.bytes, self.cell_bytes, index)
    }
}

/// Writes a table. `fill` appends the cells of a range.
pub fn write_cells<C: Cell>(
    path: &Path,
    header: &Header,
    fill: impl Fn(Range<u64>, &mut Vec<C>) + Sync,
) -> Result<Draft, StoreError> {
    Draft::write(path, header, |range: Range<u64>, bytes: &mut Vec<u8>| {
        if let Some(cells) = (bytes as &mut dyn Any).downcast_mut::<Vec<C>>() {
            return fill(range, cells);
        }
        let mut cells = Vec::new();
        fill(range, &mut cells);
        match header.cell_bytes {
            1 => bytes.extend(cells.iter().map(|cell| cell.resize::<u8>())),
            _ => bytes.extend(cells.iter().flat_map(|cell| cell.resize::<u16>().to_le_bytes())),
        }
    })
}

/// Appends a range of a file's cells. Their distances must fit.
pub fn read_cells<C: Cell>(
    file: &TableFile,
    range: Range<u64>,
    cells: &mut Vec<C>,
) -> Result<(), StoreError> {
    let mut bytes = Vec::new();
    file.read_cells(range, &mut bytes)?;
    let wide = bytes.as_chunks().0.iter().map(|&pair| u16::from_le_bytes(pair).resize::<C>());
    match file.header().cell_bytes {
        1 => cells.extend(bytes.iter().map(|cell| cell.resize::<C>())),
        _ => cells.extend(wide),
    }
    Ok(())
}

/// Counts the values among some cells. Holes are not counted.
pub fn tally<C: Cell>(cells: &[C]) -> Tally {
    let tallies = parallel::map(cells.chunks(1 << 18), |part| {
        accelerated(
            #[inline(always)]
            || tally_part(part),
        )
    });
    tallies.into_iter().sum()
}

#[inline(always)]
fn tally_part<C: Cell>(part: &[C]) -> Tally {
    /// So few cells that a byte counts them, which lets the compiler use whole vectors.
    const RUN: usize = 128;
    let mut tally = Tally::default();
    let (mut slowest_win, mut slowest_loss) = (C::HOLE, C::SPARE);
    for run in part.chunks(RUN) {
        let (mut filled, mut draws, mut losses) = (0u8, 0u8, 0u8);
        for &cell in run {
            filled = filled.wrapping_add(u8::from(cell != C::HOLE));
            draws = draws.wrapping_add(u8::from(cell == C::DRAW));
            losses = losses.wrapping_add(u8::from(cell > C::DRAW));
            slowest_win = slowest_win.max(if cell < C::DRAW { cell } else { C::HOLE });
            slowest_loss = slowest_loss.min(if cell > C::DRAW { cell } else { C::SPARE });
        }
        tally.wins += u64::from(filled - draws - losses);
        tally.draws += u64::from(draws);
        tally.losses += u64::from(losses);
    }
    let plies = |cell: C| cell.outcome().and_then(Outcome::plies);
    Tally { longest_win: plies(slowest_win), longest_loss: plies(slowest_loss), ..tally }
}
