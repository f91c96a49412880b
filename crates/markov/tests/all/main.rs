//! One program holds these tests, as each takes time to link.

mod common;
mod files;
mod solvers;
mod walks;
