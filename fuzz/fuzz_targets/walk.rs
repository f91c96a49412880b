//! Any piece, board and squares are refused, or both methods give the same return time.

#![no_main]

use std::sync::LazyLock;
use std::time::Duration;

use foregone::{Board, Chain, Error, Method, Options, Passage, Question};

static OPTIONS: LazyLock<Options> =
    LazyLock::new(|| Options::new().time(Duration::from_millis(20)).memory(1 << 20));

fn ask(text: &str) -> Result<Passage, Error> {
    let mut lines = text.lines();
    let [piece, size, from, blocked, wrap] =
        ["knight", "6", "1,1", "", ""].map(|usual| lines.next().unwrap_or(usual));
    let board = Board::new(size)?.wrap(!wrap.is_empty()).block(blocked)?;
    let question = Question::new().from(from).mean_only(true).method(Method::All).simulate(1);
    Chain::walk(piece, &board)?.passage(&question, &OPTIONS)
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok([linear, shortcut]) = ask(text).as_ref().map(|passage| &passage.methods[..]) {
        assert!(linear.mean.low <= shortcut.mean.high && shortcut.mean.low <= linear.mean.high);
    }
});
