//! The tables and searches of games of marks. This crate is internal: use `foregone`.
//!
//! A game that only places pieces is searched with alpha-beta. Any other is listed, or if it is too
//! large, given to the proof search.

mod gravity;
mod size;
mod tables;

use foregone_core::{Budget, Message, Options, Outcome, Remedy, Shortfall, Stop};
use foregone_engine::{
    Aim, Endings, Lesson, Library, Oracle, Query, Role, Source, Step, Turn, for_any_game,
};
use foregone_grid::{Form, Plain, Position, on_fastest};
use foregone_solve::search::{Poll, Prover, Search};
use foregone_solve::{Fastest, Packed, Size};
use foregone_tablebase::Folder;

pub use crate::gravity::gravity_prover;
pub use crate::size::{count_quickly, estimate_plies};
pub use crate::tables::table;

/// Past this size, a search that has not ended in a few seconds will not end in a few minutes.
const HOPELESS_POSITIONS: f64 = 1e17;
const HOPEFUL_SECONDS: f64 = 3.0;

/// The oracle of a game.
pub fn oracle(game: &Plain, options: &Options) -> Result<Oracle<Position>, Stop> {
    let mut oracle = Oracle::default();
    oracle.add(Endings(game.clone()));
    // A game needs no table, so it needs no folder for one either.
    if let Ok(folder) = table(game).and_then(|whole| Folder::new(whole, options)) {
        oracle.add(Library::open(&folder, options));
    }
    if game.rules().only_places() {
        let search = oracle.add(AlphaBeta { game: game.clone(), prover: None, searched: 0 });
        oracle.root_steps = vec![Step::new(&[search], Aim::Everything, Turn::ALL)];
        (oracle.move_steps, oracle.always_values_moves) = (oracle.root_steps.clone(), true);
    } else {
        on_fastest!(game, |form| for_any_game(&mut oracle, || packed(form.clone())));
    }
    Ok(oracle)
}

/// A game's fastest form.
pub fn fastest(game: &Plain) -> Box<dyn Fastest<Position>> {
    on_fastest!(game, |form| Box::new(packed(form)))
}

struct AlphaBeta {
    game: Plain,
    prover: Option<Box<dyn Prover<Position>>>,
    searched: u64,
}

impl AlphaBeta {
    fn search(&mut self, lesson: &mut Lesson<Position>, budget: &Budget) -> Result<(), Stop> {
        let Some(prover) = &mut self.prover else { return Ok(()) };
        prover.narrow(lesson.position, &mut lesson.known, &mut |more| {
            self.searched += more;
            budget.note("searching", self.searched);
            // The moves of a root that was too hard get only a short look.
            if lesson.role == Role::MoveOfUnsolvedRoot && more > 0 {
                Err(Stop::OutOfSteps)
            } else {
                budget.check()
            }
        })
    }
}

impl Source<Position> for AlphaBeta {
    fn begin(&mut self, _: &Position, Query { budget, .. }: &Query) -> Result<(), Stop> {
        if self.prover.is_none() {
            let general = || -> Box<dyn Prover<Position>> {
                on_fastest!(self.game, |form| Box::new(OnForm(Search::new(form, budget.memory))))
            };
            self.prover = Some(gravity_prover(&self.game, budget.memory)?.unwrap_or_else(general));
        }
        self.searched = 0;
        Ok(())
    }

    fn learn(&mut self, lesson: &mut Lesson<Position>) -> Result<(), Stop> {
        let (budget, is_patient) = (lesson.budget, lesson.query.options.has_time());
        if lesson.role != Role::Root {
            return self.search(lesson, budget);
        }
        let stop = match self.search(
            lesson,
            &budget.within(if is_patient { f64::INFINITY } else { HOPEFUL_SECONDS }),
        ) {
            Err(stop) if stop.is_limit() => stop,
            other => return other,
        };
        let plies =
            estimate_plies(&self.game, lesson.position, None, &budget.untimed().within(0.3));
        let size = Size::of_plies(&plies.unwrap_or_default());
        if is_patient {
            Err(size.stopped(stop))
        } else if size.positions() > HOPELESS_POSITIONS {
            let short = size.explains(", and a short search decided nothing").shortfall()?;
            let reason = Message::and(short.reason, "; give {} to search for longer", Remedy::Time);
            Err(Shortfall { reason, ..short }.into())
        } else {
            self.search(lesson, budget).map_err(|stop| size.stopped(stop))
        }
    }

    fn prover(&mut self, _: Outcome) -> Option<&mut dyn Prover<Position>> {
        Some(&mut **self.prover.as_mut()?)
    }
}

fn packed<F: Form>(form: F) -> Packed<F, Position> {
    Packed { form, pack: F::pack, heap_bytes: |_, _| 0 }
}

/// A search on a narrow form that takes plain positions.
struct OnForm<F: Form>(Search<F>);

impl<F: Form> Prover<Position> for OnForm<F> {
    fn bound(&mut self, position: &Position, target: Outcome, poll: Poll) -> Result<Outcome, Stop> {
        self.0.bound(&self.0.game().pack(position), target, poll)
    }
}
