//! Finds outcomes in tables. A position that may castle is solved down to them, and a larger one
//! goes to two searches in turn: one for any forced mate, and one for the shortest.

use std::sync::Arc;
use std::time::{Duration, Instant};

use foregone_chess::tables::{Folder, MOST_MEN, Material, Plan, SharedTables};
use foregone_chess::{Chess, Mates, Position};
use foregone_core::{Budget, Halt, Notation, Outcome};
use foregone_solve::proving::ProofSearch;
use foregone_solve::search::{Prover, Search, Window};
use foregone_solve::{Explored, explore_above};

use super::tables::method;
use crate::endgames::{OPTIMISM, fits, seconds_left, undecided, unless_halted};
use crate::error::Fault;
use crate::family::{Oracle, Stop};
use crate::proving::{is_decided, within};
use crate::searching::Proved;
use crate::solver::is_exact;
use crate::{Error, Options, words};

/// A search before any tables are built for it, which is all that a short mate needs.
const GLANCE: Duration = Duration::from_millis(300);
const FIRST_TURN: Duration = Duration::from_millis(5);
/// Unless a time is given, the least that goes on the exact length of a mate, and on each move.
const LENGTH_TIME: Duration = Duration::from_secs(5);
const MOVE_TIME: Duration = Duration::from_millis(30);
/// Tables of so many men are built to help the search of a position with up to so many.
const HELPS: [[u32; 2]; 2] = [[5, 6], [4, 8]];
const MOST_HELPING_SECONDS: f64 = 45.0;
/// The search for the shortest mate recurses once a ply.
const MOST_PLIES: u32 = 400;

pub(crate) struct ChessOracle {
    folder: Folder,
    mates: Mates,
    /// Every position with a right of castling that the last such root leads to.
    castling: Option<Explored<Position>>,
    searches: Option<Searches>,
    /// The time that the last root's search took, unless it failed.
    spent: Option<Duration>,
}

struct Searches {
    any: ProofSearch<Chess, Mates>,
    shortest: Search<Mates>,
    /// What the second has proved of the positions that it was asked about.
    proved: Proved<Position>,
}

fn open(folder: &Folder, memory: u64) -> Result<Mates, Error> {
    let slices = folder.list().map_err(Fault::into_error)?;
    Ok(Mates(Arc::new(SharedTables::new(folder, slices, memory / 4))))
}

impl ChessOracle {
    pub(super) fn new(folder: Folder, options: &Options) -> Result<Self, Error> {
        let mates = open(&folder, options.budget(None).memory)?;
        Ok(Self { folder, mates, castling: None, searches: None, spent: None })
    }

    /// A result, unless a table could not be read on the way or the work was cancelled.
    fn checked<T>(&self, result: Result<T, Halt>) -> Result<Result<T, Halt>, Stop> {
        unless_halted(
            self.mates
                .0
                .room
                .take_fault()
                .map_or(result.map_err(Into::into), |fault| Err(fault.into())),
        )
    }

    fn known(&self, position: &Position) -> Result<Window, Stop> {
        let explored = self.castling.as_ref().and_then(|it| it.outcome(&Chess, position.clone()));
        let window = explored.map_or_else(|| self.mates.glance(position), |outcome| [outcome; 2]);
        self.checked(Ok(()))??;
        let searched = self.searches.iter().flat_map(|it| {
            [it.any.window(position), it.shortest.known(position), it.proved.window(position)]
        });
        Ok(searched.fold(window, |a, b| [a[0].max(b[0]), a[1].min(b[1])]))
    }

    fn searches(&mut self, budget: &Budget) -> &mut Searches {
        self.searches.get_or_insert_with(|| Searches {
            any: ProofSearch::new(Chess, self.mates.clone(), 0, budget.memory / 2),
            shortest: Search::new(self.mates.clone(), budget.memory / 4),
            proved: Proved::default(),
        })
    }

    /// Tries the shortest mate that is still possible, for either side, until time runs out.
    fn shorten(&mut self, position: &Position, budget: &Budget) -> Result<(), Stop> {
        loop {
            let mut window = self.known(position)?;
            let win = window[1]
                .plies()
                .filter(|_| window[1] > Outcome::Draw)
                .map(|it| (it, Outcome::Win(it)));
            let loss = window[0]
                .plies()
                .filter(|_| window[0] < Outcome::Draw)
                .map(|it| (it, Outcome::Loss(it + 1)));
            let next = win
                .into_iter()
                .chain(loss)
                .min()
                .filter(|it| it.0 < MOST_PLIES && !is_exact(window));
            let Some((_, target)) = next else { return Ok(()) };
            let bound =
                self.searches(budget).shortest.bound(position, target, &mut |_| budget.check());
            let Ok(bound) = self.checked(budget.check().and(bound))? else { return Ok(()) };
            window[usize::from(bound < target)] = bound;
            self.searches(budget).proved.record(position, window);
        }
    }

