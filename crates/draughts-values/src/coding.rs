//! Turns a sheet into runs of values, and reads one value from those with no unpacking.
//! `docs/table-format.md` describes the bytes.
//!
//! Each row stands alone. Foretelling a row from those above it would save a tenth of the disk,
//! but a search reads too few cells of a sheet to repay the unpacking.

use std::hint::select_unpredictable;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use foregone_core::bits::{Bits, Row, gathered, ones};
use foregone_core::simd::prefetch;
use foregone_draughts::Side;
use foregone_store::Tally;

use crate::army::Army;
use crate::block::{Block, LOSES, NO_WIN, Sheet};
use crate::geometry::Geometry;

/// A byte below this ends a run. It is the run's last cells times 2, plus 1 for a new value.
/// This one lengthens the run by half as many.
const LONGER: u8 = 252;
/// This plus a value starts a row. A win is 0, a draw 1 and a loss 2.
const ROW: u8 = 253;
const DRAW: u8 = 1;
/// In memory, this stands for the value of a row that has several.
const MIXED: u32 = 3;

/// The armies of a sheet.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub(crate) geometry: &'a Geometry,
    /// The side that waits, and its army in each row.
    pub(crate) side: Side,
    pub(crate) waiters: &'a [Option<Army>],
    pub(crate) movers: &'a Block,
}

/// The value that counts as coming before a row's first.
fn before(first: u8) -> u8 {
    u8::from(first != DRAW)
}

/// Appends the runs of a sheet, and counts all its positions.
#[inline(always)]
pub(crate) fn encode<B: Bits>(frame: Frame, sheet: &Sheet, bytes: &mut Vec<u8>) -> Tally {
    let [mut positions, mut not_won, mut losses] = [0; 3];
    for (waiter, row) in frame.waiters.iter().zip(sheet) {
        let Some(waiter) = waiter else {
            bytes.push(ROW + DRAW);
            continue;
        };
        positions += u64::from(frame.movers.clear_of::<B>(waiter).row().count());
        (not_won, losses) =
            (not_won + u64::from(row[NO_WIN].count()), losses + u64::from(row[LOSES].count()));
        encode_row::<B>(
            row,
            &frame.movers.stored::<B>(frame.geometry, frame.side, waiter).row(),
            bytes,
        );
    }
    Tally { wins: positions - not_won, draws: not_won - losses, losses, ..Tally::default() }
}

#[inline(always)]
fn encode_row<B: Bits>(row: &[Row; 2], stored: &Row, bytes: &mut Vec<u8>) {
    let first = stored
        .0
        .iter()
        .position(|&it| it != 0)
        .map(|it| 64 * it + stored.0[it].trailing_zeros() as usize);
    let mut value =
        first.map_or(DRAW, |at| u8::from(row[LOSES].has(at)) + u8::from(row[NO_WIN].has(at)));
    let (mut earlier, mut cells) = (before(value), 0);
    bytes.push(ROW + value);
    let all = |is_set: bool| B::splat(0_u64.wrapping_sub(is_set.into()));
    let differs =
        B::load(&row[LOSES]) ^ all(value > DRAW) | B::load(&row[NO_WIN]) ^ all(value >= DRAW);
    if !(differs & B::load(stored)).any() {
        return;
    }
    for (word, &mask) in stored.0.iter().enumerate() {
        let (loses, no_win) =
            (B::extract(row[LOSES].0[word], mask), B::extract(row[NO_WIN].0[word], mask));
        let changes = loses ^ (loses << 1 | u64::from(value > DRAW))
            | no_win ^ (no_win << 1 | u64::from(value >= DRAW));
        let (mut changes, mut done) = (changes & B::extract(u64::MAX, mask), 0);
        while changes != 0 {
            let at = changes.trailing_zeros();
            let next = (loses >> at & 1) as u8 + (no_win >> at & 1) as u8;
            cells += at - done;
            while cells >= u32::from(LONGER / 2) {
                bytes.push(LONGER);
                cells -= u32::from(LONGER / 2);
            }
            bytes.push(2 * cells as u8 + u8::from(next != earlier));
            (value, earlier, cells) = (next, value, 0);
            (changes, done) = (changes & (changes - 1), at);
        }
        cells += mask.count_ones() - done;
    }
}

