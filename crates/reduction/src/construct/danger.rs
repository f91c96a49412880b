//! The dangerous king, and the nested arrangement that puts it beside a game of geography.
//!
//! ```text
//!  .  .  .  .  W  .  .     the lead-in, which runs on to the spiral
//!  .  .  .  .  .  .  .
//!  .  .  .  .  .  .  W
//!  W  W  W  .  D  B  .     D is the dangerous king, and is Black's
//!  .  .  .  .  B  .  .
//! ```

use foregone_core::{Budget, Game, Stop};
use foregone_draughts::Position;
use foregone_draughts::Side::{Black, White};
use foregone_graph::Digraph;

use super::phalanx::frame;
use super::spiral::Rings;
use super::{Built, Evidence, passed};
use crate::plane::{Kings, Point, from_true, lay_wire, step, to_true};
use crate::{Core, Instance, Stage, refusal};

const GADGET: [(Point, foregone_draughts::Side); 7] = [
    ([0, 0], Black),
    ([0, -1], Black),
    ([1, 0], Black),
    ([2, 1], White),
    ([-2, 0], White),
    ([-3, 0], White),
    ([-4, 0], White),
];
const LAUNCH: [Point; 2] = [[1, 0], [1, 1]];
const AMBUSH: [Point; 2] = [[-2, 0], [-1, 0]];

/// The spiral, and the dangerous king some way before its mouth.
struct Trap {
    rings: Rings,
    king: Point,
}

impl Trap {
    fn new(rings: Rings, lead: i32) -> Self {
        Self { rings, king: step(rings.mouth(), [0, -1], lead) }
    }

    /// The gadget and the lead-in.
    fn inner_kings(&self) -> Kings {
        let mut kings: Kings =
            GADGET.into_iter().map(|(point, side)| (step(self.king, point, 1), side)).collect();
        lay_wire(&mut kings, &[step(self.king, [0, 2], 1), self.rings.mouth()], Black);
        kings
    }

    /// The mover's launch or ambush, and whether it is forced and has its effect.
    fn spring(&self, stage: &Stage, position: &Position) -> Result<(Vec<String>, bool), Stop> {
        let is_launch = position.to_move() == Black;
        let ends = if is_launch { LAUNCH } else { AMBUSH }.map(|point| step(self.king, point, 1));
        let Some((line, after)) = stage.forced_line(position, ends)? else {
            return Ok((Vec::new(), false));
        };
        let (kings, spiral) = (stage.kings(&after), self.rings.open());
        let left = spiral.keys().filter(|point| kings.get(*point) == Some(&White)).count();
        let holds = line.len() == 3
            && !kings.contains_key(&self.king)
            && left == if is_launch { 0 } else { spiral.len() };
        Ok((line, holds))
    }
}

/// The dangerous king before a spiral, with Black to move.
pub fn dangerous_king(radius: u64, turns: u64) -> Result<Built, Stop> {
    const LEAD: i32 = 8;
    if radius < 16 {
        return Err(refusal(
            "the dangerous king does not fit inside this spiral",
            "use a radius of at least 16",
        ));
    }
    let trap = Trap::new(Rings::new(radius, turns)?, LEAD);
    let mut kings = trap.rings.open();
    kings.extend(trap.inner_kings());
    let mut built = Built::new(Stage::new(&kings, Black)?);
    built.label(trap.king, "dangerous king");
    let cases = [
        (
            built.stage.position.clone(),
            "Launch",
            "With a free move, Black forces the dangerous king to take the whole spiral.",
        ),
        (
            passed(&built.stage.position),
            "Ambush, with White to move",
            "With a free move, White forces the dangerous king's capture and keeps the spiral.",
        ),
    ];
    for (position, name, claim) in cases {
        let (line, holds) = trap.spring(&built.stage, &position)?;
        built.claim(claim, holds);
        built.lines.push((name.to_owned(), line));
    }
    Ok(built)
}

