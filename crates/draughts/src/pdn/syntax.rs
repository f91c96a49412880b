//! Cuts a file into games. A fault spoils only the game that it is in.

use foregone_formats::Span;

use super::{Item, Record};
use crate::notation::is_dash;

const RESULTS: [&str; 9] = ["1/2-1/2", "½-½", "1-0", "0-1", "2-0", "0-2", "1-1", "0-0", "*"];
/// The line above a game that a review has kept in comments.
pub(super) const SET_ASIDE: &str = "% This game could not be read:";

struct Reader<'a> {
    rest: Span<'a>,
    record: Record<'a>,
    own_word: Option<OwnWord>,
}

/// Reads a move or a remark of another game than draughts, if the text starts with one.
pub type OwnWord = for<'a> fn(&mut Span<'a>) -> Option<Item<'a>>;

/// Every game in a text. Each is read when it is asked for.
pub fn read(text: &str) -> impl Iterator<Item = Record<'_>> {
    read_with(text, None)
}

/// The same for a game whose files differ only in their moves, as PGN does.
pub fn read_with(text: &str, own_word: Option<OwnWord>) -> impl Iterator<Item = Record<'_>> {
    let (mut rest, mut tags) = (Span::whole(text).trim(), Vec::new());
    let parts = std::iter::from_fn(move || {
        let (command, items, ending, repairs, fault) = Default::default();
        let text = Some(rest).filter(|rest| !rest.text.is_empty())?;
        let record = Record {
            text,
            tags: std::mem::take(&mut tags),
            command,
            items,
            ending,
            repairs,
            fault,
        };
        let mut reader = Reader { rest, record, own_word };
        reader.game();
        (reader.record.text, rest) =
            (text.part(0..text.text.len() - reader.rest.text.len()).trim(), reader.rest.trim());
        if reader.record.ending.is_none() && setup_length(rest.text).is_some() {
            tags = reader.record.tags.clone();
        }
        Some(reader.record)
    });
    let mut parts = parts.skip_while(is_only_remarks).peekable();
    std::iter::from_fn(move || {
        let mut record = parts.next()?;
        record.items.extend(parts.next_if(is_only_remarks).into_iter().flat_map(|it| it.items));
        Some(record)
    })
}

fn is_only_remarks(record: &Record) -> bool {
    let has_nothing = record.command.or(record.ending).is_none() && record.fault.is_none();
    has_nothing && record.tags.is_empty() && record.moves().next().is_none()
}

pub(super) fn length_while(text: &str, passes: impl Fn(char) -> bool) -> usize {
    text.find(|it| !passes(it)).unwrap_or(text.len())
}

/// The length of the `!?` or `(!?)` that a text starts with.
pub(super) fn strength_length(text: &str) -> usize {
    match text
        .strip_prefix('(')
        .map(|rest| rest.split_at(length_while(rest, |it| "!?".contains(it))))
    {
        Some((marks, rest)) if !marks.is_empty() && rest.starts_with(')') => marks.len() + 2,
        _ => length_while(text, |it| "!?*".contains(it)),
    }
}

/// The length of the `/FEN "…"/` that a text starts with.
fn setup_length(text: &str) -> Option<usize> {
    let inside = text.strip_prefix('/').filter(|it| it.trim_start().starts_with("FEN"))?;
    inside.find(['/', '\n']).filter(|&end| inside[end..].starts_with('/')).map(|end| end + 2)
}

/// Whether a text starts with a tag or a set-up.
pub(crate) fn starts_game(text: &str) -> bool {
    is_tag(text) || setup_length(text).is_some()
}

fn starts_with_whole(text: &str, word: &str) -> bool {
    text.strip_prefix(word).is_some_and(|rest| !rest.starts_with(char::is_numeric))
}

/// The result that a text starts with.
pub(crate) fn result_at(text: &str) -> Option<&'static str> {
    RESULTS.into_iter().find(|it| starts_with_whole(text, it))
}

/// Whether a text starts with a tag.
fn is_tag(text: &str) -> bool {
    let Some(inside) = text.strip_prefix('[').map(str::trim_start) else { return false };
    let name = length_while(inside, |it| it.is_alphanumeric() || it == '_');
    name > 0 && inside[name..].trim_start_matches([' ', '\t']).starts_with(['"', '“'])
}

