//! Studies a game for its designer: by listing it, or else from random games.

use std::time::Duration;

use foregone_core::{Budget, Error, Options, Outcome, Stop, in_limits};
use foregone_markov::Precision;
use foregone_present::report::{Comparison, RandomPlay, Study, Trap, Value};
use foregone_solve::Player;

use crate::handles::{Game, Position};
use crate::solver::Solver;

/// The time for one game, unless the caller gives another.
const USUAL_TIME: Duration = Duration::from_secs(40);
const MOST_GAMES: u32 = 10_000;
const MOST_PLIES: usize = 1000;
const MOST_POSITIONS: usize = 500;
/// The most seconds for random games, for the positions that are taken from them, and for each of those.
const SAMPLING_SECONDS: [f64; 3] = [2.0, 10.0, 0.1];
/// Where play cycles, exact odds can take far longer than the listing.
const ODDS_SECONDS: f64 = 4.0;
const MOST_VARIANTS: usize = 64;

/// A position, and the number of each move of a line that leads to it.
type Reached = (Position, Vec<usize>);

/// The same options, with a share of the time that is left.
fn sharing(options: &Options, budget: &Budget, share: f64) -> Options {
    options
        .clone()
        .time(Duration::try_from_secs_f64(share * budget.seconds_left()).unwrap_or(Duration::MAX))
}

impl Position {
    /// Whether the game from here is any good: its value, its size, its random play and its traps.
    ///
    /// It takes up to 40 s unless the options give a time. A game that is too large is sampled.
    pub fn study(&self, options: &Options) -> Result<Study, Error> {
        let budget = &options.budget(Some(USUAL_TIME));
        let mut solver = Solver::new(sharing(options, budget, 0.4));
        solver.context.query.wants_estimates = false;
        let mut study = Study::new(&solver.solve(self)?);
        drop(solver);
        let listed = options
            .on_threads(|| self.survey(&mut study, &budget.within(budget.seconds_left() / 2.0)));
        let has_odds = match self.0.checked(listed)? {
            Ok(has_odds) => has_odds,
            Err(stop) => {
                (study.is_sampled, study.estimated_positions) =
                    (true, stop.shortfall()?.positions.or(study.estimated_positions));
                false
            }
        };
        if !study.is_sampled {
            study.positions = self.count(None, &sharing(options, budget, 0.8))?.positions;
            study.estimated_positions.take_if(|_| study.positions.is_some());
        }
        let reached = if has_odds { Vec::new() } else { self.play_at_random(&mut study, budget)? };
        if study.is_sampled {
            self.try_positions(&reached, &mut study, options, &budget.within(SAMPLING_SECONDS[1]))?;
        }
        Ok(study)
    }

    /// The names of some moves that are given by their numbers.
    fn names_of(&self, line: &[usize]) -> Result<Vec<String>, Error> {
        let mut position = self.clone();
        let name = |&at: &usize| {
            let name = position.moves()?.swap_remove(at);
            position = position.children()?.swap_remove(at);
            Ok(name)
        };
        line.iter().map(name).collect()
    }

    /// Fills in what a listing shows, and says whether that includes the odds.
    fn survey(&self, study: &mut Study, budget: &Budget) -> Result<bool, Stop> {
        let (graph, locate) = self.0.graph(budget)?;
        let survey = graph.survey(budget)?;
        let share = |count: u64| (survey.open > 0).then(|| count as f64 / survey.open as f64);
        (study.branching, study.critical_share) = (share(survey.moves), share(survey.critical));
        if let Some(trap) = survey.trap {
            let (mut line, mut position) = (Vec::new(), self.clone());
            for node in trap.line {
                let found = position
                    .children()?
                    .into_iter()
                    .enumerate()
                    .find(|it| locate(&it.1) == Some(node));
                let (at, child) = found.ok_or(Stop::OutOfSteps)?;
                line.push(at);
                position = child;
            }
            let mut line = self.names_of(&line)?;
            study.trap = line.pop().map(|name| {
                Trap::new(line, name, position.0.sides()[1], Value::of(trap.before), trap.plies)
            });
        }
        drop(locate);
        let budget = &budget.within(ODDS_SECONDS);
        let Some(odds) = in_limits(graph.odds([Player::Random; 2], Precision::Automatic, budget))?
        else {
            return Ok(false);
        };
        let play = &mut study.random_play;
        [play.win, play.draw, play.loss] = odds.results.each_ref().map(|it| it.approx());
        (play.endless, play.length) = (odds.endless.approx(), odds.length.map(|it| it.approx()));
        Ok(true)
    }

