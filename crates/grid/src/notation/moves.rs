//! Reads and writes moves: `b2`, a column's number, or `a1-b2`.

use foregone_core::{Game, InputError, Message, Remedy};
use foregone_formats::Span;

use crate::board::{Cell, column_letters, square_place};
use crate::game::{Move, Plain, Position};

pub(super) fn write(game: &Plain, chosen: &Move) -> String {
    let board = &game.rules().board;
    match chosen.from {
        None if game.rules().has_gravity() => (board.place(chosen.to)[0] + 1).to_string(),
        None => board.name(chosen.to).to_owned(),
        Some(from) => format!("{}-{}", board.name(from), board.name(chosen.to)),
    }
}

/// Plays a position that is written as its columns. None if it is not.
pub(super) fn play_columns(game: &Plain, text: Span) -> Option<Result<Position, InputError>> {
    let is_run =
        |field: &Span| field.text.len() > 2 && field.text.bytes().all(|it| it.is_ascii_digit());
    let fields: Vec<_> = text.words(|it| it.is_whitespace() || ",;".contains(it)).collect();
    let is_columns = |it: char| it.is_ascii_digit() || it.is_whitespace() || ",;-".contains(it);
    if text.text.parse::<f64>().is_ok()
        && text.text.contains(['e', 'E'])
        && text.text.starts_with(char::is_numeric)
    {
        return Some(Err(text.error(
            "a spreadsheet has rounded these columns to a number",
            "format them as text, and save again",
        )));
    } else if !text.text.chars().all(is_columns) || text.text.starts_with('-') {
        return None;
    }
    Some(match &fields[..] {
        [first, .., last] if is_run(first) && text.text.contains('\n') => Err(last.error(
            "this may be a second position",
            Message::from("put one position on one line").and(", or use {}", Remedy::Batch),
        )),
        [first, score]
            if (is_run(first) && !is_run(score))
                || (score.text.starts_with('-') && score.text.len() > 1) =>
        {
            Err(score
                .error("this may be a score, not a move", "remove it, or remove the gap before it"))
        }
        _ => play(game, &game.start(), text),
    })
}

pub(super) fn play(game: &Plain, from: &Position, text: Span) -> Result<Position, InputError> {
    let mut position = *from;
    for word in words(game, text) {
        let moves = game.moves(&position).unwrap_or_default();
        if moves.is_empty() {
            return Err(
                word.error("the game is over before this move", "remove it, and any after it")
            );
        }
        let chosen = if game.rules().has_gravity() {
            dropped(game, word, &moves)?
        } else {
            named(game, &position, word, &moves)?
        };
        position = game.play(&position, &chosen);
    }
    Ok(position)
}

/// A word without its move number and its marks of praise.
pub fn bare_move(word: Span<'_>) -> Span<'_> {
    let number = word.text.split_once('.').filter(|(digits, _)| digits.parse::<u32>().is_ok());
    word.skip(number.map_or(0, |(digits, _)| digits.len())).trim_by(|it| ".,!?".contains(it))
}

/// The moves in a text.
fn words<'a>(game: &Plain, text: Span<'a>) -> Vec<Span<'a>> {
    let rules = game.rules();
    let mut words = Vec::new();
    for word in text.trim().words(|it| it.is_whitespace() || it == ';') {
        let word = bare_move(word);
        let numbers = word
            .text
            .trim_matches(['(', ')'])
            .split([',', '-'])
            .map(|it| it.parse::<u32>().is_ok());
        // Where squares have no numbers of their own, `2,3` is one square.
        if rules.board.size.is_some()
            && !rules.has_gravity()
            && word.text.contains(',')
            && numbers.into_iter().all(|it| it)
        {
            words.push(word);
            continue;
        }
        for word in word.words(|it| it == ',' || (it == '-' && rules.has_gravity())) {
            match rules.has_gravity()
                && rules.columns.len() < 10
                && word.text.bytes().all(|it| it.is_ascii_digit())
            {
                true => words.extend((0..word.text.len()).map(|at| word.part(at..at + 1))),
                false => words.push(word),
            }
        }
    }
    words
}

/// A column's number or letter, or the square where the piece lands.
fn dropped(game: &Plain, word: Span, moves: &[Move]) -> Result<Move, InputError> {
    let (board, columns, name) =
        (&game.rules().board, game.rules().columns.len(), word.text.to_lowercase());
    let square = square_place(&name);
    let lettered =
        || (0..columns).find(|&x| column_letters(x) == name).or(square.map(|place| place[0]));
    let column = name.parse::<usize>().map_or_else(|_| lettered(), |number| number.checked_sub(1));
    let Some(x) = column.filter(|&x| x < columns) else {
        let spaces = if columns < 10 { "" } else { ", with spaces between the moves" };
        return Err(word.error(
            format!("there is no column {}", word.quoted()),
            format!("number the columns from 1 to {columns}{spaces}"),
        ));
    };
    match moves.iter().find(|chosen| board.place(chosen.to)[0] == x as i64) {
        None => Err(word.error(format!("column {} is full", x + 1), legal(game, moves))),
        Some(chosen) if square.is_some() && board.name(chosen.to) != name => Err(word.error(
            format!("a piece in that column lands on {}", board.name(chosen.to)),
            legal(game, moves),
        )),
        Some(&chosen) => Ok(chosen),
    }
}

fn named(
    game: &Plain,
    position: &Position,
    word: Span,
    moves: &[Move],
) -> Result<Move, InputError> {
    let board = &game.rules().board;
    let is_dash = |it: char| matches!(it, '-' | '>' | '\u{2010}'..='\u{2015}' | '→');
    let mut ends: Vec<_> = word.words(is_dash).collect();
    if let ([only], Some(_)) = (&ends[..], board.size) {
        // `a1b2` has no dash.
        let after_digits = only
            .text
            .char_indices()
            .skip_while(|it| !it.1.is_ascii_digit())
            .find(|it| it.1.is_alphabetic());
        ends = after_digits
            .map_or(vec![*only], |(at, _)| vec![only.part(0..at), only.part(at..only.text.len())]);
    }
    let cells: Vec<Cell> =
        ends.into_iter().take(3).map(|end| board.parse_cell(end)).collect::<Result<_, _>>()?;
    let fits = |chosen: &&Move| {
        cells == [chosen.to] || chosen.from.is_some_and(|from| cells == [from, chosen.to])
    };
    match moves.iter().filter(fits).copied().collect::<Vec<_>>()[..] {
        [chosen] => Ok(chosen),
        [] if cells.last().is_some_and(|&to| position.owner(to).is_some()) => Err(word
            .error(format!("{} is taken", board.name(cells[cells.len() - 1])), legal(game, moves))),
        [] => Err(word.refusal("is not a legal move", legal(game, moves))),
        ref several => Err(word.error("more than one piece can move there", legal(game, several))),
    }
}

fn legal(game: &Plain, moves: &[Move]) -> String {
    const MOST_SHOWN: usize = 16;
    let names: Vec<_> = moves.iter().take(MOST_SHOWN).map(|chosen| write(game, chosen)).collect();
    format!(
        "choose from: {}{}",
        names.join(" "),
        if moves.len() > MOST_SHOWN { " ..." } else { "" }
    )
}
