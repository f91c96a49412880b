//! What the table layer needs to know of draughts.

use std::sync::{Arc, OnceLock};

use foregone_core::counting::Counted;
use foregone_core::{Budget, Cost, Names, Notation, Stage, Stop};
use foregone_draughts::{
    Bitboards, Board, Draws, Form, Piece, Position, Rules, Side, Sparse, on_fastest,
};
use foregone_store::Draft;
use foregone_store::cells::tally;
use foregone_tablebase::rates::{self, DRAUGHTS_DISK, Rate, WRITE};
use foregone_tablebase::{Method, Order, PartNeeds, Scheme, no_general_resets};

use crate::cut::{self, Cut, Part};
use crate::kernel::{self, Builder, Needs, Portions, Scope};
use crate::material::MOST_TABLE_PIECES;
use crate::{Folder, IndexedForm, Indexer, Material, Slice, captures};

/// The tables of one draughts game.
#[derive(Clone, Debug)]
pub struct Endgames {
    /// The game without any drawing rule.
    game: Sparse,
    /// The game whose folder it is.
    owner: Rules,
    /// Made on first use, as a board that is too large for tables is too large for this.
    indexer: Arc<OnceLock<Indexer>>,
    bitboards: Arc<OnceLock<Option<Bitboards<u64>>>>,
}

impl Endgames {
    /// With `draws` they are tables of resets. With `draw_after` they hold only bounds.
    pub fn new(owner: Rules) -> Self {
        Self {
            game: Sparse::new(owner.unlimited()),
            owner,
            indexer: Arc::default(),
            bitboards: Arc::default(),
        }
    }

    /// The game whose values the tables hold.
    pub fn game(&self) -> &Sparse {
        &self.game
    }

    /// Its rules.
    #[inline]
    pub fn rules(&self) -> &Rules {
        self.game.rules()
    }

    /// The rule whose resets the tables count to, if they do.
    pub(crate) fn draws(&self) -> Option<&'static Draws> {
        self.owner.draws
    }

    /// The rules that the tables are for.
    fn stored_rules(&self) -> Rules {
        Rules { draw_after: None, ..self.owner }
    }

    pub(crate) fn board(&self) -> Board {
        self.owner.board
    }

    /// What numbers the positions of every table.
    #[inline]
    pub fn indexer(&self) -> &Indexer {
        self.indexer.get_or_init(|| Indexer::new(self.board()))
    }

    /// The game in its quickest form, if the board is small enough.
    pub(crate) fn bitboards(&self) -> Option<&Bitboards<u64>> {
        self.bitboards.get_or_init(|| Bitboards::new(*self.rules())).as_ref()
    }

    fn cells_of(&self, slices: Vec<Slice>) -> f64 {
        slices.iter().map(|slice| slice.cells(self.board())).sum()
    }
}

impl Scheme for Endgames {
    type Position = Position;
    type Material = Material;
    type Slice = Slice;
    type Index = ();
    type Kept = Builder;

    const MOST_PIECES: u32 = MOST_TABLE_PIECES;
    const JOB_NAMES: &str = "give a table such as KMvMM, or the `slice` of a job in a plan";
    const CHECKING: Rate = rates::DRAUGHTS_CHECK;

    fn names(&self) -> Names {
        let rules = self.stored_rules();
        Names::new([rules.full_name(), self.owner.short_name()], rules.sentence())
    }

    fn folder_name(&self) -> String {
        self.owner.folder_name()
    }

    fn is_exact(&self) -> bool {
        self.owner.drawing().is_none()
    }

    fn has_exact_resets(&self) -> bool {
        self.draws().is_some_and(Draws::has_exact_tables)
    }

    fn has_kernel(&self) -> bool {
        kernel::holds(self.rules())
    }

    fn name(&self, slice: Slice) -> String {
        slice.name(self.board())
    }

    fn slice_called(&self, name: &str) -> Option<Slice> {
        Slice::from_name(self.board(), name).filter(|slice| slice.cells(self.board()) > 0.0)
    }

    fn slice_of(&self, position: &Position) -> Slice {
        Slice::of(position).stored(self.board())
    }

    fn material(&self, slice: Slice) -> Material {
        slice.material.canonical(self.board())
    }

    fn pieces(material: Material) -> u32 {
        material.pieces()
    }

    fn slices(&self, material: Material) -> Vec<Slice> {
        material.slices(self.board())
    }

    fn can_store(&self, material: Material) -> bool {
        self.slices(material).iter().all(|slice| slice.is_indexable(self.board()))
    }

    fn up_to(&self, pieces: u32) -> Vec<Material> {
        Material::up_to(self.board(), pieces)
    }

    fn can_reach(&self, from: Material, to: Material) -> bool {
        from.can_reach(to)
            || (self.board().swaps_colours() && from.can_reach(to.with_colours_swapped()))
    }

    fn exits(&self, material: Material) -> Vec<Slice> {
        material.stored_exits(self.board())
    }

