//! Checks that a composition has just one solution.

use foregone_chess::{Chess, epd};
use foregone_core::Error;
use foregone_formats::Span;
use foregone_present::report::ProblemCheck;

use crate::handles::{Game, Position};
use crate::solver::Solver;

/// A position and its aim: to mate in so many moves, or else to win, or else to draw.
#[derive(Clone, Debug)]
#[must_use]
pub struct Problem {
    position: Position,
    mate: Option<u32>,
}

impl Problem {
    /// The aim is to win, or to draw if that is the most that the position allows.
    pub fn new(position: &Position) -> Self {
        Self { position: position.clone(), mate: None }
    }

    /// The aim is to win within so many moves, from 1 to 1,000.
    pub fn mate(self, moves: u32) -> Result<Self, Error> {
        match (1..=epd::MOST_MOVES).contains(&moves) {
            true => Ok(Self { mate: Some(moves), ..self }),
            false => Err(Error::input(
                format!("there is no mate in {moves}"),
                "give from 1 to 1000 moves",
            )),
        }
    }

    /// The problem after some moves, unless it has a mate.
    pub fn after(self, moves: &str) -> Result<Self, Error> {
        let cause = "the position states a mate, which does not hold after more moves";
        self.mate.map_or(Ok(()), |_| Err(Error::input(cause, "give the position without it")))?;
        Ok(Self::new(&self.position.after(moves)?))
    }
}

impl Game {
    /// Reads a position as [`Game::position`] does. In chess, EPD's `dm` gives it a mate.
    pub fn problem(&self, text: &str) -> Result<Problem, Error> {
        let position = self.position(text)?;
        let mate = self.family::<Chess>().map_or(Ok(None), |_| epd::mate(Span::whole(text)));
        let mate = mate.map_err(|fault| Error::at(text, fault))?;
        let mated = |_| {
            Error::input(
                "the side to move is the one that is to be mated",
                "use `solve`, or check the position after its move",
            )
        };
        Ok(Problem { position, mate: mate.map(u32::try_from).transpose().map_err(mated)? })
    }
}

impl Solver {
    /// Whether a problem is sound: its key, its cooks, the duals of its main line, and in a mate
    /// its tries. The moves that are open share the time.
    pub fn check(&mut self, Problem { position, mate }: &Problem) -> Result<ProblemCheck, Error> {
        let found = position.0.checked(position.0.examine(*mate, &mut self.context))??;
        Ok(ProblemCheck::new(position.0.clone(), &found, *mate, self.options().chosen_wording()))
    }
}
