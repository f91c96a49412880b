//! Finds the positions of one table that meet some criteria.

use std::cmp::Reverse;
use std::ops::{ControlFlow, RangeInclusive};
use std::sync::atomic::{AtomicUsize, Ordering};

use foregone_core::{
    Arrange, Budget, Error, ErrorKind, Message, Options, Outcome, Remedy, Stop, excerpt, parallel,
};
use foregone_present::report::{FoundPosition, PositionList, Value};
use foregone_tablebase::{Folder, Mined};

use super::lines::{Lines, Purity};
use super::{Criteria, USUAL_LIMIT};
use crate::handles::Game;
use crate::review::Recorded;

/// After so many wins have been tried, puzzles that stop before the game does will do, and then brief ones.
const PATIENCE: [usize; 2] = [100_000, 500_000];
const MOST_CACHE_BYTES: u64 = 1 << 30;

/// A position that matches.
struct Pick<P> {
    position: P,
    outcome: Outcome,
    puzzle: Option<(Purity, u32)>,
}

struct Miner<'a, G, S: Mined> {
    lines: Lines<'a, G, S>,
    slice: S::Slice,
    criteria: &'a Criteria,
    budget: &'a Budget,
}

/// The table of a material, in whatever case and order its pieces are typed.
fn slice_called<S: Mined>(scheme: &S, name: &str) -> Result<S::Slice, Error> {
    let (side, pieces) = name.trim().split_at(name.trim().find(':').map_or(0, |at| at + 1));
    let army = |letters: &str| {
        let mut letters = Vec::from_iter(letters.chars());
        letters.arrange_by(|&it| it != 'K');
        String::from_iter(letters)
    };
    let armies = Vec::from_iter(pieces.to_uppercase().split('V').map(army));
    let slice = scheme.slice_called(&(side.to_lowercase() + &armies.join("v")));
    slice.filter(|&it| S::pieces(scheme.material(it)) <= S::MOST_PIECES).ok_or_else(|| {
        let example = scheme.up_to(3).pop().and_then(|it| scheme.slices(it).pop());
        let fix = format!(
            "name the pieces of the side to move and then its opponent's, up to {} in all, as in {}",
            S::MOST_PIECES,
            example.map(|it| scheme.name(it)).unwrap_or_default()
        );
        Error::input(format!("there is no table `{}`", excerpt(name)), fix)
    })
}

/// Builds the tables that a material leads to, unless that is forbidden or would not fit.
fn provide<S: Mined>(
    folder: &Folder<S>,
    slice: S::Slice,
    options: &Options,
    budget: &Budget,
) -> Result<(), Error> {
    let plan = folder.plan_from(&[folder.material(slice)]);
    if plan.jobs.is_empty() || options.may_build() && plan.fits(budget.seconds_left(), budget) {
        return Ok(folder.build(&plan, budget).map(drop)?);
    }
    let (name, cost) = (folder.name(slice), plan.cost().in_words(plan.is_possible));
    let mut request = folder.request(options, plan.cost().memory_bytes);
    request.pieces = Some(folder.pieces_in(slice));
    let error = Error::new(
        ErrorKind::Budget,
        format!("the tables for {name} are not built, and need {cost}"),
    );
    Err(match plan.is_possible {
        true => {
            let fix =
                if options.may_build() { "raise the limits, or build them" } else { "build them" };
            error.with_advice(Message::from(fix).and(" with: {}", Remedy::Build(request)))
        }
        false => error.with_fix("use fewer pieces or a smaller board"),
    })
}

/// [`Game::find`] for a family, which is that of `game`.
pub(crate) fn find<G: Recorded, S: Mined<Position = G::Position>>(
    (game, family, scheme): (&Game, &G, S),
    material: &str,
    criteria: &Criteria,
    options: &Options,
) -> Result<PositionList, Error> {
    if !scheme.is_exact() {
        let cause = "under a drawing rule, tables do not hold the length of a win";
        return Err(Error::input(cause, "leave the rule out"));
    }
    let (slice, budget) = (slice_called(&scheme, material)?, &options.budget(None));
    let folder = Folder::new(scheme, options)?;
    options.on_threads(|| {
        provide(&folder, slice, options, budget)?;
        let tables = folder.reader(folder.in_reach(), MOST_CACHE_BYTES.min(budget.memory / 4));
        let miner = Miner { lines: Lines { game: family, tables }, slice, criteria, budget };
        let mut picks = Vec::new();
        let scanned = miner.pick(&mut picks);
        let limit = criteria.limit.unwrap_or(USUAL_LIMIT);
        let is_complete = scanned == Ok(true) && picks.len() <= limit;
        let shortfall = scanned.err().map(Stop::shortfall).transpose()?;
        picks.truncate(limit);
        let (name, after) = (folder.name(slice), &budget.untimed());
        let describe = |(pick, number): (Pick<_>, usize)| {
            after.check()?;
            let found = miner.describe(game, &pick)?;
            let title = format!("{name}, no. {number}");
            let record =
                family.write_problem(&title, &pick.position, pick.outcome.sign(), found.solution());
            Ok::<_, Stop>((found, record + "\n"))
        };
        let described = parallel::try_map(Vec::from_iter(picks.into_iter().zip(1..)), describe)?;
        let (positions, records) = described.into_iter().unzip();
        let mut list = PositionList::new(game.0.names(), name, positions);
        (list.is_complete, list.records) = (is_complete, records);
        list.reason = shortfall.map(|it| it.reason.worded(options.chosen_wording()));
        Ok(list)
    })
}

