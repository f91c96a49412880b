//! A guess for any rules, from the material and where it stands. The weights were fitted to
//! checkers problems, for the fewest positions in a proof.

use foregone_draughts::{Board, Form, Piece, Side};
use foregone_draughts_tables::Material;

use super::Work;

/// A larger board has no list of its squares.
const MOST_LISTED_SQUARES: u64 = 4096;

/// A square as the formula sees it.
#[derive(Clone, Copy)]
struct Spot {
    /// Its row and column, each from 0 to 1.
    place: [f32; 2],
    /// 0 at the centre, and 1 on the edge.
    remoteness: f32,
}

impl Spot {
    fn of(board: Board, index: u64) -> Self {
        let square = board.square(index);
        let place = [(square.row, board.height), (square.column, board.width)]
            .map(|(at, length)| at as f32 / (length - 1) as f32);
        Self {
            place,
            remoteness: place.iter().map(|it| (2.0 * it - 1.0).powi(2)).fold(0.0, f32::max),
        }
    }
}

pub(super) struct Formula {
    spots: Vec<Spot>,
    /// The most pieces in a table.
    table_pieces: u32,
}

impl Formula {
    pub(super) fn new(board: Board, table_pieces: u32) -> Self {
        let listed = 0..board.squares().min(MOST_LISTED_SQUARES);
        Self { spots: listed.map(|index| Spot::of(board, index)).collect(), table_pieces }
    }

    /// The mover's lead in men, and the distance between the sides' centres.
    #[inline]
    fn weigh<F: Form>(&self, form: &F, position: &F::Position, material: Material) -> (f32, f32) {
        let (rules, mover) = (form.rules(), F::to_move(position));
        let king = if rules.flying_kings { 3.0 } else { 1.52 };
        let (mut lead, mut sums) = (0.0, [[0.0; 2]; 2]);
        for piece in Piece::ALL {
            let home = f32::from(piece.side == Side::White);
            let sign = if piece.side == mover { 1.0 } else { -1.0 };
            form.visit_squares(position, piece, |square| {
                let listed = self.spots.get(square as usize).copied();
                let Spot { place, remoteness } =
                    listed.unwrap_or_else(|| Spot::of(rules.board, square.into()));
                sums[piece.side as usize] =
                    [0, 1].map(|axis| sums[piece.side as usize][axis] + place[axis]);
                lead += sign
                    * if piece.king {
                        king - 0.32 * remoteness
                    } else {
                        1.0 + 0.36 * f32::from(place[0] == home)
                    };
            });
        }
        let centre = |side: Side, axis: usize| {
            sums[side as usize][axis] / material.side_pieces(side).max(1) as f32
        };
        let gaps = (0..2).map(|axis| (centre(Side::Black, axis) - centre(Side::White, axis)).abs());
        (lead, gaps.sum())
    }

    /// The work for a position that has so many moves.
    #[inline]
    pub(super) fn work<F: Form>(
        &self,
        form: &F,
        position: &F::Position,
        material: Material,
        moves: u64,
    ) -> Work {
        let ((lead, gap), mover) = (self.weigh(form, position, material), F::to_move(position));
        let excess = material.pieces().saturating_sub(self.table_pieces).min(20) as f32;
        let (is_capture, choice) = (form.must_capture(position), (moves as f32).ln());
        let (capture, lead) =
            if is_capture { (1.0, lead + 0.55) } else { (0.0, lead + 0.18 * (choice - 1.7)) };
        // The side that must answer every move has more work, the more moves there are.
        let claim = |attacker: Side, lead: f32, [to_prove, to_refute]: [f32; 2]| {
            let kings = material.count(Piece::king(attacker)) as f32;
            [
                0.82 * excess - 1.4 * capture + 1.85 * gap + 0.65 * to_prove - 1.38 * lead - 0.2,
                0.5 * excess - 2.0 * capture + 0.18 * kings + to_refute + 1.35 * lead + 0.5,
            ]
        };
        let ([wins, does_not_win], [loses, does_not_lose]) =
            (claim(mover, lead, [0.0, choice]), claim(mover.other(), -lead, [choice, 0.0]));
        Work([wins, does_not_win, loses, does_not_lose])
    }
}
