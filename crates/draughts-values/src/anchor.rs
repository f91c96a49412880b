//! A plan of defence that makes a cone far smaller.
//!
//! To show that a side does not lose, one good plan is enough. Its plan here is to walk one man to
//! the edge, where it cannot be taken, and to leave it there until the first capture. That side then
//! has one piece fewer that roams, and its opponent keeps every move.

use foregone_core::Arrange;
use foregone_draughts::Side;

use crate::army::Army;
use crate::geometry::Geometry;

pub(crate) struct Anchor {
    pub(crate) side: Side,
    /// The man's place among those of its side in the root.
    pub(crate) man: usize,
    /// The squares on which it may stand.
    pub(crate) path: Vec<u16>,
}

impl Anchor {
    /// One for each of Black's and White's men. Those that walk least are first, as they are cheapest.
    pub(crate) fn all(geometry: &Geometry, root: &[Army; 2]) -> Vec<Self> {
        let mut all = Vec::new();
        for side in Side::BOTH {
            for (man, &from) in root[side as usize].men().iter().enumerate() {
                let paths = [0, 1].into_iter().filter_map(|it| path(geometry, side, from, it));
                let path = paths.min_by_key(Vec::len).unwrap_or_else(|| vec![from]);
                all.push(Self { side, man, path });
            }
        }
        all.arrange_by(|it| (it.path.len(), it.path[0], it.side));
        all
    }
}

/// The squares in one direction up to the edge, unless the man would be crowned first.
fn path(geometry: &Geometry, side: Side, from: u16, direction: usize) -> Option<Vec<u16>> {
    let (mut path, mut square) = (vec![from], from);
    loop {
        let around = geometry.neighbours(side)[usize::from(square)];
        if around.contains(&geometry.edge) {
            return (square < geometry.first_crowning(side)).then_some(path);
        }
        square = around[direction];
        path.push(square);
    }
}
