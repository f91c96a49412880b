//! Runs a side's moves on terms. A choice among ways or numbers, or an `if` that picks, splits the
//! path. Any other `if` or loop is written out, and changes things only where its test holds.

use foregone_core::InputError;

use super::state::add_to_each;
use super::terms::{FALSE, Id, Kind, NONE, TRUE};
use super::values::{Evaluator, Scope, Value, is_built_in};
use crate::layout::Shape;
use crate::reading::syntax::{Expression, Form, Parsed, Place, Statement, Verb};

const MOST_PATHS: usize = 2000;
const MOST_GUARDS: usize = 200;
const MOST_PICKS: usize = 8;
const MOST_REPEATS: i64 = 1000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Guard {
    Pick(Id),
    Need(Id),
}

/// One way through a move.
#[derive(Clone)]
pub(crate) struct Path {
    /// The position after it.
    pub(crate) scope: Scope,
    pub(crate) guards: Vec<Guard>,
    pub(crate) again: Id,
    /// For each entry of `state`, whether it has left its range.
    pub(crate) faults: Vec<Id>,
    pub(crate) picks: Vec<(String, Value)>,
    /// Its name: texts, each followed by squares, a number or a way.
    pub(crate) label: Vec<(String, Value)>,
}

fn has_pick(statements: &[Statement]) -> bool {
    statements
        .iter()
        .any(|it| matches!(it.verb, Verb::Pick(_)) || it.bodies.iter().any(|body| has_pick(body)))
}

/// Adds the names to which some statements give values.
fn own_names<'a>(statements: &'a [Statement], names: &mut Vec<&'a str>) {
    for statement in statements {
        match (&statement.verb, statement.parts.first().map(|it| &it.form)) {
            (Verb::Pick(name), _) | (Verb::Assign(_), Some(Form::Name(name, None))) => {
                names.push(name)
            }
            _ => {}
        }
        statement.bodies.iter().for_each(|it| own_names(it, names));
    }
}

/// Whether some statements use the value of a name.
fn is_read(name: &str, statements: &[Statement]) -> bool {
    statements.iter().any(|it| {
        let is_set = matches!(it.verb, Verb::Assign(_)) && it.parts[0].parts.is_empty();
        it.parts[usize::from(is_set)..].iter().any(|it| it.mentions(name))
            || it.bodies.iter().any(|body| is_read(name, body))
    })
}

pub(super) fn fault<T>(place: &Place, cause: impl Into<String>, fix: &str) -> Parsed<T> {
    Err(InputError::new(place.clone(), cause, fix))
}

impl Path {
    /// The same path where a test holds, unless it never does.
    fn needing(mut self, test: Id) -> Option<Self> {
        self.guards.extend((test != TRUE).then_some(Guard::Need(test)));
        (test != FALSE).then_some(self)
    }

    fn bind(&mut self, name: &str, value: Value) {
        self.scope.locals.retain(|it| it.0 != name);
        self.scope.locals.push((name.to_owned(), value));
    }

    fn picking(mut self, name: &str, value: Value) -> Self {
        self.bind(name, value.clone());
        self.picks.push((name.to_owned(), value));
        self
    }
}

/// Runs statements. If it `is_grounded`, each square that can be picked has a path of its own.
pub(crate) struct Walker<'a, 'b> {
    pub(crate) evaluator: &'a mut Evaluator<'b>,
    pub(crate) is_grounded: bool,
}

impl Walker<'_, '_> {
    fn check_own(&self, name: &str, place: &Place) -> Parsed<()> {
        if is_built_in(name) || self.evaluator.rules.defined().any(|it| it == name) {
            return fault(
                place,
                format!("`{name}` has a meaning already, and cannot be changed"),
                "use a new name, such as `a`",
            );
        }
        Ok(())
    }

    /// A name that is set and never read is a slip of the pen.
    fn check_read(&self, name: &str, scope: &Scope, place: &Place) -> Parsed<()> {
        let rules = self.evaluator.rules;
        let labels =
            rules.moves.iter().flat_map(|it| it.name.iter().flatten().flat_map(|it| &it.1));
        let mut others = rules.names.iter().map(|it| &it.1).chain(labels);
        if others.any(|it| it.mentions(name))
            || rules.moves.iter().any(|it| is_read(name, &it.statements))
        {
            return Ok(());
        }
        let fault =
            self.evaluator.unknown(&Scope { locals: Vec::new(), ..scope.clone() }, name, place);
        Err(InputError { cause: format!("`{name}` is changed, but nothing reads it"), ..fault })
    }

