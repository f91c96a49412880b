//! Solves every tile of a material. Each thread takes one chunk of a side against all of the
//! other's, and so follows a little behind the thread that took the chunk before.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Mutex, PoisonError};

use foregone_core::bits::{Bits, BitsTask};
use foregone_core::{Stage, Stop, parallel};
use foregone_draughts::Side;
use foregone_draughts_tables::{Material, Slice};
use foregone_store::Tally;
use foregone_store::packed::{self, Effort};

use super::chunk::Chunk;
use super::party::Party;
use super::shelf::{Kept, Shelves};
use super::tile::{Half, Plane};
use super::window::Window;
use crate::coding::{Frame, encode};
use crate::cost::Shape;
use crate::scope::Scope;

/// The solving of one material.
pub(crate) struct Job<'a> {
    pub(crate) scope: &'a Scope,
    pub(crate) material: Material,
    pub(crate) shelves: &'a Shelves<'a>,
    /// How a slice's table is packed if it is wanted, and which of its rows will be read again.
    pub(crate) wanted: &'a (dyn Fn(Slice) -> (Option<Effort>, Option<Kept>) + Sync),
    pub(crate) stage: &'a Stage<'a>,
}

/// What was wanted of one slice, as compressed sheets.
pub(crate) struct Solved {
    pub(crate) slice: Slice,
    pub(crate) table: Option<(Vec<Box<[u8]>>, Tally)>,
    pub(crate) kept: Option<(Vec<Box<[u8]>>, Kept)>,
}

struct Run<'a> {
    job: &'a Job<'a>,
    /// The side whose chunks the threads share, and the other.
    parties: [Party<'a>; 2],
    /// Every chunk of the other.
    inner: Vec<Chunk>,
    /// For each chunk of each, the number of others from which a man steps into it.
    readers: [Vec<u32>; 2],
    window: Window,
    /// The table with each to move, or the one that serves both.
    tables: Vec<Mutex<Solved>>,
    next_chunk: AtomicU32,
}

impl BitsTask for Job<'_> {
    type Output = Result<Vec<Solved>, Stop>;

    fn run<B: Bits>(self) -> Self::Output {
        let run = Run::new(&self)?;
        // A thread that waits for another must not have taken up work which that one waits for.
        let splits = run.parties[0].armies.chunks() == 1;
        let work = |_| run.window.serve(|| run.work::<B>(splits));
        if splits { work(0) } else { parallel::try_each(rayon::current_num_threads(), work) }?;
        Ok(run
            .tables
            .into_iter()
            .map(|it| it.into_inner().unwrap_or_else(PoisonError::into_inner))
            .collect())
    }
}

/// Does some tasks, side by side if it `splits`.
fn each(
    splits: bool,
    tasks: Vec<&mut (dyn FnMut() -> Result<(), Stop> + Send)>,
) -> Result<(), Stop> {
    match splits {
        true => parallel::try_map(tasks, |task| task()).map(drop),
        false => tasks.into_iter().try_for_each(|task| task()),
    }
}

impl<'a> Run<'a> {
    fn new(job: &'a Job<'a>) -> Result<Self, Stop> {
        let Job { scope, material, .. } = *job;
        let outer = Shape::of(scope, material).outer;
        let parties = [outer, outer.other()].map(|side| Party::new(scope, material, side));
        let inner = parallel::try_map(0..parties[1].armies.chunks(), |chunk| {
            job.stage.check().map(|()| Chunk::new(&parties[1], chunk, false))
        })?;
        let readers = parties.each_ref().map(|Party { armies, geometry, .. }| {
            let mut readers = vec![0; armies.chunks() as usize];
            let next =
                parallel::map(0..armies.chunks(), |chunk| armies.next_chunks(geometry, chunk));
            for (chunk, next) in (0..).zip(next) {
                next.into_iter().for_each(|it| readers[it as usize] += u32::from(it != chunk));
            }
            readers
        });
        let sheets = parties.iter().map(|it| it.armies.blocks() as usize).product();
        let table = |side: Side| {
            let slice = scope.stored(material.with_turn(side));
            let (effort, kept) = (job.wanted)(slice);
            let table = effort.map(|_| (vec![Box::default(); sheets], Tally::default()));
            Mutex::new(Solved {
                slice,
                table,
                kept: kept.map(|it| (vec![Box::default(); sheets], it)),
            })
        };
        let sides = [outer, outer.other()].into_iter().take(if scope.is_symmetric(material) {
            1
        } else {
            2
        });
        let (tables, (window, next_chunk)) = (sides.map(table).collect(), Default::default());
        Ok(Self { job, parties, inner, readers, window, tables, next_chunk })
    }

