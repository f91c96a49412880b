//! A game that a program lists position by position.

use std::sync::Arc;

use foregone_core::words::counted;
use foregone_core::{Error, Names, Outcome, excerpt};
use foregone_graph::{Digraph, Node, TokenGame};
use foregone_present::report::Value;
use rustc_hash::FxHashSet;

use crate::handles::{DEFINED, Game};

/// The positions of a game of your own, numbered from 0 as they are added. Position 0 is the start.
/// The sides move in turn, and play may cycle.
///
/// ```
/// use foregone::{GameGraph, Options, Solver, Value};
///
/// let mut graph = GameGraph::new();
/// graph.position("two left", [("take 1", 1), ("take 2", 2)]);
/// graph.position("one left", [("take 1", 2)]);
/// graph.ending("none left", Value::Win);
/// let solution = Solver::new(Options::new()).solve(&graph.into_game("misère nim")?.start()?)?;
/// assert_eq!(solution.line, ["take 1", "take 1"]);
/// # Ok::<(), foregone::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct GameGraph {
    nodes: Vec<Node>,
    /// The first ending that has no result.
    unsettled: Option<usize>,
}

impl GameGraph {
    /// A graph with no position.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a position, with the name of each move and the number of the position that it leads to.
    /// With no move, the side to move has lost.
    pub fn position(
        &mut self,
        name: impl Into<String>,
        moves: impl IntoIterator<Item = (impl Into<String>, u32)>,
    ) {
        let moves = moves.into_iter().map(|(name, to)| (name.into(), to)).collect();
        self.nodes.push(Node { name: name.into(), moves, ending: Outcome::Loss(0) });
    }

    /// Adds a finished game, with its result for the side to move.
    pub fn ending(&mut self, name: impl Into<String>, result: Value) {
        let ending = match result {
            Value::Win => Outcome::Win(0),
            Value::Loss => Outcome::Loss(0),
            Value::Draw | Value::Unknown => Outcome::Draw,
        };
        self.unsettled = self.unsettled.or((result == Value::Unknown).then_some(self.nodes.len()));
        self.nodes.push(Node { name: name.into(), moves: Vec::new(), ending });
    }

    /// The game. Its full name is `defined:` and this one. It has no tables, and no proofs.
    pub fn into_game(self, name: &str) -> Result<Game, Error> {
        if !(1..=i32::MAX as usize).contains(&self.nodes.len()) {
            return Err(Error::input(
                "a game has from 1 to 2 billion positions",
                "add its start first",
            ));
        }
        let mut names = FxHashSet::default();
        for (number, Node { name, moves, .. }) in self.nodes.iter().enumerate() {
            let labels: FxHashSet<_> = moves.iter().map(|arc| &arc.0).collect();
            let (cause, fix) = if !names.insert(name) || name.trim() != name {
                ("has the name of another, or one with space around it", "rename it")
            } else if labels.len() < moves.len() {
                ("has two moves of one name", "give each move a name of its own")
            } else if moves.iter().any(|arc| arc.1 as usize >= self.nodes.len()) {
                ("has a move to a position that was not added", "number the positions from 0")
            } else if self.unsettled == Some(number) {
                ("ends the game with no result", "make it a win, a draw or a loss")
            } else {
                continue;
            };
            return Err(Error::input(format!("the position `{}` {cause}", excerpt(name)), fix));
        }
        let rules = format!(
            "A game of {} that a program has listed: the sides move in turn; endless play is a draw.",
            counted(self.nodes.len(), "position", "positions"),
        );
        let names = Names::new([format!("{DEFINED}{name}"), name.to_owned()], rules);
        Ok(Game::of(TokenGame(Arc::new(Digraph::of_game(self.nodes))), names))
    }
}
