//! The chance of each result when one side or both move at random.

mod acyclic;
mod cyclic;

use foregone_core::{Budget, Outcome, Stop};
use foregone_markov::{Bounds, Precision};

use crate::graph::Graph;
use crate::turns::Turns;

/// How one side chooses its moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Player {
    /// Any legal move, each with the same chance.
    #[default]
    Random,
    /// A move that keeps the value. Of those, one with the best chance to win, then to draw. Of
    /// those, the quickest win or the slowest loss. Of those, any, each with the same chance.
    Best,
}

/// How a game from the root ends for the side to move there.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Odds {
    /// The chances that it ends in a win, a draw and a loss.
    pub results: [Bounds; 3],
    /// The chance that it never ends.
    pub endless: Bounds,
    /// The mean number of plies. None if that is infinite.
    pub length: Option<Bounds>,
}

impl Graph {
    /// The odds when the root's mover and its opponent play in the given ways.
    pub fn odds(
        self,
        players: [Player; 2],
        precision: Precision,
        budget: &Budget,
    ) -> Result<Odds, Stop> {
        let is_best = |player: u8| players[usize::from(player)] == Player::Best;
        let outcomes = match players.contains(&Player::Best) {
            true => self.outcomes(budget)?,
            false => Vec::new(),
        };
        let worth = |child: u32| outcomes[child as usize].for_parent();
        let mut turns = Turns::new(&self, |player, node, children| {
            if is_best(player) {
                let value = outcomes[node as usize];
                // A win is sure by the quickest way, and against the best there is nothing to hope for.
                let is_settled = value > Outcome::Draw || is_best(1 - player);
                let keeps = |worth: Outcome| {
                    worth == value || (!is_settled && worth.sign() == value.sign())
                };
                children.retain(|&child| keeps(worth(child)));
            }
        });
        drop(self);

        if let Some(chooser) = (0..2).find(|&player| is_best(player) && !is_best(1 - player)) {
            let tied = match acyclic::Stages::of(&turns) {
                Some(stages) => stages.best_moves(chooser, budget)?,
                None => cyclic::best_moves(&turns, chooser, precision, budget)?,
            };
            turns = Turns::new(&turns.graph, |player, node, children| {
                if player == chooser {
                    let worth = |&child: &u32| worth(turns.sources[child as usize]);
                    let tied = &tied[node as usize];
                    let slowest = tied.iter().map(worth).max();
                    children.clear();
                    children.extend(tied.iter().filter(|child| Some(worth(child)) == slowest));
                }
            });
        }
        match acyclic::Stages::of(&turns) {
            Some(stages) => stages.odds(budget),
            None => cyclic::odds(&turns, precision, budget),
        }
    }
}

/// For each of the chooser's nodes, the children that give it the best chances.
type BestMoves = Vec<Box<[u32]>>;

/// The results that a player wins and loses by.
fn win_and_loss(player: u8) -> [usize; 2] {
    if player == 0 { [0, 2] } else { [2, 0] }
}
