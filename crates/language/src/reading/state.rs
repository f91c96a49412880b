//! Reads what a position holds, and the first one.

use foregone_formats::Span;
use foregone_grid::{Fault, Item, Value as Toml};

use super::settings::{Settings, Table};
use super::{Rules, expression};
use crate::compile::values::is_way;
use crate::layout::{Layout, Shape, Variable};
use crate::notation::positions::{read_marks, read_numbers};

const MOST_STATE: usize = 20;
const MOST_KINDS: usize = 24;
const MOST_BITS: usize = 1024;
const MOST_NUMBER: i64 = 65_535;
const SIGNS: &str = "@$%&~^";
const EXAMPLE: &str = "state.hand = { per = \"side\", most = 6, start = 6 }";

/// The letters that are in use on the board, as capitals.
struct Letters(Vec<char>);

impl Letters {
    fn read(&mut self, item: &Item, has_cases: bool) -> Result<char, Fault> {
        let letter = item
            .parse("K", |text| Ok(text.trim().parse::<char>().ok()))?
            .map(|it| it.to_ascii_uppercase());
        let signs = if has_cases { String::new() } else { format!(", or one of {SIGNS}") };
        let letter =
            letter.filter(|&it| it.is_ascii_uppercase() || (!has_cases && SIGNS.contains(it)));
        let letter =
            letter.ok_or_else(|| item.misfit(format!("use one letter from A to Z{signs}")))?;
        if self.0.contains(&letter) {
            return Err(item.fault(
                format!("{letter} stands for something else already"),
                "use another letter",
            ));
        }
        self.0.push(letter);
        Ok(letter)
    }

    /// The first free letter of a name, or else of the alphabet.
    fn pick(&mut self, name: &str) -> Option<char> {
        let mut letters = name.chars().map(|it| it.to_ascii_uppercase()).chain('A'..='Z');
        letters
            .find(|it| it.is_ascii_uppercase() && !self.0.contains(it))
            .inspect(|&it| self.0.push(it))
    }
}

fn state(settings: &Settings) -> Result<Vec<(&String, &Item, Table<'_>)>, Fault> {
    let Some(state) = settings.get("state") else { return Ok(Vec::new()) };
    let entries = Table::open(state, EXAMPLE)?.entries;
    if entries.len() > MOST_STATE {
        return Err(state.fault("the state has over 20 entries", "use fewer"));
    }
    let keys = ["per", "most", "set", "start", "on", "mark"];
    entries.iter().map(|(name, item)| Ok((name, item, Table::of(item, &keys, EXAMPLE)?))).collect()
}

impl Rules {
    fn number(&self, side: usize, item: &Item, least: i64, most: i64) -> Result<u32, Fault> {
        match self.numbers(side, &expression(item)?)?[..] {
            [number] if (least..=most).contains(&number) => Ok(number as u32),
            _ => Err(item.misfit(format!("give one number from {least} to {most}"))),
        }
    }

    fn variable(
        &self,
        name: &str,
        entry: &Table,
        letters: &mut Letters,
    ) -> Result<Variable, Fault> {
        let per = entry
            .get("per")
            .map_or(&[][..], Item::items)
            .iter()
            .map(|it| it.choice(&[("side", 0), ("square", 1)]));
        let per = per.collect::<Result<Vec<_>, _>>()?;
        let most = if per.contains(&1) { Some(entry.need("most")?) } else { entry.get("most") };
        let shape = most
            .map_or(Shape::Set, |_| if per.contains(&1) { Shape::Numbers } else { Shape::Number });
        let refuse = |key, cause: &str, fix: &str| {
            entry.get(key).map_or(Ok(()), |it| Err(it.fault(cause, fix)))
        };
        if entry.get("set").map(|it| it.choice(&[("yes", true), ("no", false)])).transpose()?
            == Some(shape != Shape::Set)
        {
            refuse("set", "an entry is a number just if it has `most`", "remove `set`")?;
        } else if shape != Shape::Numbers || entry.get("start").is_none() {
            refuse(
                "on",
                "`on` says where the `start` of a number on each square lies",
                "remove it",
            )?;
        }
        if shape != Shape::Set {
            refuse("mark", "only a set of squares has a mark", "remove `mark` or `most`")?;
        }
        let most = most.map_or(Ok(1), |it| self.number(0, it, 1, MOST_NUMBER))?;
        let mut variable = Variable::new(name.to_owned(), shape, most, per.contains(&0));
        if let Some(item) = entry.get("mark") {
            variable.mark = letters.read(item, variable.is_each_sides)?;
        }
        Ok(variable)
    }

