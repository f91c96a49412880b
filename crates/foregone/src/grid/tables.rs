//! The table commands for a game that is stored whole: every position that play can reach.

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use foregone_core::{Budget, Game, Halt, Notation, Outcome, Symmetric};
use foregone_grid::{Form, FormTask, Keys, Plain, Stones};
use foregone_solve::layers::{self, Job, Layered, MOST_KEY_BITS};
use foregone_solve::{Limits, explore};
use foregone_store::{KeyedTable, KeyedWriter, Lock, StoreError, Tally, partial_path};
use rayon::prelude::*;

use crate::error::Fault;
use crate::family::{Family, Stop};
use crate::listing::{Size, unless_too_large};
use crate::report::{
    Estimate, PlannedJob, SliceStats, TableAction, TableEntry, TableList, TablePlan, TableStats,
};
use crate::tables::{Scope, TableSet, memory_argument, no_job};
use crate::{Builder, Error, ErrorKind, Options, Position, words};

/// The seconds and the bytes of memory for each representative, a ply at a time and by listing.
const LAYERED_COST: [f64; 2] = [6e-8, 42.0];
const LISTED_COST: [f64; 2] = [8e-7, 170.0];
const DISK_BYTES_EACH: f64 = 0.6;
const WHOLE: &str = "this game is stored whole, in one table";

pub(super) struct WholeTable {
    game: Plain,
    keys: Keys,
    folder: PathBuf,
    options: Options,
}

fn check_whole(scope: Scope) -> Result<(), Error> {
    match scope {
        Scope::Pieces(pieces) => no_pieces(pieces),
        Scope::Reach(_) => Err(Error::input(WHOLE, "leave the position out")),
    }
}

fn no_pieces(pieces: Option<u32>) -> Result<(), Error> {
    pieces.map_or(Ok(()), |_| Err(Error::input(WHOLE, "leave --pieces out")))
}

impl WholeTable {
    pub(super) fn new(game: &Plain, options: &Options) -> Result<Self, Error> {
        let keys = Keys::new(game).ok_or_else(|| {
            Error::input(
                "this board is too large for a table",
                "use `solve`, which needs none, or a smaller board",
            )
        })?;
        let folder = options.table_root()?.join(game.rules().folder_name());
        Ok(Self { game: game.clone(), keys, folder, options: options.clone() })
    }

    fn path(&self) -> PathBuf {
        self.folder.join(KeyedTable::SLICE).with_extension("fgt")
    }

    /// The table and its keys, if it is on disk.
    pub(super) fn open(&self) -> Result<Option<(Keys, KeyedTable)>, Error> {
        let open = || KeyedTable::open(&self.path(), &self.game.rules().table_key(), Keys::INDEX);
        let table = self.path().exists().then(open).transpose().map_err(Fault::into_error)?;
        Ok(table.map(|table| (self.keys.clone(), table)))
    }

    fn build_command(&self, memory: &str) -> String {
        let game = words::quoted(&self.game.rules().names[1]);
        Scope::Pieces(None).command(&game, memory, &self.options)
    }

    fn require(&self) -> Result<KeyedTable, Error> {
        self.open()?.map(|found| found.1).ok_or_else(|| {
            Error::new(
                ErrorKind::Table,
                format!("the game's table is not in {}", self.folder.display()),
            )
            .with_fix(format!("build it with: {}", self.build_command("")))
        })
    }

    fn report(&self, action: TableAction, table: Option<&KeyedTable>) -> TableList {
        let entry = |table: &KeyedTable| {
            let Tally { wins, draws, losses, .. } = table.file().header().tally;
            let positions = Some(wins.saturating_add(draws).saturating_add(losses));
            TableEntry {
                name: KeyedTable::SLICE.to_owned(),
                pieces: None,
                positions,
                bytes: table.file().bytes(),
            }
        };
        let (rules, folder) = (self.game.rules(), self.folder.display().to_string());
        TableList {
            game: rules.names[0].clone(),
            rules: rules.sentence(),
            folder,
            action,
            tables: table.map(entry).into_iter().collect(),
            slice: None,
        }
    }

    /// The game in the form that is solved a ply at a time, if it has one.
    fn stones(&self) -> Option<Stones> {
        let is_symmetric = self.game.fixing(&self.game.start()).is_none();
        Stones::new(&self.game, &self.game.start(), MOST_KEY_BITS)
            .filter(|_| is_symmetric && self.options.builder != Builder::General)
    }

    fn size(&self, budget: &Budget) -> Option<Size> {
        self.game.estimate_plies(&self.game.start(), None, budget).as_deref().map(Size::of_plies)
    }

