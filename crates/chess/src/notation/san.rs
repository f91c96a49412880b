//! Moves in standard algebraic notation. The long form and UCI are read too.

use cozy_chess::{File, Move, Piece, Rank, Square};
use foregone_core::{Game, InputError, Notation};
use foregone_formats::Span;

use super::{fen, pgn, plain};
use crate::game::{Chess, Position};

fn capital(piece: Piece) -> char {
    char::from(piece).to_ascii_uppercase()
}

pub(super) fn write(position: &Position, chosen: Move, legal: &[Move]) -> String {
    let (Move { from, to, promotion }, board) = (chosen, &position.board);
    let takes = if position.is_capture(chosen) { "x" } else { "" };
    let name = match board.piece_on(from) {
        _ if position.is_castling(chosen) => if to > from { "O-O" } else { "O-O-O" }.to_owned(),
        Some(Piece::Pawn) | None => {
            let file = if takes.is_empty() { String::new() } else { from.file().to_string() };
            format!(
                "{file}{takes}{to}{}",
                promotion.map(|it| format!("={}", capital(it))).unwrap_or_default()
            )
        }
        Some(piece) => {
            let is_rival = |other: &&Move| {
                other.to == to && other.from != from && board.pieces(piece).has(other.from)
            };
            let rivals: Vec<_> = legal.iter().filter(is_rival).map(|other| other.from).collect();
            let origin = match () {
                () if rivals.is_empty() => String::new(),
                () if rivals.iter().all(|it| it.file() != from.file()) => from.file().to_string(),
                () if rivals.iter().all(|it| it.rank() != from.rank()) => from.rank().to_string(),
                () => from.to_string(),
            };
            format!("{}{origin}{takes}{to}", capital(piece))
        }
    };
    let after = Chess::PLAIN.play(position, &chosen);
    name + if after.is_mate() { "#" } else { after.checked_king().map_or("", |_| "+") }
}

/// The moves of a main line, past their tags, numbers, marks, comments and variations.
pub(super) fn moves<'a>(text: Span<'a>) -> Result<Vec<(String, Span<'a>)>, InputError> {
    let parts = pgn::main_line(text)?.into_iter();
    let words = parts.flat_map(|part| part.words(|it| it.is_whitespace() || ",;".contains(it)));
    let read = |word: Span<'a>| {
        let after_digits = word.take_while(|it| it.is_ascii_digit()).1;
        let is_numbered = after_digits.text.is_empty() || after_digits.text.starts_with(['.', '…']);
        let place =
            if is_numbered { after_digits.take_while(|it| ".…".contains(it)).1 } else { word };
        let place = place.take_while(|it| it != '$').0;
        let typed: String = place.text.chars().map(plain).collect();
        let typed = typed.trim_end_matches("e.p.").trim_end_matches(['+', '#', '!', '?', '‡', '†']);
        (!["", "ep"].contains(&typed)).then(|| (typed.to_owned(), place))
    };
    let is_result =
        |word: &(String, Span)| ["*", "1-0", "0-1", "1/2-1/2", "½-½"].contains(&word.0.as_str());
    let mut words = words.filter_map(read);
    let moves = words.by_ref().take_while(|word| !is_result(word)).collect();
    match words.find(|word| !is_result(word)) {
        Some((_, next)) => Err(next.refusal("comes after the game's result", "give one game")),
        None => Ok(moves),
    }
}

/// Plays the main line of some moves.
pub(super) fn play(from: &Position, text: Span) -> Result<Position, InputError> {
    pgn::check_tags(text)?;
    for tag in pgn::tags(text, "FEN") {
        if fen::write(&fen::read(tag)?) != fen::write(from) {
            let fix = "give this FEN as the position";
            return Err(tag.error("these moves start from another position", fix));
        }
    }
    moves(text)?.into_iter().try_fold(from.clone(), |position, (typed, place)| {
        Ok(Chess::PLAIN.play(&position, &find(&position, &typed, place)?))
    })
}

/// What a written move says.
struct Written {
    piece: Option<Piece>,
    file: Option<File>,
    rank: Option<Rank>,
    takes: bool,
    to: Square,
    promotion: Option<Piece>,
}

