//! Counts the arrangements of legal material by formula.

use dashu_int::UBig;
use foregone_core::{Budget, Stop};

use crate::rules::Rules;

impl Rules {
    /// The longest side for which [`Rules::placements`] is quick.
    pub const MOST_COUNTED_SIDE: u32 = 50;

    /// The boards that are not empty, have no more pieces a side than the start, and have no man
    /// on its crowning row. The side to move is not counted.
    pub fn placements(&self, budget: &Budget) -> Result<UBig, Stop> {
        let (board, rows) = (self.board, (self.board.height - 2) / 2);
        let most_black = board.squares_above(rows) as usize;
        let most_white = (board.squares() - board.squares_above(board.height - rows)) as usize;
        let top = board.squares_above(1) as usize;
        let bottom = (board.squares() - board.squares_above(board.height - 1)) as usize;
        let middle = board.squares() as usize - top - bottom;

        // On the two end rows, one side has only kings. Both tables are by Black's and White's pieces.
        let side = top + bottom + 1;
        let mut ends = vec![vec![UBig::ZERO; side]; side];
        ends[0][0] = UBig::ONE;
        for square in 0..top + bottom {
            let [black_kinds, white_kinds]: [u8; 2] = if square < top { [2, 1] } else { [1, 2] };
            for (black, white) in (0..side * side).rev().map(|at| (at / side, at % side)) {
                let with_black =
                    black.checked_sub(1).map(|fewer| &ends[fewer][white] * black_kinds);
                let with_white =
                    white.checked_sub(1).map(|fewer| &ends[black][fewer] * white_kinds);
                ends[black][white] += with_black.into_iter().chain(with_white).sum::<UBig>();
            }
        }

        // The ways to fill the middle with at most `black` pieces, by the most that White has.
        let mut at_most = vec![UBig::ZERO; most_white + 1];
        let (mut black_alone, mut total) = (UBig::ONE, UBig::ZERO);
        for black in 0..=most_black {
            budget.check()?;
            let (mut ways, mut row) = (black_alone.clone(), UBig::ZERO);
            for (white, sum) in at_most.iter_mut().enumerate() {
                row += &ways;
                *sum += &row;
                ways = ways * (2 * middle.saturating_sub(black + white)) / (white + 1);
            }
            black_alone = black_alone * (2 * middle.saturating_sub(black)) / (black + 1);
            if let Some(on_ends) = ends.get(most_black - black) {
                total += on_ends.iter().zip(at_most.iter().rev()).map(|(a, b)| a * b).sum::<UBig>();
            }
        }
        Ok(total - UBig::ONE)
    }
}
