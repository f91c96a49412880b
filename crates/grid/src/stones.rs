//! A line game whose positions are their keys, for counting and solving a ply at a time.
//!
//! A move adds one bit to the key, and a symmetry permutes the bits. So the images of all children
//! come from one image of their parent.

use std::collections::BTreeMap;

use foregone_core::{Layered, Outcome, Word};

use crate::game::{Plain, Position};
use crate::key::Keys;

/// Lines of one shape: each is a bit of `starts`, and the bits at some offsets from it.
#[derive(Clone, Debug)]
pub struct Shape<W> {
    /// Where such a line can start.
    pub starts: W,
    /// How far each of its cells is from there.
    pub offsets: Vec<u32>,
}

/// A game's lines by shape, in the bits of its keys. A rectangle has four shapes.
pub fn shapes<W: Word>(game: &Plain, keys: &Keys) -> Vec<Shape<W>> {
    let mut starts = BTreeMap::new();
    for line in &game.rules.lines {
        let offsets: Vec<_> =
            line[1..].iter().map(|&cell| keys.bit(cell) - keys.bit(line[0])).collect();
        *starts.entry(offsets).or_insert(W::EMPTY) |= W::bit(keys.bit(line[0]));
    }
    starts.into_iter().map(|(offsets, starts)| Shape { starts, offsets }).collect()
}

/// Four shapes side by side, so that one vector tests them all.
struct Quartet {
    starts: [u64; 4],
    /// A shape that has run out of offsets has 0.
    offsets: Vec<[u64; 4]>,
}

impl Quartet {
    fn new(shapes: &[Shape<u64>]) -> Self {
        let longest = shapes.iter().map(|shape| shape.offsets.len()).max().unwrap_or(0);
        let offset = |lane: usize, at: usize| shapes.get(lane)?.offsets.get(at).copied();
        let offsets = |at| std::array::from_fn(|lane| offset(lane, at).map_or(0, u64::from));
        Self {
            starts: std::array::from_fn(|lane| shapes.get(lane).map_or(0, |shape| shape.starts)),
            offsets: (0..longest).map(offsets).collect(),
        }
    }

    #[inline(always)]
    fn has_line(&self, pieces: u64) -> bool {
        let mut made = self.starts.map(|starts| starts & pieces);
        for offsets in &self.offsets {
            for lane in 0..4 {
                made[lane] &= pieces >> (offsets[lane] % 64);
            }
        }
        made != [0; 4]
    }
}

/// Where a symmetry takes each bit, and each value of each byte.
struct Permutation {
    bits: [u64; 64],
    bytes: Vec<[u64; 256]>,
}

impl Permutation {
    fn new(bits: [u64; 64], used: u32) -> Self {
        let byte = |at: u32| {
            std::array::from_fn(|value| {
                (value as u64).places().map(|bit| bits[(8 * at + bit) as usize]).sum()
            })
        };
        Self { bits, bytes: (0..used.div_ceil(8)).map(byte).collect() }
    }

    #[inline(always)]
    fn image(&self, key: u64) -> u64 {
        self.bytes
            .iter()
            .zip(key.to_le_bytes())
            .fold(0, |image, (table, byte)| image | table[usize::from(byte)])
    }
}

/// A line game from one root.
pub struct Stones {
    root: u64,
    root_mover: usize,
    /// The bits of the first side's cells.
    cells: u64,
    /// Without gravity, how far above those the second side's are.
    second_shift: u32,
    /// With gravity, for steps of 1, 2, 4… the bits whose column has a bit that much higher.
    below: Vec<u64>,
    shapes: Vec<Quartet>,
    /// Of each symmetry but the identity.
    permutations: Vec<Permutation>,
    /// How the game ends for the side to move after a line, and for each side on a full board.
    after_line: Outcome,
    stuck: [Outcome; 2],
}

