//! What can be asked of a game and of a position, short of solving it.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use foregone_core::{Error, Options};
use foregone_draughts::Sparse;
use foregone_present::Picture;
use foregone_present::report::{
    Count, Diagram, Odds, OddsQuestion, Perft, Placements, Scene, Sweep,
};

use crate::handles::{DEFINED, Game, Position};

/// Far past what can be counted, unless nearly every move is forced.
const MOST_DEPTH: u32 = 1000;

impl Game {
    /// What was assumed in reading the game's file.
    pub fn notices(&self) -> &[String] {
        &self.0.names().notices
    }

    /// The full name, with every option.
    pub fn name(&self) -> &str {
        &self.0.names().full
    }

    /// The rules in a sentence.
    pub fn rules(&self) -> &str {
        &self.0.names().rules
    }

    /// The starting position.
    pub fn start(&self) -> Result<Position, Error> {
        self.0.clone().start()
    }

    /// Reads a position in any form that people use.
    pub fn position(&self, text: &str) -> Result<Position, Error> {
        self.0.clone().position(text).map_err(|fault| Error::at(text, fault))
    }

    /// Reads a position in the form of [`Position::to_array`].
    pub fn position_from_array(&self, cells: &[i8]) -> Result<Position, Error> {
        self.0.clone().read_array(cells)
    }

    /// Counts by formula the arrangements of pieces, whether or not play can reach them.
    pub fn placements(&self, options: &Options) -> Result<Placements, Error> {
        Ok(Placements::new(self.0.names(), self.0.placements(&options.budget(None))?))
    }
}

impl Position {
    /// The game that it belongs to.
    pub fn game(&self) -> Game {
        self.0.game()
    }

    /// The side to move, such as `white`.
    pub fn to_move(&self) -> &str {
        self.0.sides()[0]
    }

    /// The legal moves. There are none once the game is over.
    pub fn moves(&self) -> Result<Vec<String>, Error> {
        self.0.moves()
    }

    /// The position after each of [`Position::moves`].
    pub fn children(&self) -> Result<Vec<Self>, Error> {
        self.0.children()
    }

    /// A number for each square in reading order, and then one for the side to move.
    ///
    /// The side that starts the game is positive, and an empty square is 0. A piece is 1, a
    /// draughts king is 2, and pieces that vanish are numbered from the oldest. In chess, a pawn to
    /// a king are 1 to 6, a rook that may castle is 7, and a pawn that can be taken en passant is 8.
    /// In a rules file of format 2, kinds of piece count from 1, and its `state` follows the pieces.
    pub fn to_array(&self) -> Result<Vec<i8>, Error> {
        self.0.array()
    }

    /// The position after some moves, such as `11-15 23-19`.
    pub fn after(&self, moves: &str) -> Result<Self, Error> {
        self.0.after(moves).map_err(|fault| Error::at(moves, fault))
    }

    /// The board and the legal moves.
    pub fn diagram(&self) -> Result<Diagram, Error> {
        Diagram::new(&*self.0)
    }

    /// A picture of the board.
    pub fn picture(&self) -> Result<Picture, Error> {
        self.0.checked(self.0.picture(None))?
    }

    /// The board of [`Position::picture`] in parts, for a front that lets people point at it.
    pub fn scene(&self) -> Result<Scene, Error> {
        Scene::new(&*self.0, self.0.checked(self.0.lay_out())??)
    }

    /// Counts the positions that play can reach from here, and the games.
    ///
    /// With a `depth` of up to 1,000, it counts only what lies within that many plies.
    pub fn count(&self, depth: impl Into<Option<u32>>, options: &Options) -> Result<Count, Error> {
        let depth = depth.into().map(checked_depth).transpose()?;
        self.0.checked(options.on_threads(|| self.0.count(depth, options)))?
    }

    /// The chance of each result from here, when one side or both move at random.
    pub fn odds(&self, question: &OddsQuestion, options: &Options) -> Result<Odds, Error> {
        let list = |budget: &_| Ok(self.0.graph(budget)?.0);
        self.0.checked(options.on_threads(|| Odds::find(&*self.0, question, list, options)))?
    }

    /// Counts the lines of play of `depth` plies, up to 1,000.
    pub fn perft(&self, depth: u32, options: &Options) -> Result<Perft, Error> {
        self.count_lines(depth, false, options)
    }

    /// As [`Position::perft`], but each route of a capture counts as a move of its own.
    pub fn perft_paths(&self, depth: u32, options: &Options) -> Result<Perft, Error> {
        self.count_lines(depth, true, options)
    }

    /// Whether one move can take every enemy piece, in a game of draughts.
    ///
    /// It takes linear time unless kings fly, or a man's moves can change during its capture.
    pub fn sweep(&self) -> Result<Sweep, Error> {
        self.in_family::<Sparse>().map(|(game, position)| Sweep::find(game, position)).ok_or_else(
            || {
                Error::input(
                    "only draughts has captures to sweep with",
                    "name a game such as checkers:20x20",
                )
            },
        )
    }

    fn count_lines(&self, depth: u32, paths: bool, options: &Options) -> Result<Perft, Error> {
        let (depth, budget) = (checked_depth(depth)?, options.budget(None));
        Perft::new(
            &*self.0,
            depth,
            paths,
            self.0.checked(options.on_threads(|| self.0.perft(depth, paths, &budget)))?,
        )
    }
}

pub(crate) fn checked_depth(depth: u32) -> Result<u32, Error> {
    match depth {
        ..=MOST_DEPTH => Ok(depth),
        _ => Err(Error::input(format!("the depth {depth} is too great"), "use at most 1,000")),
    }
}

impl PartialEq for Game {
    fn eq(&self, other: &Self) -> bool {
        let [a, b] = [self, other].map(|game| game.0.names());
        let is_alike = || (&a.full, &a.rules, &a.file) == (&b.full, &b.rules, &b.file);
        Arc::ptr_eq(&self.0, &other.0) || (!a.full.starts_with(DEFINED) && is_alike())
    }
}

impl Eq for Game {}

impl Hash for Game {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.name().hash(hasher);
    }
}

impl PartialEq for Position {
    fn eq(&self, other: &Self) -> bool {
        self.0.is_same(other.0.inner()) && self.game() == other.game()
    }
}

impl Eq for Position {}

impl Hash for Position {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.hash(hasher);
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.names().short)
    }
}

impl fmt::Debug for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Game({self})")
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.text())
    }
}

impl fmt::Debug for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Position({}, {self})", self.game())
    }
}
