//! Which men a table has.

use std::fmt;

use arrayvec::ArrayVec;
use cozy_chess::{Color, Piece};
use foregone_chess::{Man, Position};
use foregone_core::Arrange;
use foregone_core::ranking::choose_approx;
use rustc_hash::FxHashSet;

/// The most men in a table, with the kings.
pub const MOST_MEN: u32 = 5;
/// The same without the kings.
pub(crate) const MOST_OTHERS: usize = MOST_MEN as usize - 2;

const KINDS: [Piece; 5] = [Piece::Pawn, Piece::Knight, Piece::Bishop, Piece::Rook, Piece::Queen];
pub(crate) const PROMOTIONS: [Piece; 4] = [Piece::Queen, Piece::Rook, Piece::Bishop, Piece::Knight];

/// For each side, how many it has of each kind from pawn to queen. In a table, White is the stronger.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Material([[u8; 5]; 2]);

/// One table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Slice {
    /// The men.
    pub material: Material,
    /// Who is to move. Where both sides have the same men, only White's table is stored.
    pub to_move: Color,
}

impl Material {
    /// The men of a position, in their own colours.
    pub fn of(position: &Position) -> Self {
        Self(Color::ALL.map(|color| {
            KINDS.map(|piece| position.board.colored_pieces(color, piece).len() as u8)
        }))
    }

    /// The same with one more man, or one fewer.
    pub(crate) fn with(mut self, man: Man, more: i8) -> Self {
        let count = &mut self.0[man.color as usize][man.piece as usize];
        *count = count.wrapping_add_signed(more);
        self
    }

    /// The number of men, with the kings.
    pub fn size(self) -> u32 {
        2 + self.0.as_flattened().iter().map(|&count| u32::from(count)).sum::<u32>()
    }

    pub(crate) fn pawns(self) -> u32 {
        u32::from(self.0[0][0] + self.0[1][0])
    }

    fn kinds(self) -> impl Iterator<Item = (Man, u8)> + Clone {
        let both = move |piece: Piece| {
            Color::ALL.map(|color| (Man { piece, color }, self.0[color as usize][piece as usize]))
        };
        KINDS.into_iter().flat_map(both)
    }

    /// The men other than the kings, in the order of the index. They must be few enough for a table.
    pub(crate) fn men(self) -> ArrayVec<Man, MOST_OTHERS> {
        self.kinds().flat_map(|(man, count)| std::iter::repeat_n(man, count.into())).collect()
    }

    /// The side with more men is the stronger, and then the one with the best.
    fn strength(self, color: Color) -> impl Ord {
        let counts @ [pawns, knights, bishops, rooks, queens] = self.0[color as usize];
        (counts.iter().sum::<u8>(), [queens, rooks, bishops, knights, pawns])
    }

    /// The table for a side to move, and whether the colours are exchanged in it.
    pub fn stored(self, to_move: Color) -> (Slice, bool) {
        let order = self.strength(Color::White).cmp(&self.strength(Color::Black));
        match order.is_lt() || (order.is_eq() && to_move == Color::Black) {
            true => (Slice { material: Self([self.0[1], self.0[0]]), to_move: !to_move }, true),
            false => (Slice { material: self, to_move }, false),
        }
    }

    /// The material as tables have it.
    pub fn normal(self) -> Self {
        self.stored(Color::White).0.material
    }

    /// Its one or two tables.
    pub fn slices(self) -> Vec<Slice> {
        let mut slices = Color::ALL.map(|color| self.stored(color).0).to_vec();
        slices.dedup();
        slices
    }

    /// The other tables that one side's moves lead to.
    pub(crate) fn exits(self, mover: Color) -> Vec<Slice> {
        let victims =
            self.kinds().filter(|&(man, count)| man.color != mover && count > 0).map(|it| it.0);
        let mut exits: Vec<_> = victims.clone().map(|man| self.with(man, -1)).collect();
        if self.0[mover as usize][0] > 0 {
            // No pawn stands on the rank where another promotes.
            let captures =
                victims.filter(|man| man.piece != Piece::Pawn).map(|man| self.with(man, -1));
            for before in [self].into_iter().chain(captures) {
                let without = before.with(Man { piece: Piece::Pawn, color: mover }, -1);
                exits.extend(PROMOTIONS.map(|piece| without.with(Man { piece, color: mover }, 1)));
            }
        }
        exits.into_iter().map(|exit| exit.stored(!mover).0).collect()
    }

    /// The other tables that are read to build it.
    pub fn needs(self) -> Vec<Slice> {
        Slice::in_order(Color::ALL.into_iter().flat_map(|mover| self.exits(mover)))
    }

    /// Whether some of its men, with pawns promoted, make up another material in either colours.
    pub fn can_reach(self, other: Self) -> bool {
        let covers = |own: [u8; 5], wanted: [u8; 5]| {
            wanted[0] + (1..5).map(|kind| wanted[kind].saturating_sub(own[kind])).sum::<u8>()
                <= own[0]
        };
        [[0, 1], [1, 0]].iter().any(|sides| {
            covers(self.0[0], other.0[sides[0]]) && covers(self.0[1], other.0[sides[1]])
        })
    }

    /// Every material of up to so many men, each after those that it leads to.
    pub fn up_to(most_men: u32) -> Vec<Self> {
        let mut all = FxHashSet::from_iter([Self::default()]);
        for _ in 2..most_men.min(MOST_MEN) {
            let larger: Vec<_> = all
                .iter()
                .flat_map(|&it| it.kinds().map(move |kind| it.with(kind.0, 1).normal()))
                .collect();
            all.extend(larger);
        }
        let mut all = Vec::from_iter(all);
        all.arrange_by(|&it| (it.size(), it.pawns(), it));
        all
    }

    /// About how many cells one of its tables has, or would have.
    pub fn cells(self) -> f64 {
        let (mut placed, mut ways) = (0, 64.0 * 64.0 / if self.pawns() > 0 { 2.0 } else { 8.0 });
        for (man, count) in self.kinds() {
            let free = if man.piece == Piece::Pawn { 48 } else { 64 } - placed;
            ways *= choose_approx(free, count.into());
            placed += u64::from(count);
        }
        if placed == 0 { 64.0 * 64.0 } else { ways }
    }
}

impl Slice {
    /// The table of a name such as `KQvKR`, whose mover is first.
    pub fn from_name(name: &str) -> Option<Self> {
        let name = name.trim().to_lowercase();
        let (mover, other) =
            name.split_once('v').filter(|_| name.len() <= MOST_MEN as usize + 1)?;
        let mut material = Material::default();
        for (color, men) in Color::ALL.into_iter().zip([mover, other]) {
            for letter in men.strip_prefix('k')?.chars() {
                let piece = Piece::try_from(letter).ok().filter(|&it| it != Piece::King)?;
                material = material.with(Man { piece, color }, 1);
            }
        }
        Some(material.stored(Color::White).0)
    }

    /// Some tables without repeats, those of fewest men first.
    pub(crate) fn in_order(slices: impl Iterator<Item = Self>) -> Vec<Self> {
        let mut slices: Vec<_> = slices.collect();
        slices.sort_by_cached_key(|slice| (slice.material.size(), slice.to_string()));
        slices.dedup();
        slices
    }
}

impl fmt::Display for Slice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [mover, other] = [self.to_move, !self.to_move].map(|color| {
            let counts = self.material.0[color as usize];
            (0..5)
                .rev()
                .map(|kind| "PNBRQ"[kind..=kind].repeat(counts[kind].into()))
                .collect::<String>()
        });
        write!(f, "K{mover}vK{other}")
    }
}
