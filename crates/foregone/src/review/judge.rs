//! Compares one game with the truth.

use std::cmp::Ordering;
use std::time::{Duration, Instant};

use foregone_core::{Bounds, Error, Outcome, Stop, in_limits};
use foregone_engine::{Analysis, Examination, Kinship, Stipulation};
use foregone_present::report::{
    Finding, GameReview, Mistake, MoveValue, Rival, RivalKind, Soundness, Value,
};

use super::course;
use super::recorded::{Played, Recorded};
use crate::handles::Game;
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

/// What the caller wants of every game.
#[derive(Clone, Copy, Debug)]
pub(super) struct Settings {
    pub(super) max_pieces: u32,
    pub(super) is_per_game: bool,
    pub(super) checks_soundness: bool,
}

fn value(sign: Ordering) -> Value {
    Value::of(Outcome::ended(sign))
}

/// Works on a position for a share of its time.
fn decide<G: Recorded>(
    analysis: &mut Analysis<G>,
    position: &G::Position,
    share: f64,
) -> Result<Decision, Error> {
    analysis.restart_clock();
    analysis.query.budget =
        analysis.query.budget.within(share * analysis.query.budget.seconds_left());
    let wording = analysis.query.options.chosen_wording();
    Ok(analysis.decide(position)?.map_err(|it| it.reason.worded(wording)))
}

/// Fills in the review of a game that has been read. It gives the plies that were played before
/// any drawing rule ended it.
pub(super) fn judge<G: Recorded>(
    solver: &mut Solver,
    (game, family): (Game, &G),
    played: &Played<G::Position>,
    Settings { max_pieces, is_per_game, checks_soundness }: Settings,
    found: &mut GameReview,
) -> Result<usize, Error> {
    let start = &played.start;
    let mut positions =
        Vec::from_iter([start].into_iter().chain(played.plies.iter().map(|it| &it.1)));
    let end = positions.iter().position(|it| family.ending_if_over(it).is_some());
    positions.truncate(end.map_or(usize::MAX, |it| it + 1));
    (found.game, found.rules) = (Some(game.name().to_owned()), Some(game.rules().to_owned()));
    found.position = played.is_set_up.then(|| family.write_position(start));
    found.to_move = played.has_turn.then(|| family.sides(start)[0].to_owned());
    (found.recorded, found.mate) = (played.recorded.map(value), played.mate);
    found.moves = played.plies[..positions.len() - 1].iter().map(|it| it.0.clone()).collect();
    let (has_moves, has_pieces) = (!found.moves.is_empty(), G::pieces(start) > 0);
    let is_small = |position: &G::Position| G::pieces(position) as u64 <= max_pieces.into();
    (found.verdict, found.reason) = match () {
        () if !is_small(start) => {
            (Finding::Skipped, Some(format!("it starts with over {max_pieces} pieces")))
        }
        () if !has_pieces => (Finding::Unknown, Some("the position has no pieces".to_owned())),
        () if !played.has_turn => {
            (Finding::Unknown, Some("the position does not say whose turn it is".to_owned()))
        }
        () => (Finding::Unknown, Some("the game has no set-up position".to_owned())),
    };
    solver.context.analyse(game, family, |analysis| {
        let has_verdict = played.is_set_up && is_small(start) && played.has_turn && has_pieces;
        let asked = Stipulation {
            mate: played.mate.and_then(|it| it.try_into().ok()),
            written: &positions[1..],
            // A side that is to lose has no key.
            is_thorough: checks_soundness && played.recorded != Some(Ordering::Less),
        };
        if let Some(moves) = played.mate.filter(|_| has_verdict) {
            return judge_mate(analysis, (&positions, moves), &asked, found);
        }
        let whole = analysis.query.options.budget(None);
        let share = if has_moves { PROOF_SHARE } else { 1.0 };
        let time =
            Duration::try_from_secs_f64(share * whole.seconds_left()).ok().filter(|_| is_per_game);
        analysis.query.shared_deadline = time.and_then(|it| Instant::now().checked_add(it));
        let seconds = ESTIMATE_SHARE * whole.seconds_left();
        let mut proved = Vec::from_iter(positions.iter().map(|it| Err(is_small(it))));
        // A problem that does not fall at once is easier after the positions of its recorded line.
        let share = if has_moves { FIRST_SHARE } else { 1.0 };
        let mut first = has_verdict.then(|| decide(analysis, start, share)).transpose()?;
        let is_decided = matches!(first, Some(Ok(_)));
        if !is_decided {
            let reached = find_mistakes(analysis, &positions, None, &mut proved, found)?;
            if has_verdict && has_moves {
                first = Some(reached.map_or_else(|| decide(analysis, start, 1.0), Ok)?);
            }
        }
        match &first {
            Some(Ok(known)) => {
                analysis.restart_clock();
                analysis.accept(start, *known)?;
                let examined = analysis.examine(start, &asked)?;
                report(&examined, &asked, analysis, found);
            }
            Some(Err(reason)) => found.reason = Some(reason.clone()),
            None => {}
        }
        if is_decided {
            find_mistakes(analysis, &positions, first.clone(), &mut proved, found)?;
        }
        if has_moves {
            proved[0] = first.and_then(Result::ok).ok_or(false).or(proved[0]);
            let open = proved.iter().filter(|&&it| it == Err(true)).count() as f64;
            // Some positions are searched twice.
            let seconds =
                if is_per_game { 0.8 * whole.seconds_left() / open.max(1.0) } else { seconds };
            let seconds = seconds.clamp(ESTIMATE_SECONDS[0], ESTIMATE_SECONDS[1]);
            course::chart(analysis, &positions, &proved, seconds, found)
                .or_else(|it| it.shortfall().map(drop))?;
        }
        Ok::<_, Error>(())
    })?;
    found.plies_played = found.moves.len() as u32;
    Ok(found.moves.len())
}

