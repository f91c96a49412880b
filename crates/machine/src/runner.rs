//! Runs a program. The cost of choosing an instruction is shared by a whole column.

use std::array::from_fn;
use std::cell::Cell;

use foregone_core::simd::accelerated;

use crate::program::{Block, Exit, Flood, MOST_SET_WORDS, Op, Operand, Program, Shift};

const LANES: usize = 128;
/// Unless there are few lanes, an instruction takes so many vectors in each turn of its loop.
const WIDE: usize = 4;

type Vector = [u64; 4];

/// The first lane of a turn, and the number of a vector in it.
type Place = (usize, usize);

/// The spare lanes take the ends of writes, and keep columns from sharing a set of the cache.
#[derive(Clone)]
#[repr(align(64))]
struct Column([Cell<u64>; LANES + 8]);

/// The columns of one program. They are made when it first runs.
#[derive(Default)]
pub struct Runner(Vec<Column>);

#[derive(Clone, Copy)]
struct Reader<'a>(&'a Column, usize);

impl Reader<'_> {
    #[inline(always)]
    fn vector<const N: usize>(self, (first, part): Place) -> Vector {
        let first = (first & self.1 & (LANES - 4 * N)) + 4 * part;
        from_fn(|lane| self.0.0[first + lane].get())
    }

    #[inline(always)]
    fn lane(self, at: usize) -> u64 {
        self.0.0[at & self.1 & (LANES - 1)].get()
    }
}

impl Column {
    #[inline(always)]
    fn put<const N: usize>(&self, (first, part): Place, vector: Vector) {
        let first = (first & (LANES - 4 * N)) + 4 * part;
        (0..4).for_each(|lane| self.0[first + lane].set(vector[lane]));
    }
}

#[inline(always)]
fn shifted(word: u64, Shift(left, right): Shift) -> u64 {
    word << (left & 63) >> (right & 63)
}

#[inline(always)]
fn truth(holds: bool) -> u64 {
    u64::from(holds).wrapping_neg()
}

/// Runs a body for each vector of some lanes, `N` to a turn of the loop.
macro_rules! for_vectors {
    ($at:ident, $count:expr, $lanes:expr, $body:block) => {
        for turn in 0..$lanes.div_ceil(4 * $count) {
            for part in 0..$count {
                let $at = (4 * $count * turn, part);
                $body
            }
        }
    };
}

/// A run in progress.
struct Run<'a> {
    program: &'a Program,
    columns: &'a [Column],
    output: &'a mut Vec<u64>,
    most_words: usize,
}

impl Runner {
    /// Appends the rows that a program makes of some. It stops soon after there are `most_words`.
    pub fn run(
        &mut self,
        program: &Program,
        rows: &[u64],
        output: &mut Vec<u64>,
        most_words: usize,
    ) {
        if self.0.is_empty() {
            self.0 = vec![Column(from_fn(|_| Cell::new(0))); program.columns + 1];
            for (column, &constant) in self.0[program.inputs..].iter().zip(&program.constants) {
                column.0[..4 * WIDE].iter().for_each(|it| it.set(constant));
            }
        }
        let mut run = Run { program, columns: &self.0, output, most_words };
        for rows in rows.chunks(LANES * program.inputs) {
            let mut lanes = 0;
            for (word, column) in self.0[..program.inputs].iter().enumerate() {
                lanes = 0;
                while let Some((&value, cell)) =
                    rows.get(lanes * program.inputs + word).zip(column.0.get(lanes))
                {
                    cell.set(value);
                    lanes += 1;
                }
            }
            run.enter(&program.top, lanes);
        }
    }
}

