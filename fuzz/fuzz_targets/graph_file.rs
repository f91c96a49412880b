//! Any file is refused with a message, or gives a game that can be solved and whose moves read back.

#![no_main]

use foregone::{Game, Options, Solver};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(game) = Game::from_text("graph:file", text) else { return };
    let start = game.start().unwrap();
    let solution = Solver::new(Options::new()).solve(&start).unwrap();
    solution.picture().unwrap();
    for found in &solution.moves {
        start.after(&found.name).unwrap();
    }
    drop((game.position(text), start.after(text)));
});
