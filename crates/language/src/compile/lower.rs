//! Turns terms into operations on words. A set takes a word for each 64 squares.

use foregone_core::Arrange;
use foregone_machine::program::{Hop, Op, Shift};
use rustc_hash::FxHashMap;

use super::paths::Guard;
use super::terms::{Id, Kind, Term, Terms, Tuples};
use super::words::{Builder, Entry, Level, ONES, Word, ZEROS, hops};

/// A program whose words pass this is too large.
pub(super) const MOST_WORDS: usize = 400_000;

/// The lowering of one path, as far as it has come.
pub(super) struct Lowering<'a> {
    terms: &'a Terms,
    pub(super) builder: &'a mut Builder,
    pub(super) level: Level,
    known: FxHashMap<Id, Vec<Word>>,
    picks: Vec<Vec<Word>>,
}

fn link_hops(links: &Tuples) -> Vec<Hop> {
    hops(links.iter().map(|it| [it[0].into(), it[1].into()]))
}

/// The most steps that one way can take in a row.
fn longest(links: &Tuples, cells: usize) -> usize {
    let (mut front, mut steps) = (vec![true; cells], 0);
    while steps < cells {
        let mut next = vec![false; cells];
        links.iter().for_each(|it| next[usize::from(it[1])] |= front[usize::from(it[0])]);
        if !next.contains(&true) {
            break;
        }
        (front, steps) = (next, steps + 1);
    }
    steps
}

impl<'a> Lowering<'a> {
    pub(super) fn new(terms: &'a Terms, builder: &'a mut Builder) -> Self {
        Self { terms, builder, level: 0, known: FxHashMap::default(), picks: Vec::new() }
    }

    fn set_words(&self) -> usize {
        self.terms.cells.div_ceil(64)
    }

    /// So many bits of the key, from one on.
    fn unpacked(&mut self, first: usize, bits: usize) -> Vec<Word> {
        let key =
            Vec::from_iter((0..(first + bits).div_ceil(64)).map(|at| self.builder.input(1 + at)));
        self.builder.moved(&[(&key, hops((0..bits).map(|at| [first + at, at])))], bits.div_ceil(64))
    }

    /// The key of some fields, with a side to move.
    pub(super) fn packed(
        &mut self,
        fields: &[(Id, [usize; 2])],
        side: usize,
        words: usize,
    ) -> Vec<Word> {
        let sets = Vec::from_iter(fields.iter().map(|it| self.words(it.0)));
        let turn = [self.builder.constant(side as u64)];
        let places =
            fields.iter().map(|&(_, [first, bits])| hops((0..bits).map(|at| [at, first + at])));
        let moves = [(&turn[..], hops([[0, 0]]))]
            .into_iter()
            .chain(sets.iter().map(Vec::as_slice).zip(places));
        self.builder.moved(&Vec::from_iter(moves), words)
    }

    fn each(&mut self, op: Op, parts: &[&[Word]]) -> Vec<Word> {
        let count = parts.iter().map(|it| it.len()).max().unwrap_or(0);
        let joins = matches!(op, Op::And | Op::Or | Op::Xor | Op::Add);
        let word = |at: usize| {
            let words = Vec::from_iter(parts.iter().map(|it| it[at % it.len()]));
            if joins { self.builder.join(op, words) } else { self.builder.make(op, &words) }
        };
        (0..count).map(word).collect()
    }

    fn is_some(&mut self, words: Vec<Word>) -> Word {
        let all = self.builder.join(Op::Or, words);
        let is_none = self.builder.make(Op::Equal, &[all, ZEROS]);
        self.builder.not(is_none)
    }

