//! Checks a win in which the loser owes k captures, one in each of k equal rows, in any order.
//!
//! There are 2^k states, but a king sees only two squares along each diagonal, and rows are two
//! apart. So every square has the surroundings of one in a *model* with three rows, each of which
//! has captured or not. This checks that the position is so made, and then all eight models.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use foregone_core::{Arrange, Budget, Game, excerpt};
use foregone_draughts::{Form, Move, Position, Priority, Sparse, Square};

use crate::{Mill, Rejection, flaw, require};

const MODEL_ROWS: i64 = 3;
/// No piece may come so near an edge that it would see it.
const MARGIN: u32 = 2;

/// Where the rows lie. A square's *level* is its distance in steps from the first row's diagonal.
struct Band<'a> {
    game: &'a Sparse,
    first: Square,
    /// The step, in rows and columns, that raises the level by 1.
    up: [i64; 2],
    rows: i64,
}

/// The position with three rows, in each of its states. Bit n of the index says row n has captured.
type Models = Vec<Position>;

/// Checks that `mill` wins for the side that is not to move.
pub fn check_mill(
    game: &Sparse,
    position: &Position,
    mill: &Mill,
    budget: &Budget,
) -> Result<(), Rejection> {
    let rules = game.rules();
    require(
        !rules.flying_kings && rules.priority == Priority::Free && rules.drawing().is_none(),
        "a mill needs kings that move one square, a free choice of capture and no drawing rule",
    )?;
    require(
        position.pieces().iter().all(|placed| placed.1.king),
        "a mill needs every piece to be a king",
    )?;
    let band = Band::find(game, position)?;
    let model = band.model(position)?;
    let owed = captures(game, &model)?;
    let is_row = |(row, owed): (i64, &Move)| {
        owed.route().iter().chain(owed.taken()).all(|&it| band.level(it) == 2 * row)
    };
    let owed = band.by_level(owed);
    require(
        owed.len() == 3 && (0..).zip(&owed).all(is_row),
        "the model's rows do not each owe one capture",
    )?;
    let with_captured = |state: usize| {
        let captured = (0..3).filter(|row| state >> row & 1 == 1);
        captured.fold(model.clone(), |model, row| pass(&game.play(&model, &owed[row])))
    };
    let mut models: Models = (0..8).map(with_captured).collect();

    let script: Vec<_> = mill.script.split_whitespace().collect();
    let waits = band.rows - 2 - script.len() as i64;
    require(waits >= 0, "the rows run out before the script ends")?;
    let advance = |models: &Models, ends: [Square; 2]| band.advance(models, ends, &owed, budget);
    for name in script {
        models = advance(&models, band.parse(name)?)?;
    }
    let [from, to] = band.parse(&mill.wait)?;
    let waited = advance(&models, [from, to])?;
    require(advance(&waited, [to, from])? == models, "the waiting move does not lead back")?;
    let models = advance(if waits % 2 == 0 { &models } else { &waited }, band.parse(&mill.last)?)?;
    let all_captured = pass(&models[7]);
    let sweep = band.legal_move(&all_captured, band.parse(&mill.sweep)?)?;
    let is_losers =
        |placed: &(Square, foregone_draughts::Piece)| placed.1.side == position.to_move();
    require(
        !game.play(&all_captured, &sweep).pieces().iter().any(is_losers),
        "the sweep leaves a piece",
    )
}

fn pass(position: &Position) -> Position {
    Position::new(position.pieces().iter().copied(), position.to_move().other())
}

/// The legal moves if they are captures, and otherwise none.
fn captures(game: &Sparse, position: &Position) -> Result<Vec<Move>, Rejection> {
    let mut found = Vec::new();
    game.visit_moves(position, |legal| match legal.taken() {
        [] => ControlFlow::Break(()),
        _ => {
            found.push(legal);
            ControlFlow::Continue(())
        }
    })?;
    Ok(found)
}

fn offset(from: Square, to: Square) -> [i64; 2] {
    [i64::from(to.row) - i64::from(from.row), i64::from(to.column) - i64::from(from.column)]
}

impl<'a> Band<'a> {
    fn find(game: &'a Sparse, position: &Position) -> Result<Self, Rejection> {
        let owed = captures(game, position)?;
        require(
            owed.len() as i64 >= MODEL_ROWS,
            "the loser does not owe a capture in each of three rows or more",
        )?;
        // Captures are listed in reading order, and the first row is taken to be the lowest.
        let starts: Vec<_> = owed.iter().rev().map(|capture| capture.route()[0]).collect();
        let gap = offset(starts[0], starts[1]);
        let is_even = starts.windows(2).all(|pair| offset(pair[0], pair[1]) == gap);
        require(
            is_even && gap.map(i64::abs) == [2, 2],
            "the captures are not two squares apart along one diagonal",
        )?;
        Ok(Self { game, first: starts[0], up: gap.map(|it| it / 2), rows: starts.len() as i64 })
    }

