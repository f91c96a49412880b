//! Looks positions up in table files, unpacking only the blocks that it needs.

use std::io::ErrorKind::NotFound;
use std::sync::OnceLock;

use foregone_core::{Budget, Outcome, Stop, parallel};
use foregone_store::cells::BLOCK_CELLS;
use foregone_store::{BlockCache, StoreError, TableFile};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::{Folder, Scheme};

/// Some tables of a folder, for any number of threads. Each is opened when it is first read.
pub struct Reader<S: Scheme> {
    /// The folder.
    pub folder: Folder<S>,
    /// Their blocks.
    pub cache: BlockCache,
    numbers: FxHashMap<S::Slice, usize>,
    tables: Vec<(S::Slice, OnceLock<Open<S>>)>,
}

type Open<S> = (TableFile, <S as Scheme>::Index);

impl<S: Scheme> Folder<S> {
    /// Reads some tables, and keeps up to so many bytes of them unpacked.
    pub fn reader(&self, slices: Vec<S::Slice>, bytes: u64) -> Reader<S> {
        let numbers = slices.iter().copied().zip(0..).collect();
        let tables = slices.into_iter().map(|slice| (slice, OnceLock::new())).collect();
        Reader { folder: self.clone(), cache: BlockCache::new(bytes), numbers, tables }
    }

    /// The outcome of each position whose table is on disk. They are taken in the order of the
    /// files, so that a small cache unpacks each block once.
    pub fn look_up(
        &self,
        positions: &[&S::Position],
        budget: &Budget,
    ) -> Result<Vec<Option<Outcome>>, Stop> {
        let bytes = (rayon::current_num_threads() as u64) << 21;
        let reader = self.reader(self.in_reach(), bytes);
        let place = |at: usize| {
            let position = positions[at];
            let number = *reader.numbers.get(&self.slice_of(position))?;
            let address = reader.open(number).map(|it| self.address(&it.1, position));
            Some(address.transpose()?.map(|address| (number as u32, address, at)))
        };
        let batch = |first: usize| -> Result<Vec<Place>, StoreError> {
            (first..positions.len().min(first + BATCH)).filter_map(place).collect()
        };
        let places = parallel::try_map((0..positions.len()).step_by(BATCH), batch)?.concat();
        let file = |number: u32| Ok(&reader.open(number as usize)?.0);
        read_places(places, positions.len(), (&reader.cache, &file), budget)
    }
}

const BATCH: usize = 1024;

/// A table's number, an address in it, and the number of the position that is there.
type Place = (u32, u128, usize);
type Files<'a> = &'a (dyn Fn(u32) -> Result<&'a TableFile, StoreError> + Sync);

fn read_places(
    mut places: Vec<Place>,
    count: usize,
    (cache, file): (&BlockCache, Files),
    budget: &Budget,
) -> Result<Vec<Option<Outcome>>, Stop> {
    // Only the blocks need be in order, and a sort with few different keys is much quicker.
    let block =
        |place: &Place| u64::from(place.0) << 40 ^ (place.1 / u128::from(BLOCK_CELLS)) as u64;
    places.par_sort_unstable_by_key(block);
    let read = |batch: &[Place]| -> Result<_, Stop> {
        budget.check()?;
        let mut found = Vec::with_capacity(batch.len());
        for run in batch.chunk_by(|a, b| a.0 == b.0) {
            cache.outcomes(file(run[0].0)?, &mut run.iter().map(|place| place.1), &mut found)?;
        }
        Ok(found)
    };
    let (found, mut outcomes) = (parallel::try_map(places.chunks(BATCH), read)?, vec![None; count]);
    places.iter().zip(found.iter().flatten()).for_each(|(place, &it)| outcomes[place.2] = it);
    Ok(outcomes)
}

impl<S: Scheme> Reader<S> {
    /// Its tables.
    pub fn slices(&self) -> impl Iterator<Item = S::Slice> {
        self.tables.iter().map(|table| table.0)
    }

    /// Whether a table is one of them.
    pub fn has(&self, slice: S::Slice) -> bool {
        self.numbers.contains_key(&slice)
    }

    fn open(&self, number: usize) -> Result<&Open<S>, StoreError> {
        let (slice, table) = &self.tables[number];
        if let Some(open) = table.get() {
            return Ok(open);
        }
        let open = self.folder.open_indexed(*slice)?;
        Ok(table.get_or_init(|| open))
    }

    /// A table's file and its index, if it is one of these.
    #[inline]
    pub fn table(&self, slice: S::Slice) -> Result<Option<&Open<S>>, StoreError> {
        unless_removed(self.numbers.get(&slice).map(|&number| self.open(number)).transpose())
    }

    /// The outcome of a position, if one of these tables has it.
    pub fn outcome(&self, position: &S::Position) -> Result<Option<Outcome>, StoreError> {
        let Some((file, index)) = self.table(self.folder.slice_of(position))? else {
            return Ok(None);
        };
        let address = self.folder.address(index, position);
        unless_removed(address.map_or(Ok(None), |it| self.cache.outcome(file, it)))
    }
}

/// A table may be removed at any time after the list was made.
fn unless_removed<T>(read: Result<Option<T>, StoreError>) -> Result<Option<T>, StoreError> {
    match read {
        Err(StoreError::Read { source, .. }) if source.kind() == NotFound => Ok(None),
        other => other,
    }
}
