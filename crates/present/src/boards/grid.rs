//! Draws a board of squares or points, with each move's value where it lands.

use foregone_core::{Error, Game, Notation};
use foregone_grid::{Cell, Plain, Position};

use crate::Depicted;
use crate::picture::pieces::{Kind, SHADOW};
use crate::picture::values::MARGIN;
use crate::picture::{Canvas, Escaped, FAINT, INK, Picture, values};
use crate::report::{Layout, Route, Solution, Spot, Surface};

/// The face of each side's pieces, and the ink on it.
const FACES: [[&str; 2]; 2] = [["#2b2b31", "#fff"], ["#fdfcf7", INK]];

/// Where the cells lie on the page.
struct Page {
    /// The width of a square.
    scale: f64,
    size: [f64; 2],
    centres: Vec<[f64; 2]>,
}

impl Page {
    fn of(game: &Plain) -> Self {
        let board = &game.rules().board;
        let places = &board.places;
        let gaps = places
            .iter()
            .enumerate()
            .flat_map(|(at, a)| places[..at].iter().map(|b| (a[0] - b[0]).hypot(a[1] - b[1])));
        let unit =
            gaps.reduce(f64::min).filter(|_| board.size.is_none()).map_or(1.0, |least| least / 1.4);
        let along = |axis: usize| places.iter().map(move |place| place[axis] / unit);
        let [least, most] = match board.size {
            Some(size) => [[0.0; 2], size.map(|side| side as f64 - 1.0)],
            None => [f64::min, f64::max]
                .map(|end| [0, 1].map(|axis| along(axis).reduce(end).unwrap_or(0.0))),
        };
        let squares = [0, 1].map(|axis| most[axis] - least[axis] + 1.0);
        let side = squares[0].max(squares[1]);
        let scale = (600.0 / side).clamp(20.0, 80.0).floor().min(4000.0 / side);
        let centre = |&[x, y]: &[f64; 2]| {
            [x / unit - least[0], most[1] - y / unit].map(|it| MARGIN + (it + 0.5) * scale)
        };
        Self {
            scale,
            size: squares.map(|it| (it * scale).ceil()),
            centres: places.iter().map(centre).collect(),
        }
    }

    fn centre(&self, cell: Cell) -> [f64; 2] {
        self.centres[usize::from(cell)]
    }
}

/// The board without its pieces, and each square in reading order.
fn empty_board(game: &Plain, position: &Position, page: &Page) -> (Canvas, Vec<Spot>) {
    let (board, mut canvas) = (&game.rules().board, Canvas::default());
    draw_board(&mut canvas, game, page);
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
    let (rules, page) = (game.rules(), Page::of(game));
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
    let page = Page::of(game);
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

fn draw_board(canvas: &mut Canvas, game: &Plain, page: &Page) {
    let (rules, scale) = (game.rules(), page.scale);
    let is_goal = |cell: Cell| (0..2).any(|side| rules.side(side).2.contains(&cell));
    let has_squares = rules.listed_lines.is_none() && rules.board.size.is_some();
    for line in rules.listed_lines.iter().flatten() {
        let points: Vec<_> = line
            .iter()
            .map(|&cell| page.centre(cell))
            .map(|[x, y]| format!("{x:.1},{y:.1}"))
            .collect();
        canvas.add(format_args!(
            r##"<polyline points="{}" fill="none" stroke="#b98d62" stroke-width="3"/>"##,
            points.join(" ")
        ));
    }
    for cell in rules.board.cells() {
        let ([x, y], fill) = (page.centre(cell), if is_goal(cell) { "#dcc08f" } else { "#f0dfc0" });
        let paint = format!(r##"fill="{fill}" stroke="#b98d62""##);
        match has_squares {
            true => canvas.add(format_args!(
                r#"<rect x="{:.1}" y="{:.1}" width="{scale:.1}" height="{scale:.1}" {paint}/>"#,
                x - scale / 2.0,
                y - scale / 2.0
            )),
            false => canvas.add(format_args!(
                r#"<circle cx="{x:.1}" cy="{y:.1}" r="{:.1}" {paint}/>"#,
                0.16 * scale
            )),
        }
        if rules.board.size.is_none() {
            canvas.centred([x, y - 0.44 * scale], 12.0, FAINT, rules.board.name(cell));
        }
    }
    let Some([_, height]) = rules.board.size else { return };
    let (size, middle) = ((0.5 * scale).min(12.0), |at: usize| MARGIN + (at as f64 + 0.5) * scale);
    for (x, name) in game.column_names().iter().enumerate() {
        canvas.centred([middle(x), MARGIN - 7.0], size, FAINT, name);
    }
    for row in (0..height).filter(|_| !rules.has_gravity()) {
        canvas.centred(
            [MARGIN / 2.0, middle(row) + 0.36 * size],
            size,
            FAINT,
            &(height - row).to_string(),
        );
    }
}

/// Where pieces vanish, 1 is the next to go.
fn kinds(game: &Plain) -> Vec<Kind> {
    let kind = |(number, side, age): (i8, usize, Option<usize>)| {
        let ((name, mark, _), [face, ink]) = (game.rules().side(side), FACES[side]);
        let age = age.map(|age| age.to_string()).unwrap_or_default();
        // Browsers space very small text badly, so it is drawn large and scaled down.
        let markup = format!(
            r##"{SHADOW}<circle r=".38" fill="{face}" stroke="#111" stroke-width=".022"/><text y="12" transform="scale(.01)" font-size="34" fill="{ink}" text-anchor="middle">{}</text>"##,
            Escaped(&format!("{mark}{age}"))
        );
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