/// A game of geography and the dangerous king, inside a Black phalanx with a gap, inside a White
/// spiral. The phalanx is `depth` deep, and the spiral has as many turns.
pub fn nested(graph: &Digraph, depth: u64, budget: &Budget) -> Result<Built, Stop> {
    let instance = Instance::check(graph, budget)?;
    let core = Core::new(&instance, budget)?;
    let centre = [0, 1].map(|axis| -core.span(axis)[0].midpoint(core.span(axis)[1]));
    let core = core.moved(centre);
    let reach = core
        .kings
        .keys()
        .flat_map(|&point| to_true(point))
        .map(i32::unsigned_abs)
        .max()
        .unwrap_or(0);
    let sizes = |depth: u64| {
        let half = (u64::from(reach) + 16).max(depth + 26);
        (half, (half + depth + 6).next_multiple_of(4))
    };
    let (half, radius) = sizes(depth);
    let rings = Rings::new(radius, depth)?;
    Stage::check_size(2 * radius + 8 * depth, 4 * depth * (2 * half + depth) + 8 * depth * depth)?;
    let (half, deep) = (half as i32, depth as i32);
    let trap = Trap::new(rings, (rings.radius - half + 4) / 2 * 2);

    let mut kings = trap.inner_kings();
    kings.extend(&core.kings);
    let enclosed = kings.values().filter(|&&side| side == White).count() as u128;
    let is_gap = |point: &Point| point[0].abs_diff(trap.king[0]) <= 1 && point[1] > trap.king[1];
    kings.extend(
        frame(-half..half + 1, deep).filter(|point| !is_gap(point)).map(|point| (point, Black)),
    );
    kings.extend(rings.open());
    let mut built = Built::new(Stage::new(&kings, Black)?);
    built.picture.labels = core.labels(&built.stage, graph);
    built.label(trap.king, "dangerous king");
    built.label(from_true([0, -half - half % 2]), "Black's phalanx");
    built.label(from_true([0, -rings.radius - 2]), "White's spiral");

    let evidence =
        foregone_core::in_limits(plays_geography(&built.stage, &core, &instance, &trap, budget))?
            .map_or(Evidence::Unchecked, Evidence::from);
    built.claim("In every line the legal moves are the unused arcs, and the winner of the geography then has a forced launch or ambush.", evidence);
    for claim in [
        "At the full sizes below, Black closes its gap in time after the launch, and wins.",
        "At those sizes, White closes the spiral in time after the ambush, and wins. At this depth, neither win is certified.",
    ] {
        built.claim(claim, Evidence::Paper);
    }
    let (full_half, full_radius) = sizes(4 * enclosed as u64);
    let black = 2 * 4 * enclosed * (2 * u128::from(full_half) + 1 + 4 * enclosed);
    let named = [
        ("White kings inside the phalanx", enclosed),
        ("Depth that the phalanx needs, at least", 4 * enclosed),
        ("Black kings in that phalanx", black),
        ("Turns that the spiral then needs", black),
        ("White kings in that spiral", Rings::count(full_radius.into(), black)),
        ("Side of that board", 2 * u128::from(full_radius) + 8 * black),
    ];
    built.sizes = named.map(|(name, size)| (name.to_owned(), size)).to_vec();
    Ok(built)
}

fn plays_geography(
    stage: &Stage,
    core: &Core,
    instance: &Instance,
    trap: &Trap,
    budget: &Budget,
) -> Result<bool, Stop> {
    let mut pending = vec![(stage.position.clone(), instance.start, Vec::new())];
    while let Some((position, vertex, used)) = pending.pop() {
        budget.check()?;
        let is_open = |arc: &u32| instance.arcs[*arc as usize][0] == vertex && !used.contains(arc);
        let (open, moves) = (
            (0..instance.arcs.len() as u32).filter(is_open).count(),
            core.moves(stage, &position)?,
        );
        match &moves[..] {
            [(_, last, None)]
                if open == 0 && trap.spring(stage, &stage.game.play(&position, last))?.1 =>
            {
                continue;
            }
            _ if open == 0 || moves.len() != open => return Ok(false),
            _ => {}
        }
        for (_, found, arc) in moves {
            let Some(arc) = arc.filter(is_open) else { return Ok(false) };
            pending.push((
                stage.game.play(&position, &found),
                instance.arcs[arc as usize][1],
                [&used[..], &[arc]].concat(),
            ));
        }
    }
    Ok(true)
}
