//! Finds the losses and the wins of each length in turn.

use cozy_chess::{Color, Piece, Square};
use foregone_chess::Man;
use foregone_core::counting::Counted;
use foregone_core::simd::{Vector, WIDTH};
use foregone_core::{Cell, Outcome, Pages, Stage, Stop, parallel};

use super::Stored;
use super::bits::{self, EMPTY, Plane};
use super::exits::Exits;
use super::moves::{Link, Moves};
use crate::Reader;
use crate::index::Index;
use crate::symmetry::Symmetry;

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
    planes: Planes<C>,
    /// In a table of resets, the positions that were lost before this round.
    lost_before: Option<Pages<Plane>>,
    /// For each number of plies, the planes that may have an exit of that length.
    exits: Vec<Vec<usize>>,
}

struct Planes<C> {
    /// The outcome where that is settled. Until then, that of the best exit, or a loss in 0.
    cells: Pages<Cells<C>>,
    /// Legal, and not found to be won.
    open: Pages<Plane>,
    /// Not yet lost, but with no exit that lasts longer than the plies so far.
    doomed: Pages<Plane>,
    lost: Pages<Plane>,
}

/// The fields of some consecutive [`Planes`].
type Batch<'a, C> = (&'a mut [Cells<C>], &'a mut [Plane], &'a mut [Plane], &'a mut [Plane]);
/// Numbers of plies, each with a plane that has an outcome of that length.
type Found = Result<Vec<(u32, usize)>, Stop>;
/// The work on a batch, given its first plane. It is `dyn` so that all vectors share the plumbing.
type Work<'a, C> = dyn Fn(usize, Batch<C>) -> Found + Sync + 'a;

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
    smaller: Reader,
    stage: &Stage,
) -> Result<[Pages<Cells<V::Cell>>; 2], Stop> {
    let mut sides = [
        Side::open::<V>(index, &smaller, Color::White, stage)?,
        Side::open::<V>(index, &smaller, Color::Black, stage)?,
    ];
    let game = smaller.folder.0;
    drop(smaller);
    let mut rights = sides[0].planes.open[index.first_passing..].to_vec();
    for (right, black) in rights.iter_mut().zip(&sides[1].planes.open[index.first_passing..]) {
        bits::combine(right, black, |white, black| white | black);
    }
    if game.has_rule {
        count_to_resets::<V>(&mut sides, index, &rights, game.least_limit(), stage)?;
    } else {
        count_to_mate::<V>(&mut sides, index, &rights, stage)?;
    }
    let [white, black] = sides;
    Ok([white.finish::<V>(stage)?, black.finish::<V>(stage)?])
}

/// Has each side find the outcomes of so many plies among some planes.
fn advance_both<V: Vector<Cell: Stored>>(
    [white, black]: &mut [Side<V::Cell>; 2],
    (index, rights): (&Index, &[Plane]),
    (plies, among): (u32, Option<&[bool]>),
    changed: &[Vec<bool>; 2],
    stage: &Stage,
) -> Result<[Vec<bool>; 2], Stop> {
    Ok([
        white.advance::<V>(index, (plies, among), (black, &changed[1]), rights, stage)?,
        black.advance::<V>(index, (plies, among), (white, &changed[0]), rights, stage)?,
    ])
}

