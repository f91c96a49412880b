//! One program holds these tests, as each takes time to link.

mod above_tables;
mod certificates;
#[path = "../../../draughts/tests/all/common.rs"]
mod common;
#[path = "../../../draughts-tables/tests/all/scratch.rs"]
mod scratch;
