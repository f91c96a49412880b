//! Teaches the work of a proof. A short search sees further than the network that guides it, so
//! each position that it expands is given the work that its children add up to.

use std::sync::Arc;

use fastrand::Rng;
use foregone_core::{Stop, Word, in_limits};
use foregone_draughts::{Form, Piece, Side};
use foregone_draughts_engine::{Engine, Evaluation};
use foregone_draughts_search::guess::{Leaves, Work, WorkNetwork};
use foregone_draughts_tables::Material;
use foregone_engine::Request;
use foregone_solve::proving::{Claim, Link, Nodes, ProofSearch, Standing, Task};

use crate::games::children;
use crate::learner::{Loss, Sample};
use crate::{Bits, Ground, Position, Teacher, small_budget};

/// A run starts from a game, and each of its later searches from a position of the one before.
const SEARCHES: u32 = 6;
const STEPS: u64 = 1500;
/// One run in so many starts from [`scattered`] pieces.
const SCATTERED: u32 = 3;
/// The tables of a run, as people have them: the most pieces, and the most of one side.
const TABLES: [(u32, u32); 12] = [
    (8, 6),
    (8, 6),
    (8, 6),
    (8, 6),
    (8, 6),
    (8, 4),
    (8, 4),
    (8, 4),
    (7, 6),
    (6, 5),
    (6, 5),
    (4, 3),
];

/// A search seldom goes where it expects more work than this, so errors there count for less.
const FAR: f32 = 14.0;
const FAR_WEIGHT: f32 = 0.2;

/// The teacher of a [`WorkNetwork`].
pub struct Proofs;

/// A position with at most so many pieces, from a careless game.
fn root(ground: &Ground, pieces: u32, random: &mut Rng) -> Result<Position, Stop> {
    let (form, budget) = (&ground.form, &small_budget());
    let mut engine = Engine::new(form.clone(), Evaluation::plain(form.rules().board));
    engine.is_alone = true;
    let (mut position, mut later, slack) =
        (ground.start, random.u32(..8).pow(2) / 2, random.i32(10..50));
    for _ in 0..150 {
        let (material, candidates) =
            (Material(Bits::counts(&position)), children(form, &position)?);
        let [black, white] = Side::BOTH.map(|side| material.side_pieces(side));
        if material.pieces() <= pieces && !form.must_capture(&position) {
            // Some go on with no more exchanges, so that kings appear.
            let Some(left) = later.checked_sub(1).filter(|_| black.abs_diff(white) < 2) else {
                break;
            };
            later = left;
        }
        let request =
            Request { scores_all: true, depth: 1, ..Request::new(&position, &candidates, budget) };
        let mut moves = engine.think(&request)?.moves;
        moves.retain(|it| material.pieces() > pieces || !form.must_capture(&it.line[0]));
        let Some(best) = moves.iter().max_by_key(|it| it.score + random.i32(0..slack)) else {
            break;
        };
        position = best.line[0];
    }
    Ok(position)
}

/// Pieces on any squares, as in a composed problem. Games seldom have so many kings.
fn scattered(ground: &Ground, pieces: u32, random: &mut Rng) -> Position {
    let (form, crowned) = (&ground.form, random.f32());
    let (mut kinds, mut empty, first) = ([0; 4], form.squares(), random.u32(..2));
    for side in (first..first + pieces).map(|it| Side::BOTH[it as usize % 2]) {
        let place = empty.places().nth(random.u32(..empty.count()) as usize).unwrap_or(0);
        let king = random.f32() < crowned || form.last_row(side) >> place & 1 == 1;
        kinds[Piece { side, king }.kind()] |= 1 << place;
        empty ^= 1 << place;
    }
    Position::from_kinds(kinds, Side::BOTH[random.u32(..2) as usize])
}

/// Adds up the work of the nodes of a search.
struct Sums<'a> {
    nodes: &'a Nodes<Position>,
    network: &'a WorkNetwork,
    grade: u32,
    works: Vec<Option<Work>>,
}

