//! Reads and writes positions and moves.

mod drawing;
mod moves;
mod numbers;
mod rows;

use foregone_core::{InputError, Notation};
use foregone_formats::Span;

pub use moves::bare_move;
pub use rows::read_rows;

use crate::board::Cell;
use crate::cells::Cells;
use crate::game::{Move, Plain, Position};
use crate::rules::{Placing, Then};

/// Each side's pieces as they were written, and whether their order was given.
type Written<'a> = ([Vec<(Cell, Span<'a>)>; 2], bool);

impl Notation for Plain {
    fn parse_position(&self, text: &str) -> Result<Position, InputError> {
        let whole = Span::whole(text).trim();
        if self.rules.has_gravity()
            && let Some(played) = moves::play_columns(self, whole)
        {
            return played;
        }
        let (position, turn) = match self.parse_pieces(text) {
            Ok(read) => read,
            Err(error) if whole.text.is_empty() => return Err(error),
            Err(error) => return moves::play(self, &self.start(), whole).or(Err(error)),
        };
        self.with_turn(position, turn, whole)
    }

    fn write_position(&self, position: &Position) -> String {
        let (rules, start) = (self.rules(), self.start());
        let pieces = match rules.board.size.filter(|_| rules.then == Then::Move) {
            Some(_) => {
                self.rows(position, '#').iter().map(String::from_iter).collect::<Vec<_>>().join("/")
            }
            None => self.lists(position),
        };
        let stage = (position.counts(), position.mover());
        match rules.only_places() && self.stages(start.counts(), start.mover()).contains(&stage) {
            true => pieces,
            false => format!("{pieces} {}", rules.sides[position.mover()].name),
        }
    }

    fn play_text(&self, from: &Position, moves: &str) -> Result<Position, InputError> {
        moves::play(self, from, Span::whole(moves))
    }

    fn write_moves(&self, _from: &Position, moves: &[Move]) -> Vec<String> {
        moves.iter().map(|chosen| moves::write(self, chosen)).collect()
    }
}

impl Plain {
    /// The position with the side to move that is named, or else that its pieces show.
    fn with_turn(
        &self,
        position: Position,
        turn: Option<usize>,
        whole: Span,
    ) -> Result<Position, InputError> {
        let (start, counts) = (self.start(), position.counts());
        let turns = |first: usize| {
            let stages = self.stages(start.counts(), first).into_iter();
            stages
                .filter(|stage| stage.0 == counts || self.rules.placing == Placing::Never)
                .map(|stage| stage.1)
                .collect::<Vec<_>>()
        };
        let (usual, swapped) = (turns(start.mover()), turns(1 - start.mover()));
        let [first, second] = self.rules.sides.each_ref().map(|side| &side.name);
        let pieces = std::fmt::from_fn(|f| {
            write!(f, "{first} has {} and {second} has {}", counts[0], counts[1])
        });
        let mover = match (turn, &usual[..], &swapped[..]) {
            (_, [], []) => {
                return Err(whole.error(
                    format!("{pieces}, which play cannot leave"),
                    "check the pieces: the sides place theirs in turn",
                ));
            }
            (Some(side), ..) if usual.contains(&side) || swapped.contains(&side) => side,
            (Some(side), ..) => {
                let cause =
                    format!("{pieces}, so it is not the turn of {}", self.rules.sides[side].name);
                return Err(
                    whole.error(cause, "check the pieces, and name the side whose turn it is now")
                );
            }
            (None, [], &[side, ..]) => {
                let (opener, mover) =
                    (&self.rules.sides[start.mover()].name, &self.rules.sides[side].name);
                let fix = format!("if the other side began, add `{mover} to move` after the board");
                return Err(whole.error(format!("{pieces}, but {opener} moves first"), fix));
            }
            (None, &[side], _) => side,
            // A side that has just met a goal is not to move.
            (None, ..) => usize::from(self.goal_met(&position.pieces[0], 0).is_some()),
        };
        self.with_mover(position, mover, whole)
    }

    /// Reads a rules file's start, which may have any number of pieces.
    pub(crate) fn parse_start(&self, text: &str) -> Result<Position, InputError> {
        let (position, turn) = self.parse_pieces(text)?;
        let [first, second] = position.counts();
        let follows_first = self.rules.placing != Placing::Never && first == second + 1;
        let start = self.with_mover(
            position,
            turn.unwrap_or(follows_first.into()),
            Span::whole(text).trim(),
        )?;
        match start.ending {
            Some(_) => Err(Span::whole(text)
                .trim()
                .error("the game is over at its start", "move a piece off its goal")),
            None => Ok(start),
        }
    }

    /// The side that a name or a letter stands for.
    fn side_called(&self, word: &str) -> Option<usize> {
        let word = word.to_lowercase();
        let sides = &self.rules.sides;
        let own = sides.iter().position(|side| {
            word == side.name || word == side.mark.to_ascii_lowercase().to_string()
        });
        own.or(["x", "o"].iter().position(|&letter| letter == word))
    }