    fn pick(&mut self, path: Path, name: &str, among: &Expression) -> Parsed<Vec<Path>> {
        let (it, place) = (&mut *self.evaluator, &among.place);
        if path.picks.len() == MOST_PICKS {
            return fault(place, "a move has over eight picks", "use `again` for a longer turn");
        }
        if let (Form::Operator(".."), [least, most]) = (&among.form, &among.parts[..]) {
            let [least, most] = [it.number(&path.scope, least)?, it.number(&path.scope, most)?];
            let numbers = (it.terms.range(least)[0]..=it.terms.range(most)[1]).take(MOST_PATHS + 1);
            let each = numbers.filter_map(|number| {
                let number = it.terms.number(number);
                let outside = [it.terms.less(number, least), it.terms.less(most, number)];
                let outside = it.terms.or(&outside);
                Some(
                    path.clone()
                        .needing(it.terms.not(outside))?
                        .picking(name, Value::Number(number)),
                )
            });
            return Ok(each.collect());
        }
        match it.value(&path.scope, among)? {
            Value::List(items) => {
                Ok(items.into_iter().map(|item| path.clone().picking(name, item)).collect())
            }
            other => match Evaluator::as_set(&other, place)? {
                NONE => Ok(Vec::new()),
                set if self.is_grounded => {
                    let each = it.terms.hull(set, 3).into_iter().filter_map(|cell| {
                        let square = it.terms.set(vec![cell]);
                        let met = it.terms.and(&[square, set]);
                        Some(
                            path.clone()
                                .needing(it.terms.any(met))?
                                .picking(name, Value::Set(square)),
                        )
                    });
                    Ok(each.collect())
                }
                set => {
                    let (mut path, before) = (
                        path.clone(),
                        path.guards.iter().filter(|it| matches!(it, Guard::Pick(_))).count(),
                    );
                    path.guards.push(Guard::Pick(set));
                    Ok(vec![path.picking(name, Value::Set(it.terms.add(Kind::Pick(before), &[])))])
                }
            },
        }
    }

    /// The new value of something, where `when` holds.
    fn changed(
        &mut self,
        old: &Value,
        (sign, new): (&str, &Value),
        when: Id,
        places: [&Place; 2],
    ) -> Parsed<Value> {
        let it = &mut *self.evaluator;
        let value = match (sign, new) {
            ("=", _) => it.choose(when, new, old, places[1])?,
            _ => {
                let new = match *new {
                    Value::Set(squares) => Value::Set(it.terms.and(&[squares, when])),
                    _ => it.choose(when, new, &Value::Nothing, places[1])?,
                };
                it.operate(&sign[..1], [old, &new], places)?
            }
        };
        it.check(&value, places[1]).map(|()| value)
    }

    /// Changes the number on each of some squares.
    fn assign_each(
        &mut self,
        path: &mut Path,
        target: &Expression,
        (sign, new): (&str, Id),
        when: Id,
    ) -> Parsed<()> {
        let it = &mut *self.evaluator;
        let entry = match &target.parts[..] {
            [Expression { form: Form::Name(name, whose), place, .. }, _] => {
                it.entry(name, *whose, place)?
            }
            _ => None,
        };
        let Some((at, copy)) =
            entry.filter(|entry| it.rules.layout.state()[entry.0].shape == Shape::Numbers)
        else {
            return fault(
                &target.place,
                "this is not a number on some squares",
                "give an entry of `state` per = \"square\"",
            );
        };
        let squares = it.set(&path.scope, &target.parts[1])?;
        let (terms, planes) = (&mut it.terms, &mut path.scope.state.entries[at][copy]);
        let (squares, new) =
            (terms.and(&[squares, when]), if sign == "-=" { terms.negative(new) } else { new });
        planes
            .iter_mut()
            .filter(|_| sign == "=")
            .for_each(|plane| *plane = terms.without(*plane, squares));
        let overflows = add_to_each(terms, planes, squares, new);
        path.faults[at] = terms.or(&[path.faults[at], overflows]);
        Ok(())
    }

