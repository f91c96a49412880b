//! Large zeroed arrays, on huge pages where the system has them.

#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::atomic::AtomicU64;

use memmap2::{MmapMut, MmapOptions, MmapRaw};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::Stop;

const HUGE_PAGE: usize = 2 << 20;

fn on_huge_pages(options: &mut MmapOptions, bytes: usize) -> Result<MmapMut, Stop> {
    // Whole huge pages let the system align the mapping.
    let mapped =
        if bytes > HUGE_PAGE / 2 { bytes.next_multiple_of(HUGE_PAGE) } else { bytes.max(1) };
    let map = options.len(mapped).map_anon().map_err(|_| Stop::OutOfMemory)?;
    // Only speed is lost if the advice is not taken.
    #[cfg(target_os = "linux")]
    let _ = map.advise(memmap2::Advice::HugePage);
    Ok(map)
}

/// Cells that start as zero, and go back to the system when dropped.
pub struct Pages<C> {
    map: MmapMut,
    bytes: usize,
    cell: PhantomData<C>,
}

impl<C> Pages<C> {
    /// Asks the system for the memory, which it supplies as it is touched.
    pub fn zeroed(cells: usize) -> Result<Self, Stop> {
        let bytes = cells.checked_mul(size_of::<C>()).ok_or(Stop::OutOfMemory)?;
        Ok(Self { map: on_huge_pages(&mut MmapOptions::new(), bytes)?, bytes, cell: PhantomData })
    }

    /// The same for an array of which little is written. It may be far larger than the memory.
    pub fn sparse(cells: usize) -> Result<Self, Stop> {
        let bytes = cells.checked_mul(size_of::<C>()).ok_or(Stop::OutOfMemory)?;
        let map = MmapOptions::new().len(bytes.max(1)).no_reserve_swap().map_anon();
        let map = map.map_err(|_| Stop::OutOfMemory)?;
        // A system that does not take this advice has no huge pages.
        #[cfg(target_os = "linux")]
        let _ = map.advise(memmap2::Advice::NoHugePage);
        Ok(Self { map, bytes, cell: PhantomData })
    }

    /// The same cells as atomics of their size, for several threads to write.
    pub fn shared<A: FromBytes + IntoBytes + KnownLayout>(&mut self) -> &[A] {
        const { assert!(size_of::<A>() == size_of::<C>()) };
        let cells = <[A]>::mut_from_bytes(&mut self.map[..self.bytes]);
        cells.unwrap_or_else(|_| unreachable!("a mapping is aligned, and holds whole cells"))
    }
}

impl<C: FromBytes + Immutable> Deref for Pages<C> {
    type Target = [C];

    #[inline(always)]
    fn deref(&self) -> &[C] {
        let cells = <[C]>::ref_from_bytes(&self.map[..self.bytes]);
        cells.unwrap_or_else(|_| unreachable!("a mapping is aligned, and holds whole cells"))
    }
}

impl<C: FromBytes + IntoBytes + Immutable> DerefMut for Pages<C> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [C] {
        let cells = <[C]>::mut_from_bytes(&mut self.map[..self.bytes]);
        cells.unwrap_or_else(|_| unreachable!("a mapping is aligned, and holds whole cells"))
    }
}

/// Words that start as zero, for any thread to read and write.
pub struct Words {
    map: MmapRaw,
    count: usize,
}

impl Words {
    /// Asks the system for the memory, which it supplies as it is touched. Some may never be.
    pub fn zeroed(count: usize) -> Result<Self, Stop> {
        let bytes = count.checked_mul(size_of::<u64>()).ok_or(Stop::OutOfMemory)?;
        Ok(Self { map: on_huge_pages(MmapOptions::new().no_reserve_swap(), bytes)?.into(), count })
    }
}

impl Deref for Words {
    type Target = [AtomicU64];

    #[inline(always)]
    fn deref(&self) -> &[AtomicU64] {
        // SAFETY: the mapping is aligned to a page, holds `count` words and lives as long as `self`.
        // It is private to this value, and is only ever seen as atomics, for which any bits are valid.
        unsafe { std::slice::from_raw_parts(self.map.as_mut_ptr().cast(), self.count) }
    }
}
