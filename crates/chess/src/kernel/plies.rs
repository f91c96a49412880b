//! Finds the losses and the wins of each length in turn.

use cozy_chess::Color;
use foregone_core::simd::{Vector, WIDTH};
use foregone_core::{Cell, Halt, Outcome, Pages, Stage};
use foregone_store::TableError;
use rayon::prelude::*;

use super::Stored;
use super::bits::{self, EMPTY, Plane};
use super::exits::Exits;
use super::moves::{Link, Moves};
use crate::tables::SharedTables;
use crate::tables::index::Index;
use crate::tables::symmetry::Symmetry;

/// The planes that one thread takes at a time.
const BATCH: usize = 256;
/// The share of the time that goes before the first ply, and the share of the rest that each ply
/// is taken to use up. They serve only to report progress.
const OPENING_SHARE: f64 = 0.25;
const PLY_SHARE: f64 = 0.04;

/// The two halves of each row of a plane's cells.
type Cells<C> = [[[C; WIDTH]; 2]; 64];

/// The positions in which one side is to move.
struct Side<C> {
    color: Color,
    moves: Moves,
    /// The outcome where that is settled. Until then, that of the best exit, or a loss in 0.
    cells: Pages<Cells<C>>,
    /// Legal, and not found to be won.
    open: Pages<Plane>,
    /// Not yet lost, but with no exit that lasts longer than the plies so far.
    doomed: Pages<Plane>,
    lost: Pages<Plane>,
    /// For each number of plies, the planes that may have an exit of that length.
    exits: Vec<Vec<u32>>,
}

/// What a ply needs to know of one side, beyond the plane in hand.
struct Ply<'a, C> {
    index: &'a Index,
    color: Color,
    /// The cell of what is being found.
    value: C,
    is_first: bool,
    links: &'a [Box<[Link]>],
    /// The other side's positions that matter: the lost for a win, and the open for a loss.
    targets: &'a [Plane],
    /// Which of their planes the last ply changed.
    changed: &'a [bool],
    /// For each plane with a right of en passant, where that right exists.
    rights: &'a [Plane],
}

/// The cells of White to move and of Black to move.
pub(crate) fn solve<V: Vector<Cell: Stored>>(
    index: &Index,
    smaller: SharedTables,
    stage: &Stage,
) -> Result<[Pages<Cells<V::Cell>>; 2], TableError> {
    let mut sides = [
        Side::open::<V>(index, &smaller, Color::White, stage)?,
        Side::open::<V>(index, &smaller, Color::Black, stage)?,
    ];
    drop(smaller);
    let mut rights = sides[0].open[index.first_passing..].to_vec();
    for (right, black) in rights.iter_mut().zip(&sides[1].open[index.first_passing..]) {
        bits::combine(right, black, |white, black| white | black);
    }
    let last_exit =
        sides.iter().filter_map(|side| side.exits.iter().rposition(|it| !it.is_empty())).max();
    let (mut changed, mut left) =
        ([(); 2].map(|()| vec![false; index.sites.len()]), 1.0 - OPENING_SHARE);
    for plies in 0.. {
        let [white, black] = &mut sides;
        changed = [
            white.advance::<V>(index, plies, (black, &changed[1]), &rights, stage)?,
            black.advance::<V>(index, plies, (white, &changed[0]), &rights, stage)?,
        ];
        stage.advance(PLY_SHARE * left);
        left *= 1.0 - PLY_SHARE;
        match changed.iter().any(|side| side.contains(&true)) {
            true if plies > V::Cell::MAX_PLIES => return Err(Halt::TooLong.into()),
            false if Some(plies as usize) >= last_exit => break,
            _ => {}
        }
    }
    stage.advance(left);
    Ok(sides.map(Side::finish::<V>))
}

/// The positions among some whose cells hold a value.
#[inline(always)]
fn holding<V: Vector>(cells: &Cells<V::Cell>, value: V::Cell, among: &Plane) -> Plane {
    let (wanted, mut found) = (V::splat(value), EMPTY);
    for ((word, [low, high]), &among) in found.iter_mut().zip(cells).zip(among) {
        *word = among
            & (u64::from(V::load(low).equal(wanted))
                | u64::from(V::load(high).equal(wanted)) << WIDTH);
    }
    found
}

