//! The captures of a row. Every capture leads to a finished sheet, so its lanes are final.
//!
//! Nearly all captures are one jump, and those are found for all lanes at once: the lane piece
//! takes a fixed one, a fixed one takes the lane piece, or one fixed piece takes another. A lane
//! where a second jump may follow, or where priority must choose, goes to the move generator.

use foregone_core::{Cell, Game, TooManyMoves};

use super::context::{Context, Fixed, Ranks};
use super::row::{MOST_LANES, Row};
use crate::bitboard::{BitPosition, Word};
use crate::board::{Direction, Piece, Side};
use crate::form::Form;
use crate::rules::{LastRow, Priority};

/// The search for one row's captures. Its sets of squares are bitboards.
struct Hunt<'a, R: Row> {
    context: &'a Context<'a, R>,
    fixed: &'a Fixed<R::Word>,
    /// The best child so far, from captures found lane by lane and from whole rows.
    by_lane: [R::Cell; MOST_LANES],
    by_row: R,
    /// Where the lane piece stands in positions that are left to the move generator.
    hard: R::Word,
    /// Where it stands when there is a jump, by whether the taker and the victim are kings.
    jumps: [[R::Word; 2]; 2],
}

/// One kind of piece of the side to move, with its chances against the fixed pieces.
struct Hunter<W> {
    piece: Piece,
    flies: bool,
    /// For each direction, the squares from which it could jump a fixed piece.
    launches: [W; 4],
    /// For each direction of arrival, the landings from which it might jump again.
    goes_on: [W; 4],
}

impl<R: Row> Context<'_, R> {
    /// The best child of each lane where `mover` must capture, and a hole in every other.
    #[inline(always)]
    pub(super) fn captures(&self, fixed: &Fixed<R::Word>, mover: Side) -> Result<R, TooManyMoves> {
        let (lane, none) = (self.layout.lane, R::Word::EMPTY);
        let mut hunt = Hunt {
            context: self,
            fixed,
            by_lane: [R::Cell::HOLE; MOST_LANES],
            by_row: R::holes(),
            hard: none,
            jumps: [[none; 2]; 2],
        };
        for piece in [Piece::man(mover), Piece::king(mover)] {
            if self.layout.material.count(piece) == 0 {
                continue;
            }
            let hunter = hunt.hunter(piece);
            if piece == lane {
                hunt.lane_takes_fixed(&hunter);
            } else if self.game.rules().may_take(piece, lane) {
                hunt.fixed_takes_lane(&hunter);
            }
            let [a, b, c, d] = hunter.launches;
            if ((a | b | c | d) & fixed.bits[piece.kind()]).any() {
                hunt.fixed_takes_fixed(&hunter);
            }
        }
        hunt.finish(mover)
    }
}

