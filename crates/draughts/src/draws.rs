//! The drawing rules, as data. `docs/draws.md` gives their sources, and how they are read.

use foregone_core::counting::{Left, NO_LIMIT};

use crate::board::{Piece, Side};

/// What a move changes for good. Each resets all the counts that an earlier one does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Change {
    Nothing,
    Advance,
    Crowning,
    Capture,
    /// Play leaves the endings that a count is for.
    Escape,
}

/// The positions that a clause is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Ending {
    /// A king alone, against from so many to so many pieces that include a king.
    LoneKing(u32, u32),
    /// The same against three, if no other piece shares the long diagonal with it.
    OnDiagonal,
    /// Both sides have a king, and there are from so many to so many pieces.
    Kings(u32, u32),
}

/// In some endings, a count has at most so many moves a side to go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Clause {
    ending: Ending,
    count: usize,
    moves: u32,
}

/// One drawing rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Draws {
    /// The value of the option.
    pub name: &'static str,
    /// The variant whose own rule it is.
    pub(crate) variant: &'static str,
    /// What it says.
    pub(crate) sentence: &'static str,
    /// The moves a side of the first count, which runs in every position.
    pub(crate) moves: u64,
    /// The least change that resets each count.
    pub(crate) resets: [Change; 3],
    clauses: &'static [Clause],
}

const fn clause(ending: Ending, count: usize, moves: u32) -> Clause {
    Clause { ending, count, moves }
}

const WCDF: Draws = Draws {
    name: "wcdf",
    variant: "checkers",
    sentence: "by the WCDF's rule, 40 moves a side with only kings and no capture draw",
    moves: 40,
    resets: [Change::Advance, Change::Escape, Change::Escape],
    clauses: &[],
};

const FMJD: Draws = Draws {
    name: "fmjd",
    variant: "international",
    sentence: "by the FMJD's rules, 25 moves a side with only kings and no capture draw, and so do \
               16 or 5 against a lone king",
    moves: 25,
    clauses: &[
        // Articles 6.3 and 6.4
        clause(Ending::LoneKing(3, 3), 2, 16),
        clause(Ending::OnDiagonal, 2, 5),
        clause(Ending::LoneKing(1, 2), 2, 5),
    ],
    ..WCDF
};

/// Article 7.2.4, for kings against one, allows as many moves as the first count.
const RUSSIAN: Draws = Draws {
    name: "russian",
    variant: "russian",
    sentence: "by the rules of draughts-64, 15 moves a side with only kings and no capture draw, \
               and so do 60, 30 or 5 in small endings with kings",
    moves: 15,
    resets: [Change::Advance, Change::Crowning, Change::Capture],
    clauses: &[
        // Articles 7.2.6 to 7.2.8
        clause(Ending::Kings(4, 5), 1, 30),
        clause(Ending::Kings(6, 7), 1, 60),
        clause(Ending::OnDiagonal, 2, 5),
        clause(Ending::LoneKing(1, 2), 2, 5),
    ],
};

/// The federations' rules.
pub(crate) const OFFICIAL: [Draws; 4] =
    [WCDF, FMJD, RUSSIAN, Draws { name: "brazilian", variant: "brazilian", ..RUSSIAN }];

/// The side that has only a king against from so many to so many pieces with one.
fn lone_king(counts: [u32; 4], least: u32, most: u32) -> Option<Side> {
    let [men, kings] =
        [Piece::man, Piece::king].map(|piece| Side::BOTH.map(|it| counts[piece(it).kind()]));
    Side::BOTH.into_iter().find(|&side| {
        let (own, other) = (side as usize, side.other() as usize);
        (men[own], kings[own]) == (0, 1)
            && kings[other] > 0
            && (least..=most).contains(&(men[other] + kings[other]))
    })
}

impl Draws {
    /// That of `draw_after`.
    pub(crate) fn without_capture(moves: u64) -> Self {
        Self { moves, resets: [Change::Capture; 3], ..WCDF }
    }

    /// The side whose lone king shortens a count by holding the long diagonal, given the number of
    /// each kind of piece.
    pub fn diagonal_side(&self, counts: [u32; 4]) -> Option<Side> {
        lone_king(counts, 3, 3)
            .filter(|_| self.clauses.iter().any(|it| it.ending == Ending::OnDiagonal))
    }

    /// The plies that each count starts with, if that king does or does not.
    pub fn limits(&self, counts: [u32; 4], holds_diagonal: bool) -> Left {
        let mut limits =
            [self.moves.saturating_mul(2).min(NO_LIMIT.into()) as u32, NO_LIMIT, NO_LIMIT];
        for &Clause { ending, count, moves } in self.clauses {
            let applies = match ending {
                Ending::LoneKing(least, most) => lone_king(counts, least, most).is_some(),
                Ending::OnDiagonal => holds_diagonal,
                Ending::Kings(least, most) => {
                    Side::BOTH.iter().all(|&it| counts[Piece::king(it).kind()] > 0)
                        && (least..=most).contains(&counts.iter().sum())
                }
            };
            limits[count] = limits[count].min(if applies { 2 * moves } else { NO_LIMIT });
        }
        limits
    }

    pub(crate) fn least_limit(&self) -> u32 {
        self.clauses.iter().map(|it| 2 * it.moves).fold(self.limits([0; 4], false)[0], u32::min)
    }

    /// Whether one count decides each material, so that tables of resets give its values.
    pub fn has_exact_tables(&self) -> bool {
        self.clauses.iter().all(|it| self.resets[it.count] == Change::Escape)
    }

    /// The count that a material's table is for. An ending's is shorter than the first, and outlasts its resets.
    pub fn tabled(&self, counts: [u32; 4]) -> usize {
        if self.has_exact_tables() && self.limits(counts, false)[2] < NO_LIMIT { 2 } else { 0 }
    }
}
