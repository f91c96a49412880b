//! Positions in the FEN of Portable Draughts Notation: `W:WK27,K23:BK28,12`.

use foregone_core::{Arrange, InputError};
use foregone_formats::Span;

use super::squares::Setup;
use super::{is_blank, is_dash};
use crate::board::{Piece, Side};
use crate::rules::Rules;
use crate::sparse::{Counts, Position, Sparse};

const FORM: &str =
    "write the side to move, then each side's pieces, with K for a king: W:WK27,23:B12";

/// Longer words first, so that `Black` is not read as `B` and a square.
const SIDE_WORDS: [(&str, Side); 6] = [
    ("white", Side::White),
    ("black", Side::Black),
    ("red", Side::Black),
    ("w", Side::White),
    ("b", Side::Black),
    ("r", Side::Black),
];

pub(super) fn write(rules: &Rules, position: &Position) -> String {
    let letter = |side: Side| &side.title()[..1];
    let mut text = letter(position.to_move()).to_owned();
    for side in [Side::White, Side::Black] {
        let mut pieces: Vec<_> = position.pieces().iter().filter(|at| at.1.side == side).collect();
        match rules.writes_algebraic() {
            true => pieces.arrange_by(|at| (at.0.column, std::cmp::Reverse(at.0.row))),
            false => pieces.arrange_by(|at| rules.number(at.0)),
        }
        text.extend([":", letter(side)]);
        for (place, (square, piece)) in pieces.into_iter().enumerate() {
            text += if place > 0 { "," } else { "" };
            text += if piece.king { "K" } else { "" };
            text += &rules.square_name(*square);
        }
    }
    let Counts { quiet_plies, left } = position.counts();
    text.extend((quiet_plies > 0).then(|| format!(":H{quiet_plies}")));
    text.extend(
        ["M", "E"]
            .iter()
            .zip(left)
            .filter_map(|(letter, left)| Some(format!(":{letter}{}", left?))),
    );
    text
}

/// Splits a side's name from the front of a field.
pub(super) fn side_of(field: Span) -> Option<(Side, Span)> {
    SIDE_WORDS.iter().find_map(|&(word, side)| Some((side, field.after(word)?.trim())))
}

/// The side that a field names, if it holds nothing else.
fn bare_side(field: Span) -> Option<Side> {
    side_of(field).filter(|(_, rest)| rest.text.is_empty()).map(|(side, _)| side)
}

/// Takes off `[FEN "…"]`, quotes and the final dot.
fn unwrap(text: Span) -> Span {
    let is_wrapping = |next: char| is_blank(next) || "[]\"'`.,;“”‘’".contains(next);
    let text = text.trim_by(is_wrapping);
    text.after("fen").map_or(text, |rest| rest.trim_by(|next| is_wrapping(next) || next == ':'))
}

/// What stands between two pieces. A spreadsheet that split a FEN at its commas quotes each part.
fn is_separator(next: char) -> bool {
    next == ',' || next == '"' || is_blank(next)
}

/// Whether a field is a move counter, such as `H0` or `F1`.
fn is_counter(field: Span) -> bool {
    let digits = ["h", "f", "m", "e"].iter().find_map(|letter| field.after(letter));
    digits.is_some_and(|digits| digits.trim().text.parse::<u64>().is_ok())
}

