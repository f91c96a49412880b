//! What the table layer needs to know of chess.

use foregone_chess::{Chess, Position};
use foregone_core::simd::{Portable, Vector, VectorTask};
use foregone_core::{Cell, Cost, Indexed, Names, Notation, Stage, Stop, parallel};
use foregone_solve::BYTES_PER_POSITION;
use foregone_store::Draft;
use foregone_store::cells::tally;
use foregone_tablebase::rates::{self, Rate};
use foregone_tablebase::{Method, Mined, Order, Scheme, no_general_resets};

use crate::index::{Index, PLANE_CELLS, place};
use crate::{Folder, IndexedChess, MOST_MEN, Material, Slice, kernel};

/// The program itself, and the least room for the blocks of smaller tables.
const BASE_BYTES: f64 = (32 << 20) as f64;

/// The chess tables. With the fifty-move rule they are tables of resets.
#[derive(Clone, Copy, Debug)]
pub struct Endgames(pub Chess);

impl Scheme for Endgames {
    type Position = Position;
    type Material = Material;
    type Slice = Slice;
    type Index = Index;
    type Kept = ();

    const MOST_PIECES: u32 = MOST_MEN;
    const JOB_NAMES: &str = "give a table of up to five men, such as KRBvKR";
    const CHECKING: Rate = rates::CHESS_CHECK;

    fn names(&self) -> Names {
        self.0.names()
    }

    fn folder_name(&self) -> String {
        format!("{}{}", Chess::NAME, if self.0.has_rule { "-fifty" } else { "" })
    }

    fn is_exact(&self) -> bool {
        !self.0.has_rule
    }

    fn has_exact_resets(&self) -> bool {
        self.0.has_rule
    }

    fn name(&self, slice: Slice) -> String {
        slice.to_string()
    }

    fn slice_called(&self, name: &str) -> Option<Slice> {
        Slice::from_name(name)
    }

    fn slice_of(&self, position: &Position) -> Slice {
        Material::of(position).stored(position.to_move()).0
    }

    fn material(&self, slice: Slice) -> Material {
        slice.material
    }

    fn pieces(material: Material) -> u32 {
        material.size()
    }

    fn slices(&self, material: Material) -> Vec<Slice> {
        material.slices()
    }

    fn can_store(&self, material: Material) -> bool {
        material.size() <= MOST_MEN
    }

    fn up_to(&self, pieces: u32) -> Vec<Material> {
        Material::up_to(pieces).into_iter().filter(|it| it.size() <= pieces).collect()
    }

    fn can_reach(&self, from: Material, to: Material) -> bool {
        from.can_reach(to)
    }

    fn exits(&self, material: Material) -> Vec<Slice> {
        material.needs()
    }

    fn children(&self, Slice { material, to_move }: Slice) -> Vec<Slice> {
        Slice::in_order(material.exits(to_move).into_iter().chain([material.stored(!to_move).0]))
    }

    fn index(&self, slice: Slice) -> Index {
        Index::new(slice.material)
    }

    fn address(&self, index: &Index, position: &Position) -> Option<u128> {
        place(position).map(|(_, placement, kings)| index.locate(&placement, kings).into())
    }

    fn describe(&self, slice: Slice, index: &Index) -> ([String; 4], Option<u64>) {
        let rules = if self.0.has_rule { "chess,fifty_moves=yes" } else { "chess,fifty_moves=no" };
        let words = [rules, &slice.to_string(), "either", "least-placement-then-kings"];
        (words.map(str::to_owned), Some(index.cells()))
    }

    /// Past five men, this is only what the size suggests.
    fn cost(&self, material: Material, method: Method) -> Cost {
        // Both sides' moves are solved, even where one table serves both.
        let (solved, cells) =
            (2.0 * material.cells(), material.slices().len() as f64 * material.cells());
        let (rate, bytes) = if method == Method::General {
            let exits: f64 = material.needs().iter().map(|slice| slice.material.cells()).sum();
            (rates::CHESS_GENERAL, cells * (BYTES_PER_POSITION + 3) as f64 + exits)
        } else {
            (rates::CHESS_KERNEL, solved * kernel::bytes_per_cell::<u8>())
        };
        let seconds = method.handicap() * rate.seconds(solved) + rates::WRITE.seconds(cells);
        Cost {
            cells,
            seconds,
            disk_bytes: cells * rates::CHESS_DISK,
            memory_bytes: bytes + BASE_BYTES,
        }
    }

