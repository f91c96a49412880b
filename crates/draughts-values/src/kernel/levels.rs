//! Counts how long the loser can put off a conversion, in one tile that has been solved.

use std::sync::Arc;

use foregone_core::bits::{Bits, BitsTask, Row};
use foregone_core::simd::Instructions;
use foregone_core::{Budget, Stop, parallel};
use foregone_draughts::Side;
use foregone_draughts_tables::Material;

use super::chunk::Chunk;
use super::party::Party;
use super::shelf::{Kept, Shelves};
use super::tile::{Half, Plane};
use crate::army::{Armies, Army};
use crate::geometry::Geometry;
use crate::scope::Scope;

/// For each position that the side to move loses, the winner's moves of kings until it converts.
pub(crate) struct Levels {
    winner: Side,
    /// The winner's and the loser's.
    men: [Army; 2],
    armies: [Arc<Armies>; 2],
    firsts: [u32; 2],
    rows: usize,
    /// After round `r` the losses so far are flipped in the plane of the bit that changes between
    /// the Gray codes of `r` and `r + 1`. So a cell has the code of its round, less that of `rounds`.
    planes: Vec<Vec<Row>>,
    rounds: u32,
}

struct Count<'a> {
    scope: &'a Scope,
    shelves: &'a Shelves<'a>,
    material: Material,
    levels: Levels,
    budget: &'a Budget,
}

impl Levels {
    /// Those of the tile that has Black's and White's armies. Its material must be on the shelves.
    pub(crate) fn count(
        (scope, shelves): (&Scope, &Shelves),
        (material, armies): (Material, [Army; 2]),
        winner: Side,
        instructions: Instructions,
        budget: &Budget,
    ) -> Result<Self, Stop> {
        let sides = [winner, winner.other()];
        let (men, armies) =
            (sides.map(|it| armies[it as usize]), sides.map(|it| scope.armies(material, it)));
        let levels =
            Self { winner, men, armies, firsts: [0; 2], rows: 0, planes: Vec::new(), rounds: 0 };
        instructions.run_on_bits(Count { scope, shelves, material, levels, budget })
    }

    /// The count for Black's and White's armies with a side to move, if that is a loss of this tile.
    pub(crate) fn of(&self, geometry: &Geometry, armies: &[Army; 2], to_move: Side) -> Option<u32> {
        let place = |at: usize| {
            let (army, own) = (&armies[[self.winner, to_move][at] as usize], &self.men[at]);
            let is_here = army.men() == own.men() && army.kings().len() == own.kings().len();
            is_here.then(|| (self.armies[at].index(geometry, army) - self.firsts[at]) as usize)
        };
        let (row, column) = (place(0).filter(|_| to_move != self.winner)?, place(1)?);
        let bit =
            |plane: &Vec<Row>| u32::from(plane[column / Row::BITS * self.rows + row].has(column));
        let code = self.planes.iter().rfold(0, |code, plane| code << 1 | bit(plane))
            ^ self.rounds
            ^ self.rounds >> 1;
        Some((0..u32::BITS).fold(0, |round, shift| round ^ code >> shift))
            .filter(|&it| it < self.rounds)
    }
}

impl BitsTask for Count<'_> {
    type Output = Result<Levels, Stop>;

    fn run<B: Bits>(self) -> Self::Output {
        let Self { scope, shelves, material, mut levels, budget } = self;
        let sides = [levels.winner, levels.winner.other()];
        let parties = sides.map(|side| Party::new(scope, material, side));
        let chunks = parallel::map(parties.iter().zip(&levels.men), |(party, army)| {
            Chunk::new(party, party.armies.chunk_of(party.armies.index(party.geometry, army)), true)
        });
        let half = Half { parties: parties.each_ref(), chunks: [&chunks[0], &chunks[1]] };
        let mut planes: [[Plane; 2]; 2] = Default::default();
        parallel::try_map(
            [half, half.reply()].into_iter().zip(sides).zip(&mut planes),
            |((half, side), planes)| {
                let reply = scope.stored(material.with_turn(side.other()));
                half.open::<B>(
                    planes,
                    (shelves, &|waiters, movers| {
                        shelves.sheet(reply, Kept::Whole, waiters, movers)
                    }),
                    budget,
                )
            },
        )?;
        (levels.firsts, levels.rows) =
            (half.chunks.map(|it| it.first_block * Row::BITS as u32), chunks[0].armies.len());
        let [[_, mut no_win], [mut loses, _]] = planes;
        half.converge::<B>([&mut no_win, &mut loses], &mut |lost| {
            levels.rounds += 1;
            match levels.planes.get_mut(levels.rounds.trailing_zeros() as usize) {
                Some(plane) => {
                    plane.iter_mut().zip(&lost.cells).for_each(|(row, &lost)| *row = *row ^ lost)
                }
                None => levels.planes.push(lost.cells.clone()),
            }
            budget.check()
        })?;
        Ok(levels)
    }
}