pub(super) fn parse(rules: &Rules, text: Span) -> Result<Position, InputError> {
    const MOST_FIELDS: usize = 8;
    let fen = unwrap(text);
    if fen.text.is_empty() {
        return Err(fen.error("the position is empty", FORM));
    }
    let mut fields: Vec<_> = fen.split(':').take(MOST_FIELDS + 1).map(Span::trim).collect();
    if let Some(extra) = fields.get(MOST_FIELDS) {
        return Err(extra.error("there are too many colons for one position", "give one position"));
    }
    let mut counts = Counts::default();
    while fields.len() > 1
        && let Some(counter) = fields.pop_if(|&mut last| is_counter(last))
    {
        if let Some(digits) = counter.after("h").filter(|_| rules.drawing().is_some()) {
            let plies = digits.trim().text.parse().ok().filter(|&plies| plies <= 1_000_000_000);
            counts.quiet_plies = plies.ok_or_else(|| {
                counter.error("this count is too great", "use at most H1000000000")
            })?;
        }
        for (letter, left) in ["m", "e"].iter().zip(&mut counts.left) {
            let Some(digits) = counter.after(letter).filter(|_| rules.draws.is_some()) else {
                continue;
            };
            let fault = |_| counter.error("no count has so many plies left", "use at most 120");
            *left = Some(digits.trim().text.parse().map_err(fault)?);
        }
    }
    // Some programs write a constant `W:` before the real turn.
    let lists = fields.iter().skip(2).filter(|field| !field.text.is_empty()).count();
    if lists == 2 && fields[..2].iter().all(|&field| bare_side(field).is_some()) {
        fields.remove(0);
    }
    let Some(to_move) = bare_side(fields[0]) else {
        return Err(fields[0].refusal("does not say whose turn it is", FORM));
    };
    if fields.len() < 3 {
        return Err(fen.error("the position does not list both sides' pieces", FORM));
    }

    let mut lists: Vec<(Side, Span)> = Vec::new();
    for &field in fields[1..].iter().filter(|field| !field.text.is_empty()) {
        let Some((side, list)) = side_of(field) else {
            return Err(field.refusal("does not start with W or B", FORM));
        };
        if lists.iter().any(|earlier| earlier.0 == side) {
            let cause = format!("{}'s pieces are listed twice", side.title());
            return Err(field.error(cause, "give one list for White (W) and one for Black (B)"));
        }
        lists.push((side, list));
    }
    let k_is_column = k_is_column(rules, &lists);
    let mut setup = Setup::new(rules);
    for (side, list) in lists {
        read_list(rules, side, list, k_is_column, &mut setup)?;
    }
    Ok(Sparse::new(*rules).counting(setup.finish(to_move), counts))
}

/// Whether `k3` is a man in column k, rather than a king on square 3. The other squares tell.
fn k_is_column(rules: &Rules, lists: &[(Side, Span)]) -> bool {
    let items = || lists.iter().flat_map(|list| list.1.text.split(is_separator));
    let is_lettered = |item: &str| {
        item.strip_prefix(['k', 'K'])
            .unwrap_or(item)
            .starts_with(|next: char| next.is_ascii_alphabetic())
    };
    let any_numbered = items().any(|item| item.starts_with(|first: char| first.is_ascii_digit()));
    rules.board.width > 10
        && !any_numbered
        && (rules.writes_algebraic() || items().any(is_lettered))
}

fn read_list(
    rules: &Rules,
    side: Side,
    list: Span,
    k_is_column: bool,
    setup: &mut Setup,
) -> Result<(), InputError> {
    let mut rest = list;
    loop {
        rest = rest.trim_by(is_separator);
        if rest.text.is_empty() {
            return Ok(());
        }
        let up_to = move |name: Span| rest.part(0..name.range().end - rest.range().start);
        let (king, first, after_first) = take_piece(rest, k_is_column);
        let square = rules.parse_square(first)?;
        let piece = Piece { side, king };
        let (dash, after_dash) = after_first.trim().take_while(is_dash);
        if dash.text.is_empty() {
            setup.place(square, piece, up_to(first))?;
            rest = after_first;
            continue;
        }

        let (last_is_king, last, after_last) = take_piece(after_dash.trim(), k_is_column);
        let item = up_to(last);
        let numbers = rules.number(square)..=rules.number(rules.parse_square(last)?);
        let is_lettered = |name: Span| name.text.starts_with(char::is_alphabetic);
        if numbers.is_empty() || is_lettered(first) || is_lettered(last) || (last_is_king && !king)
        {
            let fix = "a range runs up from one number to another: 31-50, or K1-5 for kings";
            return Err(item.refusal("is not a range of squares", fix));
        }
        setup.check_room(numbers.end() - numbers.start() + 1, item)?;
        for number in numbers {
            setup.place(rules.numbered(number), piece, item)?;
        }
        rest = after_last;
    }
}

/// Splits off a king's mark, if any, and the name of a square.
fn take_piece(text: Span, k_is_column: bool) -> (bool, Span, Span) {
    let is_column =
        |rest: &Span| k_is_column && rest.text.starts_with(|next: char| next.is_ascii_digit());
    let after_mark = text.after("k").filter(|rest| !is_column(rest) && !rest.text.is_empty());
    let text_of_name = after_mark.map_or(text, Span::trim);
    let ends_name = |next: char| is_separator(next) || is_dash(next);
    let (name, rest) = text_of_name.take_while(|next| !ends_name(next));
    // An empty name would leave the message with nothing to point at.
    let shown = if name.text.is_empty() { text.take_while(|next| next != ',').0 } else { name };
    (after_mark.is_some(), shown, rest)
}
