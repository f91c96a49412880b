//! Builds a program from operations on words. Each is made once, and in the outermost block that
//! has all its operands.

use foregone_core::Arrange;
use foregone_machine::program::{
    Block, Exit, Flood, Hop, Instruction, Op, Operand, Program, Shift,
};
use rustc_hash::FxHashMap;

pub(super) type Word = usize;
pub(super) type Level = usize;

pub(super) const ZEROS: Word = 0;
pub(super) const ONES: Word = 1;
/// A program may need no more columns, which take 1 kB each for each thread.
const MOST_COLUMNS: usize = 20_000;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Source {
    Constant(u64),
    Input(usize),
    Picked(Level),
    Made(Op, Vec<Word>),
}

/// How a block is entered from the one above.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Entry {
    Pick(Word),
    Keep(Word),
}

#[derive(Default)]
struct Stage {
    parent: Level,
    depth: usize,
    below: Vec<(Entry, Level)>,
    writes: Vec<Vec<Word>>,
    /// The words of blocks above that it needs, and its own.
    gathered: Vec<Word>,
    own: Vec<Word>,
}

pub(super) struct Builder {
    words: Vec<(Source, Level)>,
    known: FxHashMap<Source, Word>,
    stages: Vec<Stage>,
    /// The hops of each flood, and the word that it gives.
    floods: Vec<(Vec<Hop>, u8)>,
    inputs: usize,
}

/// The fewest hops that take each of some bits to another.
pub(super) fn hops(links: impl IntoIterator<Item = [usize; 2]>) -> Vec<Hop> {
    let mut hops = Vec::<Hop>::new();
    for [from, to] in links {
        let (words, [from, to]) =
            ([from, to].map(|it| (it / 64) as u8), [from, to].map(|it| (it % 64) as u8));
        let shift = Shift(to.saturating_sub(from), from.saturating_sub(to));
        match hops.iter_mut().rfind(|it| (it.words, it.shift) == (words, shift)) {
            Some(hop) => hop.lands |= 1 << to,
            None => hops.push(Hop { words, shift, lands: 1 << to }),
        }
    }
    hops
}

impl Builder {
    pub(super) fn new(inputs: usize) -> Self {
        let mut builder = Self {
            words: Vec::new(),
            known: FxHashMap::default(),
            stages: vec![Stage::default()],
            floods: Vec::new(),
            inputs,
        };
        assert_eq!([builder.constant(0), builder.constant(u64::MAX)], [ZEROS, ONES]);
        builder
    }

    pub(super) fn size(&self) -> usize {
        self.words.len() + self.stages.len()
    }

    fn add(&mut self, source: Source, level: Level) -> Word {
        let count = self.words.len();
        let word = *self.known.entry(source.clone()).or_insert(count);
        self.words.extend((word == count).then_some((source, level)));
        word
    }

    pub(super) fn constant(&mut self, value: u64) -> Word {
        self.add(Source::Constant(value), 0)
    }

    pub(super) fn input(&mut self, at: usize) -> Word {
        self.add(Source::Input(at), 0)
    }

    fn value(&self, word: Word) -> Option<u64> {
        if let Source::Constant(value) = self.words[word].0 { Some(value) } else { None }
    }

    fn depth(&self, word: Word) -> usize {
        self.stages[self.words[word].1].depth
    }

    /// What a word is the complement of.
    fn negated(&self, word: Word) -> Option<Word> {
        match &self.words[word].0 {
            Source::Made(Op::Without, parts) if parts[0] == ONES => Some(parts[1]),
            _ => None,
        }
    }