    /// For each shape of line, the first squares of those that a set has whole, and the hops from there to all.
    fn whole_lines(&mut self, set: &[Word], lines: &Tuples) -> Vec<(Vec<Word>, Vec<Hop>)> {
        let mut shapes = Vec::from_iter(lines.iter().map(|it| {
            (Vec::from_iter(it.iter().map(|cell| usize::from(cell - it[0]))), usize::from(it[0]))
        }));
        shapes.arrange();
        let mut whole = |alike: &[(Vec<usize>, usize)]| {
            let firsts = || alike.iter().map(|it| it.1);
            let mut found = self
                .builder
                .moved(&[(&vec![ONES; set.len()], hops(firsts().map(|it| [it, it])))], set.len());
            for &offset in &alike[0].0 {
                let mut next = vec![ZEROS; set.len()];
                for Hop { words, shift, .. } in hops(firsts().map(|it| [it + offset, it])) {
                    let [from, to] = words.map(usize::from);
                    next[to] =
                        self.builder.make(Op::Step(shift), &[set[from], found[to], next[to]]);
                }
                found = next;
            }
            (
                found,
                hops(
                    alike[0].0.iter().flat_map(|offset| firsts().map(move |it| [it, it + offset])),
                ),
            )
        };
        shapes.chunk_by(|a, b| a.0 == b.0).map(&mut whole).collect()
    }

    fn ride(&mut self, set: &[Word], links: &Tuples, through: &[Word]) -> Vec<Word> {
        let (hops, steps) = (link_hops(links), longest(links, self.terms.cells));
        if let ([hop], [set], &[through]) = (&hops[..], set, through) {
            let lands = self.builder.constant(hop.lands);
            let through = self.builder.make(Op::And, &[through, lands]);
            return vec![self.builder.make(Op::Ride(hop.shift, steps as u8), &[*set, through])];
        }
        let first = self.builder.moved(&[(set, hops.clone())], set.len());
        let first = self.each(Op::And, &[&first, through]);
        self.builder.flood(&first, &hops, through)
    }

    /// Some words of which one is not 0 just if a set has a square.
    fn evidence(&mut self, set: Id) -> Vec<Word> {
        match self.terms.term(set) {
            Term { kind: Kind::Lines(lines), parts } => {
                let set = self.words(parts[0]);
                self.whole_lines(&set, lines).into_iter().flat_map(|it| it.0).collect()
            }
            _ => self.words(set),
        }
    }

    fn lower(&mut self, Term { kind, parts: ids }: &Term) -> Vec<Word> {
        let parts = Vec::from_iter(ids.iter().map(|it| self.known[it].clone()));
        let parts = Vec::from_iter(parts.iter().map(Vec::as_slice));
        let op = match (kind, &parts[..]) {
            (Kind::Number(number), _) => return vec![self.builder.constant(*number as u64)],
            (Kind::Set(squares), _) => {
                let all = vec![ONES; self.set_words()];
                return self
                    .builder
                    .moved(&[(&all, hops(squares.iter().map(|&it| [it.into(); 2])))], all.len());
            }
            (Kind::Plane(first), _) => return self.unpacked(*first, self.terms.cells),
            (Kind::Field(first, most), _) => {
                return self.unpacked(*first, most.ilog2() as usize + 1);
            }
            (Kind::Pick(number), _) => return self.picks[*number].clone(),
            (Kind::Any, _) => {
                let words = self.evidence(ids[0]);
                return vec![self.is_some(words)];
            }
            (Kind::Count, [set]) => {
                let counts = self.each(Op::Count, &[set]);
                return vec![self.builder.join(Op::Add, counts)];
            }
            (Kind::Digit(digit), [number]) => {
                let one = self.builder.constant(1);
                let bit =
                    self.builder.make(Op::Step(Shift(0, *digit as u8)), &[number[0], one, ZEROS]);
                return vec![self.builder.make(Op::Subtract, &[ZEROS, bit])];
            }
            (Kind::Step(links), [set]) => {
                return self.builder.moved(&[(set, link_hops(links))], set.len());
            }
            (Kind::Ride(links), [set, through]) => return self.ride(set, links, through),
            (Kind::Flood(links), [set, within]) => {
                return self.builder.flood(set, &link_hops(links), within);
            }
            (Kind::Joins(links), [within, a, b]) => {
                let start = self.each(Op::And, &[a, within]);
                let reached = self.builder.flood(&start, &link_hops(links), within);
                let met = self.each(Op::And, &[&reached, b]);
                return vec![self.is_some(met)];
            }
            (Kind::Lines(lines), [set]) => {
                let found = self.whole_lines(set, lines);
                return self.builder.moved(
                    &Vec::from_iter(found.iter().map(|it| (&it.0[..], it.1.clone()))),
                    set.len(),
                );
            }
            (Kind::Product, [[ONES], [other]] | [[other], [ONES]]) => {
                return vec![self.builder.make(Op::Subtract, &[ZEROS, *other])];
            }
            (Kind::And, _) => Op::And,
            (Kind::Or, _) => Op::Or,
            (Kind::Xor, _) => Op::Xor,
            (Kind::Without, _) => Op::Without,
            (Kind::Select, _) => Op::Select,
            (Kind::Sum, _) => Op::Add,
            (Kind::Product, _) => Op::Multiply,
            (Kind::Equal, _) => Op::Equal,
            _ => Op::Less,
        };
        self.each(op, &parts)
    }

