//! Any FEN and any moves are refused with a message, or give a position that reads back.

#![no_main]

use foregone::Game;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let game = Game::new("chess").unwrap();
    let (fen, moves) = text.split_once('|').unwrap_or((text, ""));
    assert!(game.problem(fen).err().is_none_or(|it| it.line().is_some()));
    for position in [game.position(fen), game.start()] {
        match position.and_then(|position| position.after(moves)) {
            Ok(position) => {
                let (clean, cells) = (position.to_string(), position.to_array().unwrap());
                assert_eq!(game.position(&clean).unwrap().to_string(), clean);
                assert_eq!(game.position_from_array(&cells).unwrap().to_string(), clean);
                assert!(position.moves().unwrap().iter().all(|name| position.after(name).is_ok()));
            }
            Err(error) => assert!(error.line().is_some() && error.to_string().contains("help: ")),
        }
    }
});
