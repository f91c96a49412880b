//! Reads a file and the options in a game's name.

mod settings;
mod state;
pub(crate) mod syntax;

use foregone_core::{InputError, excerpt};
use foregone_formats::Span;
use foregone_grid::{Board, Cell, Fault, Item, Source, Value as Toml};
use foregone_grid::{listed_lines, named_points, parse_board};

use self::settings::{Parameter, Settings, Table};
use self::syntax::{Expression, Parsed, Parser, Place, Statement, Template, is_name};
use crate::compile::terms::TRUE;
use crate::compile::values::{Evaluator, Scope, Value, is_built_in};
use crate::layout::Layout;

pub(crate) const MOST_SQUARES: usize = 400;
/// The most moves, ends, names or variants in a file.
const MOST_ENTRIES: usize = 200;

/// How the second side sees the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum View {
    Same,
    Flipped,
    Turned,
    Transposed,
}

impl View {
    /// Where a place of a board of some size is seen, and also the other way round.
    pub(crate) fn place(self, [x, y]: [i64; 2], [width, height]: [i64; 2]) -> [i64; 2] {
        match self {
            Self::Same => [x, y],
            Self::Flipped => [x, height - 1 - y],
            Self::Turned => [width - 1 - x, height - 1 - y],
            Self::Transposed => [y, x],
        }
    }

    pub(crate) fn vector(self, vector: [i64; 2]) -> [i64; 2] {
        self.place(vector, [1, 1])
    }
}

/// How a board is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Look {
    /// As squares, or as its listed lines.
    Squares,
    /// As hexagons, each row half a square to the right of the one below.
    Hexagons,
    /// As dots, with every other square a line between two.
    Lattice,
}

/// How a game ends for the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Win,
    Draw,
    Loss,
    WonBy(usize),
    /// By the score, or as a loss if there is none.
    Score,
}

const VERDICTS: [(&str, Option<Verdict>); 7] = [
    ("win", Some(Verdict::Win)),
    ("draw", Some(Verdict::Draw)),
    ("loss", Some(Verdict::Loss)),
    ("first", Some(Verdict::WonBy(0))),
    ("second", Some(Verdict::WonBy(1))),
    ("score", Some(Verdict::Score)),
    ("pass", None),
];

pub(crate) struct Ending {
    pub(crate) test: Expression,
    pub(crate) verdict: Verdict,
}

/// One kind of move.
pub(crate) struct Rule {
    pub(crate) statements: Vec<Statement>,
    pub(crate) name: Option<Template>,
    pub(crate) place: Place,
}

/// A game with all its options decided.
pub(crate) struct Rules {
    pub(crate) board: Board,
    pub(crate) lines: Vec<Vec<Cell>>,
    pub(crate) layout: Layout,
    pub(crate) view: View,
    pub(crate) look: Look,
    /// What `width` and `height` stand for.
    pub(crate) size: [i64; 2],
    pub(crate) sides: [String; 2],
    pub(crate) names: Vec<(String, Expression)>,
    pub(crate) options: Vec<(String, Parameter)>,
    pub(crate) moves: Vec<Rule>,
    pub(crate) endings: Vec<Ending>,
    pub(crate) stuck: Verdict,
    pub(crate) passes: bool,
    pub(crate) score: Option<Expression>,
}

/// All that a file and a name say.
pub(crate) struct Reading {
    pub(crate) rules: Rules,
    pub(crate) start: Vec<u64>,
    /// What follows the game's name: with every option, and with only those that differ.
    pub(crate) options: [String; 2],
    pub(crate) sentence: String,
    /// Every setting that can change a value. Tables store it, so it must not change.
    pub(crate) table_key: String,
}

/// Whether a rules file says that it is of format 2, or has keys that only that has.
pub fn is_format_2(text: &str) -> bool {
    let entries = Item::entries(text).unwrap_or_default();
    match entries.iter().find(|it| it.0.key == "format") {
        Some((format, _)) => format.number(2..=2).is_ok(),
        None => entries.iter().any(|it| ["move", "state", "end"].contains(&it.0.key.as_str())),
    }
}

pub(crate) fn in_file(error: InputError) -> Fault {
    Fault(Source::File, error)
}

