//! Solves a chunk of one side's armies against a chunk of the other's.

use std::sync::Arc;

use foregone_core::bits::{Bits, Row, ones};
use foregone_core::simd::prefetch;
use foregone_core::{Budget, Stop};

use super::captures::Hunt;
use super::chunk::{Chunk, Need};
use super::party::Party;
use super::shelf::{Kept, Shelves};
use super::transpose::Batch;
use crate::block::{LOSES, NO_WIN, Sheet};

/// A plane of up to this size stays near the processor.
const CACHED_BYTES: usize = 1 << 20;

/// One plane of the positions with one side to move.
#[derive(Default)]
pub(super) struct Plane {
    /// For each of the mover's blocks, a row for each army that waits. Until the tile is solved,
    /// an open position looks drawn.
    pub(super) cells: Vec<Row>,
    /// The other way about: for each block that waits, a row for each of the mover's armies. These
    /// are the cells that may still change.
    open: Vec<Row>,
    /// For each of the mover's blocks, the rows that have changed since the other side last looked.
    changed: Vec<Row>,
}

/// The mover and the side that waits.
#[derive(Clone, Copy)]
pub(super) struct Half<'a> {
    pub(super) parties: [&'a Party<'a>; 2],
    pub(super) chunks: [&'a Chunk; 2],
}

/// Gives the sheet of the same material, for a block that waits and one that moves.
pub(super) type Earlier<'a> = &'a (dyn Fn(u32, u32) -> Result<Arc<Sheet>, Stop> + Sync);

