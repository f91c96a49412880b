//! Hides a family's own types behind [`Game`] and [`Position`].

use std::any::Any;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use foregone_core::{Budget, Error, InputError, Names, Options, Outcome, Stop, in_limits};
use foregone_engine::{
    Analysis, Answer, Checked, Examination, Oracle, Pick, Query, Stipulation, check_proof,
};
use foregone_present::report::{Count, Layout, PositionList, Solution};
use foregone_present::{Picture, Subject, Tree};
use foregone_proof::Proof;
use foregone_solve::{Graph, Locator};
use foregone_tablebase::Citations;

use crate::family::{Family, Figure};
use crate::mining::Criteria;
use crate::table_set::TableSet;

/// Starts the name of a game that a program has made. Such a name does not say what its rules are.
pub(crate) const DEFINED: &str = "defined:";

/// A game with all its rules decided. It is cheap to clone.
///
/// Two are equal if they have the same name, rules and file. One that a program has defined equals
/// only its own clones.
#[derive(Clone)]
pub struct Game(pub(crate) Arc<dyn AnyGame>);

/// A legal position of one game. It prints in the game's notation, and is cheap to clone.
///
/// Two are equal if their games are, and they have the same future.
#[derive(Clone)]
pub struct Position(pub(crate) Arc<dyn AnyPosition>);

/// The last game that was solved with its oracle, and what the caller wants of the next.
pub(crate) struct Context {
    pub(crate) query: Query,
    pub(crate) kept: Option<(Game, Box<dyn Any + Send>)>,
}

pub(crate) trait AnyGame: Any + Send + Sync {
    fn names(&self) -> &Names;
    fn start(self: Arc<Self>) -> Result<Position, Error>;
    fn position(self: Arc<Self>, text: &str) -> Result<Position, InputError>;
    fn read_array(self: Arc<Self>, cells: &[i8]) -> Result<Position, Error>;
    fn tables(&self, options: &Options) -> Result<Box<dyn TableSet>, Error>;
    fn wdl_tables(
        &self,
        per_side: Option<u32>,
        options: &Options,
    ) -> Result<Box<dyn TableSet>, Error>;
    fn placements(&self, budget: &Budget) -> Result<Figure, Error>;
    fn find(
        self: Arc<Self>,
        material: &str,
        _: &Criteria,
        _: &Options,
    ) -> Result<PositionList, Error>;
}

pub(crate) trait AnyPosition: Subject + Any {
    fn game(&self) -> Game;
    /// The position in its family's own type.
    fn inner(&self) -> &(dyn Any + Sync);
    fn is_same(&self, other: &dyn Any) -> bool;
    fn hash(&self, hasher: &mut dyn Hasher);
    fn array(&self) -> Result<Vec<i8>, Error>;
    /// The position after each move, in the order of `moves`.
    fn children(&self) -> Result<Vec<Position>, Error>;
    /// One of those, with its number and the number of them all.
    fn random_child(
        &self,
        random: &mut fastrand::Rng,
    ) -> Result<Option<(Position, [usize; 2])>, Error>;
    /// As [`Family::fault`].
    fn fault(&self) -> Option<Error>;
    /// Another position of its game, as [`Family::scatter`] gives.
    fn scatter(&self, pieces: u32, random: &mut fastrand::Rng) -> Result<Option<Position>, Error>;
    fn after(&self, moves: &str) -> Result<Position, InputError>;
    fn perft(&self, depth: u32, paths: bool, budget: &Budget) -> Result<u128, Stop>;
    fn count(&self, depth: Option<u32>, options: &Options) -> Result<Count, Error>;
    fn graph(&self, budget: &Budget) -> Result<(Graph, Locator<Position>), Stop>;
    /// The answer, and any warning about it.
    fn solve(
        &self,
        with_moves: bool,
        context: &mut Context,
    ) -> Result<(Answer, Option<String>), Error>;
    fn choose(&self, context: &mut Context) -> Result<Pick, Error>;
    fn examine(&self, mate: Option<u32>, context: &mut Context) -> Result<Examination, Error>;
    fn tree(&self, depth: u32, context: &mut Context) -> Result<Tree, Error>;
    fn prove(&self, context: &mut Context) -> Result<Proof, Stop>;
    fn check(&self, proof: &Proof, is_deep: bool, options: &Options) -> Result<Checked, Error>;
}

struct Named<F> {
    family: F,
    names: Names,
}

struct Placed<F: Family> {
    game: Arc<Named<F>>,
    position: F::Position,
    /// As [`Family::with_counts`].
    counted: Option<Box<F::Position>>,
}

impl Game {
    pub(crate) fn of(family: impl Family, names: Names) -> Self {
        Self(Arc::new(Named { names, family }))
    }

