//! Keeps the counts of a drawing rule.

use foregone_core::counting::{Counted, Left, NO_LIMIT, after};

use super::{Position, Sparse};
use crate::draws::{Change, Draws};
use crate::form::Form;

/// The counts in a position. With none of them begun, it is the default.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Counts {
    /// The plies of the first so far.
    pub quiet_plies: u32,
    /// The plies left on the other two, where that is less than the first one implies.
    pub left: [Option<u8>; 2],
}

fn change(parent: &Position, child: &Position) -> Change {
    let men = |it| Position::pieces(it).iter().filter(|it| !it.1.king);
    match () {
        () if child.pieces.len() < parent.pieces.len() => Change::Capture,
        () if men(child).count() < men(parent).count() => Change::Crowning,
        () if men(child).ne(men(parent)) => Change::Advance,
        () => Change::Nothing,
    }
}

impl Sparse {
    /// What each count can have left, where only kings have moved for some plies.
    fn implied(&self, draws: &Draws, position: &Position, quiet_plies: u32) -> Left {
        let (counts, board) = (Self::counts(position), self.rules.board);
        let on_diagonal = || {
            position.pieces.iter().filter(|it| board.is_on_long_diagonal(it.0)).map(|it| it.1.side)
        };
        let holds = draws.diagonal_side(counts).is_some_and(|side| on_diagonal().eq([side]));
        let [by_material, at_most] = [false, holds].map(|it| draws.limits(counts, it));
        std::array::from_fn(|count| match by_material[count] {
            NO_LIMIT => at_most[count],
            limit => limit.saturating_sub(quiet_plies).min(at_most[count]),
        })
    }

    /// A position with some counts, in their one clean form.
    pub fn counting(&self, position: Position, mut counts: Counts) -> Position {
        let Some(draws) = self.rules.drawing() else { return position };
        let implied = self.implied(&draws, &position, counts.quiet_plies);
        for (left, &implied) in counts.left.iter_mut().zip(&implied[1..]) {
            left.take_if(|it| u32::from(*it) >= implied);
        }
        position.with_counts(counts)
    }

    /// The position after a move, with the counts that go on from those before it.
    pub fn counted(&self, parent: &Position, child: Position) -> Position {
        let Some(draws) = self.rules.drawing() else { return child };
        let resets = self.resets(parent, &child);
        let [_, left @ ..] = after(self.left(parent), resets, self.implied(&draws, &child, 0));
        let quiet_plies = if resets[0] { 0 } else { parent.counts.quiet_plies.saturating_add(1) };
        self.counting(child, Counts { quiet_plies, left: left.map(|it| it.try_into().ok()) })
    }

    /// Whether a count has run out.
    pub fn has_run_out(&self, position: &Position) -> bool {
        self.rules.drawing().is_some() && self.left(position).contains(&0)
    }
}

impl Counted for Sparse {
    fn plain(&self) -> Self {
        Self { rules: self.rules.unlimited(), ..*self }
    }

    fn uncounted(&self, position: &Position) -> Position {
        position.clone().with_counts(Counts::default())
    }

    fn left(&self, position: &Position) -> Left {
        let Some(draws) = self.rules.drawing() else { return [NO_LIMIT; 3] };
        let Counts { quiet_plies, left } = position.counts;
        let [_, second, third] = self.implied(&draws, position, quiet_plies);
        let first = (2 * draws.moves).saturating_sub(quiet_plies.into()).min(NO_LIMIT.into());
        [first as u32, left[0].map_or(second, u32::from), left[1].map_or(third, u32::from)]
    }

    fn resets(&self, parent: &Position, child: &Position) -> [bool; 3] {
        let Some(draws) = self.rules.drawing() else { return [true; 3] };
        let (change, limits) = (change(parent, child), draws.limits(Self::counts(child), false));
        std::array::from_fn(|count| match draws.resets[count] {
            Change::Escape => limits[count] == NO_LIMIT,
            least => change >= least,
        })
    }

    fn least_limit(&self) -> u32 {
        self.rules.drawing().map_or(NO_LIMIT, |it| it.least_limit())
    }

    fn tabled(&self, position: &Position) -> usize {
        self.rules.draws.map_or(0, |it| it.tabled(Self::counts(position)))
    }
}
