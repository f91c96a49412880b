//! Solves a material block by block. A man's step raises the men's total advance by one, so the
//! blocks of one *level* of advance depend only on the level above, and can be solved in parallel.
//!
//! Where both sides have the same pieces, only the blocks in which Black's men have come at least as
//! far are solved. Each fills the sheet for its twin too, and a twin into which a man can step is
//! copied back from there.

use std::sync::{Mutex, PoisonError};

use foregone_core::{Pages, Stage, Stop, parallel};
use foregone_draughts::{Form, Piece, Side, Word};

use super::block::{Half, Part, TASK_ROWS};
use super::context::Context;
use super::export::Target;
use super::job::Scope;
use super::opening::MenMoves;
use super::row::SharedCell;
use super::sheet::{Sheet, strides};

/// A part's larger blocks are solved one at a time, so that its memory does not grow with the threads.
pub(super) const LONE_BLOCK_ROWS: usize = 16 * TASK_ROWS;

/// The rank of each side's fixed men.
type Men = [u32; 2];

/// The blocks of one level. Those that are solved come first, and the twins that are copied last.
#[derive(Default)]
struct Level {
    blocks: Vec<Men>,
    solved: usize,
}

/// The loops over one side's rows. Only they are compiled for each width and instruction set.
pub(super) trait Mover<C>: Sync {
    /// Fills the rows for one placement of the fixed men.
    fn open(&self, part: Part<C>, men_moves: &MenMoves<C>) -> Result<(), Stop>;
    /// Recomputes the stale rows. `other_side` starts with its spare row.
    fn sweep(&self, part: Part<C>, other_side: &[C], men: Men);
}

pub(super) type Movers<'a, C> = [&'a dyn Mover<C>; 2];

/// The finished blocks of the level above.
struct Above<'a, C> {
    rows: &'a [C],
    /// For each placement of the men, the number of its block within its level.
    slots: &'a [u32],
    scope: Scope<'a>,
}

