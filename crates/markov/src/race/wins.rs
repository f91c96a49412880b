//! Each player's chance to win a race. The players do not meet, so their turns are independent.

use dashu_int::UBig;
use foregone_core::{Budget, Stop};

use crate::bounds::fraction;
use crate::solver::QUICK_WORK;
use crate::wide::Wide;
use crate::{Bounds, Chain, Detail, FirstPassage, Precision};

/// The most states of the whole game that are solved without being asked to.
const MOST_QUICK_STATES: f64 = 3000.0;

/// The chance of each player in turn. `alone` is one player's passage to `goal`, and `overall` its
/// chance of ever arriving.
pub fn wins(
    alone: &FirstPassage,
    goal: u32,
    overall: &Bounds,
    players: u32,
    budget: &Budget,
) -> Result<Vec<Bounds>, Stop> {
    let precision = alone.precision;
    if players == 1 || *overall == Bounds::ZERO {
        return Ok(vec![overall.clone(); players as usize]);
    }
    let mut squares: Vec<_> = alone.unknowns().collect();
    // One more place stands for every square from which the goal cannot be reached.
    squares.extend(alone.trap());
    let states = f64::from(players) * (squares.len() as f64).powf(players.into());
    if precision != Precision::Exact && states > MOST_QUICK_STATES {
        return by_rounds(alone, overall, players, budget);
    }
    let arcs =
        squares.iter().map(|&square| alone.chain.row(square).len()).max().unwrap_or(0) as f64;
    if states * (400.0 + 100.0 * arcs) > budget.memory as f64 || states > 1e9 {
        return Err(Stop::OutOfMemory);
    }
    let (game, start) = whole_game(alone, goal, &squares, players, budget)?;
    let chance = |winner: u32| {
        let passage =
            FirstPassage::new(&game, vec![start], &[game.states() - players + winner], precision);
        Ok(passage.moments(Detail::Mean, budget)?.swap_remove(0).probability)
    };
    let mut chances = (0..players - 1).map(chance).collect::<Result<Vec<_>, Stop>>()?;
    let others: Bounds = chances.iter().cloned().sum();
    let is_rest = *overall == Bounds::ONE && others.exact().is_some();
    chances.push(if is_rest { &Bounds::ONE - &others } else { chance(players - 1)? });
    Ok(chances)
}

/// The chain of every player's square and whose turn it is, and its start. Its last states are
/// the wins of each player.
fn whole_game(
    alone: &FirstPassage,
    goal: u32,
    squares: &[u32],
    players: u32,
    budget: &Budget,
) -> Result<(Chain, u32), Stop> {
    let base = squares.len() as u32;
    let mut digits = vec![base - 1; alone.chain.states() as usize];
    (0..).zip(squares).for_each(|(digit, &square)| digits[square as usize] = digit);
    let placings = base.pow(players);
    let mut game = Chain::default();
    for turn in 0..players {
        let (unit, next_turn) = (base.pow(turn), (turn + 1) % players * placings);
        for placing in 0..placings {
            budget.check()?;
            let own = placing / unit % base;
            let after = |to: u32| match to == goal {
                true => players * placings + turn,
                false => next_turn + placing - own * unit + digits[to as usize] * unit,
            };
            let arcs = alone.chain.arcs(squares[own as usize]);
            game.push(arcs.map(|(to, weight)| (after(to), weight.clone())));
        }
    }
    (0..players).for_each(|_| game.push(std::iter::empty::<(u32, UBig)>()));
    Ok((game, (0..players).map(|turn| digits[alone.starts[0] as usize] * base.pow(turn)).sum()))
}

/// Adds up the rounds until the chance that the game goes on is negligible. A player wins in a
/// round if it arrives then, those before it have not arrived, and those after it had not.
fn by_rounds(
    alone: &FirstPassage,
    overall: &Bounds,
    players: u32,
    budget: &Budget,
) -> Result<Vec<Bounds>, Stop> {
    /// Wide floats take about this many times as long as plain ones.
    const COST: f64 = 8.0;
    let distribution = alone.distribution();
    let most_rounds =
        4.0 * QUICK_WORK / COST / (distribution.step_work() + 6.0 * f64::from(players));
    let powers = |base: Wide| {
        std::iter::successors(Some(Wide::ONE), |&power| Some(power * base))
            .take(players as usize)
            .collect::<Vec<_>>()
    };
    let ever = Wide::size_of(overall.floats()[1].max(f64::MIN_POSITIVE));

    // Each is kept twice: from the least that its terms can be, and from the most.
    let mut sums = [(); 2].map(|()| vec![Wide::ZERO; players as usize]);
    let mut waited = [(); 2].map(|()| powers(Wide::ONE));
    let (mut arrived, mut rest) = (Wide::ZERO, Wide::ONE);
    for arrival in distribution.wide_arrivals().take(most_rounds as usize + 1) {
        budget.check()?;
        arrived = arrived + arrival;
        let [least, most] = arrived.range();
        for ((sums, waited), arrived) in sums.iter_mut().zip(&mut waited).zip([most, least]) {
            let waiting = powers(Wide::ONE.distance(arrived.min(Wide::ONE)));
            for ((sum, &before), &after) in sums.iter_mut().zip(&waiting).zip(waited.iter().rev()) {
                *sum = *sum + arrival * before * after;
            }
            *waited = waiting;
        }
        rest = ever.distance(least) * waited[1][players as usize - 1];
        if rest.to_f64() < 1e-14 * sums[0][players as usize - 1].to_f64().max(0.1 * ever.to_f64()) {
            break;
        }
    }
    // Taking a chance from 1 is not covered by the relative bounds.
    let slack = fraction(1e-30) * ever.to_fraction();
    let bounds = |(low, high): (&Wide, &Wide)| {
        let low = (low.range()[0].to_fraction() - &slack).max(crate::RBig::ZERO);
        Bounds::Between(low, (*high + rest).range()[1].to_fraction() + &slack).at_most_one()
    };
    Ok(sums[0].iter().zip(&sums[1]).map(bounds).collect())
}
