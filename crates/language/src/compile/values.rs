//! Evaluates expressions on terms, as one side sees the board, and checks their types.

use foregone_core::{InputError, closest, excerpt};
use foregone_grid::Cell;

use super::state::{State, total};
use super::terms::{FALSE, Id, NONE, TRUE, Terms, Tuples, ZERO};
use crate::layout::Shape;
use crate::reading::syntax::{Expression, Form, Parsed, Place};
use crate::reading::{Rules, View};

/// The most work that compiling one file may be, in the units of [`Terms::size`].
const MOST_SIZE: usize = 6_000_000;
const MOST_DEPTH: usize = 120;
/// No number may be able to pass this.
const MOST_NUMBER: i64 = 1 << 40;

const WAYS: [(&str, &[[i64; 2]]); 5] = [
    ("wazir", &[[1, 0], [0, 1], [-1, 0], [0, -1]]),
    ("ferz", &[[1, 1], [-1, 1], [-1, -1], [1, -1]]),
    ("king", &[[1, 0], [0, 1], [-1, 0], [0, -1], [1, 1], [-1, 1], [-1, -1], [1, -1]]),
    ("knight", &[[1, 2], [2, 1], [-1, 2], [-2, 1], [1, -2], [2, -1], [-1, -2], [-2, -1]]),
    ("hexagon", &[[1, 0], [0, 1], [-1, 0], [0, -1], [1, -1], [-1, 1]]),
];
/// The names that every file has, besides those of the ways.
const NAMES: [&str; 16] = [
    "mine", "theirs", "empty", "all", "none", "top", "bottom", "left", "right", "dark", "along",
    "first", "width", "height", "true", "false",
];

/// Whether a file may not define a name.
pub(crate) fn is_built_in(name: &str) -> bool {
    NAMES.contains(&name) || is_way(name)
}

/// Whether a name is that of some ways. A kind of piece may have it too.
pub(crate) fn is_way(name: &str) -> bool {
    WAYS.iter().any(|it| it.0 == name)
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Value {
    Set(Id),
    Number(Id),
    Truth(Id),
    /// Of constants. Two numbers are also a way.
    List(Vec<Value>),
    Path(Tuples),
    /// The planes of a number on each square.
    Numbers(Vec<Id>),
    /// That of a move's own name that has been given none yet: no squares, or 0.
    Nothing,
}

impl Value {
    fn noun(&self) -> &'static str {
        match self {
            Self::Set(_) | Self::Nothing => "a set of squares",
            Self::Number(_) => "a number",
            Self::Truth(_) => "true or false",
            Self::List(_) => "a list",
            Self::Path(_) => "a path",
            Self::Numbers(_) => "a number on each square",
        }
    }

    /// The fault of having this in the place of another kind.
    pub(crate) fn misfit<T>(&self, place: &Place, wanted: &str) -> Parsed<T> {
        let fix = match (self, wanted) {
            (Self::Set(_), "a number") => "use count(…) for the number of its squares",
            (Self::Numbers(_), _) => "name the squares to add up, as in: seeds[a]",
            (Self::List(_), "a number") => {
                "list just the ways that you want, as in: [[0,1], [1,0]]"
            }
            (_, "ways") => "give a step such as [0, 1], a list of them, or a name such as `king`",
            (_, "a set of squares") => "give squares such as `a1 b2`, `row(1)` or `mine & top`",
            _ => "see what each function and operator takes, in docs/rules-language.md",
        };
        Err(InputError::new(
            place.clone(),
            format!("this is {}, where {wanted} should be", self.noun()),
            fix,
        ))
    }
}

/// What an expression can see.
#[derive(Clone)]
pub(crate) struct Scope {
    /// The side whose rules these are.
    pub(crate) side: usize,
    pub(crate) state: State,
    /// A move's own names. The last of a name stands.
    pub(crate) locals: Vec<(String, Value)>,
}

