//! Any rules file is refused with a message, or gives a game whose positions read back.

#![no_main]

use foregone::{Game, Options};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(game) = Game::from_text("game.toml", text) else { return };
    // Only a name of format 1 holds all the rules.
    let named = Game::from_text(game.name(), "").or_else(|_| Game::from_text(game.name(), text));
    assert_eq!(named.unwrap().name(), game.name());
    let mut position = game.start().unwrap();
    // Rules can have a fault that only play shows.
    if position.count(1, &Options::new().threads(1)).is_err() {
        return;
    }
    for ply in 0..12 {
        let written = position.to_string();
        assert_eq!(game.position(&written).unwrap().to_string(), written);
        let Ok(moves) = position.moves() else { break };
        position.picture().unwrap();
        let Some(chosen) = moves.get(ply * 7 % moves.len().max(1)) else { break };
        position = position.after(chosen).unwrap();
    }
});
