//! Draws a planar graph of degree at most 3 on a grid, with no step that can fail.
//!
//! It embeds the graph, gives it the shape with the fewest bends, and then the shortest edges.

mod compact;
mod flow;
mod planar;
mod shape;

use foregone_core::{Budget, Stop};

use crate::plane::Point;
pub(crate) use planar::non_planar_part;

pub(crate) type Node = u32;

/// Each node's neighbours, with repeats.
pub(crate) fn neighbours(nodes: usize, edges: &[[Node; 2]]) -> Vec<Vec<Node>> {
    let mut neighbours = vec![Vec::new(); nodes];
    for &[a, b] in edges {
        neighbours[a as usize].push(b);
        neighbours[b as usize].push(a);
    }
    neighbours
}

/// The corners of each edge, from its first end to its second.
///
/// The graph is connected and planar, and has no repeated edge. Each edge in `upright` leaves its
/// first end up or down, and no two of those share that end.
pub(crate) fn draw(
    nodes: usize,
    edges: &[[Node; 2]],
    upright: &[usize],
    budget: &Budget,
) -> Result<Vec<Vec<Point>>, Stop> {
    let rotations =
        planar::embed(nodes, edges).unwrap_or_else(|| unreachable!("the graph is planar"));
    let mut shape = shape::Shape::fewest_bends(edges, &rotations, budget)?;
    upright.iter().for_each(|&edge| shape.turn_upright(edge));
    compact::place(nodes, edges, &shape, budget)
}
