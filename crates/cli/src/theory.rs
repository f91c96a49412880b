//! The commands on the hardness of N x N checkers: `reduce` and `construct`.

use std::path::{Path, PathBuf};

use clap::{Args, Subcommand, ValueHint};
use foregone::{Construction, Error, Evidence, Game, Options, Reduction, Solver};

use crate::files::{read, save};
use crate::output::{Exit, Output};
use crate::picture::PictureFile;
use crate::play;

pub(crate) const SWEEP_EXAMPLES: &str = "\
Examples:
  foregone sweep checkers \"W:WK26:BK14,K15,K22,K23\"
  foregone sweep checkers:2000x2000 @lattice.fen --json";

pub(crate) const REDUCE_EXAMPLES: &str = "\
Examples:
  foregone reduce graph.txt --out position.fen --picture position.svg
  foregone reduce graph.txt --out position.fen --proof win.proof
  foregone reduce graph.dot --line \"v1 v2\"";

pub(crate) const CONSTRUCT_EXAMPLES: &str = "\
Examples:
  foregone construct phalanx --kings 2 --interior 4
  foregone construct phalanx --play
  foregone construct spiral --turns 3 --picture spiral.png
  foregone construct nested --depth 2 --picture nested.png";

/// The smallest game in which White has a choice.
const SMALL_GRAPH: &str = "v0 v1\nv1 v2\nv1 v3\nv3 v4\n";

#[derive(Args)]
pub(crate) struct ReduceArguments {
    /// A game of Bipartite Planar Geography as an edge list or DOT, or - for standard input
    #[arg(value_hint = ValueHint::FilePath)]
    graph: PathBuf,
    /// The kind of file, where a guess could go wrong
    #[arg(long, value_parser = ["edges", "dot", "matrix", "mtx"])]
    format: Option<String>,
    /// Write the position to a file, as a FEN
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    out: Option<PathBuf>,
    /// Check the winner's strategy against every defence, and write it to a file
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    proof: Option<PathBuf>,
    /// Translate these moves of geography, such as "v1 v2", into checkers
    #[arg(long, value_name = "MOVES")]
    line: Option<String>,
    /// Draw the gadgets in a .svg or .png file
    #[arg(long, value_name = "FILE", value_parser = PictureFile::parse, value_hint = ValueHint::FilePath)]
    picture: Option<PictureFile>,
}

fn geography(path: &Path, format: Option<&str>, options: &Options) -> Result<Game, Error> {
    let (file, format) =
        (read(path)?, format.map(|it| format!(",format={it}")).unwrap_or_default());
    Game::from_text_within(&format!("geography:{}{format}", file.name()), file.content(), options)
}

impl ReduceArguments {
    pub(crate) fn run(self, options: &Options, output: &Output) -> Result<Exit, Error> {
        let mut reduction =
            Reduction::new(&geography(&self.graph, self.format.as_deref(), options)?, options)?;
        self.line.map(|moves| reduction.translate(&moves)).transpose()?;
        self.out.map(|path| save(&path, format!("{}\n", reduction.position()))).transpose()?;
        self.picture.map(|file| file.save(&reduction.picture()?)).transpose()?;
        if let Some(path) = self.proof
            && let Some(proof) = reduction.certify(options)?
        {
            save(&path, proof.to_string())?;
        }
        output.report(&reduction)
    }
}

#[derive(Args)]
pub(crate) struct Construct {
    #[command(subcommand)]
    kind: Kind,
    /// Write the position to a file, as a FEN
    #[arg(long, global = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    out: Option<PathBuf>,
    /// Draw it in a .svg or .png file
    #[arg(long, global = true, value_name = "FILE", value_parser = PictureFile::parse, value_hint = ValueHint::FilePath)]
    picture: Option<PictureFile>,
}

#[derive(Subcommand)]
#[command(defer = true)]
enum Kind {
    /// The (n, m, k) phalanx. Every defence is tried, for up to 10s or --time
    Phalanx {
        /// The White kings inside it
        #[arg(long, short = 'n', value_name = "N", default_value_t = 1)]
        kings: u32,
        /// The side of its interior
        #[arg(long, short = 'm', value_name = "M", default_value_t = 4)]
        interior: u32,
        /// The Black kings that start on the interior's rim
        #[arg(long, short = 'k', value_name = "K", default_value_t = 0)]
        rim: u32,
        /// Defend with White against the squeeze
        #[arg(long)]
        play: bool,
    },
    /// Nested squares of White kings
    Pickets(Rings),
    /// Picket lines opened into a spiral, which Black takes in one move
    Spiral(Rings),
    /// The king that Black can launch into the spiral, or White can ambush
    DangerousKing(Rings),
    /// A geography inside a phalanx inside a spiral, with the sizes that the full argument needs
    Nested {
        /// A game of Bipartite Planar Geography [default: one of five vertices]
        #[arg(value_hint = ValueHint::FilePath)]
        graph: Option<PathBuf>,
        /// The depth of the phalanx, and the turns of the spiral
        #[arg(long, value_name = "D", default_value_t = 2, value_parser = clap::value_parser!(u32).range(1..))]
        depth: u32,
    },
}

#[derive(Args)]
struct Rings {
    /// Half the side of the innermost line, a multiple of 4
    #[arg(long, value_name = "R", default_value_t = 16)]
    radius: u32,
    /// The number of lines
    #[arg(long, value_name = "T", default_value_t = 2)]
    turns: u32,
}

impl Construct {
    pub(crate) fn run(self, options: &Options, output: &Output) -> Result<Exit, Error> {
        let construction = match self.kind {
            // A game needs no check before it.
            Kind::Phalanx { kings, interior, rim, play: true } => Construction::phalanx(
                kings,
                interior,
                rim,
                &options.clone().time(Default::default()),
            ),
            Kind::Phalanx { kings, interior, rim, .. } => {
                Construction::phalanx(kings, interior, rim, options)
            }
            Kind::Pickets(Rings { radius, turns }) => Construction::pickets(radius, turns),
            Kind::Spiral(Rings { radius, turns }) => Construction::spiral(radius, turns),
            Kind::DangerousKing(Rings { radius, turns }) => {
                Construction::dangerous_king(radius, turns)
            }
            Kind::Nested { ref graph, depth } => {
                let small = || Game::from_text("geography:small", SMALL_GRAPH);
                Construction::nested(
                    &graph.as_ref().map_or_else(small, |path| geography(path, None, options))?,
                    depth,
                    options,
                )
            }
        }?;
        self.out.map(|path| save(&path, format!("{}\n", construction.position))).transpose()?;
        self.picture.map(|file| file.save(&construction.picture()?)).transpose()?;
        if let Kind::Phalanx { play: true, .. } = self.kind {
            return play::run(
                construction.start(),
                false,
                Solver::new(options.clone()),
                Some(&construction),
                output,
            );
        }
        let is_refuted =
            construction.claims.iter().any(|claim| claim.evidence == Evidence::Refuted);
        output.report(&construction).map(|exit| if is_refuted { Exit::Failed } else { exit })
    }
}
