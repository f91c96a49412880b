//! Draws a draughts position, with its moves as arrows.

use foregone_core::{Error, words};
use foregone_draughts::{Form, Marks, Piece, Position, Side, Sparse, Square, array};

use crate::Depicted;
use crate::picture::labels::Labels;
use crate::picture::pieces::{Kind, SHADOW};
use crate::picture::values::MARGIN;
use crate::picture::{Canvas, Picture, values};
use crate::report::{Layout, Solution, Value};

const MOST_PIECES: usize = 1_000_000;
/// The widest board that has its squares named and is always drawn whole.
const MOST_NAMED: u32 = 20;
/// The longest side of a board on a page.
const MOST_LENGTH: f64 = 4000.0;

/// The part of the board that is shown. Inside it, a square is one unit wide.
pub(super) struct View {
    corner: Square,
    columns: u32,
    rows: u32,
    /// The width of a square on the page.
    pub(super) scale: f64,
}

impl View {
    /// The whole board, with squares of one size however many they are.
    pub(super) fn whole(game: &Sparse) -> Self {
        let board = game.rules().board;
        let corner = Square { row: 0, column: 0 };
        Self { corner, columns: board.width, rows: board.height, scale: 60.0 }
    }

    /// The whole board, or on a large one the part around some squares, at a size for a page.
    pub(super) fn around(game: &Sparse, squares: impl Iterator<Item = Square> + Clone) -> Self {
        const BORDER: u32 = 2;
        let board = game.rules().board;
        let span = |along: fn(Square) -> u32, length: u32| {
            let places = squares.clone().map(along);
            match places.clone().min().zip(places.max()) {
                Some((least, most)) if board.width.max(board.height) > MOST_NAMED => {
                    least.saturating_sub(BORDER)..length.min(most + BORDER + 1)
                }
                _ => 0..length,
            }
        };
        let (columns, rows) = (span(|it| it.column, board.width), span(|it| it.row, board.height));
        let corner = Square { row: rows.start, column: columns.start };
        let side = columns.len().max(rows.len()) as f64;
        let scale = (600.0 / side).clamp(12.0, 60.0).floor().min(MOST_LENGTH / side);
        Self { corner, columns: columns.len() as u32, rows: rows.len() as u32, scale }
    }

    /// Where a part lies on the page.
    pub(super) fn box_of(&self, part: &Self) -> [f64; 4] {
        let [left, top] = self.on_page(part.corner).map(|centre| centre - self.scale / 2.0);
        [left, top, self.scale * f64::from(part.columns), self.scale * f64::from(part.rows)]
    }

    fn centre(&self, square: Square) -> [f64; 2] {
        [square.column - self.corner.column, square.row - self.corner.row]
            .map(|it| f64::from(it) + 0.5)
    }

    /// Whether squares are so small that a strong pattern would hide the pieces.
    fn is_distant(&self) -> bool {
        self.scale < 16.0
    }

    fn holds(&self, Square { row, column }: Square) -> bool {
        row.wrapping_sub(self.corner.row) < self.rows
            && column.wrapping_sub(self.corner.column) < self.columns
    }

    pub(super) fn on_page(&self, square: Square) -> [f64; 2] {
        self.centre(square).map(|centre| MARGIN + centre * self.scale)
    }

    pub(super) fn size(&self) -> [f64; 2] {
        [self.columns, self.rows].map(|squares| (self.scale * f64::from(squares)).ceil())
    }

    /// The words that say which part this is, unless it is the whole board.
    fn lead(&self, game: &Sparse) -> String {
        let (board, Square { row, column }) = (game.rules().board, self.corner);
        match (self.columns, self.rows) == (board.width, board.height) {
            true => String::new(),
            false => format!("From row {}, column {} of the board. ", row + 1, column + 1),
        }
    }
}

