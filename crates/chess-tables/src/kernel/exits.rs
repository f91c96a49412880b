//! What the captures and promotions of one plane are worth.

use cozy_chess::{
    BitBoard, Color, Piece, Rank, Square, get_between_rays, get_king_moves, get_pawn_quiets,
};
use foregone_chess::attacks;
use foregone_core::{Cell, Outcome};
use foregone_store::StoreError;

use super::bits::{self, EMPTY, Plane};
use super::legal;
use crate::Reader;
use crate::index::Placement;
use crate::material::PROMOTIONS;

/// The best child that each position of a plane has in another table, or a hole if it has none.
pub(super) struct Exits {
    pub(super) best: [[u8; 64]; 64],
    /// The children that have been met, which include all of `best`.
    pub(super) met: [bool; 256],
    pub(super) legal: Plane,
}

impl Exits {
    pub(super) fn find(
        tables: &Reader,
        placement: &Placement,
        mover: Color,
    ) -> Result<Self, StoreError> {
        let mut exits = Self {
            best: [[u8::HOLE; 64]; 64],
            met: [false; 256],
            legal: legal::pairs(placement, mover),
        };
        exits.met[usize::from(u8::HOLE)] = true;
        if let Some(passed) = placement.passed {
            exits.take_en_passant(tables, placement, passed, mover)?;
        }
        let occupied = placement.occupied();
        let enemies =
            placement.men.iter().filter(|it| it.0.color != mover).map(|it| it.1).collect();
        for &(man, from) in placement.men.iter().filter(|it| it.0.color == mover) {
            let promotes =
                man.piece == Piece::Pawn && from.rank() == Rank::Seventh.relative_to(mover);
            let steps =
                if promotes { get_pawn_quiets(from, mover, occupied) } else { BitBoard::EMPTY };
            for to in attacks(man, from, occupied) & enemies | steps {
                for &piece in
                    if promotes { &PROMOTIONS[..] } else { std::slice::from_ref(&man.piece) }
                {
                    let mut child = without(placement, [from, to]);
                    child.men.push((foregone_chess::Man { piece, ..man }, to));
                    exits.add(tables, child, mover, get_between_rays(from, to).0)?;
                }
            }
        }
        for victim in enemies {
            crate::planes::with_plane(tables, without(placement, [victim; 2]), !mover, |view| {
                let mut line = [u8::HOLE; 64];
                for (other, cell) in line.iter_mut().enumerate() {
                    *cell = if mover == Color::White {
                        view.cell(victim as usize, other)
                    } else {
                        view.cell(other, victim as usize)
                    };
                    exits.met[usize::from(*cell)] = true;
                }
                for from in get_king_moves(victim).into_iter().map(|it| it as usize) {
                    let raise = |(best, cell): (&mut u8, u8)| *best = cell.max(*best);
                    match mover {
                        Color::White => exits.best[from].iter_mut().zip(line).for_each(raise),
                        Color::Black => exits
                            .best
                            .iter_mut()
                            .map(|row| &mut row[from])
                            .zip(line)
                            .for_each(raise),
                    }
                }
            })?;
        }
        tables.folder.0.has_rule.then(|| exits.reset());
        Ok(exits)
    }

    /// In a table of resets, every exit wins or loses in one ply.
    fn reset(&mut self) {
        let [won, lost] =
            [Outcome::Win(1), Outcome::Loss(2)].map(|it| u8::pack(it).unwrap_or(u8::DRAW));
        for cell in self.best.as_flattened_mut() {
            *cell = if *cell > u8::DRAW {
                lost
            } else if *cell == u8::DRAW {
                *cell
            } else {
                won.min(*cell)
            };
        }
        self.met = std::array::from_fn(|cell| [u8::HOLE, won, lost].contains(&(cell as u8)));
    }

    /// Adds a move that leaves the kings where they are, unless one stands on its path.
    fn add(
        &mut self,
        tables: &Reader,
        child: Placement,
        mover: Color,
        path: u64,
    ) -> Result<(), StoreError> {
        let mut clear = EMPTY;
        bits::add_clear_of(&mut clear, &self.legal, path);
        crate::planes::with_plane(tables, child, !mover, |view| {
            for (white, (row, clear)) in
                self.best.iter_mut().zip(clear).enumerate().filter(|it| it.1.1 != 0)
            {
                for (black, best) in row.iter_mut().enumerate() {
                    let cell =
                        view.cell(white, black) & 0_u8.wrapping_sub((clear >> black & 1) as u8);
                    (*best, self.met[usize::from(cell)]) = (cell.max(*best), true);
                }
            }
        })
    }

    /// Adds the captures en passant, and keeps only the positions that have one after a legal double step.
    fn take_en_passant(
        &mut self,
        tables: &Reader,
        placement: &Placement,
        passed: Square,
        mover: Color,
    ) -> Result<(), StoreError> {
        let [home, middle, reached] = [Rank::Second, Rank::Third, Rank::Fourth]
            .map(|rank| Square::new(passed.file(), rank.relative_to(!mover)));
        let mut before = placement.clone();
        before.men.iter_mut().filter(|it| it.1 == reached).for_each(|it| it.1 = home);
        let is_taker = |it: &&(foregone_chess::Man, Square)| {
            it.0 == foregone_chess::Man { piece: Piece::Pawn, color: mover }
                && attacks(it.0, it.1, placement.occupied()).has(passed)
        };
        for &(pawn, from) in placement.men.iter().filter(is_taker).filter(|_| middle == passed) {
            let mut child = without(placement, [from, reached]);
            child.men.push((pawn, passed));
            self.add(tables, child, mover, 0)?;
        }
        let earlier = legal::pairs(&before, !mover);
        for ((legal, row), earlier) in self.legal.iter_mut().zip(&self.best).zip(earlier) {
            *legal &= earlier
                & row
                    .iter()
                    .rfold(0, |can_take, &cell| can_take << 1 | u64::from(cell != u8::HOLE));
        }
        Ok(())
    }
}

fn without(placement: &Placement, squares: [Square; 2]) -> Placement {
    Placement {
        men: placement.men.iter().copied().filter(|it| !squares.contains(&it.1)).collect(),
        passed: None,
    }
}
