//! The placements of the men that play can reach from some positions. Men only move forward, so
//! that is a small share of them.

use foregone_core::Word;
use foregone_core::ranking::advance;
use foregone_draughts::{Piece, Position, Rules, Side, Square};
use rustc_hash::FxHashMap;

use super::layout::Layout;
use super::sheet::placements;
use crate::Material;

/// A position's material, and for each side the squares that each of its men can reach.
#[derive(Clone, Debug, PartialEq)]
struct Origin {
    material: Material,
    ranges: [Vec<u128>; 2],
}

/// Each origin is also listed with its colours swapped, as tables are shared that way.
#[derive(Clone, Debug)]
pub(crate) struct Reach {
    rules: Rules,
    origins: Vec<Origin>,
}

/// Whether each man can be given a range of its own that holds it.
fn can_match(men: u128, ranges: &[u128], used: u32) -> bool {
    let takes = |(at, range): (usize, &u128)| {
        used >> at & 1 == 0
            && range.has(men.lowest())
            && can_match(men.without_lowest(), ranges, used | 1 << at)
    };
    men == 0 || ranges.iter().enumerate().any(takes)
}

impl Reach {
    /// None if the positions are too varied. The board must fit the kernel.
    pub(crate) fn from(rules: &Rules, roots: &[Position]) -> Option<Self> {
        let (board, mut origins) = (rules.board, Vec::new());
        let range = |side: Side, from: Square, view: Side| {
            let is_ahead = |to: &Square| {
                let rows = board.advance(side, *to).checked_sub(board.advance(side, from));
                rows.is_some_and(|rows| to.column.abs_diff(from.column) <= rows)
            };
            let ahead = (0..board.squares()).filter(|&index| is_ahead(&board.square(index)));
            ahead.fold(0, |range, index| range | 1 << board.view(view, index))
        };
        for root in roots {
            let ranges = |side: Side, view: Side| {
                let men = root.pieces().iter().filter(|placed| placed.1 == Piece::man(side));
                men.map(|placed| range(side, placed.0, view)).collect()
            };
            let material = Material::of(root);
            let own = Origin { material, ranges: Side::BOTH.map(|side| ranges(side, Side::Black)) };
            let swapped = board.swaps_colours().then(|| Origin {
                material: material.with_colours_swapped(),
                ranges: Side::BOTH.map(|side| ranges(side.other(), Side::White)),
            });
            for origin in swapped.into_iter().chain([own]) {
                origins.extend((!origins.contains(&origin)).then_some(origin));
            }
            if origins.len() > u64::BITS as usize {
                return None;
            }
        }
        Some(Self { rules: *rules, origins })
    }

    /// The origins from which one side's men can come to some squares, or to those and more.
    /// A placement can be reached if both sides' sets have an origin in common.
    pub(super) fn origins(&self, material: Material, side: Side, men: u128) -> u64 {
        let leads_here = |origin: &Origin| {
            let may_have_gone_back =
                self.rules.backward_capture && material.pieces() < origin.material.pieces();
            origin.material.can_reach(material)
                && (may_have_gone_back || can_match(men, &origin.ranges[side as usize], 0))
        };
        self.origins
            .iter()
            .enumerate()
            .map(|(at, origin)| u64::from(leads_here(origin)) << at)
            .sum()
    }

    pub(super) fn holds(&self, position: &Position) -> bool {
        let (board, material) = (self.rules.board, Material::of(position));
        let [black, white] = Side::BOTH.map(|side| {
            let men = position.pieces().iter().filter(|placed| placed.1 == Piece::man(side));
            self.origins(
                material,
                side,
                men.fold(0, |men, placed| men | 1 << board.index(placed.0)),
            )
        });
        black & white != 0
    }

    /// The share of a layout's blocks that can be reached. It is 1 if they are too many to count.
    pub(super) fn share(&self, layout: Layout) -> f64 {
        const MOST_COUNTED: f64 = 30_000.0;
        let board = self.rules.board;
        let sizes = Side::BOTH
            .map(|side| placements(board, Piece::man(side), layout.fixed(Piece::man(side))));
        if sizes.iter().any(|&size| size > MOST_COUNTED) {
            return 1.0;
        }
        let [black, white] = Side::BOTH.map(|side| {
            let (mut seen, mut counts) = (
                Vec::from_iter(0..layout.fixed(Piece::man(side))),
                FxHashMap::<u64, f64>::default(),
            );
            for _ in 0..sizes[side as usize] as u64 {
                let men = seen.iter().fold(0, |men, &it| men | 1 << board.view(side, it.into()));
                *counts.entry(self.origins(layout.material, side, men)).or_default() += 1.0;
                advance(&mut seen);
            }
            counts
        });
        let pairs = black
            .iter()
            .flat_map(|a| white.iter().filter(move |b| a.0 & b.0 != 0).map(move |b| a.1 * b.1));
        pairs.sum::<f64>() / (sizes[0] * sizes[1])
    }
}
