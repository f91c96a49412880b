//! The draughts family behind the common interface.

mod oracle;
mod picture;
mod tables;

use foregone_core::{Budget, Halt};
use foregone_draughts::tables::{Cost, Folder, Method, TableError};
use foregone_draughts::{Form, FormTask, Instructions, MOST_PIECES, Position, Sparse};

use crate::error::Fault;
use crate::family::{Family, Names, Stop};
use crate::report::{Estimate, Solution};
use crate::tables::TableSet;
use crate::{Builder, Error, Options, Picture, words};

impl Family for Sparse {
    type Oracle = oracle::DraughtsOracle;

    fn names(&self) -> Names {
        let rules = self.rules();
        Names { full: rules.full_name(), short: rules.short_name(), rules: rules.sentence() }
    }

    fn start(&self) -> Result<Position, Error> {
        Self::start(self).ok_or_else(|| {
            let cause =
                format!("this board starts with over {} pieces", words::grouped(MOST_PIECES));
            Error::input(cause, "give a position")
        })
    }

    fn sides(&self, position: &Position) -> [&'static str; 2] {
        [position.to_move().name(), position.to_move().other().name()]
    }

    fn draw(&self, position: &Position) -> Option<String> {
        foregone_draughts::draw(self.rules(), position)
    }

    fn picture(&self, position: &Position, solution: Option<&Solution>) -> Result<Picture, Error> {
        picture::draw(self, position, solution)
    }

    fn perft(
        &self,
        position: &Position,
        depth: u32,
        paths: bool,
        budget: &Budget,
    ) -> Result<u128, Halt> {
        self.rules().run_fastest(CountLines { position, depth, paths, budget })
    }

    fn oracle(&self, options: &Options) -> Result<Self::Oracle, Error> {
        Ok(oracle::DraughtsOracle::new(folder(self, options)?, options))
    }

    fn tables(&self, options: &Options) -> Result<Box<dyn TableSet>, Error> {
        Ok(Box::new(tables::DraughtsTables {
            folder: folder(self, options)?,
            options: options.clone(),
        }))
    }
}

struct CountLines<'a> {
    position: &'a Position,
    depth: u32,
    paths: bool,
    budget: &'a Budget,
}

impl FormTask for CountLines<'_> {
    type Output = Result<u128, Halt>;

    fn run<F: Form>(self, form: F) -> Self::Output {
        let form = form.with_each_route(self.paths);
        foregone_solve::perft(&form, &form.pack(self.position), self.depth, self.budget)
    }
}

fn folder(game: &Sparse, options: &Options) -> Result<Folder, Error> {
    Ok(Folder::new(&options.table_root()?, *game.rules()))
}

fn method(options: &Options) -> Result<Method, Error> {
    let instructions = match options.builder {
        Builder::Auto => Instructions::best(),
        Builder::Avx512 => Instructions::Avx512,
        Builder::Avx2 => Instructions::Avx2,
        Builder::Portable => Instructions::Portable,
        Builder::General => return Ok(Method::General),
    };
    match instructions.is_available() {
        true => Ok(Method::Rows(instructions)),
        false => Err(Error::input(
            format!("this processor cannot run the {instructions:?} builder"),
            "leave the choice of builder to foregone",
        )),
    }
}

fn estimate(cost: Cost, command: Option<String>) -> Estimate {
    let Cost { seconds, disk_bytes, memory_bytes, .. } = cost;
    Estimate { seconds, disk_bytes: disk_bytes.ceil(), memory_bytes: memory_bytes.ceil(), command }
}

/// The words that give a suggested command enough memory, if `budget` has too little.
fn memory_argument(cost: Cost, budget: &Budget) -> String {
    let mebibytes = (cost.memory_bytes / f64::from(1 << 20)).ceil();
    match mebibytes {
        _ if cost.memory_bytes <= budget.memory as f64 => String::new(),
        ..1024.0 => format!(" --memory {mebibytes}MiB"),
        _ => format!(" --memory {}GiB", (mebibytes / 1024.0).ceil()),
    }
}

impl Fault for TableError {
    fn into_error(self) -> Error {
        match self {
            Self::Store(fault) => fault.into_error(),
            Self::Halt(halt) => halt.into_error(),
        }
    }
}

impl From<TableError> for Stop {
    fn from(error: TableError) -> Self {
        match error {
            TableError::Store(fault) => Self::Failed(fault.into_error()),
            TableError::Halt(halt) => halt.into(),
        }
    }
}
