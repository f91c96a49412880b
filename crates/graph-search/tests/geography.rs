//! The shortcuts of geography against a plain search.

use fastrand::Rng;
use foregone_core::{Budget, Game, laws};
use foregone_graph::{Digraph, Geography, GraphName, Link, Mode};
use foregone_graph_search::Winners;
use foregone_solve::{Limits, explore};

fn read(name: &str, text: &str) -> Geography {
    Geography::read(
        &GraphName::parse(name).unwrap().unwrap(),
        text,
        &foregone_core::Budget::unlimited(),
    )
    .unwrap()
}

#[test]
fn every_shortcut_keeps_the_winner() {
    let (mut random, budget) = (Rng::with_seed(1), Budget::unlimited());
    for round in 0..900 {
        let (vertices, two_way_share) = (random.u32(1..9), [0, 3, 10][round % 3]);
        let link = |_| Link {
            ends: [0; 2].map(|_| random.u32(..vertices)),
            is_two_way: random.u8(..10) < two_way_share,
        };
        let links: Vec<_> = (0..1 + round % 13).map(link).collect();
        let graph =
            Digraph::new((0..vertices).map(|it| format!("v {it}")).collect(), links.clone());
        let game = Geography::new(graph, [Mode::Edge, Mode::Vertex][round % 2]);
        let mut winners = Winners::new(&game);
        for start in [None, Some(0)].map(|start| game.journey(start)) {
            for (journey, outcome) in
                explore(&game, &start, Limits::default(), &budget).unwrap().iter().take(60)
            {
                let wins = winners.mover_wins(journey, &budget).unwrap();
                assert_eq!(wins, outcome.sign().is_gt(), "{:?} {links:?} {journey:?}", game.mode);
                laws::check_moves(&game, journey);
                laws::check_notation(&game, journey);
            }
        }
    }
}

#[test]
fn every_form_of_a_word_list_gives_the_same_game() {
    let forms = [
        "Åland\nDenmark\nKenya\nNew Zealand\n",
        "Country\nÅland\nDenmark\nKenya\nNew Zealand\nkenya",
        "1. Åland\n2. Denmark\n3. Kenya\n4. New Zealand",
        "\"Åland\",,\n\"Denmark\",,\n\"Kenya\",,\n\"New Zealand\",,\n",
        "A\u{30a}land, Denmark, Kenya, New Zealand",
    ];
    for form in forms {
        let game = read("geography:file", form);
        assert_eq!(
            **game.words.as_ref().unwrap(),
            ["Åland", "Denmark", "Kenya", "New Zealand"],
            "{form}"
        );
        let after_kenya = foregone_core::Notation::parse_position(&game, "kenya").unwrap();
        assert_eq!(game.count_moves(&after_kenya), Ok(1));
    }
    assert!(read("geography:file", "a b\nb c").words.is_none());
    assert!(read("geography:file,format=words", "New York\nKuala Lumpur").words.is_some());
}
