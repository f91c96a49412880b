//! The sources of answers in chess. This crate is internal: use `foregone`.
//!
//! A position that may castle is solved down to the tables. A larger one goes to two searches in
//! turn: one for any forced mate, and one for the shortest.

mod mates;

use std::sync::Arc;

use foregone_chess::{Chess, Position};
use foregone_chess_tables::{Endgames, Folder, MOST_MEN, Material, Reader};
use foregone_core::{Bounds, Budget, Game, Options, Outcome, Stop, words};
use foregone_engine::{
    Aim, DrawingRule, Lesson, Library, Oracle, Proving, Query, SmallerTables, Source, Step, Turn,
    WholeTables,
};
use foregone_solve::proving::{Advisor, ByMobility, Hint};
use foregone_solve::search::Prover;
use foregone_solve::{Explored, Fastest, Packed, explore_above};
use foregone_tablebase::OPTIMISM;

use crate::mates::{MOST_MOVES, MateSearch, has_mate};

/// The oracle.
pub fn oracle(game: Chess, options: &Options) -> Result<Oracle<Position>, Stop> {
    let (plain, folder) = (plain_oracle(options)?, Folder::new(Endgames(game), options)?);
    Ok(match game.has_rule {
        true => DrawingRule::oracle(game, plain, Some(Library::open(&folder, options)), |_| 0),
        false => plain,
    })
}

fn plain_oracle(options: &Options) -> Result<Oracle<Position>, Stop> {
    let library = Library::open(&Folder::new(Endgames(Chess::PLAIN), options)?, options);
    let mut oracle = Oracle::default();
    oracle.gap = "no table has this position, and a search seldom settles every move";
    oracle.add(library.clone());
    let castling = oracle.add(Castling { library: library.clone(), explored: None });
    let whole =
        oracle.add(WholeTables { rival: None, library: library.clone(), game: Chess::PLAIN });
    let most_pieces = |men| match men {
        ..=6 => men - 1,
        7 | 8 => 4,
        _ => 0,
    };
    let smaller = oracle.add(SmallerTables { library: library.clone(), most_pieces });
    let shortest = oracle.add(Shortest {
        library: library.clone(),
        memory: options.budget(None).memory / 4,
        search: None,
    });
    let any =
        oracle.add(Proving::new(Packed::plain(Chess::PLAIN), 0.5, move |old: Option<&Stored>| {
            library.newer_than(old.map(|it| &it.0)).map(Stored)
        }));

    let search = |turn| Step::new(&[shortest, any], Aim::Value, turn);
    let shorten = |turn| Step::new(&[shortest], Aim::Length, turn);
    oracle.root_steps = vec![
        Step::new(&[whole], Aim::Everything, Turn::share(OPTIMISM)),
        Step::new(&[castling], Aim::Everything, Turn::share(0.5)),
        search(Turn::SHORT),
        Step::new(&[smaller], Aim::Value, Turn { most: 45.0, ..Turn::share(1.0 / 3.0) }),
        search(Turn::ALL),
        shorten(Turn { patience: [1.0, 5.0], ..Turn::share(0.5) }),
    ];
    oracle.move_steps = vec![search(Turn::ALL), shorten(Turn::ALL)];
    // A position has some 30 moves, and most of them are far harder to settle than the best.
    oracle.move_turn =
        Turn { if_endless: 5.0, patience: [1.0 / 16.0, 0.03], ..Turn::share(1.0 / 16.0) };
    Ok(oracle)
}

/// Chess, for the work that needs only its moves.
pub fn fastest() -> Box<dyn Fastest<Position>> {
    Box::new(Packed::plain(Chess::PLAIN))
}

/// The tables in which lines end.
struct Stored(Arc<Reader>);

impl Stored {
    fn stored(&self, position: &Position) -> Result<Option<Outcome>, Stop> {
        Ok(if position.men() > MOST_MEN { None } else { self.0.outcome(position)? })
    }
}

