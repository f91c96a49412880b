//! Any file is refused, or gives cells. The length and the header's checksum are put right first,
//! or the fuzzer would never get past them.

#![no_main]

use foregone_store::{BlockCache, TableFile, keyed};

const PREFIX: usize = 24;

fn mend(bytes: &mut [u8]) -> Option<()> {
    let length = (bytes.len() as u64).to_le_bytes();
    bytes.get_mut(16..PREFIX)?.copy_from_slice(&length);
    let end = PREFIX + u32::from_le_bytes(bytes[12..16].try_into().ok()?) as usize;
    let checksum = crc32fast::hash(bytes.get(..end)?).to_le_bytes();
    bytes.get_mut(end..end + 4)?.copy_from_slice(&checksum);
    Some(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let (mut bytes, file) = (bytes.to_vec(), tempfile::NamedTempFile::new().unwrap());
    mend(&mut bytes);
    std::fs::write(&file, bytes).unwrap();
    if let Ok(table) = TableFile::open(file.path()) {
        drop(keyed::read(&table));
        let (range, cache) = (&table.header().range, BlockCache::new(1 << 16));
        for index in [range.start, range.start.midpoint(range.end), range.end.saturating_sub(1)] {
            let is_read = cache.outcome(&table, index.into()).is_ok_and(|it| it.is_some());
            assert!(!is_read || table.header().coding == "sorted-keys" || range.contains(&index));
        }
    }
});