/// Parses the text of an item. A number, a flag or a list stands for itself.
fn parsed<T>(item: &Item, parse: fn(Parser) -> Parsed<T>) -> Result<T, Fault> {
    let text = match &item.value {
        Toml::Text(text) => text.clone(),
        Toml::List(items) if matches!(items.first().map(|it| &it.value), Some(Toml::Text(_))) => {
            return Err(item.misfit("write it as one text"));
        }
        Toml::Table(_) => return Err(item.misfit("write it in quotes")),
        _ => item.to_string(),
    };
    parse(Parser::new(&text, &|bytes| item.locate(bytes))).map_err(in_file)
}

fn expression(item: &Item) -> Result<Expression, Fault> {
    parsed(item, |it| it.whole_expression())
}

/// Text that stays on one line.
fn words(item: &Item) -> Result<String, Fault> {
    item.parse("My game", |text| Ok(one_line(text)))
}

fn one_line(text: &str) -> String {
    let words =
        text.split(|it: char| it.is_whitespace() || it.is_control()).filter(|it| !it.is_empty());
    Vec::from_iter(words).join(" ")
}

fn entries(item: Option<&Item>) -> Result<&[Item], Fault> {
    match item {
        Some(item) if item.items().len() > MOST_ENTRIES => {
            Err(item.fault(format!("`{}` has over 200 entries", item.key), "use fewer"))
        }
        _ => Ok(item.map_or(&[], Item::items)),
    }
}

impl Rules {
    /// One square and no move, which is enough to work with options.
    fn blank() -> Self {
        Self {
            board: Board::of_squares([1, 1], |_| true),
            lines: Vec::new(),
            layout: Layout::new(1, None, Vec::new()),
            view: View::Same,
            look: Look::Squares,
            size: [1, 1],
            sides: ["x", "o"].map(str::to_owned),
            names: Vec::new(),
            options: Vec::new(),
            moves: Vec::new(),
            endings: Vec::new(),
            stuck: Verdict::Score,
            passes: false,
            score: None,
        }
    }

    /// The width and the height of the board itself.
    pub(crate) fn extent(&self) -> [i64; 2] {
        self.board.size.unwrap_or_default().map(|it| it as i64)
    }

    /// The names that the file gives.
    pub(crate) fn defined(&self) -> impl Iterator<Item = &str> {
        let (kinds, state) = (self.layout.kinds.iter(), self.layout.state().iter());
        let names = self.names.iter().map(|it| &it.0).chain(self.options.iter().map(|it| &it.0));
        names.chain(kinds.map(|it| &it.0)).chain(state.map(|it| &it.name)).map(String::as_str)
    }

    fn check_new(&self, name: &str, item: &Item) -> Result<(), Fault> {
        let cause = match name {
            _ if !is_name(name) || name.len() > 40 => "cannot be a name",
            _ if is_built_in(name) || self.defined().any(|it| it == name) => {
                "has a meaning already"
            }
            _ => return Ok(()),
        };
        Err(item
            .fault(format!("`{}` {cause}", excerpt(name)), "use a new word, which is not a square"))
    }

    /// Works something out as a side sees an empty board.
    fn worked<T>(
        &self,
        side: usize,
        work: impl FnOnce(&mut Evaluator, &Scope) -> Parsed<T>,
    ) -> Result<T, Fault> {
        let mut evaluator = Evaluator::new(self);
        let scope = evaluator.scope(side, Some(&vec![0; self.layout.words()]));
        work(&mut evaluator, &scope).map_err(in_file)
    }

    fn holds(&self, item: &Item) -> Result<bool, Fault> {
        let test = expression(item)?;
        self.worked(0, |it, scope| Ok(it.truth(scope, &test)? == TRUE))
    }

    fn squares(&self, side: usize, item: &Item) -> Result<Vec<Cell>, Fault> {
        if matches!(&item.value, Toml::Text(text) if text.trim().is_empty()) {
            return Ok(Vec::new());
        }
        let squares = expression(item)?;
        self.worked(side, |it, scope| {
            let fault = || {
                InputError::new(squares.place.clone(), "these squares are not fixed", "list them")
            };
            it.set(scope, &squares)
                .map(|id| it.terms.as_set(id))?
                .map(|it| it.to_vec())
                .ok_or_else(fault)
        })
    }

