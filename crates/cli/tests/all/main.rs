//! One program holds these tests, as each takes time to link.

mod campaigns;
mod chance;
mod chess;
mod common;
mod composers;
mod docs;
mod draws;
mod engine;
mod files;
mod games;
mod library;
mod proofs;
mod review;
mod serve;
mod solve;
mod tables;
mod theory;
mod values;
