//! What surrounds the moves in PGN: tags, comments and variations.

use foregone_core::{InputError, excerpt};
use foregone_formats::Span;

/// Each tag of some name, without its closing bracket.
pub(super) fn tags<'a>(text: Span<'a>, name: &str) -> impl Iterator<Item = Span<'a>> {
    let opening = format!("[{name} ");
    text.split(']').filter_map(move |part| Some(part.skip(part.text.find(&opening)?)))
}

/// Refuses the name of a game other than chess.
pub(super) fn check_variant(name: &str, place: Span) -> Result<(), InputError> {
    let plain = name.to_lowercase().replace(|it: char| !it.is_alphanumeric(), "");
    if ["", "standard", "normal", "chess", "fromposition", "classical", "orthodox"]
        .contains(&&*plain)
    {
        return Ok(());
    }
    let cause =
        format!("the variant `{}` is not one that foregone plays", excerpt(&name.to_lowercase()));
    Err(place.error(cause, "give the FEN alone to solve it by the rules of chess"))
}

/// Refuses a game whose tags name a variant.
pub(super) fn check_tags(text: Span) -> Result<(), InputError> {
    tags(text, "Variant").try_for_each(|tag| {
        let name =
            tag.skip("[Variant ".len()).trim_by(|it| it.is_whitespace() || "\"“”".contains(it));
        check_variant(name.text, name)
    })
}

/// Whether a text starts with a tag, after any lines that `%` hides.
pub(super) fn has_tags(text: Span) -> bool {
    let mut lines = text.lines().map(Span::trim).filter(|line| !line.text.is_empty());
    lines.find(|line| !line.text.starts_with('%')).is_some_and(|line| line.text.starts_with('['))
}

/// The parts of one game that are outside tags, comments and variations.
pub(super) fn main_line(text: Span) -> Result<Vec<Span>, InputError> {
    // Without tags this is a typed list, in which a semicolon only parts the moves.
    let has_tags = has_tags(text);
    let is_mark = |it: char| "[{()%".contains(it) || has_tags && it == ';';
    let (mut parts, mut variations, mut rest) = (Vec::new(), Vec::new(), text);
    let mut has_moves = false;
    while let Some(at) = rest.text.find(is_mark) {
        if variations.is_empty() {
            parts.push(rest.part(0..at));
            has_moves |= rest.text[..at].contains(char::is_alphanumeric);
        }
        let (mark, after) = (rest.part(at..at + 1), rest.part(at + 1..rest.text.len()));
        let skipped = match mark.text {
            "[" if has_moves => {
                let fix = "give one game, with any comments in braces";
                return Err(mark.error("a tag cannot follow the moves", fix));
            }
            "[" => tag_length(after.text),
            "{" => after.text.find('}').map(|end| end + 1),
            ";" | "%" => Some(after.text.find(['\n', '\r']).unwrap_or(after.text.len())),
            "(" => {
                variations.push(mark);
                Some(0)
            }
            _ => {
                variations.pop().ok_or_else(|| mark.error("this closes nothing", "remove it"))?;
                Some(0)
            }
        };
        rest = after.part(skipped.ok_or_else(|| never_closed(mark))?..after.text.len());
    }
    if let Some(&open) = variations.first() {
        return Err(never_closed(open));
    }
    parts.push(rest);
    Ok(parts)
}

/// A tag's value may hold brackets, so the tag ends at the first that follows a quote.
fn tag_length(inside: &str) -> Option<usize> {
    let mut ends = inside.match_indices(']').map(|(at, _)| at);
    ends.find(|&at| inside[..at].trim_end().ends_with(['"', '”'])).map(|at| at + 1)
}

fn never_closed(mark: Span) -> InputError {
    mark.error("this is never closed", "close it, or remove it")
}
