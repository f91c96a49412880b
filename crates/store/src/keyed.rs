//! A table of outcomes by key, for a game that is stored whole. Few keys are in use, so each block
//! holds its own:
//!
//! ```text
//! count (2 bytes) | length of the keys (2 bytes) | first key, then gaps | outcomes | zeros
//! ```
//!
//! Keys, gaps and outcomes are LEB128. A draw is 0, a win in n is 2n + 1, and a loss in n is 2n + 2.

use std::path::Path;

use foregone_core::Outcome;

use crate::{Draft, Header, StoreError, TableFile, Tally, cells};

const CODING: &str = "sorted-keys";
const BLOCK_BYTES: usize = 1 << 15;
/// The two lengths, the longest key and the longest outcome.
const SPARE_BYTES: usize = 4 + 19 + 5;

/// Keys in ascending order, with their outcomes.
pub type Records = Vec<(u128, Outcome)>;

#[inline]
fn put(bytes: &mut Vec<u8>, mut number: u128) {
    while number > 0x7f {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}

fn take(bytes: &mut &[u8]) -> Option<u128> {
    let mut number = 0;
    for shift in (0..u128::BITS).step_by(7) {
        let byte = *bytes.split_off_first()?;
        number |= u128::from(byte & 0x7f) << shift;
        if byte < 0x80 {
            return Some(number);
        }
    }
    None
}

/// Packs records as they come.
#[derive(Default)]
pub struct KeyedWriter {
    blocks: Vec<u8>,
    keys: Vec<u8>,
    outcomes: Vec<u8>,
    count: u16,
    last_key: u128,
    tally: Tally,
}

impl KeyedWriter {
    /// Adds a key above all so far, which stands for some positions.
    #[inline]
    pub fn push(&mut self, key: u128, outcome: Outcome, positions: u32) {
        if self.keys.len() + self.outcomes.len() + SPARE_BYTES > BLOCK_BYTES {
            self.end_block();
        }
        put(&mut self.keys, key - std::mem::replace(&mut self.last_key, key));
        let code = match outcome {
            Outcome::Draw => 0,
            Outcome::Win(plies) => 2 * u128::from(plies) + 1,
            Outcome::Loss(plies) => 2 * u128::from(plies) + 2,
        };
        put(&mut self.outcomes, code);
        self.count += 1;
        self.tally.add(outcome, positions);
    }

    fn end_block(&mut self) {
        self.blocks.extend(std::mem::take(&mut self.count).to_le_bytes());
        self.blocks.extend((self.keys.len() as u16).to_le_bytes());
        self.blocks.append(&mut self.keys);
        self.blocks.append(&mut self.outcomes);
        self.blocks.resize(self.blocks.len().next_multiple_of(BLOCK_BYTES), 0);
        self.last_key = 0;
    }

    /// Writes the table, with the words that [`header`] takes.
    pub fn write(mut self, path: &Path, words: [String; 4]) -> Result<Draft, StoreError> {
        self.end_block();
        Draft::write(path, &header(words, self.blocks.len() as u64, self.tally), |range, cells| {
            cells.extend(&self.blocks[range.start as usize..range.end as usize]);
        })
    }
}

/// As [`cells::header`], for so many bytes of records. There is always a block.
pub fn header(words: [String; 4], bytes: u64, tally: Tally) -> Header {
    let (coding, block_cells) = (CODING.to_owned(), BLOCK_BYTES as u64);
    Header { coding, cell_bytes: 1, block_cells, ..cells::header(words, bytes.max(1), tally) }
}

pub(crate) fn is_keyed(file: &TableFile) -> bool {
    file.header().coding == CODING
}

/// The outcome of a key among some records.
pub fn find(records: &Records, key: u128) -> Option<Outcome> {
    records.binary_search_by_key(&key, |record| record.0).ok().map(|at| records[at].1)
}

/// Every record of a table.
pub fn read(file: &TableFile) -> Result<Records, StoreError> {
    let mut records = Records::new();
    for block in 0..file.header().block_count() {
        records.extend(read_block(file, block)?);
    }
    match records.is_sorted_by(|a, b| a.0 < b.0) {
        true => Ok(records),
        false => Err(StoreError::damaged(file.path(), "its keys are out of order")),
    }
}

/// The records of a block, of which there is at least one.
pub(crate) fn read_block(file: &TableFile, block: u64) -> Result<Records, StoreError> {
    let records = unpack(&file.read_block(block)?);
    records.filter(|it| !it.is_empty() && file.header().cell_bytes == 1).ok_or_else(|| {
        StoreError::damaged(file.path(), format!("block {block} does not hold whole records"))
    })
}

fn unpack(bytes: &[u8]) -> Option<Records> {
    let (count, rest) = bytes.split_first_chunk()?;
    let (length, rest) = rest.split_first_chunk()?;
    let (mut keys, mut outcomes) = rest.split_at_checked(u16::from_le_bytes(*length).into())?;
    let mut key = 0_u128;
    let record = |_| {
        key = key.checked_add(take(&mut keys)?)?;
        let outcome = match i32::try_from(take(&mut outcomes)?).ok()? as u32 {
            0 => Outcome::Draw,
            code if code % 2 == 1 => Outcome::Win(code / 2),
            code => Outcome::Loss(code / 2 - 1),
        };
        Some((key, outcome))
    };
    (0..u16::from_le_bytes(*count)).map(record).collect()
}
