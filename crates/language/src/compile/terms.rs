//! Terms over sets of squares, numbers and truths. Each is stored once and in a normal form, so
//! two that are written alike but for their order have the same number.
//!
//! A truth is the number -1 or 0. In an `And`, or as what is taken away, it stands for every square or none.

use std::sync::Arc;

use foregone_core::Arrange;
use foregone_grid::Cell;
use rustc_hash::{FxHashMap, FxHashSet};

pub(crate) type Id = u32;
/// Squares in ascending order.
pub(crate) type Squares = Arc<[Cell]>;
/// Pairs of a square and one that it leads to, or else the sets that make a line. They are in order.
pub(crate) type Tuples = Arc<[Vec<Cell>]>;

pub(crate) const ZERO: Id = 0;
pub(crate) const FALSE: Id = ZERO;
pub(crate) const TRUE: Id = 1;
pub(crate) const NONE: Id = 2;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    Number(i64),
    Set(Squares),
    /// The set that starts at a bit of the key.
    Plane(usize),
    /// The number that does, and its greatest value.
    Field(usize, u32),
    /// The square of a path's pick with this number.
    Pick(usize),
    And,
    Or,
    Xor,
    Without,
    /// The second if the first holds, and otherwise the third.
    Select,
    Sum,
    Product,
    Equal,
    Less,
    /// Whether a set has a square.
    Any,
    Count,
    /// Whether a number has a binary digit.
    Digit(usize),
    Step(Tuples),
    Ride(Tuples),
    Flood(Tuples),
    /// Whether a flood within the first joins the other two, by links that lead both ways.
    Joins(Tuples),
    Lines(Tuples),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Term {
    pub(crate) kind: Kind,
    pub(crate) parts: Vec<Id>,
}

pub(crate) struct Terms {
    terms: Vec<Term>,
    ids: FxHashMap<Term, Id>,
    /// Whether each is a set, and the least and the most that it can be or can count.
    facts: Vec<(bool, [i64; 2])>,
    tuples: FxHashSet<Tuples>,
    pub(crate) cells: usize,
    /// About the words that it holds, with the work of making them.
    pub(crate) size: usize,
}

fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.arrange();
    items.dedup();
    items
}

fn stepped(squares: &[Cell], links: &Tuples) -> Vec<Cell> {
    sorted(
        links.iter().filter(|it| squares.binary_search(&it[0]).is_ok()).map(|it| it[1]).collect(),
    )
}

fn among(squares: &[Cell], others: &[Cell], is_in: bool) -> Vec<Cell> {
    squares.iter().copied().filter(|it| others.binary_search(it).is_ok() == is_in).collect()
}

impl Term {
    /// Orders the parts whose order means nothing.
    fn normalise(&mut self) {
        match self.kind {
            Kind::And | Kind::Or | Kind::Xor | Kind::Sum | Kind::Product | Kind::Equal => {
                self.parts.arrange()
            }
            Kind::Joins(_) => self.parts[1..].arrange(),
            _ => {}
        }
    }
}

impl Terms {
    pub(crate) fn new(cells: usize) -> Self {
        let (terms, ids, facts, tuples) = Default::default();
        let mut terms = Self { terms, ids, facts, tuples, cells, size: 0 };
        assert_eq!([terms.number(0), terms.number(-1), terms.set(Vec::new())], [ZERO, TRUE, NONE]);
        terms
    }

    pub(crate) fn term(&self, id: Id) -> &Term {
        &self.terms[id as usize]
    }

    pub(crate) fn is_set(&self, id: Id) -> bool {
        self.facts[id as usize].0
    }

    pub(crate) fn range(&self, id: Id) -> [i64; 2] {
        self.facts[id as usize].1
    }

    pub(crate) fn as_number(&self, id: Id) -> Option<i64> {
        if let Kind::Number(number) = self.term(id).kind { Some(number) } else { None }
    }

    pub(crate) fn as_set(&self, id: Id) -> Option<Squares> {
        if let Kind::Set(squares) = &self.term(id).kind { Some(squares.clone()) } else { None }
    }

