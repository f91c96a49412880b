//! The commands for random walks: their flags, and what they do.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use foregone::{
    Board, Chain, ChainFormat, ChainReading, Error, Finish, Method, Options, Question, Race,
};

use crate::arguments::Suggested;
use crate::choices::{FINISHES, FORMATS, METHODS, one_of};
use crate::files::read;
use crate::output::{Exit, Output};
use crate::picture::PictureFile;
use crate::units;

pub(crate) const WALK_EXAMPLES: &str = "\
Examples:
  foregone walk knight
  foregone walk knight --method all --show-equations
  foregone walk king --board 6x6 --from f6 --to a1 --blocked \"b3 c3\" --within 50
  foregone walk leaper:1,4 --board 12x12 --to a1 --all --picture heat.svg";

pub(crate) const CHAIN_EXAMPLES: &str = "\
Examples:
  foregone chain weather.csv --from sunny --to rainy
  foregone chain weather.csv --stationary
  foregone chain friends.txt --undirected --to Ann --all --csv";

pub(crate) const RACE_EXAMPLES: &str = "\
Examples:
  foregone race chutes --players 4
  foregone race board.txt --die 2d6 --finish bounce

A race's file has lines such as `goal 100`, `die 6`, `ladder 4 14` and `snake 16 6`.";

#[derive(Args)]
pub(crate) struct WalkArguments {
    /// knight, king, queen, rook, bishop, camel, zebra, nightrider, leaper:A,B or rider:A,B; or
    /// several joined by +
    #[arg(value_parser = Suggested(Chain::piece_names), hide_possible_values = true)]
    piece: String,
    /// The board, such as 10x8 or 4x4x4
    #[arg(long, default_value = "8x8", value_name = "SIZE")]
    board: String,
    /// Join each edge to the opposite one
    #[arg(long)]
    wrap: bool,
    /// Squares that cannot be stood on, such as "d4 e5"
    #[arg(long, value_name = "SQUARES")]
    blocked: Vec<String>,
    #[command(flatten)]
    asked: Asked,
}

#[derive(Args)]
pub(crate) struct ChainArguments {
    /// A matrix, an edge list, DOT, Matrix Market, .tra or .drn; - for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    file: PathBuf,
    /// The kind of file [default: found from its contents]
    #[arg(long, value_parser = one_of(FORMATS))]
    format: Option<ChainFormat>,
    /// The numbers are counts or weights, not chances
    #[arg(long)]
    weights: bool,
    /// Divide each row by its sum, whatever that is
    #[arg(long, alias = "normalise")]
    normalize: bool,
    /// Every arc also leads back, with the same weight
    #[arg(long)]
    undirected: bool,
    /// Each column is the state left, and each row the state entered
    #[arg(long)]
    transpose: bool,
    #[command(flatten)]
    asked: Asked,
}

/// The flags that only a question about one start can use.
const ONE_START: [&str; 5] = ["within", "quantile", "method", "simulate", "show_equations"];

#[derive(Args)]
#[command(next_help_heading = "The question")]
struct Asked {
    /// Where the walk starts [default: a1, or a model's init]
    #[arg(long, value_name = "STATE", allow_negative_numbers = true)]
    from: Option<String>,
    /// A target; repeat it for several [default: back to the start]
    #[arg(long, value_name = "STATE", allow_negative_numbers = true)]
    to: Vec<String>,
    /// Answer for every start at once
    #[arg(long, group = "table", conflicts_with = "from", conflicts_with_all = ONE_START)]
    all: bool,
    /// Give each state's share of the long run
    #[arg(long, group = "table", conflicts_with = "to", conflicts_with_all = ONE_START)]
    stationary: bool,
    /// Print the table of --all or --stationary as CSV
    #[arg(long, requires = "table", conflicts_with = "json")]
    csv: bool,
    /// Find only the chance of arrival and the mean
    #[arg(long)]
    mean_only: bool,
    /// Insist on fractions, and print them in full
    #[arg(long)]
    exact: bool,
    /// Also give the chance of arriving within K steps; can be repeated
    #[arg(long, value_name = "K", value_parser = units::count)]
    within: Vec<u64>,
    /// Also give the fewest steps that reach this chance, such as 0.99; can be repeated
    #[arg(long, value_name = "CHANCE")]
    quantile: Vec<String>,
    /// How to find the mean
    #[arg(long, value_parser = one_of(METHODS), default_value = "auto")]
    method: Method,
    /// Also simulate N walks
    #[arg(long, value_name = "N", value_parser = units::count)]
    simulate: Option<u64>,
    /// The seed of the simulation
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Print the first-passage equations
    #[arg(long)]
    show_equations: bool,
    /// Also draw the distribution, or the table as a heat map, in a .svg or .png file
    #[arg(long, value_name = "FILE", value_parser = PictureFile::parse, value_hint = ValueHint::FilePath)]
    picture: Option<PictureFile>,
}

