//! Finds every capture that a piece on one square has against a whole block of victims.
//!
//! It is the ordinary search for captures, but each jump carries the set of the victims that allow
//! it. It also notes the squares that the captor's own pieces must leave free, so that one search
//! serves every army with a piece there.

use std::ops::Range;

use foregone_core::Arrange;
use foregone_core::bits::{Bits, Row};
use foregone_draughts::{Haul, Piece, Priority, Side};

use super::remainders::{Remainders, Segment};
use crate::army::bit;
use crate::block::{Barred, Block};
use crate::geometry::{Geometry, Neighbours};

/// The squares of a board of up to 64, as bits. A larger board's routes are found for each army.
pub(super) type Squares = u64;

/// Only the captures of the highest rank are legal.
pub(super) type Rank = (u64, u16);

/// A capture, which may have to go on.
pub(super) struct Route {
    pub(super) crossed: Squares,
    /// Those that its sequels cross.
    pub(super) sequels_cross: Squares,
    pub(super) to: u16,
    pub(super) is_king: bool,
    /// Its place in [`Routes::ranks`].
    pub(super) rank: u16,
    /// In [`Routes::victims`], those that allow it and no sequel, and then all that allow it.
    pub(super) victims: u32,
    pub(super) sequels: Range<u32>,
    /// None if it takes every piece.
    pub(super) segments: Option<Range<u32>>,
}

/// The routes that have been found against one block.
#[derive(Default)]
pub(super) struct Routes {
    pub(super) routes: Vec<Route>,
    pub(super) victims: Vec<Row>,
    /// Each jump that would follow a route: the squares that it crosses, and its victims.
    pub(super) sequels: Vec<(Squares, u32)>,
    pub(super) segments: Vec<Segment>,
    pub(super) ranks: Vec<Rank>,
}

/// The jumps made so far.
#[derive(Clone, Copy)]
struct Trail {
    /// The product of the primes of the squares jumped.
    set: u64,
    crossed: Squares,
    pieces: u8,
    /// Only where priority looks at kings: their number, and a bit for each piece taken, set for
    /// a king, with the first piece highest.
    kings: u8,
    king_order: u16,
}

