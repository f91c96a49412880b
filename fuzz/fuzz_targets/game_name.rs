//! Any name is refused with a message, or reads back from both of its written forms.

#![no_main]

use foregone::Game;

fn new(name: &str) -> Result<Game, foregone::Error> {
    Game::from_text(name, if name.contains(".toml") { "board = 3\nline = 3" } else { "a b" })
}

libfuzzer_sys::fuzz_target!(|name: &str| {
    match new(name) {
        Ok(game) => {
            assert_eq!(new(game.name()).unwrap().name(), game.name());
            assert_eq!(new(&game.to_string()).unwrap().name(), game.name());
        }
        Err(error) => assert!(error.to_json().contains("help: ")),
    }
});
