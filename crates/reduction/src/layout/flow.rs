//! Flow of least cost, on arcs with no limit, by successive shortest paths.

use std::collections::VecDeque;

use foregone_core::{Budget, Stop};

/// A network that has no cycle of negative cost, and whose supplies can be met.
pub(super) struct Network {
    /// What each node sends out. A demand is negative.
    pub(super) supplies: Vec<i32>,
    /// The tail, head and cost of each arc.
    pub(super) arcs: Vec<(usize, usize, i32)>,
}

/// The flow on each arc, and a price at each node that no arc's cost undercuts.
pub(super) struct Solution {
    pub(super) flows: Vec<i32>,
    pub(super) prices: Vec<i32>,
}

impl Network {
    pub(super) fn solve(mut self, budget: &Budget) -> Result<Solution, Stop> {
        let nodes = self.supplies.len();
        let mut touching = vec![Vec::new(); nodes];
        for (number, &(tail, head, _)) in self.arcs.iter().enumerate() {
            touching[tail].push(number);
            touching[head].push(number);
        }
        let mut flows = vec![0; self.arcs.len()];
        loop {
            budget.check()?;
            let is_done = self.supplies.iter().all(|&supply| supply == 0);
            let sources = (0..nodes).filter(|&node| is_done || self.supplies[node] > 0);
            let (prices, ways) = self.shortest_paths(sources, &touching, &flows);
            if is_done {
                return Ok(Solution { flows, prices });
            }
            // Every path of the tree stays shortest while the others are used.
            for sink in 0..nodes {
                let (mut path, mut source) = (Vec::new(), sink);
                while let Some(arc) = ways[source].filter(|_| self.supplies[sink] < 0) {
                    let (tail, head, _) = self.arcs[arc];
                    path.push((arc, if head == source { 1 } else { -1 }));
                    source = tail + head - source;
                }
                let undone = path.iter().filter(|way| way.1 < 0).map(|way| flows[way.0]);
                let amount =
                    undone.fold(self.supplies[source].min(-self.supplies[sink]), i32::min).max(0);
                path.iter().for_each(|&(arc, sign)| flows[arc] += sign * amount);
                self.supplies[source] -= amount;
                self.supplies[sink] += amount;
            }
        }
    }

    /// Each node's distance from the sources, and the arc that it is reached by. Flow can be undone.
    fn shortest_paths(
        &self,
        sources: impl Iterator<Item = usize>,
        touching: &[Vec<usize>],
        flows: &[i32],
    ) -> (Vec<i32>, Vec<Option<usize>>) {
        let (mut distances, mut ways) =
            (vec![i32::MAX; touching.len()], vec![None; touching.len()]);
        let (mut waiting, mut is_waiting) =
            (VecDeque::from_iter(sources), vec![false; touching.len()]);
        waiting.iter().for_each(|&source| (distances[source], is_waiting[source]) = (0, true));
        while let Some(node) = waiting.pop_front() {
            is_waiting[node] = false;
            for &arc in &touching[node] {
                let (tail, head, cost) = self.arcs[arc];
                let (next, distance) =
                    (tail + head - node, distances[node] + if tail == node { cost } else { -cost });
                if (tail == node || flows[arc] > 0) && distance < distances[next] {
                    (distances[next], ways[next]) = (distance, Some(arc));
                    waiting
                        .extend((!std::mem::replace(&mut is_waiting[next], true)).then_some(next));
                }
            }
        }
        (distances, ways)
    }
}
