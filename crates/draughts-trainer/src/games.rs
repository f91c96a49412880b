//! Teaches the evaluation by games that the engine plays against itself.

use std::sync::Arc;

use fastrand::Rng;
use foregone_core::{Game, Stop};
use foregone_draughts::{Form, Piece, Side};
use foregone_draughts_engine::{Engine, Evaluation, ValueNetwork, lead};
use foregone_draughts_tables::Material;
use foregone_engine::Request;

use crate::learner::{Loss, Sample};
use crate::{Bits, Ground, Position, Teacher, small_budget};

/// The log odds of a lead of one man.
const MAN: f32 = 2.0;
/// The positions that are searched for a move, at the start of a course and at its end.
const NODES: [f32; 2] = [60.0, 400.0];
/// A position's target owes this much to the next one's, and the rest to its own search.
const FORESIGHT: f32 = 0.85;
/// A win loses this share for each ply that it takes, so that there is always progress to be made.
const DISCOUNT: f32 = 0.997;
/// One move in so many is made at random.
const WHIM: u32 = 30;
/// A game ends after so many plies of kings alone, or within the tables.
const MOST_IDLE: usize = 20;

/// The teacher of a [`ValueNetwork`].
pub struct SelfPlay;

/// The expected result for a score in men, from -1 to 1.
fn expectation(men: f32) -> f32 {
    2.0 / (1.0 + (-MAN * men).exp()) - 1.0
}

pub(crate) fn children(form: &Bits, position: &Position) -> Result<Vec<Position>, Stop> {
    let mut children = Vec::new();
    form.visit_children(position, |child| children.push(child))?;
    Ok(children)
}

/// One ply of a game.
struct Turn {
    position: Position,
    expected: f32,
    /// Whether the move that followed was the search's.
    is_earnest: bool,
}

impl Teacher<64, 2> for SelfPlay {
    /// Logistic regression. The targets are the expected result, and the lead in material.
    const LOSS: Loss = |[output, ..], [target, lead, ..]| {
        let error = expectation(output + lead) - target;
        (error * error, [error, 0.0, 0.0, 0.0])
    };

    fn run(
        ground: &Ground,
        network: &Arc<ValueNetwork>,
        done: f32,
        random: &mut Rng,
    ) -> Result<Vec<Sample>, Stop> {
        let (Ground { form, tiers, .. }, budget) = (ground, &small_budget());
        let mut engine = Engine::new(form.clone(), Evaluation::Learned(network.clone()));
        engine.is_alone = true;
        let (opening, nodes) =
            (random.u32(2..10) as usize, (NODES[0] + done * (NODES[1] - NODES[0])) as u64);
        let (mut position, mut turns, mut history, mut idle) =
            (ground.start, Vec::new(), Vec::new(), 0);
        let mut result = loop {
            let candidates = children(form, &position)?;
            let request = Request {
                history: &history,
                nodes,
                ..Request::new(&position, &candidates, budget)
            };
            let request =
                if candidates.len() == 1 { Request { depth: 2, ..request } } else { request };
            let Some(best) = engine.think(&request)?.moves.into_iter().next() else { break -1.0 };
            let expected = expectation(best.score as f32 / 100.0);
            if idle >= MOST_IDLE {
                break if history.len() >= MOST_IDLE { expected / 2.0 } else { expected };
            }
            let is_whim = turns.len() < opening || random.u32(..WHIM) == 0;
            let next = if is_whim {
                candidates[random.u32(..candidates.len() as u32) as usize]
            } else {
                best.line[0]
            };
            turns.push(Turn { position, expected, is_earnest: next == best.line[0] });
            let men = |it: &Position| Side::BOTH.map(|side| it.of(Piece::man(side)));
            let converts =
                men(&position) != men(&next) || Bits::counts(&position) != Bits::counts(&next);
            history.push(position);
            history.retain(|_| !converts);
            let is_in_tables = Material(Bits::counts(&next)).pieces() <= tiers.reach();
            (position, idle) = (next, if converts && !is_in_tables { 0 } else { idle + 1 });
        };
        let mut samples = Vec::new();
        for Turn { position, expected, is_earnest } in turns.into_iter().rev() {
            let material = Material(Bits::counts(&position));
            result = match tiers.bounds(form, &position, material)?.value() {
                Some(value) => 0.7 * f32::from(value as i8) + 0.3 * DISCOUNT * expected,
                None if is_earnest => {
                    DISCOUNT * ((1.0 - FORESIGHT) * expected - FORESIGHT * result)
                }
                None => DISCOUNT * expected,
            };
            let lead = lead(form.rules(), material, position.to_move) as f32 / 100.0;
            let sample = Sample { position, grade: 0, targets: [result, lead, 0.0, 0.0] };
            samples.extend((!form.must_capture(&position)).then_some(sample));
        }
        Ok(samples)
    }
}
