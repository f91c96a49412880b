//! What can be proved of a position without search, in a game that only places pieces.

use std::cmp::Reverse;

use foregone_core::{Arrange, Bounds, Game, Guided, Outcome, Stop};

use crate::cells::Cells;
use crate::game::{Grid, Move, Position};
use crate::rules::Placing;

/// A line that lacks `n` pieces weighs `WHOLE >> n`, rounded up.
const WHOLE: u64 = 1 << 40;

/// The lines that one side can still make.
struct Prospects<const N: usize> {
    fewest_lacking: usize,
    weight: u64,
    /// The cells that would complete one.
    threats: Cells<N>,
}

fn weight(lacking: usize) -> u64 {
    WHOLE >> lacking.min(40)
}

impl<const N: usize> Guided for Grid<N> {
    fn survey(
        &self,
        position: &Position<N>,
        target: Outcome,
        children: &mut Vec<Position<N>>,
    ) -> Result<Bounds, Stop> {
        let open = self.open_cells(position.filled());
        if position.ending.is_some() || open.is_empty() || !self.has_supply(position) {
            return Ok(self.ending(position).into());
        }
        if self.rules.is_race_to_a_line() {
            return Ok(self.survey_race(position, open, target, children));
        }
        let first = children.len();
        let mut least = Outcome::Loss(1);
        for child in open.iter().map(|to| self.play(position, &Move { from: None, to })) {
            match child.ending {
                Some(ending) => least = least.max(Outcome::ended(ending).for_parent()),
                None => children.push(child),
            }
        }
        let bounds = match children.len() == first || least == Outcome::Win(1) {
            true => least.into(),
            false => Bounds::new(least, Outcome::Win(1)),
        };
        if bounds.settle(target).is_some() {
            children.truncate(first);
        }
        Ok(bounds)
    }
}

impl<const N: usize> Grid<N> {
    /// The lines that a side with so many moves left can make, and what each lacks.
    #[inline(always)]
    fn live_lines(
        &self,
        position: &Position<N>,
        side: usize,
        moves: usize,
    ) -> impl Iterator<Item = (Cells<N>, usize)> {
        let [own, other] = [position.pieces[side], position.pieces[1 - side]];
        let unblocked = self.lines.iter().filter(move |&&line| (line & other).is_empty());
        unblocked
            .map(move |line| line.without(own))
            .map(|rest| (rest, rest.count()))
            .filter(move |line| line.1 <= moves)
    }

    fn survey_race(
        &self,
        position: &Position<N>,
        open: Cells<N>,
        target: Outcome,
        children: &mut Vec<Position<N>>,
    ) -> Bounds {
        let empty = self.all.without(position.filled()).count();
        let sides = [(position.mover(), empty.div_ceil(2)), (1 - position.mover(), empty / 2)];
        let [own, other] = sides.map(|(side, moves)| {
            let mut found =
                Prospects { fewest_lacking: usize::MAX, weight: 0, threats: Cells::EMPTY };
            for (rest, lacking) in self.live_lines(position, side, moves) {
                found.fewest_lacking = found.fewest_lacking.min(lacking);
                found.weight += weight(lacking);
                found.threats = if lacking == 1 { found.threats | rest } else { found.threats };
            }
            found
        });
        let forced = other.threats & open;
        if !(own.threats & open).is_empty() {
            return Outcome::Win(1).into();
        } else if forced.count() > 1 {
            return Outcome::Loss(2).into();
        }
        // Erdős and Selfridge: a side that only blocks can stop lines that weigh under 1/2, or
        // under 1 if it moves first. That needs a free choice of cell.
        let is_free = self.rules.placing == Placing::Free;
        let most = match own.weight == 0 || (is_free && own.weight < WHOLE / 2) {
            true => Outcome::Draw,
            false => Outcome::Win(2 * own.fewest_lacking.max(2) as u32 - 1),
        };
        let least = match other.weight == 0 || (is_free && other.weight < WHOLE) {
            true => Outcome::Draw,
            false => Outcome::Loss(2 * other.fewest_lacking as u32),
        };
        let bounds = Bounds::new(least, most);
        if bounds.settle(target).is_some() {
            return bounds;
        }

        let mut merits = vec![0; self.rules.board.cells().len()];
        for (side, moves) in sides.into_iter().filter(|_| forced.is_empty()) {
            for (rest, lacking) in self.live_lines(position, side, moves) {
                rest.iter().for_each(|cell| merits[usize::from(cell)] += weight(lacking));
            }
        }
        let mut cells: Vec<_> = if forced.is_empty() { open } else { forced }.iter().collect();
        cells.arrange_by(|&cell| Reverse(merits[usize::from(cell)]));
        // A piece never hurts its owner, so a cell on no live line is no better than any other.
        if is_free {
            cells.truncate(cells.partition_point(|&cell| merits[usize::from(cell)] > 0).max(1));
        }
        children.extend(cells.into_iter().map(|to| self.play(position, &Move { from: None, to })));
        bounds
    }
}
