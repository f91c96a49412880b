//! Any file is refused with a message, or gives a game whose positions read back.

#![no_main]

use foregone::{Game, Options, Reduction};

libfuzzer_sys::fuzz_target!(|text: &str| {
    for name in ["geography:file", "geography:file,mode=vertex"] {
        let Ok(game) = Game::from_text(name, text) else { return };
        let mut position = game.start().unwrap();
        while let Some(chosen) = position.moves().unwrap().pop() {
            position = position.after(&chosen).unwrap();
            let written = position.to_string();
            assert_eq!(game.position(&written).unwrap().to_string(), written);
        }
        drop((game.position(text), Reduction::new(&game, &Options::new().threads(1))));
    }
});
