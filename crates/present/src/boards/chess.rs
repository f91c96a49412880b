//! Draws a chess position, with its moves as arrows.

use foregone_chess::array::{in_reading_order, number};
use foregone_chess::{Chess, Color, File, Man, Piece, Position, Rank, Square};
use foregone_core::{Error, Game, Notation};

use crate::Depicted;
use crate::picture::pieces::Kind;
use crate::picture::values::MARGIN;
use crate::picture::{Canvas, Picture, values};
use crate::report::{Layout, Route, Solution, Spot, Surface};

const SCALE: f64 = 60.0;
const SIDE: f64 = 8.0 * SCALE;

/// The shapes are drawn around the middle of a square that is 100 wide.
const FOOT: &str = "M-26 38H26V32Q26 27 21 27H-21Q-26 27-26 32Z";

/// A piece's outline, the centres and radii of the balls on it, and the lines inside it.
fn shape(piece: Piece) -> (&'static str, &'static [[i32; 3]], &'static str) {
    match piece {
        Piece::Pawn => ("M-6-8H6L14-2V3H7Q8 18 18 27H-18Q-8 18-7 3H-14V-2Z", &[[0, -17, 11]], ""),
        Piece::Knight => (
            "M-19 27C-19 15-8 10-3-2Q-9 1-15 3L-21 9Q-25 12-28 8L-32 4Q-34 0-31-4L-18-23-17-36-8-28-2-37 2-28C22-25 28-2 22 27Z",
            &[],
            "M-16-13l2-2M-27 2h.1M7-20Q18-10 16 19",
        ),
        Piece::Bishop => (
            "M0-30C13-20 19-10 17-1Q16 7 10 12L12 18 19 27H-19L-12 18-10 12Q-16 7-17-1C-19-10-13-20 0-30Z",
            &[[0, -34, 5]],
            "M0-15V1M-7-7H7M-8 13H8",
        ),
        Piece::Rook => (
            "M-22-32H-12V-24H-5V-32H5V-24H12V-32H22V-16L15-10V17L21 27H-21L-15 17V-10L-22-16Z",
            &[],
            "M-13-11H13M-13 17H13",
        ),
        Piece::Queen => (
            "M-19 27L-22 14-32-18-17 3-17-27-6 0 0-31 6 0 17-27 17 3 32-18 22 14 19 27Z",
            &[[-33, -20, 5], [-17, -29, 5], [0, -33, 5], [17, -29, 5], [33, -20, 5]],
            "M-19 15H19",
        ),
        Piece::King => (
            "M-19 27L-21 14C-38-1-34-18-19-18Q-12-18-8-12Q-9-20-3-22V-29H-9V-35H-3V-41H3V-35H9V-29H3V-22Q9-20 8-12Q12-18 19-18C34-18 38-1 21 14L19 27Z",
            &[],
            "M-19 15H19M-7-10L0 10 7-10",
        ),
    }
}

