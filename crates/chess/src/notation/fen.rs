//! FEN, alone or as it comes in a PGN tag, a line of EPD, a link, or under our own drawing.

use cozy_chess::{BitBoard, Color, File, Piece, Rank, Square};
use foregone_core::{InputError, Message, Remedy};
use foregone_formats::Span;

use super::{link, pgn, plain, san};
use crate::game::{Man, Position};
use crate::setup::{Illegal, Setup};

const EXAMPLE: &str = "write a FEN, such as \"7K/8/8/8/8/8/2k5/1R6 w - -\"";
const RIGHTS: [(char, Square); 4] =
    [('K', Square::H1), ('Q', Square::A1), ('k', Square::H8), ('q', Square::A8)];

/// The four fields that make a position what it is.
pub(super) fn write(position: &Position) -> String {
    let rank = |&rank: &Rank| {
        let letters =
            File::ALL.map(|file| position.man_on(Square::new(file, rank)).map(Man::letter));
        let runs = letters.chunk_by(|a, b| a.is_none() && b.is_none());
        runs.map(|run| run[0].unwrap_or(char::from(b'0' + run.len() as u8))).collect::<String>()
    };
    let board = Rank::ALL.iter().rev().map(rank).collect::<Vec<_>>().join("/");
    let rights: String =
        RIGHTS.iter().filter(|it| position.castling_rooks().has(it.1)).map(|it| it.0).collect();
    let passed = position.en_passant().map_or("-".to_owned(), |square| square.to_string());
    format!(
        "{board} {} {} {passed}",
        position.to_move(),
        if rights.is_empty() { "-" } else { &rights }
    )
}

pub(super) fn read(text: Span) -> Result<Position, InputError> {
    if ["start", "startpos"].iter().any(|name| text.text.trim().eq_ignore_ascii_case(name)) {
        return Ok(Position::start());
    }
    pgn::check_tags(text)?;
    // Around a PGN's tag, other tags and comments may hold anything.
    if let Some(tag) = only(pgn::tags(text, "FEN"))? {
        let is_game = pgn::has_tags(text) && tag.range().end < text.range().end;
        if is_game && let Some((_, first)) = san::moves(text)?.first() {
            let fix = Message::from("for the position before them, give the FEN alone");
            let fix =
                fix.and("; for the one after them, give the moves with {} too", Remedy::Moves);
            return Err(
                first.error("this game has both a FEN and moves, so it has several positions", fix)
            );
        }
        return read_line(tag);
    } else if pgn::has_tags(text) && text.text.contains("\"]") && !san::moves(text)?.is_empty() {
        return san::play(&Position::start(), text);
    }
    let lines = || text.split('\n');
    if let Some(line) = only(lines().filter(|line| line.words(is_gap).any(|it| is_board(&it))))? {
        return read_line(line);
    }
    let first_link = |line| Span::words(line, is_gap).find(|word| link::is_link(word.text));
    let to_line_end = |word: Span| {
        text.skip(word.range().start - text.range().start).take_while(|it| it != '\n').0.trim()
    };
    match only(lines().filter_map(first_link).map(to_line_end))? {
        Some(link) => read_link(link),
        None => Err(text.trim().error("there is no board here", EXAMPLE)),
    }
}

fn is_gap(character: char) -> bool {
    character.is_whitespace() || "\"'“”‘’[]<>_,;\u{feff}\u{200b}".contains(character)
}

fn is_board(word: &Span) -> bool {
    word.text.matches('/').count() > 2 && !link::is_link(word.text)
}

fn only<'a>(mut found: impl Iterator<Item = Span<'a>>) -> Result<Option<Span<'a>>, InputError> {
    match (found.next(), found.next()) {
        (_, Some(second)) => Err(second.trim().error(
            "there is more than one position",
            Message::from("give one").and(", or use {}", Remedy::Batch),
        )),
        (first, None) => Ok(first),
    }
}

fn read_link(link: Span) -> Result<Position, InputError> {
    link::variants_in(link.text).iter().try_for_each(|name| pgn::check_variant(name, link))?;
    let fen =
        link::fen_in(link.text).ok_or_else(|| link.error("this link holds no FEN", EXAMPLE))?;
    // Decoding moves the text, so a fault points at the whole link.
    read_line(Span::whole(&fen)).map_err(|error| link.error(error.cause, error.fix))
}