    /// A text with the numbers that its braces stand for.
    fn filled(&self, item: &Item) -> Result<String, Fault> {
        let mut text = String::new();
        for (before, part) in parsed(item, |it| it.template())? {
            let numbers = part.map(|part| self.numbers(0, &part)).transpose()?.unwrap_or_default();
            text += &(before + &Vec::from_iter(numbers.iter().map(i64::to_string)).join(", "));
        }
        Ok(text)
    }

    /// One number, or those of a list.
    fn numbers(&self, side: usize, expression: &Expression) -> Result<Vec<i64>, Fault> {
        self.worked(side, |it, scope| {
            let values = match it.value(scope, expression)? {
                Value::List(items) => items,
                other => vec![other],
            };
            let place = &expression.place;
            values
                .iter()
                .map(|value| it.fixed(Evaluator::as_number(value, place)?, place))
                .collect()
        })
    }

    fn read_board(&mut self, settings: &Settings) -> Result<(), Fault> {
        let (board, lines) = (settings.get("board"), settings.get("lines"));
        let size = board.is_none().then(|| settings.get("size")).flatten();
        self.board = match (board, size, lines) {
            (Some(item), ..) => {
                parse_board(&self.filled(item)?).map_err(|it| item.fault(it.cause, it.fix))?
            }
            (_, Some(_), _) => Board::of_squares(self.size.map(|it| it as usize), |_| true),
            (.., Some(lines)) => named_points(None, lines)?,
            _ => {
                return Err(in_file(InputError::new(
                    0..0,
                    "the rules give no board",
                    "add a line such as: size = \"3x3\"",
                )));
            }
        };
        let (Some(item), Some(size)) = (board.or(size).or(lines), self.board.size) else {
            let fix = "name each point as a square, as in: lines = [\"a1 b1 c1\"]";
            return Err(lines
                .map_or(in_file(InputError::new(0..0, "the board has no squares", fix)), |it| {
                    it.fault("these points are not squares", fix)
                }));
        };
        if self.board.cells().len() > MOST_SQUARES {
            return Err(item.fault("the board has over 400 squares", "use a smaller one"));
        } else if settings.get("size").is_none() {
            self.size = self.extent();
        }
        if let Some(item) = settings.get("holes") {
            let (holes, whole) = (self.squares(0, item)?, &self.board);
            self.board = Board::of_squares(size, |place| {
                whole.at(place.map(|it| it as i64)).is_some_and(|it| !holes.contains(&it))
            });
            if self.board.cells().is_empty() {
                return Err(item.fault("every square is a hole", "leave some"));
            }
        }
        self.lines = lines.map(|it| listed_lines(&self.board, it)).transpose()?.unwrap_or_default();
        Ok(())
    }

    fn read_sides(&mut self, item: &Item) -> Result<(), Fault> {
        let fix = "give two different words, as in: sides = [\"black\", \"white\"]";
        let names = item
            .items()
            .iter()
            .map(|it| Ok(words(it)?.to_lowercase()))
            .collect::<Result<Vec<_>, _>>()?;
        let is_word =
            |it: &String| (1..=20).contains(&it.len()) && it.chars().all(char::is_alphabetic);
        let sides =
            <[_; 2]>::try_from(names).ok().filter(|it| it[0] != it[1] && it.iter().all(is_word));
        self.sides = sides.ok_or_else(|| item.misfit(fix))?;
        Ok(())
    }

    fn verdict(
        &self,
        item: &Item,
        choices: &[(&str, Option<Verdict>)],
    ) -> Result<Option<Verdict>, Fault> {
        match (item.choice(choices)?, self.score.is_some()) {
            (Some(Verdict::Score), false) => {
                Err(item.fault("the game has no score", "give `score`, or use \"loss\""))
            }
            (Some(Verdict::Win | Verdict::Loss | Verdict::WonBy(_)), true) => Err(item.fault(
                "a game with a score is won by it",
                "leave this out, and let `score` say who leads",
            )),
            (verdict, _) => Ok(verdict),
        }
    }

