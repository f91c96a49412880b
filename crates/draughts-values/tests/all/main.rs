//! One program holds these tests, as each takes time to link.

#[path = "../../../draughts/tests/all/common.rs"]
mod common;
mod files;
#[path = "../../../draughts-tables/tests/all/scratch.rs"]
mod scratch;
mod values;

use std::path::Path;

use foregone_core::{Budget, Options};
use foregone_draughts::Rules;
use foregone_draughts_values::{Folder, Reader, Values};
use foregone_tablebase::Scheme;

fn folder(root: impl AsRef<Path>, rules: Rules) -> Folder {
    Folder::new(Values::new(rules, None), &Options::new().tables(root)).unwrap()
}

fn build(folder: &Folder, pieces: u32) -> Reader {
    folder.build(&folder.plan(folder.up_to(pieces)), &Budget::unlimited()).unwrap();
    Reader::open(folder, &folder.list().unwrap(), 1 << 26).unwrap()
}
