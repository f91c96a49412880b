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
use rustc_hash::FxHashMap;

use crate::{Draft, Header, StoreError, TableFile, Tally};

const CODING: &str = "sorted-keys";
const BLOCK_BYTES: usize = 1 << 15;
/// The two lengths, the longest key and the longest outcome.
const SPARE_BYTES: usize = 4 + 19 + 5;
const MOST_KEPT_BLOCKS: usize = 256;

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

    /// Writes the table of a game with some `rules`, whose keys are made as `index` says.
    pub fn write(mut self, path: &Path, rules: &str, index: &str) -> Result<Draft, StoreError> {
        self.end_block();
        let cells = self.blocks.len() as u64;
        let header = Header {
            slice_cells: cells,
            range: 0..cells,
            tally: self.tally,
            ..header(rules, index)
        };
        Draft::write(path, &header, |range, cells| {
            cells.extend(&self.blocks[range.start as usize..range.end as usize]);
        })
    }
}

fn header(rules: &str, index: &str) -> Header {
    Header {
        rules: rules.to_owned(),
        slice: KeyedTable::SLICE.to_owned(),
        to_move: "either".to_owned(),
        index: index.to_owned(),
        coding: CODING.to_owned(),
        cell_bytes: 1,
        slice_cells: 0,
        range: 0..0,
        block_cells: BLOCK_BYTES as u64,
        codec: Header::CODEC.to_owned(),
        tally: Tally::default(),
    }
}

/// An open table of outcomes by key.
#[derive(Debug)]
pub struct KeyedTable {
    file: TableFile,
    blocks: FxHashMap<u64, Records>,
    first_keys: FxHashMap<u64, u128>,
}

impl KeyedTable {
    /// The name of a whole game's one slice.
    pub const SLICE: &str = "whole";

    /// Opens the table, and checks that it is for these rules and keys.
    pub fn open(path: &Path, rules: &str, index: &str) -> Result<Self, StoreError> {
        let file = TableFile::open(path)?;
        let slice_cells = file.header().slice_cells;
        file.expect(&Header { slice_cells, range: 0..slice_cells, ..header(rules, index) })?;
        if file.header().cell_bytes != 1 || slice_cells == 0 {
            return Err(StoreError::damaged(path, "its header contradicts itself"));
        }
        Ok(Self { file, blocks: FxHashMap::default(), first_keys: FxHashMap::default() })
    }

    /// The file.
    pub fn file(&self) -> &TableFile {
        &self.file
    }

    /// The outcome of a key, if the table has it.
    pub fn outcome(&mut self, key: u128) -> Result<Option<Outcome>, StoreError> {
        let (mut low, mut high) = (0, self.file.header().block_count());
        while high - low > 1 {
            let middle = low.midpoint(high);
            let first = match self.first_keys.get(&middle) {
                Some(&first) => first,
                None => self.block(middle)?[0].0,
            };
            *(if first <= key { &mut low } else { &mut high }) = middle;
        }
        let records = self.block(low)?;
        Ok(records.binary_search_by_key(&key, |record| record.0).ok().map(|at| records[at].1))
    }

    /// Every record.
    pub fn records(&self) -> Result<Records, StoreError> {
        let mut records = Records::new();
        for block in 0..self.file.header().block_count() {
            records.extend(self.read(block)?);
        }
        match records.is_sorted_by(|a, b| a.0 < b.0) {
            true => Ok(records),
            false => Err(StoreError::damaged(self.file.path(), "its keys are out of order")),
        }
    }

    fn block(&mut self, block: u64) -> Result<&Records, StoreError> {
        if !self.blocks.contains_key(&block) {
            if self.blocks.len() == MOST_KEPT_BLOCKS {
                self.blocks.clear();
            }
            let records = self.read(block)?;
            self.first_keys.insert(block, records[0].0);
            self.blocks.insert(block, records);
        }
        Ok(&self.blocks[&block])
    }

    /// The records of a block, of which there is at least one.
    fn read(&self, block: u64) -> Result<Records, StoreError> {
        let mut bytes = Vec::new();
        self.file.read_cells(self.file.header().block_range(block), &mut bytes)?;
        unpack(&bytes).filter(|records| !records.is_empty()).ok_or_else(|| {
            StoreError::damaged(
                self.file.path(),
                format!("block {block} does not hold whole records"),
            )
        })
    }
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