    fn assign(
        &mut self,
        path: &mut Path,
        sign: &str,
        [target, source]: [&Expression; 2],
        when: Id,
    ) -> Parsed<()> {
        let (new, places) =
            (self.evaluator.value(&path.scope, source)?, [&target.place, &source.place]);
        let (name, whose) = match &target.form {
            Form::Index => {
                return self.assign_each(
                    path,
                    target,
                    (sign, Evaluator::as_number(&new, places[1])?),
                    when,
                );
            }
            Form::Name(name, whose) => (name.as_str(), *whose),
            _ => {
                return fault(
                    places[0],
                    "this cannot be changed",
                    "change `mine`, `theirs`, a kind of piece, or an entry of `state`",
                );
            }
        };
        let (layout, entry) =
            (&self.evaluator.rules.layout, self.evaluator.entry(name, whose, places[0])?);
        let (side, kind) = (
            ["mine", "theirs"].iter().position(|&it| it == name),
            layout.kinds.iter().position(|it| it.0 == name),
        );
        let old = self.evaluator.value(&path.scope, target)?;
        let state = &mut path.scope.state;
        if let Some((at, copy)) = entry {
            state.entries[at][copy][0] =
                match (&old, self.changed(&old, (sign, &new), when, places)?) {
                    (Value::Set(_), new) => Evaluator::as_set(&new, places[1])?,
                    (Value::Number(_), new) => Evaluator::as_number(&new, places[1])?,
                    _ => return old.misfit(places[0], "a set or a number"),
                };
        } else if let Some(at) = side.or(kind).filter(|_| whose.is_none()) {
            let given = Evaluator::as_set(&new, places[1])?;
            let now =
                Evaluator::as_set(&self.changed(&old, (sign, &new), when, places)?, places[1])?;
            // A square has one owner, and a piece one kind.
            let (rivals, terms) = (
                if side.is_some() { &mut state.pieces[..] } else { &mut state.kinds },
                &mut self.evaluator.terms,
            );
            let taken = if sign == "-=" { NONE } else { terms.and(&[given, when]) };
            rivals.iter_mut().for_each(|it| *it = terms.without(*it, taken));
            rivals[at] = now;
        } else if kind.is_some() {
            return fault(
                places[0],
                "a side's pieces of one kind cannot be changed at once",
                &format!("write: mine += a; {name} += a"),
            );
        } else {
            self.check_own(name, places[0])?;
            self.check_read(name, &path.scope, places[0])?;
            let value = self.changed(&old, (sign, &new), when, places)?;
            path.bind(name, value);
        }
        Ok(())
    }

    fn repeat(
        &mut self,
        path: Path,
        Statement { parts, bodies, .. }: &Statement,
        when: Id,
    ) -> Parsed<Vec<Path>> {
        let (times, place) = (self.evaluator.number(&path.scope, &parts[0])?, &parts[0].place);
        let (most, mut paths) = (self.evaluator.terms.range(times)[1], vec![path]);
        if most > MOST_REPEATS {
            return fault(
                place,
                "this could repeat over 1,000 times",
                "limit it, as in: repeat min(n, 20)",
            );
        }
        for done in 0..most {
            let done = self.evaluator.terms.number(done);
            let goes_on = self.evaluator.terms.less(done, times);
            paths = self.branch(paths, goes_on, bodies, when, place)?;
        }
        Ok(paths)
    }

    /// Runs the first of two bodies where a test holds, and the second elsewhere.
    fn branch(
        &mut self,
        mut paths: Vec<Path>,
        test: Id,
        bodies: &[Vec<Statement>; 2],
        when: Id,
        place: &Place,
    ) -> Parsed<Vec<Path>> {
        let (tests, mut split) = ([test, self.evaluator.terms.not(test)], Vec::new());
        let splits = bodies.iter().any(|it| has_pick(it));
        for (test, body) in tests.into_iter().zip(bodies).filter(|it| it.0 != FALSE) {
            if splits {
                split.extend(self.run(
                    paths.iter().filter_map(|it| it.clone().needing(test)).collect(),
                    body,
                    when,
                )?);
            } else {
                let when = self.evaluator.terms.and(&[when, test]);
                paths = self.run(paths, body, when)?;
            }
        }
        self.checked(if splits { split } else { paths }, place)
    }

    fn step(&mut self, mut path: Path, statement: &Statement, when: Id) -> Parsed<Vec<Path>> {
        let (layout, it) = (&self.evaluator.rules.layout, &mut *self.evaluator);
        match (&statement.verb, &statement.parts[..]) {
            (Verb::Pick(name), [among]) => {
                return self
                    .check_own(name, &among.place)
                    .and_then(|()| self.pick(path, name, among));
            }
            (Verb::For(name), [list]) => {
                let items = match it.value(&path.scope, list)? {
                    Value::List(items) => items,
                    other => {
                        let fix =
                            "use a fixed set, or sets as a whole, as in: mine += step(a, king)";
                        let Some(squares) =
                            it.terms.as_set(Evaluator::as_set(&other, &list.place)?)
                        else {
                            return fault(
                                &list.place,
                                "`for` cannot go through squares that change in play",
                                fix,
                            );
                        };
                        squares.iter().map(|&cell| Value::Set(it.terms.set(vec![cell]))).collect()
                    }
                };
                self.check_own(name, &list.place)?;
                return items.into_iter().try_fold(vec![path], |mut paths, item| {
                    paths.iter_mut().for_each(|it| it.bind(name, item.clone()));
                    self.run(paths, &statement.bodies[0], when)
                });
            }
            (Verb::Need, [test]) => {
                let holds = it.truth(&path.scope, test)?;
                let excused = it.terms.not(when);
                return Ok(path.needing(it.terms.or(&[holds, excused])).into_iter().collect());
            }
            (Verb::If, [test]) => {
                let holds = it.truth(&path.scope, test)?;
                return self.branch(vec![path], holds, &statement.bodies, when, &test.place);
            }
            (Verb::Repeat, _) => return self.repeat(path, statement, when),
            (Verb::Assign(sign), [target, source]) => {
                self.assign(&mut path, sign, [target, source], when)?
            }
            (Verb::Clear, [squares]) => {
                let squares = it.set(&path.scope, squares)?;
                let squares = it.terms.and(&[squares, when]);
                path.scope.state.change_sets(layout, |set| it.terms.without(set, squares));
            }
            (Verb::Carry, [from, to]) => {
                let ends = [it.set(&path.scope, from)?, it.set(&path.scope, to)?];
                let [from, to] = ends.map(|end| it.terms.and(&[end, when]));
                let (terms, both) = (&mut it.terms, [from, to]);
                let both = terms.or(&both);
                path.scope.state.change_sets(layout, |set| {
                    let lifted = terms.and(&[set, from]);
                    let is_lifted = terms.any(lifted);
                    let parts = [terms.without(set, both), terms.and(&[to, is_lifted])];
                    terms.or(&parts)
                });
            }
            _ => path.again = it.terms.or(&[path.again, when]),
        }
        Ok(vec![path])
    }

