//! The fast table builder, which solves a whole row of positions with each vector instruction.
//!
//! One piece of a material is chosen as the **lane** piece, and the others are **fixed**. A **row**
//! has a cell for each square of the lane piece. A **block** is every row with one placement of the
//! fixed men, for both sides to move. Cells are coded so that the best move is an unsigned maximum
//! and an impossible position is zero; a blocked move therefore needs no test, as it reads a zero.
//!
//! | Module | Job |
//! | --- | --- |
//! | `layout` | chooses the lane piece, and estimates time and memory |
//! | `levels` | takes the blocks in an order where men's steps lead to finished ones |
//! | `block`, `captures` | give each row what is known from outside its block |
//! | `iterate`, `lane` | settle the moves inside a block, which may cycle |
//! | `sheet` | holds a finished table, and converts it to and from its file |
//! | `context`, `group` | look-up tables |
//! | `row`, `simd`, `pages` | vectors and memory |

mod block;
mod captures;
mod context;
mod group;
mod iterate;
mod lane;
mod layout;
mod levels;
mod pages;
mod row;
mod sheet;
mod simd;

use foregone_core::{Cell, Halt};
use foregone_store::Tally;
use rayon::prelude::*;

use crate::bitboard::Bitboards;
use crate::rules::Rules;
use crate::tables::folder::tally;
use crate::tables::index::Indexer;
use crate::tables::meter::Stage;
use crate::tables::{Folder, Material, Slice, TableError};
use context::Context;
pub(crate) use layout::Needs;
use layout::{Layout, vectors_per_row};
use row::{Row, SharedCell, Vectors};
use sheet::Sheet;
pub use simd::Instructions;
use simd::{Portable, Vector, VectorTask};

/// Whether the kernel can hold a game's board.
pub(crate) fn holds(rules: &Rules) -> bool {
    vectors_per_row(rules).is_some()
}

/// Builds one material after another, keeping finished sheets for those that follow.
pub(crate) struct Builder<'a> {
    folder: &'a Folder,
    /// Only byte sheets are kept: wide ones are rare, and are read again when needed.
    shelf: Vec<Sheet<u8>>,
}

impl<'a> Builder<'a> {
    pub(crate) fn new(folder: &'a Folder) -> Self {
        Self { folder, shelf: Vec::new() }
    }

    /// Frees the sheets that no later material needs.
    pub(crate) fn keep_only(&mut self, is_needed: impl Fn(Slice) -> bool) {
        self.shelf.retain(|sheet| is_needed(sheet.slice));
    }

    /// Solves a material whose exits are on disk, and writes its `missing` slices.
    pub(crate) fn build(
        &mut self,
        material: Material,
        missing: &[Slice],
        instructions: Instructions,
        solving: &Stage,
        writing: &Stage,
    ) -> Result<(), TableError> {
        let (folder, rules) = (self.folder, self.folder.rules());
        let (indexer, exits) = (Indexer::new(rules.board), material.stored_exits(rules.board));
        let (layout, needs) = (Layout::choose(rules, material), Needs::of(rules, material));
        let memory = solving.budget().memory as f64;
        let mut longest_exit = 0;
        for &exit in &exits {
            longest_exit = longest_exit.max(folder.open(exit)?.header().tally.longest());
        }

        // A win that is too long for a cell would pass for a draw. It needs a child with the
        // longest loss that fits, so the results are sound exactly if there is no such cell.
        if longest_exit < u8::MAX_PLIES {
            self.make_room(&exits, memory - needs.bytes(1));
            let absent = |exit: &&Slice| self.shelf.iter().all(|sheet| sheet.slice != **exit);
            let load = |&exit: &Slice| Sheet::load(folder, &indexer, exit);
            let loaded: Result<Vec<_>, _> = exits.par_iter().filter(absent).map(load).collect();
            self.shelf.extend(loaded?);
            let exits = self.shelf.iter().collect();
            let sheets =
                instructions.run(Solve { rules, indexer: &indexer, layout, exits, solving })?;
            if let Some(tallies) = tally_if_sound(&sheets) {
                write(folder, &indexer, &sheets, &tallies, missing, writing)?;
                self.shelf.extend(sheets);
                return Ok(());
            }
        }

        if needs.bytes(2) > memory {
            return Err(Halt::OutOfMemory.into());
        }
        self.make_room(&[], memory - needs.bytes(2));
        let load = |&exit: &Slice| Sheet::<u16>::load(folder, &indexer, exit);
        let loaded = exits.par_iter().map(load).collect::<Result<Vec<_>, _>>()?;
        let solve =
            Solve { rules, indexer: &indexer, layout, exits: loaded.iter().collect(), solving };
        let sheets = solve.with::<Portable<u16>>()?;
        write(
            folder,
            &indexer,
            &sheets,
            &tally_if_sound(&sheets).ok_or(Halt::TooLong)?,
            missing,
            writing,
        )
    }

