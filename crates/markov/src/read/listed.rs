//! A chain from a list of edges, or from DOT.

use foregone_core::InputError;
use foregone_formats::edges::Graph;

use super::{Draft, Entry, Reading};

pub(super) fn draft(graph: Graph<'_>, reading: Reading) -> Result<Draft<'_>, InputError> {
    let (names, places) = graph.vertices.into_iter().unzip();
    let mut draft = Draft { names, places, ..Draft::default() };
    let has_weights =
        !reading.is_unweighted && graph.edges.iter().any(|edge| edge.weight.is_some());
    if reading.is_unweighted && graph.edges.iter().any(|edge| edge.weight.is_some()) {
        let notice = "weights were ignored; for several arcs on one line, write `a: b c`";
        draft.notices.push(notice.into());
    }
    for edge in graph.edges {
        let count = draft.entries.len();
        match edge.weight.filter(|_| has_weights) {
            Some(cell) => draft.add(
                edge.from,
                edge.to,
                cell,
                Reading { are_weights: reading.are_weights || edge.is_two_way, ..reading },
            )?,
            None if has_weights => {
                return Err(edge.place.error(
                    "this edge has no number, but others have",
                    "give every edge its chance or weight, or none",
                ));
            }
            None => draft.entries.push(Entry {
                from: edge.from,
                to: edge.to,
                value: None,
                is_two_way: false,
                place: edge.place,
            }),
        }
        draft.entries[count..].iter_mut().for_each(|entry| entry.is_two_way = edge.is_two_way);
    }
    Ok(draft)
}