impl Written {
    /// With `names_piece`, the first letter is a piece's, in either case.
    fn parse(typed: &str, names_piece: bool) -> Option<Self> {
        let mut letters: Vec<_> =
            typed.to_lowercase().chars().filter(|&it| !"-=x:".contains(it)).collect();
        let piece = if names_piece { Some(Piece::try_from(*letters.first()?).ok()?) } else { None };
        let promotion =
            letters.pop_if(|it| it.is_alphabetic()).map(Piece::try_from).transpose().ok()?;
        let [origin @ .., to_file, to_rank] = letters.get(usize::from(names_piece)..)? else {
            return None;
        };
        let file = origin.first().and_then(|&it| File::try_from(it).ok());
        let rank = origin.last().and_then(|&it| Rank::try_from(it).ok());
        let to = Square::new(File::try_from(*to_file).ok()?, Rank::try_from(*to_rank).ok()?);
        let is_whole = origin.len() == usize::from(file.is_some()) + usize::from(rank.is_some());
        is_whole.then_some(Self {
            piece,
            file,
            rank,
            takes: typed.contains(['x', 'X', ':']),
            to,
            promotion,
        })
    }

    fn fits(&self, position: &Position, chosen: Move) -> bool {
        let has_origin = self.file.is_some() && self.rank.is_some();
        let piece = self.piece.or((!has_origin).then_some(Piece::Pawn));
        let file = self.file.or((piece == Some(Piece::Pawn)).then_some(self.to.file()));
        let ends = match position.is_castling(chosen) {
            true => has_origin && [chosen.to, position.landing(chosen)].contains(&self.to),
            false => chosen.to == self.to,
        };
        ends && piece.is_none_or(|it| position.board.pieces(it).has(chosen.from))
            && file.is_none_or(|it| it == chosen.from.file())
            && self.rank.is_none_or(|it| it == chosen.from.rank())
            && self.promotion.is_none_or(|it| Some(it) == chosen.promotion)
            && (!self.takes || position.is_capture(chosen))
    }
}

/// The one legal move that some text describes.
fn find(position: &Position, typed: &str, place: Span) -> Result<Move, InputError> {
    let (legal, quoted) = (Chess::PLAIN.moves(position).unwrap_or_default(), place.quoted());
    let castling = typed.replace(['0', 'o'], "O").replace('-', "");
    let mut fitting: Vec<_> = legal.clone();
    if ["OO", "OOO"].contains(&castling.as_str()) {
        fitting.retain(|&it| position.is_castling(it) && (it.to > it.from) == (castling == "OO"));
    } else {
        // A small b is a pawn's file before it is a bishop, and a capital the other way round.
        let names_piece = typed.starts_with(char::is_uppercase);
        let readings: Vec<_> = [names_piece, !names_piece]
            .iter()
            .filter_map(|&it| Written::parse(typed, it))
            .collect();
        // `Bxc3` with no bishop to make it must not pass for a pawn's capture.
        let is_meant =
            |&(at, it): &(usize, &Written)| at == 0 || it.piece.is_some() || it.rank.is_some();
        if readings.is_empty() {
            let fix = "write it like Nf3, exd5, e8=Q, O-O or g1f3";
            return Err(place.refusal("is not a move", fix));
        }
        let fits = |(_, written): (usize, &Written)| {
            legal.iter().copied().filter(|&it| written.fits(position, it)).collect::<Vec<_>>()
        };
        fitting = readings
            .iter()
            .enumerate()
            .filter(is_meant)
            .map(fits)
            .find(|it| !it.is_empty())
            .unwrap_or_default();
    }
    let names =
        |moves: &[Move]| moves.iter().map(|&it| write(position, it, &legal)).collect::<Vec<_>>();
    let side = ["White", "Black"][position.to_move() as usize];
    match fitting[..] {
        [only] => Ok(only),
        [] if legal.is_empty() => {
            Err(place
                .error(format!("the game is over before {quoted}"), "remove it, and any after it"))
        }
        [] => {
            let fix = format!(
                "{side} can play {}",
                Chess::PLAIN.write_moves(position, &legal).join(", ")
            );
            Err(place.error(format!("{quoted} is not a legal move for {side}"), fix))
        }
        _ => Err(place.error(
            format!("{quoted} could be {}", names(&fitting).join(" or ")),
            "write the one that you mean",
        )),
    }
}
