//! Draws a board in text.

use crate::board::{Board, Cell, column_letters};
use crate::game::{Plain, Position};

impl Plain {
    /// The mark on each square, in rows from the top.
    pub(super) fn rows(&self, position: &Position, hole: char) -> Vec<Vec<char>> {
        let (rules, [width, height]) = (self.rules(), self.rules.board.size.unwrap_or_default());
        let mark = |cell| position.owner(cell).map_or('.', |side| rules.sides[side].mark);
        let row =
            |y| (0..width as i64).map(|x| rules.board.at([x, y]).map_or(hole, mark)).collect();
        (0..height as i64).rev().map(row).collect()
    }

    /// The board in text, as [`Board::draw`] gives it.
    pub fn draw(&self, position: &Position) -> Option<String> {
        let rules = self.rules();
        let hole = if rules.listed_lines.is_some() { ' ' } else { '#' };
        let mark = |cell| position.owner(cell).map_or('.', |side| rules.sides[side].mark).into();
        rules.board.draw(rules.has_gravity(), hole, &mark)
    }
}

impl Board {
    /// What each column is called: its number if pieces are dropped into it, or else its letter.
    pub fn column_names(&self, has_gravity: bool) -> Vec<String> {
        let name = |x: usize| if has_gravity { (x + 1).to_string() } else { column_letters(x) };
        (0..self.size.unwrap_or_default()[0]).map(name).collect()
    }

    /// The board with its rows and columns named, unless it is named points or very wide.
    pub fn draw(
        &self,
        has_gravity: bool,
        hole: char,
        mark: &dyn Fn(Cell) -> String,
    ) -> Option<String> {
        let [width, height] = self.size.filter(|size| size.iter().all(|&side| side <= 40))?;
        let row = |y: usize| {
            let marks =
                (0..width as i64).map(|x| self.at([x, y as i64 - 1]).map_or(hole.into(), mark));
            (y.to_string(), marks.collect())
        };
        let mut rows = Vec::from_iter((1..=height).rev().map(row));
        rows.push((String::new(), self.column_names(has_gravity)));
        let step = rows.iter().flat_map(|it| &it.1).map(|it| it.chars().count()).max()? + 1;
        let margin = height.to_string().len();
        let line = |(label, cells): (String, Vec<String>)| {
            let cells: String = cells.iter().map(|cell| format!("{cell:>step$}")).collect();
            let label = if has_gravity { String::new() } else { format!("{label:>margin$} ") };
            format!("{}\n", format!("{label}{cells}").trim_end())
        };
        Some(rows.into_iter().map(line).collect())
    }
}
