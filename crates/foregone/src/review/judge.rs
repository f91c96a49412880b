//! Compares one game with the truth.

use std::cmp::Ordering;

use foregone_core::{Bounds, Error, Notation, Outcome, Stop, in_limits};
use foregone_draughts::pdn::{Record, Replay};
use foregone_draughts::{Position, Side, Sparse};
use foregone_engine::Analysis;
use foregone_present::report::{Finding, GameReview, Mistake, MoveValue, Value};

use super::cooks;
use crate::families::draughts;
use crate::solver::Solver;

/// The share of its time that a problem gets before its recorded line is worked through.
const FIRST_SHARE: f64 = 0.25;

/// A value, or why it is unknown.
type Decision = Result<Bounds, String>;

fn value(sign: Ordering) -> Value {
    Value::of(Outcome::ended(sign))
}

/// Works on a position for a share of its time.
fn decide(
    analysis: &mut Analysis<Sparse>,
    position: &Position,
    share: f64,
) -> Result<Decision, Error> {
    analysis.restart_clock();
    analysis.query.budget =
        analysis.query.budget.within(share * analysis.query.budget.seconds_left());
    let wording = analysis.query.options.chosen_wording();
    Ok(analysis.decide(position)?.map_err(|it| it.reason.worded(wording)))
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
    found.black_scores_first = replay.rules.first == Side::Black;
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
    solver.context.analyse(game, &Sparse::new(replay.rules), |analysis| {
        let has_verdict = found.position.is_some()
            && is_small(start)
            && replay.has_turn
            && !start.pieces().is_empty();
        // A problem that does not fall at once is easier after the positions of its recorded line.
        let share = if replay.plies.is_empty() { 1.0 } else { FIRST_SHARE };
        let mut first = has_verdict.then(|| decide(analysis, start, share)).transpose()?;
        let is_decided = matches!(first, Some(Ok(_)));
        if !is_decided {
            let reached = find_mistakes(analysis, replay, None, is_small, found)?;
            if has_verdict && !replay.plies.is_empty() {
                first = Some(reached.map_or_else(|| decide(analysis, start, 1.0), Ok)?);
            }
        }
        match &first {
            Some(Ok(known)) => {
                let MoveValue { value, plies, plies_at_most, .. } =
                    MoveValue::new(String::new(), *known);
                (found.value, found.plies, found.plies_at_most) = (value, plies, plies_at_most);
                (found.verdict, found.reason) = match found.recorded {
                    Some(recorded) if recorded == value => (Finding::Confirmed, None),
                    Some(_) => (Finding::Refuted, None),
                    None => (Finding::Unknown, Some("no result is recorded".to_owned())),
                };
                in_limits(cooks::find(analysis, replay, *known, found))?;
            }
            Some(Err(reason)) => found.reason = Some(reason.clone()),
            None => {}
        }
        if is_decided {
            find_mistakes(analysis, replay, first, is_small, found)?;
        }
        Ok(())
    })
}

/// Works back from the end, and stops at the first position that cannot be decided, as those before
/// it are harder still. `first` is what is known of the start. It gives that, if it gets so far.
fn find_mistakes(
    analysis: &mut Analysis<Sparse>,
    replay: &Replay,
    first: Option<Decision>,
    is_small: impl Fn(&Position) -> bool,
    found: &mut GameReview,
) -> Result<Option<Decision>, Error> {
    let positions: Vec<_> =
        [&replay.start].into_iter().chain(replay.plies.iter().map(|ply| &ply.after)).collect();
    let (mut later, mut reached) = (None, None);
    for (ply, position) in
        positions.into_iter().enumerate().rev().filter(|_| !replay.plies.is_empty())
    {
        analysis.query.is_neighbour = later.is_some();
        let known = match first.clone().filter(|_| ply == 0) {
            _ if !is_small(position) => break,
            Some(known) => known,
            None => match later.map(|child| analysis.inherit(position, child)).transpose()? {
                Some(known) if known.is_decided() => Ok(known),
                _ => decide(analysis, position, 1.0)?,
            },
        };
        reached = (ply == 0).then(|| known.clone());
        let Ok(known) = known else { break };
        if let Some(after) = later.replace(known).map(|it| it.for_parent().least.sign()) {
            found.plies_checked += 1;
            let before = known.least.sign();
            if after < before {
                let better = in_limits(better_move(analysis, position, known))?.flatten();
                let (name, side) = (replay.plies[ply].name.clone(), position.to_move().name());
                found.mistakes.insert(
                    0,
                    Mistake::new(name, ply as u32 + 1, side, [before, after].map(value), better),
                );
            }
        }
    }
    found.plies_played = replay.plies.len() as u32;
    Ok(reached)
}

fn better_move(
    analysis: &mut Analysis<Sparse>,
    position: &Position,
    known: Bounds,
) -> Result<Option<String>, Stop> {
    let (mut names, moves) = analysis.named_moves(position)?;
    let found = match known.is_unmeasured() {
        true => analysis.keeping_move(position, &moves, known)?.map(|it| it.0),
        false => analysis.best_move(position, &moves, known.least)?,
    };
    Ok(found.map(|at| names.swap_remove(at)))
}
