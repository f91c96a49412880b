//! Any name of a job is refused, or names work whose own name reads back.

#![no_main]

use foregone_draughts::{Board, Rules, VARIANTS};
use foregone_draughts_tables::Endgames;
use foregone_tablebase::Work;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for (width, height) in [(8, 8), (7, 8), (4, 4), (1_000_000, 1_000_000)] {
        let board = Board { width, height, dark_corner: true };
        let tables = &Endgames::new(Rules { board, ..VARIANTS[0] });
        if let Some(work) = Work::from_name(tables, text) {
            assert_eq!(Work::from_name(tables, &work.name(tables)), Some(work));
        }
    }
});