/// The squares of a view, and the kinds of piece that it defines.
pub(super) fn empty_board(
    game: &Sparse,
    position: &Position,
    view: &View,
) -> Result<(Canvas, Vec<Kind>), Error> {
    if position.pieces().iter().filter(|placed| view.holds(placed.0)).count() > MOST_PIECES {
        let cause = format!("a picture holds at most {} pieces", words::grouped(MOST_PIECES));
        return Err(Error::input(cause, "leave the picture out, or use a smaller position"));
    }
    let (mut canvas, kinds) = (Canvas::default(), kinds(game));
    draw_squares(&mut canvas, game, view);
    if game.rules().board.width.max(game.rules().board.height) <= MOST_NAMED {
        name_squares(&mut canvas, game, view);
    }
    // A piece stays visible however far apart the pieces are.
    canvas.define(&kinds, (view.scale * if view.is_distant() { 1.6 } else { 1.0 }).max(4.0));
    Ok((canvas, kinds))
}

/// The board and its pieces, with a view that holds some squares.
fn begin(
    game: &Sparse,
    position: &Position,
    shown: impl Iterator<Item = Square> + Clone,
) -> Result<(Canvas, View), Error> {
    let view = View::around(game, shown);
    let (mut canvas, _) = empty_board(game, position, &view)?;
    for &(square, piece) in position.pieces().iter().filter(|placed| view.holds(placed.0)) {
        let centre = view.on_page(square).map(|it| (100.0 * it).round() / 100.0);
        canvas.place(array::number(game.rules(), piece), centre);
    }
    Ok((canvas, view))
}

fn draw(game: &Sparse, position: &Position, solution: Option<&Solution>) -> Result<Picture, Error> {
    let valued = values::drawn_moves(game, position, solution);
    let routes = valued.iter().flat_map(|it| it.chosen.route().iter().copied());
    let (mut canvas, view) =
        begin(game, position, position.pieces().iter().map(|it| it.0).chain(routes))?;
    values::draw_arrows(&mut canvas, &valued, view.scale, |chosen| {
        chosen.route().iter().map(|&it| view.on_page(it)).collect()
    });
    Ok(values::finish(canvas, view.size(), &view.lead(game), game, position, solution))
}

/// The position with some parts named, and a route traced.
pub fn draw_marked(game: &Sparse, position: &Position, marks: &Marks) -> Result<Picture, Error> {
    let pieces = position.pieces().iter().map(|it| it.0).filter(|_| marks.frame.is_empty());
    let named = marks.labels.iter().map(|label| label.0);
    let (mut canvas, view) = begin(
        game,
        position,
        pieces.chain(named).chain(marks.frame.iter().chain(&marks.route).copied()),
    )?;
    let (colour, scale) = (values::colour(Value::Win), view.scale);
    if let Some(&end) = marks.route.last() {
        let points: Vec<_> = marks
            .route
            .iter()
            .map(|&it| view.on_page(it))
            .map(|[x, y]| format!("{x:.1},{y:.1}"))
            .collect();
        let [x, y] = view.on_page(end);
        canvas.add(format_args!(
            r#"<polyline points="{}" fill="none" stroke="{colour}" stroke-width="{:.2}" stroke-linejoin="round"/><circle cx="{x:.1}" cy="{y:.1}" r="{:.2}" fill="{colour}"/>"#,
            points.join(" "),
            0.14 * scale,
            0.28 * scale,
        ));
    }
    let in_sight = position.pieces().iter().map(|it| it.0).filter(|&it| view.holds(it));
    let mut labels = Labels::new(view.size(), in_sight.map(|it| view.on_page(it)));
    for (square, name) in &marks.labels {
        labels.draw(&mut canvas, view.on_page(*square), name);
    }
    Ok(values::finish(canvas, view.size(), &view.lead(game), game, position, None))
}