    fn facts_of(&self, Term { kind, parts }: &Term) -> (bool, [i64; 2]) {
        let (cells, ranges) = (self.cells as i64, || parts.iter().map(|&it| self.range(it)));
        let counts = || parts.iter().filter(|&&it| self.is_set(it)).map(|&it| self.range(it)[1]);
        let most = match kind {
            Kind::Number(number) => return (false, [*number; 2]),
            Kind::Field(_, most) => return (false, [0, (*most).into()]),
            Kind::Count => return (false, self.range(parts[0])),
            Kind::Sum => {
                return (
                    false,
                    ranges().fold([0; 2], |a, b| [0, 1].map(|at| a[at].saturating_add(b[at]))),
                );
            }
            Kind::Product => {
                let corners = || {
                    (0..4).map(|at| {
                        self.range(parts[0])[at / 2].saturating_mul(self.range(parts[1])[at % 2])
                    })
                };
                return (false, [corners().min(), corners().max()].map(Option::unwrap_or_default));
            }
            Kind::Select => {
                let [a, b] = [1, 2].map(|at| self.range(parts[at]));
                return (self.is_set(parts[1]), [a[0].min(b[0]), a[1].max(b[1])]);
            }
            Kind::Equal | Kind::Less | Kind::Any | Kind::Digit(_) | Kind::Joins(_) => None,
            Kind::And => counts().min(),
            Kind::Or | Kind::Xor => counts().reduce(|a, b| a + b),
            Kind::Without | Kind::Lines(_) => counts().next(),
            Kind::Set(squares) => Some(squares.len() as i64),
            Kind::Pick(_) => Some(1),
            Kind::Step(links) => {
                let most = links.chunk_by(|a, b| a[0] == b[0]).map(<[_]>::len).max().unwrap_or(0);
                Some(self.range(parts[0])[1] * most as i64)
            }
            Kind::Plane(_) | Kind::Ride(_) | Kind::Flood(_) => Some(cells),
        };
        most.map_or((false, [-1, 0]), |most| (true, [0, most.min(cells)]))
    }

    /// Stores a term as it is.
    pub(crate) fn add(&mut self, kind: Kind, parts: &[Id]) -> Id {
        let mut term = Term { kind, parts: parts.to_vec() };
        term.normalise();
        self.size += 1 + parts.len();
        self.ids.get(&term).copied().unwrap_or_else(|| {
            self.facts.push(self.facts_of(&term));
            self.ids.insert(term.clone(), self.terms.len() as Id);
            self.terms.push(term);
            self.terms.len() as Id - 1
        })
    }

    pub(crate) fn number(&mut self, number: i64) -> Id {
        self.add(Kind::Number(number), &[])
    }

    pub(crate) fn set(&mut self, squares: Vec<Cell>) -> Id {
        self.size += squares.len() / 8;
        self.add(Kind::Set(sorted(squares).into()), &[])
    }

    pub(crate) fn tuples(&mut self, tuples: Vec<Vec<Cell>>) -> Tuples {
        self.size += tuples.len() / 4;
        let tuples = Tuples::from(sorted(tuples));
        self.tuples.insert(tuples.clone());
        self.tuples.get(&tuples).cloned().unwrap_or(tuples)
    }

    /// The parts of some terms, where those of one kind are opened up.
    fn flattened(&self, kind: &Kind, ids: &[Id]) -> Vec<Id> {
        let parts = |&id: &Id| {
            if self.term(id).kind == *kind { self.term(id).parts.clone() } else { vec![id] }
        };
        ids.iter().flat_map(parts).collect()
    }

    /// An `And` or an `Or`, with its constant sets made one.
    fn joined(&mut self, kind: Kind, ids: &[Id]) -> Id {
        let (is_set, is_and) = (ids.iter().any(|&it| self.is_set(it)), kind == Kind::And);
        let (mut parts, mut constant) = (sorted(self.flattened(&kind, ids)), None::<Vec<Cell>>);
        parts.retain(|&id| {
            let Some(new) = self.as_set(id) else { return id != if is_and { TRUE } else { FALSE } };
            let join = |old: Vec<Cell>| {
                if is_and { among(&old, &new, true) } else { [&old, &new[..]].concat() }
            };
            constant = Some(constant.take().map_or_else(|| new.to_vec(), join));
            false
        });
        let has_set = parts.iter().any(|&it| self.is_set(it));
        match constant {
            _ if is_and && parts.contains(&FALSE) => return if is_set { NONE } else { FALSE },
            _ if !is_and && parts.contains(&TRUE) => return TRUE,
            Some(squares) if squares.is_empty() && is_and => return NONE,
            Some(squares) if has_set && squares.len() == if is_and { self.cells } else { 0 } => {}
            squares => parts.extend(squares.map(|it| self.set(it))),
        }
        match parts[..] {
            [] => {
                if is_and {
                    TRUE
                } else {
                    FALSE
                }
            }
            [only] => only,
            _ => self.add(kind, &parts),
        }
    }

