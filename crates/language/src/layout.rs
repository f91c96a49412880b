//! Where each part of a position lies in its key. Tables store keys, so this must not change.
//!
//! ```text
//! turn | each square's piece | each square's owner | each entry of `state`, in the file's order
//! ```
//!
//! A number for each square takes a plane of bits for each binary digit. What each side has its own
//! of is stored for the mover, and then for its opponent.

use foregone_grid::Cell;

/// What an entry of the state holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// A set of squares.
    Set,
    /// One number.
    Number,
    /// A number on each square.
    Numbers,
}

/// One part of a position.
#[derive(Clone, Debug)]
pub(crate) struct Variable {
    pub(crate) name: String,
    pub(crate) shape: Shape,
    pub(crate) most: u32,
    pub(crate) is_each_sides: bool,
    /// How a set is written on a square.
    pub(crate) mark: char,
    /// Its first bit, and the bits in one of its planes.
    offset: usize,
    plane: usize,
}

impl Variable {
    pub(crate) fn new(name: String, shape: Shape, most: u32, is_each_sides: bool) -> Self {
        Self { name, shape, most, is_each_sides, mark: '*', offset: 0, plane: 1 }
    }

    pub(crate) fn digits(&self) -> usize {
        self.most.ilog2() as usize + 1
    }

    /// 0 for the mover's or the only one, and 1 for its opponent's.
    pub(crate) fn copies(&self) -> std::ops::Range<usize> {
        0..1 + usize::from(self.is_each_sides)
    }

    /// The copy that is a side's, when some side is to move.
    pub(crate) fn copy_of(&self, side: usize, mover: usize) -> usize {
        if self.is_each_sides { side ^ mover } else { 0 }
    }

    /// The squares that have a value of their own, or else just one.
    pub(crate) fn places(&self) -> std::ops::Range<Cell> {
        0..self.plane as Cell
    }

    /// The first bit of a plane.
    pub(crate) fn bit(&self, copy: usize, digit: usize) -> usize {
        self.offset + (copy * self.digits() + digit) * self.plane
    }

    pub(crate) fn get(&self, key: &[u64], copy: usize, cell: Cell) -> u32 {
        let bit = |digit| self.bit(copy, digit) + usize::from(cell);
        (0..self.digits())
            .map(|digit| ((key[bit(digit) / 64] >> (bit(digit) % 64)) as u32 & 1) << digit)
            .sum()
    }

    pub(crate) fn set(&self, key: &mut [u64], copy: usize, cell: Cell, value: u32) {
        for digit in 0..self.digits() {
            let bit = self.bit(copy, digit) + usize::from(cell);
            key[bit / 64] =
                key[bit / 64] & !(1 << (bit % 64)) | u64::from(value >> digit & 1) << (bit % 64);
        }
    }
}

/// Something that is shown on a square.
#[derive(Clone, Debug)]
pub struct Mark {
    /// How it is written.
    pub letter: char,
    /// Such as `x lion`.
    pub name: String,
    /// The side that has it, if one does.
    pub side: Option<usize>,
    /// Whether it is an entry of `state`, and so may share its square.
    pub is_set: bool,
    /// The variable that holds it, and its value there.
    pub(crate) source: (usize, u32),
}

/// The parts of one game's positions.
#[derive(Clone, Debug, Default)]
pub(crate) struct Layout {
    /// The names of the kinds of piece, and their capital letters.
    pub(crate) kinds: Vec<(String, char)>,
    /// If there are pieces, the first is each square's kind from 1, where one more is a piece of no
    /// kind. The second is then the squares of the opponent's.
    pub(crate) variables: Vec<Variable>,
    /// How many of those are for the pieces.
    pub(crate) hidden: usize,
    pub(crate) bits: usize,
    /// All that can be shown on a square, the uppermost first.
    pub(crate) marks: Vec<Mark>,
}

impl Layout {
    pub(crate) fn new(
        cells: usize,
        kinds: Option<Vec<(String, char)>>,
        state: Vec<Variable>,
    ) -> Self {
        let pieces =
            kinds.iter().flat_map(|it| [(Shape::Numbers, it.len() as u32 + 1), (Shape::Set, 1)]);
        let mut variables = Vec::from_iter(
            pieces.map(|(shape, most)| Variable::new(String::new(), shape, most, false)),
        );
        let (hidden, mut bits) = (variables.len(), 1);
        variables.extend(state);
        for variable in &mut variables {
            (variable.offset, variable.plane) =
                (bits, if variable.shape == Shape::Number { 1 } else { cells });
            bits = variable.bit(variable.copies().end, 0);
        }
        Self { kinds: kinds.unwrap_or_default(), variables, hidden, bits, marks: Vec::new() }
    }

