//! Solves every reachable position: lists the layers with their arcs, then scores them backwards.

use std::cmp::Ordering;

use foregone_core::simd::accelerated;
use foregone_core::{Halt, Outcome};
use rayon::prelude::*;

use super::deal::{Bucket, Dealer, Numbering, bucket_bytes, deal, records};
use super::{Job, Layered};

/// A key shares its word with its outcome.
pub const MOST_KEY_BITS: u32 = 56;
/// A win that ends at ply `n` scores `HORIZON - n`, so a parent's score is its child's, negated.
const HORIZON: i8 = 100;

/// The outcome of every reachable representative.
pub struct Solved(Vec<u64>);

impl Solved {
    /// The keys in ascending order, with their outcomes.
    pub fn iter(&self) -> impl Iterator<Item = (u64, Outcome)> {
        self.0.iter().map(|&entry| {
            let plies = (entry as u8 >> 2).into();
            (
                entry >> 8,
                [Outcome::Loss(plies), Outcome::Draw, Outcome::Win(plies), Outcome::Draw]
                    [entry as usize & 3],
            )
        })
    }
}

/// The positions of one bucket of a layer.
struct Part {
    keys: Vec<u64>,
    /// A parent's place in the whole layer before, and its child's place in this part.
    arcs: Vec<[u32; 2]>,
}

struct Layer {
    parts: Vec<Part>,
    scores: Vec<i8>,
}

/// Solves a game whose keys have at most [`MOST_KEY_BITS`].
pub fn solve(game: &impl Layered, job: &Job) -> Result<Solved, Halt> {
    let mut layers = Vec::new();
    let mut parts = vec![Part { keys: vec![game.root()], arcs: Vec::new() }];
    while !parts.is_empty() {
        let (ply, parents) = (layers.len(), parts.iter().map(|part| part.keys.len()).sum());
        u32::try_from(parents).map_err(|_| Halt::OutOfMemory)?;
        let mut scores = vec![-HORIZON; parents];
        let (mut groups, mut rest, mut first) = (Vec::new(), &mut scores[..], 0);
        for Part { keys, .. } in &parts {
            groups
                .extend(rest.split_off_mut(..keys.len()).map(|scores| (first, &keys[..], scores)));
            first += keys.len() as u32;
        }
        let buckets = deal(groups, parents, job, |(first, keys, scores), dealer| {
            accelerated(
                #[inline(always)]
                || expand(game, first, keys, ply, scores, dealer),
            );
            job.advance(keys.len(), ply)
        })?;
        let merged = buckets
            .into_par_iter()
            .map_init(Numbering::default, |room, bucket| merge(bucket, room, job));
        layers.push(Layer {
            parts: std::mem::replace(&mut parts, merged.collect::<Result<_, _>>()?),
            scores,
        });
    }

    let mut entries = Vec::with_capacity(layers.iter().map(|layer| layer.scores.len()).sum());
    while let Some(Layer { parts, scores }) = layers.pop() {
        let (ply, mut scores) = (layers.len() as i8, &scores[..]);
        let parents = layers.last_mut().map_or(&mut [][..], |layer| &mut layer.scores);
        for Part { keys, arcs } in parts {
            job.budget.check()?;
            for [parent, child] in arcs {
                let best = &mut parents[parent as usize];
                *best = (-scores[child as usize]).max(*best);
            }
            entries.extend(keys.iter().zip(scores).map(|(&key, &score)| {
                let plies = if score == 0 { 0 } else { HORIZON - score.abs() - ply };
                key << 8 | (plies as u64) << 2 | (score.signum() + 1) as u64
            }));
            scores = &scores[keys.len()..];
        }
    }
    sort(&mut entries, rayon::current_num_threads());
    Ok(Solved(entries))
}

/// The standard sort is quicker than rayon's, so each thread gets a part to run it on.
fn sort(entries: &mut [u64], threads: usize) {
    if threads < 2 || entries.len() < 1 << 12 {
        return entries.sort_unstable();
    }
    let (low, _, high) = entries.select_nth_unstable(entries.len() / 2);
    rayon::join(|| sort(low, threads.div_ceil(2)), || sort(high, threads.div_ceil(2)));
}

#[inline(always)]
fn expand(
    game: &impl Layered,
    first: u32,
    keys: &[u64],
    ply: usize,
    scores: &mut [i8],
    dealer: &mut Dealer<u32>,
) {
    let mut children = [0; _];
    for ((&key, score), parent) in keys.iter().zip(scores).zip(first..) {
        match game.expand(key, ply, &mut children).map_err(Outcome::sign) {
            Ok(moves) => children[..moves].iter().for_each(|&child| dealer.deal(child, parent)),
            Err(Ordering::Equal) => *score = 0,
            Err(sign) => *score = sign as i8 * (HORIZON - ply as i8),
        }
    }
}

fn merge(bucket: Bucket<u32>, numbering: &mut Numbering, job: &Job) -> Result<Part, Halt> {
    let mut arcs = Vec::with_capacity(records(&bucket));
    let keys =
        numbering.number(&bucket, |child, parent| arcs.push([parent, child as u32])).to_vec();
    job.free(bucket_bytes::<u32>(bucket.len()));
    // A key needs its score now, and its entry at the end.
    job.hold(size_of_val(&arcs[..]) + keys.len() * (2 * size_of::<u64>() + 1))?;
    job.budget.check()?;
    Ok(Part { keys, arcs })
}
