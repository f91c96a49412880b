//! Tables whose blocks have any length, and are compressed as they are made.

use std::cell::RefCell;
use std::io;
use std::path::Path;

use zstd::bulk::Compressor;
use zstd::zstd_safe::CParameter;

use crate::reader::unpack;
use crate::{Header, StoreError, TableFile, Tally, cells};

/// The most bytes in a block.
pub const MOST_BYTES: usize = 1 << 19;

/// The header of a table of so many blocks.
pub fn header(words: [String; 4], coding: &str, blocks: u64, tally: Tally) -> Header {
    Header { coding: coding.to_owned(), block_cells: 1, ..cells::header(words, blocks, tally) }
}

/// What a block's compression is for.
#[derive(Clone, Copy)]
pub enum Effort {
    /// It is kept. Its bytes repeat little, so short matches would cost more than they save.
    Smallest,
    /// It serves one build.
    Quickest,
}

/// Compresses a block.
pub fn pack(bytes: &[u8], effort: Effort) -> Result<Box<[u8]>, StoreError> {
    thread_local! {
        static PACKER: RefCell<Compressor<'static>> = RefCell::default();
    }
    let level = match effort {
        Effort::Smallest => 1,
        Effort::Quickest => -4,
    };
    let packed = PACKER.with_borrow_mut(|packer| -> io::Result<_> {
        packer.set_parameter(CParameter::CompressionLevel(level))?;
        packer.set_parameter(CParameter::MinMatch(7))?;
        packer.compress(bytes)
    });
    // A copy leaves no hole in the heap, as a buffer that is shrunk would.
    Ok(packed.map_err(StoreError::writing(Path::new("a table")))?[..].into())
}

/// Compressed blocks.
pub enum Packed {
    /// On disk.
    File(Box<TableFile>),
    /// In memory.
    Memory(Vec<Box<[u8]>>),
}

impl Packed {
    /// The bytes of a block.
    pub fn block(&self, number: u64) -> Result<Vec<u8>, StoreError> {
        let bytes = match self {
            Self::File(file) => {
                unpack(&file.read_packed(file.block_of(number)?, MOST_BYTES)?, MOST_BYTES)
            }
            Self::Memory(blocks) => {
                blocks.get(number as usize).and_then(|it| unpack(it, MOST_BYTES))
            }
        };
        bytes.ok_or_else(|| self.damaged(number))
    }

    /// The fault of a block that does not hold what it should.
    pub fn damaged(&self, number: u64) -> StoreError {
        let path = if let Self::File(file) = self { file.path() } else { Path::new("in memory") };
        StoreError::damaged(path, format!("block {number} does not unpack to its size"))
    }
}
