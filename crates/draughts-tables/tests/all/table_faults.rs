//! Builds that are stopped, shared or starved, and files that are old, damaged or misplaced.

use std::fs;
use std::path::Path;

use foregone_core::{Budget, Canceller, Cell, Notation, Options, Outcome, Stop};
use foregone_draughts::Sparse;
use foregone_store::{Draft, partial_path};
use foregone_tablebase::{Method, Scheme};

use crate::common::rules;
use crate::scratch::{Scratch, build, folder};

fn small() -> Scratch {
    Scratch::built(rules("checkers:6x6"), 4)
}

#[test]
fn a_stopped_build_keeps_its_tables_and_resumes() {
    let (whole, resumed) = (small(), Scratch::empty(rules("checkers:6x6")));
    let (folder, canceller) = (&resumed.folder, Canceller::new());
    let options = Options::new().canceller(&canceller).on_progress(move |progress| {
        if progress.fraction > Some(0.5) {
            canceller.cancel();
        }
    });
    assert_eq!(
        folder.build(&folder.plan(folder.up_to(4)), &options.budget(None)),
        Err(Stop::Cancelled)
    );
    let (kept, all) = (folder.list().unwrap().len(), whole.folder.list().unwrap().len());
    assert!(0 < kept && kept < all);

    fs::write(partial_path(&folder.path_of(resumed.slice("MMMvM"))), "half a table").unwrap();
    assert_eq!(build(folder, 4).unwrap().len(), all - kept);
    resumed.assert_same(&whole);
}

#[test]
fn a_table_that_is_removed_under_a_reader_is_absent() {
    let scratch = Scratch::built(rules("checkers:6x6"), 2);
    let (reader, kings) = (scratch.reader(), scratch.folder.game().parse_position("W:WK1:BK18"));
    fs::remove_file(scratch.folder.path_of(scratch.slice("KvK"))).unwrap();
    assert!(reader.outcome(&kings.unwrap()).unwrap().is_none());
}

#[test]
fn any_one_table_is_built_again_from_the_files_around_it() {
    for name in ["russian:5x6", "checkers:6x5"] {
        let [whole, patched] = [(); 2].map(|()| Scratch::built(rules(name), 4));
        for slice in whole.folder.list().unwrap() {
            fs::remove_file(patched.folder.path_of(slice)).unwrap();
            assert_eq!(build(&patched.folder, 4).unwrap(), [slice]);
        }
        patched.assert_same(&whole);
    }
}

#[test]
fn two_builders_share_the_work() {
    let (whole, shared) = (small(), Scratch::empty(rules("checkers:6x6")));
    let written: usize = std::thread::scope(|scope| {
        let builders = [(); 2].map(|()| scope.spawn(|| build(&shared.folder, 4)));
        builders.into_iter().map(|builder| builder.join().unwrap().unwrap().len()).sum()
    });
    assert_eq!(written, whole.folder.list().unwrap().len());
    shared.assert_same(&whole);
}

#[test]
fn a_position_needs_only_the_tables_that_it_can_reach() {
    let tables = Scratch::empty(rules("checkers"));
    let position = Sparse::new(rules("checkers")).parse_position("W:WK1,K2:B12").unwrap();
    let plan = tables.folder.plan_from(&tables.folder.materials([&position]));
    tables.folder.build(&plan, &Budget::unlimited()).unwrap();
    let names: Vec<_> =
        tables.folder.list().unwrap().iter().map(|slice| slice.pieces_name()).collect();
    assert_eq!(names, ["KvK", "KvM", "MvK", "KKvK", "KKvM", "KvKK", "MvKK"]);
}

#[test]
fn work_past_the_memory_budget_is_refused_before_it_starts() {
    let tables = Scratch::empty(rules("checkers"));
    let plan = tables.folder.plan(tables.folder.up_to(4));
    let least = plan.cost().memory_bytes.ceil() as u64;
    let build = |memory| tables.folder.build(&plan, &Budget { memory, ..Budget::unlimited() });
    assert!(matches!(build(least - 1), Err(Stop::OutOfMemory)));
    assert!(!tables.folder.path().exists());
    build(least).unwrap();
    tables.assert_same(&Scratch::built(rules("checkers"), 4));
}

#[test]
fn a_table_of_another_game_or_material_is_refused() {
    let (own, other) = (small(), Scratch::built(rules("pool:6x6"), 2));
    let path = own.folder.path_of(own.slice("KvM"));
    for intruder in [other.folder.path_of(own.slice("KvM")), own.folder.path_of(own.slice("MvK"))] {
        fs::copy(intruder, &path).unwrap();
        let error = own.outcome("W:WK1:B8").unwrap_err();
        assert!(error.to_string().contains("KvM.fgt is the wrong table"), "{error}");
    }
}

/// Rewrites a table with sound checksums, and another cell in place of its last of some outcome.
fn plant(tables: &Scratch, name: &str, outcome: Outcome, cell: u8) {
    let (table, mut cells) = (tables.folder.open(tables.slice(name)).unwrap(), Vec::new());
    table.read_cells(table.header().range.clone(), &mut cells).unwrap();
    *cells.iter_mut().rfind(|cell| cell.outcome() == Some(outcome)).unwrap() = cell;
    let draft = Draft::write(table.path(), table.header(), |range, out| {
        out.extend(&cells[range.start as usize..range.end as usize]);
    });
    draft.unwrap().publish().unwrap();
}

#[test]
fn verify_finds_one_wrong_value_behind_sound_checksums() {
    let tables = small();
    tables.verify().unwrap();
    plant(&tables, "MMvMM", Outcome::Win(5), u8::pack(Outcome::Win(7)).unwrap());
    let message = tables.verify().unwrap_err().to_string();
    assert!(message.contains("MMvMM.fgt") && message.contains("it holds"), "{message}");
}

#[test]
fn a_child_with_no_value_is_never_skipped_or_taken_for_a_draw() {
    let mut tables = Scratch::built(rules("checkers:6x6"), 3);
    // Its parents have better moves, so none of their values changes without it.
    plant(&tables, "KKvK", Outcome::Win(5), u8::HOLE);
    let checked = tables.folder.verify(&[tables.slice("KvKK")], &Budget::unlimited());
    assert!(checked.unwrap_err().to_string().contains("KKvK.fgt is damaged: it has no value"));
    tables.folder.method = Method::General;
    let message = build(&tables.folder, 4).unwrap_err().to_string();
    assert!(message.contains("KKvK.fgt is damaged: it has no value"), "{message}");
}

/// The fixtures were written by format version 1. Never write them again.
#[test]
fn tables_of_format_version_1_still_open() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-1");
    for (name, tables) in [("checkers", 4), ("italian:5x4,backward_capture=yes", 8)] {
        let folder = folder(&root, rules(name));
        let slices = folder.list().unwrap();
        assert_eq!(slices.len(), tables);
        folder.verify(&slices, &Budget::unlimited()).unwrap();
    }
}
