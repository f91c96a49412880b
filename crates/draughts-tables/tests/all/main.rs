//! One program holds these tests, as each takes time to link.

#[path = "../../../draughts/tests/all/common.rs"]
mod common;
mod parts;
mod scratch;
mod table_faults;
mod table_values;
