//! Tests a graph of degree at most 3 for planarity, by the method of Demoucron, Malgrange and
//! Pertuiset: draw a cycle, then add one path at a time into a face that can hold it.

use foregone_core::{Arrange, Budget, Stop};
use petgraph::algo::bridges;
use petgraph::graph::UnGraph;
use petgraph::visit::EdgeRef;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Node, neighbours};

/// Each node's neighbours in the order of a drawing: a face that arrives by one leaves by the next.
pub(super) fn embed(nodes: usize, edges: &[[Node; 2]]) -> Option<Vec<Vec<Node>>> {
    let mut rotations = neighbours(nodes, edges);
    let graph = UnGraph::<(), ()>::from_edges(edges.iter().map(|&edge| <(_, _)>::from(edge)));
    let cut: FxHashSet<_> = bridges(&graph).map(|bridge| bridge.id().index()).collect();
    // At degree 3, what the bridges leave are blocks, and a bridge fits into any face.
    let in_blocks: Vec<_> =
        (0..edges.len()).filter(|at| !cut.contains(at)).map(|at| edges[at]).collect();
    let mut block = Block {
        links: neighbours(nodes, &in_blocks),
        drawn: FxHashMap::default(),
        faces: Vec::new(),
    };
    let mut is_done = vec![false; nodes];
    for root in 0..nodes {
        if is_done[root] || block.links[root].is_empty() {
            continue;
        }
        block.draw(root as Node)?;
        for face in &block.faces {
            for at in 0..face.len() {
                let [before, node, after] = [0, 1, 2].map(|ahead| face[(at + ahead) % face.len()]);
                if !std::mem::replace(&mut is_done[node as usize], true) {
                    rotations[node as usize].arrange_by(|&other| (other != before, other != after));
                }
            }
        }
    }
    Some(rotations)
}

struct Block {
    links: Vec<Vec<Node>>,
    /// For each drawn node, the faces that it is on.
    drawn: FxHashMap<Node, Vec<usize>>,
    faces: Vec<Vec<Node>>,
}

/// A connected part that is still to be drawn: a path across it, and all the drawn nodes it meets.
struct Fragment {
    path: Vec<Node>,
    feet: Vec<Node>,
}

impl Block {
    fn draw(&mut self, root: Node) -> Option<()> {
        let mut walk = vec![root, self.links[root as usize][0]];
        let cycle = loop {
            let [before, at] = [walk[walk.len() - 2], walk[walk.len() - 1]];
            let next = *self.links[at as usize].iter().find(|&&it| it != before)?;
            match walk.iter().position(|&it| it == next) {
                Some(first) => break walk.split_off(first),
                None => walk.push(next),
            }
        };
        self.drawn = cycle.iter().map(|&node| (node, vec![0, 1])).collect();
        self.faces = vec![cycle.iter().rev().copied().collect(), cycle];
        // A fragment that fits only one face must go first.
        let with_faces = |block: &Self, fragment: Fragment| {
            let holds_all =
                |face: &usize| fragment.feet.iter().all(|foot| block.drawn[foot].contains(face));
            let faces: Vec<_> =
                block.drawn[&fragment.feet[0]].iter().copied().filter(holds_all).collect();
            (faces, fragment.path)
        };
        while let Some((faces, path)) =
            self.fragments().into_iter().map(|it| with_faces(self, it)).min_by_key(|it| it.0.len())
        {
            self.split(*faces.first()?, &path);
        }
        Some(())
    }

    fn fragments(&self) -> Vec<Fragment> {
        let (mut fragments, mut parents) = (Vec::new(), FxHashMap::default());
        let beside = |face: &Vec<Node>, at: usize| {
            [1, face.len() - 1].map(|ahead| face[(at + ahead) % face.len()])
        };
        let corners = self
            .faces
            .iter()
            .flat_map(|face| (0..face.len()).map(move |at| (face[at], beside(face, at))));
        // A node has an edge still to draw only while it is on two faces.
        for (foot, drawn_ends) in corners.filter(|corner| self.drawn[&corner.0].len() == 2) {
            let Some(&first) = self.links[foot as usize].iter().find(|it| !drawn_ends.contains(it))
            else {
                continue;
            };
            if self.drawn.contains_key(&first) {
                fragments.push(Fragment { path: vec![foot, first], feet: vec![foot, first] });
                continue;
            } else if parents.contains_key(&first) {
                continue;
            }
            parents.insert(first, foot);
            let (mut waiting, mut fragment) =
                (vec![first], Fragment { path: Vec::new(), feet: Vec::new() });
            while let Some(node) = waiting.pop() {
                for &next in &self.links[node as usize] {
                    if !self.drawn.contains_key(&next) {
                        parents.entry(next).or_insert_with(|| {
                            waiting.push(next);
                            node
                        });
                        continue;
                    }
                    fragment.feet.push(next);
                    if next != foot && fragment.path.is_empty() {
                        let back = std::iter::successors(Some(node), |it| parents.get(it).copied());
                        fragment.path = [next].into_iter().chain(back).collect();
                    }
                }
            }
            fragments.push(fragment);
        }
        fragments
    }

    /// Draws a path between two nodes of a face.
    fn split(&mut self, number: usize, path: &[Node]) {
        let mut face = std::mem::take(&mut self.faces[number]);
        let place = |face: &[Node], node: Node| face.iter().position(|&it| it == node).unwrap_or(0);
        let first = place(&face, path[0]);
        face.rotate_left(first);
        let (last, inner) = (place(&face, path[path.len() - 1]), &path[1..path.len() - 1]);
        for node in &face {
            self.drawn.entry(*node).or_default().retain(|&it| it != number);
        }
        self.faces[number] = face[..=last].iter().chain(inner.iter().rev()).copied().collect();
        self.faces.push(face[last..].iter().chain(&face[..1]).chain(inner).copied().collect());
        for number in [number, self.faces.len() - 1] {
            self.faces[number]
                .iter()
                .for_each(|&node| self.drawn.entry(node).or_default().push(number));
        }
    }
}

/// A subdivision of K3,3: its two sets of three corners, and then the nodes on its paths.
pub(crate) fn non_planar_part(
    nodes: usize,
    arcs: &[[Node; 2]],
    budget: &Budget,
) -> Result<Option<[Vec<Node>; 2]>, Stop> {
    let mut edges: Vec<_> = arcs.iter().map(|&[a, b]| [a.min(b), a.max(b)]).collect();
    edges.arrange();
    edges.dedup();
    if embed(nodes, &edges).is_some() {
        return Ok(None);
    }
    let mut size = edges.len();
    while size > 1 {
        size = size.div_ceil(2);
        let mut at = 0;
        while at < edges.len() {
            budget.check()?;
            let fewer = [&edges[..at], edges.get(at + size..).unwrap_or_default()].concat();
            match embed(nodes, &fewer) {
                None => edges = fewer,
                Some(_) => at += size,
            }
        }
    }
    let links = neighbours(nodes, &edges);
    let of_degree = |degree: usize| {
        (0..nodes as Node).filter(|&it| links[it as usize].len() == degree).collect::<Vec<_>>()
    };
    let mut corners = of_degree(3);
    let far_corner = |&next: &Node| {
        let mut leg = [corners[0], next];
        while let [a, b] = links[leg[1] as usize][..] {
            leg = [leg[1], a + b - leg[0]];
        }
        leg[1]
    };
    let opposite: Vec<_> = links[corners[0] as usize].iter().map(far_corner).collect();
    corners.arrange_by(|corner| opposite.contains(corner));
    Ok(Some([corners, of_degree(2)]))
}
