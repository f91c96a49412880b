//! Any file is refused with its place, or gives a race whose chances add up to at most 1.

#![no_main]

use std::time::Duration;

use foregone::{Options, Race, Text};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(text) = Text::from_reader("input", bytes) else { return };
    match Race::read(&text) {
        Ok(race) => {
            let odds = race.odds(&Options::new().time(Duration::from_millis(20))).unwrap();
            assert!(odds.wins.iter().filter_map(|chance| chance.low).sum::<f64>() <= 1.0);
        }
        Err(error) => assert!(error.line().is_some() && error.to_string().contains("help: ")),
    }
});
