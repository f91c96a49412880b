//! Games on a graph from a file: a token that moves freely, and geography.

use std::sync::Arc;

use foregone_core::words::counted;
use foregone_core::{Budget, Error, Names, Options, Stop};
use foregone_engine::Oracle;
use foregone_formats::Text;
use foregone_graph::{Digraph, Geography, GraphName, Journey, Mode, Token, TokenGame};
use foregone_markov::UBig;
use foregone_solve::Fastest;

use crate::family::{Family, Figure, MOST_BOUND_CELLS};
use crate::handles::Game;

pub(crate) fn game(name: &GraphName, file: &Text, budget: &Budget) -> Result<Game, Error> {
    if name.mode.is_some() {
        return geography(name, file, budget);
    }
    let graph =
        Digraph::read(name, file.content(), budget).map_err(|it| it.in_file(file, budget))?;
    let [vertices, arcs] = graph.size();
    let rules = format!(
        "A graph of {} and {}: the sides take turns to move one token along an arc; having no arc loses; endless play is a draw.",
        counted(vertices, "vertex", "vertices"),
        counted(arcs, "arc", "arcs"),
    );
    let repeats =
        graph.has_repeats().then(|| "an arc that is listed more than once is one move".to_owned());
    let names = Names {
        notices: graph.notices.iter().cloned().chain(repeats).collect(),
        file: Some(file.content().into()),
        ..Names::new(name.written(), rules)
    };
    Ok(Game::of(TokenGame(Arc::new(graph)), names))
}

fn geography(name: &GraphName, file: &Text, budget: &Budget) -> Result<Game, Error> {
    let game =
        Geography::read(name, file.content(), budget).map_err(|it| it.in_file(file, budget))?;
    let vertices = counted(game.graph.size()[0], "vertex", "vertices");
    let graph = format!(
        "{vertices} and {}: the sides take turns to move one token along an arc",
        counted(game.graph.links.len(), "arc", "arcs")
    );
    let rules = match (&game.words, game.mode) {
        (Some(words), _) => format!(
            "{}: the sides take turns to name one that begins with the last letter of the one before; each serves once",
            counted(words.len(), "word", "words")
        ),
        (_, Mode::Edge) => format!("{graph}; each arc serves once"),
        (_, Mode::Vertex) => format!("{graph}; each vertex serves once, the start included"),
    };
    let names = Names::new(name.written(), format!("Geography on {rules}; having no move loses."));
    let notices = game.graph.notices.clone();
    Ok(Game::of(game, Names { notices, file: Some(file.content().into()), ..names }))
}

impl Family for TokenGame {
    fn start(&self) -> Result<Token, Error> {
        Ok(Token { vertex: 0, is_second: false })
    }

    fn oracle(&self, _: &Options) -> Result<Oracle<Token>, Stop> {
        Ok(foregone_graph_search::token_oracle(self))
    }

    fn fastest(&self, _: bool) -> Box<dyn Fastest<Token>> {
        foregone_graph_search::fastest_token(self)
    }

    fn placements(&self, _budget: &Budget) -> Result<Figure, Error> {
        Ok((self.0.size()[0].into(), "the vertices that the token can stand on".to_owned()))
    }

    fn naive_bounds(&self, _root: &Token) -> [Option<Figure>; 2] {
        [Some((self.0.size()[0].into(), "the token on each vertex".to_owned())), None]
    }
}

impl Family for Geography {
    fn start(&self) -> Result<Journey, Error> {
        Ok(self.journey(None))
    }

    fn oracle(&self, options: &Options) -> Result<Oracle<Journey>, Stop> {
        Ok(foregone_graph_search::geography_oracle(self, options))
    }

    fn fastest(&self, _: bool) -> Box<dyn Fastest<Journey>> {
        foregone_graph_search::fastest_geography(self)
    }

    fn placements(&self, _budget: &Budget) -> Result<Figure, Error> {
        let meaning = "the token on each vertex, with each set of what may have been used";
        Ok((UBig::from(self.graph.size()[0]) << self.items(), meaning.to_owned()))
    }

    fn naive_bounds(&self, _root: &Journey) -> [Option<Figure>; 2] {
        let boards = || {
            (
                UBig::from(self.graph.size()[0]) << self.items(),
                "the token anywhere, and anything used".to_owned(),
            )
        };
        [(self.items() <= MOST_BOUND_CELLS).then(boards), None]
    }
}
