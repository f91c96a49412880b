//! Which positions are solved: all of each material, or the cone that some positions can reach.

use std::sync::{Arc, Mutex, PoisonError};

use foregone_core::ranking::choose_approx;
use foregone_draughts::{Piece, Rules, Side};
use foregone_draughts_tables::{Material, Slice};
use rustc_hash::FxHashMap;

use crate::anchor::Anchor;
use crate::army::{Armies, Army};
use crate::geometry::Geometry;
use crate::reader::material_of;

/// A side, its men and kings, whether its men are only those of the cone, and whether one is anchored.
type Kind = (Side, [usize; 2], [bool; 2]);

pub(crate) struct Scope {
    pub(crate) geometry: Geometry,
    /// Black's and White's armies in each root of the cone. With none, it is everything.
    pub(crate) roots: Vec<[Army; 2]>,
    /// With this there is one root, and a value is only the least that the anchor's side can get.
    pub(crate) anchor: Option<Anchor>,
    armies: Mutex<FxHashMap<Kind, Arc<Armies>>>,
}

pub(crate) fn counts(material: Material, side: Side) -> [usize; 2] {
    [Piece::man(side), Piece::king(side)].map(|piece| material.count(piece) as usize)
}

impl Scope {
    pub(crate) fn new(rules: Rules, roots: Vec<[Army; 2]>) -> Self {
        Self { geometry: Geometry::new(rules), roots, anchor: None, armies: Mutex::default() }
    }

    /// The same cone, but that a man is anchored until the first capture.
    pub(crate) fn anchored(&self, anchor: Anchor) -> Self {
        Self { anchor: Some(anchor), ..Self::new(self.geometry.rules, self.roots.clone()) }
    }

    /// The anchor that binds a side in a material.
    fn anchor_of(&self, material: Material, side: Side) -> Option<&Anchor> {
        let is_whole = || material_of(&self.roots[0]).pieces() == material.pieces();
        self.anchor.as_ref().filter(|it| it.side == side && is_whole())
    }

    /// Whether one table serves both colours.
    #[inline(always)]
    fn folds_colours(&self) -> bool {
        self.roots.is_empty() && self.geometry.rules.board.swaps_colours()
    }

    /// The slice whose table holds these positions.
    #[inline(always)]
    pub(crate) fn stored(&self, slice: Slice) -> Slice {
        if self.folds_colours() { slice.stored(self.geometry.rules.board) } else { slice }
    }

    /// Whether both sides to move share a table.
    pub(crate) fn is_symmetric(&self, material: Material) -> bool {
        self.stored(material.with_turn(Side::White)) == material.with_turn(Side::Black)
    }

    /// A man that can capture backwards is bound to its cone only until its side has captured.
    fn is_confined(&self, material: Material, side: Side) -> bool {
        let most = self.roots.iter().map(|root| root[side.other() as usize].squares().len()).max();
        most.is_some_and(|most| {
            !self.geometry.rules.backward_capture
                || material.side_pieces(side.other()) as usize == most
        })
    }

    /// The armies that a side has in a material.
    pub(crate) fn armies(&self, material: Material, side: Side) -> Arc<Armies> {
        let (counts, is_confined) = (counts(material, side), self.is_confined(material, side));
        let side = if self.folds_colours() { Side::Black } else { side };
        let anchor = self.anchor_of(material, side);
        let follows = |root: &[Army; 2], men: &[u32]| {
            let origins = root[side as usize].men();
            let Some(anchor) = anchor else { return self.can_become(side, origins, 0, men) };
            men.iter().filter(|&&it| anchor.path.contains(&(it as u16))).any(|anchored| {
                let others = Vec::from_iter(men.iter().filter(|&it| it != anchored).copied());
                self.can_become(side, origins, 1 << anchor.man, &others)
            })
        };
        let is_reached = |men: &[u32]| self.roots.iter().any(|root| follows(root, men));
        let make = || {
            Arc::new(Armies::new(&self.geometry, side, counts, is_confined.then_some(&is_reached)))
        };
        let mut all = self.armies.lock().unwrap_or_else(PoisonError::into_inner);
        all.entry((side, counts, [is_confined, anchor.is_some()])).or_insert_with(make).clone()
    }

    /// The number of placements of a side's men, which for whole tables may be too many to list.
    pub(crate) fn groups(&self, material: Material, side: Side) -> f64 {
        match self.is_confined(material, side) {
            true => self.armies(material, side).groups() as f64,
            false => choose_approx(
                self.geometry.first_crowning(side).into(),
                counts(material, side)[0] as u64,
            ),
        }
    }

    /// Whether each of `men` can be a different one of `origins`, less those that are `used`.
    fn can_become(&self, side: Side, origins: &[u16], used: u32, men: &[u32]) -> bool {
        let Some((&man, others)) = men.split_first() else { return true };
        let board = self.geometry.rules.board;
        let place = |square: u64| board.square(board.view(side, square));
        let to = place(man.into());
        origins.iter().enumerate().any(|(at, &origin)| {
            let from = place(origin.into());
            let rows = board.advance(side, to).checked_sub(board.advance(side, from));
            used >> at & 1 == 0
                && rows.is_some_and(|rows| from.column.abs_diff(to.column) <= rows)
                && self.can_become(side, origins, used | 1 << at, others)
        })
    }
}
