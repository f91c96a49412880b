//! Counts positions and games, holding no more than the children of one layer.

use std::sync::{Mutex, PoisonError};

use foregone_core::Stop;
use foregone_core::simd::accelerated;

use super::deal::{Bucket, Dealer, Numbering, bucket_bytes, deal, records};
use super::{Job, Layered};
use crate::census::{Census, Count};
use crate::turns::result;

use rayon::prelude::*;

/// The lines of play that lead to a class, and those when moves to equivalent positions are one.
/// The second is never the greater, and the first sticks at its greatest value.
type Paths = [u64; 2];
type Group = Vec<(u64, Paths)>;

/// Groups are small for the allocator's sake, as blocks are.
const GROUP_POSITIONS: usize = 2048;

#[derive(Default)]
struct Totals {
    positions: u64,
    terminal: u64,
    games: [u128; 3],
    merged_games: u128,
    has_overflowed: bool,
}

/// The census up to a depth, unless some position is reached in 2^64 ways.
///
/// Its positions are right only if every symmetry of the game fixes the root.
pub fn count(game: &impl Layered, depth: Option<u32>, job: &Job) -> Result<Option<Census>, Stop> {
    let mut groups: Vec<Group> = vec![vec![(game.root(), [1, 1])]];
    job.hold(size_of_val(&groups[0][..]))?;
    let (mut positions, mut classes, totals) =
        (Vec::new(), Vec::new(), Mutex::new(Totals::default()));
    let lock = || totals.lock().unwrap_or_else(PoisonError::into_inner);
    while !groups.is_empty() {
        let (ply, parents) = (classes.len(), groups.iter().map(Vec::len).sum());
        let is_last = depth == Some(ply as u32);
        let buckets = deal(groups, parents, job, |group, dealer| {
            let found = accelerated(
                #[inline(always)]
                || expand(game, &group, ply, (!is_last).then_some(dealer)),
            );
            lock().add(&found);
            job.free(size_of_val(&group[..]));
            job.advance(group.len(), ply)
        })?;
        classes.push(parents as u64);
        positions.push(std::mem::take(&mut lock().positions));
        let merged = buckets
            .into_par_iter()
            .map_init(Default::default, |room, bucket| merge(bucket, room, job));
        groups = merged.collect::<Result<Vec<_>, _>>()?.into_iter().flatten().collect();
    }
    let Totals { terminal, games, merged_games, has_overflowed, .. } = std::mem::take(&mut *lock());
    let finite = |games: u128| Count::Finite(games.into());
    let (games, merged_games) = (games.map(finite), finite(merged_games));
    Ok((!has_overflowed).then_some(Census { positions, classes, terminal, games, merged_games }))
}

impl Totals {
    fn add(&mut self, more: &Self) {
        self.positions += more.positions;
        self.terminal += more.terminal;
        self.games = [0, 1, 2].map(|result| self.games[result] + more.games[result]);
        self.merged_games += more.merged_games;
        self.has_overflowed |= more.has_overflowed;
    }
}

#[inline(always)]
fn expand(
    game: &impl Layered,
    group: &Group,
    ply: usize,
    mut dealer: Option<&mut Dealer<Paths>>,
) -> Totals {
    let (mut totals, mut children) = (Totals::default(), [0; _]);
    for &(key, [paths, merged_paths]) in group {
        let size = u64::from(game.class_size(key));
        totals.positions += size;
        totals.has_overflowed |= paths == u64::MAX;
        match (game.expand(key, ply, &mut children), &mut dealer) {
            (Ok(moves), Some(dealer)) => {
                for (at, &child) in children[..moves].iter().enumerate() {
                    let is_repeat =
                        children[..at].iter().fold(false, |found, &it| found | (it == child));
                    dealer.deal(child, [paths, if is_repeat { 0 } else { merged_paths }]);
                }
            }
            (Ok(_), None) => {}
            (Err(ending), _) => {
                totals.terminal += size;
                totals.games[result(ending.sign(), ply)] += u128::from(paths);
                totals.merged_games += u128::from(merged_paths);
            }
        }
    }
    totals
}

fn merge(
    bucket: Bucket<Paths>,
    (numbering, sums): &mut (Numbering, Vec<Paths>),
    job: &Job,
) -> Result<Vec<Group>, Stop> {
    sums.clear();
    sums.resize(records(&bucket), [0, 0]);
    let keys = numbering.number(&bucket, |number, [paths, merged_paths]| {
        let sum = &mut sums[number];
        *sum = [sum[0].saturating_add(paths), sum[1].wrapping_add(merged_paths)];
    });
    job.free(bucket_bytes::<Paths>(bucket.len()));
    drop(bucket);
    job.hold(keys.len() * size_of::<(u64, Paths)>())?;
    job.budget.check()?;
    let group =
        |(keys, sums): (&[u64], &[Paths])| keys.iter().copied().zip(sums.iter().copied()).collect();
    Ok(keys.chunks(GROUP_POSITIONS).zip(sums.chunks(GROUP_POSITIONS)).map(group).collect())
}
