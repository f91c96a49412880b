//! Tic-tac-toe, Connect Four and the games of rules files, behind the common interface.

mod oracle;
mod picture;
mod tables;

use foregone_core::{Budget, Halt, Symmetric};
use foregone_grid::{Form, FormTask, Plain, Position, Rules, Stones};
use foregone_markov::UBig;
use foregone_solve::Census;
use foregone_solve::layers::{self, Job};

use crate::family::{Family, Names, Stop, Task, split_array};
use crate::listing::{Size, judging};
use crate::report::{Layout, Solution};
use crate::tables::TableSet;
use crate::{Error, Game, Options, Picture};

/// Up to this many positions, the bound by formula will do for an estimate.
const FEW_POSITIONS: f64 = 1e6;

pub(crate) fn game(rules: Rules) -> Game {
    let names = Names::new(rules.names.clone(), rules.sentence());
    Game::of(Plain::new(rules), names)
}

impl Family for Plain {
    type Oracle = oracle::GridOracle;

    fn start(&self) -> Result<Position, Error> {
        Ok(Self::start(self))
    }

    fn sides(&self, position: &Position) -> [&str; 2] {
        [position.mover(), 1 - position.mover()].map(|side| self.rules().side(side).0)
    }

    fn draw(&self, position: &Position) -> Option<String> {
        Self::draw(self, position)
    }

    fn picture(&self, position: &Position, solution: Option<&Solution>) -> Result<Picture, Error> {
        Ok(picture::draw(self, position, solution))
    }

    fn is_starter_to_move(&self, position: &Position) -> bool {
        position.mover() == self.start().mover()
    }

    fn lay_out(&self, position: &Position) -> Result<Layout, Error> {
        picture::lay_out(self, position)
    }

    fn write_array(&self, position: &Position) -> Result<Vec<i8>, Error> {
        Ok(self.numbers(position))
    }

    fn read_array(&self, cells: &[i8]) -> Result<Position, Error> {
        let (cells, is_first) = split_array(cells, self.rules().board.cells().len() as u64)?;
        self.read_numbers(cells, is_first).map_err(|fault| Error::input(fault.cause, fault.fix))
    }

    fn perft(
        &self,
        position: &Position,
        depth: u32,
        _paths: bool,
        budget: &Budget,
    ) -> Result<u128, Halt> {
        Self::run_fastest(self, CountLines { position, depth, budget })
    }

    fn run_fastest<T: Task>(&self, root: &Position, task: T) -> T::Output {
        Self::run_fastest(self, OnForm { root, task })
    }

    fn placements(&self, _budget: &Budget) -> Result<(UBig, String), Error> {
        let resting =
            if self.rules().has_gravity() { ", each resting on the one below" } else { "" };
        let meaning = format!(
            "the boards with at least one piece, and as many of each side's as play can leave{resting}"
        );
        Ok((Self::placements(self), meaning))
    }

    fn naive_bounds(&self, root: &Position) -> [Option<(UBig, String)>; 2] {
        let meaning = if self.rules().only_places() {
            "each square is empty or has either side's piece"
        } else {
            "the pieces' places alone, with no turn or ages"
        };
        let boards = (self.naive_boards(root), meaning.to_owned());
        let orderings = self
            .naive_orderings(root)
            .map(|it| (it, "ways to fill the board, ignoring wins".to_owned()));
        [Some(boards), orderings]
    }

    fn estimate_plies(
        &self,
        root: &Position,
        depth: Option<u32>,
        budget: &Budget,
    ) -> Option<Vec<f64>> {
        let mut bounds = self.rules().only_places().then(|| self.bound_plies(root))?;
        bounds.truncate(depth.map_or(usize::MAX, |depth| depth as usize + 1));
        if bounds.iter().sum::<f64>() <= FEW_POSITIONS {
            return Some(bounds);
        }
        let (mut plies, is_whole) =
            Self::run_fastest(self, SamplePlies { root, budget: &judging(budget) });
        // Past the sample, the share of boards that play can reach is taken to stay as it was.
        if let Some(last) =
            plies.len().checked_sub(1).filter(|&last| !is_whole && last < bounds.len())
        {
            let share =
                Some(plies[last] / bounds[last]).filter(|share| share.is_normal()).unwrap_or(1.0);
            plies.extend(bounds[last + 1..].iter().map(|bound| share * bound));
        }
        plies.truncate(bounds.len());
        Some(plies)
    }

    fn count_quickly(
        &self,
        root: &Position,
        depth: Option<u32>,
        options: &Options,
        budget: &Budget,
    ) -> Result<Option<Census>, Stop> {
        /// What a ply needs for each of its representatives, once its children are dealt.
        const BYTES_EACH: f64 = 64.0;
        let Some(stones) = Stones::new(self, root, u64::BITS) else { return Ok(None) };
        let plies = self.estimate_plies(root, depth, budget).unwrap_or_default();
        let (size, reporter) = (Size::of_plies(&plies), options.reporter());
        let count = |stones: &Stones, symmetries: usize| {
            let widest = plies.iter().copied().fold(0.0, f64::max) / symmetries as f64;
            size.check_fits(BYTES_EACH * widest, budget)?;
            let job = Job::new(budget, &reporter, size.positions() / symmetries as f64);
            layers::count(stones, depth, &job).map_err(|halt| size.halted(halt))
        };
        // Not every image of a reachable position is reachable, unless the symmetry fixes the root.
        let narrower = self
            .fixing(root)
            .and_then(|game| Some((Stones::new(&game, root, u64::BITS)?, game.symmetries())));
        let Some((narrower, symmetries)) = narrower else {
            return count(&stones, self.symmetries());
        };
        let Some(Census { positions, terminal, .. }) = count(&narrower, symmetries)? else {
            return Ok(None);
        };
        Ok(count(&stones, symmetries)?.map(|census| Census { positions, terminal, ..census }))
    }

    fn oracle(&self, options: &Options) -> Result<Self::Oracle, Error> {
        oracle::GridOracle::new(self, options)
    }

    fn tables(&self, options: &Options) -> Result<Box<dyn TableSet>, Error> {
        Ok(Box::new(tables::WholeTable::new(self, options)?))
    }
}

struct OnForm<'a, T> {
    root: &'a Position,
    task: T,
}

impl<T: Task> FormTask for OnForm<'_, T> {
    type Output = T::Output;

    fn run<F: Form>(self, form: F) -> T::Output {
        self.task.run(&form, &form.pack(self.root), 0)
    }
}

struct CountLines<'a> {
    position: &'a Position,
    depth: u32,
    budget: &'a Budget,
}

impl FormTask for CountLines<'_> {
    type Output = Result<u128, Halt>;

    fn run<F: Form>(self, form: F) -> Self::Output {
        foregone_solve::perft(&form, &form.pack(self.position), self.depth, self.budget)
    }
}

struct SamplePlies<'a> {
    root: &'a Position,
    budget: &'a Budget,
}

impl FormTask for SamplePlies<'_> {
    type Output = (Vec<f64>, bool);

    fn run<F: Form>(self, form: F) -> Self::Output {
        form.sampled_plies(&form.pack(self.root), self.budget)
    }
}