/// A pawn's move leads to planes that are finished, and counts as one ply. Wins and losses can then
/// have either parity, so each round finds both.
fn count_to_resets<V: Vector<Cell: Stored>>(
    sides: &mut [Side<V::Cell>; 2],
    index: &Index,
    rights: &[Plane],
    limit: u32,
    stage: &Stage,
) -> Result<(), Stop> {
    let advance = |&(man, square): &(Man, Square)| {
        usize::from(man.piece == Piece::Pawn) * square.rank().relative_to(man.color) as usize
    };
    let levels = Vec::from_iter(
        index.sites.iter().map(|it| it.placement.men.iter().map(advance).sum::<usize>()),
    );
    let [none, all] = [false, true].map(|it| [(); 2].map(|()| vec![it; levels.len()]));
    let mates = advance_both::<V>(sides, (index, rights), (0, None), &none, stage)?;
    sides.iter_mut().zip(&mates).for_each(|(side, changed)| side.show_losses(changed));
    for level in (0..=levels.iter().copied().max().unwrap_or(0)).rev() {
        let among = Vec::from_iter(levels.iter().map(|&it| it == level));
        let (mut won, mut lost) = (all.clone(), all.clone());
        for plies in (1..=limit).take_while(|_| among.contains(&true)) {
            let losses =
                advance_both::<V>(sides, (index, rights), (2 * plies, Some(&among)), &won, stage)?;
            won = advance_both::<V>(
                sides,
                (index, rights),
                (2 * plies + 1, Some(&among)),
                &lost,
                stage,
            )?;
            lost = losses;
            sides.iter_mut().zip(&lost).for_each(|(side, changed)| side.show_losses(changed));
            if won == none && lost == none {
                break;
            }
        }
        stage.advance(
            (1.0 - OPENING_SHARE) * among.iter().filter(|&&it| it).count() as f64
                / levels.len() as f64,
        );
    }
    Ok(())
}

fn count_to_mate<V: Vector<Cell: Stored>>(
    sides: &mut [Side<V::Cell>; 2],
    index: &Index,
    rights: &[Plane],
    stage: &Stage,
) -> Result<(), Stop> {
    let last_exit =
        sides.iter().filter_map(|side| side.exits.iter().rposition(|it| !it.is_empty())).max();
    let (mut changed, mut left) =
        ([(); 2].map(|()| vec![false; index.sites.len()]), 1.0 - OPENING_SHARE);
    for plies in 0.. {
        changed = advance_both::<V>(sides, (index, rights), (plies, None), &changed, stage)?;
        stage.advance(PLY_SHARE * left);
        left *= 1.0 - PLY_SHARE;
        match changed.iter().any(|side| side.contains(&true)) {
            true if plies > V::Cell::MAX_PLIES => return Err(Stop::TooLong),
            false if Some(plies as usize) >= last_exit => break,
            _ => {}
        }
    }
    stage.advance(left);
    Ok(())
}

