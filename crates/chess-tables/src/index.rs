//! Numbers the positions of one material.
//!
//! A *plane* is one placement of the men other than the kings, with a cell for every pair of
//! squares of the kings. Of the placements that are alike by symmetry, only the least has a plane.
//!
//! ```text
//! index = 4096 * plane + 64 * White's king + Black's king        a1 = 0, b1 = 1, ... h8 = 63
//! ```

use arrayvec::ArrayVec;
use cozy_chess::{BitBoard, Color, Piece, Rank, Square, get_pawn_attacks};
use foregone_chess::{Man, Position, Setup};
use foregone_core::Arrange;

use crate::material::{MOST_OTHERS, Material, Slice};
use crate::symmetry::Symmetry;

pub(crate) const PLANE_CELLS: usize = 64 * 64;
const NO_PLANE: u32 = u32::MAX;

/// The men other than the kings.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Placement {
    pub(crate) men: ArrayVec<(Man, Square), MOST_OTHERS>,
    /// The square that a pawn has just passed, if it can be taken there.
    pub(crate) passed: Option<Square>,
}

impl Placement {
    /// The position must have few enough men.
    pub(crate) fn of(position: &Position) -> Self {
        let squares = position.board.occupied() - position.board.pieces(Piece::King);
        let men = squares
            .into_iter()
            .filter_map(|square| Some((position.man_on(square)?, square)))
            .collect();
        Self { men, passed: position.en_passant() }
    }

    pub(crate) fn occupied(&self) -> BitBoard {
        self.men.iter().map(|it| it.1).collect()
    }

    /// The table that has it with a side to move, and whether it had to be mirrored for that,
    /// with the colours exchanged. Its men are left in the order of the index.
    pub(crate) fn normalise(&mut self, to_move: Color) -> (Slice, bool) {
        let material =
            self.men.iter().fold(Material::default(), |material, it| material.with(it.0, 1));
        let (slice, is_mirrored) = material.stored(to_move);
        if is_mirrored {
            self.passed = self.passed.map(Square::flip_rank);
            for (man, square) in &mut self.men {
                (man.color, *square) = (!man.color, square.flip_rank());
            }
        }
        self.men.arrange_by(|it| (it.0.piece, it.0.color as u8));
        (slice, is_mirrored)
    }

    /// The squares as the digits of one number.
    #[inline]
    fn key(&self, symmetry: Symmetry) -> usize {
        self.men.iter().fold(0, |key, it| 64 * key + symmetry.of_number(it.1 as usize))
    }

    /// The same men in each order that keeps their kinds in place.
    fn orders(&self) -> impl Iterator<Item = Self> {
        const ORDERS: [[usize; 3]; 6] =
            [[0, 1, 2], [1, 0, 2], [0, 2, 1], [2, 1, 0], [1, 2, 0], [2, 0, 1]];
        ORDERS.into_iter().take([1, 1, 2, 6][self.men.len()]).filter_map(|order| {
            let moved = self
                .men
                .iter()
                .zip(order)
                .map(|(own, at)| Some(self.men[at]).filter(|it| it.0 == own.0));
            Some(Self { men: moved.collect::<Option<_>>()?, passed: None })
        })
    }

    /// Each square that one of its pawns may just have passed, beside an enemy pawn.
    pub(crate) fn passable(&self) -> impl Iterator<Item = Square> {
        self.men.iter().filter_map(|&(pawn, square)| {
            let [home, passed, reached] = [Rank::Second, Rank::Third, Rank::Fourth]
                .map(|rank| Square::new(square.file(), rank.relative_to(pawn.color)));
            let can_take = |&(other, from): &(Man, Square)| {
                other == Man { piece: Piece::Pawn, color: !pawn.color }
                    && get_pawn_attacks(from, other.color).has(passed)
            };
            let fits = pawn.piece == Piece::Pawn
                && square == reached
                && self.men.iter().any(can_take)
                && self.occupied().is_disjoint(home.bitboard() | passed.bitboard());
            fits.then_some(passed)
        })
    }
}

/// One plane of a table.
#[derive(Clone, Debug)]
pub(crate) struct Site {
    pub(crate) placement: Placement,
    /// The plane of the same men with no right of en passant.
    pub(crate) base: u32,
    /// A bit for each symmetry that leaves the placement as it is.
    fixed_by: u8,
}

/// The planes of one material.
pub struct Index {
    pub(crate) material: Material,
    /// In order of key, and then those with a right of en passant.
    pub(crate) sites: Vec<Site>,
    pub(crate) first_passing: usize,
    /// For each key, its plane times 8, plus the symmetry that leads there.
    planes: Vec<u32>,
}

