//! Geography behind the common interface.

use std::sync::Arc;

use foregone_core::{Budget, Halt, Outcome};
use foregone_graph::{Geography, GraphName, Journey, Mode, SIDES, Step, Winners};
use foregone_markov::UBig;
use foregone_solve::search::{Prover, Search, Window};

use super::picture;
use crate::family::{Family, MOST_BOUND_CELLS, Names, Oracle, Stop, Task};
use crate::report::{Layout, Solution};
use crate::searching::{Proved, allowing};
use crate::solver::is_exact;
use crate::tables::TableSet;
use crate::words::counted;
use crate::{Error, Game, Options, Picture, Text};

/// The shortcuts that find the winner do not keep the length, so that needs a plain search. It
/// gets this many positions for one answer, and a share of what is left for each move.
const LENGTH_ALLOWANCE: u64 = 120_000;
const MOST_SEARCHED_PLIES: u32 = 2000;

pub(super) fn game(name: &GraphName, file: &Text) -> Result<Game, Error> {
    let game = Geography::read(name, file.content()).map_err(|fault| file.error(fault))?;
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

impl Family for Geography {
    type Oracle = GeographyOracle;

    fn start(&self) -> Result<Journey, Error> {
        Ok(self.journey(None))
    }

    fn sides(&self, journey: &Journey) -> [&str; 2] {
        [0, 1].map(|ahead| SIDES[(journey.steps().len() + ahead) % 2])
    }

    fn draw(&self, _journey: &Journey) -> Option<String> {
        None
    }

    fn picture(&self, journey: &Journey, solution: Option<&Solution>) -> Result<Picture, Error> {
        let shown = (&self.remains(journey), journey.token().unwrap_or(0));
        Ok(picture::draw(shown, (self, journey), |step| step.to, solution))
    }

    fn is_starter_to_move(&self, journey: &Journey) -> bool {
        journey.steps().len().is_multiple_of(2)
    }

    fn lay_out(&self, journey: &Journey) -> Result<Layout, Error> {
        let graphs = [&*self.graph, &self.remains(journey)];
        picture::lay_out((graphs, journey.token()), (self, journey), |step| step.to)
    }

    fn perft(
        &self,
        journey: &Journey,
        depth: u32,
        _paths: bool,
        budget: &Budget,
    ) -> Result<u128, Halt> {
        foregone_solve::perft(self, journey, depth, budget)
    }

    fn run_fastest<T: Task>(&self, root: &Journey, task: T) -> T::Output {
        // A journey holds each of its steps, and what it used. Few games that can be listed are long.
        task.run(self, root, 32 + 16 * self.items().min(256))
    }

    fn placements(&self, _budget: &Budget) -> Result<(UBig, String), Error> {
        let meaning = "the token on each vertex, with each set of what may have been used";
        Ok((UBig::from(self.graph.size()[0]) << self.items(), meaning.to_owned()))
    }

    fn naive_bounds(&self, _root: &Journey) -> [Option<(UBig, String)>; 2] {
        let boards = || {
            (
                UBig::from(self.graph.size()[0]) << self.items(),
                "the token anywhere, and anything used".to_owned(),
            )
        };
        [(self.items() <= MOST_BOUND_CELLS).then(boards), None]
    }

    fn oracle(&self, options: &Options) -> Result<GeographyOracle, Error> {
        let search = Search::new(self.clone(), options.budget(None).memory / 16);
        Ok(GeographyOracle {
            game: self.clone(),
            winners: Winners::new(self),
            search,
            proved: Proved::default(),
            allowance: 0,
        })
    }

    fn tables(&self, _options: &Options) -> Result<Box<dyn TableSet>, Error> {
        Err(Error::input("geography has no tables", "use `solve`"))
    }
}

pub(crate) struct GeographyOracle {
    game: Geography,
    winners: Winners,
    search: Search<Geography>,
    proved: Proved<Journey>,
    /// The positions that are left to spend on lengths.
    allowance: u64,
}

impl GeographyOracle {
    /// Finds the winner, and then spends up to a share of the allowance on the length.
    fn prove(&mut self, journey: &Journey, share: u64, budget: &Budget) -> Result<(), Halt> {
        let mut window = self.proved.window(journey);
        if window[0].sign() != window[1].sign() {
            let most = self.game.most_plies(journey);
            window = match self.winners.mover_wins(journey, budget)? {
                true => [Outcome::Win((most - 1) | 1), Outcome::Win(1)],
                false => [Outcome::Loss(0), Outcome::Loss(most & !1)],
            };
        }
        let (mut within, allowance) =
            (allowing(self.allowance / share, budget), &mut self.allowance);
        let mut pulse = |more| {
            *allowance = allowance.saturating_sub(more);
            within(more)
        };
        // The search tries the shortest game that is still possible.
        while !is_exact(window) && pulse(1).is_ok() {
            let (target, next) = match window {
                [_, Outcome::Win(plies @ ..MOST_SEARCHED_PLIES)] => {
                    (Outcome::Win(plies), [window[0], Outcome::Win(plies + 2)])
                }
                [Outcome::Loss(plies @ ..MOST_SEARCHED_PLIES), _] => {
                    (Outcome::Loss(plies + 1), [Outcome::Loss(plies + 2), window[1]])
                }
                _ => break,
            };
            window = match (self.search.bound(journey, target, &mut pulse), target) {
                (Err(_), _) => break,
                (Ok(bound), Outcome::Win(_)) if bound >= target => [window[1]; 2],
                (Ok(bound), Outcome::Loss(_)) if bound < target => [window[0]; 2],
                _ => next,
            };
        }
        self.proved.record(journey, window);
        Ok(())
    }
}

impl Oracle<Geography> for GeographyOracle {
    const GAP: &str = "the shortcuts that find the winner do not give every game's length";

    fn window(&mut self, journey: &Journey, _budget: &Budget) -> Result<Window, Stop> {
        Ok(self
            .game
            .ending_if_over(journey)
            .map_or(self.proved.window(journey), |ending| [ending; 2]))
    }

    fn learn(&mut self, root: &Journey, options: &Options, budget: &Budget) -> Result<(), Stop> {
        self.allowance = LENGTH_ALLOWANCE;
        Ok(options.on_threads(|| self.prove(root, 2, budget))??)
    }

    fn narrow(
        &mut self,
        journey: &Journey,
        options: &Options,
        budget: &Budget,
    ) -> Result<Window, Stop> {
        // A move that cannot be proved in time is left unknown.
        if options.on_threads(|| self.prove(journey, 8, budget))? == Err(Halt::Cancelled) {
            return Err(Halt::Cancelled.into());
        }
        self.window(journey, budget)
    }

    fn best_move(
        &mut self,
        game: &Geography,
        (from, steps): (&Journey, &[Step]),
        worth: Outcome,
        options: &Options,
        budget: &Budget,
    ) -> Result<Option<usize>, Stop> {
        if worth == Outcome::ANY_WIN {
            for (at, step) in steps.iter().enumerate() {
                let child = foregone_core::Game::play(game, from, step);
                if !options.on_threads(|| self.winners.mover_wins(&child, budget))?? {
                    return Ok(Some(at));
                }
            }
        }
        let children = steps.iter().map(|step| foregone_core::Game::play(game, from, step));
        let children = children.map(|child| (self.proved.window(&child), child)).collect();
        options.on_threads(|| {
            self.proved.best_child(Some(&mut self.search), children, worth, budget)
        })?
    }

    fn serves(&self, game: &Geography) -> bool {
        Arc::ptr_eq(&self.game.graph, &game.graph)
    }
}
