//! What a designer would know of a game, and of its variants side by side.

use std::fmt;

use foregone_core::words::{capitalised, counted, grouped, rough, significant};
use serde::Serialize;

use super::{Solution, Value, optional_count, write_rules};
use crate::layout::{columns, fill, one_word, paragraph};

/// More moves than this are left to JSON.
const MOST_SHOWN: usize = 12;

/// How games end for the first mover when both sides move at random. The four shares sum to 1.
#[derive(Clone, Debug, Default, Serialize)]
#[non_exhaustive]
pub struct RandomPlay {
    /// The share that it wins.
    pub win: f64,
    /// The share that end in a draw.
    pub draw: f64,
    /// The share that it loses.
    pub loss: f64,
    /// The share that never end. In a sample, these were stopped at 1,000 plies.
    pub endless: f64,
    /// The mean number of plies, unless some games never end.
    pub length: Option<f64>,
    /// The games that were played, if the shares are estimates from a sample.
    pub sampled_games: Option<u32>,
}

/// A move that loses, from a position that is not lost.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Trap {
    /// The moves that lead to that position.
    pub line: Vec<String>,
    /// The move.
    #[serde(rename = "move")]
    pub name: String,
    /// The side that makes it.
    pub side: String,
    /// The value that it throws away.
    pub before: Value,
    /// The plies until the game is lost, counting it.
    pub plies: u32,
}

impl Trap {
    #[doc(hidden)]
    pub fn new(line: Vec<String>, name: String, side: &str, before: Value, plies: u32) -> Self {
        Self { line, name, side: side.to_owned(), before, plies }
    }
}

/// Whether a game is any good. Its value is proved or unknown, and the rest says if it is sampled.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Study {
    /// The game's full name.
    pub game: String,
    /// The rules in a sentence.
    pub rules: String,
    /// Where play starts.
    pub position: String,
    /// The side to move there.
    pub to_move: String,
    /// The value for that side.
    pub value: Value,
    /// The plies of a win or a loss with best play, where that is proved.
    pub plies: Option<u32>,
    /// Its final lead with best play, in a game with a score.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub margin: Option<i32>,
    /// Why the value is unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The number of first moves.
    pub first_moves: u32,
    /// Those that are proved to keep the value, best first.
    pub keeping_moves: Vec<String>,
    /// Those whose value is unknown.
    pub unknown_moves: Vec<String>,
    /// The positions that play can reach, unless they are too many to count.
    #[serde(serialize_with = "optional_count")]
    pub positions: Option<u64>,
    /// Roughly how many there are, if so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimated_positions: Option<f64>,
    /// What random play leads to.
    pub random_play: RandomPlay,
    /// Whether the next three come from random games, and not from every position.
    pub is_sampled: bool,
    /// The mean number of moves in a position that has some.
    pub branching: Option<f64>,
    /// The share of those positions in which some move changes the value.
    pub critical_share: Option<f64>,
    /// The mistake that takes longest to punish.
    pub trap: Option<Trap>,
    /// In a sample, the positions that were tried, and those of them whose moves were all decided.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sampled_positions: Option<[u32; 2]>,
    #[serde(skip)]
    sentence: String,
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

impl Study {
    #[doc(hidden)]
    pub fn new(solution: &Solution) -> Self {
        let named = |value| {
            Vec::from_iter(
                solution.moves.iter().filter(|it| it.value == value).map(|it| it.name.clone()),
            )
        };
        Self {
            game: solution.game.clone(),
            rules: solution.rules.clone(),
            position: solution.position.clone(),
            to_move: solution.to_move.clone(),
            value: solution.value,
            plies: solution.plies,
            margin: solution.margin,
            reason: solution.reason.clone().filter(|_| solution.value == Value::Unknown),
            first_moves: solution.moves.len() as u32,
            keeping_moves: if solution.value == Value::Unknown {
                Vec::new()
            } else {
                named(solution.value)
            },
            unknown_moves: named(Value::Unknown),
            positions: None,
            estimated_positions: solution.estimated_positions,
            random_play: RandomPlay::default(),
            is_sampled: false,
            branching: None,
            critical_share: None,
            trap: None,
            sampled_positions: None,
            sentence: [solution.sentence()]
                .into_iter()
                .chain(solution.margin_sentence())
                .collect::<Vec<_>>()
                .join(" "),
        }
    }

