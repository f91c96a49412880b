//! Gives an embedded graph its angles and bends, by Tamassia's flow of right angles.

use foregone_core::{Budget, Stop};
use rustc_hash::FxHashMap;

use super::Node;
use super::flow::Network;

/// A drawing with no lengths. A *dart* is an edge in one direction: edge n has darts 2n and 2n + 1.
pub(super) struct Shape {
    /// The way that each dart leaves its tail, in quarter turns to the left from east.
    pub(super) headings: Vec<i32>,
    /// Its left turns, less its right turns.
    pub(super) bends: Vec<i32>,
    /// For each dart, all those that share its tail.
    siblings: Vec<Vec<usize>>,
    /// A dart that has the outside on its left.
    pub(super) outer: usize,
}

impl Shape {
    pub(super) fn fewest_bends(
        edges: &[[Node; 2]],
        rotations: &[Vec<Node>],
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let ends: Vec<_> = edges.iter().flat_map(|&[a, b]| [[a, b], [b, a]]).collect();
        let darts: FxHashMap<_, _> = ends.iter().copied().zip(0..).collect();
        let leaving =
            |node: Node| rotations[node as usize].iter().map(|&to| darts[&[node, to]]).collect();
        let siblings: Vec<Vec<usize>> = ends.iter().map(|ends| leaving(ends[0])).collect();
        let next = |dart: usize| {
            let around = &siblings[dart ^ 1];
            around[(around.iter().position(|&it| it == dart ^ 1).unwrap_or(0) + 1) % around.len()]
        };

        // Each corner has one right angle to begin with. A node hands out the rest of its four.
        let mut supplies: Vec<_> = rotations.iter().map(|around| 4 - around.len() as i32).collect();
        let (mut faces, mut longest) = (vec![None; ends.len()], (0, 0));
        for first in 0..ends.len() {
            let (mut dart, mut sides) = (first, 0);
            while faces[dart].is_none() {
                (faces[dart], dart, sides) = (Some(supplies.len()), next(dart), sides + 1);
            }
            supplies.extend((sides > 0).then_some(4 - sides));
            longest = longest.max((sides, first));
        }
        let faces: Vec<usize> = faces.into_iter().flatten().collect();
        supplies[faces[longest.1]] -= 8;
        let corners = (0..ends.len()).map(|dart| (ends[dart][1] as usize, faces[dart], 0));
        let crossings = (0..ends.len()).map(|dart| (faces[dart], faces[dart ^ 1], 1));
        let mut flows =
            Network { supplies, arcs: corners.chain(crossings).collect() }.solve(budget)?.flows;
        let (spare_angles, lefts) = flows.split_at_mut(ends.len());
        straighten(spare_angles, &siblings, &faces);

        let bends: Vec<_> = (0..ends.len()).map(|dart| lefts[dart] - lefts[dart ^ 1]).collect();
        let (mut headings, mut waiting) = (vec![None; ends.len()], vec![(0, 0)]);
        while let Some((dart, heading)) = waiting.pop() {
            if headings[dart].is_none() {
                headings[dart] = Some(i32::rem_euclid(heading, 4));
                let arriving = heading + bends[dart];
                waiting.extend([
                    (dart ^ 1, arriving + 2),
                    (next(dart), arriving + 1 - spare_angles[dart]),
                ]);
            }
        }
        Ok(Self {
            headings: headings.into_iter().flatten().collect(),
            bends,
            siblings,
            outer: longest.1,
        })
    }

    /// Turns an edge's first end, if need be, so that the edge leaves it up or down.
    pub(super) fn turn_upright(&mut self, edge: usize) {
        if self.headings[2 * edge] % 2 == 1 {
            return;
        }
        let darts = &self.siblings[2 * edge];
        let bends_after =
            |turn: i32| darts.iter().map(|&dart| (self.bends[dart] - turn).abs()).sum::<i32>();
        let turn = if bends_after(1) <= bends_after(-1) { 1 } else { -1 };
        for &dart in darts {
            self.headings[dart] = (self.headings[dart] + turn).rem_euclid(4);
            self.bends[dart] -= turn;
            self.bends[dart ^ 1] += turn;
        }
    }
}

/// Straightens turns that undo each other, at nodes with two edges. They cost no bend, so the flow
/// may leave any number of them. A few fold a drawing well, but many wind it into a spiral.
fn straighten(spare_angles: &mut [i32], siblings: &[Vec<usize>], faces: &[usize]) {
    const MOST_TURNS: usize = 24;
    // The corners of each turn, by the faces of its wide and its narrow one.
    let mut turns = FxHashMap::<[usize; 2], Vec<[usize; 2]>>::default();
    for wide in (0..spare_angles.len()).filter(|&dart| spare_angles[dart] == 2) {
        if let [a, b] = siblings[wide ^ 1][..] {
            let corners = [wide, a ^ b ^ wide];
            turns.entry(corners.map(|dart| faces[dart])).or_default().push(corners);
        }
    }
    for (&[outside, inside], own) in &turns {
        let opposite = turns.get(&[inside, outside]).map_or(0, Vec::len);
        let count = Some(own.len().min(opposite)).filter(|&count| count > MOST_TURNS);
        own[..count.unwrap_or(0)].iter().flatten().for_each(|&dart| spare_angles[dart] = 1);
    }
}
