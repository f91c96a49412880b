//! Any bytes are refused, or become text with one kind of line ending.

#![no_main]

use foregone::Text;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(text) = Text::from_reader("input", bytes) {
        assert!(!text.content().contains(['\r', '\0']));
    }
});