pub(super) struct Search<'a> {
    geometry: &'a Geometry,
    next: &'a Neighbours,
    side: Side,
    victims: &'a Block,
    remainders: &'a Remainders,
    victim_pieces: u8,
    /// The pieces that have been taken, which stay until the move ends.
    pub(super) barred: Barred,
    by_king: bool,
    /// The jumps from the landings in hand.
    jumps: Vec<(Squares, Row)>,
    pub(super) found: Routes,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        (geometry, side): (&'a Geometry, Side),
        (victims, remainders): &'a (Block, Remainders),
        victim_pieces: usize,
    ) -> Self {
        let (next, barred) = (geometry.neighbours(side), Barred::new(geometry));
        let (victim_pieces, (by_king, jumps, found)) = (victim_pieces as u8, Default::default());
        Self {
            geometry,
            next,
            side,
            victims,
            remainders,
            victim_pieces,
            barred,
            by_king,
            jumps,
            found,
        }
    }

    /// Adds the routes of a piece, and gives their places. Those with one end are together.
    pub(super) fn run(&mut self, from: u16, is_king: bool) -> Range<u32> {
        let first = self.found.routes.len();
        self.by_king = is_king;
        self.jump_on(
            from,
            is_king,
            Row::FULL,
            Trail { set: 1, crossed: 0, pieces: 0, kings: 0, king_order: 0 },
        );
        self.jumps.clear();
        self.found.routes[first..].arrange_by(|route| (route.to, route.is_king));
        first as u32..self.found.routes.len() as u32
    }

    fn on(&self, square: u16) -> Row {
        self.victims.on(square)
    }

    /// Follows every jump from a square against some of the victims, and adds it to `jumps`.
    fn jump_on(&mut self, from: u16, is_king: bool, among: Row, trail: Trail) {
        let rules = &self.geometry.rules;
        for direction in 0..if is_king || rules.backward_capture { 4 } else { 2 } {
            self.jump_along(from, is_king, direction, among, trail);
        }
    }

    fn jump_along(
        &mut self,
        from: u16,
        is_king: bool,
        direction: usize,
        mut among: Row,
        mut trail: Trail,
    ) {
        let (rules, mut over) = (&self.geometry.rules, self.next[usize::from(from)][direction]);
        while !self.barred.has(over) && trail.pieces < self.victim_pieces {
            let to = self.next[usize::from(over)][direction];
            let mut allowed = among & self.on(over) & !self.on(to);
            if !is_king && !rules.men_take_kings {
                allowed = allowed & !self.victims.kings_on::<Row>(over);
            }
            if !self.barred.has(to) && allowed.any() {
                self.take(over, is_king, direction, allowed, trail);
                self.jumps.push((trail.crossed | bit(to), allowed));
            }
            if !(is_king && rules.flying_kings) {
                break;
            }
            (among, trail.crossed, over) = (among & !self.on(over), trail.crossed | bit(over), to);
        }
    }

    fn take(&mut self, over: u16, is_king: bool, direction: usize, among: Row, trail: Trail) {
        let (ranks_kings, kings) =
            (self.geometry.rules.ranks_kings(), self.victims.kings_on::<Row>(over));
        self.barred.mark(&[over], true);
        for king in 0..=u8::from(ranks_kings) {
            let trail = Trail {
                set: trail.set * self.geometry.primes(self.side)[usize::from(over)],
                pieces: trail.pieces + 1,
                kings: trail.kings + king,
                king_order: trail.king_order << 1 | u16::from(king),
                ..trail
            };
            let among =
                if ranks_kings { among & [!kings, kings][usize::from(king)] } else { among };
            self.land(over, is_king, direction, among, trail);
        }
        self.barred.mark(&[over], false);
    }

    /// Goes on from each landing. The piece may stop on any, but only if it can go on from none.
    fn land(
        &mut self,
        over: u16,
        is_king: bool,
        direction: usize,
        mut among: Row,
        mut trail: Trail,
    ) {
        let (rules, first_jump) = (&self.geometry.rules, self.jumps.len());
        let (flies, mut to) = (is_king && rules.flying_kings, over);
        let mut landings = smallvec::SmallVec::<[_; 4]>::new();
        if flies {
            self.jump_along(over, true, direction, among, trail);
        }
        while flies || landings.is_empty() {
            to = self.next[usize::from(to)][direction];
            (among, trail.crossed) = (among & !self.on(to), trail.crossed | bit(to));
            if self.barred.has(to) || !among.any() {
                break;
            }
            let on_last_row = to >= self.geometry.first_crowning(self.side);
            if flies {
                self.jump_along(to, true, direction ^ 1, among, trail);
                self.jump_along(to, true, direction ^ 2, among, trail);
            } else if let Some(next) =
                rules.goes_on_as(Piece { side: self.side, king: is_king }, on_last_row)
            {
                self.jump_on(to, next.king, among, trail);
            }
            landings.push((to, is_king || on_last_row, among, trail));
        }
        // Under any other priority, a longer capture outranks one that stops early.
        let (found, jumps) = (
            &mut self.found,
            self.jumps.drain(first_jump..).filter(|_| rules.priority == Priority::Free),
        );
        let (first, mut sequels_cross, mut goes_on) = (found.sequels.len() as u32, 0, Row::EMPTY);
        for (crossed, victims) in jumps {
            (sequels_cross, goes_on) = (sequels_cross | crossed, goes_on | victims);
            found.sequels.push((crossed, found.victims.len() as u32));
            found.victims.push(victims);
        }
        for (to, is_king, among, trail) in landings {
            let (victims, sequels) =
                (self.found.victims.len() as u32, first..self.found.sequels.len() as u32);
            self.found.victims.extend(
                [among & !goes_on, among].into_iter().take(1 + usize::from(!sequels.is_empty())),
            );
            let (rank, segments) = (self.rank(trail), self.segments(trail, &among));
            let crossed = trail.crossed;
            self.found.routes.push(Route {
                crossed,
                sequels_cross,
                to,
                is_king,
                rank,
                victims,
                sequels,
                segments,
            });
        }
    }

    fn rank(&mut self, trail: Trail) -> u16 {
        let (rules, ranks) = (&self.geometry.rules, &mut self.found.ranks);
        let haul =
            Haul { pieces: trail.pieces.into(), kings: trail.kings.into(), by_king: self.by_king };
        let rank = (
            rules.rank(haul),
            if rules.priority == Priority::KingFirst { trail.king_order } else { 0 },
        );
        let at = ranks.iter().position(|&it| it == rank).unwrap_or(ranks.len());
        ranks.extend((at == ranks.len()).then_some(rank));
        at as u16
    }

    fn segments(&mut self, trail: Trail, among: &Row) -> Option<Range<u32>> {
        let (segments, all) = (&mut self.found.segments, self.remainders.without(trail.set));
        let first = (trail.pieces < self.victim_pieces).then_some(segments.len() as u32)?;
        segments.extend(all.iter().filter(|it| it.armies & among.0[usize::from(it.word)] != 0));
        let held: u32 = segments[first as usize..]
            .iter()
            .map(|it| (it.armies & among.0[usize::from(it.word)]).count_ones())
            .sum();
        assert_eq!(held, among.count(), "every victim has a remainder");
        Some(first..segments.len() as u32)
    }
}
