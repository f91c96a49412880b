//! Turns a sheet into runs of values, and back. `docs/table-format.md` describes the bytes.
//!
//! A row's stored cells are taken in three turns: the columns whose last stored value was a win,
//! then a draw, then a loss. Columns seldom change, so that makes the runs long.

use foregone_core::bits::{Bits, Row};
use foregone_draughts::Side;
use foregone_store::Tally;

use crate::army::Army;
use crate::block::{Barred, Block, LOSES, NO_WIN, Sheet};
use crate::geometry::Geometry;

/// The rows that are unpacked together. Half as many would cost 2% more disk.
pub(crate) const BAND: usize = 32;
/// A byte below twice this ends a run. It is the run's last cells times 2, plus 1 for a new value.
const SHORT: u32 = 126;
/// These bytes lengthen the run that follows.
const LONGER: [(u8, u32); 2] = [(253, 16 * SHORT), (252, SHORT)];
/// This one ends a band. Its last run is as long as it needs to be.
pub(crate) const END: u8 = 255;

/// The armies of a sheet.
#[derive(Clone, Copy)]
pub(crate) struct Frame<'a> {
    pub(crate) geometry: &'a Geometry,
    /// The side that waits, and its army in each row.
    pub(crate) side: Side,
    pub(crate) waiters: &'a [Option<Army>],
    pub(crate) movers: &'a Block,
}

/// The values of this run and the last. A win is 0, a draw 1 and a loss 2.
#[derive(Clone, Copy)]
struct Run {
    value: u8,
    earlier: u8,
    cells: u32,
}

impl Run {
    const FIRST: Self = Self { value: 1, earlier: 0, cells: 0 };

    /// A word of each plane that is all this value.
    #[inline(always)]
    fn words(self) -> [u64; 2] {
        [self.value == 2, self.value > 0].map(|is_set| 0_u64.wrapping_sub(is_set.into()))
    }

    #[inline(always)]
    fn end(&mut self, next: u8, bytes: &mut Vec<u8>) {
        for (byte, cells) in LONGER {
            while self.cells >= cells {
                bytes.push(byte);
                self.cells -= cells;
            }
        }
        bytes.push(2 * self.cells as u8 + u8::from(next != self.earlier));
        *self = Self { value: next, earlier: self.value, cells: 0 };
    }
}

/// The stored cells of each turn, given the last values of the columns.
#[inline(always)]
fn turns<B: Bits>(stored: B, last: &[Row; 2]) -> [Row; 3] {
    let (loses, no_win) = (B::load(&last[LOSES]), B::load(&last[NO_WIN]));
    [(stored & !no_win).row(), (stored & no_win & !loses).row(), (stored & loses).row()]
}

const ALL_DRAWN: [Row; 2] = [Row::EMPTY, Row::FULL];

/// Appends the runs of a sheet, and counts all its positions.
#[inline(always)]
pub(crate) fn encode<B: Bits>(frame: Frame, sheet: &Sheet, bytes: &mut Vec<u8>) -> Tally {
    let (mut barred, [mut positions, mut not_won, mut losses]) =
        (Barred::new(frame.geometry), [0; 3]);
    for (waiters, rows) in frame.waiters.chunks(BAND).zip(sheet.chunks(BAND)) {
        let (mut run, mut last) = (Run::FIRST, ALL_DRAWN);
        for (waiter, row) in waiters.iter().zip(rows) {
            let Some(waiter) = waiter else { continue };
            positions += u64::from(frame.movers.clear_of::<B>(waiter).row().count());
            (not_won, losses) =
                (not_won + u64::from(row[NO_WIN].count()), losses + u64::from(row[LOSES].count()));
            let stored =
                frame.movers.stored::<B>(frame.geometry, (frame.side, waiter), &mut barred);
            for turn in &turns(stored, &last) {
                encode_turn::<B>(row, turn, &mut run, bytes);
            }
            for (last, now) in last.iter_mut().zip(row) {
                *last = (B::load(last) & !stored | B::load(now) & stored).row();
            }
        }
        bytes.push(END);
    }
    Tally { wins: positions - not_won, draws: not_won - losses, losses, ..Tally::default() }
}

