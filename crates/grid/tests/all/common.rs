//! Random rules, and a solver with no cleverness.

#![allow(dead_code, reason = "each test file uses only some of these")]

use std::collections::HashMap;

use fastrand::Rng;
use foregone_core::{Game, Outcome};
use foregone_grid::{Fault, Plain, Position, Rules};

pub fn built_in(name: &str) -> Plain {
    Plain::new(Rules::built_in(name).unwrap().unwrap())
}

pub fn from_toml(text: &str) -> Result<Plain, Fault> {
    Rules::from_file("game.toml", 9, text).map(Plain::new)
}

fn pick<'a>(random: &mut Rng, choices: &[&'a str]) -> &'a str {
    choices[random.usize(..choices.len())]
}

fn until_sound(random: &mut Rng, write: impl Fn(&mut Rng) -> String) -> (Plain, String) {
    let texts = std::iter::repeat_with(|| write(random)).take(1000);
    texts.filter_map(|text| Some((from_toml(&text).ok()?, text))).next().unwrap()
}

/// A game of up to 12 squares that only places pieces.
pub fn random_placing_game(random: &mut Rng) -> (Plain, String) {
    until_sound(random, |random| {
        let boards = ["3x3", "4x2", "2x4", "5x2", "1x5", "..#/.../...", ".../.#./...", "#..#/...."];
        let place = pick(random, &["free", "gravity"]);
        let board = pick(
            random,
            if place == "gravity" { &["4x3", "3x4", "6x2", "..#./..../...."] } else { &boards },
        );
        let extra = [
            "",
            "",
            "",
            "misere = true",
            "stuck = 'loss'",
            "supply = 3",
            "reach = 'a2'",
            "first.stuck = 'win'",
        ];
        format!(
            "board = '{board}'\nplace = '{place}'\nline = {}\nwrap = '{}'\n{}",
            random.usize(2..=4),
            pick(random, &["no", "no", "yes", "cylinder"]),
            pick(random, &extra),
        )
    })
}

/// A small game in which pieces move or vanish.
pub fn random_moving_game(random: &mut Rng) -> (Plain, String) {
    until_sound(random, |random| {
        let board = [
            "board = '3x3'",
            "board = '4x2'",
            "board = '3x3'\nwrap = true",
            "lines = ['a b c a', 'c d e', 'e f']",
        ];
        let then = [
            "then = 'vanish'",
            "then = 'lift'",
            "moves = 'lines'",
            "moves = 'anywhere'",
            "moves = 'rook'",
            "moves = [[0, 1], [1, 0]]",
            "first.moves = 'knight'\nsecond.moves = 'king'",
        ];
        format!(
            "{}\nline = {}\nsupply = {}\n{}\n{}",
            pick(random, &board),
            random.usize(2..=3),
            random.usize(2..=3),
            pick(random, &then),
            pick(random, &["", "", "misere = true", "stuck = 'draw'", "second.reach = 'top'"]),
        )
    })
}

/// The outcome in a game with no cycles. `known` gains every position that play can reach.
pub fn minimax(
    game: &Plain,
    position: &Position,
    known: &mut HashMap<Position, Outcome>,
) -> Outcome {
    if let Some(&outcome) = known.get(position) {
        return outcome;
    }
    let moves = game.moves(position).unwrap();
    let worths =
        moves.iter().map(|chosen| minimax(game, &game.play(position, chosen), known).for_parent());
    let outcome = worths.max().unwrap_or(game.ending(position));
    known.insert(*position, outcome);
    outcome
}
