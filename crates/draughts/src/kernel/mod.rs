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
//! | `opening`, `captures` | give each row what is known from outside its block |
//! | `iterate`, `lane`, `kings` | settle the moves inside a block, which may cycle |
//! | `export`, `sheet` | hold a finished table, and convert it to and from its file |
//! | `context`, `group` | look-up tables |
//! | `block`, `row`, `simd`, `pages` | vectors and memory |

mod block;
mod captures;
mod context;
mod export;
mod group;
mod iterate;
mod kings;
mod lane;
mod layout;
mod levels;
mod opening;
mod pages;
mod row;
mod sheet;
mod simd;

use foregone_core::{Cell, Halt};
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

        let job = Job { folder, indexer: &indexer, layout, missing, solving, writing };
        if longest_exit < u8::MAX_PLIES {
            self.make_room(&exits, memory - needs.bytes(1));
            let absent = |exit: &&Slice| self.shelf.iter().all(|sheet| sheet.slice != **exit);
            let load = |&exit: &Slice| Sheet::load(folder, &indexer, exit);
            let loaded: Result<Vec<_>, _> = exits.par_iter().filter(absent).map(load).collect();
            self.shelf.extend(loaded?);
            match instructions.run((job, &self.shelf[..])) {
                Err(TableError::Halt(Halt::TooLong)) => {}
                built => return built.map(|sheets| self.shelf.extend(sheets)),
            }
        }

        if needs.bytes(2) > memory {
            return Err(Halt::OutOfMemory.into());
        }
        self.make_room(&[], memory - needs.bytes(2));
        let load = |&exit: &Slice| Sheet::load(folder, &indexer, exit);
        let loaded = exits.par_iter().map(load).collect::<Result<Vec<_>, _>>()?;
        job.run::<Portable<u16>>(&loaded).map(drop)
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

/// The building of one material, before the vector and the width of a row are chosen.
#[derive(Clone, Copy)]
struct Job<'a> {
    folder: &'a Folder,
    indexer: &'a Indexer,
    layout: Layout,
    missing: &'a [Slice],
    solving: &'a Stage<'a>,
    writing: &'a Stage<'a>,
}

impl Job<'_> {
    /// Solves the material and writes it. `exits` holds every sheet that a move leads to.
    fn run<V: Vector<Cell: SharedCell>>(
        self,
        exits: &[Sheet<V::Cell>],
    ) -> Result<Vec<Sheet<V::Cell>>, TableError> {
        let sheets = match vectors_per_row(self.folder.rules()) {
            Some(1) => self.solve::<Vectors<V, u64, 1>>(exits),
            Some(2) => self.solve::<Vectors<V, u64, 2>>(exits),
            //TMP Some(3) => self.solve::<Vectors<V, u128, 3>>(exits),
            //TMP _ => self.solve::<Vectors<V, u128, 4>>(exits),
            _ => panic!(), //DEL
        }?;
        // A win that is too long for a cell would pass for a draw. It needs a child with the
        // longest loss that fits, so the results are sound exactly if there is no such cell.
        let tallies: Vec<_> = sheets.iter().map(|sheet| tally(&sheet.cells)).collect();
        if tallies.iter().any(|tally| tally.longest() >= V::Cell::MAX_PLIES) {
            return Err(Halt::TooLong.into());
        }

        let board = self.folder.board();
        let cells: f64 = self.missing.iter().map(|slice| slice.cells(board)).sum();
        let all = sheets.par_iter().zip(tallies);
        all.filter(|(sheet, _)| self.missing.contains(&sheet.slice)).try_for_each(|(sheet, tally)| {
            self.folder.write(sheet.slice, tally, |range, out| {
                self.writing.advance((range.end - range.start) as f64 / cells);
                V::enable(#[inline(always)] || sheet.pack::<V>(board, self.indexer, range, out));
            })
        })?;
        Ok(sheets)
    }

    fn solve<R: Row>(self, exits: &[Sheet<R::Cell>]) -> Result<Vec<Sheet<R::Cell>>, Halt> {
        let game = Bitboards::new(*self.folder.rules()).ok_or(Halt::OutOfMemory)?;
        let wiped_out = [R::Cell::HOLE.parent()];
        Context::<R>::new(game, self.indexer, self.layout, exits, &wiped_out).solve(self.solving)
    }
}

impl VectorTask for (Job<'_>, &[Sheet<u8>]) {
    type Output = Result<Vec<Sheet<u8>>, TableError>;

    fn run<V: Vector<Cell = u8>>(self) -> Self::Output {
        self.0.run::<V>(self.1)
    }
}
