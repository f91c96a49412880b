//! Solves a game under a drawing rule, by a search of positions and counts.
//!
//! The rule only ever turns a win into a draw or a slower win. So the outcomes of the game without
//! it are bounds, and they are exact wherever the end comes before a count can run out.

use std::cmp::Ordering;

use foregone_core::counting::{Counted, Left, NO_LIMIT, after, value_within};
use foregone_core::{Arrange, Bounds, Outcome, Stop};
use smallvec::SmallVec;

use crate::graph::Positions;
use crate::search::{Poll, Prover};

/// The search recurses once a ply.
const MOST_DEPTH: u32 = 20_000;

/// What is known of a position whatever its counts.
#[derive(Clone, Copy)]
pub struct Clue {
    /// Its outcome with no drawing rule.
    pub plain: Bounds,
    /// What a table of resets holds for it, and whether that is for the whole rule.
    pub stored: Option<(Outcome, bool)>,
}

/// Gives the clue of a position that has no counts.
pub type Guide<'a, P> = &'a mut (dyn FnMut(&P) -> Result<Clue, Stop> + Send);

impl Clue {
    /// What follows for that position, with some plies left.
    pub fn bounds<G: Counted>(self, game: &G, position: &G::Position, left: Left) -> Bounds {
        let (Bounds { least, most }, safe) = (self.plain, game.safe_plies(left));
        let is_late = |it: Outcome| it.plies().is_some_and(|plies| plies > safe);
        let plain = Bounds::new(
            if is_late(least) { least.min(Outcome::Draw) } else { least },
            if is_late(most) { most.max(Outcome::Draw) } else { most },
        );
        let Some((stored, is_exact)) = self.stored else { return plain };
        let value = Bounds::of_value(value_within(stored, left[game.tabled(position)]));
        plain.and(match is_exact {
            true => value,
            false => Bounds::new(value.least.min(Outcome::Draw), value.most.max(Outcome::Draw)),
        })
    }
}

/// With so many plies left on the counts, one side wins within so many plies.
#[derive(Clone, Copy)]
struct Claim {
    left: Left,
    plies: u32,
}

impl Claim {
    fn implies(self, other: Self) -> bool {
        self.plies <= other.plies && self.left.iter().zip(other.left).all(|(&own, it)| own <= it)
    }
}

struct Node {
    clue: Clue,
    /// What its counts would start with.
    fresh: Left,
    /// How the game has ended, if it has.
    ending: Option<Outcome>,
    /// Each child and what the move to it resets, the mover's best first. Empty until needed.
    children: Vec<(u32, [bool; 3])>,
    /// For the mover and for its opponent, the strongest claims that hold and the weakest that fail.
    proved: [SmallVec<[Claim; 1]>; 2],
    refuted: [SmallVec<[Claim; 1]>; 2],
}

/// What has been proved of the positions of one game. Each is kept once, whatever its counts.
pub struct Countdown<G: Counted> {
    game: G,
    positions: Positions<G::Position>,
    nodes: Vec<Node>,
    most_nodes: usize,
}

/// The mover's outcome if a side wins in some plies. 0 is the mover.
fn won_by(side: usize, plies: u32) -> Outcome {
    [Outcome::Win, Outcome::Loss][side](plies)
}

impl<G: Counted> Countdown<G> {
    /// One that has proved nothing.
    pub fn new(game: G, heap_bytes: usize, memory: u64) -> Self {
        let bytes = 2 * (size_of::<G::Position>() + size_of::<Node>() + 64) + heap_bytes;
        let most_nodes = (memory / bytes as u64).min(i32::MAX as u64) as usize;
        let (positions, nodes) = Default::default();
        Self { game, positions, nodes, most_nodes }
    }

    /// Whether it has used less than half of its memory.
    pub fn is_half_empty(&self) -> bool {
        self.nodes.len() < self.most_nodes / 2
    }

    /// What it has proved of a position.
    pub fn known(&self, position: &G::Position) -> Bounds {
        let (mut known, left) = (Bounds::UNKNOWN, self.game.left(position));
        let number = self.positions.get_index_of(&self.game.uncounted(position));
        for (node, side) in number.iter().flat_map(|&it| [0, 1].map(|side| (&self.nodes[it], side)))
        {
            let own = |it: &Claim| Claim { left, ..*it };
            let held =
                node.proved[side].iter().filter(|it| it.implies(own(it))).map(|it| it.plies).min();
            let failed = node.refuted[side]
                .iter()
                .filter(|&it| own(it).implies(*it))
                .map(|it| it.plies)
                .max();
            let held = held.map(|it| won_by(side, it));
            let failed =
                failed.map(|it| if it == NO_LIMIT { Outcome::Draw } else { won_by(side, it + 1) });
            let [least, most] = if side == 0 { [held, failed] } else { [failed, held] };
            known =
                known.and(Bounds::new(least.unwrap_or(known.least), most.unwrap_or(known.most)));
        }
        known
    }

