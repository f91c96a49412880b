//! One program holds these tests, as each takes time to link.

mod above_tables;
#[path = "../../../draughts/tests/all/common.rs"]
mod common;
mod guesses;
#[path = "../../../draughts-tables/tests/all/scratch.rs"]
mod scratch;
