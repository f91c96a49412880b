//! How the problems and games of a book compare with the truth.

use std::fmt;

use foregone_core::excerpt;
use foregone_core::words::{capitalised, counted, grouped};
use foregone_draughts::pdn::{Notes, Record, unescaped};
use serde::Serialize;

use super::{LikelyMistake, Moment, MoveValue, Soundness, Value};

/// How a set-up position's recorded result compares with its value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Finding {
    /// They agree.
    Confirmed,
    /// They differ.
    Refuted,
    /// One of them is not known, or there is no set-up position.
    Unknown,
    /// It has too many pieces.
    Skipped,
    /// The game has a fault in its text, an illegal position or an illegal move.
    Unreadable,
}

/// A move that changed the value for its player.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Mistake {
    /// The move.
    #[serde(rename = "move")]
    pub name: String,
    /// Its place in the game, from 1.
    pub ply: u32,
    /// The side that made it.
    pub side: String,
    /// That side's value before it.
    pub before: Value,
    /// Its value after it. Where the move misses a stated mate, that may be a win, or unknown.
    pub after: Value,
    /// A move that keeps the value, if one was found in time.
    pub better: Option<String>,
}

/// How another winning first move differs from the solution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum RivalKind {
    /// Against each best defence, it comes to a position of the solution within 8 plies.
    Transposition,
    /// It takes longer.
    Slower,
    /// It is as quick, and goes its own way.
    Independent,
    /// It was not seen to transpose, and the lengths are not exact.
    Unclear,
}

/// Another winning first move.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Rival {
    /// The move and its worth.
    #[serde(flatten)]
    pub chosen: MoveValue,
    /// How it differs from the solution.
    pub kind: RivalKind,
}

/// One problem or game. Values are for the side to move at its start.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GameReview {
    /// Its file.
    pub file: String,
    /// Its place there, from 1.
    pub number: u32,
    /// The line that it starts on.
    pub line: usize,
    /// Its event, and its players if it is a game.
    pub title: String,
    /// The full name of the rules that it was read under.
    pub game: Option<String>,
    /// Those rules in a sentence.
    pub rules: Option<String>,
    /// Its set-up position, if it has one.
    pub position: Option<String>,
    /// The side that moves first.
    pub to_move: Option<String>,
    /// How `recorded` compares with `value`.
    pub verdict: Finding,
    /// The recorded result.
    pub recorded: Option<Value>,
    /// The moves in which the side to move is said to mate, or if they are negative to be mated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mate: Option<i32>,
    /// The value of the set-up position.
    pub value: Value,
    /// Its length, where that is proved.
    pub plies: Option<u32>,
    /// A bound on its length otherwise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plies_at_most: Option<u32>,
    /// A line of play that keeps the value.
    pub solution: Vec<String>,
    /// In a win, the recorded first move if it wins, or else the best.
    pub key: Option<String>,
    /// The other first moves that win.
    pub other_wins: Vec<Rival>,
    /// The first moves that might win too, but were not decided.
    pub unknown_moves: u32,
    /// Whether the problem has just one solution, if that was asked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub soundness: Option<Soundness>,
    /// The moves that changed the value, among those that were checked.
    pub mistakes: Vec<Mistake>,
    /// The moves that an engine takes for mistakes, among those that were not checked.
    pub likely_mistakes: Vec<LikelyMistake>,
    /// How the game stood before each move and after the last, where that was proved or estimated.
    pub course: Vec<Moment>,
    /// The main line.
    pub moves: Vec<String>,
    /// The number of its moves.
    pub plies_played: u32,
    /// How many of the last of those were checked.
    pub plies_checked: u32,
    /// How many of the others an engine has looked at.
    pub plies_estimated: u32,
    /// What was repaired in reading it.
    pub notes: Vec<String>,
    /// Why it is neither confirmed nor refuted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The game as PDN or PGN, with the findings as comments. An unreadable one is kept as a comment.
    #[serde(skip)]
    pub annotated: String,
    #[serde(skip)]
    #[doc(hidden)]
    pub black_scores_first: bool,
}

