//! Any array is refused with a message, or is a position that its text gives too.

#![no_main]

use foregone::Game;

const GAMES: [&str; 4] = ["checkers:4x4", "spanish:5x4", "tictactoe", "connect4:4x3"];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let cells: Vec<_> = bytes.iter().map(|byte| byte.cast_signed()).collect();
    for game in GAMES.map(|name| Game::new(name).unwrap()) {
        match game.position_from_array(&cells).map(|position| position.to_string()) {
            Ok(text) => assert_eq!(game.position(&text).unwrap().to_array().unwrap(), cells),
            Err(error) => assert!(error.to_string().contains("help: ")),
        }
    }
});
