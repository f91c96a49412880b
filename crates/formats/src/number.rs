//! Numbers as exact fractions: `0.25`, `,25`, `1/4`, `25%`, `2.5E-1`.

use dashu_base::{BitTest, UnsignedAbs};
use dashu_int::UBig;
use dashu_ratio::RBig;
use foregone_core::{InputError, Message, Remedy, excerpt};

use crate::Span;

/// The most characters in a number, and the greatest size of its exponent.
const MOST_DIGITS: usize = 5000;

/// The number that some text spells, if it spells one.
pub fn parse(text: &str) -> Option<RBig> {
    let text = Some(text.trim().trim_start_matches(['=', '\'']))
        .filter(|text| text.len() <= MOST_DIGITS)?;
    let (text, sign) =
        text.strip_prefix(['-', '−']).map_or((text.trim_start_matches('+'), 1), |rest| (rest, -1));
    let (text, unit) = text.strip_suffix('%').map_or((text, 1_u8), |rest| (rest.trim_end(), 100));
    let (above, below) = match text {
        "½" => ("1", "2"),
        "⅓" => ("1", "3"),
        "⅔" => ("2", "3"),
        "¼" => ("1", "4"),
        "¾" => ("3", "4"),
        // Julia writes `1//2`.
        _ => text.split_once("//").or(text.split_once(['/', '⁄'])).unwrap_or((text, "1")),
    };
    let ((a, b), (c, d)) = (decimal(above.trim())?, decimal(below.trim())?);
    (!c.is_zero()).then(|| RBig::from_parts(sign * dashu_int::IBig::from(a * d), b * c * unit))
}

/// A numerator and a denominator.
fn decimal(text: &str) -> Option<(UBig, UBig)> {
    // Mathematica writes 1e-5 as `1.*^-5`, and may give a precision after a backquote.
    let (digits, exponent) =
        text.split_once(['e', 'E']).or_else(|| text.split_once("*^")).unwrap_or((text, "0"));
    let (digits, precision) = digits.split_once('`').unwrap_or((digits, ""));
    let (whole, part) = digits.split_once(['.', ',']).unwrap_or((digits, ""));
    let exponent: isize = exponent
        .replace('−', "-")
        .parse()
        .ok()
        .filter(|it: &isize| it.unsigned_abs() <= MOST_DIGITS)?;
    if whole.len() + part.len() == 0
        || !precision.bytes().all(|it| it.is_ascii_digit() || b".`".contains(&it))
        || !whole.bytes().chain(part.bytes()).all(|it| it.is_ascii_digit())
    {
        return None;
    }
    let part = part.trim_end_matches('0');
    let number: UBig = ["0", whole, part].concat().parse().ok()?;
    let shift = exponent - part.len() as isize;
    let power = UBig::from(10_u8).pow(shift.unsigned_abs());
    Some(if shift < 0 { (number, power) } else { (number * power, UBig::ONE) })
}

/// Whether a cell holds a number.
pub fn is_number(cell: Span) -> bool {
    let text = cell.unquoted();
    let is_whole = !text.is_empty() && text.bytes().all(|it| it.is_ascii_digit());
    is_whole || (text.contains(|it: char| it.is_numeric()) && parse(&text).is_some())
}

/// Whether a cell says that its number is not known, as R, pandas or a spreadsheet would.
pub fn is_missing(cell: Span) -> bool {
    let text = cell.unquoted();
    let marks = ["na", "nan", "n/a", "<na>", "null", "none", "missing", "inf", "?"];
    marks.iter().any(|it| it.eq_ignore_ascii_case(&text))
        || (text.starts_with('#') && text.ends_with(['!', '?', 'A']))
}

pub(crate) fn heap_bytes(number: &RBig) -> usize {
    (number.numerator().bit_len() + number.denominator().bit_len()) / 8
}

/// Whether a cell is empty, or has the dash or dot that stands for zero in a printed table.
pub fn is_blank(cell: Span) -> bool {
    matches!(&*cell.unquoted(), "" | "-" | "–" | "—" | "." | "⋅")
}

/// The chance or weight in a cell. A blank is zero.
pub fn weight(cell: Span) -> Result<RBig, InputError> {
    const MONTHS: [&str; 12] =
        ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
    if is_blank(cell) {
        return Ok(RBig::ZERO);
    }
    let text = cell.unquoted();
    let Some(number) = parse(&text) else {
        let lower = text.to_lowercase();
        let is_date = text.contains(char::is_numeric)
            && (MONTHS.iter().any(|it| lower.contains(it))
                || text.matches(['/', '-']).count() == 2);
        let fix = match is_date {
            true => {
                "a spreadsheet may have turned a fraction into a date: type it as =1/3, or as a decimal"
            }
            false if is_missing(cell) => "give the number, or 0 if the step is never taken",
            false => "write it like 0.25, 1/4 or 25%, or leave it blank for 0",
        };
        return Err(cell.error(format!("`{}` is not a number", excerpt(&text)), fix));
    };
    if number < RBig::ZERO {
        let fix = Message::from("chances and weights cannot be negative").and("; if these are the rates of a chain in continuous time, blank the diagonal and use {} for its jumps", Remedy::Weights);
        return Err(cell.error(format!("`{}` is negative", excerpt(&text)), fix));
    }
    Ok(number)
}

/// Whether a comma in a number may as well part thousands as mark decimals, as in `1,500`.
pub fn has_doubtful_comma(cell: Span) -> bool {
    let is_digits = |part: &str| part.bytes().all(|it| it.is_ascii_digit());
    cell.unquoted().split_once(',').is_some_and(|(whole, part)| {
        (1..=3).contains(&whole.len())
            && !whole.starts_with('0')
            && part.len() == 3
            && is_digits(whole)
            && is_digits(part)
    })
}

/// A decimal if that ends, and otherwise a fraction.
pub fn write(number: &RBig) -> String {
    let places = number.denominator().bit_len();
    let scaled = number * UBig::from(10_u8).pow(places);
    if !scaled.is_int() {
        return number.to_string();
    }
    let digits =
        format!("{:0>width$}", scaled.numerator().unsigned_abs().to_string(), width = places + 1);
    let (whole, part) = digits.split_at(digits.len() - places);
    let sign = if *number < RBig::ZERO { "-" } else { "" };
    format!("{sign}{whole}.{}", part.trim_end_matches('0')).trim_end_matches('.').to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_gives_the_same_fraction() {
        for text in [
            "0.25",
            ".25",
            "0,25",
            "1/4",
            " 1 / 4",
            "25%",
            "25,0 %",
            "2.5E-1",
            "+2500e-4",
            "=1/4",
            "¼",
            "0.5/2",
            "1//4",
            "0.25`",
            "2.5*^-1",
            "2.5`15.95*^-1",
        ] {
            assert_eq!(parse(text).map(|it| write(&it)).as_deref(), Some("0.25"), "{text}");
        }
        for text in [
            "", ".", "1/0", "nan", "1.2.3", "1,000.5", "1e99999", "e5", "1 1/2", "--1", "1_0",
            "1`x", "1*^",
        ] {
            assert_eq!(parse(text), None, "{text}");
        }
        assert_eq!(
            ["100", "0", "-1/8", "2/6"].map(|it| write(&parse(it).unwrap())),
            ["100", "0", "-0.125", "1/3"]
        );
    }
}