    pub(crate) fn and(&mut self, ids: &[Id]) -> Id {
        self.joined(Kind::And, ids)
    }

    pub(crate) fn or(&mut self, ids: &[Id]) -> Id {
        self.joined(Kind::Or, ids)
    }

    pub(crate) fn xor(&mut self, a: Id, b: Id) -> Id {
        match (a, b, self.as_set(a).zip(self.as_set(b))) {
            (NONE, other, _) | (other, NONE, _) => other,
            (.., Some((a, b))) => self.set([among(&a, &b, false), among(&b, &a, false)].concat()),
            _ => self.add(Kind::Xor, &[a, b]),
        }
    }

    pub(crate) fn without(&mut self, a: Id, b: Id) -> Id {
        let Term { kind, parts } = self.term(a).clone();
        match (self.as_set(a), self.as_set(b)) {
            _ if [NONE, FALSE].contains(&b) || [NONE, FALSE].contains(&a) => a,
            _ if a == b || b == TRUE => {
                if self.is_set(a) {
                    NONE
                } else {
                    FALSE
                }
            }
            (Some(a), Some(b)) => self.set(among(&a, &b, false)),
            _ if a == TRUE
                && self.term(b).kind == Kind::Without
                && self.term(b).parts[0] == TRUE =>
            {
                self.term(b).parts[1]
            }
            _ if kind == Kind::Without && self.is_set(parts[1]) == self.is_set(b) => {
                let both = self.or(&[parts[1], b]);
                self.add(Kind::Without, &[parts[0], both])
            }
            _ => self.add(Kind::Without, &[a, b]),
        }
    }

    pub(crate) fn not(&mut self, a: Id) -> Id {
        self.without(TRUE, a)
    }

    pub(crate) fn select(&mut self, test: Id, a: Id, b: Id) -> Id {
        match test {
            FALSE => b,
            _ if test == TRUE || a == b => a,
            _ => self.add(Kind::Select, &[test, a, b]),
        }
    }

    pub(crate) fn sum(&mut self, ids: &[Id]) -> Id {
        let (mut parts, mut constant) = (self.flattened(&Kind::Sum, ids), 0_i64);
        parts.retain(|&id| {
            self.as_number(id).map(|it| constant = constant.saturating_add(it)).is_none()
        });
        parts.extend((constant != 0 || parts.is_empty()).then(|| self.number(constant)));
        if let [only] = parts[..] { only } else { self.add(Kind::Sum, &parts) }
    }

    pub(crate) fn product(&mut self, a: Id, b: Id) -> Id {
        match (self.as_number(a), self.as_number(b)) {
            (Some(a), Some(b)) => self.number(a.saturating_mul(b)),
            (Some(1), _) => b,
            (_, Some(1)) => a,
            _ => self.add(Kind::Product, &[a, b]),
        }
    }

    pub(crate) fn negative(&mut self, a: Id) -> Id {
        self.product(a, TRUE)
    }

    pub(crate) fn less(&mut self, a: Id, b: Id) -> Id {
        match [a, b].map(|it| self.range(it)) {
            [a, b] if a[1] < b[0] => TRUE,
            [a, b] if a[0] >= b[1] => FALSE,
            _ => self.add(Kind::Less, &[a, b]),
        }
    }

    pub(crate) fn equal(&mut self, a: Id, b: Id) -> Id {
        match [a, b].map(|it| self.range(it)) {
            _ if a == b => TRUE,
            _ if self.is_set(a) => {
                let differences = self.xor(a, b);
                let differs = self.any(differences);
                self.not(differs)
            }
            [a, b] if a[1] < b[0] || b[1] < a[0] => FALSE,
            _ => self.add(Kind::Equal, &[a, b]),
        }
    }

    pub(crate) fn any(&mut self, a: Id) -> Id {
        match &self.term(a).kind {
            Kind::Set(squares) if squares.is_empty() => FALSE,
            Kind::Set(_) | Kind::Pick(_) => TRUE,
            _ => self.add(Kind::Any, &[a]),
        }
    }

    pub(crate) fn count(&mut self, a: Id) -> Id {
        match self.as_set(a) {
            Some(squares) => self.number(squares.len() as i64),
            None => self.add(Kind::Count, &[a]),
        }
    }

    pub(crate) fn digit(&mut self, a: Id, digit: usize) -> Id {
        match self.as_number(a) {
            Some(number) => (number >> digit & 1) as Id,
            None => self.add(Kind::Digit(digit), &[a]),
        }
    }

