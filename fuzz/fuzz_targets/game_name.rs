//! Any name is refused with a message, or reads back from both of its written forms.

#![no_main]

use foregone::Game;

libfuzzer_sys::fuzz_target!(|name: &str| {
    match Game::new(name) {
        Ok(game) => {
            assert_eq!(Game::new(game.name()).unwrap().name(), game.name());
            assert_eq!(Game::new(&game.to_string()).unwrap().name(), game.name());
        }
        Err(error) => assert!(error.to_json().contains("help: ")),
    }
});
