//! The tables against published figures, the general solver, and the plain rules.

use std::path::Path;
use std::sync::LazyLock;

use foregone_chess::{Chess, Position};
use foregone_chess_tables::{Endgames, Folder, IndexedChess, Material, Reader, Slice};
use foregone_core::simd::Instructions;
use foregone_core::{
    Budget, Cell, Game, Indexed, Notation, Options, Outcome, Retractable, Stop, laws,
};
use foregone_store::Tally;
use foregone_store::cells::tally;
use foregone_tablebase::Method;

/// Every table of up to four men. Tests that run as processes of their own share it, but no other
/// build of them does.
static FOUR_MEN: LazyLock<Folder> = LazyLock::new(|| {
    let built = std::env::current_exe().and_then(|it| it.metadata()?.modified()).unwrap();
    let name = built.duration_since(std::time::UNIX_EPOCH).unwrap().as_nanos().to_string();
    let folder = folder_in(&Path::new(env!("CARGO_TARGET_TMPDIR")).join(name));
    build(&folder, Method::Kernel(Instructions::best()), Material::up_to(4));
    folder
});

fn folder_in(root: &Path) -> Folder {
    Folder::new(Endgames(Chess::PLAIN), &Options::new().tables(root)).unwrap()
}

fn try_build(
    folder: &Folder,
    method: Method,
    materials: Vec<Material>,
) -> Result<Vec<Slice>, Stop> {
    let mut folder = folder.clone();
    folder.method = method;
    folder.build(&folder.plan(materials), &Budget::unlimited())
}

fn build(folder: &Folder, method: Method, materials: Vec<Material>) {
    try_build(folder, method, materials).unwrap();
}

/// Changes a table's cells, and leaves its checksums and its longest distance sound.
fn rewrite(folder: &Folder, name: &str, change: impl FnOnce(&mut [u8])) {
    let (file, mut cells) = (folder.open(slice(name)).unwrap(), Vec::new());
    file.read_cells(file.header().range.clone(), &mut cells).unwrap();
    change(&mut cells);
    let draft = folder.write(slice(name), tally(&cells), |range, out: &mut Vec<u8>| {
        out.extend(&cells[range.start as usize..range.end as usize]);
    });
    draft.unwrap().publish().unwrap();
}

/// The tables of three men with no pawn.
fn below_the_pawn(root: &Path) -> Folder {
    let (folder, names) = (folder_in(root), ["KvK", "KQvK", "KRvK", "KBvK", "KNvK"]);
    build(&folder, folder.method, names.map(|it| slice(it).material).to_vec());
    folder
}

fn slice(name: &str) -> Slice {
    Slice::from_name(name).unwrap()
}

fn reader(folder: &Folder) -> Reader {
    folder.reader(folder.list().unwrap(), 1 << 28)
}

fn outcome(tables: &Reader, position: &Position) -> Outcome {
    tables.outcome(position).unwrap().unwrap()
}

fn assert_follows_from_children(tables: &Reader, position: &Position) {
    let moves = Chess::PLAIN.moves(position).unwrap();
    let best =
        moves.iter().map(|it| outcome(tables, &Chess::PLAIN.play(position, it)).for_parent()).max();
    let expected = best.unwrap_or(Chess::PLAIN.ending(position));
    assert_eq!(outcome(tables, position), expected, "{}", Chess::PLAIN.write_position(position));
}

fn random_positions(game: &IndexedChess, slice: Slice, count: usize) -> Vec<Position> {
    let (mut random, size) = (fastrand::Rng::with_seed(1), game.slice_size(slice));
    std::iter::repeat_with(|| game.position_at(slice, random.u64(..size)))
        .flatten()
        .take(count)
        .collect()
}

