//! One search for a board, and the lines that tell of it.

use std::ops::ControlFlow;
use std::sync::OnceLock;
use std::time::Instant;

use foregone_core::{Budget, Game, Stop, in_limits};
use foregone_draughts::{Form, Position, Sparse, hub};
use foregone_engine::{Analysis, Request, Thought, Thoughts};

use super::clock::Limits;

/// The longest to look for the move that makes progress in a won position of the tables.
const PROGRESS_SECONDS: f64 = 5.0;

pub(super) struct Search<'a> {
    /// The positions of the game, of which the last is to be searched.
    pub(super) game: &'a [Position],
    pub(super) limits: Limits,
    /// When its clock was started. While it ponders, that has not happened.
    pub(super) started: &'a OnceLock<Instant>,
    pub(super) is_analysis: bool,
    pub(super) is_for_pydraughts: bool,
    pub(super) budget: &'a Budget,
    pub(super) say: &'a (dyn Fn(String) + Sync),
}

/// A move with the numbers that pydraughts has for its squares, or the other way about. On 8x8 that
/// numbers positions from the top, but moves from the bottom: from the right in checkers, and else from the left.
pub(super) fn renumbered(game: &Sparse, text: &str, is_for_pydraughts: bool) -> String {
    let (rules, mark) = (game.rules(), if text.contains('x') { "x" } else { "-" });
    let number = |word: &str| match word.parse::<u32>() {
        Ok(number @ 1..=32) if is_for_pydraughts && rules.board.squares() == 32 => {
            (((number - 1) ^ if rules.flying_kings { 28 } else { 31 }) + 1).to_string()
        }
        _ => word.to_owned(),
    };
    Vec::from_iter(text.split(mark).map(number)).join(mark)
}

impl Search<'_> {
    fn names(&self, game: &Sparse, line: &[Position]) -> Vec<String> {
        let steps = self.game.last().into_iter().chain(line).zip(line);
        steps
            .map_while(|(from, to)| hub::write_move(game, from, to))
            .map(|it| renumbered(game, &it, self.is_for_pydraughts))
            .collect()
    }

    fn tell(
        &self,
        game: &Sparse,
        Thoughts { moves, depth, nodes }: &Thoughts<Position>,
        begun: Instant,
    ) {
        let Some(Thought { score, line }) = moves.first() else { return };
        let (score, time, line) = (
            f64::from(*score) / 100.0,
            begun.elapsed().as_secs_f64(),
            self.names(game, line).join(" "),
        );
        let speed = *nodes as f64 / time.max(1e-3) / 1e6;
        (self.say)(format!(
            r#"info depth={depth} score={score:.2} nodes={nodes} time={time:.3} nps={speed:.1} pv="{line}""#
        ));
    }

    /// The move that makes progress, if the tables have a win.
    fn won(
        &self,
        analysis: &mut Analysis<Sparse>,
        root: &Position,
    ) -> Result<Option<Thought<Position>>, Stop> {
        let (known, (_, moves)) = (analysis.known(root)?, analysis.named_moves(root)?);
        if !known.least.sign().is_gt() {
            return Ok(None);
        }
        analysis.query.budget =
            self.budget.within(PROGRESS_SECONDS.min(self.limits.seconds[0] / 2.0));
        let found = analysis.keeping_move(root, &moves, known)?.filter(|it| !it.1);
        let score =
            Thought::<()>::WIN - known.plies_at_most().map_or(3000, |it| it.min(900) as i32);
        Ok(found.map(|(at, _)| Thought { score, line: vec![analysis.game.play(root, &moves[at])] }))
    }

    /// Gives the `done` line.
    pub(super) fn run(&self, analysis: &mut Analysis<Sparse>) -> Result<String, Stop> {
        let (game, begun, Limits { depth, nodes, seconds }) =
            (analysis.game, Instant::now(), self.limits);
        let Some((root, history)) = self.game.split_last() else {
            unreachable!("a game has its start")
        };
        // However soon it is stopped, there must be a move.
        analysis.query.budget = Budget::unlimited().holding(self.budget.memory);
        let candidates = analysis.candidates(root)?;
        let won = match self.won(analysis, root) {
            Err(Stop::Cancelled) => None,
            other => in_limits(other)?.flatten(),
        };
        analysis.query.budget = Budget::unlimited().holding(self.budget.memory);
        let listener = |thoughts: &Thoughts<Position>| {
            self.tell(game, thoughts, begun);
            let is_forced = candidates.len() == 1 && !self.is_analysis && thoughts.depth >= 4;
            let is_late = |it: &Instant| is_forced || it.elapsed().as_secs_f64() >= seconds[0];
            if self.started.get().is_some_and(is_late) {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        };
        let request = Request {
            history,
            depth,
            nodes,
            listener: Some(&listener),
            ..Request::new(root, &candidates, self.budget)
        };
        let thoughts = match won {
            Some(thought) => Thoughts { moves: vec![thought], depth: 1, nodes: 1 },
            None => analysis.think(&request)?,
        };
        self.tell(game, &thoughts, begun);
        let line =
            thoughts.moves.first().map_or(&candidates[..candidates.len().min(1)], |it| &it.line);
        Ok(match &self.names(game, line)[..] {
            [] => "done".to_owned(),
            [chosen] => format!("done move={chosen}"),
            [chosen, reply, ..] => format!("done move={chosen} ponder={reply}"),
        })
    }
}
