//! Finds the rules of a game: from its `GameType` tag, or else from which rules its moves fit.

use foregone_core::{InputError, Message, Remedy, excerpt};

use super::Record;
use crate::board::{Board, Side};
use crate::rules::{LastRow, Numbering, Rules, VARIANTS};

/// The number of each of [`VARIANTS`] in the PDN standard.
const NUMBERS: [u32; 8] = [21, 20, 25, 26, 23, 22, 24, 27];

impl Rules {
    /// The value of a `GameType` tag, if these are the rules of a named variant.
    pub(super) fn game_type(&self) -> Option<u32> {
        VARIANTS.iter().position(|variant| variant == self).map(|at| NUMBERS[at])
    }
}

impl Record<'_> {
    /// The rules that the `GameType` tag gives, if there is one.
    pub fn stated_rules(&self) -> Option<Result<Rules, InputError>> {
        let tag = self.tag("GameType").filter(|tag| !tag.text.is_empty())?;
        let fields: Vec<_> = tag.text.split(',').map(str::trim).collect();
        let is_named = |&at: &usize| {
            fields[0].parse() == Ok(NUMBERS[at])
                || fields[0].eq_ignore_ascii_case(VARIANTS[at].variant)
        };
        let Some(mut rules) = (0..VARIANTS.len()).find(is_named).map(|at| VARIANTS[at]) else {
            let cause = format!("game type {} is not one that foregone plays", excerpt(fields[0]));
            return Some(Err(tag.error(
                cause,
                Message::from("the types are 20 to 27").and("; {} gives other rules", Remedy::Game),
            )));
        };
        if let [_, first, width, height, ..] = fields[..] {
            let side = |text: &str| {
                text.parse().ok().filter(|&side| Board::SIDES.contains(&u64::from(side)))
            };
            let Some((width, height)) = side(width).zip(side(height)) else {
                return Some(Err(
                    tag.error("this game type has no board size", "write it as in 20,W,10,10,N2,0")
                ));
            };
            rules.board = Board { width, height, ..rules.board };
            rules.first = if first.eq_ignore_ascii_case("B") { Side::Black } else { Side::White };
        }
        Some(Ok(rules))
    }

    /// The greatest number of a square, and whether any has a letter.
    fn squares(&self) -> (u32, bool) {
        let texts = || self.moves().chain(self.tag("FEN")).map(|span| span.text);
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
