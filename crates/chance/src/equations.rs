//! Writes out the first-passage equations, as a teacher would.

use foregone_core::{excerpt, words};
use foregone_formats::number;
use foregone_markov::{Chain, FirstPassage, RBig};
use foregone_present::report::Quantity;

use crate::Source;

const MOST_EQUATIONS: usize = 10_000;

/// An equation for the start and for each state that a walk may pass. They are for the mean `m`
/// if arrival is sure, and otherwise for its chance `p`.
pub(crate) fn write(
    source: &Source,
    chain: &Chain,
    passage: &FirstPassage,
    start: u32,
    targets: &[u32],
    notices: &mut Vec<String>,
) -> Vec<String> {
    let unknowns: Vec<_> = passage.unknowns().collect();
    let letter = if passage.trap().is_none() { 'm' } else { 'p' };
    let unknown = |state: u32| format!("{letter}({})", excerpt(&source.state_name(state)));
    let equation = |state: u32| {
        let total = chain.total(state);
        let is_uniform = chain.arcs(state).all(|arc| arc.1.is_one());
        let term = |(to, weight): (u32, &foregone_markov::UBig)| {
            let value = match unknowns.binary_search(&to) {
                Ok(_) => unknown(to),
                Err(_) if letter == 'p' && targets.binary_search(&to).is_ok() => "1".to_owned(),
                Err(_) => return None,
            };
            let chance = || number::write(&RBig::from_parts(weight.clone().into(), total.clone()));
            Some(if is_uniform {
                value
            } else if value == "1" {
                chance()
            } else {
                format!("{} {value}", chance())
            })
        };
        let terms: Vec<_> = chain.arcs(state).filter_map(term).collect();
        let sum = match terms.len() {
            0 => None,
            _ if !is_uniform || total.is_one() => Some(terms.join(" + ")),
            1 => Some(format!("{} / {total}", terms[0])),
            _ => Some(format!("({}) / {total}", terms.join(" + "))),
        };
        let parts: Vec<_> =
            (letter == 'm').then(|| "1".to_owned()).into_iter().chain(sum).collect();
        format!(
            "{} = {}",
            unknown(state),
            if parts.is_empty() { "0".to_owned() } else { parts.join(" + ") }
        )
    };
    if unknowns.len() > MOST_EQUATIONS {
        notices
            .push(format!("only the first {} equations are shown", words::grouped(MOST_EQUATIONS)));
    }
    let others = unknowns.iter().copied().filter(|&state| state != start);
    [start].into_iter().chain(others).take(MOST_EQUATIONS).map(equation).collect()
}

/// How a mean was found.
pub(crate) fn summary(passage: &FirstPassage, mean: &Quantity) -> String {
    let (all, distinct) = (passage.unknowns().count(), passage.distinct_unknowns() as usize);
    let merged = if distinct < all {
        format!(", or {} once states with the same future are merged", words::grouped(distinct))
    } else {
        String::new()
    };
    let how =
        if mean.exact.is_some() { "solved exactly" } else { "solved to within proved bounds" };
    match all {
        0 => "Every first step arrives.".to_owned(),
        _ => format!(
            "The mean from each state is one step more than the average over where it leads. That gives {}{merged}, {how}.",
            words::counted(all, "equation", "equations")
        ),
    }
}
