//! Picks cells from a table by their outcomes, as fast as its blocks unpack.

use std::ops::{ControlFlow, Range};

use foregone_core::{Budget, Cell, Outcome, Stop, parallel};
use foregone_store::TableFile;
use foregone_store::cells::{BLOCK_CELLS, Loaded, read_cells};

use crate::{Folder, Scheme};

/// The cells that are worked on at once, before the caller says whether to go on.
const WAVE_CELLS: u64 = 32 * BLOCK_CELLS;
const SHUFFLED_WAVE: u64 = 1 << 12;

/// Tables of distances whose positions can be listed.
pub trait Mined: Scheme {
    /// The position at an address, if it is the one that stands for its class of symmetric ones.
    fn representative(
        &self,
        slice: Self::Slice,
        index: &Self::Index,
        address: u64,
    ) -> Option<Self::Position>;

    /// The table of the same pieces with the other side to move.
    fn after_pass(&self, slice: Self::Slice) -> Self::Slice;

    /// The address there of the position at an address, if it has one.
    fn passed(&self, slice: Self::Slice, index: &Self::Index, address: u64) -> Option<u64>;

    /// Whether that is always the same address, if there is one.
    fn keeps_addresses(&self, _slice: Self::Slice) -> bool {
        false
    }

    /// Whether the side to move is in check.
    fn is_check(&self, _position: &Self::Position) -> bool {
        false
    }
}

/// What to make of a cell whose outcome is wanted, given its address.
pub type Sieve<'a, T> = &'a (dyn Fn(u64, Outcome) -> Result<Option<T>, Stop> + Sync);
/// Takes what some cells gave, and says whether to go on.
pub type Gather<'a, T> = &'a mut dyn FnMut(Vec<T>) -> ControlFlow<()>;

/// The cells whose outcomes are wanted.
struct Wanted<C> {
    is_wanted: Vec<bool>,
    /// All of them lie from the first of these to the second.
    hull: [C; 2],
}

impl<C: Cell> Wanted<C> {
    fn new(is_wanted: &dyn Fn(Outcome) -> bool) -> Self {
        let cells = (0..=C::SPARE.into()).map(C::truncate);
        let is_wanted = Vec::from_iter(cells.map(|it| it.outcome().is_some_and(is_wanted)));
        let [first, last] =
            [is_wanted.iter().position(|&it| it), is_wanted.iter().rposition(|&it| it)];
        Self {
            is_wanted,
            hull: [first.unwrap_or(1), last.unwrap_or(0)].map(|it| C::truncate(it as u32)),
        }
    }

    /// The addresses and outcomes of those among some cells.
    fn among(&self, cells: &[C], first: u64) -> Vec<(u64, Outcome)> {
        const RUN: usize = 64;
        let (mut found, [least, most]) = (Vec::new(), self.hull);
        for (run, first) in cells.chunks(RUN).zip((first..).step_by(RUN)) {
            // With no early exit, this is a few vector instructions.
            if run.iter().fold(false, |any, &it| any | ((least <= it) & (it <= most))) {
                let wanted =
                    run.iter().zip(first..).filter(|it| self.is_wanted[(*it.0).into() as usize]);
                found.extend(wanted.filter_map(|(it, at)| Some((at, it.outcome()?))));
            }
        }
        found
    }
}

/// A table in its own order.
struct Blocks {
    file: TableFile,
    narrow: Wanted<u8>,
    wide: Wanted<u16>,
}

impl Blocks {
    fn wanted(&self, range: Range<u64>) -> Result<Vec<(u64, Outcome)>, Stop> {
        let (mut narrow, mut wide) = (Vec::new(), Vec::new());
        Ok(if self.file.header().cell_bytes == 1 {
            self.file.read_cells(range.clone(), &mut narrow)?;
            self.narrow.among(&narrow, range.start)
        } else {
            read_cells(&self.file, range.clone(), &mut wide)?;
            self.wide.among(&wide, range.start)
        })
    }
}

