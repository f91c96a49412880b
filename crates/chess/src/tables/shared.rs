//! Tables that many threads read at once: a cell for a probe, or a plane for the builder.

use std::sync::OnceLock;

use cozy_chess::Color;
use foregone_core::{Cell, Outcome};
use foregone_store::{Room, SharedFile, StoreError};
use rustc_hash::FxHashMap;

use super::folder::Folder;
use super::index::{Index, PLANE_CELLS, Placement, place};
use super::material::Slice;
use crate::game::Position;

/// Some tables of a folder, each opened when it is first read.
pub struct SharedTables {
    folder: Folder,
    tables: FxHashMap<Slice, OnceLock<(Index, SharedFile)>>,
    /// The memory for their blocks, and any fault in reading them.
    pub room: Room,
}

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

impl SharedTables {
    /// Reads some slices of a folder, and keeps up to `most_bytes` of them unpacked.
    pub fn new(folder: &Folder, slices: impl IntoIterator<Item = Slice>, most_bytes: u64) -> Self {
        let tables = slices.into_iter().map(|slice| (slice, OnceLock::new())).collect();
        Self { folder: folder.clone(), tables, room: Room::new(most_bytes) }
    }

    /// Whether it has so many tables, and room for more of their blocks.
    pub fn is_fresh(&self, tables: usize) -> bool {
        self.tables.len() == tables && self.room.is_ample()
    }

    fn open(&self, slice: Slice) -> Result<Option<&(Index, SharedFile)>, StoreError> {
        let Some(table) = self.tables.get(&slice) else { return Ok(None) };
        if table.get().is_none() {
            let index = Index::new(slice.material);
            let file = SharedFile::new(self.folder.open_with(slice, &index)?);
            table.get_or_init(|| (index, file));
        }
        Ok(table.get())
    }

    /// A position's outcome and its table, if that is one of these. No table has castling rights.
    pub fn outcome(&self, position: &Position) -> Result<Option<(Outcome, Slice)>, StoreError> {
        let Some((slice, placement, kings)) = place(position) else { return Ok(None) };
        let Some((index, file)) = self.open(slice)? else { return Ok(None) };
        Ok(Some((file.outcome(index.locate(&placement, kings), &self.room)?, slice)))
    }

    /// Reads the plane of a placement, whose table must be one of these.
    #[inline(always)]
    pub(crate) fn with_plane(
        &self,
        mut placement: Placement,
        to_move: Color,
        read: impl FnOnce(&View),
    ) -> Result<(), StoreError> {
        let (slice, is_mirrored) = placement.normalise(to_move);
        let unfit = |cause: &str| StoreError::damaged(&self.folder.path_of(slice), cause);
        let (index, file) = self.open(slice)?.ok_or_else(|| unfit("it is missing"))?;
        let header = file.file().header();
        // No ending that another leads to has a mate so long that its parent would not fit a byte.
        if header.cell_bytes != 1 || header.tally.longest() >= u8::MAX_PLIES {
            return Err(unfit("its mates are longer than any of its men"));
        }
        let (plane, symmetry) = index.find(&placement);
        let flip = if is_mirrored { 0o70 } else { 0 };
        let squares: [u16; 64] =
            std::array::from_fn(|square| symmetry.of_number(square ^ flip) as u16);
        let mut offsets = [squares.map(|it| 64 * it), squares];
        offsets.rotate_left(is_mirrored.into());
        let view = |cells: &[u8]| cells.first_chunk().map(|cells| read(&View { cells, offsets }));
        file.with_cells(u64::from(plane) * PLANE_CELLS as u64, &self.room, view)?
            .ok_or_else(|| unfit("its blocks do not hold whole planes"))
    }
}
