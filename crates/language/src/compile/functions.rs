//! The functions that an expression can call.

use foregone_core::{Arrange, InputError, closest, excerpt};
use foregone_grid::{Cell, runs};

use super::terms::{NONE, Tuples};
use super::values::{Evaluator, Scope, Value};
use crate::reading::syntax::{Expression, Form, Parsed, Place};

/// Each with an example of its arguments.
const FUNCTIONS: [(&str, &[&str]); 13] = [
    ("count", &["mine"]),
    ("step", &["a", "king"]),
    ("ride", &["a", "wazir", "empty"]),
    ("flood", &["a", "wazir", "mine"]),
    ("joins", &["mine", "wazir", "top", "bottom"]),
    ("lines", &["mine", "3"]),
    ("shapes", &["mine", "[[0,0], [1,0], [0,1]]"]),
    ("row", &["1"]),
    ("column", &["1"]),
    ("square", &["2", "3"]),
    ("min", &["a", "b"]),
    ("max", &["a", "b"]),
    ("sum", &["[1, 2]"]),
];

impl Evaluator<'_> {
    fn each_way(&mut self, scope: &Scope, ways: &Expression) -> Parsed<Vec<Tuples>> {
        let built_in =
            if let Form::Name(name, None) = &ways.form { self.ways_called(name) } else { None };
        let value = built_in.map_or_else(|| self.value(scope, ways), Ok)?;
        self.ways(scope, &value, &ways.place)
    }

    fn links(&mut self, scope: &Scope, ways: &Expression) -> Parsed<Tuples> {
        let all = self.each_way(scope, ways)?.concat();
        Ok(self.terms.tuples(all))
    }

    /// The squares of a set that lie in one of some groups that it has whole.
    fn groups(
        &mut self,
        scope: &Scope,
        set: &Expression,
        mut groups: Vec<Vec<Cell>>,
    ) -> Parsed<Value> {
        groups.iter_mut().for_each(|it| it.arrange());
        let (set, groups) = (self.set(scope, set)?, self.terms.tuples(groups));
        Ok(Value::Set(self.terms.lines(set, &groups)))
    }

    fn extreme(&mut self, name: &str, values: &[Value], place: &Place) -> Parsed<Value> {
        let mut best = None;
        for value in values {
            let new = Self::as_number(value, place)?;
            best = Some(best.map_or(new, |old| {
                let is_better = if name == "min" {
                    self.terms.less(new, old)
                } else {
                    self.terms.less(old, new)
                };
                if name == "sum" {
                    self.terms.sum(&[old, new])
                } else {
                    self.terms.select(is_better, new, old)
                }
            }));
        }
        best.map(Value::Number).ok_or_else(|| {
            InputError::new(place.clone(), "this list is empty", "give some numbers")
        })
    }

    pub(super) fn call(
        &mut self,
        scope: &Scope,
        name: &str,
        parts: &[Expression],
        place: &Place,
    ) -> Parsed<Value> {
        let board = &self.rules.board;
        Ok(Value::Set(match (name, parts) {
            ("count", [whole]) => {
                return Ok(Value::Number(match self.value(scope, whole)? {
                    Value::List(items) => self.terms.number(items.len() as i64),
                    set => self.terms.count(Self::as_set(&set, &whole.place)?),
                }));
            }
            ("step", [set, ways]) => {
                let (set, links) = (self.set(scope, set)?, self.links(scope, ways)?);
                self.terms.step(set, &links)
            }
            ("ride", [set, ways, through]) => {
                let (set, ways, through) =
                    (self.set(scope, set)?, self.each_way(scope, ways)?, self.set(scope, through)?);
                let rides = Vec::from_iter(
                    ways.iter().map(|it| self.terms.ride(set, it, through)).chain([NONE]),
                );
                self.terms.or(&rides)
            }
            ("flood", [set, ways, within]) => {
                let (set, links, within) =
                    (self.set(scope, set)?, self.links(scope, ways)?, self.set(scope, within)?);
                self.terms.flood(set, &links, within)
            }
            ("joins", [set, ways, a, b]) => {
                let (set, links, ends) = (
                    self.set(scope, set)?,
                    self.links(scope, ways)?,
                    [self.set(scope, a)?, self.set(scope, b)?],
                );
                return Ok(Value::Truth(self.terms.joins(set, &links, ends)));
            }
            ("lines", [set, length]) => {
                let listed = Some(&self.rules.lines[..]).filter(|it| !it.is_empty());
                let length =
                    usize::try_from(self.constant(scope, length)?).ok().filter(|&it| it > 0);
                let length = length.ok_or_else(|| {
                    InputError::new(
                        place.clone(),
                        "a line has one square or more",
                        "give its length",
                    )
                })?;
                return self.groups(scope, set, runs(board, listed, length));
            }
            ("shapes", [set, shape]) => {
                let vectors = match self.value(scope, shape)? {
                    Value::List(items) if !items.is_empty() => {
                        items.iter().map(|it| self.vector(it)).collect()
                    }
                    _ => None,
                };
                let fix = "list its squares as steps from one, as in: [[0,0], [1,0], [0,1]]";
                let vectors: Vec<_> = vectors.ok_or_else(|| {
                    InputError::new(shape.place.clone(), "this is not a shape", fix)
                })?;
                let view = self.view(scope);
                let placed = |anchor: Cell| {
                    let ([x, y], first) = (board.place(anchor), view.vector(vectors[0]));
                    vectors
                        .iter()
                        .map(|&it| view.vector(it))
                        .map(|[dx, dy]| board.at([x + dx - first[0], y + dy - first[1]]))
                        .collect()
                };
                self.terms.size += vectors.len() * board.cells().len();
                self.check(&Value::Nothing, place)?;
                return self.groups(scope, set, board.cells().filter_map(placed).collect());
            }
            ("row" | "column", [number]) => {
                let number = self.constant(scope, number)?;
                self.squares(scope, &|place, _| place[usize::from(name == "row")] == number - 1)
            }
            ("square", [x, y]) => {
                let at = [self.constant(scope, x)? - 1, self.constant(scope, y)? - 1];
                self.terms.set(vec![self.cell(scope, at, place)?])
            }
            ("min" | "max" | "sum", [_, ..]) => {
                let values =
                    parts.iter().map(|it| self.value(scope, it)).collect::<Parsed<Vec<_>>>()?;
                return self.extreme(
                    name,
                    if let [Value::List(items)] = &values[..] { items } else { &values },
                    place,
                );
            }
            _ => return Err(misuse(name, place)),
        }))
    }
}

fn misuse(name: &str, place: &Place) -> InputError {
    let names = FUNCTIONS.map(|it| it.0);
    let (cause, fix) = match FUNCTIONS.iter().find(|it| it.0 == name) {
        Some((_, example)) => (
            format!(
                "`{name}` takes {}",
                foregone_core::words::counted(example.len(), "argument", "arguments")
            ),
            format!("write it as in: {name}({})", example.join(", ")),
        ),
        None => (
            format!("there is no function `{}`", excerpt(name)),
            closest(name, names).map_or_else(
                || format!("the functions are: {}", names.join(", ")),
                |it| format!("did you mean `{it}`?"),
            ),
        ),
    };
    InputError::new(place.clone(), cause, fix)
}
