//! Counts the lines of play of a given length.

use std::sync::Arc;

use foregone_core::{Budget, Stop, parallel};

use crate::mover::push_row;
use crate::{Mover, Programs, Status};

/// The parents that are moved from together.
const BATCH: usize = 128;
/// With so many lines, each thread has enough of its own.
const SHARED: usize = 4096;

/// The children of some rows, of which those that are over have none.
fn next(mover: &mut Mover, rows: &[u64], budget: &Budget) -> Result<Vec<u64>, Stop> {
    let (width, mut parents, mut children) = (mover.width(), Vec::new(), Vec::new());
    let open = rows.chunks_exact(width).filter(|it| !Status(it[0]).has(Status::OVER));
    open.enumerate().for_each(|(at, row)| push_row(&mut parents, Status::tag(at), &row[1..]));
    mover.children(&parents, &mut children)?;
    while children.len() >= width && Status(children[children.len() - width]).has(Status::STUCK) {
        children.truncate(children.len() - width);
    }
    budget.check().map(|()| children)
}

fn count(mover: &mut Mover, rows: &[u64], depth: u32, budget: &Budget) -> Result<u128, Stop> {
    let (width, mut lines) = (mover.width(), 0);
    if depth == 0 {
        return Ok((rows.len() / width) as u128);
    }
    for rows in rows.chunks(BATCH * width) {
        let children = next(mover, rows, budget)?;
        lines += count(mover, &children, depth - 1, budget)?;
    }
    Ok(lines)
}

/// The number of sequences of `depth` turns from a position.
pub fn perft(
    programs: &Arc<Programs>,
    key: &[u64],
    mut depth: u32,
    budget: &Budget,
) -> Result<u128, Stop> {
    let (mut mover, mut rows) = (Mover::new(programs, None), Vec::new());
    mover.endings(&[&[0], key].concat(), &mut rows);
    while depth > 0 && rows.len() < SHARED {
        (rows, depth) = (next(&mut mover, &rows, budget)?, depth - 1);
    }
    let shares = rows.chunks((rows.len() / mover.width()).div_ceil(64).max(1) * mover.width());
    let lines =
        parallel::try_map(shares, |it| count(&mut Mover::new(programs, None), it, depth, budget));
    Ok(lines?.into_iter().sum())
}
