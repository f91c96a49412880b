//! Short jumps by or over the lane piece, read from tables that are made before the solving.
//!
//! A **landing table** has a row for each placement of the pieces that a jump leaves standing, and
//! in it a cell for each square that the taker may land on: the best that the capture can go on to
//! give. Taken pieces can be left out, as a short jumper never lands on a square that it passed.

use foregone_core::{Cell, Pages, Stage, Stop, parallel};
use foregone_draughts::{Bitboards, Form, LastRow, Piece, Rules, Side, Word};

use super::{either, go_on};
use crate::Material;
use crate::kernel::context::{Fixed, Ranked, RowContext};
use crate::kernel::group::Group;
use crate::kernel::layout::Layout;
use crate::kernel::portion::Portion;
use crate::kernel::ranks::{Ranks, split_stride};
use crate::kernel::row::Row;

/// The rows of a table that one thread fills at a time.
const TASK_ROWS: usize = 1 << 11;

/// The jumps that one square has a part in. Each copies a cell of a landing row into one lane.
#[derive(Clone, Copy)]
struct Jumps<R> {
    landings: [u8; 4],
    /// All ones in the lane that receives each cell.
    masks: [R; 4],
    has_four_directions: bool,
}

impl<R: Row> Jumps<R> {
    /// The jumps of `taker` in each direction: over the bit `place`, or else from it.
    #[inline(never)]
    fn at(game: &Bitboards<R::Word>, taker: Piece, place: u32, is_over: bool) -> Self {
        let directions = game.rules().capture_directions(taker);
        let (mut landings, mut masks) = ([0; 4], [R::holes(); 4]);
        for (at, &direction) in directions.iter().enumerate() {
            let step = |from: R::Word, way| game.step(from, way) & game.squares();
            let here = R::Word::bit(place);
            let (lane, landing) = match is_over {
                true => (step(here, direction.reverse()), step(here, direction)),
                false => (step(here, direction), step(step(here, direction), direction)),
            };
            if lane.any() && landing.any() {
                landings[at] = game.index_of(landing.lowest()) as u8;
                let lane = R::Word::bit(game.index_of(lane.lowest()) as u32);
                masks[at] = R::splat(R::Cell::SPARE).keep(lane);
            }
        }
        Self { landings, masks, has_four_directions: directions.len() == 4 }
    }

    #[inline(always)]
    fn one(&self, at: usize, row: &R::Cells) -> R {
        let cells = R::cells(std::slice::from_ref(row));
        R::splat(cells[usize::from(self.landings[at]) % R::LANES]).and(self.masks[at])
    }

    #[inline(always)]
    fn all(&self, row: &R::Cells) -> R {
        let two = self.one(0, row).max(self.one(1, row));
        if self.has_four_directions { two.max(self.one(2, row).max(self.one(3, row))) } else { two }
    }
}

struct Table<C> {
    taker: Piece,
    /// The pieces left standing, without the taker.
    others: Material,
    strides: [usize; 4],
    cells: Pages<C>,
}

/// The jumps in which the fixed pieces of one kind meet the piece that a row runs over.
pub(super) struct Contact<'a, R: Row> {
    piece: Piece,
    group: &'a Group<R::Word>,
    /// For each bit of the board.
    jumps: &'a [Jumps<R>],
    rows: &'a [R::Cells],
    /// The strides of the other kinds of piece, then of this one.
    strides: [usize; 4],
    stride: usize,
}

impl<'a, R: Row> Contact<'a, R> {
    fn new(
        piece: Piece,
        group: &'a Group<R::Word>,
        jumps: &'a [Jumps<R>],
        table: &'a Table<R::Cell>,
    ) -> Self {
        let (stride, strides) = split_stride(&table.strides, piece);
        Self { piece, group, jumps, rows: R::rows(&table.cells), strides, stride }
    }

