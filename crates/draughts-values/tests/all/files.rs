//! The files of tables of values: their bytes, their faults, and builds that are done in pieces.

use std::fs;

use foregone_core::simd::Instructions;
use foregone_core::{Budget, Options, Stop};
use foregone_draughts_values::Folder;
use foregone_tablebase::{Method, Scheme};

use crate::common::{random_rules, rules};
use crate::{build, folder};

fn contents(folder: &Folder) -> Vec<Vec<u8>> {
    folder.list().unwrap().into_iter().map(|it| fs::read(folder.path_of(it)).unwrap()).collect()
}

fn verify(folder: &Folder) -> Result<(), Stop> {
    folder.verify(&folder.list()?, &Budget::unlimited().holding(1 << 28))
}

#[test]
fn every_builder_writes_the_same_bytes_on_any_threads() {
    for name in ["checkers", "spanish:7x8"] {
        let built = [(Instructions::best(), 1), (Instructions::Portable, 5)].map(
            |(instructions, threads)| {
                let root = tempfile::tempdir().unwrap();
                let mut folder = folder(&root, rules(name));
                folder.method = Method::Kernel(instructions);
                Options::new()
                    .threads(threads)
                    .on_threads(|| Ok::<_, Stop>(build(&folder, 4)))
                    .unwrap();
                contents(&folder)
            },
        );
        assert!(built[0] == built[1] && built[0].len() > 40, "{name}");
    }
}

#[test]
fn a_build_goes_on_from_any_tables_and_leaves_no_scratch_files() {
    let (roots, budget) = ([(); 3].map(|()| tempfile::tempdir().unwrap()), Budget::unlimited());
    let [whole, grown, by_jobs] = roots.each_ref().map(|root| folder(root, rules("checkers:6x6")));
    build(&whole, 5);
    build(&grown, 4);
    build(&grown, 5);
    let last = *whole.up_to(5).last().unwrap();
    let alone = whole.cost(last, whole.method).seconds;
    fs::remove_file(grown.path_of(grown.slices(last)[0])).unwrap();
    assert!(
        grown.plan(vec![last]).cost().seconds > 3.0 * alone,
        "the plan counts what is solved again"
    );
    build(&grown, 5);
    for job in by_jobs.plan(by_jobs.up_to(5)).jobs {
        let (plan, material) = by_jobs.plan_job(&job.work.name(&*by_jobs), 5).unwrap();
        assert_eq!(plan.cost().seconds, by_jobs.cost(material, by_jobs.method).seconds);
        by_jobs.build(&plan, &budget).unwrap();
    }
    for folder in [grown, by_jobs] {
        assert!(contents(&folder) == contents(&whole));
        assert_eq!(fs::read_dir(folder.path().join("scratch")).unwrap().count(), 0);
    }
}

#[test]
fn sound_tables_pass_the_plain_check() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..8 {
        let (width, height, root) =
            (random.u32(4..=6), random.u32(4..=6), tempfile::tempdir().unwrap());
        let folder = folder(&root, random_rules(&mut random, width, height));
        build(&folder, 4);
        verify(&folder).unwrap();
    }
}

#[test]
fn every_damaged_byte_is_noticed() {
    let root = tempfile::tempdir().unwrap();
    let folder = folder(&root, rules("checkers:6x6"));
    build(&folder, 2);
    let path = folder.path_of(folder.slice_called("MvK").unwrap());
    let sound = fs::read(&path).unwrap();
    for at in 0..sound.len() {
        let mut bytes = sound.clone();
        bytes[at] ^= 1 << (at % 8);
        fs::write(&path, bytes).unwrap();
        assert!(verify(&folder).unwrap_err().to_string().contains("MvK.fgt"), "byte {at}");
    }
}

/// Made by `foregone tables build GAME --pieces 3 --wdl`.
#[test]
fn tables_of_format_1_still_open() {
    for name in ["checkers", "russian:5x6"] {
        let folder =
            folder(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/format-1"), rules(name));
        assert!(folder.up_to(3).into_iter().all(|it| folder.has_all(it)));
        verify(&folder).unwrap();
    }
}
