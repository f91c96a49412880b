//! Positions as text: the rows from the top, the side to move, and then `name=number` for the rest.
//!
//! Several marks on one square stand in brackets. A board that holds only a number on each square
//! has those as its rows.

use foregone_core::{InputError, closest};
use foregone_formats::Span;
use foregone_grid::{Board, Cell, read_rows};

use crate::layout::{Mark, Shape, Variable};
use crate::reading::Rules;
use crate::{Position, Scripted};

/// What lies on a square.
pub struct Contents {
    /// The places of its marks among [`Scripted::marks`], the uppermost first.
    pub marks: Vec<usize>,
    /// Its numbers.
    pub numbers: Vec<u32>,
}

/// A variable that is written as numbers, with the side whose copy it is, and its name in a text.
type Entry<'a> = (&'a Variable, usize, String);

impl Rules {
    fn entries(&self) -> Vec<Entry<'_>> {
        let numbers = self.layout.state().iter().filter(|it| it.shape != Shape::Set);
        let name = |it: &Variable, side: usize| match it.is_each_sides {
            true => format!("{}.{}", self.sides[side], it.name),
            false => it.name.clone(),
        };
        numbers.flat_map(|it| it.copies().map(move |side| (it, side, name(it, side)))).collect()
    }

    /// The place among the entries of that which is written as the rows, if one is.
    fn rows_entry(&self) -> Option<usize> {
        self.entries()
            .iter()
            .position(|it| it.0.shape == Shape::Numbers && self.layout.marks.is_empty())
    }

    fn rows(&self, between: &str, hole: Option<&str>, square: &dyn Fn(Cell) -> String) -> String {
        let [width, height] = self.extent();
        let text = |x, y| self.board.at([x, y]).map(square).or(hole.map(str::to_owned));
        let row = |y| Vec::from_iter((0..width).filter_map(|x| text(x, y))).join(between);
        Vec::from_iter((0..height).rev().map(row)).join("/")
    }

    fn mark_called(&self, letter: char) -> Option<&Mark> {
        let marks = || self.layout.marks.iter();
        let plain = |side| marks().rfind(|it| !it.is_set && it.side == Some(side));
        let alike = marks()
            .find(|it| it.letter == letter)
            .or_else(|| marks().find(|it| it.letter.eq_ignore_ascii_case(&letter)));
        alike.or_else(|| {
            plain("xo".find(letter.to_ascii_lowercase())?).filter(|_| self.layout.kinds.is_empty())
        })
    }
}

/// The same text with spaces in some of its parts, so that the rest keeps its place.
fn blanked(text: Span, parts: &[Span]) -> String {
    let mut blanked = " ".repeat(text.range().start) + text.text;
    parts.iter().for_each(|part| blanked.replace_range(part.range(), &" ".repeat(part.text.len())));
    blanked
}

/// The marks on each square.
pub(crate) fn read_marks<'a>(
    rules: &'a Rules,
    text: Span,
) -> Result<Vec<(Cell, &'a Mark)>, InputError> {
    let stack =
        |(at, _)| text.text[at..].find(')').map(|length| text.part(at + 1..at + length + 1));
    let cells = rules.board.cells().len();
    let mut stacks = Vec::from_iter(text.text.match_indices('(').take(cells).filter_map(stack));
    stacks.retain(|it| !it.text.contains('('));
    let (flat, mut found) = (blanked(text, &stacks), Vec::<(_, &Mark)>::new());
    let example = || rules.rows("", Some("#"), &|_| ".".to_owned());
    read_rows(
        &rules.board,
        Span::of(&flat, text.range()),
        &example,
        &mut |cell, (letter, span)| {
            let stack =
                stacks.iter().find(|it| it.range().start == span.range().end && letter == '(');
            for letter in
                stack.map_or(vec![letter], |it| it.text.trim_end_matches(')').chars().collect())
            {
                let known = || {
                    Vec::from_iter(
                        rules
                            .layout
                            .marks
                            .iter()
                            .map(|it| format!("{} for {}", it.letter, it.name)),
                    )
                    .join(", ")
                };
                let fault = || {
                    span.error(
                        format!("{letter:?} is not a piece or an empty square"),
                        format!("use . for an empty square, and {}", known()),
                    )
                };
                let mark = rules.mark_called(letter).ok_or_else(fault)?;
                if !mark.is_set && found.iter().any(|it| it.0 == cell && !it.1.is_set) {
                    return Err(span.error("this square has two pieces", "keep one of them"));
                }
                found.push((cell, mark));
            }
            Ok(())
        },
    )?;
    Ok(found)
}

