//! Tables in a folder of their own.
#![allow(dead_code, reason = "each crate's tests use only some of this")]

use std::fs;
use std::path::Path;

use foregone_core::{Budget, Notation, Options, Outcome, Stop};
use foregone_draughts::{Position, Rules};
use foregone_draughts_tables::{Endgames, Folder, Reader, Slice, outcome_after_captures};
use foregone_store::Tally;
use foregone_tablebase::{Method, Scheme};
use tempfile::TempDir;

pub fn folder(root: &Path, rules: Rules) -> Folder {
    Folder::new(Endgames::new(rules), &Options::new().tables(root)).unwrap()
}

pub fn outcome(tables: &Reader, position: &Position) -> Option<Outcome> {
    outcome_after_captures(tables, position, &Budget::unlimited()).unwrap()
}

/// A game's tables in a folder that is deleted with them.
pub struct Scratch {
    pub folder: Folder,
    pub root: TempDir,
}

impl Scratch {
    pub fn empty(rules: Rules) -> Self {
        let root = tempfile::tempdir().unwrap();
        Self { folder: folder(root.path(), rules), root }
    }

    pub fn built(rules: Rules, pieces: u32) -> Self {
        Self::built_by(rules, None, pieces)
    }

    pub fn reader(&self) -> Reader {
        self.folder.reader(self.folder.list().unwrap(), 1 << 26)
    }

    pub fn built_by(rules: Rules, method: Option<Method>, pieces: u32) -> Self {
        let mut scratch = Self::empty(rules);
        scratch.folder.method = method.unwrap_or(scratch.folder.method);
        build(&scratch.folder, pieces).unwrap();
        scratch
    }

    pub fn slice(&self, name: &str) -> Slice {
        Slice::from_name(self.folder.rules().board, name).unwrap()
    }

    pub fn tally(&self, name: &str) -> Tally {
        self.folder.open(self.slice(name)).unwrap().header().tally
    }

    pub fn verify(&self) -> Result<(), Stop> {
        self.folder.verify(&self.folder.list()?, &Budget::unlimited())
    }

    pub fn outcome(&self, fen: &str) -> Result<Option<Outcome>, Stop> {
        let position = self.folder.game().parse_position(fen).unwrap();
        outcome_after_captures(&self.reader(), &position, &Budget::unlimited())
    }

    /// Panics unless both hold the same files, byte for byte.
    pub fn assert_same(&self, other: &Self) {
        let (rules, slices) = (self.folder.rules(), self.folder.list().unwrap());
        assert!(!slices.is_empty());
        assert_eq!(slices, other.folder.list().unwrap());
        for slice in slices {
            let [own, others] = [self, other].map(|it| fs::read(it.folder.path_of(slice)).unwrap());
            assert!(own == others, "{} differs in {}", slice.name(rules.board), rules.full_name());
        }
    }
}

pub fn build(folder: &Folder, pieces: u32) -> Result<Vec<Slice>, Stop> {
    folder.build(&folder.plan(folder.up_to(pieces)), &Budget::unlimited())
}
