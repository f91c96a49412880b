//! Lists all that play can reach, a ply at a time and on every thread. It can be stopped, and go on.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use foregone_core::simd::prefetch;
use foregone_core::{Budget, Stop, TooManyMoves, Words, parallel};
use foregone_solve::{Graph, Index};

use crate::mover::{is_key, push_row};
use crate::{Folding, Mover, Programs, Runner, Status, hash, score};

/// The children that a thread makes at a time, which should fit its cache.
const BATCH_ARCS: usize = 6000;
/// How many look-ups ahead the memory is sent for.
const AHEAD: usize = 12;
/// Stands for a child that is left out.
const NONE: u32 = u32::MAX;

/// What to list.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// Every position, or those within some plies.
    Whole(Option<u32>),
    /// All but finished games and wins in one, and so all that best play needs. The root is kept.
    Lean,
}

/// Some nodes. Each has its number, then its number of children times 2¹⁶ plus the score of its best
/// move that is left out, and then those children. A finished game has its result as that score.
pub(crate) type Batch = Vec<u32>;

/// The positions by their numbers, and the other way round.
pub(crate) struct Numbering {
    keys: Words,
    words: usize,
    index: Index,
    count: Mutex<u32>,
}

#[inline(always)]
fn short_hash(key: &[u64]) -> u32 {
    (hash(key) >> 32) as u32
}

impl Numbering {
    fn lock(&self) -> MutexGuard<'_, u32> {
        self.count.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn count(&self) -> u32 {
        *self.lock()
    }

    pub(crate) fn key(&self, node: u32) -> impl Iterator<Item = u64> {
        self.keys[node as usize * self.words..][..self.words].iter().map(|it| it.load(Relaxed))
    }

    #[inline(always)]
    pub(crate) fn find(&self, key: &[u64]) -> Option<u32> {
        self.index
            .find(short_hash(key), |node| is_key(&self.keys[node as usize * self.words..], key))
    }

    /// The number of a key, unless there is no room for it.
    #[inline(always)]
    fn add(&self, count: &mut u32, key: &[u64]) -> Option<u32> {
        self.find(key).or_else(|| {
            let words = self.keys.get(*count as usize * self.words..)?.get(..self.words)?;
            self.index.has_room(u64::from(*count)).then_some(())?;
            words.iter().zip(key).for_each(|(to, &word)| to.store(word, Relaxed));
            *count += 1;
            Some(self.index.add(short_hash(key), *count - 1, |_| false))
        })
    }

    /// Finds the keys of some rows. Each takes two reads from far away, which are made to overlap.
    fn find_all(&self, rows: &[u64], nodes: &mut Vec<u32>) {
        nodes.clear();
        nodes.extend(rows.chunks_exact(self.words + 1).map(|row| short_hash(&row[1..])));
        for (at, row) in rows.chunks_exact(self.words + 1).enumerate() {
            nodes.get(at + 2 * AHEAD).into_iter().for_each(|&it| self.index.prefetch(it));
            if let Some(node) = nodes.get(at + AHEAD).and_then(|&it| self.index.find(it, |_| true))
            {
                prefetch(&self.keys[node as usize * self.words]);
            }
            let is_sought = |node| is_key(&self.keys[node as usize * self.words..], &row[1..]);
            nodes[at] = self.index.find(nodes[at], is_sought).unwrap_or(NONE);
        }
    }
}

/// A listing in progress.
pub struct Listing {
    pub(crate) programs: Arc<Programs>,
    pub(crate) folding: Arc<Folding>,
    scope: Scope,
    pub(crate) numbering: Numbering,
    pub(crate) batches: Vec<Batch>,
    /// The nodes that are first reached at each ply.
    plies: Vec<Range<u32>>,
    /// The nodes that have been moved from, and the words of their batches.
    done: u32,
    pub(crate) words: u64,
    /// The moves that were made from the latest nodes, for each.
    branching: usize,
    desks: Mutex<Vec<Desk>>,
}

/// What a thread keeps from one batch to the next.
struct Desk {
    mover: Mover,
    rows: [Vec<u64>; 3],
    nodes: Vec<u32>,
}

impl Listing {
    /// One of some memory, which has only its root.
    pub fn new(
        (programs, folding): (&Arc<Programs>, &Arc<Folding>),
        root: &[u64],
        scope: Scope,
        memory: u64,
    ) -> Result<Self, Stop> {
        let words = programs.words;
        let keys = Words::zeroed((memory / 16).clamp(1 << 10, (words as u64) << 31) as usize)?;
        let numbering = Numbering { keys, words, index: Index::new()?, count: 0.into() };
        let mut row = [&[0], root].concat();
        Mover::new(programs, Some(folding)).fold(&mut row, 0);
        numbering.add(&mut numbering.lock(), &row[1..]);
        Ok(Self {
            programs: programs.clone(),
            folding: folding.clone(),
            scope,
            numbering,
            batches: Vec::new(),
            plies: Vec::from([0..1; 1]),
            done: 0,
            words: 0,
            branching: 1,
            desks: Mutex::default(),
        })
    }

