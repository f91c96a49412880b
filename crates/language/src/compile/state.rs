//! A position as terms, and the ways to change it.

use super::terms::{FALSE, Id, Kind, NONE, Terms, ZERO};
use crate::layout::{Layout, Shape, Variable};

/// What the mover and its opponent have.
#[derive(Clone)]
pub(crate) struct State {
    pub(crate) pieces: [Id; 2],
    /// The squares of each kind of piece.
    pub(crate) kinds: Vec<Id>,
    /// For each entry of `state` and each copy of it, its set, its number or its planes.
    pub(crate) entries: Vec<Vec<Vec<Id>>>,
}

/// The squares whose planes spell a number.
fn spelling(terms: &mut Terms, planes: &[Id], number: usize) -> Id {
    let those = |bit| {
        Vec::from_iter(
            planes.iter().enumerate().filter(|it| number >> it.0 & 1 == bit).map(|it| *it.1),
        )
    };
    let (ones, zeros) = (terms.and(&those(1)), terms.or(&those(0)));
    terms.without(ones, zeros)
}

impl State {
    /// That of a key, or of any if none is given.
    pub(crate) fn of(terms: &mut Terms, layout: &Layout, key: Option<&[u64]>) -> Self {
        let mut read = |variable: &Variable, copy| match (variable.shape, key) {
            (Shape::Number, None) => {
                vec![terms.add(Kind::Field(variable.bit(copy, 0), variable.most), &[])]
            }
            (Shape::Number, Some(key)) => vec![terms.number(variable.get(key, copy, 0).into())],
            _ => Vec::from_iter((0..variable.digits()).map(|digit| {
                match key {
                    None => terms.add(Kind::Plane(variable.bit(copy, digit)), &[]),
                    Some(key) => terms.set(
                        variable
                            .places()
                            .filter(|&it| variable.get(key, copy, it) >> digit & 1 == 1)
                            .collect(),
                    ),
                }
            })),
        };
        let mut entries = Vec::from_iter(
            layout
                .variables
                .iter()
                .map(|it| Vec::from_iter(it.copies().map(|copy| read(it, copy)))),
        );
        let (mut pieces, mut kinds) = ([NONE; 2], Vec::new());
        if let [codes, owners] = &Vec::from_iter(entries.drain(..layout.hidden))[..] {
            let occupied = terms.or(&codes[0]);
            pieces = [terms.without(occupied, owners[0][0]), owners[0][0]];
            kinds.extend((1..=layout.kinds.len()).map(|code| spelling(terms, &codes[0], code)));
        }
        Self { pieces, kinds, entries }
    }

    /// Each set or number of its key, with the bit at which that starts and the bits that it takes.
    pub(crate) fn fields(&self, terms: &mut Terms, layout: &Layout) -> Vec<(Id, [usize; 2])> {
        let mut pieces = Vec::new();
        if layout.hidden > 0 {
            let (occupied, known) = (terms.or(&self.pieces), terms.or(&self.kinds));
            let codes = [&self.kinds[..], &[terms.without(occupied, known)]].concat();
            let with = |digit: usize| {
                Vec::from_iter(
                    codes.iter().zip(1..).filter(|it| it.1 >> digit & 1 == 1).map(|it| *it.0),
                )
            };
            let planes =
                (0..layout.variables[0].digits()).map(|digit| terms.or(&with(digit))).collect();
            pieces = vec![vec![planes], vec![vec![self.pieces[1]]]];
        }
        let mut fields = Vec::new();
        for (variable, copies) in layout.variables.iter().zip(pieces.iter().chain(&self.entries)) {
            let bits =
                if variable.shape == Shape::Number { variable.digits() } else { terms.cells };
            for (copy, ids) in copies.iter().enumerate() {
                fields.extend(
                    ids.iter()
                        .enumerate()
                        .map(|(digit, &id)| (id, [variable.bit(copy, digit), bits])),
                );
            }
        }
        fields
    }

    /// The same position as the opponent has it.
    pub(crate) fn handed_over(&self) -> Self {
        let mut other = self.clone();
        other.pieces.reverse();
        other.entries.iter_mut().for_each(|it| it.reverse());
        other
    }

    /// Every set that makes a square not empty.
    pub(crate) fn sets(&mut self, layout: &Layout) -> Vec<&mut Id> {
        let sets =
            self.entries.iter_mut().zip(layout.state()).filter(|it| it.1.shape == Shape::Set);
        self.pieces.iter_mut().chain(sets.flat_map(|it| it.0.iter_mut().flatten())).collect()
    }

    /// Changes each of those, and each kind.
    pub(crate) fn change_sets(&mut self, layout: &Layout, mut change: impl FnMut(Id) -> Id) {
        self.sets(layout).into_iter().for_each(|it| *it = change(*it));
        self.kinds.iter_mut().for_each(|it| *it = change(*it));
    }

    /// For each entry, whether it is out of its range.
    pub(crate) fn overflows(&self, terms: &mut Terms, layout: &Layout) -> Vec<Id> {
        let mut is_out = |variable: &Variable, ids: &[Id]| match variable.shape {
            Shape::Set => FALSE,
            Shape::Number => {
                let most = terms.number(variable.most.into());
                let sides = [terms.less(ids[0], ZERO), terms.less(most, ids[0])];
                terms.or(&sides)
            }
            Shape::Numbers => {
                let mut above = NONE;
                for (digit, &plane) in ids.iter().enumerate() {
                    above = if variable.most >> digit & 1 == 1 {
                        terms.and(&[plane, above])
                    } else {
                        terms.or(&[plane, above])
                    };
                }
                terms.any(above)
            }
        };
        let entries = layout.state().iter().zip(&self.entries);
        let each = Vec::from_iter(
            entries.map(|(it, copies)| Vec::from_iter(copies.iter().map(|ids| is_out(it, ids)))),
        );
        each.iter().map(|it| terms.or(it)).collect()
    }
}

/// The sum of the numbers on some squares.
pub(crate) fn total(terms: &mut Terms, planes: &[Id], squares: Id) -> Id {
    let mut weighed = |(digit, &plane): (usize, &Id)| {
        let (ones, weight) = (terms.and(&[plane, squares]), terms.number(1 << digit));
        let ones = terms.count(ones);
        terms.product(ones, weight)
    };
    let parts = Vec::from_iter(planes.iter().enumerate().map(&mut weighed));
    terms.sum(&parts)
}

/// Adds a number to that on each of some squares, and says whether any no longer fits its planes.
pub(crate) fn add_to_each(terms: &mut Terms, planes: &mut [Id], squares: Id, number: Id) -> Id {
    let (mut carry, digits) = (NONE, planes.len());
    let mut sign = NONE;
    // One more plane shows a sum that is too great, or below 0.
    for (digit, plane) in planes.iter_mut().chain([&mut sign]).enumerate() {
        let has_digit = terms.digit(number, digit);
        let more = terms.and(&[squares, has_digit]);
        let half = terms.xor(*plane, more);
        let carries = [terms.and(&[*plane, more]), terms.and(&[half, carry])];
        (*plane, carry) = (terms.xor(half, carry), terms.or(&carries));
    }
    let [least, most] = [-1 << digits, 1 << digits].map(|it| terms.number(it));
    let beyond = [terms.less(number, least), terms.less(most, number)];
    let beyond = terms.or(&beyond);
    let faulty = terms.select(beyond, squares, sign);
    terms.any(faulty)
}
