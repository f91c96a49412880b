//! A game's one table. That of a large game leaves out finished games and wins in one.

use std::sync::{Arc, OnceLock};

use foregone_core::{Budget, Cost, Error, Names, Outcome, Stop, Symmetric};
use foregone_language::{Fold, Position, Scripted};
use foregone_machine::{Mover, Scope, Solved, score};
use foregone_store::keyed::KeyedWriter;
use foregone_tablebase::{Keyed, Method, Whole, merged, rates};

use crate::lists::{FEW_CLASSES, Lister};

/// A table has every position if it would have no more classes than this without them.
const MOST_WHOLE: u32 = 2_000_000;
/// The bytes that it takes to sort a record.
const RECORD_BYTES: f64 = 32.0;
/// The memory in which a game's size is judged.
const JUDGING_BYTES: u64 = 256 << 20;

/// A game whose keys fit 128 bits.
#[derive(Clone)]
pub struct Stored {
    game: Scripted,
    /// The classes, and the bytes that it takes to list one.
    size: Arc<OnceLock<[f64; 2]>>,
}

/// The scheme of a game's table, unless its positions are too large for one.
pub fn table(game: &Scripted) -> Result<Whole<Stored>, Error> {
    if game.bits() > u128::BITS as usize {
        let cause = format!("a position takes {} bits, and a table holds up to 128", game.bits());
        return Err(Error::input(cause, "use `solve`, which needs no table, or a smaller board"));
    }
    Ok(Whole(Stored { game: game.clone(), size: Arc::default() }))
}

fn joined(words: &[u64]) -> u128 {
    words.iter().rfold(0, |key, &word| key << 64 | u128::from(word))
}

impl Stored {
    /// Lists the first positions, and judges the rest from them.
    fn judge(&self) -> Result<[f64; 2], Stop> {
        let budget = &Budget::unlimited().holding(JUDGING_BYTES);
        let mut lister = Lister::lean(&self.game, &self.game.start(), budget)?;
        while lister.listing.count() <= FEW_CLASSES {
            match lister.listing.advance(budget) {
                Ok(true) => {
                    return Ok([lister.listing.count().into(), lister.listing.bytes_each()]);
                }
                Ok(false) => {}
                Err(Stop::OutOfMemory) => break,
                Err(stop) => return Err(stop),
            }
        }
        Ok([lister.classes(), lister.listing.bytes_each()])
    }

    /// A fault in the rules is met again in the build, which can tell of it.
    fn size(&self) -> [f64; 2] {
        *self.size.get_or_init(|| self.judge().unwrap_or([1.0; 2]))
    }

    /// The records of a listing, whose positions are folded once more.
    fn records_of(
        &self,
        solved: &Solved,
        sizes: Option<Vec<u32>>,
    ) -> Result<Vec<(u128, Outcome, u32)>, Stop> {
        let mut mover = Mover::new(self.game.programs(), Some(self.game.folding(Fold::Colours)?));
        let (mut records, mut row) =
            (Vec::with_capacity(solved.listing.count() as usize), Vec::new());
        for node in 0..solved.listing.count() {
            let (key, score) = solved.node(node);
            row.clear();
            row.extend([0].into_iter().chain(key));
            sizes.is_some().then(|| mover.fold(&mut row, 0));
            records.push((
                joined(&row[1..]),
                score::outcome(score),
                sizes.as_ref().map_or(1, |it| it[node as usize]),
            ));
        }
        Ok(records)
    }

    fn list(&self, budget: &Budget) -> Result<KeyedWriter, Stop> {
        let start = self.game.start();
        let lean = Lister::lean(&self.game, &start, budget)?.finished(budget)?;
        let records = if lean.count() > MOST_WHOLE {
            self.records_of(&lean.solve(budget)?, None)?
        } else {
            // With only the symmetries that fix the start, each class's positions are all reachable.
            let game = self.game.fixing(&start).unwrap_or_else(|| self.game.clone());
            let whole = Lister::new(&game, &start, Fold::Symmetric, Scope::Whole(None), budget)?
                .finished(budget)?;
            let sizes = whole.class_sizes();
            self.records_of(&whole.solve(budget)?, Some(sizes))?
        };
        Ok(merged(records))
    }
}

impl Keyed for Stored {
    type Game = Scripted;

    const INDEX: &str = "least-planes";

    fn game(&self) -> (&Scripted, Position) {
        (&self.game, self.game.start())
    }

    fn names(&self) -> Names {
        self.game.names().clone()
    }

    fn identity(&self) -> [String; 2] {
        let ([width, height], key) =
            (self.game.board().0.size.unwrap_or_default(), self.game.table_key());
        [format!("rules-{width}x{height}-{:08x}", crc32fast::hash(key.as_bytes())), key.to_owned()]
    }

    fn key(&self, position: &Position) -> Option<u128> {
        self.game.folded(position).ok().map(|it| joined(&it.0))
    }

    fn position(&self, key: u128) -> Option<Position> {
        let words = [key as u64, (key >> 64) as u64];
        self.game.position(&words[..self.game.programs().words]).filter(|it| joined(&it.0) == key)
    }

    fn left_out(&self, position: &Position) -> Option<Outcome> {
        self.game.at_a_glance(position).ok()?
    }

    fn cost(&self, _: Method) -> Cost {
        let [cells, bytes] = self.size();
        let memory_bytes = cells * bytes.max(RECORD_BYTES + 26.0);
        Cost {
            cells,
            seconds: rates::WHOLE_COLUMNS.seconds(cells * bytes),
            disk_bytes: 2.0 * rates::WHOLE_DISK * cells,
            memory_bytes,
        }
    }

    fn records(&self, _: Method, budget: &Budget) -> Result<KeyedWriter, Stop> {
        self.list(budget)
            .map_err(|stop| self.game.fault(&self.game.start()).map_or(stop, Stop::Fault))
    }
}
