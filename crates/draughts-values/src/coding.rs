//! Turns a sheet into runs of values, and reads one value from those with no unpacking.
//! `docs/table-format.md` describes the bytes.
//!
//! Each row stands alone. Foretelling a row from those above it would save a tenth of the disk,
//! but a search reads too few cells of a sheet to repay the unpacking.

use foregone_core::bits::{Bits, Row, ones};
use foregone_core::simd::prefetch;
use foregone_draughts::Side;
use foregone_store::Tally;

use crate::army::Army;
use crate::block::{Block, LOSES, NO_WIN, Sheet};
use crate::cache::Weighed;
use crate::geometry::Geometry;

/// A byte below this ends a run. It is the run's last cells times 2, plus 1 for a new value.
/// This one lengthens the run by half as many.
const LONGER: u8 = 252;
/// This plus a value starts a row. A win is 0, a draw 1 and a loss 2.
const ROW: u8 = 253;
const DRAW: u8 = 1;
/// The start of every row whose number is a multiple of this is noted.
const NOTED: usize = 8;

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

/// The runs of a sheet.
pub(crate) struct Runs {
    bytes: Vec<u8>,
    starts: [u32; Row::BITS / NOTED],
}

impl Runs {
    /// None unless they have so many rows.
    pub(crate) fn new(bytes: Vec<u8>, rows: usize) -> Option<Self> {
        let (mut starts, mut count) = ([0; Row::BITS / NOTED], 0_usize);
        for (stretch, first) in bytes.chunks(64).zip((0..).step_by(64)) {
            // The product gathers the lowest bit of each of eight bytes in its top byte.
            let mut flags = [0; 64];
            flags.iter_mut().zip(stretch).for_each(|(flag, &byte)| *flag = u8::from(byte >= ROW));
            let gather =
                |eight| u64::from_le_bytes(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56;
            for at in
                ones(flags.as_chunks().0.iter().rfold(0, |all, &eight| all << 8 | gather(eight)))
            {
                if count.is_multiple_of(NOTED) {
                    *starts.get_mut(count / NOTED)? = first + at as u32;
                }
                count += 1;
            }
        }
        (count == rows).then_some(Self { bytes, starts })
    }

    /// Sends for the start of a row.
    #[inline(always)]
    pub(crate) fn prefetch(&self, row: usize) {
        let start = self.starts[row % Row::BITS / NOTED] as usize;
        self.bytes.iter().skip(start).step_by(64).take(2).for_each(prefetch);
    }

    /// The value in a row that has so many stored cells before it.
    #[inline(always)]
    pub(crate) fn value(&self, row: usize, mut cells: u32) -> Option<u8> {
        let (mut bytes, mut rows) =
            (self.bytes[*self.starts.get(row / NOTED)? as usize..].iter(), 0);
        let mut value = bytes.find(|&&byte| {
            rows += usize::from(byte >= ROW);
            rows > row % NOTED
        })? - ROW;
        let mut earlier = before(value);
        for &byte in bytes {
            if byte >= ROW || cells < u32::from(byte / 2) {
                break;
            }
            cells -= u32::from(byte / 2);
            if byte != LONGER {
                (value, earlier) =
                    (if byte % 2 == 1 { 3 - value - earlier } else { earlier }, value);
            }
        }
        Some(value)
    }
}

impl Weighed for Runs {
    fn bytes(&self) -> usize {
        size_of::<Self>() + self.bytes.len()
    }
}