    fn level(&self, square: Square) -> i64 {
        let [rows, columns] = offset(self.first, square);
        (rows * self.up[0] + columns * self.up[1]) / 2
    }

    fn by_level(&self, mut moves: Vec<Move>) -> Vec<Move> {
        moves.arrange_by(|found| self.level(found.route()[0]));
        moves
    }

    /// A square some levels higher, which must be well inside the board.
    fn raised(&self, square: Square, levels: i64) -> Result<Square, Rejection> {
        let board = self.game.rules().board;
        let along = |start: u32, step: i64, length: u32| {
            u32::try_from(i64::from(start) + levels * step)
                .ok()
                .filter(|it| (MARGIN..length - MARGIN).contains(it))
        };
        match along(square.row, self.up[0], board.height).zip(along(
            square.column,
            self.up[1],
            board.width,
        )) {
            Some((row, column)) => Ok(Square { row, column }),
            None => flaw("a piece comes too near the edge of the board"),
        }
    }

    /// The levels that the model leaves out.
    fn cut(&self) -> i64 {
        2 * (self.rows - MODEL_ROWS)
    }

    /// Where a square outside the rows is in the model.
    fn in_model(&self, square: Square) -> Result<Square, Rejection> {
        let level = self.level(self.raised(square, 0)?);
        require(!(0..=2 * (self.rows - 1)).contains(&level), "the winner moves within the rows")?;
        self.raised(square, if level < 0 { 0 } else { -self.cut() })
    }

    fn model(&self, position: &Position) -> Result<Position, Rejection> {
        let (mut rows, mut pieces) = (vec![BTreeSet::new(); self.rows as usize], Vec::new());
        for &(square, piece) in position.pieces() {
            match self.level(self.raised(square, 0)?) {
                level if !(0..=2 * (self.rows - 1)).contains(&level) => {
                    pieces.push((self.in_model(square)?, piece))
                }
                level if level % 2 == 1 => return flaw("a piece stands between two rows"),
                level => {
                    rows[level as usize / 2].insert((self.raised(square, -level)?, piece));
                    pieces.extend((level < 2 * MODEL_ROWS).then_some((square, piece)));
                }
            }
        }
        require(rows.iter().all(|row| *row == rows[0]), "the rows differ")?;
        Ok(Position::new(pieces, position.to_move()))
    }

    /// The ends of a move, in the model.
    fn parse(&self, name: &str) -> Result<[Square; 2], Rejection> {
        let square = |text: &str| self.game.rules().square_called(text);
        match name.split_once(['-', 'x']).and_then(|(from, to)| square(from).zip(square(to))) {
            Some((from, to)) => Ok([self.in_model(from)?, self.in_model(to)?]),
            None => flaw(format!("{} is not a move", excerpt(name))),
        }
    }

    /// The one legal move with some ends. It must avoid the rows, or cross them all in a straight line.
    fn legal_move(&self, position: &Position, [from, to]: [Square; 2]) -> Result<Move, Rejection> {
        let mut found = Vec::new();
        self.game.visit_moves(position, |legal| {
            // There is only one step between two squares.
            let is_done = legal.taken().is_empty() && legal.ends() == (from, to);
            found.extend((legal.ends() == (from, to)).then_some(legal));
            if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        let Ok([only]) = <[Move; 1]>::try_from(found) else {
            return flaw("a move of the script is illegal or ambiguous");
        };
        let levels = || only.route().iter().map(|&square| self.level(square));
        let is_apart =
            levels().all(|level| level < 0) || levels().all(|level| level > 2 * (MODEL_ROWS - 1));
        let is_straight =
            only.route().windows(2).all(|leg| offset(leg[0], leg[1]) == self.up.map(|it| 2 * it));
        require(
            is_apart || (is_straight && self.level(from) == -1),
            "a move of the script turns among the rows",
        )?;
        let above = only.route().iter().filter(|&&square| self.level(square) > 0);
        above.copied().try_for_each(|square| self.raised(square, self.cut()).map(drop))?;
        Ok(only)
    }

    /// Makes the winner's move in every state, and checks that the loser's captures are still just
    /// those that it owes.
    fn advance(
        &self,
        models: &Models,
        ends: [Square; 2],
        owed: &[Move],
        budget: &Budget,
    ) -> Result<Models, Rejection> {
        budget.check()?;
        let mut first = None;
        let next = |(state, model): (usize, &Position)| {
            let before = pass(model);
            let chosen = self.legal_move(&before, ends)?;
            require(
                *first.get_or_insert_with(|| chosen.clone()) == chosen,
                "a move of the script depends on the order of the rows",
            )?;
            let after = self.game.play(&before, &chosen);
            let left = (0..3).filter(|row| state >> row & 1 == 0).map(|row| &owed[row]);
            let is_tied = self.by_level(captures(self.game, &after)?).iter().eq(left);
            require(is_tied, "a move of the script changes the loser's captures")?;
            Ok(after)
        };
        models.iter().enumerate().map(next).collect()
    }
}
