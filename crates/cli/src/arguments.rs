//! The commands and their flags. The doc comments here are the help.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum, ValueHint};
use foregone::Game;

use crate::chance::{self, ChainArguments, RaceArguments, WalkArguments};
use crate::picture::PictureFile;
use crate::units;

const EXAMPLES: &str = "\
Examples:
  foregone solve checkers \"W:WK27,K23:BK28,12\"
  foregone show international --moves \"32-28 19-23\"
  foregone tables build checkers --pieces 5
  foregone walk knight

Exit codes: 0 answered, 1 a check or a file failed, 2 bad input, 3 not decided within the budget.";

const SOLVE_EXAMPLES: &str = "\
Examples:
  foregone solve checkers \"W:WK27,K23:BK28,12\"
  foregone solve russian \"W:Wc3,Kg1:Bd6\" --picture answer.png
  foregone solve checkers \"W:W27,30,K32:B20,21,K25\" --time 5m --json
  foregone solve international --batch problems.txt --no-moves";

const PERFT_EXAMPLES: &str = "\
Examples:
  foregone perft international --depth 9
  foregone perft checkers \"W:WK22:B9,10,17,18\" --depth 1 --paths";

const SHOW_EXAMPLES: &str = "\
Examples:
  foregone show checkers --moves \"11-15 23-19\"
  foregone show pool:10x8,priority=most --picture board.svg";

const TABLES_EXAMPLES: &str = "\
Examples:
  foregone tables plan checkers --pieces 6
  foregone tables build checkers --pieces 5
  foregone tables stats checkers --pieces 3
  foregone tables verify checkers --pieces 5";

/// Exact answers about board games. An answer is proved, or it says `unknown`.
#[derive(Parser)]
#[command(name = "foregone", bin_name = "foregone", version, after_help = EXAMPLES, max_term_width = 100)]
pub(crate) struct Arguments {
    #[command(subcommand)]
    pub(crate) command: Command,
    #[command(flatten)]
    pub(crate) common: Common,
}

#[derive(Args)]
#[command(next_help_heading = "Options for every command")]
pub(crate) struct Common {
    /// Print the answer as one JSON object
    #[arg(long, global = true)]
    pub(crate) json: bool,
    /// Time limit, such as 10s, 5m or none [default: 60s a position for solve, otherwise none]
    #[arg(long, global = true, value_parser = units::time)]
    pub(crate) time: Option<Duration>,
    /// Memory limit, such as 4GiB [default: half of what is available]
    #[arg(long, global = true, value_name = "SIZE", value_parser = units::memory)]
    pub(crate) memory: Option<u64>,
    /// Threads to work on [default: one for each processor]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub(crate) threads: Option<u16>,
    /// Where tables are kept [default: $FOREGONE_TABLES, or your cache folder]
    #[arg(long, global = true, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub(crate) tables: Option<PathBuf>,
    /// Show no progress
    #[arg(long, short, global = true)]
    pub(crate) quiet: bool,
}

#[derive(Subcommand)]
pub(crate) enum Command {
    /// Say who wins, in how many plies, and what each move is worth
    #[command(after_help = SOLVE_EXAMPLES)]
    Solve(Solve),
    /// Draw a position and list its moves
    #[command(after_help = SHOW_EXAMPLES)]
    Show {
        #[command(flatten)]
        subject: Subject,
        /// Also draw it in a .svg or .png file
        #[arg(long, value_name = "FILE", value_parser = PictureFile::parse, value_hint = ValueHint::FilePath)]
        picture: Option<PictureFile>,
    },
    /// Count the lines of play of one length
    #[command(after_help = PERFT_EXAMPLES)]
    Perft {
        #[command(flatten)]
        subject: Subject,
        /// The length in plies
        #[arg(long, value_name = "D")]
        depth: u32,
        /// Count each route of a capture as a move of its own
        #[arg(long)]
        paths: bool,
    },
    /// Build, inspect, check and remove endgame tables
    #[command(subcommand, after_help = TABLES_EXAMPLES)]
    Tables(TablesCommand),
    /// Say how long a piece that moves at random takes to reach a square, or to return
    #[command(after_help = chance::WALK_EXAMPLES)]
    Walk(WalkArguments),
    /// Say how long a Markov chain from a file takes to reach a state, or to return
    #[command(after_help = chance::CHAIN_EXAMPLES)]
    Chain(ChainArguments),
    /// Say how long a game of snakes and ladders takes, and who wins it
    #[command(after_help = chance::RACE_EXAMPLES)]
    Race(RaceArguments),
    /// Print a script that completes commands in a shell
    #[command(after_help = "Example:\n  source <(foregone completions bash)")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub(crate) struct GameName {
    /// NAME[:WIDTHxHEIGHT][,option=value...]. The names are checkers, international, russian,
    /// brazilian, pool, italian, spanish and canadian
    #[arg(value_parser = Suggested(Game::names), hide_possible_values = true)]
    #[allow(rustdoc::broken_intra_doc_links, reason = "this is help text")]
    pub(crate) game: String,
}

