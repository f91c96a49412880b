//! The command line of foregone: it parses, calls the `foregone` crate, and prints.
//! This library is internal; the command is the interface.

mod arguments;
mod batch;
mod chance;
pub mod choices;
mod commands;
mod composers;
mod files;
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

use clap::error::{ContextKind, ContextValue};
use clap::{CommandFactory, FromArgMatches};
use foregone::{Error, ErrorKind};

use arguments::Arguments;
use output::{Exit, Output};

/// Runs one command line, and returns its exit code.
pub fn run(words: Vec<OsString>) -> u8 {
    let parsed = Arguments::command().try_get_matches_from(words.iter().map(shielded));
    let exit = match parsed.and_then(|it| Ok((Arguments::from_arg_matches(&it)?, it))) {
        Ok((arguments, matches)) => {
            let output = Output::new(arguments.common.json, arguments.common.quiet);
            let done =
                files::check_apart(&matches).and_then(|()| commands::run(arguments, &output));
            done.unwrap_or_else(|error| output.fail(&error))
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

/// A board such as `-X-/---/O--` or a state such as `-1` is no flag. A space before it says so.
fn shielded(word: &OsString) -> OsString {
    let is_flag = |text: &str| {
        let name = text.split('=').next().unwrap_or(text).trim_start_matches('-');
        let is_name = name.chars().all(|it| it.is_ascii_alphabetic() || it == '-');
        let is_board = text.len() > 2 && text.chars().all(|it| "-xXoO".contains(it));
        is_name && !is_board
    };
    match word.to_str().filter(|text| text.starts_with('-') && !is_flag(text)) {
        Some(text) => format!(" {text}").into(),
        None => word.clone(),
    }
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
