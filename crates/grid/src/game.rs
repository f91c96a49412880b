//! Positions and moves under any rules, on sets of cells of a chosen width.

use std::cmp::Ordering;
use std::ops::ControlFlow;
use std::sync::Arc;

use foregone_core::{Budget, Game, Guided, Outcome, Symmetric, Visit, Visited};

use crate::board::{Cell, MOST_CELLS};
use crate::cells::Cells;
use crate::rules::{Placing, Rules, Then};

/// The words that hold any board.
pub(crate) const WIDE: usize = MOST_CELLS / 64;
/// The greatest supply of pieces that vanish.
pub(crate) const MOST_AGED: usize = 8;

/// The form that holds any board, and that notation uses.
pub type Plain = Grid<WIDE>;

/// The pieces and the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position<const N: usize = WIDE> {
    pub(crate) pieces: [Cells<N>; 2],
    /// Where pieces vanish, each side's cells from the oldest. The rest is 0.
    pub(crate) ages: [[u8; MOST_AGED]; 2],
    pub(crate) mover: u8,
    /// How the last move ended the game for the side to move. It follows from the pieces.
    pub(crate) ending: Option<Ordering>,
}

impl<const N: usize> Position<N> {
    pub(crate) const EMPTY: Self =
        Self { pieces: [Cells::EMPTY; 2], ages: [[0; MOST_AGED]; 2], mover: 0, ending: None };

    /// The side to move: 0 for the first, and 1 for the second.
    #[inline(always)]
    pub fn mover(&self) -> usize {
        usize::from(self.mover & 1)
    }

    /// The side whose piece is on a cell.
    pub fn owner(&self, cell: Cell) -> Option<usize> {
        self.pieces.iter().position(|pieces| pieces.has(cell))
    }

    #[inline(always)]
    pub(crate) fn filled(&self) -> Cells<N> {
        self.pieces[0] | self.pieces[1]
    }

    /// The cells that one side's pieces are on.
    pub fn cells_of(&self, side: usize) -> impl Iterator<Item = Cell> {
        self.pieces[side].iter()
    }

    /// Whether the last move has met a goal.
    pub fn has_ended(&self) -> bool {
        self.ending.is_some()
    }

    pub(crate) fn counts(&self) -> [usize; 2] {
        self.pieces.each_ref().map(Cells::count)
    }

    fn resized<const M: usize>(&self) -> Position<M> {
        let Self { pieces, ages, mover, ending } = *self;
        Position { pieces: pieces.map(Cells::resized), ages, mover, ending }
    }
}

/// A piece placed or moved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    /// None for a piece that is placed.
    pub from: Option<Cell>,
    /// Where it ends.
    pub to: Cell,
}

/// A game whose board fits `N` words.
#[derive(Clone, Debug)]
pub struct Grid<const N: usize> {
    pub(crate) rules: Arc<Rules>,
    pub(crate) all: Cells<N>,
    pub(crate) lines: Vec<Cells<N>>,
    /// The numbers of the lines through each cell.
    lines_through: Vec<Vec<u16>>,
    pub(crate) regions: [Cells<N>; 2],
    /// The symmetries in use, if they are not all that the rules have.
    kept: Option<Arc<Vec<Vec<Cell>>>>,
}

/// One way to hold a game's positions.
pub trait Form: Guided<Move = Move> + Clone + Send + 'static {
    /// A position in this form.
    fn pack(&self, position: &Position) -> Self::Position;

    /// A position in the plain form.
    fn unpack(&self, position: &Self::Position) -> Position;

    /// An estimate of the positions at each ply from a root, in a game that only places pieces.
    /// It ends early, and says so, if time runs out.
    fn sampled_plies(&self, root: &Self::Position, budget: &Budget) -> (Vec<f64>, bool);
}

