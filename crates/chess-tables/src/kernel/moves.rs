//! The moves of the men other than the kings that keep the material, as links between planes.

use cozy_chess::{Color, Piece, Rank, get_between_rays, get_pawn_quiets};
use foregone_chess::attacks;
use foregone_core::{Arrange, parallel};

use super::bits::{self, EMPTY, Plane};
use crate::index::{Index, Placement};
use crate::symmetry::Symmetry;

/// One move from a plane.
#[derive(Clone, Copy)]
pub(super) struct Link {
    /// The squares that it passes, as the child's plane has them.
    path: u64,
    pub(super) child: u32,
    /// From the parent's plane to the child's.
    pub(super) symmetry: Symmetry,
    /// For a double step, which of the planes with a right of en passant it leads to where that
    /// right exists, counted from 1. Another link leads there.
    unless: u16,
}

impl Link {
    /// Adds the pairs, in the child's frame, from which the move is clear to reach one of `targets`.
    #[inline(always)]
    pub(super) fn follow(&self, into: &mut Plane, targets: &[Plane], rights: &[Plane]) {
        let target = &targets[self.child as usize];
        if self.unless == 0 {
            return bits::add_clear_of(into, target, self.path);
        }
        let mut without = EMPTY;
        bits::add_clear_of(&mut without, target, self.path);
        bits::combine(&mut without, &rights[usize::from(self.unless) - 1], |it, right| it & !right);
        bits::combine(into, &without, |all, it| all | it);
    }
}

/// One side's moves and un-moves.
pub(super) struct Moves {
    /// For each plane, in order of symmetry.
    pub(super) links: Vec<Box<[Link]>>,
    parent_starts: Vec<u32>,
    parents: Vec<u32>,
}

fn links(index: &Index, placement: &Placement, mover: Color) -> Box<[Link]> {
    let (occupied, mut links) = (placement.occupied(), Vec::new());
    let mut child = Placement { passed: None, ..placement.clone() };
    for (at, &(man, from)) in placement.men.iter().enumerate().filter(|it| it.1.0.color == mover) {
        let is_pawn = man.piece == Piece::Pawn;
        let targets = match is_pawn {
            true => {
                get_pawn_quiets(from, mover, occupied) - Rank::Eighth.relative_to(mover).bitboard()
            }
            false => attacks(man, from, occupied) - occupied,
        };
        for to in targets {
            child.men[at].1 = to;
            let (plane, symmetry) = index.find(&child);
            let path = get_between_rays(symmetry.of(from), symmetry.of(to)).0;
            let mut link = Link { path, child: plane, symmetry, unless: 0 };
            let middle = get_between_rays(from, to).next_square().filter(|_| is_pawn);
            if let Some(passed) = middle.filter(|&it| child.passable().any(|other| other == it)) {
                let passing = index.find(&Placement { passed: Some(passed), ..child.clone() }).0;
                links.push(Link { child: passing, ..link });
                link.unless = (passing as usize - index.first_passing + 1) as u16;
            }
            links.push(link);
        }
        child.men[at].1 = from;
    }
    links.arrange_by(|link| link.symmetry);
    links.into()
}

impl Moves {
    pub(super) fn new(index: &Index, mover: Color) -> Self {
        let links = parallel::map(&index.sites, |site| links(index, &site.placement, mover));
        // The king's steps lead to the plane's own base.
        let children = |plane: usize| {
            links[plane].iter().map(|link| link.child).chain([index.sites[plane].base])
        };
        let mut parent_starts = vec![0; links.len() + 1];
        (0..links.len()).flat_map(children).for_each(|child| parent_starts[child as usize] += 1);
        for plane in 1..parent_starts.len() {
            parent_starts[plane] += parent_starts[plane - 1];
        }
        let mut parents = vec![0; parent_starts[links.len()] as usize];
        for parent in 0..links.len() {
            for child in children(parent) {
                parent_starts[child as usize] -= 1;
                parents[parent_starts[child as usize] as usize] = parent as u32;
            }
        }
        Self { links, parent_starts, parents }
    }

    /// Marks each plane that has a move to one that has changed.
    pub(super) fn mark_parents(&self, changed: &[bool], marks: &mut [bool]) {
        for (ends, _) in self.parent_starts.windows(2).zip(changed).filter(|it| *it.1) {
            self.parents[ends[0] as usize..ends[1] as usize]
                .iter()
                .for_each(|&it| marks[it as usize] = true);
        }
    }
}
