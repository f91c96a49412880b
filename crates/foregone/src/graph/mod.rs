//! Games on a graph from a file, behind the common interface.

mod defined;
mod geography;
mod picture;

use std::sync::Arc;

use foregone_core::{Budget, Halt};
use foregone_graph::{Digraph, GraphName, SIDES, Token, TokenGame, Vertex};
use foregone_markov::UBig;
use foregone_solve::search::Window;
use foregone_solve::{Explored, Limits, explore};

pub use self::defined::GameGraph;
use crate::family::{Family, Names, Oracle, Stop, Task, window_of};
use crate::report::{Layout, Solution};
use crate::tables::TableSet;
use crate::words::counted;
use crate::{Error, Game, Options, Picture, Text};

pub(crate) fn game(name: &GraphName, file: &Text) -> Result<Game, Error> {
    if name.mode.is_some() {
        return geography::game(name, file);
    }
    let graph = Digraph::read(name, file.content()).map_err(|fault| file.error(fault))?;
    let [vertices, arcs] = graph.size();
    let rules = format!(
        "A graph of {} and {}: the sides take turns to move one token along an arc; having no arc loses; endless play is a draw.",
        counted(vertices, "vertex", "vertices"),
        counted(arcs, "arc", "arcs"),
    );
    let names = Names {
        notices: graph.notices.clone(),
        file: Some(file.content().into()),
        ..Names::new(name.written(), rules)
    };
    Ok(Game::of(TokenGame(Arc::new(graph)), names))
}

impl Family for TokenGame {
    type Oracle = GraphOracle;

    fn start(&self) -> Result<Token, Error> {
        Ok(Token { vertex: 0, is_second: false })
    }

    fn sides(&self, token: &Token) -> [&str; 2] {
        [token.is_second, !token.is_second].map(|is_second| SIDES[usize::from(is_second)])
    }

    fn draw(&self, _token: &Token) -> Option<String> {
        None
    }

    fn picture(&self, token: &Token, solution: Option<&Solution>) -> Result<Picture, Error> {
        Ok(picture::draw((&self.0, token.vertex), (self, token), |&arc| self.0.head(arc), solution))
    }

    fn is_starter_to_move(&self, token: &Token) -> bool {
        !token.is_second
    }

    fn lay_out(&self, token: &Token) -> Result<Layout, Error> {
        let graphs = [&*self.0; 2];
        picture::lay_out((graphs, Some(token.vertex)), (self, token), |&arc| self.0.head(arc))
    }

    fn perft(
        &self,
        token: &Token,
        depth: u32,
        _paths: bool,
        budget: &Budget,
    ) -> Result<u128, Halt> {
        foregone_solve::perft(&*self.0, &token.vertex, depth, budget)
    }

    fn run_fastest<T: Task>(&self, root: &Token, task: T) -> T::Output {
        task.run(&*self.0, &root.vertex, 0)
    }

    fn placements(&self, _budget: &Budget) -> Result<(UBig, String), Error> {
        Ok((self.0.size()[0].into(), "the vertices that the token can stand on".to_owned()))
    }

    fn naive_bounds(&self, _root: &Token) -> [Option<(UBig, String)>; 2] {
        [Some((self.0.size()[0].into(), "the token on each vertex".to_owned())), None]
    }

    fn oracle(&self, _options: &Options) -> Result<GraphOracle, Error> {
        Ok(GraphOracle { graph: self.0.clone(), explored: None })
    }

    fn tables(&self, _options: &Options) -> Result<Box<dyn TableSet>, Error> {
        Err(Error::input("a graph has no tables", "use `solve`, which is as quick as reading one"))
    }
}

/// Holds the outcomes of all that the last root could reach.
pub(crate) struct GraphOracle {
    graph: Arc<Digraph>,
    explored: Option<Explored<Vertex>>,
}

impl Oracle<TokenGame> for GraphOracle {
    fn window(&mut self, token: &Token, _budget: &Budget) -> Result<Window, Stop> {
        Ok(window_of(self.explored.as_ref().and_then(|it| it.outcome(&*self.graph, token.vertex))))
    }

    fn learn(&mut self, root: &Token, _options: &Options, budget: &Budget) -> Result<(), Stop> {
        self.explored = Some(explore(&*self.graph, &root.vertex, Limits::default(), budget)?);
        Ok(())
    }

    fn serves(&self, game: &TokenGame) -> bool {
        Arc::ptr_eq(&self.graph, &game.0)
    }
}