/// Writes a value to the cells of some positions, and touches no row that has none.
#[inline(always)]
fn write<V: Vector>(cells: &mut Cells<V::Cell>, value: V::Cell, positions: &Plane) {
    let mut rows = positions
        .iter()
        .enumerate()
        .fold(0, |rows, (row, &word)| rows | u64::from(word != 0) << row);
    while rows != 0 {
        let row = rows.trailing_zeros() as usize % 64;
        for (half, mask) in cells[row].iter_mut().zip([positions[row], positions[row] >> WIDTH]) {
            V::splat(value).select(mask as u32, V::load(half)).store(half);
        }
        rows &= rows - 1;
    }
}

impl<C: Stored> Side<C> {
    fn open<V: Vector<Cell = C>>(
        index: &Index,
        smaller: &SharedTables,
        color: Color,
        stage: &Stage,
    ) -> Result<Self, TableError> {
        let planes = index.sites.len();
        let (mut cells, mut open) = (Pages::<Cells<C>>::zeroed(planes)?, Pages::zeroed(planes)?);
        let batches = cells.par_chunks_mut(BATCH).zip(open.par_chunks_mut(BATCH)).enumerate();
        let lists = batches.map(|(batch, (cells, open))| -> Result<_, TableError> {
            stage.check()?;
            stage.advance(OPENING_SHARE * cells.len() as f64 / (2 * planes) as f64);
            V::enable(
                #[inline(always)]
                || {
                    let mut lengths = Vec::new();
                    for ((cells, open), plane) in cells.iter_mut().zip(open).zip(batch * BATCH..) {
                        let exits = Exits::find(smaller, &index.sites[plane].placement, color)?;
                        for ((row, best), legal) in
                            cells.iter_mut().zip(&exits.best).zip(exits.legal)
                        {
                            for ((half, best), mask) in row
                                .iter_mut()
                                .zip(best.as_chunks::<WIDTH>().0)
                                .zip([legal, legal >> WIDTH])
                            {
                                let best = V::load(&best.map(Cell::resize)).parent();
                                best.select(mask as u32, V::splat(C::HOLE)).store(half);
                            }
                        }
                        *open = exits.legal;
                        let met = (0..=u8::MAX).filter(|&it| exits.met[usize::from(it)]);
                        lengths.extend(met.filter_map(|it| {
                            Some((it.parent().outcome()?.plies()?, plane as u32))
                        }));
                    }
                    Ok(lengths)
                },
            )
        });
        let mut exits = vec![Vec::new(); 256];
        for (plies, plane) in lists.collect::<Result<Vec<_>, _>>()?.into_iter().flatten() {
            exits[plies as usize].push(plane);
        }
        let (doomed, lost) = (Pages::zeroed(planes)?, Pages::zeroed(planes)?);
        Ok(Self { color, moves: Moves::new(index, color), cells, open, doomed, lost, exits })
    }

    /// Finds the outcomes of so many plies, and says which planes have one.
    fn advance<V: Vector<Cell = C>>(
        &mut self,
        index: &Index,
        plies: u32,
        (other, changed): (&Self, &[bool]),
        rights: &[Plane],
        stage: &Stage,
    ) -> Result<Vec<bool>, Halt> {
        let is_win = plies % 2 == 1;
        let ply = Ply {
            index,
            color: self.color,
            // One that does not fit is caught once it is known to be needed.
            value: C::pack(if is_win { Outcome::Win(plies) } else { Outcome::Loss(plies) })
                .unwrap_or(C::SPARE),
            is_first: plies == 0,
            links: &self.moves.links,
            targets: if is_win { &other.lost } else { &other.open },
            changed,
            rights,
        };
        let (mut marks, mut has_exit) = (vec![false; changed.len()], vec![false; changed.len()]);
        self.moves.mark_parents(changed, &mut marks);
        for &plane in self.exits.get(plies as usize).into_iter().flatten() {
            (marks[plane as usize], has_exit[plane as usize]) = (true, true);
        }
        let sets = (
            self.open.par_chunks_mut(BATCH),
            self.doomed.par_chunks_mut(BATCH),
            self.lost.par_chunks_mut(BATCH),
        );
        let batches = (marks.par_chunks_mut(BATCH), self.cells.par_chunks_mut(BATCH), sets)
            .into_par_iter()
            .enumerate();
        batches.for_each(|(batch, (marks, cells, (open, doomed, lost)))| {
            V::enable(
                #[inline(always)]
                || {
                    for (at, mark) in marks.iter_mut().enumerate().filter(|it| *it.1) {
                        let plane = batch * BATCH + at;
                        let mut due = EMPTY;
                        if has_exit[plane] {
                            due = holding::<V>(&cells[at], ply.value, &open[at]);
                        }
                        let found = match is_win {
                            true => ply.wins(plane, due, &mut open[at]),
                            false => {
                                ply.losses(plane, &due, &open[at], &mut doomed[at], &mut lost[at])
                            }
                        };
                        *mark = !bits::is_empty(&found);
                        if *mark {
                            write::<V>(&mut cells[at], ply.value, &found);
                        }
                    }
                },
            );
        });
        stage.check().map(|()| marks)
    }

