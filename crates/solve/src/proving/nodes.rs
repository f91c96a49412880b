//! The graph that all threads share. Whole positions are kept, so no two can be confused.

use std::hash::{BuildHasher, Hash};
use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU32, AtomicU64};

use foregone_core::simd::prefetch;
use foregone_core::{Bounds, Game, Outcome, Stop, Words};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::link::{Claim, Link, Standing};
use super::{Advisor, FORCING_REPLIES, Hint};
use crate::Index;

const CHUNK: usize = 1 << 11;
/// The most that the index takes for each node, which is while it grows.
const INDEX_BYTES: usize = 40;
/// With room for fewer nodes, a search would forget as fast as it learns.
const LEAST_COLLECTED: u64 = 4000;

/// A node's words start with the standing of each claim. The next has the steps that were taken
/// below it, times 2¹⁶, and the threads whose line of play passes through it.
const EFFORT: usize = 2;
/// The next has its number times 2³², and how many moves it has. A [`Link`] for each move follows.
const SHAPE: usize = 3;
const LINKS: usize = 4;

/// Each position has the place of its words.
type Chunk<P> = Box<[OnceLock<(P, u32)>]>;

/// The positions that have been searched.
pub struct Nodes<P> {
    chunks: Vec<OnceLock<Chunk<P>>>,
    words: Words,
    index: Index,
    used: Used,
    heap_bytes: usize,
    memory: u64,
}

/// Every thread writes these, so they share no cache line with what is only read.
#[derive(Default)]
#[repr(align(128))]
struct Used {
    nodes: AtomicU32,
    words: AtomicU64,
}

impl<P: Clone + Eq + Hash> Nodes<P> {
    pub(super) fn new(heap_bytes: usize, memory: u64) -> Result<Self, Stop> {
        let words = (memory / 8).min(u32::MAX.into()) as usize;
        let chunks = (memory / Self::bytes_each(heap_bytes)).min(words as u64 / LINKS as u64)
            as usize
            / CHUNK
            + 1;
        let (chunks, used) = ((0..chunks).map(|_| OnceLock::new()).collect(), Used::default());
        Ok(Self {
            chunks,
            words: Words::zeroed(words)?,
            index: Index::new()?,
            used,
            heap_bytes,
            memory,
        })
    }

    fn bytes_each(heap_bytes: usize) -> u64 {
        (size_of::<OnceLock<(P, u32)>>() + heap_bytes + INDEX_BYTES) as u64
    }

    pub(super) fn is_half_empty(&self) -> bool {
        self.held_bytes() < self.memory / 2
    }

    fn held_bytes(&self) -> u64 {
        8 * self.used.words.load(Relaxed) + self.count() * Self::bytes_each(self.heap_bytes)
    }

    /// How many there are.
    pub fn count(&self) -> u64 {
        self.used.nodes.load(Relaxed).into()
    }

    #[inline(always)]
    fn head(&self, place: u32) -> &[AtomicU64] {
        &self.words[place as usize..][..LINKS]
    }

    #[inline(always)]
    fn numbered(&self, number: u32) -> Option<&(P, u32)> {
        self.chunks.get(number as usize / CHUNK)?.get()?[number as usize % CHUNK].get()
    }

    /// Every node, the oldest first.
    pub fn all(&self) -> impl DoubleEndedIterator<Item = (&P, Link)> {
        (0..self.count() as u32)
            .filter_map(|it| self.numbered(it))
            .map(|it| (&it.0, Link::to_node(it.1)))
    }

    /// A node's number, which is below the count.
    #[inline(always)]
    pub fn number(&self, node: Link) -> Option<u32> {
        Some((self.head(node.place()?)[SHAPE].load(Relaxed) >> 32) as u32)
    }

    /// A node's position.
    #[inline(always)]
    pub fn position(&self, node: Link) -> Option<&P> {
        Some(&self.numbered(self.number(node)?)?.0)
    }

    /// How a claim stands.
    #[inline(always)]
    pub fn standing(&self, Claim { node, attacker }: Claim) -> Standing {
        match node.place() {
            Some(place) => Standing::of(self.head(place)[usize::from(attacker & 1)].load(Acquire)),
            None => node.standing(attacker),
        }
    }

    /// What has been proved of a position. A win's plies are those of its proof, so they fall along it.
    pub fn bounds(&self, node: Link) -> Bounds {
        let [least, most] = match [0, 1].map(|attacker| self.standing(Claim { node, attacker })) {
            [Standing::Won(plies), _] => [Outcome::Win(plies), Outcome::Win(plies.min(1))],
            [_, Standing::Won(plies)] => [Outcome::Loss(0), Outcome::Loss(plies)],
            [mover, opponent] => [
                if opponent == Standing::Held { Outcome::Draw } else { Outcome::Loss(0) },
                if mover == Standing::Held { Outcome::Draw } else { Outcome::Win(0) },
            ],
        };
        Bounds::new(least, most)
    }

