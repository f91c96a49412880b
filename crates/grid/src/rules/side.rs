//! Reads what one side has, does and aims for.

use std::cmp::Ordering;

use foregone_core::{Arrange, InputError, closest};
use foregone_formats::Span;
use foregone_formats::piece::Piece;

use super::item::{Fault, Item, Value};
use super::settings::{SIDES, Settings};
use super::shape::visit_names;
use crate::board::{Board, Cell, MOST_CELLS};

const MOST_MOVES: usize = 64;
const EDGES: [&str; 4] = ["left", "right", "bottom", "top"];

/// Where a piece on one cell may go.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Steps {
    /// Cells that need only be empty. They are in order.
    pub(crate) leaps: Vec<Cell>,
    /// Rows of cells, each open as far as it is empty. They are in order.
    pub(crate) rides: Vec<Vec<Cell>>,
}

/// One side's own rules.
#[derive(Clone, Debug)]
pub(crate) struct Side {
    pub(crate) name: String,
    /// A capital letter.
    pub(crate) mark: char,
    /// Its pieces in all, those of the start included.
    pub(crate) supply: usize,
    /// For each cell, unless its pieces never move.
    pub(crate) steps: Vec<Steps>,
    /// How its pieces move, in words.
    pub(crate) gait: String,
    /// The cells that it wins by reaching, in order.
    pub(crate) region: Vec<Cell>,
    /// How the game ends for it when it has no move.
    pub(crate) stuck: Ordering,
}

impl Side {
    /// `paths` are the rows of cells that a piece may step along. It takes `stuck` to be a loss.
    pub(super) fn read(
        settings: &Settings,
        side: usize,
        board: &Board,
        paths: &[Vec<Cell>],
    ) -> Result<Self, Fault> {
        let parse_name = |text: &str| {
            let name = text.trim().to_lowercase();
            let is_word =
                name.starts_with(char::is_alphabetic) && name.chars().all(char::is_alphanumeric);
            match is_word && name.len() <= 20 {
                true => Ok(name),
                false => Err(Span::whole(text)
                    .error("a side's name must be one word", "use up to 20 letters")),
            }
        };
        let name = settings
            .get(&format!("{}.name", SIDES[side]))
            .map(|item| item.parse("fox", parse_name));
        let supply =
            settings.for_side(side, "supply").map(|item| item.number(0..=MOST_CELLS as i64));
        let mut read = Self {
            name: name.transpose()?.unwrap_or_else(|| ["x", "o"][side].to_owned()),
            mark: ['X', 'O'][side],
            supply: supply.transpose()?.map_or(usize::MAX, |supply| supply as usize),
            steps: Vec::new(),
            gait: String::new(),
            region: Vec::new(),
            stuck: Ordering::Less,
        };
        if let Some(moves) = settings.for_side(side, "moves") {
            read.read_moves(moves, board, paths)?;
        }
        if let Some(reach) = settings.for_side(side, "reach") {
            visit_names(reach, |name| region(board, name).map(|cells| read.region.extend(cells)))?;
            read.region.arrange();
            read.region.dedup();
        }
        Ok(read)
    }

