//! The one table of a game that is stored whole: every position that play can reach.

use std::sync::{Arc, OnceLock};

use foregone_core::{Budget, Cost, Error, Layered, Names, Stop, Symmetric};
use foregone_grid::{Form, Keys, Plain, Position, Stones, on_fastest};
use foregone_solve::layers::{self, Job, MOST_KEY_BITS};
use foregone_solve::{Limits, Size, explore, unless_too_large};
use foregone_store::keyed::KeyedWriter;
use foregone_tablebase::{Keyed, Method, Whole, merged, rates};

use crate::estimate_plies;

/// A game whose positions have keys.
#[derive(Clone)]
pub struct Stored {
    game: Plain,
    keys: Keys,
    /// It takes a sample, so it is judged once.
    size: Arc<OnceLock<Option<Size>>>,
}

/// The scheme of a game's table, unless its positions have no keys.
pub fn table(game: &Plain) -> Result<Whole<Stored>, Error> {
    let keys = Keys::new(game).ok_or_else(|| {
        Error::input(
            "this board is too large for a table",
            "use `solve`, which needs none, or a smaller board",
        )
    })?;
    Ok(Whole(Stored { game: game.clone(), keys, size: Arc::default() }))
}

impl Stored {
    /// The game in the form that is solved a ply at a time, if it has one.
    fn stones(&self, method: Method) -> Option<Stones> {
        let is_symmetric = self.game.fixing(&self.game.start()).is_none();
        Stones::new(&self.game, &self.game.start(), MOST_KEY_BITS)
            .filter(|_| is_symmetric && method != Method::General)
    }

    fn size(&self) -> Option<Size> {
        let plies = || estimate_plies(&self.game, &self.game.start(), None, &Budget::unlimited());
        *self.size.get_or_init(|| plies().as_deref().map(Size::of_plies))
    }

    fn classes(&self) -> f64 {
        // Where pieces move, either side may have the turn on any board.
        let boards = || (2.0 * self.game.placements().to_f64().value()).min(1e300);
        self.size().map_or_else(boards, Size::positions) / self.game.symmetries() as f64
    }

    fn list(&self, form: impl Form, budget: &Budget) -> Result<KeyedWriter, Stop> {
        let (root, limits) = (form.pack(&self.game.start()), Limits::default());
        // With only the symmetries that fix the start, each class's positions are all reachable.
        let form = form.fixing(&root).unwrap_or(form);
        let list = |budget: &Budget| explore(&form, &root, limits, budget);
        let explored = unless_too_large((&form, &root), limits, self.size(), budget, list)?;
        let record = |(position, outcome)| {
            Some((self.keys.least(&form.unpack(position))?, outcome, form.class_size(position)))
        };
        Ok(merged(explored.iter().filter_map(record).collect()))
    }
}

impl Keyed for Stored {
    type Game = Plain;

    const INDEX: &str = Keys::INDEX;

    fn game(&self) -> (&Plain, Position) {
        (&self.game, self.game.start())
    }

    fn names(&self) -> Names {
        Names::new(self.game.rules().names.clone(), self.game.rules().sentence())
    }

    fn identity(&self) -> [String; 2] {
        [self.game.rules().folder_name(), self.game.rules().table_key()]
    }

    fn key(&self, position: &Position) -> Option<u128> {
        self.keys.least(position)
    }

    fn position(&self, key: u128) -> Option<Position> {
        self.keys.position(key)
    }

    fn cost(&self, method: Method) -> Cost {
        let (cells, is_layered) = (self.classes(), self.stones(method).is_some());
        let (rate, bytes) = if is_layered { rates::WHOLE_LAYERED } else { rates::WHOLE_LISTED };
        let seconds = if is_layered { rate.seconds(cells) } else { rate.alone(cells) };
        Cost { cells, seconds, disk_bytes: rates::WHOLE_DISK * cells, memory_bytes: bytes * cells }
    }

    fn records(&self, method: Method, budget: &Budget) -> Result<KeyedWriter, Stop> {
        let Some((stones, size)) = self.stones(method).zip(self.size()) else {
            return on_fastest!(self.game, |form| self.list(form, budget));
        };
        size.check_fits(self.cost(method).memory_bytes, budget)?;
        let solved = layers::solve(&stones, &Job::new(budget, self.classes()));
        let mut writer = KeyedWriter::default();
        for (key, outcome) in solved.map_err(|stop| size.stopped(stop))?.iter() {
            writer.push(key.into(), outcome, stones.class_size(key));
        }
        Ok(writer)
    }
}
