//! Names moves by their picks. The moves of one turn are joined by `+`.

use std::collections::VecDeque;

use foregone_core::{Game, InputError, TooManyMoves, Word, words};
use foregone_formats::Span;
use foregone_grid::Cell;
use foregone_machine::{Runner, Status};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::compile::Part;
use crate::{Position, Scripted};

/// The most routes of a turn that are listed besides one to each position.
const MOST_ROUTES: usize = 5000;

/// A move or a whole turn.
#[derive(Clone, Debug)]
pub struct Named {
    /// The position after it.
    pub child: Position,
    /// How it is written.
    pub name: String,
    /// The squares in its name.
    pub squares: Vec<Cell>,
}

impl Named {
    fn then(&self, next: Self) -> Self {
        let plus = if self.name.is_empty() { "" } else { "+" };
        Self {
            child: next.child,
            name: format!("{}{plus}{}", self.name, next.name),
            squares: [&self.squares[..], &next.squares].concat(),
        }
    }
}

/// The letters and digits of a name, without an `x` between squares.
fn bare(name: &str) -> String {
    let name = name.to_lowercase();
    let is_capture = |at: usize| {
        name[..at].ends_with(char::is_numeric) && name[at + 1..].starts_with(char::is_alphabetic)
    };
    name.char_indices()
        .filter(|&(at, it)| it.is_alphanumeric() && !(it == 'x' && is_capture(at)))
        .map(|it| it.1)
        .collect()
}

impl Scripted {
    /// Each move from a position. After one that has the same side to move, the turn goes on.
    fn steps(&self, from: &Position, runner: &mut Runner) -> Vec<Named> {
        let (naming, board, mut rows) =
            (&self.shared.namings[from.mover()], &self.rules().board, Vec::new());
        runner.run(&naming.program, &[&[0], &from.0[..]].concat(), &mut rows, usize::MAX);
        let mut uses = FxHashMap::<_, u32>::default();
        let step = |row: &[u64]| {
            let (key, rest) = row[1..].split_at(from.0.len());
            let (label, mut values, mut name, mut squares) =
                (&naming.labels[rest[0] as usize], &rest[1..], String::new(), Vec::new());
            for (at, (before, part)) in label.iter().enumerate() {
                let text = match part {
                    Part::Text(text) => text.clone(),
                    Part::Number => values.split_off_first().map_or(0, |&it| it as i64).to_string(),
                    Part::Squares => {
                        let set = values
                            .split_off(..board.cells().len().div_ceil(64))
                            .unwrap_or_default();
                        let cells = set.iter().zip(0..).flat_map(|(word, at)| {
                            word.places().map(move |bit| 64 * at + bit as Cell)
                        });
                        let first = squares.len();
                        squares.extend(cells);
                        Vec::from_iter(squares[first..].iter().map(|&it| board.name(it))).join("&")
                    }
                };
                // Text between two parts only joins them.
                if at == 0 || at == label.len() - 1 || !(text.is_empty() || name.is_empty()) {
                    name += before;
                }
                name += &text;
            }
            let name = if name.is_empty() { "move".to_owned() } else { name };
            let name = match *uses.entry(name.clone()).and_modify(|it| *it += 1).or_insert(1) {
                1 => name,
                number => format!("{name}#{number}"),
            };
            Named { child: Position(key.into()), name, squares }
        };
        rows.chunks_exact(naming.width).map(step).collect()
    }

    /// The position in which the turn has passed to the other side with no move.
    pub(crate) fn handed_over(&self, from: &Position) -> Position {
        let (pass, mut row) = (&self.programs().sides[from.mover()].pass, Vec::new());
        Runner::default().run(
            pass,
            &[&[Status::tag(0)], &from.0[..]].concat(),
            &mut row,
            usize::MAX,
        );
        Position(row[1..].into())
    }

