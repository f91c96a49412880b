//! Short jumps of one fixed piece over another, which serve every lane that is not in the way.

use foregone_core::Cell;
use foregone_draughts::{Direction, Form, LastRow, Piece, Word};

use super::{Hunt, either, go_on};
use crate::kernel::context::{Fixed, Ranked};
use crate::kernel::row::Row;

/// A capture in progress.
#[derive(Clone, Copy)]
struct Chase<W> {
    taker: Piece,
    place: u32,
    /// The fixed pieces left standing, without the taker.
    others: Ranked,
    /// Those of them that it may take, and which of those are kings.
    prey: W,
    prey_kings: W,
    empty: W,
}

impl<R: Row> Hunt<'_, R> {
    /// The mover's fixed pieces that are a short jump away from taking another fixed piece.
    #[inline(always)]
    pub(super) fn short_takers(&self, fixed: &Fixed<R::Word>) -> R::Word {
        let (game, mover) = (&self.context.game, self.mover);
        let of = |piece: Piece| fixed.bits[piece.kind()];
        let prey = of(Piece::man(mover.other())) | of(Piece::king(mover.other()));
        let launches = |direction: Direction| {
            let back = direction.reverse();
            game.step(game.step(fixed.empty, back) & prey, back)
        };
        let [left, right] = mover.forward();
        let men = of(Piece::man(mover));
        let kings = of(Piece::king(mover)).when(!game.rules().flying_kings);
        let turning = kings | men.when(game.rules().backward_capture);
        (launches(left) | launches(right)) & (men | kings)
            | (launches(left.reverse()) | launches(right.reverse())) & turning
    }

    /// The captures that start with the fixed piece on the bit `place` taking another.
    #[inline(always)]
    pub(super) fn short_takes_fixed(&self, fixed: &Fixed<R::Word>, place: u32) -> R {
        let (context, enemy) = (self.context, self.mover.other());
        let king = fixed.bits[Piece::king(self.mover).kind()].has(place);
        let taker = Piece { side: self.mover, king };
        let may_take_kings = context.game.rules().may_take(taker, Piece::king(enemy));
        let prey_kings = fixed.bits[Piece::king(enemy).kind()].when(may_take_kings);
        let all = Ranked { material: context.fixed, ranks: fixed.ranks };
        self.over_fixed(&Chase {
            taker,
            place,
            others: context.without(all, taker, place),
            prey: fixed.bits[Piece::man(enemy).kind()] | prey_kings,
            prey_kings,
            empty: fixed.empty | R::Word::bit(place),
        })
    }

    /// The best result of going on with a jump over a fixed piece.
    fn over_fixed(&self, chase: &Chase<R::Word>) -> R {
        let (game, rules) = (&self.context.game, self.context.game.rules());
        R::enable(
            #[inline(always)]
            || {
                let mut best = R::holes();
                for &direction in rules.capture_directions(chase.taker) {
                    let over = game.step(R::Word::bit(chase.place), direction) & chase.prey;
                    let landing = game.step(over, direction) & chase.empty;
                    if landing.any() {
                        best = either(rules, best, self.land(chase, over, landing.lowest()));
                    }
                }
                best
            },
        )
    }

    #[inline(always)]
    fn land(&self, before: &Chase<R::Word>, over: R::Word, place: u32) -> R {
        let (context, taker, enemy) = (self.context, before.taker, self.mover.other());
        let (game, rules) = (&context.game, context.game.rules());
        let victim = Piece { side: enemy, king: (over & before.prey_kings).any() };
        let others = context.without(before.others, victim, over.lowest());
        let chase = Chase { place, others, prey: before.prey & !over, ..*before };

        let is_crowned = !taker.king && game.last_row(taker.side).has(place);
        let further = match rules.last_row {
            LastRow::Stop if is_crowned => R::holes(),
            LastRow::King if is_crowned => R::splat(R::Cell::SPARE),
            _ if taker.side == context.layout.lane.side => self.over_fixed(&chase),
            _ => self.over_fixed(&chase).max(self.landings.from(taker, place, others)),
        };
        let landing = game.index_of(place);
        let after =
            context.with(others, Piece { king: taker.king || is_crowned, ..taker }, landing);
        let stopped = context.line(after, context.layout.lane, enemy).row();
        go_on(rules, further, stopped).keep(!R::Word::bit(landing as u32))
    }
}
