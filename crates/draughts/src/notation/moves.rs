//! Moves as people write them: `27-32`, `4x15`, `4x27x38x15`, `c3-d4`.

use foregone_core::{Game, InputError};
use foregone_formats::Span;
use rustc_hash::FxHashMap;

use super::{is_blank, is_dash};
use crate::board::Square;
use crate::form::Form;
use crate::rules::Rules;
use crate::sparse::{Move, Position, Sparse};

/// A move's squares, its text, and what follows.
type Taken<'a> = (Vec<Square>, Span<'a>, Span<'a>);

/// Names each move by its ends, or by its route where two moves share their ends.
pub(super) fn write_all(rules: &Rules, moves: &[Move]) -> Vec<String> {
    let mut sharing: FxHashMap<_, usize> = FxHashMap::default();
    for found in moves {
        *sharing.entry(found.ends()).or_default() += 1;
    }
    let write = |found: &Move| {
        let ends = <[Square; 2]>::from(found.ends());
        let squares = if sharing[&found.ends()] > 1 { found.route() } else { &ends };
        let names: Vec<_> = squares.iter().map(|&square| rules.square_name(square)).collect();
        names.join(if found.taken().is_empty() { "-" } else { "x" })
    };
    moves.iter().map(write).collect()
}

/// Plays every move in `text`.
pub(super) fn play(game: &Sparse, from: &Position, text: &str) -> Result<Position, InputError> {
    let (mut position, mut is_over) = (from.clone(), false);
    let mut rest = skip_to_move(Span::whole(text));
    while !rest.text.is_empty() {
        if let Some(result) = crate::pdn::result_at(rest.text) {
            (rest, is_over) = (skip_to_move(rest.skip(result.len())), true);
            continue;
        } else if is_over {
            let next = rest.take_while(|it| !is_blank(it)).0;
            return Err(next.refusal("comes after the game's result", "give one game"));
        }
        let (squares, written, after) = match take_short_move(game, &position, rest)? {
            Some(short) => short,
            None => take_move(game.rules(), rest)?,
        };
        position = game.play(&position, &find(game, &position, &squares, written)?);
        // A star that touches a move marks it as forced, and any other ends the game.
        rest = skip_to_move(after.take_while(|next| "!?*".contains(next)).1);
    }
    Ok(position)
}

/// Skips spaces, commas, marks such as `!?`, move numbers and `{comments}`.
fn skip_to_move(mut text: Span) -> Span {
    loop {
        text = text.take_while(|next| is_blank(next) || ",;.…!?".contains(next)).1;
        let (digits, after_digits) = text.take_while(|next| next.is_ascii_digit());
        // A number with no dot counts the moves only if a whole move follows, as in `1 11-15`.
        let next = after_digits.take_while(is_blank);
        let is_bare_number =
            !next.0.text.is_empty() && crate::pdn::move_length(next.1.text).is_some();
        if !digits.text.is_empty()
            && (is_bare_number || after_digits.text.starts_with(['.', '…', ')']))
        {
            text = after_digits.after(")").unwrap_or(after_digits);
        } else if let Some(glyph) =
            text.after("$").filter(|it| it.text.starts_with(char::is_numeric))
        {
            text = glyph.take_while(char::is_numeric).1;
        } else if let Some(end) = text.after("{").and_then(|_| text.text.find('}')) {
            text = text.skip(end + 1);
        } else {
            return text;
        }
    }
}

/// As [`take_move`] for `cd4` or `c:e5`, which give only the column of the square left.
fn take_short_move<'a>(
    game: &Sparse,
    position: &Position,
    mut text: Span<'a>,
) -> Result<Option<Taken<'a>>, InputError> {
    let (letters, rest) = text.take_while(|next| next.is_ascii_lowercase() || next == ':');
    let digits = rest.take_while(|next| next.is_ascii_digit()).0.text.len();
    let ([column @ b'a'..=b'w', b'a'..=b'w'] | [column @ b'a'..=b'w', b':' | b'x', b'a'..=b'w']) =
        letters.text.as_bytes()
    else {
        return Ok(None);
    };
    if digits == 0 {
        return Ok(None);
    }
    let written = text.take(letters.text.len() + digits);
    let to = game.rules().parse_square(written.skip(letters.text.len() - 1))?;
    let mut moves =
        game.moves(position).map_err(|it| written.error(it.to_string(), "use fewer pieces"))?;
    moves.retain(|it| it.ends().1 == to && it.ends().0.column == u32::from(column - b'a'));
    match &moves[..] {
        [first, others @ ..] if others.iter().all(|it| it.ends() == first.ends()) => {
            Ok(Some((vec![first.ends().0, to], written, text)))
        }
        [] => Err(illegal(game, position, written)),
        _ => {
            let cause = format!("{} could be {}", written.quoted(), join(game, &moves, " or "));
            Err(written.error(cause, "write the square that it leaves in full"))
        }
    }
}

