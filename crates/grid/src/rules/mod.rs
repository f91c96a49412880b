//! The rules of one game, checked against each other.

mod item;
mod sentence;
mod settings;
pub(crate) mod shape;
mod side;

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use foregone_formats::Span;
use settings::Settings;

use crate::board::{Board, Cell, MOST_CELLS};
use crate::game::{MOST_AGED, Plain, Position, WIDE};

pub use item::{Fault, Item, Source, Value};
pub(crate) use side::Side;

/// Each built-in game's names, title and settings. Tic-tac-toe's line is the shorter side.
const BUILT_IN: [(&[&str], &str, &str); 2] = [
    (&["tictactoe", "tic-tac-toe"], "Tic-tac-toe", "3x3,misere=no,wrap=no"),
    (
        &["connect4", "connect-four", "connectfour"],
        "Connect Four",
        "7x6,line=4,misere=no,wrap=no,place=gravity",
    ),
];

/// How pieces come onto the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Placing {
    Free,
    Gravity,
    Never,
}

/// What a side does once its supply is on the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Then {
    /// It moves a piece, if its pieces can move.
    Move,
    /// It places another, and then its oldest vanishes.
    Vanish,
    /// It lifts its oldest and places it again, anywhere.
    Lift,
}

/// A game with all its rules decided.
#[derive(Clone, Debug)]
pub struct Rules {
    /// Where it is played.
    pub board: Board,
    /// The lines that the rules list, if they do.
    pub listed_lines: Option<Vec<Vec<Cell>>>,
    /// The name with every setting, and with only those that were typed.
    pub names: [String; 2],
    title: String,
    pub(crate) sides: [Side; 2],
    pub(crate) placing: Placing,
    pub(crate) then: Then,
    /// The length of a line, or 0 if lines do not count.
    pub line: usize,
    /// The sets of cells that make one, in order.
    pub lines: Vec<Vec<Cell>>,
    pub(crate) is_misere: bool,
    /// The cells of each column, where pieces fall.
    pub columns: Vec<Range<Cell>>,
    pub(crate) start: Position<WIDE>,
    pub(crate) symmetries: OnceLock<Arc<Vec<Vec<Cell>>>>,
}

