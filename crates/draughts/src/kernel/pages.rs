//! Large zeroed arrays, on huge pages where the system has them.

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};

use foregone_core::Halt;
use memmap2::MmapMut;
use zerocopy::FromBytes;

use super::row::SharedCell;

const HUGE_PAGE: usize = 2 << 20;

/// Cells that start as holes, and go back to the system when dropped.
pub(super) struct Pages<C> {
    map: MmapMut,
    bytes: usize,
    cell: PhantomData<C>,
}

impl<C: SharedCell> Pages<C> {
    pub(super) fn zeroed(cells: usize) -> Result<Self, Halt> {
        let bytes = cells.checked_mul(size_of::<C>()).ok_or(Halt::OutOfMemory)?;
        // Whole huge pages let the system align the mapping.
        let mapped =
            if bytes > HUGE_PAGE / 2 { bytes.next_multiple_of(HUGE_PAGE) } else { bytes.max(1) };
        let map = MmapMut::map_anon(mapped).map_err(|_| Halt::OutOfMemory)?;
        // Only speed is lost if the advice is not taken.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::HugePage);
        Ok(Self { map, bytes, cell: PhantomData })
    }

    /// The same cells, for several threads to write.
    pub(super) fn shared(&mut self) -> &[C::Atomic] {
        let cells = <[C::Atomic]>::mut_from_bytes(&mut self.map[..self.bytes]);
        cells.unwrap_or_else(|_| unreachable!("a mapping is aligned, and holds whole cells"))
    }
}

impl<C: SharedCell> Deref for Pages<C> {
    type Target = [C];

    #[inline(always)]
    fn deref(&self) -> &[C] {
        let cells = <[C]>::ref_from_bytes(&self.map[..self.bytes]);
        cells.unwrap_or_else(|_| unreachable!("a mapping is aligned, and holds whole cells"))
    }
}

impl<C: SharedCell> DerefMut for Pages<C> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [C] {
        let cells = <[C]>::mut_from_bytes(&mut self.map[..self.bytes]);
        cells.unwrap_or_else(|_| unreachable!("a mapping is aligned, and holds whole cells"))
    }
}
