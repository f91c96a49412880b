//! One side of a material, and the armies and tables to which its moves lead.

use std::sync::Arc;

use foregone_draughts::{Piece, Side};
use foregone_draughts_tables::{Material, Slice};

use crate::army::Armies;
use crate::geometry::Geometry;
use crate::scope::{Scope, counts};

pub(super) struct Party<'a> {
    pub(super) geometry: &'a Geometry,
    pub(super) armies: Arc<Armies>,
    /// The table after one of its men is crowned by a step, and its armies there.
    pub(super) crowned: Option<(Slice, Arc<Armies>)>,
    /// Its armies after it has captured: as it was, and with a man crowned.
    pub(super) captors: Vec<Arc<Armies>>,
    /// For each of those, the table for each [kind](Party::kind) of army that the other side has left.
    pub(super) captures: Vec<Vec<Slice>>,
    /// Its own armies of each kind, after the other side has captured.
    pub(super) remainders: Vec<Arc<Armies>>,
}

/// A material with each number of a side's men and kings up to its own.
fn reductions(material: Material, side: Side) -> impl Iterator<Item = Material> {
    let [men, kings] = counts(material, side).map(|it| it as u32);
    (0..(men + 1) * (kings + 1)).map(move |kind| {
        let mut left = material;
        left.0[Piece::man(side).kind()] = kind / (kings + 1);
        left.0[Piece::king(side).kind()] = kind % (kings + 1);
        left
    })
}

impl<'a> Party<'a> {
    pub(super) fn new(scope: &'a Scope, material: Material, side: Side) -> Self {
        let reply = |after: Material| scope.stored(after.with_turn(side.other()));
        let promoted = material.promoted(side);
        let captors = || [Some(material), promoted].into_iter().flatten();
        let after_capture =
            |it| reductions(it, side.other()).take(1).map(|it| scope.armies(it, side));
        Self {
            geometry: &scope.geometry,
            armies: scope.armies(material, side),
            crowned: promoted.map(|it| (reply(it), scope.armies(it, side))),
            captors: captors().flat_map(after_capture).collect(),
            captures: captors()
                .map(|it| reductions(it, side.other()).map(reply).collect())
                .collect(),
            remainders: reductions(material, side).map(|it| scope.armies(it, side)).collect(),
        }
    }

    /// A number for the men and kings that an army has left, once the bits of a mask are taken.
    #[inline(always)]
    pub(super) fn kind(&self, taken: u32) -> usize {
        let Armies { men, kings, .. } = *self.armies;
        let kings_taken = (taken >> men).count_ones() as usize;
        (men + kings_taken - taken.count_ones() as usize) * (kings + 1) + kings - kings_taken
    }
}
