//! How long a race takes, and who wins it.

use std::fmt;

use foregone_present::layout::{columns, paragraph};
use foregone_present::report::{Fractions, Quantity, write_rules};
use serde::Serialize;

use super::Quantile;
use super::passage::variance_rows;
use super::quantile::by_chance;

/// The odds of a game of snakes and ladders. What was not proved is None or empty.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct RaceOdds {
    /// The race's full name.
    pub game: String,
    /// Its rules in words.
    pub rules: String,
    /// The mean turns that one player needs alone.
    pub turns: Option<Quantity>,
    /// The chance that one player ever finishes.
    pub probability: Option<Quantity>,
    /// The variance of one player's turns.
    pub variance: Option<Quantity>,
    /// Their quantiles. In JSON they are keyed by chance.
    #[serde(serialize_with = "by_chance")]
    pub quantiles: Vec<Quantile>,
    /// Each player's chance to win, in the order of play.
    pub wins: Vec<Quantity>,
    /// Why the mean is infinite, if it is.
    pub explanation: Option<String>,
    /// Why something is missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// What was assumed.
    pub notices: Vec<String>,
    #[serde(skip)]
    pub(crate) fractions: Fractions,
}

foregone_present::report!(RaceOdds, |it| it.reason.is_none(); notices: notices);

impl fmt::Display for RaceOdds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut text = match (&self.turns, &self.explanation) {
            (_, Some(why)) => format!("A player may never finish, so the mean is infinite. {why}"),
            (Some(turns), _) => {
                format!("One player alone needs {} turns on average.", turns.figure())
            }
            _ => "The mean turns are not proved.".to_owned(),
        };
        text.extend(self.reason.iter().map(|reason| format!(" The work stopped early: {reason}.")));
        paragraph(f, &text)?;
        let row = |label: &str, quantity: &Quantity| self.fractions.row(label, quantity);
        let mut rows: Vec<_> = self.turns.iter().map(|turns| row("Mean turns", turns)).collect();
        let chance = self.probability.as_ref().filter(|_| self.explanation.is_some());
        rows.extend(chance.map(|chance| row("Chance to finish", chance)));
        rows.extend(variance_rows(self.variance.as_ref(), self.fractions));
        rows.extend(self.quantiles.iter().map(Quantile::row));
        let wins = (1..).zip(&self.wins).filter(|_| self.wins.len() > 1);
        rows.extend(wins.map(|(player, chance)| row(&format!("Player {player} wins"), chance)));
        writeln!(f)?;
        columns(f, 3, rows)?;
        write_rules(f, &self.rules)
    }
}