/// Splits off one move.
fn take_move<'a>(rules: &Rules, text: Span<'a>) -> Result<Taken<'a>, InputError> {
    let is_link = |next: char| is_dash(next) || "xX×:".contains(next);
    let malformed = || {
        let word = text.take_while(|next| !is_blank(next)).0;
        let fix = "write the squares it moves from and to, like 11-15, 4x15 or c3-d4";
        word.refusal("is not a move", fix)
    };
    let mut squares = Vec::new();
    let mut rest = text;
    loop {
        let letters = usize::from(rest.text.starts_with(|first: char| first.is_ascii_alphabetic()));
        let digits = rest.skip(letters).take_while(|next| next.is_ascii_digit()).0;
        if digits.text.is_empty() {
            return Err(malformed());
        }
        let end = letters + digits.text.len();
        let (name, after) = (rest.part(0..end), rest.skip(end));
        squares.push(rules.parse_square(name)?);
        let (link, after_link) = after.take_while(is_blank).1.take_while(is_link);
        if !link.text.is_empty() {
            rest = after_link.take_while(is_blank).1;
        } else if letters > 0 && after.text.starts_with(|next: char| next.is_ascii_alphabetic()) {
            rest = after;
        } else if squares.len() < 2 {
            return Err(malformed());
        } else {
            return Ok((squares, text.part(0..text.text.len() - after.text.len()), after));
        }
    }
}

/// Whether `typed` gives every landing of a route. Where a flying king goes straight on, any
/// square between its two victims may be named.
fn is_whole_route(route: &Move, typed: &[Square]) -> bool {
    let is_between = |from: Square, over: Square, to: Square| {
        let on_diagonal =
            |a: Square, b: Square| a.row.abs_diff(b.row) == a.column.abs_diff(b.column);
        let passes =
            from.row.abs_diff(over.row) + over.row.abs_diff(to.row) == from.row.abs_diff(to.row);
        passes
            && over != from
            && over != to
            && on_diagonal(from, over)
            && on_diagonal(over, to)
            && on_diagonal(from, to)
    };
    typed.len() == route.route().len()
        && typed.windows(2).zip(route.taken()).all(|(leg, &over)| is_between(leg[0], over, leg[1]))
}

/// Whether the squares between the ends of `typed` are landings of a route, in order.
fn is_part_of_route(route: &Move, typed: &[Square]) -> bool {
    let mut landings = route.route()[1..route.route().len() - 1].iter();
    typed[1..typed.len() - 1].iter().all(|square| landings.any(|landing| landing == square))
}

/// The one legal move that `typed` describes.
fn find(
    game: &Sparse,
    position: &Position,
    typed: &[Square],
    written: Span,
) -> Result<Move, InputError> {
    let routes = game.with_each_route(true).moves(position);
    let mut routes = routes.map_err(|it| written.error(it.to_string(), "use fewer pieces"))?;
    routes.retain(|route| route.ends() == (typed[0], typed[typed.len() - 1]));
    match routes.iter().any(|route| is_whole_route(route, typed)) {
        true => routes.retain(|route| is_whole_route(route, typed)),
        false => routes.retain(|route| is_part_of_route(route, typed)),
    }
    routes.sort_by_cached_key(Move::effect);
    routes.dedup_by_key(|route| route.effect());
    if routes.len() > 1 {
        let cause = format!("{} could be {}", written.quoted(), join(game, &routes, " or "));
        return Err(written.error(cause, "write the whole route of the one you mean"));
    }
    routes.pop().ok_or_else(|| illegal(game, position, written))
}

fn illegal(game: &Sparse, position: &Position, written: Span) -> InputError {
    let legal = game.moves(position).unwrap_or_default();
    let side = position.to_move().title();
    let fix = match legal.first() {
        None if game.has_move(position) => "the game is over: it is drawn".to_owned(),
        None => format!("the game is over: {side} has no move"),
        Some(first) if first.taken().is_empty() => {
            format!("{side} can play {}", join(game, &legal, ", "))
        }
        Some(_) => format!("{side} must capture: {}", join(game, &legal, ", ")),
    };
    written.error(format!("{} is not a legal move for {side}", written.quoted()), fix)
}

fn join(game: &Sparse, moves: &[Move], separator: &str) -> String {
    const MOST_LISTED: usize = 20;
    let mut names = write_all(game.rules(), moves);
    if names.len() > MOST_LISTED {
        names.truncate(MOST_LISTED);
        names.push(format!("{} more", moves.len() - MOST_LISTED));
    }
    names.join(separator)
}
