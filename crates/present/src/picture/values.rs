//! Draws what each move is worth, on the board and beside it.

use foregone_core::{excerpt, words};
use rustc_hash::FxHashMap;

use super::{Canvas, INK, Picture, text_width};
use crate::Depicted;
use crate::report::{MoveValue, Solution, Value};

pub(crate) const MARGIN: f64 = 24.0;
const LINE: f64 = 24.0;
const FONT: f64 = 15.0;
/// More arrows than this would hide each other, so only the best are then drawn.
const MOST_ARROWS: usize = 16;

/// A move whose value is known.
pub(crate) struct Valued<'a, M> {
    pub(crate) chosen: M,
    pub(crate) value: &'a MoveValue,
    /// Whether it is proved to be as good as any.
    pub(crate) is_best: bool,
}

pub(crate) fn colour(value: Value) -> &'static str {
    match value {
        Value::Win => "#15703a",
        Value::Draw => "#1f5aa6",
        Value::Loss => "#b3261e",
        Value::Unknown => "#666b73",
    }
}

/// The moves whose values are known, best first.
pub(crate) fn known_moves<'a, F: Depicted>(
    game: &F,
    position: &F::Position,
    solution: Option<&'a Solution>,
) -> Vec<Valued<'a, F::Move>> {
    let Some(solution) = solution else { return Vec::new() };
    // Moves that are too many to list have no values either.
    let moves = game.moves(position).unwrap_or_default();
    let mut named: FxHashMap<_, _> =
        game.write_moves(position, &moves).into_iter().zip(moves).collect();
    let valued = |value: &'a MoveValue| {
        let is_best = (value.value, value.plies) == (solution.value, solution.plies);
        Some(Valued { chosen: named.remove(&value.name)?, value, is_best })
    };
    solution.moves.iter().filter(|it| it.value != Value::Unknown).filter_map(valued).collect()
}

/// As many of the known moves as can be told apart as arrows.
pub(crate) fn drawn_moves<'a, F: Depicted>(
    game: &F,
    position: &F::Position,
    solution: Option<&'a Solution>,
) -> Vec<Valued<'a, F::Move>> {
    let mut moves = known_moves(game, position, solution);
    if moves.len() > MOST_ARROWS {
        moves.retain(|it| it.is_best);
        moves.truncate(MOST_ARROWS / 2);
    }
    moves
}

/// A label such as `W5`, which is filled for a best move. `scale` is the width of a square.
pub(crate) fn draw_badge<M>(canvas: &mut Canvas, [x, y]: [f64; 2], scale: f64, valued: &Valued<M>) {
    let MoveValue { value, plies, .. } = valued.value;
    let letter = words::capitalised(&value.to_string()[..1]);
    let label = format!("{letter}{}", plies.map(|plies| plies.to_string()).unwrap_or_default());
    let (size, colour) = ((0.28 * scale).round().max(6.0), colour(*value));
    let (width, height) = (text_width(&label, size) + 0.8 * size, 1.5 * size);
    let (fill, ink) = if valued.is_best { (colour, "#fff") } else { ("#fff", colour) };
    canvas.add(format_args!(
        r#"<rect x="{:.1}" y="{:.1}" width="{width:.1}" height="{height:.1}" rx="{:.1}" fill="{fill}" stroke="{colour}"/>"#,
        x - width / 2.0,
        y - height / 2.0,
        height / 3.0,
    ));
    canvas.centred([x, y + 0.36 * size], size, ink, &label);
}

/// Draws each move along the points that `route` gives it, with its badge on the first step.
pub(crate) fn draw_arrows<M>(
    canvas: &mut Canvas,
    moves: &[Valued<M>],
    scale: f64,
    route: impl Fn(&M) -> Vec<[f64; 2]>,
) {
    let towards = |from: [f64; 2], to: [f64; 2], squares: f64| {
        let length = (to[0] - from[0]).hypot(to[1] - from[1]).max(1e-9);
        [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * squares * scale / length)
    };
    let mut badges: Vec<([f64; 2], _)> = Vec::new();
    for valued in moves.iter().rev() {
        let mut points = route(&valued.chosen);
        let [.., before, end] = points[..] else { continue };
        let [tip, base] = [0.12, 0.4].map(|squares| towards(end, before, squares));
        // Moves to one square come from different sides, so their badges stand back from it.
        let is_free = |spot: &[f64; 2]| {
            badges.iter().all(|(it, _)| (it[0] - spot[0]).hypot(it[1] - spot[1]) > 0.3 * scale)
        };
        let spots = [0.72, 1.1, 1.5].map(|squares| towards(end, before, squares));
        badges.push((spots.into_iter().find(is_free).unwrap_or(spots[0]), valued));
        points[0] = towards(points[0], points[1], 0.3);
        points.pop();
        let shaft: Vec<_> =
            points.iter().chain([&base]).map(|[x, y]| format!("{x:.1},{y:.1}")).collect();
        let wing = |turn: f64| {
            format!(
                "{:.1},{:.1}",
                base[0] + turn * (tip[1] - base[1]),
                base[1] - turn * (tip[0] - base[0])
            )
        };
        let (width, spread) =
            if valued.is_best { (0.11 * scale, 0.6) } else { (0.04 * scale, 0.35) };
        let colour = colour(valued.value.value);
        canvas.add(format_args!(
            r#"<g opacity=".9"><polyline points="{}" fill="none" stroke="{colour}" stroke-width="{width:.1}" stroke-linejoin="round"/><polygon points="{:.1},{:.1} {} {}" fill="{colour}"/></g>"#,
            shaft.join(" "),
            tip[0],
            tip[1],
            wing(spread),
            wing(-spread),
        ));
    }
    badges.into_iter().for_each(|(spot, valued)| draw_badge(canvas, spot, 0.62 * scale, valued));
}

/// Adds the caption under a board of some size, and the list of moves beside it.
pub(crate) fn finish<F: Depicted>(
    mut canvas: Canvas,
    [width, height]: [f64; 2],
    lead: &str,
    game: &F,
    position: &F::Position,
    solution: Option<&Solution>,
) -> Picture {
    let sides = game.sides(position);
    let caption = match game.ending_if_over(position) {
        Some(ending) => crate::report::ending_sentence(sides, ending),
        None => {
            let answer = solution.map(Solution::sentence).unwrap_or_default();
            format!("{} to move. {answer}", words::capitalised(sides[0]))
        }
    };
    let caption: String = lead.chars().chain(caption.trim_end().chars()).take(120).collect();
    canvas.text([MARGIN, MARGIN + height + 1.25 * LINE], FONT, INK, &caption);
    let list_width = solution.map_or(0.0, |solution| {
        list_moves(&mut canvas, solution, [width + 2.0 * MARGIN, MARGIN], (height / LINE) as usize)
    });
    let page_width = (width + list_width).max(text_width(&caption, FONT)) + 2.0 * MARGIN;
    let title = format!("{caption} {}", excerpt(&game.write_position(position)));
    canvas.finish([page_width, height + 2.0 * MARGIN + 1.25 * LINE], &title)
}

/// Lists the moves in at most `lines`, and returns the width taken.
fn list_moves(canvas: &mut Canvas, solution: &Solution, [x, y]: [f64; 2], lines: usize) -> f64 {
    if !solution.moves.iter().any(MoveValue::is_told) {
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
    MARGIN
        + name_width
        + shown.iter().map(|found| text_width(&found.worth(), FONT)).fold(0.0, f64::max)
}