fn read_line(line: Span) -> Result<Position, InputError> {
    let mut words = line.words(is_gap).skip_while(|it| !is_board(it));
    let board = words.next().ok_or_else(|| line.trim().error("there is no board here", EXAMPLE))?;
    let fields: Vec<_> = words.collect();
    // An operand of EPD may hold slashes, and even a board.
    let own = fields.iter().enumerate().take_while(|(at, it)| *at < 3 || !is_operation(it));
    only([board].into_iter().chain(own.map(|it| *it.1).filter(is_board)))?;
    let board = board.trim_by(|it| it == '/');
    let men = read_board(board)?;
    let turn = fields
        .first()
        .ok_or_else(|| board.error("the side to move is missing", "add w or b after the board"))?;
    let to_move = match turn.text.to_lowercase().as_str() {
        "w" | "white" => Color::White,
        "b" | "black" => Color::Black,
        _ => {
            return Err(turn.refusal("is not a side to move", "write w or b"));
        }
    };
    let mut setup = Setup { men, ..Setup::new(to_move) };
    match fields.get(1) {
        Some(&rights) => setup.castling = read_rights(rights)?,
        None if RIGHTS.iter().any(|it| setup.could_castle(it.1)) => {
            let fix = "add the rights, such as KQ, or - for none";
            return Err(
                turn.error("a king and a rook are at home, and it is not said who may castle", fix)
            );
        }
        None => {}
    }
    if let Some(passed) = fields.get(2).filter(|it| !is_dash(it.text)) {
        let fix = "write a square such as e3, or - for none";
        let refusal = |_| passed.refusal("is not an en passant square", fix);
        setup.en_passant = Some(passed.text.to_lowercase().parse().map_err(refusal)?);
    }
    setup.quiet_plies = read_counters(fields.get(3..).unwrap_or_default())?;
    setup.check().map_err(|illegal| {
        let [cause, fix] = illegal.in_words();
        match illegal {
            Illegal::Castling(_) => fields[1],
            Illegal::EnPassant(_) => fields[2],
            _ => board,
        }
        .error(cause, fix)
    })
}

fn is_dash(text: &str) -> bool {
    text.chars().all(|it| plain(it) == '-')
}

fn read_board(board: Span) -> Result<[Option<Man>; 64], InputError> {
    let (rows, mut men) = (board.split('/').count(), [None; 64]);
    if rows != 8 {
        return Err(board.error(
            format!("the board has {rows} ranks"),
            "give 8, from the eighth, with / between them",
        ));
    }
    for (row, &rank) in board.split('/').zip(Rank::ALL.iter().rev()) {
        let mut filled = 0;
        for (at, typed) in row.text.char_indices() {
            let letter = plain(typed);
            match (letter, Piece::try_from(letter.to_ascii_lowercase())) {
                ('1'..='8', _) => filled += letter as usize - '0' as usize,
                (_, Ok(piece)) => {
                    let color =
                        if letter.is_ascii_uppercase() { Color::White } else { Color::Black };
                    men[8 * rank as usize + filled.min(7)] = Some(Man { piece, color });
                    filled += 1;
                }
                _ => {
                    let place = row.part(at..at + typed.len_utf8());
                    let fix =
                        "write KQRBNP for White, kqrbnp for Black, and 1 to 8 for empty squares";
                    return Err(place.refusal("is not a piece", fix));
                }
            }
        }
        if filled != 8 {
            return Err(row.error(
                format!("rank {rank} has {filled} squares"),
                "make its men and its digits add up to 8",
            ));
        }
    }
    Ok(men)
}

fn read_rights(field: Span) -> Result<BitBoard, InputError> {
    // Shredder's form names the rook's file.
    let corner = |letter: char| {
        RIGHTS
            .iter()
            .zip("HAha".chars())
            .find(|(it, file)| [it.0, *file].contains(&letter))
            .map(|it| it.0.1)
    };
    let corners: Option<BitBoard> =
        field.text.chars().filter(|&it| plain(it) != '-').map(corner).collect();
    corners.ok_or_else(|| {
        field.refusal("is not a set of castling rights", "write some of KQkq, or - for none")
    })
}

/// Whether a word is an operation of EPD: `bm`, `c1`, or a program's own, which has a capital.
fn is_operation(word: &Span) -> bool {
    match word.text.as_bytes() {
        [b'c' | b'v', b'0'..=b'9'] => true,
        letters => letters.len() > 1 && letters.iter().all(u8::is_ascii_alphabetic),
    }
}

/// The plies since a capture or a move of a pawn. In EPD, operations such as `bm` stand there.
fn read_counters(fields: &[Span]) -> Result<u8, InputError> {
    let is_number = |field: &Span| field.text.bytes().all(|it| it.is_ascii_digit());
    let counters = fields.iter().take(2).take_while(|it| is_number(it)).count();
    if let Some(extra) = fields.get(counters).filter(|it| !is_operation(it) || it.text == "moves") {
        let fix = Message::from("end with the two counters, or leave them out")
            .and("; give moves with {}", Remedy::Moves);
        return Err(extra.refusal("does not belong in a FEN", fix));
    }
    let clock =
        fields[..counters].first().or(fields.iter().skip_while(|it| it.text != "hmvc").nth(1));
    Ok(clock.filter(|it| is_number(it)).map_or(0, |it| it.text.parse().unwrap_or(u8::MAX)))
}
