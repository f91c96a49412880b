//! Builds that are stopped, shared or starved, and files that are old, damaged or misplaced.

mod common;

use std::fs;
use std::path::Path;
use std::sync::atomic::Ordering;

use common::{Scratch, build, rules};
use foregone_core::{Budget, Cell, Halt, Notation, Outcome, Progress, Silent, Status};
use foregone_draughts::Sparse;
use foregone_draughts::tables::{Folder, Material, Method, Plan, TableError};
use foregone_store::{Draft, StoreError, partial_path};

fn small() -> Scratch {
    Scratch::built(rules("checkers:6x6"), Method::default(), 4)
}

struct CancelAt<'a>(f64, &'a Budget);

impl Progress for CancelAt<'_> {
    fn update(&self, status: Status<'_>) {
        if status.fraction > self.0 {
            self.1.cancelled.store(true, Ordering::Relaxed);
        }
    }
}

#[test]
fn a_stopped_build_keeps_its_tables_and_resumes() {
    let (whole, resumed) = (small(), Scratch::empty(rules("checkers:6x6")));
    let (folder, budget) = (&resumed.folder, Budget::unlimited());
    let stopped =
        Plan::up_to(folder, Method::default(), 4).build(folder, &budget, &CancelAt(0.5, &budget));
    assert!(matches!(stopped, Err(TableError::Halt(Halt::Cancelled))));
    let (kept, all) = (folder.list().unwrap().len(), whole.folder.list().unwrap().len());
    assert!(0 < kept && kept < all);

    fs::write(partial_path(&folder.path_of(resumed.slice("MMMvM"))), "half a table").unwrap();
    assert_eq!(build(folder, Method::default(), 4).unwrap().len(), all - kept);
    resumed.assert_same(&whole);
}

#[test]
fn any_one_table_is_built_again_from_the_files_around_it() {
    for name in ["russian:5x6", "checkers:6x5"] {
        let [whole, patched] = [(); 2].map(|()| Scratch::built(rules(name), Method::default(), 4));
        for slice in whole.folder.list().unwrap() {
            fs::remove_file(patched.folder.path_of(slice)).unwrap();
            assert_eq!(build(&patched.folder, Method::default(), 4).unwrap(), [slice]);
        }
        patched.assert_same(&whole);
    }
}

#[test]
fn two_builders_share_the_work() {
    let (whole, shared) = (small(), Scratch::empty(rules("checkers:6x6")));
    let written: usize = std::thread::scope(|scope| {
        let builders =
            [(); 2].map(|()| scope.spawn(|| build(&shared.folder, Method::default(), 4)));
        builders.into_iter().map(|builder| builder.join().unwrap().unwrap().len()).sum()
    });
    assert_eq!(written, whole.folder.list().unwrap().len());
    shared.assert_same(&whole);
}

#[test]
fn a_position_needs_only_the_tables_that_it_can_reach() {
    let tables = Scratch::empty(rules("checkers"));
    let position = Sparse::new(rules("checkers")).parse_position("W:WK1,K2:B12").unwrap();
    let plan = Plan::reaching(&tables.folder, Method::default(), &[Material::of(&position)]);
    plan.build(&tables.folder, &Budget::unlimited(), &Silent).unwrap();
    let names: Vec<_> =
        tables.folder.list().unwrap().iter().map(|slice| slice.pieces_name()).collect();
    assert_eq!(names, ["KvK", "KvM", "MvK", "KKvK", "KKvM", "KvKK", "MvKK"]);
}

#[test]
fn work_past_the_memory_budget_is_refused_before_it_starts() {
    let tables = Scratch::empty(rules("checkers"));
    let plan = Plan::up_to(&tables.folder, Method::default(), 4);
    let least = plan.cost().memory_bytes.ceil() as u64;
    let build =
        |memory| plan.build(&tables.folder, &Budget { memory, ..Budget::unlimited() }, &Silent);
    assert!(matches!(build(least - 1), Err(TableError::Halt(Halt::OutOfMemory))));
    assert!(!tables.folder.path().exists());
    build(least).unwrap();
    tables.assert_same(&Scratch::built(rules("checkers"), Method::default(), 4));
}

#[test]
fn a_table_of_another_game_or_material_is_refused() {
    let (own, other) = (small(), Scratch::built(rules("pool:6x6"), Method::default(), 2));
    let path = own.folder.path_of(own.slice("KvM"));
    for intruder in [other.folder.path_of(own.slice("KvM")), own.folder.path_of(own.slice("MvK"))] {
        fs::copy(intruder, &path).unwrap();
        let error = own.outcome("W:WK1:B8").unwrap_err();
        assert!(matches!(error, TableError::Store(StoreError::WrongTable { .. })), "{error}");
        assert!(error.to_string().contains("KvM.fgt"));
    }
}

#[test]
fn verify_finds_one_wrong_value_behind_sound_checksums() {
    let tables = small();
    tables.verify().unwrap();
    let slice = tables.slice("MMvMM");
    let table = tables.folder.open(slice).unwrap();
    let mut cells = Vec::new();
    table.read_cells(table.header().range.clone(), &mut cells).unwrap();
    let quick_win = cells.iter().rposition(|cell| cell.outcome() == Some(Outcome::Win(5))).unwrap();
    cells[quick_win] = u8::pack(Outcome::Win(7)).unwrap();
    let draft = Draft::write(table.path(), table.header(), |range, out| {
        out.extend(&cells[range.start as usize..range.end as usize]);
    });
    draft.unwrap().publish().unwrap();
    let message = tables.verify().unwrap_err().to_string();
    assert!(message.contains("MMvMM.fgt") && message.contains("it holds"), "{message}");
}

/// The fixtures were written by format version 1. Never write them again.
#[test]
fn tables_of_format_version_1_still_open() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-1");
    for (name, tables) in [("checkers", 4), ("italian:5x4,backward_capture=yes", 8)] {
        let folder = Folder::new(&root, rules(name));
        let slices = folder.list().unwrap();
        assert_eq!(slices.len(), tables);
        folder.verify(&slices, &Budget::unlimited(), &Silent).unwrap();
    }
}
