//! Odds by back-substitution. All nodes of a stage share one denominator, so nothing is reduced
//! until the end.

use std::cmp::Reverse;

use dashu_base::Gcd;
use foregone_core::{Budget, Stop, parallel};
use foregone_markov::{Bounds, UBig};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{BestMoves, Odds, win_and_loss};
use crate::turns::Turns;

/// The chance of a win and of a loss for the root's mover, and the mean length, as numerators.
type Sums = [UBig; 3];

/// A graph with no cycle, in stages.
pub(super) struct Stages<'a> {
    turns: &'a Turns,
    stages: Vec<Vec<u32>>,
    /// Each node's stage, and its place there.
    places: Vec<(u32, u32)>,
}

/// A stage that has been solved.
#[derive(Default)]
struct Solved {
    sums: Vec<Sums>,
    denominator: UBig,
}

impl Solved {
    fn bytes(nodes: usize, denominator: &UBig) -> usize {
        nodes * (size_of::<Sums>() + 3 * size_of_val(denominator.as_words()))
    }
}

impl<'a> Stages<'a> {
    /// None if there is a cycle.
    pub(super) fn of(turns: &'a Turns) -> Option<Self> {
        let (stages, nodes) = (turns.graph.stages(), turns.graph.nodes() as usize);
        if stages.iter().map(Vec::len).sum::<usize>() < nodes {
            return None;
        }
        let mut places = vec![(0, 0); nodes];
        for (stage, members) in (0..).zip(&stages) {
            (0..).zip(members).for_each(|(place, &node)| places[node as usize] = (stage, place));
        }
        Some(Self { turns, stages, places })
    }

    pub(super) fn odds(&self, budget: &Budget) -> Result<Odds, Stop> {
        let (Solved { sums, denominator }, _) = self.substitute(None, budget)?;
        let [win, loss, length] = &sums[0];
        let share = |numerator: &UBig| Bounds::ratio(numerator, &denominator);
        Ok(Odds {
            results: [win, &(&denominator - win - loss), loss].map(share),
            endless: Bounds::ZERO,
            length: Some(share(length)),
        })
    }

    pub(super) fn best_moves(&self, chooser: u8, budget: &Budget) -> Result<BestMoves, Stop> {
        Ok(self.substitute(Some(chooser), budget)?.1)
    }

    /// Solves the stages from the last. It returns the first, which is the root alone.
    fn substitute(
        &self,
        chooser: Option<u8>,
        budget: &Budget,
    ) -> Result<(Solved, BestMoves), Stop> {
        let graph = &self.turns.graph;
        let later_stages = |stage: &[u32]| -> FxHashSet<u32> {
            let children = stage.iter().flat_map(|&node| graph.children(node));
            children.map(|&child| self.places[child as usize].0).collect()
        };
        let mut first_readers = vec![usize::MAX; self.stages.len()];
        for (reader, stage) in self.stages.iter().enumerate().rev() {
            later_stages(stage).into_iter().for_each(|read| first_readers[read as usize] = reader);
        }

        let mut solved: Vec<Solved> = self.stages.iter().map(|_| Solved::default()).collect();
        let mut best = vec![Box::default(); chooser.map_or(0, |_| graph.nodes() as usize)];
        let (mut below, mut bytes) = (UBig::ONE, 0);
        for (number, stage) in self.stages.iter().enumerate().rev() {
            let degrees: FxHashSet<_> =
                stage.iter().map(|&node| graph.children(node).len().max(1)).collect();
            let multiple =
                degrees.into_iter().map(UBig::from).fold(UBig::ONE, |a, b| &a / (&a).gcd(&b) * b);
            let scale = |read: u32| (read, &below / &solved[read as usize].denominator);
            let scales: FxHashMap<_, _> = later_stages(stage).into_iter().map(scale).collect();
            let denominator = &below * &multiple;
            bytes += Solved::bytes(stage.len(), &denominator);
            if bytes as u64 > budget.memory {
                return Err(Stop::OutOfMemory);
            }
            let sums_of = |&child: &u32| {
                let (stage, place) = self.places[child as usize];
                solved[stage as usize].sums[place as usize]
                    .each_ref()
                    .map(|sum| sum * &scales[&stage])
            };
            let solve = |place: usize| {
                if place.is_multiple_of(256) {
                    budget.check()?;
                }
                Ok(self.solve_node(stage[place], chooser, sums_of, &multiple, &denominator))
            };
            let found = parallel::try_map_range::<_, Stop>(stage.len(), solve)?;
            let (sums, moves): (Vec<_>, Vec<_>) = found.into_iter().unzip();
            if chooser.is_some() {
                stage.iter().zip(moves).for_each(|(&node, moves)| best[node as usize] = moves);
            }
            for read in scales.into_keys().filter(|&read| first_readers[read as usize] == number) {
                let freed = std::mem::take(&mut solved[read as usize]);
                bytes -= Solved::bytes(freed.sums.len(), &freed.denominator);
            }
            below.clone_from(&denominator);
            solved[number] = Solved { sums, denominator };
        }
        Ok((solved.swap_remove(0), best))
    }

    /// `sums_of` gives a child's sums over `denominator / multiple`.
    fn solve_node(
        &self,
        node: u32,
        chooser: Option<u8>,
        sums_of: impl Fn(&u32) -> Sums,
        multiple: &UBig,
        denominator: &UBig,
    ) -> (Sums, Box<[u32]>) {
        let mut sums = Sums::default();
        if let Some(result) = self.turns.result(node) {
            if result != 1 {
                sums[result / 2].clone_from(denominator);
            }
            return (sums, Box::default());
        }
        let children = self.turns.graph.children(node);
        let player = self.turns.players[node as usize];
        if chooser == Some(player) {
            let [win, loss] = win_and_loss(player).map(|result| result / 2);
            let all: Vec<_> = children.iter().map(sums_of).collect();
            let merit = |at: &usize| (&all[*at][win], Reverse(&all[*at][loss]));
            let top = (0..all.len()).max_by_key(merit).unwrap_or(0);
            let tied = (0..all.len()).filter(|at| merit(at) == merit(&top)).map(|at| children[at]);
            return (all[top].each_ref().map(|sum| sum * multiple), tied.collect());
        }
        for terms in children.iter().map(sums_of) {
            sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
        }
        let share = multiple / children.len();
        sums.iter_mut().for_each(|sum| *sum *= &share);
        sums[2] += denominator;
        (sums, Box::default())
    }
}
