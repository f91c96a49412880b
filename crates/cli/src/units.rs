//! Reads times, sizes and counts from the command line.

use std::time::Duration;

/// `60s`, `1.5h`, `1h30m`, a plain number of seconds, or `none`.
pub fn time(text: &str) -> Result<Duration, String> {
    let text = text.trim().to_lowercase();
    let parsed = match text.parse::<f64>() {
        _ if matches!(text.as_str(), "none" | "inf" | "unlimited") => Some(Duration::MAX),
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(&text).ok(),
    };
    parsed.ok_or_else(|| "write a time such as 500ms, 60s, 10m or 1.5h, or `none`".to_owned())
}

/// `4GiB`, `500 MB` or `2g`.
pub fn memory(text: &str) -> Result<u64, String> {
    /// A bare number below this was surely not meant as bytes.
    const LEAST_BARE: f64 = 1e6;
    let text = text.trim();
    match (text.parse::<f64>(), text.parse::<bytesize::ByteSize>()) {
        (Ok(bare @ 0.0..LEAST_BARE), _) => {
            Err(format!("give a unit, such as {bare}MiB or {bare}GiB"))
        }
        (_, Ok(size)) if !text.starts_with('-') => Ok(size.as_u64()),
        _ => Err("write a size such as 500MiB or 4GiB".to_owned()),
    }
}

/// `1000000`, `1,000,000`, `1_000_000` or `1e6`.
pub(crate) fn count(text: &str) -> Result<u64, String> {
    let is_grouped = text.split([',', '_']).skip(1).all(|group| group.len() == 3);
    let digits = text.trim().replace([',', '_'], "");
    let from_float = || {
        digits
            .parse::<f64>()
            .ok()
            .filter(|it| it.fract() == 0.0 && (0.0..1e18).contains(it))
            .map(|it| it as u64)
    };
    let count = digits.parse().ok().or_else(from_float).filter(|_| is_grouped);
    count.ok_or_else(|| "write a whole number such as 1000 or 1e6".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_are_read_in_any_usual_form() {
        for text in ["90", "90s", "1.5m", "1m 30s", " 90 S", "90000ms", "1.5 min"] {
            assert_eq!(time(text), Ok(Duration::from_secs(90)), "{text}");
        }
        assert_eq!(time("None"), Ok(Duration::MAX));
        for text in ["", "-1", "nan", "soon", "1,5m"] {
            assert!(time(text).is_err(), "{text}");
        }
    }

    #[test]
    fn counts_may_be_grouped_or_have_an_exponent() {
        assert_eq!(["1500", "1,500", "1_500", "1.5e3"].map(count), [const { Ok(1500) }; 4]);
        assert!(["1,5", "1.5", "-1", "1e30", "many"].map(count).iter().all(Result::is_err));
    }

    #[test]
    fn sizes_need_a_unit_unless_they_are_plainly_bytes() {
        assert_eq!(
            ["4GiB", "4 gib", "4096MiB", "4294967296"].map(memory),
            [const { Ok(4 << 30) }; 4]
        );
        assert_eq!(memory("1.5GB"), Ok(1_500_000_000));
        for text in ["4", "-4GiB", "-5000000", "nan", "lots", "4,5GB"] {
            assert!(memory(text).is_err(), "{text}");
        }
    }
}
