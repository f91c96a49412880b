//! Finds a problem's solution and its cooks, which are other winning first moves, and says how they differ from it.

use foregone_core::{Arrange, Bounds, Game, Outcome, Stop};
use foregone_draughts::pdn::Replay;
use foregone_draughts::{Position, Sparse};
use foregone_engine::Analysis;
use foregone_present::report::{GameReview, MoveValue, Rival, RivalKind};
use rustc_hash::FxHashSet;

use super::judge::measure;

/// The plies within which a move must rejoin the solution to count as a transposition.
const REJOINING_PLIES: u32 = 8;
const MOST_SOLUTION_POSITIONS: usize = 5000;

pub(super) fn find(
    analysis: &mut Analysis<Sparse>,
    replay: &Replay,
    known: Bounds,
    found: &mut GameReview,
) -> Result<(), Stop> {
    let (game, start) = (analysis.game, &replay.start);
    let known = if known.is_unmeasured() { measure(analysis, start, known)? } else { known };
    analysis.restart_clock();
    // The verdict is in hand, so the rest gets only a part of a position's time.
    analysis.query.budget =
        analysis.query.budget.within((analysis.query.budget.seconds_left() / 5.0).max(0.1));
    analysis.follow(start, known, &mut found.solution)?;
    if known.least <= Outcome::Draw {
        return Ok(());
    }
    let (names, moves) = analysis.named_moves(start)?;
    let mut wins = Vec::new();
    for (name, chosen) in names.into_iter().zip(&moves) {
        let child = game.play(start, chosen);
        let worth = match analysis.known(&child)?.for_parent() {
            worth if worth.is_decided() => worth,
            _ => analysis.worth(start, chosen)?,
        };
        found.unknown_moves +=
            u32::from(worth.least <= Outcome::Draw && worth.most > Outcome::Draw);
        wins.extend((worth.least > Outcome::Draw).then_some((name, worth, child)));
    }
    wins.arrange_by(|win| std::cmp::Reverse(win.1.rank()));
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
            layer.iter().map(|it| best_children(analysis, it)).collect::<Result<Vec<_>, _>>()?;
        layer = children
            .into_iter()
            .flatten()
            .filter(|it| solution.len() < MOST_SOLUTION_POSITIONS && solution.insert(it.clone()))
            .collect();
    }
    solution.extend(replay.plies.iter().filter(|_| written.is_some()).map(|ply| ply.after.clone()));
    for (name, worth, child) in wins {
        let kind = match () {
            () if worth.most < key_worth.least => RivalKind::Slower,
            // With no lengths every winning move counts as best, and so nearly all would rejoin.
            () if worth.is_unmeasured() || key_worth.is_unmeasured() => RivalKind::Unclear,
            () if rejoins(analysis, &child, &solution, REJOINING_PLIES)? => {
                RivalKind::Transposition
            }
            () if worth.is_exact() && key_worth.is_exact() => RivalKind::Independent,
            () => RivalKind::Unclear,
        };
        found.other_wins.push(Rival::new(MoveValue::new(name, worth), kind));
    }
    Ok(())
}

/// The positions after the best moves of a won or lost position.
fn best_children(
    analysis: &mut Analysis<Sparse>,
    position: &Position,
) -> Result<Vec<Position>, Stop> {
    let mut children = Vec::new();
    for chosen in analysis.game.moves(position)? {
        let child = analysis.game.play(position, &chosen);
        let worth = analysis.known(&child)?.for_parent();
        children.extend(worth.is_decided().then_some((
            if worth.least < Outcome::Draw { worth.most } else { worth.least },
            child,
        )));
    }
    let best = children.iter().map(|child| child.0).max();
    Ok(children.into_iter().filter(|child| Some(child.0) == best).map(|child| child.1).collect())
}

/// Whether the winner can steer every best defence into the solution. The loser is to move at an
/// even number of `plies`.
fn rejoins(
    analysis: &mut Analysis<Sparse>,
    position: &Position,
    solution: &FxHashSet<Position>,
    plies: u32,
) -> Result<bool, Stop> {
    let children = if plies > 0 { best_children(analysis, position)? } else { Vec::new() };
    if solution.contains(position) || children.is_empty() {
        // Every win ends with the loser out of moves, so that is no meeting.
        return Ok(solution.contains(position) && analysis.game.has_move(position));
    }
    let is_winners = plies % 2 == 1;
    for child in &children {
        if rejoins(analysis, child, solution, plies - 1)? == is_winners {
            return Ok(is_winners);
        }
    }
    Ok(!is_winners)
}