impl<R: Row> Hunt<'_, R> {
    /// The empty squares that a piece passes from `from`: one at most, unless it flies.
    #[inline(always)]
    fn path(&self, from: R::Word, direction: Direction, flies: bool) -> R::Word {
        let game = &self.context.game;
        match flies {
            true => game.slide(from, direction, self.fixed.empty),
            false => game.step(from, direction) & self.fixed.empty,
        }
    }

    #[inline(always)]
    fn hunter(&self, piece: Piece) -> Hunter<R::Word> {
        let (game, fixed) = (&self.context.game, self.fixed);
        let (rules, enemy) = (game.rules(), piece.side.other());
        let kings =
            fixed.bits[Piece::king(enemy).kind()].when(rules.may_take(piece, Piece::king(enemy)));
        let prey = fixed.bits[Piece::man(enemy).kind()] | kings;
        let flies = rules.flies(piece);
        let mut launches = [R::Word::EMPTY; 4];
        for direction in Direction::ALL {
            let back = direction.reverse();
            let mut exposed = game.step(fixed.empty, back) & prey;
            if flies {
                exposed |= game.slide(exposed, back, fixed.empty);
            }
            launches[direction.index()] =
                game.step(exposed, back).when(rules.captures_towards(piece, direction));
        }
        let turns_king =
            game.last_row(piece.side).when(!piece.king && rules.last_row == LastRow::King);
        let mut goes_on = launches;
        for direction in Direction::ALL {
            let [left, right] = direction.turns();
            goes_on[direction.index()] |=
                launches[left.index()] | launches[right.index()] | turns_king;
        }
        Hunter { piece, flies, launches, goes_on }
    }

    /// The cell after one jump. `ranks` leaves out the victim and the taker, whose group then has
    /// `size` pieces.
    #[inline(always)]
    fn after_jump(
        &self,
        mut ranks: Ranks,
        taker: Piece,
        size: usize,
        victim: Piece,
        to: u32,
    ) -> R::Cell {
        let context = self.context;
        let crowned = !taker.king && context.game.last_row(taker.side).has(to);
        let becomes = Piece { king: taker.king || crowned, ..taker };
        let group = context.group(becomes);
        let size = if crowned { group.size } else { size };
        ranks[becomes.kind()] = group.add(size, ranks[becomes.kind()], context.game.index_of(to));
        context.after_jump[victim.kind()][usize::from(crowned)].cell(ranks)
    }

    #[inline(always)]
    fn offer(&mut self, place: u32, child: R::Cell) {
        let best = &mut self.by_lane[self.context.game.index_of(place) % MOST_LANES];
        *best = child.max(*best);
    }

    #[inline(always)]
    fn lane_takes_fixed(&mut self, hunter: &Hunter<R::Word>) {
        let (context, fixed, taker) = (self.context, self.fixed, hunter.piece);
        for victim in [Piece::man(taker.side.other()), Piece::king(taker.side.other())] {
            for member in context.group(victim).members(fixed.ranks[victim.kind()]) {
                let mut ranks = fixed.ranks;
                ranks[victim.kind()] = member.rest;
                let over =
                    R::Word::bit(member.place).when(context.game.rules().may_take(taker, victim));
                for &direction in context.game.rules().capture_directions(taker) {
                    let starts = self.path(over, direction.reverse(), hunter.flies);
                    let landings = self.path(over, direction, hunter.flies);
                    if !starts.any() || !landings.any() {
                        continue;
                    }
                    self.jumps[usize::from(taker.king)][usize::from(victim.king)] |= starts;
                    self.hard |= starts.when((landings & hunter.goes_on[direction.index()]).any());
                    let mut best = R::Cell::HOLE;
                    for to in landings.places() {
                        best = best.max(self.after_jump(
                            ranks,
                            taker,
                            context.group(taker).size,
                            victim,
                            to,
                        ));
                    }
                    for from in starts.places() {
                        self.offer(from, best);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn fixed_takes_lane(&mut self, hunter: &Hunter<R::Word>) {
        let (context, fixed, taker) = (self.context, self.fixed, hunter.piece);
        let (game, group, victim) = (&context.game, context.group(taker), context.layout.lane);
        for member in group.members(fixed.ranks[taker.kind()]) {
            let mut ranks = fixed.ranks;
            ranks[taker.kind()] = member.rest;
            for &direction in game.rules().capture_directions(taker) {
                // Each further landing serves a lane piece on any square passed so far.
                let mut passed = game.step(R::Word::bit(member.place), direction) & fixed.empty;
                let mut landing = game.step(passed, direction) & fixed.empty;
                while landing.any() {
                    let child =
                        self.after_jump(ranks, taker, group.size - 1, victim, landing.lowest());
                    self.jumps[usize::from(taker.king)][usize::from(victim.king)] |= passed;
                    self.hard |= passed.when((landing & hunter.goes_on[direction.index()]).any());
                    for over in passed.places() {
                        self.offer(over, child);
                    }
                    passed |= landing;
                    landing = (game.step(landing, direction) & fixed.empty).when(hunter.flies);
                }
            }
        }
    }

    #[inline(always)]
    fn fixed_takes_fixed(&mut self, hunter: &Hunter<R::Word>) {
        let (context, fixed, taker) = (self.context, self.fixed, hunter.piece);
        let game = &context.game;
        for member in context.group(taker).members(fixed.ranks[taker.kind()]) {
            for direction in Direction::ALL {
                if !hunter.launches[direction.index()].has(member.place) {
                    continue;
                }
                let from = R::Word::bit(member.place);
                let approach = self.path(from, direction, hunter.flies);
                let over = game.step(from | approach, direction) & !approach;
                let landings = self.path(over, direction, hunter.flies);
                if (landings & hunter.goes_on[direction.index()]).any() {
                    self.hard = fixed.empty;
                    return;
                }
                let mut ranks = fixed.ranks;
                ranks[taker.kind()] = member.rest;
                self.take_row(hunter, ranks, direction, approach, over);
            }
        }
    }

    /// One jump by a fixed piece, for every lane that is not in its way. `ranks` leaves it out.
    #[inline(always)]
    fn take_row(
        &mut self,
        hunter: &Hunter<R::Word>,
        mut ranks: Ranks,
        direction: Direction,
        approach: R::Word,
        over: R::Word,
    ) {
        let (context, fixed, taker) = (self.context, self.fixed, hunter.piece);
        let (game, lane, enemy) = (&context.game, context.layout.lane, taker.side.other());
        let victim =
            Piece { side: enemy, king: (over & fixed.bits[Piece::king(enemy).kind()]).any() };
        for member in context.group(victim).members(fixed.ranks[victim.kind()]) {
            if over.has(member.place) {
                ranks[victim.kind()] = member.rest;
            }
        }
        self.jumps[usize::from(taker.king)][usize::from(victim.king)] |= fixed.empty;

        let mut clear_lanes = fixed.open_lanes;
        for place in approach.places() {
            clear_lanes &= !R::Word::bit(game.index_of(place) as u32);
        }
        let mut landing = game.step(over, direction);
        while landing.any() {
            let to = game.index_of(landing.lowest());
            clear_lanes &= !R::Word::bit(to as u32);
            let crowned = !taker.king && (landing & game.last_row(taker.side)).any();
            let becomes = Piece { king: taker.king || crowned, ..taker };
            let size_without = |piece: Piece| {
                context.group(piece).size - usize::from(piece == taker || piece == victim)
            };
            let mut ranks = ranks;
            ranks[becomes.kind()] =
                context.group(becomes).add(size_without(becomes), ranks[becomes.kind()], to);
            let exit = &context.after_jump[victim.kind()][usize::from(crowned)];
            let row =
                context.gather(exit, ranks, size_without(lane) + usize::from(lane == becomes));
            self.by_row = self.by_row.max(row.keep(clear_lanes));

            if game.rules().may_take(taker, lane) {
                for &next in game.rules().capture_directions(taker) {
                    let exposed = game.step(fixed.empty, next.reverse());
                    self.hard |= self.path(landing, next, hunter.flies) & exposed;
                }
            }
            landing = (game.step(landing, direction) & fixed.empty).when(hunter.flies);
        }
    }

    /// Settles the hard lanes one by one, and joins the results.
    #[inline(always)]
    fn finish(mut self, mover: Side) -> Result<R, TooManyMoves> {
        let (context, fixed) = (self.context, self.fixed);
        let (game, lane) = (&context.game, context.layout.lane);
        if matches!(game.rules().priority, Priority::MostKings | Priority::KingFirst) {
            let [[a, b], [c, d]] = self.jumps;
            self.hard |= a & b | c & d | (a | b) & (c | d);
        }
        let mut hard_lanes = R::Word::EMPTY;
        for place in (self.hard & !game.last_row(lane.side).when(!lane.king)).places() {
            let mut bits = fixed.bits;
            bits[lane.kind()] |= R::Word::bit(place);
            let position = BitPosition::from_kinds(bits, mover);
            let best = game.with_captures(
                &position,
                game.capturers(&position),
                #[inline(always)]
                |moves| {
                    let mut best = R::Cell::HOLE;
                    for chosen in moves {
                        best = best.max(context.look_up(&game.play(&position, chosen)));
                    }
                    best
                },
            )?;
            let at = game.index_of(place);
            self.by_lane[at % MOST_LANES] = best;
            hard_lanes |= R::Word::bit(at as u32);
        }
        Ok(R::load(&self.by_lane, 0).max(self.by_row.keep(!hard_lanes)))
    }
}
