//! One program holds these tests, as each takes time to link.

mod common;
mod files;
mod misreads;
mod solvers;
mod walks;