/// The length of the move that a text starts with. Spaces may pad a number, as in `1- 7`.
pub(crate) fn move_length(text: &str) -> Option<usize> {
    // In `cd4` and `c:e5` the first square has only its letter.
    if let [b'a'..=b'w', rest @ ..] = text.as_bytes()
        && let [b'a'..=b'w', b'0'..=b'9', ..] =
            rest.strip_prefix(b":").or(rest.strip_prefix(b"x")).unwrap_or(rest)
    {
        let digits = length_while(text, |it| !it.is_ascii_digit());
        return Some(digits + length_while(&text[digits..], |it| it.is_ascii_digit()));
    }
    let square = |at: usize| {
        let letters =
            usize::from(text[at..].starts_with(|it: char| it.is_ascii_alphabetic() && it != 'x'));
        Some(length_while(&text[at + letters..], |it| it.is_ascii_digit()))
            .filter(|&digits| digits > 0)
            .map(|digits| at + letters + digits)
    };
    let spaces = |at: usize| at + length_while(&text[at..], |it| it == ' ');
    let (first, is_lettered) = (square(0)?, text.starts_with(char::is_alphabetic));
    let next = |&at: &usize| match text[spaces(at)..].chars().next() {
        Some(link) if is_dash(link) || "xX×:".contains(link) => {
            square(spaces(spaces(at) + link.len_utf8()))
        }
        _ => square(at).filter(|_| is_lettered),
    };
    std::iter::successors(Some(first), next).last().filter(|&end| end > first)
}