    pub(super) fn make(&mut self, op: Op, parts: &[Word]) -> Word {
        let mut parts = parts.to_vec();
        matches!(op, Op::And | Op::Or | Op::Xor | Op::Add | Op::Multiply | Op::Equal)
            .then(|| parts.arrange());
        let negated = |at: usize| self.negated(parts[at]);
        match (
            op,
            &parts[..],
            Vec::from_iter(parts.iter().map_while(|&it| self.value(it))).as_slice(),
        ) {
            (Op::And | Op::Multiply | Op::Without | Op::Count | Op::Ride(..), [ZEROS, ..], _)
            | (Op::Without, [_, ONES], _) => ZEROS,
            (Op::Or | Op::Xor | Op::Add, &[ZEROS, other], _) | (Op::And, &[ONES, other], _) => {
                other
            }
            (Op::Without | Op::Subtract, &[other, ZEROS], _)
            | (Op::Step(_), &[ZEROS, _, other] | &[_, ZEROS, other], _) => other,
            (Op::Select, &[ONES, other, _] | &[ZEROS, _, other], _) => other,
            (Op::Select, &[_, a, b], _) | (Op::And | Op::Or, &[a, b], _) if a == b => a,
            (Op::Select, &[test, a, ZEROS], _) => self.make(Op::And, &[test, a]),
            (Op::Select, &[test, ZEROS, b], _) => self.make(Op::Without, &[b, test]),
            (Op::Select, &[_, a, b], _) if let Some(test) = negated(0) => {
                self.make(op, &[test, b, a])
            }
            (Op::And, _, &[a, b]) => self.constant(a & b),
            (Op::Or, _, &[a, b]) => self.constant(a | b),
            (Op::And, &[a, _], _) if let Some(b) = negated(1) => self.make(Op::Without, &[a, b]),
            (Op::And, &[_, b], _) if let Some(a) = negated(0) => self.make(Op::Without, &[b, a]),
            (Op::Without, &[a, _], _) if let Some(b) = negated(1) => self.make(Op::And, &[a, b]),
            (Op::Step(Shift(left, right)), &[.., other], &[a, mask, ..]) => {
                let landed = self.constant(a << left >> right & mask);
                self.make(Op::Or, &[landed, other])
            }
            _ => {
                let level = parts
                    .iter()
                    .max_by_key(|&&it| self.depth(it))
                    .map_or(0, |&it| self.words[it].1);
                self.add(Source::Made(op, parts), level)
            }
        }
    }

    pub(super) fn not(&mut self, word: Word) -> Word {
        self.make(Op::Without, &[ONES, word])
    }

    /// Joins words by an operator, the outermost first, so that the least is left for inner blocks.
    pub(super) fn join(&mut self, op: Op, mut words: Vec<Word>) -> Word {
        words.arrange_by(|&it| {
            (self.depth(it), self.value(it).is_none(), self.negated(it).is_some())
        });
        words.into_iter().reduce(|all, word| self.make(op, &[all, word])).unwrap_or(ZEROS)
    }

    /// So many words, made of the bits that hops take from some sets.
    pub(super) fn moved(&mut self, moves: &[(&[Word], Vec<Hop>)], count: usize) -> Vec<Word> {
        let each = moves
            .iter()
            .flat_map(|(set, hops)| hops.iter().map(|hop| (set[usize::from(hop.words[0])], hop)));
        let (mut each, mut words) = (Vec::from_iter(each), vec![ZEROS; count]);
        each.arrange_by(|it| self.depth(it.0));
        for (word, hop) in each {
            let (lands, to) = (self.constant(hop.lands), usize::from(hop.words[1]));
            words[to] = self.make(Op::Step(hop.shift), &[word, lands, words[to]]);
        }
        words
    }

    /// A flood of a set within another.
    pub(super) fn flood(&mut self, set: &[Word], hops: &[Hop], within: &[Word]) -> Vec<Word> {
        let parts = Vec::from_iter(set.iter().zip(within).flat_map(|(&a, &b)| [a, b]));
        let word = |word: usize| {
            let flood = (hops.to_vec(), word as u8);
            let number =
                self.floods.iter().position(|it| *it == flood).unwrap_or(self.floods.len());
            self.floods.extend((number == self.floods.len()).then_some(flood));
            self.make(Op::Flood(number as u16), &parts)
        };
        (0..set.len()).map(word).collect()
    }

    /// The block that is entered in some way from another, and its word if that is a pick.
    pub(super) fn enter(&mut self, parent: Level, entry: Entry) -> (Level, Word) {
        let found = self.stages[parent].below.iter().find(|it| it.0 == entry).map(|it| it.1);
        let level = found.unwrap_or_else(|| {
            let (level, depth) = (self.stages.len(), self.stages[parent].depth + 1);
            self.stages[parent].below.push((entry, level));
            self.stages.push(Stage { parent, depth, ..Stage::default() });
            level
        });
        (level, self.add(Source::Picked(level), level))
    }

    pub(super) fn write(&mut self, level: Level, words: Vec<Word>) {
        self.stages[level].writes.push(words);
    }

    /// Notes that a block reads a word, which each block on the way down must then gather.
    fn want(&mut self, word: Word, mut level: Level, is_live: &mut [bool]) {
        is_live[word] = true;
        while self.value(word).is_none()
            && level != self.words[word].1
            && !self.stages[level].gathered.contains(&word)
        {
            self.stages[level].gathered.push(word);
            level = self.stages[level].parent;
        }
    }

