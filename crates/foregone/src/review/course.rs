//! Estimates the positions of a game that were not proved, and finds its likely mistakes.

use foregone_core::{Bounds, Stop};
use foregone_engine::{Analysis, Request, Thought};
use foregone_present::report::{GameReview, LikelyMistake, Moment};

use super::Recorded;

/// A move that loses this much looks like a mistake, in hundredths of a man.
const MISTAKE: i32 = 50;
/// Beyond this a game looks decided, and to lose more of a lead does not matter.
const DECISIVE: i32 = 200;

fn loss(best: i32, played: i32) -> i32 {
    best.clamp(-DECISIVE, DECISIVE) - played.clamp(-DECISIVE, DECISIVE)
}

/// `proved` has the value of each position, or says whether it is to be estimated. Each of those
/// gets about so many seconds. It works back from the end, so that each search helps the next.
pub(super) fn chart<G: Recorded>(
    analysis: &mut Analysis<G>,
    positions: &[&G::Position],
    proved: &[Result<Bounds, bool>],
    seconds: f64,
    found: &mut GameReview,
) -> Result<(), Stop> {
    let (whole, mut later) = (analysis.query.budget.untimed(), None);
    for (ply, &root) in positions.iter().enumerate().rev() {
        let (side, after) = (analysis.game.sides(root)[0], later.take());
        match proved[ply] {
            Ok(known) => {
                later = Some(known.least.sign() as i32 * Thought::<()>::WIN);
                found.course.push(Moment::new(ply as u32, side, known, None));
                // A move is proved only if the position after it is too.
                if proved.get(ply + 1) != Some(&Err(true)) {
                    continue;
                }
            }
            Err(false) => continue,
            Err(true) if analysis.excess(root).is_none() => continue,
            Err(true) => whole.check()?,
        }
        let (candidates, budget) = (analysis.candidates(root)?, &whole.within(seconds));
        let Some(mut best) = analysis.think(&Request::new(root, &candidates, budget))?.moves.pop()
        else {
            continue;
        };
        if let Some((played, after)) = positions.get(ply + 1).zip(after) {
            found.plies_estimated += 1;
            if best.line[0] != **played && 2 * loss(best.score, -after) >= MISTAKE {
                // Searches of two positions differ by chance, so both moves are searched again together.
                let (pair, budget) =
                    ([best.line[0].clone(), (*played).clone()], &whole.within(2.0 * seconds));
                if let [first, second] = &analysis
                    .think(&Request { scores_all: true, ..Request::new(root, &pair, budget) })?
                    .moves[..]
                {
                    best = first.clone();
                    if first.line[0] != **played && loss(first.score, second.score) >= MISTAKE {
                        let (name, better) =
                            (found.moves[ply].clone(), analysis.guess(root, first)?);
                        found.likely_mistakes.push(LikelyMistake::new(
                            name,
                            ply as u32 + 1,
                            side,
                            second.score,
                            better,
                        ));
                    }
                }
            }
        }
        if proved[ply].is_err() {
            later = Some(best.score);
            found.course.push(Moment::new(ply as u32, side, Bounds::UNKNOWN, later));
        }
    }
    found.course.reverse();
    found.likely_mistakes.reverse();
    whole.check()
}