    /// A prover of positions.
    pub fn with<'a>(&'a mut self, guide: Guide<'a, G::Position>) -> impl Prover<G::Position> {
        Search { known: self, guide, searched: 0 }
    }
}

struct Search<'a, G: Counted> {
    known: &'a mut Countdown<G>,
    guide: Guide<'a, G::Position>,
    searched: u64,
}

impl<G: Counted> Search<'_, G> {
    fn number(&mut self, position: G::Position) -> Result<u32, Stop> {
        let Countdown { game, positions, nodes, most_nodes } = &mut *self.known;
        if let Some(number) = positions.get_index_of(&position) {
            return Ok(number as u32);
        } else if nodes.len() >= *most_nodes {
            return Err(Stop::OutOfMemory);
        }
        let (clue, (children, proved, refuted)) = ((self.guide)(&position)?, Default::default());
        let may_be_over = clue.plain.exact().is_none_or(|it| it.plies().unwrap_or(0) == 0);
        let ending = may_be_over.then(|| game.plain().ending_if_over(&position)).flatten();
        nodes.push(Node { clue, fresh: game.left(&position), ending, children, proved, refuted });
        Ok(positions.insert_full(position).0 as u32)
    }

    fn expand(&mut self, number: usize) -> Result<(), Stop> {
        let (position, plain) = (self.known.positions[number].clone(), self.known.game.plain());
        let mut children = Vec::new();
        for chosen in plain.moves(&position)? {
            let child = plain.play(&position, &chosen);
            let resets = self.known.game.resets(&position, &child);
            children.push((self.number(child)?, resets));
        }
        let nodes = &mut self.known.nodes;
        children.arrange_by(|&(child, resets)| {
            let Clue { plain, stored } = nodes[child as usize].clue;
            let stored =
                stored.map(|it| if resets[0] { Outcome::ended(it.0.sign()) } else { it.0 });
            (std::cmp::Reverse(plain.for_parent().rank()), stored)
        });
        nodes[number].children = children;
        Ok(())
    }

    /// The plies of a win for `side` that keeps a claim, if there is one.
    fn wins(
        &mut self,
        number: usize,
        side: usize,
        claim: Claim,
        depth: u32,
        poll: Poll,
    ) -> Result<Option<u32>, Stop> {
        let Countdown { game, positions, nodes, .. } = &*self.known;
        let (node, winning) = (&nodes[number], [Ordering::Greater, Ordering::Less][side]);
        let in_time =
            |it: Outcome| it.plies().filter(|&plies| it.sign() == winning && plies <= claim.plies);
        if let Some(ending) = node.ending {
            return Ok(in_time(ending));
        } else if claim.left.contains(&0) || claim.plies == 0 {
            return Ok(None);
        }
        let Bounds { least, most } = node.clue.bounds(game, &positions[number], claim.left);
        let [slowest, fastest] = if side == 0 { [least, most] } else { [most, least] }.map(in_time);
        if fastest.is_none() || node.refuted[side].iter().any(|&failed| claim.implies(failed)) {
            return Ok(None);
        }
        let held = node.proved[side].iter().filter(|it| it.implies(claim)).map(|it| it.plies);
        if let Some(plies) = held.chain(slowest).min() {
            return Ok(Some(plies));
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
            let left = after(claim.left, resets, self.known.nodes[child as usize].fresh);
            let rest = Claim { left, plies: claim.plies - u32::from(claim.plies < NO_LIMIT) };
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

impl<G: Counted> Prover<G::Position> for Search<'_, G> {
    fn bound(
        &mut self,
        position: &G::Position,
        target: Outcome,
        poll: Poll,
    ) -> Result<Outcome, Stop> {
        let left = self.known.game.left(position);
        let number = self.number(self.known.game.uncounted(position))? as usize;
        let (side, plies) = match target {
            Outcome::Win(plies) => (0, plies.min(NO_LIMIT)),
            Outcome::Draw => (1, NO_LIMIT),
            Outcome::Loss(0) => return Ok(target),
            Outcome::Loss(plies) => (1, (plies - 1).min(NO_LIMIT)),
        };
        Ok(match self.wins(number, side, Claim { left, plies }, 0, poll)? {
            Some(plies) => won_by(side, plies),
            None if plies == NO_LIMIT => Outcome::Draw,
            None => won_by(side, plies + 1),
        })
    }
}
