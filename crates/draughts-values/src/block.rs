//! Up to 512 armies side by side, a bit for each, as one army of the other side meets them.

use foregone_core::bits::{Bits, Row};
use foregone_core::simd::prefetch;
use foregone_draughts::Side;

use crate::army::{Army, bit};
use crate::geometry::Geometry;

/// The plane of the positions that the side to move loses.
pub(crate) const LOSES: usize = 0;
/// The plane of those that it does not win. Both planes are clear where there is no position.
pub(crate) const NO_WIN: usize = 1;

/// Both planes for a block of armies that move, with a row for each of a block of those that wait.
pub(crate) type Sheet = [[Row; 2]];

pub(crate) struct Block {
    /// The armies that are not holes.
    valid: Row,
    /// For each square as the other side sees it, the armies with a piece there. All have the edge.
    pub(crate) occupied: Vec<Row>,
    /// The same for a king. None has the edge.
    pub(crate) kings: Vec<Row>,
}

/// The squares that a piece cannot enter or cross whatever the other side has, and the edge.
pub(crate) struct Barred(Vec<bool>);

impl Barred {
    pub(crate) fn new(geometry: &Geometry) -> Self {
        Self((0..=geometry.edge).map(|square| square == geometry.edge).collect())
    }

    #[inline(always)]
    pub(crate) fn has(&self, square: u16) -> bool {
        self.0[usize::from(square)]
    }

    #[inline(always)]
    pub(crate) fn mark(&mut self, squares: &[u16], is_barred: bool) {
        squares.iter().for_each(|&square| self.0[usize::from(square)] = is_barred);
    }
}

impl Block {
    pub(crate) fn new(geometry: &Geometry, armies: &[Option<Army>]) -> Self {
        let empty = vec![Row::EMPTY; usize::from(geometry.edge) + 1];
        let mut block = Self { valid: Row::EMPTY, occupied: empty.clone(), kings: empty };
        block.occupied[usize::from(geometry.edge)] = Row::FULL;
        for (bit, army) in armies.iter().enumerate() {
            let Some(army) = army else { continue };
            let seen = |square: &u16| usize::from(geometry.opposite[usize::from(*square)]);
            block.valid.set(bit);
            army.squares().iter().for_each(|it| block.occupied[seen(it)].set(bit));
            army.kings().iter().for_each(|it| block.kings[seen(it)].set(bit));
        }
        block
    }

    /// Sends for the rows that an army of the other side meets first.
    #[inline(always)]
    pub(crate) fn prefetch(&self, other: &Army) {
        for &square in other.squares() {
            [&self.occupied, &self.kings]
                .iter()
                .filter_map(|it| it.get(usize::from(square)))
                .for_each(prefetch);
        }
    }

    #[inline(always)]
    pub(crate) fn on<B: Bits>(&self, square: u16) -> B {
        B::load(&self.occupied[usize::from(square)])
    }

    #[inline(always)]
    pub(crate) fn kings_on<B: Bits>(&self, square: u16) -> B {
        B::load(&self.kings[usize::from(square)])
    }

    /// The armies that share no square with one of the other side.
    #[inline(always)]
    pub(crate) fn clear_of<B: Bits>(&self, other: &Army) -> B {
        let mut clear = B::load(&self.valid);
        for &square in other.squares() {
            clear = clear & !self.on::<B>(square);
        }
        clear
    }

    /// The armies whose values a table stores, when they are to move against `waiter`. They have
    /// no capture, and unless kings fly they are not threatened with one.
    #[inline(always)]
    pub(crate) fn stored<B: Bits>(&self, geometry: &Geometry, side: Side, waiter: &Army) -> B {
        let (rules, next, edge) = (&geometry.rules, geometry.neighbours(side), geometry.edge);
        let (mut left_out, own) = (B::splat(0), waiter.bits());
        let is_own = |square: u16| match u32::from(edge) < u64::BITS {
            true => own & bit(square) != 0,
            false => waiter.squares().contains(&square),
        };
        let unless_barred = |square: u16| if is_own(square) { edge } else { square };
        for (square, is_king) in waiter.pieces() {
            let around = next[usize::from(square)];
            for direction in 0..if geometry.primes(side)[usize::from(square)] == 0 { 0 } else { 4 }
            {
                let mut from = around[direction ^ 3];
                let men_hunt = (rules.backward_capture || direction >= 2)
                    && (rules.men_take_kings || !is_king);
                let mut hunters = B::load(
                    &if men_hunt { &self.occupied } else { &self.kings }[usize::from(from)],
                );
                let mut shaded = B::splat(0);
                while rules.flying_kings && unless_barred(from) != edge {
                    shaded = shaded | self.on(from);
                    from = next[usize::from(from)][direction ^ 3];
                    hunters = hunters | self.kings_on::<B>(from) & !shaded;
                }
                left_out = left_out | hunters & !self.on::<B>(unless_barred(around[direction]));
            }
            let directions = if is_king || rules.backward_capture { 4 } else { 2 };
            for direction in 0..if rules.flying_kings { 0 } else { directions } {
                let mut prey = self.on::<B>(around[direction]);
                if !rules.men_take_kings && !is_king {
                    prey = prey & !self.kings_on::<B>(around[direction]);
                }
                let landing = next[usize::from(around[direction])][direction];
                left_out = left_out | prey & !self.on::<B>(unless_barred(landing));
            }
        }
        self.clear_of::<B>(waiter) & !left_out
    }
}
