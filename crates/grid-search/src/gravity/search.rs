//! Asks whether a position reaches a score. A result that does is a lower bound, and one that does
//! not is an upper bound.

use foregone_core::simd::Vector;
use foregone_core::{Stop, Word};
use foregone_solve::search::Poll;

use super::layout::Layout;
use super::memory::{Known, Memory};

pub(super) const MOST_COLUMNS: usize = 15;
const NODES_PER_POLL: u64 = 1 << 14;

/// A position, with the empty cells that would complete a line for each side.
#[derive(Clone, Copy, Default)]
pub(super) struct Node<W> {
    own: W,
    filled: W,
    own_threats: W,
    other_threats: W,
    pub(super) empty: i32,
}

impl<W: Word> Node<W> {
    pub(super) fn new(layout: &impl Layout<Word = W>, own: W, other: W) -> Self {
        let free = layout.frame().cells & !(own | other);
        let [own_threats, other_threats] = [own, other].map(|pieces| layout.threats(pieces) & free);
        Self { own, filled: own | other, own_threats, other_threats, empty: free.count() as i32 }
    }

    #[inline(always)]
    fn playable(&self, layout: &impl Layout<Word = W>) -> W {
        (self.filled + layout.frame().bottom_row) & layout.frame().cells
    }

    pub(super) fn wins_at_once(&self, layout: &impl Layout<Word = W>) -> bool {
        (self.playable(layout) & self.own_threats).any()
    }

    /// The moves after which the opponent cannot win at once.
    #[inline(always)]
    fn safe_moves(&self, layout: &impl Layout<Word = W>) -> W {
        let playable = self.playable(layout);
        let forced = playable & self.other_threats;
        let moves =
            if forced.any() { forced.when(!forced.without_lowest().any()) } else { playable };
        moves & !(self.other_threats >> 1)
    }

    #[inline(always)]
    fn after(&self, layout: &impl Layout<Word = W>, cell: W) -> Self {
        let filled = self.filled | cell;
        Self {
            own: self.own ^ self.filled,
            filled,
            own_threats: self.other_threats & !cell,
            other_threats: layout.threats(self.own | cell) & layout.frame().cells & !filled,
            empty: self.empty - 1,
        }
    }

    /// The score of a win with the mover's next piece but `later`, or a draw if it has none.
    #[inline(always)]
    fn win(&self, later: i32) -> i32 {
        ((self.empty + 1) / 2 - later).max(0)
    }

    /// The same for a loss to the opponent's.
    #[inline(always)]
    fn loss(&self, later: i32) -> i32 {
        -(self.empty / 2 - later).max(0)
    }

    /// The most that the mover can score if the opponent only ever answers it.
    ///
    /// Pair the empty cells of each column from the top. The opponent answers the lower of a pair
    /// with the upper. The odd cells that are left over are playable now, and pair with each other.
    /// No cell above a threat that the opponent is sure to get will ever be filled.
    #[inline(always)]
    fn against_pairing(&self, layout: &impl Layout<Word = W>) -> i32 {
        let free = layout.frame().cells & !self.filled;
        let answers = free & layout.frame().upper_rows & !self.playable(layout);
        let stops = answers & self.other_threats;
        let open = free & below_lowest(layout, stops);
        if layout.has_line(self.own | open & !answers) {
            self.win(0)
        } else if stops.any() {
            // It is lost once every other open cell is filled.
            let columns = (stops & open << 1).count() as i32;
            self.loss((open.count() as i32 - columns) / 2)
        } else {
            -i32::from(layout.has_line((self.own ^ self.filled) | answers))
        }
    }
}

/// In each column, the bits below the lowest of `marks`, or all its cells if it has none.
#[inline(always)]
fn below_lowest<L: Layout>(layout: &L, marks: L::Word) -> L::Word {
    let unmarked = layout.frame().cells & !marks;
    unmarked & !(unmarked + layout.frame().bottom_row)
}

/// A move that is waiting to be searched.
#[derive(Clone, Copy, Default)]
struct Child<W> {
    cell: W,
    threats: W,
    mixed: W,
}

pub(super) struct Search<'a, L: Layout> {
    layout: &'a L,
    memory: &'a mut Memory<L::Word>,
    poll: Poll<'a>,
    nodes: u64,
}

impl<'a, L: Layout> Search<'a, L> {
    pub(super) fn new(layout: &'a L, memory: &'a mut Memory<L::Word>, poll: Poll<'a>) -> Self {
        Self { layout, memory, poll, nodes: 0 }
    }

    /// The mover must have a move, and no win at once.
    pub(super) fn run<V: Vector>(mut self, node: Node<L::Word>, needed: i32) -> Result<i32, Stop> {
        let score = self.test::<V>(&node, needed)?;
        self.memory.grow();
        // The answer is in hand, so it no longer matters whether to go on.
        let _ = (self.poll)(self.nodes % NODES_PER_POLL);
        Ok(score)
    }