/// Evaluates an expression with the narrowest form that holds the board of a [`Plain`] game.
#[macro_export]
macro_rules! on_fastest {
    ($game:expr, |$form:ident| $work:expr) => {
        if let Some($form) = $game.narrowed::<1>() {
            $work
        } else if let Some($form) = $game.narrowed::<2>() {
            $work
        } else {
            let $form = $crate::Plain::clone(&$game);
            $work
        }
    };
}

impl<const N: usize> Form for Grid<N> {
    fn pack(&self, position: &Position) -> Position<N> {
        position.resized()
    }

    fn unpack(&self, position: &Position<N>) -> Position {
        position.resized()
    }

    fn sampled_plies(&self, root: &Position<N>, budget: &Budget) -> (Vec<f64>, bool) {
        self.sample_plies(root, budget)
    }
}

impl Plain {
    /// The game under some rules.
    pub fn new(rules: Rules) -> Self {
        Self::sharing(Arc::new(rules))
    }

    /// The rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The starting position.
    pub fn start(&self) -> Position {
        self.rules.start
    }

    /// The same game in so many words, if they hold the board.
    pub fn narrowed<const N: usize>(&self) -> Option<Grid<N>> {
        (self.rules.board.cells().len() <= 64 * N).then(|| Grid::sharing(self.rules.clone()))
    }

    /// A side's pieces from the oldest, where they vanish.
    pub fn by_age(&self, position: &Position, side: usize) -> Option<Vec<Cell>> {
        let ages = position.ages[side].iter().take(position.pieces[side].count());
        (self.rules.then != Then::Move).then(|| ages.map(|&cell| cell.into()).collect())
    }

    /// The cells of the lines that have been made.
    pub fn made_lines(&self, position: &Position) -> Vec<Cell> {
        let made = self.lines_of(&position.pieces[1 - position.mover()]);
        made.fold(Cells::EMPTY, |all, line| all | line).iter().collect()
    }
}

impl<const N: usize> Grid<N> {
    fn sharing(rules: Arc<Rules>) -> Self {
        let set = |cells: &Vec<Cell>| cells.iter().copied().collect();
        let mut lines_through = vec![Vec::new(); rules.board.cells().len()];
        for (number, line) in (0..).zip(&rules.lines) {
            line.iter().for_each(|&cell| lines_through[usize::from(cell)].push(number));
        }
        let regions = rules.sides.each_ref().map(|side| set(&side.region));
        let (all, lines) = (rules.board.cells().collect(), rules.lines.iter().map(set).collect());
        Self { rules, all, lines, lines_through, regions, kept: None }
    }

    /// The lines that some pieces fill.
    pub(crate) fn lines_of(&self, pieces: &Cells<N>) -> impl Iterator<Item = Cells<N>> {
        self.lines.iter().copied().filter(|line| line.without(*pieces).is_empty())
    }

    /// How the game has ended for a side's opponent, if its pieces have met a goal.
    pub(crate) fn goal_met(&self, pieces: &Cells<N>, side: usize) -> Option<Ordering> {
        self.verdict(
            self.lines_of(pieces).next().is_some(),
            !(*pieces & self.regions[side]).is_empty(),
        )
    }

    #[inline(always)]
    fn verdict(&self, has_line: bool, has_arrived: bool) -> Option<Ordering> {
        match has_line && self.rules.is_misere {
            true => Some(Ordering::Greater),
            false => (has_line || has_arrived).then_some(Ordering::Less),
        }
    }

    /// Where a new piece may go.
    #[inline(always)]
    pub(crate) fn open_cells(&self, filled: Cells<N>) -> Cells<N> {
        match self.rules.placing {
            Placing::Free => self.all.without(filled),
            Placing::Gravity => self
                .rules
                .columns
                .iter()
                .filter_map(|column| column.clone().find(|&cell| !filled.has(cell)))
                .collect(),
            Placing::Never => Cells::EMPTY,
        }
    }

    /// Whether the side to move still has a piece that has never been placed.
    #[inline(always)]
    pub(crate) fn has_supply(&self, position: &Position<N>) -> bool {
        let mover = position.mover();
        self.rules.placing != Placing::Never
            && position.pieces[mover].count() < self.rules.sides[mover].supply
    }

