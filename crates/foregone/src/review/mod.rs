//! Checks the problems and games of PDN files against the truth.

mod cooks;
mod judge;

use std::time::Duration;

use foregone_core::{Arrange, Error, ErrorKind, Message, Options, Remedy};
use foregone_draughts::pdn::{self, Record, Replay};
use foregone_draughts::{Form, Rules, Sparse};
use foregone_formats::Text;
use foregone_present::report::{Finding, GameReview, Review};

use crate::handles::Game;
use crate::solver::Solver;

const DEFAULT_TIME: Duration = Duration::from_secs(10);
/// A game with this many legal moves under other rules than the rest of its file has those rules.
const CONVINCING_PLIES: usize = 12;
/// So has a problem with this many pieces off the board of the rest.
const CONVINCING_PIECES: usize = 3;

/// Reviews PDN files, one game at a time.
#[derive(Debug)]
pub struct Reviewer {
    solver: Solver,
    max_pieces: u32,
    rules: Option<Rules>,
}

impl Reviewer {
    /// A reviewer that gives each position the time of `options`, or 10 s.
    pub fn new(options: Options) -> Self {
        let options = if options.has_time() { options } else { options.time(DEFAULT_TIME) };
        let mut solver = Solver::new(options);
        solver.context.query.wants_length = false;
        Self { solver, max_pieces: u32::MAX, rules: None }
    }

    /// Leaves out the positions that have more pieces.
    #[must_use]
    pub fn max_pieces(self, max_pieces: u32) -> Self {
        Self { max_pieces, ..self }
    }

    /// Reads every game as one of this kind of draughts, whatever its tags say.
    pub fn game(self, game: &Game) -> Result<Self, Error> {
        let rules = game.family::<Sparse>().map(|game| *game.rules());
        let rules = rules.ok_or_else(|| {
            Error::input("only draughts has PDN files", "name a game such as checkers")
        })?;
        Ok(Self { rules: Some(rules), ..self })
    }

    /// Reviews every game of some files, and hands each to `finished` as soon as it is done.
    ///
    /// If the work is cancelled, the review has the games that were finished.
    pub fn review(
        &mut self,
        files: &[Text],
        mut finished: impl FnMut(&GameReview) -> Result<(), Error>,
    ) -> Result<Review, Error> {
        let books: Vec<_> = files.iter().map(|file| (file, pdn::read(file.content()))).collect();
        if let Some((file, _)) = books.iter().find(|book| book.1.is_empty()) {
            return Err(Error::input("there is no game in this file", "give a PDN file")
                .in_file(file.name(), 1));
        }
        let (mut review, games) =
            (Review::default(), books.iter().map(|book| book.1.len()).sum::<usize>());
        let (started, options) = (std::time::Instant::now(), self.solver.options());
        let (budget, wording) = (options.budget(None), options.chosen_wording());
        for (file, records) in &books {
            let untyped: Vec<_> = records.iter().filter(|it| it.stated_rules().is_none()).collect();
            let usual = self.rules.unwrap_or_else(|| pdn::infer_rules(&untyped));
            if self.rules.is_none() && !untyped.is_empty() {
                let notice = format!(
                    "{} does not name its rules, so it was read as {}",
                    file.name(),
                    usual.short_name()
                );
                let notice = Message::from(notice).and("; {} gives others", Remedy::Game);
                review.notices.push(notice.worded(wording));
            }
            let mut lines = Lines { text: file.content(), offset: 0, line: 1 };
            for (record, number) in records.iter().zip(1..) {
                let mut found = GameReview::unread(
                    file.name(),
                    number,
                    lines.at(record.text.range().start),
                    record,
                );
                let done = review.reviews.len() as f64;
                budget.advance(
                    &format!("game {} of {games}", done + 1.0),
                    done / games as f64,
                    started,
                );
                match self.judge(file, record, usual, &mut found) {
                    Err(error) if error.kind() == ErrorKind::Cancelled => {
                        review.interrupted = true;
                        return Ok(review);
                    }
                    other => other?,
                }
                finished(&found)?;
                review.add(found);
            }
        }
        Ok(review)
    }

    fn replay(&self, record: &Record, usual: Rules) -> Result<Replay, foregone_core::InputError> {
        let stated = record.stated_rules().filter(|_| self.rules.is_none()).transpose()?;
        let mut replay =
            record.fault.clone().map_or_else(|| record.replay(stated.unwrap_or(usual)), Err);
        let is_sound =
            |replay: &Result<Replay, _>| replay.as_ref().is_ok_and(|it| it.fault.is_none());
        let is_convincing = |other: &Replay| {
            let indices = other.start.pieces().iter().map(|it| other.rules.board.index(it.0));
            let outside = indices.filter(|&index| index >= usual.board.squares()).count();
            other.plies.len() >= CONVINCING_PLIES
                || (record.setup().is_some() && outside >= CONVINCING_PIECES)
        };
        if !is_sound(&replay) && stated.or(self.rules).is_none() && record.fault.is_none() {
            let other = record.replay(pdn::infer_rules(&[record]));
            if is_sound(&other) && other.as_ref().is_ok_and(is_convincing) {
                replay = other;
            }
        }
        replay.and_then(|replay| replay.fault.clone().map_or(Ok(replay), Err))
    }

    fn judge(
        &mut self,
        file: &Text,
        record: &Record,
        usual: Rules,
        found: &mut GameReview,
    ) -> Result<(), Error> {
        let replay = self.replay(record, usual);
        let inferred = replay
            .iter()
            .flat_map(|it| &it.inferred)
            .map(|&at| (at, "a capture fits two moves, and the later ones show which"));
        let mut repairs: Vec<_> =
            record.repairs.iter().map(|it| (it.0.range().start, it.1)).chain(inferred).collect();
        repairs.arrange();
        repairs.dedup_by_key(|repair| repair.1);
        let mut lines =
            Lines { text: file.content(), offset: record.text.range().start, line: found.line };
        found.notes.extend(
            repairs.iter().map(|(place, repair)| format!("line {}: {repair}", lines.at(*place))),
        );
        match replay {
            Ok(replay) => {
                judge::judge(&mut self.solver, record, &replay, self.max_pieces, found)?;
                found.annotated = record.annotated(&replay, &found.remarks());
            }
            Err(fault) => {
                (found.verdict, found.reason) = (
                    Finding::Unreadable,
                    Some(
                        file.error(fault)
                            .worded(self.solver.options().chosen_wording())
                            .to_string(),
                    ),
                )
            }
        }
        Ok(())
    }
}

/// Counts lines up to ever later places in a text.
struct Lines<'a> {
    text: &'a str,
    offset: usize,
    line: usize,
}

impl Lines<'_> {
    fn at(&mut self, offset: usize) -> usize {
        self.line += self.text[self.offset.min(offset)..offset].matches('\n').count();
        self.offset = offset;
        self.line
    }
}
