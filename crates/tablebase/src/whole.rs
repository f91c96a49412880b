//! The one table of a game that is stored whole, by the keys of its positions.

use foregone_core::{Budget, Cost, Names, Notation, Outcome, Stage, Stop, parallel};
use foregone_store::keyed::{self, KeyedWriter};
use foregone_store::{Draft, StoreError};

use crate::rates::{self, Rate};
use crate::{Folder, Method, Order, Scheme};

const NAME: &str = "whole";
/// More classes than this would not fit any machine's memory.
const MOST_CLASSES: f64 = 1e11;

/// A game whose positions have keys.
pub trait Keyed: Clone + Send + Sync + 'static {
    /// Its rules.
    type Game: Notation<Position: 'static>;

    /// The name of the way in which keys are made.
    const INDEX: &str;

    /// Its rules, and its first position.
    fn game(&self) -> (&Self::Game, Placed<Self>);

    /// As [`Scheme::names`].
    fn names(&self) -> Names;

    /// The name of its folder, and every rule that affects its table.
    fn identity(&self) -> [String; 2];

    /// The key that stands for a position and all that are equivalent to it.
    fn key(&self, position: &Placed<Self>) -> Option<u128>;

    /// A position with a key.
    fn position(&self, key: u128) -> Option<Placed<Self>>;

    /// The outcome of a position that is so plain that a table may leave it out.
    fn left_out(&self, _position: &Placed<Self>) -> Option<Outcome> {
        None
    }

    /// What it takes to build the table.
    fn cost(&self, method: Method) -> Cost;

    /// Solves the game.
    fn records(&self, method: Method, budget: &Budget) -> Result<KeyedWriter, Stop>;
}

type Placed<K> = <<K as Keyed>::Game as foregone_core::Game>::Position;

/// The scheme of such a game.
#[derive(Clone)]
pub struct Whole<K>(pub K);

impl<K: Keyed> Scheme for Whole<K> {
    type Position = Placed<K>;
    type Material = ();
    type Slice = ();
    type Index = ();
    type Kept = ();

    const MOST_PIECES: u32 = 0;
    const JOB_NAMES: &str = "this game is stored whole, and its one job is `whole`";
    const CHECKING: Rate = rates::WHOLE_CHECK;

    fn names(&self) -> Names {
        self.0.names()
    }

    fn folder_name(&self) -> String {
        let [name, _] = self.0.identity();
        name
    }

    fn name(&self, (): ()) -> String {
        NAME.to_owned()
    }

    fn slice_called(&self, name: &str) -> Option<()> {
        (name == NAME).then_some(())
    }

    fn slice_of(&self, _: &Placed<K>) {}

    fn material(&self, (): ()) {}

    fn pieces((): ()) -> u32 {
        0
    }

    fn slices(&self, (): ()) -> Vec<()> {
        vec![()]
    }

    fn can_store(&self, (): ()) -> bool {
        self.0.cost(Method::General).cells < MOST_CLASSES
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

    fn address(&self, (): &(), position: &Placed<K>) -> Option<u128> {
        self.0.key(position)
    }

    fn describe(&self, (): (), (): &()) -> ([String; 4], Option<u64>) {
        ([&self.0.identity()[1], NAME, "either", K::INDEX].map(str::to_owned), None)
    }

    fn cost(&self, (): (), method: Method) -> Cost {
        self.0.cost(method)
    }

    fn solve(Order { folder, solving, .. }: Order<Self>, (): &mut ()) -> Result<Vec<Draft>, Stop> {
        let records = folder.0.records(folder.method, solving.budget())?;
        Ok(vec![records.write(&folder.path_of(()), folder.describe((), &()).0)?])
    }

    fn check(folder: &Folder<Self>, (): (), stage: &Stage) -> Result<(), Stop> {
        use foregone_core::Game;
        let (keys, (game, start), records) =
            (&folder.0, folder.0.game(), keyed::read(&folder.open(())?)?);
        let damaged = |cause: String| Stop::from(StoreError::damaged(&folder.path_of(()), cause));
        let find = |position: &_| keyed::find(&records, keys.key(position)?);
        let check_record = |&(key, stored): &(u128, Outcome)| {
            let position = keys
                .position(key)
                .ok_or_else(|| damaged(format!("{key} is not the key of a position")))?;
            let moves = game.moves(&position)?;
            let children = moves.iter().map(|it| game.play(&position, it));
            let worths = children
                .map(|it| find(&it).or_else(|| keys.left_out(&it)).map(Outcome::for_parent));
            let best = worths
                .collect::<Option<Vec<_>>>()
                .map(|all| all.into_iter().max().unwrap_or_else(|| game.ending(&position)));
            (best == Some(stored)).then_some(()).ok_or_else(|| {
                let position = game.write_position(&position);
                damaged(format!("{position} is stored as {stored}, which its moves do not give"))
            })
        };
        find(&start).ok_or_else(|| damaged("the start is missing".to_owned()))?;
        let checked = parallel::try_map(records.chunks(4096), |chunk| {
            stage.check()?;
            stage.advance(chunk.len() as f64 / records.len() as f64);
            chunk.iter().try_for_each(check_record)
        });
        checked.map(drop)
    }
}

/// Sorts keys with their outcomes and their numbers of positions, and joins those that are equal.
pub fn merged(mut records: Vec<(u128, Outcome, u32)>) -> KeyedWriter {
    records.sort_unstable_by_key(|record| record.0);
    let mut writer = KeyedWriter::default();
    for same in records.chunk_by(|a, b| a.0 == b.0) {
        writer.push(same[0].0, same[0].1, same.iter().map(|record| record.2).sum());
    }
    writer
}
