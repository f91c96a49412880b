//! Any list of moves is refused with a message, or leads to a legal position.

#![no_main]

use foregone::Game;

const STARTS: [(&str, &str); 3] = [
    ("checkers", "B:W21-32:B1-12"),
    ("russian", "W:Wh6,Ka1:Bg7,c5,d2"),
    ("international", "W:WK4:B13,20,32,37"),
];

libfuzzer_sys::fuzz_target!(|moves: &str| {
    for (name, start) in STARTS {
        let game = Game::new(name).unwrap();
        match game.position(start).unwrap().after(moves) {
            Ok(position) => drop(game.position(&position.to_string()).unwrap()),
            Err(error) => assert!(error.to_string().contains("help: ")),
        }
    }
});
