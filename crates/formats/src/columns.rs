//! What the heading of a list of edges says of its columns.

use foregone_core::InputError;
use rustc_hash::FxHashSet;

use crate::number::{is_missing, is_number};
use crate::{Row, Span};

const FROM_WORDS: [&str; 16] = [
    "from", "source", "src", "previous", "prev", "before", "t0", "start", "origin", "tail", "old",
    "u", "i", "node1", "state1", "referrer",
];
const TO_WORDS: [&str; 15] = [
    "to",
    "target",
    "dst",
    "dest",
    "destination",
    "next",
    "after",
    "t1",
    "end",
    "head",
    "new",
    "v",
    "j",
    "node2",
    "state2",
];
/// These name the end that the heading has not named more plainly.
const END_WORDS: [&str; 2] = ["current", "state"];
/// The first is preferred.
const WEIGHT_WORDS: [&str; 18] = [
    "probability",
    "probabilities",
    "prob",
    "proba",
    "p",
    "chance",
    "weight",
    "weights",
    "w",
    "value",
    "count",
    "counts",
    "n",
    "freq",
    "frequency",
    "rate",
    "proportion",
    "x",
];
/// A number under one of these is no weight.
const NAME_WORDS: [&str; 8] = ["id", "key", "index", "label", "name", "type", "timeset", "color"];

/// The words of a name such as `previous_page` or `FromNodeId`, in lower case.
fn words(name: &str) -> Vec<String> {
    let (mut words, mut before) = (vec![String::new()], ' ');
    for letter in name.chars() {
        if !letter.is_alphanumeric() || (letter.is_uppercase() && before.is_lowercase()) {
            words.push(String::new());
        }
        let word = words.last_mut().filter(|_| letter.is_alphanumeric());
        word.into_iter().for_each(|word| word.extend(letter.to_lowercase()));
        before = letter;
    }
    words.retain(|word| !word.is_empty());
    words
}

/// The place among some words of the first that a name has. A single letter must be all of it.
fn rank(name: &str, known: &[&str]) -> Option<usize> {
    let words = words(name);
    let has =
        |known: &&str| words.iter().any(|it| it == known) && (known.len() > 1 || words.len() == 1);
    known.iter().position(has)
}

/// Whether a name speaks of the state entered, for each of its words that speaks of an end.
pub fn ends_named(name: &str) -> Vec<bool> {
    let end = |word: &String| match TO_WORDS.contains(&&**word) {
        true => Some(true),
        false => FROM_WORDS.contains(&&**word).then_some(false),
    };
    words(name).iter().filter(|word| word.len() > 1).filter_map(end).collect()
}

/// The letters and the number of a name such as `0`, `V1` or `Var2`, which pandas and R make up.
pub(crate) fn made_up(cell: Span) -> Option<(&'static str, usize)> {
    let name = cell.unquoted();
    let split = |letters| Some((letters, name.strip_prefix(letters)?.parse().ok()?));
    ["", "V", "X", "Var"].into_iter().find_map(split)
}

/// The letters of a heading that only counts its columns: from 0 in pandas, and from 1 in R.
pub(crate) fn counting(cells: &[Span]) -> Option<&'static str> {
    let letters = made_up(*cells.first()?)?.0;
    let mut numbered = cells.iter().zip(usize::from(!letters.is_empty())..);
    numbered.all(|(&cell, number)| made_up(cell) == Some((letters, number))).then_some(letters)
}

/// A row's cells but for a last `0`, which is how pandas heads the counts of `groupby(…).size()`.
pub(crate) fn without_size<'r, 'a>(row: &'r Row<'a>) -> &'r [Span<'a>] {
    match &row.cells[..] {
        [names @ .., last] if names.len() > 1 && last.unquoted() == "0" => names,
        cells => cells,
    }
}

/// How surely a column or an attribute of this name holds the weight, the surest least.
pub(crate) fn weight_rank(name: &str) -> Option<usize> {
    rank(name, &WEIGHT_WORDS)
}

/// Whether a column or an attribute of this name only tells edges apart.
pub(crate) fn is_identifier(name: &str) -> bool {
    name.is_empty() || rank(name, &NAME_WORDS).is_some()
}

/// Which cells of a row hold what.
#[derive(Clone, Debug)]
pub(crate) struct Columns<'a> {
    pub(crate) heading: Row<'a>,
    pub(crate) ends: [usize; 2],
    pub(crate) weight: Option<usize>,
    /// Gephi's `Type`, or a column called `directed`.
    pub(crate) direction: Option<usize>,
    /// Whether the heading names both ends in plain words.
    pub(crate) is_plain: bool,
}

