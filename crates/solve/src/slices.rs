//! Builds and checks whole slices of any game that has an index.

use foregone_core::{
    Budget, Cell, Error, ErrorKind, Game, Indexed, Outcome, Retractable, Stop, parallel,
};
use smallvec::SmallVec;

use crate::retrograde::{CHECK_EVERY, Node, settle};

/// The most memory that [`solve_family`] needs for each index: a node, a queue entry and a cell.
pub const BYTES_PER_POSITION: u64 = (size_of::<Node>() + 2 * size_of::<usize>() + 2) as u64;

/// Solves a family of slices together, and returns the cells of each.
///
/// `known` gives the outcome at an index of any other slice that a move can reach.
/// `advance` is told of each batch of indices as it is prepared.
pub fn solve_family<G: Retractable>(
    game: &G,
    family: &[G::Slice],
    known: impl Fn(G::Slice, u64) -> Result<Outcome, Stop> + Sync,
    advance: impl Fn(u64) + Sync,
    budget: &Budget,
) -> Result<Vec<Vec<u16>>, Stop> {
    let mut starts = vec![0];
    for &slice in family {
        starts.push(starts[starts.len() - 1] + game.slice_size(slice) as usize);
    }
    let position_of = |number: usize| {
        let member = starts.partition_point(|&start| start <= number) - 1;
        game.position_at(family[member], (number - starts[member]) as u64)
    };
    let member_of = |slice: G::Slice| family.iter().position(|&member| member == slice);

    let prepare = |position: &G::Position| -> Result<Node, Stop> {
        let (mut best_exit, mut open) = (Ok(None), SmallVec::<[_; 64]>::new());
        game.game().visit_children(position, |child| match game.locate(&child) {
            Some(place) if member_of(place.0).is_some() => open.push((member_of(place.0), place.1)),
            place => offer(
                &mut best_exit,
                outcome_of(game, &child, place, &known).map(Outcome::for_parent),
            ),
        })?;
        let best_exit = best_exit?;
        // Under symmetry, the moves to a child need not be as many as the un-moves from it. So each
        // child counts once, and each parent too.
        open.sort_unstable();
        open.dedup();
        let open_moves = open.len() as u32;
        let is_over = best_exit.is_none() && open_moves == 0;
        Ok(Node::new(
            if is_over { Some(game.game().ending(position)) } else { best_exit },
            open_moves,
        ))
    };
    let mut nodes = vec![Node::new(Some(Outcome::Draw), 0); starts[family.len()]];
    let mut is_hole = vec![false; nodes.len()];
    let batches = nodes.chunks_mut(CHECK_EVERY).zip(is_hole.chunks_mut(CHECK_EVERY));
    parallel::try_map(batches.enumerate(), |(batch, (nodes, is_hole))| {
        for (offset, node) in nodes.iter_mut().enumerate() {
            match position_of(batch * CHECK_EVERY + offset) {
                Some(position) => *node = prepare(&position)?,
                None => is_hole[offset] = true,
            }
        }
        advance(nodes.len() as u64);
        budget.check()
    })?;

    let parents = |child: usize, found: &mut Vec<usize>| {
        let Some(position) = position_of(child) else { return };
        game.visit_parents(&position, |parent| {
            let place = game.locate(&parent);
            found.extend(place.and_then(|at| Some(starts[member_of(at.0)?] + at.1 as usize)));
        });
        found.sort_unstable();
        found.dedup();
    };
    settle(&mut nodes, parents, budget)?;

    let pack = |number: usize| match is_hole[number] {
        true => Ok(u16::HOLE),
        false => u16::pack(nodes[number].outcome()).ok_or(Stop::TooLong),
    };
    starts.windows(2).map(|ends| (ends[0]..ends[1]).map(pack).collect()).collect()
}

/// The outcome of a child. One with neither a place nor an ending is a fault, and never a draw.
#[inline]
fn outcome_of<G: Indexed>(
    game: &G,
    child: &G::Position,
    place: Option<(G::Slice, u64)>,
    known: &impl Fn(G::Slice, u64) -> Result<Outcome, Stop>,
) -> Result<Outcome, Stop> {
    let unplaced =
        || Error::new(ErrorKind::Table, "a move leads to a position that no table holds");
    match place {
        Some((slice, index)) => known(slice, index),
        None => Ok(game.game().ending_if_over(child).ok_or_else(unplaced)?),
    }
}

/// Counts a move towards the best worth so far, and keeps the first fault.
#[inline]
fn offer(best: &mut Result<Option<Outcome>, Stop>, worth: Result<Outcome, Stop>) {
    match (best.as_mut(), worth) {
        (Ok(best), Ok(worth)) => *best = Some(worth).max(*best),
        (Ok(_), Err(fault)) => *best = Err(fault),
        (Err(_), _) => {}
    }
}

/// A stored value that does not follow from its children.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mismatch {
    /// Where it is in the slice.
    pub index: u64,
    /// What is stored, or none for a hole.
    pub stored: Option<Outcome>,
    /// What the children give, or none if no position belongs there.
    pub expected: Option<Outcome>,
}

impl Mismatch {
    /// The fault in words, given the position at its index if there is one.
    pub fn describe(&self, position: Option<String>) -> String {
        let [stored, expected] = [self.stored, self.expected]
            .map(|it| it.map_or("nothing".to_owned(), |it| it.to_string()));
        let place = position.unwrap_or_else(|| format!("the unused index {}", self.index));
        format!("it holds {stored} for {place}, but the moves from there give {expected}")
    }
}

/// Recomputes every value of a slice from its children, and returns the first that differs.
///
/// Distances must fall by exactly one along the best move, so a cycle of false wins cannot pass.
pub fn check_slice<G: Indexed>(
    game: &G,
    slice: G::Slice,
    stored: impl Fn(u64) -> Option<Outcome> + Sync,
    known: impl Fn(G::Slice, u64) -> Result<Outcome, Stop> + Sync,
    advance: impl Fn(u64) + Sync,
    budget: &Budget,
) -> Result<Option<Mismatch>, Stop> {
    let from_children = |position: G::Position| -> Result<Outcome, Stop> {
        let mut best = Ok(None);
        game.game().visit_children(&position, |child| {
            let outcome = outcome_of(game, &child, game.locate(&child), &known);
            offer(&mut best, outcome.map(|it| game.worth([&position, &child], it)));
        })?;
        Ok(best?.unwrap_or_else(|| game.game().ending(&position)))
    };
    let size = game.slice_size(slice);
    let check_batch = |batch: u64| {
        let first = batch * CHECK_EVERY as u64;
        let end = size.min(first + CHECK_EVERY as u64);
        for index in first..end {
            let expected = game.position_at(slice, index).map(from_children).transpose()?;
            let stored = stored(index);
            if stored != expected {
                return Ok(Some(Mismatch { index, stored, expected }));
            }
        }
        advance(end - first);
        budget.check().map(|()| None)
    };
    let batches = size.div_ceil(CHECK_EVERY as u64) as usize;
    let passes = |batch| check_batch(batch as u64).transpose().map_or(Ok(()), Err);
    parallel::try_each(batches, passes).err().transpose()
}
