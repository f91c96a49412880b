//! The graph that all threads share. Whole positions are kept, so no two can be confused.

use std::hash::{BuildHasher, Hash};
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicU16, AtomicU32, AtomicU64};
use std::sync::{Mutex, OnceLock, PoisonError};

use foregone_core::{Game, Halt};
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::{Advisor, Hint};

const CHUNK: usize = 1 << 12;
const SHARDS: usize = 256;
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
    /// Each node's number, with half of its position's hash.
    index: Vec<Mutex<HashTable<(u32, u32)>>>,
    count: AtomicU32,
    bytes: AtomicU64,
    bytes_each: u64,
    memory: u64,
}

impl<P: Clone + Eq + Hash> Nodes<P> {
    pub(super) fn new(heap_bytes: usize, memory: u64) -> Self {
        let bytes_each =
            (size_of::<Status>() + size_of::<OnceLock<Node<P>>>() + heap_bytes + 32) as u64;
        let chunks = (memory / bytes_each).min(LEAF.into()) as usize / CHUNK + 1;
        let (chunks, index) =
            ((0..chunks).map(|_| OnceLock::new()), (0..SHARDS).map(|_| Mutex::default()));
        Self {
            chunks: chunks.collect(),
            index: index.collect(),
            count: 0.into(),
            bytes: 0.into(),
            bytes_each,
            memory,
        }
    }

    pub(super) fn has_room(&self) -> bool {
        self.bytes.load(Relaxed) + self.len() * self.bytes_each < self.memory / 2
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

    pub(super) fn expand<G: Game<Position = P>>(
        &self,
        game: &G,
        advisor: &impl Advisor<G>,
        node: u32,
    ) -> Result<&[u32], Halt> {
        let Node { position, children } = self.node(node);
        if let Some(children) = children.get() {
            return Ok(children);
        }
        let (mut found, mut halt) = (smallvec::SmallVec::<[u32; 32]>::new(), None);
        game.visit_moves(position, |chosen| {
            match self.insert(game, advisor, game.play(position, &chosen), false) {
                Ok(child) => {
                    let _: () = found.push(child);
                    std::ops::ControlFlow::Continue(())
                }
                Err(stopped) => {
                    let _: () = halt = Some(stopped);
                    std::ops::ControlFlow::Break(())
                }
            }
        })?;
        let bytes = found.len() as u64 * (self.bytes_each / 2 + 4);
        if self.bytes.fetch_add(4 * found.len() as u64 + 16, Relaxed)
            + bytes
            + self.len() * self.bytes_each
            > self.memory
        {
            return Err(Halt::OutOfMemory);
        }
        halt.map_or_else(|| Ok(&**children.get_or_init(|| found[..].into())), Err)
    }

    /// A position's shard, and the half of its hash that the shard keeps.
    fn place(&self, position: &P) -> (std::sync::MutexGuard<'_, HashTable<(u32, u32)>>, u32) {
        let hash = FxBuildHasher.hash_one(position).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        (
            self.index[(hash >> 24) as usize % SHARDS]
                .lock()
                .unwrap_or_else(PoisonError::into_inner),
            (hash >> 32) as u32,
        )
    }

    fn look_up(&self, shard: &HashTable<(u32, u32)>, half: u32, position: &P) -> Option<u32> {
        shard
            .find(spread(half), |it| it.1 == half && self.node(it.0).position == *position)
            .map(|it| it.0)
    }

    pub(super) fn find(&self, position: &P) -> Option<u32> {
        let (shard, half) = self.place(position);
        self.look_up(&shard, half, position)
    }

    /// The number of a position. One whose outcome is known gets no node, unless it `is_root`.
    pub(super) fn insert<G: Game<Position = P>>(
        &self,
        game: &G,
        advisor: &impl Advisor<G>,
        position: P,
        is_root: bool,
    ) -> Result<u32, Halt> {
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
                logs.map(|it| Standing::Open(it.map(|log| log.clamp(-10.0, 30.0).exp())))
            }
        };
        let (mut shard, half) = self.place(&position);
        if let Some(node) = self.look_up(&shard, half, &position) {
            return Ok(node);
        }
        let node = self.count.fetch_add(1, Relaxed);
        let chunk = self
            .chunks
            .get(node as usize / CHUNK)
            .filter(|_| node < LEAF)
            .ok_or(Halt::OutOfMemory)?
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
        shard.insert_unique(spread(half), (node, half), |it| spread(it.1));
        Ok(node)
    }
}

fn spread(half: u32) -> u64 {
    u64::from(half) << 32 | u64::from(half)
}
