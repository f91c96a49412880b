//! Draws a board in text.

use crate::board::column_letters;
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

    /// What each column is called: its number if pieces are dropped into it, or else its letter.
    pub fn column_names(&self) -> Vec<String> {
        let name = |x: usize| {
            if self.rules.has_gravity() { (x + 1).to_string() } else { column_letters(x) }
        };
        (0..self.rules.columns.len()).map(name).collect()
    }

    /// The board with its rows and columns named, unless it is named points or very wide.
    pub fn draw(&self, position: &Position) -> Option<String> {
        let [_, height] =
            self.rules.board.size.filter(|size| size.iter().all(|&side| side <= 40))?;
        let names = self.column_names();
        let (step, margin) = (names.last()?.len() + 1, height.to_string().len());
        let line = |label: String, cells: Vec<String>| {
            let cells: String = cells.iter().map(|cell| format!("{cell:>step$}")).collect();
            let label =
                if self.rules.has_gravity() { String::new() } else { format!("{label:>margin$} ") };
            format!("{}\n", format!("{label}{cells}").trim_end())
        };
        let hole = if self.rules.listed_lines.is_some() { ' ' } else { '#' };
        let rows = self.rows(position, hole).into_iter().zip((1..=height).rev());
        let rows =
            rows.map(|(row, y)| line(y.to_string(), row.into_iter().map(String::from).collect()));
        Some(rows.chain([line(String::new(), names)]).collect())
    }
}
