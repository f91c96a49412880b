//! Guides the searches above the tables.

use std::sync::Arc;

use foregone_chess::{Chess, Move, Position, attacks};
use foregone_chess_tables::{MOST_MEN, Reader};
use foregone_core::{Bounds, Game, Guided, Outcome, Stop, Symmetric, Visit, Visited};
use foregone_solve::proving::{Advisor, ByMobility, Hint};

/// Chess, with the tables in which lines end.
#[derive(Clone)]
pub(crate) struct Mates(pub(crate) Arc<Reader>);

impl Mates {
    /// The outcome that a table holds.
    pub(crate) fn stored(&self, position: &Position) -> Result<Option<Outcome>, Stop> {
        Ok(if position.men() > MOST_MEN { None } else { self.0.outcome(position)? })
    }
}

/// What one ply shows.
pub(crate) fn one_ply(position: &Position) -> Bounds {
    let mut has_move = false;
    let has_mate = position.board.generate_moves(|moves| {
        has_move = true;
        moves.into_iter().any(|chosen| Chess.play(position, &chosen).is_mate())
    });
    match (has_move, has_mate) {
        (false, _) => Chess.ending(position).into(),
        (_, true) => Outcome::Win(1).into(),
        _ => Bounds::new(Outcome::Loss(2), Outcome::Win(3)),
    }
}

/// Low for a move that leaves few replies, wins material, or frees the mover's king.
fn promise(position: &Position, chosen: Move, child: &Position) -> i32 {
    const WORTH: [i32; 6] = [4, 12, 12, 20, 36, 0];
    let worth =
        |piece: Option<_>| piece.map_or(0, |piece: cozy_chess::Piece| WORTH[piece as usize]);
    let taken = position.board.piece_on(chosen.to).filter(|_| position.is_capture(chosen));
    let (board, mover) = (&child.board, position.to_move());
    let freedom = position.man_on(position.board.king(mover)).map_or(0, |king| {
        (attacks(king, board.king(mover), board.occupied()) - board.colors(mover)).len()
    });
    Chess.count_moves(child).unwrap_or(0) as i32
        - worth(taken)
        - worth(chosen.promotion)
        - freedom as i32
}

impl Guided for Mates {
    fn survey(
        &self,
        position: &Position,
        target: Outcome,
        children: &mut Vec<Position>,
    ) -> Result<Bounds, Stop> {
        // Any move at all outlasts a mate that is due now, and no more need be known.
        if target <= Outcome::Loss(2) && position.board.generate_moves(|_| true) {
            return Ok(Bounds::new(Outcome::Loss(2), Outcome::Win(1)));
        }
        let bounds = self.stored(position)?.map_or_else(|| one_ply(position), Bounds::from);
        if bounds.settle(target).is_none() {
            let moves = Chess.moves(position)?;
            let played: Vec<_> = moves.iter().map(|chosen| Chess.play(position, chosen)).collect();
            let mut order: Vec<_> = moves
                .iter()
                .zip(&played)
                .map(|(&it, child)| promise(position, it, child))
                .zip(0..)
                .collect();
            order.sort_unstable();
            children.extend(order.into_iter().map(|(_, at): (_, usize)| played[at].clone()));
        }
        Ok(bounds)
    }
}

impl Advisor<Chess> for Mates {
    fn hint(&self, position: &Position, moves: u64) -> Result<Hint, Stop> {
        match self.stored(position)? {
            Some(outcome) => Ok(Hint::known(outcome)),
            None => Advisor::<Chess>::hint(&ByMobility, position, moves),
        }
    }
}

impl Game for Mates {
    type Position = Position;
    type Move = Move;

    fn visit_moves(&self, position: &Position, visit: impl Visit<Move>) -> Visited {
        Chess.visit_moves(position, visit)
    }

    fn play(&self, position: &Position, chosen: &Move) -> Position {
        Chess.play(position, chosen)
    }

    fn ending(&self, position: &Position) -> Outcome {
        Chess.ending(position)
    }
}

impl Symmetric for Mates {}

#[cfg(test)]
mod tests {
    use foregone_chess_tables::{Endgames, Folder, IndexedChess, Slice};
    use foregone_core::{Budget, Indexed, Options};
    use foregone_solve::search::{Prover, Search};

    use super::*;

    #[test]
    fn the_search_with_no_tables_finds_the_same_short_mates() {
        let (root, table) = (tempfile::tempdir().unwrap(), Slice::from_name("KQvKR").unwrap());
        let folder = Folder::new(Endgames, &Options::new().tables(root.path())).unwrap();
        folder.build(&folder.plan_from(&[table.material]), &Budget::unlimited()).unwrap();
        let (tables, game) =
            (folder.reader(vec![table], 1 << 24), IndexedChess::new(table.material));
        let mut search = Search::new(Mates(Arc::new(folder.reader(Vec::new(), 0))), 1 << 26);
        let (mut random, mut wins) = (fastrand::Rng::with_seed(1), 0);
        let draw = || game.position_at(table, random.u64(..game.slice_size(table)));
        for position in std::iter::repeat_with(draw).flatten().take(300) {
            let (truth, target) = (tables.outcome(&position).unwrap().unwrap(), Outcome::Win(5));
            let bound = search.bound(&position, target, &mut |_| Ok(())).unwrap();
            assert!(truth.min(target) <= bound && bound <= truth.max(target));
            assert_eq!(bound >= target, truth >= target);
            wins += usize::from(truth >= target);
        }
        assert!(wins > 0);
    }
}