impl Sums<'_> {
    fn of(&mut self, node: Link) -> Work {
        let nodes = self.nodes;
        let searched =
            nodes.position(node).zip(nodes.number(node)).filter(|_| nodes.effort(node) > 0);
        let Some((position, number)) = searched else {
            let logs = [0, 1].map(|attacker| match nodes.standing(Claim { node, attacker }) {
                Standing::Open(works) => works.map(f32::ln),
                _ => [Work::HARD.trusted()[0]; 2],
            });
            return Work::from_trusted([logs[0][0], logs[0][1], logs[1][0], logs[1][1]])
                .within(nodes.bounds(node));
        };
        if let Some(work) = self.works[number as usize] {
            return work;
        }
        // A line that comes back here finds the network's own guess.
        self.works[number as usize] =
            Some(Work::from_outputs(self.network.outputs(position, self.grade)));
        let Work(mut logs) =
            Work::above(&Vec::from_iter(nodes.children(node).map(|it| self.of(it))));
        // What has been refuted cannot be shown at any price.
        for (log, settled) in logs.iter_mut().zip(Work([0.0; 4]).within(nodes.bounds(node)).0) {
            *log = log.max(settled);
        }
        *self.works[number as usize].insert(Work(logs))
    }
}

impl Teacher<128, 4> for Proofs {
    /// Least squares. An output beyond the most work is as good as that, for what cannot be shown.
    const LOSS: Loss = |outputs, targets| {
        let (mut loss, mut slopes) = (0.0, [0.0; 4]);
        for ((slope, output), target) in slopes.iter_mut().zip(outputs).zip(targets) {
            let guess = Work::MOST / 2.0 + Work::SCALE * output;
            let error =
                if target >= Work::MOST { (guess - target).min(0.0) } else { guess - target }
                    / Work::SCALE;
            // The weight depends on the guess alone, so that the guess still tends to the mean.
            let weight = if guess > FAR { FAR_WEIGHT } else { 1.0 };
            (*slope, loss) = (weight * error, loss + error * error);
        }
        (loss, slopes)
    };

    fn run(
        ground: &Ground,
        network: &Arc<WorkNetwork>,
        done: f32,
        random: &mut Rng,
    ) -> Result<Vec<Sample>, Stop> {
        let (most, per_side) = TABLES[random.u32(..TABLES.len() as u32) as usize];
        let (form, tiers) = (&ground.form, ground.tiers.clone().up_to(most).per_side(per_side));
        let (reach, grade) = (tiers.reach(), tiers.grade());
        let leaves = Leaves::new(form.clone(), tiers).with_network(network.clone());
        // The work near the tables must be learnt first, as the rest is added up from it.
        let pieces = reach + 2 + (random.f32() * random.f32() * (6.0 + 14.0 * done)) as u32;
        let mut root = match random.u32(..SCATTERED) {
            0 => scattered(ground, reach + 1 + random.u32(..2), random),
            _ => root(ground, pieces, random)?,
        };
        let mut samples = Vec::new();
        for _ in 0..SEARCHES {
            let mut search = ProofSearch::new(form.clone(), leaves.clone(), 0, 1 << 20)?;
            let task = Task { attacker: None, most_steps: STEPS, is_lesson: true };
            in_limits(search.prove(&root, task, &small_budget()))?;
            let (nodes, mut open) = (search.nodes(), Vec::new());
            let mut sums =
                Sums { nodes, network, grade, works: vec![None; nodes.count() as usize] };
            for (&position, node) in nodes.all() {
                if nodes.effort(node) == 0 || form.must_capture(&position) {
                    continue;
                }
                samples.push(Sample { position, grade, targets: sums.of(node).0 });
                open.extend((!nodes.bounds(node).is_decided()).then_some(position));
            }
            let Some(&next) = open.get(random.u32(..open.len().max(1) as u32) as usize) else {
                break;
            };
            root = next;
        }
        Ok(samples)
    }
}
