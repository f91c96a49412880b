//! Bounds from elimination in wide floats. It is as accurate for a mean of 10^100 as for one of 2.
//!
//! By the matrix-tree theorem each value is a ratio of two sums of products, where a product takes
//! one weight from each row. So to change one row's weights by a relative error e changes a value
//! by at most 2e. Without subtraction every rounding is such a change, to one row or one value.
//! No run makes 2^56 roundings of 2^-124 each, so the result is within 2^-60, as [`Wide`] assumes.

use dashu_int::UBig;
use foregone_core::Stop;

use super::factors::{Block, Factors};
use super::{Arithmetic, Effort, Request, Values};
use crate::wide::Wide;

struct Floats;

impl Arithmetic for Floats {
    type Number = Wide;
    type Sum = Wide;
    const ZERO: Wide = Wide::ZERO;
    const COST: f64 = 8.0;

    fn convert(&self, number: &UBig) -> Wide {
        Wide::of(number)
    }

    #[inline(always)]
    fn add(&self, sum: &mut Wide, term: Wide) {
        *sum = *sum + term;
    }

    #[inline(always)]
    fn add_product(&self, sum: &mut Wide, a: Wide, b: Wide) {
        *sum = *sum + a * b;
    }

    #[inline(always)]
    fn finish(&self, sum: Wide) -> Wide {
        sum
    }

    fn inverse(&self, number: Wide) -> Option<Wide> {
        number.inverse()
    }
}

pub(super) fn solve(request: &Request, effort: &mut Effort) -> Result<Values, Stop> {
    let chain = &request.system.chain;
    let weights = chain.palette(Wide::of);
    let mut plain: Vec<_> = request.right_side.iter().map(Wide::of).collect();
    let mut summed = vec![Wide::ZERO; if request.is_summed { plain.len() } else { 0 }];
    for range in request.system.blocks() {
        let first = range.start;
        let eliminated = if range.len() > 1 {
            let block = Block::new(chain, range.clone(), effort)?;
            Some((Factors::new(&block, Floats, effort)?.ok_or(Stop::NotConverged)?, block.states))
        } else {
            // Back-substitution is never too hard, but it can run out of time.
            request.budget.check()?;
            None
        };
        let solve_block = |values: &mut [Wide]| {
            let right_side = |&state: &u32| {
                let solved = chain.row(state).iter().filter(|arc| arc.to < first);
                solved.fold(values[state as usize], |sum, arc| {
                    sum + *arc.weight.pick(&weights) * values[arc.to as usize]
                })
            };
            let Some((factors, states)) = &eliminated else {
                let leaving = Wide::of(&chain.weight_to(first, |to| to != first));
                values[first as usize] =
                    right_side(&first) * leaving.inverse().unwrap_or(Wide::ZERO);
                return;
            };
            let mut ordered: Vec<_> = states.iter().map(right_side).collect();
            factors.solve(&mut ordered, request.is_transposed);
            states.iter().zip(ordered).for_each(|(&state, value)| values[state as usize] = value);
        };
        solve_block(&mut plain);
        if request.is_summed {
            for state in range {
                summed[state as usize] =
                    *chain.total_weight(state).pick(&weights) * plain[state as usize];
            }
            solve_block(&mut summed);
        }
    }
    let wanted = |values: &[Wide]| {
        request
            .wanted
            .iter()
            .filter_map(|&state| values.get(state as usize))
            .map(|value| value.bounds())
            .collect()
    };
    Ok(Values { plain: wanted(&plain), summed: wanted(&summed) })
}
