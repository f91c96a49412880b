//! The commands and their flags. The doc comments here are the help.

use std::ffi::OsStr;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueHint};
use foregone::{Builder, Game, Player};

use crate::chance::{self, ChainArguments, RaceArguments, WalkArguments};
use crate::choices::{BUILDERS, PLAYERS, one_of};
use crate::composers::{self, CheckArguments, FindArguments};
use crate::picture::PictureFile;
use crate::review::{self, ReviewArguments};
use crate::serve::{self, ServeArguments};
use crate::theory::{self, Construct, ReduceArguments};
use crate::units;

const EXAMPLES: &str = "\
Examples:
  foregone solve checkers \"W:WK27,K23:BK28,12\"
  foregone solve connect4 4453
  foregone count tictactoe
  foregone games
  foregone play tictactoe:4x4,line=3
  foregone tables build checkers --pieces 5
  foregone walk knight
  foregone serve

Exit codes: 0 answered, 1 a check or a file failed, 2 bad input, 3 not decided within the budget.";

const SOLVE_EXAMPLES: &str = "\
Examples:
  foregone solve checkers \"W:WK27,K23:BK28,12\"
  foregone solve chess \"8/8/8/8/2r5/8/2k5/K6Q w - -\"
  foregone solve russian \"W:Wc3,Kg1:Bd6\" --picture answer.png
  foregone solve checkers \"W:W27,30,K32:B20,21,K25\" --time 5m --json
  foregone solve checkers --moves \"9-13 21-17 10-14\" --work opening --proof opening.proof
  foregone solve international --batch problems.txt --no-moves";

const PERFT_EXAMPLES: &str = "\
Examples:
  foregone perft international --depth 9
  foregone perft checkers \"W:WK22:B9,10,17,18\" --depth 1 --paths";

const SHOW_EXAMPLES: &str = "\
Examples:
  foregone show checkers --moves \"11-15 23-19\"
  foregone show pool:10x8,priority=most --picture board.svg
  foregone show tictactoe XO./.../... --picture values.svg
  foregone show tictactoe --tree tree.dot --depth 2";

const COUNT_EXAMPLES: &str = "\
Examples:
  foregone count tictactoe
  foregone count connect4 --depth 8
  foregone count checkers --placements";

const ODDS_EXAMPLES: &str = "\
Examples:
  foregone odds tictactoe
  foregone odds connect4:4x4 --mover best
  foregone odds checkers:4x4 --exact";

const PLAY_EXAMPLES: &str = "\
Examples:
  foregone play tictactoe
  foregone play connect4:6x5 --second
  foregone play international --level 2
  foregone play checkers \"W:WK27,K23:BK28,12\"";

const STUDY_EXAMPLES: &str = "\
Examples:
  foregone study dodgem
  foregone study mine.toml --json
  foregone study hexapawn --vary size=3x3,4x3,4x4
  foregone study kalah,pits=3 --vary seeds=1,2,3";

fn varied(text: &str) -> Result<(String, String), &'static str> {
    let (key, values) = text.split_once('=').ok_or("write it as in: size=3x3,4x4")?;
    Ok((key.to_owned(), values.to_owned()))
}

const TABLES_EXAMPLES: &str = "\
Examples:
  foregone tables plan checkers --pieces 6
  foregone tables build checkers --pieces 5
  foregone tables build checkers --slice KKKvKKK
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
    /// Time limit, such as 10s, 5m or none [default: 60s a position for solve and check, 10s for review, 40s for study, 1s a move for engine, otherwise none]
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
    /// Answer from the tables on disk and by search, and build no more
    #[arg(long, global = true)]
    pub(crate) no_build: bool,
    /// Show no progress
    #[arg(long, short, global = true)]
    pub(crate) quiet: bool,
}

