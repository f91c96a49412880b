//! Any findings in a job's file are refused, or read. Their checksum is sound, or the fuzzer would
//! never get past it.

#![no_main]

use foregone::{Game, Options, Solver};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    // Generation 1, no steps and no lemmas, and the length and checksum of a zero byte.
    let head = [1, 0, 0, 0, 1, 0x8d, 0xdf, 0x8b, 0x90, 0x0d];
    let front = &[&head, &bytes[..bytes.len().min(110)]].concat()[..];
    let folder = tempfile::tempdir().unwrap();
    let mut solver = Solver::new(Options::new().tables(&folder).work(&folder).threads(1));
    let start = Game::new("checkers:4x4").unwrap().start().unwrap();
    solver.campaign(&start, 1).unwrap();
    let checksum = crc32fast::hash(&[start.game().name().as_bytes(), front].concat()).to_le_bytes();
    let file = [&[front.len() as u8 + 4][..], &checksum, front, &[0]].concat();
    std::fs::write(folder.path().join("1.job"), file).unwrap();
    drop(solver.campaign(&start, 4));
});
