//! Draws a value for every state as a heat map.

use std::collections::BTreeMap;

use foregone_core::excerpt;
use foregone_core::words::significant;
use foregone_present::Picture;
use foregone_present::picture::{Canvas, Escaped, FAINT, INK, text_width};

use crate::report::{StateTable, StateValues};

const MARGIN: f64 = 20.0;
const TOP: f64 = 44.0;
const LEGEND_WIDTH: f64 = 300.0;

/// From pale to dark, so that it reads in grey and to any eye.
fn shade(share: f64) -> String {
    const STOPS: [[f64; 3]; 4] =
        [[255.0, 249.0, 219.0], [134.0, 203.0, 180.0], [45.0, 127.0, 184.0], [24.0, 42.0, 102.0]];
    let along = share.clamp(0.0, 1.0) * 3.0;
    let stop = (along as usize).min(2);
    let [red, green, blue] = [0, 1, 2].map(|it| {
        (STOPS[stop][it] + (along - stop as f64) * (STOPS[stop + 1][it] - STOPS[stop][it])) as u8
    });
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Where each state lies. The layers of a solid board stand side by side, and a chain's states
/// fill a square.
struct Tiling {
    sides: [u32; 3],
    is_board: bool,
    layers_across: u32,
    /// On a large board a tile stands for a patch of squares this wide.
    patch: u32,
    /// The width of a tile, and the width and height of them all.
    tile: f64,
    size: [f64; 2],
}

impl Tiling {
    fn of(table: &StateTable) -> Self {
        const MOST_ACROSS: u32 = 150;
        let board = table.source.0.walk().map(|walk| walk.board().sides);
        let states = table.states.len().max(1) as u32;
        let across = f64::from(states).sqrt().ceil() as u32;
        let sides @ [width, height, depth] = board.unwrap_or([across, states.div_ceil(across), 1]);
        let layers_across = f64::from(depth).sqrt().ceil() as u32;
        let whole =
            [(width + 1) * layers_across - 1, (height + 1) * depth.div_ceil(layers_across) - 1];
        let patch = whole[0].max(whole[1]).div_ceil(MOST_ACROSS);
        let tiles = whole.map(|side| f64::from(side.div_ceil(patch)));
        let tile = (720.0 / tiles[0].max(tiles[1]))
            .min(if board.is_some() { 64.0 } else { 110.0 })
            .floor();
        let size = tiles.map(|count| count * tile);
        Self { sides, is_board: board.is_some(), layers_across, patch, tile, size }
    }

    /// The column and row of a state's tile.
    fn place(&self, state: u32) -> [u32; 2] {
        let [width, height, _] = self.sides;
        let (x, y, z) = (state % width, state / width % height, state / width / height);
        let down = if self.is_board { height - 1 - y } else { y };
        [x + z % self.layers_across * (width + 1), down + z / self.layers_across * (height + 1)]
            .map(|at| at / self.patch)
    }

    fn corner(&self, [column, row]: [u32; 2]) -> [f64; 2] {
        [MARGIN + f64::from(column) * self.tile, TOP + f64::from(row) * self.tile]
    }

    fn fill(&self, canvas: &mut Canvas, place: [u32; 2], paint: &str) {
        let ([x, y], tile) = (self.corner(place), self.tile);
        canvas.add(format_args!(r#"<rect x="{x}" y="{y}" width="{tile}" height="{tile}" shape-rendering="crispEdges" {paint}/>"#));
    }
}

pub(crate) fn draw(table: &StateTable) -> Picture {
    // Where arrival is in doubt the means are infinite, and its chance says more.
    let is_in_doubt = |row: &StateValues| {
        row.probability.as_ref().is_some_and(|it| !matches!(it.exact.as_deref(), Some("0" | "1")))
    };
    let shows_chance = table.states.iter().any(is_in_doubt);
    let title = excerpt(&if shows_chance {
        table.title.replacen("Mean steps", "Chance", 1)
    } else {
        table.title.clone()
    });
    let value = |row: &StateValues| {
        let quantity = if shows_chance { &row.probability } else { &row.mean };
        quantity
            .as_ref()
            .or(row.share.as_ref())
            .and_then(|it| it.approx)
            .filter(|it| it.is_finite())
    };

    let (tiling, mut canvas) = (Tiling::of(table), Canvas::default());
    let mut patches: BTreeMap<_, (&StateValues, Vec<f64>)> = BTreeMap::new();
    for row in &table.states {
        patches.entry(tiling.place(row.number)).or_insert((row, Vec::new())).1.extend(value(row));
    }
    let average = |values: &[f64]| {
        (!values.is_empty()).then(|| values.iter().sum::<f64>() / values.len() as f64)
    };
    // Means crowd near their greatest, so shades follow their order and not their size.
    let mut order: Vec<_> = patches.values().filter_map(|patch| average(&patch.1)).collect();
    order.sort_by(f64::total_cmp);
    order.dedup_by(|a, b| *a - *b <= 1e-9 * *b);
    let rank = |value: f64| {
        (order.partition_point(|&other| other <= value) - 1) as f64
            / (order.len() - 1).max(1) as f64
    };

    let blocked = table.source.0.walk().into_iter().flat_map(|walk| walk.blocked());
    let blocked = blocked.map(|square| (tiling.place(square), square));
    let blocked: BTreeMap<_, _> = blocked.filter(|it| !patches.contains_key(&it.0)).collect();
    // A tile that is one state says which, so that a page can be clicked.
    let paint = |state: u32, colour: &str| match tiling.patch {
        1 => {
            let name = table.source.0.state_name(state);
            format!(r#"fill="{colour}" data-state="{}""#, Escaped(&name))
        }
        _ => format!(r#"fill="{colour}""#),
    };
    for (&place, &square) in &blocked {
        tiling.fill(&mut canvas, place, &paint(square, "#111"));
    }
    for (&place, (row, values)) in &patches {
        let (value, [x, y], tile) = (average(values), tiling.corner(place), tiling.tile);
        tiling.fill(
            &mut canvas,
            place,
            &paint(row.number, &value.map_or("#d9dbde".to_owned(), |it| shade(rank(it)))),
        );
        if tile >= 40.0 && tiling.patch == 1 {
            let ink = if value.is_some_and(|it| rank(it) > 0.55) { "#fff" } else { "#111" };
            canvas.text(
                [x + 4.0, y + 13.0],
                10.0,
                ink,
                &row.state.chars().take((tile / 6.5) as usize).collect::<String>(),
            );
            let label =
                value.map_or("∞".to_owned(), |it| significant(it, if it < 1.0 { 3 } else { 4 }));
            canvas.centred(
                [x + tile / 2.0, y + 0.66 * tile],
                (tile / 4.8).round().min(16.0),
                ink,
                &label,
            );
        }
    }
    for &target in &table.targets {
        tiling.fill(
            &mut canvas,
            tiling.place(target),
            r##"fill="none" stroke="#e0442e" stroke-width="2""##,
        );
    }

    let bottom = TOP + tiling.size[1] + 16.0;
    legend(&mut canvas, bottom, &order);
    let notes = [
        (!table.targets.is_empty(), "Red frame: a target."),
        (patches.values().any(|patch| patch.1.is_empty()), "Grey: infinite."),
        (!blocked.is_empty(), "Black: blocked."),
        (tiling.patch > 1, "A tile is the average of its finite values."),
    ];
    let notes = notes.iter().filter(|note| note.0).map(|note| note.1).collect::<Vec<_>>().join(" ");
    canvas.text([MARGIN, bottom + 48.0], 12.0, FAINT, &notes);
    canvas.text([MARGIN, 28.0], 16.0, INK, &title);
    let width = [tiling.size[0], text_width(&title, 16.0), text_width(&notes, 12.0)]
        .into_iter()
        .fold(LEGEND_WIDTH, f64::max);
    canvas.finish([width + 2.0 * MARGIN, bottom + 60.0], &title)
}

/// The shades, with the least, the middle and the greatest of the values in `order`.
fn legend(canvas: &mut Canvas, top: f64, order: &[f64]) {
    const STEPS: u32 = 60;
    let Some(last) = order.len().checked_sub(1) else { return };
    for step in 0..STEPS {
        let (width, fill) =
            (LEGEND_WIDTH / f64::from(STEPS), shade(f64::from(step) / f64::from(STEPS - 1)));
        let x = MARGIN + width * f64::from(step);
        canvas.add(format_args!(
            r#"<rect x="{x}" y="{top}" width="{width}" height="12" fill="{fill}"/>"#
        ));
    }
    for at in std::collections::BTreeSet::from([0, last / 2, last]) {
        let (label, along) = (significant(order[at], 6), at as f64 / last.max(1) as f64);
        canvas.text(
            [MARGIN + along * (LEGEND_WIDTH - text_width(&label, 12.0)), top + 28.0],
            12.0,
            INK,
            &label,
        );
    }
}
