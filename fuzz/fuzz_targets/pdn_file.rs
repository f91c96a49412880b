//! Any PDN, PGN or EPD is refused or reviewed, and a game that was read is read again from what is written.

#![no_main]

use foregone::{Finding, Options, Reviewer, Text};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let review = |bytes: &[u8]| {
        let file = Text::from_reader("book", bytes)?;
        Reviewer::new(Options::new()).max_pieces(0).review(&[file], |_| Ok(()))
    };
    let games = review(bytes).into_iter().flat_map(|found| found.reviews);
    for game in games.filter(|game| game.verdict != Finding::Unreadable && game.plies_played > 0) {
        let again = review(game.annotated.as_bytes()).unwrap().reviews;
        assert_eq!((again.len(), again[0].plies_played), (1, game.plies_played));
    }
});
