//! The `check` and `find` commands.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use clap::{Args, ValueHint};
use foregone::{Criteria, Error, Game, Options, Problem, Solver, Value};

use crate::arguments::{GameName, Subject};
use crate::choices::{VALUES, one_of};
use crate::commands::{game, play_on, read_moves, read_with};
use crate::files::save;
use crate::output::{Exit, Output};

pub(crate) const CHECK_EXAMPLES: &str = "\
Examples:
  foregone check checkers \"W:WK27,K23:BK28,12\"
  foregone check chess \"kbK5/pp6/1P6/8/8/8/8/R7 w - -\" --mate 2
  foregone check chess \"kbK5/pp6/1P6/8/8/8/8/R7 w - - dm 2;\"";

pub(crate) const FIND_EXAMPLES: &str = "\
Examples:
  foregone find checkers KKKvKK --longest
  foregone find chess KRvKN --zugzwang --out zugzwangs.pgn
  foregone find russian KMvKM --only-move --plies 9..15 --limit 20
  foregone find checkers MMvMM --puzzles 12 --sheet puzzles.html";

#[derive(Args)]
pub(crate) struct CheckArguments {
    #[command(flatten)]
    subject: Subject,
    /// The aim is to mate within N moves [default: EPD's dm, or else to win, or else to draw]
    #[arg(long, value_name = "N")]
    mate: Option<u32>,
}

#[derive(Args)]
pub(crate) struct FindArguments {
    #[command(flatten)]
    name: GameName,
    /// The pieces of the side to move and then its opponent's, such as KKvKM or KQvKR
    material: String,
    /// The longest wins first. With no limit, all of the greatest length
    #[arg(long)]
    longest: bool,
    /// Whoever moves does worse than if the other side had to
    #[arg(long)]
    zugzwang: bool,
    /// One of several moves keeps the win or the draw
    #[arg(long)]
    only_move: bool,
    /// Wins and losses of from A to B plies. Either end may be left out
    #[arg(long, value_name = "A..B", value_parser = plies)]
    plies: Option<RangeInclusive<u32>>,
    /// The value for the side to move
    #[arg(long, value_parser = one_of(VALUES), ignore_case = true)]
    value: Option<Value>,
    /// Pick N wins with one winning move at each turn, whose key is not the natural move
    #[arg(long, value_name = "N", conflicts_with = "limit")]
    puzzles: Option<usize>,
    /// The most positions [default: 10000]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
    /// Take the positions in a random order, which is the same for the same seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Give each position its line of best play
    #[arg(long)]
    solutions: bool,
    /// Also write the positions with their solutions, as PDN or for chess as PGN
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    out: Option<PathBuf>,
    /// Also write an HTML page of diagrams to print, with the solutions at the end
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    sheet: Option<PathBuf>,
}

fn plies(text: &str) -> Result<RangeInclusive<u32>, &'static str> {
    let ends = text.split_once("..=").or(text.split_once("..")).or(text.split_once('-'));
    let (first, last) = ends.unwrap_or((text, text));
    let end =
        |text: &str, open| if text.trim().is_empty() { Ok(open) } else { text.trim().parse() };
    let range = end(first, 0).and_then(|first| Ok(first..=end(last, u32::MAX)?));
    range.map_err(|_| "write it as in: 9..15, 21.. or 7")
}

impl CheckArguments {
    pub(crate) fn run(self, options: Options, output: &Output) -> Result<Exit, Error> {
        let game = game(&self.subject.name, &options, output)?;
        let problem = match &self.subject.position {
            Some(text) => read_with(&game, text, Game::problem)?,
            None => Problem::new(&game.start()?),
        };
        let moves = read_moves(&self.subject)?;
        let problem = play_on(problem, &self.subject, moves.as_ref(), Problem::after)?;
        let problem = self.mate.into_iter().try_fold(problem, Problem::mate)?;
        output.report(&Solver::new(options).check(&problem)?)
    }
}

impl FindArguments {
    pub(crate) fn run(self, options: &Options, output: &Output) -> Result<Exit, Error> {
        let criteria = Criteria::new()
            .longest(self.longest)
            .zugzwang(self.zugzwang)
            .only_move(self.only_move)
            .value(self.value)
            .limit(self.limit)
            .seed(self.seed)
            .solutions(self.solutions || self.out.is_some() || self.sheet.is_some());
        let criteria = self.plies.into_iter().fold(criteria, Criteria::plies);
        let criteria = self.puzzles.into_iter().fold(criteria, Criteria::puzzles);
        let list = game(&self.name, options, output)?.find(&self.material, &criteria, options)?;
        self.sheet.map(|path| save(&path, list.sheet()?)).transpose()?;
        self.out.map(|path| save(&path, &list.records)).transpose()?;
        output.report(&list)
    }
}