impl<G: Recorded, S: Mined<Position = G::Position>> Miner<'_, G, S> {
    fn describe(
        &self,
        game: &Game,
        Pick { position, outcome, puzzle }: &Pick<G::Position>,
    ) -> Result<FoundPosition, Stop> {
        let moves = self.lines.moves(position)?;
        let key = moves.best().map(|at| self.lines.name(position, at)).transpose()?;
        let plies = puzzle.map(|it| it.1).or(outcome.plies());
        let line =
            self.lines.line(position, if self.criteria.has_solutions { plies } else { Some(0) })?;
        let subject = game.place::<G>(position.clone());
        let subject =
            subject.ok_or_else(|| Error::input("the table is another game's", "name its own"))?;
        Ok(FoundPosition::new(subject.0, *outcome, (key, line), moves.counts()))
    }

    /// Whether an outcome may match.
    fn is_wanted(&self, outcome: Outcome) -> bool {
        let Criteria { is_zugzwang, has_only_move, is_puzzle, value, plies, .. } = self.criteria;
        let found = Value::of(outcome);
        value.is_none_or(|it| it == found)
            && plies
                .as_ref()
                .is_none_or(|range| outcome.plies().is_some_and(|it| range.contains(&it)))
            && match found {
                Value::Win => !is_zugzwang,
                Value::Draw => !is_puzzle,
                _ => !is_puzzle && !has_only_move,
            }
    }

    /// Gathers the matches, best first. It says whether they are all.
    fn pick(&self, picks: &mut Vec<Pick<G::Position>>) -> Result<bool, Stop> {
        let limit = self.criteria.limit.unwrap_or(USUAL_LIMIT);
        if !self.criteria.is_longest {
            let scanned = self.scan(&|it| self.is_wanted(it), limit, picks);
            picks.arrange_by(|it| it.puzzle.map(|it| it.0));
            return scanned;
        }
        let tally = self.lines.tables.folder.open(self.slice)?.header().tally;
        let lengths = |longest: Option<u32>, outcome: fn(u32) -> Outcome| {
            let all = longest.into_iter().flat_map(|it| (0..=it).rev().step_by(2));
            Vec::from_iter(all.map(outcome).filter(|&it| self.is_wanted(it)))
        };
        let wins = Some(lengths(tally.longest_win, Outcome::Win)).filter(|it| !it.is_empty());
        let mut lengths = &wins.unwrap_or_else(|| lengths(tally.longest_loss, Outcome::Loss))[..];
        // Long ones are rare, so ever more lengths are taken at a time.
        let mut width = 1;
        while picks.len() < self.criteria.limit.unwrap_or(1) && !lengths.is_empty() {
            let (now, later) = lengths.split_at(width.min(lengths.len()));
            let [first, last] = [now[0], now[now.len() - 1]];
            let range: RangeInclusive<_> = first.min(last)..=first.max(last);
            let enough = if now.len() == 1 { limit } else { usize::MAX };
            let scanned = self.scan(&|it| range.contains(&it), enough, picks);
            picks.arrange_by(|it| Reverse(it.outcome.plies()));
            if !scanned? {
                return Ok(false);
            }
            (lengths, width) = (later, 2 * width);
        }
        if self.criteria.limit.is_none() {
            let longest = picks.first().map(|it| it.outcome);
            picks.retain(|it| Some(it.outcome) == longest);
        }
        Ok(lengths.is_empty() || self.criteria.limit.is_none())
    }

    /// Adds matches until there are more than `enough`. It says whether it came to the end.
    fn scan(
        &self,
        is_wanted: &(dyn Fn(Outcome) -> bool + Sync),
        enough: usize,
        picks: &mut Vec<Pick<G::Position>>,
    ) -> Result<bool, Stop> {
        let (&Self { slice, criteria, budget, .. }, folder) = (self, &self.lines.tables.folder);
        let passed = criteria.is_zugzwang.then(|| folder.whole(folder.after_pass(slice), budget));
        let (passed, index, tried) =
            (passed.transpose()?, folder.index(slice), AtomicUsize::new(0));
        let keeps_addresses = folder.keeps_addresses(slice);
        let sieve = |address, outcome: Outcome| {
            if let Some(table) = &passed {
                let is_zugzwang = |at| {
                    use Outcome::{Draw, Loss};
                    matches!(
                        (outcome, table.outcome(at)),
                        (Loss(_), Some(Draw)) | (_, Some(Loss(_)))
                    )
                };
                let may_be = !keeps_addresses || is_zugzwang(address);
                if !may_be || !folder.passed(slice, &index, address).is_some_and(is_zugzwang) {
                    return Ok(None);
                }
            }
            let Some(position) = folder.representative(slice, &index, address) else {
                return Ok(None);
            };
            tried.fetch_add(1, Ordering::Relaxed);
            if (criteria.has_only_move || criteria.is_puzzle)
                && !self.lines.has_only_move(&position, outcome)?
            {
                return Ok(None);
            }
            let puzzle = if criteria.is_puzzle { self.lines.puzzle(&position)? } else { None };
            let is_match = puzzle.is_some() == criteria.is_puzzle;
            Ok(is_match.then_some(Pick { position, outcome, puzzle }))
        };
        let mut counts = [0; 3];
        let gather = &mut |more: Vec<Pick<_>>| {
            for (count, purity) in
                counts.iter_mut().zip([Purity::Whole, Purity::AtFirst, Purity::Brief])
            {
                *count +=
                    more.iter().filter(|it| it.puzzle.is_none_or(|it| it.0 <= purity)).count();
            }
            picks.extend(more);
            match counts[PATIENCE.partition_point(|&it| it <= tried.load(Ordering::Relaxed))]
                > enough
            {
                true => ControlFlow::Break(()),
                false => ControlFlow::Continue(()),
            }
        };
        let seed = criteria.seed.or(criteria.is_puzzle.then_some(0));
        folder.scan((slice, seed), is_wanted, (&sieve, gather), budget)
    }
}
