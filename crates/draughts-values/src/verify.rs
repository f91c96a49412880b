//! Rechecks a material with the ordinary move generator, and none of the kernel's code.
//!
//! Each tile is solved again by plain retrograde analysis, from the stored values of the positions
//! that its conversions lead to. So a win must lead somewhere, and a cycle of false ones is found.

use std::cmp::Ordering::{self, Equal, Greater, Less};

use foregone_core::ranking::advance;
use foregone_core::{Notation, Outcome, Stage, Stop, parallel};
use foregone_draughts::{Form, Piece, Side, on_fastest};
use foregone_draughts_tables::{Material, Slice};
use foregone_store::packed::Packed;
use foregone_store::{StoreError, Tally};
use foregone_tablebase::Scheme;

use crate::conversion::children;
use crate::scope::counts;
use crate::{Folder, Reader};

/// The low bits of a cell are its stored value plus 2, or 0 if none is stored. The rest is its state.
const STORED_BITS: u32 = 2;
const HOLE: u16 = 0;
const WON: u16 = 1;
const LOST: u16 = 2;
/// Added to either, until the parents have been told.
const FRESH: u16 = 2;
/// Added to the number of moves that are not yet known to lose.
const OPEN: u16 = 4;

/// Checks all the tables of a slice's material if it is the first of them, and otherwise nothing.
pub(crate) fn check(folder: &Folder, slice: Slice, stage: &Stage) -> Result<(), Stop> {
    let (material, memory) = (folder.material(slice), stage.budget().memory);
    let slices = folder.slices(material);
    let Some(values) =
        Reader::open(folder, &folder.list()?, memory / 8).filter(|_| slice == slices[0])
    else {
        return Ok(());
    };
    let scope = &values.scope;
    let [men, kings] = [0, 1].map(|kind| Side::BOTH.map(|side| counts(material, side)[kind]));
    let sets = |squares: u16, count: usize| {
        let (mut set, sets) = (
            Vec::from_iter(0..count as u32),
            scope.geometry.binomials.choose(squares.into(), count),
        );
        Vec::from_iter((0..sets).map(|_| (set.clone(), advance(&mut set)).0))
    };
    let men = Side::BOTH.map(|side| sets(scope.geometry.first_crowning(side), men[side as usize]));
    let kings = kings.map(|count| sets(scope.geometry.edge, count));
    let at_once = rayon::current_num_threads().min(men[0].len() * men[1].len());
    if (4 * kings[0].len() * kings[1].len() * at_once) as u64 > memory / 8 * 7 {
        return Err(Stop::OutOfMemory);
    }
    let check = Check {
        folder,
        values: &values,
        material,
        is_symmetric: slices.len() == 1,
        men,
        kings,
        stage,
    };
    let found = on_fastest!(folder.game().rules(), |form| check.tiles(&form))?;
    let found = if check.is_symmetric { vec![found.into_iter().sum()] } else { found.to_vec() };
    for (slice, found) in slices.into_iter().zip(found) {
        let file = folder.open(slice)?;
        let (tally, sheets) = (file.header().tally, file.header().slice_cells);
        // A sheet that stores no position has not been read yet.
        let packed = Packed::File(Box::new(file));
        (0..sheets).try_for_each(|sheet| packed.block(sheet).map(drop))?;
        if tally != (Tally { longest_win: None, longest_loss: None, ..found }) {
            return Err(StoreError::damaged(
                &folder.path_of(slice),
                "its summary does not match its values",
            )
            .into());
        }
    }
    Ok(())
}

struct Check<'a> {
    folder: &'a Folder,
    values: &'a Reader,
    material: Material,
    is_symmetric: bool,
    /// Each side's placements of men, as it sees them, and of kings.
    men: [Vec<Vec<u32>>; 2],
    kings: [Vec<Vec<u32>>; 2],
    stage: &'a Stage<'a>,
}