/// The words that hold the runs of a sheet in memory, unless it has not so many rows.
///
/// First comes half a word for each row. That is its value if it has only one, and otherwise 4 times
/// the place of its first byte, plus [`MIXED`]. The bytes follow.
pub(crate) fn laid_out(mut bytes: Vec<u8>, rows: usize) -> Option<Vec<u64>> {
    let (first, length) = (8 * rows.div_ceil(2), bytes.len());
    bytes.resize((length + 1).next_multiple_of(64), ROW);
    let (mut starts, mut count) = ([0_u32; 2 * Row::BITS], 0);
    for (stretch, from) in bytes.as_chunks::<64>().0.iter().zip((0..).step_by(64)) {
        for at in ones(gathered(&stretch.map(|byte| u8::from(byte >= ROW)))) {
            (starts[count % (2 * Row::BITS)], count) = (from + at as u32, count + 1);
        }
    }
    (count == rows + bytes.len() - length && rows <= Row::BITS).then_some(())?;
    let half = |row: usize| {
        let (start, is_plain) = (starts[row] as usize, starts[row] + 1 == starts[row + 1]);
        let plain = u64::from(bytes.get(start).map_or(0, |it| it.wrapping_sub(ROW)));
        select_unpredictable(is_plain, plain, 4 * (first + start) as u64 + u64::from(MIXED))
    };
    let mut words = Vec::with_capacity((first + bytes.len()) / 8);
    words.extend((0..first / 8).map(|pair| half(2 * pair) | half(2 * pair + 1) << 32));
    let runs = bytes[..length + 8 - length % 8].as_chunks().0;
    words.extend(runs.iter().map(|&it| u64::from_le_bytes(it)));
    Some(words)
}

/// One row of a sheet that is [`laid_out`].
pub(crate) enum Runs<'a> {
    /// All its cells have this value.
    Plain(u8),
    /// The words that hold its bytes, and how many bytes come before those.
    Mixed(&'a [AtomicU64], u32),
}

impl<'a> Runs<'a> {
    /// Finds a row, and sends for its bytes.
    #[inline(always)]
    pub(crate) fn of(sheet: &'a [AtomicU64], row: usize) -> Option<Self> {
        let half = (sheet.get(row / 2)?.load(Relaxed) >> (32 * (row % 2))) as u32;
        if half % 4 != MIXED {
            return Some(Self::Plain(half as u8 % 4));
        }
        let words = sheet.get(half as usize / 32..)?;
        words.iter().step_by(8).take(2).for_each(prefetch);
        Some(Self::Mixed(words, half / 4 % 8))
    }
}

/// The value in a mixed row that has so many stored cells before it.
#[inline(always)]
pub(crate) fn value_after(words: &[AtomicU64], skipped: u32, mut cells: u32) -> Option<u8> {
    let (mut word, mut left) = (words.first()?.load(Relaxed) >> (8 * skipped), 7 - skipped);
    let (mut value, mut words) = ((word as u8).checked_sub(ROW)?, words[1..].iter());
    let mut earlier = before(value);
    loop {
        (word, left) =
            if left == 0 { (words.next()?.load(Relaxed), 7) } else { (word >> 8, left - 1) };
        let byte = word as u8;
        if byte >= ROW || cells < u32::from(byte / 2) {
            return Some(value);
        }
        cells -= u32::from(byte / 2);
        let next = if byte % 2 == 1 { 3 - value - earlier } else { earlier };
        (value, earlier) = if byte == LONGER { (value, earlier) } else { (next, value) };
    }
}