#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum Command {
    /// Say who wins, in how many plies, and what each move is worth
    #[command(after_help = SOLVE_EXAMPLES)]
    Solve(Solve),
    /// Draw a position and list its moves
    #[command(after_help = SHOW_EXAMPLES)]
    Show(Show),
    /// Count the positions and games that play can reach
    #[command(after_help = COUNT_EXAMPLES)]
    Count {
        #[command(flatten)]
        subject: Subject,
        /// Count only what lies within this many plies
        #[arg(long, value_name = "D")]
        depth: Option<u32>,
        /// Count every arrangement of the pieces by formula, reachable or not
        #[arg(long, conflicts_with_all = ["depth", "position", "moves"])]
        placements: bool,
    },
    /// Give the chance of each result when one side or both move at random
    #[command(after_help = ODDS_EXAMPLES)]
    Odds {
        #[command(flatten)]
        subject: Subject,
        /// How the side to move plays. `best` keeps the value, then has the best chance to win, then to draw
        #[arg(long, value_name = "PLAYER", value_parser = one_of(PLAYERS), default_value = "random", ignore_case = true)]
        mover: Player,
        /// How the other side plays
        #[arg(long, value_name = "PLAYER", value_parser = one_of(PLAYERS), default_value = "random", ignore_case = true)]
        opponent: Player,
        /// Insist on fractions, and print them in full
        #[arg(long)]
        exact: bool,
    },
    /// Play against an opponent that never errs where it has a proof, with hints and undo
    #[command(after_help = PLAY_EXAMPLES)]
    Play {
        #[command(flatten)]
        subject: Subject,
        /// Let the opponent make the first move
        #[arg(long)]
        second: bool,
        /// When it is lost, let it hold out longest rather than set traps
        #[arg(long)]
        no_traps: bool,
        /// In draughts, how well it plays: from 1 for a beginner to 5 for full strength
        #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=5))]
        level: Option<u32>,
    },
    /// Say whether a game is any good: its value, its size, its random play and its traps
    #[command(after_help = STUDY_EXAMPLES)]
    Study {
        #[command(flatten)]
        subject: Subject,
        /// Put variants side by side, by their `size` or by an option. It may be given again
        #[arg(long, value_name = "KEY=A,B,C", value_parser = varied, conflicts_with_all = ["position", "moves"])]
        vary: Vec<(String, String)>,
    },
    /// List the games, or print the rules file of one to start your own from
    #[command(after_help = "Examples:\n  foregone games\n  foregone games hexapawn > mine.toml")]
    Games {
        /// The game whose rules file to print
        #[arg(value_parser = Suggested(Game::names), hide_possible_values = true)]
        name: Option<String>,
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
    #[command(flatten)]
    Passage(PassageCommand),
    /// Say how long a game of snakes and ladders takes, and who wins it
    #[command(after_help = chance::RACE_EXAMPLES)]
    Race(RaceArguments),
    /// Say whether one move can take every enemy piece
    #[command(after_help = theory::SWEEP_EXAMPLES)]
    Sweep {
        #[command(flatten)]
        subject: Subject,
        /// Also draw the move in a .svg or .png file
        #[arg(long, value_name = "FILE", value_parser = PictureFile::parse, value_hint = ValueHint::FilePath)]
        picture: Option<PictureFile>,
    },
    /// Compile a game of geography into a checkers position with the same winner
    #[command(after_help = theory::REDUCE_EXAMPLES)]
    Reduce(ReduceArguments),
    /// Build a position from the proof that N x N checkers is PSPACE-hard
    #[command(after_help = theory::CONSTRUCT_EXAMPLES)]
    Construct(Construct),
    /// Check a proof against every defence
    #[command(after_help = "Example:\n  foregone verify win.proof")]
    Verify {
        /// The proof, or - for standard input
        #[arg(value_hint = ValueHint::FilePath)]
        proof: PathBuf,
        /// Also recheck every value in the tables that it relies on
        #[arg(long)]
        deep: bool,
    },
    /// Say whether a composition is sound: its key, cooks, duals and tries
    #[command(after_help = composers::CHECK_EXAMPLES)]
    Check(CheckArguments),
    /// List the longest wins, zugzwangs, only moves or puzzles of a material
    #[command(after_help = composers::FIND_EXAMPLES)]
    Find(FindArguments),
    /// Check the problems and games of PDN, PGN and EPD files
    #[command(after_help = review::EXAMPLES)]
    Review(ReviewArguments),
    /// Play draughts for a board or a bot, by the Hub protocol on standard input and output
    #[command(after_help = "Examples:\n  foregone engine\n  foregone engine checkers --threads 1")]
    Engine {
        /// A game of draughts
        #[arg(default_value = "international", value_parser = Suggested(Game::names), hide_possible_values = true)]
        game: String,
        /// Some boards add this word to the command
        #[arg(hide = true, value_parser = ["hub"])]
        mode: Option<String>,
    },
    /// Open a board in the browser, to explore, play and review
    #[command(after_help = serve::EXAMPLES)]
    Serve(ServeArguments),
    /// Print a script that completes commands in a shell
    #[command(after_help = "Example:\n  source <(foregone completions bash)")]
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
pub(crate) struct GameName {
    /// NAME[:WIDTHxHEIGHT][,option=value...], with a name that `foregone games` lists, such as
    /// checkers or connect4. Or graph:FILE, geography:FILE, or a rules file that ends in .toml
    #[arg(value_parser = Suggested(Game::names), hide_possible_values = true)]
    #[allow(rustdoc::broken_intra_doc_links, reason = "this is help text")]
    pub(crate) game: String,
}

#[derive(Args)]
pub(crate) struct Subject {
    #[command(flatten)]
    pub(crate) name: GameName,
    /// A FEN, a drawn board, the columns played or a vertex; @FILE to read it from a file, or - from standard input
    /// [default: the start]
    pub(crate) position: Option<String>,
    /// Play these moves first, such as "11-15 23-19"; @FILE to read them from a file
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
    /// Keep the proof in a folder as it grows, and go on from what is there. There is no time limit
    /// unless one is given
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub(crate) work: Option<PathBuf>,
    /// Also write a proof of the value, for `verify`. In draughts it is binary, unless FILE ends in .json
    #[arg(long, value_name = "FILE", conflicts_with = "batch", value_hint = ValueHint::FilePath)]
    pub(crate) proof: Option<PathBuf>,
    /// Also draw the answer in a .svg or .png file
    #[arg(long, value_name = "FILE", value_parser = PictureFile::parse, value_hint = ValueHint::FilePath)]
    pub(crate) picture: Option<PictureFile>,
}

#[derive(Args)]
pub(crate) struct Show {
    #[command(flatten)]
    pub(crate) subject: Subject,
    /// Also draw it in a .svg or .png file, with the values that are found in 2s or --time
    #[arg(long, value_name = "FILE", value_parser = PictureFile::parse, value_hint = ValueHint::FilePath)]
    pub(crate) picture: Option<PictureFile>,
    /// Leave the values out of the picture
    #[arg(long, requires = "picture")]
    pub(crate) no_values: bool,
    /// Also write the game tree for Graphviz, as DOT; - prints it in place of the board
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    pub(crate) tree: Option<PathBuf>,
    /// The plies in the tree
    #[arg(long, value_name = "D", default_value_t = 2, requires = "tree")]
    pub(crate) depth: u32,
}

// Deferring these would put the heading of their question last in their help.
#[derive(Subcommand)]
pub(crate) enum PassageCommand {
    /// Say how long a piece that moves at random takes to reach a square, or to return
    #[command(after_help = chance::WALK_EXAMPLES)]
    Walk(WalkArguments),
    /// Say how long a Markov chain from a file takes to reach a state, or to return
    #[command(after_help = chance::CHAIN_EXAMPLES)]
    Chain(ChainArguments),
}

#[derive(Subcommand)]
#[command(defer = true)]
pub(crate) enum TablesCommand {
    /// Build the missing tables. A build that was stopped goes on where it left off
    Build {
        #[command(flatten)]
        building: Building,
        /// Do only one job of a plan, such as KMvMM. It is safe to repeat. With --wdl, also give the
        /// plan's --pieces
        #[arg(long, value_name = "JOB", conflicts_with = "position")]
        slice: Option<String>,
    },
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
pub(crate) struct Tier {
    /// Draughts tables of win, draw or loss alone. They are far smaller, and quicker to build
    #[arg(long)]
    pub(crate) wdl: bool,
    /// With --wdl, leave out the tables in which a side has more than K pieces
    #[arg(long, value_name = "K", requires = "wdl")]
    pub(crate) per_side: Option<u32>,
}

#[derive(Args)]
pub(crate) struct Selection {
    #[command(flatten)]
    pub(crate) name: GameName,
    #[command(flatten)]
    pub(crate) tier: Tier,
    /// Only the tables of 2 to N pieces [default: all on disk]
    #[arg(long, value_name = "N")]
    pub(crate) pieces: Option<u32>,
}

#[derive(Args)]
pub(crate) struct Building {
    #[command(flatten)]
    pub(crate) name: GameName,
    /// Every table of 2 to N pieces. A game such as connect4:5x4 is stored whole, and takes none
    #[arg(long, value_name = "N")]
    pub(crate) pieces: Option<u32>,
    #[command(flatten)]
    pub(crate) tier: Tier,
    /// Only the tables that play can reach from this position
    #[arg(long = "for", value_name = "POSITION", conflicts_with = "pieces")]
    pub(crate) position: Option<String>,
    /// The code to build with. Each writes the same bytes
    #[arg(long, value_parser = one_of(BUILDERS), default_value = "auto")]
    pub(crate) builder: Builder,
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
