//! Looks up many positions at once. They are put in the order of the files, so that each block is
//! unpacked once and none is kept.

use foregone_core::{Budget, Outcome};
use foregone_store::TableError;
use foregone_store::cells::{no_value, outcome_at};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::folder::Folder;
use super::index::Indexer;
use super::material::{INDEX_BITS, Slice};
use crate::sparse::{Position, Sparse};

/// A table's number above an index in it, and the number of the position that is there.
type Place = (u64, usize);

impl Folder {
    /// The outcome of each position whose table is on disk.
    pub fn look_up(
        &self,
        positions: &[&Position],
        budget: &Budget,
    ) -> Result<Vec<Option<Outcome>>, TableError> {
        let (slices, mut outcomes) = (self.list()?, vec![None; positions.len()]);
        if slices.is_empty() {
            return Ok(outcomes);
        }
        let numbers: FxHashMap<Slice, u64> = slices.iter().copied().zip(0..).collect();
        let (indexer, game) = (Indexer::new(self.board()), Sparse::new(*self.rules()));
        let place = |(at, position): (usize, &&Position)| {
            let number = numbers.get(&Slice::of(position).stored(self.board()))?;
            Some((number << INDEX_BITS | indexer.locate(&game, position)?.1, at))
        };
        let mut places: Vec<Place> = positions.par_iter().enumerate().filter_map(place).collect();
        places.par_sort_unstable_by_key(|place| place.0);
        for places in places.chunk_by(|a, b| a.0 >> INDEX_BITS == b.0 >> INDEX_BITS) {
            let found =
                self.read_places(slices[(places[0].0 >> INDEX_BITS) as usize], places, budget)?;
            for (place, outcome) in places.iter().zip(found.into_iter().flatten()) {
                outcomes[place.1] = Some(outcome);
            }
        }
        Ok(outcomes)
    }

    /// The outcomes of some places in one table, a block at a time.
    fn read_places(
        &self,
        slice: Slice,
        places: &[Place],
        budget: &Budget,
    ) -> Result<Vec<Vec<Outcome>>, TableError> {
        let file = self.open(slice)?;
        let (header, index) = (file.header(), |place: &Place| place.0 % (1 << INDEX_BITS));
        let read_block = |places: &[Place]| {
            budget.check()?;
            let (first, mut bytes) = (index(&places[0]), Vec::new());
            file.read_cells(first..index(&places[places.len() - 1]) + 1, &mut bytes)?;
            let outcome = |place: &Place| {
                outcome_at(&bytes, header.cell_bytes, index(place) - first)
                    .ok_or_else(|| no_value(&file, index(place)).into())
            };
            places.iter().map(outcome).collect()
        };
        let block = |place: &Place| index(place) / header.block_cells;
        places.par_chunk_by(|a, b| block(a) == block(b)).map(read_block).collect()
    }
}