    fn checked(&mut self, paths: Vec<Path>, place: &Place) -> Parsed<Vec<Path>> {
        self.evaluator.terms.size += 4 * paths.len();
        self.evaluator.check(&Value::Nothing, place)?;
        if paths.len() > MOST_PATHS {
            return fault(
                place,
                "there are over 2,000 ways to pick numbers and directions",
                "pick squares instead",
            );
        } else if paths.iter().any(|it| it.guards.len() > MOST_GUARDS) {
            return fault(
                place,
                "a move has over 200 needs once its loops are written out",
                "use fewer",
            );
        }
        Ok(paths)
    }

    fn run(
        &mut self,
        mut paths: Vec<Path>,
        statements: &[Statement],
        when: Id,
    ) -> Parsed<Vec<Path>> {
        for statement in statements {
            let (mut next, place) =
                (Vec::new(), statement.parts.first().map_or(0..0, |it| it.place.clone()));
            for path in paths {
                next.extend(self.step(path, statement, when)?);
                (next.len() > MOST_PATHS)
                    .then(|| self.checked(std::mem::take(&mut next), &place))
                    .transpose()?;
            }
            paths = self.checked(next, &place)?;
        }
        Ok(paths)
    }

    /// Every path of a side's moves from a position.
    pub(crate) fn paths(&mut self, scope: &Scope) -> Parsed<Vec<Path>> {
        let (rules, mut all) = (self.evaluator.rules, Vec::new());
        for (rule, number) in rules.moves.iter().zip(1..) {
            let (faults, mut names) = (vec![FALSE; scope.state.entries.len()], Vec::new());
            let mut start = Path {
                scope: scope.clone(),
                guards: Vec::new(),
                again: FALSE,
                faults,
                picks: Vec::new(),
                label: Vec::new(),
            };
            own_names(&rule.statements, &mut names);
            names
                .into_iter()
                .filter(|it| self.check_own(it, &rule.place).is_ok())
                .for_each(|it| start.bind(it, Value::Nothing));
            for mut path in self.run(vec![start], &rule.statements, TRUE)? {
                let (terms, state) = (&mut self.evaluator.terms, &mut path.scope.state);
                let occupied = terms.or(&state.pieces);
                state.kinds.iter_mut().for_each(|it| *it = terms.and(&[*it, occupied]));
                for (fault, more) in
                    path.faults.iter_mut().zip(state.overflows(terms, &rules.layout))
                {
                    *fault = terms.or(&[*fault, more]);
                }
                path.scope.locals.extend(path.picks.clone());
                for (text, part) in rule.name.iter().flatten() {
                    let value = part
                        .as_ref()
                        .map(|it| self.evaluator.value(&path.scope, it))
                        .transpose()?;
                    path.label.push((text.clone(), value.unwrap_or(Value::Nothing)));
                }
                if rule.name.is_none() {
                    let dashes =
                        [""].into_iter().chain(["-"].into_iter().cycle()).map(str::to_owned);
                    path.label = dashes.zip(path.picks.iter().map(|it| it.1.clone())).collect();
                    path.label.push((
                        if path.picks.is_empty() { format!("move{number}") } else { String::new() },
                        Value::Nothing,
                    ));
                }
                path.scope.locals.clear();
                all.push(path);
            }
            all = self.checked(all, &rule.place)?;
        }
        Ok(all)
    }
}