impl<'a> Run<'a> {
    #[inline(always)]
    fn reader(&self, operand: Operand) -> Reader<'a> {
        Reader(&self.columns[usize::from(operand.column)], operand.stride.into())
    }

    #[inline(never)]
    fn enter(&mut self, block: &Block, lanes: usize) {
        if lanes > 0 && self.output.len() <= self.most_words {
            accelerated(
                #[inline(always)]
                || {
                    self.gather(block, lanes);
                    match lanes {
                        ..=4 => self.compute::<1>(block, 4),
                        _ => self.compute::<WIDE>(block, lanes),
                    }
                    self.leave(block, lanes);
                },
            );
        }
    }

    #[inline(always)]
    fn gather(&self, block: &Block, lanes: usize) {
        let Some([places, _, copies @ ..]) = self.columns.get(usize::from(block.places)..) else {
            return;
        };
        for at in (0..lanes.div_ceil(4)).map(|turn| (4 * turn, 0)) {
            let places = Reader(places, usize::MAX).vector::<1>(at).map(|it| it as usize % LANES);
            for (&from, to) in block.gathered.iter().zip(copies) {
                let from = &self.columns[usize::from(from)].0;
                to.put::<1>(at, places.map(|it| from[it].get()));
            }
        }
    }

    /// The lanes past the last hold old values, on which every instruction is harmless.
    #[inline(always)]
    fn compute<const N: usize>(&self, block: &Block, lanes: usize) {
        for instruction in &block.instructions {
            let to = &self.columns[usize::from(instruction.to)];
            let [a, b] = [0, 1].map(|at| self.reader(instruction.from[at]));
            macro_rules! each {
                (|$x:ident, $y:ident $(, $z:ident)?| $value:expr) => {{
                    $(let $z = self.reader(instruction.from[2]);)?
                    for_vectors!(at, N, lanes, {
                        let ($x, $y) = (a.vector::<N>(at), b.vector::<N>(at));
                        $(let $z = $z.vector::<N>(at);)?
                        to.put::<N>(at, from_fn(|lane| {
                            let ($x, $y $(, $z)?) = ($x[lane], $y[lane] $(, $z[lane])?);
                            $value
                        }));
                    })
                }};
            }
            match instruction.op {
                Op::And => each!(|x, y| x & y),
                Op::Or => each!(|x, y| x | y),
                Op::Xor => each!(|x, y| x ^ y),
                Op::Without => each!(|x, y| x & !y),
                Op::Add => each!(|x, y| x.wrapping_add(y)),
                Op::Subtract => each!(|x, y| x.wrapping_sub(y)),
                Op::Multiply => each!(|x, y| x.wrapping_mul(y)),
                Op::Equal => each!(|x, y| truth(x == y)),
                Op::Less => each!(|x, y| truth((x as i64) < y as i64)),
                Op::Select => each!(|x, y, z| x & y | !x & z),
                Op::Count => each!(|x, _y| x.count_ones().into()),
                Op::Step(shift) => each!(|x, y, z| shifted(x, shift) & y | z),
                Op::Ride(shift, steps) => {
                    for first in (0..lanes.div_ceil(4 * N)).map(|turn| 4 * N * turn) {
                        // Each step waits for the last, so the vectors of a turn take theirs side by side.
                        let (mut front, mut through, mut all) =
                            ([[0; 4]; N], [[0; 4]; N], [[0; 4]; N]);
                        for part in 0..N {
                            (front[part], through[part]) =
                                (a.vector::<N>((first, part)), b.vector::<N>((first, part)));
                        }
                        for _ in 0..steps {
                            for part in 0..N {
                                front[part] = from_fn(|lane| {
                                    shifted(front[part][lane], shift) & through[part][lane]
                                });
                                all[part] = from_fn(|lane| all[part][lane] | front[part][lane]);
                            }
                        }
                        (0..N).for_each(|part| to.put::<N>((first, part), all[part]));
                    }
                }
                Op::Flood(number) => {
                    self.flood(&self.program.floods[usize::from(number)], to, lanes)
                }
            }
        }
    }

    #[inline(always)]
    fn flood(&self, flood: &Flood, to: &Column, lanes: usize) {
        let (mut sets, mut within) = ([[0; 4]; MOST_SET_WORDS], [[0; 4]; MOST_SET_WORDS]);
        for at in (0..lanes.div_ceil(4)).map(|turn| (4 * turn, 0)) {
            for ((set, within), words) in sets.iter_mut().zip(&mut within).zip(&flood.words) {
                [*set, *within] = words.map(|it| self.reader(it).vector::<1>(at));
            }
            let mut grown = [1; 4];
            while std::mem::take(&mut grown) != [0; 4] {
                for hop in &flood.hops {
                    let [from, to] = hop.words.map(|it| usize::from(it) % MOST_SET_WORDS);
                    let new: Vector = from_fn(|lane| {
                        shifted(sets[from][lane], hop.shift)
                            & hop.lands
                            & within[to][lane]
                            & !sets[to][lane]
                    });
                    sets[to] = from_fn(|lane| sets[to][lane] | new[lane]);
                    grown = from_fn(|lane| grown[lane] | new[lane]);
                }
            }
            to.put::<1>(at, sets[usize::from(flood.word) % MOST_SET_WORDS]);
        }
    }

    #[inline(always)]
    fn leave(&mut self, block: &Block, lanes: usize) {
        let columns = self.columns;
        for exit in &block.exits {
            match *exit {
                Exit::Pick { set, ref block } => {
                    let (set, places, mut count) = (self.reader(set), usize::from(block.places), 0);
                    let (places, picks) = (&columns[places].0, &columns[places + 1].0);
                    for lane in 0..lanes {
                        let mut left = set.lane(lane);
                        let more = left.count_ones() as usize;
                        if count + more > LANES {
                            self.enter(block, std::mem::take(&mut count));
                        }
                        // Four are written whether or not there are so many, which saves a wrong guess of the branch.
                        let mut at = count;
                        loop {
                            for (place, pick) in places[at..at + 4].iter().zip(&picks[at..at + 4]) {
                                place.set(lane as u64);
                                pick.set(left & left.wrapping_neg());
                                left &= left.wrapping_sub(1);
                            }
                            if left == 0 {
                                break;
                            }
                            at += 4;
                        }
                        count += more;
                    }
                    self.enter(block, count);
                }
                Exit::Keep { test, ref block } => {
                    let (test, places, mut count) =
                        (self.reader(test), &columns[usize::from(block.places)].0, 0);
                    for lane in 0..lanes {
                        places[count % LANES].set(lane as u64);
                        count += usize::from(test.lane(lane) != 0);
                    }
                    self.enter(block, count);
                }
                Exit::Write(ref words) => {
                    let first = self.output.len();
                    self.output.resize(first + lanes * words.len(), 0);
                    for (at, &word) in words.iter().enumerate() {
                        let (word, output) = (self.reader(word), &mut self.output[first + at..]);
                        (0..lanes).for_each(|lane| output[lane * words.len()] = word.lane(lane));
                    }
                }
            }
        }
    }
}
