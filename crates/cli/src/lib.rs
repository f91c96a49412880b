//! The command line of foregone: it parses, calls the `foregone` crate, and prints.
//! This library is internal; the command is the interface.

mod arguments;
mod batch;
mod chance;
pub mod choices;
mod commands;
mod output;
mod picture;
mod play;
mod progress;
mod review;
mod serve;
mod theory;
pub mod units;
mod wording;

use std::ffi::OsString;

use clap::Parser;
use clap::error::{ContextKind, ContextValue};
use foregone::{Error, ErrorKind};

use arguments::Arguments;
use output::{Exit, Output};

/// Runs one command line, and returns its exit code.
pub fn run(words: Vec<OsString>) -> u8 {
    let exit = match Arguments::try_parse_from(&words) {
        Ok(arguments) => {
            let output = Output::new(arguments.common.json, arguments.common.quiet);
            commands::run(arguments, &output).unwrap_or_else(|error| output.fail(&error))
        }
        Err(mut refusal) => {
            suggest_quotes(&mut refusal);
            let _ = refusal.print();
            if refusal.use_stderr() && words.iter().any(|word| word == "--json") {
                let text = refusal.to_string();
                let message = text.trim_start_matches("error: ").trim_end();
                let _ = output::print(&(Error::new(ErrorKind::Input, message).to_json() + "\n"));
            }
            if refusal.use_stderr() { Exit::BadInput } else { Exit::Answered }
        }
    };
    exit as u8
}

/// A stray word is nearly always the rest of a FEN or of some moves, which the shell has split.
fn suggest_quotes(refusal: &mut clap::Error) {
    let is_stray = refusal.kind() == clap::error::ErrorKind::UnknownArgument
        && matches!(
            refusal.get(ContextKind::InvalidArg),
            Some(ContextValue::String(word)) if !word.starts_with('-')
        );
    if is_stray {
        let tip = "a position or a list of moves that has spaces goes in quotes";
        refusal.insert(ContextKind::Suggested, ContextValue::StyledStrs(vec![tip.into()]));
    }
}
