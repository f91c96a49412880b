//! Solves a game under a drawing rule: it is drawn after so many plies in a row with no reset,
//! unless the last of them ends it.
//!
//! The rule only ever turns a win into a draw or a slower win. So the outcomes of the game without
//! it are bounds, and they are exact wherever the end comes before the count can run out.

use foregone_core::{Arrange, Bounds, Game, Outcome, Stop};
use smallvec::SmallVec;

use crate::graph::Positions;
use crate::search::{Poll, Prover};

/// Stands for any number of plies, and for a win that never comes.
const NEVER: u32 = 1 << 29;
/// The search recurses once a ply.
const MOST_DEPTH: u32 = 20_000;

/// What the search needs to know of the game without the rule.
pub trait Guide<G: Game>: Send {
    /// Whether a move starts the count again.
    fn resets(&self, chosen: &G::Move) -> bool;

    /// A position's outcome with no drawing rule, if it is known.
    fn unlimited(&mut self, position: &G::Position) -> Result<Option<Outcome>, Stop>;
}

/// With so many plies left on the count, one side wins within so many plies.
#[derive(Clone, Copy)]
struct Claim {
    left: u32,
    plies: u32,
}

impl Claim {
    fn implies(self, other: Self) -> bool {
        self.left <= other.left && self.plies <= other.plies
    }
}

#[derive(Default)]
struct Node {
    unlimited: Option<Outcome>,
    /// How the game has ended, if it has.
    ending: Option<Outcome>,
    /// Each child and whether the move to it resets, the mover's best first. Empty until needed.
    children: Vec<(u32, bool)>,
    /// For the mover and for its opponent, the strongest claims that hold and the weakest that fail.
    proved: [SmallVec<[Claim; 2]>; 2],
    refuted: [SmallVec<[Claim; 2]>; 2],
}

/// What has been proved of the positions of one game. Each is kept once, whatever its count.
pub struct Countdown<G: Game> {
    game: G,
    limit: u32,
    positions: Positions<G::Position>,
    nodes: Vec<Node>,
    most_nodes: usize,
}

impl<G: Game> Countdown<G> {
    /// `game` has no drawing rule, and `limit` is the plies that one allows.
    pub fn new(game: G, limit: u64, heap_bytes: usize, memory: u64) -> Self {
        let bytes = 2 * (size_of::<G::Position>() + size_of::<Node>() + 64) + heap_bytes;
        let most_nodes = (memory / bytes as u64).min(i32::MAX as u64) as usize;
        let (positions, nodes) = Default::default();
        Self { game, limit: limit.min(NEVER.into()) as u32, positions, nodes, most_nodes }
    }

    /// Whether it has used less than half of its memory.
    pub fn is_half_empty(&self) -> bool {
        self.nodes.len() < self.most_nodes / 2
    }

    /// A prover of positions with the plies that they have left.
    pub fn with<'a, D: Guide<G>>(&'a mut self, guide: &'a mut D) -> impl Prover<(G::Position, u64)>
    where
        G: Send,
    {
        Search { known: self, guide, searched: 0 }
    }
}

/// What follows from a position's outcome with no drawing rule, when so many plies are left.
pub fn bounds(unlimited: Outcome, left: u64) -> Bounds {
    match unlimited.plies() {
        Some(plies) if u64::from(plies) > left => {
            Bounds::new(unlimited.min(Outcome::Draw), unlimited.max(Outcome::Draw))
        }
        _ => unlimited.into(),
    }
}

struct Search<'a, G: Game, D> {
    known: &'a mut Countdown<G>,
    guide: &'a mut D,
    searched: u64,
}

