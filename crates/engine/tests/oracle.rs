//! The oracle, with sources that are made for the purpose.

use std::sync::Arc;

use foregone_core::{Bounds, Budget, Error, ErrorKind, Options, Outcome, Stop};
use foregone_engine::{Aim, Analysis, Answer, Lesson, Oracle, Query, Source, Step, Turn};
use foregone_graph::{Digraph, Link, Token, TokenGame};

/// Knows some bounds on each vertex, and ends each lesson in one way.
struct Fixed(Vec<Bounds>, Result<(), Stop>);

impl Source<Token> for Fixed {
    fn bounds(&mut self, token: &Token, _: &Budget) -> Result<Bounds, Stop> {
        Ok(self.0.get(token.vertex as usize).copied().unwrap_or(Bounds::UNKNOWN))
    }

    fn learn(&mut self, _: &mut Lesson<Token>) -> Result<(), Stop> {
        self.1.clone()
    }
}

/// Knows some bounds until it is given a new root.
struct Forgetful(Bounds);

impl Source<Token> for Forgetful {
    fn bounds(&mut self, _: &Token, _: &Budget) -> Result<Bounds, Stop> {
        Ok(self.0)
    }

    fn begin(&mut self, _: &Token, _: &Query) -> Result<(), Stop> {
        self.0 = Bounds::UNKNOWN;
        Ok(())
    }
}

const ROOT: Token = Token { vertex: 0, is_second: false };

/// From `a`, the mover wins by going to `c`, or can go round by `b` for ever.
fn solve(sources: Vec<Fixed>) -> Result<Answer, Error> {
    let links = [[0, 1], [1, 0], [0, 2]].map(|ends| Link { ends, is_two_way: false });
    let game =
        TokenGame(Arc::new(Digraph::new(["a", "b", "c"].map(String::from).into(), links.into())));
    let mut oracle = Oracle::default();
    for source in sources {
        let id = oracle.add(source);
        oracle.root_steps.push(Step::new(&[id], Aim::Value, Turn::ALL));
    }
    let query = Query::new(Options::new());
    Analysis::new(&game, &mut oracle, query).solve(&ROOT, true)
}

#[test]
fn a_value_with_no_distance_is_an_answer_with_no_endless_line() {
    let answer = solve(vec![Fixed(vec![Bounds::WIN, Bounds::LOSS, Bounds::LOSS], Ok(()))]).unwrap();
    assert!(answer.bounds.value().is_some_and(|it| it.is_gt()) && answer.line.is_empty());
    assert_eq!(answer.bounds.plies_at_most(), None);
    assert!(answer.moves.iter().all(|it| it.1.is_decided() && it.1.plies_at_most().is_none()));
}

#[test]
fn sources_that_disagree_give_no_answer() {
    let sources = [Bounds::WIN, Outcome::Draw.into()].map(|it| Fixed(vec![it], Ok(())));
    assert_eq!(solve(sources.into()).unwrap_err().kind(), ErrorKind::Table);
}

#[test]
fn a_limit_moves_on_to_the_next_source_and_a_fault_does_not() {
    let fault = Stop::Fault(Error::new(ErrorKind::File, "unreadable"));
    let after = |first| solve([first, Stop::TooDeep].map(|it| Fixed(Vec::new(), Err(it))).into());
    assert_eq!(
        after(Stop::OutOfMemory).unwrap().shortfall.unwrap().reason.text,
        Stop::TooDeep.to_string()
    );
    assert_eq!(after(fault).unwrap_err().kind(), ErrorKind::File);
    assert_eq!(after(Stop::Cancelled).unwrap_err().kind(), ErrorKind::Cancelled);
}

#[test]
fn a_roots_value_outlasts_the_search_that_proved_it() {
    let (mut oracle, query) = (Oracle::default(), Query::new(Options::new()));
    oracle.add(Forgetful(Bounds::WIN));
    oracle.learn(&ROOT, &query).unwrap_err();
    assert_eq!(oracle.bounds(&ROOT, &query.budget), Ok(Bounds::WIN));
}

#[test]
fn the_reason_is_that_of_the_source_that_gave_up_and_not_of_one_that_ran_on() {
    let mut oracle = Oracle::default();
    let ids = [Stop::OutOfMemory, Stop::OutOfTime].map(|it| oracle.add(Fixed(vec![], Err(it))));
    oracle.root_steps.push(Step::new(&ids, Aim::Value, Turn::ALL));
    assert_eq!(oracle.learn(&ROOT, &Query::new(Options::new())), Err(Stop::OutOfMemory));
}
