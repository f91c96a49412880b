//! Tells how another winning move differs from that of the main line.

use foregone_core::{Bounds, Notation, Outcome, Stop, in_limits};
use rustc_hash::FxHashSet;

use crate::Analysis;
use crate::soundness::{Alternative, Choice};

/// The plies within which a move must rejoin the solution to be no new one.
const REJOINING_PLIES: u32 = 8;
const MOST_SOLUTION_POSITIONS: usize = 5000;

/// How a winning move differs from that of the main line.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kinship {
    /// It is as quick, and against each best defence it can come into the solution.
    Transposition,
    /// It is slower, and a best defence forces its quickest win into the solution.
    Waste,
    /// It is slower, and goes its own way.
    Slower,
    /// It is as quick or quicker, and goes its own way.
    Independent,
    /// The lengths are not known well enough to tell.
    Unclear,
}

/// A position, and what is known of it.
type Node<P> = (P, Bounds);

/// The main line, and best play from one of its moves.
struct Solution<P> {
    positions: FxHashSet<P>,
    /// Whether wins are so short that each is searched for its exact length.
    is_short: bool,
}

impl<G: Notation> Analysis<'_, G> {
    /// Compares each of `others` with the `main` move of its ply. `line` has every position of the main line.
    pub(crate) fn sort_out(
        &mut self,
        mut main: Vec<Choice<G::Position>>,
        others: Vec<Choice<G::Position>>,
        line: &[&G::Position],
        is_short: bool,
    ) -> Result<Vec<Alternative>, Stop> {
        let (mut sorted, mut solution) = (Vec::new(), None);
        for mut other in others {
            let key = main.iter_mut().find(|it| it.ply == other.ply);
            solution.take_if(|it: &mut (usize, _)| it.0 != other.ply);
            let mut kind = other.succeeds().then_some(Kinship::Unclear);
            if let Some(key) = key.filter(|_| other.worth.least > Outcome::Draw && other.succeeds())
            {
                let mut compare = || {
                    let solution = match &mut solution {
                        Some(kept) => kept,
                        none => none.insert((key.ply, self.solution(key, line, is_short)?)),
                    };
                    self.kinship(key.worth, &mut other, &solution.1)
                };
                kind = in_limits(compare())?.or(kind);
            }
            let Choice { ply, name, worth, .. } = other;
            sorted.push(Alternative { ply: ply as u32 + 1, name, worth, kind });
        }
        Ok(sorted)
    }

    /// The position after a move. In a short win, its length is made exact.
    fn node(
        &mut self,
        choice: &mut Choice<G::Position>,
        is_short: bool,
    ) -> Result<Node<G::Position>, Stop> {
        while is_short && !choice.worth.is_exact() {
            self.test_move(&choice.child, choice.worth.least.just_above(), &mut choice.worth)?;
        }
        let exact = choice.worth.exact().map(Outcome::for_child);
        Ok((choice.child.clone(), exact.into()))
    }

    fn solution(
        &mut self,
        key: &mut Choice<G::Position>,
        line: &[&G::Position],
        is_short: bool,
    ) -> Result<Solution<G::Position>, Stop> {
        let is_short = is_short && key.succeeds();
        let mut positions = FxHashSet::from_iter([key.child.clone()]);
        let mut layer = vec![self.node(key, is_short)?];
        for _ in 0..REJOINING_PLIES {
            for node in std::mem::take(&mut layer) {
                let mut children = self.best_children(&node, is_short)?;
                children.retain(|it| {
                    positions.len() < MOST_SOLUTION_POSITIONS && positions.insert(it.0.clone())
                });
                layer.append(&mut children);
            }
        }
        positions.extend(line.iter().copied().cloned());
        Ok(Solution { positions, is_short })
    }

    fn kinship(
        &mut self,
        key: Bounds,
        other: &mut Choice<G::Position>,
        solution: &Solution<G::Position>,
    ) -> Result<Kinship, Stop> {
        let node = self.node(other, solution.is_short)?;
        let (worth, is_slower) = (other.worth, other.worth.most < key.least);
        // With no lengths every winning move counts as best, and so nearly all would rejoin.
        let is_measured = !worth.is_unmeasured() && !key.is_unmeasured() && key.is_decided();
        let rejoins = is_measured && self.rejoins(&node, solution, REJOINING_PLIES, !is_slower)?;
        Ok(match () {
            () if is_slower && rejoins => Kinship::Waste,
            () if is_slower => Kinship::Slower,
            () if rejoins && worth.least <= key.most => Kinship::Transposition,
            () if is_measured && worth.is_exact() && key.is_exact() => Kinship::Independent,
            () => Kinship::Unclear,
        })
    }

    /// The positions after the best moves of a won or lost position.
    fn best_children(
        &mut self,
        (position, known): &Node<G::Position>,
        is_short: bool,
    ) -> Result<Vec<Node<G::Position>>, Stop> {
        self.query.budget.check()?;
        let (mut children, best) = (Vec::new(), known.exact().filter(|_| is_short));
        for chosen in self.game.moves(position)? {
            let child = self.game.play(position, &chosen);
            let mut worth = self.known(&child)?.for_parent();
            if let Some(best) = best {
                self.test_move(&child, best, &mut worth)?;
                worth.most = worth.most.min(best);
            }
            let bound = if worth.least < Outcome::Draw { worth.most } else { worth.least };
            children.extend(worth.is_decided().then_some((bound, child)));
        }
        let top = children.iter().map(|child| child.0).max();
        let node = |(_, child)| (child, best.map(Outcome::for_child).into());
        Ok(children.into_iter().filter(|child| Some(child.0) == top).map(node).collect())
    }

    /// Whether one side can steer best play into the solution. The loser is to move at an even
    /// number of `plies`.
    fn rejoins(
        &mut self,
        node: &Node<G::Position>,
        solution: &Solution<G::Position>,
        plies: u32,
        winner_steers: bool,
    ) -> Result<bool, Stop> {
        // Every win ends with the loser out of moves, so that is no meeting.
        if solution.positions.contains(&node.0) {
            return Ok(self.game.ending_if_over(&node.0).is_none());
        }
        let children =
            if plies > 0 { self.best_children(node, solution.is_short)? } else { Vec::new() };
        let steers = (plies % 2 == 1) == winner_steers;
        for child in &children {
            if self.rejoins(child, solution, plies - 1, winner_steers)? == steers {
                return Ok(steers);
            }
        }
        Ok(!steers && !children.is_empty())
    }
}
