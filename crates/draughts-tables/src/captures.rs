//! Plays out forced captures, so that a position needs only the tables where they end.

use foregone_core::{Budget, Game, Outcome, Stop};
use foregone_draughts::{Position, Sparse};

use crate::{Material, Reader};

/// The most positions, and the most plies, to play out.
const MOST_POSITIONS: usize = 20_000;
const MOST_PLIES: u32 = 100;

/// The positions at which play from `root` first has a choice other than of captures.
pub(crate) fn first_quiet_positions(
    game: &Sparse,
    root: Position,
    budget: &Budget,
) -> Result<Vec<Position>, Stop> {
    let (mut quiet, mut pending) = (Vec::new(), vec![(root.clone(), 0)]);
    let mut left = MOST_POSITIONS.min((budget.memory / 64) as usize / (root.pieces().len() + 1));
    while let Some((position, plies)) = pending.pop() {
        if !game.must_capture(&position) {
            if Material::of(&position).is_contested() && game.has_move(&position) {
                quiet.push(position);
            }
            continue;
        }
        let Some(moves) =
            foregone_core::in_limits(budget.check().and_then(|()| Ok(game.moves(&position)?)))?
                .filter(|moves| plies < MOST_PLIES && moves.len() <= left)
        else {
            return Ok(vec![root]);
        };
        left -= moves.len();
        pending.extend(moves.iter().map(|chosen| (game.play(&position, chosen), plies + 1)));
    }
    Ok(quiet)
}

/// The outcome of a position, if some tables give it once its forced captures are played.
pub fn outcome_after_captures(
    tables: &Reader,
    position: &Position,
    budget: &Budget,
) -> Result<Option<Outcome>, Stop> {
    outcome_within(tables, position, (MOST_PLIES, &mut MOST_POSITIONS.clone()), budget)
}

fn outcome_within(
    tables: &Reader,
    position: &Position,
    (plies, left): (u32, &mut usize),
    budget: &Budget,
) -> Result<Option<Outcome>, Stop> {
    let game = tables.folder.game();
    if let Some(stored) = tables.outcome(position)? {
        return Ok(Some(stored));
    } else if !game.must_capture(position) {
        return Ok(match Material::of(position).side_pieces(position.to_move().other()) {
            _ if !game.has_move(position) => Some(Outcome::Loss(0)),
            // Only a set-up position can leave the mover with no opponent.
            0 => Some(Outcome::Win(1)),
            _ => None,
        });
    }
    budget.check()?;
    let moves = game.moves(position)?;
    if plies == 0 || moves.len() > *left {
        return Ok(None);
    }
    *left -= moves.len();
    let mut best = None;
    for child in moves.iter().map(|chosen| game.play(position, chosen)) {
        let Some(outcome) = outcome_within(tables, &child, (plies - 1, left), budget)? else {
            return Ok(None);
        };
        best = best.max(Some(outcome.for_parent()));
    }
    Ok(best)
}
