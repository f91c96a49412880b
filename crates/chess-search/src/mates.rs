//! Proves or refutes a mate in so many moves, by trying every move that could matter.

use std::cmp::Reverse;
use std::sync::Arc;

use cozy_chess::{
    BitBoard, Board, Color, Move, Piece, Rank, get_between_rays, get_bishop_moves,
    get_knight_moves, get_pawn_attacks, get_rook_moves,
};
use foregone_chess::Position;
use foregone_chess_tables::{MOST_MEN, Reader};
use foregone_core::{Arrange, Bounds, Outcome, Stop};
use foregone_solve::search::{Poll, Prover};
use rustc_hash::FxHashMap;

/// The search recurses twice a move.
pub(crate) const MOST_MOVES: u32 = 200;
const WORTH: [i32; 6] = [1, 3, 3, 5, 9, 0];
/// From so many moves on, a move's threat is worth finding before it is tried.
const THREAT_MOVES: u8 = 4;

/// A whole position, so that no two can be confused.
type Key = ([u64; 4], [u8; 2]);

fn key(board: &Board) -> Key {
    let [pawns, knights, bishops, rooks, queens, kings] = Piece::ALL.map(|it| board.pieces(it).0);
    let rights = Color::ALL.map(|it| board.castle_rights(it)).iter().fold(0, |all, it| {
        4 * all + 2 * u8::from(it.short.is_some()) + u8::from(it.long.is_some())
    });
    (
        [
            pawns | bishops | queens,
            knights | bishops | kings,
            rooks | queens | kings,
            board.colors(Color::White).0,
        ],
        [2 * rights + board.side_to_move() as u8, board.en_passant().map_or(8, |it| it as u8)],
    )
}

fn after(board: &Board, chosen: Move) -> Board {
    let mut child = board.clone();
    child.play_unchecked(chosen);
    child
}

fn is_mate(board: &Board) -> bool {
    !board.checkers().is_empty() && !board.generate_moves(|_| true)
}

/// Whether the side to move mates at once. It plays only the moves that may check.
pub(crate) fn has_mate(board: &Board) -> bool {
    let (mover, all) = (board.side_to_move(), board.occupied());
    let (king, own, queens) = (board.king(!mover), board.colors(mover), board.pieces(Piece::Queen));
    let (diagonal, straight) = (get_bishop_moves(king, all), get_rook_moves(king, all));
    let others = all - ((diagonal | straight) & own);
    let hidden = (get_bishop_moves(king, others) & (board.pieces(Piece::Bishop) | queens))
        | (get_rook_moves(king, others) & (board.pieces(Piece::Rook) | queens));
    let screens = (hidden & own)
        .into_iter()
        .fold(BitBoard::EMPTY, |all, it| all | get_between_rays(king, it));
    let passed = board.en_passant().map_or(BitBoard::EMPTY, |it| it.bitboard());
    let by_pawn =
        get_pawn_attacks(king, !mover) | Rank::Eighth.relative_to(mover).bitboard() | passed;
    // A castling lands on its own rook.
    let checks = [by_pawn, get_knight_moves(king), diagonal, straight, diagonal | straight, own];
    board.generate_moves(|mut moves| {
        moves.to &=
            if screens.has(moves.from) { BitBoard::FULL } else { checks[moves.piece as usize] };
        moves.into_iter().any(|it| is_mate(&after(board, it)))
    })
}

fn moves(board: &Board) -> Vec<Move> {
    let mut all = Vec::with_capacity(64);
    board.generate_moves(|moves| {
        all.extend(moves);
        false
    });
    all
}

fn replies(board: &Board) -> i32 {
    let mut count = 0;
    board.generate_moves(|moves| {
        count += moves.len() as i32 * if moves.piece == Piece::King { 3 } else { 1 };
        false
    });
    count
}

fn gain(board: &Board, chosen: Move) -> i32 {
    let taken =
        board.piece_on(chosen.to).filter(|_| board.colors(!board.side_to_move()).has(chosen.to));
    [taken, chosen.promotion].into_iter().flatten().map(|it| WORTH[it as usize]).sum()
}

/// A search that remembers what it has proved.
pub(crate) struct MateSearch {
    pub(crate) tables: Arc<Reader>,
    /// For a mate by the mover and by its opponent: the fewest moves that it may take, and that will do.
    known: FxHashMap<Key, [[u8; 2]; 2]>,
    most_known: usize,
    /// For each number of moves to go, the last that mated and the last two that escaped.
    keys: [Option<Move>; 256],
    escapes: [[Option<Move>; 2]; 256],
    searched: u64,
}