    fn read_play(&mut self, settings: &Settings) -> Result<(), Fault> {
        self.score = settings.get("score").map(expression).transpose()?;
        if let Some(item) = settings.get("stuck") {
            let verdict = self.verdict(item, &VERDICTS)?;
            (self.stuck, self.passes) = (verdict.unwrap_or(Verdict::Score), verdict.is_none());
        }
        for item in entries(settings.get("end"))? {
            let end = Table::of(
                item,
                &["if", "result"],
                "{ if = \"lines(theirs, 3)\", result = \"loss\" }",
            )?;
            let verdict = match (end.get("result"), &self.score) {
                (None, Some(_)) => None,
                _ => self.verdict(end.need("result")?, &VERDICTS[..6])?,
            };
            self.endings.push(Ending {
                test: expression(end.need("if")?)?,
                verdict: verdict.unwrap_or(Verdict::Score),
            });
        }
        for item in entries(settings.get("move"))? {
            let rule = Table::of(item, &["do", "name"], "{ do = \"pick a in empty; mine += a\" }")?;
            let (text, name) = (rule.need("do")?, rule.get("name"));
            let template = name.map(|it| parsed(it, |it| it.template())).transpose()?;
            let is_odd = |it: char| it.is_whitespace() || it.is_control() || "+,.#!?".contains(it);
            if let Some(name) = name.filter(|_| {
                template.iter().flatten().any(|it| it.0.contains(is_odd) || it.0.len() > 20)
            }) {
                return Err(
                    name.misfit("use a short word with none of + , . # ! ?, as in: \"{a}x{b}\"")
                );
            }
            let statements = parsed(text, |it| it.statements())?;
            self.moves.push(Rule { statements, name: template, place: text.locate(0..0) });
        }
        let fix = "add a line such as: move = [{ do = \"pick a in empty; mine += a\" }]";
        if self.moves.is_empty() {
            Err(in_file(InputError::new(0..0, "the rules give no move", fix)))
        } else {
            Ok(())
        }
    }

    fn sentence(&self, settings: &Settings) -> Result<String, Fault> {
        let title = settings.get("title").map(words).transpose()?;
        let about = settings.get("about").map(|it| self.filled(it)).transpose()?;
        let about = one_line(about.as_deref().unwrap_or("the rules are those of its file"));
        let board = match (settings.get("size"), self.lines.is_empty(), settings.get("holes")) {
            (Some(_), ..) | (_, true, None) => format!(" on {}x{}", self.size[0], self.size[1]),
            (_, false, _) => format!(" on {} points", self.board.cells().len()),
            _ => String::new(),
        };
        let about = String::from_iter(about.trim_end_matches('.').chars().take(1000));
        let stuck = settings.get("stuck").filter(|it| it.is_typed());
        let stuck = stuck
            .map(words)
            .transpose()?
            .map(|it| format!("; but here a side with no move gets: {it}"));
        let about = about + &stuck.unwrap_or_default();
        Ok(format!(
            "{}{board}: {about}; endless play is a draw.",
            excerpt(title.as_deref().unwrap_or("A game"))
        ))
    }
}

/// Reads a file, with the options that follow a game's name.
pub(crate) fn read(text: &str, options: Span) -> Result<Reading, Fault> {
    let mut rules = Rules::blank();
    let (settings, options) = Settings::read(text, options, &mut rules)?;
    for table in ["names", "let"].into_iter().filter_map(|it| settings.get(it)) {
        for (name, item) in Table::open(table, "names.home = \"a1 b1\"")?.entries {
            rules.check_new(name, item)?;
            rules.names.push((name.clone(), expression(item)?));
        }
    }
    let views = [
        ("same", View::Same),
        ("flipped", View::Flipped),
        ("turned", View::Turned),
        ("transposed", View::Transposed),
    ];
    let looks =
        [("squares", Look::Squares), ("hexagons", Look::Hexagons), ("lattice", Look::Lattice)];
    rules.view = settings.get("view").map_or(Ok(View::Same), |it| it.choice(&views))?;
    rules.look = settings.get("look").map_or(Ok(Look::Squares), |it| it.choice(&looks))?;
    settings.get("sides").map(|it| rules.read_sides(it)).transpose()?;
    rules.read_board(&settings)?;
    rules.read_state(&settings)?;
    rules.read_play(&settings)?;
    let (start, sentence) = (rules.start(&settings)?, rules.sentence(&settings)?);
    Ok(Reading { start, sentence, options, table_key: settings.table_key(&rules), rules })
}
