//! Reads the planes of smaller tables for the kernel.

use cozy_chess::Color;
use foregone_core::Cell;
use foregone_store::StoreError;

use crate::Reader;
use crate::index::{PLANE_CELLS, Placement};

/// A stored plane, seen as the placement that was asked for.
pub(crate) struct View<'a> {
    cells: &'a [u8; PLANE_CELLS],
    /// For White's king and for Black's, what each square adds to the number of a cell.
    offsets: [[u16; 64]; 2],
}

impl View<'_> {
    #[inline(always)]
    pub(crate) fn cell(&self, white_king: usize, black_king: usize) -> u8 {
        self.cells[usize::from(self.offsets[0][white_king % 64] | self.offsets[1][black_king % 64])
            % PLANE_CELLS]
    }
}

/// Reads the plane of a placement, whose table must be one of those.
#[inline(always)]
pub(crate) fn with_plane(
    tables: &Reader,
    mut placement: Placement,
    to_move: Color,
    read: impl FnOnce(&View),
) -> Result<(), StoreError> {
    let (slice, is_mirrored) = placement.normalise(to_move);
    let unfit = |cause: &str| StoreError::damaged(&tables.folder.path_of(slice), cause);
    let (file, index) = tables.table(slice)?.ok_or_else(|| unfit("it is missing"))?;
    let header = file.header();
    // No ending that another leads to has a mate so long that its parent would not fit a byte.
    if header.cell_bytes != 1 || header.tally.longest() >= u8::MAX_PLIES {
        return Err(unfit("its mates are longer than any of its men"));
    }
    let (plane, symmetry) = index.find(&placement);
    let flip = if is_mirrored { 0o70 } else { 0 };
    let squares: [u16; 64] = std::array::from_fn(|square| symmetry.of_number(square ^ flip) as u16);
    let mut offsets = [squares.map(|it| 64 * it), squares];
    offsets.rotate_left(is_mirrored.into());
    let view = |cells: &[u8]| cells.first_chunk().map(|cells| read(&View { cells, offsets }));
    tables
        .cache
        .with_cells(file, u64::from(plane) * PLANE_CELLS as u64, view)?
        .ok_or_else(|| unfit("its blocks do not hold whole planes"))
}
