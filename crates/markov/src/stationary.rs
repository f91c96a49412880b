//! The share of the long run that a walk spends in each state.

use dashu_base::BitTest;
use dashu_int::UBig;
use dashu_ratio::RBig;
use foregone_core::{Arrange, Budget, Stop};
use rustc_hash::FxHashMap;

use crate::components::{Components, UNREACHED};
use crate::solver::{self, Precision, Request};
use crate::system::Reduction;
use crate::{Bounds, Chain};

/// The sets of states that a walk never leaves and goes all round, among those that `starts` reach.
pub fn closed_classes(chain: &Chain, starts: impl IntoIterator<Item = u32>) -> Vec<Vec<u32>> {
    let components = Components::new(chain, starts, |_| false);
    let stays = |&state: &u32| {
        chain.arcs(state).all(|arc| components.of[arc.0 as usize] == components.of[state as usize])
    };
    components.iter().filter(|members| members.iter().all(stays)).map(<[u32]>::to_vec).collect()
}

/// If the walk from `start` looks the same run backwards, a number for each state that it reaches,
/// in proportion to the state's share of the long run. The start is first.
///
/// None also where those numbers are so long that solving is quicker.
pub fn reversible_weights(chain: &Chain, start: u32) -> Option<Vec<(u32, RBig)>> {
    const MOST_BITS: usize = 1 << 26;
    let mut places = vec![UNREACHED; chain.states() as usize];
    places[start as usize] = 0;
    // Scaling each state's weights by its factor makes every arc as heavy as its twin.
    let (mut factors, mut next, mut bits) = (vec![(start, RBig::ONE)], 0, 0);
    while let Some((state, factor)) = factors.get(next).cloned() {
        for (to, weight) in chain.arcs(state) {
            let implied = match chain.is_symmetric {
                true => RBig::ONE,
                false => &factor * weight / chain.weight_between(to, state)?,
            };
            if places[to as usize] == UNREACHED {
                bits += implied.numerator().bit_len() + implied.denominator().bit_len();
                places[to as usize] = factors.len() as u32;
                factors.push((to, implied));
            } else if factors[places[to as usize] as usize].1 != implied {
                return None;
            }
        }
        next += 1;
        if bits > MOST_BITS {
            return None;
        }
    }
    let weights = factors.into_iter().map(|(state, factor)| (state, factor * chain.total(state)));
    (!chain.total(start).is_zero()).then(|| weights.collect())
}

/// The share of each state that has one, for a walk from `start`, in the order of the states.
pub fn long_run(
    chain: &Chain,
    start: u32,
    precision: Precision,
    budget: &Budget,
) -> Result<Vec<(u32, Bounds)>, Stop> {
    let classes = closed_classes(chain, [start]);
    let mut shares = Vec::new();
    for (class, chance) in
        classes.iter().zip(chances_to_enter(chain, start, &classes, precision, budget)?)
    {
        let within = stationary(chain, class, precision, budget)?;
        shares.extend(
            within.into_iter().map(|(state, share)| (state, (&share * &chance).at_most_one())),
        );
    }
    shares.arrange_by(|share| share.0);
    Ok(shares)
}

fn chances_to_enter(
    chain: &Chain,
    start: u32,
    classes: &[Vec<u32>],
    precision: Precision,
    budget: &Budget,
) -> Result<Vec<Bounds>, Stop> {
    if classes.len() == 1 {
        return Ok(vec![Bounds::ONE]);
    }
    let numbered = classes
        .iter()
        .enumerate()
        .flat_map(|(number, class)| class.iter().map(move |&state| (state, number)));
    let class_of: FxHashMap<_, _> = numbered.collect();
    let mut chances = vec![Bounds::ZERO; classes.len()];
    for (state, visits) in
        visits(chain, start, |state| class_of.contains_key(&state), precision, budget)?
    {
        for (to, weight) in chain.arcs(state) {
            if let Some(&class) = class_of.get(&to) {
                chances[class] =
                    &chances[class] + &(&visits * &Bounds::ratio(weight, chain.total(state)));
            }
        }
    }
    Ok(chances)
}

/// The stationary distribution of one closed class.
pub fn stationary(
    chain: &Chain,
    class: &[u32],
    precision: Precision,
    budget: &Budget,
) -> Result<Vec<(u32, Bounds)>, Stop> {
    if let [only] = class {
        return Ok(vec![(*only, Bounds::ONE)]);
    }
    // The class alone, so that the work does not grow with the rest of the chain.
    let mut own = Chain::default();
    for &state in class {
        own.push(chain.arcs(state).map(|(to, weight)| {
            (class.partition_point(|&other| other < to) as u32, weight.clone())
        }));
    }
    own.is_symmetric = chain.is_symmetric;
    let is_free = matches!(precision, Precision::Automatic | Precision::Exact);
    let weights = match is_free.then(|| reversible_weights(&own, 0)).flatten() {
        Some(weights) => {
            weights.into_iter().map(|(state, weight)| (state, Bounds::Exact(weight))).collect()
        }
        // Shares are in proportion to the visits between two stays in any one state.
        None => visits(&own, 0, |state| state == 0, precision, budget)?,
    };
    let total: Bounds = weights.iter().map(|weight| weight.1.clone()).sum();
    let share = |(state, weight): (u32, Bounds)| Some((class[state as usize], (&weight / &total)?));
    weights.into_iter().map(share).collect::<Option<_>>().ok_or(Stop::NotConverged)
}

/// The mean visits to each state by a walk from `start`, counting the first, until it steps onto
/// a state where `ends` holds. Every walk must do so in the end.
fn visits(
    chain: &Chain,
    start: u32,
    ends: impl Fn(u32) -> bool,
    precision: Precision,
    budget: &Budget,
) -> Result<Vec<(u32, Bounds)>, Stop> {
    let Reduction { mut system, places, .. } = Reduction::new(chain, &[start], &ends);
    system.join_blocks();
    let states: Vec<_> =
        (0..chain.states()).filter(|&state| places[state as usize] < system.target()).collect();
    let wanted: Vec<_> = states.iter().map(|&state| places[state as usize]).collect();
    let mut right_side = vec![UBig::ZERO; wanted.len()];
    let first_steps =
        if ends(start) { chain.arcs(start).collect() } else { vec![(start, chain.total(start))] };
    for (to, weight) in first_steps {
        if let Some(entry) = right_side.get_mut(places[to as usize] as usize) {
            *entry += weight;
        }
    }
    let request = Request {
        system: &system,
        right_side,
        is_transposed: true,
        is_summed: false,
        wanted: &wanted,
        budget,
    };
    solver::solve(&request, precision, |values| {
        let scaled = |(&state, value): (&u32, &Bounds)| {
            (state, value * &Bounds::ratio(chain.total(state), chain.total(start)))
        };
        let mut visits: Vec<_> = states.iter().zip(&values.plain).map(scaled).collect();
        visits.extend(ends(start).then_some((start, Bounds::ONE)));
        // A share divides two of these, which doubles their error.
        Some((visits, values.plain.iter().all(|value| (value * value).has_ten_digits())))
    })
}
