//! One side's men in a part, and the placements that one move can leave them in.

use std::ops::Range;

use foregone_core::Word;
use foregone_core::ranking::advance;
use foregone_draughts::{Rules, Side};

use crate::cut::men_placements;
use crate::index::Indexer;

/// Some placements of so many men.
#[derive(Clone, Debug, Default)]
pub(super) struct Placements {
    /// Their ranks, in order.
    pub(super) runs: Vec<Range<u64>>,
    pub(super) count: u64,
}

impl Placements {
    pub(super) fn of(ranks: Range<u64>) -> Self {
        Self { count: ranks.end - ranks.start, runs: vec![ranks] }
    }

    fn marked(marks: &[u64]) -> Self {
        let mut found = Self::default();
        for (word, bits) in (0..).zip(marks) {
            for rank in bits.places().map(|bit| 64 * word + u64::from(bit)) {
                match found.runs.last_mut() {
                    Some(run) if run.end == rank => run.end += 1,
                    _ => found.runs.push(rank..rank + 1),
                }
                found.count += 1;
            }
        }
        found
    }

    pub(super) fn contains(&self, rank: u32) -> bool {
        let after = self.runs.partition_point(|run| run.end <= rank.into());
        self.runs.get(after).is_some_and(|run| run.start <= rank.into())
    }

    /// The ranks that lie in a range.
    pub(super) fn within(&self, range: &Range<u64>) -> Vec<u64> {
        self.runs
            .iter()
            .flat_map(|run| run.start.max(range.start)..run.end.min(range.end))
            .collect()
    }
}

/// The sets may hold more than play can reach, and never less.
#[derive(Debug)]
pub(super) struct Span {
    /// For each number of men, what captures can leave. The last is the part's own range.
    pub(super) survivors: Vec<Placements>,
    /// After a step out of the range.
    pub(super) stepped: Placements,
    /// After a capture by a king, or by a man that stays one.
    pub(super) jumped: Placements,
    /// The rest, after one is crowned by a step, and by a capture.
    pub(super) crowned: [Placements; 2],
    /// The greatest share of the range that has one total advance.
    pub(super) level_share: f64,
}

/// Where a man can go from one square. Squares are in its side's view.
struct Paths {
    advance: usize,
    steps: u128,
    landings: u128,
}

fn paths(rules: &Rules, side: Side) -> Vec<Paths> {
    let board = rules.board;
    let square = |seen: u64| board.square(board.view(side, seen));
    let from = |from: u64| {
        let (mut steps, mut landings) = (0, 0);
        let advance = board.advance(side, square(from));
        for to in 0..board.squares() {
            let rows = i64::from(board.advance(side, square(to))) - i64::from(advance);
            let columns = i64::from(square(to).column.abs_diff(square(from).column));
            // Each jump goes two rows and two columns.
            let is_landing = rows % 2 == 0 && (rows + columns) % 4 == 0;
            steps |= u128::from(rows == 1 && columns == 1) << to;
            landings |= u128::from(is_landing && (rules.backward_capture || columns <= rows)) << to;
        }
        Paths { advance: advance as usize, steps, landings }
    };
    (0..board.man_squares(side)).map(from).collect()
}

/// Hands over the squares of each of some placements.
fn visit(indexer: &Indexer, men: u32, placements: &Placements, mut visit: impl FnMut(u128)) {
    let mut members = vec![0; men as usize];
    for run in &placements.runs {
        indexer.binomials().unrank(run.start, &mut members);
        for _ in run.clone() {
            visit(members.iter().fold(0, |set, &square| set | 1 << square));
            advance(&mut members);
        }
    }
}

impl Span {
    pub(super) fn new(
        rules: &Rules,
        indexer: &Indexer,
        (side, men): (Side, u32),
        own: Range<u64>,
    ) -> Self {
        let total = |men: u32| men_placements(rules.board, side, men);
        if own == (0..total(men)) {
            let fewer = men.checked_sub(1).map(|men| Placements::of(0..total(men)));
            return Self {
                survivors: (0..=men).map(|men| Placements::of(0..total(men))).collect(),
                stepped: Placements::default(),
                jumped: Placements::of(own),
                crowned: [fewer.clone(), fewer].map(Option::unwrap_or_default),
                level_share: if men == 0 { 1.0 } else { 1.2 / f64::from(rules.board.height - 1) },
            };
        }
        let paths = paths(rules, side);
        let last_row = u128::MAX << paths.len();
        let rank = |set: u128| indexer.binomials().rank(set.places());
        let blank = |men: u32| vec![0_u64; total(men).div_ceil(64) as usize];
        let mark = |marks: &mut [u64], rank: u64| marks[rank as usize / 64] |= 1 << (rank % 64);

        let (mut stepped, mut jumped) = (blank(men), blank(men));
        let mut crowned = [blank(men - 1), blank(men - 1)];
        let mut levels = vec![0_u64; (men * rules.board.height) as usize];
        let mut survivors = vec![Placements::of(own.clone())];
        visit(indexer, men, &survivors[0], |set| {
            levels[set.places().map(|square| paths[square as usize].advance).sum::<usize>()] += 1;
            for square in set.places() {
                let (Paths { steps, landings, .. }, rest) =
                    (&paths[square as usize], set & !(1 << square));
                let after = |ends: u128| {
                    (ends & !rest & !last_row).places().map(move |to| rank(rest | 1 << to))
                };
                after(*steps).filter(|it| !own.contains(it)).for_each(|it| mark(&mut stepped, it));
                after(*landings).for_each(|it| mark(&mut jumped, it));
                for (marks, ends) in crowned.iter_mut().zip([steps, landings]) {
                    if ends & last_row != 0 {
                        mark(marks, rank(rest));
                    }
                }
            }
        });
        for left in (0..men).rev() {
            let mut marks = blank(left);
            visit(indexer, left + 1, &survivors[0], |set| {
                set.places().for_each(|square| mark(&mut marks, rank(set & !(1 << square))));
            });
            survivors.insert(0, Placements::marked(&marks));
        }
        Self {
            survivors,
            stepped: Placements::marked(&stepped),
            jumped: Placements::marked(&jumped),
            crowned: crowned.map(|marks| Placements::marked(&marks)),
            level_share: levels.into_iter().max().unwrap_or(0) as f64
                / (own.end - own.start) as f64,
        }
    }

    /// The part's own placements.
    pub(super) fn own(&self) -> &Placements {
        &self.survivors[self.survivors.len() - 1]
    }
}
