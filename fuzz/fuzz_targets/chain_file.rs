//! Any file, read in any way, is refused with its place or gives a chain that can be solved.

#![no_main]

use std::time::Duration;

use foregone::ChainFormat::{Dot, Drn, Edges, Matrix, MatrixMarket, Tra};
use foregone::{Chain, ChainReading, Options, Question, Text};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&flags, rest)) = bytes.split_last() else { return };
    let Ok(text) = Text::from_reader("input", rest) else { return };
    let reading = ChainReading::new()
        .weights(flags & 16 != 0)
        .undirected(flags & 32 != 0)
        .transpose(flags & 64 != 0);
    let format = [Matrix, Edges, Dot, MatrixMarket, Tra, Drn].get(usize::from(flags & 15)).copied();
    match Chain::read(&text, format.into_iter().fold(reading, ChainReading::format)) {
        Ok(chain) => {
            let options = Options::new().time(Duration::from_millis(50));
            for state in chain.every_start(&Question::new(), &options).unwrap().states {
                assert!(
                    state.probability.unwrap().low.is_some_and(|low| (0.0..=1.0).contains(&low))
                );
            }
        }
        Err(error) => assert!(error.line().is_some() && error.to_string().contains("help: ")),
    }
});