#[derive(Args)]
pub(crate) struct RaceArguments {
    /// `chutes` for Chutes and Ladders, or a race's file
    #[arg(value_name = "FILE", value_hint = ValueHint::FilePath)]
    race: PathBuf,
    /// The number of players
    #[arg(long, value_name = "N", default_value_t = 2)]
    players: u32,
    /// The die: 6, 2d6, 0-3, or each face as in 1,1,2,3 [default: the file's, or 6]
    #[arg(long, alias = "dice")]
    die: Option<String>,
    /// What a throw past the goal does [default: the file's, or stay]
    #[arg(long, value_parser = one_of(FINISHES))]
    finish: Option<Finish>,
    /// Insist on fractions, and print them in full
    #[arg(long)]
    exact: bool,
    /// Also draw the distribution of turns in a .svg or .png file
    #[arg(long, value_name = "FILE", value_parser = PictureFile::parse, value_hint = ValueHint::FilePath)]
    picture: Option<PictureFile>,
}

impl WalkArguments {
    pub(crate) fn run(&self, options: &Options, output: &Output) -> Result<Exit, Error> {
        let board = Board::new(&self.board)?.wrap(self.wrap);
        let board = self.blocked.iter().try_fold(board, |board, squares| board.block(squares))?;
        self.asked.answer(&Chain::walk(&self.piece, &board)?, options, output)
    }
}

impl ChainArguments {
    pub(crate) fn run(&self, options: &Options, output: &Output) -> Result<Exit, Error> {
        let mut reading = ChainReading::new().weights(self.weights || self.normalize);
        reading = reading.undirected(self.undirected).transpose(self.transpose);
        reading = self.format.into_iter().fold(reading, ChainReading::format);
        self.asked.answer(
            &Chain::read_within(&read(&self.file)?, reading, options)?,
            options,
            output,
        )
    }
}

impl Asked {
    fn question(&self) -> Question {
        let mut question = Question::new().mean_only(self.mean_only).exact(self.exact);
        question = question.method(self.method).seed(self.seed).equations(self.show_equations);
        question = self.from.iter().fold(question, |question, state| question.from(state));
        question = self.to.iter().fold(question, |question, state| question.to(state));
        question = self.within.iter().copied().fold(question, Question::within);
        question =
            self.quantile.iter().fold(question, |question, chance| question.quantile(chance));
        self.simulate.into_iter().fold(question, Question::simulate)
    }

    fn answer(&self, chain: &Chain, options: &Options, output: &Output) -> Result<Exit, Error> {
        if !self.all && !self.stationary {
            let passage = chain.passage(&self.question(), options)?;
            self.picture.as_ref().map(|file| file.save(&passage.picture(options)?)).transpose()?;
            return output.report(&passage);
        }
        let ask = if self.all { Chain::every_start } else { Chain::stationary };
        let table = ask(chain, &self.question(), options)?;
        if table.reason.is_some() {
            return output.report(&table);
        }
        self.picture.as_ref().map(|file| file.save(&table.picture())).transpose()?;
        if self.csv { output.report_as(&table, &table.to_csv()) } else { output.report(&table) }
    }
}

impl RaceArguments {
    pub(crate) fn run(&self, options: &Options, output: &Output) -> Result<Exit, Error> {
        let is_built_in = self.race.as_os_str().eq_ignore_ascii_case("chutes");
        let race = match is_built_in {
            true => Race::chutes(),
            false => Race::read(
                &read(&self.race)
                    .map_err(|error| error.with_fix("give a race's file, or `chutes`"))?,
            )?,
        };
        let race = self
            .die
            .iter()
            .try_fold(race, |race, die| race.die(die))?
            .players(self.players)?
            .exact(self.exact);

        let race = self.finish.into_iter().fold(race, Race::finish);
        let odds = race.odds(options)?;
        self.picture.as_ref().map(|file| file.save(&race.picture(options)?)).transpose()?;
        output.report(&odds)
    }
}
