//! Looks up where the captures of one army lead, against a whole block of victims.

use std::ops::Range;
use std::sync::Arc;

use foregone_core::bits::{Bits, Row};
use foregone_core::simd::prefetch;
use foregone_core::{Arrange, Stop};
use rustc_hash::FxHashMap;

use super::party::Party;
use super::remainders::Remainders;
use super::routes::{Route, Routes, Search, Squares};
use super::shelf::{Shelves, Strips};
use crate::army::{Army, Lifted, bit};
use crate::block::Block;

/// What some captures lead to.
#[derive(Clone, Copy, Default)]
struct Found {
    /// The victims against which there is one.
    exists: Row,
    /// The two planes of the positions after them, joined.
    planes: [Row; 2],
}

pub(super) struct Hunt<'a> {
    party: &'a Party<'a>,
    search: Search<'a>,
    /// The routes of a man and of a king on each square, once they have been found.
    known: Vec<[Option<Range<u32>>; 2]>,
    /// For each rank, and the ranks from the lowest.
    found: Vec<Found>,
    order: Vec<usize>,
    sources: Sources<'a>,
}

/// The sheets of smaller tables that are in use.
struct Sources<'a> {
    shelves: &'a Shelves<'a>,
    blocks: &'a [(usize, u32)],
    /// For each block that a captor ends in, the first of a slot for each of `blocks`.
    firsts: FxHashMap<(usize, u32), usize>,
    last: ((usize, u32), usize),
    slots: Vec<Option<Arc<Strips>>>,
}

impl Sources<'_> {
    const NONE: ((usize, u32), usize) = ((usize::MAX, 0), 0);

    #[inline(always)]
    fn first(&mut self, captors: (usize, u32)) -> usize {
        if self.last.0 != captors {
            let first = self.firsts.get(&captors).copied().unwrap_or_else(|| self.add(captors));
            self.last = (captors, first);
        }
        self.last.1
    }

    #[cold]
    fn add(&mut self, captors: (usize, u32)) -> usize {
        let first = self.slots.len();
        self.firsts.insert(captors, first);
        self.slots.resize(first + self.blocks.len(), None);
        first
    }
}

impl<'a> Hunt<'a> {
    pub(super) fn new(
        [party, prey]: [&'a Party<'a>; 2],
        victims: &'a (Block, Remainders),
        shelves: &'a Shelves<'a>,
    ) -> Self {
        let (geometry, blocks) = (party.geometry, &victims.1.sources);
        let squares =
            if u32::from(geometry.edge) <= Squares::BITS { geometry.edge.into() } else { 0 };
        Self {
            party,
            search: Search::new(
                (geometry, party.armies.side),
                victims,
                prey.armies.men + prey.armies.kings,
            ),
            known: vec![Default::default(); squares],
            found: Vec::new(),
            order: Vec::new(),
            sources: Sources {
                shelves,
                blocks,
                firsts: FxHashMap::default(),
                last: Sources::NONE,
                slots: Vec::new(),
            },
        }
    }

    /// Lets the cache evict the sheets that have been read so far.
    pub(super) fn release(&mut self) {
        self.sources.firsts.clear();
        self.sources.slots.clear();
        self.sources.last = Sources::NONE;
    }

    /// Searches for the routes of a piece.
    #[cold]
    fn find(&mut self, army: &Army, from: u16, is_king: bool) -> Range<u32> {
        let routes = match self.known.get_mut(usize::from(from)) {
            Some(known) => {
                known[usize::from(is_king)].insert(self.search.run(from, is_king)).clone()
            }
            None => {
                let Routes { routes, victims, sequels, segments, .. } = &mut self.search.found;
                routes.clear();
                victims.clear();
                sequels.clear();
                segments.clear();
                self.search.barred.mark(army.squares(), true);
                self.search.barred.mark(&[from], false);
                let routes = self.search.run(from, is_king);
                self.search.barred.mark(army.squares(), false);
                routes
            }
        };
        let ranks = &self.search.found.ranks;
        if self.found.len() < ranks.len() {
            self.found.resize(ranks.len(), Found::default());
            self.order = Vec::from_iter(0..ranks.len());
            self.order.arrange_by(|&it| ranks[it]);
        }
        routes
    }

