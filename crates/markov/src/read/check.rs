//! Checks that a file's numbers make a chain, and turns them into whole weights.

use dashu_base::{Abs, BitTest, Gcd, UnsignedAbs};
use dashu_int::UBig;
use dashu_ratio::RBig;
use foregone_core::{InputError, Message, Remedy, excerpt, is_one_slip};
use foregone_formats::{Edge, Graph, Numbers, ReadError, number};

use super::{Draft, NamedChain, Reading};
use crate::Chain;

/// A row this close to 1 was rounded when it was written.
const ONE_PART_IN: u32 = 1_000_000;
const MOST_DENOMINATOR_BITS: usize = 1 << 16;
const MOST_NAMED: usize = 5;

fn sum(graph: &Graph, edges: &[Edge]) -> RBig {
    edges.iter().fold(RBig::ZERO, |sum, &edge| sum + graph.weight(edge))
}

fn is_near(sum: &RBig, whole: u8) -> bool {
    (sum - UBig::from(whole)).abs() * UBig::from(ONE_PART_IN) <= whole.into()
}

/// Each state with its arcs, of some that are in order.
fn rows(mut arcs: &[Edge], states: usize) -> impl Iterator<Item = (u32, &[Edge])> {
    (0..states as u32).map(move |state| {
        let row;
        (row, arcs) = arcs.split_at(arcs.iter().take_while(|arc| arc.from == state).count());
        (state, row)
    })
}

pub(super) fn chain(mut draft: Draft, reading: Reading) -> Result<NamedChain, ReadError> {
    draft.orient(reading);
    let mut arcs = std::mem::take(&mut draft.graph.edges);
    let is_symmetric = !arcs.is_empty() && arcs.iter().all(|edge| edge.is_two_way());
    let has_numbers = arcs.iter().any(|edge| edge.has_weight()) || arcs.is_empty();
    let are_chances = has_numbers
        && draft.graph.numbers == Numbers::Chances
        && !arcs.iter().any(|edge| edge.is_two_way());
    if !has_numbers && !is_symmetric {
        let notice =
            Message::from("the arcs have no numbers, so those out of a state are equally likely");
        draft.graph.ledger.notice(notice.and("; {} would add their reverses", Remedy::Undirected));
    }
    merge(&mut arcs, &mut draft.graph)?;

    // Symmetric weights stay so only if every row is scaled alike.
    let shared = is_symmetric.then(|| common_denominator(&draft.graph, &arcs).ok()).flatten();
    let shared = shared.filter(|scale| scale.bit_len() < 256);
    let (mut chain, mut rescaled, mut endings) = (Chain::default(), 0, Vec::new());
    for (state, row) in rows(&arcs, draft.graph.order()) {
        let graph = &draft.graph;
        let scale = shared.clone().map_or_else(|| common_denominator(graph, row), Ok)?;
        let whole = |value: &RBig| &scale / value.denominator() * value.numerator().unsigned_abs();
        let mut weights: Vec<_> =
            row.iter().map(|&arc| (arc.to, whole(graph.weight(arc)))).collect();
        let has_row =
            draft.is_matrix && !draft.absent[usize::from(draft.is_transposed)].contains(&state);
        if are_chances && (has_row || !row.is_empty()) {
            let total: UBig = weights.iter().map(|arc| &arc.1).sum();
            rescaled += usize::from(total != scale);
            if total != scale && !is_near(&RBig::from_parts(total.into(), scale.clone()), 1) {
                Err(wrong_sum(&draft, &arcs, state, row, reading))?;
            }
        }
        let divisor = weights.iter().map(|arc| arc.1.clone()).reduce(|a, b| a.gcd(b));
        if let Some(divisor) = divisor.filter(|it| shared.is_none() && !it.is_one()) {
            weights.iter_mut().for_each(|arc| arc.1 /= &divisor);
        }
        endings.extend(row.is_empty().then_some(state));
        chain.push(if row.is_empty() { vec![(state, UBig::ONE)] } else { weights });
        draft.graph.spend(row.len() * (scale.bit_len() / 64 * 8))?;
    }
    chain.is_symmetric = shared.is_some();
    drop(arcs);
    if rescaled > 0 {
        let (rows, were) = if rescaled == 1 { ("row sums", "was") } else { ("rows sum", "were") };
        draft
            .graph
            .ledger
            .notice(format!("{rescaled} {rows} to within a millionth of 1, and {were} rescaled"));
    }
    note_endings(&mut draft, &endings)?;
    let (names, ledger) = draft.graph.close();
    Ok(NamedChain { chain, names, labels: draft.labels, notices: ledger.close() })
}

