//! Hides a family's own types behind those of [`Game`] and [`Position`].

use std::any::Any;
use std::sync::Arc;

use foregone_core::{Budget, Halt, InputError, Outcome};

use crate::error::Fault;
use crate::family::{Family, Names};
use crate::report::{Choice, Count, Layout, Odds, Solution, Verdict};
use crate::solver::{self, Memory};
use crate::tables::TableSet;
use crate::{
    Error, ErrorKind, Game, Options, Picture, Position, Proof, Tree, counting, odds, opponent,
    strategy, tree,
};

pub(crate) trait AnyGame: Any + Send + Sync {
    fn names(&self) -> &Names;
    fn start(self: Arc<Self>) -> Result<Position, Error>;
    fn position(self: Arc<Self>, text: &str) -> Result<Position, InputError>;
    fn read_array(self: Arc<Self>, cells: &[i8]) -> Result<Position, Error>;
    fn tables(&self, options: &Options) -> Result<Box<dyn TableSet>, Error>;
    fn placements(&self, budget: &Budget) -> Result<(String, String), Error>;
}

pub(crate) trait AnyPosition: Any + Send + Sync {
    fn game(&self) -> Game;
    fn game_name(&self) -> &str;
    fn text(&self) -> String;
    fn array(&self) -> Result<Vec<i8>, Error>;
    /// The position after each move, in the order of `moves`.
    fn children(&self) -> Result<Vec<Position>, Error>;
    fn random_child(&self, random: &mut fastrand::Rng) -> Result<Option<Position>, Error>;
    /// Another position of its game, as [`Family::scatter`] gives.
    fn scatter(&self, pieces: u32, random: &mut fastrand::Rng) -> Result<Option<Position>, Error>;
    fn sides(&self) -> [&str; 2];
    fn draw(&self) -> Option<String>;
    fn moves(&self) -> Result<Vec<String>, Error>;
    fn after(&self, moves: &str) -> Result<Position, InputError>;
    fn picture(&self, solution: Option<&Solution>) -> Result<Picture, Error>;
    fn is_starter_to_move(&self) -> bool;
    fn lay_out(&self) -> Result<Layout, Error>;
    fn perft(&self, depth: u32, paths: bool, budget: &Budget) -> Result<u128, Halt>;
    fn solve(
        &self,
        solution: &mut Solution,
        memory: &mut Memory,
        options: &Options,
    ) -> Result<(), Error>;
    fn choose(
        &self,
        choice: &mut Choice,
        memory: &mut Memory,
        options: &Options,
    ) -> Result<(), Error>;
    fn tree(&self, depth: u32, memory: &mut Memory, options: &Options) -> Result<Tree, Error>;
    fn count(&self, count: &mut Count, options: &Options) -> Result<(), Error>;
    fn odds(&self, odds: &mut Odds, options: &Options) -> Result<(), Error>;
    fn check(
        &self,
        proof: &foregone_proof::Proof,
        verdict: &mut Verdict,
        options: &Options,
    ) -> Result<(), Error>;
    fn prove(&self, memory: &mut Memory, options: &Options) -> Result<Proof, Error>;
    /// How the game has ended for the side to move, if it has.
    fn ending(&self) -> Option<Outcome>;
}

pub(crate) struct Named<F> {
    pub(crate) family: F,
    pub(crate) names: Names,
}

struct Placed<F: Family> {
    game: Arc<Named<F>>,
    position: F::Position,
}

impl Game {
    /// The game in its family's own type, if it is of that family.
    pub(crate) fn family<F: Family>(&self) -> Option<&F> {
        self.named().map(|named| &named.family)
    }

    pub(crate) fn named<F: Family>(&self) -> Option<&Named<F>> {
        (&*self.0 as &dyn Any).downcast_ref()
    }

    /// A position in its family's own type, if the game is of that family.
    pub(crate) fn place<F: Family>(&self, position: F::Position) -> Option<Position> {
        let game: Arc<dyn Any + Send + Sync> = self.0.clone();
        Some(place(game.downcast::<Named<F>>().ok()?, position))
    }
}

impl Position {
    /// The game and the position in their family's own types, if they are of that family.
    pub(crate) fn in_family<F: Family>(&self) -> Option<(&F, &F::Position)> {
        (&*self.0 as &dyn Any).downcast_ref::<Placed<F>>().map(|it| (&it.game.family, &it.position))
    }
}

fn place<F: Family>(game: Arc<Named<F>>, position: F::Position) -> Position {
    Position(Arc::new(Placed { game, position }))
}

impl<F: Family> AnyGame for Named<F> {
    fn names(&self) -> &Names {
        &self.names
    }

    fn start(self: Arc<Self>) -> Result<Position, Error> {
        self.family.start().map(|position| place(self, position))
    }

    fn position(self: Arc<Self>, text: &str) -> Result<Position, InputError> {
        self.family.parse_position(text).map(|position| place(self, position))
    }

