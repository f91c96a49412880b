//! The files of numerical and model-checking tools: Matrix Market, `.tra` and `.drn`.

use foregone_core::{InputError, excerpt};
use foregone_formats::number::is_number;
use foregone_formats::{ReadError, Span};

use super::{ChainFormat, Draft, MOST_STATES};

const MODELS: [&str; 6] = ["dtmc", "ctmc", "mdp", "ma", "pomdp", "smg"];
const ONLY_CHAINS: &str = "only a chain in discrete time, a DTMC, can be solved";
/// How PRISM heads its files of rewards, which look just like transitions.
const REWARDS: [&str; 3] = ["Reward structure", "State rewards", "Transition rewards"];

/// The lines that are not empty, with their words.
fn lines<'a>(
    text: Span<'a>,
    comment: &'static str,
) -> impl Iterator<Item = (Span<'a>, Vec<Span<'a>>)> {
    let lines = text.lines().map(Span::trim);
    let lines = lines.filter(move |line| !line.text.is_empty() && !line.text.starts_with(comment));
    lines.map(|line| (line, line.words(char::is_whitespace).collect()))
}

/// What PRISM's header says that a file holds: a type of model, or rewards.
fn header(text: Span<'_>) -> Option<Span<'_>> {
    let lines = text.lines().map(Span::trim).filter(|line| !line.text.is_empty());
    lines.map_while(|line| line.after("#")).map(Span::trim).find_map(|line| {
        let is_rewards = REWARDS.contains(&line.text.split('"').next()?.trim());
        let kind = line.after("Transitions (").map(|rest| rest.take_while(|it| it != ')').0);
        let is_model = |kind: &Span| kind.text.bytes().all(|it| it.is_ascii_uppercase());
        kind.filter(is_model).or(is_rewards.then_some(line))
    })
}

/// The kind of a file that announces itself.
pub(super) fn recognise(text: &str) -> Option<ChainFormat> {
    let text = Span::whole(text);
    if text.trim().trim_by(|it| "%#".contains(it)).after("MatrixMarket").is_some() {
        return Some(ChainFormat::MatrixMarket);
    } else if lines(text, "//").next()?.0.text.starts_with("@type") {
        return Some(ChainFormat::Drn);
    }
    let mut lines = lines(text, "#");
    let words = lines.next()?.1;
    let is_transitions = match words[..] {
        _ if header(text).is_some() => true,
        [kind] => MODELS.iter().any(|it| it.eq_ignore_ascii_case(kind.text)),
        // An MDP counts its choices too, and numbers them on each line.
        [states, arcs] | [states, _, arcs] if states.text.parse::<u32>().is_ok() => {
            let count =
                lines.try_fold(0, |count, line| (line.1.len() > words.len()).then_some(count + 1));
            // `1 2 3` rather heads the columns of a matrix.
            let is_heading = words.len() == 3 && super::layout::counts_up(&words);
            count.is_some_and(|count: u64| count > 0 && arcs.text.parse() == Ok(count))
                && !is_heading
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

fn check_count(promised: Span, found: u64) -> Result<(), InputError> {
    if count(promised, u64::MAX)? == found {
        return Ok(());
    }
    Err(promised.error(
        format!("the file promises {}, but has {found}", promised.text),
        "correct the count, or check whether the file was cut",
    ))
}

impl<'a> Draft<'a> {
    /// Adds states that count from `first`. A file far shorter than their count cannot be sound.
    fn number_states(&mut self, first: u32, states: u32, place: Span) -> Result<(), ReadError> {
        if states as usize > 1000 * self.graph.ledger.whole().text.len() {
            Err(place.error(
                format!("the file is far too short for {states} states"),
                "check the count, or whether the file was cut",
            ))?;
        }
        for state in first..first + states {
            self.graph.named(state.to_string().into(), place)?;
        }
        Ok(())
    }

    /// The text of a format that has a place for every line, and refuses any other.
    fn strict_text(&mut self) -> Span<'a> {
        let text = self.graph.ledger.whole();
        self.graph.ledger.used(text);
        text
    }
}

pub(super) fn matrix_market(draft: &mut Draft) -> Result<(), ReadError> {
    const BANNER: [&[&str]; 5] = [
        &["%%matrixmarket", "%matrixmarket"],
        &["matrix"],
        &["coordinate", "array"],
        &["real", "double", "integer", "unsigned-integer", "pattern"],
        &["general", "symmetric"],
    ];
    let text = draft.strict_text();
    let banner = text.trim().take_while(|it| it != '\n').0;
    let words: Vec<_> = banner.words(char::is_whitespace).collect();
    let fix = "write: %%MatrixMarket matrix coordinate real general";
    let is_odd = |(word, known): &(&Span, &[&str])| !known.contains(&&*word.text.to_lowercase());
    if let Some((word, _)) = words.iter().zip(BANNER).find(is_odd) {
        Err(word.refusal("has no place in the banner of a chain's matrix", fix))?;
    } else if words.len() != BANNER.len() {
        Err(banner.error("this is not the banner of a real matrix", fix))?;
    }
    let [is_dense, is_pattern, is_symmetric] = [(2, "array"), (3, "pattern"), (4, "symmetric")]
        .map(|(at, word)| words[at].text.eq_ignore_ascii_case(word));
    let mut lines = lines(text, "%");
    let (sizes, words) = lines.next().unwrap_or((banner, Vec::new()));
    if words.len() != if is_dense { 2 } else { 3 } || words[0].text != words[1].text {
        Err(sizes.error(
            "this line does not give the size of a square matrix",
            "give the rows, as many columns, and for coordinates the number of entries",
        ))?;
    }
    let states = count(words[0], MOST_STATES.into())? as u32;
    draft.number_states(1, states, sizes)?;
    draft.is_matrix = true;
    let mut dense_places = (0..states).flat_map(|column| {
        (if is_symmetric { column } else { 0 }..states).map(move |row| (row, column))
    });
    let (mut found, mut is_lower) = (0, None);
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
            _ => Err(line.error(
                "this line is not an entry of the kind that the banner names",
                "write a row, a column and a value, or for an array just a value",
            ))?,
        };
        let is_mirrored = is_symmetric && from != to;
        if is_mirrored && *is_lower.get_or_insert(from > to) != (from > to) {
            let cause = "a symmetric matrix has entries on one side of its diagonal only";
            Err(line.error(cause, "if both sides are listed, write `general` in the banner"))?;
        }
        for ends in [[from, to]].into_iter().chain(is_mirrored.then_some([to, from])) {
            match value {
                Some(value) => draft.graph.entry(ends, value, false)?,
                None => draft.graph.link(ends, None, line, false)?,
            }
        }
        draft.graph.spend(0)?;
        found += 1;
    }
    match words.get(2) {
        Some(&promised) => Ok(check_count(promised, found)?),
        None if dense_places.next().is_some() => {
            let cause = format!("the matrix has only {found} entries");
            Err(sizes.error(cause, "check whether the file was cut"))?
        }
        None => Ok(()),
    }
}

/// PRISM starts with its counts of states and arcs, and Storm with `dtmc`.
pub(super) fn transitions(draft: &mut Draft) -> Result<(), ReadError> {
    let text = draft.strict_text();
    match header(text) {
        Some(kind) if kind.text.contains(' ') => {
            let fix = "give the model's transitions, in its .tra file";
            Err(kind.refusal("heads a file of rewards, which are not chances", fix))?
        }
        Some(kind) if kind.text != "DTMC" => Err(other_model(kind))?,
        _ => {}
    }
    let mut lines = lines(text, "#");
    let Some((first, words)) = lines.next() else { return Ok(()) };
    let declared = match words[..] {
        [kind] if kind.text.eq_ignore_ascii_case("dtmc") => None,
        [kind] if !is_number(kind) => Err(other_model(kind))?,
        [states, _] => Some(count(states, MOST_STATES.into())? as u32),
        _ => Err(first.error(
            "this does not start a chain's transitions, though it may an MDP's",
            format!("{ONLY_CHAINS}; start with `dtmc`, or the counts of states and arcs"),
        ))?,
    };
    let (mut states, mut found) = (declared.unwrap_or(0), 0);
    for (line, words) in lines {
        let (from, to, value) = match words[..] {
            [from, to, value] => (from, to, value),
            [from, to, value, action] if !is_number(action) => (from, to, value),
            _ => Err(line.error(
                "this line is not a transition",
                "write the state left, the state entered, the chance, and any action's name",
            ))?,
        };
        let most = declared.unwrap_or(MOST_STATES);
        let (from, to) = (state(from, 0, most)?, state(to, 0, most)?);
        draft.graph.entry([from, to], value, false)?;
        (states, found) = (states.max(from.max(to) + 1), found + 1);
    }
    words.get(1).map(|&promised| check_count(promised, found)).transpose()?;
    draft.number_states(0, states, first)
}

fn other_model(kind: Span) -> InputError {
    let name = excerpt(&kind.text.to_uppercase());
    kind.error(format!("this model's type is {name}, not DTMC"), ONLY_CHAINS)
}

pub(super) fn direct_encoding(draft: &mut Draft) -> Result<(), ReadError> {
    const SECTIONS: [&str; 7] = [
        "type",
        "value_type",
        "parameters",
        "placeholders",
        "reward_models",
        "nr_states",
        "nr_choices",
    ];
    let text = draft.strict_text();
    let mut lines = lines(text, "//");
    let (mut promised, mut choices, mut section) = (None, None, "");
    for (line, words) in lines.by_ref().take_while(|line| line.0.text != "@model") {
        let (key, rest) = line.take_while(|it| it != ':');
        let value = rest.trim_by(|it| it == ':' || it.is_whitespace());
        match (key.text.strip_prefix('@'), section) {
            (Some("type"), _) if !value.text.eq_ignore_ascii_case("dtmc") => {
                Err(other_model(value))?
            }
            (Some("value_type"), _) if !["double", "rational"].contains(&value.text) => {
                Err(value.refusal("values are not plain chances", "export the model with numbers"))?
            }
            (Some(name), _) if SECTIONS.contains(&name) => section = name,
            (None, "parameters" | "placeholders") => {
                Err(line
                    .error("this model has parameters", "export it with numbers in their place"))?
            }
            (None, "reward_models") => {
                let name = line.quoted();
                draft.graph.ledger.notice(format!(
                    "the reward model {name} was left out: every answer counts steps"
                ));
            }
            (None, "nr_states") if promised.is_none() && words.len() == 1 => promised = Some(line),
            (None, "nr_choices") if choices.is_none() && words.len() == 1 => choices = Some(line),
            _ => {
                Err(line.refusal("has no place above `@model`", "remove it, or put // before it"))?
            }
        }
    }
    let promised = promised.ok_or_else(|| {
        text.part(0..0).error(
            "the model does not say how many states it has",
            "add `@nr_states` and the number before `@model`",
        )
    })?;
    let states = count(promised, MOST_STATES.into())? as u32;
    draft.number_states(0, states, promised)?;
    draft.is_matrix = true;
    let mut actions = 0;
    for (line, words) in lines {
        let listed = draft.rows.len() as u32;
        match (words[0].text, listed.checked_sub(1), line.text.find(':')) {
            ("state", ..) if words.len() > 1 && state(words[1], 0, states)? == listed => {
                let rest = line.skip(words[1].range().end - line.range().start);
                draft.labels.extend(labels(rest)?.into_iter().map(|label| (label, listed)));
                draft.rows.push(line);
                actions = 0;
            }
            ("action", Some(_), _) if actions == 0 => actions += 1,
            ("action", Some(_), _) => {
                Err(line.error("this state has a choice of actions", ONLY_CHAINS))?
            }
            (_, Some(from), Some(colon)) => {
                let to = state(line.part(0..colon).trim(), 0, states)?;
                draft.graph.entry([from, to], line.skip(colon + 1).trim(), false)?;
            }
            _ => Err(line.error(
                "this line is out of place",
                "list each `state` in order, then its `action`, then lines such as `2 : 0.5`",
            ))?,
        }
    }
    Ok([promised]
        .into_iter()
        .chain(choices)
        .try_for_each(|it| check_count(it, draft.rows.len() as u64))?)
}

/// A state's labels. They follow its rewards, and one with a space is in quotes.
fn labels(mut rest: Span) -> Result<Vec<String>, InputError> {
    let mut labels = Vec::new();
    loop {
        rest = rest.trim();
        let length = match rest.text.as_bytes() {
            [] => return Ok(labels),
            [b'!', ..] => return Err(rest.error("this state has an exit rate", ONLY_CHAINS)),
            [b'[', ..] => rest.text.find(']').map(|end| end + 1),
            [b'"', ..] => rest.text[1..].find('"').map(|end| end + 2),
            _ => rest.text.find(char::is_whitespace).or(Some(rest.text.len())),
        };
        let item = rest.take(length.ok_or_else(|| rest.refusal("is never closed", "close it"))?);
        labels.extend((!item.text.starts_with('[')).then(|| item.name().into_owned()));
    }
}