fn common_denominator(graph: &Graph, arcs: &[Edge]) -> Result<UBig, InputError> {
    let mut common = UBig::ONE;
    for &arc in arcs {
        let denominator = graph.weight(arc).denominator();
        common *= denominator / (&common).gcd(denominator);
        if common.bit_len() > MOST_DENOMINATOR_BITS {
            return Err(graph.word_at(arc.start()).error(
                "the fractions of this row need a denominator of over 19,000 digits",
                "round them",
            ));
        }
    }
    Ok(common)
}

#[inline(never)]
fn sort(edges: &mut [Edge], key: fn(&Edge) -> u64) {
    edges.sort_unstable_by_key(key);
}

/// Leaves arcs in order of their states. Repeats add up, but an edge that is listed from both of
/// its ends counts once.
fn merge(edges: &mut Vec<Edge>, graph: &mut Graph) -> Result<(), ReadError> {
    let key = |&edge: &Edge| {
        let edge = if edge.is_two_way() && edge.from > edge.to { edge.reversed() } else { edge };
        u64::from(edge.is_two_way()) << 63 | u64::from(edge.from) << 32 | u64::from(edge.to)
    };
    sort(edges, key);
    // An undirected edge that is listed from one end, and one that is listed from both.
    let (mut kept, mut at, mut listed) = (0, 0, [None; 2]);
    while let Some(&first) = edges.get(at) {
        let count = edges[at..].iter().take_while(|edge| key(edge) == key(&first)).count();
        let (merged, is_twice) = match count {
            1 => (first, false),
            _ => add_up(&mut edges[at..at + count], graph)?,
        };
        if first.is_two_way() && first.from != first.to {
            listed[usize::from(is_twice)].get_or_insert(first);
        }
        graph.spend(0)?;
        edges[kept] = merged;
        (kept, at) = (kept + 1, at + count);
    }
    edges.truncate(kept);
    if let [Some(_), Some(twice)] = listed {
        let [a, b] = [twice.from, twice.to].map(|end| excerpt(graph.name(end)));
        graph.ledger.notice(format!("an edge that is listed from both ends, as between `{a}` and `{b}`, counts once; for two edges, list both from the same end"));
    }
    let directed = edges.partition_point(|edge| !edge.is_two_way());
    if directed < kept {
        edges.reserve_exact(kept - directed);
        for at in directed..kept {
            let edge = edges[at];
            edges.extend((edge.from != edge.to).then(|| edge.reversed()));
        }
        sort(edges, |edge| edge.from.into());
    }
    Ok(())
}

/// One edge for several between the same states, and whether they are listed from both ends.
fn add_up(same: &mut [Edge], graph: &mut Graph) -> Result<(Edge, bool), ReadError> {
    sort(same, |edge| edge.start() as u64);
    let (forth, back): (Vec<_>, Vec<_>) = same.iter().partition(|edge| edge.from == same[0].from);
    let [one, other] = [&forth, &back].map(|edges| sum(graph, edges));
    if !back.is_empty() && one != other {
        let [one, other] = [&one, &other].map(number::write);
        let fix = match same[0].has_weight() {
            true => Message::from("an undirected edge has one weight: make them agree")
                .and(", or use {} alone", Remedy::Weights),
            false => "to count every line, list them all from the same end".into(),
        };
        let cause = format!("this edge weighs {one} one way and {other} the other");
        Err(graph.word_at(same[same.len() - 1].start()).error(cause, fix))?;
    }
    Ok((
        if forth.len() == 1 { forth[0] } else { graph.reweighed(forth[0], one)? },
        !back.is_empty(),
    ))
}

