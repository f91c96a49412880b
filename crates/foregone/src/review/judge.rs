//! Compares one game with the truth.

use std::cmp::Ordering;
use std::time::{Duration, Instant};

use foregone_core::{Bounds, Error, Notation, Outcome, Stop, in_limits};
use foregone_draughts::pdn::{Record, Replay};
use foregone_draughts::{Position, Side, Sparse};
use foregone_engine::Analysis;
use foregone_present::report::{Finding, GameReview, Mistake, MoveValue, Value};

use super::{cooks, course};
use crate::families::draughts;
use crate::solver::Solver;

/// The share of its time that a problem gets before its recorded line is worked through.
const FIRST_SHARE: f64 = 0.25;
/// The share of a game's time that goes to proofs.
const PROOF_SHARE: f64 = 0.6;
/// Otherwise an estimate gets this share of the time of a position.
const ESTIMATE_SHARE: f64 = 0.01;
/// The least seconds for an estimate, and the most.
const ESTIMATE_SECONDS: [f64; 2] = [0.002, 10.0];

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
    (max_pieces, is_per_game): (u32, bool),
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
        let whole = analysis.query.options.budget(None);
        let share = if replay.plies.is_empty() { 1.0 } else { PROOF_SHARE };
        let time =
            Duration::try_from_secs_f64(share * whole.seconds_left()).ok().filter(|_| is_per_game);
        analysis.query.shared_deadline = time.and_then(|it| Instant::now().checked_add(it));
        let seconds = ESTIMATE_SHARE * whole.seconds_left();
        let positions =
            Vec::from_iter([start].into_iter().chain(replay.plies.iter().map(|ply| &ply.after)));
        let mut proved = Vec::from_iter(positions.iter().map(|it| Err(is_small(it))));
        // A problem that does not fall at once is easier after the positions of its recorded line.
        let share = if replay.plies.is_empty() { 1.0 } else { FIRST_SHARE };
        let mut first = has_verdict.then(|| decide(analysis, start, share)).transpose()?;
        let is_decided = matches!(first, Some(Ok(_)));
        if !is_decided {
            let reached = find_mistakes(analysis, (replay, &positions), None, &mut proved, found)?;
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
            find_mistakes(analysis, (replay, &positions), first.clone(), &mut proved, found)?;
        }
        if !replay.plies.is_empty() {
            proved[0] = first.and_then(Result::ok).ok_or(false).or(proved[0]);
            let open = proved.iter().filter(|&&it| it == Err(true)).count() as f64;
            // Some positions are searched twice.
            let seconds =
                if is_per_game { 0.8 * whole.seconds_left() / open.max(1.0) } else { seconds };
            let seconds = seconds.clamp(ESTIMATE_SECONDS[0], ESTIMATE_SECONDS[1]);
            course::chart(analysis, (replay, &positions), &proved, seconds, found)
                .or_else(|it| it.shortfall().map(drop))?;
        }
        Ok(())
    })
}

/// Works back from the end, and stops at the first position that cannot be decided, as those before
/// it are harder still. `proved` says which are small enough to try, and takes their values.
/// `first` is what is known of the start. It gives that, if it gets so far.
fn find_mistakes(
    analysis: &mut Analysis<Sparse>,
    (replay, positions): (&Replay, &[&Position]),
    first: Option<Decision>,
    proved: &mut [Result<Bounds, bool>],
    found: &mut GameReview,
) -> Result<Option<Decision>, Error> {
    let (mut later, mut reached) = (None, None);
    for (ply, position) in
        positions.iter().copied().enumerate().rev().filter(|_| !replay.plies.is_empty())
    {
        analysis.query.is_neighbour = later.is_some();
        let known = match first.clone().filter(|_| ply == 0) {
            _ if proved[ply] == Err(false) => break,
            Some(known) => known,
            None => match later.map(|child| analysis.inherit(position, child)).transpose()? {
                Some(known) if known.is_decided() => Ok(known),
                _ => decide(analysis, position, 1.0)?,
            },
        };
        reached = (ply == 0).then(|| known.clone());
        let Ok(known) = known else { break };
        proved[ply] = Ok(known);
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

/// Spends a little time on the length of a win. Any win would do for a verdict, but the move to
/// show is the quickest.
pub(super) fn measure(
    analysis: &mut Analysis<Sparse>,
    position: &Position,
    mut known: Bounds,
) -> Result<Bounds, Stop> {
    if known.least > Outcome::Draw && !known.is_exact() {
        analysis.restart_clock();
        analysis.query.budget =
            analysis.query.budget.within(analysis.query.budget.seconds_left() / 5.0);
        (analysis.query.wants_length, analysis.query.is_neighbour) = (true, true);
        let measured = analysis.finish(position, |it| {
            known = known.and(it.known(position)?);
            Ok(known.is_exact())
        });
        analysis.query.wants_length = false;
        measured?;
    }
    Ok(known)
}

fn better_move(
    analysis: &mut Analysis<Sparse>,
    position: &Position,
    known: Bounds,
) -> Result<Option<String>, Stop> {
    let (mut names, moves) = analysis.named_moves(position)?;
    let known = measure(analysis, position, known)?;
    let found = match known.is_unmeasured() {
        true => analysis.keeping_move(position, &moves, known)?.map(|it| it.0),
        false => analysis.best_move(position, &moves, known.least)?,
    };
    Ok(found.map(|at| names.swap_remove(at)))
}
