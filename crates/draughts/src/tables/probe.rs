//! Looks positions up in table files, reading only the blocks that it needs.

use std::collections::hash_map::Entry;

use foregone_core::{Budget, Game, Outcome};
use foregone_store::cells::{decode, no_value};
use foregone_store::{BlockCache, StoreError, TableError, TableFile};
use rustc_hash::FxHashMap;

use super::folder::{Folder, MOST_OPEN_FILES};
use super::index::Indexer;
use super::material::{Material, Slice};
use crate::sparse::{Position, Sparse};

const CACHE_BYTES: u64 = 64 << 20;
/// The most positions, and the most plies, of forced captures to play out before using tables.
const MOST_FORCED_POSITIONS: usize = 20_000;
const MOST_FORCED_PLIES: u32 = 100;

/// Answers from a folder's tables. Forced captures are played out where a table is missing.
#[derive(Debug)]
pub struct Prober {
    folder: Folder,
    game: Sparse,
    /// Made on first use, as a board that is too large for tables is too large for this.
    indexer: Option<Indexer>,
    open: FxHashMap<Slice, TableFile>,
    cache: BlockCache,
}

impl Prober {
    /// Prepares to read a folder within a memory budget.
    pub fn new(folder: Folder, memory: u64) -> Self {
        let game = Sparse::new(*folder.rules());
        let cache = BlockCache::new(CACHE_BYTES.min(memory / 8) as usize);
        Self { folder, game, indexer: None, open: FxHashMap::default(), cache }
    }

    /// The folder.
    pub fn folder(&self) -> &Folder {
        &self.folder
    }

    /// The positions at which play from `root` first has a choice other than of captures.
    /// Their tables, and the tables below them, answer for everything reachable.
    pub fn first_quiet_positions(
        &self,
        root: &Position,
        budget: &Budget,
    ) -> Result<Vec<Position>, TableError> {
        let mut quiet = Vec::new();
        let mut pending = vec![(root.clone(), 0)];
        let mut room =
            MOST_FORCED_POSITIONS.min((budget.memory / 64) as usize / (root.pieces().len() + 1));
        while let Some((position, plies)) = pending.pop() {
            budget.check()?;
            let material = Material::of(&position);
            if !self.game.must_capture(&position) {
                if material.is_contested() && self.game.has_move(&position) {
                    quiet.push(position);
                }
                continue;
            }
            let moves = self.game.moves(&position)?;
            if plies == MOST_FORCED_PLIES || moves.len() > room {
                return Ok(vec![root.clone()]);
            }
            room -= moves.len();
            pending
                .extend(moves.iter().map(|chosen| (self.game.play(&position, chosen), plies + 1)));
        }
        Ok(quiet)
    }

    /// The outcome of a position, or none if the tables on disk do not give it.
    pub fn outcome(
        &mut self,
        position: &Position,
        budget: &Budget,
    ) -> Result<Option<Outcome>, TableError> {
        self.outcome_within(position, MOST_FORCED_PLIES, &mut MOST_FORCED_POSITIONS.clone(), budget)
    }

    fn outcome_within(
        &mut self,
        position: &Position,
        plies: u32,
        room: &mut usize,
        budget: &Budget,
    ) -> Result<Option<Outcome>, TableError> {
        if let Some(stored) = self.stored(position)? {
            return Ok(Some(stored));
        }
        if !self.game.must_capture(position) {
            return Ok(match Material::of(position).side_pieces(position.to_move().other()) {
                _ if !self.game.has_move(position) => Some(Outcome::Loss(0)),
                // Only a set-up position can leave the mover with no opponent.
                0 => Some(Outcome::Win(1)),
                _ => None,
            });
        }
        budget.check()?;
        let moves = self.game.moves(position)?;
        if plies == 0 || moves.len() > *room {
            return Ok(None);
        }
        *room -= moves.len();
        let mut best = None;
        for chosen in &moves {
            let child = self.game.play(position, chosen);
            let Some(outcome) = self.outcome_within(&child, plies - 1, room, budget)? else {
                return Ok(None);
            };
            best = best.max(Some(outcome.for_parent()));
        }
        Ok(best)
    }

    /// The outcome of a position, if its own table is on disk.
    pub fn stored(&mut self, position: &Position) -> Result<Option<Outcome>, StoreError> {
        let board = self.folder.board();
        let slice = Slice::of(position).stored(board);
        if self.open.len() == MOST_OPEN_FILES && !self.open.contains_key(&slice) {
            self.open.clear();
        }
        let table = match self.open.entry(slice) {
            Entry::Occupied(open) => open.into_mut(),
            Entry::Vacant(_) if !self.folder.has(slice) => return Ok(None),
            Entry::Vacant(place) => place.insert(self.folder.open(slice)?),
        };
        let indexer = self.indexer.get_or_insert_with(|| Indexer::new(board));
        let Some((_, index)) = indexer.locate(&self.game, position) else { return Ok(None) };
        match decode(self.cache.cell(table, index)?, table.header().cell_bytes) {
            None => Err(no_value(table, index)),
            outcome => Ok(outcome),
        }
    }
}
