//! Lists the positions of a table.

use foregone_draughts::{Board, Form, Piece, Position, Side, Square};
use foregone_tablebase::Mined;

use crate::{Endgames, Slice};

/// The position under each turn and flip of the board that keeps its play. Only kings can be turned.
fn images(board: Board, position: &Position) -> impl Iterator<Item = Position> {
    let has_men = position.pieces().iter().any(|it| !it.1.king);
    let count = match () {
        () if has_men => 2,
        () if board.width == board.height => 8,
        () => 4,
    };
    (1..count).filter_map(move |symmetry: u32| {
        let image = |&(Square { row, column }, piece): &(Square, Piece)| {
            let column = if symmetry & 1 == 0 { column } else { board.width - 1 - column };
            let row = if symmetry & 2 == 0 { row } else { board.height - 1 - row };
            let square = if symmetry < 4 {
                Square { row, column }
            } else {
                Square { row: column, column: row }
            };
            board.is_dark(square).then_some((square, piece))
        };
        let pieces: Option<Vec<_>> = position.pieces().iter().map(image).collect();
        Some(Position::new(pieces?, position.to_move()))
    })
}

/// Problems are set with White to move.
fn for_white(board: Board, position: Position) -> Position {
    if position.to_move() == Side::White || !board.swaps_colours() {
        return position;
    }
    let swapped = position.pieces().iter().map(|&(square, piece)| {
        let square = board.square(board.view(Side::White, board.index(square)));
        (square, Piece { side: piece.side.other(), ..piece })
    });
    Position::new(swapped, Side::White)
}

impl Mined for Endgames {
    fn representative(&self, slice: Slice, (): &(), address: u64) -> Option<Position> {
        let pieces = self.indexer().pieces_at(slice, address)?;
        let position = for_white(self.board(), self.game().assemble(&pieces, slice.to_move));
        let is_least = images(self.board(), &position).all(|it| it >= position);
        is_least.then_some(position)
    }

    fn after_pass(&self, slice: Slice) -> Slice {
        slice.material.with_turn(slice.to_move.other()).stored(self.board())
    }

    fn passed(&self, slice: Slice, (): &(), address: u64) -> Option<u64> {
        let (indexer, other) = (self.indexer(), slice.to_move.other());
        let pieces = indexer.pieces_at(slice, address)?;
        match self.bitboards() {
            Some(form) => indexer.locate(form, &form.assemble(&pieces, other)),
            None => indexer.locate(self.game(), &self.game().assemble(&pieces, other)),
        }
        .map(|it| it.1)
    }
}
