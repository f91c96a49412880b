//! Compiles rules for the machine.

mod endings;
mod functions;
mod lower;
mod operators;
pub(crate) mod paths;
mod state;
pub(crate) mod symmetry;
pub(crate) mod terms;
pub(crate) mod values;
mod words;

use foregone_core::InputError;
use foregone_machine::program::{Op, Program};
use foregone_machine::{Programs, Side, Status};

use self::lower::{Lowering, MOST_WORDS};
use self::paths::{Guard, Path, Walker};
use self::terms::{FALSE, Id, Terms, ZERO};
use self::values::{Evaluator, Scope, Value};
use self::words::{Builder, Entry, ZEROS};
use crate::reading::syntax::{Expression, Form, Parsed};
use crate::reading::{Ending, Rules, Verdict};

/// Which positions count as the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fold {
    /// Those that a symmetry turns into each other.
    Symmetric,
    /// Those too that differ in the sides' colours, if the sides have the same rules.
    Colours,
}

/// One side's rules as terms.
pub(crate) struct Half {
    pub(crate) paths: Vec<Path>,
    /// Whether the game is over, and its result then.
    pub(crate) ending: [Id; 2],
    /// The result if there is no move.
    pub(crate) stuck: Id,
}

pub(crate) struct Compiled {
    pub(crate) terms: Terms,
    pub(crate) halves: [Half; 2],
}

fn half(evaluator: &mut Evaluator, scope: &Scope, is_grounded: bool) -> Parsed<Half> {
    let (ending, stuck) =
        (evaluator.ending(scope)?, evaluator.result(scope, evaluator.rules.stuck)?);
    Ok(Half { paths: Walker { evaluator, is_grounded }.paths(scope)?, ending, stuck })
}

impl Compiled {
    fn new(rules: &Rules, is_grounded: bool) -> Parsed<Self> {
        let mut evaluator = Evaluator::new(rules);
        let [first, second] = [0, 1].map(|side| {
            let scope = evaluator.scope(side, None);
            half(&mut evaluator, &scope, is_grounded)
        });
        Ok(Self { halves: [first?, second?], terms: evaluator.terms })
    }
}

/// A row as terms.
struct Row {
    status: Id,
    /// Whether the turn goes on, and the fields of the key if so and if not.
    again: Id,
    fields: [Vec<(Id, [usize; 2])>; 2],
}

/// A part of a move's name.
#[derive(Clone)]
pub(crate) enum Part {
    /// The squares in the next words of the row.
    Squares,
    /// The number in its next word.
    Number,
    Text(String),
}

/// A side's moves with their names. After its key, a row has the number of its label, and then its words.
pub(crate) struct Naming {
    pub(crate) program: Program,
    pub(crate) width: usize,
    pub(crate) labels: Vec<Vec<(String, Part)>>,
}

/// Makes the programs of one side.
struct Maker<'a> {
    evaluator: Evaluator<'a>,
    side: usize,
    start: Scope,
    half: Half,
    rows: Vec<Row>,
}

impl<'a> Maker<'a> {
    fn new(rules: &'a Rules, side: usize) -> Parsed<Self> {
        let mut evaluator = Evaluator::new(rules);
        let start = evaluator.scope(side, None);
        let half = half(&mut evaluator, &start, false)?;
        let mut maker = Self { evaluator, side, start, half, rows: Vec::new() };
        for path in maker.half.paths.clone() {
            let row = maker.row(&path.scope, path.again, &path.faults)?;
            maker.rows.push(row);
        }
        Ok(maker)
    }

    fn status(&mut self, [is_over, result]: [Id; 2], flags: u64) -> Id {
        let terms = &mut self.evaluator.terms;
        let [flags, wrap] = [flags, 1 << 16].map(|it| terms.number(it as i64));
        let is_negative = terms.less(result, ZERO);
        let parts = [flags, result, terms.select(is_negative, wrap, ZERO)];
        let status = terms.sum(&parts);
        terms.select(is_over, status, ZERO)
    }

    fn next(scope: &Scope) -> Scope {
        Scope { side: 1 - scope.side, state: scope.state.handed_over(), locals: Vec::new() }
    }

    fn row(&mut self, scope: &Scope, again: Id, faults: &[Id]) -> Parsed<Row> {
        let (next, layout) = (Self::next(scope), &self.evaluator.rules.layout);
        let is_over = if again == FALSE { FALSE } else { self.evaluator.ending(scope)?[0] };
        let ending = self.evaluator.ending(&next)?;
        let (status, faults) =
            (self.status(ending, Status::OVER), self.evaluator.fault_bits(faults));
        let terms = &mut self.evaluator.terms;
        let (again, flag) = (terms.without(again, is_over), terms.number(Status::AGAIN as i64));
        let parts = [terms.select(again, flag, status), faults];
        Ok(Row {
            status: terms.sum(&parts),
            again,
            fields: [scope, &next].map(|it| it.state.fields(terms, layout)),
        })
    }