    /// The classes of positions that it has found.
    pub fn count(&self) -> u32 {
        self.numbering.count()
    }

    /// About the bytes that each will take.
    pub fn bytes_each(&self) -> f64 {
        (8 * self.programs.words + 18) as f64
            + 4.0 * self.words as f64 / f64::from(self.done.max(1))
    }

    /// An estimate of the classes that there will be, if the growth from ply to ply goes on slowing.
    pub fn expected(&self) -> f64 {
        let size = |back: usize| (self.plies[self.plies.len() - 1 - back].len() as f64).ln();
        if self.plies.len() < 6 {
            return f64::INFINITY;
        }
        // The sides may differ, so plies are taken in pairs.
        let (mut log, mut growth) = (size(0), (size(0) - size(2)) / 2.0);
        let slowing = (((size(2) - size(4)) / 2.0 - growth) / 2.0).max(0.02);
        let mut all = f64::from(self.count());
        for _ in 0..200 {
            growth -= slowing;
            log += growth;
            all += log.exp();
        }
        all
    }

    /// The nodes of a range with their moves, unless the index has no room. It also gives the moves made.
    fn expand(&self, nodes: Range<u32>, desk: &mut Desk) -> Result<Option<(Batch, usize)>, Stop> {
        let Desk { mover, rows: [parents, rows, open], nodes: children } = desk;
        let (width, is_lean) = (mover.width(), self.scope == Scope::Lean);
        let result = |status: Status| match self.programs.has_score {
            true => status.result(),
            false => score::ended(status.result()),
        };
        let mut exits = vec![-score::WIN; nodes.len()];
        [&mut *parents, rows, open].into_iter().for_each(Vec::clear);
        for (at, node) in nodes.clone().enumerate() {
            open.push(Status::tag(at));
            open.extend(self.numbering.key(node));
        }
        mover.endings(open, rows);
        for row in rows.chunks_exact(width) {
            match Status(row[0]) {
                status if status.has(Status::OVER) => exits[status.parent()] = result(status),
                status => push_row(parents, status.0, &row[1..]),
            }
        }
        open.clear();
        rows.clear();
        mover.children(parents, open)?;
        let (is_last, moves) =
            (self.scope == Scope::Whole(Some(self.plies.len() as u32 - 1)), open.len() / width);
        let mut offer =
            |status: Status, worth: i16| exits[status.parent()] = exits[status.parent()].max(worth);
        for row in open.chunks_exact(width) {
            match Status(row[0]) {
                status if status.has(Status::STUCK) => offer(status, result(status)),
                status if is_last => offer(status, i16::MAX),
                status if is_lean && status.has(Status::OVER) => {
                    offer(status, score::for_parent(result(status)))
                }
                status => push_row(rows, status.0, &row[1..]),
            }
        }
        mover.fold(rows, 0);
        self.numbering.find_all(rows, children);

        parents.clear();
        for (at, row) in rows.chunks_exact(width).enumerate().filter(|it| children[it.0] == NONE) {
            push_row(parents, Status::tag(at), &row[1..]);
        }
        open.clear();
        is_lean.then(|| mover.wins(parents, open)).transpose()?;
        for at in open.iter().map(|&it| Status(it).parent()) {
            offer(Status(rows[at * width]), 2 - score::WIN);
            children[at] = NONE - 1;
        }
        let mut count = self.numbering.lock();
        for row in parents.chunks_exact(width) {
            let child = &mut children[Status(row[0]).parent()];
            if *child == NONE {
                let Some(node) = self.numbering.add(&mut count, &row[1..]) else { return Ok(None) };
                *child = node;
            }
        }
        drop(count);
        let arcs =
            rows.iter().step_by(width).map(|&it| Status(it).parent()).zip(children.iter().copied());
        Ok(Some((batch(nodes, &exits, arcs)?, moves)))
    }

    fn desks(&self) -> MutexGuard<'_, Vec<Desk>> {
        self.desks.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn bytes(&self) -> u64 {
        // Each node will also need its outcome, and its margin.
        4 * self.words
            + self.numbering.index.bytes()
            + u64::from(self.count()) * (8 * self.programs.words as u64 + 5)
    }

