//! Pieces on boards, and races, against reference values.

use foregone_core::Budget;
use foregone_markov::race::{self, Finish, Race};
use foregone_markov::walk::{Board, Piece, Walk};
use foregone_markov::{Bounds, FirstPassage, Precision};

use crate::common::{PRECISIONS, assert_holds, exact, moments};

fn rows(text: &str) -> impl Iterator<Item = Vec<&str>> {
    text.lines().skip(2).map(|line| line.split('\t').collect())
}

fn walk(piece: &str, board: &str, wraps: bool, blocked: &str) -> Walk {
    let board = Board::parse(board).unwrap();
    Walk::new(Piece::parse(piece).unwrap(), board, wraps, &board.parse_squares(blocked).unwrap())
}

#[test]
fn every_reference_walk_agrees() {
    let budget = Budget::unlimited();
    for row in rows(include_str!("../data/walks.tsv")) {
        let flag = |name: &str| {
            row[0]
                .split(" --")
                .find_map(|part| part.strip_prefix(name))
                .map(|it| it.trim_matches([' ', '"']))
        };
        let piece = row[0].split(' ').next().unwrap();
        let walk = walk(
            piece,
            flag("board").unwrap(),
            flag("wrap").is_some(),
            flag("blocked").unwrap_or(""),
        );
        let square =
            |name: &str| flag(name).map(|text| walk.board().parse_squares(text).unwrap()[0]);
        let (chain, start) = (walk.chain(&budget).unwrap(), square("from").unwrap());
        for precision in PRECISIONS {
            let found = moments(&chain, start, &[square("to").unwrap_or(start)], precision);
            for (found, truth) in
                [Some(found.probability), found.mean, found.variance].iter().zip(&row[1..])
            {
                assert_eq!(found.is_none(), *truth == "inf", "{}", row[0]);
                found.iter().for_each(|found| assert_holds(found, exact(truth).low(), precision));
            }
        }
        if square("to").is_none() {
            let shortcut = Bounds::ratio(
                &walk.total_moves(start, &budget).unwrap().into(),
                &walk.move_count(start).into(),
            );
            assert_eq!(shortcut, exact(row[2]), "{}", row[0]);
        }
    }
}

#[test]
fn the_far_corner_of_larger_boards_agrees() {
    for row in rows(include_str!("../data/knight_far_corner.tsv")) {
        let chain = walk("knight", row[0], false, "").chain(&Budget::unlimited()).unwrap();
        for precision in PRECISIONS {
            assert_holds(
                &moments(&chain, chain.states() - 1, &[0], precision).mean.unwrap(),
                exact(row[1]).low(),
                precision,
            );
        }
    }
}

/// Too large to merge its mirror images, so this is multigrid's symmetric path.
#[test]
fn a_large_board_returns_as_the_shortcut_says() {
    let (walk, budget) = (walk("knight", "470x430", false, "9,9 200,200"), Budget::unlimited());
    let shortcut = Bounds::ratio(&walk.total_moves(0, &budget).unwrap().into(), &2_u8.into());
    let found = moments(&walk.chain(&budget).unwrap(), 0, &[0], Precision::Automatic);
    assert_holds(&found.mean.unwrap(), shortcut.low(), Precision::Iterative);
}

#[test]
fn pieces_and_squares_are_read_in_every_form() {
    let moves = |piece: &str, board: &str| {
        walk(piece, board, false, "").total_moves(0, &Budget::unlimited()).unwrap()
    };
    for piece in ["Knight", "leaper:1,2", "(2, 1)", "1,2", "leaper(1,-2)", "knight+leaper:2,1"] {
        assert_eq!(moves(piece, "8"), 336, "{piece}");
    }
    assert_eq!([moves("rook + bishop", "8x8"), moves("queen+dabbaba", "8 X 8")], [1456; 2]);
    for text in ["d4 e5", "D4,e5", "4,4 5,5", "(4, 4), (5, 5)", "4, 4; e5"] {
        assert_eq!(Board::parse("8").unwrap().parse_squares(text), Ok(vec![27, 36]), "{text}");
    }
    for text in ["i1", "a0", "0,0", "1,1,1", "4", "é1", "1,-1"] {
        assert!(Board::parse("8").unwrap().parse_squares(text).is_err(), "{text}");
    }
    assert!(["knigt", "0,0", "rider:1", ""].iter().all(|piece| Piece::parse(piece).is_err()));
}

