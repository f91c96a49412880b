//! Cuts a material by the placements of its men, into parts that are solved one at a time.
//!
//! A step raises the rank of its side's men, so any ranges of rank will do: play never returns to a
//! part that it has left.

use std::ops::Range;

use foregone_core::ranking::choose_approx;

use super::material::{Material, Slice};
use crate::board::{Board, Piece, Side};

/// The most parts of one material.
pub(crate) const MOST_PARTS: u32 = 1024;
/// A side with more placements is not cut, since planning lists where each of them leads.
const MOST_CUT_PLACEMENTS: u64 = 1 << 19;

/// A material, and the number of equal ranges for Black's men and for White's.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cut {
    pub(crate) material: Material,
    pub(crate) counts: [u32; 2],
}

/// One range of each side's men.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Part {
    pub(crate) cut: Cut,
    pub(crate) numbers: [u32; 2],
}

/// What one job does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Work {
    /// Solves a material, and writes its tables.
    Whole(Material),
    /// Solves a part, and writes its files.
    Part(Part),
    /// Copies the parts' files into the material's tables, and deletes them.
    Join(Cut),
}

/// The ranks of the opponent's men and of the mover's that one file holds.
pub(crate) type Window = [Range<u64>; 2];

/// The number of placements of so many men.
pub(crate) fn men_placements(board: Board, side: Side, men: u32) -> u64 {
    choose_approx(board.man_squares(side), men.into()).round() as u64
}

/// One of `count` ranges that share `total` ranks evenly.
pub(crate) fn share_of(total: u64, count: u32, number: u32) -> Range<u64> {
    let start = |number: u32| total * u64::from(number) / u64::from(count);
    start(number)..start(number + 1)
}

/// The window of a whole table.
pub(crate) fn whole_window(board: Board, slice: Slice) -> Window {
    [slice.to_move.other(), slice.to_move]
        .map(|side| 0..men_placements(board, side, slice.material.count(Piece::man(side))))
}

impl Cut {
    /// None unless the kernel can solve such parts.
    pub fn new(board: Board, material: Material, counts: [u32; 2]) -> Option<Self> {
        let cut = Self { material, counts };
        let fits = |side: Side| match counts[side as usize] {
            0 => false,
            1 => true,
            count => (count.into()..=MOST_CUT_PLACEMENTS).contains(&cut.placements(board, side)),
        };
        // Where one table serves both sides, parts also read their mirror images.
        let is_ordered = !cut.is_symmetric(board) || counts[0] == counts[1] || counts[0] == 1;
        let is_sound = Side::BOTH.into_iter().all(fits)
            && (2..=MOST_PARTS).contains(&cut.size())
            && material.canonical(board) == material
            && Piece::ALL.into_iter().any(|lane| cut.allows_lane(board, lane));
        (is_sound && is_ordered).then_some(cut)
    }

    /// The number of parts.
    pub(crate) fn size(self) -> u32 {
        self.counts[0].saturating_mul(self.counts[1])
    }

    fn is_symmetric(self, board: Board) -> bool {
        self.material.slices(board).len() == 1
    }

    /// Whether rows may run over a kind of piece. A row must stay within one part.
    pub(crate) fn allows_lane(self, board: Board, lane: Piece) -> bool {
        self.material.count(lane) > 0
            && (lane.king || self.counts[lane.side as usize] == 1)
            && (lane.side == Side::Black || !self.is_symmetric(board))
    }

    fn placements(self, board: Board, side: Side) -> u64 {
        men_placements(board, side, self.material.count(Piece::man(side)))
    }

    /// Every part, each after those that it leads to.
    pub fn parts(self) -> Vec<Part> {
        let [black, white] = self.counts;
        let numbers = (0..black).flat_map(|first| (0..white).map(move |second| [first, second]));
        let mut parts: Vec<_> = numbers.map(|numbers| Part { cut: self, numbers }).collect();
        parts.sort_by_key(|part| std::cmp::Reverse(part.numbers[0] + part.numbers[1]));
        parts
    }

    /// The sides, opponent first, whose men a table's index starts with.
    fn index_sides(self, board: Board, slice: Slice) -> [Side; 2] {
        match self.material.with_turn(Side::Black).stored(board) == slice {
            true => [Side::White, Side::Black],
            false => [Side::Black, Side::White],
        }
    }

    /// The parts that hold some of a window of one of the material's tables.
    pub(crate) fn parts_in(self, board: Board, slice: Slice, window: &Window) -> Vec<Part> {
        let mut numbers = [0..0, 0..0];
        for (side, ranks) in self.index_sides(board, slice).into_iter().zip(window) {
            let (total, count) = (self.placements(board, side), self.counts[side as usize]);
            let number = |rank: u64| (((rank + 1) * u64::from(count) - 1) / total) as u32;
            numbers[side as usize] = number(ranks.start)..number(ranks.end - 1) + 1;
        }
        let [black, white] = numbers;
        let all = black.flat_map(|first| white.clone().map(move |second| [first, second]));
        all.map(|numbers| Part { cut: self, numbers }).collect()
    }
}

impl Part {
    /// What it holds of one of the material's tables.
    pub(crate) fn window(self, board: Board, slice: Slice) -> Window {
        self.cut.index_sides(board, slice).map(|side| {
            let (count, number) = (self.cut.counts[side as usize], self.numbers[side as usize]);
            share_of(self.cut.placements(board, side), count, number)
        })
    }

    /// Such as `2of4.1of3`.
    pub(crate) fn label(self) -> String {
        let side = |side: usize| format!("{}of{}", self.numbers[side] + 1, self.cut.counts[side]);
        format!("{}.{}", side(0), side(1))
    }
}

impl Work {
    /// The material that it works on.
    pub fn material(self) -> Material {
        match self {
            Self::Whole(material) => material,
            Self::Part(Part { cut, .. }) | Self::Join(cut) => cut.material,
        }
    }

    /// `KKMvKMM`, `KKMvKMM.2of4.1of3` or `KKMvKMM.4x3`.
    pub fn name(self, board: Board) -> String {
        let table = self.material().slices(board)[0].name(board);
        match self {
            Self::Whole(_) => table,
            Self::Part(part) => format!("{table}.{}", part.label()),
            Self::Join(Cut { counts: [black, white], .. }) => format!("{table}.{black}x{white}"),
        }
    }

    /// The work with a [`Work::name`]. Either of a material's tables names the whole.
    pub fn from_name(board: Board, name: &str) -> Option<Self> {
        let pair = |text: &str, between: &str| {
            let (first, second) = text.split_once(between)?;
            Some([first.parse::<u32>().ok()?, second.parse().ok()?])
        };
        let mut words = name.split('.');
        let material = Slice::from_name(board, words.next()?)?.material;
        let work = match words.collect::<Vec<_>>()[..] {
            [] => {
                let possible = Material::in_building_order(board, [material].into_iter());
                return possible.first().copied().map(Self::Whole);
            }
            [counts] => Self::Join(Cut::new(board, material, pair(counts, "x")?)?),
            [black, white] => {
                let sides = [pair(black, "of")?, pair(white, "of")?];
                let number =
                    |[place, count]: [u32; 2]| place.checked_sub(1).filter(|&it| it < count);
                Self::Part(Part {
                    cut: Cut::new(board, material, sides.map(|side| side[1]))?,
                    numbers: [number(sides[0])?, number(sides[1])?],
                })
            }
            _ => return None,
        };
        (work.name(board) == name).then_some(work)
    }
}
