//! Asks a game's engine about what is not proved. Nothing that it says reaches the oracle.

use foregone_core::{Arrange, Bounds, Budget, Notation, Outcome, Stop, in_limits};

use crate::{Analysis, Request, Thought, Thoughts};

/// An engine's score for a move, in hundredths of a man for its player, and the line that it starts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Guess {
    /// The score.
    pub score: i32,
    /// The move, and then the play that is expected.
    pub line: Vec<String>,
}

/// The nearest score that does not contradict a move's proved worth.
fn within(score: i32, worth: Bounds) -> i32 {
    let win = Thought::<()>::WIN;
    let bound = |outcome: Outcome| outcome.sign() as i32 * win;
    if worth.is_decided() {
        bound(worth.least)
    } else {
        score.clamp(bound(worth.least), bound(worth.most))
    }
}

impl<G: Notation> Analysis<'_, G> {
    /// How many pieces a position has above those of the tables, if the game has an engine for it.
    pub fn excess(&self, position: &G::Position) -> Option<u32> {
        self.oracle.player.as_ref()?.excess(position)
    }

    /// Has the engine forget its searches.
    pub fn forget(&mut self) {
        self.oracle.player.iter_mut().for_each(|it| it.forget());
    }

    /// The positions after the moves that are not proved to be worse than another.
    pub fn candidates(&mut self, root: &G::Position) -> Result<Vec<G::Position>, Stop> {
        let mut all = Vec::new();
        for chosen in self.game.moves(root)? {
            let child = self.game.play(root, &chosen);
            all.push((self.worth_now(&child)?, child));
        }
        let least = all.iter().map(|it| it.0.least.sign()).max();
        let has_hope = all.iter().any(|it| it.0.most >= Outcome::Draw);
        let is_kept = |worth: Bounds| {
            Some(worth.most.sign()) >= least && (worth.most >= Outcome::Draw || !has_hope)
        };
        Ok(all.into_iter().filter(|it| is_kept(it.0)).map(|it| it.1).collect())
    }

    /// What is proved already of the move to a position, even if time is up.
    pub(crate) fn worth_now(&mut self, child: &G::Position) -> Result<Bounds, Stop> {
        Ok(self.oracle.bounds_now(child, &self.query.budget)?.for_parent())
    }

    /// The engine's search, with scores that agree with what is proved.
    pub fn think(&mut self, request: &Request<G::Position>) -> Result<Thoughts<G::Position>, Stop> {
        let has_engine = self.excess(request.root).is_some() && !request.candidates.is_empty();
        let Some(player) = self.oracle.player.as_mut().filter(|_| has_engine) else {
            return Ok(Thoughts { moves: Vec::new(), depth: 0, nodes: 0 });
        };
        let mut thoughts = self.query.options.on_threads(|| player.think(request))?;
        for thought in &mut thoughts.moves {
            thought.score = within(thought.score, self.worth_now(&thought.line[0])?);
        }
        thoughts.moves.arrange_by(|it| -it.score);
        Ok(thoughts)
    }

    /// A thought, with names for its moves.
    pub fn guess(&self, root: &G::Position, thought: &Thought<G::Position>) -> Result<Guess, Stop> {
        let mut line = Vec::new();
        for (from, to) in [root].into_iter().chain(&thought.line).zip(&thought.line) {
            let (mut names, moves) = self.named_moves(from)?;
            line.extend(self.move_to(from, &moves, to).map(|at| names.swap_remove(at)));
        }
        Ok(Guess { score: thought.score, line })
    }

    /// Guesses at the best move, or at all. The best is first.
    pub(crate) fn guesses(
        &mut self,
        root: &G::Position,
        scores_all: bool,
        budget: &Budget,
    ) -> Result<Vec<Guess>, Stop> {
        let Some(mut candidates) = in_limits(self.candidates(root))? else { return Ok(Vec::new()) };
        if scores_all {
            candidates.clear();
            self.game.visit_children(root, |child| candidates.push(child))?;
        }
        let thoughts =
            self.think(&Request { scores_all, ..Request::new(root, &candidates, budget) })?;
        budget.untimed().check()?;
        thoughts.moves.iter().map(|it| self.guess(root, it)).collect()
    }
}
