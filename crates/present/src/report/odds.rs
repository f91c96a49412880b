//! The chance of each result under random play.

use std::fmt;

use foregone_core::words::{capitalised, significant};
use foregone_core::{Budget, Error, Options, Stop};
use foregone_markov::Precision;
use foregone_solve::{Graph, Player};
use serde::Serialize;

use super::{Fractions, Quantity, side_does, write_rules};
use crate::Subject;
use crate::layout::{columns, paragraph};

/// Who plays, for `Position::odds`. By default both sides are random.
#[derive(Clone, Debug, Default)]
pub struct OddsQuestion {
    players: [Player; 2],
    is_exact: bool,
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

/// How a game ends for the side to move. The four chances sum to 1, or are None if unknown.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Odds {
    /// The game's full name.
    pub game: String,
    /// The rules in a sentence.
    pub rules: String,
    /// Where play starts.
    pub position: String,
    /// The side to move there.
    pub to_move: String,
    /// How it plays.
    pub mover: Player,
    /// How the other side plays.
    pub opponent: Player,
    /// The chance that it wins.
    pub win: Option<Quantity>,
    /// The chance that the game ends in a draw.
    pub draw: Option<Quantity>,
    /// The chance that it loses.
    pub loss: Option<Quantity>,
    /// The chance that the game never ends.
    pub endless: Option<Quantity>,
    /// The mean number of plies.
    pub length: Option<Quantity>,
    /// Why the odds are unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Roughly how many positions there are, if they were too many.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimated_positions: Option<f64>,
    #[serde(skip)]
    fractions: Fractions,
    #[serde(skip)]
    other_side: String,
}

impl Odds {
    #[doc(hidden)]
    /// `list` gives the graph of all that play can reach.
    pub fn find(
        subject: &dyn Subject,
        question: &OddsQuestion,
        list: impl FnOnce(&Budget) -> Result<Graph, Stop>,
        options: &Options,
    ) -> Result<Self, Error> {
        let ([game, rules, position, to_move], budget) = (subject.heading(), &options.budget(None));

        let precision = if question.is_exact { Precision::Exact } else { Precision::Automatic };
        let (found, shortfall) =
            match list(budget).and_then(|graph| graph.odds(question.players, precision, budget)) {
                Ok(found) => (Some(found), None),
                Err(stop) => (None, Some(stop.shortfall()?)),
            };
        let (found, wording) = (found.as_ref(), options.chosen_wording());
        let [win, draw, loss] = [0, 1, 2].map(|at| found.map(|it| Quantity::of(&it.results[at])));
        Ok(Self {
            game,
            rules,
            position,
            to_move,
            mover: question.players[0],
            opponent: question.players[1],
            win,
            draw,
            loss,
            endless: found.map(|it| Quantity::of(&it.endless)),
            length: found.map(|it| Quantity::or_infinite(it.length.as_ref())),
            reason: shortfall.as_ref().map(|it| it.reason.worded(wording)),
            estimated_positions: shortfall.and_then(|it| it.positions),
            fractions: Fractions { in_full: question.is_exact, wording },
            other_side: subject.sides()[1].to_owned(),
        })
    }

    fn players(&self) -> String {
        let plays = |side: &str| side_does(side, "plays", "play");
        let [best, random] = match (self.mover, self.opponent) {
            (Player::Random, Player::Random) => return "When both sides play at random".to_owned(),
            (Player::Best, Player::Best) => return "When both sides play their best".to_owned(),
            (Player::Best, Player::Random) => [&self.to_move, &self.other_side],
            _ => [&self.other_side, &self.to_move],
        };
        format!("When {} best and {} at random", plays(best), capitalised(random))
    }
}

crate::report!(Odds, |it| it.win.is_some());

impl fmt::Display for Odds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(win) = self.win.as_ref().and_then(|win| win.approx) else {
            let reason = self.reason.as_deref().unwrap_or_default();
            paragraph(f, &format!("The odds are unknown: {reason}."))?;
            return write_rules(f, &self.rules);
        };
        let [mover, opponent] =
            [&self.to_move, &self.other_side].map(|side| side_does(side, "wins", "win"));
        let is_sure = self.win.as_ref().is_some_and(|win| win.exact.as_deref() == Some("1"));
        let share = match significant(100.0 * win, 4) {
            nearly if nearly == "100" && !is_sure => "over 99.99".to_owned(),
            share => share,
        };
        paragraph(f, &format!("{}, {mover} {share}% of games.", self.players()))?;
        let endless = self.endless.as_ref().filter(|it| it.exact.as_deref() != Some("0"));
        let rows = [
            (&*mover, self.win.as_ref()),
            ("Draw", self.draw.as_ref()),
            (&*opponent, self.loss.as_ref()),
            ("Never ends", endless),
            ("Mean plies", self.length.as_ref()),
        ];
        let row = |(name, quantity): (&str, Option<&Quantity>)| {
            Some(vec![name.to_owned(), quantity?.figure(), quantity?.detail(self.fractions)])
        };
        writeln!(f)?;
        columns(f, 3, rows.into_iter().filter_map(row))?;
        write_rules(f, &self.rules)
    }
}