#[inline(always)]
fn encode_turn<B: Bits>(row: &[Row; 2], turn: &Row, run: &mut Run, bytes: &mut Vec<u8>) {
    let [loses, no_win] = run.words();
    let differs = B::load(&row[LOSES]) ^ B::splat(loses) | B::load(&row[NO_WIN]) ^ B::splat(no_win);
    if !(differs & B::load(turn)).any() {
        run.cells += turn.count();
        return;
    }
    for (word, &mask) in turn.0.iter().enumerate() {
        let (loses, no_win) =
            (B::extract(row[LOSES].0[word], mask), B::extract(row[NO_WIN].0[word], mask));
        let before = run.words();
        let changes =
            loses ^ (loses << 1 | before[LOSES] & 1) | no_win ^ (no_win << 1 | before[NO_WIN] & 1);
        let (mut changes, mut done) = (changes & B::extract(u64::MAX, mask), 0);
        while changes != 0 {
            let at = changes.trailing_zeros();
            run.cells += at - done;
            run.end((loses >> at & 1) as u8 + (no_win >> at & 1) as u8, bytes);
            (changes, done) = (changes & (changes - 1), at);
        }
        run.cells += mask.count_ones() - done;
    }
}

/// Reads runs. Its run has the cells that are left of it.
struct Runs<'a> {
    bytes: std::slice::Iter<'a, u8>,
    run: Run,
    next_is_new: bool,
}

impl Runs<'_> {
    #[inline(always)]
    fn read_length(&mut self) {
        for &byte in self.bytes.by_ref() {
            if u32::from(byte) < 2 * SHORT {
                (self.run.cells, self.next_is_new) =
                    (self.run.cells + u32::from(byte / 2), byte % 2 == 1);
                return;
            }
            self.run.cells += LONGER[usize::from(byte != LONGER[0].0)].1;
        }
        self.run.cells = u32::MAX;
    }

    /// The next cells of both planes, at most 64 of them. Higher bits mean nothing.
    #[inline(always)]
    fn take(&mut self, cells: u32) -> [u64; 2] {
        let (mut words, mut done) = (self.run.words(), 0);
        while self.run.cells < cells - done {
            let (Run { value, earlier, .. }, before) = (self.run, self.run.words());
            done += self.run.cells;
            let next = if self.next_is_new { 3 - value - earlier } else { earlier };
            self.run = Run { value: next, earlier: value, cells: 0 };
            self.read_length();
            let after = self.run.words();
            words = [0, 1].map(|plane| words[plane] ^ (before[plane] ^ after[plane]) << done);
        }
        self.run.cells -= cells - done;
        words
    }
}

/// The rows of one band, unless its runs are too many. A cell that is not stored is in the plane
/// of losses alone.
#[inline(always)]
pub(crate) fn decode<B: Bits>(frame: Frame, bytes: &[u8], rows: &mut Sheet) -> Option<()> {
    let mut runs = Runs { bytes: bytes.iter(), run: Run::FIRST, next_is_new: false };
    runs.read_length();
    let (mut barred, mut last) = (Barred::new(frame.geometry), ALL_DRAWN);
    for (waiter, row) in frame.waiters.iter().zip(rows) {
        let stored = match waiter {
            Some(waiter) => {
                frame.movers.stored::<B>(frame.geometry, (frame.side, waiter), &mut barred)
            }
            None => B::splat(0),
        };
        *row = [(!stored).row(), Row::EMPTY];
        for turn in &turns(stored, &last) {
            let cells = turn.count();
            if runs.run.cells >= cells {
                runs.run.cells -= cells;
                for (plane, word) in row.iter_mut().zip(runs.run.words()) {
                    *plane = (B::load(plane) | B::load(turn) & B::splat(word)).row();
                }
                continue;
            }
            for (at, &mask) in turn.0.iter().enumerate() {
                for (plane, word) in row.iter_mut().zip(runs.take(mask.count_ones())) {
                    plane.0[at] |= B::deposit(word, mask);
                }
            }
        }
        for (last, now) in last.iter_mut().zip(&*row) {
            *last = (B::load(last) & !stored | B::load(now) & stored).row();
        }
    }
    // Only the last run has no length of its own.
    (runs.run.cells > u32::MAX / 2).then_some(())
}