impl Half<'_> {
    /// The same with the other side to move.
    pub(super) fn reply(self) -> Self {
        Self {
            parties: [self.parties[1], self.parties[0]],
            chunks: [self.chunks[1], self.chunks[0]],
        }
    }

    /// Sets both planes to what captures and men's moves out of the tile decide.
    pub(super) fn open<B: Bits>(
        self,
        planes: &mut [Plane; 2],
        (shelves, earlier): (&Shelves, Earlier),
        budget: &Budget,
    ) -> Result<(), Stop> {
        let [own, other] = self.chunks;
        for plane in &mut *planes {
            for (rows, count) in [
                (&mut plane.cells, own.blocks.len() * other.armies.len()),
                (&mut plane.open, other.blocks.len() * own.armies.len()),
                (&mut plane.changed, own.blocks.len() * other.blocks.len()),
            ] {
                rows.clear();
                rows.resize(count, Row::EMPTY);
            }
        }
        for block in 0..other.blocks.len() {
            let movers = other.first_block + block as u32;
            let sheet =
                |need: &Need| match self.parties[0].crowned.as_ref().filter(|_| need.is_crowned) {
                    Some((slice, _)) => shelves.sheet(*slice, Kept::Crowned, need.block, movers),
                    None => earlier(need.block, movers),
                };
            let exits: Vec<_> = own.needs.iter().map(sheet).collect::<Result<_, _>>()?;
            let mut hunt = Hunt::new(self.parties, &other.blocks[block], shelves);
            for own_block in 0..own.blocks.len() {
                budget.check()?;
                B::enable(
                    #[inline(always)]
                    || self.open_sheet::<B>(planes, [own_block, block], &mut hunt, &exits),
                )?;
                hunt.release();
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn open_sheet<B: Bits>(
        self,
        planes: &mut [Plane; 2],
        blocks: [usize; 2],
        hunt: &mut Hunt,
        exits: &[Arc<Sheet>],
    ) -> Result<(), Stop> {
        let ([own, other], mut batches) = (self.chunks, [Batch::EMPTY, Batch::EMPTY]);
        let first_cell = blocks[0] * other.armies.len() + blocks[1] * Row::BITS;
        for (word, armies) in own.armies_in(blocks[0]).chunks(64).enumerate() {
            for (at, army) in armies.iter().enumerate() {
                let Some(army) = army else { continue };
                let row = blocks[0] * Row::BITS + 64 * word + at;
                let [forced, capture_wins, capture_holds] = hunt.run::<B>(army)?;
                let (mut wins, mut holds) = (B::splat(0), B::splat(0));
                for exit in own.exits.of(row) {
                    let reply = &exits[exit.source as usize][exit.row as usize];
                    (wins, holds) =
                        (wins | B::load(&reply[LOSES]), holds | B::load(&reply[NO_WIN]));
                }
                let (wins, holds) =
                    (wins & !forced | capture_wins, holds & !forced | capture_holds);
                let legal = other.blocks[blocks[1]].0.clear_of::<B>(army);
                let can_step = legal
                    & !forced
                    & B::splat(0_u64.wrapping_sub(own.stepping[row / 64] >> at & 1));
                batches[LOSES].put(at, legal & !holds & !can_step);
                batches[NO_WIN].put(at, legal & !wins);
                let row = blocks[1] * own.armies.len() + row;
                planes[LOSES].open[row] = (can_step & !holds).row();
                planes[NO_WIN].open[row] = (can_step & !wins).row();
            }
            for (batch, plane) in batches.iter_mut().zip(&mut *planes) {
                batch.flip_in::<B>(
                    &mut plane.cells[first_cell..][..other.armies_in(blocks[1]).len()],
                    word,
                );
            }
        }
        Ok(())
    }

    /// Finds the mover's wins and the other side's losses, which rest on each other alone.
    /// `after_round` sees the losses each time that some may have been added.
    pub(super) fn converge<B: Bits>(
        self,
        [no_win, loses]: [&mut Plane; 2],
        after_round: &mut dyn FnMut(&Plane) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let mut is_first = true;
        loop {
            let has_lost = self.reply().sweep::<B>(loses, no_win, 0, is_first);
            after_round(loses)?;
            if !((has_lost || is_first) && self.sweep::<B>(no_win, loses, u64::MAX, is_first)) {
                return Ok(());
            }
            is_first = false;
        }
    }

    /// Flips each open cell for which having a step into `reply` is as `has_step` says, in every
    /// bit. It says whether there was one.
    #[inline(never)]
    fn sweep<B: Bits>(
        self,
        plane: &mut Plane,
        reply: &mut Plane,
        has_step: u64,
        visits_all: bool,
    ) -> bool {
        B::enable(
            #[inline(always)]
            || {
                let ([own, other], flies) =
                    (self.chunks, self.parties[0].geometry.rules.flying_kings);
                let (rows, mut batch) = (own.armies.len(), Batch::EMPTY);
                let (mut dirty, mut has_changed) = (own.stepping.clone(), false);
                let is_large = !flies && size_of_val(&reply.cells[..]) > CACHED_BYTES;
                for (block, (waiters, _)) in other.blocks.iter().enumerate() {
                    let news = &mut reply.changed[block * own.blocks.len()..][..own.blocks.len()];
                    if !own.mark_parents(news, visits_all, &mut dirty) {
                        continue;
                    }
                    let (replies, open) = (
                        &reply.cells[block * rows..][..rows],
                        &mut plane.open[block * rows..][..rows],
                    );
                    for (word, &dirty) in dirty.iter().enumerate().filter(|it| *it.1 != 0) {
                        // A large tile is far from the processor, so all that is needed is sent for first.
                        for row in ones(if is_large { dirty } else { 0 }).map(|at| 64 * word + at) {
                            prefetch(&open[row]);
                            own.steps
                                .of(row)
                                .iter()
                                .for_each(|it| prefetch(&replies[it.row as usize]));
                        }
                        let mut columns = B::splat(0);
                        for at in ones(dirty) {
                            let row = 64 * word + at;
                            let (mut reached, mut shaded) = (B::splat(0), B::splat(0));
                            if !flies {
                                for step in own.steps.of(row) {
                                    reached = reached | B::load(&replies[step.row as usize]);
                                }
                            } else if B::load(&open[row]).any() {
                                for step in own.steps.of(row) {
                                    shaded = shaded & B::splat(step.goes_on as u64)
                                        | waiters.on(step.square);
                                    reached =
                                        reached | B::load(&replies[step.row as usize]) & !shaded;
                                }
                            }
                            let settled = B::load(&open[row]) & !(reached ^ B::splat(has_step));
                            (open[row], columns) =
                                ((B::load(&open[row]) ^ settled).row(), columns | settled);
                            batch.put(at, settled);
                        }
                        let changed = &mut plane.changed[word / 8 * other.blocks.len() + block];
                        (*changed, has_changed) =
                            ((B::load(changed) | columns).row(), has_changed | columns.any());
                        let cells =
                            &mut plane.cells[word / 8 * other.armies.len() + block * Row::BITS..];
                        batch.flip_in::<B>(&mut cells[..other.armies_in(block).len()], word);
                    }
                }
                has_changed
            },
        )
    }

    /// The finished planes for a block of the mover's and one of the other side's.
    pub(super) fn sheet(self, planes: &[Plane; 2], [movers, waiters]: [usize; 2]) -> Arc<Sheet> {
        let first = movers * self.chunks[1].armies.len() + waiters * Row::BITS;
        let [loses, no_win] = planes
            .each_ref()
            .map(|it| &it.cells[first..][..self.chunks[1].armies_in(waiters).len()]);
        loses.iter().zip(no_win).map(|(&loses, &no_win)| [loses, no_win]).collect()
    }
}

impl Chunk {
    /// Sets `dirty` to the rows that step to one of `news`, or to more, and clears `news`. It says
    /// whether there are any.
    #[inline(always)]
    fn mark_parents(&self, news: &mut [Row], marks_all: bool, dirty: &mut [u64]) -> bool {
        /// If more than one row in so many has changed, nearly all have a step to one.
        const DENSE: usize = 5;
        let count = news.iter().map(|it| it.count() as usize).sum::<usize>();
        if count == 0 && !marks_all {
            return false;
        } else if marks_all || DENSE * count > self.armies.len() {
            dirty.copy_from_slice(&self.stepping);
        } else {
            dirty.fill(0);
            for (word, &bits) in news.iter().flat_map(|it| &it.0).enumerate() {
                for &parent in ones(bits).flat_map(|at| self.parents.of(64 * word + at)) {
                    dirty[parent as usize / 64] |= 1 << (parent % 64);
                }
            }
        }
        news.fill(Row::EMPTY);
        true
    }
}
