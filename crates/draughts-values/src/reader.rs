//! Gives the values of positions. Those that a table leaves out are played on until it has them.

use std::cmp::Ordering::{self, Equal, Greater, Less};
use std::io::ErrorKind::NotFound;
use std::sync::{Arc, OnceLock};

use foregone_core::Stop;
use foregone_core::bits::{Bits, BitsTask, Row};
use foregone_core::simd::Instructions;
use foregone_draughts::{Form, Side};
use foregone_draughts_tables::{Material, Slice};
use foregone_store::StoreError;
use foregone_store::packed::Packed;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Folder;
use crate::army::{ABSENT, Armies, Army};
use crate::block::Block;
use crate::cache::{Cache, Recent};
use crate::coding::Runs;
use crate::conversion::children;
use crate::geometry::Geometry;
use crate::scope::Scope;

/// The most positions that one look-up plays through. Few need a hundred.
const MOST_POSITIONS: u32 = 1 << 20;
const MOST_PLIES: usize = 200;

/// Some tables of values, for any number of threads. Each is opened when it is first read.
pub struct Reader {
    pub(crate) scope: Arc<Scope>,
    folder: Option<Folder>,
    instructions: Instructions,
    tables: FxHashMap<Slice, (u32, OnceLock<Table>)>,
    most_pieces: u32,
    recent: Recent,
    /// By the table's number and the sheet's.
    runs: Cache<(u32, u32), Runs>,
    /// By the address of their armies, and their number there.
    blocks: Cache<(usize, u32), Block>,
}

struct Table {
    sheets: Packed,
    movers: Arc<Armies>,
    waiters: Arc<Armies>,
}

/// A position's place in a table.
#[derive(Clone, Copy)]
struct Cell<'a> {
    number: u32,
    table: &'a Table,
    row: u32,
    column: u32,
}

impl Cell<'_> {
    /// No table that can exist has as many as 2⁴⁸ cells, and no game has 2¹⁴ tables.
    #[inline(always)]
    fn key(&self) -> u64 {
        let columns = u64::from(self.table.movers.blocks()) * Row::BITS as u64;
        u64::from(self.number) << 48 | (u64::from(self.row) * columns + u64::from(self.column))
    }
}

/// Finds how many stored cells of a row come before a column, unless that is not stored.
struct Place<'a> {
    geometry: &'a Geometry,
    movers: &'a Block,
    waiter: (Side, &'a Army),
    column: usize,
}

impl BitsTask for Place<'_> {
    type Output = Option<u32>;

    fn run<B: Bits>(self) -> Self::Output {
        let Self { geometry, movers, waiter: (side, waiter), column } = self;
        B::enable(
            #[inline(always)]
            || {
                let stored = movers.stored::<B>(geometry, side, waiter).row();
                let before = |word: usize| column.saturating_sub(64 * word) as u32;
                let count = |word: usize| {
                    (stored.0[word] & !u64::MAX.unbounded_shl(before(word))).count_ones()
                };
                stored.has(column).then(|| (0..8).map(count).sum())
            },
        )
    }
}

impl Table {
    fn new(scope: &Scope, slice: Slice, sheets: Packed) -> Self {
        let [movers, waiters] =
            [slice.to_move, slice.to_move.other()].map(|it| scope.armies(slice.material, it));
        Self { sheets, movers, waiters }
    }
}

/// The line that a look-up is playing through.
struct Line<P> {
    positions: SmallVec<[P; 8]>,
    steps_left: u32,
}

pub(crate) fn material_of(armies: &[Army; 2]) -> Material {
    let [black, white] = armies;
    Material([black.men(), black.kings(), white.men(), white.kings()].map(|it| it.len() as u32))
}

impl Reader {
    /// Reads some tables of a folder, and keeps up to so many bytes of them in memory. It is none
    /// if there is no table.
    pub fn open(folder: &Folder, slices: &[Slice], bytes: u64) -> Option<Self> {
        let tables =
            slices.first().map(|_| slices.iter().map(|&slice| (slice, OnceLock::new())))?;
        let (scope, instructions) =
            (folder.scope()?.clone(), crate::build::instructions(folder.method));
        Some(Self {
            folder: Some(folder.clone()),
            ..Self::new(scope, tables.collect(), instructions, bytes)
        })
    }

    pub(crate) fn in_memory(
        scope: Arc<Scope>,
        tables: Vec<(Slice, Packed)>,
        instructions: Instructions,
        bytes: u64,
    ) -> Self {
        let open = |(slice, sheets)| (slice, OnceLock::from(Table::new(&scope, slice, sheets)));
        let tables = tables.into_iter().map(open).collect();
        Self::new(scope, tables, instructions, bytes)
    }

    fn new(
        scope: Arc<Scope>,
        tables: Vec<(Slice, OnceLock<Table>)>,
        instructions: Instructions,
        bytes: u64,
    ) -> Self {
        Self {
            scope,
            folder: None,
            instructions,
            most_pieces: tables.iter().map(|it| it.0.material.pieces()).max().unwrap_or(0),
            tables: tables
                .into_iter()
                .zip(0..)
                .map(|((slice, table), number)| (slice, (number, table)))
                .collect(),
            recent: Recent::new(bytes / 16),
            runs: Cache::new(bytes / 16 * 13, 1 << 12),
            blocks: Cache::new(bytes / 8, 1 << 12),
        }
    }

    /// Whether it has the table of some positions.
    pub fn has(&self, slice: Slice) -> bool {
        self.tables.contains_key(&self.scope.stored(slice))
    }

    /// The pieces in its largest table.
    pub fn most_pieces(&self) -> u32 {
        self.most_pieces
    }

