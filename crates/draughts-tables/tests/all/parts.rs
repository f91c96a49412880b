//! Materials that are solved in parts, against the same built whole.

use std::fs;
use std::path::Path;

use foregone_core::Budget;
use foregone_draughts::Rules;
use foregone_draughts_tables::{Folder, Material};
use foregone_tablebase::{Cut, Scheme, Work};

use crate::common::{random_rules, rules};
use crate::scratch::Scratch;

fn carry_out(folder: &Folder, work: Work<Material>) {
    let name = work.name(&**folder);
    assert_eq!(Work::from_name(&**folder, &name), Some(work));
    folder.build(&folder.plan_job(&name, 0).unwrap().0, &Budget::unlimited()).unwrap();
    assert!(folder.has_done(work));
}

/// Cuts each material at random, and takes its parts in any order that their plans allow.
fn check_random_cuts(rules: Rules, pieces: u32, random: &mut fastrand::Rng) -> usize {
    let (cut_up, mut cuts) = (Scratch::empty(rules), 0);
    let folder = &cut_up.folder;
    for job in folder.plan(folder.up_to(pieces)).jobs {
        let mut counts = (0..4).map(|_| [random.u32(1..=3), random.u32(1..=3)]);
        let Some(cut) = counts.find_map(|it| Cut::new(&**folder, job.work.material(), it)) else {
            carry_out(folder, job.work);
            continue;
        };
        let mut left = cut.parts();
        random.shuffle(&mut left);
        while !left.is_empty() {
            let is_ready =
                |&part: &_| folder.plan_job(&Work::Part(part).name(&**folder), 0).is_ok();
            let next = left.iter().position(is_ready).expect("parts do not wait for each other");
            carry_out(folder, Work::Part(left.remove(next)));
        }
        carry_out(folder, Work::Join(cut));
        cuts += 1;
    }
    cut_up.assert_same(&Scratch::built(rules, pieces));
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
    let whole = Scratch::built(rules("checkers"), 2);
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-1-parts");
    let joined = Scratch::empty(rules("checkers"));
    let folder = &joined.folder;
    fs::create_dir_all(folder.path().join("parts/MvM")).unwrap();
    for entry in fs::read_dir(stored).unwrap().map(Result::unwrap) {
        fs::copy(entry.path(), folder.path().join("parts/MvM").join(entry.file_name())).unwrap();
    }
    carry_out(folder, Work::from_name(&**folder, "MvM.1x2").unwrap());
    let [own, other] = [&joined, &whole].map(|it| it.folder.path_of(it.slice("MvM")));
    assert!(fs::read(own).unwrap() == fs::read(other).unwrap());
}
