//! Counts the arrangements of the men by formula.

use dashu_int::UBig;

use crate::game::Chess;

fn choose(from: usize, taken: usize) -> UBig {
    (0..taken).fold(UBig::ONE, |ways, done| ways * (from - done) / (done + 1))
}

/// For each number of pawns and of other men, the ways to say which of the others is which.
fn one_side() -> Vec<(usize, usize, UBig)> {
    // The king, then knights, bishops, rooks and queens: the men so far, those promoted, and the ways.
    let mut armies = vec![(1, 0, UBig::ONE)];
    for usual in [2, 2, 2, 1_usize] {
        let with_more = |(men, promoted, ways): (usize, usize, UBig)| {
            (0..=usual + 8 - promoted).map(move |more| {
                (
                    men + more,
                    promoted + more.saturating_sub(usual),
                    &ways * choose(men + more, more),
                )
            })
        };
        armies = armies.into_iter().flat_map(with_more).collect();
    }
    let ways = |pawns: usize, others: usize| {
        armies.iter().filter(|it| it.0 == others && it.1 + pawns <= 8).map(|it| &it.2).sum()
    };
    (0..=8)
        .flat_map(|pawns| (1..=16 - pawns).map(move |others| (pawns, others)))
        .map(|it| (it.0, it.1, ways(it.0, it.1)))
        .collect()
}

impl Chess {
    /// The boards with a king a side, no pawn on an end rank, and no more promoted pieces than
    /// missing pawns. Checks are ignored.
    pub fn placements() -> UBig {
        let (sides, mut total) = (one_side(), UBig::ZERO);
        for (pawns, others, ways) in &sides {
            for (more_pawns, more_others, more_ways) in &sides {
                let free = 64 - pawns - more_pawns;
                let squares = choose(48, *pawns)
                    * choose(48 - pawns, *more_pawns)
                    * choose(free, *others)
                    * choose(free - others, *more_others);
                total += squares * ways * more_ways;
            }
        }
        total
    }
}
