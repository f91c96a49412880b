//! One program holds these tests, as each takes time to link.

#[path = "../../../grid/tests/all/common.rs"]
mod common;
mod solvers;
