//! Finds moves that make progress. Values alone would let a won game go round in circles.
//!
//! A *conversion* is a capture or a man's move, and a game has only so many. Between two of them
//! only kings move, within one *tile*. The winner converts as soon as that keeps the win, and
//! otherwise takes the fewest moves to a conversion that does. That count is exact however it is
//! found, so moves that are chosen by separate runs make progress too.

use std::cmp::Ordering::{Greater, Less};
use std::ops::ControlFlow;
use std::sync::Arc;

use foregone_core::{Budget, Error, ErrorKind, Stop, parallel};
use foregone_draughts::{Form, Side};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Reader;
use crate::army::Army;
use crate::cost::Shape;
use crate::kernel::Levels;
use crate::reader::material_of;
use crate::scope::Scope;

/// A tile of no more positions is quick to search. A larger one may need the kernel.
pub(crate) const SMALL_TILE: f64 = 1e6;
/// The memory for a position of the search and its moves.
const NODE_BYTES: u64 = 200;
const UNKNOWN: u32 = u32::MAX;

/// The position after each move, and whether that move is a conversion.
type Children<P> = SmallVec<[(P, bool); 16]>;

#[inline(never)]
pub(crate) fn children<F: Form>(
    form: &F,
    position: &F::Position,
) -> Result<Children<F::Position>, Stop> {
    let mut children = SmallVec::new();
    form.visit_moves(position, |chosen| {
        children.push((form.play(position, &chosen), F::converts(position, &chosen)));
        ControlFlow::Continue(())
    })?;
    Ok(children)
}

/// The counts of a whole tile, from [`Cone::tile`](crate::Cone::tile).
pub struct Tile {
    pub(crate) scope: Arc<Scope>,
    pub(crate) levels: Levels,
}

/// For some lost positions, the moves of kings that the winner needs before it converts.
pub struct Conversions<F: Form> {
    form: F,
    searched: FxHashMap<F::Position, u32>,
    /// Those that the kernel has counted.
    pub tile: Option<Tile>,
}

/// The positions of one side, in the order in which the search met them.
struct Nodes<P> {
    numbers: FxHashMap<P, u32>,
    positions: Vec<P>,
    /// The other side's positions to which each leads, once that is known.
    children: Vec<SmallVec<[u32; 6]>>,
}

impl<P: Clone + Eq + std::hash::Hash> Nodes<P> {
    fn new() -> Self {
        Self { numbers: FxHashMap::default(), positions: Vec::new(), children: Vec::new() }
    }

    fn number(&mut self, position: P) -> u32 {
        let number = *self.numbers.entry(position.clone()).or_insert(self.positions.len() as u32);
        self.positions.extend((number as usize == self.positions.len()).then_some(position));
        number
    }
}

impl<F: Form> Conversions<F> {
    /// One that knows nothing yet.
    pub fn new(form: F) -> Self {
        Self { form, searched: FxHashMap::default(), tile: None }
    }

    /// Whether a position's tile is one that a cone can count.
    pub fn is_large(&self, values: &Reader, position: &F::Position) -> bool {
        let shape = |armies| Shape::of(&values.scope, material_of(&armies));
        values.armies(&self.form, position).is_some_and(|it| shape(it).tile_cells() > SMALL_TILE)
    }

    fn count(&self, lost: &F::Position) -> Option<u32> {
        let in_tile = |Tile { scope, levels }: &Tile| {
            let army = |side| Army::of(&scope.geometry, &self.form, lost, side);
            levels.of(&scope.geometry, &[army(Side::Black)?, army(Side::White)?], F::to_move(lost))
        };
        self.searched.get(lost).copied().or_else(|| self.tile.as_ref().and_then(in_tile))
    }

    /// A conversion that keeps a win.
    fn conversion(&self, values: &Reader, won: &F::Position) -> Result<Option<F::Position>, Stop> {
        for (child, _) in children(&self.form, won)?.into_iter().filter(|it| it.1) {
            if self.is_lost(values, &child)? {
                return Ok(Some(child));
            }
        }
        Ok(None)
    }

    fn is_lost(&self, values: &Reader, position: &F::Position) -> Result<bool, Stop> {
        let value = values.value(&self.form, position)?;
        Ok(value.ok_or_else(|| Stop::undecided("a table of values is missing"))? == Less)
    }

    /// The position after the move that makes progress from a won one, and the moves of kings that
    /// are left, if that is known.
    fn advance(
        &self,
        values: &Reader,
        won: &F::Position,
    ) -> Result<Option<(u32, F::Position)>, Stop> {
        if let Some(child) = self.conversion(values, won)? {
            return Ok(Some((0, child)));
        }
        let steps = children(&self.form, won)?.into_iter().filter(|it| !it.1);
        Ok(steps
            .filter_map(|(child, _)| Some((self.count(&child)? + 1, child)))
            .min_by_key(|it| it.0))
    }

