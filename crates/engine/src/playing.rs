//! Shares the time of a move between a proof and the engine.

use foregone_core::{Error, Notation, Outcome, Stop};

use crate::{Analysis, Pick, Request};

/// The level of full strength. The lowest is 1.
pub const TOP_LEVEL: u32 = 5;
/// For each level below that, the plies that it looks ahead, and how far its scores may stray.
const HANDICAPS: [(u32, i32); TOP_LEVEL as usize - 1] = [(1, 150), (3, 60), (5, 25), (9, 8)];
/// The time for a move of a game that is too far above the tables for proofs to be likely.
const BRISK_SECONDS: f64 = 2.0;
/// The time to choose among moves that are all proved alike.
const RESISTING_SECONDS: f64 = 0.3;
const NEAR_PIECES: u32 = 2;
/// The share of a move's time that goes to a proof, near the tables and in such a game.
const PROOF_SHARES: [f64; 2] = [0.95, 0.3];
/// The longest that the engine thinks when there is no time limit.
const MOST_SECONDS: f64 = 60.0;
const MOST_REMEMBERED: usize = 100;

impl<G: Notation> Analysis<'_, G> {
    /// The move of a perfect opponent as far as that can be found in time, and else the engine's.
    pub fn choose(&mut self, root: &G::Position) -> Result<Pick, Error> {
        let handicap =
            self.query.level.and_then(|it| HANDICAPS.get((it as usize).wrapping_sub(1)).copied());
        let excess = match self.excess(root) {
            _ if self.game.ending_if_over(root).is_some() => return self.choose_by_proof(root),
            None if handicap.is_none() => return self.choose_by_proof(root),
            None => return Err(Error::input("only draughts has levels", "leave the level out")),
            Some(excess) => excess,
        };
        let mut history = self.history(root)?;
        let is_brisk = !history.is_empty() || self.query.level.is_some() || excess > NEAR_PIECES;
        if is_brisk && !(self.query.options.has_time() && self.query.budget.deadline.is_some()) {
            self.query.budget = self.query.budget.within(BRISK_SECONDS);
        }
        let pick =
            self.choose_in_turns(root, &history, handicap, PROOF_SHARES[usize::from(is_brisk)])?;
        if is_brisk && let Ok(next) = self.game.play_text(root, &pick.name) {
            history.extend([root.clone(), next]);
            self.oracle.played = history;
        }
        Ok(pick)
    }

    /// The latest positions of the game that is being played, if a position goes on from those.
    fn history(&mut self, root: &G::Position) -> Result<Vec<G::Position>, Error> {
        let (mut played, mut goes_on) = (std::mem::take(&mut self.oracle.played), false);
        if let Some(last) = played.last() {
            self.game.visit_children(last, |it| goes_on |= it == *root)?;
        }
        Ok(played.split_off(played.len().saturating_sub(if goes_on { MOST_REMEMBERED } else { 0 })))
    }

    fn choose_in_turns(
        &mut self,
        root: &G::Position,
        history: &[G::Position],
        handicap: Option<(u32, i32)>,
        proof_share: f64,
    ) -> Result<Pick, Error> {
        let (whole, seconds) = (self.query.budget.untimed(), self.query.budget.seconds_left());
        self.query.budget = whole.within(proof_share * seconds);
        let proved = handicap.is_none().then(|| self.choose_by_proof(root)).transpose()?;
        let seconds = match &proved {
            Some(pick) if pick.is_proved => {
                let is_best = pick.worth.is_exact() || pick.worth.least > Outcome::Draw;
                if is_best || self.game.count_moves(root)? == 1 {
                    return Ok(pick.clone());
                }
                RESISTING_SECONDS.min(seconds)
            }
            _ => MOST_SECONDS.min((1.0 - proof_share) * seconds),
        };
        self.query.budget = whole.within(seconds);
        match (
            self.choose_by_engine(root, history, handicap)
                .or_else(|it| it.shortfall().map(|_| None))?,
            proved,
        ) {
            (Some(pick), proved) => {
                Ok(Pick { shortfall: proved.and_then(|it| it.shortfall), ..pick })
            }
            (None, Some(proved)) => Ok(proved),
            (None, None) => self.choose_by_proof(root),
        }
    }

    fn choose_by_engine(
        &mut self,
        root: &G::Position,
        history: &[G::Position],
        handicap: Option<(u32, i32)>,
    ) -> Result<Option<Pick>, Stop> {
        let (mut all, budget) = (Vec::new(), &self.query.budget.clone());
        self.game.visit_children(root, |child| all.push(child))?;
        let candidates = if handicap.is_some() { all.clone() } else { self.candidates(root)? };
        let (depth, noise) = handicap.unwrap_or((u32::MAX, 0));
        let request = Request {
            history,
            depth,
            scores_all: noise > 0,
            ..Request::new(root, &candidates, budget)
        };
        let thoughts = self.think(&request)?;
        budget.untimed().check()?;
        let Some(thought) =
            thoughts.moves.iter().max_by_key(|it| it.score + fastrand::i32(-noise..=noise))
        else {
            return Ok(None);
        };
        let (worth, guess, mut is_proved) =
            (self.worth_now(&thought.line[0])?, self.guess(root, thought)?, true);
        for child in all.iter().filter(|&it| *it != thought.line[0]) {
            is_proved &= self.worth_now(child)?.most.sign() <= worth.least.sign();
        }
        let (name, guess) = (guess.line[0].clone(), (!worth.is_decided()).then_some(guess));
        Ok(Some(Pick { name, worth, is_proved, replies: None, shortfall: None, guess }))
    }
}
