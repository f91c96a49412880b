//! Draws a draughts position, with the best moves as arrows and every move's value beside it.

use foregone_core::{Game, Notation, excerpt};
use foregone_draughts::{Form, Move, Piece, Position, Side, Sparse, Square};

use crate::picture::{Canvas, INK, Picture, text_width};
use crate::report::{Solution, Value};
use crate::{Error, words};

const MOST_PIECES: usize = 1_000_000;
/// The widest board that has its squares named and is always drawn whole.
const MOST_NAMED: u32 = 20;
const MARGIN: f64 = 20.0;
const LINE: f64 = 24.0;
const FONT: f64 = 15.0;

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
    let arrows = solution.map(|solution| best_moves(game, position, solution)).unwrap_or_default();
    let pieces = position.pieces().iter().map(|placed| placed.0);
    let view =
        View::of(game, pieces.chain(arrows.iter().flat_map(|arrow| arrow.route().iter().copied())));
    let scale = view.scale();
    let [width, height] =
        [view.columns, view.rows].map(|squares| (scale * f64::from(squares)).ceil());

    let mut canvas = Canvas::default();
    canvas.add(format_args!(r#"<g transform="translate({MARGIN} {MARGIN}) scale({scale})">"#));
    draw_squares(&mut canvas, game, &view);
    draw_pieces(&mut canvas, position, &view);
    for arrow in &arrows {
        draw_arrow(
            &mut canvas,
            arrow,
            &view,
            solution.map_or(INK, |solution| colour(solution.value)),
        );
    }
    canvas.add(format_args!("</g>"));
    if game.rules().board.width.max(game.rules().board.height) <= MOST_NAMED {
        name_squares(&mut canvas, game, &view);
    }

    let (board, mut turn) =
        (game.rules().board, format!("{} to move.", position.to_move().title()));
    if (view.columns, view.rows) != (board.width, board.height) {
        let Square { row, column } = view.corner;
        turn = format!("From row {}, column {} of the board. {turn}", row + 1, column + 1);
    }
    let caption =
        solution.map_or(turn.clone(), |solution| format!("{turn} {}", solution.sentence()));
    let caption: String = caption.chars().take(120).collect();
    canvas.text([MARGIN, MARGIN + height + 1.25 * LINE], FONT, INK, &caption);
    let list_width = solution.map_or(0.0, |solution| {
        list_moves(&mut canvas, solution, [width + 2.0 * MARGIN, MARGIN], (height / LINE) as usize)
    });
    let page_width = (width + list_width).max(text_width(&caption, FONT)) + 2.0 * MARGIN;
    let title = format!("{caption} {}", excerpt(&game.write_position(position)));
    Ok(canvas.finish([page_width, height + 2.0 * MARGIN + 1.25 * LINE], &title))
}

fn colour(value: Value) -> &'static str {
    match value {
        Value::Win => "#15703a",
        Value::Draw => "#1f5aa6",
        Value::Loss => "#b3261e",
        Value::Unknown => "#666b73",
    }
}

/// The first few of the moves that are as good as any.
fn best_moves(game: &Sparse, position: &Position, solution: &Solution) -> Vec<Move> {
    const MOST_ARROWS: usize = 8;
    let Some(best) = solution.moves.first().filter(|best| best.value != Value::Unknown) else {
        return Vec::new();
    };
    let equals =
        solution.moves.iter().filter(|it| (it.value, it.plies) == (best.value, best.plies));
    let names: Vec<_> = equals.take(MOST_ARROWS).map(|found| &found.name).collect();
    let moves = game.moves(position).unwrap_or_default();
    let named = game.write_moves(&moves).into_iter().zip(moves);
    named.filter(|(name, _)| names.contains(&name)).map(|(_, found)| found).collect()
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

fn draw_arrow(canvas: &mut Canvas, chosen: &Move, view: &View, colour: &str) {
    /// How far along each axis the shaft starts from the centre, and the head is long.
    const GAP: f64 = 0.26;
    let mut points: Vec<_> = chosen.route().iter().map(|&square| view.centre(square)).collect();
    let last = points.len() - 1;
    let towards =
        |from: [f64; 2], to: [f64; 2]| [0, 1].map(|axis| GAP * (to[axis] - from[axis]).signum());
    let ([x, y], [dx, dy]) = (points[last], towards(points[last], points[last - 1]));
    let lead = towards(points[0], points[1]);
    points[0] = [points[0][0] + lead[0], points[0][1] + lead[1]];
    points[last] = [x + dx, y + dy];
    let shaft: Vec<_> = points.iter().map(|[x, y]| format!("{x:.2},{y:.2}")).collect();
    let wing = |turn: f64| format!("{:.2},{:.2}", x + dx + turn * dy, y + dy - turn * dx);
    canvas.add(format_args!(
        r#"<g opacity=".9"><polyline points="{}" fill="none" stroke="{colour}" stroke-width=".13" stroke-linecap="round" stroke-linejoin="round"/><polygon points="{x},{y} {} {}" fill="{colour}"/></g>"#,
        shaft.join(" "),
        wing(0.6),
        wing(-0.6),
    ));
}

/// Lists the moves in at most `lines`, and returns the width taken.
fn list_moves(canvas: &mut Canvas, solution: &Solution, [x, y]: [f64; 2], lines: usize) -> f64 {
    if solution.moves.is_empty() {
        return 0.0;
    }
    let room = lines.max(2) - usize::from(solution.moves.len() > lines.max(2));
    let shown = &solution.moves[..room.min(solution.moves.len())];
    let names: Vec<_> = shown.iter().map(|found| excerpt(&found.name)).collect();
    let name_width = names.iter().map(|name| text_width(name, FONT)).fold(0.0, f64::max) + MARGIN;
    let baseline = |line: usize| y + FONT + LINE * line as f64;
    for (line, (found, name)) in shown.iter().zip(&names).enumerate() {
        canvas.text([x, baseline(line)], FONT, INK, name);
        canvas.text([x + name_width, baseline(line)], FONT, colour(found.value), &found.worth());
    }
    if shown.len() < solution.moves.len() {
        let more = format!("and {} more", words::grouped(solution.moves.len() - shown.len()));
        canvas.text([x, baseline(shown.len())], FONT, colour(Value::Unknown), &more);
    }
    MARGIN + name_width + text_width("loss in 1,000", FONT)
}
