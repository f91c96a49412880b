//! Finds the game that a name stands for.

use std::path::Path;
use std::str::FromStr;

use foregone_chess::Chess;
use foregone_core::{Budget, Error, GameName, InputError, Options, closest, excerpt};
use foregone_formats::{Span, Text};
use foregone_graph::GraphName;
use foregone_grid::{Fault, Source};
use foregone_language::{Scripted, is_format_2, library};
use foregone_present::report::{GameEntry, GameList};

use crate::families::{chess, draughts, graph, grid, scripted};
use crate::handles::Game;

/// The name, the title and a line for each game that is not a rules file.
const BUILT_IN: [[&str; 3]; 11] = [
    ["checkers", "Checkers", "English draughts: men capture forwards, and kings move one square"],
    [
        "international",
        "International draughts",
        "Draughts on 10x10, with flying kings and the longest capture",
    ],
    [
        "russian",
        "Russian draughts",
        "Flying kings, and a man that is crowned in mid-capture goes on",
    ],
    ["brazilian", "Brazilian draughts", "The international rules on 8x8"],
    ["pool", "Pool checkers", "Flying kings, backward captures, and a free choice of capture"],
    ["italian", "Italian draughts", "Men cannot take kings, and the best capture is compulsory"],
    ["spanish", "Spanish draughts", "Flying kings, and men that capture only forwards"],
    ["canadian", "Canadian draughts", "The international rules on 12x12"],
    ["tictactoe", "Tic-tac-toe", "Place marks to make a line, on a board of any size"],
    ["connect4", "Connect Four", "Drop pieces into columns, to make four in a row"],
    [Chess::NAME, "Chess", "Endgames and mates"],
];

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

    /// Each of those with a line on it, and with its rules file if that is what it is.
    pub fn list() -> GameList {
        let bundled = library::games().into_iter().map(|(name, file)| {
            let [title, summary] = library::heading(file);
            GameEntry::new([name, title, summary], Some(file))
        });
        GameList::new(
            BUILT_IN.into_iter().map(|it| GameEntry::new(it, None)).chain(bundled).collect(),
        )
    }

    /// The entry of [`Game::list`] with some name, which must be that of a rules file.
    pub fn bundled(name: &str) -> Result<GameEntry, Error> {
        let game = Self::built_in(name)?;
        let base = game.name().split([':', ',']).next();
        let entry = Self::list()
            .games
            .into_iter()
            .find(|it| Some(it.name.as_str()) == base && it.file.is_some());
        entry.ok_or_else(|| {
            Error::input(
                format!("{game} is built in, and has no rules file"),
                "start from one that has, such as hexapawn",
            )
        })
    }
}

impl FromStr for Game {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::new(name)
    }
}

fn built_in() -> impl Iterator<Item = &'static str> {
    let own = foregone_draughts::Rules::names().chain(foregone_grid::Rules::names());
    own.chain([Chess::NAME]).chain(library::games().into_iter().map(|it| it.0))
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
        let (text, options) = (file.content(), Span::of(name, path_end..name.len()));
        let game = match is_format_2(text) {
            true => Scripted::new(name[..path_end].trim(), text, options).map(scripted::game),
            false => foregone_grid::Rules::from_file(name, path_end, text).map(grid::game),
        };
        return game.map_err(
            |Fault(source, it)| if source == Source::File { file.error(it) } else { in_name(it) },
        );
    }
    let end = name.find([':', ',']).unwrap_or(name.len());
    if let Some((base, text)) = library::find(&name[..end]) {
        let options = Span::of(name, end..name.len());
        // A bundled file is sound, so any fault is in what was asked of it.
        let asked =
            |fault: InputError| options.error(fault.cause, "choose another size, or other options");
        let game = Scripted::new(base, text, options).map(scripted::game);
        return game.map_err(|Fault(source, it)| {
            in_name(if source == Source::File { asked(it) } else { it })
        });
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