#[test]
fn every_longest_mate_of_up_to_four_men_is_the_published_one() {
    let rows = include_str!("data/longest_mates.tsv")
        .lines()
        .skip(3)
        .map(|line| line.split('\t').collect::<Vec<_>>());
    let rows: Vec<_> = rows.filter(|row| slice(row[0]).material.size() <= 4).collect();
    assert_eq!(rows.len(), 40);
    let tables = reader(&FOUR_MEN);
    for table in FOUR_MEN.list().unwrap() {
        let row = rows.iter().find(|row| row[0] == table.to_string());
        let longest = FOUR_MEN.open(table).unwrap().header().tally.longest_win;
        assert_eq!(longest, row.map(|row| row[1].parse().unwrap()), "{table}");
        let example =
            row.map(|row| outcome(&tables, &Chess::PLAIN.parse_position(row[2]).unwrap()));
        assert_eq!(example, longest.map(Outcome::Win), "{table}");
    }
}

#[test]
fn a_summary_counts_every_placement() {
    let mut expected = Tally::default();
    let (tables, mut letters) = (reader(&FOUR_MEN), [b'1'; 64]);
    for [white, black, pawn] in (0..1 << 18).map(|it| [it >> 12, it >> 6 & 63, it & 63]) {
        letters.fill(b'1');
        (letters[pawn], letters[white], letters[black]) = (b'P', b'K', b'k');
        let fen = format!(
            "{} w",
            letters.chunks(8).map(String::from_utf8_lossy).collect::<Vec<_>>().join("/")
        );
        if let Some(position) = Chess::PLAIN.parse_position(&fen).ok().filter(|it| it.men() == 3) {
            expected.add(outcome(&tables, &position), 1);
        }
    }
    assert_eq!(FOUR_MEN.open(slice("KPvK")).unwrap().header().tally, expected);
    // Two kings can stand apart in 64 * 63 - 420 ways, and a rook always wins with the move.
    let tallies = ["KvK", "KRvK"].map(|name| FOUR_MEN.open(slice(name)).unwrap().header().tally);
    assert_eq!((tallies[0].draws, tallies[1].draws, tallies[1].wins), (3612, 0, 175_168));
}

#[test]
fn every_builder_writes_the_same_bytes() {
    let sets = Instructions::ALL.into_iter().filter(|it| it.is_available());
    for method in sets.map(Method::Kernel).chain([Method::General]) {
        let root = tempfile::tempdir().unwrap();
        let (folder, mut materials) = (folder_in(root.path()), Material::up_to(3));
        materials.extend((method != Method::General).then(|| slice("KRvKN").material));
        build(&folder, method, materials);
        assert!(folder.list().unwrap().len() >= 11);
        for table in folder.list().unwrap() {
            let [own, best] =
                [&folder, &FOUR_MEN].map(|it| std::fs::read(it.path_of(table)).unwrap());
            assert!(own == best, "{table} differs with {method:?}");
        }
    }
}

#[test]
fn random_positions_of_every_table_keep_the_laws_and_follow_from_their_children() {
    let tables = reader(&FOUR_MEN);
    for table in FOUR_MEN.list().unwrap() {
        let game = IndexedChess::new(table.material);
        let positions = random_positions(&game, table, 500);
        positions.iter().for_each(|it| assert_follows_from_children(&tables, it));
        for position in &positions[..10] {
            laws::check_slices(&game, position);
        }
    }
}

#[test]
fn every_right_of_en_passant_follows_from_its_children_and_so_do_its_parents() {
    let (tables, table) = (reader(&FOUR_MEN), slice("KPvKP"));
    let (game, mut differing) = (IndexedChess::new(table.material), 0);
    let last_planes = game.slice_size(table) - 14 * 4096..game.slice_size(table);
    for position in last_planes.filter_map(|index| game.position_at(table, index)) {
        assert_follows_from_children(&tables, &position);
        let mut parents = 0;
        game.visit_parents(&position, |parent| {
            assert_follows_from_children(&tables, &parent);
            parents += 1;
        });
        assert_eq!(parents, 1);
        let fen = Chess::PLAIN.write_position(&position);
        let without = Chess::PLAIN.parse_position(&fen[..fen.len() - 2]).unwrap();
        differing +=
            usize::from(outcome(&tables, &without).sign() != outcome(&tables, &position).sign());
    }
    assert!(differing > 1000);
}

