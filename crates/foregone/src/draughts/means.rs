//! Chooses how to answer a position that the tables on disk do not: by building whole tables, by
//! solving the cone that it can reach, or by search down to smaller tables.

use foregone_core::{Budget, Notation};
use foregone_draughts::tables::{ConePlan, Folder, Material, Method, Plan};
use foregone_draughts::{Position, Sparse};
use rustc_hash::FxHashSet;

use crate::Options;
use crate::endgames::{self, OPTIMISM, fits, seconds_left};
use crate::family::Stop;

/// Tables that take no longer are worth building whole, since they serve again.
const CHEAP_SECONDS: f64 = 15.0;
/// The longest to spend on the tables below a cone or a search.
const BASE_SECONDS: f64 = 45.0;
/// A cone that is stopped leaves nothing, and the first touch of so much memory can be slow.
const CONE_CAUTION: f64 = 1.5;

/// The work that suits one position and budget.
pub(super) enum Means {
    /// Every table that play can reach.
    Whole(Plan),
    /// Smaller tables, and then the cone above them if that fits.
    Partial(Plan, Option<ConePlan>),
}

/// `roots` are the positions at which play first has a choice other than of captures.
pub(super) fn choose(
    folder: &Folder,
    method: Method,
    roots: &[Position],
    options: &Options,
    budget: &Budget,
) -> Means {
    let can_build = |plan: &Plan, seconds: f64, budget: &Budget| {
        can_build(plan, seconds, budget) && (plan.jobs().is_empty() || !options.spares_disk)
    };
    let materials = materials(roots);
    let time = seconds_left(budget);
    let whole = Plan::reaching(folder, method, &materials);
    let whole_fits = can_build(&whole, OPTIMISM * time, budget);
    if whole_fits && whole.cost().seconds <= CHEAP_SECONDS {
        return Means::Whole(whole);
    }
    let most_pieces = materials.iter().map(|material| material.pieces()).max().unwrap_or(0);
    let bases =
        (1..most_pieces).map(|pieces| (pieces, Plan::below(folder, method, &materials, pieces)));
    let mut bases: Vec<_> =
        bases.take_while(|(_, plan)| can_build(plan, BASE_SECONDS.min(time), budget)).collect();
    let cone = bases.last().filter(|_| method != Method::General).and_then(|(pieces, base)| {
        let limit =
            (time / CONE_CAUTION).min(if whole_fits { 0.8 * whole.cost().seconds } else { time });
        ConePlan::new(folder, roots, *pieces)
            .filter(|cone| fits(cone.cost(), limit - base.cost().seconds, budget))
    });
    if cone.is_none() && whole_fits && whole.cost().seconds <= time / 3.0 {
        return Means::Whole(whole);
    }
    // A search needs most of the time for itself.
    bases.retain(|(_, plan)| cone.is_some() || plan.cost().seconds <= time / 3.0);
    Means::Partial(
        bases.pop().map_or_else(|| Plan::below(folder, method, &[], 0), |base| base.1),
        cone,
    )
}

/// The tables for as many of some positions as the budget allows, fewest pieces first.
pub(super) fn for_many(
    folder: &Folder,
    method: Method,
    positions: &[&Position],
    budget: &Budget,
) -> Option<Plan> {
    let materials: FxHashSet<_> = positions.iter().map(|position| Material::of(position)).collect();
    let mut materials = Vec::from_iter(materials);
    materials.sort_unstable_by_key(|material| material.pieces());
    let time = seconds_left(budget);
    let ends = materials.chunk_by(|a, b| a.pieces() == b.pieces()).scan(0, |end, same| {
        *end += same.len();
        Some(*end)
    });
    ends.map(|end| Plan::reaching(folder, method, &materials[..end]))
        .take_while(|plan| can_build(plan, OPTIMISM * time, budget))
        .last()
}

fn can_build(plan: &Plan, seconds: f64, budget: &Budget) -> bool {
    plan.is_possible() && fits(plan.cost(), seconds, budget)
}

pub(super) fn materials(roots: &[Position]) -> Vec<Material> {
    let mut materials: Vec<_> = roots.iter().map(Material::of).collect();
    materials.sort_unstable();
    materials.dedup();
    materials
}

/// Says why the work stopped, what whole tables would need, and which command would try again.
pub(super) fn undecided(
    (folder, method): (&Folder, Method),
    (root, roots): (&Position, &[Position]),
    cause: &str,
    options: &Options,
    budget: &Budget,
) -> Stop {
    let (plan, rules) = (Plan::reaching(folder, method, &materials(roots)), folder.owner());
    let words = [&rules.short_name(), &Sparse::new(*rules).write_position(root), cause];
    endgames::undecided(words, (plan.cost(), plan.is_possible()), options, budget)
}
