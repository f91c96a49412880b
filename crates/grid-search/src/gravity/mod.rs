//! The search for Connect Four and its relatives: any race to a line in which pieces fall.
//!
//! Each column has a spare bit on top, so that a carry or a shift never reaches the next:
//!
//! ```text
//!  (6)(13)(20)(27)(34)(41)(48)
//!   5  12  19  26  33  40  47
//!   .   .   .   .   .   .   .
//!   0   7  14  21  28  35  42
//! ```
//!
//! A score is for the side to move. A win scores 1 if it needs the winner's last piece, 2 if one is
//! left over, and so on. A draw is 0, and a loss is the opponent's score, negated.

mod layout;
mod memory;
mod search;

use foregone_core::simd::{Instructions, Vector, VectorTask};
use foregone_core::{Game, Outcome, Stop, Word};
use foregone_grid::{Keys, Plain, Position};
use foregone_solve::search::{Poll, Prover};
use layout::{AnyLayout, Layout, Standard};
use memory::Memory;
use search::{Node, Search};

/// Proves the outcomes of one game's positions, and remembers its work between them.
struct Gravity<L: Layout> {
    game: Plain,
    keys: Keys,
    layout: L,
    memory: Memory<L::Word>,
}

/// The search for a race to a line on a rectangle of up to 120 bits, if this game is one.
pub fn gravity_prover(
    game: &Plain,
    memory: u64,
) -> Result<Option<Box<dyn Prover<Position>>>, Stop> {
    fn boxed<L: Layout>(
        game: &Plain,
        keys: Keys,
        layout: L,
        memory: u64,
    ) -> Result<Option<Box<dyn Prover<Position>>>, Stop> {
        let memory = Memory::new(keys.bits(), memory)?;
        Ok(Some(Box::new(Gravity { game: game.clone(), keys, layout, memory })))
    }
    let rules = game.rules();
    let is_suited = rules.has_gravity()
        && rules.is_race_to_a_line()
        && rules.board.is_rectangle()
        && rules.columns.len() <= search::MOST_COLUMNS;
    let Some(keys) =
        Keys::new(game).filter(|keys| is_suited && keys.bits() <= Memory::<u128>::MOST_KEY_BITS)
    else {
        return Ok(None);
    };
    if keys.bits() > Memory::<u64>::MOST_KEY_BITS {
        return boxed(game, keys.clone(), AnyLayout::<u128>::new(game, &keys), memory);
    }
    match AnyLayout::<u64>::new(game, &keys) {
        layout if layout.is_standard() => boxed(game, keys, Standard, memory),
        layout => boxed(game, keys, layout, memory),
    }
}

impl<L: Layout> Prover<Position> for Gravity<L> {
    fn bound(&mut self, position: &Position, target: Outcome, poll: Poll) -> Result<Outcome, Stop> {
        let bits = |side: usize| {
            position
                .cells_of(side)
                .fold(L::Word::EMPTY, |bits, cell| bits | L::Word::bit(self.keys.bit(cell)))
        };
        let node = Node::new(&self.layout, bits(position.mover()), bits(1 - position.mover()));
        let empty = node.empty as u32;
        if position.has_ended() || empty == 0 {
            return Ok(self.game.ending(position));
        } else if node.wins_at_once(&self.layout) {
            return Ok(Outcome::Win(1));
        }
        // A win takes an odd number of plies and a loss an even one, so each score is one outcome.
        let outcome = |score: i32| match score.signum() {
            1 => Outcome::Win(2 * (empty.div_ceil(2) - score as u32) + 1),
            0 => Outcome::Draw,
            _ => Outcome::Loss(2 * (empty / 2 - score.unsigned_abs()) + 2),
        };
        let mut scores = -(empty as i32 / 2)..=empty.div_ceil(2) as i32;
        let Some(needed) = scores.find(|&score| outcome(score) >= target) else {
            return Ok(Outcome::Win(1));
        };
        let search = Search::new(&self.layout, &mut self.memory, poll);
        Instructions::best().run(Test { search, node, needed }).map(outcome)
    }
}

struct Test<'a, L: Layout> {
    search: Search<'a, L>,
    node: Node<L::Word>,
    needed: i32,
}

impl<L: Layout> VectorTask for Test<'_, L> {
    type Output = Result<i32, Stop>;

    fn run<V: Vector<Cell = u8>>(self) -> Self::Output {
        self.search.run::<V::Basic>(self.node, self.needed)
    }
}
