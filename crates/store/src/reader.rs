//! Reads a table a block at a time, checking each block before it is believed.

use std::cell::RefCell;
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

use foregone_core::excerpt;
use positioned_io::ReadAt;
use zstd::bulk::Decompressor;

use crate::StoreError;
use crate::header::{
    CHECKSUM_BYTES, CODEC, FORMAT_VERSION, Header, MAGIC, MOST_DESCRIPTION_BYTES, OFFSET_BYTES,
    PREFIX_BYTES, block_checksum,
};

/// Well under the limit on open files that most systems set by default.
const MOST_OPEN_FILES: usize = 128;
static OPEN_FILES: AtomicUsize = AtomicUsize::new(0);

/// An open table whose header has been checked.
#[derive(Debug)]
pub struct TableFile {
    path: PathBuf,
    /// None if too many were open. The file is then opened for each read.
    file: Option<File>,
    bytes: u64,
    header: Header,
    description_checksum: u32,
    directory_start: u64,
    /// Tells this table's blocks from others' in a cache.
    pub(crate) identity: u64,
}

fn number(little_endian: &[u8]) -> u64 {
    little_endian.iter().rev().fold(0, |value, &byte| value << 8 | u64::from(byte))
}

impl TableFile {
    /// Opens a table, reading only its header.
    pub fn open(path: &Path) -> Result<Self, StoreError> {
        static OPENED: AtomicU64 = AtomicU64::new(0);
        let damaged = |cause: &str| StoreError::damaged(path, cause);
        let too_new = |feature: String| StoreError::TooNew { path: path.to_owned(), feature };
        let file = File::open(path).map_err(StoreError::reading(path))?;
        let bytes = file.metadata().map_err(StoreError::reading(path))?.len();
        let mut head = Vec::new();
        let read_more = |head: &mut Vec<u8>, count: usize| {
            head.reserve(count);
            match (&file).take(count as u64).read_to_end(head) {
                Ok(read) if read == count => Ok(()),
                Ok(_) => Err(damaged("it ends inside its header")),
                Err(error) => Err(StoreError::reading(path)(error)),
            }
        };

        read_more(&mut head, PREFIX_BYTES)?;
        let description_bytes = number(&head[12..16]) as usize;
        if head[..8] != MAGIC || description_bytes > MOST_DESCRIPTION_BYTES {
            return Err(damaged("it does not start as a table does"));
        }
        read_more(&mut head, description_bytes + CHECKSUM_BYTES)?;
        let (checked, checksum) = head.split_at(PREFIX_BYTES + description_bytes);
        if crc32fast::hash(checked).to_le_bytes() != checksum {
            return Err(damaged("its header fails its checksum"));
        }
        let (version, written_bytes) = (number(&head[8..12]), number(&head[16..24]));
        if version != u64::from(FORMAT_VERSION) {
            return Err(too_new(format!("format version {version}")));
        }
        if bytes != written_bytes {
            return Err(damaged(&format!(
                "it has {bytes} bytes, but {written_bytes} were written"
            )));
        }
        let description = &checked[PREFIX_BYTES..];
        let header: Header = serde_json::from_slice(description)
            .map_err(|_| too_new("a description of another form".to_owned()))?;
        if header.codec != CODEC {
            return Err(too_new(format!("the codec {:?}", header.codec)));
        }
        if !header.is_consistent() || header.block_count() >= bytes / OFFSET_BYTES as u64 {
            return Err(damaged("its header contradicts itself"));
        }
        Ok(Self {
            path: path.to_owned(),
            bytes,
            header,
            description_checksum: crc32fast::hash(description),
            directory_start: head.len() as u64,
            file: (OPEN_FILES.fetch_add(1, Ordering::Relaxed) < MOST_OPEN_FILES).then_some(file),
            identity: OPENED.fetch_add(1, Ordering::Relaxed),
        })
    }

    /// Checks that this is the table that a header describes, whatever its values are.
    pub fn expect(&self, expected: &Header) -> Result<(), StoreError> {
        let (found, path) = (&self.header, self.path.clone());
        if found.rules == expected.rules
            && (&found.index, &found.coding) != (&expected.index, &expected.coding)
        {
            let (index, coding) = (excerpt(&found.index), excerpt(&found.coding));
            let feature = format!("the index {index:?} with the coding {coding:?}");
            return Err(StoreError::TooNew { path, feature });
        }
        let describe = |header: &Header| {
            let Header { slice, to_move, rules, range, slice_cells, .. } = header;
            format!(
                "{slice} ({to_move} side to move, cells {range:?} of {slice_cells}) under {rules}"
            )
        };
        let texts = [found, expected].map(describe);
        let is_same = texts[0] == texts[1];
        let [found, expected] = texts.map(|text| text.escape_debug().take(300).collect());
        if is_same { Ok(()) } else { Err(StoreError::WrongTable { path, found, expected }) }
    }

