//! Chess in PGN and EPD. They are cut up by the reader of PDN, whose grammar comes from PGN's.

use std::cmp::Ordering;

use foregone_chess::{Chess, Color, Position, check_variant, epd};
use foregone_core::{Game, InputError, Notation};
use foregone_draughts::pdn::{self, Item, Movetext, Notes, Record};
use foregone_formats::{Span, Text};
use foregone_present::Depicted;

use super::recorded::{Played, Recorded, bare, score};

/// So many of a file's games are looked at to tell whether it is chess.
const SAMPLED: usize = 20;
/// The tags that every game of PGN has before its result, and what each holds if nothing is known.
const ROSTER: [(&str, &str); 6] = [
    ("Event", "?"),
    ("Site", "?"),
    ("Date", "????.??.??"),
    ("Round", "?"),
    ("White", "?"),
    ("Black", "?"),
];

/// A move, or a sign such as `+-`.
fn word<'a>(rest: &mut Span<'a>) -> Option<Item<'a>> {
    let word = rest.take_while(|it| !it.is_whitespace() && !"(){}[];$!?,*".contains(it)).0.text;
    let is_first = |it: char| it.is_ascii_alphabetic() || ('♔'..='♟').contains(&it);
    if word.starts_with(is_first) || word.starts_with("0-0") {
        let after = rest.text[word.len()..].trim_start_matches(' ');
        let passing = after.strip_prefix("e.p.").map(|it| rest.text.len() - it.len());
        return Some(Item::Move(rest.take(passing.unwrap_or(word.len()))));
    }
    let is_sign = word.chars().all(|it| "+-−=/±∓⩲⩱∞".contains(it)) && word.contains(|it| it != '-');
    is_sign.then(|| Item::Comment(rest.take(word.len())))
}

fn epd_lines(text: &str) -> impl Iterator<Item = Span<'_>> {
    let is_remark =
        |line: &str| line.is_empty() || line.starts_with(['#', '%', ';']) || line.starts_with("//");
    Span::whole(text).lines().map(Span::trim).filter(move |line| !is_remark(line.text))
}

/// Every game of PGN, or every line of EPD.
pub(super) fn read(text: &str) -> Box<dyn Iterator<Item = Record<'_>> + '_> {
    if !epd_lines(text).next().is_some_and(epd::is_record) {
        return Box::new(pdn::read_with(text, Some(word)));
    }
    Box::new(epd_lines(text).map(|line| {
        let tag = |(name, operation)| Some((Span::whole(name), epd::operand(line, operation)?));
        let mut record =
            Record::of_position(line, [("Event", "id")].into_iter().filter_map(tag).collect());
        // PGN has no place for the operations but a comment.
        let operations = line.words(char::is_whitespace).nth(4).filter(|_| line.text.contains(';'));
        let operations = operations.map(|it| line.skip(it.range().start - line.range().start));
        record.items.extend(operations.map(Item::Comment));
        let best =
            epd::operand(line, "bm").and_then(|it| it.words(|it| it == ' ' || it == ',').next());
        record.items.extend(best.filter(|it| !it.text.starts_with('#')).map(Item::Move));
        record
    }))
}

/// Whether a file holds chess, by its games or else by its name.
pub(super) fn is_in(file: &Text) -> bool {
    let is_chess = |it: Record| {
        it.fault.is_none()
            && play(Chess::PLAIN, &it).is_ok_and(|it| it.is_set_up || !it.plies.is_empty())
    };
    let is_draughts = |it: Record| {
        it.tag("GameType").is_some()
            || it.fault.is_none() && it.moves().any(|it| it.text.starts_with(char::is_numeric))
            || it.setup().is_some_and(|it| it.text.contains(':'))
    };
    let name = file.name().to_lowercase();
    read(file.content()).take(SAMPLED).any(is_chess)
        || (name.ends_with(".pgn") || name.ends_with(".epd"))
            && !pdn::read(file.content()).take(SAMPLED).any(is_draughts)
}

