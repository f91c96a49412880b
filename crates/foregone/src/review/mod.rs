//! Checks the problems and games of PDN, PGN and EPD files against the truth.

mod chess;
mod course;
mod draughts;
mod judge;
mod recorded;

use std::time::Duration;

use foregone_chess::Chess;
use foregone_core::{Arrange, Error, ErrorKind, InputError, Message, Options, Remedy};
use foregone_draughts::pdn::{self, Record, Replay};
use foregone_draughts::{Form, Rules, Side, Sparse};
use foregone_formats::Text;
use foregone_present::report::{Finding, GameReview, Review};
pub(crate) use recorded::Recorded;

use self::judge::Settings;
use crate::families;
use crate::handles::Game;
use crate::solver::Solver;

const DEFAULT_TIME: Duration = Duration::from_secs(10);

/// The rules of a file that names none are inferred from so many of its games.
const MOST_SAMPLED: usize = 500;

/// Reviews files of PDN, or of chess in PGN or EPD, one game at a time.
#[derive(Debug)]
pub struct Reviewer {
    solver: Solver,
    settings: Settings,
    /// What every file holds, if the caller has said.
    kind: Option<Kind>,
    /// The value of the option `draws` for every game.
    draws: Option<String>,
}

/// What a file holds, with no federation's drawing rule.
#[derive(Clone, Copy, Debug)]
enum Kind {
    Draughts(Rules),
    Chess,
}

impl Kind {
    fn records(self, file: &Text) -> Box<dyn Iterator<Item = Record<'_>> + '_> {
        match self {
            Self::Draughts(_) => Box::new(pdn::read(file.content())),
            Self::Chess => chess::read(file.content()),
        }
    }
}