    /// The game in its family's own type, if it is of that family.
    pub(crate) fn family<F: Family>(&self) -> Option<&F> {
        (&*self.0 as &dyn Any).downcast_ref::<Named<F>>().map(|named| &named.family)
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

impl fmt::Debug for Context {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.query.options.fmt(f)
    }
}

impl Context {
    /// Does some work with a game's oracle, and keeps that for the next. `family` is the game's.
    pub(crate) fn analyse<F: Family, T, E: From<Stop>>(
        &mut self,
        game: Game,
        family: &F,
        work: impl FnOnce(&mut Analysis<F>) -> Result<T, E>,
    ) -> Result<T, E> {
        if self.query.options.work_folder().is_some() && !F::HAS_CAMPAIGNS {
            return Err(Stop::from(crate::campaign::none_here()).into());
        }
        let kept = self.kept.take().filter(|kept| kept.0 == game);
        let mut oracle = match kept.and_then(|kept| kept.1.downcast::<Oracle<F::Position>>().ok()) {
            Some(oracle) => oracle,
            None => Box::new(family.oracle(&self.query.options)?),
        };
        let result = work(&mut Analysis::new(family, &mut oracle, self.query.clone()));
        self.kept = Some((game, oracle));
        result
    }
}

fn place<F: Family>(game: Arc<Named<F>>, position: F::Position) -> Position {
    Position(Arc::new(Placed { game, position, counted: None }))
}

impl<F: Family> AnyGame for Named<F> {
    fn names(&self) -> &Names {
        &self.names
    }

    fn start(self: Arc<Self>) -> Result<Position, Error> {
        self.family.start().map(|position| place(self, position))
    }

    fn position(self: Arc<Self>, text: &str) -> Result<Position, InputError> {
        let position = self.family.parse_position(text)?;
        let counted = self.family.with_counts(None, text).map(Box::new);
        Ok(Position(Arc::new(Placed { game: self, position, counted })))
    }

    fn read_array(self: Arc<Self>, cells: &[i8]) -> Result<Position, Error> {
        self.family.read_array(cells).map(|position| place(self, position))
    }

    fn tables(&self, options: &Options) -> Result<Box<dyn TableSet>, Error> {
        self.family.tables(options)
    }

    fn wdl_tables(
        &self,
        per_side: Option<u32>,
        options: &Options,
    ) -> Result<Box<dyn TableSet>, Error> {
        self.family.wdl_tables(per_side, options)
    }

    fn placements(&self, budget: &Budget) -> Result<Figure, Error> {
        self.family.placements(budget)
    }

    fn find(
        self: Arc<Self>,
        material: &str,
        criteria: &Criteria,
        options: &Options,
    ) -> Result<PositionList, Error> {
        self.family.find(&Game(self.clone()), (material, criteria), options)
    }
}

impl dyn AnyPosition {
    /// The result of some work from here, unless that has met a fault in the rules.
    pub(crate) fn checked<T>(&self, result: T) -> Result<T, Error> {
        self.fault().map_or(Ok(result), Err)
    }
}

impl<F: Family> Placed<F> {
    fn counted(&self) -> &F::Position {
        self.counted.as_deref().unwrap_or(&self.position)
    }

    fn legal_moves(&self) -> Result<Vec<F::Move>, Error> {
        self.game
            .family
            .moves(&self.position)
            .map_err(|it| self.fault().unwrap_or_else(|| it.into()))
    }
}

impl<F: Family> Subject for Placed<F> {
    fn names(&self) -> &Names {
        &self.game.names
    }

    fn text(&self) -> String {
        self.game.family.write_position(&self.position)
    }

    fn exported(&self) -> String {
        self.game.family.exported(&self.position)
    }

    fn moves(&self) -> Result<Vec<String>, Error> {
        Ok(self.game.family.write_moves(&self.position, &self.legal_moves()?))
    }

    fn ending(&self) -> Option<Outcome> {
        self.game.family.ending_if_over(&self.position)
    }

    fn sides(&self) -> [&str; 2] {
        self.game.family.sides(&self.position)
    }

    fn is_starter_to_move(&self) -> bool {
        self.game.family.is_starter_to_move(&self.position)
    }

    fn draw(&self) -> Option<String> {
        self.game.family.draw(&self.position)
    }

    fn picture(&self, solution: Option<&Solution>) -> Result<Picture, Error> {
        self.game.family.picture(&self.position, solution)
    }

    fn lay_out(&self) -> Result<Layout, Error> {
        self.game.family.lay_out(&self.position)
    }
}

impl<F: Family> AnyPosition for Placed<F> {
    fn inner(&self) -> &(dyn Any + Sync) {
        &self.position
    }

    fn is_same(&self, other: &dyn Any) -> bool {
        other.downcast_ref() == Some(&self.position)
    }

    fn hash(&self, mut hasher: &mut dyn Hasher) {
        self.position.hash(&mut hasher);
    }

    fn game(&self) -> Game {
        Game(self.game.clone())
    }

    fn array(&self) -> Result<Vec<i8>, Error> {
        self.game.family.write_array(&self.position)
    }

