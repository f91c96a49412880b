//! Compares one game with the truth.

use std::cmp::Ordering;

use foregone_core::{Notation, Outcome};
use foregone_draughts::pdn::{Record, Replay};
use foregone_draughts::{Position, Sparse};
use foregone_solve::search::Window;

use super::rivals;
use crate::error::Fault;
use crate::family::Stop;
use crate::proving::is_decided;
use crate::report::{Finding, GameReview, Mistake, MoveValue, Value};
use crate::solver::{Reader, for_parent};
use crate::{Error, Solver, draughts};

fn value(sign: Ordering) -> Value {
    Value::of(Outcome::ended(sign))
}

/// A position's value, or why it is unknown. It gets the time of one position.
fn decide(
    reader: &mut Reader<Sparse>,
    position: &Position,
) -> Result<Result<Window, String>, Error> {
    reader.restart_clock();
    let mut window = foregone_solve::search::UNKNOWN;
    let read = |reader: &mut Reader<Sparse>| {
        window = reader.known(position)?;
        Ok(is_decided(window))
    };
    match reader.finish(position, read) {
        Ok(()) => Ok(Ok(window)),
        Err(stop) => Ok(Err(stop.shortfall()?.reason)),
    }
}

/// Fills in the review of a game that has been read.
pub(super) fn judge(
    solver: &mut Solver,
    record: &Record,
    replay: &Replay,
    max_pieces: u32,
    found: &mut GameReview,
) -> Result<(), Error> {
    let (game, start) = (draughts::game(replay.rules), &replay.start);
    (found.game, found.rules) = (Some(game.name().to_owned()), Some(game.rules().to_owned()));
    found.position = record.setup().map(|_| Sparse::new(replay.rules).write_position(start));
    found.to_move = replay.has_turn.then(|| start.to_move().name().to_owned());
    found.recorded =
        record.result_for(start.to_move(), &replay.rules).filter(|_| replay.has_turn).map(value);
    found.moves = replay.plies.iter().map(|ply| ply.name.clone()).collect();
    let is_small = |position: &Position| position.pieces().len() as u64 <= max_pieces.into();
    (found.verdict, found.reason) = match () {
        () if !is_small(start) => {
            (Finding::Skipped, Some(format!("it starts with over {max_pieces} pieces")))
        }
        () if start.pieces().is_empty() => {
            (Finding::Unknown, Some("the position has no pieces".to_owned()))
        }
        () if !replay.has_turn => {
            (Finding::Unknown, Some("the position does not say whose turn it is".to_owned()))
        }
        () => (Finding::Unknown, Some("the game has no set-up position".to_owned())),
    };
    solver.with_reader(&game, |reader: &mut Reader<Sparse>| {
        let has_verdict = found.position.is_some()
            && is_small(start)
            && replay.has_turn
            && !start.pieces().is_empty();
        let first = has_verdict.then(|| decide(reader, start)).transpose()?;
        match &first {
            Some(Ok(window)) => {
                let MoveValue { value, plies, plies_at_most, .. } =
                    MoveValue::new(String::new(), *window);
                (found.value, found.plies, found.plies_at_most) = (value, plies, plies_at_most);
                (found.verdict, found.reason) = match found.recorded {
                    Some(recorded) if recorded == value => (Finding::Confirmed, None),
                    Some(_) => (Finding::Refuted, None),
                    None => (Finding::Unknown, Some("no result is recorded".to_owned())),
                };
                rivals::find(reader, replay, *window, found)
                    .or_else(|stop| stop.shortfall().map(drop))?;
            }
            Some(Err(reason)) => found.reason = Some(reason.clone()),
            None => {}
        }
        find_mistakes(reader, replay, first, is_small, found)
    })
}

/// Works back from the end, and stops at the first position that cannot be decided, as those before
/// it are harder still. `first` is what is known of the start.
fn find_mistakes(
    reader: &mut Reader<Sparse>,
    replay: &Replay,
    first: Option<Result<Window, String>>,
    is_small: impl Fn(&Position) -> bool,
    found: &mut GameReview,
) -> Result<(), Error> {
    let positions: Vec<_> =
        [&replay.start].into_iter().chain(replay.plies.iter().map(|ply| &ply.after)).collect();
    let mut later = None;
    for (ply, position) in
        positions.into_iter().enumerate().rev().filter(|_| !replay.plies.is_empty())
    {
        reader.keep_search(later.is_some());
        let window = match first.clone().filter(|_| ply == 0) {
            _ if !is_small(position) => break,
            Some(known) => known,
            None => decide(reader, position)?,
        };
        let Ok(window) = window else { break };
        if let Some(after) = later.replace(window).map(|it| for_parent(it)[0].sign()) {
            found.plies_checked += 1;
            let before = window[0].sign();
            if after < before {
                let better = better_move(reader, position, window)
                    .or_else(|stop| stop.shortfall().map(|_| None))?;
                let (name, side) =
                    (replay.plies[ply].name.clone(), position.to_move().name().to_owned());
                found.mistakes.insert(
                    0,
                    Mistake {
                        name,
                        ply: ply as u32 + 1,
                        side,
                        before: value(before),
                        after: value(after),
                        better,
                    },
                );
            }
        }
    }
    reader.keep_search(false);
    found.plies_played = replay.plies.len() as u32;
    Ok(())
}

fn better_move(
    reader: &mut Reader<Sparse>,
    position: &Position,
    window: Window,
) -> Result<Option<String>, Stop> {
    let (mut names, moves) = reader.named_moves(position).map_err(Fault::into_error)?;
    Ok(reader.best_move(position, &moves, window[0])?.map(|at| names.swap_remove(at)))
}
