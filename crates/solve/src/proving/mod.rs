//! Depth-first proof-number search, on every thread, for games in which play can cycle.
//!
//! It asks two questions: can the mover win, and can its opponent? A win rests only on wins that
//! were proved before it, so a cycle never passes for one. A repetition counts for the defender,
//! but only on trust: such a defence is accepted once its positions form a closed set.

mod closure;
mod index;
mod nodes;
mod worker;

use foregone_core::{Arrange, Bounds, Budget, Game, Outcome, Stop, parallel};
use nodes::{Claim, Nodes, Standing};
use worker::Worker;

/// The steps that a thread takes between looks at the whole search.
const FIRST_STEPS: u64 = 1 << 9;
const MOST_STEPS: u64 = 1 << 18;
/// A move that leaves no more replies is forcing.
const FORCING_REPLIES: usize = 2;

/// What can be said of a position without search.
#[derive(Clone, Copy, Debug)]
pub enum Hint {
    /// Its outcome.
    Known(Outcome),
    /// Guesses, which order the search and never decide a value. For a win by the mover and for one
    /// by its opponent, they are the logarithms of the work to prove it and to refute it.
    Guess([[f32; 2]; 2]),
}

/// Gives hints, to any thread.
pub trait Advisor<G: Game>: Sync {
    /// A hint for a position that has so many moves, and at least one.
    fn hint(&self, position: &G::Position, moves: u64) -> Result<Hint, Stop>;
}

/// Knows nothing of the game but that choice is good.
pub struct ByMobility;

impl<G: Game> Advisor<G> for ByMobility {
    fn hint(&self, _position: &G::Position, moves: u64) -> Result<Hint, Stop> {
        let choice = (moves as f32).ln();
        Ok(Hint::Guess([[0.0, choice], [choice, 0.0]]))
    }
}

/// The positions that have been searched. What it proves of them holds from any root.
pub struct ProofSearch<G: Game, A> {
    game: G,
    advisor: A,
    nodes: Nodes<G::Position>,
    /// The defences that are held on trust.
    trusted: Vec<Claim>,
}

impl<G: Game, A: Advisor<G>> ProofSearch<G, A> {
    /// A search that holds at most `memory` bytes. A position holds `heap_bytes` outside itself.
    pub fn new(game: G, advisor: A, heap_bytes: usize, memory: u64) -> Self {
        Self { game, advisor, nodes: Nodes::new(heap_bytes, memory), trusted: Vec::new() }
    }

    /// What gives it hints.
    pub fn advisor(&self) -> &A {
        &self.advisor
    }

    /// Whether it has used less than half of its memory.
    pub fn is_half_empty(&self) -> bool {
        self.nodes.is_half_empty()
    }

    /// What has been proved of a position. A win's plies are those of its proof, so they fall along it.
    pub fn bounds(&self, position: &G::Position) -> Bounds {
        self.nodes.find(position).map_or(Bounds::UNKNOWN, |node| self.bounds_of(node))
    }

    fn bounds_of(&self, node: u32) -> Bounds {
        let [least, most] =
            match [0, 1].map(|attacker| self.nodes.standing(Claim { node, attacker })) {
                [Standing::Won(plies), _] => [Outcome::Win(plies), Outcome::Win(plies.min(1))],
                [_, Standing::Won(plies)] => [Outcome::Loss(0), Outcome::Loss(plies)],
                [mover, opponent] => [
                    if opponent == Standing::Held { Outcome::Draw } else { Outcome::Loss(0) },
                    if mover == Standing::Held { Outcome::Draw } else { Outcome::Win(0) },
                ],
            };
        Bounds::new(least, most)
    }

    /// Searches until the value of `root` is proved. If it is stopped, what was proved is kept.
    pub fn prove(&mut self, root: &G::Position, budget: &Budget) -> Result<(), Stop> {
        self.nodes.grow_index();
        let root = self.nodes.insert(&self.game, &self.advisor, root.clone(), true)?;
        let (mut steps, mut searched, mut checked_at, mut idle) = (FIRST_STEPS, 0, 0, 0);
        for round in 0_u32.. {
            if self.bounds_of(root).is_decided() {
                break;
            }
            self.nodes.grow_index();
            let (claim, nodes_before) = (
                self.long_shot(root, round).unwrap_or(self.next_claim(root, round)),
                self.nodes.len(),
            );
            // A short search is over before other threads could start.
            let threads = if round < 4 { 1 } else { rayon::current_num_threads() };
            let work =
                |_| Worker::new(&self.game, &self.advisor, &self.nodes, budget).run(claim, steps);
            let results = parallel::map(0..threads, work);
            let mut stop = None;
            for (trusted, result) in results {
                self.trusted.extend(trusted);
                stop = stop.or(result.err());
            }
            idle = if self.nodes.len() == nodes_before { idle + steps } else { 0 };
            if idle > nodes_before {
                // It is going round in circles, which may be too long for any one line to close.
                (idle, checked_at) = (0, 0);
                closure::trust_all(&self.nodes, &mut self.trusted);
            }
            (searched, steps) = (searched + steps, MOST_STEPS.min(steps + steps / 4));
            if searched > 2 * checked_at || self.nodes.standing(claim) == Standing::Trusted {
                checked_at = searched;
                closure::settle(&self.nodes, &mut self.trusted, budget)?;
            }
            stop.map_or(budget.check(), Err)?;
            budget.note("searching", self.nodes.len());
        }
        Ok(())
    }

    /// A problem's key is the move that the guesses like least. So one round in four goes to the
    /// root's moves in turn, the most forcing most often.
    fn long_shot(&self, root: u32, round: u32) -> Option<Claim> {
        let (win, turn) = (Claim { node: root, attacker: 0 }, round / 4);
        let is_open = |claim: &Claim| matches!(self.nodes.standing(*claim), Standing::Open(_));
        if round % 4 != 1 || turn == 0 || !is_open(&win) {
            return None;
        }
        let moves = self.nodes.children(root).iter().map(|&child| win.at(child));
        let mut moves: Vec<_> = moves.filter(is_open).collect();
        let replies = |it: &Claim| self.nodes.children(it.node).len();
        moves.arrange_by(replies);
        let forcing = moves.iter().take_while(|it| replies(it) <= FORCING_REPLIES).count();
        let (place, among) = match forcing > 0 && turn % 4 != 0 {
            true => (turn - turn / 4, forcing),
            false => (if forcing > 0 { turn / 4 } else { turn }, moves.len()),
        };
        moves.get((place as usize).checked_rem(among)?).copied()
    }

    /// The question to work on: mostly the likelier win, as that would answer both.
    fn next_claim(&self, node: u32, round: u32) -> Claim {
        let open = [0, 1].into_iter().filter_map(|attacker| {
            match self.nodes.standing(Claim { node, attacker }) {
                Standing::Open([proof, _]) => Some((proof, attacker)),
                _ => None,
            }
        });
        let sign = if round % 4 == 3 { -1.0 } else { 1.0 };
        let chosen = open.min_by(|a, b| (sign * a.0).total_cmp(&(sign * b.0)));
        Claim { node, attacker: chosen.map_or(0, |it| it.1) }
    }
}
