//! What a review needs of a game that has files of records.

use std::cmp::Ordering;

use foregone_draughts::pdn::Notes;

use crate::family::Family;

/// A family whose games are kept as PDN or PGN.
pub(crate) trait Recorded: Family {
    fn pieces(position: &Self::Position) -> usize;

    /// The record of a position, with its value for the side to move and its solution.
    fn write_problem(
        &self,
        title: &str,
        start: &Self::Position,
        value: Ordering,
        line: &[String],
    ) -> String;
}

/// A record whose moves are legal.
pub(super) struct Played<P> {
    pub(super) start: P,
    /// The name of each move, and the position after it.
    pub(super) plies: Vec<(String, P)>,
    pub(super) is_set_up: bool,
    /// False if the record does not say whose turn it is.
    pub(super) has_turn: bool,
    /// The result for the side to move at the start.
    pub(super) recorded: Option<Ordering>,
    /// The moves in which that side is said to mate, or if they are negative to be mated.
    pub(super) mate: Option<i32>,
}

/// A solution with no remarks.
pub(super) fn bare(line: &[String]) -> Notes {
    Notes { opening: None, mistakes: Vec::new(), line: line.to_vec(), is_remark: |_| false }
}

/// The result that says a value of the side whose score is first, or of the other.
pub(super) fn score(value: Ordering, is_first: bool) -> &'static str {
    match if is_first { value } else { value.reverse() } {
        Ordering::Greater => "1-0",
        Ordering::Equal => "1/2-1/2",
        Ordering::Less => "0-1",
    }
}