    pub(super) fn read_state(&mut self, settings: &Settings) -> Result<(), Fault> {
        let (mut letters, mut kinds, mut variables) = (Letters(Vec::new()), Vec::new(), Vec::new());
        let pieces = settings
            .get("pieces")
            .map(|it| Table::open(it, "pieces = { king = \"K\", pawn = \"P\" }"));
        for (name, item) in pieces.transpose()?.map_or(&[][..], |it| it.entries) {
            (!is_way(name)).then(|| self.check_new(name, item)).transpose()?;
            if kinds.len() == MOST_KINDS {
                return Err(item.fault("there are over 24 kinds of piece", "use fewer"));
            }
            kinds.push((name.clone(), letters.read(item, true)?));
        }
        let (state, cells) = (state(settings)?, self.board.cells().len());
        let has_pieces = ["pieces", "start", "setup"].iter().any(|it| settings.get(it).is_some())
            || ["mine", "theirs"].iter().any(|it| settings.mentions(it));
        let mut plain = ['X', 'O'];
        let mut name_sides = |letters: &mut Letters| {
            for (letter, side) in plain.iter_mut().zip(&self.sides) {
                *letter = letters
                    .pick(&format!("{}{letter}", String::from_iter(side.chars().take(1))))?;
            }
            Some(())
        };
        // Where pieces have no kinds these letters are seen, so no mark may take them.
        let has_kinds = !kinds.is_empty();
        (has_pieces && !has_kinds).then(|| name_sides(&mut letters));
        let kinds = has_pieces.then_some(kinds);
        self.layout = Layout::new(cells, kinds.clone(), Vec::new());
        for (name, item, entry) in &state {
            self.check_new(name, item)?;
            variables.push(self.variable(name, entry, &mut letters)?);
        }
        let no_letter = || {
            state.first().map(|it| it.1).or(settings.get("pieces")).map(|it| {
                it.fault(
                    "there are too few letters for all that is on the board",
                    "use fewer kinds and sets",
                )
            })
        };
        let mut has_letters = !has_kinds || name_sides(&mut letters).is_some();
        for variable in variables.iter_mut().filter(|it| it.shape == Shape::Set && it.mark == '*') {
            has_letters &= letters.pick(&variable.name).map(|it| variable.mark = it).is_some();
        }
        no_letter().filter(|_| !has_letters).map_or(Ok(()), Err)?;
        self.layout = Layout::new(cells, kinds, variables);
        self.layout.name_marks(&self.sides, plain);
        match settings
            .get("state")
            .or(settings.get("pieces"))
            .filter(|_| self.layout.bits > MOST_BITS)
        {
            Some(item) => Err(item.fault(
                format!("a position would take {} bits, and the most is 1,024", self.layout.bits),
                "use a smaller board, or less state",
            )),
            None => Ok(()),
        }
    }

    /// The first value of each square of a variable, or of its one number, as a side sees the board.
    fn first_values(
        &self,
        variable: &Variable,
        side: usize,
        start: &Item,
        on: Option<&Item>,
    ) -> Result<Vec<u32>, Fault> {
        let (mut values, most) = (vec![0; variable.places().len()], i64::from(variable.most));
        let is_rows = |text: &str| {
            text.trim().contains([' ', '\n'])
                && text.chars().all(|it| it.is_ascii_digit() || it.is_whitespace() || it == '/')
        };
        match (variable.shape, &start.value) {
            (Shape::Set, _) => {
                self.squares(side, start)?.into_iter().for_each(|it| values[usize::from(it)] = 1)
            }
            (Shape::Number, _) => values[0] = self.number(side, start, 0, most)?,
            (_, Toml::Text(text)) if is_rows(text) && on.is_none() => {
                values = start
                    .parse("", |text| read_numbers(&self.board, variable, Span::whole(text)))?;
            }
            _ => {
                let (numbers, on) = (
                    self.numbers(side, &expression(start)?)?,
                    on.map(|it| self.squares(side, it)).transpose()?,
                );
                let cells = Vec::from_iter(
                    self.board
                        .in_reading_order()
                        .filter(|it| on.as_ref().is_none_or(|on| on.contains(it))),
                );
                if ![1, cells.len()].contains(&numbers.len())
                    || numbers.iter().any(|it| !(0..=most).contains(it))
                {
                    return Err(start.misfit(format!(
                        "give a number from 0 to {most}, or one for each of the {} squares",
                        cells.len()
                    )));
                }
                cells
                    .iter()
                    .zip(numbers.iter().cycle())
                    .for_each(|(&cell, &it)| values[usize::from(cell)] = it as u32);
            }
        }
        Ok(values)
    }

    /// The key of the first position.
    pub(super) fn start(&self, settings: &Settings) -> Result<Vec<u64>, Fault> {
        let (layout, mut key) = (&self.layout, vec![0; self.layout.words()]);
        for (variable, (_, _, entry)) in layout.state().iter().zip(state(settings)?) {
            for (side, start) in
                variable.copies().zip(std::iter::repeat(entry.get("start")).map_while(|it| it))
            {
                let values = self.first_values(variable, side, start, entry.get("on"))?;
                variable
                    .places()
                    .zip(values)
                    .for_each(|(cell, it)| variable.set(&mut key, side, cell, it));
            }
        }
        match (settings.get("start"), settings.get("setup")) {
            (Some(_), Some(setup)) => {
                return Err(
                    setup.fault("a game has a `start` or a `setup`, not both", "remove one")
                );
            }
            (Some(start), _) => {
                let marks =
                    start.parse("OOO/.../XXX", |text| read_marks(self, Span::whole(text)))?;
                marks.into_iter().for_each(|(cell, mark)| layout.put(&mut key, mark, cell));
            }
            (_, Some(setup)) => {
                // Each kind may have its own squares.
                let parts = match &setup.value {
                    Toml::Table(_) => Table::of(
                        setup,
                        &Vec::from_iter(layout.kinds.iter().map(|it| it.0.as_str())),
                        "",
                    )?
                    .entries
                    .to_vec(),
                    _ => vec![(String::new(), setup.clone())],
                };
                for ((name, item), side) in parts.iter().flat_map(|it| [(it, 0), (it, 1)]) {
                    let kind = layout
                        .kinds
                        .iter()
                        .position(|it| it.0 == *name)
                        .unwrap_or(layout.kinds.len());
                    for cell in self.squares(side, item)? {
                        if layout.variables[0].get(&key, 0, cell) > 0 {
                            let fix = "give the sides a `view`, or tell them apart, as in: \"bottom if first else top\"";
                            return Err(item.fault(
                                format!("two pieces start on {}", self.board.name(cell)),
                                fix,
                            ));
                        }
                        layout.put(&mut key, &layout.marks[2 * kind + side], cell);
                    }
                }
            }
            _ => {}
        }
        Ok(key)
    }
}
