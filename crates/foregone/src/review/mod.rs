//! Checks the problems and games of PDN files against the truth.

mod cooks;
mod course;
mod judge;

use std::time::Duration;

use foregone_core::{Arrange, Error, ErrorKind, InputError, Message, Options, Remedy};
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

/// The rules of a file that names none are inferred from so many of its games.
const MOST_SAMPLED: usize = 500;

/// Reviews PDN files, one game at a time.
#[derive(Debug)]
pub struct Reviewer {
    solver: Solver,
    max_pieces: u32,
    is_per_game: bool,
    rules: Option<Rules>,
}

impl Reviewer {
    /// A reviewer that gives each position the time of `options`, or 10 s.
    pub fn new(options: Options) -> Self {
        let options = if options.has_time() { options } else { options.time(DEFAULT_TIME) };
        let mut solver = Solver::new(options);
        solver.context.query.wants_length = false;
        Self { solver, max_pieces: u32::MAX, is_per_game: false, rules: None }
    }

    /// Leaves out the positions that have more pieces.
    #[must_use]
    pub fn max_pieces(self, max_pieces: u32) -> Self {
        Self { max_pieces, ..self }
    }

    /// Whether its time is for a whole game, rather than for each position.
    #[must_use]
    pub fn per_game(self, is_per_game: bool) -> Self {
        Self { is_per_game, ..self }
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
        let mut reviews = Vec::new();
        let mut review =
            self.stream(files, |found| finished(&found).map(|()| reviews.push(found)))?;
        review.reviews = reviews;
        Ok(review)
    }

    /// As [`Reviewer::review`], but it keeps no game, so that its memory does not grow with their
    /// number. The review has only the summary.
    pub fn stream(
        &mut self,
        files: &[Text],
        mut finished: impl FnMut(GameReview) -> Result<(), Error>,
    ) -> Result<Review, Error> {
        let mut review = Review::default();
        match self.review_all(files, &mut review, &mut finished) {
            Err(error) if error.kind() == ErrorKind::Cancelled => review.interrupted = true,
            other => other?,
        }
        Ok(review)
    }

    fn review_all(
        &mut self,
        files: &[Text],
        review: &mut Review,
        finished: &mut dyn FnMut(GameReview) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let options = self.solver.options();
        // The time limit is for each position.
        let (budget, wording) = (options.budget(None).untimed(), options.chosen_wording());
        let (mut games, mut guesses) = (0, Vec::new());
        for file in files {
            let (before, mut untyped) = (games, Vec::new());
            for record in pdn::read(file.content()) {
                budget.check()?;
                games += 1;
                let is_wanted = self.rules.is_none() && untyped.len() < MOST_SAMPLED;
                untyped
                    .extend(Some(record).filter(|it| is_wanted && it.stated_rules() == Ok(None)));
            }
            if games == before {
                return Err(Error::input("there is no game in this file", "give a PDN file")
                    .in_file(file.name(), 1));
            }
            let usual = self.rules.unwrap_or_else(|| pdn::infer_rules(&Vec::from_iter(&untyped)));
            if !untyped.is_empty() {
                let (file, rules) = (file.name(), usual.short_name());
                let notice = Message::from(format!(
                    "{file} does not name its rules, so it was read as {rules}"
                ));
                review.notices.push(notice.and("; {} gives others", Remedy::Game).worded(wording));
            }
            guesses.push(usual);
        }
        let started = std::time::Instant::now();
        for (file, usual) in files.iter().zip(guesses) {
            let mut lines = Lines { text: file.content(), offset: 0, line: 1 };
            for (record, number) in pdn::read(file.content()).zip(1..) {
                budget.check()?;
                let (line, done) = (lines.at(record.text.range().start), review.summary.read);
                let mut found = GameReview::unread(file.name(), number, line, &record);
                budget.advance(
                    &format!("game {} of {games}", done + 1),
                    f64::from(done) / f64::from(games),
                    started,
                );
                self.judge(file, &record, usual, &mut found)?;
                review.tally(&found);
                finished(found)?;
            }
        }
        Ok(())
    }

    fn replay(&self, record: &Record, usual: Rules) -> Result<Replay, InputError> {
        let stated = if self.rules.is_none() { record.stated_rules()? } else { None };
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
        if let Some(stated) = stated.filter(|_| !is_sound(&replay) && record.fault.is_none()) {
            replay = record.replay_as_usual(stated).map_or(replay, Ok);
        }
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
        let is_renumbered = self.rules.is_none()
            && matches!((&replay, record.stated_rules()), (Ok(it), Ok(Some(stated))) if it.rules != stated);
        let renumbered = record.tag("GameType").filter(|_| is_renumbered).map(|tag| {
            (
                tag.range().start,
                "the moves do not fit the game type's notation, so the usual one was used",
            )
        });
        let other_result = record.other_result().map(|it| {
            (it.range().start, "the result after the moves differs from the tag's, which was used")
        });
        let mut repairs: Vec<_> = record
            .repairs
            .iter()
            .map(|it| (it.0.range().start, it.1))
            .chain(inferred)
            .chain(other_result)
            .chain(renumbered)
            .collect();
        repairs.arrange();
        repairs.dedup_by_key(|repair| repair.1);
        let mut lines =
            Lines { text: file.content(), offset: record.text.range().start, line: found.line };
        found.notes.extend(
            repairs.iter().map(|(place, repair)| format!("line {}: {repair}", lines.at(*place))),
        );
        match replay {
            Ok(replay) => {
                judge::judge(
                    &mut self.solver,
                    record,
                    &replay,
                    (self.max_pieces, self.is_per_game),
                    found,
                )?;
                found.annotated = record.annotated(&replay, &found.remarks());
            }
            Err(fault) => {
                // Counting lines from the top of the file for each fault would take quadratic time.
                let start = record.text.range().start;
                let error = match fault.span.start.checked_sub(start) {
                    Some(at) => Error::at(
                        record.text.text,
                        InputError { span: at..fault.span.end - start, ..fault },
                    )
                    .in_file(file.name(), found.line),
                    None => file.error(fault),
                };
                found.reason =
                    Some(error.worded(self.solver.options().chosen_wording()).to_string());
                (found.verdict, found.annotated) =
                    (Finding::Unreadable, record.set_aside(&found.title));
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