impl Rules {
    /// The names of the built-in games.
    pub fn names() -> impl Iterator<Item = &'static str> {
        BUILT_IN.iter().map(|game| game.0[0])
    }

    /// The built-in game that a name asks for, if it is one.
    pub fn built_in(name: &str) -> Result<Option<Self>, Fault> {
        let end = name.find([':', ',']).unwrap_or(name.len());
        let is_named = |known: &&str| known.eq_ignore_ascii_case(name[..end].trim());
        let Some(&(names, title, defaults)) =
            BUILT_IN.iter().find(|game| game.0.iter().any(is_named))
        else {
            return Ok(None);
        };
        let typed = Settings::from_options(Span::of(name, end..name.len()))?;
        let mut defaults = Settings::from_options(Span::whole(defaults))?;
        if defaults.get("line").is_none() {
            let size =
                shape::board(&defaults.clone().overridden(typed.clone()))?.size.unwrap_or_default();
            let line =
                Settings::from_options(Span::whole(&format!("line={}", size[0].min(size[1]))))?;
            defaults = defaults.overridden(line);
        }
        let is_default = |key: &str, item: &Item| {
            defaults.get(key).is_some_and(|it| it.to_string() == item.to_string())
        };
        let settings = defaults.clone().overridden(typed.clone());
        // Connect Four is played on any board, even one with no room for four.
        let mut rules = Self::read(
            &settings,
            title,
            settings.get("line").is_some_and(|line| is_default("line", line)),
        )?;
        let full = settings.written(|key, item| key != "place" || !is_default(key, item));
        let short = typed.written(|key, item| !is_default(key, item));
        rules.names = [full, short].map(|options| format!("{}{options}", names[0]));
        Ok(Some(rules))
    }

    /// The game of a rules file. Its name is the file's path, up to `path_end`, and then overrides.
    pub fn from_file(name: &str, path_end: usize, text: &str) -> Result<Self, Fault> {
        let typed = Settings::from_options(Span::of(name, path_end..name.len()))?;
        let settings = Settings::from_toml(text)?.overridden(typed);
        let mut rules = Self::read(&settings, "A game", false)?;
        let full = settings.written(|key, _| !["title", "format"].contains(&key));
        let short = settings.written(|_, item| item.is_from_name());
        rules.names = [full, short].map(|options| format!("{}{options}", name[..path_end].trim()));
        Ok(rules)
    }

    fn read(settings: &Settings, title: &str, may_lack_lines: bool) -> Result<Self, Fault> {
        if let Some(format) = settings.get("format").filter(|format| format.number(1..=1).is_err())
        {
            return Err(format.fault(
                "this release reads only formats 1 and 2 of rules files",
                "upgrade foregone",
            ));
        }
        let title = match settings.get("title") {
            Some(item) => item.parse("My game", |text| Ok(foregone_core::excerpt(text.trim())))?,
            None => title.to_owned(),
        };
        let has = |key: &str| (0..2).any(|side| settings.for_side(side, key).is_some());
        let placings =
            [("free", Placing::Free), ("gravity", Placing::Gravity), ("none", Placing::Never)];
        let usual = if has("moves") && !has("supply") { Placing::Never } else { Placing::Free };
        let placing = choice(settings, "place", &placings, usual)?;

        let mut board = shape::board(settings)?;
        let usual = [true, placing != Placing::Gravity];
        let wraps =
            [("no", [false; 2]), ("yes", usual), ("cylinder", [true, false]), ("torus", [true; 2])];
        board.wraps = choice(settings, "wrap", &wraps, [false; 2])?;
        let listed_lines =
            settings.get("lines").map(|lines| shape::listed_lines(&board, lines)).transpose()?;
        let line = settings
            .get("line")
            .map(|line| line.number(1..=MOST_CELLS as i64))
            .transpose()?
            .unwrap_or(0) as usize;
        let runs =
            if line == 0 { Vec::new() } else { shape::runs(&board, listed_lines.as_deref(), line) };
        if let Some(item) = settings.get("line") {
            if runs.is_empty() && !may_lack_lines {
                return Err(item.fault(
                    format!("this board has no line of {line}"),
                    "use a shorter line or a larger board",
                ));
            } else if runs.len() > shape::MOST_RUNS {
                return Err(
                    item.fault("there are over 8,192 ways to make a line", "list fewer lines")
                );
            }
        }
        let paths = listed_lines.as_deref().unwrap_or(&runs);
        let mut rules = Self {
            sides: [
                Side::read(settings, 0, &board, paths)?,
                Side::read(settings, 1, &board, paths)?,
            ],
            then: choice(
                settings,
                "then",
                &[("move", Then::Move), ("vanish", Then::Vanish), ("lift", Then::Lift)],
                Then::Move,
            )?,
            is_misere: choice(settings, "misere", &[("yes", true), ("no", false)], false)?,
            lines: shape::as_sets(&runs),
            columns: board.columns(),
            start: Position::EMPTY,
            names: Default::default(),
            symmetries: OnceLock::new(),
            board,
            listed_lines,
            title,
            placing,
            line,
        };
        rules.finish_sides(settings)?;
        rules.check_pieces(settings)?;
        rules.check_board_and_goals(settings)?;
        match settings.get("start") {
            Some(item) => {
                rules.start =
                    item.parse("X../.../..O", |text| Plain::new(rules.clone()).parse_start(text))?
            }
            None if placing == Placing::Never => {
                let item = settings
                    .get("place")
                    .or(settings.for_side(0, "moves"))
                    .or(settings.for_side(1, "moves"));
                forbid(
                    item,
                    "no piece ever comes onto the board",
                    "give a `start`, or a `supply` to place first",
                )?;
            }
            None => {}
        }
        Ok(rules)
    }

    fn finish_sides(&mut self, settings: &Settings) -> Result<(), Fault> {
        if self.sides[0].name == self.sides[1].name {
            forbid(
                settings.get("second.name").or(settings.get("first.name")),
                "both sides have this name",
                "change one",
            )?;
        }
        let initials = self
            .sides
            .each_ref()
            .map(|side| side.name.chars().next().unwrap_or('x').to_ascii_uppercase());
        // With nothing to win by, the last move decides.
        let has_goal = self.line > 0 || self.sides.iter().any(|side| !side.region.is_empty());
        let usual = if self.only_places() && has_goal { Ordering::Equal } else { Ordering::Less };
        let endings =
            [("loss", Ordering::Less), ("draw", Ordering::Equal), ("win", Ordering::Greater)];
        for (number, side) in self.sides.iter_mut().enumerate() {
            side.stuck = settings
                .for_side(number, "stuck")
                .map_or(Ok(usual), |item| item.choice(&endings))?;
            if initials[0] != initials[1] && initials.iter().all(char::is_ascii_uppercase) {
                side.mark = initials[number];
            }
        }
        Ok(())
    }

    fn check_pieces(&self, settings: &Settings) -> Result<(), Fault> {
        for (number, side) in self.sides.iter().enumerate() {
            let [supply, moves] = ["supply", "moves"].map(|key| settings.for_side(number, key));
            let then = settings.get("then");
            match (self.placing, self.then) {
                (Placing::Never, _) => {
                    forbid(
                        supply.or(then),
                        "no pieces are placed",
                        "remove this, or set place = \"free\"",
                    )?;
                }
                (_, Then::Move) if moves.is_some() && supply.is_none() => {
                    forbid(
                        moves,
                        "pieces move only once the supply is placed, and it has no end",
                        "give a `supply`",
                    )?;
                }
                (Placing::Gravity, Then::Move) => {
                    forbid(moves, "pieces that fall cannot also move", "use place = \"free\"")?
                }
                (Placing::Gravity, _) => {
                    forbid(then, "pieces that fall cannot also vanish", "use place = \"free\"")?
                }
                (_, Then::Move) if self.only_places() => forbid(
                    then,
                    "the rules do not say how pieces move",
                    "add moves = \"lines\", or another way",
                )?,
                (_, Then::Move) => {}
                _ if moves.is_some() => forbid(
                    moves,
                    "pieces that vanish cannot also move",
                    "remove `moves` or `then`",
                )?,
                _ if !(1..=MOST_AGED).contains(&side.supply) || self.board.cells().len() > 256 => {
                    let cause = "pieces vanish only with a supply of 1 to 8, on up to 256 squares";
                    forbid(supply.or(then), cause, "give a `supply` and a board within those")?;
                }
                _ => {}
            }
        }
        if self.placing != Placing::Never && self.sides.iter().all(|side| side.supply < self.line) {
            let cause = format!("neither side has enough pieces for a line of {}", self.line);
            forbid(
                settings.for_side(0, "supply"),
                &cause,
                "use a larger supply or a shorter line",
            )?;
        }
        Ok(())
    }

    fn check_board_and_goals(&self, settings: &Settings) -> Result<(), Fault> {
        if self.board.size.is_none() && self.placing == Placing::Gravity {
            forbid(
                settings.get("place"),
                "named points have no columns to fall down",
                "give a `board`",
            )?;
        }
        if self.board.wraps[0] && settings.get("board").is_none() {
            forbid(
                settings.get("wrap"),
                "points and lines have no edges to join",
                "list a ring as \"a b c a\"",
            )?;
        }
        if self.is_misere && self.line == 0 {
            forbid(
                settings.get("misere"),
                "there is no line to avoid",
                "give a `line`, or use stuck = \"win\"",
            )?;
        }
        if self.line == 0
            && self.sides.iter().all(|side| side.region.is_empty() && side.stuck.is_eq())
        {
            forbid(
                settings.for_side(0, "stuck"),
                "nobody can ever win",
                "give a `line` or a `reach`",
            )?;
        }
        if self.placing == Placing::Never && self.only_places() {
            forbid(settings.get("place"), "nobody can ever move", "give `moves`")?;
        }
        Ok(())
    }

    /// Whether every move adds a piece, so that no position can recur.
    pub fn only_places(&self) -> bool {
        self.then == Then::Move && self.sides.iter().all(|side| side.steps.is_empty())
    }

    /// Whether pieces are placed without limit, and only lines and a full board end the game.
    pub(crate) fn is_line_game(&self) -> bool {
        let is_plain =
            |side: &Side| side.supply >= self.board.cells().len() && side.region.is_empty();
        self.only_places() && self.sides.iter().all(is_plain)
    }

    /// Whether it is a line game that a line wins and a full board draws.
    pub fn is_race_to_a_line(&self) -> bool {
        self.is_line_game() && !self.is_misere && self.sides.iter().all(|side| side.stuck.is_eq())
    }

    /// Whether pieces are dropped into columns.
    pub fn has_gravity(&self) -> bool {
        self.placing == Placing::Gravity
    }

    /// A side's name, letter, and the cells that it wins by reaching.
    pub fn side(&self, side: usize) -> (&str, char, &[Cell]) {
        let side = &self.sides[side];
        (&side.name, side.mark, &side.region)
    }
}

fn choice<T: Copy>(
    settings: &Settings,
    key: &str,
    choices: &[(&str, T)],
    usual: T,
) -> Result<T, Fault> {
    settings.get(key).map_or(Ok(usual), |item| item.choice(choices))
}

/// Fails if there is such a setting.
fn forbid(item: Option<&Item>, cause: &str, fix: &str) -> Result<(), Fault> {
    item.map_or(Ok(()), |item| Err(item.fault(cause, fix)))
}
