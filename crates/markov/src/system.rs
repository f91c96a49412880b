//! The part of a chain that needs equations. What the graph alone settles is taken out.

use std::ops::Range;

use crate::Chain;
use crate::components::{Components, UNREACHED, ranges};
use crate::lump::lump;

/// What becomes of a walk from a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Fate {
    /// The state is a target.
    Arrived,
    /// It arrives with chance 1.
    Sure,
    /// It may arrive, or be lost.
    Open,
    /// It cannot arrive, or no start leads to it.
    Lost,
}

/// The states that can reach a target and are not one. From each, the walk leaves them in the end.
///
/// With D the totals and W the weights among them, the solvers solve `(D - W) x = b`.
pub(crate) struct System {
    /// Arcs may also lead to [`System::target`], and to the state after it, which is lost.
    pub(crate) chain: Chain,
    /// The ends of the blocks of states. No arc leads to a later block.
    ends: Vec<usize>,
}

/// A chain's system, and how the chain's states map to it.
pub(crate) struct Reduction {
    pub(crate) system: System,
    pub(crate) fates: Vec<Fate>,
    pub(crate) places: Vec<u32>,
    /// A state that a start leads to, and from which no target can be reached.
    pub(crate) trap: Option<u32>,
}

impl System {
    /// The number that stands for every target.
    pub(crate) fn target(&self) -> u32 {
        self.chain.states()
    }

    pub(crate) fn blocks(&self) -> impl Iterator<Item = Range<u32>> {
        ranges(&self.ends).map(|range| range.start as u32..range.end as u32)
    }

    /// Makes all states one block, as transposed equations need.
    pub(crate) fn join_blocks(&mut self) {
        self.ends.drain(..self.ends.len().saturating_sub(1));
    }

    /// Whether a walk can come back to a state.
    pub(crate) fn has_cycle(&self) -> bool {
        let has_loop = |state: u32| self.chain.row(state).iter().any(|arc| arc.to == state);
        self.blocks().any(|block| block.len() > 1 || has_loop(block.start))
    }
}

impl Reduction {
    /// The system for walks from some starts. One that starts on a target takes a step first.
    pub(crate) fn new(chain: &Chain, starts: &[u32], is_target: impl Fn(u32) -> bool) -> Self {
        let first_steps = |&start: &u32| chain.row(start).iter().map(|arc| arc.to);
        let roots = starts.iter().copied().chain(starts.iter().flat_map(first_steps));
        let components = Components::new(chain, roots, &is_target);
        let fate_of = |state| if is_target(state) { Fate::Arrived } else { Fate::Lost };
        let mut fates: Vec<_> = (0..chain.states()).map(fate_of).collect();

        let (mut kept, mut ends, mut trap) = (Vec::new(), Vec::new(), None);
        for (number, members) in (0..).zip(components.iter()) {
            let (mut may_arrive, mut may_fail) = (false, false);
            for arc in members.iter().flat_map(|&member| chain.row(member)) {
                if components.of[arc.to as usize] != number {
                    may_arrive |= fates[arc.to as usize] != Fate::Lost;
                    may_fail |= matches!(fates[arc.to as usize], Fate::Open | Fate::Lost);
                }
            }
            if !may_arrive {
                trap = trap.or(Some(members[0]));
                continue;
            }
            for &member in members {
                fates[member as usize] = if may_fail { Fate::Open } else { Fate::Sure };
            }
            kept.extend(members);
            ends.push(kept.len());
        }

        let sink = |&fate: &Fate| kept.len() as u32 + u32::from(fate != Fate::Arrived);
        let mut places: Vec<_> = fates.iter().map(sink).collect();
        for (place, &state) in (0..).zip(&kept) {
            debug_assert_ne!(components.of[state as usize], UNREACHED);
            places[state as usize] = place;
        }
        Self { system: System { chain: chain.excerpt(&kept, &places), ends }, fates, places, trap }
    }

    /// Merges the states that have the same future, such as a board's mirror images.
    pub(crate) fn lumped(mut self, most_work: usize) -> Self {
        let Some((mut chain, classes)) = lump(&self.system.chain, most_work) else { return self };
        let target = chain.states();
        chain.push_uniform(&[]);
        chain.push_uniform(&[]);
        let inner = Self::new(&chain, &(0..target).collect::<Vec<_>>(), |state| state == target);
        for place in &mut self.places {
            *place = inner.places[classes[*place as usize] as usize];
        }
        Self { system: inner.system, ..self }
    }
}
