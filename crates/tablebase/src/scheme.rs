//! What a game must say of its tables.

use std::fmt::Debug;
use std::hash::Hash;

use foregone_core::simd::Instructions;
use foregone_core::{Budget, Builder, Cost, Error, Names, Stage, Stop};
use foregone_store::Draft;

use crate::rates::Rate;
use crate::{Cut, Folder, Job, Order, Part};

/// How tables are built. Every method writes the same bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The game's own kernel.
    Kernel(Instructions),
    /// The solver that serves any game.
    General,
}

impl Method {
    pub(crate) fn of(builder: Builder) -> Result<Self, Error> {
        let instructions = match builder {
            Builder::Avx512 => Instructions::Avx512,
            Builder::Avx2 => Instructions::Avx2,
            Builder::Portable => Instructions::Portable,
            Builder::General => return Ok(Self::General),
            _ => Instructions::best(),
        };
        instructions.is_available().then_some(Self::Kernel(instructions)).ok_or_else(|| {
            let cause = format!("this processor cannot run the {instructions:?} builder");
            Error::input(cause, "leave the choice of builder to foregone")
        })
    }
}

/// The refusal of [`Method::General`] to build tables of resets.
pub fn no_general_resets() -> Error {
    let cause = "only a kernel builds tables for a drawing rule";
    Error::input(cause, "use another builder, on a board of up to 14x14")
}

/// What the solving of one part needs.
pub struct PartNeeds<M> {
    /// Its time.
    pub seconds: f64,
    /// Its memory.
    pub bytes: f64,
    /// The other parts that it reads.
    pub after: Vec<Part<M>>,
}

/// How one game's positions are shared among tables, and how those are solved and checked.
pub trait Scheme: Clone + Send + Sync + 'static {
    /// The game's positions.
    type Position: Clone + Sync + 'static;
    /// The positions that are solved together. Play never returns to a material that it has left.
    type Material: Copy + Eq + Hash + Debug + Send + Sync;
    /// The positions of one table: a material with a side to move.
    type Slice: Copy + Eq + Hash + Debug + Send + Sync;
    /// What it takes to number the positions of one slice.
    type Index: Send + Sync;
    /// What a build keeps from one material to the next.
    type Kept: Default;

    /// The pieces in the largest table, or 0 for a game that is stored whole.
    const MOST_PIECES: u32;
    /// Says what to type for the name of a job.
    const JOB_NAMES: &str;
    /// The time to check one cell.
    const CHECKING: Rate;
    /// The name of the coding, if the cells are [packed blocks](foregone_store::packed) of values.
    const VALUES: Option<&str> = None;

    /// The full name and the rules are those of the tables, and the short name is the user's game.
    fn names(&self) -> Names;

    /// The name of the game's folder.
    fn folder_name(&self) -> String;

    /// Whether the tables hold the game's own outcomes.
    fn is_exact(&self) -> bool {
        true
    }

    /// If not, whether they are [tables of resets](foregone_core::counting) that give those values.
    fn has_exact_resets(&self) -> bool {
        false
    }

    /// Whether there is a kernel for these rules.
    fn has_kernel(&self) -> bool {
        true
    }

    /// The name of a table.
    fn name(&self, slice: Self::Slice) -> String;

    /// The table with a name.
    fn slice_called(&self, name: &str) -> Option<Self::Slice>;

    /// The table that would hold a position.
    fn slice_of(&self, position: &Self::Position) -> Self::Slice;

    /// The most pieces that a side has in the materials that are wanted, if that is limited.
    fn per_side(&self) -> Option<u32> {
        None
    }

    /// Whether a material is one of those that are wanted.
    fn includes(&self, _material: Self::Material) -> bool {
        true
    }

    /// The material of a table, in the form in which plans list it.
    fn material(&self, slice: Self::Slice) -> Self::Material;

    /// The number of pieces.
    fn pieces(material: Self::Material) -> u32;

    /// The tables that hold a material.
    fn slices(&self, material: Self::Material) -> Vec<Self::Slice>;

    /// Whether those are small enough to exist.
    fn can_store(&self, material: Self::Material) -> bool;

    /// Every material of up to so many pieces, each after those that it leads to.
    fn up_to(&self, pieces: u32) -> Vec<Self::Material>;

    /// Whether play can lead from one material to another, in either colours.
    fn can_reach(&self, from: Self::Material, to: Self::Material) -> bool;

    /// The tables of other materials that one move can lead to.
    fn exits(&self, material: Self::Material) -> Vec<Self::Slice>;

    /// The tables that one move from a table can lead to.
    fn children(&self, slice: Self::Slice) -> Vec<Self::Slice>;

    /// The positions whose tables, with all below them, answer for a position.
    fn roots(&self, position: &Self::Position, _: &Budget) -> Result<Vec<Self::Position>, Stop> {
        Ok(vec![position.clone()])
    }

    /// Prepares to number a table's positions.
    fn index(&self, slice: Self::Slice) -> Self::Index;

    /// Where a position is in its table, unless no table holds such a position.
    fn address(&self, index: &Self::Index, position: &Self::Position) -> Option<u128>;

    /// What a table's header says: its rules, its slice, the side to move and the name of its
    /// index; and its cells, or none if it holds keys.
    fn describe(&self, slice: Self::Slice, index: &Self::Index) -> ([String; 4], Option<u64>);

    /// The same scheme for a build of up to so many pieces, if that changes what its jobs keep.
    #[must_use]
    fn aimed_at(&self, _pieces: u32) -> Self {
        self.clone()
    }

    /// A name for the files that the jobs of one build leave for each other, if there are any.
    fn scratch_name(&self) -> Option<String> {
        None
    }

    /// Adds the cost of making again those of these files that are missing.
    fn add_scratch_costs(_: &Folder<Self>, _: &mut [Job<Self::Material>]) {}

    /// What it takes to build a material.
    fn cost(&self, material: Self::Material, method: Method) -> Cost;

    /// A floor on the cost of all that a material leads to, if that is too much to list.
    fn least_cost(&self, _root: Self::Material) -> Option<Cost> {
        None
    }

    /// Solves a material or a part, and writes the missing files.
    fn solve(order: Order<Self>, kept: &mut Self::Kept) -> Result<Vec<Draft>, Stop>;

    /// Rechecks a table against its children, with none of the kernel's code.
    fn check(folder: &Folder<Self>, slice: Self::Slice, stage: &Stage) -> Result<(), Stop>;

    /// The number of ranks along each of the two ways to cut a material. By default it has no parts.
    fn ranks(&self, _material: Self::Material) -> [u64; 2] {
        [1, 1]
    }

    /// Whether a table's index starts with the second of those, and not the first.
    fn is_turned(&self, _material: Self::Material, _slice: Self::Slice) -> bool {
        false
    }

    /// Whether the kernel can solve the parts of a cut.
    fn allows(&self, _cut: Cut<Self::Material>) -> bool {
        false
    }

    /// Estimates parts. It may keep what it has worked out.
    fn part_needs(
        &self,
        _: Method,
    ) -> impl FnMut(Part<Self::Material>) -> PartNeeds<Self::Material> {
        |_| PartNeeds { seconds: f64::INFINITY, bytes: f64::INFINITY, after: Vec::new() }
    }
}