    fn children(&self, slice: Slice) -> Vec<Slice> {
        let reply = slice.material.with_turn(slice.to_move.other());
        let exits = slice.material.exits().into_iter().filter(|exit| exit.to_move == reply.to_move);
        [reply].into_iter().chain(exits).map(|child| child.stored(self.board())).collect()
    }

    fn roots(&self, position: &Position, budget: &Budget) -> Result<Vec<Position>, Stop> {
        captures::first_quiet_positions(&self.game, self.game.uncounted(position), budget)
    }

    fn index(&self, _: Slice) {}

    fn address(&self, (): &(), position: &Position) -> Option<u128> {
        Some(self.indexer().locate(&self.game, position)?.1.into())
    }

    fn describe(&self, slice: Slice, (): &()) -> ([String; 4], Option<u64>) {
        let to_move = if self.board().swaps_colours() { "either" } else { slice.to_move.name() };
        let words = [
            &self.stored_rules().table_key(),
            &slice.pieces_name(),
            to_move,
            "men-then-free-kings",
        ];
        (words.map(str::to_owned), Some(slice.cells(self.board()) as u64))
    }

    fn cost(&self, material: Material, method: Method) -> Cost {
        let cells = self.cells_of(self.slices(material));
        let (seconds, bytes) = if method == Method::General {
            let is_wide = Bitboards::<u128>::new(*self.rules()).is_none();
            let rate = if is_wide { rates::DRAUGHTS_SPARSE } else { rates::DRAUGHTS_GENERAL };
            let working = cells * (foregone_solve::BYTES_PER_POSITION + 1) as f64;
            (rate.alone(cells), working + 2.0 * self.cells_of(self.exits(material)))
        } else {
            let needs = Needs::of(self.rules(), material);
            (method.handicap() * needs.seconds + WRITE.seconds(cells), needs.bytes(1))
        };
        Cost {
            cells,
            seconds,
            disk_bytes: cells * DRAUGHTS_DISK,
            memory_bytes: bytes + rates::base_bytes(),
        }
    }

    fn least_cost(&self, root: Material) -> Option<Cost> {
        // A crowded board leads to too many materials to list, so a few stand for them all.
        let some = root.descendants().rev().take(1 << 16);
        let sizes = some.map(|material| self.slices(material)[0].cells(self.board()));
        let (cells, memory_bytes) =
            sizes.fold((0.0, 0.0), |(sum, most), size| (sum + size, size.max(most)));
        Some(Cost {
            cells,
            seconds: WRITE.seconds(cells),
            disk_bytes: cells * DRAUGHTS_DISK,
            memory_bytes,
        })
    }

    fn solve(mut order: Order<Self>, builder: &mut Builder) -> Result<Vec<Draft>, Stop> {
        let Order { folder, material, missing, solving, writing, .. } = order;
        let Method::Kernel(instructions) = folder.method else {
            folder.draws().map_or(Ok(()), |_| Err(no_general_resets()))?;
            let solved =
                on_fastest!(folder.rules(), |form| order.solve_generally(&IndexedForm::new(form)))?;
            writing.advance(1.0);
            let write = |(slice, cells): (Slice, Vec<u16>)| {
                Ok(folder.write(slice, tally(&cells), |range, out: &mut Vec<u16>| {
                    out.extend(&cells[range.start as usize..range.end as usize]);
                })?)
            };
            return solved.into_iter().map(write).collect();
        };
        let rows = kernel::Order { material, missing, scope: Scope::Whole, solving, writing };
        if let Some(part) = order.part {
            let portion = Portions::new(folder.rules()).of(part);
            return portion.build(
                folder,
                kernel::Order { scope: Scope::Part(&portion), ..rows },
                instructions,
            );
        }
        builder.keep_only(order.is_read);
        builder.build(folder, rows, instructions, order.publisher)
    }

    fn check(folder: &Folder, slice: Slice, stage: &Stage) -> Result<(), Stop> {
        on_fastest!(folder.rules(), |form| {
            let write = |position| folder.game.write_position(&form.unpack(&position));
            let mut game = IndexedForm::new(form.to_owned());
            game.counted = folder.draws().map(|_| Sparse::new(folder.owner));
            folder.check_cells((&game, slice), |_| 1, write, stage)
        })
    }

    fn ranks(&self, material: Material) -> [u64; 2] {
        Side::BOTH
            .map(|side| cut::men_placements(self.board(), side, material.count(Piece::man(side))))
    }

    fn is_turned(&self, material: Material, slice: Slice) -> bool {
        cut::is_turned(self.board(), material, slice)
    }

    fn allows(&self, cut: Cut) -> bool {
        self.draws().is_none() && cut::allows(cut, self.board())
    }

    fn part_needs(&self, method: Method) -> impl FnMut(Part) -> PartNeeds<Material> {
        let mut portions = Portions::new(self.rules());
        move |part| {
            let portion = portions.of(part);
            let (seconds, bytes) = portion.needs();
            PartNeeds {
                seconds: method.handicap() * seconds,
                bytes: bytes + rates::base_bytes(),
                after: portion.earlier_parts(),
            }
        }
    }
}
