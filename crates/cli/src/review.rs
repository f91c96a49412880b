//! The `review` command.

use std::path::PathBuf;

use clap::{Args, ValueHint};
use foregone::{Canceller, Error, Finding, Game, GameReview, Options, Report, Reviewer};

use crate::files::{Saving, read};
use crate::output::{Exit, Output};

pub(crate) const EXAMPLES: &str = "\
Examples:
  foregone review problems.pdn --max-pieces 6
  foregone review problems.epd --sound
  foregone review games.pgn --draws official
  foregone review games.pdn --game russian --time 30s --per-game --out annotated.pdn";

#[derive(Args)]
pub(crate) struct ReviewArguments {
    /// PDN files, or chess in PGN or EPD, or - for standard input
    #[arg(required = true, value_name = "FILE", value_hint = ValueHint::FilePath)]
    files: Vec<PathBuf>,
    /// Skip positions that have more pieces
    #[arg(long, value_name = "N")]
    max_pieces: Option<u32>,
    /// Give --time to each whole game, rather than to each position
    #[arg(long)]
    per_game: bool,
    /// The rules of every game [default: from each GameType tag, or else from the moves]
    #[arg(long)]
    game: Option<String>,
    /// Judge the games under a drawing rule: official, wcdf, fmjd, russian, brazilian or fifty
    #[arg(long, value_name = "RULE")]
    draws: Option<String>,
    /// Check each problem for cooks and duals, as `check` does
    #[arg(long)]
    sound: bool,
    /// Write the games again, with the findings as comments
    #[arg(long, value_name = "FILE", value_hint = ValueHint::FilePath)]
    out: Option<PathBuf>,
}

impl ReviewArguments {
    pub(crate) fn run(self, options: Options, output: &Output) -> Result<Exit, Error> {
        let files: Vec<_> = self.files.iter().map(|path| read(path)).collect::<Result<_, _>>()?;
        let canceller = Canceller::new();
        let mut reviewer = Reviewer::new(options.canceller(&canceller))
            .max_pieces(self.max_pieces.unwrap_or(u32::MAX))
            .per_game(self.per_game)
            .sound(self.sound);
        if let Some(name) = &self.game {
            reviewer = reviewer.game(&Game::new(name)?)?;
        }
        if let Some(rule) = &self.draws {
            reviewer = reviewer.draws(rule)?;
        }
        let (mut out, mut json) =
            (self.out.as_deref().map(Saving::new).transpose()?, String::new());
        // Without the handler, Ctrl-C still leaves all that has been printed.
        let _ = ctrlc::set_handler(move || canceller.cancel());
        let finished = |found: GameReview| {
            out.iter_mut()
                .try_for_each(|file| file.write(format!("{}\n", found.annotated).as_bytes()))?;
            let is_quiet = found.verdict == Finding::Skipped
                && found.course.is_empty()
                && found.notes.is_empty();
            if output.is_json() {
                json.extend([if json.is_empty() { "" } else { "," }, &found.to_json()]);
            }
            if output.is_json() || is_quiet { Ok(()) } else { output.text(&found.to_string()) }
        };
        let review = reviewer.stream(&files, finished)?;
        // A review that was stopped before its first game has nothing to put in a file's place.
        out.filter(|_| review.summary.read > 0).map(Saving::finish).transpose()?;
        let text = match output.is_json() {
            true => review.to_json().replacen("[]", &format!("[{json}]"), 1) + "\n",
            false => review.to_string(),
        };
        let has_fault = review.summary.refuted + review.summary.unreadable > 0;
        output
            .report_as(&review, &text)
            .map(|exit| if has_fault && !review.interrupted { Exit::Failed } else { exit })
    }
}
