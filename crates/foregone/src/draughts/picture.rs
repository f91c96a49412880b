//! Draws a draughts position, with its moves as arrows.

use foregone_draughts::{Form, Piece, Position, Side, Sparse, Square};

use crate::picture::values::{self, MARGIN};
use crate::picture::{Canvas, Picture};
use crate::report::Solution;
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

    /// The width of a square on the page.
    fn scale(&self) -> f64 {
        let side = f64::from(self.columns.max(self.rows));
        (600.0 / side).clamp(12.0, 60.0).floor().min(4000.0 / side)
    }
}

pub(super) fn draw(
    game: &Sparse,
    position: &Position,
    solution: Option<&Solution>,
) -> Result<Picture, Error> {
    if position.pieces().len() > MOST_PIECES {
        let cause = format!("a picture holds at most {} pieces", words::grouped(MOST_PIECES));
        return Err(Error::input(cause, "leave the picture out"));
    }
    let valued = values::drawn_moves(game, position, solution);
    let pieces = position.pieces().iter().map(|placed| placed.0);
    let view = View::of(
        game,
        pieces.chain(valued.iter().flat_map(|it| it.chosen.route().iter().copied())),
    );
    let scale = view.scale();
    let [width, height] =
        [view.columns, view.rows].map(|squares| (scale * f64::from(squares)).ceil());

    let mut canvas = Canvas::default();
    canvas.add(format_args!(r#"<g transform="translate({MARGIN} {MARGIN}) scale({scale})">"#));
    draw_squares(&mut canvas, game, &view);
    draw_pieces(&mut canvas, position, &view);
    canvas.add(format_args!("</g>"));
    if game.rules().board.width.max(game.rules().board.height) <= MOST_NAMED {
        name_squares(&mut canvas, game, &view);
    }

    let point = |&square: &Square| view.centre(square).map(|centre| MARGIN + centre * scale);
    values::draw_arrows(&mut canvas, &valued, scale, |chosen| {
        chosen.route().iter().map(point).collect()
    });

    let (board, Square { row, column }) = (game.rules().board, view.corner);
    let lead = match (view.columns, view.rows) == (board.width, board.height) {
        true => String::new(),
        false => format!("From row {}, column {} of the board. ", row + 1, column + 1),
    };
    Ok(values::finish(canvas, [width, height], &lead, game, position, solution))
}

fn draw_squares(canvas: &mut Canvas, game: &Sparse, view: &View) {
    let View { columns, rows, .. } = *view;
    let starts_dark = game.rules().board.is_dark(view.corner);
    // One dashed line for each row is smaller than a shape for each square, and as sharp.
    canvas.add(format_args!(r##"<rect width="{columns}" height="{rows}" fill="#f0dfc0"/>"##));
    if view.scale() >= 1.0 {
        canvas.add(format_args!(r##"<g stroke="#b98d62" stroke-width="1" stroke-dasharray="1">"##));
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
    let size = (4.0 / view.scale()).max(1.0);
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
    for &(square, piece) in position.pieces() {
        let ([x, y], name) = (view.centre(square), name(piece));
        canvas.add(format_args!(r##"<use href="#{name}" x="{x}" y="{y}"/>"##));
    }
}
