//! One program holds these tests, as each takes time to link.

mod chance;
mod chess;
mod common;
mod docs;
mod files;
mod games;
mod proofs;
mod review;
mod serve;
mod solve;
mod tables;
mod theory;
mod values;
