//! Any lemmas are refused, or get a verdict.

#![no_main]

use std::time::Duration;

use foregone::{Options, Proof};

const HEADING: &[u8] =
    br#"{"version":2,"game":"checkers:6x6","value":"win","position":"W:W13:B10"}"#;

libfuzzer_sys::fuzz_target!(|input: (bool, &[u8])| {
    let options = Options::new().threads(1).time(Duration::from_millis(200));
    let heading = if input.0 { &[&[HEADING.len() as u8], HEADING].concat()[..] } else { &[] };
    let file = [b"\x89FGP\r\n\x1a\n", heading, input.1].concat();
    drop(Proof::verify_file("proof", &file[..], false, &options.build_tables(false)));
});
