//! The sources of answers for games on a graph. This crate is internal: use `foregone`.

mod arcs;
mod winners;

use foregone_core::{Bounds, Options, Outcome, Stop, in_limits};
use foregone_engine::{
    Aim, Endings, Lesson, Listing, Oracle, Query, Reach, Role, Source, Step, Turn,
};
use foregone_graph::{Geography, Journey, Token, TokenGame, Vertices};
use foregone_solve::search::{Prover, Search, allowing};
use foregone_solve::{Fastest, Packed};

pub use crate::winners::Winners;

/// The shortcuts that find the winner do not keep the length, so that needs a plain search. It
/// gets this many positions for one answer, and a share of what is left for each move.
const LENGTH_ALLOWANCE: u64 = 120_000;
const MOST_SEARCHED_PLIES: u32 = 2000;

/// A token on a graph, where a position is only a vertex.
pub fn fastest_token(game: &TokenGame) -> Box<dyn Fastest<Token>> {
    Box::new(Packed {
        form: Vertices(game.0.clone()),
        pack: |_, it: &Token| it.vertex,
        heap_bytes: |_, _| 0,
    })
}

/// Geography, for the work that needs only its moves.
pub fn fastest_geography(game: &Geography) -> Box<dyn Fastest<Journey>> {
    // A journey holds each of its steps, and what it used. Few games that can be listed are long.
    Box::new(Packed {
        heap_bytes: |game, _| 32 + 16 * Geography::items(game).min(256),
        ..Packed::plain(game.clone())
    })
}

/// The oracle of a token on a graph.
pub fn token_oracle(game: &TokenGame) -> Oracle<Token> {
    let mut oracle = Oracle::default();
    let listing = oracle.add(Listing::new(fastest_token(game), Reach::Small));
    oracle.root_steps = vec![Step::new(&[listing], Aim::Everything, Turn::ALL)];
    oracle
}

/// The oracle of geography.
pub fn geography_oracle(game: &Geography, options: &Options) -> Oracle<Journey> {
    let mut oracle = Oracle::default();
    oracle.gap = "the shortcuts that find the winner do not give every game's length";
    oracle.add(Endings(game.clone()));
    let winners = oracle.add(Winners::new(game));
    let search = Search::new(game.clone(), options.budget(None).memory / 16);
    let lengths = oracle.add(Lengths { search, allowance: 0 });
    oracle.root_steps = vec![
        Step::new(&[winners], Aim::Value, Turn::ALL),
        Step::new(&[lengths], Aim::Length, Turn::ALL),
    ];
    (oracle.move_steps, oracle.always_values_moves) = (oracle.root_steps.clone(), true);
    oracle
}

impl Source<Journey> for Winners {
    fn learn(&mut self, lesson: &mut Lesson<Journey>) -> Result<(), Stop> {
        let most = self.game.most_plies(lesson.position);
        lesson.known = match self.mover_wins(lesson.position, lesson.budget)? {
            true => Bounds::new(Outcome::Win((most - 1) | 1), Outcome::Win(1)),
            false => Bounds::new(Outcome::Loss(0), Outcome::Loss(most & !1)),
        };
        Ok(())
    }
}

struct Lengths {
    search: Search<Geography>,
    /// The positions that are left to spend.
    allowance: u64,
}

impl Source<Journey> for Lengths {
    fn begin(&mut self, _: &Journey, _: &Query) -> Result<(), Stop> {
        self.allowance = LENGTH_ALLOWANCE;
        Ok(())
    }

    fn learn(&mut self, lesson: &mut Lesson<Journey>) -> Result<(), Stop> {
        let share = if lesson.role == Role::Root { 2 } else { 8 };
        let mut within = allowing(self.allowance / share, lesson.budget);
        let poll = &mut |more| {
            self.allowance = self.allowance.saturating_sub(more);
            within(more)
        };
        in_limits(self.search.deepen(lesson.position, &mut lesson.known, MOST_SEARCHED_PLIES, poll))
            .map(drop)
    }

    fn prover(&mut self, worth: Outcome) -> Option<&mut dyn Prover<Journey>> {
        // The shortcuts are far better at finding any win.
        (worth != Outcome::ANY_WIN).then_some(&mut self.search as _)
    }
}