    /// The moves of kings that a won position needs before it converts, if that is known.
    pub fn moves_left(&self, values: &Reader, won: &F::Position) -> Result<Option<u32>, Stop> {
        Ok(self.advance(values, won)?.map(|it| it.0))
    }

    /// The position after a move that makes progress, if that is known, or after a stubborn defence.
    pub fn next(
        &self,
        values: &Reader,
        position: &F::Position,
    ) -> Result<Option<F::Position>, Stop> {
        if values.value(&self.form, position)? == Some(Greater) {
            return Ok(self.advance(values, position)?.map(|it| it.1));
        }
        let mut best = None;
        for (child, converts) in children(&self.form, position)? {
            // To give a piece up, or to convert, brings the end nearer whatever follows.
            let moves = self.advance(values, &child)?.map_or(UNKNOWN, |it| it.0);
            let delay = (!self.form.must_capture(&child), !converts, moves);
            best = best.take().filter(|(longest, _)| *longest >= delay).or(Some((delay, child)));
        }
        Ok(best.map(|it| it.1))
    }

    /// Counts the moves from a won position, by listing the lines that keep the win, ever deeper.
    pub fn search(
        &mut self,
        values: &Reader,
        root: &F::Position,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let (mut won, mut lost) = (Nodes::new(), Nodes::new());
        won.number(root.clone());
        // For each won position whether it converts, and for each lost one the winner's moves to it.
        let (mut converts, mut depths, mut counted_at) = (vec![false], Vec::new(), 0);
        for depth in 1.. {
            let first = won.children.len();
            let steps = parallel::try_map_range(won.positions.len() - first, |at| {
                budget.check()?;
                let mut steps = Vec::new();
                if converts[first + at] {
                    return Ok(steps);
                }
                for (child, _) in
                    children(&self.form, &won.positions[first + at])?.into_iter().filter(|it| !it.1)
                {
                    if lost.numbers.contains_key(&child) || self.is_lost(values, &child)? {
                        steps.push(child);
                    }
                }
                Ok::<_, Stop>(steps)
            })?;
            won.children.extend(
                steps.into_iter().map(|it| it.into_iter().map(|it| lost.number(it)).collect()),
            );
            for position in &lost.positions[lost.children.len()..] {
                let steps = children(&self.form, position)?.into_iter().filter(|it| !it.1);
                lost.children.push(steps.map(|it| won.number(it.0)).collect());
                if (won.positions.len() + lost.positions.len()) as u64 > budget.memory / NODE_BYTES
                {
                    return Err(Stop::OutOfMemory);
                }
            }
            depths.resize(lost.positions.len(), depth);
            let new = &won.positions[converts.len()..];
            converts.extend(parallel::try_map_range(new.len(), |at| {
                budget.check().and_then(|()| Ok(self.conversion(values, &new[at])?.is_some()))
            })?);
            budget.note("looking for progress", won.positions.len() as u64);
            let is_complete = new.is_empty();
            if !is_complete && 4 * won.positions.len() < 5 * counted_at {
                continue;
            }
            counted_at = won.positions.len();
            // A count is exact if every shorter way would have been listed.
            let counts = counts(&converts, &won.children, &lost.children);
            let is_exact = |at: usize| {
                counts[at] != UNKNOWN && (is_complete || depths[at] + counts[at] <= depth)
            };
            if won.children[0].iter().any(|&child| is_exact(child as usize)) {
                let exact = lost.positions.into_iter().enumerate().filter(|it| is_exact(it.0));
                self.searched = exact.map(|(at, position)| (position, counts[at])).collect();
                return Ok(());
            } else if is_complete {
                break;
            }
        }
        let error = Error::new(ErrorKind::Table, "a win in the tables of values leads nowhere");
        Err(error.with_fix("verify the game's tables").into())
    }
}

/// The count of each lost position, as far as the lists of moves go.
fn counts(converts: &[bool], won: &[SmallVec<[u32; 6]>], lost: &[SmallVec<[u32; 6]>]) -> Vec<u32> {
    let (mut is_won, mut counts) = (converts.to_vec(), vec![UNKNOWN; lost.len()]);
    let (mut open_wins, mut open_losses) =
        (Vec::from_iter(0..won.len()), Vec::from_iter(0..lost.len()));
    for round in 0.. {
        let before = open_losses.len();
        open_losses.retain(|&at| {
            counts[at] =
                if lost[at].iter().all(|&it| is_won[it as usize]) { round } else { UNKNOWN };
            counts[at] == UNKNOWN
        });
        if open_losses.len() == before {
            break;
        }
        open_wins.retain(|&at| {
            is_won[at] |= won[at].iter().any(|&it| counts[it as usize] != UNKNOWN);
            !is_won[at]
        });
    }
    counts
}
