//! Draws a graph in layers, by distance from a vertex.

use foregone_core::{Error, excerpt};
use foregone_graph::{Digraph, Geography, Journey, SIDES, Token, TokenGame, Vertex};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::Depicted;
use crate::picture::values::MARGIN;
use crate::picture::{Canvas, FAINT, Picture, text_width, values};
use crate::report::{Layout, Route, Solution, Spot, Surface};

/// The most layers, and the most vertices in one, when only the nearest are drawn.
const NEAREST: [usize; 2] = [8, 12];
/// A scene shows all of a graph that has no more vertices and arcs than these.
const MOST_WHOLE: [usize; 2] = [2000, 6000];
const ROW: f64 = 64.0;
const FONT: f64 = 14.0;

/// The vertices at each distance from each root in turn, as far as they fit, and whether that is
/// all that can be reached.
fn layers(
    graph: &Digraph,
    roots: impl IntoIterator<Item = Vertex>,
    [most_layers, most_each]: [usize; 2],
) -> (Vec<Vec<Vertex>>, bool) {
    let (mut layers, mut seen, mut is_whole) = (Vec::<Vec<_>>::new(), FxHashSet::default(), true);
    for root in roots {
        let (mut depth, mut layer) = (0, Vec::from_iter(seen.insert(root).then_some(root)));
        while !layer.is_empty() {
            let mut next = Vec::new();
            for &head in layer.iter().flat_map(|&tail| graph.heads(tail)) {
                let fits = next.len() < most_each && depth + 1 < most_layers;
                is_whole &= fits || seen.contains(&head);
                next.extend((fits && seen.insert(head)).then_some(head));
            }
            layers.resize(layers.len().max(depth + 1), Vec::new());
            layers[depth].append(&mut layer);
            (depth, layer) = (depth + 1, next);
        }
    }
    (layers, is_whole)
}

/// Where some vertices lie on the page.
struct Page<'a> {
    graph: &'a Digraph,
    vertices: Vec<Vertex>,
    centres: FxHashMap<Vertex, [f64; 2]>,
    size: [f64; 2],
}

fn label(graph: &Digraph, vertex: Vertex) -> String {
    excerpt(graph.name(vertex)).chars().take(24).collect()
}

fn half_width(graph: &Digraph, vertex: Vertex) -> f64 {
    text_width(&label(graph, vertex), FONT) / 2.0 + 12.0
}

impl<'a> Page<'a> {
    /// The layers are columns, or rows if they `may_turn` and that is nearer to a square.
    fn new(graph: &'a Digraph, layers: &[Vec<Vertex>], may_turn: bool) -> Self {
        let vertices = layers.concat();
        let widest = 2.0 * vertices.iter().map(|&it| half_width(graph, it)).fold(0.0, f64::max);
        let counts = [layers.len(), layers.iter().map(Vec::len).max().unwrap_or(0).max(2)];
        let [along, across] = counts.map(|count| count as f64);
        let (columns, rows) = (
            [along * (widest + 70.0), across * ROW],
            [across * (widest + 40.0), along * 1.2 * ROW],
        );
        let is_turned = may_turn && rows[0].max(rows[1]) < columns[0].max(columns[1]);
        let (size, mut centres) = (if is_turned { rows } else { columns }, FxHashMap::default());
        for (depth, layer) in layers.iter().enumerate() {
            for (place, &vertex) in layer.iter().enumerate() {
                let mut shares =
                    [(depth as f64 + 0.5) / along, (place as f64 + 0.5) / layer.len() as f64];
                // A chain goes in a zigzag, so that an arc back along it misses the vertices between.
                if may_turn && layer.len() == 1 {
                    shares[1] = [0.5, 0.2, 0.8, 0.8, 0.2][depth % 5];
                }
                shares.rotate_left(usize::from(is_turned));
                centres.insert(vertex, [0, 1].map(|axis| MARGIN + shares[axis] * size[axis]));
            }
        }
        Self { graph, vertices, centres, size }
    }

    /// Draws the graph, with dashes for the arcs that are not `left`.
    fn draw(&self, left: &Digraph, token: Option<Vertex>) -> Canvas {
        let (Self { graph, centres, .. }, mut canvas) = (self, Canvas::default());
        canvas.add(format_args!(
            r#"<defs><marker id="head" viewBox="0 0 8 8" refX="7" refY="4" markerWidth="8" markerHeight="8" orient="auto"><path class="faint" d="M0 0L8 4 0 8Z" fill="{FAINT}"/></marker></defs>"#
        ));
        for &tail in &self.vertices {
            let open: FxHashSet<_> = left.heads(tail).iter().collect();
            for (head, &to) in graph.heads(tail).iter().filter_map(|it| centres.get_key_value(it)) {
                draw_arc(
                    &mut canvas,
                    [centres[&tail], to],
                    half_width(graph, *head),
                    open.contains(head),
                );
            }
        }
        for &vertex in &self.vertices {
            let ([x, y], half) = (centres[&vertex], half_width(graph, vertex));
            let [fill, ink] =
                if Some(vertex) == token { ["#2b2b31", "#fff"] } else { ["#f0dfc0", "#111"] };
            canvas.add(format_args!(
                r##"<rect x="{:.1}" y="{:.1}" width="{:.1}" height="28" rx="14" fill="{fill}" stroke="#b98d62"/>"##,
                x - half,
                y - 14.0,
                2.0 * half
            ));
            canvas.centred([x, y + 5.0], FONT, ink, &label(graph, vertex));
        }
        canvas
    }
}