    fn estimate(&self, positions: f64, budget: &Budget) -> Estimate {
        let classes = positions / self.game.symmetries() as f64;
        let [seconds, memory_bytes] =
            if self.stones().is_some() { LAYERED_COST } else { LISTED_COST }
                .map(|each| each * classes);
        let command =
            (classes < 1e11).then(|| self.build_command(&memory_argument(memory_bytes, budget)));
        Estimate {
            seconds,
            disk_bytes: (DISK_BYTES_EACH * classes).ceil(),
            memory_bytes: memory_bytes.ceil(),
            command,
        }
    }

    fn solve(&self, budget: &Budget) -> Result<KeyedWriter, Stop> {
        let (size, reporter) = (self.size(budget), self.options.reporter());
        let Some((stones, size)) = self.stones().zip(size) else {
            return self.game.run_fastest(List { table: self, size, budget });
        };
        size.check_fits(self.estimate(size.positions(), budget).memory_bytes, budget)?;
        let job = Job::new(budget, &reporter, size.positions() / self.game.symmetries() as f64);
        let mut writer = KeyedWriter::default();
        for (key, outcome) in layers::solve(&stones, &job).map_err(|halt| size.halted(halt))?.iter()
        {
            writer.push(key.into(), outcome, stones.class_size(key));
        }
        Ok(writer)
    }

