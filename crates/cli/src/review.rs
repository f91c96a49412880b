//! The `review` command.

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use clap::{Args, ValueHint};
use foregone::{Canceller, Error, ErrorKind, Finding, Game, GameReview, Options, Reviewer};

use crate::commands::read;
use crate::output::{Exit, Output};

pub(crate) const EXAMPLES: &str = "\
Examples:
  foregone review problems.pdn --max-pieces 6
  foregone review games.pdn --game russian --time 2s --out annotated.pdn";

#[derive(Args)]
pub(crate) struct ReviewArguments {
    /// PDN files, or - for standard input
    #[arg(required = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
    /// Skip positions that have more pieces
    #[arg(long, value_name = "N")]
    max_pieces: Option<u32>,
    /// The rules of every game [default: from each GameType tag, or else from the moves]
    #[arg(long)]
    game: Option<String>,
    /// Write the games again, with the findings as comments
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    out: Option<PathBuf>,
}

impl ReviewArguments {
    pub(crate) fn run(self, options: Options, output: &Output) -> Result<Exit, Error> {
        let files: Vec<_> = self.files.iter().map(|path| read(path)).collect::<Result<_, _>>()?;
        let canceller = Canceller::new();
        let mut reviewer = Reviewer::new(options.canceller(&canceller))
            .max_pieces(self.max_pieces.unwrap_or(u32::MAX));
        if let Some(name) = &self.game {
            reviewer = reviewer.game(&Game::new(name)?)?;
        }
        let out_path = self.out.as_ref().and_then(|path| fs::canonicalize(path).ok());
        if out_path.is_some()
            && self.files.iter().any(|path| fs::canonicalize(path).ok() == out_path)
        {
            return Err(Error::new(
                ErrorKind::Input,
                "--out would overwrite a file that is being reviewed",
            )
            .with_fix("name another file"));
        }
        let unwritable = |reason| {
            Error::new(
                ErrorKind::File,
                format!(
                    "cannot write {}: {reason}",
                    self.out.clone().unwrap_or_default().display()
                ),
            )
        };
        let mut out = self.out.as_ref().map(File::create).transpose().map_err(unwritable)?;
        // Without the handler, Ctrl-C still leaves all that has been printed and written.
        let _ = ctrlc::set_handler(move || canceller.cancel());
        let finished = |found: &GameReview| {
            out.iter_mut()
                .try_for_each(|file| file.write_all(format!("{}\n", found.annotated).as_bytes()))
                .map_err(unwritable)?;
            let is_quiet = found.verdict == Finding::Skipped
                && found.plies_checked == 0
                && found.notes.is_empty();
            if output.is_json() || is_quiet { Ok(()) } else { output.text(&found.to_string()) }
        };
        let review = reviewer.review(&files, finished)?;
        let has_fault = review.summary.refuted + review.summary.unreadable > 0;
        output
            .report(&review)
            .map(|exit| if has_fault && !review.interrupted { Exit::Failed } else { exit })
    }
}
