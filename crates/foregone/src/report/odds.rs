//! The chance of each result under random play.

use std::fmt;

use serde::Serialize;

use super::{Quantity, Report, json, side_does, write_rules};
use crate::words::{capitalised, columns, paragraph, significant};
use crate::{OddsQuestion, Player, Position};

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
    pub(crate) is_exact: bool,
    #[serde(skip)]
    other_side: String,
}

impl Odds {
    pub(crate) fn unknown(position: &Position, question: &OddsQuestion) -> Self {
        let (game, [to_move, other_side]) =
            (position.game(), position.0.sides().map(str::to_owned));
        Self {
            game: game.name().to_owned(),
            rules: game.rules().to_owned(),
            position: position.to_string(),
            to_move,
            mover: question.players[0],
            opponent: question.players[1],
            win: None,
            draw: None,
            loss: None,
            endless: None,
            length: None,
            reason: None,
            estimated_positions: None,
            is_exact: question.is_exact,
            other_side,
        }
    }

    pub(crate) fn set(&mut self, found: &foregone_solve::Odds) {
        [self.win, self.draw, self.loss] =
            found.results.each_ref().map(|it| Some(Quantity::of(it)));
        self.endless = Some(Quantity::of(&found.endless));
        self.length = Some(Quantity::or_infinite(found.length.as_ref()));
    }

    fn players(&self) -> String {
        let plays = |side: &str| side_does(side, "plays", "play");
        let [best, random] = match (self.mover, self.opponent) {
            (Player::Random, Player::Random) => return "When both sides play at random".to_owned(),
            (Player::Best, Player::Best) => return "When both sides play their best".to_owned(),
            (Player::Best, Player::Random) => [&self.to_move, &self.other_side],
            (Player::Random, Player::Best) => [&self.other_side, &self.to_move],
        };
        format!("When {} best and {} at random", plays(best), capitalised(random))
    }
}

impl Report for Odds {
    fn to_json(&self) -> String {
        json(self)
    }

    fn is_decided(&self) -> bool {
        self.win.is_some()
    }
}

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
            Some(vec![name.to_owned(), quantity?.figure(), quantity?.detail(self.is_exact)])
        };
        writeln!(f)?;
        columns(f, 3, &rows.into_iter().filter_map(row).collect::<Vec<_>>())?;
        write_rules(f, &self.rules)
    }
}
