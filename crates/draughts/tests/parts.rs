//! Materials that are solved in parts, against the same built whole.

mod common;

use std::fs;
use std::path::Path;

use common::{Scratch, random_rules, rules};
use foregone_core::{Budget, Silent};
use foregone_draughts::Rules;
use foregone_draughts::tables::{Cut, Folder, Method, Plan, Work};

fn single(folder: &Folder, work: Work) -> Plan {
    Plan::single(folder, Method::default(), work).unwrap()
}

fn carry_out(folder: &Folder, work: Work) {
    let board = folder.rules().board;
    assert_eq!(Work::from_name(board, &work.name(board)), Some(work));
    single(folder, work).build(folder, &Budget::unlimited(), &Silent).unwrap();
    assert!(folder.has_done(work));
}

/// Cuts each material at random, and takes its parts in any order that their plans allow.
fn check_random_cuts(rules: Rules, pieces: u32, random: &mut fastrand::Rng) -> usize {
    let (cut_up, mut cuts) = (Scratch::empty(rules), 0);
    let folder = &cut_up.folder;
    for job in Plan::up_to(folder, Method::default(), pieces).jobs() {
        let mut counts = (0..4).map(|_| [random.u32(1..=3), random.u32(1..=3)]);
        let Some(cut) = counts.find_map(|it| Cut::new(rules.board, job.work.material(), it)) else {
            carry_out(folder, job.work);
            continue;
        };
        let mut left = cut.parts();
        random.shuffle(&mut left);
        while !left.is_empty() {
            let is_ready = |&part: &_| {
                let plan = single(folder, Work::Part(part));
                plan.jobs()[0].parts.iter().all(|&earlier| folder.has_done(Work::Part(earlier)))
            };
            let next = left.iter().position(is_ready).expect("parts do not wait for each other");
            carry_out(folder, Work::Part(left.remove(next)));
        }
        carry_out(folder, Work::Join(cut));
        cuts += 1;
    }
    cut_up.assert_same(&Scratch::built(rules, Method::default(), pieces));
    assert_eq!(fs::read_dir(folder.path().join("parts")).unwrap().count(), 0);
    cuts
}

#[test]
fn any_cut_of_any_game_gives_the_same_files() {
    let (mut random, mut cuts) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..10 {
        let (width, height) = (random.u32(4..=7), random.u32(4..=7));
        let pieces = if width * height <= 25 { 5 } else { 4 };
        cuts += check_random_cuts(random_rules(&mut random, width, height), pieces, &mut random);
    }
    cuts += check_random_cuts(rules("checkers:4x6"), 6, &mut random);
    assert!(cuts > 300, "{cuts}");
}

#[test]
fn parts_hold_distances_that_pass_a_byte() {
    assert!(check_random_cuts(rules("checkers:4x48"), 3, &mut fastrand::Rng::with_seed(2)) > 3);
}

#[test]
fn parts_of_format_1_still_join() {
    let whole = Scratch::built(rules("checkers"), Method::default(), 2);
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-1-parts");
    let joined = Scratch::empty(rules("checkers"));
    let folder = &joined.folder;
    fs::create_dir_all(folder.path().join("parts/MvM")).unwrap();
    for entry in fs::read_dir(stored).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), folder.path().join("parts/MvM").join(entry.file_name())).unwrap();
    }
    carry_out(folder, Work::from_name(folder.rules().board, "MvM.1x2").unwrap());
    let [own, other] = [&joined, &whole].map(|it| it.folder.path_of(it.slice("MvM")));
    assert!(fs::read(own).unwrap() == fs::read(other).unwrap());
}