/// Judges a stated mate, and then its recorded line up to the first move that misses it.
fn judge_mate<G: Recorded>(
    analysis: &mut Analysis<G>,
    (positions, moves): (&[&G::Position], i32),
    asked: &Stipulation<G::Position>,
    found: &mut GameReview,
) -> Result<(), Error> {
    let plies = 2 * moves.unsigned_abs() - u32::from(moves > 0);
    if moves > 0 {
        report(&analysis.examine(positions[0], asked)?, asked, analysis, found);
    } else {
        let mut known = Bounds::UNKNOWN;
        let is_lost = analysis.is_lost_within(positions[0], plies, &mut known)?;
        set_value(known, found);
        (found.verdict, found.reason) = match is_lost {
            Ok(true) => (Finding::Confirmed, None),
            Ok(false) => (Finding::Refuted, None),
            Err(it) => {
                (Finding::Unknown, Some(it.reason.worded(analysis.query.options.chosen_wording())))
            }
        };
    }
    if found.verdict != Finding::Confirmed {
        return Ok(());
    }
    analysis.restart_clock();
    let mut checked = found.moves.len();
    for ply in (0..checked.min(plies as usize)).skip(usize::from(moves < 0)).step_by(2) {
        let (left, mut known) = (plies - ply as u32, Bounds::UNKNOWN);
        match analysis.is_lost_within(positions[ply + 1], left - 1, &mut known)? {
            Ok(true) => continue,
            Ok(false) => {
                let (mut names, moves) = analysis.named_moves(positions[ply])?;
                let better =
                    in_limits(analysis.best_move(positions[ply], &moves, Outcome::Win(left)))?;
                let (name, side) =
                    (found.moves[ply].clone(), analysis.game.sides(positions[ply])[0]);
                let values = [Value::Win, MoveValue::new(String::new(), known.for_parent()).value];
                let better = better.flatten().map(|at| names.swap_remove(at));
                found.mistakes.push(Mistake::new(name, ply as u32 + 1, side, values, better));
            }
            Err(_) => checked = 0,
        }
        break;
    }
    found.plies_checked = checked as u32;
    Ok(())
}

