use std::collections::BTreeSet;

use foregone_core::{Game, Symmetric, laws};
use foregone_formats::Span;
use foregone_machine::Mover;

use super::bundled;
use crate::compile::plain_moves;
use crate::{Fold, Position, Scripted, library};

/// Sets of several words, and sizes that are not square.
const OTHER_SIZES: [&str; 9] = [
    "breakthrough:13x6",
    "othello:10x8",
    "konane:9x8",
    "hex:4x7",
    "dodgem:5x3",
    "boxes:3x2",
    "morris,men=4",
    "kalah,pits=2,seeds=7",
    "nim,heaps=1-20-300,misere=yes",
];

/// It has what no bundled game does.
const ODD: &str = r#"
format = 2
size = "4x3"
view = "turned"
pieces = { rook = "R", horse = "H" }
setup = { rook = "a1", horse = "b1" }
state.heat = { per = ["side", "square"], most = 5 }
state.clock = { most = 9 }
end = [{ if = "clock == 9", result = "second" }, { if = "my.heat[all] > 6", result = "draw" }]
move = [
  { do = "pick a in my.horse; pick b in step(a, knight) - mine; carry a, b; clock += count(b & dark)" },
  { do = "pick a in my.rook; pick b in ride(a, wazir, empty); carry a, b; my.heat[b] = min(5, clock * 2)" },
  { do = "pick a in mine; pick b in step(a, a1>b2>c3 | [[1,0]]) & empty; mine += b; rook += b; clear a" },
]
"#;

fn games() -> Vec<Scripted> {
    let names = library::games().into_iter().map(|it| it.0).chain(OTHER_SIZES);
    names.map(bundled).chain([Scripted::new("odd", ODD, Span::whole("")).unwrap()]).collect()
}

fn some_positions(game: &Scripted, count: usize) -> Vec<Position> {
    laws::random_positions(game, &game.start(), 160, 1).into_iter().step_by(160 / count).collect()
}

/// The keys after each whole turn. One that cannot go on is handed over.
fn plain_turns(game: &Scripted, key: &[u64], found: &mut BTreeSet<Vec<u64>>) {
    for child in plain_moves(game.rules(), key).1 {
        if child[0] & 1 != key[0] & 1 {
            found.insert(child);
        } else if plain_moves(game.rules(), &child).1.is_empty() {
            found.insert(game.handed_over(&Position(child.into())).0.to_vec());
        } else {
            plain_turns(game, &child, found);
        }
    }
}

#[test]
fn the_machine_makes_the_moves_that_the_rules_do() {
    let small = [bundled("amazons:5x4"), bundled("boxes:2x1")];
    let is_quick =
        |it: &Scripted| !["amazons", "boxes"].iter().any(|name| it.names().full.starts_with(name));
    for game in games().into_iter().filter(is_quick).chain(small) {
        for position in some_positions(&game, 16) {
            let (ending, mut plain) = (plain_moves(game.rules(), &position.0).0, BTreeSet::new());
            let place = format!("{}: {}", game.names().full, game.text_of(&position));
            if let Some(result) = ending {
                assert_eq!(game.turns(&position), Ok(Err(result as i16)), "{place}");
                continue;
            }
            plain_turns(&game, &position.0, &mut plain);
            let moves = game.moves(&position).unwrap();
            if plain.is_empty() && game.rules().passes && !moves.is_empty() {
                plain.insert(game.handed_over(&position).0.to_vec());
            }
            assert_eq!(
                BTreeSet::from_iter(moves.iter().map(|it| it.child.0.to_vec())),
                plain,
                "{place}"
            );
        }
    }
}

#[test]
fn every_game_keeps_the_laws() {
    for game in games().into_iter().filter(|it| it.names().short != "amazons") {
        for position in some_positions(&game, 8) {
            laws::check_moves(&game, &position);
            laws::check_notation(&game, &position);
            laws::check_symmetries(&game, &position);
        }
    }
}

#[test]
fn a_fold_gives_one_of_the_images_and_the_same_for_each() {
    for game in games() {
        let mut mover = Mover::new(game.programs(), Some(game.folding(Fold::Symmetric).unwrap()));
        for position in some_positions(&game, 20) {
            let images = Vec::from_iter((0..game.symmetries()).map(|it| game.image(&position, it)));
            let mut rows = Vec::from_iter(images.iter().flat_map(|it| [&[0], &it.0[..]].concat()));
            mover.fold(&mut rows, 0);
            let folded =
                BTreeSet::from_iter(rows.chunks(mover.width()).map(|it| Position(it[1..].into())));
            assert!(
                folded.len() == 1 && folded.iter().all(|it| images.contains(it)),
                "{position:?}"
            );
        }
    }
}

#[test]
fn symmetries_come_from_the_rules() {
    for (name, symmetries) in [
        ("teeko", 8),
        ("morris", 16),
        ("hex:4x4", 2),
        ("domineering:4x4", 4),
        ("breakthrough", 2),
        ("dobutsu", 2),
        ("dodgem", 1),
        ("chomp:4x4", 2),
    ] {
        assert_eq!(bundled(name).symmetries(), symmetries, "{name}");
    }
}