impl Check<'_> {
    /// The positions with Black to move, and with White.
    fn tiles<F: Form>(&self, form: &F) -> Result<[Tally; 2], Stop> {
        const BATCH: usize = 1 << 16;
        let (board, tiles) = (form.rules().board, self.men[0].len() * self.men[1].len());
        let step = (BATCH / (self.kings[0].len() * self.kings[1].len())).max(1);
        let tallies = parallel::try_map((0..tiles).step_by(step), |first| {
            let (mut tallies, mut cells, last) =
                ([Tally::default(); 2], Vec::new(), tiles.min(first + step));
            for ranks in
                (first..last).map(|tile| [tile / self.men[1].len(), tile % self.men[1].len()])
            {
                let placed = |side: Side| {
                    let squares = self.men[side as usize][ranks[side as usize]].iter();
                    squares.map(move |&it| (board.view(side, it.into()) as u32, Piece::man(side)))
                };
                // Of two tiles that differ only in colour, one is checked.
                if !self.is_symmetric || ranks[0] >= ranks[1] {
                    let men = Side::BOTH.into_iter().flat_map(placed).collect();
                    let sides = if self.is_symmetric && ranks[0] == ranks[1] { 1 } else { 2 };
                    self.tile(form, men, &mut cells, &mut tallies[..sides])?;
                }
            }
            self.stage.advance(
                (2 - u32::from(self.is_symmetric)) as f64 * (last - first) as f64 / tiles as f64,
            );
            Ok::<_, Stop>(tallies)
        })?;
        Ok([0, 1].map(|side| tallies.iter().map(|it| it[side]).sum()))
    }

    fn tile<F: Form>(
        &self,
        form: &F,
        mut pieces: Vec<(u32, Piece)>,
        cells: &mut Vec<u16>,
        tallies: &mut [Tally],
    ) -> Result<(), Stop> {
        let ([black, white], men) = (self.kings.each_ref().map(Vec::len), pieces.len());
        let mut position_at = |cell: usize| {
            pieces.truncate(men);
            for (side, rank) in Side::BOTH.into_iter().zip([cell / 2 / white, cell / 2 % white]) {
                pieces.extend(
                    self.kings[side as usize][rank].iter().map(|&it| (it, Piece::king(side))),
                );
            }
            let is_clear = |at: usize| pieces[..at].iter().all(|it| it.0 != pieces[at].0);
            (0..pieces.len()).all(is_clear).then(|| form.assemble(&pieces, Side::BOTH[cell % 2]))
        };
        let cell_of = |position: &F::Position| {
            let rank = |side| {
                let (mut rank, mut count) = (0, 0);
                form.visit_squares(position, Piece::king(side), |square| {
                    count += 1;
                    rank += self.values.scope.geometry.binomials.choose(square, count) as usize;
                });
                rank
            };
            2 * (rank(Side::Black) * white + rank(Side::White)) + F::to_move(position) as usize
        };
        cells.clear();
        for cell in 0..2 * black * white {
            if cell % 4096 == 0 {
                self.stage.check()?;
            }
            cells.push(position_at(cell).map_or(Ok(HOLE), |it| self.open(form, &it))?);
        }
        let is_fresh = |cell: u16| (WON + FRESH..=LOST + FRESH).contains(&(cell >> STORED_BITS));
        let (mut from, mut has_news) = (0, false);
        loop {
            let Some(cell) = cells[from..].iter().position(|&it| is_fresh(it)).map(|it| from + it)
            else {
                if !std::mem::take(&mut has_news) {
                    break;
                }
                from = 0;
                continue;
            };
            if cell % 4096 == 0 {
                self.stage.check()?;
            }
            (from, cells[cell]) = (cell, cells[cell] - (FRESH << STORED_BITS));
            let (Some(position), is_lost) = (position_at(cell), cells[cell] >> STORED_BITS == LOST)
            else {
                continue;
            };
            form.visit_unsteps(&position, |parent| {
                let at = cell_of(&parent);
                // If the kings are as they were, a man has stepped in from another tile.
                let state = if at / 2 == cell / 2 { HOLE } else { cells[at] >> STORED_BITS };
                if state > OPEN {
                    let state = if is_lost {
                        WON + FRESH
                    } else if state == OPEN + 1 {
                        LOST + FRESH
                    } else {
                        state - 1
                    };
                    (cells[at], has_news) = (state << STORED_BITS | cells[at] & 3, true);
                }
            });
        }
        for (at, &cell) in cells.iter().enumerate().filter(|it| *it.1 != HOLE) {
            let value = match cell >> STORED_BITS {
                WON => Greater,
                LOST => Less,
                _ => Equal,
            };
            tallies.get_mut(at % 2).into_iter().for_each(|it| it.add(Outcome::ended(value), 1));
            if let Some(stored) = [None, Some(Less), Some(Equal), Some(Greater)]
                [usize::from(cell & 3)]
            .filter(|&it| it != value)
            {
                let position =
                    position_at(at).map(|it| self.folder.game().write_position(&form.unpack(&it)));
                return Err(self.wrong(
                    Side::BOTH[at % 2],
                    &position.unwrap_or_default(),
                    [stored, value],
                ));
            }
        }
        Ok(())
    }

    /// A position's cell, once its conversions have been looked up.
    fn open<F: Form>(&self, form: &F, position: &F::Position) -> Result<u16, Stop> {
        let value = |position: &F::Position| {
            self.values
                .value(form, position)?
                .ok_or_else(|| Stop::undecided("a table that it leads to is missing"))
        };
        let is_stored = !form.must_capture(position) && Reader::is_stored(form, position);
        let stored = if is_stored { (value(position)? as i8 + 2) as u16 } else { 0 };
        let mut state = OPEN;
        for (child, converts) in &children(form, position)? {
            match converts.then(|| value(child)).transpose()? {
                Some(Less) => return Ok((WON + FRESH) << STORED_BITS | stored),
                Some(Greater) => {}
                Some(Equal) | None => state += 1,
            }
        }
        Ok(if state == OPEN { LOST + FRESH } else { state } << STORED_BITS | stored)
    }

    fn wrong(&self, to_move: Side, position: &str, values: [Ordering; 2]) -> Stop {
        let [stored, found] =
            values.map(|it| ["a loss", "a draw", "a win"][(it as i8 + 1) as usize]);
        let path = self.folder.path_of(self.values.scope.stored(self.material.with_turn(to_move)));
        StoreError::damaged(
            &path,
            format!("it gives {position} {stored}, but its moves give {found}"),
        )
        .into()
    }
}