    #[inline(always)]
    fn mixed(&self, node: &Node<L::Word>) -> L::Word {
        let (layout, frame, key) = (self.layout, self.layout.frame(), node.own + node.filled);
        // Late in a game, a position's mirror image is hardly ever met.
        let is_early = 3 * node.empty > 2 * (frame.width * frame.height) as i32;
        self.memory.mixed(if is_early && frame.has_mirror {
            key.min(layout.mirrored(key))
        } else {
            key
        })
    }

    /// Settles what needs no table, and follows forced moves.
    #[inline(always)]
    fn test<V: Vector>(&mut self, node: &Node<L::Word>, needed: i32) -> Result<i32, Stop> {
        let layout = self.layout;
        let (mut node, mut needed, mut sign) = (*node, needed, 1);
        let score = loop {
            let moves = node.safe_moves(layout);
            if !moves.any() {
                break node.loss(0);
            }
            let (least, mut most) = (node.loss(1), node.win(1));
            if node.empty % 2 == 0 {
                most = most.min(node.against_pairing(layout));
            }
            if least >= needed {
                break least;
            } else if most < needed {
                break most;
            } else if moves.without_lowest().any() {
                break self.branch::<V>(&node, moves, needed, [least, most])?;
            }
            (node, needed, sign) = (node.after(layout, moves), 1 - needed, -sign);
        };
        Ok(sign * score)
    }

    #[inline(never)]
    fn branch<V: Vector>(
        &mut self,
        node: &Node<L::Word>,
        moves: L::Word,
        needed: i32,
        window: [i32; 2],
    ) -> Result<i32, Stop> {
        V::enable(
            #[inline(always)]
            || self.try_moves::<V>(node, moves, needed, window),
        )
    }

    #[inline(always)]
    fn try_moves<V: Vector>(
        &mut self,
        node: &Node<L::Word>,
        moves: L::Word,
        needed: i32,
        [least, most]: [i32; 2],
    ) -> Result<i32, Stop> {
        let (layout, mixed) = (self.layout, self.mixed(node));
        let known = self.memory.get(mixed);
        let (least, most) = (least.max(known.least()), most.min(known.most()));
        if least >= needed {
            return Ok(least);
        } else if most < needed {
            return Ok(most);
        }
        let before = self.nodes;
        self.nodes += 1;
        if self.nodes.is_multiple_of(NODES_PER_POLL) {
            (self.poll)(NODES_PER_POLL)?;
            self.memory.grow();
        }

        let column_of = |cell: L::Word| cell.lowest() / (layout.frame().height + 1) + 1;
        let (mut children, mut order) =
            ([Child::default(); MOST_COLUMNS + 1], [0_u32; MOST_COLUMNS + 1]);
        let (mut count, mut best) = (0, node.loss(0));
        for bit in moves.places() {
            let cell = L::Word::bit(bit);
            let child = node.after(layout, cell);
            let replies = child.safe_moves(layout);
            if !replies.any() {
                return Ok(node.win(1));
            }
            if child.empty % 2 == 0 {
                let sure = -child.against_pairing(layout);
                if sure >= needed {
                    return Ok(sure);
                }
            }
            let mixed = self.mixed(&child);
            self.memory.prefetch(mixed);
            let useful = child.other_threats & !(child.own_threats << 1);
            let merit = 16 * useful.count()
                + layout.merit(bit)
                + 1024 * u32::from(column_of(cell) == known.column());
            children[count % 16] = Child { cell, threats: child.other_threats, mixed };
            order[count % 16] = merit << 4 | count as u32;
            count += 1;
        }
        if node.win(2) < needed {
            return Ok(node.win(2));
        }

        let mut kept = 0;
        for at in 0..count {
            let reply = self.memory.get(children[at % 16].mixed);
            if -reply.most() >= needed {
                return Ok(-reply.most());
            }
            let is_refuted = -reply.least() < needed;
            best = if is_refuted { best.max(-reply.least()) } else { best };
            order[kept % 16] = order[at % 16];
            kept += usize::from(!is_refuted);
        }

        while kept > 0 {
            let top = (0..kept).max_by_key(|&at| order[at % 16]).unwrap_or(0);
            let Child { cell, threats, .. } = children[order[top % 16] as usize % 16];
            kept -= 1;
            order[top % 16] = order[kept % 16];
            let child = Node {
                own: node.own ^ node.filled,
                filled: node.filled | cell,
                own_threats: node.other_threats & !cell,
                other_threats: threats,
                empty: node.empty - 1,
            };
            let score = -self.test::<V>(&child, 1 - needed)?;
            if score >= needed {
                self.memory
                    .put(mixed, Known::new([score, most], column_of(cell), self.nodes - before));
                return Ok(score);
            }
            best = best.max(score);
        }
        self.memory.put(mixed, Known::new([least, best], known.column(), self.nodes - before));
        Ok(best)
    }
}
