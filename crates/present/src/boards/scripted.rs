//! Draws a game of format 2 from what its file says of its board and its state.

use foregone_core::Error;
use foregone_grid::Cell;
use foregone_language::{Contents, Look, Mark, Named, Position, Scripted};
use rustc_hash::FxHashMap;

use super::cells::{EDGE, FACES, Page, WOOD, disc};
use crate::Depicted;
use crate::picture::pieces::Kind;
use crate::picture::values::{self, MARGIN, Valued};
use crate::picture::{Canvas, INK, Picture, text_width};
use crate::report::{Layout, Route, Solution, Spot, Surface};

/// The colours of the sets that belong to no side.
const SHARED: [&str; 4] = ["#7a6a58", "#4f7f8f", "#8f5f7f", "#6f8f4f"];
const FONT: f64 = 14.0;
const LINE: f64 = 20.0;

/// As in a position's array: each side's marks count from 1, and the second side's are negative.
fn number(at: usize) -> i8 {
    (at as i8 / 2 + 1) * [1, -1][at % 2]
}

/// Each side's sets are drawn ever smaller, as they lie under one another.
fn kinds(game: &Scripted) -> Vec<Kind> {
    let first_set = game.marks().iter().position(|it| it.is_set).unwrap_or(0);
    let has_kinds = game.marks().get(2).is_some_and(|it| !it.is_set);
    let kind = |(at, Mark { letter, name, side, is_set, .. }): (usize, &Mark)| {
        let size = if *is_set { 0.8_f64.powi((at - first_set) as i32 / 2).max(0.5) } else { 1.0 };
        let label = if has_kinds || *is_set { letter.to_ascii_uppercase() } else { *letter };
        let markup = format!(
            r#"<g transform="scale({size:.2})">{}</g>"#,
            disc((*side)?, &label.to_string())
        );
        Some(Kind { number: number(at), name: name.clone(), markup })
    };
    game.marks().iter().enumerate().filter_map(kind).collect()
}

fn draw_hexagons(canvas: &mut Canvas, page: &Page, cells: impl Iterator<Item = Cell>) {
    let radius = page.scale / 3.0_f64.sqrt();
    for [x, y] in cells.map(|it| page.centre(it)) {
        let corner = |at| (f64::from(at) * std::f64::consts::FRAC_PI_3).sin_cos();
        let corners = Vec::from_iter(
            (0..6)
                .map(corner)
                .map(|(dx, dy)| format!("{:.1},{:.1}", x + radius * dx, y + radius * dy)),
        );
        canvas.add(format_args!(
            r#"<polygon points="{}" fill="{WOOD}" stroke="{EDGE}"/>"#,
            corners.join(" ")
        ));
    }
}

