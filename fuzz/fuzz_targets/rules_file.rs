//! Any rules file is refused with a message, or gives a game whose positions read back.

#![no_main]

use foregone::{Game, Options};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(game) = Game::from_text("game.toml", text) else { return };
    assert_eq!(Game::from_text(game.name(), "").unwrap().name(), game.name());
    let mut position = game.start().unwrap();
    position.count(1, &Options::new().threads(1)).unwrap();
    for ply in 0..12 {
        let written = position.to_string();
        assert_eq!(game.position(&written).unwrap().to_string(), written);
        position.picture().unwrap();
        let moves = position.diagram().unwrap().legal_moves;
        let Some(chosen) = moves.get(ply * 7 % moves.len().max(1)) else { break };
        position = position.after(chosen).unwrap();
    }
});
