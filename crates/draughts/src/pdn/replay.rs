//! Plays through a game's main line.

use std::cmp::Ordering;

use foregone_core::{Arrange, Game, InputError, Notation};
use foregone_formats::Span;

use super::Record;
use crate::board::{Board, Side};
use crate::rules::{Rules, VARIANTS};
use crate::sparse::{Position, Sparse};

/// A move that was played.
#[derive(Clone, Debug)]
pub struct Ply {
    /// Its clean name.
    pub name: String,
    /// The position after it.
    pub after: Position,
}

impl Ply {
    /// The move between two positions, which was typed as some text.
    pub(super) fn new(game: &Sparse, before: &Position, after: Position, typed: &str) -> Self {
        let moves = game.moves(before).unwrap_or_default();
        let played = moves.iter().position(|found| game.play(before, found) == after);
        let name = played.map(|at| game.write_moves(before, &moves).swap_remove(at));
        Self { name: name.unwrap_or_else(|| typed.to_owned()), after }
    }
}

/// A game as far as its moves are legal.
#[derive(Clone, Debug)]
pub struct Replay {
    /// Its rules.
    pub rules: Rules,
    /// Where it starts.
    pub start: Position,
    /// False if the set-up position does not say whose turn it is, and no move shows that.
    pub has_turn: bool,
    /// The legal moves from the start.
    pub plies: Vec<Ply>,
    /// The places in the file of captures that fit two moves, and were told apart by later play.
    pub inferred: Vec<usize>,
    /// Why the next is not legal, if there is one.
    pub fault: Option<InputError>,
}

impl Replay {
    /// The last position, if every move is legal.
    pub(crate) fn end(mut self) -> Result<Position, InputError> {
        self.fault.map_or(Ok(self.plies.pop().map_or(self.start, |ply| ply.after)), Err)
    }
}

/// The position after a capture that is written by its ends, if the later moves stay legal for
/// longer after one of the captures with those ends than after any other.
fn told_apart(game: &Sparse, before: &Position, texts: &[Span]) -> Option<Position> {
    let (from, to) = texts[0].text.split_once(['x', '-', ':'])?;
    let [from, to] = [from, to].map(|name| crate::Form::rules(game).square_called(name.trim()));
    let legal_plies = |after: &Position| {
        let play = |position: &mut Position, text: &Span| {
            game.play_text(position, text.text).map(|next| *position = next).ok()
        };
        texts[1..].iter().scan(after.clone(), play).count()
    };
    let fitting = game.moves(before).ok()?.into_iter().filter(|it| Some(it.ends()) == from.zip(to));
    let mut afters: Vec<_> =
        fitting.map(|it| game.play(before, &it)).map(|it| (legal_plies(&it), it)).collect();
    afters.arrange();
    afters.pop().filter(|best| afters.last().is_some_and(|next| next.0 < best.0)).map(|best| best.1)
}

/// A result, for the side whose score is first.
fn score(result: Span) -> Option<Ordering> {
    match result.text.replace(' ', "").as_str() {
        "1-0" | "2-0" => Some(Ordering::Greater),
        "1/2-1/2" | "½-½" | "1-1" => Some(Ordering::Equal),
        "0-1" | "0-2" => Some(Ordering::Less),
        _ => None,
    }
}

impl Record<'_> {
    /// Plays the game with its variant's usual squares, if it is legal with those. Some sites
    /// state a notation that they do not use.
    pub fn replay_as_usual(&self, stated: Rules) -> Option<Replay> {
        let usual = VARIANTS.into_iter().find(|it| it.variant == stated.variant)?;
        let board = Board { dark_corner: usual.board.dark_corner, ..stated.board };
        let replay = self.replay(Rules { board, numbering: usual.numbering, ..stated }).ok()?;
        (replay.fault.is_none() && !replay.plies.is_empty()).then_some(replay)
    }

    /// Plays the game under some rules. It fails if its first position cannot be read.
    pub fn replay(&self, rules: Rules) -> Result<Replay, InputError> {
        let game = Sparse::new(rules);
        let Some(fen) = self.setup() else {
            let start = game
                .start()
                .ok_or_else(|| self.text.error("the board is too large to set up", "give a FEN"))?;
            return Ok(self.play(&game, start));
        };
        let Some(pieces) = fen.text.strip_prefix('?') else {
            return Ok(
                self.play(&game, game.parse_position(fen.text).map_err(|it| fen.placed(it))?)
            );
        };
        let with_turn = |turn: &str| {
            Ok(self.play(
                &game,
                game.parse_position(&format!("{turn}{pieces}")).map_err(|it| fen.placed(it))?,
            ))
        };
        let (white, black) = (with_turn("W")?, with_turn("B")?);
        let likelier = if black.plies.len() > white.plies.len() { black } else { white };
        Ok(Replay { has_turn: !likelier.plies.is_empty(), ..likelier })
    }

    pub(crate) fn play(&self, game: &Sparse, start: Position) -> Replay {
        let mut replay = Replay {
            rules: *crate::Form::rules(game),
            start,
            has_turn: true,
            plies: Vec::new(),
            inferred: Vec::new(),
            fault: None,
        };
        let texts: Vec<_> = self.moves().collect();
        for (at, &text) in texts.iter().enumerate() {
            let before = replay.plies.last().map_or(&replay.start, |ply| &ply.after);
            let inferred = |error| {
                let after = told_apart(game, before, &texts[at..]).ok_or(error)?;
                replay.inferred.push(text.range().start);
                Ok(after)
            };
            match game.play_text(before, text.text).or_else(inferred) {
                Ok(after) => {
                    let ply = Ply::new(game, before, after, text.text);
                    replay.plies.push(ply);
                }
                Err(error) => {
                    replay.fault = Some(text.placed(error));
                    break;
                }
            }
        }
        replay
    }

    /// The result that ends the moves, if the tag has another.
    pub fn other_result(&self) -> Option<Span<'_>> {
        let tagged = score(self.tag("Result")?)?;
        self.ending.filter(|&ending| score(ending).is_some_and(|it| it != tagged))
    }

    /// The recorded result for one side. The first score is that of the side that moves first in
    /// the variant, so `1-0` is Black's win in checkers, and White's on 10x10.
    pub fn result_for(&self, side: Side, rules: &Rules) -> Option<Ordering> {
        self.result().map(|it| if side == rules.first { it } else { it.reverse() })
    }

    /// The recorded result for the side whose score is first.
    pub fn result(&self) -> Option<Ordering> {
        self.tag("Result").and_then(score).or(self.ending.and_then(score))
    }
}
