//! Dictionaries as JSON and Python write them: an edge's attributes, or a whole graph.

use foregone_core::InputError;

use crate::columns::{is_identifier, weight_rank};
use crate::number::is_number;
use crate::{Graph, Numbers, ReadError, Span, uncommented};

/// The parts between the commas or colons that are outside quotes and brackets.
fn parts(text: Span<'_>, separator: u8) -> impl Iterator<Item = Span<'_>> {
    let mut rest = Some(text);
    let parts = std::iter::from_fn(move || {
        let (text, mut depth, mut quote, mut is_escaped) = (rest?, 0_i64, None, false);
        let end = text.text.bytes().position(|byte| {
            match (quote, byte) {
                _ if std::mem::take(&mut is_escaped) => {}
                (Some(_), b'\\') => is_escaped = true,
                (Some(open), _) => quote = (open != byte).then_some(open),
                (None, b'"' | b'\'') => quote = Some(byte),
                (None, b'{' | b'[' | b'(') => depth += 1,
                (None, b'}' | b']' | b')') => depth -= 1,
                (None, _) => return depth == 0 && byte == separator,
            }
            false
        });
        rest = end.map(|end| text.skip(end + 1));
        Some(text.part(0..end.unwrap_or(text.text.len())).trim())
    });
    parts.filter(|part| !part.text.is_empty())
}

fn inside<'a>(text: Span<'a>, open: &str, close: char) -> Option<Span<'a>> {
    let rest = text.after(open).filter(|rest| rest.text.ends_with(close))?;
    Some(rest.part(0..rest.text.len() - 1))
}

/// A value without Python's quotes, or the `np.float64(…)` in which NumPy prints a number.
fn plain(value: Span<'_>) -> Span<'_> {
    let call = value.text.find('(').filter(|_| value.text.starts_with("np."));
    let value = call.and_then(|at| inside(value.skip(at), "(", ')')).unwrap_or(value);
    inside(value, "'", '\'').unwrap_or(value)
}

/// The keys and values between braces.
fn pairs(
    text: Span<'_>,
) -> Result<impl Iterator<Item = Result<[Span<'_>; 2], InputError>>, InputError> {
    let fix = "write it as {\"key\": value, …}";
    let items = inside(text, "{", '}').ok_or_else(|| text.refusal("is not a dictionary", fix))?;
    Ok(parts(items, b',').map(move |item| {
        let mut halves = parts(item, b':').map(plain);
        match [halves.next(), halves.next(), halves.next()] {
            [Some(key), Some(value), None] => Ok([key, value]),
            _ => Err(item.refusal("is not a key and a value", fix)),
        }
    }))
}

/// The weight among networkx's attributes of an edge. The others are named.
pub(crate) fn weight<'a>(
    cell: Span<'a>,
    graph: &mut Graph,
) -> Result<Option<Span<'a>>, InputError> {
    let pairs: Vec<_> = pairs(cell)?.collect::<Result<_, _>>()?;
    let rank = |[key, value]: &[Span; 2]| match &*key.unquoted() {
        "label" if is_number(*value) => Some(usize::MAX),
        key => weight_rank(key),
    };
    let chosen = (0..pairs.len())
        .filter(|&at| rank(&pairs[at]).is_some())
        .min_by_key(|&at| rank(&pairs[at]));
    for (_, [key, value]) in pairs.iter().enumerate().filter(|pair| Some(pair.0) != chosen) {
        let may_weigh = is_number(*value) && !is_identifier(&key.unquoted());
        if may_weigh && chosen.is_none() && graph.numbers != Numbers::Nothing {
            let fix = "if it is, call it `weight`; if all edges are alike, leave it out";
            return Err(key.refusal("may or may not be the weight", fix));
        }
        graph.ledger.left_out("attribute", *key);
    }
    Ok(chosen.map(|at| pairs[at][1]))
}

/// The dictionary that is all of a text, after any comments and a name for it.
pub fn find(text: &str) -> Option<Span<'_>> {
    let is_code = |line: &Span| !line.trim().text.is_empty() && uncommented(*line).is_none();
    let first = Span::whole(text).lines().find(is_code)?;
    let at = first
        .text
        .find('{')
        .filter(|&at| matches!(first.text[..at].trim().as_bytes(), [] | [.., b'=']))?;
    let dictionary = Span::whole(text).skip(first.range().start + at).trim();
    let key = dictionary.skip(1).trim();
    let has_colon =
        key.text.find([':', '}', '\n']).is_some_and(|at| key.text[at..].starts_with(':'));
    (has_colon && !key.text.starts_with('{')).then_some(dictionary)
}

/// Reads `{"a": {"b": 0.5, …}, …}`, or with no numbers `{"a": ["b", …], …}`.
pub fn read<'a>(dictionary: Span<'a>, graph: &mut Graph<'a>) -> Result<(), ReadError> {
    let whole = graph.ledger.whole();
    graph.ledger.used(whole);
    for pair in pairs(dictionary)? {
        let [name, arcs] = pair?;
        let from = graph.vertex(name)?;
        let misshapen = || {
            let fix = "write each state as \"a\": {\"b\": 0.5, \"c\": 0.5}, or give a matrix alone as [[…], […]]";
            name.refusal("is not a state with its arcs", fix)
        };
        let is_map = arcs.text.starts_with('{') && parts(arcs.skip(1), b':').nth(1).is_some();
        let list =
            [("[", ']'), ("(", ')'), ("{", '}')].iter().find_map(|it| inside(arcs, it.0, it.1));
        let arcs: Vec<_> = match list {
            _ if is_map => pairs(arcs)?
                .map(|it| it.map(|[to, number]| (to, Some(number))))
                .collect::<Result<_, _>>()?,
            Some(list) => parts(list, b',').map(|to| (plain(to), None)).collect(),
            None => Err(misshapen())?,
        };
        for (to, number) in arcs {
            if to.text.starts_with(['[', '{'])
                || (number.is_none()
                    && is_number(to)
                    && to.text.contains('.')
                    && !to.text.contains('"'))
            {
                Err(misshapen())?;
            }
            let number = match number {
                Some(attributes) if attributes.text.starts_with('{') => weight(attributes, graph)?,
                number => number,
            };
            let ends = [from, graph.vertex(to)?];
            graph.link(ends, number, to, false)?;
        }
    }
    Ok(())
}