impl Index {
    pub(crate) fn new(material: Material) -> Self {
        let (men, symmetries) = (material.men(), Symmetry::all(material.pawns() > 0));
        let (mut planes, mut sites) = (vec![NO_PLANE; 1 << (6 * men.len())], Vec::new());
        for key in 0..planes.len() {
            if planes[key] != NO_PLANE {
                continue;
            }
            let squares = (0..men.len()).rev().map(|digit| Square::ALL[key >> (6 * digit) & 63]);
            let placement =
                Placement { men: men.iter().copied().zip(squares).collect(), passed: None };
            let is_off_its_ranks = |it: &(Man, Square)| {
                it.0.piece == Piece::Pawn && matches!(it.1.rank(), Rank::First | Rank::Eighth)
            };
            if placement.occupied().len() < men.len() as u32
                || placement.men.iter().any(is_off_its_ranks)
            {
                continue;
            }
            let (plane, mut fixed_by) = (sites.len() as u32, 0);
            for order in placement.orders() {
                for symmetry in symmetries.clone() {
                    let image = order.key(symmetry.inverse());
                    planes[image] = planes[image].min(8 * plane + u32::from(symmetry.0));
                    fixed_by |= u8::from(image == key) << symmetry.0;
                }
            }
            sites.push(Site { placement, base: plane, fixed_by });
        }
        // A side with a lone pawn leaves no symmetry, so these have the frame of their base.
        let passing = sites.iter().filter(|_| material.pawns() > 1).flat_map(|site| {
            site.placement.passable().map(|passed| Site {
                placement: Placement { passed: Some(passed), ..site.placement.clone() },
                ..*site
            })
        });
        let (passing, first_passing): (Vec<_>, _) = (passing.collect(), sites.len());
        sites.extend(passing);
        Self { material, sites, first_passing, planes }
    }

    pub(crate) fn cells(&self) -> u64 {
        (self.sites.len() * PLANE_CELLS) as u64
    }

    /// The plane of a placement whose men are in order, and the symmetry that leads there.
    #[inline]
    pub(crate) fn find(&self, placement: &Placement) -> (u32, Symmetry) {
        let entry = self.planes[placement.key(Symmetry::IDENTITY)];
        let (base, symmetry) = (entry / 8, Symmetry(entry as u8 & 7));
        let Some(passed) = placement.passed.map(|it| symmetry.of(it)) else {
            return (base, symmetry);
        };
        let first = self.first_passing
            + self.sites[self.first_passing..].partition_point(|it| it.base < base);
        let later =
            self.sites[first..].iter().take_while(|it| it.placement.passed != Some(passed)).count();
        ((first + later) as u32, symmetry)
    }

    /// The placements that a plane stands for. A right of en passant makes no new one.
    pub(crate) fn weight(&self, plane: usize) -> u32 {
        let symmetries = Symmetry::all(self.material.pawns() > 0).count() as u32;
        u32::from(plane < self.first_passing) * symmetries / self.sites[plane].fixed_by.count_ones()
    }

    /// The least index of a position that [`Placement::normalise`] has been applied to.
    #[inline]
    pub(crate) fn locate(&self, placement: &Placement, kings: [Square; 2]) -> u64 {
        let (plane, symmetry) = self.find(placement);
        let (kings, fixed_by) =
            (kings.map(|it| symmetry.of_number(it as usize)), self.sites[plane as usize].fixed_by);
        let twins = (0..8).filter(|bit| fixed_by >> bit & 1 == 1).map(Symmetry);
        let cell = twins.map(|twin| 64 * twin.of_number(kings[0]) + twin.of_number(kings[1])).min();
        (plane as usize * PLANE_CELLS + cell.unwrap_or(0)) as u64
    }

    /// The position at an index, unless that is a hole.
    pub(crate) fn position_at(&self, to_move: Color, index: u64) -> Option<Position> {
        let placement = &self.sites[index as usize / PLANE_CELLS].placement;
        let kings = [(Color::White, index / 64), (Color::Black, index)].map(|(color, number)| {
            (Man { piece: Piece::King, color }, Square::ALL[number as usize % 64])
        });
        let mut setup = Setup { en_passant: placement.passed, ..Setup::new(to_move) };
        for &(man, square) in placement.men.iter().chain(&kings) {
            if setup.men[square as usize].replace(man).is_some() {
                return None;
            }
        }
        setup.check().ok().filter(|position| position.en_passant() == placement.passed)
    }
}

/// A position's table, and what [`Index::locate`] needs. None if no table could have it.
#[inline]
pub(crate) fn place(position: &Position) -> Option<(Slice, Placement, [Square; 2])> {
    if position.men() > crate::MOST_MEN || !position.castling_rooks().is_empty() {
        return None;
    }
    let (mut placement, [white, black]) =
        (Placement::of(position), Color::ALL.map(|it| position.board.king(it)));
    let (slice, is_mirrored) = placement.normalise(position.to_move());
    Some((
        slice,
        placement,
        if is_mirrored { [black.flip_rank(), white.flip_rank()] } else { [white, black] },
    ))
}
