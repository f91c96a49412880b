//! Odds where play can cycle, through the chain solver.

use std::cmp::Ordering;

use foregone_core::{Budget, Stop};
use foregone_markov::{Bounds, Chain, Detail, FirstPassage, Precision, UBig};

use super::{BestMoves, Odds, win_and_loss};
use crate::turns::Turns;

/// The chain in which each node goes to one of some children at random.
fn chain<'a>(turns: &Turns, children: impl Fn(u32) -> &'a [u32]) -> Chain {
    let mut chain = Chain::default();
    for node in 0..turns.graph.nodes() {
        chain.push(children(node).iter().map(|&child| (child, UBig::ONE)));
    }
    chain
}

fn with_result(turns: &Turns, result: usize) -> Vec<u32> {
    (0..turns.graph.nodes()).filter(|&node| turns.result(node) == Some(result)).collect()
}

pub(super) fn odds(turns: &Turns, precision: Precision, budget: &Budget) -> Result<Odds, Stop> {
    let graph = &turns.graph;
    let chain = chain(turns, |node| graph.children(node));
    let passage = |targets: &[u32]| -> Result<_, Stop> {
        let passage = FirstPassage::new(&chain, vec![0], targets, precision);
        Ok(passage.moments(Detail::Mean, budget)?.swap_remove(0))
    };
    let endings = [0, 1, 2].map(|result| with_result(turns, result));
    let [wins, draws, losses] = endings.each_ref().map(|targets| passage(targets));
    let results = [wins?.probability, draws?.probability, losses?.probability];

    let (mut waiting, parents) = (endings.concat(), graph.reversed());
    let mut can_end: Vec<_> = (0..graph.nodes()).map(|node| graph.ending(node).is_some()).collect();
    while let Some(node) = waiting.pop() {
        let is_new = |&&parent: &&u32| !std::mem::replace(&mut can_end[parent as usize], true);
        waiting.extend(parents.children(node).iter().filter(is_new));
    }
    let traps: Vec<_> = (0..graph.nodes()).filter(|&node| !can_end[node as usize]).collect();
    Ok(match traps.is_empty() {
        true => Odds { results, endless: Bounds::ZERO, length: passage(&endings.concat())?.mean },
        false => Odds { results, endless: passage(&traps)?.probability, length: None },
    })
}

/// Policy iteration: change a node's moves only for strictly better ones, until there are none.
///
/// That ends at the best chance to win. It ends at the least chance to lose as well, because the
/// chooser can lose only from lost positions, and among those play cannot go on for ever.
pub(super) fn best_moves(
    turns: &Turns,
    chooser: u8,
    mut precision: Precision,
    budget: &Budget,
) -> Result<BestMoves, Stop> {
    let graph = &turns.graph;
    let mut policy: BestMoves =
        (0..graph.nodes()).map(|node| graph.children(node).into()).collect();
    loop {
        let chain = chain(turns, |node| &policy[node as usize]);
        let chances = |result: usize| -> Result<Vec<Bounds>, Stop> {
            let targets = with_result(turns, result);
            let passage =
                FirstPassage::new(&chain, (0..graph.nodes()).collect(), &targets, precision);
            let moments = passage.moments(Detail::Mean, budget)?;
            let mut chances: Vec<_> = moments.into_iter().map(|it| it.probability).collect();
            targets.iter().for_each(|&target| chances[target as usize] = Bounds::ONE);
            Ok(chances)
        };
        let [win, loss] = win_and_loss(chooser);
        let (wins, losses) = (chances(win)?, chances(loss)?);
        // None where the bounds are too loose to tell.
        let compare = |a: u32, b: u32| match order(&wins[a as usize], &wins[b as usize]) {
            _ if a == b => Some(Ordering::Equal),
            Some(Ordering::Equal) => order(&losses[b as usize], &losses[a as usize]),
            other => other,
        };

        let (mut has_changed, mut has_doubt) = (false, false);
        let mut best = vec![Box::default(); policy.len()];
        for node in (0..graph.nodes()).filter(|&node| turns.players[node as usize] == chooser) {
            let children = graph.children(node).iter().copied();
            let better =
                |a: u32, b: u32| if compare(b, a) == Some(Ordering::Greater) { b } else { a };
            let Some(top) = children.clone().reduce(better) else { continue };
            has_doubt |= children.clone().any(|child| compare(top, child).is_none());
            let is_beaten = |&child: &u32| compare(top, child) == Some(Ordering::Greater);
            let unbeaten: Box<[u32]> = children.filter(|child| !is_beaten(child)).collect();
            let moves = &mut policy[node as usize];
            if moves.iter().any(is_beaten) {
                // In doubt only `top` is known to be no step back, and then only over beaten moves.
                let kept: Box<[u32]> =
                    moves.iter().map(|&it| if is_beaten(&it) { top } else { it }).collect();
                (*moves, has_changed) = (kept, true);
            }
            best[node as usize] = unbeaten;
        }
        match (has_changed, has_doubt) {
            (true, _) => {}
            (false, true) => precision = Precision::Exact,
            (false, false) => return Ok(best),
        }
    }
}

fn order(a: &Bounds, b: &Bounds) -> Option<Ordering> {
    match (a.exact(), b.exact()) {
        (Some(a), Some(b)) => Some(a.cmp(b)),
        _ if a.low() > b.high() => Some(Ordering::Greater),
        _ if a.high() < b.low() => Some(Ordering::Less),
        _ => None,
    }
}