impl<'a> Reader<'a> {
    fn take_while(&mut self, passes: impl Fn(char) -> bool) -> Span<'a> {
        self.rest.take(length_while(self.rest.text, passes))
    }

    fn repair(&mut self, place: Option<Span<'a>>, repair: &'static str) {
        self.record.repairs.extend(place.map(|place| (place, repair)));
    }

    fn fail(&mut self, place: Span, cause: &str, fix: &str) {
        self.record.fault.get_or_insert_with(|| place.error(cause, fix));
    }

    fn game(&mut self) {
        let mut has_begun = false;
        while self.record.ending.is_none() {
            let gap = self.take_while(|it| it.is_whitespace() || "\u{feff},".contains(it));
            let text = self.rest.text;
            let Some(first) = text.chars().next() else { return };
            match first {
                '[' if is_tag(text) => {
                    let name = text[1..].split(['"', '“']).next().unwrap_or_default().trim();
                    // A game may have only tags, so one that comes again starts the next.
                    if has_begun || self.record.tag(name).is_some() {
                        let last = self.record.moves().last();
                        self.repair(last, "a game with no result was ended at the next tag");
                        return;
                    }
                    self.tag();
                }
                '/' if let Some(length) = setup_length(text) => {
                    // The play that follows is another game's, with the same tags.
                    let last = self.record.moves().last();
                    if last.is_some() {
                        return self
                            .repair(last, "a set-up among the moves starts a game of its own");
                    }
                    let fen = self.rest.take(length).trim_by(|it| it == '/').trim().skip(3);
                    self.record.command = Some(fen.trim_by(|it| it == '"' || it.is_whitespace()));
                    has_begun = true;
                }
                '{' => self.comment(),
                '%' | ';' => {
                    let line = self.take_while(|it| it != '\n');
                    if line.trim().text == SET_ASIDE && self.rest.text.starts_with("\n%") {
                        let fix =
                            "correct the lines below, and put them in its place without their %";
                        self.fail(line, "an earlier review could not read this game", fix);
                    }
                    self.record.items.push(Item::Comment(line.skip(1).trim()));
                }
                _ => {
                    has_begun = true;
                    self.among_moves(first, gap.text.is_empty());
                }
            }
        }
    }

    fn tag(&mut self) {
        // A whole book may be on one line, so this looks no further than it must.
        let text = self.rest.text;
        let is_end = |&(at, mark): &(usize, &str)| {
            mark == "\n"
                || text[..at]
                    .strip_suffix('"')
                    .is_some_and(|it| it.contains('"') && !it.ends_with('\\'))
        };
        let end = text.match_indices(['\n', ']']).find(is_end);
        let line =
            self.rest.part(0..end.map_or(text.len(), |(at, mark)| at + usize::from(mark == "]")));
        let open = length_while(line.text, |it| !"\"“".contains(it));
        let start = line.text.ceil_char_boundary(open + 1);
        let quotes = || {
            line.text[start..]
                .match_indices(['"', '”'])
                .map(|(at, quote)| (start + at, start + at + quote.len()))
        };
        let is_closing =
            |&(_, after): &(usize, usize)| line.text[after..].trim_start().starts_with(']');
        let is_bare = |quote: &(usize, usize)| !line.text[..quote.0].ends_with('\\');
        let Some((end, after)) =
            quotes().filter(is_closing).find(is_bare).or(quotes().find(is_closing))
        else {
            self.fail(line.trim(), "this tag is not closed", "end it on the same line with \"]");
            self.rest.take(line.text.len());
            return;
        };
        let value = line.part(start..end);
        if quotes().any(|quote| quote.0 < end && is_bare(&quote)) {
            self.record.repairs.push((value, "the quotes inside a tag were taken as text"));
        }
        self.record.tags.push((line.part(1..open).trim(), value));
        self.rest.take(after + length_while(&line.text[after..], |it| it != ']') + 1);
    }

    fn comment(&mut self) {
        let text = self.rest.text;
        let is_end = |&(at, mark): &(usize, &str)| mark == "}" || is_tag(&text[at + 1..]);
        let end = text.match_indices(['}', '\n']).find(is_end).map_or(text.len(), |end| end.0);
        if !text[end..].starts_with('}') {
            self.fail(self.rest.part(0..1), "this comment is not closed", "end it with }");
            self.rest.take(end);
            return;
        }
        let mut length = end;
        for _ in text[1..end].matches('{') {
            let next = length + 1 + length_while(&text[length + 1..], |it| !"{}[".contains(it));
            length = if text[next..].starts_with('}') { next } else { length };
        }
        let whole = self.rest.take(length + 1);
        self.repair((length > end).then_some(whole), "a comment inside a comment was joined to it");
        self.record.items.push(Item::Comment(whole.part(1..length)));
    }

    fn variation(&mut self) {
        let (mut depth, mut is_comment) = (0_usize, false);
        let is_end = |&(at, it): &(usize, char)| {
            match it {
                '{' | '}' => is_comment = it == '{',
                '(' if !is_comment => depth += 1,
                ')' if !is_comment => depth -= 1,
                _ => {}
            }
            depth == 0 || (it == '\n' && is_tag(&self.rest.text[at + 1..]))
        };
        match self.rest.text.char_indices().find(is_end) {
            Some((at, ')')) => self.record.items.push(Item::Aside(self.rest.take(at + 1))),
            other => {
                self.fail(self.rest.part(0..1), "this variation is not closed", "end it with )");
                self.rest.take(other.map_or(self.rest.text.len(), |found| found.0));
            }
        }
    }

    fn among_moves(&mut self, first: char, is_attached: bool) {
        let text = self.rest.text;
        let follows_move =
            is_attached && matches!(self.record.items.last(), Some(Item::Move(_) | Item::Mark(_)));
        let digits = length_while(text, |it| it.is_ascii_digit());
        let is_whole = |word: &str| starts_with_whole(text, word);
        let is_last = |word: &str| {
            text[word.len()..].trim_start().is_empty() || is_tag(text[word.len()..].trim_start())
        };
        let own_result = self
            .record
            .tag("Result")
            .map(|it| it.text)
            .filter(|&it| it.contains('-') && is_whole(it) && is_last(it));
        if let Some(item) = self.own_word.and_then(|read| read(&mut self.rest)) {
            self.record.items.push(item);
        } else if strength_length(text) > 0 && (first != '*' || follows_move && !is_last("*")) {
            self.record.items.push(Item::Mark(self.rest.take(strength_length(text))));
        } else if first == '(' {
            self.variation();
        } else if let Some(result) = result_at(text) {
            self.record.ending = Some(self.rest.take(result.len()));
        } else if let Some(result) = own_result {
            let ending = Some(self.rest.take(result.len()));
            self.repair(
                ending,
                "a score that is not a PDN result was taken as the end of the game",
            );
            self.record.ending = ending;
        } else if first == '$' {
            let glyph = self.rest.take(1 + length_while(&text[1..], |it| it.is_ascii_digit()));
            self.record.items.push(Item::Aside(glyph));
        } else if text[digits..].starts_with(['.', '…']) {
            let number =
                self.rest.take(digits + length_while(&text[digits..], |it| ".…".contains(it)));
            let rest = self.rest.text.trim_start();
            let is_own = self.own_word.is_some_and(|read| read(&mut self.rest.trim()).is_some());
            let is_last = digits > 0 && !is_own && (is_tag(rest) || result_at(rest).is_some());
            self.repair(is_last.then_some(number), "a move number with no move was skipped");
            self.repair((number.text == ".").then_some(number), "a stray dot was skipped");
        } else if let Some(length) = move_length(text) {
            self.record.items.push(Item::Move(self.rest.take(length)));
        } else if digits > 0
            && move_length(text[digits..].trim_start()).is_some()
            && text[digits..].starts_with(char::is_whitespace)
        {
            self.repair(
                Some(self.rest.part(0..digits)),
                "a number with no dot was taken for a move's number",
            );
            self.rest.take(digits);
        } else if is_dash(first) {
            let dash = self.take_while(is_dash);
            self.record.repairs.push((dash, "a dash in place of a move was skipped"));
        } else {
            let word = self.take_while(|it| !it.is_whitespace());
            let fix = "put a remark between { and }, and write a tag as [Name \"value\"]";
            self.record
                .fault
                .get_or_insert_with(|| word.refusal("is not a move, a number or a result", fix));
        }
    }
}
