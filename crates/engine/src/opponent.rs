//! Chooses a proved move to play: the quickest win, or else the one that is hardest to answer.

use foregone_core::{Bounds, Error, Notation, Outcome, Shortfall, Stop};

use crate::{Analysis, Guess};

/// The time to spend on setting a trap, once a sound move is in hand.
const TRAP_SECONDS: f64 = 2.0;

/// A move to play.
#[derive(Clone, Debug)]
pub struct Pick {
    /// Its name.
    pub name: String,
    /// What it is worth.
    pub worth: Bounds,
    /// Whether it is proved to keep the value.
    pub is_proved: bool,
    /// How many replies to it are mistakes, and how many there are.
    pub replies: Option<[u32; 2]>,
    /// Why its worth is unknown.
    pub shortfall: Option<Shortfall>,
    /// What an engine makes of it then.
    pub guess: Option<Guess>,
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

impl<G: Notation> Analysis<'_, G> {
    /// The move of a perfect opponent, as far as that can be found in time.
    pub(crate) fn choose_by_proof(&mut self, root: &G::Position) -> Result<Pick, Error> {
        let (names, moves) = self.named_moves(root)?;
        if names.is_empty() {
            return Err(Error::input("the game is over", "give a position that has a move"));
        }
        let (mut chosen, mut is_proved, mut replies) = ((0, Bounds::UNKNOWN), false, None);
        let shortfall = self.finish(root, |this| {
            let known = this.known(root)?;
            let sound = known.exact().map(|it| this.best_move(root, &moves, it)).transpose()?;
            let Some(sound) = sound.flatten() else {
                let worths: Vec<_> =
                    moves.iter().map(|it| this.worth(root, it)).collect::<Result<_, _>>()?;
                let best = (0..moves.len()).rev().max_by_key(|&at| worths[at].rank()).unwrap_or(0);
                chosen = (best, worths[best]);
                is_proved = moves.len() == 1
                    || worths.iter().all(|other| other.most.sign() <= chosen.1.least.sign());
                // Values alone do not tell a move that makes progress from one that goes round.
                if chosen.1.is_unmeasured() && known.is_unmeasured() {
                    let found = this.keeping_move(root, &moves, known)?;
                    chosen = found.map_or(chosen, |(at, _)| (at, worths[at]));
                    if found.is_some_and(|it| it.1) {
                        return Err(Stop::undecided(
                            "time ran out, so the move keeps the win but may make no progress",
                        ));
                    }
                }
                return Ok(is_proved && chosen.1.is_exact());
            };
            (chosen, is_proved) = ((sound, known), true);
            if known.least == Outcome::Draw
                || (known.least < Outcome::Draw && this.query.sets_traps)
            {
                this.query.budget = this.query.budget.within(TRAP_SECONDS);
                if let Some(trap) = this.trickiest(root, &moves, known.least)? {
                    (chosen, replies) =
                        ((trap.at, trap.worth.into()), Some([trap.mistakes, trap.replies]));
                }
            }
            Ok(true)
        })?;
        Ok(Pick {
            name: names[chosen.0].clone(),
            worth: chosen.1,
            is_proved,
            replies,
            shortfall,
            guess: None,
        })
    }

    /// The best trap among the moves that can be judged in time.
    fn trickiest(
        &mut self,
        root: &G::Position,
        moves: &[G::Move],
        outcome: Outcome,
    ) -> Result<Option<Trap>, Stop> {
        let mut best: Option<Trap> = None;
        for (at, chosen) in moves.iter().enumerate() {
            let worth = self.worth(root, chosen)?.exact();
            let Some(worth) = worth.filter(|it| it.sign() == outcome.sign()) else { continue };
            let child = self.game.play(root, chosen);
            let replies = self.game.moves(&child)?;
            let values = replies.iter().map(|reply| Ok(self.worth(&child, reply)?.value()));
            let Some(values) = values.collect::<Result<Option<Vec<_>>, Stop>>()? else { continue };
            let mistakes = values.iter().filter(|&&it| it < outcome.sign().reverse()).count();
            let trap = Trap { at, worth, mistakes: mistakes as u32, replies: replies.len() as u32 };
            if best.as_ref().is_none_or(|best| trap.merit() > best.merit()) {
                best = Some(trap);
            }
        }
        // If time ran out, the only moves judged may be those that lose at once.
        Ok(best.filter(|trap| trap.merit().0 || trap.worth == outcome))
    }
}
