//! Captures by flying kings. A taken piece blocks them until the move ends, so only single jumps
//! are valued here, and a lane where a second jump may follow is hard.

use foregone_core::Cell;
use foregone_draughts::{Direction, Form, Piece, Word};

use super::{Hunt, either};
use crate::kernel::context::{Context, Fixed, Ranked};
use crate::kernel::row::{MOST_LANES, Row, SharedCell};

/// The search for one row's flying captures. Its sets of squares are bitboards.
struct Flight<'a, C, W> {
    context: &'a Context<'a, C, W>,
    fixed: &'a Fixed<W>,
    king: Piece,
    /// For each direction, the squares from which a king could jump a fixed piece.
    launches: [W; 4],
    /// The best child so far of the jumps that are found lane by lane.
    by_lane: [C; MOST_LANES],
}

impl<R: Row> Hunt<'_, R> {
    /// The best child of each lane among the captures by the mover's kings.
    #[inline(always)]
    pub(super) fn flying_captures(&self, fixed: &Fixed<R::Word>) -> R {
        let (context, king, enemy) = (self.context, Piece::king(self.mover), self.mover.other());
        let (game, lane) = (&context.game, context.layout.lane);
        let prey = fixed.bits[Piece::man(enemy).kind()] | fixed.bits[Piece::king(enemy).kind()];
        let mut launches = [R::Word::EMPTY; 4];
        for direction in Direction::ALL {
            let back = direction.reverse();
            let exposed = game.step(fixed.empty, back) & prey;
            launches[direction.index()] =
                game.step(exposed | game.slide(exposed, back, fixed.empty), back);
        }
        let mut flight =
            Flight { context, fixed, king, launches, by_lane: [R::Cell::HOLE; MOST_LANES] };
        if lane == king {
            flight.lane_takes_fixed();
        }
        let mut best = R::holes();
        for member in context.group(context.fixed, king).members(fixed.ranks.of(king)) {
            let others = context.without(flight.all(), king, member.place);
            if lane.side == enemy {
                flight.fixed_takes_lane(others, R::Word::bit(member.place));
            }
            for direction in Direction::ALL {
                if launches[direction.index()].has(member.place) {
                    let row =
                        flight.fixed_takes_fixed(others, R::Word::bit(member.place), direction);
                    best = either(game.rules(), best, row);
                }
            }
        }
        either(game.rules(), best, R::load(&flight.by_lane, 0))
    }
}

impl<C: SharedCell, W: Word> Flight<'_, C, W> {
    #[inline(always)]
    fn all(&self) -> Ranked {
        Ranked { material: self.context.fixed, ranks: self.fixed.ranks }
    }

    /// The empty squares along a diagonal.
    #[inline(always)]
    fn ray(&self, from: W, direction: Direction) -> W {
        self.context.game.slide(from, direction, self.fixed.empty)
    }

    /// Whether a king that arrives on any of `landings` might jump a fixed piece next.
    #[inline(always)]
    fn may_go_on(&self, landings: W, direction: Direction) -> bool {
        let [left, right] = direction.turns().map(|turn| self.launches[turn.index()]);
        (landings & (self.launches[direction.index()] | left | right)).any()
    }

    /// As [`either`], for the one lane on the bit `place`.
    #[inline(always)]
    fn offer(&mut self, place: u32, child: C) {
        let game = &self.context.game;
        let best = &mut self.by_lane[game.index_of(place) % MOST_LANES];
        let is_ranked = game.rules().ranks_kings();
        *best = if is_ranked && *best != C::HOLE { C::SPARE } else { child.max(*best) };
    }

    #[inline(never)]
    fn lane_takes_fixed(&mut self) {
        let (context, enemy) = (self.context, self.king.side.other());
        for victim in [Piece::man(enemy), Piece::king(enemy)] {
            for member in context.group(context.fixed, victim).members(self.fixed.ranks.of(victim))
            {
                let others = context.without(self.all(), victim, member.place);
                let after = context.line(others, self.king, enemy);
                let mut rays = [W::EMPTY; 4];
                for direction in Direction::ALL {
                    rays[direction.index()] = self.ray(W::bit(member.place), direction);
                }
                for direction in Direction::ALL {
                    let (starts, landings) =
                        (rays[direction.reverse().index()], rays[direction.index()]);
                    if !starts.any() || !landings.any() {
                        continue;
                    }
                    let mut best =
                        if self.may_go_on(landings, direction) { C::SPARE } else { C::HOLE };
                    for to in landings.places() {
                        best = best.max(after.cell(context.game.index_of(to)));
                    }
                    for from in starts.places() {
                        self.offer(from, best);
                    }
                }
            }
        }
    }

    #[inline(never)]
    fn fixed_takes_lane(&mut self, others: Ranked, from: W) {
        let game = &self.context.game;
        let after = self.context.line(others, self.king, self.king.side.other());
        for direction in Direction::ALL {
            // From the far end back, each square is a landing for all that come before it.
            let (ray, back) = (self.ray(from, direction), direction.reverse());
            let mut landing = ray & !game.step(ray, back);
            let mut best = C::HOLE;
            while (game.step(landing, back) & ray).any() {
                best = match self.may_go_on(landing, direction) {
                    true => C::SPARE,
                    false => best.max(after.cell(game.index_of(landing.lowest()))),
                };
                landing = game.step(landing, back);
                self.offer(landing.lowest(), best);
            }
        }
    }

    /// One jump over a fixed piece, for every lane that is not in its way.
    #[inline(always)]
    fn fixed_takes_fixed<R: Row<Cell = C, Word = W>>(
        &mut self,
        others: Ranked,
        from: W,
        direction: Direction,
    ) -> R {
        let (context, fixed, enemy) = (self.context, self.fixed, self.king.side.other());
        let (game, lane) = (&context.game, context.layout.lane);
        let approach = self.ray(from, direction);
        let over = game.step(from | approach, direction) & !approach;
        let victim =
            Piece { side: enemy, king: (over & fixed.bits[Piece::king(enemy).kind()]).any() };
        let others = context.without(others, victim, over.lowest());

        let mut clear_lanes = !W::EMPTY;
        for place in approach.places() {
            clear_lanes &= !W::bit(game.index_of(place) as u32);
        }
        let mut best = R::holes();
        let mut landing = game.step(over, direction);
        while landing.any() {
            let to = game.index_of(landing.lowest());
            clear_lanes &= !W::bit(to as u32);
            let row = match self.may_go_on(landing, direction) {
                true => R::splat(C::SPARE),
                false => context.line(context.with(others, self.king, to), lane, enemy).row(),
            };
            best = best.max(row.keep(clear_lanes));
            if lane.side == enemy {
                let [left, right] = direction.turns();
                for next in [direction, left, right] {
                    let exposed = self.ray(landing, next) & game.step(fixed.empty, next.reverse());
                    exposed.places().for_each(|place| self.offer(place, C::SPARE));
                }
            }
            landing = game.step(landing, direction) & fixed.empty;
        }
        best
    }
}
