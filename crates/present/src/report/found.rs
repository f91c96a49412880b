//! Positions that were picked from a table.

use std::fmt::{self, Write};
use std::sync::Arc;

use foregone_core::words::{capitalised, counted, grouped};
use foregone_core::{Error, Names, Outcome};
use serde::Serialize;

use super::soundness::{numbered_line, starts_late};
use super::{MoveValue, Value, write_rules};
use crate::Subject;
use crate::layout::{columns, fill};
use crate::picture::Escaped;

/// A sheet with more diagrams would be of no use on paper.
const MOST_DIAGRAMS: usize = 1000;
const SHEET_STYLE: &str = "\
body { font: 11pt/1.4 Georgia, serif; color: #000; background: #fff; max-width: 180mm; margin: auto }
main { display: grid; grid-template-columns: repeat(2, 76mm); justify-content: space-evenly; gap: 3mm }
figure { margin: 0; break-inside: avoid }
svg { display: block; width: 100%; height: auto }
figcaption { text-align: center }
section { break-before: page }
li { margin-bottom: 2mm; break-inside: avoid }
ol { padding-left: 18mm }
li::marker { content: \"No. \" counter(list-item) \"\\2003\"; font-weight: bold }
li span { white-space: nowrap }
footer { font-size: 9pt }";

/// One position of a table.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct FoundPosition {
    /// The position.
    pub position: String,
    /// The side to move.
    pub to_move: String,
    /// Its value for that side.
    pub value: Value,
    /// The length of a win or a loss.
    pub plies: Option<u32>,
    /// A best move, unless the game is over.
    pub key: Option<String>,
    /// The number of legal moves.
    pub legal_moves: u32,
    /// How many of them keep the value.
    pub good_moves: u32,
    /// Best play, if solutions were asked for. A puzzle's ends with its last only move.
    pub line: Vec<String>,
    #[serde(skip)]
    subject: Arc<dyn Subject>,
}

/// Positions of one material, one for each class of symmetric ones.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct PositionList {
    /// The full name of the game.
    pub game: String,
    /// Its rules in a sentence.
    pub rules: String,
    /// The table's name.
    pub material: String,
    /// The positions.
    pub positions: Vec<FoundPosition>,
    /// Whether they are all that match.
    pub is_complete: bool,
    /// Why the scan stopped early, if it met a limit of time or memory.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The positions as PDN or PGN, each with its solution, or else its key.
    #[serde(skip)]
    pub records: String,
}

impl FoundPosition {
    #[doc(hidden)]
    pub fn new(
        subject: Arc<dyn Subject>,
        outcome: Outcome,
        (key, line): (Option<String>, Vec<String>),
        [legal_moves, good_moves]: [u32; 2],
    ) -> Self {
        let [_, _, position, to_move] = subject.heading();
        let (value, plies) = (Value::of(outcome), outcome.plies());
        Self { position, to_move, value, plies, key, legal_moves, good_moves, line, subject }
    }

    /// Its line, or else its key.
    #[doc(hidden)]
    pub fn solution(&self) -> &[String] {
        if self.line.is_empty() { self.key.as_slice() } else { &self.line }
    }

    fn worth(&self) -> String {
        let worth = MoveValue::new(String::new(), foregone_core::Bounds::UNKNOWN);
        MoveValue { value: self.value, plies: self.plies, ..worth }.worth()
    }

    fn task(&self) -> String {
        let side = capitalised(&self.to_move);
        match self.value == Value::Win || self.good_moves < self.legal_moves {
            true => format!("{side} to play and {}", self.value),
            false => format!("{side} to play: a {}", self.value),
        }
    }
}

impl PositionList {
    #[doc(hidden)]
    pub fn new(names: &Names, material: String, positions: Vec<FoundPosition>) -> Self {
        Self {
            game: names.full.clone(),
            rules: names.rules.clone(),
            material,
            positions,
            is_complete: false,
            reason: None,
            records: String::new(),
        }
    }

    /// An HTML page of up to 1,000 diagrams to print, with the solutions at the end. It has no
    /// script and loads nothing.
    pub fn sheet(&self) -> Result<String, Error> {
        if self.positions.len() > MOST_DIAGRAMS {
            let cause = format!("a sheet cannot have {} diagrams", grouped(self.positions.len()));
            return Err(Error::input(cause, "set a limit of 1,000 or fewer"));
        }
        let (mut figures, mut solutions) = (String::new(), String::new());
        for (found, number) in self.positions.iter().zip(1..) {
            let (picture, task) = (found.subject.picture(None)?, found.task());
            let caption = format!("<figcaption><b>{number}.</b> {}</figcaption>", Escaped(&task));
            let _ = writeln!(figures, "<figure>{}{caption}</figure>", picture.svg());
            let moves = numbered_line(found.solution(), starts_late(&*found.subject))
                .map(|it| format!("<span>{}</span> ", Escaped(&it)));
            let unit = found.plies.map_or("", |it| if it == 1 { " ply" } else { " plies" });
            let _ = writeln!(
                solutions,
                "<li>{}<i>({}{unit})</i></li>",
                String::from_iter(moves),
                found.worth()
            );
        }
        let (title, rules) = (Escaped(&self.material), Escaped(&self.rules));
        Ok(format!(
            "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<title>{title}</title>\n\
             <style>\n{SHEET_STYLE}\n</style>\n<h1>{title}</h1>\n<main>\n{figures}</main>\n\
             <section>\n<h2>Solutions</h2>\n<ol>\n{solutions}</ol>\n<footer>{rules}</footer>\n</section>\n</html>\n"
        ))
    }
}

crate::report!(PositionList, |it| it.reason.is_none());

impl fmt::Display for PositionList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.positions.iter().any(|it| !it.line.is_empty()) {
            for found in &self.positions {
                writeln!(f, "{}  {}", found.position, found.worth())?;
                fill(f, numbered_line(&found.line, starts_late(&*found.subject)))?;
                writeln!(f)?;
            }
        } else if !self.positions.is_empty() {
            let heading = ["Position", "Value, in plies", "Best move", "Moves that keep it"];
            let row = |it: &FoundPosition| {
                let share = format!("{} of {}", it.good_moves, it.legal_moves);
                vec![it.position.clone(), it.worth(), it.key.clone().unwrap_or_default(), share]
            };
            let heading = heading.map(str::to_owned).to_vec();
            columns(f, 4, [heading].into_iter().chain(self.positions.iter().map(row)))?;
            writeln!(f)?;
        }
        let (found, material) =
            (counted(self.positions.len(), "position", "positions"), &self.material);
        match (&self.reason, self.is_complete) {
            (Some(reason), _) => writeln!(f, "Found {found} of {material}, and then {reason}."),
            (None, true) if self.positions.is_empty() => {
                writeln!(f, "No position of {material} matches.")
            }
            (None, true) => {
                writeln!(f, "Found {found} of {material}. Up to symmetry there are no more.")
            }
            (None, false) => {
                writeln!(f, "Found {found} of {material}. A higher limit may give more.")
            }
        }?;
        write_rules(f, &self.rules)
    }
}
