//! The captures of a row. Every capture leads to a finished sheet, so its lanes are final.
//!
//! There are three kinds: the lane piece takes a fixed one, a fixed one takes the lane piece, or
//! one fixed piece takes another. Each is found for all lanes at once. A lane that this cannot
//! settle, as when priority must choose between routes, is given the spare cell. That wins every
//! maximum, and marks the lane as **hard**: the move generator then takes it alone.

mod flying;
mod landings;
mod short;

use foregone_core::{Cell, Game, TooManyMoves};
use foregone_draughts::{BitPosition, Form, Piece, Priority, Rules, Side, Word};
use landings::Contact;

use super::context::{Context, Fixed, RowContext};
use super::row::{MOST_LANES, Row, SharedCell};

pub(super) use landings::{Landings, landing_materials};

/// Finds the captures of one side.
pub(super) struct Hunt<'a, R: Row> {
    context: &'a RowContext<'a, R>,
    landings: &'a Landings<R>,
    mover: Side,
    /// The short jumps by or over the lane piece, for each kind of fixed piece that it can meet.
    contacts: Vec<Contact<'a, R>>,
    has_flying_king: bool,
}

/// Joins the results of two captures. Where priority may prefer one, the lane is hard.
#[inline(always)]
fn either<R: Row>(rules: &Rules, first: R, second: R) -> R {
    if !rules.ranks_kings() {
        return first.max(second);
    }
    R::splat(R::Cell::SPARE)
        .select_filled(first.select_filled(second, R::holes()), first.max(second))
}

/// The result of a jump: `further` where the piece can jump again, and elsewhere `stopped`.
/// Where the length of a capture counts, a further jump makes the lane hard.
#[inline(always)]
fn go_on<R: Row>(rules: &Rules, further: R, stopped: R) -> R {
    let result = if rules.priority == Priority::Free { further } else { R::splat(R::Cell::SPARE) };
    result.select_filled(further, stopped)
}

impl<'a, R: Row> Hunt<'a, R> {
    pub(super) fn new(context: &'a RowContext<R>, landings: &'a Landings<R>, mover: Side) -> Self {
        let (lane, king) = (context.layout.lane, Piece::king(mover));
        let contact = |enemy: Piece| match mover == lane.side {
            true => landings.over(context, lane, context.fixed, enemy),
            false => landings.by(context, enemy),
        };
        let enemies = [Piece::man(lane.side.other()), Piece::king(lane.side.other())];
        Self {
            contacts: enemies.into_iter().filter_map(contact).collect(),
            has_flying_king: context.game.rules().flies(king)
                && context.layout.material.count(king) > 0,
            context,
            landings,
            mover,
        }
    }

    /// The best child of each of `open_lanes` that has a capture, and a hole in the rest of them.
    #[inline(always)]
    pub(super) fn best_child(
        &self,
        fixed: &Fixed<R::Word>,
        open_lanes: R::Word,
    ) -> Result<R, TooManyMoves> {
        let rules = self.context.game.rules();
        let mut best = R::holes();
        for contact in &self.contacts {
            best = contact.join(rules, fixed.ranks, best);
        }
        for place in self.short_takers(fixed).places() {
            best = either(rules, best, self.short_takes_fixed(fixed, place));
        }
        if self.has_flying_king {
            best = either(rules, best, self.flying_captures(fixed));
        }
        let hard_lanes = open_lanes & !best.differing(R::splat(R::Cell::SPARE));
        if hard_lanes.any() {
            let mut settled = [R::Cell::HOLE; MOST_LANES];
            self.context.settle(fixed, self.mover, hard_lanes, &mut settled)?;
            best = R::load(&settled, 0).select(hard_lanes, best);
        }
        Ok(best)
    }
}

impl<C: SharedCell, W: Word> Context<'_, C, W> {
    /// Finds the best child of each hard lane with the move generator.
    #[inline(never)]
    fn settle(
        &self,
        fixed: &Fixed<W>,
        mover: Side,
        hard_lanes: W,
        settled: &mut [C; MOST_LANES],
    ) -> Result<(), TooManyMoves> {
        let game = &self.game;
        for lane in hard_lanes.places().map(|lane| lane as usize) {
            let mut bits = fixed.bits;
            bits[self.layout.lane.kind()] |= W::bit(game.place_of(lane));
            let position = BitPosition::from_kinds(bits, mover);
            settled[lane] = game.with_captures(&position, game.capturers(&position), |moves| {
                let mut best = C::HOLE;
                for chosen in moves {
                    best = best.max(self.look_up(&game.play(&position, chosen)));
                }
                best
            })?;
        }
        Ok(())
    }
}