/// A variable's one number, or those of its squares in reading order. It gives them by cell.
pub(crate) fn read_numbers(
    board: &Board,
    variable: &Variable,
    text: Span,
) -> Result<Vec<u32>, InputError> {
    let words = Vec::from_iter(text.words(|it| it.is_whitespace() || ",/;|[]#\"'".contains(it)));
    // Heaps are written as their option is.
    let words = match words[..] {
        [only] if !only.text.starts_with('-') => only.words(|it| it == '-').collect(),
        _ => words,
    };
    let mut values = vec![0; variable.places().len()];
    if words.len() != values.len() {
        let cause = format!(
            "`{}` has {}, and this has {}",
            variable.name,
            foregone_core::words::counted(values.len(), "number", "numbers"),
            words.len()
        );
        return Err(text
            .trim()
            .error(cause, "give one for each square, in rows from the top, and none for a hole"));
    }
    for (word, cell) in words.into_iter().zip(board.in_reading_order()) {
        let fault = || {
            word.refusal(
                &format!("is not a value of `{}`", variable.name),
                format!("use a number from 0 to {}", variable.most),
            )
        };
        let at = if variable.shape == Shape::Number { 0 } else { usize::from(cell) };
        values[at] = word.text.parse().ok().filter(|&it| it <= variable.most).ok_or_else(fault)?;
    }
    Ok(values)
}

impl Scripted {
    /// All that can be shown on a square.
    pub fn marks(&self) -> &[Mark] {
        &self.rules().layout.marks
    }

    /// What lies on a square.
    pub fn contents(&self, position: &Position, cell: Cell) -> Contents {
        let (layout, key) = (&self.rules().layout, &position.0);
        let entries = layout.state().iter().filter(|it| it.shape == Shape::Numbers);
        Contents {
            marks: (0..layout.marks.len())
                .filter(|&at| layout.has(key, &layout.marks[at], cell))
                .collect(),
            numbers: entries
                .flat_map(|it| {
                    it.copies().map(|side| it.get(key, it.copy_of(side, position.mover()), cell))
                })
                .collect(),
        }
    }

    fn square(&self, position: &Position, cell: Cell) -> String {
        let Contents { marks, numbers } = self.contents(position, cell);
        match (&marks[..], numbers.first().filter(|_| self.marks().is_empty())) {
            (_, Some(number)) => number.to_string(),
            ([], _) => ".".to_owned(),
            ([mark], _) => self.marks()[*mark].letter.into(),
            _ => {
                format!("({})", String::from_iter(marks.iter().map(|&it| self.marks()[it].letter)))
            }
        }
    }

    /// The words for what is not in the rows. Unless it `has_squares`, numbers on squares are left out.
    pub fn counters(&self, position: &Position, has_squares: bool) -> Vec<String> {
        let (rules, mut entries) = (self.rules(), self.rules().entries());
        rules.rows_entry().map(|at| entries.remove(at));
        let word = |(variable, side, name): Entry| {
            let value = |cell| {
                variable
                    .get(&position.0, variable.copy_of(side, position.mover()), cell)
                    .to_string()
            };
            format!(
                "{name}={}",
                if variable.shape == Shape::Number {
                    value(0)
                } else {
                    rules.rows(",", None, &value)
                }
            )
        };
        entries
            .into_iter()
            .filter(|it| has_squares || it.0.shape == Shape::Number)
            .map(word)
            .collect()
    }

    pub(crate) fn text_of(&self, position: &Position) -> String {
        let (rules, square) = (self.rules(), |cell| self.square(position, cell));
        let rows = if rules.rows_entry().is_some() {
            rules.rows(",", None, &square)
        } else {
            rules.rows("", Some("#"), &square)
        };
        [vec![rows, rules.sides[position.mover()].clone()], self.counters(position, true)]
            .concat()
            .join(" ")
    }

    /// The board in text with its counters under it, unless it is very wide.
    pub fn draw(&self, position: &Position) -> Option<String> {
        let (rules, counters) = (self.rules(), self.counters(position, true));
        let is_open = !rules.lines.is_empty() || rules.rows_entry().is_some();
        let hole = if is_open { ' ' } else { '#' };
        let board = rules.board.draw(false, hole, &|cell| self.square(position, cell))?;
        Some(if counters.is_empty() { board } else { format!("{board}{}\n", counters.join(" ")) })
    }

    fn side_called(&self, word: &str) -> Option<usize> {
        let (word, sides) = (word.to_lowercase(), &self.rules().sides);
        let initials = sides.each_ref().map(|it| it.chars().next());
        let by_initial = || {
            initials.iter().position(|&it| it == word.parse().ok() && initials[0] != initials[1])
        };
        let usual =
            || ["x", "o", "first", "second"].iter().position(|&it| it == word).map(|it| it % 2);
        sides.iter().position(|it| *it == word).or_else(by_initial).or_else(usual)
    }