    fn children(&self) -> Result<Vec<Position>, Error> {
        let child =
            |chosen| place(self.game.clone(), self.game.family.play(&self.position, chosen));
        Ok(self.legal_moves()?.iter().map(child).collect())
    }

    fn random_child(
        &self,
        random: &mut fastrand::Rng,
    ) -> Result<Option<(Position, [usize; 2])>, Error> {
        let (family, moves) = (&self.game.family, self.legal_moves()?);
        let child = |at: usize| place(self.game.clone(), family.play(&self.position, &moves[at]));
        Ok(random.choice(0..moves.len()).map(|at| (child(at), [at, moves.len()])))
    }

    fn fault(&self) -> Option<Error> {
        self.game.family.fault(&self.position)
    }

    fn scatter(&self, pieces: u32, random: &mut fastrand::Rng) -> Result<Option<Position>, Error> {
        Ok(self.game.family.scatter(pieces, random)?.map(|it| place(self.game.clone(), it)))
    }

    fn after(&self, moves: &str) -> Result<Position, InputError> {
        let (game, family) = (self.game.clone(), &self.game.family);
        let position = family.play_text(&self.position, moves)?;
        let counted = family.with_counts(Some(self.counted()), moves).map(Box::new);
        Ok(Position(Arc::new(Self { game, position, counted })))
    }

    fn perft(&self, depth: u32, paths: bool, budget: &Budget) -> Result<u128, Stop> {
        self.game.family.fastest(paths).perft(&self.position, depth, budget)
    }

    fn count(&self, depth: Option<u32>, options: &Options) -> Result<Count, Error> {
        let (game, root, budget) = (&self.game.family, &self.position, &options.budget(None));
        let listed =
            || game.fastest(false).census(root, depth, game.size(root, depth, budget), budget);
        let census =
            match game.count_quickly(root, depth, budget).transpose().unwrap_or_else(listed) {
                Ok(census) => Ok(census),
                Err(stop) => Err(stop.shortfall()?),
            };
        Ok(Count::new(
            self,
            depth,
            (game.symmetries(), game.naive_bounds(root)),
            census,
            options.chosen_wording(),
        ))
    }

    fn graph(&self, budget: &Budget) -> Result<(Graph, Locator<Position>), Stop> {
        let (game, root) = (&self.game.family, &self.position);
        let (graph, locate) =
            game.fastest(false).graph(root, game.size(root, None, budget), budget)?;
        Ok((graph, Box::new(move |it| locate((it.0.inner() as &dyn Any).downcast_ref()?))))
    }

    fn solve(
        &self,
        with_moves: bool,
        context: &mut Context,
    ) -> Result<(Answer, Option<String>), Error> {
        let (game, root) = (&self.game.family, &self.position);
        context.analyse(self.game(), game, |analysis| {
            let (answer, mut followed) = (analysis.solve(root, with_moves)?, Ok(true));
            let line = || {
                let mut line = answer.line.clone();
                if !with_moves {
                    followed = analysis.follow(root, answer.bounds, &mut line);
                }
                line
            };
            // With no bound on the plies, a line takes too long to find unless it was asked for.
            let plies = Some(answer.line.len() as u32).filter(|_| answer.bounds.is_unmeasured());
            let plies = answer.bounds.plies_at_most().or(plies);
            let warning = plies.and_then(|plies| game.warning(self.counted(), plies, line));
            in_limits(followed)?;
            Ok((answer, warning))
        })
    }

    fn choose(&self, context: &mut Context) -> Result<Pick, Error> {
        context.analyse(self.game(), &self.game.family, |it| it.choose(&self.position))
    }

    fn examine(&self, mate: Option<u32>, context: &mut Context) -> Result<Examination, Error> {
        let asked = Stipulation { mate, written: &[], is_thorough: true };
        context.analyse(self.game(), &self.game.family, |it| it.examine(&self.position, &asked))
    }

    fn tree(&self, depth: u32, context: &mut Context) -> Result<Tree, Error> {
        let Named { family, names } = &*self.game;
        context
            .analyse(self.game(), family, |it| Tree::new(it, &self.position, depth, &names.rules))
    }

    fn prove(&self, context: &mut Context) -> Result<Proof, Stop> {
        let (Named { family, names }, options) = (&*self.game, &context.query.options.clone());
        let below = |may_hold_root| Citations::Below(&self.position, may_hold_root);
        let cite = |it| family.cite(below(it), options, &options.budget(None));
        context.analyse(self.game(), family, |it| it.prove(&self.position, names, &cite))
    }

    fn check(&self, proof: &Proof, is_deep: bool, options: &Options) -> Result<Checked, Error> {
        let (game, budget) = (&self.game.family, &options.budget(None));
        let mut cited = game.cite(Citations::Named(&proof.tables), options, budget)?;
        let check_mill = |position: &_, mill: &_| game.check_mill(position, mill, budget);
        check_proof(
            (game, &self.position),
            proof,
            (&mut *cited, is_deep.then_some(options)),
            &check_mill,
            budget,
        )
    }
}