/// The number of games, and of each verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is a verdict")]
pub struct ReviewSummary {
    pub read: u32,
    pub confirmed: u32,
    pub refuted: u32,
    pub unknown: u32,
    pub skipped: u32,
    pub unreadable: u32,
}

/// Every game of some files. It prints as the summary.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct Review {
    /// Each game, in order.
    pub reviews: Vec<GameReview>,
    /// Their tallies.
    pub summary: ReviewSummary,
    /// Whether the work was cancelled before the last game.
    pub interrupted: bool,
    #[serde(skip)]
    #[doc(hidden)]
    pub notices: Vec<String>,
    #[serde(skip)]
    mistakes: usize,
    /// The problems that are sound, unsound and not decided.
    #[serde(skip)]
    checks: [u32; 3],
    #[serde(skip)]
    likely_mistakes: usize,
    /// The verdict and the name of each game that is refuted or unreadable.
    #[serde(skip)]
    faults: Vec<(Finding, String)>,
}

impl GameReview {
    /// Its entry among the `reviews` in a review's JSON.
    pub fn to_json(&self) -> String {
        super::json(self)
    }

    #[doc(hidden)]
    pub fn unread(file: &str, number: u32, line: usize, record: &Record) -> Self {
        let tag = |name| {
            record
                .tag(name)
                .map(|it| unescaped(it.text))
                .filter(|text| text.contains(char::is_alphanumeric))
        };
        let players = tag("White").zip(tag("Black")).filter(|_| record.setup().is_none());
        let parts = tag("Event")
            .map(|event| excerpt(&event))
            .into_iter()
            .chain(players.map(|(a, b)| excerpt(&format!("{a} - {b}"))));
        Self {
            file: file.to_owned(),
            number,
            line,
            title: Some(parts.collect::<Vec<_>>().join(", "))
                .filter(|it| !it.is_empty())
                .unwrap_or(format!("Game {number}")),
            game: None,
            rules: None,
            position: None,
            to_move: None,
            verdict: Finding::Unknown,
            recorded: None,
            mate: None,
            soundness: None,
            value: Value::Unknown,
            plies: None,
            plies_at_most: None,
            solution: Vec::new(),
            key: None,
            other_wins: Vec::new(),
            unknown_moves: 0,
            mistakes: Vec::new(),
            moves: Vec::new(),
            plies_played: 0,
            plies_checked: 0,
            plies_estimated: 0,
            likely_mistakes: Vec::new(),
            course: Vec::new(),
            notes: Vec::new(),
            reason: None,
            annotated: String::new(),
            black_scores_first: false,
        }
    }

    fn name(&self) -> String {
        format!("{} ({}, line {})", self.title, self.file, self.line)
    }

    /// The value and the verdict in a sentence, if the value is known.
    fn truth(&self) -> Option<String> {
        if let Some(moves) = self.mate.filter(|_| self.verdict == Finding::Refuted) {
            return Some(format!("Refuted: there is no mate in {}.", moves.abs()));
        }
        let mover = capitalised(self.to_move.as_deref().filter(|_| self.value != Value::Unknown)?);
        let worth = MoveValue {
            value: self.value,
            plies: self.plies,
            plies_at_most: self.plies_at_most,
            ..MoveValue::new(String::new(), foregone_core::Bounds::UNKNOWN)
        }
        .worth();
        let by = self.key.as_ref().map(|key| format!(" by {key}")).unwrap_or_default();
        let unit = self
            .plies
            .or(self.plies_at_most)
            .filter(|&plies| plies > 0)
            .map_or("", |plies| if plies == 1 { " ply" } else { " plies" });
        let truth = format!("a {worth}{unit} for {mover}{by}");
        Some(match (self.verdict, self.recorded) {
            (Finding::Refuted, Some(recorded)) => {
                // Those who know chess or the larger boards take `1-0` for White's win.
                let scores = match self.black_scores_first && recorded != Value::Draw {
                    true => " Black moves first in this game, so 1-0 means that Black won.",
                    false => "",
                };
                format!("Refuted: recorded as a {recorded}, but it is {truth}.{scores}")
            }
            (Finding::Confirmed, _) => format!("Confirmed: {truth}."),
            _ => format!("No result is recorded. It is {truth}."),
        })
    }

