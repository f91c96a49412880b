//! What a family of games supplies, so that one engine and one set of reports serve them all.

use foregone_core::counting::Counted;
use foregone_core::{Budget, Error, Notation, Options, Stop, Symmetric};
use foregone_engine::Oracle;
use foregone_markov::UBig;
use foregone_present::Depicted;
use foregone_present::report::PositionList;
use foregone_proof::{Mill, Rejection};
use foregone_solve::{Census, Fastest, Size};
use foregone_tablebase::{Citations, Cited};

use crate::handles::Game;
use crate::mining::Criteria;
use crate::table_set::TableSet;

/// Past this many cells, a naive bound is too long to be worth printing.
pub(crate) const MOST_BOUND_CELLS: usize = 4096;

/// A number, and what it counts.
pub(crate) type Figure = (UBig, String);

/// One game, with all that the front needs beyond its moves, its notation and its pictures.
pub(crate) trait Family: Depicted + Symmetric + Send + 'static {
    /// Whether its proofs can be kept in a folder as they grow.
    const HAS_CAMPAIGNS: bool = false;

    fn start(&self) -> Result<Self::Position, Error>;

    fn oracle(&self, options: &Options) -> Result<Oracle<Self::Position>, Stop>;

    /// With `each_route`, each route of a move counts by itself.
    fn fastest(&self, each_route: bool) -> Box<dyn Fastest<Self::Position>>;

    fn tables(&self, _options: &Options) -> Result<Box<dyn TableSet>, Error> {
        Err(Error::input("this game has no tables", "use `solve`, which needs none"))
    }

    fn wdl_tables(&self, _per_side: Option<u32>, _: &Options) -> Result<Box<dyn TableSet>, Error> {
        Err(Error::input(
            "only draughts has tables of values alone",
            "use the game's ordinary tables",
        ))
    }

    /// [`Game::find`], given this game.
    fn find(&self, _: &Game, _: (&str, &Criteria), _: &Options) -> Result<PositionList, Error> {
        Err(Error::input(
            "only draughts and chess have tables by material",
            "use `study` to find this game's traps",
        ))
    }

    /// The tables at which a proof may end its lines.
    fn cite(
        &self,
        _: Citations<Self::Position>,
        _: &Options,
        _: &Budget,
    ) -> Result<Box<dyn Cited<Self::Position>>, Stop> {
        Ok(Box::new(()))
    }

    /// Checks a proof's play in a mill, where the side to move is to lose.
    fn check_mill(
        &self,
        _position: &Self::Position,
        _mill: &Mill,
        _budget: &Budget,
    ) -> Result<(), Rejection> {
        Err(Rejection::Flaw("only draughts has mills".to_owned()))
    }

    /// A number for each square, and then one for the side to move.
    fn write_array(&self, _position: &Self::Position) -> Result<Vec<i8>, Error> {
        Err(no_squares())
    }

    fn read_array(&self, _cells: &[i8]) -> Result<Self::Position, Error> {
        Err(no_squares())
    }

    /// A position with so many pieces, each equally likely, where pieces can stand almost anywhere.
    fn scatter(
        &self,
        _pieces: u32,
        _random: &mut fastrand::Rng,
    ) -> Result<Option<Self::Position>, Error> {
        Ok(None)
    }

    /// The position of a text, or the one after some moves, with the counts of the official drawing
    /// rule. It is only for a warning, in a game without that rule whose positions drop them.
    fn with_counts(&self, _from: Option<&Self::Position>, _text: &str) -> Option<Self::Position> {
        None
    }

    /// What a player should know of a win or loss of up to so many plies. `line` gives best play.
    fn warning(
        &self,
        _root: &Self::Position,
        _plies: u32,
        _line: impl FnOnce() -> Vec<String>,
    ) -> Option<String> {
        None
    }

    /// What has gone wrong in the rules themselves during the last work from a root, if anything has.
    fn fault(&self, _root: &Self::Position) -> Option<Error> {
        None
    }

    /// About how many positions lie within some plies of a root, where that can be found quickly.
    fn size(&self, _root: &Self::Position, _plies: Option<u32>, _: &Budget) -> Option<Size> {
        None
    }

    /// Counts without listing the whole game, where there is a way.
    fn count_quickly(
        &self,
        _: &Self::Position,
        _depth: Option<u32>,
        _: &Budget,
    ) -> Result<Option<Census>, Stop> {
        Ok(None)
    }

    /// The arrangements of pieces.
    fn placements(&self, _budget: &Budget) -> Result<Figure, Error> {
        Err(Error::input("this game has no formula for its placements", "count its positions"))
    }

    /// The naive bounds on boards and on games.
    fn naive_bounds(&self, _root: &Self::Position) -> [Option<Figure>; 2] {
        [None, None]
    }
}

fn no_squares() -> Error {
    Error::input("this game has no board, so its positions are not arrays", "give them as text")
}

/// Says so if a line of up to so many plies would be drawn in a game with a rule. It is given the
/// rule's title, and the name of the game without it.
pub(crate) fn breach<G: Counted + Notation>(
    (game, mut position): (&G, G::Position),
    plies: u32,
    line: impl FnOnce() -> Vec<String>,
    [rule, name]: [&str; 2],
) -> Option<String> {
    let line = (plies > game.safe_plies(game.left(&position))).then(line)?;
    // A win on a count's last ply stands, so the last position is not looked at.
    for (played, chosen) in line.iter().enumerate() {
        if game.left(&position).contains(&0) {
            let when =
                if played == 0 { "at once".to_owned() } else { format!("after ply {played}") };
            return Some(format!(
                "the best line breaks {rule} {when}, so under that rule the position may be a draw; \
                 to find out, ask about the game {name},draws=official"
            ));
        }
        position = game.play_text(&position, chosen).ok()?;
    }
    None
}