#[derive(Args)]
pub(crate) struct Subject {
    #[command(flatten)]
    pub(crate) name: GameName,
    /// A FEN or a drawn board; @FILE to read it from a file, or - from standard input
    /// [default: the start]
    pub(crate) position: Option<String>,
    /// Play these moves first, such as "11-15 23-19"
    #[arg(long)]
    pub(crate) moves: Option<String>,
}

#[derive(Args)]
pub(crate) struct Solve {
    #[command(flatten)]
    pub(crate) subject: Subject,
    /// Give only the position's own value
    #[arg(long)]
    pub(crate) no_moves: bool,
    /// Solve each line of a file, or of standard input for -
    #[arg(long, value_name = "FILE", conflicts_with_all = ["position", "picture"], value_hint = ValueHint::FilePath)]
    pub(crate) batch: Option<PathBuf>,
    /// Also draw the answer in a .svg or .png file
    #[arg(long, value_name = "FILE", value_parser = PictureFile::parse, value_hint = ValueHint::FilePath)]
    pub(crate) picture: Option<PictureFile>,
}

#[derive(Subcommand)]
pub(crate) enum TablesCommand {
    /// Build the missing tables. A build that was stopped goes on where it left off
    Build(Building),
    /// Show what a build would do, with its time, disk and memory
    Plan(Building),
    /// List the tables on disk
    List(Selection),
    /// Count the wins, draws and losses in each table
    Stats(Selection),
    /// Recheck every value against the positions that its moves lead to
    Verify(Selection),
    /// Delete tables
    Remove(Selection),
}

#[derive(Args)]
pub(crate) struct Selection {
    #[command(flatten)]
    pub(crate) name: GameName,
    /// Only the tables of 2 to N pieces [default: all on disk]
    #[arg(long, value_name = "N")]
    pub(crate) pieces: Option<u32>,
}

#[derive(Args)]
pub(crate) struct Building {
    #[command(flatten)]
    pub(crate) name: GameName,
    /// Every table of 2 to N pieces
    #[arg(long, value_name = "N")]
    pub(crate) pieces: Option<u32>,
    /// The code to build with. Each writes the same bytes
    #[arg(long, value_enum, default_value_t)]
    pub(crate) builder: Builder,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub(crate) enum Builder {
    #[default]
    Auto,
    Avx512,
    Avx2,
    Portable,
    General,
}

impl From<Builder> for foregone::Builder {
    fn from(builder: Builder) -> Self {
        match builder {
            Builder::Auto => Self::Auto,
            Builder::Avx512 => Self::Avx512,
            Builder::Avx2 => Self::Avx2,
            Builder::Portable => Self::Portable,
            Builder::General => Self::General,
        }
    }
}

/// Accepts any text, and offers some names to shell completion.
#[derive(Clone)]
pub(crate) struct Suggested(pub(crate) fn() -> Vec<&'static str>);

impl TypedValueParser for Suggested {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, argument, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0().into_iter().map(PossibleValue::new)))
    }
}
