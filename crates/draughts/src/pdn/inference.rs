//! Finds the rules of games that state none, from which rules their moves fit.

use super::Record;
use crate::rules::{LastRow, Numbering, Rules, VARIANTS};

impl Record<'_> {
    /// The greatest number of a square, and whether any has a letter.
    fn squares(&self) -> (u32, bool) {
        let texts = || self.moves().chain(self.setup()).map(|span| span.text);
        let numbers = texts()
            .flat_map(|text| text.split(":H").take(1))
            .flat_map(|text| text.split(|it: char| !it.is_ascii_digit()));
        let is_lettered = |text: &str| {
            text.as_bytes()
                .windows(2)
                .any(|pair| (b'a'..=b'j').contains(&pair[0]) && pair[1].is_ascii_digit())
        };
        (numbers.filter_map(|it| it.parse().ok()).max().unwrap_or(0), texts().any(is_lettered))
    }
}

/// The rules under which the most moves of some games are legal. Where nothing tells them apart,
/// they are the commonest for the board.
pub fn infer_rules(records: &[&Record]) -> Rules {
    /// Enough to tell any two apart.
    const MOST_TRIED: usize = 40;
    /// A wrong move may be legal under other rules by chance, but not this many.
    const LEAST_GAIN: usize = 6;
    let [checkers, international, russian, brazilian, pool, italian, spanish, canadian] = VARIANTS;
    let squares: Vec<_> = records.iter().map(|record| record.squares()).collect();
    // One slip in a book must not change the board of the rest.
    let is_many = |count: usize| 4 * count > squares.len() && (count > 1 || squares.len() == 1);
    let is_common = |test: fn(&&(u32, bool)) -> bool| is_many(squares.iter().filter(test).count());
    // On 8x8, squares 31 and 32 are on the back row, so no game starts from them.
    let opens_on_ten = |record: &&&Record| {
        let first = record.moves().next().filter(|_| record.setup().is_none());
        first.is_some_and(|it| it.text.starts_with("31-") || it.text.starts_with("32-"))
    };
    let forward_russian = Rules { backward_capture: false, last_row: LastRow::Stop, ..russian };
    let candidates = match () {
        () if is_common(|it| it.1) => vec![
            russian,
            brazilian,
            forward_russian,
            Rules { numbering: Numbering::Algebraic, ..checkers },
        ],
        () if is_common(|it| it.0 > 50) => vec![canadian],
        () if is_common(|it| it.0 > 32) || is_many(records.iter().filter(opens_on_ten).count()) => {
            vec![international]
        }
        () => vec![checkers, italian, pool, spanish, international, russian],
    };
    let tried = || records.iter().filter(|record| record.moves().next().is_some()).take(MOST_TRIED);
    let plies = |rules: &Rules| {
        tried().map(|record| record.replay(*rules).map_or(0, |it| it.plies.len())).sum::<usize>()
    };
    let score =
        |&(at, rules): &(usize, &Rules)| plies(rules) + if at == 0 { LEAST_GAIN - 1 } else { 0 };
    candidates.iter().enumerate().rev().max_by_key(score).map_or(checkers, |best| *best.1)
}