impl MateSearch {
    pub(crate) fn new(tables: Arc<Reader>, memory: u64) -> Self {
        let (known, most_known) = (FxHashMap::default(), (memory / 160).max(64) as usize);
        Self {
            tables,
            known,
            most_known,
            keys: [None; 256],
            escapes: [[None; 2]; 256],
            searched: 0,
        }
    }

    pub(crate) fn known(&self, position: &Position) -> Bounds {
        let Some([own, other]) = self.known.get(&key(&position.board)) else {
            return Bounds::UNKNOWN;
        };
        let win = |moves: u8| Outcome::Win((2 * u32::from(moves)).saturating_sub(1));
        let loss = |moves: u8| Outcome::Loss(2 * u32::from(moves));
        let least = if own[1] < u8::MAX { win(own[1]) } else { loss(other[0]) };
        Bounds::new(least, if other[1] < u8::MAX { loss(other[1]) } else { win(own[0]) })
    }

    /// Whether a side mates within some moves. 0 is the side to move.
    fn mates(&mut self, board: &Board, side: usize, moves: u8, poll: Poll) -> Result<bool, Stop> {
        if board.occupied().len() <= MOST_MEN
            && let Some(outcome) = self.tables.outcome(&Position::new(board.clone()))?
        {
            let is_winner = outcome.sign().is_gt() == (side == 0);
            return Ok(outcome.plies().is_some_and(|it| is_winner && it <= 2 * u32::from(moves)));
        }
        match (side, moves) {
            (_, 0) => return Ok(side == 1 && is_mate(board)),
            (0, 1) => return Ok(has_mate(board)),
            (1, 1) => return self.fails_to_escape(board, 1, poll),
            _ => {}
        }
        let key = key(board);
        match self.known.get(&key).map(|it| it[side]) {
            Some([least, most]) if moves < least || moves >= most => return Ok(moves >= most),
            _ => self.searched += 1,
        }
        self.searched.is_multiple_of(32).then(|| poll(32)).transpose()?;
        let mates = if side == 0 {
            self.finds_key(board, moves, poll)
        } else {
            self.fails_to_escape(board, moves, poll)
        }?;
        if self.known.len() >= self.most_known {
            let is_deep = |[least, most]: [u8; 2]| least > 3 || (3..u8::MAX).contains(&most);
            self.known.retain(|_, it| it.iter().copied().any(is_deep));
            (2 * self.known.len() > self.most_known).then(|| self.known.clear());
        }
        let [least, most] = &mut self.known.entry(key).or_insert([[0, u8::MAX]; 2])[side];
        (*least, *most) =
            if mates { (*least, moves.min(*most)) } else { ((moves + 1).max(*least), *most) };
        Ok(mates)
    }

