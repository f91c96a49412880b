//! The files of numerical and model-checking tools: Matrix Market, `.tra` and `.drn`.

use foregone_core::InputError;
use foregone_formats::Span;

use super::{ChainFormat, Draft, Entry, MOST_STATES, Reading};

const OTHER_MODELS: [&str; 5] = ["ctmc", "mdp", "ma", "pomdp", "smg"];
const ONLY_CHAINS: &str = "only a chain in discrete time, a DTMC, can be solved";

/// The lines that are not empty, with their words.
fn lines<'a>(
    text: &'a str,
    comment: &'static str,
) -> impl Iterator<Item = (Span<'a>, Vec<Span<'a>>)> {
    let lines = Span::whole(text).split('\n').map(Span::trim);
    let lines = lines.filter(move |line| !line.text.is_empty() && !line.text.starts_with(comment));
    lines.map(|line| (line, line.words(char::is_whitespace).collect()))
}

/// The kind of a file that announces itself.
pub(super) fn recognise(text: &str) -> Option<ChainFormat> {
    if text.trim_start().get(..14).is_some_and(|start| start.eq_ignore_ascii_case("%%MatrixMarket"))
    {
        return Some(ChainFormat::MatrixMarket);
    }
    if lines(text, "//").next()?.0.text.starts_with("@type") {
        return Some(ChainFormat::Drn);
    }
    let mut lines = lines(text, "#");
    let is_transitions = match lines.next()?.1[..] {
        [kind] => {
            OTHER_MODELS.iter().chain(&["dtmc"]).any(|model| model.eq_ignore_ascii_case(kind.text))
        }
        [states, arcs] if states.text.parse::<u32>().is_ok() => {
            let count = lines.try_fold(0, |count, line| (line.1.len() > 2).then_some(count + 1));
            count.is_some_and(|count: u64| count > 0 && arcs.text.parse() == Ok(count))
        }
        _ => false,
    };
    is_transitions.then_some(ChainFormat::Tra)
}

fn count(word: Span, most: u64) -> Result<u64, InputError> {
    let number = word.text.parse().ok().filter(|&number| number <= most);
    let fix = "a chain has at most 20 million states";
    number.ok_or_else(|| word.refusal("is not a count that can be used here", fix))
}

/// The state that a word numbers, where states count from `first`.
fn state(word: Span, first: u32, states: u32) -> Result<u32, InputError> {
    let number = word.text.parse::<u32>().ok().and_then(|number| number.checked_sub(first));
    let fix = || format!("states run from {first} to {}", (first + states).saturating_sub(1));
    number
        .filter(|&number| number < states)
        .ok_or_else(|| word.error(format!("there is no state {}", word.quoted()), fix()))
}

/// A file that is shorter than its own count of states cannot be sound, and must not fill memory.
fn numbered_states<'a>(
    first: u32,
    states: u32,
    text: &'a str,
    place: Span<'a>,
) -> Result<Vec<String>, InputError> {
    if states as usize > 1000 * text.len() {
        return Err(place.error(
            format!("the file is far too short for {states} states"),
            "check the count, or whether the file was cut",
        ));
    }
    Ok((first..first + states).map(|state| state.to_string()).collect())
}

fn check_count(promised: Span, found: u64) -> Result<(), InputError> {
    if count(promised, u64::MAX)? == found {
        return Ok(());
    }
    Err(promised.error(
        format!("the file promises {}, but has {found}", promised.text),
        "correct the count, or check whether the file was cut",
    ))
}

pub(super) fn matrix_market(text: &str, reading: Reading) -> Result<Draft<'_>, InputError> {
    let banner = Span::whole(text).trim().split('\n').next().unwrap_or(Span::whole(text));
    let lower = banner.text.to_lowercase();
    let (is_dense, is_pattern, is_symmetric) = match lower.split_whitespace().collect::<Vec<_>>()[..]
    {
        [
            _,
            "matrix",
            layout @ ("coordinate" | "array"),
            field @ ("real" | "double" | "integer" | "pattern"),
            shape @ ("general" | "symmetric"),
        ] => (layout == "array", field == "pattern", shape == "symmetric"),
        _ => {
            return Err(banner.error(
                "this is not the banner of a real matrix",
                "write: %%MatrixMarket matrix coordinate real general",
            ));
        }
    };
    let mut lines = lines(text, "%");
    let (sizes, words) = lines.next().unwrap_or((banner, Vec::new()));
    if words.len() != if is_dense { 2 } else { 3 } || words[0].text != words[1].text {
        return Err(sizes.error(
            "this line does not give the size of a square matrix",
            "give the rows, as many columns, and for coordinates the number of entries",
        ));
    }
    let states = count(words[0], MOST_STATES.into())? as u32;
    let mut draft = Draft {
        names: numbered_states(1, states, text, sizes)?,
        is_matrix: true,
        ..Draft::default()
    };
    let mut dense_places = (0..states).flat_map(|column| {
        (if is_symmetric { column } else { 0 }..states).map(move |row| (row, column))
    });
    let mut found = 0;
    for (line, words) in lines {
        let (from, to, value) = match words[..] {
            [value] if is_dense => {
                let (from, to) = dense_places.next().ok_or_else(|| {
                    line.error("the matrix is full before this entry", "check its size")
                })?;
                (from, to, Some(value))
            }
            [from, to, ref value @ ..] if !is_dense && value.len() == usize::from(!is_pattern) => {
                (state(from, 1, states)?, state(to, 1, states)?, value.first().copied())
            }
            _ => {
                return Err(line.error(
                    "this line is not an entry of the kind that the banner names",
                    "write a row, a column and a value, or for an array just a value",
                ));
            }
        };
        for (from, to) in
            [(from, to)].into_iter().chain((is_symmetric && from != to).then_some((to, from)))
        {
            match value {
                Some(value) => draft.add(from, to, value, reading)?,
                None => draft.entries.push(Entry {
                    from,
                    to,
                    value: None,
                    is_two_way: false,
                    place: line,
                }),
            }
        }
        found += 1;
    }
    match words.get(2) {
        Some(&promised) => check_count(promised, found)?,
        None if dense_places.next().is_some() => {
            return Err(sizes.error(
                format!("the matrix has only {found} entries"),
                "check whether the file was cut",
            ));
        }
        None => {}
    }
    Ok(draft)
}