    pub(crate) fn step(&mut self, a: Id, links: &Tuples) -> Id {
        self.size += links.len() / 16;
        match self.as_set(a) {
            Some(squares) => self.set(stepped(&squares, links)),
            None if links.is_empty() => NONE,
            None => self.add(Kind::Step(links.clone()), &[a]),
        }
    }

    pub(crate) fn flood(&mut self, a: Id, links: &Tuples, within: Id) -> Id {
        let Some((start, within)) = self.as_set(a).zip(self.as_set(within)) else {
            return if a == NONE {
                NONE
            } else {
                self.add(Kind::Flood(links.clone()), &[a, within])
            };
        };
        let (mut all, mut front) = (start.to_vec(), start.to_vec());
        while !front.is_empty() {
            self.size += links.len() / 16;
            front = among(&among(&stepped(&front, links), &within, true), &all, false);
            all = sorted([all, front.clone()].concat());
        }
        self.set(all)
    }

    pub(crate) fn ride(&mut self, a: Id, links: &Tuples, through: Id) -> Id {
        if a != NONE && !links.is_empty() && self.as_set(a).and(self.as_set(through)).is_none() {
            return self.add(Kind::Ride(links.clone()), &[a, through]);
        }
        let next = self.step(a, links);
        let next = self.and(&[next, through]);
        self.flood(next, links, through)
    }

    pub(crate) fn joins(&mut self, within: Id, links: &Tuples, [a, b]: [Id; 2]) -> Id {
        let goes_both_ways =
            links.iter().all(|it| links.binary_search(&vec![it[1], it[0]]).is_ok());
        if goes_both_ways && self.as_set(within).is_none() {
            return self.add(Kind::Joins(links.clone()), &[within, a, b]);
        }
        let start = self.and(&[a, within]);
        let reached = self.flood(start, links, within);
        let met = self.and(&[reached, b]);
        self.any(met)
    }

    pub(crate) fn lines(&mut self, a: Id, lines: &Tuples) -> Id {
        match self.as_set(a) {
            Some(squares) => self.set(
                lines
                    .iter()
                    .filter(|it| among(it, &squares, false).is_empty())
                    .flatten()
                    .copied()
                    .collect(),
            ),
            None => self.add(Kind::Lines(lines.clone()), &[a]),
        }
    }

    /// Some squares outside which a set has none, as far as is plain within a few terms.
    pub(crate) fn hull(&self, id: Id, depth: u32) -> Vec<Cell> {
        let Term { kind, parts } = self.term(id);
        let hulls =
            || parts.iter().filter(|&&it| self.is_set(it)).map(|&it| self.hull(it, depth - 1));
        match kind {
            Kind::Set(squares) => Some(squares.to_vec()),
            _ if depth == 0 => None,
            Kind::And => hulls().reduce(|a, b| among(&a, &b, true)),
            Kind::Or => Some(sorted(hulls().flatten().collect())),
            Kind::Without => hulls().next(),
            _ => None,
        }
        .unwrap_or_else(|| (0..self.cells as Cell).collect())
    }

    /// For each term, the one that says the same of relabelled squares, if that is stored.
    pub(crate) fn images(&self, map: &[Cell]) -> Vec<Option<Id>> {
        let mapped = |cells: &[Cell]| Vec::from_iter(cells.iter().map(|&it| map[usize::from(it)]));
        let (mut images, mut known) = (Vec::<Option<Id>>::new(), FxHashMap::default());
        for Term { kind, parts } in &self.terms {
            let mut image = |tuples: &Tuples| {
                let is_lines = matches!(kind, Kind::Lines(_));
                let each =
                    tuples.iter().map(|it| if is_lines { sorted(mapped(it)) } else { mapped(it) });
                let new = || Tuples::from(sorted(each.collect()));
                known.entry((tuples.as_ptr(), is_lines)).or_insert_with(new).clone()
            };
            let parts = parts.iter().map(|&it| images[it as usize]).collect::<Option<_>>();
            images.push(parts.and_then(|parts| {
                let kind = match kind {
                    Kind::Set(squares) => Kind::Set(sorted(mapped(squares)).into()),
                    Kind::Step(links) => Kind::Step(image(links)),
                    Kind::Ride(links) => Kind::Ride(image(links)),
                    Kind::Flood(links) => Kind::Flood(image(links)),
                    Kind::Joins(links) => Kind::Joins(image(links)),
                    Kind::Lines(lines) => Kind::Lines(image(lines)),
                    other => other.clone(),
                };
                let mut term = Term { kind, parts };
                term.normalise();
                self.ids.get(&term).copied()
            }));
        }
        images
    }
}