#[test]
fn an_under_promotion_is_found_where_a_queen_would_stalemate() {
    let (tables, position) =
        (reader(&FOUR_MEN), Chess::PLAIN.parse_position("8/6P1/8/8/8/8/8/k1K5 w").unwrap());
    assert_eq!(outcome(&tables, &position), Outcome::Win(5));
    let position = Chess::PLAIN.parse_position("8/k1P5/2K5/8/8/8/8/8 w").unwrap();
    let after = |name| outcome(&tables, &Chess::PLAIN.play_text(&position, name).unwrap());
    assert_eq!(
        ["c8=Q", "c8=R", "c8=N+"].map(after),
        [Outcome::Draw, Outcome::Loss(2), Outcome::Draw]
    );
}

#[test]
fn verify_passes_a_sound_table_and_names_a_wrong_value() {
    let (root, table) = (tempfile::tempdir().unwrap(), slice("KRvK"));
    let folder = folder_in(root.path());
    build(&folder, Method::Kernel(Instructions::best()), Material::up_to(3));
    folder.verify(&folder.list().unwrap(), &Budget::unlimited()).unwrap();
    rewrite(&folder, "KRvK", |cells| *cells.iter_mut().rfind(|cell| **cell == 5).unwrap() = 6);
    let fault = folder.verify(&[table], &Budget::unlimited()).unwrap_err().to_string();
    assert!(fault.contains("a win in 11 for ") && fault.contains("give a win in 9"), "{fault}");
}

#[test]
fn tables_of_format_1_open_whole() {
    let stored = folder_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/format-1"));
    let tables = ["KvK", "KRvK", "KvKR"].map(slice);
    stored.verify(&tables, &Budget::unlimited()).unwrap();
    let position = Chess::PLAIN.parse_position("7K/8/8/8/8/8/2k5/1R6 w").unwrap();
    assert_eq!(outcome(&reader(&stored), &position), Outcome::Win(31));
}

/// Real mates that pass a byte need five men. So here each mate after a promotion is made longer.
#[test]
fn distances_that_pass_a_byte_get_two_byte_cells() {
    let (table, roots) = (slice("KPvK"), [(); 2].map(|()| tempfile::tempdir().unwrap()));
    let methods = [Method::Kernel(Instructions::best()), Method::General];
    let [kernel, general] = [0, 1].map(|at| {
        let folder = below_the_pawn(roots[at].path());
        let lengthen = |cell: &mut u8| *cell -= if *cell > u8::DRAW { 109 } else { 0 };
        for name in ["KvKQ", "KvKR"] {
            rewrite(&folder, name, |cells| cells.iter_mut().for_each(lengthen));
        }
        build(&folder, methods[at], vec![table.material]);
        folder
    });
    assert_eq!(kernel.open(table).unwrap().header().cell_bytes, 2);
    kernel.verify(&table.material.slices(), &Budget::unlimited()).unwrap();
    let [own, other] = [&kernel, &general].map(|it| std::fs::read(it.path_of(table)).unwrap());
    assert!(own == other);
    let position = Chess::PLAIN.parse_position("8/8/8/1k6/8/8/K5P1/8 w").unwrap();
    let real = outcome(&reader(&FOUR_MEN), &position).plies().unwrap();
    assert_eq!(outcome(&reader(&kernel), &position), Outcome::Win(real + 218));
    assert!(real + 218 > 255);
}

#[test]
fn the_general_builder_never_takes_a_missing_value_for_a_draw() {
    let root = tempfile::tempdir().unwrap();
    let folder = below_the_pawn(root.path());
    rewrite(&folder, "KvKQ", |cells| cells.fill(u8::HOLE));
    let fault = try_build(&folder, Method::General, vec![slice("KPvK").material]).unwrap_err();
    assert!(fault.to_string().contains("KvKQ.fgt is damaged"), "{fault}");
}