/// PRISM starts with its counts of states and arcs, and Storm with `dtmc`.
pub(super) fn transitions(text: &str, reading: Reading) -> Result<Draft<'_>, InputError> {
    let mut lines = lines(text, "#");
    let Some((first, words)) = lines.next() else { return Ok(Draft::default()) };
    let declared = match words[..] {
        [kind] if kind.text.eq_ignore_ascii_case("dtmc") => None,
        [states, _] => Some(count(states, MOST_STATES.into())? as u32),
        _ => {
            return Err(first.error(
                "this does not start a chain's transitions",
                format!("{ONLY_CHAINS}; start with `dtmc`, or the counts of states and arcs"),
            ));
        }
    };
    let (mut draft, mut states, mut found) = (Draft::default(), declared.unwrap_or(0), 0);
    for (line, words) in lines {
        let ([from, to, value] | [from, to, value, _]) = words[..] else {
            return Err(line.error(
                "this line is not a transition",
                "write the state left, the state entered, and the chance",
            ));
        };
        let most = declared.unwrap_or(MOST_STATES);
        let (from, to) = (state(from, 0, most)?, state(to, 0, most)?);
        draft.add(from, to, value, reading)?;
        (states, found) = (states.max(from.max(to) + 1), found + 1);
    }
    words.get(1).map(|&promised| check_count(promised, found)).transpose()?;
    Ok(Draft { names: numbered_states(0, states, text, first)?, ..draft })
}

pub(super) fn direct_encoding(text: &str, reading: Reading) -> Result<Draft<'_>, InputError> {
    let mut lines = lines(text, "//");
    let (mut promised, mut section) = (None, "");
    for (line, words) in lines.by_ref().take_while(|line| line.0.text != "@model") {
        match (line.text.strip_prefix("@type:"), section) {
            (Some(kind), _) if !kind.trim().eq_ignore_ascii_case("dtmc") => {
                return Err(line.error("this model is not a DTMC", ONLY_CHAINS));
            }
            _ if line.text.starts_with('@') => section = line.text,
            (_, "@parameters" | "@placeholders") => {
                return Err(line
                    .error("this model has parameters", "export it with numbers in their place"));
            }
            (_, "@nr_states") => promised = Some(words[0]),
            _ => {}
        }
    }
    let promised = promised.ok_or_else(|| {
        Span::of(text, 0..0).error(
            "the model does not say how many states it has",
            "add `@nr_states` and the number before `@model`",
        )
    })?;
    let states = count(promised, MOST_STATES.into())? as u32;
    let mut draft = Draft {
        names: numbered_states(0, states, text, promised)?,
        is_matrix: true,
        ..Draft::default()
    };
    let mut actions = 0;
    for (line, words) in lines {
        let current = draft.places.len().checked_sub(1).map(|state| state as u32);
        match (words[0].text, current, line.text.find(':')) {
            ("state", ..)
                if words.len() > 1
                    && state(words[1], 0, states)? as usize == draft.places.len() =>
            {
                // Rewards stand in square brackets, and labels after them.
                let labels = line
                    .text
                    .rfind(']')
                    .map_or(words[1].range().end - line.range().start, |at| at + 1);
                let labels = line.text[labels..]
                    .split_whitespace()
                    .map(|label| label.trim_matches('"').to_owned());
                draft.labels.extend(labels.map(|label| (label, draft.places.len() as u32)));
                draft.places.push(line);
                actions = 0;
            }
            ("action", Some(_), _) if actions == 0 => actions += 1,
            ("action", Some(_), _) => {
                return Err(line.error("this state has a choice of actions", ONLY_CHAINS));
            }
            (_, Some(from), Some(colon)) => {
                let to = state(line.part(0..colon).trim(), 0, states)?;
                draft.add(from, to, line.skip(colon + 1).trim(), reading)?;
            }
            _ => {
                return Err(line.error(
                    "this line is out of place",
                    "list each `state` in order, then its `action`, then lines such as `2 : 0.5`",
                ));
            }
        }
    }
    check_count(promised, draft.places.len() as u64)?;
    Ok(draft)
}
