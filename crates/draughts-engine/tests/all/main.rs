//! One program holds these tests, as each takes time to link.

#[path = "../../../draughts/tests/all/common.rs"]
mod common;
mod features;
mod play;
#[path = "../../../draughts-tables/tests/all/scratch.rs"]
mod scratch;
