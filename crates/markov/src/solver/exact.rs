//! Exact values, one block at a time. A block of one state is a plain division.

use std::collections::hash_map::Entry;
use std::ops::Range;

use dashu_base::Gcd;
use dashu_int::UBig;
use foregone_core::Stop;
use rustc_hash::FxHashMap;

use super::factors::Block;
use super::lifting::{Lifter, reduce};
use super::{Effort, Request, Values};
use crate::Bounds;

/// A fraction for each state. The states of a block share a denominator.
struct Fractions {
    numerators: Vec<UBig>,
    denominators: Vec<UBig>,
}

struct Solver<'a> {
    request: &'a Request<'a>,
    block_of: Vec<u32>,
    /// By each large block's first state.
    lifters: FxHashMap<u32, Lifter>,
    bytes: f64,
}

pub(super) fn solve(request: &Request, effort: &mut Effort) -> Result<Values, Stop> {
    let (system, mut block_of) = (request.system, Vec::new());
    for (number, block) in (0..).zip(system.blocks()) {
        block_of.extend(block.map(|_| number));
    }
    let mut solver = Solver { request, block_of, lifters: FxHashMap::default(), bytes: 0.0 };
    let plain =
        solver.solve(|state| request.right_side[state as usize].clone(), |_| UBig::ONE, effort)?;
    let summed = request.is_summed.then(|| {
        let numerator = |state: u32| system.chain.total(state) * &plain.numerators[state as usize];
        solver.solve(numerator, |block| plain.denominators[block].clone(), effort)
    });
    let summed = summed.transpose()?.map(|summed| solver.wanted(&summed, effort)).transpose()?;
    Ok(Values { plain: solver.wanted(&plain, effort)?, summed: summed.unwrap_or_default() })
}

/// The work of a greatest common divisor, or of anything cheaper.
fn divisor_work(number: &UBig) -> f64 {
    let words = number.as_words().len() as f64;
    60.0 + words * (100.0 + 5.0 * words)
}

impl Solver<'_> {
    /// Solves for a right side with a numerator for each state and a denominator for each block.
    fn solve(
        &mut self,
        numerator: impl Fn(u32) -> UBig,
        denominator: impl Fn(usize) -> UBig,
        effort: &mut Effort,
    ) -> Result<Fractions, Stop> {
        let chain = &self.request.system.chain;
        let mut found = Fractions { numerators: Vec::new(), denominators: Vec::new() };
        for (number, block) in self.request.system.blocks().enumerate() {
            // The values that earlier blocks give go to the right side, over one denominator.
            let solved = |state: u32| chain.arcs(state).filter(|arc| arc.0 < block.start);
            let below = |state: u32| &found.denominators[self.block_of[state as usize] as usize];
            let own = denominator(number);
            let (mut common, mut last) = (own.clone(), &own);
            for next in block.clone().flat_map(solved).map(|arc| below(arc.0)) {
                if std::mem::replace(&mut last, next) != next {
                    effort.spend(divisor_work(next))?;
                    common *= next / (&common).gcd(next);
                }
            }
            let entry = |state: u32| {
                let inherited = solved(state).map(|(to, weight)| {
                    &common / below(to) * weight * &found.numerators[to as usize]
                });
                inherited.sum::<UBig>() + &common / &own * numerator(state)
            };
            let right_side = block.clone().map(entry).collect();

            let (mut numerators, mut shared) = self.solve_block(block, right_side, effort)?;
            shared *= common;
            effort.spend(divisor_work(&shared))?;
            reduce(&mut numerators, &mut shared);
            self.bytes += ((numerators.len() + 1) * (size_of_val(shared.as_words()) + 40)) as f64;
            effort.reserve(0.0, self.bytes)?;
            found.numerators.extend(numerators);
            found.denominators.push(shared);
        }
        Ok(found)
    }

    fn solve_block(
        &mut self,
        block: Range<u32>,
        right_side: Vec<UBig>,
        effort: &mut Effort,
    ) -> Result<(Vec<UBig>, UBig), Stop> {
        let (chain, first) = (&self.request.system.chain, block.start);
        if block.len() == 1 {
            return Ok((right_side, chain.weight_to(first, |to| to != first)));
        }
        let lifter = match self.lifters.entry(first) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => place.insert(Lifter::new(
                Block::new(chain, block, effort)?,
                self.request.is_transposed,
                effort,
            )?),
        };
        let local = |&state: &u32| (state - first) as usize;
        let ordered: Vec<_> =
            lifter.block.states.iter().map(|state| right_side[local(state)].clone()).collect();
        let (solution, denominator) = lifter.solve(&ordered, effort)?;
        let mut numerators = right_side;
        for (state, numerator) in lifter.block.states.iter().zip(solution) {
            numerators[local(state)] = numerator;
        }
        if !self.request.is_summed {
            self.lifters.clear();
        }
        Ok((numerators, denominator))
    }

    fn wanted(&self, fractions: &Fractions, effort: &mut Effort) -> Result<Vec<Bounds>, Stop> {
        let reduced = |&state: &u32| {
            let denominator = &fractions.denominators[self.block_of[state as usize] as usize];
            effort.spend(divisor_work(denominator))?;
            Ok(Bounds::ratio(&fractions.numerators[state as usize], denominator))
        };
        self.request.wanted.iter().map(reduced).collect()
    }
}
