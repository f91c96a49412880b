//! Solves a listing. Each pass settles the nodes of one distance, and drops the moves that are
//! settled. So no list of parents is needed, and a pass reads only two bits of each child.

use foregone_core::{Budget, Stop, parallel};

use crate::listing::{Batch, nodes};
use crate::{Listing, Mover, Status, score};

const WON: u8 = 1;
const LOST: u8 = 2;
/// The batches that a thread takes at a time.
const SHARE: usize = 16;

/// The outcome of every position in a listing, and its margin if the game has a score.
pub struct Solved {
    /// The positions.
    pub listing: Listing,
    mover: Mover,
    scores: Vec<i16>,
    margins: Vec<i16>,
}

/// Finds the nodes of a batch that end in so many plies, and leaves the rest in it.
fn pass(
    batch: &mut Batch,
    states: &[u8],
    plies: i16,
    has_score: bool,
    settled: &mut Vec<(u32, i16)>,
) {
    let (mut from, mut to, win) = (0, 0, score::WIN - plies);
    while let Some(&[node, head]) = batch.get(from..from + 2) {
        let (count, start, mut seen) = (head as usize >> 16, to, 0);
        let exit = if has_score && plies == 0 && count == 0 {
            score::ended(head as i16)
        } else {
            head as i16
        };
        to += 2;
        for at in from + 2..from + 2 + count {
            let child = batch[at];
            let state = states[child as usize / 4] >> (child % 4 * 2) & 3;
            (batch[to], seen) = (child, seen | state);
            to += usize::from(state == 0);
        }
        from += 2 + count;
        let left = (to - start - 2) as u32;
        if seen & LOST != 0 || exit == win {
            settled.push((node, win));
        } else if left == 0 && exit <= -win {
            settled.push((node, -win));
        } else if left > 0 || exit != 0 {
            (batch[start], batch[start + 1]) = (node, left << 16 | u32::from(exit as u16));
            continue;
        }
        to = start;
    }
    batch.truncate(to);
}

/// Margins start at 0, which is what endless play scores, and only ever move away from it.
fn margins(listing: &Listing, budget: &Budget) -> Result<Vec<i16>, Stop> {
    let (mut margins, mut has_changed) = (vec![0_i16; listing.count() as usize], true);
    while std::mem::take(&mut has_changed) {
        for batch in listing.batches.iter().rev() {
            budget.check()?;
            for (node, exit, children) in nodes(batch) {
                let best = children.iter().map(|&it| -margins[it as usize]).max().unwrap_or(exit);
                has_changed |= std::mem::replace(&mut margins[node as usize], best) != best;
            }
        }
    }
    Ok(margins)
}

impl Listing {
    /// Solves one that is finished.
    pub fn solve(mut self, budget: &Budget) -> Result<Solved, Stop> {
        let (count, has_score) = (self.count() as usize, self.programs.has_score);
        let margins = if has_score { margins(&self, budget)? } else { Vec::new() };
        let (mut scores, mut states) = (vec![0; count], vec![0_u8; count.div_ceil(4)]);
        let mut batches = std::mem::take(&mut self.batches);
        self.words = 0;
        for plies in 0..score::WIN - score::ANY_WIN {
            let found = parallel::try_map(batches.chunks_mut(SHARE), |batches| {
                let mut settled = Vec::new();
                batches.iter_mut().for_each(|it| pass(it, &states, plies, has_score, &mut settled));
                budget.check().map(|()| settled)
            })?;
            // The moves that were left out end within two plies.
            if plies > 2 && found.iter().all(Vec::is_empty) {
                let mover = Mover::new(&self.programs, Some(&self.folding));
                return Ok(Solved { listing: self, mover, scores, margins });
            }
            for (node, score) in found.into_iter().flatten() {
                scores[node as usize] = score;
                states[node as usize / 4] |= if score > 0 { WON } else { LOST } << (node % 4 * 2);
            }
            batches.retain(|it| !it.is_empty());
            budget.note(&format!("solving ply {plies}"), count as u64);
        }
        Err(Stop::TooDeep)
    }
}

impl Solved {
    /// The score of a position's outcome and its margin, if it is listed.
    pub fn find(&mut self, key: &[u64]) -> Option<(i16, Option<i16>)> {
        let mut row = [&[Status::tag(0)], key].concat();
        self.mover.fold(&mut row, 0);
        let node = self.listing.numbering.find(&row[1..])? as usize;
        Some((self.scores[node], self.margins.get(node).copied()))
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> u64 {
        self.listing.bytes()
    }

    /// The key of a node and its score.
    pub fn node(&self, node: u32) -> (impl Iterator<Item = u64>, i16) {
        (self.listing.numbering.key(node), self.scores[node as usize])
    }
}
