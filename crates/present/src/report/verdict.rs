//! Whether a proof holds.

use std::fmt;

use foregone_core::words::{capitalised, counted};
use foregone_core::{Message, Remedy, Wording};
use foregone_engine::Checked;
use serde::Serialize;

use super::{Value, count, write_rules};
use crate::Subject;
use crate::layout::paragraph;

/// A large proof has hundreds of tables, whose names would push the verdict off the screen.
const MOST_NAMED: usize = 20;

/// The result of checking a proof.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The game's full name.
    pub game: String,
    /// The rules in a sentence.
    pub rules: String,
    /// The side to move.
    pub to_move: String,
    /// Whether the proof holds. None if the check was stopped.
    pub valid: Option<bool>,
    /// The value that it proves, which is unknown unless it holds.
    pub value: Value,
    /// The positions that were checked one by one.
    #[serde(serialize_with = "count")]
    pub positions: u64,
    /// Each argument that stood in for trying every line, in a sentence.
    pub shortcuts: Vec<String>,
    /// The tables at which its lines end.
    pub tables: Vec<String>,
    /// Whether those were rechecked too.
    pub deep: bool,
    /// The flaw, or why the check was stopped.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip)]
    wording: Wording,
}

impl Verdict {
    #[doc(hidden)]
    pub fn new(subject: &dyn Subject, checked: Checked, deep: bool, wording: Wording) -> Self {
        let ([game, rules, _, to_move], Checked { valid, value, positions, mills, tables, reason }) =
            (subject.heading(), checked);
        let shortcut = (mills > 0).then(|| {
format!(
                    "In {}, the loser owes a capture in each row of a mill, in any order. The rows were \
                     checked to be equal and out of each other's reach, so three stood for all. The \
                     winner's play was checked in each of their eight states.",
counted(mills, "line", "lines"))
});
        let (value, shortcuts) =
            (value.map_or(Value::Unknown, Value::of), shortcut.into_iter().collect());
        Self {
            game,
            rules,
            to_move,
            valid,
            value,
            positions,
            shortcuts,
            tables,
            deep,
            reason,
            wording,
        }
    }
}

crate::report!(Verdict, |it| it.valid.is_some());

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reason = self.reason.as_deref().unwrap_or_default();
        let answer = match self.valid {
            Some(true) => format!(
                "The proof holds: the position is a {} for {}, who is to move.{}",
                self.value,
                capitalised(&self.to_move),
                match self.positions {
                    0 => String::new(),
                    count => format!(
                        " Every defence was tried, in {}.",
                        counted(count, "position", "positions")
                    ),
                },
            ),
            Some(false) => format!("The proof is not valid: {reason}."),
            None => format!("The proof was not fully checked: {reason}."),
        };
        paragraph(f, &answer)?;
        if self.valid == Some(true) && !self.tables.is_empty() {
            let trust = if self.deep {
                ", which were rechecked with all below them".to_owned()
            } else {
                Message::advice(", which {} would recheck", Remedy::Deep).worded(self.wording)
            };
            let names = match &self.tables[..] {
                [first, .., last] if self.tables.len() > MOST_NAMED => {
                    format!("from {first} to {last}")
                }
                all => all.join(" "),
            };
            let tables = counted(self.tables.len(), "table", "tables");
            writeln!(f)?;
            paragraph(f, &format!("It relies on {tables}{trust}: {names}"))?;
        }
        for shortcut in &self.shortcuts {
            writeln!(f)?;
            paragraph(f, shortcut)?;
        }
        write_rules(f, &self.rules)
    }
}