fn wrong_sum(
    draft: &Draft,
    arcs: &[Edge],
    state: u32,
    row: &[Edge],
    reading: Reading,
) -> InputError {
    let graph = &draft.graph;
    let mut columns = vec![RBig::ZERO; graph.order()];
    arcs.iter().for_each(|&arc| columns[arc.to as usize] += graph.weight(arc));
    let is_absent = |state: &u32| draft.absent[usize::from(!draft.is_transposed)].contains(state);
    let is_percent = |(_, row): (u32, &[Edge])| row.is_empty() || is_near(&sum(graph, row), 100);
    let fix = if (0..).zip(&columns).all(|(state, sum)| is_absent(&state) || is_near(sum, 1)) {
        if reading.is_transposed {
            Message::from("the rows sum to 1 as they are").and(": leave out {}", Remedy::Transpose)
        } else {
            Message::from("the columns sum to 1, so each may be the state that is left")
                .and(": use {}", Remedy::Transpose)
        }
    } else if row.is_empty() {
        "if the walk ends in this state, give it a chance of 1 to stay there".into()
    } else if rows(arcs, graph.order()).all(is_percent) {
        Message::from("these look like percentages: add % to each")
            .and(", or use {}", Remedy::Normalize)
    } else if arcs.iter().all(|&arc| graph.weight(arc).is_int()) {
        let fix = Message::advice("if these are counts or weights, use {}", Remedy::Weights);
        match draft.is_matrix && graph.order() <= 3 {
            true => fix.and("; for a list of edges, use {}", Remedy::Format("edges")),
            false => fix,
        }
    } else {
        Message::from("correct the row")
            .and(", or use {} to divide each row by its sum", Remedy::Normalize)
    };
    let own_row = draft.rows.get(state as usize).copied();
    let first_arc = row.iter().map(|arc| arc.start()).min().map(|start| graph.word_at(start));
    let place = own_row.filter(|_| !draft.is_transposed).or(first_arc).or(own_row);
    let cause = format!(
        "the chances out of `{}` sum to {}, not 1",
        excerpt(graph.name(state)),
        excerpt(&number::write(&sum(graph, row)))
    );
    place.unwrap_or(graph.word_at(0).part(0..0)).error(cause, fix)
}

/// The first few of some names, and how many more there are.
pub(super) fn listed<'a>(mut names: impl Iterator<Item = &'a str>) -> String {
    let mut shown: Vec<_> =
        names.by_ref().take(MOST_NAMED).map(|it| format!("`{}`", excerpt(it))).collect();
    shown.extend(Some(names.count()).filter(|&more| more > 0).map(|more| format!("{more} more")));
    shown.join(", ")
}

/// A state with no way out keeps the walk, unless its name looks like a slip for another's.
fn note_endings(draft: &mut Draft, endings: &[u32]) -> Result<(), InputError> {
    let graph = &mut draft.graph;
    let others = || {
        let states = (0..graph.order() as u32).filter(|it| endings.binary_search(it).is_err());
        states.map(|state| graph.name(state))
    };
    for &state in endings.iter().take(MOST_NAMED).filter(|_| !draft.is_matrix) {
        let (name, lower) = (graph.name(state), graph.name(state).to_lowercase());
        // `s1` and `s2`, or `cat` and `car`, differ on purpose.
        let is_wordy = |name: &str| name.len() > 4 && name.chars().all(char::is_alphabetic);
        let is_twin = |other: &&str| other.chars().flat_map(char::to_lowercase).eq(lower.chars());
        let is_close = |other: &&str| is_wordy(name) && is_wordy(other) && is_one_slip(name, other);
        if let Some(meant) = others().find(is_twin).or_else(|| others().find(is_close)) {
            let fix = format!(
                "did you mean `{}`? If the walk ends there, give it an arc to itself",
                excerpt(meant)
            );
            let cause = format!("the state `{}` has no arcs of its own", excerpt(name));
            return Err(graph.vertex_error(state, cause, fix));
        }
    }
    if !endings.is_empty() {
        let names = listed(endings.iter().map(|&state| graph.name(state)));
        graph.ledger.notice(format!("a walk stays for ever in a state with no way out: {names}"));
    }
    Ok(())
}