    fn rivals(&self) -> Vec<String> {
        if let Some(found) = &self.soundness {
            let cooks = found.cooks.iter().map(|it| match found.aim_is_win() {
                true => format!("{} is {}.", it.chosen.name, it.kind.in_words()),
                false => format!("{} draws too.", it.chosen.name),
            });
            return [found.verdict()].into_iter().chain(cooks).chain(found.remarks()).collect();
        }
        let kinds = [
            (RivalKind::Independent, "Independent solution"),
            (RivalKind::Transposition, "Transposes"),
            (RivalKind::Slower, "Slower"),
            (RivalKind::Unclear, "Also wins"),
        ];
        let of_kind = |(kind, lead): (RivalKind, &str)| {
            let names: Vec<_> = self
                .other_wins
                .iter()
                .filter(|it| it.kind == kind)
                .map(|it| &*it.chosen.name)
                .collect();
            (!names.is_empty()).then(|| format!("{lead}: {}.", names.join(", ")))
        };
        let unknown = (self.unknown_moves > 0).then(|| {
            format!(
                "Not decided: {}.",
                counted(self.unknown_moves, "other first move", "other first moves")
            )
        });
        kinds.into_iter().filter_map(of_kind).chain(unknown).collect()
    }

    #[doc(hidden)]
    pub fn remarks(&self) -> Notes {
        Notes {
            opening: self.truth().map(|truth| {
                [truth].into_iter().chain(self.rivals()).collect::<Vec<_>>().join(" ")
            }),
            mistakes: self
                .mistakes
                .iter()
                .map(|it| (it.ply as usize - 1, capitalised(&it.to_string())))
                .chain(self.likely_mistakes.iter().map(|it| (it.ply as usize - 1, it.to_string())))
                .collect(),
            line: if self.plies_played == 0 { self.solution.clone() } else { Vec::new() },
            is_remark: |text| {
                let leads = [
                    "Confirmed: a ",
                    "Refuted: recorded as a ",
                    "Refuted: there is no mate in ",
                    "No result is recorded. It is a ",
                    "Estimate, not proved: ",
                ];
                let words: Vec<_> = text.split(' ').take(6).collect();
                leads.iter().any(|lead| text.starts_with(lead))
                    || matches!(words[..], [_, "misses", "the", "stated", ..])
                    || matches!(words[..], [_, "turns", "White's" | "Black's", _, "into", "a"])
            },
        }
    }
}

impl fmt::Display for Mistake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let better =
            self.better.as_ref().map(|name| format!("; {name} keeps it")).unwrap_or_default();
        if matches!(self.after, Value::Win | Value::Unknown) {
            return write!(f, "{} misses the stated mate{better}.", self.name);
        }
        write!(
            f,
            "{} turns {}'s {} into a {}{better}.",
            self.name,
            capitalised(&self.side),
            self.before,
            self.after
        )
    }
}