fn draw_squares(canvas: &mut Canvas, game: &Sparse, view: &View) {
    let View { columns, rows, scale, .. } = *view;
    let first_dark =
        |row: u32| u32::from(game.rules().board.is_dark(view.corner) == (row % 2 == 1));
    let [light, dark] =
        if view.is_distant() { ["#b79b78", "#af9270"] } else { ["#f0dfc0", "#b98d62"] };
    let all = format!(r#"width="{columns}" height="{rows}""#);
    canvas.add(format_args!(r#"<g transform="translate({MARGIN} {MARGIN}) scale({scale})">"#));
    canvas.add(format_args!(r#"<rect {all} fill="{light}"/>"#));
    if scale >= 1.0 && (scale * f64::from(columns.max(rows))).round() <= MOST_LENGTH {
        // One dashed line for each row is smaller than a shape for each square, and as sharp.
        canvas.add(format_args!(
            r#"<g class="dark" stroke="{dark}" stroke-width="1" stroke-dasharray="1">"#
        ));
        for row in 0..rows {
            canvas.add(format_args!(r#"<path d="M{} {row}.5H{columns}"/>"#, first_dark(row)));
        }
        canvas.add(format_args!("</g>"));
    } else if scale >= 1.0 {
        canvas.add(format_args!(
            r#"<pattern id="squares" width="2" height="2" patternUnits="userSpaceOnUse"><path d="M{} 0h1v1h-1zM{} 1h1v1h-1z" fill="{dark}"/></pattern><rect class="dark" {all} fill="url(#squares)"/>"#,
            first_dark(0),
            first_dark(1),
        ));
    }
    canvas.add(format_args!("</g>"));
}

fn name_squares(canvas: &mut Canvas, game: &Sparse, view: &View) {
    let (rules, scale) = (game.rules(), view.scale);
    let size = (scale / 6.5).round().max(7.0);
    for square in (0..rules.board.squares()).map(|index| rules.board.square(index)) {
        let [x, y] = view.centre(square).map(|centre| MARGIN + (centre - 0.5) * scale);
        canvas.text([x + 2.0, y + size], size, "#3d2a17", &rules.square_name(square));
    }
}

fn kinds(game: &Sparse) -> Vec<Kind> {
    let kind = |piece: Piece| {
        let [face, ring, gold] = match piece.side {
            Side::Black => ["#2b2b31", "#6d6d78", "#e9c45c"],
            Side::White => ["#fdfcf7", "#b5ae9c", "#8a6410"],
        };
        let top = match piece.king {
            true => format!(
                r#"<path d="M-.16 .13L-.2-.1-.085 0 0-.17 .085 0 .2-.1 .16 .13Z" fill="{gold}"/>"#
            ),
            false => {
                format!(r#"<circle r=".16" fill="none" stroke="{ring}" stroke-width=".016"/>"#)
            }
        };
        Kind {
            number: array::number(game.rules(), piece),
            name: format!("{} {}", piece.side.name(), if piece.king { "king" } else { "man" }),
            markup: format!(
                r##"{SHADOW}<circle r=".38" fill="{face}" stroke="#111" stroke-width=".022"/><circle r=".29" fill="none" stroke="{ring}" stroke-width=".02"/>{top}"##
            ),
        }
    };
    [Side::White, Side::Black]
        .into_iter()
        .flat_map(|side| [Piece::man(side), Piece::king(side)])
        .map(kind)
        .collect()
}

impl Depicted for Sparse {
    fn sides(&self, position: &Position) -> [&str; 2] {
        [position.to_move().name(), position.to_move().other().name()]
    }

    fn is_starter_to_move(&self, position: &Position) -> bool {
        position.to_move() == self.rules().first
    }

    fn draw(&self, position: &Position) -> Option<String> {
        foregone_draughts::draw(self.rules(), position)
    }

    fn picture(&self, position: &Position, solution: Option<&Solution>) -> Result<Picture, Error> {
        draw(self, position, solution)
    }

    fn lay_out(&self, position: &Position) -> Result<Layout, Error> {
        super::draughts_scene::lay_out(self, position)
    }
}
