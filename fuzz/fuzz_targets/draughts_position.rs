//! Any FEN or drawing is refused with a message, or reads back as the same position.

#![no_main]

use foregone::Game;

const GAMES: [&str; 5] = ["checkers", "russian", "spanish:5x4", "international", "pool:40x27"];

libfuzzer_sys::fuzz_target!(|text: &str| {
    for game in GAMES.map(|name| Game::new(name).unwrap()) {
        match game.position(text).map(|position| position.to_string()) {
            Ok(clean) => assert_eq!(game.position(&clean).unwrap().to_string(), clean),
            Err(error) => assert!(error.line().is_some() && error.to_string().contains("help: ")),
        }
    }
});
