//! Any text, as a position or as moves, is refused with a message or gives one that reads back.

#![no_main]

use std::sync::LazyLock;

use foregone::Game;

static GAMES: LazyLock<[Game; 11]> = LazyLock::new(|| {
    [
        ("tictactoe", ""),
        ("connect4:4x3,line=3", ""),
        ("connect4:11x2", ""),
        ("dobutsu", ""),
        ("gobblers", ""),
        ("kalah,pits=2", ""),
        ("boxes:2x1", ""),
        ("morris,men=3", ""),
        ("a.toml", include_str!("../../games/vanishing.toml")),
        ("a.toml", include_str!("../../games/extra-square.toml")),
        ("a.toml", "lines = ['a b c', 'c d e']\nline = 3\nsupply = 3\nmoves = 'lines'"),
    ]
    .map(|(name, text)| Game::from_text(name, text).unwrap())
});

libfuzzer_sys::fuzz_target!(|text: &str| {
    for game in &*GAMES {
        for read in [game.position(text), game.start().unwrap().after(text)] {
            match read.map(|position| position.to_string()) {
                Ok(written) => assert_eq!(game.position(&written).unwrap().to_string(), written),
                Err(error) => assert!(error.to_string().contains("help: ")),
            }
        }
    }
});