    fn finds_key(&mut self, board: &Board, left: u8, poll: Poll) -> Result<bool, Stop> {
        let mut moves = Vec::from_iter(moves(board).into_iter().map(|it| (0, it)));
        for (cost, chosen) in moves.iter_mut().filter(|_| left > 2) {
            let child = after(board, *chosen);
            *cost = replies(&child) - 2 * gain(board, *chosen);
            if let Some(passed) = child.null_move().filter(|_| left >= THREAT_MOVES) {
                *cost -= 12
                    * (i32::from(has_mate(&passed))
                        + 2 * i32::from(self.mates(&passed, 0, 2, poll)?));
            }
        }
        (left > 2).then(|| moves.arrange_by(|it| it.0));
        let last = self.keys[usize::from(left)].filter(|&it| board.is_legal(it));
        for chosen in
            last.into_iter().chain(moves.iter().map(|it| it.1).filter(|&it| Some(it) != last))
        {
            if self.mates(&after(board, chosen), 1, left - 1, poll)? {
                self.keys[usize::from(left)] = Some(chosen);
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn fails_to_escape(&mut self, board: &Board, left: u8, poll: Poll) -> Result<bool, Stop> {
        let last = self.escapes[usize::from(left)];
        // Far from the mate a poor escape takes long to show, so the order is worth more than the last one.
        let tried = last.map(|it| it.filter(|&it| left == 1 && board.is_legal(it)));
        for chosen in tried.into_iter().flatten() {
            if !self.mates(&after(board, chosen), 0, left, poll)? {
                return Ok(false);
            }
        }
        let mut moves = Vec::from_iter(moves(board).into_iter().map(|it| (0, it)));
        for (hope, chosen) in &mut moves {
            *hope = 4 * gain(board, *chosen);
            if left > 1 {
                let child = after(board, *chosen);
                *hope += 12 * i32::from(last.contains(&Some(*chosen)))
                    - replies(&child)
                    - 60 * i32::from(has_mate(&child));
            }
        }
        moves.arrange_by(|it| Reverse(it.0));
        for &(_, chosen) in moves.iter().filter(|it| !tried.contains(&Some(it.1))) {
            if !self.mates(&after(board, chosen), 0, left, poll)? {
                self.escapes[usize::from(left)] =
                    [Some(chosen), last[usize::from(last[0] == Some(chosen))]];
                return Ok(false);
            }
        }
        Ok(!moves.is_empty() || !board.checkers().is_empty())
    }
}

impl Prover<Position> for MateSearch {
    fn bound(&mut self, position: &Position, target: Outcome, poll: Poll) -> Result<Outcome, Stop> {
        let (side, moves) = match target {
            Outcome::Loss(0) => return Ok(target),
            Outcome::Win(plies) => (0, plies.div_ceil(2)),
            Outcome::Loss(plies) => (1, (plies - 1) / 2),
            Outcome::Draw => (1, u32::MAX),
        };
        (moves <= MOST_MOVES).then_some(()).ok_or(Stop::TooDeep)?;
        let moves = moves + u32::from(!self.mates(&position.board, side, moves as u8, poll)?);
        Ok(if side == 0 { Outcome::Win(2 * moves - 1) } else { Outcome::Loss(2 * moves) })
    }
}

#[cfg(test)]
mod tests {
    use foregone_chess::Chess;
    use foregone_chess_tables::{Endgames, Folder, IndexedChess, Slice};
    use foregone_core::{Budget, Indexed, Notation, Options, laws};

    use super::*;

    #[test]
    fn the_search_with_no_tables_finds_the_same_short_mates() {
        let (root, table) = (tempfile::tempdir().unwrap(), Slice::from_name("KQvKR").unwrap());
        let folder =
            Folder::new(Endgames(Chess::PLAIN), &Options::new().tables(root.path())).unwrap();
        folder.build(&folder.plan_from(&[table.material]), &Budget::unlimited()).unwrap();
        let (tables, game) =
            (folder.reader(vec![table], 1 << 24), IndexedChess::new(table.material));
        let mut search = MateSearch::new(Arc::new(folder.reader(Vec::new(), 0)), 1 << 20);
        let (mut random, mut wins) = (fastrand::Rng::with_seed(1), 0);
        let draw = || game.position_at(table, random.u64(..game.slice_size(table)));
        for position in std::iter::repeat_with(draw).flatten().take(300) {
            let truth = tables.outcome(&position).unwrap().unwrap();
            for target in [Outcome::Win(7), Outcome::Win(4), Outcome::Loss(5)] {
                let bound = search.bound(&position, target, &mut |_| Ok(())).unwrap();
                assert!(truth.min(target) <= bound && bound <= truth.max(target));
                assert_eq!(bound >= target, truth >= target);
            }
            let known = search.known(&position);
            assert!(known.least <= truth && truth <= known.most);
            wins += usize::from(truth >= Outcome::Win(7));
        }
        assert!(wins > 0);
    }

    #[test]
    fn every_kind_of_check_is_tried_for_a_mate() {
        let special = [
            "8/8/8/8/8/7R/1R6/k3K2R w K -",
            "5K2/8/2qk4/2nPp3/3r4/6B1/B7/3R4 w - e6",
            "6nb/5Ppk/7p/8/8/8/8/K5R1 w - -",
            "R1K4k/8/6B1/8/8/8/8/6R1 w - -",
        ];
        let starts = special.map(|it| Chess::PLAIN.parse_position(it).unwrap()).into_iter();
        let mut mates = 0;
        for start in starts.chain([Position::start()]) {
            for Position { board, .. } in laws::random_positions(&Chess::PLAIN, &start, 6000, 1) {
                let plain = moves(&board).into_iter().any(|it| is_mate(&after(&board, it)));
                assert_eq!(has_mate(&board), plain, "{board}");
                mates += usize::from(plain);
            }
        }
        assert!(mates > 200, "{mates}");
    }
}
