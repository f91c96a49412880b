//! Finds a problem's solution and its other winning first moves, and says how they differ from it.

use std::time::Duration;

use foregone_core::{Game, Outcome};
use foregone_draughts::pdn::Replay;
use foregone_draughts::{Position, Sparse};
use foregone_solve::search::Window;
use rustc_hash::FxHashSet;

use crate::family::Stop;
use crate::proving::{is_decided, within};
use crate::report::{GameReview, MoveValue, Rival, RivalKind};
use crate::solver::{Reader, for_parent, is_exact, rank};

/// The plies within which a move must rejoin the solution to count as a transposition.
const REJOINING_PLIES: u32 = 8;
const MOST_SOLUTION_POSITIONS: usize = 5000;

pub(super) fn find(
    reader: &mut Reader<Sparse>,
    replay: &Replay,
    window: Window,
    found: &mut GameReview,
) -> Result<(), Stop> {
    let (game, start) = (reader.game, &replay.start);
    reader.restart_clock();
    // The verdict is in hand, so the rest gets only a part of a position's time.
    reader.budget = within(
        &reader.budget,
        reader
            .budget
            .time_left()
            .map_or(Duration::MAX, |left| (left / 5).max(Duration::from_millis(100))),
    );
    reader.follow(start, window, &mut found.solution)?;
    if window[0] <= Outcome::Draw {
        return Ok(());
    }
    let (names, moves) = reader.named_moves(start)?;
    let mut wins = Vec::new();
    for (name, chosen) in names.into_iter().zip(&moves) {
        let child = game.play(start, chosen);
        let worth = match for_parent(reader.known(&child)?) {
            worth if is_decided(worth) => worth,
            _ => reader.worth(start, chosen)?,
        };
        found.unknown_moves += u32::from(worth[0] <= Outcome::Draw && worth[1] > Outcome::Draw);
        wins.extend((worth[0] > Outcome::Draw).then_some((name, worth, child)));
    }
    wins.sort_by_key(|win| std::cmp::Reverse(rank(win.1)));
    let written =
        replay.plies.first().and_then(|first| wins.iter().position(|win| win.0 == first.name));
    let Some((key, key_worth, after_key)) =
        (!wins.is_empty()).then(|| wins.remove(written.unwrap_or(0)))
    else {
        return Ok(());
    };
    found.key = Some(key);

    let mut solution = FxHashSet::from_iter([after_key.clone()]);
    let mut layer = vec![after_key];
    for _ in 0..REJOINING_PLIES {
        let children =
            layer.iter().map(|it| best_children(reader, it)).collect::<Result<Vec<_>, _>>()?;
        layer = children
            .into_iter()
            .flatten()
            .filter(|it| solution.len() < MOST_SOLUTION_POSITIONS && solution.insert(it.clone()))
            .collect();
    }
    solution.extend(replay.plies.iter().filter(|_| written.is_some()).map(|ply| ply.after.clone()));
    for (name, worth, child) in wins {
        let kind = match () {
            () if worth[1] < key_worth[0] => RivalKind::Slower,
            () if rejoins(reader, &child, &solution, REJOINING_PLIES)? => RivalKind::Transposition,
            () if is_exact(worth) && is_exact(key_worth) => RivalKind::Independent,
            () => RivalKind::Unclear,
        };
        found.other_wins.push(Rival { chosen: MoveValue::new(name, worth), kind });
    }
    Ok(())
}

/// The positions after the best moves of a won or lost position.
fn best_children(reader: &mut Reader<Sparse>, position: &Position) -> Result<Vec<Position>, Stop> {
    let mut children = Vec::new();
    for chosen in reader.game.moves(position).unwrap_or_default() {
        let child = reader.game.play(position, &chosen);
        let worth = for_parent(reader.known(&child)?);
        children.extend(
            is_decided(worth).then_some((worth[usize::from(worth[0] < Outcome::Draw)], child)),
        );
    }
    let best = children.iter().map(|child| child.0).max();
    Ok(children.into_iter().filter(|child| Some(child.0) == best).map(|child| child.1).collect())
}

/// Whether the winner can steer every best defence into the solution. The loser is to move at an
/// even number of `plies`.
fn rejoins(
    reader: &mut Reader<Sparse>,
    position: &Position,
    solution: &FxHashSet<Position>,
    plies: u32,
) -> Result<bool, Stop> {
    let children = if plies > 0 { best_children(reader, position)? } else { Vec::new() };
    if solution.contains(position) || children.is_empty() {
        // Every win ends with the loser out of moves, so that is no meeting.
        return Ok(solution.contains(position) && reader.game.has_move(position));
    }
    let is_winners = plies % 2 == 1;
    for child in &children {
        if rejoins(reader, child, solution, plies - 1)? == is_winners {
            return Ok(is_winners);
        }
    }
    Ok(!is_winners)
}
