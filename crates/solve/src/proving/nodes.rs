//! The graph that all threads share. Whole positions are kept, so no two can be confused.

use std::hash::{BuildHasher, Hash};
use std::hint::black_box;
use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicU16, AtomicU32, AtomicU64};

use foregone_core::{Game, Stop};
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::index::Index;
use super::{Advisor, Hint};

const CHUNK: usize = 1 << 12;
/// The most that the index takes for each node, which is while it grows.
const INDEX_BYTES: usize = 48;
/// A number with this bit is no node, but an outcome: its plies times 4, and 0, 1 or 2 for its sign.
const LEAF: u32 = 1 << 31;

/// That one side can force a win from a node.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Claim {
    pub(super) node: u32,
    /// 0 for the side to move, and 1 for its opponent.
    pub(super) attacker: u8,
}

impl Claim {
    /// The same side's claim after a move.
    pub(super) fn at(self, child: u32) -> Self {
        Self { node: child, attacker: 1 - self.attacker }
    }
}

/// How a claim stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Standing {
    /// Estimates of the work to prove it, and to refute it. Both are positive.
    Open([f32; 2]),
    /// It holds, within so many plies.
    Won(u32),
    /// The defender holds out, if some repetitions do.
    Trusted,
    /// The defender holds out.
    Held,
}

impl Standing {
    /// The high half is 0 for a claim that is settled.
    fn bits(self) -> u64 {
        match self {
            Self::Open([proof, refutation]) => {
                u64::from(proof.to_bits()) << 32 | u64::from(refutation.to_bits())
            }
            Self::Won(plies) => u64::from(plies) + 1,
            Self::Trusted => u64::MAX,
            Self::Held => 0,
        }
    }

    #[inline(always)]
    fn of(bits: u64) -> Self {
        match bits {
            0 => Self::Held,
            u64::MAX => Self::Trusted,
            1..=0xffff_ffff => Self::Won(bits as u32 - 1),
            _ => Self::Open([(bits >> 32) as u32, bits as u32].map(f32::from_bits)),
        }
    }
}

/// What a parent reads of its children. It is kept apart, so that more fit the cache.
#[derive(Default)]
struct Status {
    standings: [AtomicU64; 2],
    /// The threads whose line of play passes through it.
    visitors: AtomicU16,
}

struct Node<P> {
    position: P,
    children: OnceLock<Box<[u32]>>,
}

struct Chunk<P> {
    statuses: Box<[Status]>,
    nodes: Box<[OnceLock<Node<P>>]>,
}

pub(super) struct Nodes<P> {
    chunks: Vec<OnceLock<Chunk<P>>>,
    index: Index,
    count: AtomicU32,
    bytes: AtomicU64,
    bytes_each: u64,
    memory: u64,
}

impl<P: Clone + Eq + Hash> Nodes<P> {
    pub(super) fn new(heap_bytes: usize, memory: u64) -> Self {
        let bytes_each =
            (size_of::<Status>() + size_of::<OnceLock<Node<P>>>() + heap_bytes + INDEX_BYTES)
                as u64;
        let chunks = (memory / bytes_each).min(LEAF.into()) as usize / CHUNK + 1;
        Self {
            chunks: (0..chunks).map(|_| OnceLock::new()).collect(),
            index: Index::new(),
            count: 0.into(),
            bytes: 0.into(),
            bytes_each,
            memory,
        }
    }

    pub(super) fn is_half_empty(&self) -> bool {
        self.held_bytes() < self.memory / 2
    }

    fn held_bytes(&self) -> u64 {
        self.bytes.load(Relaxed) + self.len() * self.bytes_each
    }

    pub(super) fn len(&self) -> u64 {
        self.count.load(Relaxed).into()
    }

    #[inline(always)]
    fn chunk(&self, node: u32) -> &Chunk<P> {
        self.chunks[node as usize / CHUNK]
            .get()
            .unwrap_or_else(|| unreachable!("a node's chunk is made first"))
    }

    #[inline(always)]
    fn status(&self, node: u32) -> &Status {
        &self.chunk(node).statuses[node as usize % CHUNK]
    }

    #[inline(always)]
    fn node(&self, node: u32) -> &Node<P> {
        self.chunk(node).nodes[node as usize % CHUNK]
            .get()
            .unwrap_or_else(|| unreachable!("a node is made before its number is known"))
    }

    #[inline(always)]
    pub(super) fn standing(&self, Claim { node, attacker }: Claim) -> Standing {
        match node & LEAF {
            0 => Standing::of(self.status(node).standings[usize::from(attacker & 1)].load(Acquire)),
            _ if node & 3 == 2 - 2 * u32::from(attacker) => Standing::Won((node & !LEAF) / 4),
            _ => Standing::Held,
        }
    }

    /// Changes how a claim stands, unless it is settled. A win refutes the other side's claim.
    pub(super) fn set(&self, Claim { node, attacker }: Claim, standing: Standing) {
        let standings = &self.status(node).standings;
        let change = |attacker: u8, to: Standing| {
            let is_unsettled = |bits: u64| (bits >> 32 != 0).then_some(to.bits());
            let _ = standings[usize::from(attacker)].try_update(AcqRel, Acquire, is_unsettled);
        };
        change(attacker, standing);
        if matches!(standing, Standing::Won(_)) {
            change(1 - attacker, Standing::Held);
        }
    }

