//! Turns a drawn graph into kings. An arc is a wire of enemy kings, and a vertex hands the turn over.
//!
//! ```text
//!  W  .  W  .  .  .  W  .  W     wires in, from the left and the right
//!  .  .  .  W  .  W  .  .  .
//!  .  W  W  p  m  p  W  W  .     backer, taker, and the squares p, m, p
//!  .  .  .  .  B  .  .  .  .     the wire out
//! ```
//!
//! Black's jump stops on p, since the taker is backed. The taker must capture it, lands on m, and
//! goes on down the wire out. If that is used up, it stops there, and Black has a free move.

use foregone_core::{Budget, Stop};
use foregone_draughts::Side;
use foregone_graph::Vertex;
use rustc_hash::FxHashSet;

use crate::layout::{self, Node};
use crate::plane::{Kings, Point, lay_wire};
use crate::{Core, Instance};

/// The squares between grid lines. It keeps tiles from touching, and leaves ways between wires.
const PITCH: Point = [10, 8];

/// The graph that is drawn. The wire out of a choice forks at a node of its own.
struct Skeleton {
    nodes: usize,
    edges: Vec<[Node; 2]>,
    /// Each vertex's node, and the edge that leaves it.
    vertices: Vec<Option<(Node, Option<usize>)>>,
    /// The edges that each arc runs along. None are given for one that play cannot reach.
    routes: Vec<Vec<usize>>,
}

impl Skeleton {
    fn of(instance: &Instance) -> Self {
        let mut numbers = 0..;
        let mut node = || numbers.next().unwrap_or_default();
        let mut vertices: Vec<_> =
            instance.movers.iter().map(|mover| mover.map(|_| (node(), None))).collect();
        let (mut edges, mut routes, mut joined) = (Vec::new(), Vec::new(), FxHashSet::default());
        for &[tail, head] in &instance.arcs {
            let mut route = Vec::new();
            if let (Some((to, _)), Some((from, first_edge))) =
                (vertices[head as usize], &mut vertices[tail as usize])
            {
                let mut from = *from;
                if instance.arcs.iter().filter(|arc| arc[0] == tail).count() == 2 {
                    let stem = *first_edge.get_or_insert_with(|| {
                        edges.push([from, node()]);
                        edges.len() - 1
                    });
                    route.push(stem);
                    from = edges[stem][1];
                }
                // A node in the middle keeps a second edge between two nodes apart from the first.
                let middle = (!joined.insert([from.min(to), from.max(to)])).then(&mut node);
                for next in middle.into_iter().chain([to]) {
                    route.push(edges.len());
                    edges.push([std::mem::replace(&mut from, next), next]);
                }
                first_edge.get_or_insert(route[0]);
            }
            routes.push(route);
        }
        Self { nodes: node() as usize, edges, vertices, routes }
    }
}

/// Where a side's jumps cross a point of the grid. White's lattice is one square along.
fn crossing([x, y]: Point, side: Side) -> Point {
    [PITCH[0] * x + i32::from(side == Side::White), PITCH[1] * y]
}

fn heading(from: Point, to: Point) -> Point {
    [0, 1].map(|axis| (to[axis] - from[axis]).signum())
}

pub(crate) fn build(instance: &Instance, budget: &Budget) -> Result<Core, Stop> {
    let Skeleton { nodes, edges, vertices, routes } = Skeleton::of(instance);
    let has_tile = |&(vertex, _): &(Vertex, _)| vertex != instance.start;
    let upright: Vec<_> =
        (0..).zip(&vertices).filter(has_tile).filter_map(|(_, it)| it.as_ref()?.1).collect();
    let drawn = layout::draw(nodes, &edges, &upright, budget)?;
    let path =
        |route: &Vec<usize>| route.iter().flat_map(|&edge| drawn[edge].iter().copied()).collect();
    let paths: Vec<Vec<Point>> = routes.iter().map(path).collect();
    // Where an arc comes from, as seen from its head.
    let origin = |path: &Vec<Point>| heading(path[path.len() - 1], path[path.len() - 2]);

    let (mut kings, mut stops, mut sites) = (Kings::default(), vec![None; paths.len()], Vec::new());
    for (vertex, mover) in (0..).zip(&instance.movers) {
        let Some(mover) = *mover else { continue };
        let meeting = |end: usize| {
            let (arcs, paths) = (&instance.arcs, &paths);
            (0..paths.len()).filter(move |&arc| arcs[arc][end] == vertex && !paths[arc].is_empty())
        };
        let [leaving, entering] = [0, 1].map(|end| meeting(end).collect::<Vec<_>>());
        let cell = leaving
            .first()
            .map_or_else(|| paths[entering[0]][paths[entering[0]].len() - 1], |&arc| paths[arc][0]);
        let [u, v] = crossing(cell, mover);
        sites.push((vertex, [u, v], [entering.len(), leaving.len()]));
        if entering.is_empty() {
            kings.insert([u, v], mover);
        }
        let down = match leaving.first() {
            Some(&arc) => heading(cell, paths[arc][1])[1],
            None => {
                if origin(&paths[entering[0]])[1] < 0 {
                    1
                } else {
                    -1
                }
            }
        };
        for &arc in &entering {
            let [sideways, _] = origin(&paths[arc]);
            let own_side = crossing(cell, mover.other())[0] - u;
            let other = entering.iter().map(|&it| origin(&paths[it])[0]).sum::<i32>() - sideways;
            let side = [sideways, -other, own_side].into_iter().find(|&it| it != 0).unwrap_or(1);
            let stop = [u + side, v + 2 * down];
            let mut wire: Vec<_> =
                paths[arc].iter().map(|&it| crossing(it, mover.other())).collect();
            wire.pop();
            if instance.arcs[arc][0] != instance.start {
                wire[0][1] += 2 * heading(paths[arc][0], paths[arc][1])[1];
            }
            // A wire from above steps across to its side before it reaches the tile.
            wire.extend(
                [own_side, side]
                    .map(|it| [u + it, v - 2 * down])
                    .into_iter()
                    .filter(|_| sideways == 0),
            );
            wire.extend([[u + side, v], stop]);
            lay_wire(&mut kings, &wire, mover.other());
            kings.extend([2, 3].map(|far| ([u + far * side, stop[1]], mover)));
            stops[arc] = Some(stop);
        }
    }
    Ok(Core { kings, stops, sites })
}