fn turns(race: &Race) -> Option<Bounds> {
    moments(&race.chain(&Budget::unlimited()).unwrap(), race.start, &[race.goal], Precision::Exact)
        .mean
}

fn wins(race: &Race, players: u32, precision: Precision) -> Vec<Bounds> {
    let (budget, chain) = (Budget::unlimited(), race.chain(&Budget::unlimited()).unwrap());
    let overall = moments(&chain, race.start, &[race.goal], Precision::Exact).probability;
    let alone = FirstPassage::new(&chain, vec![race.start], &[race.goal], precision);
    race::wins(&alone, race.goal, &overall, players, &budget).unwrap()
}

#[test]
fn chutes_and_ladders_takes_its_published_turns() {
    assert!((turns(&Race::chutes()).unwrap().approx() - 39.2251).abs() < 5e-5);
    let [low, high] = wins(&Race::chutes(), 2, Precision::Automatic)[0].floats();
    assert!((low - 0.507_911_593_869_933).abs() < 1e-12 && high - low < 1e-12);
}

#[test]
fn each_finish_has_its_own_mean() {
    // A throw of 1 wins. A bounce from a throw of 3 lands on the snake.
    let race = race::parse("goal 4\nstart 3\ndie 3\nsnake 2 0").unwrap();
    let means = [Finish::Stay, Finish::Bounce, Finish::Pass]
        .map(|finish| turns(&Race { finish, ..race.clone() }).unwrap());
    assert_eq!(means, [exact("3"), exact("9/2"), exact("1")]);
}

#[test]
fn adding_rounds_agrees_with_the_whole_game() {
    for text in ["goal 14\ndie 3\n2 7\n9 1\nfinish bounce", "goal 20\ndie 2,3\n4 11\n13 5"] {
        let race = race::parse(text).unwrap();
        let (rounds, whole) =
            (wins(&race, 3, Precision::Automatic), wins(&race, 3, Precision::Exact));
        assert!(rounds[0].exact().is_none());
        rounds
            .iter()
            .zip(whole)
            .for_each(|(found, truth)| assert_holds(found, truth.low(), Precision::Direct));
    }
}

#[test]
fn a_race_is_read_in_every_form_and_its_faults_are_placed() {
    for text in [
        "goal 30\ndie 4\nladder 3 22\nsnake 27 1\nsnake 21 9",
        "# board\nGoal: 30\ndice = d4\n3 -> 22\n27->1, 21->9\n",
        "size = 30\ndie = [1, 2, 3, 4]\nladders = [[3, 22]]\nsnakes = [\n [27, 1],\n [21, 9],\n]",
        "goal,30\ndie,1-4\nstart,end\n3,22\n27,1\n21,9",
    ] {
        let race = race::parse(text).unwrap();
        assert_eq!(
            (race.goal, race.die.name(), Vec::from_iter(race.jumps)),
            (30, "d4", vec![(3, 22), (21, 9), (27, 1)])
        );
    }
    for (text, place) in [
        ("goal 9\n3 12", "3 12"),
        ("goal 9\nsnake 2 5", "2 5"),
        ("goal 9\n2 5\n2 6", "2 6"),
        ("gaol 9", "gaol"),
        ("goal 9\ndie 0", "0"),
        ("goal 9\n4", "4"),
    ] {
        assert_eq!(&text[race::parse(text).unwrap_err().span], place);
    }
}