/// What was repaired or assumed, at a place in a file.
type Note = (usize, &'static str);

impl Reviewer {
    /// A reviewer that gives each position the time of `options`, or 10 s.
    pub fn new(options: Options) -> Self {
        let options = if options.has_time() { options } else { options.time(DEFAULT_TIME) };
        let mut solver = Solver::new(options);
        solver.context.query.wants_length = false;
        let settings =
            Settings { max_pieces: u32::MAX, is_per_game: false, checks_soundness: false };
        Self { solver, settings, kind: None, draws: None }
    }

    /// Leaves out the positions that have more pieces.
    #[must_use]
    pub fn max_pieces(self, max_pieces: u32) -> Self {
        Self { settings: Settings { max_pieces, ..self.settings }, ..self }
    }

    /// Whether its time is for a whole game, rather than for each position.
    #[must_use]
    pub fn per_game(self, is_per_game: bool) -> Self {
        Self { settings: Settings { is_per_game, ..self.settings }, ..self }
    }

    /// Whether each problem is checked as [`Solver::check`] does it, along its recorded line.
    #[must_use]
    pub fn sound(self, checks_soundness: bool) -> Self {
        Self { settings: Settings { checks_soundness, ..self.settings }, ..self }
    }

    /// Judges every game under a drawing rule, which is named as in the option `draws`. With
    /// `official`, each has its own.
    pub fn draws(self, rule: &str) -> Result<Self, Error> {
        let is_known = |game: &&str| Game::built_in(&format!("{game},draws={rule}")).is_ok();
        if !rule.chars().all(char::is_alphabetic) || !["checkers", "chess"].iter().any(is_known) {
            let cause = format!("there is no drawing rule `{}`", foregone_core::excerpt(rule));
            return Err(Error::input(
                cause,
                "use official, wcdf, fmjd, russian, brazilian or fifty",
            ));
        }
        Ok(Self { draws: Some(rule.to_owned()), ..self })
    }

    /// Reads every game as chess, or as one of this kind of draughts, whatever its tags say.
    pub fn game(self, game: &Game) -> Result<Self, Error> {
        let (kind, rule) = match (game.family::<Sparse>().map(Form::rules), game.family::<Chess>())
        {
            (Some(rules), _) => {
                (Kind::Draughts(Rules { draws: None, ..*rules }), rules.draws.map(|it| it.name))
            }
            (_, Some(chess)) => (Kind::Chess, chess.has_rule.then_some("fifty")),
            _ => {
                return Err(Error::input(
                    "only draughts has PDN files, and only chess PGN",
                    "name a game such as checkers",
                ));
            }
        };
        Ok(Self { kind: Some(kind), draws: rule.map(str::to_owned).or(self.draws), ..self })
    }

    fn given_rules(&self) -> Option<Rules> {
        if let Some(Kind::Draughts(rules)) = self.kind { Some(rules) } else { None }
    }

    /// A game under the drawing rule of the review.
    fn ruled(&self, game: Game) -> Result<Game, Error> {
        let ruled = self.draws.as_ref().map(|rule| Game::built_in(&format!("{game},draws={rule}")));
        ruled.unwrap_or(Ok(game))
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
            let kind = self.kind.or_else(|| chess::is_in(file).then_some(Kind::Chess));
            for record in
                kind.map_or_else(|| Box::new(pdn::read(file.content())) as _, |it| it.records(file))
            {
                budget.check()?;
                games += 1;
                let is_wanted = kind.is_none() && untyped.len() < MOST_SAMPLED;
                untyped
                    .extend(Some(record).filter(|it| is_wanted && it.stated_rules() == Ok(None)));
            }
            if games == before {
                return Err(Error::input(
                    "there is no game in this file",
                    "give a PDN, PGN or EPD file",
                )
                .in_file(file.name(), 1));
            }
            let usual =
                kind.unwrap_or_else(|| Kind::Draughts(pdn::infer_rules(&Vec::from_iter(&untyped))));
            if let Kind::Draughts(usual) = usual
                && !untyped.is_empty()
            {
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
            for (record, number) in usual.records(file).zip(1..) {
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

    /// Fills in the review of one game. A fault in its text is given back.
    fn judge_chess(
        &mut self,
        record: &Record,
        notes: &mut Vec<Note>,
        found: &mut GameReview,
    ) -> Result<Result<(), InputError>, Error> {
        let game = self.ruled(Game::built_in(Chess::NAME)?)?;
        let family = game.family().copied().unwrap_or(Chess::PLAIN);
        let played = match record.fault.clone().map_or_else(|| chess::play(family, record), Err) {
            Ok(played) => played,
            Err(fault) => return Ok(Err(fault)),
        };
        let plies = judge::judge(&mut self.solver, (game, &family), &played, self.settings, found)?;
        notes.extend(cut_short(record, plies));
        let is_at_odds =
            chess::result(record, &played.start).is_some_and(|it| Some(it) != played.recorded);
        let at_odds = "the result differs from the stipulation, which was used";
        notes.extend(is_at_odds.then_some((record.text.range().start, at_odds)));
        found.annotated = chess::annotated(record, &played, &found.remarks());
        Ok(Ok(()))
    }

    /// The same for draughts.
    fn judge_draughts(
        &mut self,
        (record, usual): (&Record, Rules),
        notes: &mut Vec<Note>,
        found: &mut GameReview,
    ) -> Result<Result<(), InputError>, Error> {
        let plain = match draughts::replay(record, self.given_rules(), usual) {
            Ok(replay) => replay,
            Err(fault) => return Ok(Err(fault)),
        };
        let inferred = "a capture fits two moves, and the later ones show which";
        notes.extend(plain.inferred.iter().map(|&at| (at, inferred)));
        let is_renumbered = self.kind.is_none()
            && record.stated_rules().is_ok_and(|it| it.is_some_and(|it| it != plain.rules));
        let renumbered = "the moves do not fit the game type's notation, so the usual one was used";
        notes.extend(
            record
                .tag("GameType")
                .filter(|_| is_renumbered)
                .map(|it| (it.range().start, renumbered)),
        );
        let game = self.ruled(families::draughts::game(plain.rules))?;
        let rules = game.family::<Sparse>().map_or(plain.rules, |it| *it.rules());
        // The moves are legal, so under the rule they stop only where that ends the game.
        let ruled =
            match if rules == plain.rules { Ok(plain.clone()) } else { record.replay(rules) } {
                Ok(replay) => replay,
                Err(fault) => return Ok(Err(fault)),
            };
        found.black_scores_first = rules.first == Side::Black;
        let played = draughts::played(record, &ruled);
        let plies = judge::judge(
            &mut self.solver,
            (game, &Sparse::new(rules)),
            &played,
            self.settings,
            found,
        )?;
        notes.extend(cut_short(record, plies));
        found.annotated =
            record.annotated(&Replay { plies: plain.plies, ..ruled }, &found.remarks());
        Ok(Ok(()))
    }

    fn judge(
        &mut self,
        file: &Text,
        record: &Record,
        usual: Kind,
        found: &mut GameReview,
    ) -> Result<(), Error> {
        let mut notes = Vec::from_iter(record.repairs.iter().map(|it| (it.0.range().start, it.1)));
        notes.extend(record.other_result().map(|it| {
            (it.range().start, "the result after the moves differs from the tag's, which was used")
        }));
        let judged = match usual {
            Kind::Draughts(usual) => self.judge_draughts((record, usual), &mut notes, found),
            Kind::Chess => self.judge_chess(record, &mut notes, found),
        }?;
        notes.arrange();
        notes.dedup_by_key(|note| note.1);
        let start = record.text.range().start;
        let mut lines = Lines { text: file.content(), offset: start, line: found.line };
        found
            .notes
            .extend(notes.iter().map(|(place, note)| format!("line {}: {note}", lines.at(*place))));
        let Err(fault) = judged else { return Ok(()) };
        // Counting lines from the top of the file for each fault would take quadratic time.
        let error = match fault.span.start.checked_sub(start) {
            Some(at) => Error::at(
                record.text.text,
                InputError { span: at..fault.span.end - start, ..fault },
            )
            .in_file(file.name(), found.line),
            None => file.error(fault),
        };
        found.reason = Some(error.worded(self.solver.options().chosen_wording()).to_string());
        (found.verdict, found.annotated) = (Finding::Unreadable, record.set_aside(&found.title));
        Ok(())
    }
}

/// Says so if a record goes on after the plies that were judged.
fn cut_short(record: &Record, plies: usize) -> Option<Note> {
    let note = "the drawing rule had ended the game, so this move and the later ones were left out";
    record.moves().nth(plies).map(|it| (it.range().start, note))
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