    fn solve(mut order: Order<Self>, (): &mut ()) -> Result<Vec<Draft>, Stop> {
        let Method::Kernel(instructions) = order.folder.method else {
            return if order.folder.0.has_rule {
                Err(no_general_resets().into())
            } else {
                solve_generally(&mut order)
            };
        };
        order.publisher.wait()?;
        match instructions.run(ByteKernel(&order)) {
            Err(Stop::TooLong) => run_kernel::<Portable<u16, false>>(&order),
            done => done,
        }
    }

    fn check(folder: &Folder, slice: Slice, stage: &Stage) -> Result<(), Stop> {
        let mut game = IndexedChess::new(slice.material).with_twins();
        game.game = folder.0;
        let weight = |at: u64| game.index(slice.material).weight(at as usize / PLANE_CELLS);
        folder.check_cells((&game, slice), weight, |it| Chess::PLAIN.write_position(&it), stage)
    }
}

impl Mined for Endgames {
    fn representative(&self, slice: Slice, index: &Index, address: u64) -> Option<Position> {
        let position = index.position_at(slice.to_move, address)?;
        (self.address(index, &position) == Some(address.into())).then_some(position)
    }

    fn after_pass(&self, slice: Slice) -> Slice {
        slice.material.stored(!slice.to_move).0
    }

    fn passed(&self, slice: Slice, index: &Index, address: u64) -> Option<u64> {
        // A pass would lose a right of en passant, and such planes have no weight.
        (index.weight(address as usize / PLANE_CELLS) > 0).then_some(())?;
        match self.keeps_addresses(slice) {
            true => Some(address),
            false => {
                Some(self.address(index, &index.position_at(!slice.to_move, address)?)? as u64)
            }
        }
    }

    fn keeps_addresses(&self, slice: Slice) -> bool {
        self.after_pass(slice) != slice
    }

    fn is_check(&self, position: &Position) -> bool {
        position.checked_king().is_some()
    }
}

struct ByteKernel<'a>(&'a Order<'a, Endgames>);

impl VectorTask for ByteKernel<'_> {
    type Output = Result<Vec<Draft>, Stop>;

    fn run<V: Vector<Cell = u8>>(self) -> Self::Output {
        run_kernel::<V>(self.0)
    }
}

fn run_kernel<V: Vector<Cell: kernel::Stored>>(
    order: &Order<Endgames>,
) -> Result<Vec<Draft>, Stop> {
    let index = Index::new(order.material);
    let own_bytes = 2.0 * index.cells() as f64 * kernel::bytes_per_cell::<V::Cell>();
    let spare =
        order.solving.budget().memory.checked_sub(own_bytes as u64).ok_or(Stop::OutOfMemory)?;
    let sides = kernel::solve::<V>(
        &index,
        order.folder.reader(order.material.needs(), spare / 2),
        order.solving,
    )?;
    let cells =
        |slice: Slice| sides[slice.to_move as usize].as_flattened().as_flattened().as_flattened();
    order.missing.iter().map(|&slice| write(order, &index, slice, cells(slice))).collect()
}

fn solve_generally(order: &mut Order<Endgames>) -> Result<Vec<Draft>, Stop> {
    let game = IndexedChess::new(order.material);
    let solved = order.solve_generally(&game)?;
    let game = game.with_twins();
    let write = |(slice, cells): (Slice, Vec<u16>)| {
        let first = |at: usize| game.locate(&game.position_at(slice, at as u64)?);
        let cell = |at: usize| match cells[at] {
            u16::HOLE => first(at).map_or(u16::HOLE, |it| cells[it.1 as usize]),
            cell => cell,
        };
        let with_twins = parallel::try_map_range(cells.len(), |at| Ok::<_, Stop>(cell(at)))?;
        write(order, game.index(order.material), slice, &with_twins)
    };
    solved.into_iter().map(write).collect()
}

fn write<C: Cell>(
    order: &Order<Endgames>,
    index: &Index,
    slice: Slice,
    cells: &[C],
) -> Result<Draft, Stop> {
    let Order { folder, missing, writing, .. } = *order;
    writing.check()?;
    let planes = cells.chunks(PLANE_CELLS).enumerate();
    let tallies = parallel::map(planes, |(plane, cells)| tally(cells).times(index.weight(plane)));
    let share = 1.0 / (missing.len() * cells.len()) as f64;
    Ok(folder.write(slice, tallies.into_iter().sum(), |range, out| {
        out.extend_from_slice(&cells[range.start as usize..range.end as usize]);
        writing.advance(share * out.len() as f64);
    })?)
}
