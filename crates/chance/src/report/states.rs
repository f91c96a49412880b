//! A value for every state of a chain.

use std::fmt;

use foregone_core::excerpt;
use foregone_present::Picture;
use foregone_present::layout::{columns, paragraph};
use foregone_present::report::{Quantity, write_rules};
use serde::Serialize;

use crate::Chain;

/// What is known of one state. Only what was asked for is there.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct StateValues {
    /// The state's name.
    pub state: String,
    /// The chance of arrival from it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub probability: Option<Quantity>,
    /// The mean steps from it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean: Option<Quantity>,
    /// The mean steps of the walks from it that arrive, if any does.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mean_given_arrival: Option<Quantity>,
    /// Its share of the long run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub share: Option<Quantity>,
    #[serde(skip)]
    pub(crate) number: u32,
}

impl StateValues {
    pub(crate) fn blank(number: u32, state: String) -> Self {
        Self { state, probability: None, mean: None, mean_given_arrival: None, share: None, number }
    }
}

/// A field's name in JSON and CSV, its heading in text, and the field.
type Column = (&'static str, &'static str, fn(&StateValues) -> Option<&Quantity>);

const COLUMNS: [Column; 4] = [
    ("probability", "Chance of arrival", |row| row.probability.as_ref()),
    ("mean", "Mean", |row| row.mean.as_ref()),
    ("mean_given_arrival", "Mean given arrival", |row| row.mean_given_arrival.as_ref()),
    ("share", "Share", |row| row.share.as_ref()),
];

/// An answer for every state at once.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct StateTable {
    /// The chain's full name.
    pub game: String,
    /// The walk's rules in words.
    pub rules: String,
    /// What the table shows.
    pub title: String,
    /// The states in their own order, without blocked squares.
    pub states: Vec<StateValues>,
    /// Why the table is empty, if it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// What was assumed or repaired.
    pub notices: Vec<String>,
    #[serde(skip)]
    pub(crate) source: Chain,
    #[serde(skip)]
    pub(crate) targets: Vec<u32>,
}

/// A cell that a spreadsheet will keep as text, and never run as a formula.
fn csv_text(text: &str) -> String {
    let is_formula =
        text.trim_start().starts_with(['=', '+', '-', '@']) && text.parse::<f64>().is_err();
    let text = format!("{}{text}", if is_formula { "'" } else { "" });
    if text.contains([',', ';', '"', '\n', '\t']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    }
}

impl StateTable {
    fn columns(&self) -> impl Iterator<Item = Column> {
        COLUMNS.into_iter().filter(|column| self.states.iter().any(|row| column.2(row).is_some()))
    }

    /// The table as CSV. Each value has four columns: a float, `_exact`, `_low` and `_high`.
    pub fn to_csv(&self) -> String {
        let (shown, mut text): (Vec<_>, _) = (self.columns().collect(), "state".to_owned());
        text.extend(
            shown.iter().map(|(name, ..)| format!(",{name},{name}_exact,{name}_low,{name}_high")),
        );
        for row in &self.states {
            text.extend(["\n".to_owned(), csv_text(&row.state)]);
            text.extend(shown.iter().map(|column| match column.2(row) {
                None => ",,,,".to_owned(),
                Some(Quantity { exact, approx, low, high, .. }) => {
                    let [approx, low, high] =
                        [approx, low, high].map(|float| float.unwrap_or(f64::INFINITY));
                    format!(",{approx:?},{},{low:?},{high:?}", exact.as_deref().unwrap_or_default())
                }
            }));
        }
        text + "\n"
    }

    /// A heat map of the shares or the means, or of the chances where arrival is in doubt.
    pub fn picture(&self) -> Picture {
        crate::heat_map::draw(self)
    }
}

foregone_present::report!(StateTable, |it| it.reason.is_none(); notices: notices);

impl fmt::Display for StateTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(reason) = &self.reason {
            return paragraph(f, &format!("{} is unknown: {reason}.", self.title));
        }
        // Where arrival is always sure, two of the columns say nothing.
        let is_sure =
            self.states.iter().all(|row| row.mean.as_ref().is_some_and(|it| it.approx.is_some()));
        let shown: Vec<_> =
            self.columns().filter(|column| !is_sure || column.0 == "mean").collect();
        let fraction = |quantity: &Quantity| {
            quantity.exact.clone().filter(|exact| exact.contains('/') && exact.len() < 24)
        };
        let cell = |quantity: &Quantity| {
            quantity.figure() + &fraction(quantity).map(|it| format!(" = {it}")).unwrap_or_default()
        };
        let row = |row: &StateValues| {
            let cells = shown.iter().map(|column| column.2(row).map(cell).unwrap_or_default());
            [excerpt(&row.state)].into_iter().chain(cells).collect()
        };
        let headings = ["State"].into_iter().chain(shown.iter().map(|it| it.1)).map(str::to_owned);
        writeln!(f, "{}\n", self.title)?;
        let rows = [headings.collect()].into_iter().chain(self.states.iter().map(row));
        columns(f, 1 + shown.len(), rows)?;
        if !self.targets.is_empty() {
            writeln!(f, "\nFrom a target, the values are those of getting to one again.")?;
        }
        write_rules(f, &self.rules)
    }
}
