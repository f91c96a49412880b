//! Graphs, vertices and moves as people write them.

use std::sync::Arc;

use foregone_core::{Budget, InputError, Notation, laws};
use foregone_formats::ReadError;
use foregone_graph::{Digraph, GraphName, TokenGame};

fn read(name: &str, text: &str) -> Result<Digraph, InputError> {
    let read = Digraph::read(&GraphName::parse(name)?.unwrap(), text, &Budget::unlimited());
    read.map_err(|error| match error {
        ReadError::Input(fault) => fault,
        stop => panic!("{stop:?}"),
    })
}

fn arcs(graph: &Digraph) -> Vec<String> {
    let from = |tail| {
        graph
            .heads(tail)
            .iter()
            .map(move |&head| format!("{}{}", graph.name(tail), graph.name(head)))
    };
    let mut arcs: Vec<_> = (0..graph.size()[0] as u32).flat_map(from).collect();
    arcs.sort();
    arcs
}

#[test]
fn every_form_gives_the_same_arcs() {
    let forms = [
        "a b\nb a\nb c\n",
        "# moves\na b\na b\nb a\nb c",
        "from,to\na,b\nb,a\nb,c",
        "a <-> b\nb -> c",
        "a b {}\nb a {'weight': 0}\nb c {}",
        "digraph { a -> b [label=0]; b -> {a c} }",
        "a: b\nb: a c\nc:",
        "a -> b\nb -> a, c",
        "a -> b -> c\nb -> a",
        "a -> b, 1\nb -> a, 0.5\nb -> c, 0.5",
        "{\n  \"a\": [\"b\"],\n  \"b\": [\"a\", \"c\"]\n}",
        ",a,b,c\na,0,1,0\nb,1,0,1\nc,0,0,0",
    ];
    for form in forms {
        assert_eq!(arcs(&read("graph:g", form).unwrap()), ["ab", "ba", "bc"], "{form}");
    }
    for form in ["Before,After\n2,1\n2,0\n1,0", "2 -> 1, 0\n1 -> 0", "2: 1 0\n1: 0"] {
        assert_eq!(arcs(&read("graph:g", form).unwrap()), ["10", "20", "21"], "{form}");
    }
    assert!(read("graph:g", "Position,Next\na,b\nb,c").unwrap().notices[0].contains("heading"));
    assert_eq!(arcs(&read("graph:g", "0 1\n1 2\n2 0").unwrap()), ["01", "12", "20"]);
    assert_eq!(arcs(&read("graph:g", "1 2\n2 3").unwrap()), ["12", "23"]);
    assert_eq!(arcs(&read("graph:g", "# tags\n#a: b\nb: #a c").unwrap()), ["#ab", "b#a", "bc"]);
    assert_eq!(arcs(&read("graph:g,undirected", "a b").unwrap()), ["ab", "ba"]);
    assert_eq!(arcs(&read("graph:g,format=edges", "0 1\n1 2").unwrap()), ["01", "12"]);
}

#[test]
fn a_path_may_hold_a_comma_and_a_wrong_option_is_named() {
    assert_eq!(GraphName::parse("graph:a,b.txt,format=dot").unwrap().unwrap().path, "a,b.txt");
    assert!(
        GraphName::parse("graph:g,fromat=dot").unwrap_err().fix.to_string().contains("`format`")
    );
    assert!(GraphName::parse("graph").unwrap_err().cause.contains("needs a file"));
}

#[test]
fn names_with_spaces_read_back() {
    let graph = read("graph:g", "New York,Kyoto\nKyoto,New York\nKyoto,Oslo\nOslo,Kyoto").unwrap();
    let game = TokenGame(Arc::new(graph));
    let start = game.parse_position("new york").unwrap();
    for position in laws::random_positions(&game, &start, 20, 1) {
        laws::check_moves(&game, &position);
        laws::check_notation(&game, &position);
    }
    for moves in ["Kyoto, New York", "Kyoto \"New York\"", "Kyoto -> \"New York\""] {
        assert_eq!(game.play_text(&start, moves), Ok(start), "{moves}");
    }
    assert!(game.play_text(&start, "Oslo").unwrap_err().fix.to_string().contains("Kyoto"));
}