fn kinds() -> Vec<Kind> {
    let kind = |man: Man| {
        let [face, detail] =
            if man.color == Color::White { ["#fdfcf7", "#111"] } else { ["#2b2b31", "#d8d5cc"] };
        let (outline, balls, lines) = shape(man.piece);
        let balls: String = balls
            .iter()
            .map(|[x, y, r]| format!(r#"<circle cx="{x}" cy="{y}" r="{r}"/>"#))
            .collect();
        let markup = format!(
            r##"<g transform="scale(.01)" fill="{face}" stroke="#111" stroke-width="3" stroke-linejoin="round" stroke-linecap="round"><path d="{outline}"/><path d="{FOOT}"/>{balls}<path d="{lines}M-17 27H17" fill="none" stroke="{detail}" stroke-width="2.6"/></g>"##
        );
        Kind { number: number(man), name: man.name(), markup }
    };
    let of_side =
        |color: Color| Piece::ALL.into_iter().rev().map(move |piece| Man { piece, color });
    Color::ALL.into_iter().flat_map(of_side).map(kind).collect()
}

fn centre(square: Square) -> [f64; 2] {
    [square.file() as usize, 7 - square.rank() as usize]
        .map(|it| MARGIN + (it as f64 + 0.5) * SCALE)
}

/// The board without its men, and each square in reading order.
fn empty_board(position: &Position) -> (Canvas, Vec<Spot>) {
    let mut canvas = Canvas::default();
    let dark = Square::ALL
        .into_iter()
        .filter(|it| (it.file() as usize + it.rank() as usize).is_multiple_of(2));
    let corners = dark.map(|square| centre(square).map(|it| it - SCALE / 2.0));
    canvas.add(format_args!(
        r##"<rect x="{MARGIN}" y="{MARGIN}" width="{SIDE}" height="{SIDE}" fill="#f0dfc0"/><path d="{}" fill="#b98d62"/>"##,
        corners.map(|[x, y]| format!("M{x} {y}h{SCALE}v{SCALE}h-{SCALE}z")).collect::<String>()
    ));
    for (file, rank) in File::ALL.into_iter().zip(Rank::ALL) {
        let ([x, bottom], [left, y]) =
            (centre(Square::new(file, Rank::First)), centre(Square::new(File::A, rank)));
        canvas.text([x + 22.0, bottom + 27.0], 9.0, "#3d2a17", &file.to_string());
        canvas.text([left - 28.0, y - 20.0], 9.0, "#3d2a17", &rank.to_string());
    }
    if let Some([x, y]) = position.checked_king().map(centre) {
        canvas.add(format_args!(
            r##"<circle class="made" cx="{x}" cy="{y}" r="29" fill="#e0442e" opacity=".6"/>"##
        ));
    }
    canvas.define(&kinds(), SCALE);
    let spot = |square: Square| Spot {
        name: square.to_string(),
        at: centre(square),
        piece: position.man_on(square).map_or(0, number),
    };
    (canvas, in_reading_order().map(spot).into())
}

fn lay_out(position: &Position) -> Layout {
    let ((canvas, squares), moves) =
        (empty_board(position), Chess::PLAIN.moves(position).unwrap_or_default());
    let mut layout = Layout::new(Surface::Board, canvas, [MARGIN, MARGIN, SIDE, SIDE], SCALE);
    for (name, found) in Chess::PLAIN.write_moves(position, &moves).into_iter().zip(moves) {
        let squares =
            [found.from, position.landing(found)].map(|it| it.flip_rank() as usize).into();
        layout.routes.push(Route { name, squares, taken: Vec::new() });
    }
    (layout.squares, layout.is_whole, layout.pieces) = (squares, true, kinds());
    layout
}

fn draw(position: &Position, solution: Option<&Solution>) -> Picture {
    let (mut canvas, squares) = empty_board(position);
    squares.iter().filter(|it| it.piece != 0).for_each(|it| canvas.place(it.piece, it.at));
    values::draw_arrows(
        &mut canvas,
        &values::drawn_moves(&Chess::PLAIN, position, solution),
        SCALE,
        |&chosen| vec![centre(chosen.from), centre(position.landing(chosen))],
    );
    values::finish(canvas, [SIDE; 2], "", &Chess::PLAIN, position, solution)
}

impl Depicted for Chess {
    fn sides(&self, position: &Position) -> [&str; 2] {
        [position.to_move(), !position.to_move()].map(|color| Self::SIDES[color as usize])
    }

    fn is_starter_to_move(&self, position: &Position) -> bool {
        position.to_move() == Color::White
    }

    fn exported(&self, position: &Position) -> String {
        format!(
            "{} {} 1",
            foregone_core::Notation::write_position(&Self::PLAIN, position),
            position.quiet_plies()
        )
    }

    fn draw(&self, position: &Position) -> Option<String> {
        Some(position.draw())
    }

    fn picture(&self, position: &Position, solution: Option<&Solution>) -> Result<Picture, Error> {
        Ok(draw(position, solution))
    }

    fn lay_out(&self, position: &Position) -> Result<Layout, Error> {
        Ok(lay_out(position))
    }
}