    /// What is neither won nor lost is drawn.
    fn finish<V: Vector<Cell = C>>(mut self) -> Pages<Cells<C>> {
        (&mut self.cells[..], &mut self.open[..], &self.lost[..]).into_par_iter().for_each(
            |(cells, open, lost)| {
                V::enable(
                    #[inline(always)]
                    || {
                        bits::combine(open, lost, |open, lost| open & !lost);
                        write::<V>(cells, C::DRAW, open);
                    },
                );
            },
        );
        self.cells
    }
}

impl<C> Ply<'_, C> {
    /// The positions that have a move to one that the last ply found lost, or an exit that is `due`.
    #[inline(always)]
    fn wins(&self, plane: usize, mut due: Plane, open: &mut Plane) -> Plane {
        if bits::is_empty(open) {
            return EMPTY;
        }
        let base = self.index.sites[plane].base as usize;
        if self.changed[base] {
            bits::combine(
                &mut due,
                &bits::king_steps(&self.targets[base], self.color),
                |all, it| all | it,
            );
        }
        for links in self.links[plane].chunk_by(|a, b| a.symmetry == b.symmetry) {
            let mut links =
                links.iter().filter(|link| self.changed[link.child as usize]).peekable();
            if let Some(symmetry) = links.peek().map(|link| link.symmetry) {
                bits::combine(&mut due, &self.reaching(links, symmetry), |all, it| all | it);
            }
        }
        bits::combine(&mut due, open, |won, open| won & open);
        bits::combine(open, &due, |open, won| open & !won);
        due
    }

    /// The doomed positions, with those that are now `due`, that have no move to an open one.
    #[inline(always)]
    fn losses(
        &self,
        plane: usize,
        due: &Plane,
        open: &Plane,
        doomed: &mut Plane,
        lost: &mut Plane,
    ) -> Plane {
        bits::combine(doomed, due, |doomed, due| doomed | due);
        bits::combine(doomed, open, |doomed, open| doomed & open);
        if bits::is_empty(doomed) {
            return EMPTY;
        }
        let base = &self.targets[self.index.sites[plane].base as usize];
        let mut stuck = bits::king_steps(base, self.color);
        bits::combine(&mut stuck, doomed, |escapes, doomed| doomed & !escapes);
        for links in self.links[plane].chunk_by(|a, b| a.symmetry == b.symmetry) {
            if bits::is_empty(&stuck) {
                return EMPTY;
            }
            bits::combine(
                &mut stuck,
                &self.reaching(links.iter(), links[0].symmetry),
                |stuck, escapes| stuck & !escapes,
            );
        }
        bits::combine(doomed, &stuck, |doomed, stuck| doomed & !stuck);
        if self.is_first {
            // It is stalemate where the other side could be to move, as the king is then not in check.
            bits::combine(&mut stuck, base, |stuck, is_safe| stuck & !is_safe);
        }
        bits::combine(lost, &stuck, |lost, stuck| lost | stuck);
        stuck
    }

    /// The positions from which one of some moves, all with one symmetry, reaches a target.
    #[inline(always)]
    fn reaching<'a>(&self, links: impl Iterator<Item = &'a Link>, symmetry: Symmetry) -> Plane {
        let mut found = EMPTY;
        for link in links {
            link.follow(&mut found, self.targets, self.rights);
        }
        bits::pull_back(found, symmetry)
    }
}
