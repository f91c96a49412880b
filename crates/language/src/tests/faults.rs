use foregone_core::{Game, Notation};
use foregone_formats::Span;
use foregone_grid::Fault;

use crate::Scripted;

fn file(keys: &str, statements: &str) -> String {
    format!("format = 2\nsize = \"3x3\"\n{keys}\n[[move]]\ndo = \"{statements}\"\n")
}

#[test]
fn a_fault_points_at_its_text_and_has_a_fix() {
    let (place, hand) = ("pick a in empty; mine += a", "state.hand = { per = \"side\", most = 3 }");
    let nested = format!("need {}1{}", "(".repeat(99), ")".repeat(99));
    for (text, pointed, words) in [
        (file("", "pick a in emtpy"), "emtpy", "did you mean `empty`?"),
        (file("", "pik a in empty"), "pik", "did you mean `pick`?"),
        (file("", "pick a in stepp(mine, king)"), "stepp(mine, king)", "did you mean `step`?"),
        (file("", "pick a in step(mine)"), "step(mine)", "step(a, king)"),
        (file("", "need mine > 2"), "mine", "count("),
        (file("", "need count(mine) = 2"), "=", "`==`"),
        (file("", "mine += d4"), "d4", "no square"),
        (file("", "pick top in empty"), "empty", "has a meaning already"),
        (file("", "repeat 5000: mine += a1"), "5000", "1,000"),
        (file("", &nested), "(", "60 deep"),
        (file("", "pick a in empty; mien += a"), "mien", "did you mean `mine`?"),
        (file("", "pick a in empty; need a in 1..3"), "1..3", "where a set of squares"),
        (file("state.wall.mark = \"X\"", place), "\"X\"", "stands for something else"),
        (file(hand, "hand += 1"), "hand", "my.hand"),
        (file("names = { p = \"q\", q = \"p\" }", "need p"), "p", "defined by itself"),
        (file("setup = \"bottom\"", place), "\"bottom\"", "`view`"),
        (file("veiw = \"turned\"", place), "veiw", "did you mean `view`?"),
        (file("score = \"1\"\nstuck = \"win\"", place), "\"win\"", "won by it"),
        (file("", place) + "stuck = \"win\"", "\"win\"", "above the first heading"),
    ] {
        let Err(Fault(_, fault)) = Scripted::new("a.toml", &text, Span::whole("")) else {
            panic!("{text}")
        };
        let said = format!("{} {}", fault.cause, fault.fix.text);
        assert!(
            text[fault.span.clone()] == *pointed && said.contains(words),
            "{fault:?} in {text}"
        );
    }
}

#[test]
fn a_number_that_leaves_its_range_is_a_fault_with_the_line_of_play() {
    for (keys, statements, words) in [
        (
            "state.n = { most = 2 }",
            "pick a in empty & bottom; mine += a; n += 1",
            "`n` outside 0 to 2",
        ),
        ("state.n = { per = \"square\", most = 2, start = 2 }", "n[b2] -= 1", "after move1 move1"),
        ("", "pick a in bottom; mine += a; again", "over 1,000 moves"),
    ] {
        let game = Scripted::new("a.toml", &file(keys, statements), Span::whole("")).unwrap();
        let mut position = game.start();
        while let Ok(moves) = game.moves(&position) {
            position = game.play(&position, &moves[0]);
        }
        let said = game.fault(&game.start()).unwrap().to_string();
        assert!(said.contains(words), "{said}");
    }
}

#[test]
fn a_list_may_hold_squares_and_a_piece_may_be_called_king() {
    let keys = "pieces.king = \"K\"\nstart = \".../.K./...\"";
    let text =
        file(keys, "pick a in my.king; pick b in step(a, king); need b in [a1, b1]; carry a, b");
    let game = Scripted::new("a.toml", &text, Span::whole("")).unwrap();
    assert_eq!(game.count_moves(&game.start()), Ok(2));
}

#[test]
fn a_slip_in_a_position_is_never_another_position() {
    let game = super::bundled("hexapawn");
    for (text, words) in [
        ("OOO/.../XX x", "this row has 2 squares"),
        ("OOO/.../XXX w", "`w` is not a side"),
        ("a1-a2 b3-b1", "`b3-b1` is not a legal move"),
    ] {
        assert!(game.parse_position(text).unwrap_err().cause.contains(words), "{text}");
    }
    assert_eq!(game.parse_position("O O O/. . ./X X X"), Ok(game.start()));
}