impl<G: Game, D: Guide<G>> Search<'_, G, D> {
    fn number(&mut self, position: G::Position) -> Result<u32, Stop> {
        let Countdown { game, positions, nodes, most_nodes, .. } = &mut *self.known;
        if let Some(number) = positions.get_index_of(&position) {
            return Ok(number as u32);
        } else if nodes.len() >= *most_nodes {
            return Err(Stop::OutOfMemory);
        }
        let unlimited = self.guide.unlimited(&position)?;
        let may_be_over = unlimited.is_none_or(|outcome| outcome.plies().unwrap_or(0) == 0);
        let ending =
            (may_be_over && game.count_moves(&position)? == 0).then(|| game.ending(&position));
        nodes.push(Node { unlimited, ending, ..Node::default() });
        Ok(positions.insert_full(position).0 as u32)
    }

    fn expand(&mut self, number: usize) -> Result<(), Stop> {
        let (position, mut children) = (self.known.positions[number].clone(), Vec::new());
        for chosen in self.known.game.moves(&position)? {
            let child = self.known.game.play(&position, &chosen);
            children.push((self.number(child)?, self.guide.resets(&chosen)));
        }
        let nodes = &mut self.known.nodes;
        children.arrange_by(|child| nodes[child.0 as usize].unlimited.unwrap_or(Outcome::Draw));
        nodes[number].children = children;
        Ok(())
    }

    /// The plies of a win for `side` (0 is the mover) that keeps a claim, if there is one.
    fn wins(
        &mut self,
        number: usize,
        side: usize,
        claim: Claim,
        depth: u32,
        poll: Poll,
    ) -> Result<Option<u32>, Stop> {
        let node = &self.known.nodes[number];
        let fastest =
            |outcome: Outcome| outcome.plies().filter(|_| outcome.sign().is_gt() == (side == 0));
        if let Some(ending) = node.ending {
            return Ok(fastest(ending));
        }
        match node.unlimited.map(fastest) {
            _ if claim.left == 0 || claim.plies == 0 => return Ok(None),
            Some(plies) if plies.is_none_or(|plies| plies > claim.plies) => return Ok(None),
            Some(Some(plies)) if plies <= claim.left => return Ok(Some(plies)),
            _ if node.refuted[side].iter().any(|&failed| claim.implies(failed)) => return Ok(None),
            _ => {}
        }
        if let Some(held) = node.proved[side].iter().find(|held| held.implies(claim)) {
            return Ok(Some(held.plies));
        } else if depth == MOST_DEPTH {
            return Err(Stop::TooDeep);
        } else if node.children.is_empty() {
            self.expand(number)?;
        }
        self.searched += 1;
        if self.searched.is_multiple_of(64) {
            poll(64)?;
        }

        let mut found = Some(0).filter(|_| side == 1);
        for at in 0..self.known.nodes[number].children.len() {
            let (child, resets) = self.known.nodes[number].children[at];
            let left = if resets { self.known.limit } else { claim.left - 1 };
            let rest = Claim { left, plies: claim.plies - u32::from(claim.plies < NEVER) };
            let plies =
                self.wins(child as usize, 1 - side, rest, depth + 1, poll)?.map(|it| it + 1);
            // The winner needs one move, and the loser one escape.
            let decides = plies.is_some() == (side == 0);
            found = if decides { plies } else { found.max(plies) };
            if decides {
                break;
            }
        }
        let node = &mut self.known.nodes[number];
        if let Some(plies) = found {
            let held = Claim { plies, ..claim };
            node.proved[side].retain(|older| !held.implies(*older));
            node.proved[side].push(held);
        } else {
            node.refuted[side].retain(|older| !older.implies(claim));
            node.refuted[side].push(claim);
        }
        Ok(found)
    }
}

impl<G: Game + Send, D: Guide<G>> Prover<(G::Position, u64)> for Search<'_, G, D> {
    fn bound(
        &mut self,
        (position, left): &(G::Position, u64),
        target: Outcome,
        poll: Poll,
    ) -> Result<Outcome, Stop> {
        let (number, left) =
            (self.number(position.clone())? as usize, (*left).min(NEVER.into()) as u32);
        let (side, plies) = match target {
            Outcome::Win(plies) => (0, plies.min(NEVER)),
            Outcome::Draw => (1, NEVER),
            Outcome::Loss(0) => return Ok(target),
            Outcome::Loss(plies) => (1, (plies - 1).min(NEVER)),
        };
        let outcome = [Outcome::Win, Outcome::Loss][side];
        Ok(match self.wins(number, side, Claim { left, plies }, 0, poll)? {
            Some(plies) => outcome(plies),
            None if plies == NEVER => Outcome::Draw,
            None => outcome(plies + 1),
        })
    }
}