/// Works on parts of a wave on all threads, and keeps their order.
fn sift<T: Send>(
    wave: Range<u64>,
    step: u64,
    part: &(dyn Fn(Range<u64>) -> Result<Vec<T>, Stop> + Sync),
) -> Result<Vec<T>, Stop> {
    let parts = wave.clone().step_by(step as usize).map(|first| first..wave.end.min(first + step));
    Ok(parallel::try_map(Vec::from_iter(parts), part)?.into_iter().flatten().collect())
}

impl<S: Scheme> Folder<S> {
    /// A whole table in memory, if it fits in half of the budget.
    pub fn whole(&self, slice: S::Slice, budget: &Budget) -> Result<Loaded, Stop> {
        let file = self.open(slice)?;
        let bytes = file.header().slice_cells * u64::from(file.header().cell_bytes);
        (2 * bytes <= budget.memory).then_some(()).ok_or(Stop::OutOfMemory)?;
        Ok(Loaded::read(&file)?)
    }

    /// Goes through a table in its own order, or in one that a seed gives. It says whether it came to the end.
    pub fn scan<T: Send>(
        &self,
        (slice, seed): (S::Slice, Option<u64>),
        is_wanted: &(dyn Fn(Outcome) -> bool + Sync),
        (sieve, gather): (Sieve<T>, Gather<T>),
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let blocks = Blocks {
            file: self.open(slice)?,
            narrow: Wanted::new(is_wanted),
            wide: Wanted::new(is_wanted),
        };
        let cells = blocks.file.header().slice_cells;
        let shuffled =
            seed.map(|it| Ok::<_, Stop>((self.whole(slice, budget)?, Shuffle::new(cells, it))));
        let shuffled = shuffled.transpose()?;
        let part = |range: Range<u64>| {
            budget.check()?;
            let found: Vec<_> = if let Some((table, order)) = &shuffled {
                let cell = |at| Some((at, table.outcome(at).filter(|&it| is_wanted(it))?));
                range.map(|it| order.at(it)).filter_map(cell).collect()
            } else {
                blocks.wanted(range)?
            };
            found.into_iter().filter_map(|(at, outcome)| sieve(at, outcome).transpose()).collect()
        };
        let [mut size, step] = if seed.is_some() { [SHUFFLED_WAVE, 512] } else { [BLOCK_CELLS; 2] };
        let (mut first, started) = (0, std::time::Instant::now());
        while first < cells {
            budget.advance(
                &format!("scanning {}", self.name(slice)),
                first as f64 / cells as f64,
                started,
            );
            let wave = first..cells.min(first + size);
            // Short waves come first, as a small limit is soon met.
            (first, size) = (wave.end, WAVE_CELLS.min(2 * size));
            if gather(sift(wave, step, &part)?).is_break() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// Every number below a count once, in an order that looks random.
struct Shuffle {
    count: u64,
    bits: u32,
    keys: [u64; 3],
}

impl Shuffle {
    fn new(count: u64, seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let bits = count.next_power_of_two().ilog2().max(2);
        Self { count, bits, keys: std::array::from_fn(|_| random.u64(..)) }
    }

    /// Each step is one to one on so many bits, so repeating it comes back below the count.
    fn at(&self, mut number: u64) -> u64 {
        loop {
            for key in self.keys {
                number =
                    number.wrapping_mul(key | 1).wrapping_add(key >> 32) & ((1 << self.bits) - 1);
                number ^= number >> (self.bits / 2);
            }
            if number < self.count {
                return number;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_shuffle_has_every_number_once() {
        for count in [1, 2, 5, 64, 1000] {
            let shuffle = super::Shuffle::new(count, count);
            let order = Vec::from_iter((0..count).map(|it| shuffle.at(it)));
            assert!(count < 64 || !order.is_sorted());
            assert!(std::collections::BTreeSet::from_iter(order).into_iter().eq(0..count));
        }
    }
}