    /// Changes how a claim on a node stands, unless it is settled. A win refutes the other side's claim.
    pub(super) fn set(&self, Claim { node, attacker }: Claim, standing: Standing) {
        let Some(standings) = node.place().map(|it| self.head(it)) else { return };
        let change = |attacker: u8, to: Standing| {
            let is_unsettled = |bits: u64| (bits >> 32 != 0).then_some(to.bits());
            let _ = standings[usize::from(attacker)].try_update(AcqRel, Acquire, is_unsettled);
        };
        change(attacker, standing);
        if matches!(standing, Standing::Won(_)) {
            change(1 - attacker, Standing::Held);
        }
    }

    /// The threads whose line of play passes through a node.
    #[inline(always)]
    pub(super) fn visitors(&self, node: Link) -> u16 {
        node.place().map_or(0, |it| self.head(it)[EFFORT].load(Relaxed) as u16)
    }

    /// The steps that were taken at a node and below it.
    pub fn effort(&self, node: Link) -> u64 {
        node.place().map_or(0, |it| self.head(it)[EFFORT].load(Relaxed) >> 16)
    }

    /// Notes that a thread has come to a node, or with some steps that it has left.
    #[inline(always)]
    pub(super) fn pass(&self, node: Link, steps: Option<u64>) {
        let change = steps.map_or(1, |it| (it << 16).wrapping_sub(1));
        node.place().map(|it| self.head(it)[EFFORT].fetch_add(change, Relaxed));
    }

    #[inline(always)]
    fn links(&self, node: Link) -> &[AtomicU64] {
        let of = |place: u32| {
            &self.words[place as usize + LINKS..]
                [..self.head(place)[SHAPE].load(Relaxed) as u32 as usize]
        };
        node.place().map_or(&[], of)
    }

    /// What a node knows of each move, in the order in which the game gives them.
    #[inline(always)]
    pub fn children(&self, node: Link) -> impl ExactSizeIterator<Item = Link> + Clone {
        self.links(node).iter().map(|it| Link(it.load(Acquire)))
    }

    /// Lets the search go on after [`Nodes::follow`] has given nothing.
    pub(super) fn grow_index(&mut self) -> Result<(), Stop> {
        self.index.grow_for(self.count())
    }

