//! Reads moves and best play from tables, and tells a puzzle.

use std::cmp::Reverse;

use foregone_core::{Error, ErrorKind, Notation, Outcome, Stop};
use foregone_tablebase::{Mined, Reader};

/// A draw is shown for so many plies.
const DRAWN_PLIES: usize = 10;
/// A solution that stops before the game does needs so many plies to be more than a plain threat.
const LEAST_PLIES: u32 = 5;

/// A game, and all the tables that some material of it leads to.
pub(super) struct Lines<'a, G, S: Mined> {
    pub(super) game: &'a G,
    pub(super) tables: Reader<S>,
}

/// The worth of each move of a position, and where it leads.
pub(super) struct Moves<P>(Vec<(Outcome, P)>);

/// How far a puzzle has one winning move at each turn.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Purity {
    /// To the end of the game.
    Whole,
    /// Until the winner has gained material.
    UntilGain,
    /// For some moves, after which the win is easy.
    AtFirst,
    /// For a move or two.
    Brief,
}

impl<P> Moves<P> {
    /// The first of the best.
    pub(super) fn best(&self) -> Option<usize> {
        (0..self.0.len()).min_by_key(|&at| Reverse(self.0[at].0))
    }

    /// The number of them, and of those that keep the value.
    pub(super) fn counts(&self) -> [u32; 2] {
        let best = self.0.iter().map(|it| it.0.sign()).max();
        [self.0.len(), self.0.iter().filter(|it| Some(it.0.sign()) == best).count()]
            .map(|it| it as u32)
    }
}

impl<G: Notation, S: Mined<Position = G::Position>> Lines<'_, G, S> {
    fn worth(
        &self,
        position: &G::Position,
        chosen: &G::Move,
    ) -> Result<(Outcome, G::Position), Stop> {
        let missing = || Error::new(ErrorKind::Table, "a table was removed while it was in use");
        let child = self.game.play(position, chosen);
        let outcome = self.tables.outcome(&child)?.or_else(|| self.game.ending_if_over(&child));
        Ok((outcome.ok_or_else(missing)?.for_parent(), child))
    }

    pub(super) fn moves(&self, position: &G::Position) -> Result<Moves<G::Position>, Stop> {
        let moves = self.game.moves(position)?;
        moves.iter().map(|it| self.worth(position, it)).collect::<Result<_, _>>().map(Moves)
    }

    /// Whether one of several moves keeps a position's value. It stops at the second.
    pub(super) fn has_only_move(
        &self,
        position: &G::Position,
        outcome: Outcome,
    ) -> Result<bool, Stop> {
        let (moves, mut keeping) = (self.game.moves(position)?, 0);
        for chosen in &moves {
            keeping += u32::from(self.worth(position, chosen)?.0.sign() == outcome.sign());
            if keeping > 1 {
                return Ok(false);
            }
        }
        Ok(moves.len() > 1)
    }

    /// The name of a position's move.
    pub(super) fn name(&self, position: &G::Position, at: usize) -> Result<String, Stop> {
        Ok(self.game.write_moves(position, &self.game.moves(position)?).swap_remove(at))
    }

    /// Best play to the end, or for so many plies.
    pub(super) fn line(&self, root: &G::Position, plies: Option<u32>) -> Result<Vec<String>, Stop> {
        let (mut line, mut position) = (Vec::new(), root.clone());
        while line.len() < plies.map_or(DRAWN_PLIES, |it| it as usize) {
            let mut moves = self.moves(&position)?;
            let Some(best) = moves.best() else { break };
            line.push(self.name(&position, best)?);
            position = moves.0.swap_remove(best).1;
        }
        Ok(line)
    }

    fn pieces(&self, position: &G::Position) -> u32 {
        self.tables.folder.pieces_in(self.tables.folder.slice_of(position))
    }

    /// Whether a move captures or promotes.
    fn gains(&self, parent: &G::Position, child: &G::Position) -> bool {
        let folder = &self.tables.folder;
        folder.slice_of(child) != folder.after_pass(folder.slice_of(parent))
    }

    /// Whether a key is the move that a player would try first: it captures, promotes, checks or
    /// answers a check, or it alone leaves nothing to be taken.
    fn is_natural(
        &self,
        root: &G::Position,
        moves: &Moves<G::Position>,
        key: &G::Position,
    ) -> Result<bool, Stop> {
        if self.gains(root, key) || [root, key].iter().any(|it| self.tables.folder.is_check(it)) {
            return Ok(true);
        }
        for (_, child) in &moves.0 {
            let takes = |it: &_| self.pieces(&self.game.play(child, it)) < self.pieces(child);
            if self.game.moves(child)?.iter().any(takes) == (child == key) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// If a win with an only move is a puzzle, how pure it is, and the plies of its solution.
    pub(super) fn puzzle(&self, root: &G::Position) -> Result<Option<(Purity, u32)>, Stop> {
        let mut moves = self.moves(root)?;
        let Some(key) = moves.best() else { return Ok(None) };
        if self.is_natural(root, &moves, &moves.0[key].1)? {
            return Ok(None);
        }
        let (mut position, mut plies, mut has_gained) = (root.clone(), 0, false);
        while let Some(best) = moves.best() {
            let is_winners = plies % 2 == 0;
            if is_winners && moves.counts()[1] > 1 {
                let purity = match () {
                    () if plies <= LEAST_PLIES => Purity::Brief,
                    () if has_gained => Purity::UntilGain,
                    () => Purity::AtFirst,
                };
                return Ok(plies.checked_sub(1).map(|it| (purity, it)));
            }
            let child = moves.0.swap_remove(best).1;
            // A piece that is taken back was no gain.
            has_gained = if self.gains(&position, &child) { is_winners } else { has_gained };
            (moves, plies) = (self.moves(&child)?, plies + 1);
            position = child;
        }
        Ok((plies > 1).then_some((Purity::Whole, plies)))
    }
}
