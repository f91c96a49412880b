//! The one table of a game that is stored whole: every position that play can reach.

use std::sync::{Arc, OnceLock};

use foregone_core::{
    Budget, Cost, Error, Game, Layered, Names, Notation, Outcome, Stage, Stop, Symmetric, parallel,
};
use foregone_grid::{Form, Keys, Plain, Position, Stones, on_fastest};
use foregone_solve::layers::{self, Job, MOST_KEY_BITS};
use foregone_solve::{Limits, Size, explore, unless_too_large};
use foregone_store::keyed::{self, KeyedWriter};
use foregone_store::{Draft, StoreError};
use foregone_tablebase::rates::{self, Rate};
use foregone_tablebase::{Folder, Method, Order, Scheme};

use crate::estimate_plies;

const NAME: &str = "whole";
/// More classes than this would not fit any machine's memory.
const MOST_CLASSES: f64 = 1e11;

/// A game's table.
#[derive(Clone)]
pub struct Whole {
    game: Plain,
    keys: Keys,
    /// It takes a sample, so it is judged once.
    size: Arc<OnceLock<Option<Size>>>,
}

impl Whole {
    /// Fails if the game's positions have no keys.
    pub fn new(game: &Plain) -> Result<Self, Error> {
        let keys = Keys::new(game).ok_or_else(|| {
            Error::input(
                "this board is too large for a table",
                "use `solve`, which needs none, or a smaller board",
            )
        })?;
        Ok(Self { game: game.clone(), keys, size: Arc::default() })
    }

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

    fn records(&self, method: Method, budget: &Budget) -> Result<KeyedWriter, Stop> {
        let Some((stones, size)) = self.stones(method).zip(self.size()) else {
            return on_fastest!(self.game, |form| self.list(form, budget));
        };
        size.check_fits(self.cost((), method).memory_bytes, budget)?;
        let solved = layers::solve(&stones, &Job::new(budget, self.classes()));
        let mut writer = KeyedWriter::default();
        for (key, outcome) in solved.map_err(|stop| size.stopped(stop))?.iter() {
            writer.push(key.into(), outcome, stones.class_size(key));
        }
        Ok(writer)
    }
}

impl Scheme for Whole {
    type Position = Position;
    type Material = ();
    type Slice = ();
    type Index = ();
    type Kept = ();

    const MOST_PIECES: u32 = 0;
    const JOB_NAMES: &str = "this game is stored whole, and its one job is `whole`";
    const CHECKING: Rate = rates::WHOLE_CHECK;

    fn names(&self) -> Names {
        Names::new(self.game.rules().names.clone(), self.game.rules().sentence())
    }

    fn folder_name(&self) -> String {
        self.game.rules().folder_name()
    }

    fn name(&self, (): ()) -> String {
        NAME.to_owned()
    }

    fn slice_called(&self, name: &str) -> Option<()> {
        (name == NAME).then_some(())
    }

    fn slice_of(&self, _: &Position) {}

    fn material(&self, (): ()) {}

    fn pieces((): ()) -> u32 {
        0
    }

    fn slices(&self, (): ()) -> Vec<()> {
        vec![()]
    }

    fn can_store(&self, (): ()) -> bool {
        self.classes() < MOST_CLASSES
    }

    fn up_to(&self, _pieces: u32) -> Vec<()> {
        vec![()]
    }

    fn can_reach(&self, (): (), (): ()) -> bool {
        true
    }

    fn exits(&self, (): ()) -> Vec<()> {
        Vec::new()
    }

    fn children(&self, (): ()) -> Vec<()> {
        Vec::new()
    }

    fn index(&self, (): ()) {}

    fn address(&self, (): &(), position: &Position) -> Option<u128> {
        self.keys.least(position)
    }

    fn describe(&self, (): (), (): &()) -> ([String; 4], Option<u64>) {
        let words = [&self.game.rules().table_key(), NAME, "either", Keys::INDEX];
        (words.map(str::to_owned), None)
    }

    fn cost(&self, (): (), method: Method) -> Cost {
        let (cells, is_layered) = (self.classes(), self.stones(method).is_some());
        let (rate, bytes) = if is_layered { rates::WHOLE_LAYERED } else { rates::WHOLE_LISTED };
        let seconds = if is_layered { rate.seconds(cells) } else { rate.alone(cells) };
        Cost { cells, seconds, disk_bytes: rates::WHOLE_DISK * cells, memory_bytes: bytes * cells }
    }

    fn solve(Order { folder, solving, .. }: Order<Self>, (): &mut ()) -> Result<Vec<Draft>, Stop> {
        let records = folder.records(folder.method, solving.budget())?;
        Ok(vec![records.write(&folder.path_of(()), folder.describe((), &()).0)?])
    }

    fn check(folder: &Folder<Self>, (): (), stage: &Stage) -> Result<(), Stop> {
        let (Self { game, keys, .. }, records) = (&**folder, keyed::read(&folder.open(())?)?);
        let damaged = |cause: String| Stop::from(StoreError::damaged(&folder.path_of(()), cause));
        let find = |position: &_| keyed::find(&records, keys.least(position)?);
        let check_record = |&(key, stored): &(u128, Outcome)| {
            let position = keys
                .position(key)
                .ok_or_else(|| damaged(format!("{key} is not the key of a position")))?;
            let moves = game.moves(&position)?;
            let worths =
                moves.iter().map(|it| find(&game.play(&position, it)).map(Outcome::for_parent));
            let best = worths
                .collect::<Option<Vec<_>>>()
                .map(|all| all.into_iter().max().unwrap_or(game.ending(&position)));
            (best == Some(stored)).then_some(()).ok_or_else(|| {
                let position = game.write_position(&position);
                damaged(format!("{position} is stored as {stored}, which its moves do not give"))
            })
        };
        find(&game.start()).ok_or_else(|| damaged("the start is missing".to_owned()))?;
        let checked = parallel::try_map(records.chunks(4096), |chunk| {
            stage.check()?;
            stage.advance(chunk.len() as f64 / records.len() as f64);
            chunk.iter().try_for_each(check_record)
        });
        checked.map(drop)
    }
}

/// Sorts keys with their outcomes and their numbers of positions, and joins those that are equal.
fn merged(mut records: Vec<(u128, Outcome, u32)>) -> KeyedWriter {
    records.sort_unstable_by_key(|record| record.0);
    let mut writer = KeyedWriter::default();
    for same in records.chunk_by(|a, b| a.0 == b.0) {
        writer.push(same[0].0, same[0].1, same.iter().map(|record| record.2).sum());
    }
    writer
}