impl fmt::Display for GameReview {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (reason, is_game) =
            (self.reason.as_deref().unwrap_or_default(), self.position.is_none());
        let headline = self.truth().or_else(|| match self.verdict {
            Finding::Unreadable => Some(format!("Unreadable: {}", reason.replace('\n', "\n  "))),
            _ if is_game => None,
            Finding::Skipped => Some(format!("Skipped: {reason}.")),
            _ => Some(format!("Unknown: {}.", reason.split(';').next().unwrap_or_default())),
        });
        let estimated = match self.plies_estimated {
            0 => String::new(),
            plies => format!(", and estimated {} more", grouped(plies)),
        };
        let checked = (self.plies_checked < self.plies_played || is_game && headline.is_none())
            .then(|| {
                let all = counted(self.plies_played, "ply", "plies");
                if self.plies_checked == 0 && self.plies_estimated > 0 {
                    return format!(
                        "Estimated {} of {all}, and proved none.",
                        grouped(self.plies_estimated)
                    );
                }
                format!("Checked the last {} of {all}{estimated}.", grouped(self.plies_checked),)
            });
        let likely = self.likely_mistakes.iter().map(|it| format!("Ply {}: {it}", it.ply));
        let mistakes = likely.chain(self.mistakes.iter().map(|it| format!("Ply {}: {it}", it.ply)));
        let notes = self.notes.iter().map(|note| format!("Repaired, at {note}."));
        writeln!(f, "{}", self.name())?;
        let lines =
            headline.into_iter().chain(self.rivals()).chain(checked).chain(mistakes).chain(notes);
        lines.into_iter().try_for_each(|line| writeln!(f, "  {line}"))
    }
}

impl Review {
    #[doc(hidden)]
    pub fn tally(&mut self, found: &GameReview) {
        let summary = &mut self.summary;
        summary.read += 1;
        *match found.verdict {
            Finding::Confirmed => &mut summary.confirmed,
            Finding::Refuted => &mut summary.refuted,
            Finding::Unknown => &mut summary.unknown,
            Finding::Skipped => &mut summary.skipped,
            Finding::Unreadable => &mut summary.unreadable,
        } += 1;
        if let Some(Soundness { sound, .. }) = found.soundness {
            self.checks[sound.map_or(2, |it| usize::from(!it))] += 1;
        }
        self.mistakes += found.mistakes.len();
        self.likely_mistakes += found.likely_mistakes.len();
        if matches!(found.verdict, Finding::Refuted | Finding::Unreadable) {
            self.faults.push((found.verdict, found.name()));
        }
    }
}

crate::report!(Review, |it| !it.interrupted; notices: notices);

impl fmt::Display for Review {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let ReviewSummary { read, confirmed, refuted, unknown, skipped, unreadable } = self.summary;
        let mut mistakes = counted(self.mistakes, "mistake", "mistakes");
        mistakes.extend(
            (self.likely_mistakes > 0)
                .then(|| format!(", and {} more by estimate", grouped(self.likely_mistakes))),
        );
        writeln!(
            f,
            "\n{} {}: {confirmed} confirmed, {refuted} refuted, {unknown} unknown, {skipped} skipped, {unreadable} unreadable; {mistakes}.",
            if self.interrupted { "Stopped after" } else { "Read" },
            counted(read, "game", "games"),
        )?;
        if let [sound, unsound, open] = self.checks
            && self.checks != [0; 3]
        {
            writeln!(f, "Of the problems, {sound} sound, {unsound} unsound, {open} not decided.")?;
        }
        for (lead, verdict) in [("Refuted", Finding::Refuted), ("Unreadable", Finding::Unreadable)]
        {
            let mut named = self.faults.iter().filter(|it| it.0 == verdict);
            named.try_for_each(|it| writeln!(f, "{lead}: {}", it.1))?;
        }
        Ok(())
    }
}

#[doc(hidden)]
impl Mistake {
    pub fn new(
        name: String,
        ply: u32,
        side: &str,
        [before, after]: [Value; 2],
        better: Option<String>,
    ) -> Self {
        Self { name, ply, side: side.to_owned(), before, after, better }
    }
}

#[doc(hidden)]
impl Rival {
    pub fn new(chosen: MoveValue, kind: RivalKind) -> Self {
        Self { chosen, kind }
    }
}