    /// Moves from some more nodes of the last ply.
    fn round(&mut self, end: u32, budget: &Budget) -> Result<(), Stop> {
        let size = (BATCH_ARCS / self.branching).clamp(1, 1024);
        let firsts = (self.done..end).step_by(size).take(64 * rayon::current_num_threads());
        let ranges = Vec::from_iter(firsts.map(|first| first..end.min(first + size as u32)));
        let (mut batches, mut moves) = (Vec::from_iter(ranges.iter().map(|_| None)), 0);
        loop {
            let open = ranges.iter().zip(&mut batches).filter(|it| it.1.is_none());
            parallel::try_map(open, |(range, batch)| {
                budget.check()?;
                let desk = self.desks().pop();
                let mut desk = desk.unwrap_or_else(|| Desk {
                    mover: Mover::new(&self.programs, Some(&self.folding)),
                    rows: Default::default(),
                    nodes: Vec::new(),
                });
                *batch = self.expand(range.clone(), &mut desk)?;
                self.desks().push(desk);
                Ok::<_, Stop>(())
            })?;
            if batches.iter().all(Option::is_some) {
                break;
            }
            let (count, bytes) = (u64::from(self.count()), self.bytes());
            let index = &mut self.numbering.index;
            if index.has_room(count) || bytes + 2 * index.bytes() > budget.memory {
                return Err(Stop::OutOfMemory);
            }
            index.grow_for(count)?;
        }
        for (batch, made) in batches.into_iter().flatten() {
            (self.words, moves) = (self.words + batch.len() as u64, moves + made);
            self.batches.push(batch);
        }
        let first = std::mem::replace(&mut self.done, ranges.last().map_or(end, |it| it.end));
        self.branching = moves / (self.done - first).max(1) as usize + 1;
        if self.bytes() > budget.memory { Err(Stop::OutOfMemory) } else { Ok(()) }
    }

    /// Lists the rest of a ply, and says whether that was the last.
    pub fn advance(&mut self, budget: &Budget) -> Result<bool, Stop> {
        let end = self.plies[self.plies.len() - 1].end;
        while self.done < end {
            self.round(end, budget)?;
            budget.note("listing", self.count().into());
        }
        match self.count() {
            count if count > end => self.plies.push(end..count),
            _ => self.desks().clear(),
        }
        Ok(self.count() == end)
    }

    /// The number of a position, if it or an equivalent one is listed.
    pub fn node(&self, key: &[u64]) -> Option<u32> {
        let mut row = [&[0], key].concat();
        Mover::new(&self.programs, Some(&self.folding)).fold(&mut row, 0);
        self.numbering.find(&row[1..])
    }

    /// The positions that each class stands for.
    pub fn class_sizes(&self) -> Vec<u32> {
        let (mut runner, mut sizes) = (Runner::default(), Vec::new());
        let (mut rows, mut fixing) = (Vec::new(), Vec::new());
        for first in (0..self.count()).step_by(1 << 12) {
            for node in first..self.count().min(first + (1 << 12)) {
                rows.push(0);
                rows.extend(self.numbering.key(node));
            }
            runner.run(&self.folding.fixing, &rows, &mut fixing, usize::MAX);
            sizes.extend(fixing.drain(..).map(|it| self.folding.symmetries / it as u32));
            rows.clear();
        }
        sizes
    }

    /// Hands over the moves of a whole listing that is finished.
    pub fn graph(&mut self) -> Graph {
        let mut graph = Graph::new(self.plies.clone());
        for batch in std::mem::take(&mut self.batches) {
            for (_, exit, children) in nodes(&batch) {
                let is_over = children.is_empty() && exit != i16::MAX;
                graph.push(children.iter().copied(), is_over.then(|| exit.cmp(&0)));
            }
        }
        graph
    }
}

/// Sorts arcs by their parents.
fn batch(
    nodes: Range<u32>,
    exits: &[i16],
    arcs: impl Iterator<Item = (usize, u32)> + Clone,
) -> Result<Batch, TooManyMoves> {
    let mut places = vec![0_usize; nodes.len()];
    arcs.clone().for_each(|(parent, child)| places[parent] += usize::from(child < NONE - 1));
    let (mut batch, mut end) = (vec![0; 2 * nodes.len() + places.iter().sum::<usize>()], 0);
    for ((node, &exit), place) in nodes.zip(exits).zip(&mut places) {
        let count = u16::try_from(*place).map_err(|_| TooManyMoves)?;
        (batch[end], batch[end + 1]) = (node, u32::from(count) << 16 | u32::from(exit as u16));
        (*place, end) = (end + 2, end + 2 + *place);
    }
    for (parent, child) in arcs.filter(|it| it.1 < NONE - 1) {
        batch[places[parent]] = child;
        places[parent] += 1;
    }
    Ok(batch)
}

/// The number, the score and the children of each node of a batch.
pub(crate) fn nodes(mut batch: &[u32]) -> impl Iterator<Item = (u32, i16, &[u32])> {
    std::iter::from_fn(move || {
        let &[node, head] = batch.split_off(..2)?.as_array()?;
        Some((node, head as i16, batch.split_off(..head as usize >> 16)?))
    })
}