    fn words(&self, lowering: &mut Lowering, row: &Row) -> Vec<usize> {
        let (count, parts) = (
            self.evaluator.rules.layout.words(),
            [lowering.builder.input(0), lowering.word(row.status)],
        );
        let status = lowering.builder.make(Op::Or, &parts);
        let mut key = lowering.packed(&row.fields[1], 1 - self.side, count);
        if row.again != FALSE {
            let (again, same) =
                (lowering.word(row.again), lowering.packed(&row.fields[0], self.side, count));
            key.iter_mut().zip(same).for_each(|(word, same)| {
                *word = lowering.builder.make(Op::Select, &[again, same, *word])
            });
        }
        [vec![status], key].concat()
    }

    /// A program that writes a row at the end of each of some paths.
    fn program(
        &self,
        paths: &[&[Guard]],
        row: &dyn Fn(&mut Lowering, usize) -> Vec<usize>,
    ) -> Parsed<Program> {
        let mut builder = self.builder();
        for (at, guards) in paths.iter().enumerate() {
            Lowering::new(&self.evaluator.terms, &mut builder).follow(guards, &|lowering| {
                let words = row(lowering, at);
                lowering.builder.write(lowering.level, words);
            });
        }
        self.finish(builder)
    }

    fn builder(&self) -> Builder {
        Builder::new(1 + self.evaluator.rules.layout.words())
    }

    fn finish(&self, builder: Builder) -> Parsed<Program> {
        let place = self.evaluator.rules.moves[0].place.clone();
        let fault = || {
            InputError::new(
                place,
                "the rules are too long for this board",
                "use fewer picks and loops, or a smaller board",
            )
        };
        Some(builder)
            .filter(|it| it.size() <= MOST_WORDS)
            .and_then(Builder::finish)
            .ok_or_else(fault)
    }

    fn guards(&self) -> Vec<&[Guard]> {
        self.half.paths.iter().map(|it| &it.guards[..]).collect()
    }

    /// A program that gives each position a status.
    fn marking(&mut self, ending: [Id; 2], flags: u64) -> Parsed<Program> {
        let (status, words) = (self.status(ending, flags), self.evaluator.rules.layout.words());
        self.program(&[&[]], &|lowering, _| {
            let mut row = Vec::from_iter((0..=words).map(|at| lowering.builder.input(at)));
            let status = lowering.word(status);
            row[0] = lowering.builder.make(Op::Or, &[row[0], status]);
            row
        })
    }

    /// Finds the moves after which the opponent has lost, or only those that meet one test.
    fn wins(&mut self, has_again: bool, test: Option<&Expression>) -> Parsed<Program> {
        let (mut paths, mut faults) = (Vec::new(), Vec::new());
        for path in self.half.paths.iter().filter(|_| !has_again) {
            let (evaluator, next) = (&mut self.evaluator, &Self::next(&path.scope));
            let loses = match test {
                Some(test) => evaluator.truth(next, test)?,
                None => {
                    evaluator.ending(next).map(|[_, result]| evaluator.terms.less(result, ZERO))?
                }
            };
            if loses != FALSE {
                paths.push([&path.guards[..], &[Guard::Need(loses)]].concat());
                faults.push(self.evaluator.fault_bits(&path.faults));
            }
        }
        self.program(&Vec::from_iter(paths.iter().map(Vec::as_slice)), &|lowering, at| {
            let parts = [lowering.builder.input(0), lowering.word(faults[at])];
            vec![lowering.builder.make(Op::Or, &parts)]
        })
    }

    /// One for a part of the first `end`, if that is much shorter than the one for all wins.
    fn quick_wins(&mut self, has_again: bool, all: &Program) -> Parsed<Option<Program>> {
        let Some(Ending { test, verdict: Verdict::Loss }) = self.evaluator.rules.endings.first()
        else {
            return Ok(None);
        };
        let parts = if test.form == Form::Operator("or") {
            &test.parts[..]
        } else {
            std::slice::from_ref(test)
        };
        let programs =
            parts.iter().map(|it| self.wins(has_again, Some(it))).collect::<Parsed<Vec<_>>>()?;
        Ok(programs
            .into_iter()
            .filter(|it| 3 * it.length < 2 * all.length)
            .min_by_key(|it| it.length))
    }

    fn mobile(&self) -> Parsed<Program> {
        let mut builder = self.builder();
        let tests = self
            .guards()
            .into_iter()
            .map(|it| Lowering::new(&self.evaluator.terms, &mut builder).witness(it))
            .collect();
        let (test, tag) = (builder.join(Op::Or, tests), builder.input(0));
        let level = builder.enter(0, Entry::Keep(test)).0;
        builder.write(level, vec![tag]);
        self.finish(builder)
    }

