//! Games whose rules are Rust code from outside this crate.

use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::sync::Arc;

use foregone_core::{
    Error, InputError, Names, Notation, Options, Outcome, Stop, Symmetric, Visit, Visited, excerpt,
    words,
};
use foregone_engine::{Endings, Oracle, for_any_game};
use foregone_formats::Span;
use foregone_present::Depicted;
use foregone_solve::{Fastest, Packed};

use crate::family::Family;
use crate::handles::{DEFINED, Game};

/// How a game has ended for the side that would move next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Ending {
    /// It has won.
    Win,
    /// Neither side has won.
    Draw,
    /// It has lost.
    Loss,
}

/// A game of two sides that move in turn, for [`Game::from_rules`]. Endless play is a draw.
///
/// Each method must give the same result whenever it is called with the same position.
pub trait Rules: Send + Sync + 'static {
    /// Everything that decides the future of play, whose turn it is included.
    type Position: Clone + Ord + Hash + Debug + Display + Send + Sync + 'static;
    /// One turn. It prints as one word, which no other move of its position has.
    type Move: Clone + PartialEq + Debug + Display + Sync;

    /// The first position.
    fn start(&self) -> Self::Position;

    /// The name of the side to move, and then that of its opponent.
    fn sides(&self, position: &Self::Position) -> [&str; 2];

    /// Each legal move, once. There are none when the game is over.
    fn moves(&self, position: &Self::Position) -> Vec<Self::Move>;

    /// The position after a legal move, in which it is the other side's turn.
    fn play(&self, position: &Self::Position, chosen: &Self::Move) -> Self::Position;

    /// The result of a position that has no move. By default the side to move has lost.
    fn ending(&self, _position: &Self::Position) -> Ending {
        Ending::Loss
    }

    /// Reads a position as it prints, for [`Game::position`]. By default none can be read.
    fn read(&self, _text: &str) -> Option<Self::Position> {
        None
    }
}

impl Game {
    /// A game from its rules in code. Its full name is `defined:` and this one.
    ///
    /// It has no tables, no pictures, and no proofs that another program could check.
    pub fn from_rules(name: &str, rules: impl Rules) -> Self {
        let sentence =
            "A game that a program defines: the sides move in turn; endless play is a draw.";
        Self::of(
            Custom(Arc::new(rules)),
            Names::new([format!("{DEFINED}{name}"), name.to_owned()], sentence.to_owned()),
        )
    }
}

struct Custom<R>(Arc<R>);

impl<R> Clone for Custom<R> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<R: Rules> foregone_core::Game for Custom<R> {
    type Position = R::Position;
    type Move = R::Move;

    fn visit_moves(&self, position: &R::Position, visit: impl Visit<R::Move>) -> Visited {
        let _ = self.0.moves(position).into_iter().try_for_each(visit);
        Ok(())
    }

    fn play(&self, position: &R::Position, chosen: &R::Move) -> R::Position {
        self.0.play(position, chosen)
    }

    fn ending(&self, position: &R::Position) -> Outcome {
        match self.0.ending(position) {
            Ending::Win => Outcome::Win(0),
            Ending::Draw => Outcome::Draw,
            Ending::Loss => Outcome::Loss(0),
        }
    }
}

impl<R: Rules> Symmetric for Custom<R> {}

impl<R: Rules> Notation for Custom<R> {
    fn parse_position(&self, text: &str) -> Result<R::Position, InputError> {
        let fix = "play moves from the start, or write it as the game's `read` takes it";
        let text = Span::whole(text).trim();
        self.0.read(text.text).ok_or_else(|| text.error("the game cannot read this position", fix))
    }

    fn write_position(&self, position: &R::Position) -> String {
        position.to_string()
    }

    fn play_text(&self, from: &R::Position, moves: &str) -> Result<R::Position, InputError> {
        Span::whole(moves).words(char::is_whitespace).try_fold(from.clone(), |position, word| {
            let moves = self.0.moves(&position);
            let names = self.write_moves(&position, &moves);
            let fits: Vec<_> = names.iter().zip(&moves).filter(|it| it.0 == word.text).collect();
            let (cause, fix) = match fits[..] {
                [(_, chosen)] => return Ok(self.0.play(&position, chosen)),
                [] if moves.is_empty() => ("comes after the end", "leave it out".to_owned()),
                [] => ("is not a legal move", format!("play {}", words::alternatives(&names))),
                _ => ("names several moves", "give each move a name of its own".to_owned()),
            };
            Err(word.error(format!("`{}` {cause}", excerpt(word.text)), fix))
        })
    }

    fn write_moves(&self, _from: &R::Position, moves: &[R::Move]) -> Vec<String> {
        moves.iter().map(ToString::to_string).collect()
    }
}

impl<R: Rules> Depicted for Custom<R> {
    fn sides(&self, position: &R::Position) -> [&str; 2] {
        self.0.sides(position)
    }

    fn is_starter_to_move(&self, position: &R::Position) -> bool {
        self.0.sides(position) == self.0.sides(&self.0.start())
    }
}

impl<R: Rules> Family for Custom<R> {
    fn start(&self) -> Result<R::Position, Error> {
        Ok(self.0.start())
    }

    fn oracle(&self, _: &Options) -> Result<Oracle<R::Position>, Stop> {
        let mut oracle = Oracle::default();
        oracle.add(Endings(self.clone()));
        for_any_game(&mut oracle, || Packed::plain(self.clone()));
        Ok(oracle)
    }

    fn fastest(&self, _: bool) -> Box<dyn Fastest<R::Position>> {
        Box::new(Packed::plain(self.clone()))
    }
}
