//! The strongly connected components of the states that a walk can reach.

use std::ops::Range;

use crate::Chain;

/// The component of a state that was not reached.
pub(crate) const UNREACHED: u32 = u32::MAX;

/// Components are numbered so that no arc leads to a later one.
pub(crate) struct Components {
    /// The component of each state.
    pub(crate) of: Vec<u32>,
    /// The reached states by component, and in their own order within one.
    pub(crate) members: Vec<u32>,
    ends: Vec<usize>,
}

impl Components {
    /// Tarjan's search from some roots. It never enters a state where `stops` holds.
    pub(crate) fn new(
        chain: &Chain,
        roots: impl IntoIterator<Item = u32>,
        stops: impl Fn(u32) -> bool,
    ) -> Self {
        const FINISHED: u32 = u32::MAX;
        let states = chain.states() as usize;
        // 0 for a new state, and for one on the stack its place there, from 1.
        let mut marks: Vec<u32> =
            (0..chain.states()).map(|state| if stops(state) { FINISHED } else { 0 }).collect();
        let (mut of, mut ends, mut members) = (vec![UNREACHED; states], Vec::new(), Vec::new());
        let mut stack = Vec::new();
        // Each state being searched, with its next arc and the lowest mark that it can reach.
        let mut path: Vec<(u32, u32, u32)> = Vec::new();
        for root in roots {
            let mut entering = Some(root).filter(|&root| marks[root as usize] == 0);
            loop {
                if let Some(state) = entering.take() {
                    stack.push(state);
                    marks[state as usize] = stack.len() as u32;
                    path.push((state, 0, stack.len() as u32));
                }
                let Some((state, next_arc, lowest)) = path.last_mut() else { break };
                for arc in &chain.row(*state)[*next_arc as usize..] {
                    *next_arc += 1;
                    match marks[arc.to as usize] {
                        0 => entering = Some(arc.to),
                        mark => *lowest = mark.min(*lowest),
                    }
                    if entering.is_some() {
                        break;
                    }
                }
                if entering.is_some() {
                    continue;
                }
                let (mark, lowest) = (marks[*state as usize], *lowest);
                path.pop();
                if let Some(parent) = path.last_mut() {
                    parent.2 = parent.2.min(lowest);
                }
                if lowest == mark {
                    let first = members.len();
                    for member in stack.drain(mark as usize - 1..) {
                        (marks[member as usize], of[member as usize]) =
                            (FINISHED, ends.len() as u32);
                        members.push(member);
                    }
                    members[first..].sort_unstable();
                    ends.push(members.len());
                }
            }
        }
        Self { of, members, ends }
    }

    /// The states of each component in turn.
    pub(crate) fn iter(&self) -> impl Iterator<Item = &[u32]> {
        ranges(&self.ends).map(|range| &self.members[range])
    }
}

/// The ranges that end at each of `ends`, starting from 0.
pub(crate) fn ranges(ends: &[usize]) -> impl Iterator<Item = Range<usize>> {
    ends.iter().scan(0, |start, &end| Some(std::mem::replace(start, end)..end))
}
