//! Draws a draughts position, with its moves as arrows.

use foregone_draughts::{Form, Piece, Position, Side, Sparse, Square};
use foregone_reduction::Marks;

use crate::picture::labels::Labels;
use crate::picture::values::{self, MARGIN};
use crate::picture::{Canvas, Picture};
use crate::report::{Solution, Value};
use crate::{Error, words};

const MOST_PIECES: usize = 1_000_000;
/// The widest board that has its squares named and is always drawn whole.
const MOST_NAMED: u32 = 20;

/// The part of the board that is shown. Inside it, a square is one unit wide.
struct View {
    corner: Square,
    columns: u32,
    rows: u32,
}

impl View {
    /// The whole board, or on a large one the part around its pieces and arrows.
    fn of(game: &Sparse, squares: impl Iterator<Item = Square> + Clone) -> Self {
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
        Self { corner, columns: columns.len() as u32, rows: rows.len() as u32 }
    }

    fn centre(&self, square: Square) -> [f64; 2] {
        [square.column - self.corner.column, square.row - self.corner.row]
            .map(|it| f64::from(it) + 0.5)
    }

    /// Whether squares are so small that a strong pattern would hide the pieces.
    fn is_distant(&self) -> bool {
        self.scale() < 16.0
    }

    fn holds(&self, Square { row, column }: Square) -> bool {
        row.wrapping_sub(self.corner.row) < self.rows
            && column.wrapping_sub(self.corner.column) < self.columns
    }

    fn on_page(&self, square: Square) -> [f64; 2] {
        self.centre(square).map(|centre| MARGIN + centre * self.scale())
    }

    fn size(&self) -> [f64; 2] {
        [self.columns, self.rows].map(|squares| (self.scale() * f64::from(squares)).ceil())
    }

    /// The words that say which part this is, unless it is the whole board.
    fn lead(&self, game: &Sparse) -> String {
        let (board, Square { row, column }) = (game.rules().board, self.corner);
        match (self.columns, self.rows) == (board.width, board.height) {
            true => String::new(),
            false => format!("From row {}, column {} of the board. ", row + 1, column + 1),
        }
    }

    /// The width of a square on the page.
    fn scale(&self) -> f64 {
        let side = f64::from(self.columns.max(self.rows));
        (600.0 / side).clamp(12.0, 60.0).floor().min(4000.0 / side)
    }
}

/// The board and its pieces, with a view that holds some squares.
fn begin(
    game: &Sparse,
    position: &Position,
    shown: impl Iterator<Item = Square> + Clone,
) -> Result<(Canvas, View), Error> {
    let view = View::of(game, shown);
    if position.pieces().iter().filter(|placed| view.holds(placed.0)).count() > MOST_PIECES {
        let cause = format!("a picture holds at most {} pieces", words::grouped(MOST_PIECES));
        return Err(Error::input(cause, "leave the picture out"));
    }
    let (mut canvas, scale) = (Canvas::default(), view.scale());
    canvas.add(format_args!(r#"<g transform="translate({MARGIN} {MARGIN}) scale({scale})">"#));
    draw_squares(&mut canvas, game, &view);
    draw_pieces(&mut canvas, position, &view);
    canvas.add(format_args!("</g>"));
    if game.rules().board.width.max(game.rules().board.height) <= MOST_NAMED {
        name_squares(&mut canvas, game, &view);
    }
    Ok((canvas, view))
}

pub(super) fn draw(
    game: &Sparse,
    position: &Position,
    solution: Option<&Solution>,
) -> Result<Picture, Error> {
    let valued = values::drawn_moves(game, position, solution);
    let routes = valued.iter().flat_map(|it| it.chosen.route().iter().copied());
    let (mut canvas, view) =
        begin(game, position, position.pieces().iter().map(|it| it.0).chain(routes))?;
    values::draw_arrows(&mut canvas, &valued, view.scale(), |chosen| {
        chosen.route().iter().map(|&it| view.on_page(it)).collect()
    });
    Ok(values::finish(canvas, view.size(), &view.lead(game), game, position, solution))
}

/// The position with some parts named, and a route traced.
pub(crate) fn draw_marked(
    game: &Sparse,
    position: &Position,
    marks: &Marks,
) -> Result<Picture, Error> {
    let pieces = position.pieces().iter().map(|it| it.0).filter(|_| marks.frame.is_empty());
    let named = marks.labels.iter().map(|label| label.0);
    let (mut canvas, view) = begin(
        game,
        position,
        pieces.chain(named).chain(marks.frame.iter().chain(&marks.route).copied()),
    )?;
    let (colour, scale) = (values::colour(Value::Win), view.scale());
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
    let View { columns, rows, .. } = *view;
    let starts_dark = game.rules().board.is_dark(view.corner);
    // One dashed line for each row is smaller than a shape for each square, and as sharp.
    let [light, dark] =
        if view.is_distant() { ["#b79b78", "#af9270"] } else { ["#f0dfc0", "#b98d62"] };
    canvas.add(format_args!(r#"<rect width="{columns}" height="{rows}" fill="{light}"/>"#));
    if view.scale() >= 1.0 {
        canvas.add(format_args!(r#"<g stroke="{dark}" stroke-width="1" stroke-dasharray="1">"#));
        for row in 0..rows {
            let first = u32::from(starts_dark == (row % 2 == 1));
            canvas.add(format_args!(r#"<path d="M{first} {row}.5H{columns}"/>"#));
        }
        canvas.add(format_args!("</g>"));
    }
}

fn name_squares(canvas: &mut Canvas, game: &Sparse, view: &View) {
    let (rules, scale) = (game.rules(), view.scale());
    let size = (scale / 5.5).round().max(7.0);
    for square in (0..rules.board.squares()).map(|index| rules.board.square(index)) {
        let [x, y] = view.centre(square).map(|centre| MARGIN + (centre - 0.5) * scale);
        canvas.text([x + 2.0, y + size], size, "#3d2a17", &rules.square_name(square));
    }
}

fn draw_pieces(canvas: &mut Canvas, position: &Position, view: &View) {
    let name =
        |piece: Piece| format!("{}-{}", piece.side.name(), if piece.king { "king" } else { "man" });
    // A piece stays visible however far apart the pieces are.
    let size = (4.0 / view.scale()).max(if view.is_distant() { 1.6 } else { 1.0 });
    canvas.add(format_args!("<defs>"));
    for (side, face, mark) in
        [(Side::Black, "#26262b", "#e9c45c"), (Side::White, "#fdfcf7", "#8a6410")]
    {
        let disc =
            format!(r##"<circle r=".36" fill="{face}" stroke="#111" stroke-width=".025"/>"##);
        let ring = r##"<circle r=".24" fill="none" stroke="#888" stroke-width=".02"/>"##;
        let crown = format!(
            r#"<path d="M-.19 .15L-.23-.12-.1 0 0-.19 .1 0 .23-.12 .19 .15Z" fill="{mark}"/>"#
        );
        for (piece, top) in [(Piece::man(side), ring), (Piece::king(side), &crown)] {
            let name = name(piece);
            canvas.add(format_args!(r#"<g id="{name}" transform="scale({size})">{disc}{top}</g>"#));
        }
    }
    canvas.add(format_args!("</defs>"));
    for &(square, piece) in position.pieces().iter().filter(|placed| view.holds(placed.0)) {
        let ([x, y], name) = (view.centre(square), name(piece));
        canvas.add(format_args!(r##"<use href="#{name}" x="{x}" y="{y}"/>"##));
    }
}