fn set_value(known: Bounds, found: &mut GameReview) {
    let MoveValue { value, plies, plies_at_most, .. } = MoveValue::new(String::new(), known);
    (found.value, found.plies, found.plies_at_most) = (value, plies, plies_at_most);
}

/// Fills in the verdict on a set-up position, and the other ways to win it.
fn report<G: Recorded>(
    examined: &Examination,
    asked: &Stipulation<G::Position>,
    analysis: &Analysis<G>,
    found: &mut GameReview,
) {
    let wording = analysis.query.options.chosen_wording();
    let soundness = Soundness::new(examined, asked.mate, wording)
        .starting_late(!found.black_scores_first && found.to_move.as_deref() == Some("black"));
    set_value(examined.bounds, found);
    let value = found.value;
    let is_right = match asked.mate {
        Some(_) => examined.is_solvable,
        None => found.recorded.map(|it| it == value),
    };
    (found.verdict, found.reason) = match is_right {
        Some(true) => (Finding::Confirmed, None),
        Some(false) => (Finding::Refuted, None),
        None if asked.mate.is_some() => (Finding::Unknown, soundness.reason.clone()),
        None => (Finding::Unknown, Some("no result is recorded".to_owned())),
    };
    found.solution.clone_from(&examined.best_line);
    if value == Value::Win && examined.is_solvable == Some(true) {
        found.key = examined.line.first().cloned();
        for other in examined.alternatives.iter().filter(|it| it.ply == 1) {
            let kind = other.kind.map(|kind| match kind {
                Kinship::Transposition => RivalKind::Transposition,
                Kinship::Waste | Kinship::Slower => RivalKind::Slower,
                Kinship::Independent => RivalKind::Independent,
                Kinship::Unclear => RivalKind::Unclear,
            });
            found.unknown_moves += u32::from(kind.is_none());
            found.other_wins.extend(
                kind.map(|it| Rival::new(MoveValue::new(other.name.clone(), other.worth), it)),
            );
        }
    }
    found.soundness = asked.is_thorough.then_some(soundness);
}

/// Works back from the end, and stops at the first position that cannot be decided, as those before
/// it are harder still. `proved` says which are small enough to try, and takes their values.
/// `first` is what is known of the start. It gives that, if it gets so far.
fn find_mistakes<G: Recorded>(
    analysis: &mut Analysis<G>,
    positions: &[&G::Position],
    first: Option<Decision>,
    proved: &mut [Result<Bounds, bool>],
    found: &mut GameReview,
) -> Result<Option<Decision>, Error> {
    let (mut later, mut reached) = (None, None);
    for (ply, position) in
        positions.iter().copied().enumerate().rev().filter(|_| positions.len() > 1)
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
                let (name, side) = (found.moves[ply].clone(), analysis.game.sides(position)[0]);
                found.mistakes.insert(
                    0,
                    Mistake::new(name, ply as u32 + 1, side, [before, after].map(value), better),
                );
            }
        }
    }
    Ok(reached)
}

fn better_move<G: Recorded>(
    analysis: &mut Analysis<G>,
    position: &G::Position,
    known: Bounds,
) -> Result<Option<String>, Stop> {
    let (mut names, moves) = analysis.named_moves(position)?;
    analysis.restart_clock();
    analysis.query.budget =
        analysis.query.budget.within(analysis.query.budget.seconds_left() / 5.0);
    let known = analysis.measure(position, known)?;
    let found = match known.is_unmeasured() {
        true => analysis.keeping_move(position, &moves, known)?.map(|it| it.0),
        false => analysis.best_move(position, &moves, known.least)?,
    };
    Ok(found.map(|at| names.swap_remove(at)))
}