    /// Joins these jumps to the `best` of a row's other captures.
    #[inline(always)]
    pub(super) fn join(&self, rules: &Rules, ranks: Ranks, mut best: R) -> R {
        let first = ranks.offset(&self.strides);
        for member in self.group.members(ranks.of(self.piece)) {
            let row = &self.rows[first + self.stride * member.rest as usize];
            best = either(rules, best, self.jumps[member.place as usize].all(row));
        }
        best
    }
}

/// Every landing table that one material needs.
pub(in crate::kernel) struct Landings<R: Row> {
    tables: Vec<Table<R::Cell>>,
    /// For each kind of taker and each bit of the board, the jumps over it and those from it.
    jumps_over: [Vec<Jumps<R>>; 4],
    jumps_from: [Vec<Jumps<R>>; 4],
}

/// The taker and the other pieces of each landing table, after those that it is made from.
pub(in crate::kernel) fn landing_materials(
    rules: &Rules,
    layout: Layout,
) -> Vec<(Piece, Material)> {
    let (lane, material) = (layout.lane, layout.material);
    let enemies = [Piece::man(lane.side.other()), Piece::king(lane.side.other())];
    let takers = enemies.into_iter().filter(|&enemy| rules.may_take(enemy, lane)).chain([lane]);
    let mut tables = Vec::new();
    for taker in takers.filter(|&taker| !rules.flies(taker)) {
        let Some(before) = material.without(taker) else { continue };
        let [man, king] = [Piece::man(taker.side.other()), Piece::king(taker.side.other())];
        let most = if taker == lane { Some(before) } else { before.without(lane) };
        for men in 0..=most.map_or(0, |most| most.count(man)) {
            for kings in 0..=most.map_or(0, |most| most.count(king)) {
                let mut others = before;
                (others.0[man.kind()], others.0[king.kind()]) = (men, kings);
                tables.extend((others != before).then_some((taker, others)));
            }
        }
    }
    tables
}

impl<R: Row> Landings<R> {
    /// For a part, only the rows that its captures can lead to are filled.
    pub(in crate::kernel) fn new(
        context: &RowContext<R>,
        portion: Option<&Portion>,
        stage: &Stage,
    ) -> Result<Self, Stop> {
        let game = &context.game;
        let (jumps_over, jumps_from) = Default::default();
        let mut landings = Self { tables: Vec::new(), jumps_over, jumps_from };
        for taker in Piece::ALL {
            for place in 0..R::Word::BITS {
                landings.jumps_over[taker.kind()].push(Jumps::at(game, taker, place, true));
                landings.jumps_from[taker.kind()].push(Jumps::at(game, taker, place, false));
            }
        }
        for (taker, others) in landing_materials(game.rules(), context.layout) {
            landings.tables.push(landings.table(context, (taker, others), portion, stage)?);
        }
        Ok(landings)
    }

    #[inline(always)]
    fn find(&self, taker: Piece, others: Material) -> Option<&Table<R::Cell>> {
        self.tables.iter().find(|table| table.taker == taker && table.others == others)
    }

