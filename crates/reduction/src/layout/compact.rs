//! Gives a shape its lengths. Cutting every face into rectangles gives a first drawing, and that
//! is then squeezed along each axis in turn.

use foregone_core::{Arrange, Budget, Stop};
use petgraph::unionfind::UnionFind;

use super::Node;
use super::flow::Network;
use super::shape::Shape;
use crate::plane::Point;

const MOST_SQUEEZES: usize = 8;

/// For each node or bend, its neighbour to the east, north, west and south.
#[derive(Clone)]
struct Mesh(Vec<[Option<usize>; 4]>);

pub(super) fn place(
    nodes: usize,
    edges: &[[Node; 2]],
    shape: &Shape,
    budget: &Budget,
) -> Result<Vec<Vec<Point>>, Stop> {
    let mut mesh = Mesh(vec![[None; 4]; nodes]);
    let lay = |(edge, &[first, last]): (usize, &[Node; 2])| {
        let (heading, bends) = (shape.headings[2 * edge], shape.bends[2 * edge]);
        let corners: Vec<_> = (0..bends.abs()).map(|_| mesh.add()).collect();
        let path = [&[first as usize], &corners[..], &[last as usize]].concat();
        for (leg, turns) in path.windows(2).zip(0..) {
            mesh.join(leg[0], (heading + turns * bends.signum()).rem_euclid(4) as usize, leg[1]);
        }
        path
    };
    let paths: Vec<_> = edges.iter().enumerate().map(lay).collect();

    let mut cut = mesh.clone();
    cut.cut_into_rectangles((
        edges[shape.outer / 2][shape.outer % 2] as usize,
        shape.headings[shape.outer] as usize,
    ));
    let mut places = vec![[0; 2]; mesh.0.len()];
    for axis in [0, 1] {
        let found = cut.shortest(axis, |_| Vec::new(), budget)?;
        places.iter_mut().zip(found).for_each(|(place, along)| place[axis] = along);
    }
    for axis in [0, 1].into_iter().cycle().take(MOST_SQUEEZES) {
        let found = mesh.shortest(axis, |lines| facing(lines, &places, axis), budget)?;
        places.iter_mut().zip(found).for_each(|(place, along)| place[axis] = along);
    }
    Ok(paths.iter().map(|path| path.iter().map(|&node| places[node]).collect()).collect())
}

/// The pairs of lines across an axis that see each other along it, the lesser first.
fn facing(lines: &[usize], places: &[Point], axis: usize) -> Vec<[usize; 2]> {
    let mut spans = rustc_hash::FxHashMap::<usize, [i32; 3]>::default();
    for (&line, place) in lines.iter().zip(places) {
        let across = place[1 - axis];
        let span = spans.entry(line).or_insert([place[axis], across, across]);
        *span = [span[0], span[1].min(across), span[2].max(across)];
    }
    let mut spans: Vec<_> = spans.into_iter().map(|(line, span)| (span, line)).collect();
    spans.arrange();
    let (mut last_seen, mut pairs) = (rustc_hash::FxHashMap::default(), Vec::new());
    for ([_, low, high], line) in spans {
        pairs.extend(
            (low..=high).filter_map(|across| Some([last_seen.insert(across, line)?, line])),
        );
        pairs.dedup();
    }
    pairs
}

impl Mesh {
    fn add(&mut self) -> usize {
        self.0.push([None; 4]);
        self.0.len() - 1
    }

    fn join(&mut self, from: usize, heading: usize, to: usize) {
        (self.0[from][heading % 4], self.0[to][(heading + 2) % 4]) = (Some(to), Some(from));
    }

    /// Follows the face on the left of a side, which is a node and a heading. It gives the next
    /// side, and the left turns into it.
    fn next(&self, (from, heading): (usize, usize)) -> ((usize, usize), i32) {
        let at = self.0[from][heading].unwrap_or(from);
        let turned = |turn: i32| (heading as i32 + turn).rem_euclid(4) as usize;
        let turn =
            [1, 0, -1].into_iter().find(|&turn| self.0[at][turned(turn)].is_some()).unwrap_or(-2);
        ((at, turned(turn)), turn)
    }

    fn cut_into_rectangles(&mut self, mut outer: (usize, usize)) {
        let nodes = self.0.len();
        // A frame that hangs from one outer corner makes the outside a face like any other.
        while self.next(outer).1 >= 0 {
            outer = self.next(outer).0;
        }
        let (corner, heading) = (self.next(outer).0.0, outer.1);
        let frame = [0; 5].map(|_| self.add());
        self.join(corner, heading, frame[0]);
        (0..5).for_each(|at| self.join(frame[at], heading + 1 + at, frame[(at + 1) % 5]));

        for node in 0..nodes {
            (0..4).for_each(|heading| self.cut_from(node, heading));
        }
    }

    /// If a side arrives at a wide corner, carries it on to the side that it faces.
    fn cut_from(&mut self, node: usize, heading: usize) {
        let Some(from) = self.0[node][(heading + 2) % 4] else { return };
        let (mut side, mut turns) = self.next((from, heading));
        if turns >= 0 {
            return;
        }
        while turns != 1 {
            let (next, turn) = self.next(side);
            (side, turns) = (next, turns + turn);
        }
        let (end, middle) = (self.next(side).0.0, self.add());
        self.join(side.0, side.1, middle);
        self.join(middle, side.1, end);
        self.join(node, heading, middle);
    }

    /// Each node's place along an axis, for the least total length. `apart` is given the line
    /// across the axis that each node is on, and gives more pairs of lines to keep in order.
    fn shortest(
        &self,
        axis: usize,
        apart: impl Fn(&[usize]) -> Vec<[usize; 2]>,
        budget: &Budget,
    ) -> Result<Vec<i32>, Stop> {
        let toward = |heading: usize| {
            self.0.iter().enumerate().filter_map(move |(node, it)| Some([node, it[heading]?]))
        };
        let mut joined = UnionFind::new(self.0.len());
        toward(1 - axis).for_each(|[a, b]| _ = joined.union(a, b));
        let (lines, mut supplies) = (joined.into_labeling(), vec![0; self.0.len()]);
        let mut pairs: Vec<_> = toward(axis).map(|ends| ends.map(|node| lines[node])).collect();
        for &[low, high] in &pairs {
            supplies[low] += 1;
            supplies[high] -= 1;
        }
        pairs.extend(apart(&lines));
        // The lengths are the dual of this flow.
        let arcs = pairs.into_iter().map(|[low, high]| (low, high, -1)).collect();
        let prices = Network { supplies, arcs }.solve(budget)?.prices;
        Ok(lines.iter().map(|&line| -prices[line]).collect())
    }
}