    /// Frees the oldest sheets, other than `needed`, until the rest fit in `spare_bytes`.
    fn make_room(&mut self, needed: &[Slice], spare_bytes: f64) {
        let idle_bytes =
            |sheet: &Sheet<u8>| if needed.contains(&sheet.slice) { 0 } else { sheet.cells.len() };
        let mut held: usize = self.shelf.iter().map(idle_bytes).sum();
        self.shelf.retain(|sheet| {
            let keep = held as f64 <= spare_bytes || idle_bytes(sheet) == 0;
            held -= if keep { 0 } else { idle_bytes(sheet) };
            keep
        });
    }
}

/// The tally of each sheet, unless a distance may have overflowed the cell.
fn tally_if_sound<C: SharedCell>(sheets: &[Sheet<C>]) -> Option<Vec<Tally>> {
    let tallies: Vec<_> = sheets.iter().map(|sheet| tally(&sheet.cells)).collect();
    tallies.iter().all(|tally| tally.longest() < C::MAX_PLIES).then_some(tallies)
}

fn write<C: SharedCell>(
    folder: &Folder,
    indexer: &Indexer,
    sheets: &[Sheet<C>],
    tallies: &[Tally],
    missing: &[Slice],
    writing: &Stage,
) -> Result<(), TableError> {
    let board = folder.board();
    let cells: f64 = missing.iter().map(|slice| slice.cells(board)).sum();
    let wanted = sheets.par_iter().zip(tallies).filter(|(sheet, _)| missing.contains(&sheet.slice));
    Ok(wanted.try_for_each(|(sheet, &tally)| {
        folder.write(sheet.slice, tally, |range, out| {
            writing.advance((range.end - range.start) as f64 / cells);
            sheet.pack(board, indexer, range, out);
        })
    })?)
}

/// The solving of one material, before the vector and the width of a row are chosen.
struct Solve<'a, C> {
    rules: &'a Rules,
    indexer: &'a Indexer,
    layout: Layout,
    exits: Vec<&'a Sheet<C>>,
    solving: &'a Stage<'a>,
}

impl<C: SharedCell> Solve<'_, C> {
    fn with<V: Vector<Cell = C>>(self) -> Result<Vec<Sheet<C>>, Halt> {
        match vectors_per_row(self.rules) {
            Some(1) => self.in_rows::<Vectors<V, u64, 1>>(),
            Some(2) => self.in_rows::<Vectors<V, u64, 2>>(),
            Some(3) => self.in_rows::<Vectors<V, u128, 3>>(),
            _ => self.in_rows::<Vectors<V, u128, 4>>(),
        }
    }

    fn in_rows<R: Row<Cell = C>>(self) -> Result<Vec<Sheet<C>>, Halt> {
        let game = Bitboards::new(*self.rules).ok_or(Halt::OutOfMemory)?;
        let wiped_out = [C::HOLE.parent()];
        Context::<R>::new(game, self.indexer, self.layout, &self.exits, &wiped_out)
            .solve(self.solving)
    }
}

impl VectorTask for Solve<'_, u8> {
    type Output = Result<Vec<Sheet<u8>>, Halt>;

    fn run<V: Vector<Cell = u8>>(self) -> Self::Output {
        self.with::<V>()
    }
}
