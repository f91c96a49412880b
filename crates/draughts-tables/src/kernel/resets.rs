//! What changes when a table holds the plies to the next reset of a drawing rule's count.
//!
//! The cell of a win in d such plies is d + 1, and that of a loss is d below that of a loss in 0.

use foregone_core::Cell;
use foregone_draughts::{Bitboards, Draws, Form, Piece, Side, Word};

use super::context::Fixed;
use super::layout::Layout;
use super::row::Row;

/// The count of one material.
#[derive(Clone, Copy)]
pub(super) struct Count<C, W> {
    /// Whether a capture or a man's move resets it. If not, any exit that does is marked beforehand.
    pub(super) has_resets: bool,
    limit: C,
    diagonal: Option<Diagonal<C, W>>,
}

/// A shorter limit, where a lone king has the long diagonal to itself.
#[derive(Clone, Copy)]
struct Diagonal<C, W> {
    limit: C,
    king: Piece,
    is_lane: bool,
    bits: W,
    lanes: W,
}

/// A child as a move that resets the count sees it: won or lost at once.
#[inline(always)]
pub(super) fn reset<C: Cell>(child: C) -> C {
    let lost = C::HOLE.parent();
    match () {
        () if child > C::DRAW => lost,
        () if child == C::DRAW => child,
        () => child.min(lost.parent()),
    }
}

/// As [`Cell::parent`]. What takes over `limit` plies is a draw.
#[inline(always)]
fn parent<C: Cell>(child: C, limit: C) -> C {
    let plies = child.min(C::truncate(!child.into()));
    let won = C::truncate(plies.into() + u32::from(plies != C::HOLE));
    match () {
        () if plies > limit => C::DRAW,
        () if child > C::DRAW => won,
        () => C::truncate(C::HOLE.parent().into().wrapping_sub(plies.into())),
    }
}

impl<C: Cell, W: Word> Count<C, W> {
    pub(super) fn new(game: &Bitboards<W>, draws: &Draws, layout: Layout) -> Self {
        let (board, counts) = (game.rules().board, layout.material.0);
        let count = draws.tabled(counts);
        let [limit, shorter] = [false, true].map(|it| C::truncate(draws.limits(counts, it)[count]));
        let diagonal = |side: Side| {
            let is_on =
                |&place: &u32| board.is_on_long_diagonal(board.square(game.index_of(place) as u64));
            let (mut bits, mut lanes) = (W::EMPTY, W::EMPTY);
            for place in game.squares().places().filter(is_on) {
                (bits, lanes) = (bits | W::bit(place), lanes | W::bit(game.index_of(place) as u32));
            }
            Diagonal {
                limit: shorter,
                king: Piece::king(side),
                is_lane: layout.lane.side == side,
                bits,
                lanes,
            }
        };
        let diagonal = draws.diagonal_side(counts).filter(|_| shorter < limit).map(diagonal);
        Self { has_resets: count == 0, limit, diagonal }
    }

    /// The children of a move that is no king's step.
    #[inline(always)]
    pub(super) fn converted<R: Row<Cell = C>>(&self, children: R) -> R {
        if self.has_resets {
            children.mix(
                children,
                #[inline(always)]
                |child, _| reset(child),
            )
        } else {
            children
        }
    }

    /// The cells of a row, from the best child of each. `fixed` gives its other pieces.
    #[inline(always)]
    pub(super) fn parents<R: Row<Cell = C, Word = W>>(
        &self,
        best: R,
        fixed: impl FnOnce() -> Option<Fixed<W>>,
    ) -> R {
        let mut limits = R::splat(self.limit);
        if let Some(diagonal) = &self.diagonal
            && let Some(Fixed { bits, empty, .. }) = fixed()
        {
            let (own, taken) = (bits[diagonal.king.kind()] & diagonal.bits, diagonal.bits & !empty);
            let lanes =
                if diagonal.is_lane { diagonal.lanes } else { (!diagonal.lanes).when(own.any()) };
            limits = R::splat(diagonal.limit).select(lanes.when(own == taken), limits);
        }
        best.mix(limits, parent)
    }
}