impl Stones {
    /// None unless this is a line game whose keys have at most `most_bits`.
    pub fn new(game: &Plain, root: &Position, most_bits: u32) -> Option<Self> {
        let rules = game.rules();
        let keys = Keys::new(game)
            .filter(|keys| rules.is_line_game() && keys.bits() <= most_bits.min(64))?;
        let (all, second_shift) = (rules.board.cells(), rules.board.cells().len() as u32);
        let permutation = |map: &Vec<u16>| {
            let mut bits: [u64; 64] = std::array::from_fn(|bit| 1 << bit);
            for cell in all.clone() {
                let (from, to) = (keys.bit(cell), keys.bit(map[usize::from(cell)]));
                let other = if rules.has_gravity() { 1 } else { second_shift };
                (bits[from as usize], bits[(from + other) as usize]) = (1 << to, 1 << (to + other));
            }
            Permutation::new(bits, keys.bits())
        };
        let tallest = rules
            .columns
            .iter()
            .map(|column| column.len())
            .max()
            .filter(|_| rules.has_gravity())
            .unwrap_or(0);
        let below = |step: usize| {
            let cells = rules.columns.iter().flat_map(|column| column.clone().rev().skip(step - 1));
            cells.map(|cell| 1 << keys.bit(cell)).sum()
        };
        let mut stones = Self {
            root: keys.key(root) as u64,
            root_mover: root.mover(),
            cells: all.clone().map(|cell| 1 << keys.bit(cell)).sum(),
            second_shift,
            below: (0..)
                .map(|power| 1 << power)
                .take_while(|&step| step <= tallest)
                .map(below)
                .collect(),
            shapes: shapes(game, &keys).chunks(4).map(Quartet::new).collect(),
            permutations: game.maps()[1..].iter().map(permutation).collect(),
            after_line: if rules.is_misere { Outcome::Win(0) } else { Outcome::Loss(0) },
            stuck: rules.sides.each_ref().map(|side| Outcome::ended(side.stuck)),
        };
        stones.root = stones
            .permutations
            .iter()
            .fold(stones.root, |least, it| least.min(it.image(stones.root)));
        Some(stones)
    }

    /// The last mover's pieces, and the bit that each of the mover's moves adds.
    #[inline(always)]
    fn read(&self, key: u64, mover: usize) -> (u64, u64) {
        if self.below.is_empty() {
            let [first, second] = [key & self.cells, key >> self.second_shift];
            let open = self.cells & !(first | second);
            return if mover == 0 { (second, open) } else { (first, open << self.second_shift) };
        }
        let with_marker = self
            .below
            .iter()
            .zip(0..)
            .fold(key, |bits, (below, power)| bits | bits >> (1 << power) & below);
        let filled = with_marker >> 1 & self.cells;
        let open = with_marker & !filled & self.cells;
        // Adding a column's marker moves it up. Adding the bit above leaves it behind as a piece.
        if mover == 0 { (filled & !key, open << 1) } else { (filled & key, open) }
    }
}

impl Layered for Stones {
    fn root(&self) -> u64 {
        self.root
    }

    #[inline(always)]
    fn expand(&self, key: u64, ply: usize, children: &mut [u64; 64]) -> Result<usize, Outcome> {
        let mover = (self.root_mover + ply) % 2;
        let (last, moves) = self.read(key, mover);
        if self.shapes.iter().any(|shapes| shapes.has_line(last)) {
            return Err(self.after_line);
        } else if moves == 0 {
            return Err(self.stuck[mover]);
        }
        // A loop's end is hard to predict, so the first symmetry shares this one.
        let first = self.permutations.first().map(|it| (it.image(key), &it.bits));
        for (child, bit) in children.iter_mut().zip(moves.places()) {
            let image = first.map_or(u64::MAX, |(image, bits)| image + bits[bit as usize % 64]);
            *child = image.min(key + (1 << bit));
        }
        for permutation in self.permutations.iter().skip(1) {
            let image = permutation.image(key);
            for (child, bit) in children.iter_mut().zip(moves.places()) {
                *child = (image + permutation.bits[bit as usize % 64]).min(*child);
            }
        }
        Ok(moves.count_ones() as usize)
    }

    #[inline(always)]
    fn class_size(&self, key: u64) -> u32 {
        let fixing =
            self.permutations.iter().filter(|permutation| permutation.image(key) == key).count();
        (1 + self.permutations.len() as u32) / (1 + fixing as u32)
    }
}
