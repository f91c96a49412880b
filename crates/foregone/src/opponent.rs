//! Chooses a move to play: the quickest win, or else the one that is hardest to answer.

use std::time::Duration;

use foregone_core::Outcome;
use foregone_solve::search::Window;

use crate::Error;
use crate::error::Fault;
use crate::family::{Family, Stop};
use crate::proving::within;
use crate::report::{Choice, MoveValue};
use crate::solver::{Reader, is_exact, rank};

/// The time to spend on setting a trap, once a sound move is in hand.
const TRAP_TIME: Duration = Duration::from_secs(2);

/// Fills in an unknown `choice`.
pub(crate) fn choose<F: Family>(
    reader: &mut Reader<F>,
    root: &F::Position,
    choice: &mut Choice,
) -> Result<(), Error> {
    let (names, moves) = reader.named_moves(root).map_err(Fault::into_error)?;
    let Some(first) = names.first() else {
        return Err(Error::input("the game is over", "give a position that has a move"));
    };
    choice.chosen.name.clone_from(first);
    let read = |reader: &mut Reader<F>| {
        let window = reader.known(root)?;
        let sound =
            if is_exact(window) { reader.best_move(root, &moves, window[0])? } else { None };
        let Some(sound) = sound else {
            let worths = moves
                .iter()
                .map(|chosen| reader.worth(root, chosen))
                .collect::<Result<Vec<_>, _>>()?;
            let best = (0..moves.len()).rev().max_by_key(|&at| rank(worths[at])).unwrap_or(0);
            choice.chosen = MoveValue::new(names[best].clone(), worths[best]);
            choice.is_proved = moves.len() == 1
                || worths.iter().all(|other| other[1].sign() <= worths[best][0].sign());
            return Ok(choice.is_proved && is_exact(worths[best]));
        };
        (choice.chosen, choice.is_proved) = (MoveValue::new(names[sound].clone(), window), true);
        if window[0] <= Outcome::Draw {
            reader.budget = within(&reader.budget, TRAP_TIME);
            if let Some(trap) = trickiest(reader, root, &moves, window[0])? {
                choice.chosen = MoveValue::new(names[trap.at].clone(), [trap.worth; 2]);
                (choice.mistaken_replies, choice.replies) =
                    (Some(trap.mistakes), Some(trap.replies));
            }
        }
        Ok(true)
    };
    if let Err(stop) = reader.finish(root, read) {
        choice.reason = Some(stop.shortfall()?.reason);
    }
    Ok(())
}

/// A move that keeps the value, and how many of the replies to it do not.
struct Trap {
    at: usize,
    worth: Outcome,
    mistakes: u32,
    replies: u32,
}

impl Trap {
    /// Few people miss a win in one, however many other moves they have.
    fn merit(&self) -> (bool, u64, Outcome) {
        let share = (u64::from(self.mistakes) << 32) / u64::from(self.replies.max(1));
        (self.worth > Outcome::Loss(2), share, self.worth)
    }
}

/// The best trap among the moves that can be judged in time.
fn trickiest<F: Family>(
    reader: &mut Reader<F>,
    root: &F::Position,
    moves: &[F::Move],
    outcome: Outcome,
) -> Result<Option<Trap>, Stop> {
    let mut best: Option<Trap> = None;
    for (at, chosen) in moves.iter().enumerate() {
        let worth = reader.worth(root, chosen)?;
        if !is_exact(worth) || worth[0].sign() != outcome.sign() {
            continue;
        }
        let child = reader.game.play(root, chosen);
        let replies = reader.game.moves(&child).map_err(Fault::into_error)?;
        let worths = replies
            .iter()
            .map(|reply| reader.worth(&child, reply))
            .collect::<Result<Vec<Window>, _>>()?;
        if worths.iter().any(|[least, most]| least.sign() != most.sign()) {
            continue;
        }
        let mistakes =
            worths.iter().filter(|reply| reply[0].sign() < outcome.sign().reverse()).count();
        let trap =
            Trap { at, worth: worth[0], mistakes: mistakes as u32, replies: replies.len() as u32 };
        if best.as_ref().is_none_or(|best| trap.merit() > best.merit()) {
            best = Some(trap);
        }
    }
    // If time ran out, the only moves judged may be those that lose at once.
    Ok(best.filter(|trap| trap.merit().0 || trap.worth == outcome))
}