impl<'a> Columns<'a> {
    /// The columns of a row that names an end of an edge, and has no number.
    pub(crate) fn new(heading: &Row<'a>) -> Option<Self> {
        let cells = without_size(heading);
        if cells.iter().any(|&it| is_number(it) || it.text.starts_with('{')) {
            return None;
        }
        let names: Vec<_> = cells.iter().map(|cell| cell.unquoted()).collect();
        let best = |taken: &[Option<usize>], rank: &dyn Fn(&str) -> Option<usize>| {
            let free = (0..names.len()).filter(|&at| !taken.contains(&Some(at)));
            free.filter_map(|at| Some((rank(&names[at])?, at))).min().map(|found| found.1)
        };
        let to = best(&[], &|name| rank(name, &TO_WORDS));
        let from = best(&[to], &|name| rank(name, &FROM_WORDS));
        let named = words(&names[from.or(to)?]);
        // `page` is the other end to `previous_page`.
        let other = best(&[from, to], &|name| match words(name) {
            _ if name.is_empty() => None,
            words if words.iter().all(|word| named.contains(word)) => Some(0),
            _ if rank(name, &END_WORDS).is_some() => Some(1),
            _ => (weight_rank(name).is_none() && !is_identifier(name)).then_some(2),
        });
        let ends = [from.or(other)?, to.or(other)?];
        let taken = ends.map(Some);
        let is_direction =
            |name: &str| ["type", "directed"].iter().position(|it| it.eq_ignore_ascii_case(name));
        Some(Self {
            heading: heading.clone(),
            ends,
            weight: best(&taken, &weight_rank),
            direction: best(&taken, &is_direction),
            is_plain: from.is_some() && to.is_some(),
        })
    }

    /// The columns of a data frame that is written with its row numbers, whatever their names.
    pub(crate) fn of_frame(first: &[Row<'a>]) -> Option<Self> {
        let (heading, rows) = first.split_first()?;
        let has_corner = heading.cells[0].unquoted().is_empty();
        let start = usize::from(has_corner);
        let names = &heading.cells[start..];
        let index = |row: &Row| {
            row.cells[0].unquoted().parse::<u64>().ok().filter(|_| row.used() == names.len() + 1)
        };
        let indices: FxHashSet<_> = rows.iter().map(index).collect::<Option<_>>()?;
        let is_weight =
            |name: &Span| name.unquoted().len() > 1 && weight_rank(&name.unquoted()).is_some();
        let weight = names.iter().rposition(is_weight).filter(|_| names.len() == 3);
        let are_own = names.iter().all(|&it| !is_number(it) && made_up(it).is_none());
        // With no corner, words of one's own may as well be a title.
        let has_words = || rows.iter().all(|row| !row.cells[1..3].iter().any(|&it| is_number(it)));
        // `0 1` may also be an edge that has lost its weight.
        let is_printed = || {
            let counts =
                |(row, at): (&Row, u64)| index(row) == Some(at) && !row.cells[2].text.contains('.');
            rows.iter().zip(0..).all(counts)
        };
        let is_heading = matches!(names.len(), 2 | 3)
            && (has_corner || !is_number(names[0]) || is_printed())
            && (weight.is_some()
                || counting(names).is_some()
                || are_own && (has_corner || has_words()));
        let mut ends = (0..names.len()).filter(|&at| Some(at) != weight).map(|at| start + at);
        (is_heading && !rows.is_empty() && indices.len() == rows.len()).then_some(Self {
            heading: heading.clone(),
            ends: [ends.next()?, ends.next()?],
            weight: weight.map(|at| start + at),
            direction: None,
            is_plain: false,
        })
    }

    /// Whether it is surely a heading, although states may well be called `start` and `end`.
    pub(crate) fn is_sure(&self) -> bool {
        let from = rank(&self.heading.cells[self.ends[0]].unquoted(), &FROM_WORDS[..3]);
        self.weight.is_some() || (self.is_plain && from.is_some())
    }

    /// Moves every column to the right, for a first that has no heading.
    pub(crate) fn shift(&mut self) {
        let all = self.ends.iter_mut().chain(&mut self.weight).chain(&mut self.direction);
        all.for_each(|at| *at += 1);
        self.heading.cells.insert(0, self.heading.line.part(0..0));
    }

    /// The columns that have no part.
    pub(crate) fn spare(&self) -> impl Iterator<Item = usize> {
        let has_part =
            |at| self.ends.contains(&at) || [self.weight, self.direction].contains(&Some(at));
        (0..self.heading.cells.len()).filter(move |&at| !has_part(at))
    }

    /// Settles by the first rows what the heading leaves open, and says whether it guessed.
    pub(crate) fn settle(&mut self, rows: &[Row]) -> Result<bool, InputError> {
        let column = |at: usize| rows.iter().filter_map(move |row| row.cells.get(at).copied());
        self.direction = self.direction.filter(|&at| column(at).any(|it| is_two_way(it).is_some()));
        let may_weigh = |&at: &usize| {
            !is_identifier(&self.heading.cells[at].unquoted())
                && column(at).any(|cell| is_number(cell) || is_missing(cell))
        };
        match self.spare().filter(may_weigh).collect::<Vec<_>>()[..] {
            _ if self.weight.is_some() => Ok(!self.is_plain),
            [] => Ok(!self.is_plain),
            [only] => {
                self.weight = Some(only);
                Ok(true)
            }
            [first, second, ..] => {
                let [first, second] = [first, second].map(|at| self.heading.cells[at]);
                let cause = format!("the weights may be {} or {}", first.quoted(), second.quoted());
                Err(first.error(cause, "call their column `weight` or `probability`"))
            }
        }
    }
}

/// Whether a cell under `Type` or `directed` makes its edge undirected, if it says.
pub(crate) fn is_two_way(cell: Span) -> Option<bool> {
    match &*cell.unquoted().to_lowercase() {
        "undirected" | "mutual" | "false" => Some(true),
        "directed" | "true" => Some(false),
        _ => None,
    }
}
