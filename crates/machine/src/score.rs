//! An outcome or a margin in 16 bits, ordered as the mover likes them.

use foregone_core::Outcome;

/// A win that is over. Each ply to go is one less, and a loss is the negative.
pub const WIN: i16 = 32_000;
/// Below every real win, and above a draw.
pub const ANY_WIN: i16 = 1;

/// The outcome of a game that is over with some result.
#[inline(always)]
pub fn ended(result: i16) -> i16 {
    WIN * result.signum()
}

/// What a move to a position of some outcome is worth.
#[inline(always)]
pub fn for_parent(score: i16) -> i16 {
    -score + if score.abs() > ANY_WIN { score.signum() } else { 0 }
}

/// The score of an outcome.
pub fn of(outcome: Outcome) -> i16 {
    let size = outcome.plies().map_or(0, |plies| (WIN as u32).saturating_sub(plies).max(1));
    size as i16 * outcome.sign() as i16
}

/// The outcome of a score.
pub fn outcome(score: i16) -> Outcome {
    match score {
        0 => Outcome::Draw,
        ANY_WIN => Outcome::ANY_WIN,
        -1 => Outcome::ANY_LOSS,
        2.. => Outcome::Win((WIN - score).max(0) as u32),
        _ => Outcome::Loss((WIN + score).max(0) as u32),
    }
}
