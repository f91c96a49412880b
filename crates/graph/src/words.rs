//! A list of words as a graph: each leads from its first letter to its last.

use foregone_core::{Budget, excerpt};
use foregone_formats::{Graph, Numbers, ReadError, Span, adjacency, dot};
use rustc_hash::FxHashSet;
use unicode_normalization::UnicodeNormalization;

use crate::{Digraph, Link, lists};

const HEADINGS: [&str; 10] =
    ["word", "words", "name", "names", "country", "countries", "city", "cities", "place", "places"];
/// What a word takes apart from its letters, here and in the game.
const WORD_BYTES: usize = 200;
/// So many lines are enough to tell words from a graph.
const MOST_SAMPLED: usize = 10_000;

/// The lines that may hold words. A spreadsheet adds empty cells.
fn lines(text: &str) -> impl Iterator<Item = Span<'_>> {
    let is_padding = |it: char| it.is_whitespace() || ",;|\u{feff}".contains(it);
    let lines = Span::whole(text).lines().map(move |line| line.trim_by(is_padding));
    let is_kept = |line: &Span| {
        line.text.contains(char::is_alphanumeric)
            && !line.text.starts_with(['#', '`'])
            && !line.text.starts_with("sep=")
    };
    lines.filter(is_kept)
}

/// A line without the number or bullet of a list.
fn without_bullet(line: Span<'_>) -> Span<'_> {
    let rest = line.text.trim_start_matches(|it: char| it.is_ascii_digit() || "-*•.)".contains(it));
    let is_bullet = rest.starts_with([' ', '\t'])
        && !line.text[..line.text.len() - rest.len()].ends_with(char::is_numeric);
    if is_bullet { line.skip(line.text.len() - rest.len()).trim() } else { line }
}

/// Whether a text is more like words than a graph, each of whose lines has two names.
pub(crate) fn is_likely(text: &str) -> bool {
    let lines: Vec<_> = lines(text).take(MOST_SAMPLED).collect();
    let is_one_word = |line: &&Span| {
        let word = without_bullet(**line).unquoted().into_owned();
        word.starts_with(char::is_alphabetic)
            && !word.contains(|it: char| it.is_whitespace() || ",;|>→".contains(it))
    };
    let is_one_list = matches!(lines[..], [line] if line.text.matches([',', ';']).count() > 1 && !line.text.contains(char::is_numeric));
    !dot::is_dot(text)
        && !adjacency::is_adjacency(text)
        && !lines.is_empty()
        && (is_one_list
            || 3 * lines.iter().filter(is_one_word).count() > lines.len() + 1
            || lines.iter().all(|line| is_one_word(&line)))
}

/// A letter in lower case. A Latin one loses its accent.
pub(crate) fn plain_letter(letter: char) -> String {
    letter.nfd().next().filter(char::is_ascii).unwrap_or(letter).to_lowercase().collect()
}

/// Names the letters of the first few words whose ends are not plainly those.
fn letters_used(words: &[String], links: &[Link], letters: &[String]) -> Option<String> {
    const MOST_SHOWN: usize = 5;
    let doubtful = words.iter().zip(links).filter_map(|(word, link)| {
        let ([first, last], lower) =
            (link.ends.map(|at| &letters[at as usize]), word.to_lowercase());
        let is_plain = lower.starts_with(first) && lower.ends_with(last) && !word.contains(',');
        (!is_plain).then(|| format!("`{}` {first} to {last}", excerpt(word)))
    });
    let shown: Vec<_> = doubtful.take(MOST_SHOWN).collect();
    (!shown.is_empty())
        .then(|| format!("a word's first and last letters count, as in {}", shown.join(", ")))
}

/// The graph of letters, and the word of each of its links.
pub(crate) fn read(text: &str, budget: &Budget) -> Result<(Digraph, Vec<String>), ReadError> {
    // It holds no edge, and only keeps count against the budget.
    let mut meter = Graph::new(text, Numbers::Nothing, budget);
    let (mut rest, mut notices) = (lines(text), Vec::new());
    let mut entries: Vec<_> = rest.by_ref().take(2).collect();
    if let [line] = entries[..] {
        meter.spend(2 * size_of::<Span>() * line.text.matches([',', ';']).count())?;
        let is_whole = |part: Span| !part.text.contains([',', ';']);
        entries = lists::split(line, is_whole);
    } else if let Some(first) =
        entries.first().filter(|it| HEADINGS.contains(&&*it.unquoted().to_lowercase()))
    {
        notices.push(format!("`{}` was taken as a heading", first.unquoted()));
        entries.remove(0);
    }
    let (mut letters, mut links, mut words) = (Vec::<String>::new(), Vec::new(), Vec::new());
    let (mut seen, mut repeat) = (FxHashSet::default(), None);
    for entry in entries.into_iter().chain(rest) {
        let word: String = without_bullet(entry).unquoted().trim().nfc().collect();
        let mut alphabetic = word.chars().filter(|it| it.is_alphabetic());
        let Some(first) = alphabetic.next().filter(|_| !word.contains('\t')) else {
            return Err(entry
                .error(
                    "this is not a word",
                    "give one word or name on each line, and no other column",
                )
                .into());
        };
        let ends =
            [first, alphabetic.next_back().unwrap_or(first)].map(plain_letter).map(|letter| {
                letters.iter().position(|known| *known == letter).unwrap_or_else(|| {
                    letters.push(letter);
                    letters.len() - 1
                }) as u32
            });
        let is_new = seen.insert(word.to_lowercase());
        meter.spend(if is_new { WORD_BYTES + 2 * word.len() } else { 0 })?;
        if is_new {
            links.push(Link { ends, is_two_way: false });
            words.push(word);
        } else {
            repeat.get_or_insert(word);
        }
    }
    notices.extend(
        repeat.map(|it| format!("a repeated word, such as `{}`, serves only once", excerpt(&it))),
    );
    if words.is_empty() {
        return Err(Span::of(text, 0..0)
            .error("there is no word in this file", "give one on each line")
            .into());
    }
    drop(seen);
    notices.extend(letters_used(&words, &links, &letters));
    let mut graph = Digraph::new(letters, links);
    graph.notices = notices;
    Ok((graph, words))
}
