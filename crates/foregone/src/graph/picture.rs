//! Draws the vertices near the token, in columns by their distance from it.

use foregone_core::excerpt;
use foregone_graph::{Digraph, Vertex};
use rustc_hash::FxHashMap;

use crate::family::Family;
use crate::picture::values::{self, MARGIN};
use crate::picture::{Canvas, FAINT, INK, Picture, text_width};
use crate::report::Solution;

const MOST_COLUMNS: usize = 8;
const MOST_ROWS: usize = 12;
const ROW: f64 = 64.0;
const FONT: f64 = 14.0;

/// The vertices at each distance, as far as they fit, and whether that is all that can be reached.
fn columns(graph: &Digraph, root: Vertex) -> (Vec<Vec<Vertex>>, bool) {
    let (mut columns, mut is_whole) = (vec![vec![root]], true);
    loop {
        let mut next = Vec::new();
        for &head in columns[columns.len() - 1].iter().flat_map(|&tail| graph.heads(tail)) {
            if !next.contains(&head) && !columns.iter().any(|column| column.contains(&head)) {
                let fits = next.len() < MOST_ROWS && columns.len() < MOST_COLUMNS;
                next.extend(fits.then_some(head));
                is_whole &= fits;
            }
        }
        if next.is_empty() {
            return (columns, is_whole);
        }
        columns.push(next);
    }
}

/// The graph around `root`. `head` says where a move leads.
pub(super) fn draw<F: Family>(
    (graph, root): (&Digraph, Vertex),
    (game, position): (&F, &F::Position),
    head: impl Fn(&F::Move) -> Vertex,
    solution: Option<&Solution>,
) -> Picture {
    let ((columns, is_whole), mut canvas) = (columns(graph, root), Canvas::default());
    let label = |vertex: Vertex| excerpt(graph.name(vertex)).chars().take(24).collect::<String>();
    let half_width = |vertex: Vertex| text_width(&label(vertex), FONT) / 2.0 + 12.0;
    let step = 2.0 * columns.iter().flatten().map(|&it| half_width(it)).fold(0.0, f64::max) + 70.0;
    let height = ROW * columns.iter().map(Vec::len).max().unwrap_or(0).max(2) as f64;
    let mut centres = FxHashMap::default();
    for (x, column) in columns.iter().enumerate() {
        for (y, &vertex) in column.iter().enumerate() {
            let shares = [(x as f64 + 0.5) * step, (y as f64 + 0.5) * height / column.len() as f64];
            centres.insert(vertex, shares.map(|it| MARGIN + it));
        }
    }
    canvas.add(format_args!(
        r#"<defs><marker id="head" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="8" markerHeight="8" orient="auto"><path d="M0 0L8 4 0 8Z" fill="{FAINT}"/></marker></defs>"#
    ));
    for &tail in columns.iter().flatten() {
        for (&head, &to) in graph.heads(tail).iter().filter_map(|head| centres.get_key_value(head))
        {
            draw_arc(&mut canvas, [centres[&tail], to], half_width(head));
        }
    }
    for &vertex in columns.iter().flatten() {
        let ([x, y], half) = (centres[&vertex], half_width(vertex));
        let (fill, ink) = if vertex == root { (INK, "#fff") } else { ("#f0dfc0", INK) };
        canvas.add(format_args!(
            r##"<rect x="{:.1}" y="{:.1}" width="{:.1}" height="28" rx="14" fill="{fill}" stroke="#b98d62"/>"##,
            x - half,
            y - 14.0,
            2.0 * half
        ));
        canvas.centred([x, y + 5.0], FONT, ink, &label(vertex));
    }
    for valued in values::known_moves(game, position, solution).into_iter().rev() {
        if let Some(&[x, y]) = centres.get(&head(&valued.chosen)) {
            values::draw_badge(&mut canvas, [x, y - 22.0], 40.0, &valued);
        }
    }
    let lead = if is_whole { "" } else { "Only the nearest vertices are shown. " };
    values::finish(canvas, [step * columns.len() as f64, height], lead, game, position, solution)
}

/// Arcs bend to their left, so that opposite ones stay apart and long ones pass other vertices.
fn draw_arc(canvas: &mut Canvas, [[x, y], to]: [[f64; 2]; 2], half_width: f64) {
    let [dx, dy] = [to[0] - x, to[1] - y];
    let path = if dx == 0.0 && dy == 0.0 {
        format!("M{:.1} {:.1}c-16 26 32 26 16 0", x - 8.0, y + 14.0)
    } else {
        let bend = [x + dx / 2.0 + 0.16 * dy, y + dy / 2.0 - 0.16 * dx];
        let back = [bend[0] - to[0], bend[1] - to[1]];
        let share = (half_width / back[0].abs()).min(15.0 / back[1].abs());
        format!(
            "M{x:.1} {y:.1}Q{:.1} {:.1} {:.1} {:.1}",
            bend[0],
            bend[1],
            to[0] + share * back[0],
            to[1] + share * back[1]
        )
    };
    canvas.add(format_args!(
        r#"<path d="{path}" fill="none" stroke="{FAINT}" marker-end="url(#head)"/>"#
    ));
}
