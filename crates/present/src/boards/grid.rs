//! Draws a board of squares or points, with each move's value where it lands.

use foregone_core::{Error, Game, Notation};
use foregone_grid::{Cell, Plain, Position};

use super::cells::{Page, disc};
use crate::Depicted;
use crate::picture::pieces::Kind;
use crate::picture::values::MARGIN;
use crate::picture::{Canvas, Picture, values};
use crate::report::{Layout, Route, Solution, Spot, Surface};

/// The board without its pieces, and each square in reading order.
fn empty_board(game: &Plain, position: &Position, page: &Page) -> (Canvas, Vec<Spot>) {
    let (rules, board, mut canvas) = (game.rules(), &game.rules().board, Canvas::default());
    let is_goal = |cell: Cell| (0..2).any(|side| rules.side(side).2.contains(&cell));
    page.draw_board(&mut canvas, board, rules.listed_lines.as_deref(), &is_goal);
    page.name_edges(&mut canvas, board, rules.has_gravity());
    for [x, y] in game.made_lines(position).into_iter().map(|cell| page.centre(cell)) {
        canvas.add(format_args!(
            r##"<circle class="made" cx="{x:.1}" cy="{y:.1}" r="{:.1}" fill="#e08a00"/>"##,
            0.47 * page.scale
        ));
    }
    canvas.define(&kinds(game), page.scale);
    let spot =
        |(cell, piece)| Spot { name: board.name(cell).to_owned(), at: page.centre(cell), piece };
    (canvas, board.in_reading_order().zip(game.numbers(position)).map(spot).collect())
}

fn lay_out(game: &Plain, position: &Position) -> Result<Layout, Error> {
    let (rules, page) = (game.rules(), Page::of(&game.rules().board));
    let (canvas, squares) = empty_board(game, position, &page);
    let surface = if rules.has_gravity() { Surface::Columns } else { Surface::Board };
    let [width, height] = page.size.map(|side| side + 2.0 * MARGIN);
    let mut layout = Layout::new(surface, canvas, [0.0, 0.0, width, height], page.scale);
    let mut places = vec![0; squares.len()];
    for (place, cell) in rules.board.in_reading_order().enumerate() {
        places[usize::from(cell)] = place;
    }
    let moves = game.moves(position)?;
    for (name, found) in game.write_moves(position, &moves).into_iter().zip(moves) {
        let cells = found.from.into_iter().chain([found.to]);
        let squares = cells.map(|cell| places[usize::from(cell)]).collect();
        layout.routes.push(Route { name, squares, taken: Vec::new() });
    }
    (layout.squares, layout.is_whole, layout.pieces) = (squares, true, kinds(game));
    Ok(layout)
}

fn draw(game: &Plain, position: &Position, solution: Option<&Solution>) -> Picture {
    let page = Page::of(&game.rules().board);
    let (mut canvas, squares) = empty_board(game, position, &page);
    squares.iter().filter(|it| it.piece != 0).for_each(|it| canvas.place(it.piece, it.at));
    let known = values::known_moves(game, position, solution);
    if known.iter().all(|valued| valued.chosen.from.is_none()) {
        for valued in &known {
            values::draw_badge(&mut canvas, page.centre(valued.chosen.to), page.scale, valued);
        }
    } else {
        let moves = values::drawn_moves(game, position, solution);
        values::draw_arrows(&mut canvas, &moves, page.scale, |chosen| {
            chosen.from.into_iter().chain([chosen.to]).map(|cell| page.centre(cell)).collect()
        });
    }
    values::finish(canvas, page.size, "", game, position, solution)
}

/// Where pieces vanish, 1 is the next to go.
fn kinds(game: &Plain) -> Vec<Kind> {
    let kind = |(number, side, age): (i8, usize, Option<usize>)| {
        let (name, mark, _) = game.rules().side(side);
        let age = age.map(|age| age.to_string()).unwrap_or_default();
        let markup = disc(side, &format!("{mark}{age}"));
        Kind { number, name: format!("{name} {age}").trim_end().to_owned(), markup }
    };
    game.piece_numbers().into_iter().map(kind).collect()
}

impl Depicted for Plain {
    fn sides(&self, position: &Position) -> [&str; 2] {
        [position.mover(), 1 - position.mover()].map(|side| self.rules().side(side).0)
    }

    fn is_starter_to_move(&self, position: &Position) -> bool {
        position.mover() == self.start().mover()
    }

    fn draw(&self, position: &Position) -> Option<String> {
        Self::draw(self, position)
    }

    fn picture(&self, position: &Position, solution: Option<&Solution>) -> Result<Picture, Error> {
        Ok(draw(self, position, solution))
    }

    fn lay_out(&self, position: &Position) -> Result<Layout, Error> {
        lay_out(self, position)
    }
}