    fn work<B: Bits>(&self, splits: bool) -> Result<(), Stop> {
        let (mut planes, is_symmetric) = (Default::default(), self.tables.len() == 1);
        let (chunks, others) = (self.parties[0].armies.chunks(), self.inner.len() as f64);
        let tiles =
            if is_symmetric { others * (others + 1.0) / 2.0 } else { others * f64::from(chunks) };
        loop {
            let number = self.next_chunk.fetch_add(1, Ordering::Relaxed);
            if number >= chunks {
                return Ok(());
            }
            let own = (!is_symmetric).then(|| Chunk::new(&self.parties[0], number, false));
            // Of two tiles that differ only in colour, one is solved.
            let (own, others) = match &own {
                Some(own) => (own, &self.inner[..]),
                None => (&self.inner[number as usize], &self.inner[..=number as usize]),
            };
            for other in others {
                self.solve::<B>(
                    Half { parties: self.parties.each_ref(), chunks: [own, other] },
                    &mut planes,
                    splits,
                )?;
                self.job.stage.advance(1.0 / tiles);
            }
        }
    }

    fn solve<B: Bits>(
        &self,
        half: Half,
        planes: &mut [[Plane; 2]; 2],
        splits: bool,
    ) -> Result<(), Stop> {
        let (budget, last) = (self.job.stage.budget(), self.tables.len() - 1);
        let open = |half: Half, planes: &mut _, reply: usize| {
            let earlier = |waiters, movers| self.window.take((reply, waiters, movers));
            half.open::<B>(planes, (self.job.shelves, &earlier), budget)
        };
        let converge =
            |half: Half, planes: [&mut _; 2]| half.converge::<B>(planes, &mut |_| budget.check());
        let [own, reply] = planes;
        if std::ptr::eq(half.chunks[0], half.chunks[1]) {
            open(half, own, 0)?;
            let [loses, no_win] = own;
            converge(half, [no_win, loses])?;
            return self.finish::<B>(half, own, 0, splits);
        }
        // What waits for another thread is done last, and what another waits for is done first.
        each(splits, vec![&mut || open(half.reply(), reply, 0), &mut || open(half, own, last)])?;
        let ([loses, no_win], [reply_loses, reply_no_win]) = (&mut *own, &mut *reply);
        each(
            splits,
            vec![&mut || converge(half, [no_win, reply_loses]), &mut || {
                converge(half.reply(), [reply_no_win, loses])
            }],
        )?;
        self.finish::<B>(half.reply(), reply, last, splits)?;
        self.finish::<B>(half, own, 0, splits)
    }

    /// Hands the sheets of a solved tile to the window, and compresses them.
    fn finish<B: Bits>(
        &self,
        half: Half,
        planes: &[Plane; 2],
        table: usize,
        splits: bool,
    ) -> Result<(), Stop> {
        let ([own, other], [movers, waiters]) = (half.chunks, half.parties.map(|it| &*it.armies));
        let solved = || self.tables[table].lock().unwrap_or_else(PoisonError::into_inner);
        let slice = solved().slice;
        let (effort, kept) = (self.job.wanted)(slice);
        let reads = self.readers[1 - table][(other.first_block / waiters.blocks_in_chunk) as usize];
        let finish = |sheet: usize| {
            let blocks = [sheet / other.blocks.len(), sheet % other.blocks.len()];
            let (column, row) =
                (own.first_block + blocks[0] as u32, other.first_block + blocks[1] as u32);
            let (sheet, number) = (
                half.sheet(planes, blocks),
                row as usize * movers.blocks() as usize + column as usize,
            );
            self.window.put((table, row, column), sheet.clone(), reads);
            if let Some(effort) = effort {
                let (geometry, mut bytes) = (&self.job.scope.geometry, Vec::with_capacity(1 << 14));
                let frame = Frame {
                    geometry,
                    side: waiters.side,
                    waiters: other.armies_in(blocks[1]),
                    movers: &own.blocks[blocks[0]].0,
                };
                let tally = B::enable(
                    #[inline(always)]
                    || encode::<B>(frame, &sheet, &mut bytes),
                );
                let packed = packed::pack(&bytes, effort)?;
                if let Some((sheets, total)) = &mut solved().table {
                    (sheets[number], *total) = (packed, [*total, tally].into_iter().sum());
                }
            }
            let packed = kept.map(|it| it.pack(waiters, row, &sheet)).transpose()?;
            if let Some((packed, (sheets, _))) = packed.zip(solved().kept.as_mut()) {
                sheets[number] = packed;
            }
            self.job.stage.check()
        };
        let sheets = own.blocks.len() * other.blocks.len();
        if splits { parallel::try_each(sheets, finish) } else { (0..sheets).try_for_each(finish) }
    }
}
