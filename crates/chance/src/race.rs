//! Snakes and ladders.

use foregone_core::{Budget, Error, Options, Stop, words};
use foregone_formats::Text;
use foregone_markov::race::{self, Die, Finish};
use foregone_markov::{Chain, Detail, FirstPassage, Precision};
use foregone_present::Picture;
use foregone_present::report::{Fractions, Quantity};

use crate::passage::reason;
use crate::report::{Quantile, RaceOdds};
use crate::{Question, plot};

const MOST_PLAYERS: u32 = 100;

/// A game of snakes and ladders. Each method returns it with one thing changed.
#[derive(Clone, Debug)]
pub struct Race {
    name: String,
    rules: race::Race,
    players: u32,
    precision: Precision,
}

impl Race {
    /// Chutes and Ladders, for two players.
    pub fn chutes() -> Self {
        Self {
            name: "chutes".to_owned(),
            rules: race::Race::chutes(),
            players: 2,
            precision: Precision::Automatic,
        }
    }

    /// The race in a file, for two players.
    pub fn read(file: &Text) -> Result<Self, Error> {
        let rules = race::parse(file.content()).map_err(|fault| file.error(fault))?;
        Ok(Self { name: format!("race:{}", file.name()), rules, ..Self::chutes() })
    }

    /// The die: `6`, `2d6`, `0-3`, or each face as in `1,1,2,3`.
    pub fn die(mut self, die: &str) -> Result<Self, Error> {
        self.rules.die = Die::parse(die).map_err(|fault| Error::at(die, fault))?;
        Ok(self)
    }

    /// What a throw past the goal does.
    #[must_use]
    pub fn finish(mut self, finish: Finish) -> Self {
        self.rules.finish = finish;
        self
    }

    /// The number of players, from 1 to 100.
    pub fn players(self, players: u32) -> Result<Self, Error> {
        match players {
            1..=MOST_PLAYERS => Ok(Self { players, ..self }),
            _ => Err(Error::input(
                format!("a race cannot have {players} players"),
                "use from 1 to 100",
            )),
        }
    }

    /// Whether to insist on fractions, however long they take.
    #[must_use]
    pub fn exact(self, is_exact: bool) -> Self {
        Self { precision: if is_exact { Precision::Exact } else { Precision::Automatic }, ..self }
    }

    /// The turns that one player needs, and each player's chance to win.
    pub fn odds(&self, options: &Options) -> Result<RaceOdds, Error> {
        let race::Race { start, goal, jumps, die, finish } = &self.rules;
        let (finish, overshoot) = match finish {
            Finish::Stay => ("stay", "wastes the turn"),
            Finish::Bounce => ("bounce", "counts back from it"),
            _ => ("pass", "wins"),
        };
        let ladders = jumps.iter().filter(|(from, to)| to > from).count();
        let (ladders, snakes) = (
            words::counted(ladders, "ladder", "ladders"),
            words::counted(jumps.len() - ladders, "snake", "snakes"),
        );
        let chained = jumps.iter().find(|(from, to)| from != to && jumps.contains_key(to));
        let mut report = RaceOdds {
            game: format!("{},die={},finish={finish},players={}", self.name, die.name(), self.players),
            rules: format!(
                "Each player goes from {start} to {goal} by throws of {}, past {ladders} and {snakes}. A throw past the goal {overshoot}. Players do not meet, and no throw gives another turn.",
                die.name()
            ),
            turns: None,
            probability: None,
            variance: None,
            quantiles: Vec::new(),
            wins: Vec::new(),
            explanation: None,
            reason: None,
            notices: chained.map(|(from, to)| format!("the jump from {from} ends on {to}, where another starts; a turn takes only the first")).into_iter().collect(),
            fractions: Fractions { in_full: self.precision == Precision::Exact, wording: options.chosen_wording() },
        };
        let budget = options.budget(None);
        report.reason =
            self.fill(&mut report, &budget).err().map(|stop| reason(stop, &budget)).transpose()?;
        Ok(report)
    }

    fn alone<'a>(&self, chain: &'a Chain, precision: Precision) -> FirstPassage<'a> {
        FirstPassage::new(chain, vec![self.rules.start], &[self.rules.goal], precision)
    }

    fn fill(&self, report: &mut RaceOdds, budget: &Budget) -> Result<(), Stop> {
        let chain = self.rules.chain(budget)?;
        let alone = self.alone(&chain, self.precision);
        let moments = alone.moments(Detail::Variance, budget)?.swap_remove(0);
        report.turns = Some(Quantity::or_infinite(moments.mean.as_ref()));
        report.variance = Some(Quantity::or_infinite(moments.variance.as_ref()));
        report.probability = Some(Quantity::of(&moments.probability));
        report.explanation = alone.trap().map(|trap| {
            format!("A player can reach {trap}, and no throws lead from there to the goal.")
        });
        let wins = race::wins(&alone, self.rules.goal, &moments.probability, self.players, budget)?;
        report.wins = wins.iter().map(Quantity::of).collect();
        let levels = Question::new().levels(true).unwrap_or_default();
        report.quantiles =
            Quantile::find(&alone.distribution(), &levels, &moments.probability, budget)?;
        Ok(())
    }

    /// A plot of the turns that one player needs.
    pub fn picture(&self, options: &Options) -> Result<Picture, Error> {
        let budget = options.budget(None);
        let chain = self.rules.chain(&budget)?;
        let alone = self.alone(&chain, Precision::Automatic);
        let moments = alone.moments(Detail::Mean, &budget)?.swap_remove(0);
        let (overall, mean) = (moments.probability.approx(), moments.mean.map(|it| it.approx()));
        plot::distribution(&alone, "Turns for one player to finish", "turn", overall, mean, &budget)
    }
}