    /// The pieces, and the side to move if the text ends by naming it.
    fn parse_pieces(&self, text: &str) -> Result<(Position, Option<usize>), InputError> {
        let end = text.trim_end().len();
        let is_said = text
            .get(end.saturating_sub(8)..end)
            .is_some_and(|words| words.eq_ignore_ascii_case(" to move"));
        let lead = &text[..if is_said { end - 8 } else { end }];
        let named = lead
            .rsplit_once(char::is_whitespace)
            .and_then(|(before, name)| Some((before, self.side_called(name)?)));
        let read = |text| self.read_written(Span::whole(text));
        let (written, turn) = match named {
            Some((before, side)) if is_said => (read(before)?, Some(side)),
            // The last word may be a piece, so the board is first read whole.
            Some((before, side)) => match (read(text), read(before)) {
                (Ok(written), _) if !self.is_list(text) => (written, None),
                (_, Ok(written)) => (written, Some(side)),
                (whole, _) => (whole?, None),
            },
            None => (read(text)?, None),
        };
        Ok((self.arrange(written)?, turn))
    }

    fn arrange(&self, (sides, is_ordered): Written) -> Result<Position, InputError> {
        let mut position = Position::EMPTY;
        for (number, (pieces, side)) in sides.iter().zip(&self.rules.sides).enumerate() {
            for (age, &(cell, span)) in pieces.iter().enumerate() {
                if position.filled().has(cell) {
                    return Err(span.error(
                        format!("`{}` is used twice", self.rules.board.name(cell)),
                        "keep one of them",
                    ));
                } else if age == side.supply {
                    return Err(
                        span.error(format!("{} has only {age} pieces", side.name), "remove one")
                    );
                } else if self.rules.then != Then::Move && age > 0 && !is_ordered {
                    let fix = format!(
                        "list each side's pieces from the oldest, as in: {}",
                        self.lists(&position)
                    );
                    return Err(
                        span.error("a drawing does not say which piece vanishes first", fix)
                    );
                } else if self.rules.then != Then::Move {
                    position.ages[number][age] = cell as u8;
                }
                position.pieces[number].insert(cell);
            }
        }
        let gap = |cell: Cell| {
            self.rules.columns.iter().any(|column| {
                column.contains(&cell) && column.start < cell && !position.filled().has(cell - 1)
            })
        };
        match sides.iter().flatten().find(|piece| self.rules.has_gravity() && gap(piece.0)) {
            Some((cell, span)) => {
                let cause =
                    format!("the piece on {} has nothing under it", self.rules.board.name(*cell));
                Err(span.error(cause, "give the rows from the top, with the pieces at the bottom"))
            }
            None => Ok(position),
        }
    }

    fn is_list(&self, text: &str) -> bool {
        let first = text.split_once(['=', ':']).map(|(name, _)| name.trim());
        self.rules.board.size.is_none()
            || first.is_some_and(|name| self.side_called(name).is_some())
    }

    fn read_written<'a>(&self, text: Span<'a>) -> Result<Written<'a>, InputError> {
        if !self.is_list(text.text) {
            return Ok((rows::read(self, text)?, false));
        }
        let (mut sides, mut side) = ([Vec::new(), Vec::new()], None);
        let fix = || {
            format!(
                "list each side's pieces, as in: {}={} {}=",
                self.rules.sides[0].name,
                self.rules.board.name(0),
                self.rules.sides[1].name
            )
        };
        for word in text.words(|it| it.is_whitespace() || ",;".contains(it) || "=:".contains(it)) {
            let is_heading = text.text[word.range().end - text.range().start..]
                .trim_start()
                .starts_with(['=', ':']);
            match (is_heading, side) {
                (true, _) => {
                    let cause = || format!("there is no side called {}", word.quoted());
                    side = Some(
                        self.side_called(word.text).ok_or_else(|| word.error(cause(), fix()))?,
                    );
                }
                (false, Some(side)) => sides[side].push((self.rules.board.parse_cell(word)?, word)),
                (false, None) => return Err(word.error("this piece belongs to no side", fix())),
            }
        }
        side.map(|_| (sides, true)).ok_or_else(|| text.error("there is no position here", fix()))
    }

    /// The position with a side to move, unless the game would have ended before it.
    fn with_mover(
        &self,
        mut position: Position,
        mover: usize,
        text: Span,
    ) -> Result<Position, InputError> {
        let (last, sides) = (1 - mover, &self.rules.sides);
        let fix = "check the pieces and the side to move: play stops at the first goal that is met";
        if self.goal_met(&position.pieces[mover], mover).is_some() {
            return Err(text.error(
                format!("{} is to move, but has already met a goal", sides[mover].name),
                fix,
            ));
        }
        let pieces = position.pieces[last];
        (position.mover, position.ending) = (mover as u8, self.goal_met(&pieces, last));
        let could_be_last =
            |cell: Cell| self.goal_met(&pieces.without(Cells::from_iter([cell])), last).is_none();
        let newest =
            self.by_age(&position, last).map(|cells| cells.last().copied().into_iter().collect());
        match position.ending.is_none()
            || newest.unwrap_or(self.uppermost(pieces, position.filled())).iter().any(could_be_last)
        {
            true => Ok(position),
            false => Err(text
                .error(format!("{} had met a goal before its last move", sides[last].name), fix)),
        }
    }

    /// Such as `x=a1,b2 o=c3`.
    fn lists(&self, position: &Position) -> String {
        let list = |side: usize| {
            let cells = self
                .by_age(position, side)
                .unwrap_or_else(|| position.pieces[side].iter().collect());
            let names: Vec<_> = cells.into_iter().map(|cell| self.rules.board.name(cell)).collect();
            format!("{}={}", self.rules.sides[side].name, names.join(","))
        };
        format!("{} {}", list(0), list(1))
    }
}