    /// Where each symmetry takes each cell.
    pub fn maps(&self) -> &[Vec<Cell>] {
        self.kept.as_ref().unwrap_or_else(|| self.rules.symmetries())
    }
}

impl<const N: usize> Game for Grid<N> {
    type Position = Position<N>;
    type Move = Move;

    #[inline]
    fn visit_moves(&self, position: &Position<N>, mut visit: impl Visit<Move>) -> Visited {
        let (mover, filled) = (position.mover(), position.filled());
        let mut visit_all =
            |from, targets: Cells<N>| targets.iter().try_for_each(|to| visit(Move { from, to }));
        let _ = match self.rules.then {
            _ if position.ending.is_some() => ControlFlow::Break(()),
            _ if self.has_supply(position) => visit_all(None, self.open_cells(filled)),
            Then::Vanish => visit_all(None, self.open_cells(filled)),
            Then::Lift => {
                let mut open = self.open_cells(filled);
                open.insert(position.ages[mover][0].into());
                visit_all(None, open)
            }
            Then::Move => position.pieces[mover].iter().try_for_each(|from| {
                let steps = self.rules.sides[mover]
                    .steps
                    .get(usize::from(from))
                    .map_or(ControlFlow::Break(()), ControlFlow::Continue)?;
                let rides = steps
                    .rides
                    .iter()
                    .flat_map(|ride| ride.iter().take_while(|&&cell| !filled.has(cell)));
                let targets: Cells<N> = steps.leaps.iter().chain(rides).copied().collect();
                visit_all(Some(from), targets.without(filled))
            }),
        };
        Ok(())
    }

    #[inline]
    fn play(&self, position: &Position<N>, &Move { from, to }: &Move) -> Position<N> {
        let (mover, mut child) = (position.mover(), *position);
        let (pieces, ages) = (&mut child.pieces[mover], &mut child.ages[mover]);
        if let Some(from) = from {
            pieces.flip(from);
        } else if self.rules.then != Then::Move {
            if !self.has_supply(position) {
                pieces.flip(ages[0].into());
                ages.rotate_left(1);
                ages[MOST_AGED - 1] = 0;
            }
            ages[pieces.count()] = to as u8;
        }
        pieces.flip(to);
        let is_made = |&line: &u16| self.lines[usize::from(line)].without(*pieces).is_empty();
        child.ending = self.verdict(
            self.lines_through[usize::from(to)].iter().any(is_made),
            self.regions[mover].has(to),
        );
        child.mover ^= 1;
        child
    }

    fn ending(&self, position: &Position<N>) -> Outcome {
        Outcome::ended(position.ending.unwrap_or(self.rules.sides[position.mover()].stuck))
    }
}

impl<const N: usize> Symmetric for Grid<N> {
    fn symmetries(&self) -> usize {
        self.maps().len()
    }

    #[inline]
    fn image(&self, position: &Position<N>, symmetry: usize) -> Position<N> {
        let (map, mut image) = (&self.maps()[symmetry], *position);
        for (pieces, ages) in image.pieces.iter_mut().zip(&mut image.ages) {
            if self.rules.then != Then::Move {
                ages[..pieces.count()]
                    .iter_mut()
                    .for_each(|cell| *cell = map[usize::from(*cell)] as u8);
            }
            *pieces = pieces.iter().map(|cell| map[usize::from(cell)]).collect();
        }
        image
    }

    fn fixing(&self, position: &Position<N>) -> Option<Self> {
        let fixes = |&symmetry: &usize| self.image(position, symmetry) == *position;
        let kept: Vec<_> = (0..self.symmetries())
            .filter(fixes)
            .map(|symmetry| self.maps()[symmetry].clone())
            .collect();
        (kept.len() < self.symmetries())
            .then(|| Self { kept: Some(Arc::new(kept)), ..self.clone() })
    }
}