    /// Where the file is.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The size of the file.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// What the file holds.
    pub fn header(&self) -> &Header {
        &self.header
    }

    /// Appends the little-endian cells of a range of indices, which the file must cover.
    pub fn read_cells(&self, range: Range<u64>, cells: &mut Vec<u8>) -> Result<(), StoreError> {
        let width = u64::from(self.header.cell_bytes);
        let mut next = range.start;
        while next < range.end {
            let block = self.block_of(next)?;
            let held = self.header.block_range(block);
            let end = held.end.min(range.end);
            let wanted =
                ((next - held.start) * width) as usize..((end - held.start) * width) as usize;
            cells.extend(&self.read_block(block)?[wanted]);
            next = end;
        }
        Ok(())
    }

    pub(crate) fn block_of(&self, index: u64) -> Result<u64, StoreError> {
        if !self.header.range.contains(&index) {
            return Err(StoreError::damaged(&self.path, format!("it lacks index {index}")));
        }
        Ok((index - self.header.range.start) / self.header.block_cells)
    }

    fn read_at(&self, offset: u64, buffer: &mut [u8]) -> Result<(), StoreError> {
        let read = match &self.file {
            Some(file) => file.read_exact_at(offset, buffer),
            None => File::open(&self.path).and_then(|file| file.read_exact_at(offset, buffer)),
        };
        read.map_err(|error| match error.kind() {
            std::io::ErrorKind::UnexpectedEof => StoreError::damaged(&self.path, "it is cut short"),
            _ => StoreError::reading(&self.path)(error),
        })
    }

    pub(crate) fn read_block(&self, block: u64) -> Result<Vec<u8>, StoreError> {
        let held = self.header.block_range(block);
        let cell_bytes = (held.end - held.start) as usize * usize::from(self.header.cell_bytes);
        let cells = unpack(&self.read_packed(block, cell_bytes)?, cell_bytes);
        cells.filter(|cells| cells.len() == cell_bytes).ok_or_else(|| {
            StoreError::damaged(&self.path, format!("block {block} does not unpack to its size"))
        })
    }

    /// A block that unpacks to at most so many bytes, checked but still compressed.
    pub(crate) fn read_packed(&self, block: u64, bytes: usize) -> Result<Vec<u8>, StoreError> {
        let damaged =
            |cause: &str| StoreError::damaged(&self.path, format!("block {block} {cause}"));
        let mut offsets = [0; 2 * OFFSET_BYTES];
        self.read_at(self.directory_start + block * OFFSET_BYTES as u64, &mut offsets)?;
        let (start, end) = (number(&offsets[..OFFSET_BYTES]), number(&offsets[OFFSET_BYTES..]));
        let most_bytes = zstd::zstd_safe::compress_bound(bytes) + CHECKSUM_BYTES;
        let length = end.saturating_sub(start);
        if end > self.bytes || !(CHECKSUM_BYTES as u64..=most_bytes as u64).contains(&length) {
            return Err(damaged("has an impossible place in the file"));
        }
        let mut stored = vec![0; length as usize];
        self.read_at(start, &mut stored)?;
        let (compressed, checksum) = stored.split_at(stored.len() - CHECKSUM_BYTES);
        if block_checksum(self.description_checksum, block, compressed) != checksum {
            return Err(damaged("fails its checksum"));
        }
        stored.truncate(stored.len() - CHECKSUM_BYTES);
        Ok(stored)
    }
}

/// Unpacks a block, unless it is broken or has more than some bytes.
pub(crate) fn unpack(compressed: &[u8], most_bytes: usize) -> Option<Vec<u8>> {
    let stated = zstd::zstd_safe::get_frame_content_size(compressed).ok()?;
    let bytes = stated.map_or(most_bytes, |it| it.min(most_bytes as u64) as usize);
    UNPACKER.with_borrow_mut(|it| it.decompress(compressed, bytes)).ok()
}

impl Drop for TableFile {
    fn drop(&mut self) {
        OPEN_FILES.fetch_sub(1, Ordering::Relaxed);
    }
}

thread_local! {
    /// Making one asks the processor what it can do, which is slow in a virtual machine.
    static UNPACKER: RefCell<Decompressor<'static>> = RefCell::default();
}