    /// Black's and White's pieces, unless no table could hold them.
    #[inline(always)]
    pub(crate) fn armies<F: Form>(&self, form: &F, position: &F::Position) -> Option<[Army; 2]> {
        let of = |side| Army::of(&self.scope.geometry, form, position, side);
        Some([of(Side::Black)?, of(Side::White)?])
    }

    /// The value of a position, if these tables give it.
    pub fn value<F: Form>(
        &self,
        form: &F,
        position: &F::Position,
    ) -> Result<Option<Ordering>, Stop> {
        let mut line = Line { positions: SmallVec::new(), steps_left: MOST_POSITIONS };
        self.search(form, position, [Less, Greater], &mut line)
    }

    /// The value, or a bound on it if it is not between two others.
    fn search<F: Form>(
        &self,
        form: &F,
        position: &F::Position,
        window: [Ordering; 2],
        line: &mut Line<F::Position>,
    ) -> Result<Option<Ordering>, Stop> {
        let Some(armies) = self.armies(form, position) else { return Ok(None) };
        let slice = material_of(&armies).with_turn(F::to_move(position));
        if !slice.material.is_contested() {
            return Ok(Some(if form.count_moves(position)? > 0 { Greater } else { Less }));
        }
        let cell = self.locate(&armies, slice)?;
        if let Some(value) = cell.as_ref().and_then(|it| self.recent.get(it.key())) {
            return Ok(Some(value));
        }
        let (must_capture, is_root) = (form.must_capture(position), line.positions.is_empty());
        let is_stored = !must_capture && Self::is_stored(form, position);
        let value = match &cell {
            Some(cell) if is_stored => {
                Some(self.stored(cell, &armies[slice.to_move.other() as usize])?)
            }
            None if !must_capture => None,
            // A side that can win can do so without repeating a position.
            _ if line.positions.contains(position) => Some(Equal),
            _ => self.best_move(form, position, window, line)?,
        };
        // A draw further down a line may be only a bound, or rest on a repetition.
        if let Some((cell, value)) =
            cell.zip(value).filter(|it| is_stored || is_root || it.1 != Equal)
        {
            self.recent.put(cell.key(), value);
        }
        Ok(value)
    }

    fn best_move<F: Form>(
        &self,
        form: &F,
        position: &F::Position,
        [least, most]: [Ordering; 2],
        line: &mut Line<F::Position>,
    ) -> Result<Option<Ordering>, Stop> {
        if line.steps_left == 0 || line.positions.len() == MOST_PLIES {
            return Ok(None);
        }
        line.steps_left -= 1;
        line.positions.push(position.clone());
        let (mut best, mut is_complete) = (Less, true);
        for (child, _) in &children(form, position)? {
            let value =
                self.search(form, child, [most.reverse(), least.max(best).reverse()], line)?;
            (best, is_complete) =
                (best.max(value.map_or(Less, Ordering::reverse)), is_complete && value.is_some());
            if best >= most {
                break;
            }
        }
        line.positions.pop();
        Ok((is_complete || best >= most).then_some(best))
    }

    /// Whether a table holds a position in which there is no capture to make.
    #[inline(always)]
    pub(crate) fn is_stored<F: Form>(form: &F, position: &F::Position) -> bool {
        form.rules().flying_kings || !form.is_threatened(position)
    }

    /// Where Black's and White's armies meet in a table, if there is one.
    #[inline(always)]
    fn locate(&self, armies: &[Army; 2], slice: Slice) -> Result<Option<Cell<'_>>, StoreError> {
        let Some((number, table)) = self.table(self.scope.stored(slice))? else { return Ok(None) };
        let geometry = &self.scope.geometry;
        let column = table.movers.index(geometry, &armies[slice.to_move as usize]);
        let row = table.waiters.index(geometry, &armies[slice.to_move.other() as usize]);
        Ok((column != ABSENT && row != ABSENT).then_some(Cell { number, table, row, column }))
    }

    /// The value that a table holds for a cell, whose row is that of `waiter`.
    fn stored(&self, cell: &Cell, waiter: &Army) -> Result<Ordering, Stop> {
        let (Cell { number, table, row, column }, geometry) = (*cell, &self.scope.geometry);
        let [(movers, column), (waiters, row)] =
            [column, row].map(|it| (it / Row::BITS as u32, it as usize % Row::BITS));
        let sheet = waiters * table.movers.blocks() + movers;
        let damaged = || Stop::from(table.sheets.damaged(sheet.into()));
        let runs = self.runs.get((number, sheet), || {
            let runs =
                Runs::new(table.sheets.block(sheet.into())?, table.waiters.block_size(waiters));
            runs.map(Arc::new).ok_or_else(damaged)
        })?;
        runs.prefetch(row);
        let movers = &self.blocks.get((Arc::as_ptr(&table.movers).addr(), movers), || {
            Ok(Arc::new(Block::new(geometry, &table.movers.list(geometry, movers))))
        })?;
        let waiter = (table.waiters.side, waiter);
        let cells = self.instructions.run_on_bits(Place { geometry, movers, waiter, column });
        let value = cells.and_then(|cells| runs.value(row, cells)).ok_or_else(damaged)?;
        Ok([Greater, Equal, Less][usize::from(value)])
    }

    #[inline(always)]
    fn table(&self, slice: Slice) -> Result<Option<(u32, &Table)>, StoreError> {
        let Some((number, table)) = self.tables.get(&slice) else { return Ok(None) };
        if let (None, Some(folder)) = (table.get(), &self.folder) {
            match folder.open(slice) {
                // A table may be removed at any time after the list was made.
                Err(StoreError::Read { source, .. }) if source.kind() == NotFound => {}
                file => {
                    drop(table.set(Table::new(&self.scope, slice, Packed::File(Box::new(file?)))))
                }
            }
        }
        Ok(table.get().map(|table| (*number, table)))
    }
}