    /// The position with some rows and words such as `hand=3`, for each side to move.
    fn read_parts(&self, rows: Span, words: &[Span]) -> Result<[Position; 2], InputError> {
        let (rules, start) = (self.rules(), self.start());
        let (entries, rows_entry) = (rules.entries(), rules.rows_entry());
        let marks = if rows_entry.is_some() { Vec::new() } else { read_marks(rules, rows)? };
        let mut texts =
            Vec::from_iter((0..entries.len()).map(|at| (rows_entry == Some(at)).then_some(rows)));
        for word in words {
            let (name, value) = word.take_while(|it| it != '=');
            let (typed, names) = (name.text.to_lowercase(), entries.iter().map(|it| it.2.as_str()));
            let Some(at) = names.clone().position(|it| it == typed) else {
                let fix = closest(&typed, names).map_or_else(
                    || format!("write it as in: {}", self.text_of(&start)),
                    |it| format!("did you mean `{it}`?"),
                );
                return Err(name.refusal("is no part of this game's positions", fix));
            };
            if texts[at].replace(value.skip(1)).is_some() {
                return Err(name.refusal("is given twice", "keep one of them"));
            }
        }
        let mut keys = [0, 1].map(|mover| {
            Position(
                start.0.iter().enumerate().map(|it| if it.0 == 0 { mover } else { 0 }).collect(),
            )
        });
        for ((variable, side, name), text) in entries.iter().zip(texts) {
            if text.is_none()
                && variable.places().any(|cell| variable.get(&start.0, *side, cell) > 0)
            {
                return Err(rows.trim().error(
                    format!("this does not give `{name}`"),
                    format!("write it as in: {}", self.text_of(&start)),
                ));
            }
            let values = text
                .map(|it| read_numbers(&rules.board, variable, it))
                .transpose()?
                .unwrap_or_default();
            for ((cell, &value), mover) in
                variable.places().zip(&values).flat_map(|it| [(it, 0), (it, 1)])
            {
                variable.set(&mut keys[mover].0, variable.copy_of(*side, mover), cell, value);
            }
        }
        for Position(key) in &mut keys {
            marks.iter().for_each(|&(cell, mark)| rules.layout.put(key, mark, cell));
        }
        Ok(keys)
    }

    pub(super) fn read_position(&self, text: Span) -> Result<Position, InputError> {
        // Our own drawings end with the side to move, and then the position on one line.
        let lines = Vec::from_iter(text.lines().filter(|it| !it.text.trim().is_empty()));
        let text = match lines[..] {
            [.., turn, last]
                if turn.text.trim_end().ends_with(" to move")
                    && !last.text.split_whitespace().all(|it| it.contains('=')) =>
            {
                last
            }
            _ => text,
        };
        let text = text.trim_by(|it| "\"'\n\u{feff}".contains(it));
        let is_setting =
            |it: &Span| it.text.starts_with(char::is_alphabetic) && it.text.contains('=');
        let (settings, mut words): (Vec<_>, Vec<_>) =
            text.words(char::is_whitespace).partition(is_setting);
        let is_said = matches!(words[..], [.., to, last] if to.text.eq_ignore_ascii_case("to") && last.text.eq_ignore_ascii_case("move"));
        let tail = words.split_off(words.len().saturating_sub(if is_said { 3 } else { 1 }));
        let read = |left_out: &[Span]| {
            let rest = blanked(text, &[&settings[..], left_out].concat());
            let end = if settings.is_empty() && left_out.is_empty() {
                rest.len()
            } else {
                rest.trim_end().len()
            };
            self.read_parts(
                Span::of(&rest, text.range().start..end.max(text.range().start)),
                &settings,
            )
        };
        // Where squares are parted by spaces the last word may be a piece, so the board is first read whole.
        let last_row = words.last().and_then(|it| it.text.rsplit('/').next()).unwrap_or_default();
        let is_tight = last_row.chars().count() > 1 && !last_row.contains(['(', '|']);
        let [first, second] =
            match (read(&[]), tail.first().and_then(|it| self.side_called(it.text))) {
                (both, Some(side)) if both.is_err() || is_tight => {
                    return read(&tail).map(|it| it[side].clone());
                }
                (Err(_), None) if is_tight && read(&tail).is_ok() => {
                    let [first, second] = &self.rules().sides;
                    return Err(
                        tail[0].refusal("is not a side", format!("write `{first}` or `{second}`"))
                    );
                }
                (both, _) => both?,
            };
        match if first == self.start() { Some(0) } else { self.implied_mover(&first) } {
            Some(side) => Ok(if side == 0 { first } else { second }),
            None => {
                let [first, second] = &self.rules().sides;
                Err(text.trim().error(
                    "this does not say who is to move",
                    format!("add `{first}` or `{second}` after the board"),
                ))
            }
        }
    }
}