/// Gives each legal position the outcome of its best exit, and the rest a hole.
#[inline(always)]
fn start<V: Vector>(cells: &mut Cells<V::Cell>, exits: &Exits) {
    for ((row, best), legal) in cells.iter_mut().zip(&exits.best).zip(exits.legal) {
        let halves = row.iter_mut().zip(best.as_chunks::<WIDTH>().0);
        for ((half, best), mask) in halves.zip([legal, legal >> WIDTH]) {
            let best = V::load(&best.map(Cell::resize)).parent();
            best.select(mask as u32, V::splat(V::Cell::HOLE)).store(half);
        }
    }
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

impl<C: Stored> Planes<C> {
    fn in_batches(&mut self, stage: &Stage, work: &Work<C>) -> Found {
        let [open, doomed, lost] =
            [&mut self.open, &mut self.doomed, &mut self.lost].map(|set| set.chunks_mut(BATCH));
        let batches = self.cells.chunks_mut(BATCH).zip(open).zip(doomed.zip(lost)).enumerate();
        let found = parallel::try_map(batches, |(number, ((cells, open), (doomed, lost)))| {
            stage.check()?;
            work(number * BATCH, (cells, open, doomed, lost))
        });
        Ok(found?.concat())
    }
}

impl<C: Stored> Side<C> {
    fn open<V: Vector<Cell = C>>(
        index: &Index,
        smaller: &Reader,
        color: Color,
        stage: &Stage,
    ) -> Result<Self, Stop> {
        let count = index.sites.len();
        let (cells, set) = (Pages::zeroed(count)?, || Pages::zeroed(count));
        let mut planes = Planes { cells, open: set()?, doomed: set()?, lost: set()? };
        let lengths = planes.in_batches(stage, &|first, (cells, open, ..)| {
            stage.advance(OPENING_SHARE * cells.len() as f64 / (2 * count) as f64);
            let mut lengths = Vec::new();
            for ((cells, open), plane) in cells.iter_mut().zip(open).zip(first..) {
                let exits = Exits::find(smaller, &index.sites[plane].placement, color)?;
                V::enable(
                    #[inline(always)]
                    || start::<V>(cells, &exits),
                );
                *open = exits.legal;
                let met = (0..=u8::MAX).filter(|&it| exits.met[usize::from(it)]);
                lengths.extend(met.filter_map(|it| Some((it.parent().outcome()?.plies()?, plane))));
            }
            Ok(lengths)
        })?;
        let mut exits = vec![Vec::new(); 256];
        lengths.into_iter().for_each(|(plies, plane)| exits[plies as usize].push(plane));
        let lost_before = smaller.folder.0.has_rule.then(set).transpose()?;
        Ok(Self { color, moves: Moves::new(index, color), planes, lost_before, exits })
    }

    /// Lets the other side see the losses that some planes have gained.
    fn show_losses(&mut self, changed: &[bool]) {
        let planes =
            self.lost_before.iter_mut().flat_map(|it| it.iter_mut()).zip(self.planes.lost.iter());
        planes.zip(changed).filter(|it| *it.1).for_each(|((shown, lost), _)| *shown = *lost);
    }

    /// Finds the outcomes of so many plies, and says which planes have one.
    fn advance<V: Vector<Cell = C>>(
        &mut self,
        index: &Index,
        (plies, among): (u32, Option<&[bool]>),
        (other, changed): (&Self, &[bool]),
        rights: &[Plane],
        stage: &Stage,
    ) -> Result<Vec<bool>, Stop> {
        let is_win = plies % 2 == 1;
        let ply = Ply {
            index,
            color: self.color,
            // One that does not fit is caught once it is known to be needed.
            value: C::pack(if is_win { Outcome::Win(plies) } else { Outcome::Loss(plies) })
                .unwrap_or(C::SPARE),
            is_first: plies == 0,
            links: &self.moves.links,
            targets: if is_win {
                other.lost_before.as_ref().unwrap_or(&other.planes.lost)
            } else {
                &other.planes.open
            },
            changed,
            rights,
        };
        let (mut marks, mut has_exit) = (vec![false; changed.len()], vec![false; changed.len()]);
        self.moves.mark_parents(changed, &mut marks);
        for &plane in self.exits.get(plies as usize).into_iter().flatten() {
            (marks[plane], has_exit[plane]) = (true, true);
        }
        marks
            .iter_mut()
            .zip(among.unwrap_or_default())
            .for_each(|(mark, is_among)| *mark &= is_among);
        let settled = self.planes.in_batches(stage, &|first, (cells, open, doomed, lost)| {
            let (mut settled, marks) = (Vec::new(), &marks[first..][..cells.len()]);
            for at in (0..marks.len()).filter(|&at| marks[at]) {
                let (plane, cells, open) = (first + at, &mut cells[at], &mut open[at]);
                V::enable(
                    #[inline(always)]
                    || {
                        let due = if has_exit[plane] {
                            holding::<V>(cells, ply.value, open)
                        } else {
                            EMPTY
                        };
                        let found = match is_win {
                            true => ply.wins(plane, due, open),
                            false => ply.losses(plane, &due, open, &mut doomed[at], &mut lost[at]),
                        };
                        if !bits::is_empty(&found) {
                            write::<V>(cells, ply.value, &found);
                            settled.push((plies, plane));
                        }
                    },
                );
            }
            Ok(settled)
        })?;
        marks.fill(false);
        settled.into_iter().for_each(|(_, plane)| marks[plane] = true);
        Ok(marks)
    }

    /// What is neither won nor lost is drawn.
    fn finish<V: Vector<Cell = C>>(mut self, stage: &Stage) -> Result<Pages<Cells<C>>, Stop> {
        self.planes.in_batches(stage, &|_, (cells, open, _, lost)| {
            for ((cells, open), lost) in cells.iter_mut().zip(open).zip(lost) {
                bits::combine(open, lost, |open, lost| open & !lost);
                V::enable(
                    #[inline(always)]
                    || write::<V>(cells, C::DRAW, open),
                );
            }
            Ok(Vec::new())
        })?;
        Ok(self.planes.cells)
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
            let steps = bits::king_steps(&self.targets[base], self.color);
            bits::combine(&mut due, &steps, |all, it| all | it);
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
            let escapes = self.reaching(links.iter(), links[0].symmetry);
            bits::combine(&mut stuck, &escapes, |stuck, escapes| stuck & !escapes);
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