/// The graph around `root`. `head` says where a move leads.
fn draw<F: Depicted>(
    (graph, root): (&Digraph, Vertex),
    (game, position): (&F, &F::Position),
    head: impl Fn(&F::Move) -> Vertex,
    solution: Option<&Solution>,
) -> Picture {
    let (layers, is_whole) = layers(graph, [root], NEAREST);
    let page = Page::new(graph, &layers, false);
    let mut canvas = page.draw(graph, Some(root));
    for valued in values::known_moves(game, position, solution).into_iter().rev() {
        if let Some(&[x, y]) = page.centres.get(&head(&valued.chosen)) {
            values::draw_badge(&mut canvas, [x, y - 22.0], 40.0, &valued);
        }
    }
    let lead = if is_whole { "" } else { "Only the nearest vertices are shown. " };
    values::finish(canvas, page.size, lead, game, position, solution)
}

/// All of a graph, so that it stays still during play, or of a large one what is left near the token.
fn lay_out<F: Depicted>(
    ([graph, left], token): ([&Digraph; 2], Option<Vertex>),
    (game, position): (&F, &F::Position),
    head: impl Fn(&F::Move) -> Vertex,
) -> Result<Layout, Error> {
    let [vertices, arcs] = graph.size();
    let (layers, _) = match vertices <= MOST_WHOLE[0] && arcs <= MOST_WHOLE[1] {
        true => {
            let all = 0..vertices as Vertex;
            let entered: FxHashSet<_> = all.clone().flat_map(|tail| graph.heads(tail)).collect();
            let sources = all.clone().filter(|vertex| !entered.contains(vertex));
            layers(graph, sources.chain(all), [usize::MAX; 2])
        }
        false => layers(left, [token.unwrap_or(0)], NEAREST),
    };
    let page = Page::new(graph, &layers, true);
    let [width, height] = page.size.map(|side| side + 2.0 * MARGIN);
    let mut layout =
        Layout::new(Surface::Graph, page.draw(left, token), [0.0, 0.0, width, height], ROW);
    // A graph too large to read whole is first shown around the token.
    if let Some(&[x, y]) =
        page.centres.get(&token.unwrap_or(0)).filter(|_| width.max(height) > 20.0 * ROW)
    {
        layout.focus = [x - 5.0 * ROW, y - 5.0 * ROW, 10.0 * ROW, 10.0 * ROW];
    }
    let spot =
        |&it: &Vertex| Spot { name: graph.name(it).to_owned(), at: page.centres[&it], piece: 0 };
    layout.squares = page.vertices.iter().map(spot).collect();
    let places: FxHashMap<_, _> = page.vertices.iter().zip(0..).collect();
    let moves = game.moves(position)?;
    for (name, found) in game.write_moves(position, &moves).into_iter().zip(&moves) {
        let route = |&place| Route { name, squares: vec![place], taken: Vec::new() };
        layout.routes.extend(places.get(&head(found)).map(route));
    }
    Ok(layout)
}

/// Arcs bend to their left, so that opposite ones stay apart and long ones pass other vertices.
fn draw_arc(canvas: &mut Canvas, [[x, y], to]: [[f64; 2]; 2], half_width: f64, is_open: bool) {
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
    let dashes = if is_open { "" } else { r#" stroke-dasharray="3 4" opacity=".45""# };
    canvas.add(format_args!(
        r#"<path class="arc" d="{path}" fill="none" stroke="{FAINT}"{dashes} marker-end="url(#head)"/>"#
    ));
}

impl Depicted for TokenGame {
    fn sides(&self, token: &Token) -> [&str; 2] {
        [token.is_second, !token.is_second].map(|is_second| SIDES[usize::from(is_second)])
    }

    fn is_starter_to_move(&self, token: &Token) -> bool {
        !token.is_second
    }

    fn picture(&self, token: &Token, solution: Option<&Solution>) -> Result<Picture, Error> {
        Ok(draw((&self.0, token.vertex), (self, token), |&arc| self.0.head(arc), solution))
    }

    fn lay_out(&self, token: &Token) -> Result<Layout, Error> {
        let graphs = [&*self.0; 2];
        lay_out((graphs, Some(token.vertex)), (self, token), |&arc| self.0.head(arc))
    }
}

impl Depicted for Geography {
    fn sides(&self, journey: &Journey) -> [&str; 2] {
        [0, 1].map(|ahead| SIDES[(journey.steps().len() + ahead) % 2])
    }

    fn is_starter_to_move(&self, journey: &Journey) -> bool {
        journey.steps().len().is_multiple_of(2)
    }

    fn picture(&self, journey: &Journey, solution: Option<&Solution>) -> Result<Picture, Error> {
        let shown = (&self.remains(journey), journey.token().unwrap_or(0));
        Ok(draw(shown, (self, journey), |step| step.to, solution))
    }

    fn lay_out(&self, journey: &Journey) -> Result<Layout, Error> {
        let graphs = [&*self.graph, &self.remains(journey)];
        lay_out((graphs, journey.token()), (self, journey), |step| step.to)
    }
}