#[cfg(test)]
mod tests {
    use foregone_core::bits::Row;
    use foregone_core::{Budget, Game, Options};
    use foregone_draughts::VARIANTS;
    use foregone_store::Draft;
    use foregone_store::packed::{Effort, pack};

    use super::*;
    use crate::Values;
    use crate::block::{Block, LOSES, NO_WIN};
    use crate::coding::{Frame, encode};

    /// Each move changes the parity of the kings' rows. So if that decides every draw, each value
    /// still agrees with its children's.
    #[test]
    fn a_cycle_of_false_wins_is_found() {
        let (root, budget) = (tempfile::tempdir().unwrap(), Budget::unlimited());
        let folder =
            Folder::new(Values::new(VARIANTS[0], None), &Options::new().tables(&root)).unwrap();
        let (slice, game, scope) =
            (folder.slice_called("KvK").unwrap(), folder.game(), folder.scope().unwrap());
        folder.build(&folder.plan(vec![slice.material]), &budget).unwrap();
        folder.verify(&[slice], &budget).unwrap();
        let open = || Reader::open(&folder, &[slice], 1 << 20).unwrap();
        let pairs = || {
            (0..32)
                .flat_map(|mover| (0..32).map(move |waiter| (mover, waiter)))
                .filter(|it| it.0 + it.1 != 31)
        };
        let position = |(mover, waiter)| {
            game.assemble(
                &[(mover, Piece::king(Side::Black)), (31 - waiter, Piece::king(Side::White))],
                Side::Black,
            )
        };

        let (truth, mut sheet) = (open(), [[Row::EMPTY; 2]; 32]);
        for pair @ (mover, waiter) in pairs() {
            let planted = [Greater, Less][(mover / 4 + waiter / 4) as usize % 2];
            if truth.value(game, &position(pair)).unwrap().unwrap().then(planted) == Less {
                [LOSES, NO_WIN]
                    .into_iter()
                    .for_each(|plane| sheet[waiter as usize][plane].set(mover as usize));
            }
        }
        let (geometry, mut bytes) = (&scope.geometry, Vec::new());
        let armies = scope.armies(slice.material, Side::Black).list(geometry, 0);
        let frame = Frame {
            geometry,
            side: Side::Black,
            waiters: &armies,
            movers: &Block::new(geometry, &armies),
        };
        let header = folder.header(slice, encode::<Row>(frame, &sheet, &mut bytes));
        let sheets = [pack(&bytes, Effort::Smallest).unwrap()];
        Draft::write_packed(&folder.path_of(slice), &header, &sheets).unwrap().publish().unwrap();

        let planted = open();
        for position in pairs().map(position) {
            let worth =
                |it| planted.value(game, &game.play(&position, it)).unwrap().map(Ordering::reverse);
            assert_eq!(
                game.moves(&position).unwrap().iter().map(worth).max().unwrap_or(Some(Less)),
                planted.value(game, &position).unwrap()
            );
        }
        let fault = folder.verify(&[slice], &budget).unwrap_err().to_string();
        assert!(fault.contains("KvK.fgt") && fault.contains("its moves give a draw"), "{fault}");
    }
}