fn rectangle(canvas: &mut Canvas, [x, y]: [f64; 2], [width, height]: [f64; 2], fill: &str) {
    let (left, top, round) = (x - width / 2.0, y - height / 2.0, 0.12 * width.min(height));
    canvas.add(format_args!(r#"<rect x="{left:.1}" y="{top:.1}" width="{width:.1}" height="{height:.1}" rx="{round:.1}" fill="{fill}"/>"#));
}

/// A position laid out on its page.
struct Drawing {
    page: Page,
    /// All but the uppermost piece of each square.
    canvas: Canvas,
    squares: Vec<Spot>,
    size: [f64; 2],
}

impl Drawing {
    fn of(game: &Scripted, position: &Position) -> Self {
        let ((board, lines, look), mut canvas) = (game.board(), Canvas::default());
        let page = if look == Look::Hexagons { Page::of_hexagons(board) } else { Page::of(board) };
        match look {
            Look::Squares => page.draw_board(
                &mut canvas,
                board,
                Some(lines).filter(|it| !it.is_empty()),
                &|_| false,
            ),
            Look::Hexagons => draw_hexagons(&mut canvas, &page, board.cells()),
            Look::Lattice => {
                rectangle(&mut canvas, page.size.map(|it| MARGIN + it / 2.0), page.size, WOOD)
            }
        }
        page.name_edges(&mut canvas, board, false);
        canvas.define(&kinds(game), page.scale);
        let mut drawing = Self { size: page.size, page, canvas, squares: Vec::new() };
        board
            .in_reading_order()
            .for_each(|cell| drawing.add_square(game, cell, &game.contents(position, cell)));
        let [width, height] = board.size.filter(|_| look == Look::Lattice).unwrap_or_default();
        for dot in (0..width).step_by(2).flat_map(|x| (0..height).step_by(2).map(move |y| [x, y])) {
            let [x, y] = drawing.page.point(dot.map(|it| it as f64));
            drawing.canvas.add(format_args!(
                r#"<circle cx="{x:.1}" cy="{y:.1}" r="{:.1}" fill="{}"/>"#,
                0.2 * drawing.page.scale,
                FACES[0][0]
            ));
        }
        drawing.add_counters(&game.counters(position, false));
        drawing
    }

    fn add_square(&mut self, game: &Scripted, cell: Cell, Contents { marks, numbers }: &Contents) {
        let (Self { page, canvas, .. }, (board, _, look), all) =
            (&mut *self, game.board(), game.marks());
        let (at @ [x, y], scale, [column, row]) =
            (page.centre(cell), page.scale, board.place(cell));
        let (owned, shared): (Vec<usize>, Vec<_>) =
            marks.iter().partition(|&&it| all[it].side.is_some());
        let bar = [column, row].map(|it| scale * if it % 2 == 1 { 2.0 } else { 0.2 });
        let is_line = look == Look::Lattice && (column + row) % 2 == 1;
        match shared.first() {
            Some(&mark) => {
                let fill = SHARED
                    [all[..mark].iter().filter(|it| it.side.is_none()).count() % SHARED.len()];
                rectangle(canvas, at, if is_line { bar } else { [0.86 * scale; 2] }, fill);
                if owned.is_empty() && !is_line && all[mark].letter.is_alphabetic() {
                    canvas.centred(
                        [x, y + 0.14 * scale],
                        0.4 * scale,
                        "#fff",
                        &all[mark].letter.to_string(),
                    );
                }
            }
            None if is_line => rectangle(canvas, at, bar.map(|it| it / 2.0), "#e2cda4"),
            None => {}
        }
        let covered = String::from_iter(
            [&owned[..], &shared].concat().iter().skip(1).map(|&it| all[it].letter),
        );
        let numbers = Vec::from_iter(numbers.iter().map(u32::to_string)).join(" ");
        let small = (0.17 * scale).round().max(7.0);
        if !covered.is_empty() {
            canvas.text([x - 0.48 * scale, y + 0.47 * scale], small, INK, &covered);
        }
        match (numbers.len(), marks.is_empty()) {
            (0, _) => {}
            (_, true) => {
                canvas.centred([x, y + 0.14 * scale], (0.4 * scale).round(), INK, &numbers)
            }
            (_, false) => canvas.text([x - 0.48 * scale, y - 0.34 * scale], small, INK, &numbers),
        }
        self.squares.push(Spot {
            name: board.name(cell).to_owned(),
            at,
            piece: owned.first().map_or(0, |&it| number(it)),
        });
    }

    /// Writes them under the board, a pair to a line.
    fn add_counters(&mut self, counters: &[String]) {
        for line in
            counters.chunks(2).map(|pair| pair.join("    ").replace('.', " ").replace('=', ": "))
        {
            self.size = [self.size[0].max(text_width(&line, FONT)), self.size[1] + LINE];
            self.canvas.text([MARGIN, MARGIN + self.size[1]], FONT, INK, &line);
        }
    }
}

impl Depicted for Scripted {
    fn sides(&self, position: &Position) -> [&str; 2] {
        [position.mover(), 1 - position.mover()].map(|side| self.side_names()[side].as_str())
    }

    fn is_starter_to_move(&self, position: &Position) -> bool {
        position.mover() == 0
    }

    fn draw(&self, position: &Position) -> Option<String> {
        Self::draw(self, position)
    }

    fn picture(&self, position: &Position, solution: Option<&Solution>) -> Result<Picture, Error> {
        let Drawing { page, mut canvas, squares, size } = Drawing::of(self, position);
        squares.iter().filter(|it| it.piece != 0).for_each(|it| canvas.place(it.piece, it.at));
        let named =
            FxHashMap::from_iter(self.named(position)?.into_iter().map(|it| (it.name, it.squares)));
        let squares = |it: &Valued<_>| named.get(&it.value.name).map_or(&[][..], Vec::as_slice);
        // A turn of several moves is shown by its first.
        let is_single = |it: &Valued<_>| squares(it).len() == 1 || it.value.name.contains('+');
        let mut taken = Vec::new();
        for valued in
            values::known_moves(self, position, solution).iter().filter(|it| is_single(it))
        {
            if let Some(&cell) = squares(valued).first().filter(|it| !taken.contains(*it)) {
                let [x, y] = page.centre(cell);
                let is_bare = matches!(self.contents(position, cell), Contents { marks, numbers } if marks.is_empty() && numbers.is_empty());
                let (drop, scale) = if is_bare {
                    (0.0, page.scale)
                } else {
                    (0.33 * page.scale, 0.65 * page.scale)
                };
                values::draw_badge(&mut canvas, [x, y + drop], scale, valued);
                taken.push(cell);
            }
        }
        let arrows =
            values::drawn_moves(self, position, solution).into_iter().filter(|it| !is_single(it));
        let arrows = Vec::from_iter(arrows.map(|it| Valued {
            chosen: squares(&it),
            value: it.value,
            is_best: it.is_best,
        }));
        values::draw_arrows(&mut canvas, &arrows, page.scale, |cells| {
            cells.iter().map(|&it| page.centre(it)).collect()
        });
        Ok(values::finish(canvas, size, "", self, position, solution))
    }

    fn lay_out(&self, position: &Position) -> Result<Layout, Error> {
        let Drawing { page, canvas, squares, size } = Drawing::of(self, position);
        let [width, height] = size.map(|side| side + 2.0 * MARGIN);
        let mut layout = Layout::new(Surface::Board, canvas, [0.0, 0.0, width, height], page.scale);
        let places = FxHashMap::from_iter(self.board().0.in_reading_order().zip(0..));
        let route = |Named { name, squares, .. }| Route {
            name,
            squares: squares.iter().map(|it| places[it]).collect(),
            taken: Vec::new(),
        };
        layout.routes = self.routes(position)?.into_iter().map(route).collect();
        (layout.squares, layout.is_whole, layout.pieces) =
            (squares, self.has_only_pieces(), kinds(self));
        Ok(layout)
    }
}
