//! The operations that follow a position in EPD.

use foregone_core::InputError;
use foregone_formats::Span;

/// The longest mate that a problem may ask for.
pub const MOST_MOVES: u32 = 1000;

/// Whether a line starts with a board.
pub fn is_record(line: Span) -> bool {
    let first = line.words(char::is_whitespace).next();
    first.is_some_and(|it| {
        it.text.matches('/').count() > 2 && !it.text.contains(['[', '{', ':', '%'])
    })
}

/// What follows an operation's name, without its quotes. Text in quotes has no operations.
pub fn operand<'a>(line: Span<'a>, name: &str) -> Option<Span<'a>> {
    let mut rest = line;
    loop {
        rest = rest.take_while(|it| it.is_whitespace() || it == ';').1;
        let (word, after) = match rest.after("\"") {
            Some(inside) => (inside.part(0..0), inside.skip(inside.text.find('"')? + 1)),
            None => rest.take_while(|it| !it.is_whitespace() && !";\"".contains(it)),
        };
        if word.text == name {
            let after = after.take_while(|it| it == ' ' || it == '\t').1;
            return Some(match after.after("\"") {
                Some(inside) => inside.take_while(|it| it != '"').0,
                None => after.take_while(|it| !";\n".contains(it)).0.trim(),
            });
        }
        rest = Some(after).filter(|it| !it.text.is_empty())?;
    }
}

/// The number in `#3`, or alone.
pub fn moves_in(text: Span) -> Result<i32, InputError> {
    let moves = text.after("#").unwrap_or(text).trim().text.parse().ok();
    moves.filter(|it: &i32| (1..=MOST_MOVES).contains(&it.unsigned_abs())).ok_or_else(|| {
        text.refusal("is not the length of a mate", "give a number of moves, from 1 to 1000")
    })
}

/// The moves of the mate that a line states, as `dm 3`, `bm #3` or a tag of PGN. They are negative if the side to
/// move is the one that is mated.
pub fn mate(line: Span) -> Result<Option<i32>, InputError> {
    let is_mate = |it: &Span| it.text.starts_with('#');
    let marked =
        ["bm", "[Stipulation"].into_iter().find_map(|it| operand(line, it).filter(is_mate));
    let stated = operand(line, "dm").or(marked);
    stated.map(moves_in).transpose()
}
