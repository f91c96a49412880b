//! What the table layer needs to know of tables of values.

use std::sync::{Arc, OnceLock};

use foregone_core::{Budget, Cost, Names, Stage, Stop};
use foregone_draughts::{Position, Rules, Side, Sparse};
use foregone_draughts_tables::{Endgames, Material, Slice};
use foregone_store::Draft;
use foregone_tablebase::rates::{self, Rate};
use foregone_tablebase::{Job, Method, Order, Scheme};

use crate::cost::Shape;
use crate::geometry::MOST_SQUARES;
use crate::kernel::Kept;
use crate::scope::Scope;
use crate::{Folder, build, verify};

/// The tables of values of one draughts game. They have the materials and names of its distance tables.
#[derive(Clone)]
pub struct Values {
    endgames: Endgames,
    per_side: u32,
    /// The pieces in the largest table of the build in hand.
    goal: u32,
    scope: Arc<OnceLock<Option<Arc<Scope>>>>,
}

impl Values {
    /// Those with at most so many pieces a side.
    pub fn new(rules: Rules, per_side: Option<u32>) -> Self {
        let (endgames, per_side) =
            (Endgames::new(rules.unlimited()), per_side.unwrap_or(Self::MOST_PIECES));
        Self { endgames, per_side, goal: 0, scope: Arc::default() }
    }

    /// The game whose values they hold.
    pub fn game(&self) -> &Sparse {
        self.endgames.game()
    }

    /// None if the board is too large.
    pub(crate) fn scope(&self) -> Option<&Arc<Scope>> {
        let rules = *self.endgames.rules();
        let make = || {
            (rules.board.squares() <= MOST_SQUARES).then(|| Arc::new(Scope::new(rules, Vec::new())))
        };
        self.scope.get_or_init(make).as_ref()
    }

    fn shape(&self, material: Material) -> Option<Shape<'_>> {
        Some(Shape::of(self.scope()?, material))
    }

    /// The rows of a slice that later jobs of the build read.
    pub(crate) fn kept(&self, Slice { material, to_move }: Slice) -> Option<Kept> {
        let has_king = crate::scope::counts(material, to_move.other())[1] > 0;
        let follows_capture =
            material.pieces() < self.goal && material.side_pieces(to_move) < self.per_side;
        if follows_capture { Some(Kept::Whole) } else { has_king.then_some(Kept::Crowned) }
    }
}

impl Scheme for Values {
    type Position = Position;
    type Material = Material;
    type Slice = Slice;
    type Index = ();
    type Kept = ();

    const MOST_PIECES: u32 = Endgames::MOST_PIECES;
    const JOB_NAMES: &str = Endgames::JOB_NAMES;
    const CHECKING: Rate = rates::VALUES_CHECK;
    const VALUES: Option<&str> = Some("runs-of-values");

    fn names(&self) -> Names {
        self.endgames.names()
    }

    fn folder_name(&self) -> String {
        format!("{}-wdl", self.endgames.folder_name())
    }

    fn name(&self, slice: Slice) -> String {
        self.endgames.name(slice)
    }

    fn slice_called(&self, name: &str) -> Option<Slice> {
        self.endgames.slice_called(name).filter(|slice| self.can_store(slice.material))
    }

    fn slice_of(&self, position: &Position) -> Slice {
        self.endgames.slice_of(position)
    }

    fn includes(&self, material: Material) -> bool {
        Side::BOTH.into_iter().all(|side| material.side_pieces(side) <= self.per_side)
    }

    fn material(&self, slice: Slice) -> Material {
        self.endgames.material(slice)
    }

    fn pieces(material: Material) -> u32 {
        material.pieces()
    }

    fn slices(&self, material: Material) -> Vec<Slice> {
        self.endgames.slices(material)
    }

    fn can_store(&self, material: Material) -> bool {
        self.endgames.can_store(material) && self.shape(material).is_some_and(|it| it.can_exist())
    }

    fn up_to(&self, pieces: u32) -> Vec<Material> {
        self.endgames.up_to(pieces).into_iter().filter(|&it| self.includes(it)).collect()
    }

    fn can_reach(&self, from: Material, to: Material) -> bool {
        self.endgames.can_reach(from, to)
    }

    fn exits(&self, material: Material) -> Vec<Slice> {
        let fits_board = |it: &Slice| it.cells(self.endgames.rules().board) > 0.0;
        self.endgames.exits(material).into_iter().filter(fits_board).collect()
    }

    fn children(&self, slice: Slice) -> Vec<Slice> {
        // A table leaves out positions that the other side's moves decide, so its exits count too.
        let material = self.material(slice);
        [self.slices(material), self.exits(material)].concat()
    }

    fn roots(&self, position: &Position, budget: &Budget) -> Result<Vec<Position>, Stop> {
        self.endgames.roots(position, budget)
    }

    fn index(&self, _: Slice) {}

    /// A cell is a whole sheet, so only [`Reader`](crate::Reader) can find a position.
    fn address(&self, (): &(), _: &Position) -> Option<u128> {
        None
    }

    fn describe(&self, slice: Slice, (): &()) -> ([String; 4], Option<u64>) {
        let [rules, name, to_move, _] = self.endgames.describe(slice, &()).0;
        let sheets = self.shape(slice.material).map_or(0, |it| it.sheets() as u64);
        ([rules, name, to_move, "sheets-of-armies".to_owned()], Some(sheets))
    }

    fn aimed_at(&self, goal: u32) -> Self {
        Self { goal, ..self.clone() }
    }

    fn per_side(&self) -> Option<u32> {
        Some(self.per_side).filter(|&it| it < Self::MOST_PIECES)
    }

    fn scratch_name(&self) -> Option<String> {
        Some(format!(
            "{}-pieces-{}-a-side",
            self.goal,
            self.per_side.min(self.goal.saturating_sub(1))
        ))
    }

    fn add_scratch_costs(folder: &Folder, jobs: &mut [Job<Material>]) {
        build::add_scratch_costs(folder, jobs);
    }

    fn cost(&self, material: Material, method: Method) -> Cost {
        let Some(shape) = self.shape(material) else { return self.endgames.cost(material, method) };
        let (cost, slices) = (shape.cost(method), self.slices(material));
        let kept = |(slice, side)| Some(shape.kept_bytes(side, self.kept(slice)?));
        let kept: f64 = slices.into_iter().zip(Side::BOTH).filter_map(kept).sum();
        Cost { memory_bytes: cost.memory_bytes + kept, ..cost }
    }

    fn least_cost(&self, root: Material) -> Option<Cost> {
        self.endgames.least_cost(root)
    }

    fn solve(order: Order<Self>, (): &mut ()) -> Result<Vec<Draft>, Stop> {
        let drafts = build::solve(order.folder, order.material, order.missing, order.solving);
        order.writing.advance(1.0);
        drafts
    }

    fn check(folder: &Folder, slice: Slice, stage: &Stage) -> Result<(), Stop> {
        verify::check(folder, slice, stage)
    }
}