    fn read_array(self: Arc<Self>, cells: &[i8]) -> Result<Position, Error> {
        self.family.read_array(cells).map(|position| place(self, position))
    }

    fn tables(&self, options: &Options) -> Result<Box<dyn TableSet>, Error> {
        self.family.tables(options)
    }

    fn placements(&self, budget: &Budget) -> Result<(String, String), Error> {
        self.family.placements(budget).map(|(number, meaning)| (number.to_string(), meaning))
    }
}

impl<F: Family> AnyPosition for Placed<F> {
    fn game(&self) -> Game {
        Game(self.game.clone())
    }

    fn game_name(&self) -> &str {
        &self.game.names.full
    }

    fn array(&self) -> Result<Vec<i8>, Error> {
        self.game.family.write_array(&self.position)
    }

    fn children(&self) -> Result<Vec<Position>, Error> {
        let mut children = Vec::new();
        let keep = |child| children.push(place(self.game.clone(), child));
        self.game.family.visit_children(&self.position, keep).map_err(Fault::into_error)?;
        Ok(children)
    }

    fn random_child(&self, random: &mut fastrand::Rng) -> Result<Option<Position>, Error> {
        let family = &self.game.family;
        let chosen = random.choice(family.moves(&self.position).map_err(Fault::into_error)?);
        Ok(chosen.map(|chosen| place(self.game.clone(), family.play(&self.position, &chosen))))
    }

    fn scatter(&self, pieces: u32, random: &mut fastrand::Rng) -> Result<Option<Position>, Error> {
        Ok(self.game.family.scatter(pieces, random)?.map(|it| place(self.game.clone(), it)))
    }

    fn text(&self) -> String {
        self.game.family.write_position(&self.position)
    }

    fn sides(&self) -> [&str; 2] {
        self.game.family.sides(&self.position)
    }

    fn draw(&self) -> Option<String> {
        self.game.family.draw(&self.position)
    }

    fn moves(&self) -> Result<Vec<String>, Error> {
        let family = &self.game.family;
        Ok(family
            .write_moves(&self.position, &family.moves(&self.position).map_err(Fault::into_error)?))
    }

    fn after(&self, moves: &str) -> Result<Position, InputError> {
        Ok(place(self.game.clone(), self.game.family.play_text(&self.position, moves)?))
    }

    fn picture(&self, solution: Option<&Solution>) -> Result<Picture, Error> {
        self.game.family.picture(&self.position, solution)
    }

    fn is_starter_to_move(&self) -> bool {
        self.game.family.is_starter_to_move(&self.position)
    }

    fn lay_out(&self) -> Result<Layout, Error> {
        self.game.family.lay_out(&self.position)
    }

    fn perft(&self, depth: u32, paths: bool, budget: &Budget) -> Result<u128, Halt> {
        self.game.family.perft(&self.position, depth, paths, budget)
    }

    fn solve(
        &self,
        solution: &mut Solution,
        memory: &mut Memory,
        options: &Options,
    ) -> Result<(), Error> {
        solver::with_oracle(&self.game, memory, options, |reader| {
            reader.solve(&self.position, solution)
        })
    }

    fn choose(
        &self,
        choice: &mut Choice,
        memory: &mut Memory,
        options: &Options,
    ) -> Result<(), Error> {
        solver::with_oracle(&self.game, memory, options, |reader| {
            opponent::choose(reader, &self.position, choice)
        })
    }

    fn tree(&self, depth: u32, memory: &mut Memory, options: &Options) -> Result<Tree, Error> {
        let rules = &self.game.names.rules;
        solver::with_oracle(&self.game, memory, options, |reader| {
            tree::draw(reader, &self.position, depth, rules)
        })
    }

    fn count(&self, count: &mut Count, options: &Options) -> Result<(), Error> {
        counting::count(&self.game.family, &self.position, count, options)
    }

    fn odds(&self, odds: &mut Odds, options: &Options) -> Result<(), Error> {
        odds::find(&self.game.family, &self.position, odds, options)
    }

    fn check(
        &self,
        proof: &foregone_proof::Proof,
        verdict: &mut Verdict,
        options: &Options,
    ) -> Result<(), Error> {
        crate::proof::check(&self.game.family, &self.position, proof, verdict, options)
    }

    fn prove(&self, memory: &mut Memory, options: &Options) -> Result<Proof, Error> {
        solver::with_oracle(&self.game, memory, options, |reader| {
            strategy::write(reader, &self.position, &self.game.names).map(Proof).or_else(|stop| {
                Err(Error::new(
                    ErrorKind::Budget,
                    format!("no proof was written: {}", stop.shortfall()?.reason),
                ))
            })
        })
    }

    fn ending(&self) -> Option<Outcome> {
        self.game.family.ending_if_over(&self.position)
    }
}