impl Advisor<Chess> for Stored {
    fn hint(&self, position: &Position, moves: u64) -> Result<Hint, Stop> {
        match self.stored(position)? {
            Some(outcome) => Ok(Hint::known(outcome)),
            None => Advisor::<Chess>::hint(&ByMobility, position, moves),
        }
    }
}

/// Lists every position with a right of castling that the root leads to, as no table has one.
struct Castling {
    library: Library<Endgames>,
    explored: Option<Explored<Position>>,
}

impl Source<Position> for Castling {
    fn bounds(&mut self, position: &Position, _: &Budget) -> Result<Bounds, Stop> {
        Ok(self.explored.as_ref().and_then(|it| it.outcome(&Chess::PLAIN, position.clone())).into())
    }

    fn learn(
        &mut self,
        &mut Lesson { position, budget, .. }: &mut Lesson<Position>,
    ) -> Result<(), Stop> {
        let mates = Stored(self.library.reader());
        let has_tables =
            || mates.0.folder.plan_from(&[Material::of(position).normal()]).jobs.is_empty();
        if position.men() > MOST_MEN || position.castling_rooks().is_empty() || !has_tables() {
            return Err(Stop::OutOfSteps);
        }
        self.explored = None;
        let budget = &budget.holding(budget.memory / 2);
        self.explored =
            Some(explore_above(&Chess::PLAIN, position, |it| mates.stored(it), budget)?);
        Ok(())
    }

    fn explain(&self, root: &Position, stop: Stop, _: &Query) -> Result<Stop, Stop> {
        let (men, material) = (root.men(), Material::of(root));
        let ways = words::rough(material.slices().len() as f64 * material.cells());
        Ok(Stop::undecided(match () {
            () if men > MOST_MEN => format!(
                "{stop}; tables stop at {MOST_MEN} men, and these {men} alone can be placed in some {ways} ways"
            ),
            () if root.castling_rooks().is_empty() => return Ok(stop),
            () => format!("{stop}, as positions with castling rights must be solved one by one"),
        }))
    }
}

/// Tries the shortest mate that is still possible, for either side.
struct Shortest {
    library: Library<Endgames>,
    memory: u64,
    search: Option<MateSearch>,
}

impl Shortest {
    fn search(&mut self) -> &mut MateSearch {
        self.search.take_if(|it| self.library.newer_than(Some(&it.tables)).is_some());
        self.search.get_or_insert_with(|| MateSearch::new(self.library.reader(), self.memory))
    }
}

impl Source<Position> for Shortest {
    fn bounds(&mut self, position: &Position, _: &Budget) -> Result<Bounds, Stop> {
        let known = match Chess::PLAIN.ending_if_over(position) {
            Some(ending) => ending.into(),
            None if has_mate(&position.board) => Outcome::Win(1).into(),
            None => Bounds::new(Outcome::Loss(2), Outcome::Win(3)),
        };
        Ok(self.search.iter().fold(known, |known, it| known.and(it.known(position))))
    }

    fn begin(&mut self, _: &Position, query: &Query) -> Result<(), Stop> {
        self.search.take_if(|_| !query.is_neighbour);
        self.memory = query.budget.memory / 4;
        Ok(())
    }

    fn learn(
        &mut self,
        Lesson { position, known, budget, .. }: &mut Lesson<Position>,
    ) -> Result<(), Stop> {
        self.search().deepen(position, known, 2 * MOST_MOVES, &mut |_| budget.check())
    }

    fn prover(&mut self, worth: Outcome) -> Option<&mut dyn Prover<Position>> {
        worth.plies().filter(|&it| it < 2 * MOST_MOVES).map(|_| self.search() as _)
    }

    fn bound_within(
        &mut self,
        position: &Position,
        target: Outcome,
        Query { budget, .. }: &Query,
    ) -> Result<Option<Outcome>, Stop> {
        let bound = |it: &mut dyn Prover<_>| it.bound(position, target, &mut |_| budget.check());
        self.prover(target).map(bound).transpose()
    }
}