    #[inline(always)]
    pub(super) fn visitors(&self, node: u32) -> Option<&AtomicU16> {
        (node & LEAF == 0).then(|| &self.status(node).visitors)
    }

    /// The children of a node that has been expanded.
    pub(super) fn children(&self, node: u32) -> &[u32] {
        self.node(node).children.get().map_or(&[], |children| children)
    }

    /// Both claims on each node that has been expanded, the newest first.
    pub(super) fn expanded(&self) -> impl Iterator<Item = Claim> {
        let made = (self.len() as usize).min(self.chunks.len() * CHUNK) as u32;
        let nodes = (0..made).rev().filter(|&node| !self.children(node).is_empty());
        nodes.flat_map(|node| [0, 1].map(|attacker| Claim { node, attacker }))
    }

    /// Lets the search go on after [`Nodes::expand`] has given nothing.
    pub(super) fn grow_index(&mut self) {
        self.index.grow_for(self.len());
    }

    /// The children of a node, or none if the index must grow first.
    pub(super) fn expand<G: Game<Position = P>>(
        &self,
        game: &G,
        advisor: &impl Advisor<G>,
        node: u32,
    ) -> Result<Option<&[u32]>, Stop> {
        let Node { position, children } = self.node(node);
        if let Some(children) = children.get() {
            return Ok(Some(children));
        }
        let mut found = SmallVec::<[(u32, P); 24]>::new();
        let most = self.memory.saturating_sub(self.held_bytes()) / self.bytes_each;
        game.visit_moves(position, |chosen| {
            let child = game.play(position, &chosen);
            found.push((hash(&child), child));
            if found.len() as u64 > most {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        if found.len() as u64 > most {
            return Err(Stop::OutOfMemory);
        } else if !self.index.reserve(found.len() as u64) {
            return Ok(None);
        }
        self.bytes.fetch_add(4 * found.len() as u64 + 16, Relaxed);
        self.warm(found.iter().map(|child| child.0));
        let mut numbers = Vec::with_capacity(found.len());
        for (_, child) in found {
            numbers.push(self.insert(game, advisor, child, false)?);
        }
        Ok(Some(children.get_or_init(|| numbers.into())))
    }

    /// Reads what the look-ups of some hashes will need, so that their cache misses overlap.
    #[inline(always)]
    fn warm(&self, hashes: impl Iterator<Item = u32> + Clone) {
        black_box(hashes.clone().fold(0, |sum, hash| sum ^ self.index.touch(hash)));
        for node in hashes.filter_map(|hash| self.index.find(hash, |_| true)) {
            black_box((
                self.status(node).standings[0].load(Relaxed),
                self.node(node).children.get().is_some(),
            ));
        }
    }

    pub(super) fn find(&self, position: &P) -> Option<u32> {
        self.index.find(hash(position), |node| self.node(node).position == *position)
    }

    /// The number of a position. One whose outcome is known gets no node, unless it `is_root`.
    pub(super) fn insert<G: Game<Position = P>>(
        &self,
        game: &G,
        advisor: &impl Advisor<G>,
        position: P,
        is_root: bool,
    ) -> Result<u32, Stop> {
        if let Some(node) = self.find(&position) {
            return Ok(node);
        }
        let moves = game.count_moves(&position)?;
        let standings = match if moves == 0 {
            Hint::Known(game.ending(&position))
        } else {
            advisor.hint(&position, moves)?
        } {
            Hint::Known(outcome) => {
                let node =
                    LEAF | (outcome.plies().unwrap_or(0) * 4) | (outcome.sign() as i32 + 1) as u32;
                if !is_root {
                    return Ok(node);
                }
                [0, 1].map(|attacker| self.standing(Claim { node, attacker }))
            }
            Hint::Guess(logs) => {
                // A NaN would compare as neither better nor worse, and so hide a move.
                let work = |log: f32| if log.is_nan() { 1.0 } else { log.clamp(-10.0, 30.0).exp() };
                logs.map(|it| Standing::Open(it.map(work)))
            }
        };
        let node = self.count.fetch_add(1, Relaxed);
        let chunk = self
            .chunks
            .get(node as usize / CHUNK)
            .filter(|_| node < LEAF)
            .ok_or(Stop::OutOfMemory)?
            .get_or_init(|| Chunk {
                statuses: (0..CHUNK).map(|_| Status::default()).collect(),
                nodes: (0..CHUNK).map(|_| OnceLock::new()).collect(),
            });
        let _ =
            chunk.nodes[node as usize % CHUNK].set(Node { position, children: OnceLock::new() });
        for (slot, standing) in
            chunk.statuses[node as usize % CHUNK].standings.iter().zip(standings)
        {
            slot.store(standing.bits(), Relaxed);
        }
        let position = &self.node(node).position;
        Ok(self.index.add(hash(position), node, |other| self.node(other).position == *position))
    }
}

#[inline(always)]
fn hash(position: &impl Hash) -> u32 {
    (FxBuildHasher.hash_one(position).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32) as u32
}
