//! A number that is exact, infinite, or between proved bounds.

use std::fmt;

use foregone_core::words::{grouped, significant};
use foregone_core::{Message, Remedy, Wording};
use foregone_markov::Bounds;
use serde::Serialize;

/// A longer fraction is left out of text, unless it was asked for.
const MOST_SHOWN: usize = 44;

/// A chance, a mean or a variance. The truth always lies between `low` and `high`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Quantity {
    /// A reduced fraction, a whole number or `inf`. None where only bounds were found.
    pub exact: Option<String>,
    /// The nearest float. Like the bounds, it is None for `inf`.
    pub approx: Option<f64>,
    /// A bound from below.
    pub low: Option<f64>,
    /// A bound from above.
    pub high: Option<f64>,
}

/// How a report prints long fractions.
#[derive(Clone, Copy, Debug)]
pub struct Fractions {
    /// Whether it prints all their digits.
    pub in_full: bool,
    /// If not, how it says to ask for them.
    pub wording: Wording,
}

impl Fractions {
    /// A label, a figure, and its fraction or bounds.
    pub fn row(self, label: &str, quantity: &Quantity) -> Vec<String> {
        vec![label.to_owned(), quantity.figure(), quantity.detail(self)]
    }
}

impl Quantity {
    #[doc(hidden)]
    pub fn of(bounds: &Bounds) -> Self {
        let [low, high] = bounds.floats().map(Some);
        Self {
            exact: bounds.exact().map(ToString::to_string),
            approx: Some(bounds.approx()),
            low,
            high,
        }
    }

    #[doc(hidden)]
    pub fn or_infinite(bounds: Option<&Bounds>) -> Self {
        bounds.map_or(
            Self { exact: Some("inf".to_owned()), approx: None, low: None, high: None },
            Self::of,
        )
    }

    /// The number alone, to ten digits or to as many as are proved.
    #[doc(hidden)]
    pub fn figure(&self) -> String {
        match (&self.exact, self.approx, self.low.zip(self.high)) {
            (_, None, _) => "infinite".to_owned(),
            (Some(exact), ..) if !exact.contains('/') && exact.len() <= 21 => grouped(exact),
            (Some(exact), Some(approx), _) if !approx.is_normal() => from_digits(exact),
            (None, Some(approx), Some((low, high))) if high - low > 1e-10 * approx => {
                significant(approx, (approx / (high - low)).log10().clamp(1.0, 10.0) as usize)
            }
            (_, Some(approx), _) => significant(approx, 10),
        }
    }

    /// What more is known than the figure: the fraction, or the bounds.
    #[doc(hidden)]
    pub fn detail(&self, Fractions { in_full, wording }: Fractions) -> String {
        match (self.exact.as_deref(), self.low.zip(self.high)) {
            (Some(exact), Some(_)) if exact.len() > MOST_SHOWN && !in_full => {
                let digits = grouped(exact.bytes().filter(u8::is_ascii_digit).count());
                Message::from(format!("exact, in {digits} digits"))
                    .and(" that {} shows", Remedy::Exact)
                    .worded(wording)
            }
            (Some(exact), Some(_)) if exact.contains('/') || exact.len() > 21 => {
                format!("= {exact}")
            }
            (None, Some((low, high))) => format!("between {low:?} and {high:?}"),
            _ => String::new(),
        }
    }
}

/// A fraction that is beyond the range of floats, from its leading digits.
fn from_digits(fraction: &str) -> String {
    let (above, below) = fraction.split_once('/').unwrap_or((fraction, "1"));
    let leading =
        |digits: &str| format!("0.{}", &digits[..digits.len().min(17)]).parse().unwrap_or(1.0_f64);
    let text = format!("{:.9e}", leading(above) / leading(below));
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    format!(
        "{digits}e{}",
        exponent.parse::<i64>().unwrap_or(0) + above.len() as i64 - below.len() as i64
    )
}

impl fmt::Display for Quantity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(
            format!(
                "{} {}",
                self.figure(),
                self.detail(Fractions { in_full: false, wording: |_| None })
            )
            .trim_end(),
        )
    }
}