    /// The words that a block's exits read.
    fn kept(&self, level: Level) -> Vec<Word> {
        let stage = &self.stages[level];
        let entries = stage.below.iter().map(|&(Entry::Pick(word) | Entry::Keep(word), _)| word);
        entries.chain(stage.writes.iter().flatten().copied()).collect()
    }

    /// The program, unless it is too large.
    pub(super) fn finish(mut self) -> Option<Program> {
        let mut is_live = vec![false; self.words.len()];
        for level in 0..self.stages.len() {
            self.kept(level).into_iter().for_each(|it| self.want(it, level, &mut is_live));
        }
        let (mut program, mut columns) =
            (Program { inputs: self.inputs, ..Program::default() }, FxHashMap::default());
        for word in (0..self.words.len()).rev() {
            match self.words[word].clone() {
                _ if !is_live[word] => {}
                (Source::Made(_, parts), level) => {
                    parts.into_iter().for_each(|it| self.want(it, level, &mut is_live));
                    self.stages[level].own.push(word);
                }
                (Source::Constant(value), _) => {
                    columns.insert(word, self.inputs + program.constants.len());
                    program.constants.push(value);
                }
                (Source::Input(at), _) => drop(columns.insert(word, at)),
                (Source::Picked(_), _) => {}
            }
        }
        let first = self.inputs + program.constants.len();
        program.top = self.block(0, &columns, first, &mut program);
        (program.columns.max(program.floods.len()) <= MOST_COLUMNS).then_some(program)
    }

    /// The instructions of a block, whose own columns start at `next`. `above` has those of the block above.
    fn block(
        &self,
        level: Level,
        above: &FxHashMap<Word, usize>,
        mut next: usize,
        program: &mut Program,
    ) -> Block {
        let (stage, mut block, mut columns) =
            (&self.stages[level], Block::default(), above.clone());
        let operand = |columns: &FxHashMap<Word, usize>, word: Word| Operand {
            column: columns[&word] as u16,
            stride: if self.value(word).is_some() { 0 } else { u8::MAX },
        };
        block.places = next as u16;
        columns.extend(self.known.get(&Source::Picked(level)).map(|&it| (it, next + 1)));
        next += 2;
        for &word in &stage.gathered {
            block.gathered.push(above[&word] as u16);
            columns.insert(word, next);
            next += 1;
        }
        let mut last_use = FxHashMap::default();
        let parts = |word: Word| {
            if let Source::Made(op, parts) = &self.words[word].0 {
                Some((word, *op, parts))
            } else {
                None
            }
        };
        let made = || stage.own.iter().rev().filter_map(|&it| parts(it));
        made().for_each(|(word, _, parts)| last_use.extend(parts.iter().map(|&it| (it, word))));
        let below = stage.below.iter().flat_map(|it| self.stages[it.1].gathered.iter().copied());
        last_use.extend(below.chain(self.kept(level)).map(|it| (it, Word::MAX)));
        let mut free = Vec::new();
        for (word, mut op, parts) in made() {
            let operands = Vec::from_iter(parts.iter().map(|&it| operand(&columns, it)));
            if let Op::Flood(number) = op {
                let (hops, word) = self.floods[usize::from(number)].clone();
                op = Op::Flood(program.floods.len() as u16);
                program.floods.push(Flood { words: operands.as_chunks().0.to_vec(), hops, word });
            }
            for part in parts.iter().filter(|&&it| self.value(it).is_none()) {
                let is_spent = last_use.get(part) == Some(&word) && !free.contains(&columns[part]);
                free.extend(is_spent.then(|| columns[part]));
            }
            let to = free.pop().unwrap_or(next);
            next += usize::from(to == next);
            columns.insert(word, to);
            block.instructions.push(Instruction {
                op,
                to: to as u16,
                from: [0, 1, 2].map(|at| operands[at % operands.len()]),
            });
        }
        (program.columns, program.length) = (
            program.columns.max(next),
            program.length + block.gathered.len() + block.instructions.len(),
        );
        block.exits.extend(
            stage
                .writes
                .iter()
                .map(|words| Exit::Write(words.iter().map(|&it| operand(&columns, it)).collect())),
        );
        for &(entry, below) in &stage.below {
            let inner = self.block(below, &columns, next, program);
            block.exits.push(match entry {
                Entry::Pick(set) => Exit::Pick { set: operand(&columns, set), block: inner },
                Entry::Keep(test) => Exit::Keep { test: operand(&columns, test), block: inner },
            });
        }
        block
    }
}
