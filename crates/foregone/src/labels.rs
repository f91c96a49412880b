//! Values for many positions at once, and samples of positions where the choice of move matters.

use foregone_core::{Bounds, Error, ErrorKind};
use foregone_present::report::MoveValue;
use foregone_present::report::Value;
use rustc_hash::FxHashSet;

use crate::handles::{Game, Position};
use crate::solver::Solver;
use crate::tables::Tables;

/// The candidates whose moves are valued together.
const MOST_BATCH: usize = 1 << 14;
/// After so many tries in a row that give nothing new, there is taken to be nothing more.
const MOST_FRUITLESS: usize = 20_000;
/// So many candidates in a row that are not decided show that the game is too large.
const MOST_UNDECIDED: usize = 3;
/// Random play may never end.
const MOST_RANDOM_PLIES: usize = 200;

/// The value of a position for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Label {
    /// Its value.
    pub value: Value,
    /// The plies to the end of a win or loss, where that is proved.
    pub plies: Option<u32>,
}

const UNKNOWN: Label = Label { value: Value::Unknown, plies: None };

/// Which positions [`Solver::sample`] draws. Each method returns it with one thing changed.
#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    count: usize,
    seed: u64,
    pieces: Option<u32>,
}

impl Sampling {
    /// So many positions, each from a random ply of a random game.
    pub fn new(count: usize) -> Self {
        Self { count, seed: 0, pieces: None }
    }

    /// The seed. It is 0 by default.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Only positions with so many pieces. In draughts and chess, every such placement is then equally likely.
    #[must_use]
    pub fn pieces(self, pieces: u32) -> Self {
        Self { pieces: Some(pieces), ..self }
    }

    fn draw(&self, root: &Position, random: &mut fastrand::Rng) -> Result<Option<Position>, Error> {
        if let Some(Some(scattered)) =
            self.pieces.map(|it| root.0.scatter(it, random)).transpose()?
        {
            return Ok(Some(scattered));
        }
        let mut line = vec![root.clone()];
        while line.len() <= MOST_RANDOM_PLIES {
            let Some((next, _)) = line[line.len() - 1].0.random_child(random)? else { break };
            line.push(next);
        }
        if let Some(pieces) = self.pieces {
            let count = |cells: Vec<i8>| cells.iter().filter(|&&cell| cell != 0).count() - 1;
            root.to_array()?;
            line.retain(|position| {
                position.to_array().is_ok_and(|it| count(it) == pieces as usize)
            });
        }
        Ok(random.choice(line))
    }
}

impl Tables {
    /// What the tables on disk say of many positions. It builds and searches nothing.
    pub fn look_up(&self, positions: &[Position]) -> Result<Vec<Label>, Error> {
        self.labels(positions, false)
    }

    fn labels(&self, positions: &[Position], may_build: bool) -> Result<Vec<Label>, Error> {
        check_game(positions, &self.game)?;
        let inner: Vec<_> = positions.iter().map(|position| position.0.inner()).collect();
        let label = |(known, position): (Bounds, &Position)| {
            let known = if known.is_exact() {
                known
            } else {
                position.0.ending().map_or(known, Bounds::from)
            };
            let MoveValue { value, plies, .. } = MoveValue::new(String::new(), known);
            Label { value, plies }
        };
        Ok(self.set.look_up(&inner, may_build)?.into_iter().zip(positions).map(label).collect())
    }
}

fn check_game(positions: &[Position], game: &Game) -> Result<(), Error> {
    // Nearly all share the very same game, which is far quicker to see.
    let is_other =
        |it: &Position| !std::ptr::eq(it.0.names(), game.0.names()) && it.game() != *game;
    match positions.iter().position(is_other) {
        Some(at) => Err(Error::input(
            format!("position {at} belongs to another game"),
            "label one game at a time",
        )),
        None => Ok(()),
    }
}

impl Solver {
    /// The values of many positions of one game. It reads the tables all at once, and builds those
    /// that fit the time of one position. Each position that is left then gets its own time.
    pub fn label(&mut self, positions: &[Position]) -> Result<Vec<Label>, Error> {
        let mut labels = self.tabled(positions)?;
        for (label, position) in labels.iter_mut().zip(positions) {
            self.complete(label, position)?;
        }
        Ok(labels)
    }

    fn tabled(&self, positions: &[Position]) -> Result<Vec<Label>, Error> {
        let Some(game) = positions.first().map(Position::game) else { return Ok(Vec::new()) };
        // Some games have no tables.
        match game.tables(self.options()) {
            Ok(tables) => tables.labels(positions, true),
            Err(_) => check_game(positions, &game).map(|()| vec![UNKNOWN; positions.len()]),
        }
    }

    fn complete(&mut self, label: &mut Label, position: &Position) -> Result<Value, Error> {
        if label.value == Value::Unknown {
            self.options().budget(None).untimed().check()?;
            self.context.query.wants_estimates = false;
            let solution = self.value(position);
            self.context.query.wants_estimates = true;
            let solution = solution?;
            *label = Label { value: solution.value, plies: solution.plies };
        }
        Ok(label.value)
    }

    /// Different positions in which some moves keep the value and others throw it away.
    ///
    /// There are fewer than were asked for if a long search finds no more.
    pub fn sample(&mut self, root: &Position, sampling: &Sampling) -> Result<Vec<Position>, Error> {
        let (mut random, mut seen) =
            (fastrand::Rng::with_seed(sampling.seed), FxHashSet::default());
        let (mut found, mut fruitless, mut undecided) = (Vec::new(), 0, 0);
        while found.len() < sampling.count && fruitless < MOST_FRUITLESS {
            let (mut candidates, mut children) = (Vec::new(), Vec::new());
            for _ in 0..(sampling.count - found.len()).saturating_mul(4).clamp(256, MOST_BATCH) {
                self.options().budget(None).untimed().check()?;
                let drawn =
                    sampling.draw(root, &mut random)?.filter(|it| seen.insert(it.to_string()));
                let mut next =
                    drawn.as_ref().map(|it| it.0.children()).transpose()?.unwrap_or_default();
                // A forced move is no choice.
                if next.len() == 1 {
                    next.clear();
                }
                candidates.push((drawn, next.len()));
                children.extend(next);
            }
            let mut labelled = self.tabled(&children)?.into_iter().zip(&children);
            for (candidate, moves) in candidates {
                let own: Vec<_> = labelled.by_ref().take(moves).collect();
                if found.len() == sampling.count || fruitless == MOST_FRUITLESS {
                    break;
                }
                let matters = self.differ(own)?;
                if matters.is_none() {
                    undecided += 1;
                } else if moves > 0 {
                    undecided = 0;
                }
                if undecided == MOST_UNDECIDED {
                    let cause = "the positions of this game are not decided in the time";
                    return Err(Error::new(ErrorKind::Budget, cause)
                        .with_fix("give a number of pieces, a later start, or more time"));
                }
                fruitless = if matters == Some(true) { 0 } else { fruitless + 1 };
                found.extend(candidate.filter(|_| matters == Some(true)));
            }
        }
        Ok(found)
    }

    /// Whether some positions differ in value, unless one is not decided.
    fn differ(&mut self, labelled: Vec<(Label, &Position)>) -> Result<Option<bool>, Error> {
        let mut first = None;
        for (mut label, position) in labelled {
            match self.complete(&mut label, position)? {
                Value::Unknown => return Ok(None),
                value if *first.get_or_insert(value) != value => return Ok(Some(true)),
                _ => {}
            }
        }
        Ok(Some(false))
    }
}