    /// The turns from a position, with up to so many more routes to the same children after those.
    fn routes_within(
        &self,
        from: &Position,
        mut spare: usize,
    ) -> Result<[Vec<Named>; 2], TooManyMoves> {
        // This also shows that every turn ends.
        if self.count_moves(from)? == 0 {
            return Ok(Default::default());
        }
        let mut waiting = VecDeque::from([Named {
            child: from.clone(),
            name: String::new(),
            squares: Vec::new(),
        }]);
        let (mut found, mut seen, mut runner) =
            (<[Vec<_>; 2]>::default(), FxHashSet::default(), Runner::default());
        while let Some(begun) = waiting.pop_front() {
            let mut routes = Vec::from_iter(
                self.steps(&begun.child, &mut runner).into_iter().map(|it| begun.then(it)),
            );
            if routes.is_empty() {
                let name = if begun.name.is_empty() { "pass".to_owned() } else { begun.name };
                routes.push(Named {
                    child: self.handed_over(&begun.child),
                    name,
                    squares: begun.squares,
                });
            }
            for route in routes {
                let is_new = !self.programs().has_again || seen.insert(route.child.clone());
                if is_new || spare > 0 {
                    spare -= usize::from(!is_new);
                    match route.child.mover() == from.mover() {
                        true => waiting.push_back(route),
                        false => found[usize::from(!is_new)].push(route),
                    }
                }
            }
        }
        Ok(found)
    }

    /// Each turn from a position.
    pub fn named(&self, from: &Position) -> Result<Vec<Named>, TooManyMoves> {
        self.routes_within(from, 0).map(|[turns, _]| turns)
    }

    /// The same, and other orders of the moves of a turn under its one name.
    pub fn routes(&self, from: &Position) -> Result<Vec<Named>, TooManyMoves> {
        let mut turns = self.named(from)?;
        let names =
            FxHashMap::from_iter(turns.iter().map(|it| (it.child.clone(), it.name.clone())));
        let [_, others] = self.routes_within(from, MOST_ROUTES)?;
        turns.extend(
            others
                .into_iter()
                .filter_map(|it| Some(Named { name: names.get(&it.child)?.clone(), ..it })),
        );
        Ok(turns)
    }

    pub(super) fn play_word(&self, from: &Position, word: Span) -> Result<Position, InputError> {
        match self.count_moves(from) {
            Ok(0) => {
                return Err(
                    word.error("the game is over before this move", "remove it, and any after it")
                );
            }
            Ok(_) => {}
            Err(fault) => {
                let cause = self
                    .fault(from)
                    .map_or(fault.to_string(), |it| it.to_string().lines().take(1).collect());
                return Err(word.error(cause, "correct the rules"));
            }
        }
        let (mut position, mut runner) = (from.clone(), Runner::default());
        let names = |steps: &[&Named]| {
            words::alternatives(&Vec::from_iter(steps.iter().map(|it| it.name.clone())))
        };
        for part in word.words(|it| it == '+') {
            if position.mover() != from.mover() {
                return Err(part.error(
                    "the turn is over before this move",
                    "put a space before it, and no `+`",
                ));
            }
            let mut steps = self.steps(&position, &mut runner);
            if steps.is_empty() && position == *from {
                steps.push(Named {
                    child: self.handed_over(from),
                    name: "pass".to_owned(),
                    squares: Vec::new(),
                });
            }
            let fitting = |fits: &dyn Fn(&str) -> bool| {
                Some(Vec::from_iter(steps.iter().filter(|it| fits(&it.name))))
                    .filter(|it| !it.is_empty())
            };
            let typed = bare(part.text);
            let is_start = |name: &str| {
                !typed.is_empty()
                    && bare(name)
                        .strip_prefix(&typed)
                        .is_some_and(|it| it.starts_with(char::is_alphabetic))
            };
            position = match fitting(&|it| it == part.text)
                .or_else(|| fitting(&|it| bare(it) == typed))
                .as_deref()
            {
                Some([step]) => step.child.clone(),
                Some(several) => {
                    return Err(
                        part.refusal("fits several moves", format!("play {}", names(several)))
                    );
                }
                None => {
                    let near =
                        fitting(&is_start).or_else(|| fitting(&|_| true)).unwrap_or_default();
                    return Err(
                        part.refusal("is not a legal move", format!("play {}", names(&near)))
                    );
                }
            };
        }
        if position.mover() != from.mover() {
            return Ok(position);
        }
        match &self.steps(&position, &mut runner)[..] {
            [] if position != *from => Ok(self.handed_over(&position)),
            steps => Err(word.refusal(
                "leaves the turn unfinished",
                format!("add `+` and then {}", names(&Vec::from_iter(steps))),
            )),
        }
    }
}
