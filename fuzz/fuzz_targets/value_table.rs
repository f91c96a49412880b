//! Any runs in a table of values are refused, or give values. The file around them is sound, or
//! the fuzzer would never get past its checksums.

#![no_main]

use foregone_core::Options;
use foregone_draughts::{Form, Piece, Side, VARIANTS};
use foregone_draughts_values::{Folder, Reader, Values};
use foregone_store::packed::{Effort, pack};
use foregone_store::{Draft, Tally};
use foregone_tablebase::Scheme;

libfuzzer_sys::fuzz_target!(|input: (u8, &[u8])| {
    let (rules, root) = (VARIANTS[usize::from(input.0 % 3)], tempfile::tempdir().unwrap());
    let folder = Folder::new(Values::new(rules, None), &Options::new().tables(&root)).unwrap();
    let (slice, game) = (folder.slice_called("KvK").unwrap(), folder.game());
    std::fs::create_dir_all(folder.path()).unwrap();
    let (header, sheets) =
        (folder.header(slice, Tally::default()), [pack(input.1, Effort::Smallest).unwrap()]);
    Draft::write_packed(&folder.path_of(slice), &header, &sheets)
        .unwrap()
        .publish_at_once()
        .unwrap();
    let values = Reader::open(&folder, &[slice], 1 << 20).unwrap();
    for square in 1..32 {
        let pieces = [(square, Piece::king(Side::Black)), (0, Piece::king(Side::White))];
        drop(values.value(game, &game.assemble(&pieces, Side::White)));
    }
});