    pub(crate) fn words(&self) -> usize {
        self.bits.div_ceil(64)
    }

    /// The entries of `state`.
    pub(crate) fn state(&self) -> &[Variable] {
        &self.variables[self.hidden..]
    }

    /// Where each bit of a key goes when the squares are relabelled.
    pub(crate) fn permutation(&self, map: &[Cell]) -> Vec<usize> {
        let mut bits = Vec::from_iter(0..self.bits);
        for variable in self.variables.iter().filter(|it| it.shape != Shape::Number) {
            for first in
                (variable.offset..variable.bit(variable.copies().end, 0)).step_by(map.len())
            {
                map.iter()
                    .enumerate()
                    .for_each(|(from, &to)| bits[first + from] = first + usize::from(to));
            }
        }
        bits
    }

    /// Makes the marks, given the letters of each side's pieces of no kind.
    pub(crate) fn name_marks(&mut self, sides: &[String; 2], letters: [char; 2]) {
        let mut marks = Vec::new();
        let mut add = |name: &str, letters: [char; 2], source: (usize, u32)| {
            for (side, (letter, owner)) in letters.into_iter().zip(sides).enumerate() {
                let name = format!("{owner} {name}").trim_end().to_owned();
                marks.push(Mark {
                    letter,
                    name,
                    side: Some(side),
                    is_set: source.0 >= self.hidden,
                    source,
                });
            }
        };
        let cases = |letter: char| [letter, letter.to_ascii_lowercase()];
        self.kinds
            .iter()
            .zip(1..)
            .for_each(|((name, letter), code)| add(name, cases(*letter), (0, code)));
        (self.hidden > 0).then(|| add("", letters, (0, self.kinds.len() as u32 + 1)));
        let sets = || {
            self.variables
                .iter()
                .enumerate()
                .skip(self.hidden)
                .filter(|it| it.1.shape == Shape::Set)
        };
        sets()
            .filter(|it| it.1.is_each_sides)
            .for_each(|(at, it)| add(&it.name, cases(it.mark), (at, 1)));
        let shared = sets().filter(|it| !it.1.is_each_sides);
        marks.extend(shared.map(|(at, it)| Mark {
            letter: it.mark,
            name: it.name.clone(),
            side: None,
            is_set: true,
            source: (at, 1),
        }));
        self.marks = marks;
    }

    /// Whether a square has a mark, even under another.
    pub(crate) fn has(&self, key: &[u64], mark: &Mark, cell: Cell) -> bool {
        let (copy, (at, value)) = (mark.side.map_or(0, |it| it ^ key[0] as usize & 1), mark.source);
        match at < self.hidden {
            true => {
                self.variables[0].get(key, 0, cell) == value
                    && self.variables[1].get(key, 0, cell) as usize == copy
            }
            false => self.variables[at].get(key, copy, cell) == value,
        }
    }

    /// The kind of piece on a square from 1, which is negative for the second side's; or else 0.
    pub(crate) fn piece(&self, key: &[u64], cell: Cell) -> i8 {
        let [kinds, owners] = &self.variables[..self.hidden] else { return 0 };
        let is_first = u64::from(owners.get(key, 0, cell)) == key[0] & 1;
        kinds.get(key, 0, cell) as i8 * if is_first { 1 } else { -1 }
    }

    /// Puts a mark on a square of a key whose turn is set.
    pub(crate) fn put(&self, key: &mut [u64], mark: &Mark, cell: Cell) {
        let (copy, (at, value)) = (mark.side.map_or(0, |it| it ^ key[0] as usize & 1), mark.source);
        if at < self.hidden {
            self.variables[1].set(key, 0, cell, copy as u32);
        }
        self.variables[at].set(key, if at < self.hidden { 0 } else { copy }, cell, value);
    }

    /// Whether some words are the key of a position.
    pub(crate) fn is_key(&self, key: &[u64]) -> bool {
        let fits = |it: &Variable| {
            it.copies().all(|copy| it.places().all(|cell| it.get(key, copy, cell) <= it.most))
        };
        let is_owned =
            |cell| self.variables[0].get(key, 0, cell) >= self.variables[1].get(key, 0, cell);
        key.len() == self.words()
            && key[self.words() - 1] >> ((self.bits - 1) % 64) <= 1
            && self.variables.iter().all(fits)
            && (self.hidden == 0 || self.variables[0].places().all(is_owned))
    }
}
