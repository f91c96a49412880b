//! The unpacked blocks of any number of tables, for any number of threads.

use std::sync::Arc;

use foregone_core::Outcome;
use quick_cache::sync::{Cache, DefaultLifecycle};
use rustc_hash::FxBuildHasher;

use crate::cells::{BLOCK_CELLS, no_value, outcome_at};
use crate::keyed::{self, Records};
use crate::{StoreError, TableFile};

/// A table's identity, and what is wanted of one of its blocks.
type Key = (u64, Wanted);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Wanted {
    Block(u64),
    /// A search for a key passes many blocks, and needs only their first records.
    FirstRecord(u64),
}

#[derive(Default)]
struct Block {
    cells: Vec<u8>,
    records: Records,
}

#[derive(Clone)]
struct ByBytes;

impl quick_cache::Weighter<Key, Arc<Block>> for ByBytes {
    fn weight(&self, _: &Key, block: &Arc<Block>) -> u64 {
        const OVERHEAD: usize = 160;
        (OVERHEAD + block.cells.len() + size_of_val(&block.records[..])) as u64
    }
}

/// Keeps the blocks that are read most, and evicts the others to stay within its size.
pub struct BlockCache(Cache<Key, Arc<Block>, ByBytes, FxBuildHasher>);

impl BlockCache {
    /// A cache that holds at most so many bytes.
    pub fn new(bytes: u64) -> Self {
        // This sets the number of shards. Each must admit a block of records, which is large.
        let items = (bytes / BLOCK_CELLS).min(1 << 12) as usize;
        Self(Cache::with(items, bytes, ByBytes, FxBuildHasher, DefaultLifecycle::default()))
    }

    /// The bytes that it holds now.
    pub fn bytes(&self) -> u64 {
        self.0.weight()
    }

    fn get(&self, file: &TableFile, wanted: Wanted) -> Result<Arc<Block>, StoreError> {
        if let Some(block) = self.0.get(&(file.identity, wanted)) {
            return Ok(block);
        }
        let mut block = Block::default();
        match wanted {
            Wanted::FirstRecord(number) => {
                block.records.push(self.get(file, Wanted::Block(number))?.records[0]);
            }
            Wanted::Block(number) if keyed::is_keyed(file) => {
                block.records = keyed::read_block(file, number)?;
            }
            Wanted::Block(number) => block.cells = file.read_block(number)?,
        }
        let block = Arc::new(block);
        self.0.insert((file.identity, wanted), block.clone());
        Ok(block)
    }

    /// Hands over the bytes from a cell to the end of its block.
    #[inline(always)]
    pub fn with_cells<T>(
        &self,
        file: &TableFile,
        index: u64,
        read: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, StoreError> {
        let (header, number) = (file.header(), file.block_of(index)?);
        let offset = (index - header.block_range(number).start) * u64::from(header.cell_bytes);
        Ok(read(&self.get(file, Wanted::Block(number))?.cells[offset as usize..]))
    }

    /// As [`BlockCache::outcome`] for many addresses. A run within one block finds it only once.
    pub fn outcomes(
        &self,
        file: &TableFile,
        addresses: &mut dyn Iterator<Item = u128>,
        found: &mut Vec<Option<Outcome>>,
    ) -> Result<(), StoreError> {
        let (header, is_keyed) = (file.header(), keyed::is_keyed(file));
        let (mut held, mut block) = (0..0, Arc::<Block>::default());
        for address in addresses {
            let index = address as u64;
            if is_keyed {
                found.push(self.outcome(file, address)?);
                continue;
            } else if !held.contains(&index) {
                let number = file.block_of(index)?;
                (held, block) =
                    (header.block_range(number), self.get(file, Wanted::Block(number))?);
            }
            let outcome = outcome_at(&block.cells, header.cell_bytes, index - held.start);
            found.push(Some(outcome.ok_or_else(|| no_value(file.path(), index))?));
        }
        Ok(())
    }

    /// The outcome at an index, which must have one, or of a key, if the table has that.
    pub fn outcome(&self, file: &TableFile, address: u128) -> Result<Option<Outcome>, StoreError> {
        if !keyed::is_keyed(file) {
            let (index, width) = (address as u64, file.header().cell_bytes);
            let outcome = self.with_cells(file, index, |cells| outcome_at(cells, width, 0))?;
            return outcome.map(Some).ok_or_else(|| no_value(file.path(), index));
        }
        let (mut low, mut high) = (0, file.header().block_count());
        while high - low > 1 {
            let middle = low.midpoint(high);
            let first = self.get(file, Wanted::FirstRecord(middle))?.records[0].0;
            *(if first <= address { &mut low } else { &mut high }) = middle;
        }
        Ok(keyed::find(&self.get(file, Wanted::Block(low))?.records, address))
    }
}
