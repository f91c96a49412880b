//! Table files read back as written, and no damage goes unnoticed.

use std::fs;
use std::ops::Range;
use std::path::Path;

use foregone_store::{BlockCache, Draft, Header, Lock, StoreError, TableFile, Tally};

fn cell(index: u64) -> u16 {
    (index * index % 1009) as u16
}

fn write(path: &Path, range: Range<u64>, block_cells: u64) -> Result<u64, StoreError> {
    let header = Header {
        rules: "test".into(),
        slice: "whole".into(),
        to_move: "either".into(),
        index: "plain".into(),
        coding: "plain".into(),
        cell_bytes: 2,
        slice_cells: 1 << 40,
        range,
        block_cells,
        codec: "zstd".into(),
        tally: Tally::default(),
    };
    Draft::write(path, &header, |range, cells| {
        cells.extend(range.flat_map(|index| cell(index).to_le_bytes()));
    })?
    .publish()?;
    Ok(fs::metadata(path).unwrap().len())
}

fn read_whole(path: &Path) -> Result<Vec<u8>, StoreError> {
    let table = TableFile::open(path)?;
    let mut cells = Vec::new();
    table.read_cells(table.header().range.clone(), &mut cells).map(|()| cells)
}

#[test]
fn a_part_of_a_slice_is_probed_at_its_own_indices() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("part.fgt");
    let bytes = write(&path, 5000..60_001, 100).unwrap();
    let table = TableFile::open(&path).unwrap();
    assert_eq!(table.bytes(), bytes);
    let cache = BlockCache::new(4000);
    let read = |index| cache.with_cells(&table, index, |it| u16::from_le_bytes([it[0], it[1]]));
    let mut random = fastrand::Rng::with_seed(1);
    for index in (0..3000).map(|_| random.u64(5000..60_001)).chain([5000, 60_000]) {
        assert_eq!(read(index).unwrap(), cell(index));
        assert!((1..=4000).contains(&cache.bytes()));
    }
    assert!(read(4999).is_err() && read(60_001).is_err());
    let mut cells = Vec::new();
    table.read_cells(5150..5420, &mut cells).unwrap();
    assert!(cells.into_iter().eq((5150..5420).flat_map(|index| cell(index).to_le_bytes())));
}

#[test]
fn every_flipped_byte_and_every_cut_is_reported_with_the_file_and_the_fix() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("small.fgt");
    write(&path, 0..250, 100).unwrap();
    let sound = fs::read(&path).unwrap();
    assert_eq!(read_whole(&path).unwrap().len(), 500);
    for at in 0..sound.len() {
        let mut flipped = sound.clone();
        flipped[at] ^= 1 << (at % 8);
        for damaged in [&flipped[..], &sound[..at]] {
            fs::write(&path, damaged).unwrap();
            let message = read_whole(&path).unwrap_err().to_string();
            assert!(message.contains("small.fgt") && message.contains("Delete"), "{message}");
        }
    }
}

#[test]
fn a_later_format_version_asks_for_an_upgrade() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("future.fgt");
    write(&path, 0..10, 100).unwrap();
    let mut bytes = fs::read(&path).unwrap();
    bytes[8] = 99;
    let end = 24 + usize::from(u16::from_le_bytes([bytes[12], bytes[13]]));
    let checksum = crc32fast::hash(&bytes[..end]);
    bytes[end..end + 4].copy_from_slice(&checksum.to_le_bytes());
    fs::write(&path, bytes).unwrap();
    assert!(matches!(TableFile::open(&path), Err(StoreError::TooNew { .. })));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_keeps_the_finished_table_and_leaves_no_partial_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kept.fgt");
    write(&path, 0..250, 100).unwrap();
    let partial = foregone_store::partial_path(&path);
    std::os::unix::fs::symlink("/dev/full", &partial).unwrap();
    let message = write(&path, 0..9000, 100).unwrap_err().to_string();
    assert!(message.contains("kept.fgt") && message.contains("free some disk"), "{message}");
    assert_eq!(read_whole(&path).unwrap().len(), 500);
    assert!(partial.symlink_metadata().is_err());
}

#[test]
fn a_lock_has_one_holder_at_a_time() {
    let folder = tempfile::tempdir().unwrap();
    let held = Lock::try_take(folder.path(), "KvK").unwrap();
    assert!(held.is_some());
    assert!(Lock::try_take(folder.path(), "KvK").unwrap().is_none());
    assert!(Lock::try_take(folder.path(), "KvM").unwrap().is_some());
    drop(held);
    assert!(Lock::try_take(folder.path(), "KvK").unwrap().is_some());
}

#[test]
fn a_full_cache_evicts_old_blocks_for_those_in_use() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("large.fgt");
    write(&path, 0..50_000, 100).unwrap();
    let (table, cache) = (TableFile::open(&path).unwrap(), BlockCache::new(8000));
    let read = |block: u64| cache.with_cells(&table, 100 * block, |_| ()).is_ok();
    assert!((0..490).chain((490..500).cycle().take(100)).all(read));
    // Only what the cache holds can be read now.
    fs::write(&path, "").unwrap();
    assert!((490..500).all(read));
    assert!((0..490).filter(|&block| read(block)).count() < 15);
}

#[test]
fn more_tables_can_be_read_than_files_can_be_open() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("many.fgt");
    write(&path, 0..250, 100).unwrap();
    let tables: Vec<_> = (0..3000).map(|_| TableFile::open(&path).unwrap()).collect();
    assert!(tables.iter().all(|table| table.read_cells(0..250, &mut Vec::new()).is_ok()));
}