/// Plays the main line. The fifty-move rule does not stop it.
pub(super) fn play(game: Chess, record: &Record) -> Result<Played<Position>, InputError> {
    record.tag("Variant").map(check_variant).transpose()?;
    let setup = record.setup();
    let start =
        setup.map(|fen| game.parse_position(fen.text).map_err(|it| fen.placed(it))).transpose()?;
    let start = start.unwrap_or_else(|| game.adopt(Position::start()));
    let (mate, aim) = match record.tag("Stipulation").filter(|it| !["", "?"].contains(&it.text)) {
        Some(aim) if aim.text == "+" => (None, Some(Ordering::Greater)),
        Some(aim) if aim.text == "=" => (None, Some(Ordering::Equal)),
        Some(aim) if aim.text.starts_with('#') => (Some(epd::moves_in(aim)?), None),
        Some(aim) => {
            return Err(aim.refusal(
                "is not an aim that foregone checks",
                "give +, =, or a direct mate such as #2",
            ));
        }
        None => (setup.map_or(Ok(None), epd::mate)?, None),
    };
    let mut plies: Vec<(String, Position)> = Vec::new();
    for text in record.moves() {
        let (plain, before) = (Chess::PLAIN, plies.last().map_or(&start, |it| &it.1));
        let before = &plain.adopt(before.clone());
        let after = plain.play_text(before, text.text).map_err(|it| text.placed(it))?;
        let moves = plain.moves(before).unwrap_or_default();
        let played = moves.iter().position(|it| plain.play(before, it) == after);
        let played =
            played.ok_or_else(|| text.refusal("is not a move", "write it like Nf3 or exd5"))?;
        plies.push((plain.write_moves(before, &moves).swap_remove(played), game.adopt(after)));
    }
    let recorded = mate.map(|it| it.cmp(&0)).or(aim).or(result(record, &start));
    Ok(Played { start, plies, is_set_up: setup.is_some(), has_turn: true, recorded, mate })
}

/// A record's result for the side to move at its start.
pub(super) fn result(record: &Record, start: &Position) -> Option<Ordering> {
    record.result().map(|it| if start.to_move() == Color::White { it } else { it.reverse() })
}

/// The game as PGN, with its own tags, comments and variations, and some notes.
pub(super) fn annotated(record: &Record, played: &Played<Position>, notes: &Notes) -> String {
    let is_white = played.start.to_move() == Color::White;
    let ending = played.recorded.map_or("*", |it| score(it, is_white));
    let sixth =
        record.setup().and_then(|it| it.text.split_whitespace().nth(5)?.parse::<u16>().ok());
    let number = usize::from(sixth.unwrap_or(1).max(1));
    let fen = Chess::PLAIN.exported(&played.start);
    let fen = format!("{} {number}", fen.rsplit_once(' ').map_or(&*fen, |it| it.0));
    let missing = ROSTER.into_iter().filter(|it| record.tag(it.0).is_none());
    let mut own = Vec::from_iter(missing.map(|(name, value)| (name, Some(value.to_owned()))));
    own.push(("Result", Some(ending.to_owned())));
    own.extend(
        [("SetUp", "1".to_owned()), ("FEN", fen)]
            .map(|it| (it.0, played.is_set_up.then_some(it.1))),
    );
    own.extend(played.mate.map(|moves| ("Stipulation", Some(format!("#{moves}")))));
    let how = Movetext {
        names: played.plies.iter().map(|it| &*it.0).collect(),
        skipped: 2 * (number - 1) + usize::from(!is_white),
        aside: &|text, _| Some(vec![text.text.to_owned()]),
        ending,
    };
    record.tag_section(own, &|_, _| false) + &record.movetext(&how, notes)
}

impl Recorded for Chess {
    fn pieces(position: &Position) -> usize {
        position.men() as usize
    }

    fn write_problem(
        &self,
        title: &str,
        start: &Position,
        value: Ordering,
        line: &[String],
    ) -> String {
        let record =
            Record::of_position(Span::whole(""), vec![(Span::whole("Event"), Span::whole(title))]);
        let (start, recorded) = (start.clone(), Some(value));
        let played = Played {
            start,
            plies: Vec::new(),
            is_set_up: true,
            has_turn: true,
            recorded,
            mate: None,
        };
        annotated(&record, &played, &bare(line))
    }
}
