//! Lists of names, any of which may hold a space or a comma.

use std::cell::Cell;

use foregone_formats::Span;

/// The names in a list. One with a space needs quotes, or commas between all.
pub(crate) fn split<'a>(text: Span<'a>, is_name: impl Fn(Span) -> bool) -> Vec<Span<'a>> {
    let split = |text: Span<'a>, is_gap: fn(char) -> bool| {
        if is_name(text.trim()) {
            return vec![text.trim()];
        }
        let is_quoted = Cell::new(false);
        let parts = text.split_by(move |it| {
            is_quoted.set(is_quoted.get() ^ (it == '"'));
            !is_quoted.get() && is_gap(it)
        });
        parts.map(Span::trim).filter(|part| !part.text.is_empty()).collect()
    };
    let parts = split(text, |it| ",;\n".contains(it)).into_iter();
    let is_arrow = |word: &Span| ["->", "→"].contains(&word.text) && !is_name(*word);
    parts.flat_map(|part| split(part, char::is_whitespace)).filter(|it| !is_arrow(it)).collect()
}

/// A list that [`split`] reads back.
pub(crate) fn join(names: impl Iterator<Item = String>) -> String {
    let quoted = |name: String| match name.contains([',', ';', '\n', '"']) {
        true => format!("\"{}\"", name.replace('"', "\"\"")),
        false => name,
    };
    names.map(quoted).collect::<Vec<_>>().join(", ")
}

/// The fix for a wrong name.
pub(crate) fn choose_from(mut names: impl Iterator<Item = impl AsRef<str>>) -> String {
    let shown: Vec<_> =
        names.by_ref().take(12).map(|it| foregone_core::excerpt(it.as_ref())).collect();
    format!("choose from: {}{}", shown.join(", "), names.next().map_or("", |_| ", ..."))
}
