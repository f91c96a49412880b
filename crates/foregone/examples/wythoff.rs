//! A game of your own: Wythoff's. Take any number from one heap, or as many from both. Whoever
//! takes the last counter wins.

use std::fmt;

use foregone::{Error, Game, OddsQuestion, Options, Rules, Solver};

/// The two heaps, and whose turn it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Heaps([u32; 2], bool);

/// How many are taken from each heap.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Take([u32; 2]);

/// The game from heaps of some sizes.
pub struct Wythoff(pub [u32; 2]);

impl Rules for Wythoff {
    type Position = Heaps;
    type Move = Take;

    fn start(&self) -> Heaps {
        Heaps(self.0, false)
    }

    fn sides(&self, &Heaps(_, is_second): &Heaps) -> [&str; 2] {
        if is_second { ["second", "first"] } else { ["first", "second"] }
    }

    fn moves(&self, &Heaps([left, right], _): &Heaps) -> Vec<Take> {
        let from_one = (1..=left).map(|n| [n, 0]).chain((1..=right).map(|n| [0, n]));
        from_one.chain((1..=left.min(right)).map(|n| [n, n])).map(Take).collect()
    }

    fn play(&self, &Heaps([left, right], is_second): &Heaps, Take(taken): &Take) -> Heaps {
        Heaps([left - taken[0], right - taken[1]], !is_second)
    }
}

impl fmt::Display for Heaps {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "heaps of {} and {}", self.0[0], self.0[1])
    }
}

impl fmt::Display for Take {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}+{}", self.0[0], self.0[1])
    }
}

/// Asks each question that a game of your own can answer.
pub fn main() -> Result<(), Error> {
    let start = Game::from_rules("wythoff", Wythoff([4, 6])).start()?;
    let (mut solver, options) = (Solver::new(Options::new()), Options::new());
    println!("{}", solver.solve(&start)?);
    println!("{}", start.count(None, &options)?);
    println!("{}", start.odds(&OddsQuestion::new(), &options)?);
    for (name, label) in start.moves()?.iter().zip(solver.label(&start.children()?)?) {
        println!("After {name}, the opponent has a {}.", label.value);
    }
    println!("\n{}", solver.choose(&start.after("1+0")?)?);
    Ok(())
}