    /// Each figure with its label. One that is an estimate has `~` before it.
    fn figures(&self) -> Vec<(&'static str, String)> {
        let about =
            |is_estimate: bool, text: String| if is_estimate { format!("~{text}") } else { text };
        let (play, unknown) = (&self.random_play, || Value::Unknown.to_string());
        let random = |text| about(play.sampled_games.is_some(), text);
        let value =
            self.plies.map_or(self.value.to_string(), |plies| format!("{} in {plies}", self.value));
        let more = if self.unknown_moves.is_empty() { "" } else { "at least " };
        let keeping = match self.value {
            Value::Unknown => unknown(),
            _ if self.first_moves == 0 => String::new(),
            Value::Loss => "all lose".to_owned(),
            _ => format!(
                "{more}{} of {}",
                grouped(self.keeping_moves.len()),
                grouped(self.first_moves)
            ),
        };
        let least = if self.is_sampled { "at least " } else { "" };
        let no_trap = if self.is_sampled { "none seen" } else { "none" };
        let unknown = || if self.first_moves == 0 { String::new() } else { unknown() };
        vec![
            ("Value", value),
            ("Margin", self.margin.map(|it| format!("{it:+}")).unwrap_or_default()),
            ("First moves that keep it", keeping),
            (
                "Positions",
                self.positions
                    .map(grouped)
                    .or(self.estimated_positions.map(|it| about(true, rough(it))))
                    .unwrap_or_else(unknown),
            ),
            (
                "Moves in a position",
                self.branching
                    .map_or_else(unknown, |it| about(self.is_sampled, significant(it, 3))),
            ),
            (
                "Positions where a move matters",
                self.critical_share.map_or_else(unknown, |it| about(self.is_sampled, percent(it))),
            ),
            (
                "Deepest trap, in plies",
                self.trap.as_ref().map_or(no_trap.to_owned(), |it| format!("{least}{}", it.plies)),
            ),
            ("Random play: first mover wins", random(percent(play.win))),
            ("             draws", random(percent(play.draw))),
            ("             loses", random(percent(play.loss))),
            (
                "             never ends",
                if play.endless > 0.0 { random(percent(play.endless)) } else { String::new() },
            ),
            (
                "             plies",
                play.length.map(|it| random(significant(it, 3))).unwrap_or_default(),
            ),
        ]
    }

    /// Says where the estimates come from, if there are any.
    fn sampling(&self) -> Option<String> {
        let games = self.random_play.sampled_games.map(|it| {
            format!("~ marks an estimate, from {}.", counted(it, "random game", "random games"))
        })?;
        let Some([tried, decided]) = self.sampled_positions else { return Some(games) };
        Some(format!(
            "The game is too large to list. {games} Of {} from those, {} could be solved; they tend to be late ones.",
            counted(tried, "position", "positions"),
            grouped(decided),
        ))
    }
}

/// Writes a column of figures for each study, without the rows that none has.
fn write_figures(
    f: &mut fmt::Formatter<'_>,
    studies: &[Study],
    headings: Option<&[String]>,
) -> fmt::Result {
    let figures = Vec::from_iter(studies.iter().map(Study::figures));
    let row = |at: usize| {
        Vec::from_iter(
            [figures[0][at].0.to_owned()]
                .into_iter()
                .chain(figures.iter().map(|it| it[at].1.clone())),
        )
    };
    let rows = (0..figures.first().map_or(0, Vec::len))
        .map(row)
        .filter(|it| it[1..].iter().any(|it| !it.is_empty()));
    columns(f, 1, headings.map(|it| [&[String::new()], it].concat()).into_iter().chain(rows))
}

fn write_moves(
    f: &mut fmt::Formatter<'_>,
    lead: String,
    moves: &[String],
    most: usize,
) -> fmt::Result {
    let more = (moves.len() > most).then(|| format!("and {} more", grouped(moves.len() - most)));
    fill(
        f,
        lead.split(' ')
            .map(str::to_owned)
            .chain(moves.iter().take(most).map(|it| one_word(it)))
            .chain(more),
    )
}

crate::report!(Study, |it| it.value != Value::Unknown);

impl fmt::Display for Study {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        paragraph(f, &self.sentence)?;
        self.reason.as_ref().map(|it| paragraph(f, &capitalised(&format!("{it}.")))).transpose()?;
        if matches!(self.value, Value::Win | Value::Draw) && !self.keeping_moves.is_empty() {
            write_moves(
                f,
                format!("First moves that keep the {}:", self.value),
                &self.keeping_moves,
                MOST_SHOWN,
            )?;
        }
        writeln!(f)?;
        write_figures(f, std::slice::from_ref(self), None)?;
        if let Some(Trap { line, name, side, before, plies }) = &self.trap {
            let place = if line.is_empty() { "at the start." } else { "after:" };
            let (side, plies) = (capitalised(side), counted(plies, "ply", "plies"));
            writeln!(f)?;
            write_moves(
                f,
                format!(
                    "The trap: {name} turns a {before} for {side} into a loss in {plies}, {place}"
                ),
                line,
                60,
            )?;
        }
        if let Some(note) = self.sampling() {
            writeln!(f)?;
            paragraph(f, &note)?;
        }
        write_rules(f, &self.rules)
    }
}

/// Studies of some variants of a game, side by side.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// What tells each from the others, such as `line=3`.
    pub labels: Vec<String>,
    /// The study of each.
    pub variants: Vec<Study>,
}

impl Comparison {
    #[doc(hidden)]
    pub fn new(labels: Vec<String>, variants: Vec<Study>) -> Self {
        Self { labels, variants }
    }
}

crate::report!(Comparison, |it| it.variants.iter().all(|it| it.value != Value::Unknown));

impl fmt::Display for Comparison {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_figures(f, &self.variants, Some(&self.labels))?;
        for (label, note) in
            self.labels.iter().zip(&self.variants).filter_map(|it| Some((it.0, it.1.sampling()?)))
        {
            writeln!(f)?;
            paragraph(f, &format!("{label}: {note}"))?;
        }
        Ok(())
    }
}
