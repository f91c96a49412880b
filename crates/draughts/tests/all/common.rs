//! Helpers that several test files share.

#![allow(dead_code, reason = "each test file uses only some of them")]

use foregone_core::{GameName, Notation};
use foregone_draughts::{Form, Position, Rules, Sparse, VARIANTS};

pub fn rules(name: &str) -> Rules {
    Rules::from_name(&GameName::parse(name).unwrap()).unwrap().unwrap()
}

pub fn game(name: &str) -> Sparse {
    Sparse::new(rules(name))
}

/// The rows of a data file, without its comments and heading.
pub fn rows(text: &str) -> impl Iterator<Item = Vec<&str>> {
    text.lines()
        .filter(|line| !line.starts_with('#'))
        .skip(1)
        .map(|line| line.split('\t').collect())
}

/// A named variant half of the time, and otherwise any mixture of options.
pub fn random_rules(random: &mut fastrand::Rng, width: u32, height: u32) -> Rules {
    let mut name = format!("{}:{width}x{height}", random.choice(VARIANTS).unwrap().variant);
    if random.bool() {
        for (key, values) in [
            ("backward_capture", &["yes", "no"][..]),
            ("flying_kings", &["yes", "no"]),
            ("men_take_kings", &["yes", "no"]),
            ("priority", &["free", "most", "most_kings", "king_first"]),
            ("last_row", &["stop", "man", "king"]),
            ("corner", &["dark", "light"]),
            ("notation", &["numeric", "reversed", "algebraic"]),
        ] {
            name += &format!(",{key}={}", random.choice(values).unwrap());
        }
    }
    rules(&name)
}

/// Up to `most` pieces scattered at random, which makes long captures common.
pub fn random_position(random: &mut fastrand::Rng, game: &Sparse, most: usize) -> Position {
    use foregone_draughts::Side;
    let (rules, board) = (game.rules(), game.rules().board);
    let count = random.usize(1..=most.min(board.squares() as usize));
    let mut lists = [Vec::new(), Vec::new()];
    let (black_share, king_share) = (random.f32(), random.choice([0.0, 0.1, 0.5]).unwrap());
    for index in random.choose_multiple(0..board.squares(), count) {
        let side = if random.f32() < black_share { Side::Black } else { Side::White };
        let square = board.square(index);
        let king = if board.crowns(side, square) || random.f32() < king_share { "K" } else { "" };
        lists[side as usize].push(format!("{king}{}", rules.square_name(square)));
    }
    let turn = random.choice(["W", "B"]).unwrap();
    let fen = format!("{turn}:B{}:W{}", lists[0].join(","), lists[1].join(","));
    game.parse_position(&fen).unwrap()
}
