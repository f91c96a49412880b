//! Finds the chance of each result of any game under random play.

use foregone_core::{Budget, Symmetric};
use foregone_markov::Precision;
use foregone_solve::{Graph, Limits, reach};
use serde::Serialize;

use crate::family::{Family, Stop, Task};
use crate::listing::{Size, unless_too_large};
use crate::report::Odds;
use crate::{Error, Options};

/// How one side chooses its moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Player {
    /// Any legal move, each with the same chance.
    #[default]
    Random,
    /// A move that keeps the value, and then has the best chance to win, and then to draw.
    Best,
}

/// Who plays, for [`Position::odds`](crate::Position::odds). By default both sides are random.
#[derive(Clone, Debug, Default)]
pub struct OddsQuestion {
    pub(crate) players: [Player; 2],
    pub(crate) is_exact: bool,
}

impl OddsQuestion {
    /// Two random players.
    pub fn new() -> Self {
        Self::default()
    }

    /// How the side to move plays.
    #[must_use]
    pub fn mover(self, player: Player) -> Self {
        Self { players: [player, self.players[1]], ..self }
    }

    /// How the other side plays.
    #[must_use]
    pub fn opponent(self, player: Player) -> Self {
        Self { players: [self.players[0], player], ..self }
    }

    /// Whether to insist on fractions where play can cycle, however long they take.
    #[must_use]
    pub fn exact(self, is_exact: bool) -> Self {
        Self { is_exact, ..self }
    }
}

/// Fills in unknown `odds`.
pub(crate) fn find<F: Family>(
    game: &F,
    root: &F::Position,
    odds: &mut Odds,
    options: &Options,
) -> Result<(), Error> {
    let budget = options.budget(None);
    let players = [odds.mover, odds.opponent].map(|player| match player {
        Player::Random => foregone_solve::Player::Random,
        Player::Best => foregone_solve::Player::Best,
    });
    let precision = if odds.is_exact { Precision::Exact } else { Precision::Automatic };
    let size = game.estimate_plies(root, None, &budget).as_deref().map(Size::of_plies);
    let graph = game.run_fastest(root, List { size, options, budget: &budget });
    match graph.and_then(|graph| Ok(graph.odds(players, precision, &budget)?)) {
        Ok(found) => odds.set(&found),
        Err(stop) => {
            let shortfall = stop.shortfall()?;
            (odds.reason, odds.estimated_positions) = (Some(shortfall.reason), shortfall.positions);
        }
    }
    Ok(())
}

struct List<'a> {
    size: Option<Size>,
    options: &'a Options,
    budget: &'a Budget,
}

impl Task for List<'_> {
    type Output = Result<Graph, Stop>;

    fn run<G: Symmetric>(self, game: &G, root: &G::Position, heap_bytes: usize) -> Self::Output {
        let reporter = self.options.reporter();
        let limits = Limits { depth: None, heap_bytes, progress: Some(&reporter) };
        unless_too_large((game, root), limits, self.size, self.budget, |budget| {
            Ok(reach(game, root, limits, budget)?.1)
        })
    }
}
