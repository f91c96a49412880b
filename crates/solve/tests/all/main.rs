//! One program holds these tests, as each takes time to link.

mod common;
mod graphs;
mod proving;
