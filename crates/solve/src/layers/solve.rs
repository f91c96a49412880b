//! Solves every reachable position: lists the layers with their arcs, then scores them backwards.

use std::cmp::Ordering;

use foregone_core::simd::accelerated;
use foregone_core::{Outcome, Pages, Stop, parallel};

use super::deal::{Bucket, Dealer, Numbering, bucket_bytes, deal, records};
use super::{Job, Layered};

use rayon::prelude::*;

/// A key shares its word with its outcome.
pub const MOST_KEY_BITS: u32 = 56;
/// A win that ends at ply `n` scores `HORIZON - n`, so a parent's score is its child's, negated.
const HORIZON: i8 = 100;
/// Entries are first dealt by so many leading bits of their keys, which leaves only short runs to sort.
const RUN_BITS: u32 = 14;
/// The parents that a thread takes at a time.
const GROUP: usize = 4096;

/// The outcome of every reachable representative.
pub struct Solved(Pages<u64>);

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

/// The positions of one ply. Its arrays are on huge pages, as small ones take long to touch.
struct Layer {
    keys: Pages<u64>,
    scores: Vec<i8>,
    /// A parent's place in the layer before, and its child's place in its part of this one.
    arcs: Pages<[u32; 2]>,
    /// The keys and the arcs that came of each bucket.
    parts: Vec<[usize; 2]>,
}

impl Layer {
    fn first(root: u64) -> Result<Self, Stop> {
        let (mut keys, arcs) = (Pages::zeroed(1)?, Pages::zeroed(0)?);
        keys[0] = root;
        Ok(Self { keys, scores: vec![-HORIZON], arcs, parts: vec![[1, 0]] })
    }

    /// Scores the games that end here, and lists the children of the rest.
    fn next(&mut self, game: &impl Layered, ply: usize, job: &Job) -> Result<Self, Stop> {
        let groups = self.keys.chunks(GROUP).zip(self.scores.chunks_mut(GROUP)).enumerate();
        let buckets =
            deal(groups.collect(), self.keys.len(), job, |(at, (keys, scores)), dealer| {
                accelerated(
                    #[inline(always)]
                    || expand(game, (at * GROUP) as u32, keys, ply, scores, dealer),
                );
                job.advance(keys.len(), ply)
            })?;
        let mut arcs = Pages::zeroed(buckets.iter().map(records).sum())?;
        let shares = split(&mut arcs, buckets.iter().map(records));
        let merged = (buckets.into_par_iter().zip(shares))
            .map_init(Numbering::default, |room, (bucket, arcs)| merge(bucket, arcs, room, job));
        let merged: Vec<_> = merged.collect::<Result<_, _>>()?;
        let parts: Vec<_> = merged.iter().map(|(keys, arcs)| [keys.len(), *arcs]).collect();
        let count = parts.iter().map(|part| part[0]).sum();
        u32::try_from(count).map_err(|_| Stop::OutOfMemory)?;
        let mut keys = Pages::zeroed(count)?;
        for (share, part) in
            split(&mut keys, parts.iter().map(|part| part[0])).into_iter().zip(merged)
        {
            share.copy_from_slice(&part.0);
        }
        Ok(Self { keys, scores: vec![-HORIZON; count], arcs, parts })
    }

    /// Gives each parent the score of its best move.
    fn score(&self, parents: &mut [i8], job: &Job) -> Result<(), Stop> {
        let (mut scores, mut arcs) = (&self.scores[..], &self.arcs[..]);
        for &[keys, count] in &self.parts {
            job.budget.check()?;
            for &[parent, child] in &arcs[..count] {
                let best = &mut parents[parent as usize];
                *best = (-scores[child as usize]).max(*best);
            }
            (scores, arcs) = (&scores[keys..], &arcs[count..]);
        }
        Ok(())
    }
}

fn split<T>(mut items: &mut [T], lengths: impl Iterator<Item = usize>) -> Vec<&mut [T]> {
    lengths.filter_map(|length| items.split_off_mut(..length)).collect()
}

/// Solves a game whose keys have at most [`MOST_KEY_BITS`].
pub fn solve(game: &impl Layered, job: &Job) -> Result<Solved, Stop> {
    let (mut layers, mut layer) = (Vec::new(), Layer::first(game.root())?);
    while !layer.keys.is_empty() {
        let next = layer.next(game, layers.len(), job)?;
        layers.push(std::mem::replace(&mut layer, next));
    }
    let keys = || layers.iter().flat_map(|layer| layer.keys.iter());
    let shift =
        (u64::BITS - keys().fold(0, |all, key| all | key).leading_zeros()).saturating_sub(RUN_BITS);
    let mut lengths = vec![0; 1 << RUN_BITS];
    keys().for_each(|key| lengths[(key >> shift) as usize] += 1);

    let mut entries = Pages::zeroed(lengths.iter().sum())?;
    let mut runs: Vec<_> = split(&mut entries, lengths.iter().copied())
        .into_iter()
        .map(|run| run.iter_mut())
        .collect();
    while let Some(layer) = layers.pop() {
        let ply = layers.len() as i8;
        layer.score(layers.last_mut().map_or(&mut [][..], |layer| &mut layer.scores), job)?;
        for (&key, &score) in layer.keys.iter().zip(&layer.scores) {
            let plies = if score == 0 { 0 } else { HORIZON - score.abs() - ply };
            if let Some(entry) = runs[(key >> shift) as usize].next() {
                *entry = key << 8 | (plies as u64) << 2 | (score.signum() + 1) as u64;
            }
        }
    }
    parallel::map(split(&mut entries, lengths.into_iter()), |run| run.sort_unstable());
    Ok(Solved(entries))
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

/// Fills a bucket's arcs, and gives its different keys and the number of arcs.
fn merge(
    bucket: Bucket<u32>,
    arcs: &mut [[u32; 2]],
    numbering: &mut Numbering,
    job: &Job,
) -> Result<(Vec<u64>, usize), Stop> {
    let mut next = 0;
    let keys = numbering.number(&bucket, |child, parent| {
        arcs[next] = [parent, child as u32];
        next += 1;
    });
    job.free(bucket_bytes::<u32>(bucket.len()));
    // A key needs its score now, and its entry at the end.
    job.hold(size_of_val(arcs) + keys.len() * (2 * size_of::<u64>() + 1))?;
    job.budget.check()?;
    Ok((keys.to_vec(), arcs.len()))
}