    /// Gives the searches ever longer turns, and says what stopped them if the value is not proved.
    fn search(
        &mut self,
        position: &Position,
        options: &Options,
        budget: &Budget,
    ) -> Result<Result<(), Halt>, Stop> {
        let mut turn = FIRST_TURN;
        loop {
            self.shorten(position, &within(budget, turn))?;
            if !is_decided(self.known(position)?) {
                let proved = self.searches(budget).any.prove(
                    position,
                    &within(budget, turn),
                    &options.reporter(),
                );
                // Once the first search has filled its memory, the second has the rest of the time.
                if self.checked(proved)? == Err(Halt::OutOfMemory) {
                    self.shorten(position, budget)?;
                    return Ok(is_decided(self.known(position)?)
                        .then_some(())
                        .ok_or(Halt::OutOfMemory));
                }
            }
            if is_decided(self.known(position)?) {
                return Ok(Ok(()));
            } else if let Err(halt) = self.checked(budget.check())? {
                return Ok(Err(halt));
            }
            turn += turn / 2;
        }
    }

    /// Builds a plan if it is allowed and fits some seconds, and says whether its tables are there.
    fn build(
        &mut self,
        plan: &Plan,
        seconds: f64,
        options: &Options,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let may_build =
            !options.spares_disk && plan.is_possible() && fits(plan.cost(), seconds, budget);
        let mut is_built = plan.jobs.is_empty();
        if may_build && !is_built {
            (self.searches, self.mates) = (None, open(&self.folder, budget.memory)?);
            is_built =
                unless_halted(plan.build(&self.folder, budget, &options.reporter()))?.is_ok();
        }
        if !self.mates.0.is_fresh(self.folder.list().map_err(Fault::into_error)?.len()) {
            (self.searches, self.mates) = (None, open(&self.folder, budget.memory)?);
        }
        Ok(is_built)
    }

    fn work(
        &mut self,
        root: &Position,
        whole: &Plan,
        options: &Options,
        budget: &Budget,
    ) -> Result<Result<(), Halt>, Stop> {
        let share = |part: u32| {
            within(budget, budget.time_left().map_or(Duration::MAX, |left| left / part))
        };
        if self.build(whole, OPTIMISM * seconds_left(budget), options, budget)? {
            if root.castling_rooks().is_empty() {
                return Ok(Ok(()));
            }
            self.castling = None;
            let listing = Budget { memory: budget.memory / 2, ..share(2) };
            let explored = explore_above(&Chess, root, |it| self.mates.stored(it), &listing);
            self.castling = self.checked(explored)?.ok();
        }
        let started = Instant::now();
        if self.search(root, options, &within(&share(8), GLANCE))?.is_err() {
            for [men, _] in HELPS.into_iter().filter(|it| it[0] < root.men() && root.men() <= it[1])
            {
                let plan =
                    Plan::reaching(&self.folder, method(options)?, &[Material::of(root)], men);
                if self.build(
                    &plan,
                    MOST_HELPING_SECONDS.min(seconds_left(budget) / 3.0),
                    options,
                    budget,
                )? {
                    break;
                }
            }
        }
        let proved = self.search(root, options, budget)?;
        self.spent = proved.is_ok().then(|| started.elapsed());
        if proved.is_ok() && !options.skips_length {
            let patience =
                if options.has_time() { Duration::MAX } else { started.elapsed().max(LENGTH_TIME) };
            self.shorten(root, &within(&share(2), patience))?;
        }
        Ok(proved)
    }
}

impl Oracle<Chess> for ChessOracle {
    const GAP: &str = "no table has this position, and a search seldom settles every move";

    fn window(&mut self, position: &Position, _budget: &Budget) -> Result<Window, Stop> {
        self.known(position)
    }

    fn learn(&mut self, root: &Position, options: &Options, budget: &Budget) -> Result<(), Stop> {
        self.searches.take_if(|it| !it.any.has_room());
        self.spent = None;
        options.on_threads(|| {
            let (method, material) = (method(options)?, Material::of(root));
            let plan = |folder: &Folder| Plan::reaching(folder, method, &[material], u32::MAX);
            let Err(halt) = self.work(root, &plan(&self.folder), options, budget)? else { return Ok(()) };
            let cause = match root.men() {
                men if men > MOST_MEN => format!(
                    "{halt}; tables stop at {MOST_MEN} men, and these {men} alone can be placed in some {} ways",
                    words::rough(method.cost(material).cells)
                ),
                _ if root.castling_rooks().is_empty() => halt.to_string(),
                _ => format!("{halt}, as positions with castling rights must be solved one by one"),
            };
            let missing = plan(&self.folder);
            let words = [Chess::NAME, &Chess.write_position(root), &cause];
            Err(undecided(words, (missing.cost(), missing.is_possible()), options, budget))
        })?
    }

    fn narrow(
        &mut self,
        position: &Position,
        options: &Options,
        budget: &Budget,
    ) -> Result<Window, Stop> {
        let window = self.known(position)?;
        let Some(spent) = self.spent.filter(|_| !is_exact(window)) else { return Ok(window) };
        // A position has some 30 moves, and most of them are far harder to settle than the best.
        let patience = if options.has_time() { Duration::MAX } else { (spent / 16).max(MOVE_TIME) };
        let share = budget.time_left().map_or(LENGTH_TIME, |left| left / 16);
        let share = &within(budget, share.min(patience));
        options.on_threads(|| match self.search(position, options, share)? {
            Ok(()) => self.shorten(position, share),
            Err(_) => Ok(()),
        })??;
        self.known(position)
    }
}