    /// Fills in what random games show, and gives a position from each of the first of them.
    fn play_at_random(&self, study: &mut Study, budget: &Budget) -> Result<Vec<Reached>, Error> {
        let (budget, mut random) = (
            budget
                .untimed()
                .within(budget.seconds_left().clamp(SAMPLING_SECONDS[2], SAMPLING_SECONDS[0])),
            fastrand::Rng::with_seed(1),
        );
        let (mut results, mut games, mut plies, mut moves, mut reached) =
            ([0_u32; 4], 0, 0, 0, Vec::new());
        while games == 0 || (games < MOST_GAMES && in_limits(budget.check())?.is_some()) {
            let (mut position, mut line, mut kept) = (self.clone(), Vec::new(), None);
            while line.len() < MOST_PLIES {
                let Some((child, [at, count])) = position.0.random_child(&mut random)? else {
                    break;
                };
                // Each position of the game is as likely to be kept.
                kept = if random.u32(..=line.len() as u32) == 0 {
                    Some((position, line.len()))
                } else {
                    kept
                };
                line.push(at);
                (position, moves) = (child, moves + count);
            }
            let for_root =
                |it: Outcome| if line.len() % 2 == 0 { it.sign() } else { it.sign().reverse() };
            results[position.0.ending().map_or(3, |it| (1 - for_root(it) as i8) as usize)] += 1;
            (games, plies) = (games + 1, plies + line.len());
            reached.extend(
                kept.filter(|_| reached.len() < MOST_POSITIONS)
                    .map(|(it, plies)| (it, line[..plies].to_vec())),
            );
        }
        let mut play = RandomPlay::default();
        [play.win, play.draw, play.loss, play.endless] =
            results.map(|it| f64::from(it) / f64::from(games));
        (play.length, play.sampled_games) =
            ((results[3] == 0).then(|| plies as f64 / f64::from(games)), Some(games));
        study.random_play = play;
        study.branching = study.branching.or((plies > 0).then(|| moves as f64 / plies as f64));
        Ok(reached)
    }

    /// Solves what it can of some positions, for the moves that matter and the traps.
    fn try_positions(
        &self,
        reached: &[Reached],
        study: &mut Study,
        options: &Options,
        budget: &Budget,
    ) -> Result<(), Error> {
        let mut solver = Solver::new(
            options.clone().time(Duration::from_secs_f64(SAMPLING_SECONDS[2])).build_tables(false),
        );
        solver.context.query.wants_estimates = false;
        let [mut tried, mut decided, mut critical] = [0; 3];
        for (position, line) in reached {
            if in_limits(budget.check())?.is_none() {
                break;
            }
            let solution = solver.solve(position)?;
            let is_decided = solution.moves.iter().all(|it| it.value != Value::Unknown);
            (tried, decided) = (tried + 1, decided + u32::from(is_decided));
            critical +=
                u32::from(is_decided && solution.moves.iter().any(|it| it.value != solution.value));
            let losses = solution.moves.iter().filter(|it| {
                it.value == Value::Loss && matches!(solution.value, Value::Win | Value::Draw)
            });
            if let Some((plies, name)) = losses.filter_map(|it| Some((it.plies?, &it.name))).max()
                && study.trap.as_ref().is_none_or(|it| it.plies < plies)
            {
                study.trap = Some(Trap::new(
                    self.names_of(line)?,
                    name.clone(),
                    position.to_move(),
                    solution.value,
                    plies,
                ));
            }
        }
        study.critical_share = (decided > 0).then(|| f64::from(critical) / f64::from(decided));
        study.sampled_positions = Some([tried, decided]);
        Ok(())
    }
}

fn is_size(key: &str) -> bool {
    ["size", "board"].iter().any(|it| it.eq_ignore_ascii_case(key))
}

/// A game's short name without some of its options.
fn without(name: &str, keys: &[&str]) -> String {
    let mut parts = Vec::from_iter(name.split(','));
    parts.retain(|part| part.split_once('=').is_none_or(|it| !keys.contains(&it.0)));
    if let Some(first) = parts.first_mut().filter(|_| keys.iter().any(|it| is_size(it))) {
        *first = first
            .rsplit_once(':')
            .filter(|it| it.1.starts_with(char::is_numeric))
            .map_or(first, |it| it.0);
    }
    parts.join(",")
}

impl Game {
    /// Studies the start of each variant in which some options have some values, as in
    /// `[("size", vec!["3x3", "4x4"])]`. There may be up to 64, and each gets the time of one study.
    pub fn compare(
        &self,
        varied: &[(&str, Vec<&str>)],
        options: &Options,
    ) -> Result<Comparison, Error> {
        let mut labels = vec![Vec::new()];
        for (key, values) in varied {
            if !(1..=MOST_VARIANTS).contains(&(labels.len() * values.len())) {
                return Err(Error::input(
                    "there must be from 1 to 64 variants",
                    "give each option a few values",
                ));
            }
            let setting = |value: &&str| {
                if is_size(key.trim()) {
                    value.trim().to_owned()
                } else {
                    format!("{}={}", key.trim(), value.trim())
                }
            };
            labels = labels
                .iter()
                .flat_map(|label| values.iter().map(|it| [&label[..], &[setting(it)]].concat()))
                .collect();
        }
        let labels = Vec::from_iter(labels.iter().map(|it| it.join(",")));
        let (name, file) = (self.to_string(), self.0.names().file.as_deref().unwrap_or_default());
        let name = without(&name, &Vec::from_iter(varied.iter().map(|it| it.0.trim())));
        let starts = labels.iter().map(|label| {
            Self::from_text_within(&format!("{name},{label}"), file, options)?.start()
        });
        let studies = starts
            .collect::<Result<Vec<_>, _>>()?
            .iter()
            .map(|it| it.study(options))
            .collect::<Result<_, _>>()?;
        Ok(Comparison::new(labels, studies))
    }
}