    fn side(&mut self, has_again: bool) -> Parsed<Side> {
        let (pass, wins) =
            (self.row(&self.start.clone(), FALSE, &[])?, self.wins(has_again, None)?);
        Ok(Side {
            ending: self.marking(self.half.ending, Status::OVER)?,
            moves: self
                .program(&self.guards(), &|lowering, at| self.words(lowering, &self.rows[at]))?,
            quick_wins: self.quick_wins(has_again, &wins)?,
            wins,
            mobile: self.mobile()?,
            pass: self.program(&[&[]], &|lowering, _| self.words(lowering, &pass))?,
            stuck: self.marking([terms::TRUE, self.half.stuck], Status::OVER | Status::STUCK)?,
        })
    }

    fn part(&self, value: &Value) -> Part {
        const POINTS: [&str; 9] = ["sw", "w", "nw", "s", "", "n", "se", "e", "ne"];
        match (
            value,
            self.evaluator.vector(value).map(|it| self.evaluator.view(&self.start).vector(it)),
        ) {
            (Value::Set(_), _) => Part::Squares,
            (Value::Number(_), _) => Part::Number,
            (_, Some([x @ -1..=1, y @ -1..=1])) => {
                Part::Text(POINTS[(3 * x + y + 4) as usize].to_owned())
            }
            (_, Some([x, y])) => Part::Text(format!("({x};{y})")),
            _ => Part::Text(String::new()),
        }
    }

    fn naming(&self) -> Parsed<Naming> {
        let (paths, terms) = (&self.half.paths, &self.evaluator.terms);
        let ids = |at: usize| {
            paths[at].label.iter().filter_map(|it| {
                if let Value::Set(id) | Value::Number(id) = it.1 { Some(id) } else { None }
            })
        };
        let most = (0..paths.len()).map(|at| ids(at).count()).max().unwrap_or(0);
        let width = 2 + self.evaluator.rules.layout.words() + most * terms.cells.div_ceil(64);
        let program = self.program(&self.guards(), &|lowering, at| {
            let mut words = self.words(lowering, &self.rows[at]);
            words.push(lowering.builder.constant(at as u64));
            words.extend(ids(at).flat_map(|it| lowering.words(it)));
            words.resize(width, ZEROS);
            words
        })?;
        let labels = paths.iter().map(|it| {
            it.label.iter().map(|(text, value)| (text.clone(), self.part(value))).collect()
        });
        Ok(Naming { program, width, labels: labels.collect() })
    }
}

/// The programs of a game, and those that name its moves.
pub(crate) fn compile(rules: &Rules) -> Parsed<(Programs, [Naming; 2])> {
    let [mut first, mut second] = [Maker::new(rules, 0)?, Maker::new(rules, 1)?];
    let has_again = first.half.paths.iter().chain(&second.half.paths).any(|it| it.again != FALSE);
    let programs = Programs {
        words: rules.layout.words(),
        sides: [first.side(has_again)?, second.side(has_again)?],
        has_again,
        passes: rules.passes,
        has_score: rules.score.is_some(),
        fault: None.into(),
    };
    Ok((programs, [first.naming()?, second.naming()?]))
}

/// The key after each move, and whether that goes on or has a fault. It needs no machine, as
/// every term of a given position is a constant.
#[cfg(test)]
pub(crate) fn plain_moves(rules: &Rules, key: &[u64]) -> (Option<i64>, Vec<Vec<u64>>) {
    let mut evaluator = Evaluator::new(rules);
    let scope = evaluator.scope(key[0] as usize & 1, Some(key));
    let Half { paths, ending, .. } = half(&mut evaluator, &scope, true).unwrap();
    let child = |path: &Path| {
        assert!(path.guards.is_empty() && path.faults.iter().all(|&it| it == FALSE));
        let goes_on = path.again != FALSE && evaluator.ending(&path.scope).unwrap()[0] == FALSE;
        let (scope, terms) = (
            if goes_on { path.scope.clone() } else { Maker::next(&path.scope) },
            &mut evaluator.terms,
        );
        let mut child = vec![0; key.len()];
        child[0] = scope.side as u64;
        for (id, [first, bits]) in scope.state.fields(terms, &rules.layout) {
            let has = |at: &usize| {
                terms.as_number(id).map_or_else(
                    || terms.as_set(id).unwrap().contains(&(*at as u16)),
                    |it| it >> at & 1 == 1,
                )
            };
            (0..bits)
                .filter(has)
                .for_each(|at| child[(first + at) / 64] |= 1 << ((first + at) % 64));
        }
        child
    };
    let children = paths.iter().map(child).collect();
    ((ending[0] != FALSE).then(|| evaluator.terms.as_number(ending[1]).unwrap()), children)
}
