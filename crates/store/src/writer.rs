//! Writes a table so that it appears whole or not at all.

use std::fs::{self, File};
use std::io::{self, Seek, SeekFrom, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use foregone_core::parallel;

use crate::StoreError;
use crate::header::{
    CHECKSUM_BYTES, FORMAT_VERSION, Header, MAGIC, OFFSET_BYTES, PREFIX_BYTES, block_checksum,
};

/// Compression sets the speed of a build; higher levels save 2% for a third more time.
const ZSTD_LEVEL: i32 = 1;
/// Blocks that one thread compresses into one buffer.
const BLOCKS_PER_RUN: u64 = 16;
/// Runs that each thread is given before the results are written.
const RUNS_PER_THREAD: usize = 8;

/// Where a table stands while it is being written.
pub fn partial_path(path: &Path) -> PathBuf {
    path.with_extension("partial")
}

/// A table that is written but not yet in place. Dropping it deletes it, which gives a full disk
/// its space back.
#[derive(Debug)]
#[must_use]
pub struct Draft {
    path: PathBuf,
    file: File,
}

impl Draft {
    /// Writes the table that `header` describes. The caller holds its lock.
    ///
    /// `fill` appends the little-endian cells of a range of indices to an empty buffer.
    pub fn write(
        path: &Path,
        header: &Header,
        fill: impl Fn(Range<u64>, &mut Vec<u8>) + Sync,
    ) -> Result<Self, StoreError> {
        Self::create(path, header, &|blocks, take| {
            let mut compressor = zstd::bulk::Compressor::new(ZSTD_LEVEL)?;
            let (mut cells, mut compressed) = (Vec::new(), Vec::new());
            for block in blocks {
                cells.clear();
                fill(header.block_range(block), &mut cells);
                compressed.clear();
                compressed.reserve(zstd::zstd_safe::compress_bound(cells.len()));
                compressor.compress_to_buffer(&cells, &mut compressed)?;
                take(block, &compressed);
            }
            Ok(())
        })
    }

    /// The same for blocks that are [packed](crate::packed::pack) already.
    pub fn write_packed(
        path: &Path,
        header: &Header,
        packed: &[Box<[u8]>],
    ) -> Result<Self, StoreError> {
        Self::create(path, header, &|blocks, take| {
            blocks.for_each(|block| take(block, &packed[block as usize]));
            Ok(())
        })
    }

    fn create(path: &Path, header: &Header, compress: Compress) -> Result<Self, StoreError> {
        let file = File::create(partial_path(path)).map_err(StoreError::writing(path))?;
        let draft = Self { path: path.to_owned(), file };
        write_file(&draft.file, header, compress).map_err(StoreError::writing(path))?;
        Ok(draft)
    }

    /// Waits until the disk has the table, and then gives it its name.
    pub fn publish(self) -> Result<(), StoreError> {
        // Some file systems report a full disk only now.
        self.file.sync_data().map_err(StoreError::writing(&self.path))?;
        self.publish_at_once()
    }

    /// Gives it its name with no wait. A power cut may then leave it damaged.
    pub fn publish_at_once(self) -> Result<(), StoreError> {
        fs::rename(partial_path(&self.path), &self.path).map_err(StoreError::writing(&self.path))
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // After publishing there is nothing to delete.
        let _ = fs::remove_file(partial_path(&self.path));
    }
}

/// Consecutive blocks, ready to write.
struct Run {
    bytes: Vec<u8>,
    block_ends: Vec<usize>,
}

/// Hands over each of some blocks, compressed.
type Compress<'a> = &'a (dyn Fn(Range<u64>, &mut dyn FnMut(u64, &[u8])) -> io::Result<()> + Sync);

fn write_file(mut file: &File, header: &Header, compress: Compress) -> io::Result<()> {
    let description = serde_json::to_vec(header)?;
    if description.len() > crate::header::MOST_DESCRIPTION_BYTES {
        return Err(io::Error::other("the rules are too long for a table's header"));
    }
    let description_checksum = crc32fast::hash(&description);
    let blocks = header.block_count();
    let directory_bytes = (blocks + 1) * OFFSET_BYTES as u64;
    let mut end = (PREFIX_BYTES + description.len() + CHECKSUM_BYTES) as u64 + directory_bytes;
    let mut directory = end.to_le_bytes().to_vec();

    let compress_run = |&first: &u64| -> io::Result<Run> {
        let mut run = Run { bytes: Vec::new(), block_ends: Vec::new() };
        compress(first..blocks.min(first + BLOCKS_PER_RUN), &mut |block, compressed| {
            run.bytes.extend(compressed);
            run.bytes.extend(block_checksum(description_checksum, block, compressed));
            run.block_ends.push(run.bytes.len());
        })?;
        Ok(run)
    };

    file.seek(SeekFrom::Start(end))?;
    let mut append = |runs: Vec<Run>| -> io::Result<()> {
        for run in runs {
            file.write_all(&run.bytes)?;
            directory.extend(run.block_ends.iter().flat_map(|&at| (end + at as u64).to_le_bytes()));
            end += run.bytes.len() as u64;
        }
        Ok(())
    };
    let run_starts: Vec<u64> = (0..blocks).step_by(BLOCKS_PER_RUN as usize).collect();
    let mut ready = Vec::new();
    for batch in run_starts.chunks(RUNS_PER_THREAD * rayon::current_num_threads()) {
        let (appended, next) =
            rayon::join(|| append(ready), || parallel::try_map(batch, compress_run));
        appended?;
        ready = next?;
    }
    append(ready)?;

    let mut head = MAGIC.to_vec();
    head.extend(FORMAT_VERSION.to_le_bytes());
    head.extend((description.len() as u32).to_le_bytes());
    head.extend(end.to_le_bytes());
    head.extend(description);
    head.extend(crc32fast::hash(&head).to_le_bytes());
    head.extend(directory);
    file.rewind()?;
    file.write_all(&head)
}
