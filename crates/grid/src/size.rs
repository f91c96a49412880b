//! How large a game is: by formula, and by sampling.

use dashu_int::UBig;
use foregone_core::{Budget, Game};

use crate::board::Cell;
use crate::cells::Cells;
use crate::game::{Grid, Move, Plain, Position};
use crate::rules::Placing;

fn factorial(number: usize) -> UBig {
    (1..=number).map(UBig::from).product()
}

fn choose(all: usize, some: usize) -> UBig {
    (0..some).fold(UBig::ONE, |ways, taken| ways * (all - taken) / (taken + 1))
}

impl Plain {
    /// The numbers of pieces and the side to move at each ply from a root, until they repeat.
    pub(crate) fn stages(
        &self,
        mut counts: [usize; 2],
        mut mover: usize,
    ) -> Vec<([usize; 2], usize)> {
        let (rules, mut stages) = (self.rules(), Vec::new());
        while !stages.iter().rev().take(2).any(|&stage| stage == (counts, mover)) {
            stages.push((counts, mover));
            let has_supply =
                rules.placing != Placing::Never && counts[mover] < rules.sides[mover].supply;
            match has_supply {
                true if counts[0] + counts[1] == rules.board.cells().len() => break,
                false if rules.only_places() => break,
                _ => counts[mover] += usize::from(has_supply),
            }
            mover = 1 - mover;
        }
        stages
    }

    /// The ways to fill each number of cells, when so many are free in each column.
    fn fillings(&self, position: &Position) -> Vec<UBig> {
        let free = self.all.without(position.filled());
        if !self.rules.has_gravity() {
            let next = |(ways, filled): &(UBig, usize)| {
                Some((ways * (free.count() - filled) / (filled + 1), filled + 1))
            };
            return std::iter::successors(Some((UBig::ONE, 0)), |last| {
                (last.1 < free.count()).then(|| next(last))?
            })
            .map(|it| it.0)
            .collect();
        }
        self.rules.columns.iter().fold(vec![UBig::ONE], |ways, column| {
            let room = column.clone().filter(|&cell| free.has(cell)).count();
            let sum = |filled: usize| {
                ways[filled.saturating_sub(room)..ways.len().min(filled + 1)].iter().sum()
            };
            (0..ways.len() + room).map(sum).collect()
        })
    }

    /// The boards that are not empty and have as many pieces of each side as play can leave.
    pub fn placements(&self) -> UBig {
        let (start, fillings) = (self.start(), self.fillings(&Position::EMPTY));
        let mut counts: Vec<_> =
            self.stages(start.counts(), start.mover()).into_iter().map(|stage| stage.0).collect();
        counts.dedup();
        let ways =
            |[first, second]: [usize; 2]| &fillings[first + second] * choose(first + second, first);
        counts.into_iter().filter(|&counts| counts != [0, 0]).map(ways).sum()
    }

    /// In a game that only places pieces, a bound on the positions at each ply from a root.
    pub fn bound_plies(&self, root: &Position) -> Vec<f64> {
        let plies = self.stages(root.counts(), root.mover()).len();
        let fillings = self.fillings(root).into_iter().take(plies).enumerate();
        fillings.map(|(ply, ways)| (ways * choose(ply, ply / 2)).to_f64().value()).collect()
    }

    /// The naive bound on boards: three states for each cell that can change.
    pub fn naive_boards(&self, root: &Position) -> UBig {
        let settled = if self.rules.only_places() { root.filled().count() } else { 0 };
        UBig::from(3_u8).pow(self.all.count() - settled)
    }

    /// The naive bound on games: the orders in which the empty cells can be filled. There is none
    /// where pieces move or vanish.
    pub fn naive_orderings(&self, root: &Position) -> Option<UBig> {
        let free = self.all.without(root.filled());
        let columns = self.rules.columns.iter().filter(|_| self.rules.has_gravity());
        let fixed: UBig = columns
            .map(|column| factorial(column.clone().filter(|&cell| free.has(cell)).count()))
            .product();
        self.rules.only_places().then(|| factorial(free.count()) / fixed)
    }
}

impl<const N: usize> Grid<N> {
    /// Keeps a sample that is about uniform over each ply. Every position of the next ply is
    /// counted once by weighing each move by one over the number of moves that lead to its result.
    pub(crate) fn sample_plies(&self, root: &Position<N>, budget: &Budget) -> (Vec<f64>, bool) {
        let size = match self.all.count() {
            // The job is too short to be worth a long estimate.
            ..=20 => 150,
            cells => (40_000 / cells).clamp(50, 1000),
        };
        let (mut random, mut sample) = (fastrand::Rng::with_seed(1), vec![*root; size]);
        let (mut plies, mut going_on) = (vec![1.0], 1.0);
        while budget.check().is_ok() {
            let step = |position: &Position<N>| {
                let open = self.open_cells(position.filled());
                let moves = if position.ending.is_none() && self.has_supply(position) {
                    open.count()
                } else {
                    0
                };
                let to = open.iter().nth(random.usize(..moves.max(1))).filter(|_| moves > 0)?;
                let child = self.play(position, &Move { from: None, to });
                Some((child, moves as f64 / self.parents(root, &child) as f64))
            };
            let mut children: Vec<_> = sample.iter().filter_map(step).collect();
            let mean = |children: &[(Position<N>, f64)]| {
                children.iter().map(|child| child.1).sum::<f64>() / size as f64
            };
            plies.extend((!children.is_empty()).then(|| going_on * mean(&children)));
            children.retain(|child| child.0.ending.is_none());
            if children.is_empty() {
                return (plies, true);
            }
            let gap = mean(&children);
            going_on *= gap;
            sample.clear();
            let mut ahead = random.f64() * gap;
            for (child, weight) in children {
                ahead -= weight;
                while ahead < 0.0 {
                    sample.push(child);
                    ahead += gap;
                }
            }
        }
        (plies, false)
    }

    /// The pieces among some that could have been placed last.
    pub(crate) fn uppermost(&self, some: Cells<N>, filled: Cells<N>) -> Cells<N> {
        let tops = self
            .rules
            .columns
            .iter()
            .filter_map(|column| column.clone().rfind(|&cell| filled.has(cell)));
        if self.rules.has_gravity() { some & tops.collect() } else { some }
    }

    /// The number of reachable positions with a move to this one.
    fn parents(&self, root: &Position<N>, child: &Position<N>) -> usize {
        let last = 1 - child.mover();
        let is_parent = |&cell: &Cell| {
            let mut pieces = child.pieces;
            pieces[last].flip(cell);
            (child.ending.is_none() || self.goal_met(&pieces[last], last).is_none())
                && (!self.rules.has_gravity()
                    || self.can_take_back(root, pieces, 1 - last, &mut 64))
        };
        self.uppermost(child.pieces[last].without(root.filled()), child.filled())
            .iter()
            .filter(is_parent)
            .count()
            .max(1)
    }

    /// Whether pieces can be lifted in turn until the root is left. It says yes once out of steps.
    fn can_take_back(
        &self,
        root: &Position<N>,
        pieces: [Cells<N>; 2],
        side: usize,
        steps: &mut u32,
    ) -> bool {
        *steps = steps.saturating_sub(1);
        let mut lifted =
            self.uppermost(pieces[side].without(root.filled()), pieces[0] | pieces[1]).iter();
        *steps == 0
            || pieces == root.pieces
            || lifted.any(|cell| {
                let mut fewer = pieces;
                fewer[side].flip(cell);
                self.can_take_back(root, fewer, 1 - side, steps)
            })
    }
}
