//! Finds the game that a name stands for.

use std::path::Path;
use std::str::FromStr;

use foregone_chess::Chess;
use foregone_core::{Budget, Error, GameName, InputError, Options, closest, excerpt};
use foregone_formats::Text;
use foregone_graph::GraphName;
use foregone_grid::{Fault, Source};

use crate::families::{chess, draughts, graph, grid};
use crate::handles::Game;

impl Game {
    /// The game called `NAME[:WIDTHxHEIGHT][,option=value…]`.
    ///
    /// The path of a `.toml` rules file, and `graph:FILE`, make it read that file.
    pub fn new(name: &str) -> Result<Self, Error> {
        find(name, &Budget::unlimited(), |path| Text::read(path))
    }

    /// As [`Game::new`], but reading a graph keeps to the options' time and memory, and can be
    /// cancelled.
    pub fn new_within(name: &str, options: &Options) -> Result<Self, Error> {
        find(name, &options.budget(None), |path| Text::read(path))
    }

    /// As [`Game::new`], but it opens no file: `text` stands for the one that the name gives.
    pub fn from_text(name: &str, text: &str) -> Result<Self, Error> {
        find(name, &Budget::unlimited(), |path| Text::from_reader(path, text.as_bytes()))
    }

    /// As [`Game::from_text`], within limits as for [`Game::new_within`].
    pub fn from_text_within(name: &str, text: &str, options: &Options) -> Result<Self, Error> {
        find(name, &options.budget(None), |path| Text::from_reader(path, text.as_bytes()))
    }

    /// As [`Game::new`], but it refuses a name that needs a file. Use it for names from strangers.
    pub fn built_in(name: &str) -> Result<Self, Error> {
        find(name, &Budget::unlimited(), |_| {
            Err(Error::input(
                "this game needs a file, and none is opened here",
                "give the file's contents",
            ))
        })
    }

    /// The built-in games.
    pub fn names() -> Vec<&'static str> {
        built_in().collect()
    }
}

impl FromStr for Game {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::new(name)
    }
}

fn built_in() -> impl Iterator<Item = &'static str> {
    foregone_draughts::Rules::names().chain(foregone_grid::Rules::names()).chain([Chess::NAME])
}

/// `read` gives the contents of a file that the name asks for.
fn find(
    name: &str,
    budget: &Budget,
    read: impl Fn(&str) -> Result<Text, Error>,
) -> Result<Game, Error> {
    let in_name = |fault| Error::at(name, fault);
    if let Some(parts) = GraphName::parse(name).map_err(in_name)? {
        return graph::game(&parts, &read(&parts.path)?, budget);
    }
    if let Some(path_end) = rules_path_end(name) {
        let file = read(name[..path_end].trim())?;
        return match foregone_grid::Rules::from_file(name, path_end, file.content()) {
            Ok(rules) => Ok(grid::game(rules)),
            Err(Fault(Source::File, fault)) => Err(file.error(fault)),
            Err(Fault(Source::Name, fault)) => Err(in_name(fault)),
        };
    }
    if let Some(rules) = foregone_grid::Rules::built_in(name).map_err(|fault| in_name(fault.1))? {
        return Ok(grid::game(rules));
    }
    let find_other = || {
        check_is_not_position(name)?;
        let parts = GameName::parse(name)?;
        if parts.base == Chess::NAME {
            return chess::game(&parts);
        }
        let rules = foregone_draughts::Rules::from_name(&parts)?;
        rules.map(draughts::game).ok_or_else(|| unknown_game(name, &parts))
    };
    find_other().map_err(in_name)
}

/// Where the path of a rules file ends, and any overrides begin. Notepad adds `.txt` to a name.
fn rules_path_end(name: &str) -> Option<usize> {
    let lower = name.to_ascii_lowercase();
    let ends = lower.match_indices(".toml").map(|(at, found)| at + found.len());
    ends.map(|end| end + if lower[end..].starts_with(".txt") { 4 } else { 0 }).find(|&end| {
        lower[end..].trim_start().chars().next().is_none_or(|next| ":,".contains(next))
    })
}

/// A FEN starts with one letter and a colon, or has eight ranks, and no name does.
fn check_is_not_position(name: &str) -> Result<(), InputError> {
    let fix = "name the game first, as in: checkers \"W:WK27,K23:BK28,12\"";
    match name.trim().as_bytes() {
        [_, b':', ..] | [b'[' | b'@', ..] => {
            Err(InputError::new(0..name.len(), "this is a position, where a game belongs", fix))
        }
        _ if name.matches('/').count() == 7 && name.contains(' ') => Err(InputError::new(
            0..name.len(),
            "this is a position, where a game belongs",
            "name the game first: put `chess` before it",
        )),
        _ => Ok(()),
    }
}

fn unknown_game(name: &str, parts: &GameName) -> InputError {
    let known = || built_in().chain(GraphName::kinds());
    let fix = match closest(&parts.base, known()) {
        _ if Path::new(name).extension().is_some() => {
            "a rules file's name ends in .toml, and a graph is named as graph:FILE".to_owned()
        }
        Some(name) => format!("did you mean `{name}`?"),
        None => format!(
            "the games are: {}, graph:FILE, geography:FILE, and any FILE.toml",
            built_in().collect::<Vec<_>>().join(", ")
        ),
    };
    InputError::new(
        parts.base_span.clone(),
        format!("there is no game called `{}`", excerpt(&parts.base)),
        fix,
    )
}