    /// The victims that an army must capture, and the two planes of where it can, joined. They
    /// mean nothing against a victim that shares its squares.
    #[inline(always)]
    pub(super) fn run<B: Bits>(&mut self, army: &Army) -> Result<[B; 3], Stop> {
        let all = if self.known.is_empty() { 0 } else { army.bits() };
        for (piece, (from, by_king)) in army.pieces().enumerate() {
            let known =
                self.known.get(usize::from(from)).and_then(|it| it[usize::from(by_king)].clone());
            let routes = known.unwrap_or_else(|| self.find(army, from, by_king));
            if !routes.is_empty() {
                self.follow::<B>(
                    routes,
                    Lifted::new(self.party.geometry, army, piece),
                    by_king,
                    all & !bit(from),
                )?;
            }
        }
        let [mut exists, mut loses, mut no_win] = [B::splat(0); 3];
        for &rank in &self.order {
            // A capture is legal only where there is none of a higher rank.
            let higher = std::mem::take(&mut self.found[rank]);
            let beaten = B::load(&higher.exists);
            (exists, loses) = (exists | beaten, loses & !beaten | B::load(&higher.planes[0]));
            no_win = no_win & !beaten | B::load(&higher.planes[1]);
        }
        Ok([exists, loses, no_win])
    }

    /// Adds the values after some routes, but for those that cross the captor's `others`.
    #[inline(always)]
    fn follow<B: Bits>(
        &mut self,
        routes: Range<u32>,
        lifted: Lifted,
        by_king: bool,
        others: Squares,
    ) -> Result<(), Stop> {
        let (all, party, sources) = (&self.search.found, self.party, &mut self.sources);
        let (mut end, mut captors, mut row, mut first) = (None, (0, 0), 0, 0);
        for route in &all.routes[routes.start as usize..routes.end as usize] {
            if route.crossed & others != 0 {
                continue;
            }
            let unblocked;
            let among = match route.sequels_cross & others {
                0 => &all.victims[route.victims as usize],
                _ => {
                    unblocked = all.victims_despite::<B>(route, others);
                    &unblocked
                }
            };
            let found = &mut self.found[usize::from(route.rank)];
            found.exists = (B::load(&found.exists) | B::load(among)).row();
            let Some(segments) = &route.segments else {
                for plane in &mut found.planes {
                    *plane = (B::load(plane) | B::load(among)).row();
                }
                continue;
            };
            if end != Some((route.to, route.is_king)) {
                let crowned = usize::from(route.is_king && !by_king);
                let index = party.captors[crowned].index_after(
                    party.geometry,
                    &lifted,
                    route.to,
                    route.is_king,
                );
                (end, captors, row) = (
                    Some((route.to, route.is_king)),
                    (crowned, index / Row::BITS as u32),
                    index as usize % Row::BITS,
                );
                first = sources.first(captors);
            }
            for segment in &all.segments[segments.start as usize..segments.end as usize] {
                let strips = match &mut sources.slots[first + segment.source as usize] {
                    Some(strips) => strips,
                    slot => {
                        let (kind, movers) = sources.blocks[segment.source as usize];
                        slot.insert(sources.shelves.strips(
                            party.captures[captors.0][kind],
                            captors.1,
                            movers,
                        )?)
                    }
                };
                let (word, strip) = (
                    usize::from(segment.word & 7),
                    &strips.0[usize::from(segment.remainder_word & 7)],
                );
                // The armies that follow mostly lead to the rows that follow.
                prefetch(&strip[(row + 8) % Row::BITS]);
                let stored = strip[row];
                for (plane, stored) in found.planes.iter_mut().zip(stored) {
                    plane.0[word] |=
                        B::deposit(B::extract(stored, segment.remainders), segment.armies)
                            & among.0[word];
                }
            }
        }
        Ok(())
    }
}

impl Routes {
    /// The victims against which a route is a whole capture, when some sequels may be blocked.
    #[inline(always)]
    fn victims_despite<B: Bits>(&self, route: &Route, others: Squares) -> Row {
        let mut among = B::load(&self.victims[route.victims as usize + 1]);
        for &(crossed, victims) in
            &self.sequels[route.sequels.start as usize..route.sequels.end as usize]
        {
            let is_open = B::splat(0_u64.wrapping_sub((crossed & others == 0).into()));
            among = among & !(B::load(&self.victims[victims as usize]) & is_open);
        }
        among.row()
    }
}
