//! Numbers, sizes and lists as a person would write them.

use std::fmt::Display;

/// A whole number with commas between its thousands.
pub fn grouped(number: impl Display) -> String {
    let digits = number.to_string();
    let mut text = String::new();
    for (at, digit) in digits.char_indices() {
        text.extend((at > 0 && (digits.len() - at).is_multiple_of(3)).then_some(','));
        text.push(digit);
    }
    text
}

/// `1 ply` or `2 plies`.
pub fn counted(number: impl Display, one: &str, many: &str) -> String {
    let number = grouped(number);
    format!("{number} {}", if number == "1" { one } else { many })
}

/// A figure to about two digits.
pub fn rough(number: f64) -> String {
    match number {
        ..9.95 => format!("{number:.1}").trim_end_matches(".0").to_owned(),
        ..1e6 => grouped(number.round()),
        ..1e300 => format!("{number:.1e}"),
        _ => "over 1e300".to_owned(),
    }
}

/// A figure to so many digits, without zeros at the end of its decimals.
pub fn significant(number: f64, digits: usize) -> String {
    let scientific = format!("{number:.*e}", digits - 1);
    let Some((mantissa, exponent)) = scientific.split_once('e') else { return scientific };
    let tidy = |text: &str| {
        if text.contains('.') { text.trim_end_matches('0').trim_end_matches('.') } else { text }
            .to_owned()
    };
    match exponent.parse::<isize>() {
        Ok(exponent @ -5..10) => {
            let number = scientific.parse().unwrap_or(number);
            let text =
                tidy(&format!("{number:.*}", (digits as isize - 1 - exponent).max(0) as usize));
            let (whole, part) = text.split_at(text.find('.').unwrap_or(text.len()));
            grouped(whole) + part
        }
        _ => format!("{}e{exponent}", tidy(mantissa)),
    }
}

/// `a`, `a or b`, or the first of many.
pub fn alternatives(names: &[String]) -> String {
    const MOST_NAMED: usize = 6;
    let mut shown: Vec<_> =
        names.iter().take(MOST_NAMED).map(|name| crate::excerpt(name)).collect();
    shown.extend(
        (names.len() > MOST_NAMED).then(|| counted(names.len() - MOST_NAMED, "other", "others")),
    );
    shown.join(" or ")
}

fn in_units(mut number: f64, units: &[(&str, f64)], last: &str) -> String {
    for (unit, per_next) in units {
        // A figure reads better in the next unit only once it is well past one.
        if number < per_next * if *per_next < 1000.0 { 1.5 } else { 1.0 } {
            return format!("{} {unit}", rough(number));
        }
        number /= per_next;
    }
    format!("{} {last}", rough(number))
}

/// A time.
pub fn duration(seconds: f64) -> String {
    let units = [("ms", 1000.0), ("s", 60.0), ("min", 60.0), ("hours", 24.0), ("days", 365.25)];
    in_units(seconds * 1000.0, &units, "years")
}

/// A size on disk.
pub fn disk(bytes: f64) -> String {
    in_units(bytes, &["B", "kB", "MB", "GB", "TB"].map(|unit| (unit, 1000.0)), "PB")
}

/// A size in memory.
pub fn memory(bytes: f64) -> String {
    in_units(bytes, &["B", "KiB", "MiB", "GiB", "TiB"].map(|unit| (unit, 1024.0)), "PiB")
}

/// One argument of a command, which a POSIX shell will pass on unchanged.
pub fn quoted(argument: &str) -> String {
    let is_plain = |it: char| it.is_ascii_alphanumeric() || "_-./:,=".contains(it);
    match !argument.is_empty() && argument.chars().all(is_plain) {
        true => argument.to_owned(),
        false => format!("'{}'", argument.replace('\'', r"'\''")),
    }
}

/// The text with a capital first.
pub fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn figures_are_rounded_and_given_a_unit() {
        assert_eq!([grouped(999), grouped(1_234_567)], ["999", "1,234,567"]);
        assert_eq!(
            [0.04, 75.0, 600.0, 1e10].map(duration),
            ["40 ms", "75 s", "10 min", "317 years"]
        );
        assert_eq!([disk(55.4e6), memory(1.5 * f64::from(1 << 30))], ["55 MB", "1.5 GiB"]);
        let figures =
            [0.012_345_6, 2.0, 123_456.0, 4.319_147e13].map(|number| significant(number, 4));
        assert_eq!(figures, ["0.01235", "2", "123,500", "4.319e13"]);
        assert_eq!(disk(f64::INFINITY), "over 1e300 PB");
    }

    #[test]
    fn a_quoted_argument_stays_text() {
        assert_eq!(quoted("W:WK1,2:B3"), "W:WK1,2:B3");
        assert_eq!(quoted("it's $(here)"), r"'it'\''s $(here)'");
    }
}
