//! Checks that a graph is a game of Bipartite Planar Geography.

use std::collections::VecDeque;

use foregone_core::{Budget, Stop, excerpt};
use foregone_draughts::Side;
use foregone_graph::{Digraph, Vertex};

use crate::{layout, refusal};

/// The most vertices. Fewer can need more kings than a position holds, if their wires are long.
pub const MOST_VERTICES: usize = 2000;

/// A graph that has passed every check.
#[derive(Clone, Debug)]
pub struct Instance {
    /// The vertex that no arc enters.
    pub start: Vertex,
    /// The tail and head of each of the graph's links.
    pub(crate) arcs: Vec<[Vertex; 2]>,
    /// Who moves from each vertex. None for one that play cannot reach.
    pub(crate) movers: Vec<Option<Side>>,
}

fn listed(graph: &Digraph, vertices: &[Vertex]) -> String {
    const MOST_NAMED: usize = 40;
    let names: Vec<_> =
        vertices.iter().take(MOST_NAMED).map(|&it| excerpt(graph.name(it))).collect();
    format!("{}{}", names.join(", "), if vertices.len() > MOST_NAMED { ", ..." } else { "" })
}

impl Instance {
    /// Checks the graph, and names the part that fails.
    pub fn check(graph: &Digraph, budget: &Budget) -> Result<Self, Stop> {
        let vertices = graph.size()[0];
        if vertices > MOST_VERTICES {
            return Err(refusal(format!("the graph has {vertices} vertices"), "use at most 2,000"));
        } else if let Some(link) = graph.links.iter().find(|link| link.is_two_way) {
            let cause = format!(
                "the edge between {} has no direction",
                listed(graph, &link.ends).replace(", ", " and ")
            );
            return Err(refusal(cause, "give arcs; in DOT, use digraph and ->"));
        }
        let arcs: Vec<_> = graph.links.iter().map(|link| link.ends).collect();
        if let Some(cycle) = odd_cycle(vertices, &arcs) {
            let cause = format!(
                "the graph is not bipartite: it has the odd cycle {}",
                listed(graph, &cycle)
            );
            return Err(refusal(
                cause,
                "every arc must lead from one player's vertices to the other's",
            ));
        }
        let start = check_degrees(graph, &arcs)?;
        if let Some([corners, paths]) = layout::non_planar_part(vertices, &arcs, budget)? {
            let cause = format!(
                "the graph is not planar: each of {} has its own path to each of {}",
                listed(graph, &corners[..3]),
                listed(graph, &corners[3..])
            );
            let through = if paths.is_empty() {
                String::new()
            } else {
                format!(", which go through {}", listed(graph, &paths))
            };
            return Err(refusal(cause, format!("remove an arc from one of those paths{through}")));
        }
        let (mut movers, mut waiting) = (vec![None; vertices], vec![(start, Side::Black)]);
        while let Some((vertex, side)) = waiting.pop() {
            if movers[vertex as usize].replace(side).is_none() {
                waiting.extend(graph.heads(vertex).iter().map(|&head| (head, side.other())));
            }
        }
        Ok(Self { start, arcs, movers })
    }

    /// The vertices that play cannot reach. They are left off the board.
    pub fn unreachable(&self) -> usize {
        self.movers.iter().filter(|mover| mover.is_none()).count()
    }
}

/// The start, if every vertex has a degree that is allowed.
fn check_degrees(graph: &Digraph, arcs: &[[Vertex; 2]]) -> Result<Vertex, Stop> {
    let fix =
        "the start has no arc in and one out, and every other vertex (1,0), (1,1), (1,2) or (2,1)";
    let mut degrees = vec![[0_usize; 2]; graph.size()[0]];
    for &[tail, head] in arcs {
        degrees[head as usize][0] += 1;
        degrees[tail as usize][1] += 1;
    }
    let mut starts = Vec::new();
    for (vertex, degree) in (0..).zip(degrees) {
        match degree {
            [0, 1] => starts.push(vertex),
            [1, 0..=2] | [2, 1] => {}
            [entering, leaving] => {
                let cause = format!(
                    "the vertex {} has degree ({entering},{leaving}), in and out",
                    listed(graph, &[vertex])
                );
                return Err(refusal(cause, fix));
            }
        }
    }
    match starts[..] {
        [start] => Ok(start),
        [] => Err(refusal("the graph has no start: an arc enters every vertex", fix)),
        _ => Err(refusal(
            format!("the graph has more than one start: {}", listed(graph, &starts)),
            fix,
        )),
    }
}

/// A cycle of odd length, with the directions of the arcs ignored.
fn odd_cycle(vertices: usize, arcs: &[[Vertex; 2]]) -> Option<Vec<Vertex>> {
    let neighbours = layout::neighbours(vertices, arcs);
    let mut parents: Vec<Option<(Vertex, bool)>> = vec![None; vertices];
    for root in 0..vertices as Vertex {
        let mut waiting =
            VecDeque::from_iter(parents[root as usize].is_none().then_some((root, false)));
        parents[root as usize].get_or_insert((root, false));
        while let Some((vertex, is_odd)) = waiting.pop_front() {
            for &other in &neighbours[vertex as usize] {
                match parents[other as usize] {
                    None => {
                        parents[other as usize] = Some((vertex, !is_odd));
                        waiting.push_back((other, !is_odd));
                    }
                    // Both are as far from the root, so their paths back meet in step.
                    Some((_, same)) if same == is_odd => {
                        let (mut left, mut right) = (vec![vertex], vec![other]);
                        while left.last() != right.last() {
                            for path in [&mut left, &mut right] {
                                path.extend(
                                    path.last().and_then(|&it| parents[it as usize]).map(|it| it.0),
                                );
                            }
                        }
                        right.pop();
                        return Some(left.into_iter().rev().chain(right).collect());
                    }
                    Some(_) => {}
                }
            }
        }
    }
    None
}
