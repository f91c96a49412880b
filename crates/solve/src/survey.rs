//! What a designer would know of a listed game: how often a move matters, and the deepest trap.

use foregone_core::{Budget, Outcome, Stop};

use crate::Graph;

/// Counts are of classes of equivalent positions.
pub struct Survey {
    /// The positions in which the game is not over.
    pub open: u64,
    /// Their moves.
    pub moves: u64,
    /// Those in which some move changes the value.
    pub critical: u64,
    /// The mistake that takes longest to punish, and of those the earliest.
    pub trap: Option<Trap>,
}

/// A move that loses, from a position that is not lost.
pub struct Trap {
    /// The nodes after the root of a shortest line that ends with it.
    pub line: Vec<u32>,
    /// The outcome before it.
    pub before: Outcome,
    /// The plies of the loss, counting it.
    pub plies: u32,
}

impl Graph {
    /// Nodes are numbered as they are first reached, so a node's first parent is on a shortest line.
    fn line_to(&self, mut node: u32) -> Vec<u32> {
        let mut line = Vec::new();
        for nodes in self.plies.iter().rev() {
            if node >= nodes.end {
                line.push(node);
                node = nodes.clone().find(|&it| self.children(it).contains(&node)).unwrap_or(0);
            }
        }
        line.reverse();
        line
    }

    /// Solves and surveys one that was listed to the end.
    pub fn survey(&self, budget: &Budget) -> Result<Survey, Stop> {
        let (outcomes, mut deepest) = (self.outcomes(budget)?, None);
        let mut survey = Survey { open: 0, moves: 0, critical: 0, trap: None };
        for node in (0..self.nodes()).filter(|&it| self.ending(it).is_none()) {
            let worths =
                || self.children(node).iter().map(|&it| (outcomes[it as usize].for_parent(), it));
            let mistakes = || worths().filter(|it| it.0.sign() < outcomes[node as usize].sign());
            survey.open += 1;
            survey.moves += self.children(node).len() as u64;
            survey.critical += u64::from(mistakes().next().is_some());
            for (plies, child) in
                mistakes().filter_map(|(worth, child)| Some((worth.plies()?, child)))
            {
                deepest =
                    deepest.filter(|&(most, _, _)| most >= plies).or(Some((plies, node, child)));
            }
        }
        survey.trap = deepest.map(|(plies, node, child)| Trap {
            line: [self.line_to(node), vec![child]].concat(),
            before: outcomes[node as usize],
            plies,
        });
        Ok(survey)
    }
}