pub(crate) struct Evaluator<'a> {
    pub(crate) rules: &'a Rules,
    pub(crate) terms: Terms,
    depth: usize,
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(rules: &'a Rules) -> Self {
        Self { rules, terms: Terms::new(rules.board.cells().len()), depth: 0 }
    }

    /// That of a side in a position, or in any.
    pub(crate) fn scope(&mut self, side: usize, key: Option<&[u64]>) -> Scope {
        Scope {
            side,
            state: State::of(&mut self.terms, &self.rules.layout, key),
            locals: Vec::new(),
        }
    }

    pub(super) fn view(&self, scope: &Scope) -> View {
        if scope.side == 0 { View::Same } else { self.rules.view }
    }

    /// The squares whose places pass a test, as a side sees them. It is also given the board's size.
    pub(super) fn squares(
        &mut self,
        scope: &Scope,
        test: &dyn Fn([i64; 2], [i64; 2]) -> bool,
    ) -> Id {
        let (board, view, size) = (&self.rules.board, self.view(scope), self.rules.extent());
        let seen = if view == View::Transposed { [size[1], size[0]] } else { size };
        self.terms.set(
            board.cells().filter(|&it| test(view.place(board.place(it), size), seen)).collect(),
        )
    }

    pub(super) fn cell(&self, scope: &Scope, place: [i64; 2], at: &Place) -> Parsed<Cell> {
        let (board, view) = (&self.rules.board, self.view(scope));
        board.at(view.place(place, self.rules.extent())).ok_or_else(|| {
            let seen = if view == View::Same { "" } else { ", as the second side sees it" };
            let cause = format!(
                "the board has no square in column {}, row {}{seen}",
                place[0] + 1,
                place[1] + 1
            );
            InputError::new(at.clone(), cause, "count from a1 at the bottom left")
        })
    }

    pub(crate) fn list(&mut self, numbers: &[i64]) -> Value {
        Value::List(numbers.iter().map(|&it| Value::Number(self.terms.number(it))).collect())
    }

    pub(super) fn vector(&self, value: &Value) -> Option<[i64; 2]> {
        let Value::List(items) = value else { return None };
        let &[Value::Number(x), Value::Number(y)] = &items[..] else { return None };
        Some([self.terms.as_number(x)?, self.terms.as_number(y)?])
    }

    /// The links of each of some ways.
    pub(super) fn ways(
        &mut self,
        scope: &Scope,
        value: &Value,
        place: &Place,
    ) -> Parsed<Vec<Tuples>> {
        let board = &self.rules.board;
        match (value, self.vector(value).map(|it| self.view(scope).vector(it))) {
            (_, Some([dx, dy])) => {
                let link = |from| {
                    board
                        .at([board.place(from)[0] + dx, board.place(from)[1] + dy])
                        .map(|to| vec![from, to])
                };
                Ok(vec![self.terms.tuples(board.cells().filter_map(link).collect())])
            }
            (Value::Path(links), _) => Ok(vec![links.clone()]),
            (Value::List(items), _) => Ok(items
                .iter()
                .map(|it| self.ways(scope, it, place))
                .collect::<Parsed<Vec<_>>>()?
                .concat()),
            _ => value.misfit(place, "ways"),
        }
    }

    pub(super) fn ways_called(&mut self, name: &str) -> Option<Value> {
        let (_, vectors) = WAYS.iter().find(|it| it.0 == name)?;
        Some(Value::List(vectors.iter().map(|it| self.list(it)).collect()))
    }

    fn path(&mut self, cells: &[Cell]) -> Value {
        Value::Path(self.terms.tuples(cells.windows(2).map(<[_]>::to_vec).collect()))
    }

    fn name(
        &mut self,
        scope: &Scope,
        name: &str,
        whose: Option<usize>,
        place: &Place,
    ) -> Parsed<Value> {
        let (rules, state) = (self.rules, &scope.state);
        if let Some((_, value)) = scope.locals.iter().rfind(|it| it.0 == name && whose.is_none()) {
            return Ok(value.clone());
        } else if whose == Some(1) {
            let other = Scope {
                side: 1 - scope.side,
                state: state.handed_over(),
                locals: scope.locals.clone(),
            };
            return self.name(&other, name, Some(0), place);
        } else if let Some((_, expression)) = rules.names.iter().find(|it| it.0 == name) {
            return self.value(scope, expression);
        } else if let Some(at) = rules.layout.kinds.iter().position(|it| it.0 == name) {
            let kind = state.kinds[at];
            return Ok(Value::Set(if whose.is_some() {
                self.terms.and(&[kind, state.pieces[0]])
            } else {
                kind
            }));
        } else if let Some((at, copy)) = self.entry(name, whose, place)? {
            let ids = &state.entries[at][copy];
            return Ok(match rules.layout.state()[at].shape {
                Shape::Set => Value::Set(ids[0]),
                Shape::Number => Value::Number(ids[0]),
                Shape::Numbers => Value::Numbers(ids.clone()),
            });
        } else if let Some((_, option)) = rules.options.iter().find(|it| it.0 == name) {
            return Ok(option.value(self));
        } else if let Some(ways) = self.ways_called(name) {
            return Ok(ways);
        }
        Ok(Value::Set(match name {
            "mine" => state.pieces[0],
            "theirs" => state.pieces[1],
            "none" => NONE,
            "all" => self.squares(scope, &|_, _| true),
            "empty" => {
                let taken =
                    Vec::from_iter(state.clone().sets(&rules.layout).into_iter().map(|it| *it));
                let (all, taken) = (self.squares(scope, &|_, _| true), self.terms.or(&taken));
                self.terms.without(all, taken)
            }
            "top" => self.squares(scope, &|[_, y], [_, height]| y == height - 1),
            "bottom" => self.squares(scope, &|[_, y], _| y == 0),
            "left" => self.squares(scope, &|[x, _], _| x == 0),
            "right" => self.squares(scope, &|[x, _], [width, _]| x == width - 1),
            "dark" => self.squares(scope, &|[x, y], _| (x + y) % 2 == 0),
            "along" if !rules.lines.is_empty() => {
                let both = rules
                    .lines
                    .iter()
                    .flat_map(|it| [it.clone(), it.iter().rev().copied().collect()]);
                return Ok(Value::List(both.map(|it| self.path(&it)).collect()));
            }
            "along" => {
                return Err(InputError::new(
                    place.clone(),
                    "the board has no listed lines",
                    "give `lines`, or use `king`",
                ));
            }
            "first" => return Ok(Value::Truth((scope.side == 0).into())),
            "true" | "false" => return Ok(Value::Truth((name == "true").into())),
            "width" | "height" => {
                return Ok(Value::Number(
                    self.terms.number(rules.size[usize::from(name == "height")]),
                ));
            }
            _ => return Err(self.unknown(scope, name, place)),
        }))
    }

    /// The entry of `state` with a name, and which copy of it is meant.
    pub(super) fn entry(
        &self,
        name: &str,
        whose: Option<usize>,
        place: &Place,
    ) -> Parsed<Option<(usize, usize)>> {
        let state = self.rules.layout.state();
        let Some(at) = state.iter().position(|it| it.name == name) else { return Ok(None) };
        let (cause, fix) = match (state[at].is_each_sides, whose) {
            (true, Some(copy)) => return Ok(Some((at, copy))),
            (false, None) => return Ok(Some((at, 0))),
            (true, None) => (
                format!("each side has its own `{name}`"),
                format!("write my.{name} or their.{name}"),
            ),
            (false, Some(_)) => (
                format!("the sides share `{name}`"),
                format!("write just {name}, or give it per = \"side\""),
            ),
        };
        Err(InputError::new(place.clone(), cause, fix))
    }

    pub(super) fn unknown(&self, scope: &Scope, name: &str, place: &Place) -> InputError {
        let own = self.rules.defined().chain(scope.locals.iter().map(|it| it.0.as_str()));
        let fix = match closest(name, own.chain(NAMES).chain(WAYS.map(|it| it.0)))
            .filter(|_| name.len() > 2)
        {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!(
                "pick it first, as in `pick {0} in empty`, or define it, as in `state.{0} = {{}}`",
                excerpt(name)
            ),
        };
        InputError::new(place.clone(), format!("nothing is called `{}`", excerpt(name)), fix)
    }

    pub(super) fn as_set(value: &Value, place: &Place) -> Parsed<Id> {
        match value {
            Value::Set(id) => Ok(*id),
            Value::Nothing => Ok(NONE),
            other => other.misfit(place, "a set of squares"),
        }
    }

    pub(crate) fn as_number(value: &Value, place: &Place) -> Parsed<Id> {
        match value {
            Value::Number(id) => Ok(*id),
            Value::Nothing => Ok(ZERO),
            other => other.misfit(place, "a number"),
        }
    }

    /// A set holds if it has a square, and a number if it is not 0.
    pub(super) fn as_truth(&mut self, value: &Value, place: &Place) -> Parsed<Id> {
        match *value {
            Value::Truth(id) => Ok(id),
            Value::Set(id) => Ok(self.terms.any(id)),
            Value::Number(id) => {
                let is_zero = self.terms.equal(id, ZERO);
                Ok(self.terms.not(is_zero))
            }
            Value::Nothing => Ok(FALSE),
            _ => value.misfit(place, "a test"),
        }
    }

    pub(crate) fn set(&mut self, scope: &Scope, expression: &Expression) -> Parsed<Id> {
        Self::as_set(&self.value(scope, expression)?, &expression.place)
    }

    pub(crate) fn number(&mut self, scope: &Scope, expression: &Expression) -> Parsed<Id> {
        Self::as_number(&self.value(scope, expression)?, &expression.place)
    }

    pub(crate) fn truth(&mut self, scope: &Scope, expression: &Expression) -> Parsed<Id> {
        let value = self.value(scope, expression)?;
        self.as_truth(&value, &expression.place)
    }

    pub(crate) fn fixed(&self, id: Id, place: &Place) -> Parsed<i64> {
        let fix = "use numbers, options, `width` and `height`";
        self.terms.as_number(id).ok_or_else(|| {
            InputError::new(place.clone(), "this number must not change in play", fix)
        })
    }

    pub(crate) fn constant(&mut self, scope: &Scope, expression: &Expression) -> Parsed<i64> {
        let id = self.number(scope, expression)?;
        self.fixed(id, &expression.place)
    }

    fn evaluate(
        &mut self,
        scope: &Scope,
        Expression { form, parts, place }: &Expression,
    ) -> Parsed<Value> {
        let cells = |squares: &[[usize; 2]]| -> Parsed<Vec<_>> {
            squares.iter().map(|it| self.cell(scope, it.map(|along| along as i64), place)).collect()
        };
        Ok(match (form, &parts[..]) {
            (Form::Number(number), _) => Value::Number(self.terms.number(*number)),
            (Form::Name(name, whose), _) => self.name(scope, name, *whose, place)?,
            (Form::Squares(squares), _) => Value::Set(self.terms.set(cells(squares)?)),
            (Form::Path(squares), _) => self.path(&cells(squares)?),
            (Form::List, _) => {
                Value::List(parts.iter().map(|it| self.value(scope, it)).collect::<Parsed<_>>()?)
            }
            (Form::Call(name), _) => self.call(scope, name, parts, place)?,
            (Form::Index, [whole, squares]) => match self.value(scope, whole)? {
                Value::Numbers(planes) => {
                    let squares = self.set(scope, squares)?;
                    Value::Number(total(&mut self.terms, &planes, squares))
                }
                other => return other.misfit(&whole.place, "a number on each square"),
            },
            (Form::Choice, [a, test, b]) => match self.truth(scope, test)? {
                FALSE => self.value(scope, b)?,
                TRUE => self.value(scope, a)?,
                test => {
                    let both = [self.value(scope, a)?, self.value(scope, b)?];
                    self.choose(test, &both[0], &both[1], place)?
                }
            },
            (Form::Operator("not"), [a]) => {
                Value::Truth(self.truth(scope, a).map(|it| self.terms.not(it))?)
            }
            (Form::Operator(_), [a]) => {
                self.value(scope, a).and_then(|it| self.negated(&it, &a.place))?
            }
            (Form::Operator(sign), [a, b]) => {
                let both = [self.value(scope, a)?, self.value(scope, b)?];
                self.operate(sign, both.each_ref(), [&a.place, &b.place])?
            }
            _ => {
                return Err(InputError::new(
                    place.clone(),
                    "the brackets must hold one set",
                    "write it as in: seeds[a | b]",
                ));
            }
        })
    }

    /// Fails once the rules have become too large, or a value could.
    pub(super) fn check(&mut self, value: &Value, place: &Place) -> Parsed<()> {
        self.terms.size += if let Value::List(items) = value { 1 + 3 * items.len() } else { 1 };
        let (cause, fix) = match *value {
            _ if self.terms.size > MOST_SIZE => ("the rules are too long once their loops are written out", "use fewer or shorter loops"),
            Value::Number(id) if self.terms.range(id).iter().any(|it| it.unsigned_abs() > MOST_NUMBER as u64) => {
                ("this number could pass a million million", "use smaller ones")
            }
            Value::List(ref items) if items.iter().any(|it| matches!(it, Value::List(inner) if inner.iter().any(|it| matches!(it, Value::List(_))))) => {
                ("lists are nested over two deep", "join lists of ways with `|`")
            }
            _ => return Ok(()),
        };
        Err(InputError::new(place.clone(), cause, fix))
    }

    pub(crate) fn value(&mut self, scope: &Scope, expression: &Expression) -> Parsed<Value> {
        if self.depth == MOST_DEPTH {
            let cause = "this name is defined by itself, or through too many others";
            return Err(InputError::new(
                expression.place.clone(),
                cause,
                "define it by names that come to an end",
            ));
        }
        self.depth += 1;
        let value = self.evaluate(scope, expression);
        self.depth -= 1;
        value.and_then(|it| self.check(&it, &expression.place).map(|()| it))
    }
}
