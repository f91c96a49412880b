//! Lays a draughts position out, with each route of each move.

use foregone_core::{Arrange, Error, Game, Notation};
use foregone_draughts::{Form, Marks, Move, Position, Sparse, Square, array};
use rustc_hash::FxHashMap;

use super::draughts;
use super::draughts::View;
use crate::picture::values::MARGIN;
use crate::report::{Caption, Layout, Route, Spot, Surface};

/// A board with more dark squares lists only those that have a piece or a move.
const MOST_LISTED: u64 = 5000;

/// The whole board, with the legal moves under their own names.
pub(super) fn lay_out(game: &Sparse, position: &Position) -> Result<Layout, Error> {
    let moves = game.moves(position)?;
    let names: FxHashMap<_, _> =
        moves.iter().map(Move::effect).zip(game.write_moves(position, &moves)).collect();
    let routes = game.with_each_route(true).moves(position).unwrap_or(moves);
    let named = routes.into_iter().filter_map(|it| Some((names.get(&it.effect())?.clone(), it)));
    lay_out_marked(game, position, named.collect(), &Marks::default())
}

/// The whole board, with some moves under any names, and some parts named.
pub fn lay_out_marked(
    game: &Sparse,
    position: &Position,
    moves: Vec<(String, Move)>,
    marks: &Marks,
) -> Result<Layout, Error> {
    let (rules, view) = (game.rules(), View::whole(game));
    let (canvas, kinds) = draughts::empty_board(game, position, &view)?;
    let [width, height] = view.size();
    let mut layout =
        Layout::new(Surface::Board, canvas, [MARGIN, MARGIN, width, height], view.scale);

    let pieces = position.pieces().iter().map(|placed| placed.0);
    let in_play = pieces.chain(moves.iter().flat_map(|it| it.1.route().iter().copied()));
    layout.is_whole = rules.board.squares() <= MOST_LISTED;
    let mut squares: Vec<_> = match layout.is_whole {
        true => (0..rules.board.squares()).map(|index| rules.board.square(index)).collect(),
        false => in_play.clone().collect(),
    };
    squares.arrange();
    squares.dedup();
    if !marks.frame.is_empty() {
        layout.focus = view.box_of(&View::around(game, marks.frame.iter().copied()));
    } else if !layout.is_whole {
        layout.focus = view.box_of(&View::around(game, in_play));
    }

    let places = |some: &[Square]| -> Vec<usize> {
        some.iter().filter_map(|square| squares.binary_search(square).ok()).collect()
    };
    let route = |(name, found): (String, Move)| Route {
        name,
        squares: places(found.route()),
        taken: places(found.taken()),
    };
    let spot = |&square: &Square| Spot {
        name: rules.square_name(square),
        at: view.on_page(square),
        piece: position.piece_on(square).map_or(0, |piece| array::number(rules, piece)),
    };
    let caption =
        |label: &(Square, String)| Caption { text: label.1.clone(), at: view.on_page(label.0) };
    layout.routes = moves.into_iter().map(route).collect();
    layout.squares = squares.iter().map(spot).collect();
    layout.captions = marks.labels.iter().map(caption).collect();
    layout.pieces = kinds;
    Ok(layout)
}