    fn lock(&self, budget: &Budget) -> Result<Lock, Error> {
        loop {
            if let Some(lock) =
                Lock::try_take(&self.folder, KeyedTable::SLICE).map_err(Fault::into_error)?
            {
                return Ok(lock);
            }
            budget.check().map_err(Fault::into_error)?;
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    fn write(&self, budget: &Budget) -> Result<(), Error> {
        let writer = self.solve(budget).or_else(|stop| {
            let error = Error::new(ErrorKind::Budget, stop.shortfall()?.reason);
            Err(error.with_fix("raise the limit, or use `solve`, which needs no table"))
        })?;
        let _held = self.lock(budget)?;
        let draft = writer.write(&self.path(), &self.game.rules().table_key(), Keys::INDEX);
        draft.and_then(foregone_store::Draft::publish).map_err(Fault::into_error)
    }

    /// Checks each record against its children with the plain rules.
    fn check(&self, table: &KeyedTable, budget: &Budget) -> Result<(), Error> {
        let (game, records) = (&self.game, table.records().map_err(Fault::into_error)?);
        let damaged = |cause: String| StoreError::damaged(&self.path(), cause).into_error();
        let find = |position: &_| {
            let at = records.binary_search_by_key(&self.keys.least(position)?, |record| record.0);
            Some(records[at.ok()?].1)
        };
        let check_record = |&(key, stored): &(u128, Outcome)| {
            let position = self
                .keys
                .position(key)
                .ok_or_else(|| damaged(format!("{key} is not the key of a position")))?;
            let moves = game.moves(&position).map_err(Fault::into_error)?;
            let worths = moves
                .iter()
                .map(|chosen| find(&game.play(&position, chosen)).map(Outcome::for_parent));
            let best = worths
                .collect::<Option<Vec<_>>>()
                .map(|all| all.into_iter().max().unwrap_or(game.ending(&position)));
            match best == Some(stored) {
                true => Ok(()),
                false => Err(damaged(format!(
                    "{} is stored as {stored}, which its moves do not give",
                    game.write_position(&position)
                ))),
            }
        };
        find(&game.start()).ok_or_else(|| damaged("the start is missing".to_owned()))?;
        records.par_chunks(4096).try_for_each(|chunk| {
            budget.check().map_err(Fault::into_error)?;
            chunk.iter().try_for_each(check_record)
        })
    }
}

impl TableSet for WholeTable {
    fn plan(&self, scope: Scope) -> Result<TablePlan, Error> {
        check_whole(scope)?;
        let (budget, is_missing) = (self.options.budget(None), self.open()?.is_none());
        // Where pieces move, either side may have the turn on any board.
        let boards = || (2.0 * self.game.placements().to_f64().value()).min(1e300);
        let positions =
            if is_missing { self.size(&budget).map_or_else(boards, Size::positions) } else { 0.0 };
        let estimate @ Estimate { seconds, disk_bytes, memory_bytes, .. } =
            self.estimate(positions, &budget);
        let tables = vec![KeyedTable::SLICE.to_owned()];
        let job = PlannedJob {
            slice: KeyedTable::SLICE.to_owned(),
            after: Vec::new(),
            tables,
            needs: Vec::new(),
            seconds,
            disk_bytes,
            memory_bytes,
        };
        let TableList { game, rules, folder, .. } = self.report(TableAction::Listed, None);
        Ok(TablePlan {
            game,
            rules,
            folder,
            jobs: is_missing.then_some(job).into_iter().collect(),
            estimate,
        })
    }

    fn build(&self, scope: Scope) -> Result<TableList, Error> {
        check_whole(scope)?;
        if self.open()?.is_some() {
            return Ok(self.report(TableAction::Built, None));
        }
        self.options.on_threads(|| self.write(&self.options.budget(None)))??;
        Ok(self.report(TableAction::Built, Some(&self.require()?)))
    }

    fn build_slice(&self, name: &str) -> Result<TableList, Error> {
        match name == KeyedTable::SLICE {
            true => self.build(Scope::Pieces(None)),
            false => Err(no_job(name, "this game is stored whole: leave --slice out")),
        }
    }

    fn look_up(&self, positions: &[Position], _: bool) -> Result<Vec<Option<Outcome>>, Error> {
        let mut outcomes = vec![None; positions.len()];
        let Some((keys, mut table)) = self.open()? else { return Ok(outcomes) };
        let key = |(at, position): (usize, &Position)| {
            Some((keys.least(position.in_family::<Plain>()?.1)?, at))
        };
        let wanted = self.options.on_threads(|| {
            let mut wanted: Vec<_> = positions.par_iter().enumerate().filter_map(key).collect();
            // In order of key, each block is unpacked once.
            wanted.par_sort_unstable();
            wanted
        })?;
        for (key, at) in wanted {
            outcomes[at] = table.outcome(key).map_err(Fault::into_error)?;
        }
        Ok(outcomes)
    }

    fn list(&self, pieces: Option<u32>) -> Result<TableList, Error> {
        no_pieces(pieces)?;
        Ok(self.report(TableAction::Listed, self.open()?.as_ref().map(|found| &found.1)))
    }

    fn stats(&self, pieces: Option<u32>) -> Result<TableStats, Error> {
        no_pieces(pieces)?;
        let Tally { wins, draws, losses, longest_win, .. } = self.require()?.file().header().tally;
        let TableList { game, rules, .. } = self.report(TableAction::Listed, None);
        let slices = vec![SliceStats {
            name: KeyedTable::SLICE.to_owned(),
            wins,
            draws,
            losses,
            longest_win,
        }];
        Ok(TableStats { game, rules, slices })
    }

    fn verify(&self, pieces: Option<u32>) -> Result<TableList, Error> {
        no_pieces(pieces)?;
        let table = self.require()?;
        self.options.on_threads(|| self.check(&table, &self.options.budget(None)))??;
        Ok(self.report(TableAction::Verified, Some(&table)))
    }

    fn remove(&self, pieces: Option<u32>) -> Result<TableList, Error> {
        no_pieces(pieces)?;
        let readable = self.open().ok().flatten();
        let mut report = self.report(TableAction::Removed, readable.as_ref().map(|found| &found.1));
        drop(readable);
        let _ = fs::remove_file(partial_path(&self.path()));
        if let Ok(file) = fs::metadata(self.path()) {
            fs::remove_file(self.path())
                .map_err(|reason| StoreError::writing(&self.path())(reason).into_error())?;
            let unread = TableEntry {
                name: KeyedTable::SLICE.to_owned(),
                pieces: None,
                positions: None,
                bytes: file.len(),
            };
            report.tables.resize(1, unread);
        }
        Ok(report)
    }
}

struct List<'a> {
    table: &'a WholeTable,
    size: Option<Size>,
    budget: &'a Budget,
}

impl FormTask for List<'_> {
    type Output = Result<KeyedWriter, Stop>;

    fn run<F: Form>(self, form: F) -> Self::Output {
        let (table, root) = (self.table, form.pack(&self.table.game.start()));
        // With only the symmetries that fix the start, each class's positions are all reachable.
        let form = form.fixing(&root).unwrap_or(form);
        let reporter = table.options.reporter();
        let limits = Limits { progress: Some(&reporter), ..Limits::default() };
        let list = |budget: &Budget| -> Result<_, Halt> { explore(&form, &root, limits, budget) };
        let explored = unless_too_large((&form, &root), limits, self.size, self.budget, list)?;
        let record = |(position, outcome)| {
            Some((table.keys.least(&form.unpack(position))?, outcome, form.class_size(position)))
        };
        let mut records: Vec<_> = explored.iter().filter_map(record).collect();
        records.par_sort_unstable_by_key(|record| record.0);
        let mut writer = KeyedWriter::default();
        for same in records.chunk_by(|a, b| a.0 == b.0) {
            writer.push(same[0].0, same[0].1, same.iter().map(|record| record.2).sum());
        }
        Ok(writer)
    }
}