    fn read_moves(
        &mut self,
        moves: &Item,
        board: &Board,
        paths: &[Vec<Cell>],
    ) -> Result<(), Fault> {
        let is_offset = |item: &Item| {
            matches!(item.items().first().map(|it| &it.value), Some(Value::Number(_)))
        };
        let items = if is_offset(moves) { std::slice::from_ref(moves) } else { moves.items() };
        if items.len() > MOST_MOVES {
            return Err(moves.fault(format!("there are over {MOST_MOVES} moves"), "use fewer"));
        }
        self.steps = vec![Steps::default(); board.cells().len()];
        let mut gaits = Vec::new();
        for item in items {
            let word = if let Value::Text(text) = &item.value {
                text.trim().to_lowercase()
            } else {
                String::new()
            };
            let mut leap = |from: Cell, to: Cell| self.steps[usize::from(from)].leaps.push(to);
            match word.as_str() {
                "lines" => {
                    for pair in paths.iter().flat_map(|path| path.windows(2)) {
                        leap(pair[0], pair[1]);
                        leap(pair[1], pair[0]);
                    }
                    gaits.push("one step along a line".to_owned());
                }
                "anywhere" => {
                    board.cells().for_each(|from| board.cells().for_each(|to| leap(from, to)));
                    gaits.push("to any empty place".to_owned());
                }
                _ if board.size.is_none() => {
                    return Err(item.misfit(
                        "named points have no directions, so use \"lines\" or \"anywhere\"",
                    ));
                }
                _ if is_offset(item) => gaits.push(self.add_offset(item, board)?),
                _ => gaits.push(self.add_piece(item, board)?),
            }
            for (from, Steps { leaps, rides }) in board.cells().zip(&mut self.steps) {
                leaps.retain(|&to| to != from);
                leaps.arrange();
                leaps.dedup();
                rides.arrange();
                rides.dedup();
            }
        }
        self.gait = gaits.join(" or ");
        match self.steps.iter().all(|steps| *steps == Steps::default()) {
            true => Err(moves.fault(
                "no piece can ever move this way",
                "check the moves against the board and its lines",
            )),
            false => Ok(()),
        }
    }

    fn add_offset(&mut self, item: &Item, board: &Board) -> Result<String, Fault> {
        let (x, y, rides) = match item.items() {
            [x, y] => (x, y, false),
            [x, y, kind] => (x, y, kind.choice(&[("ride", true), ("leap", false)])?),
            _ => {
                return Err(
                    item.misfit("write an offset as [right, up], or as [right, up, \"ride\"]")
                );
            }
        };
        let [x, y] = [x.number(-1024..=1024)?, y.number(-1024..=1024)?];
        if [x, y] == [0, 0] {
            return Err(item.fault("a piece must move", "give an offset that is not 0"));
        }
        self.add_step(board, [x, y], rides);
        Ok(format!("by {}({x},{y})", if rides { "steps of " } else { "" }))
    }

    fn add_piece(&mut self, item: &Item, board: &Board) -> Result<String, Fault> {
        let piece = item.parse("king", |text| {
            Piece::parse(text).map_err(|error| match closest(text, ["lines", "anywhere"]) {
                Some(word) => InputError { fix: format!("did you mean `{word}`?").into(), ..error },
                None => error,
            })
        })?;
        for step in piece.steps([1; 3].map(|_| MOST_CELLS as u32), 2) {
            self.add_step(board, [step.offset[0], step.offset[1]], step.rides);
        }
        Ok(format!("as a {}", piece.name()))
    }

    fn add_step(&mut self, board: &Board, offset: [i64; 2], rides: bool) {
        for (from, steps) in board.cells().zip(&mut self.steps) {
            match board
                .ray(from, offset)
                .take(if rides { usize::MAX } else { 1 })
                .collect::<Vec<_>>()[..]
            {
                [] => {}
                [to] => steps.leaps.push(to),
                ref ray => steps.rides.push(ray.to_vec()),
            }
        }
    }
}

/// A cell, or all those along an edge.
fn region(board: &Board, name: Span) -> Result<Vec<Cell>, InputError> {
    let edge = EDGES.iter().position(|edge| edge.eq_ignore_ascii_case(name.text));
    match (edge, board.size) {
        (Some(edge), Some(size)) => {
            let along = if edge % 2 == 0 { 0 } else { size[edge / 2] as i64 - 1 };
            Ok(board.cells().filter(|&cell| board.place(cell)[edge / 2] == along).collect())
        }
        (_, None) => Ok(vec![board.parse_cell(name)?]),
        (None, _) => board.parse_cell(name).map(|cell| vec![cell]).map_err(|error| InputError {
            fix: format!("{}; or name an edge: {}", error.fix, EDGES.join(", ")).into(),
            ..error
        }),
    }
}
