//! One program holds these tests, as each takes time to link.

mod common;
mod moves;
mod notation;
mod sweeps;