    /// Looks at a node's moves, the forcing ones first. Unless it `is_thorough`, it stops at one that
    /// settles the claim.
    #[inline]
    pub(super) fn look<G: Game<Position = P>>(
        &self,
        (game, advisor): (&G, &impl Advisor<G>),
        claim: Claim,
        is_thorough: bool,
    ) -> Result<(), Stop> {
        let has_unseen = self.children(claim.node).any(|it| it == Link::UNSEEN);
        let Some(position) = has_unseen.then(|| self.position(claim.node)).flatten() else {
            return Ok(());
        };
        let (mut unseen, mut links) = (SmallVec::<[_; 24]>::new(), self.links(claim.node).iter());
        game.visit_children(position, |child| {
            if let Some(slot) = links.next().filter(|it| it.load(Relaxed) == Link::UNSEEN.0) {
                let hash = hash(&child);
                self.index.prefetch(hash);
                unseen.push((slot, hash, child, 0));
            }
        })?;
        let settles = |slot: &AtomicU64, child: Link| {
            let _ = slot.compare_exchange(Link::UNSEEN.0, child.0, Release, Relaxed);
            let standing = self.standing(claim.at(child));
            !is_thorough
                && if claim.attacker == 0 {
                    matches!(standing, Standing::Won(_))
                } else {
                    standing == Standing::Held
                }
        };
        // All that the look-ups will read is sent for first, so that their cache misses overlap.
        for (_, _, child, replies) in &mut unseen {
            *replies = game.count_moves(child)?;
        }
        for place in unseen.iter().filter_map(|it| self.index.find(it.1, |_| true)) {
            prefetch(&self.head(place)[SHAPE]);
        }
        for (slot, hash, child, _) in &unseen {
            if self.find_by(*hash, child).is_some_and(|it| settles(slot, it)) {
                return Ok(());
            }
        }
        for is_forcing in [true, false] {
            for &(slot, _, ref child, replies) in
                unseen.iter().filter(|it| (it.3 <= FORCING_REPLIES as u64) == is_forcing)
            {
                if slot.load(Relaxed) == Link::UNSEEN.0
                    && settles(slot, Link::of(Hint::among(game, advisor, child, replies)?))
                {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    /// The node after a move that has been looked at, and whether it is new. There is none if the
    /// index must grow first.
    #[inline]
    pub(super) fn follow<G: Game<Position = P>>(
        &self,
        game: &G,
        node: Link,
        at: usize,
    ) -> Result<Option<(Link, bool)>, Stop> {
        let (slot, mut child, mut places) = (&self.links(node)[at], None, 0..at);
        let link = Link(slot.load(Acquire));
        let Some(position) = self.position(node).filter(|_| link.place().is_none()) else {
            return Ok(Some((link, false)));
        };
        game.visit_moves(position, |chosen| {
            child = places.next().is_none().then(|| game.play(position, &chosen));
            if child.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        let found = self.insert(
            game,
            child.ok_or_else(|| {
                Stop::undecided("the game gave a position other moves than before")
            })?,
            link,
        )?;
        found.iter().for_each(|it| slot.store(it.0.0, Release));
        Ok(found)
    }

    /// The node of a position, if it has one.
    pub fn find(&self, position: &P) -> Option<Link> {
        self.find_by(hash(position), position)
    }

    #[inline(always)]
    fn find_by(&self, hash: u32, position: &P) -> Option<Link> {
        self.index
            .find(hash, |place| self.position(Link::to_node(place)) == Some(position))
            .map(Link::to_node)
    }

    /// As [`Nodes::follow`], for a position and what is known of it.
    pub(super) fn insert<G: Game<Position = P>>(
        &self,
        game: &G,
        position: P,
        known: Link,
    ) -> Result<Option<(Link, bool)>, Stop> {
        if let Some(node) = self.find(&position) {
            return Ok(Some((node, false)));
        } else if !self.index.has_room(self.count()) {
            return Ok(None);
        }
        let (moves, [own, other]) =
            (game.count_moves(&position)?, [0, 1].map(|it| known.standing(it).bits()));
        // A node's children are held at once while they are looked at.
        if self.held_bytes().saturating_add(moves.saturating_mul(Self::bytes_each(self.heap_bytes)))
            > self.memory
        {
            return Err(Stop::OutOfMemory);
        }
        self.add(position, [own, other, 0], moves).map(Some)
    }

    fn add(&self, position: P, status: [u64; SHAPE], moves: u64) -> Result<(Link, bool), Stop> {
        let place = self.used.words.fetch_add(LINKS as u64 + moves, Relaxed);
        let place = (place + LINKS as u64 + moves <= self.words.len() as u64)
            .then_some(place as u32)
            .ok_or(Stop::OutOfMemory)?;
        let number = self.used.nodes.fetch_add(1, Relaxed);
        let chunk = self.chunks.get(number as usize / CHUNK).ok_or(Stop::OutOfMemory)?;
        let slot = &chunk.get_or_init(|| (0..CHUNK).map(|_| OnceLock::new()).collect())
            [number as usize % CHUNK];
        let words = status.into_iter().chain([u64::from(number) << 32 | moves]);
        self.head(place).iter().zip(words).for_each(|(slot, word)| slot.store(word, Relaxed));
        let (position, _) = slot.get_or_init(|| (position, place));
        let kept = self.index.add(hash(position), place, |other| {
            self.position(Link::to_node(other)) == Some(position)
        });
        Ok((Link::to_node(kept), kept == place))
    }

    /// Forgets the moves of the nodes that took least effort, so that at most a third of all are
    /// left. What is proved of those stays. No claim may be on trust. It gives the new `root`.
    pub(super) fn collect(&mut self, root: Link) -> Result<Link, Stop> {
        let rank = |node: Link| match [0, 1].map(|attacker| self.standing(Claim { node, attacker }))
        {
            _ if node == root => u64::BITS,
            [Standing::Open(_), Standing::Open(_)] => (self.effort(node) + 1).ilog2(),
            // The search seldom returns to it, so its moves serve only a line or a certificate.
            _ => (self.effort(node) / 4 + 1).ilog2(),
        } as usize;
        let nodes_below = |node| self.children(node).filter_map(|it| self.number(it));
        let (mut sizes, mut room) = ([0; u64::BITS as usize + 1], self.count() as usize / 3);
        self.all().for_each(|(_, node)| sizes[rank(node)] += nodes_below(node).count().max(1));
        let dropped = sizes
            .iter()
            .rposition(|&size| room.checked_sub(size).map(|left| room = left).is_none());
        if self.count() < LEAST_COLLECTED || dropped == Some(sizes.len() - 1) {
            return Err(Stop::OutOfMemory);
        }
        let whole =
            Vec::from_iter(self.all().map(|it| it.1).filter(|&it| Some(rank(it)) > dropped));
        let mut new = Self::new(self.heap_bytes, self.memory)?;
        let copy = |new: &mut Self, node: Link| {
            let Some((position, place)) = self.position(node).zip(node.place()) else {
                return Ok(node);
            };
            new.grow_index()?;
            let status = std::array::from_fn(|at| self.head(place)[at].load(Relaxed));
            new.find(position).map_or_else(
                || {
                    Ok::<_, Stop>(
                        new.add(position.clone(), status, self.links(node).len() as u64)?.0,
                    )
                },
                Ok,
            )
        };
        for node in whole {
            let parent = copy(&mut new, node)?;
            for (at, child) in self.children(node).enumerate() {
                let child = copy(&mut new, child)?;
                new.links(parent)[at].store(child.0, Relaxed);
            }
        }
        let root = copy(&mut new, root)?;
        *self = new;
        Ok(root)
    }
}

#[inline(always)]
fn hash(position: &impl Hash) -> u32 {
    (FxBuildHasher.hash_one(position).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}
