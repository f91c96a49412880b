//! The armies of a chunk, ready to move and to be captured.

use foregone_core::bits::Row;

use super::party::Party;
use super::remainders::Remainders;
use crate::army::{ABSENT, Army, Lifted};
use crate::block::{Barred, Block};

/// A list for each row.
pub(super) struct Lists<T> {
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T> Lists<T> {
    fn new() -> Self {
        Self { starts: vec![0], items: Vec::new() }
    }

    fn end_row(&mut self) {
        self.starts.push(self.items.len() as u32);
    }

    #[inline(always)]
    pub(super) fn of(&self, row: usize) -> &[T] {
        &self.items[self.starts[row] as usize..self.starts[row + 1] as usize]
    }
}

/// A move to another row of the chunk. Where the other side is on its square, that row is clear.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub(super) row: u32,
    pub(super) square: u16,
    /// All ones if a flying king passes the square of the step before, and otherwise 0.
    pub(super) goes_on: i16,
}

/// A man's move out of the chunk.
#[derive(Clone, Copy)]
pub(super) struct Exit {
    /// Its place in [`Chunk::needs`].
    pub(super) source: u32,
    pub(super) row: u32,
}

/// A block to which a man's move leads.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Need {
    pub(super) is_crowned: bool,
    pub(super) block: u32,
}

pub(super) struct Chunk {
    pub(super) first_block: u32,
    pub(super) armies: Vec<Option<Army>>,
    pub(super) blocks: Vec<(Block, Remainders)>,
    pub(super) steps: Lists<Step>,
    /// The rows that step to each row.
    pub(super) parents: Lists<u32>,
    /// A bit for each row that has a step.
    pub(super) stepping: Vec<u64>,
    pub(super) exits: Lists<Exit>,
    pub(super) needs: Vec<Need>,
}

impl Chunk {
    /// With `men_leave`, a man's move is an exit even if it stays in the chunk.
    pub(super) fn new(party: &Party, number: u32, men_leave: bool) -> Self {
        let (geometry, all) = (party.geometry, &*party.armies);
        let blocks = all.blocks_of(number);
        let armies: Vec<_> = blocks.clone().flat_map(|it| all.list(geometry, it)).collect();
        let next =
            all.next_chunks(geometry, number).into_iter().filter(|&it| men_leave || it != number);
        let mut chunk = Self {
            first_block: blocks.start,
            blocks: armies
                .chunks(Row::BITS)
                .map(|it| (Block::new(geometry, it), Remainders::new(party, it)))
                .collect(),
            steps: Lists::new(),
            parents: Lists::new(),
            stepping: vec![0; armies.len().div_ceil(64)],
            exits: Lists::new(),
            needs: next
                .flat_map(|it| all.blocks_of(it))
                .map(|block| Need { is_crowned: false, block })
                .collect(),
            armies: Vec::new(),
        };
        let mut barred = Barred::new(geometry);
        for (row, army) in armies.iter().enumerate() {
            if let Some(army) = army {
                barred.mark(army.squares(), true);
                chunk.add_moves(party, army, &barred, men_leave);
                barred.mark(army.squares(), false);
            }
            chunk.steps.end_row();
            chunk.exits.end_row();
            chunk.stepping[row / 64] |= u64::from(!chunk.steps.of(row).is_empty()) << (row % 64);
        }
        Self { parents: reversed(&chunk.steps), armies, ..chunk }
    }

    fn add_moves(&mut self, party: &Party, army: &Army, barred: &Barred, men_leave: bool) {
        let (geometry, all) = (party.geometry, &*party.armies);
        let (next, first_crowning) =
            (geometry.neighbours(all.side), geometry.first_crowning(all.side));
        let (first, size) =
            (self.first_block * Row::BITS as u32, all.blocks_in_chunk * Row::BITS as u32);
        for (piece, (from, is_king)) in army.pieces().enumerate() {
            let lifted = Lifted::new(geometry, army, piece);
            let around = next[usize::from(from)].into_iter().take(if is_king { 4 } else { 2 });
            for (direction, mut square) in around.enumerate() {
                let mut goes_on = 0;
                while !barred.has(square) {
                    let crowned =
                        party.crowned.as_ref().filter(|_| !is_king && square >= first_crowning);
                    let is_crowned = crowned.is_some();
                    let index = crowned.map_or(all, |it| &it.1).index_after(
                        geometry,
                        &lifted,
                        square,
                        is_king || is_crowned,
                    );
                    let row = index.wrapping_sub(first);
                    match is_king || !(is_crowned || men_leave || row >= size) {
                        // An anchored man does not have this move.
                        _ if index == ABSENT => {}
                        true => self.steps.items.push(Step { row, square, goes_on }),
                        false => self.add_exit(is_crowned, index),
                    }
                    if !(is_king && geometry.rules.flying_kings) {
                        break;
                    }
                    (square, goes_on) = (next[usize::from(square)][direction], -1);
                }
            }
        }
    }

    fn add_exit(&mut self, is_crowned: bool, index: u32) {
        let need = Need { is_crowned, block: index / Row::BITS as u32 };
        let source = self.needs.iter().position(|&it| it == need).unwrap_or(self.needs.len());
        self.needs.extend((source == self.needs.len()).then_some(need));
        self.exits.items.push(Exit { source: source as u32, row: index % Row::BITS as u32 });
    }

    /// The armies of one of its blocks.
    pub(super) fn armies_in(&self, block: usize) -> &[Option<Army>] {
        &self.armies[block * Row::BITS..self.armies.len().min((block + 1) * Row::BITS)]
    }
}

fn reversed(steps: &Lists<Step>) -> Lists<u32> {
    let rows = steps.starts.len() - 1;
    let mut starts = vec![0; rows + 1];
    steps.items.iter().for_each(|step| starts[step.row as usize] += 1);
    (0..rows).for_each(|row| starts[row + 1] += starts[row]);
    let mut items = vec![0; steps.items.len()];
    for row in 0..rows {
        for step in steps.of(row) {
            starts[step.row as usize] -= 1;
            items[starts[step.row as usize] as usize] = row as u32;
        }
    }
    Lists { starts, items }
}