    /// The words of a term. Terms may be thousands deep, so it does not recurse.
    pub(super) fn words(&mut self, id: Id) -> Vec<Word> {
        let mut waiting = vec![id];
        while let Some(&next) = waiting.last() {
            let (term, count) = (self.terms.term(next), waiting.len());
            waiting.extend(term.parts.iter().filter(|it| !self.known.contains_key(it)));
            if waiting.len() == count {
                waiting.pop();
                if !self.known.contains_key(&next) {
                    let is_large = self.builder.size() > MOST_WORDS;
                    let count = if self.terms.is_set(next) { self.set_words() } else { 1 };
                    let words = if is_large { vec![ZEROS; count] } else { self.lower(term) };
                    self.known.insert(next, words);
                }
            }
        }
        self.known[&id].clone()
    }

    pub(super) fn word(&mut self, id: Id) -> Word {
        self.words(id)[0]
    }

    /// Goes through some guards, and then finishes the path. A pick has a block for each word of its set.
    pub(super) fn follow(&mut self, guards: &[Guard], finish: &dyn Fn(&mut Lowering)) {
        let needs = Vec::from_iter(
            guards
                .iter()
                .map_while(|it| if let Guard::Need(test) = it { Some(*test) } else { None }),
        );
        let test = match needs[..] {
            [] => ONES,
            [test] if self.terms.term(test).kind == Kind::Any => {
                let words = self.evidence(self.terms.term(test).parts[0]);
                self.builder.join(Op::Or, words)
            }
            _ => {
                let tests = needs.iter().map(|&it| self.word(it)).collect();
                self.builder.join(Op::And, tests)
            }
        };
        if test != ONES {
            self.level = self.builder.enter(self.level, Entry::Keep(test)).0;
        }
        let [Guard::Pick(set), rest @ ..] = &guards[needs.len()..] else { return finish(self) };
        let (words, level, known, picks) =
            (self.words(*set), self.level, self.known.clone(), self.picks.clone());
        for (at, &word) in words.iter().enumerate().filter(|it| *it.1 != ZEROS) {
            let mut square = vec![ZEROS; words.len()];
            (self.level, square[at]) = self.builder.enter(level, Entry::Pick(word));
            (self.known, self.picks) = (known.clone(), [&picks[..], &[square]].concat());
            (self.builder.size() <= MOST_WORDS).then(|| self.follow(rest, finish));
        }
    }

    /// Whether a path goes through with the first square of each pick, which shows that there is a move.
    pub(super) fn witness(&mut self, guards: &[Guard]) -> Word {
        let mut tests = vec![ONES];
        for guard in guards {
            match *guard {
                Guard::Need(test) => tests.push(self.word(test)),
                Guard::Pick(set) => {
                    let (mut square, mut is_found) = (Vec::new(), ZEROS);
                    for word in self.words(set) {
                        let negative = self.builder.make(Op::Subtract, &[ZEROS, word]);
                        let lowest = self.builder.make(Op::And, &[word, negative]);
                        square.push(self.builder.make(Op::Without, &[lowest, is_found]));
                        let is_some = self.is_some(vec![word]);
                        is_found = self.builder.make(Op::Or, &[is_found, is_some]);
                    }
                    self.picks.push(square);
                    tests.push(is_found);
                }
            }
        }
        self.builder.join(Op::And, tests)
    }
}
