//! Chess with its index and its un-moves, for the solver and the checker that serve any game.

use cozy_chess::{BitBoard, Move, Piece, Rank, Square};
use foregone_chess::{Chess, Man, Position, Setup, attacks};
use foregone_core::counting::Counted;
use foregone_core::{Game, Indexed, Outcome, Retractable};
use rustc_hash::FxHashMap;

use crate::index::{Index, Placement, place};
use crate::material::{Material, Slice};

/// The endings of some materials.
pub struct IndexedChess {
    indices: FxHashMap<Material, Index>,
    /// A plane that a symmetry leaves as it is has some positions more than once. This says
    /// whether their later cells count as theirs too, or as holes.
    has_twins: bool,
    /// With the fifty-move rule, the tables count to its resets.
    pub(crate) game: Chess,
}

impl IndexedChess {
    /// The positions of a material and of all that its moves lead to, each in one cell.
    pub fn new(material: Material) -> Self {
        let all = material.needs().into_iter().map(|slice| slice.material).chain([material]);
        let mut indices = FxHashMap::default();
        all.for_each(|it| _ = indices.entry(it).or_insert_with(|| Index::new(it)));
        Self { indices, has_twins: false, game: Chess::PLAIN }
    }

    /// The same, with every cell that a file fills.
    #[must_use]
    pub fn with_twins(self) -> Self {
        Self { has_twins: true, ..self }
    }

    pub(super) fn index(&self, material: Material) -> &Index {
        &self.indices[&material]
    }
}

/// The squares that a man can have come from without taking or promoting.
fn origins(man: Man, to: Square, occupied: BitBoard) -> BitBoard {
    let rank = to.rank().relative_to(man.color);
    let behind = |rank: Rank| Square::new(to.file(), rank.relative_to(man.color)).bitboard();
    let all = match man.piece {
        Piece::Pawn if rank == Rank::Fourth && occupied.is_disjoint(behind(Rank::Third)) => {
            behind(Rank::Third) | behind(Rank::Second)
        }
        Piece::Pawn => behind(Rank::ALL[rank as usize - 1]),
        _ => attacks(man, to, occupied),
    };
    all - occupied
}

impl Indexed for IndexedChess {
    type Game = Chess;
    type Position = Position;
    type Slice = Slice;

    fn game(&self) -> &Chess {
        &Chess::PLAIN
    }

    fn slice_size(&self, slice: Slice) -> u64 {
        self.index(slice.material).cells()
    }

    fn locate(&self, position: &Position) -> Option<(Slice, u64)> {
        let (slice, placement, kings) = place(position)?;
        Some((slice, self.indices.get(&slice.material)?.locate(&placement, kings)))
    }

    fn position_at(&self, slice: Slice, index: u64) -> Option<Position> {
        let position = self.index(slice.material).position_at(slice.to_move, index)?;
        (self.has_twins || self.locate(&position) == Some((slice, index))).then_some(position)
    }

    fn worth(&self, ends: [&Position; 2], child: Outcome) -> Outcome {
        if self.game.has_rule { self.game.stored_worth(ends, child) } else { child.for_parent() }
    }
}

impl Retractable for IndexedChess {
    fn visit_parents(&self, position: &Position, mut visit: impl FnMut(Position)) {
        let (mover, occupied) = (!position.to_move(), position.board.occupied());
        let after = Setup { to_move: mover, en_passant: None, ..Setup::of(position) };
        for (to, man) in position
            .board
            .colors(mover)
            .into_iter()
            .filter_map(|it| Some((it, position.man_on(it)?)))
        {
            for from in origins(man, to, occupied) {
                let mut before = after.clone();
                before.men.swap(from as usize, to as usize);
                // A double step gives a right of en passant or none, and the position has just one.
                let leads_here = |it: &Position| {
                    Chess::PLAIN.play(it, &Move { from, to, promotion: None }) == *position
                };
                let Some(parent) = before.check().ok().filter(leads_here) else { continue };
                for passed in Placement::of(&parent).passable() {
                    let with_right = Setup { en_passant: Some(passed), ..before.clone() }.check();
                    with_right
                        .into_iter()
                        .filter(|it| it.en_passant().is_some())
                        .for_each(&mut visit);
                }
                visit(parent);
            }
        }
    }
}
