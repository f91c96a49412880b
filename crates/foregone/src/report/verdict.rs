//! Whether a proof holds.

use std::fmt;

use serde::Serialize;

use super::{Report, Value, count, json, write_rules};
use crate::words::{capitalised, counted, paragraph};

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
}

impl Report for Verdict {
    fn to_json(&self) -> String {
        json(self)
    }

    fn is_decided(&self) -> bool {
        self.valid.is_some()
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reason = self.reason.as_deref().unwrap_or_default();
        let answer = match self.valid {
            Some(true) => format!(
                "The proof holds: the position is a {} for {}, who is to move. Every defence was tried, in {}.",
                self.value,
                capitalised(&self.to_move),
                counted(self.positions, "position", "positions"),
            ),
            Some(false) => format!("The proof is not valid: {reason}."),
            None => format!("The proof was not fully checked: {reason}."),
        };
        paragraph(f, &answer)?;
        if self.valid == Some(true) && !self.tables.is_empty() {
            let trust = if self.deep {
                "which were rechecked with all below them"
            } else {
                "which --deep would recheck"
            };
            writeln!(f)?;
            paragraph(
                f,
                &format!(
                    "It relies on {}, {trust}: {}",
                    counted(self.tables.len(), "table", "tables"),
                    self.tables.join(" ")
                ),
            )?;
        }
        for shortcut in &self.shortcuts {
            writeln!(f)?;
            paragraph(f, shortcut)?;
        }
        write_rules(f, &self.rules)
    }
}