impl<C: SharedCell, W: Word> Context<'_, C, W> {
    /// Solves the material, and returns the sheet of each of its slices.
    pub(super) fn solve(
        &self,
        movers: Movers<C>,
        scope: Scope,
        stage: &Stage,
    ) -> Result<Vec<Sheet<C>>, Stop> {
        let (board, material) = (self.game.rules().board, self.layout.material);
        let blank = if scope.portion().is_some() { Sheet::sparse } else { Sheet::blank };
        let blank = material.slices(board).into_iter().map(|slice| blank(board, slice));
        let mut sheets = blank.collect::<Result<Vec<_>, _>>()?;
        let has_twins = matches!(scope, Scope::Whole) && self.layout.has_twins(self.game.rules());
        let mut shared: Vec<_> = sheets.iter_mut().map(|sheet| sheet.cells.shared()).collect();
        shared.extend(has_twins.then_some(shared[0]));
        let targets = shared.into_iter().zip(Side::BOTH).map(|(cells, side)| Target {
            side,
            cells,
            strides: strides(board, material.with_turn(side)),
        });
        let targets: Vec<_> = targets.collect();

        let (levels, slots) = self.levels(scope, has_twins);
        let (rows, lanes) = (self.shape.rows, self.lanes);
        let block_cells = if levels.len() > 1 { 2 * rows * lanes } else { 1 };
        let most_blocks = levels.iter().map(|it| it.blocks.len()).max().unwrap_or(1);
        let level_cells = most_blocks * block_cells;
        let mut two_levels = Pages::zeroed(2 * level_cells)?;
        let (mut current, mut finished) = two_levels.split_at_mut(level_cells);

        let blocks = levels.iter().map(|it| it.solved).sum::<usize>() as f64;
        let task_blocks = match scope.portion().is_some() && self.shape.rows > LONE_BLOCK_ROWS {
            true => most_blocks,
            false => (TASK_ROWS / 4).div_ceil(self.shape.rows),
        };
        let spare_halves = Mutex::new(Vec::new());
        let spares = || spare_halves.lock().unwrap_or_else(PoisonError::into_inner);

        for level in levels.iter().rev() {
            let above = Above { rows: finished, slots: &slots, scope };
            let (solved, copied) = level.blocks.split_at(level.solved);
            let (kept, copies) = current.split_at_mut(solved.len() * block_cells);
            let kept = kept.chunks_mut(task_blocks * block_cells);
            parallel::try_map(solved.chunks(task_blocks).zip(kept), |(task, kept)| {
                stage.check()?;
                let spare = spares().pop();
                let mut halves = match spare {
                    Some(halves) => halves,
                    None => [Half::new(rows, lanes)?, Half::new(rows, lanes)?],
                };
                let mut moves =
                    MenMoves { men: [0; 2], steps: vec![], departures: vec![], crownings: vec![] };
                for (&men, kept) in task.iter().zip(kept.chunks_mut(block_cells)) {
                    for side in Side::BOTH {
                        self.find_men_moves(men, side, &above, &mut moves);
                        let (half, mover) = (&mut halves[side as usize], movers[side as usize]);
                        half.in_parts(stage, &|part| mover.open(part, &moves))?;
                    }
                    self.iterate((&mut halves, men), movers, stage)?;
                    for target in &targets {
                        halves[target.side as usize].in_parts(stage, &|part| {
                            self.export(men, part, target);
                            Ok(())
                        })?;
                    }
                    if levels.len() > 1 {
                        for (kept, half) in kept.chunks_mut(rows * lanes).zip(&halves) {
                            kept.copy_from_slice(half.rows());
                        }
                    }
                }
                spares().push(halves);
                stage.advance(task.len() as f64 / blocks);
                Ok::<_, Stop>(())
            })?;
            // Only White's men step into a twin, which leaves Black to move.
            parallel::map(copied.iter().zip(copies.chunks_mut(block_cells)), |(&men, block)| {
                self.import(men, &mut block[..rows * lanes], &targets[0]);
            });
            std::mem::swap(&mut current, &mut finished);
        }
        Ok(sheets)
    }

    fn men_number(&self, men: Men) -> usize {
        men[0] as usize * self.group(self.fixed, Piece::man(Side::White)).placements.len()
            + men[1] as usize
    }

    /// The blocks of each level, and each block's number within its level.
    fn levels(&self, scope: Scope, has_twins: bool) -> (Vec<Level>, Vec<u32>) {
        let board = self.game.rules().board;
        let [black, white] = Side::BOTH.map(|side| {
            let advance = |lane: u32| board.advance(side, board.square(lane.into())) as usize;
            let placements = self.group(self.fixed, Piece::man(side)).placements.iter();
            let origins = |rank: u32, lanes: W| match scope {
                Scope::Whole => 1,
                Scope::Part(portion) => portion.holds(side, rank).into(),
                Scope::Cone(reach) => {
                    let men = lanes.places().fold(0, |men, lane| men | 1 << lane);
                    reach.origins(self.layout.material, side, men)
                }
            };
            let listed = (0..).zip(placements).map(|(rank, men)| {
                (rank, men.lanes, men.lanes.places().map(advance).sum(), origins(rank, men.lanes))
            });
            listed.filter(|men| men.3 != 0).collect::<Vec<(u32, _, usize, u64)>>()
        });
        let count = |side: Side| self.group(self.fixed, Piece::man(side)).placements.len();
        let mut levels: Vec<Level> = Vec::new();
        let mut slots = vec![0; count(Side::Black) * count(Side::White)];
        for is_solved in [true, false].into_iter().take(1 + usize::from(has_twins)) {
            for black in &black {
                let is_listed = |white: usize| {
                    if is_solved { !has_twins || white <= black.2 } else { white == black.2 + 1 }
                };
                for white in white
                    .iter()
                    .filter(|it| !(it.1 & black.1).any() && it.3 & black.3 != 0 && is_listed(it.2))
                {
                    let (men, advance) = ([black.0, white.0], black.2 + white.2);
                    levels.resize_with(levels.len().max(advance + 1), Level::default);
                    let level = &mut levels[advance];
                    slots[self.men_number(men)] = level.blocks.len() as u32;
                    level.blocks.push(men);
                    level.solved += usize::from(is_solved);
                }
            }
        }
        levels.retain(|level| !level.blocks.is_empty());
        (levels, slots)
    }

    fn find_men_moves<'a>(
        &self,
        men: Men,
        side: Side,
        above: &Above<'a, C>,
        found: &mut MenMoves<'a, C>,
    ) {
        let (game, cells) = (&self.game, self.shape.rows * self.lanes);
        let group = |side: Side| self.group(self.fixed, Piece::man(side));
        let bits = |side: Side| group(side).placements[men[side as usize] as usize].bits;
        let empty = game.squares() & !(bits(Side::Black) | bits(Side::White));
        found.men = men;
        found.steps.clear();
        found.departures.clear();
        found.crownings.clear();
        let Some(fewer) = self.fixed.without(Piece::man(side)) else { return };
        let others = self.group(fewer, Piece::man(side));
        for man in group(side).members(men[side as usize]) {
            for direction in side.forward() {
                let to = game.step(W::bit(man.place), direction) & empty;
                if (to & game.last_row(side)).any() {
                    found.crownings.push((man.rest, game.index_of(to.lowest()) as u32));
                } else if to.any() {
                    let mut after = men;
                    after[side as usize] = others.add(man.rest, game.index_of(to.lowest()));
                    if above.scope.portion().is_some_and(|it| !it.holds(side, after[side as usize]))
                    {
                        found.departures.push(after[side as usize]);
                        continue;
                    }
                    let half =
                        2 * above.slots[self.men_number(after)] as usize + side.other() as usize;
                    found.steps.push(&above.rows[half * cells..][..cells]);
                }
            }
        }
    }
}
