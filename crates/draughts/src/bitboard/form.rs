//! Converts between bitboards, piece lists and square indices.

use foregone_core::{Arrange, Symmetric};

use super::{BitMove, BitPosition, Bitboards, Word};
use crate::board::{Piece, Side};
use crate::form::Form;
use crate::rules::Rules;
use crate::sparse::Position;

impl<W: Word> Form for Bitboards<W> {
    fn rules(&self) -> &Rules {
        &self.rules
    }

    fn with_each_route(self, each_route: bool) -> Self {
        Self { each_route, ..self }
    }

    fn pack(&self, position: &Position) -> BitPosition<W> {
        let mut kinds = [W::EMPTY; 4];
        for &(square, piece) in position.pieces() {
            kinds[piece.kind()] |= W::bit(self.place(square));
        }
        BitPosition::from_kinds(kinds, position.to_move())
    }

    fn unpack(&self, position: &BitPosition<W>) -> Position {
        let board = self.rules.board;
        let placed = (0..).zip(self.squares.places()).filter_map(|(index, place)| {
            let piece = Piece::ALL.into_iter().find(|&piece| position.of(piece).has(place))?;
            Some((board.square(index), piece))
        });
        Position::new(placed, position.to_move)
    }

    fn visit_unsteps(&self, position: &BitPosition<W>, mut visit: impl FnMut(BitPosition<W>)) {
        let (empty, side) = (self.empty(position), position.to_move.other());
        for to in position.opponent.places().map(W::bit) {
            let king = (to & position.kings).any();
            for direction in Rules::step_directions(Piece { side, king }) {
                let origins = match king {
                    true => self.slide(to, direction.reverse(), empty),
                    false => self.step(to, direction.reverse()) & empty,
                };
                for from in origins.places().map(W::bit) {
                    let parent = BitPosition {
                        mover: position.opponent ^ to ^ from,
                        opponent: position.mover,
                        kings: position.kings ^ (to | from).when(king),
                        to_move: side,
                    };
                    if !self.capturers(&parent).any() {
                        visit(parent);
                    }
                }
            }
        }
    }

    #[inline(always)]
    fn must_capture(&self, position: &BitPosition<W>) -> bool {
        self.capturers(position).any()
    }

    #[inline(always)]
    fn is_threatened(&self, position: &BitPosition<W>) -> bool {
        let BitPosition { mover, opponent, kings, to_move } = *position;
        self.must_capture(&BitPosition {
            mover: opponent,
            opponent: mover,
            kings,
            to_move: to_move.other(),
        })
    }

    #[inline(always)]
    fn converts(position: &BitPosition<W>, chosen: &BitMove<W>) -> bool {
        (chosen.taken | chosen.from & !position.kings).any()
    }

    #[inline(always)]
    fn slot(chosen: &BitMove<W>) -> u16 {
        ((chosen.from.lowest() << 6) ^ chosen.to.lowest()) as u16
    }

    fn put_in_order(moves: &mut [BitMove<W>]) {
        moves.arrange();
    }

    #[inline(always)]
    fn counts(position: &BitPosition<W>) -> [u32; 4] {
        Piece::ALL.map(|it| position.of(it).count())
    }

    fn heap_bytes(_pieces: usize) -> usize {
        0
    }

    #[inline(always)]
    fn to_move(position: &BitPosition<W>) -> Side {
        position.to_move
    }

    #[inline(always)]
    fn visit_squares(&self, position: &BitPosition<W>, piece: Piece, visit: impl FnMut(u32)) {
        position.of(piece).places().map(|place| self.index_of(place) as u32).for_each(visit);
    }

    #[inline]
    fn assemble(&self, pieces: &[(u32, Piece)], to_move: Side) -> BitPosition<W> {
        let mut kinds = [W::EMPTY; 4];
        for &(index, piece) in pieces {
            kinds[piece.kind()] |= W::bit(self.place_of(index as usize));
        }
        BitPosition::from_kinds(kinds, to_move)
    }
}

impl<W: Word> Symmetric for Bitboards<W> {
    fn symmetries(&self) -> usize {
        1 + usize::from(self.mirrors)
    }

    fn image(&self, position: &BitPosition<W>, _: usize) -> BitPosition<W> {
        let board = self.rules.board;
        let mirrored = |set: W| {
            let squares = set.places().map(|place| board.square(self.index_of(place) as u64));
            squares.fold(W::EMPTY, |image, square| image | W::bit(self.place(board.mirror(square))))
        };
        let [mover, opponent, kings] =
            [position.mover, position.opponent, position.kings].map(mirrored);
        BitPosition { mover, opponent, kings, ..*position }
    }

    fn fixing(&self, position: &BitPosition<W>) -> Option<Self> {
        (self.class_size(position) > 1).then(|| Self { mirrors: false, ..self.clone() })
    }
}