    /// The short jumps of `taker`, on any square, over the `victim`s among some other pieces.
    pub(super) fn over<'a>(
        &'a self,
        context: &'a RowContext<R>,
        taker: Piece,
        others: Material,
        victim: Piece,
    ) -> Option<Contact<'a, R>> {
        let table = self.find(taker, others.without(victim)?)?;
        let (group, jumps) = (context.group(others, victim), &self.jumps_over[taker.kind()]);
        let is_allowed = context.game.rules().may_take(taker, victim);
        is_allowed.then(|| Contact::new(victim, group, jumps, table))
    }

    /// The short jumps of the fixed `taker`s over the lane piece.
    pub(super) fn by<'a>(
        &'a self,
        context: &'a RowContext<R>,
        taker: Piece,
    ) -> Option<Contact<'a, R>> {
        let table = self.find(taker, context.fixed.without(taker)?)?;
        let (group, jumps) = (context.group(context.fixed, taker), &self.jumps_from[taker.kind()]);
        Some(Contact::new(taker, group, jumps, table))
    }

    /// The jumps over the lane piece of one `taker` on the bit `place`.
    #[inline(always)]
    pub(super) fn from(&self, taker: Piece, place: u32, others: Ranked) -> R {
        let Some(table) = self.find(taker, others.material) else { return R::holes() };
        let row = &R::rows(&table.cells)[others.ranks.offset(&table.strides)];
        self.jumps_from[taker.kind()][place as usize].all(row)
    }

    fn table(
        &self,
        context: &RowContext<R>,
        (taker, others): (Piece, Material),
        portion: Option<&Portion>,
        stage: &Stage,
    ) -> Result<Table<R::Cell>, Stop> {
        let (groups, enemy) = (context.groups(others), taker.side.other());
        // Men change slowest, so that one block reads few parts of the table.
        let [black_men, black_kings, white_men, white_kings] = groups.placements.map(<[_]>::len);
        let kings = black_kings * white_kings;
        let strides = [white_men * kings, white_kings, kings, 1];
        let over = |victim| self.over(context, taker, others, victim);
        let contacts = [over(Piece::man(enemy)), over(Piece::king(enemy))];

        let blank = if portion.is_some() { Pages::sparse } else { Pages::zeroed };
        let mut cells = blank(black_men * white_men * kings * R::LANES)?;
        let wanted = portion.map(|it| Side::BOTH.map(|side| it.survivors(side, others)));
        let is_wanted = |[black, white]: [u32; 2]| {
            wanted.is_none_or(|men| men[0].contains(black) && men[1].contains(white))
        };
        let digits = |number: usize, base: usize| [(number / base) as u32, (number % base) as u32];
        parallel::try_map(
            R::rows_mut(&mut cells).chunks_mut(TASK_ROWS).enumerate(),
            |(task, rows)| {
                let (first, end) = (task * TASK_ROWS, task * TASK_ROWS + rows.len());
                R::enable(
                    #[inline(always)]
                    || {
                        for placement in first / kings..end.div_ceil(kings) {
                            let (men, start) = (digits(placement, white_men), placement * kings);
                            let count = if is_wanted(men) { kings } else { 0 };
                            for number in start.max(first)..end.min(start + count) {
                                let ranks = Ranks::new(men, digits(number - start, white_kings));
                                if let Some(standing) = groups.place(ranks) {
                                    landing_row::<R>(context, taker, others, &standing, &contacts)
                                        .write(&mut rows[number - first]);
                                }
                            }
                        }
                    },
                );
                stage.check()
            },
        )?;
        Ok(Table { taker, others, strides, cells })
    }
}

#[inline(always)]
fn landing_row<R: Row>(
    context: &RowContext<R>,
    taker: Piece,
    material: Material,
    standing: &Fixed<R::Word>,
    contacts: &[Option<Contact<R>>],
) -> R {
    let (game, rules, enemy) = (&context.game, context.game.rules(), taker.side.other());
    let others = Ranked { material, ranks: standing.ranks };
    let mut further = R::holes();
    for contact in contacts.iter().flatten() {
        further = contact.join(rules, standing.ranks, further);
    }
    let mut stopped: R = context.line(others, taker, enemy).row();
    if !taker.king {
        let crowned = context.line(others, Piece::king(taker.side), enemy);
        for place in game.last_row(taker.side).places() {
            let lane = R::Word::bit(game.index_of(place) as u32);
            stopped = R::splat(crowned.cell(game.index_of(place))).select(lane, stopped);
            further = match rules.last_row {
                LastRow::Stop => further.keep(!lane),
                LastRow::Man => further,
                LastRow::King => R::splat(R::Cell::SPARE).select(lane, further),
            };
        }
    }
    go_on(rules, further, stopped).keep(standing.empty_lanes)
}
