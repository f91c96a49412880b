//! Scores a quiet position for the side to move, in hundredths of a man.

use std::sync::Arc;

use foregone_draughts::{Board, Form, Piece, Rules, Side, VARIANTS};
use foregone_draughts_tables::Material;

use crate::{Network, Sight, UNIT, on_words};

/// No score of a position that is still in play is further from 0.
pub(crate) const MOST_SCORE: i32 = 5000;
const MAN: i32 = 100;
/// A larger board has no list of its squares.
const MOST_LISTED_SQUARES: u64 = 4096;

/// Its first output is what the position is worth beyond its material, in men.
pub type ValueNetwork = Network<64, 2>;

/// Made by `foregone-draughts-trainer`, as `docs/engine.md` says.
const TRAINED: [(&str, &[u8]); 3] = [
    ("checkers", include_bytes!("../weights/checkers.weights")),
    ("international", include_bytes!("../weights/international.weights")),
    ("russian", include_bytes!("../weights/russian.weights")),
];

/// The way to score one game's positions.
#[derive(Clone)]
pub enum Evaluation {
    /// By a network.
    Learned(Arc<ValueNetwork>),
    /// By what Black's man and a king are worth on each square, apart from their material.
    Plain(Vec<[i32; 2]>),
}

/// The mover's lead in material.
#[inline(always)]
pub fn lead(rules: &Rules, material: Material, mover: Side) -> i32 {
    let king = if rules.flying_kings { 5 * MAN / 2 } else { 13 * MAN / 10 };
    let count = |piece| material.count(piece) as i32;
    let worth = |side| MAN * count(Piece::man(side)) + king * count(Piece::king(side));
    worth(mover) - worth(mover.other())
}

/// A man gains by guarding its back row and by nearing the other, and any piece by the centre.
fn placing(board: Board, index: u64) -> [i32; 2] {
    let square = board.square(index);
    let [down, across] = [(square.row, board.height), (square.column, board.width)]
        .map(|(at, length)| (100 * u64::from(at) / u64::from(length - 1)) as i32);
    let inward = |percent: i32| 50 - (percent - 50).abs();
    let guard = if square.row == 0 { 6 + inward(across) / 8 } else { 0 };
    [guard + down * down * down / 40_000 + inward(across) / 8, (inward(down) + inward(across)) / 6]
}

impl Evaluation {
    /// The learned one if the game has it, and otherwise the plain one.
    pub fn of(rules: &Rules) -> Self {
        let network = TRAINED.iter().find_map(|&(name, bytes)| {
            VARIANTS.iter().find(|it| it.variant == name && it.plays_as(rules))?;
            ValueNetwork::from_bytes(Sight::new(*rules)?, bytes)
        });
        network.map_or_else(|| Self::plain(rules.board), |it| Self::Learned(it.into()))
    }

    /// The plain one.
    pub fn plain(board: Board) -> Self {
        Self::Plain(
            (0..board.squares().min(MOST_LISTED_SQUARES)).map(|it| placing(board, it)).collect(),
        )
    }

    /// The score of a position that has some material.
    #[inline(always)]
    pub fn score<F: Form>(&self, form: &F, position: &F::Position, material: Material) -> i32 {
        let lead = lead(form.rules(), material, F::to_move(position));
        let rest = match (self, on_words::<F>(position)) {
            (Self::Learned(network), Some(position)) => worth(network, position),
            (Self::Learned(_), None) => 0,
            // The side that is ahead gains by exchanges.
            (Self::Plain(listed), _) => {
                placed(form, position, listed) + 2 * lead / (material.pieces() as i32 + 2)
            }
        };
        lead.saturating_add(rest).clamp(-MOST_SCORE, MOST_SCORE)
    }
}

fn worth(network: &ValueNetwork, position: &foregone_draughts::BitPosition<u64>) -> i32 {
    network.outputs(position, 0)[0] / UNIT * MAN / UNIT
}

fn placed<F: Form>(form: &F, position: &F::Position, listed: &[[i32; 2]]) -> i32 {
    let (board, mut total) = (form.rules().board, 0);
    for piece in Piece::ALL {
        let sign = if piece.side == F::to_move(position) { 1 } else { -1 };
        form.visit_squares(position, piece, |square| {
            let seen = board.view(piece.side, square.into());
            let worths = listed.get(seen as usize).copied().unwrap_or_else(|| placing(board, seen));
            total += sign * worths[usize::from(piece.king)];
        });
    }
    total
}
