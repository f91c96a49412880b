//! Any file is refused, or gets a verdict.

#![no_main]

use std::time::Duration;

use foregone::{Options, Proof, Text};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = Options::new().threads(1).time(Duration::from_millis(200));
    drop(Text::from_reader("proof", bytes).and_then(|file| Proof::read(&file)?.verify(&options)));
});
