//! Any line from a board is split, and its position and moves are refused or read back the same.

#![no_main]

use foregone_draughts::hub::{Line, play, read_position, write_move, write_position};
use foregone_draughts::{Sparse, VARIANTS};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let (line, game) = (Line::parse(text), Sparse::new(VARIANTS[2]));
    let given = line.get("pos").and_then(|it| Some((it, read_position(&game, it).ok()?)));
    given.iter().for_each(|(text, position)| assert_eq!(write_position(&game, position), *text));
    let mut position = given.map_or_else(|| game.start().unwrap(), |it| it.1);
    for word in line.get("moves").unwrap_or(line.command).split(' ') {
        let Some(next) = play(&game, &position, word) else { return };
        let written = write_move(&game, &position, &next).unwrap();
        assert_eq!(play(&game, &position, &written).as_ref(), Some(&next));
        position = next;
    }
});
