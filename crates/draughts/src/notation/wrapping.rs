//! A position that comes inside something else: a game in PDN, or a link to lidraughts.

use foregone_core::{InputError, Message, Remedy};
use foregone_formats::Span;
use percent_encoding::percent_decode_str;

use super::fen;
use crate::form::Form;
use crate::pdn::{self, read_variant};
use crate::rules::{Rules, VARIANTS};
use crate::sparse::{Position, Sparse};

/// Refuses a position that is said to be of another game.
fn check_rules(game: &Sparse, stated: Option<Rules>, place: Span) -> Result<(), InputError> {
    let rules = game.rules();
    let shape = |it: &Rules| (it.variant, it.board, it.numbering == crate::Numbering::Reversed);
    match stated.filter(|stated| shape(stated) != shape(rules)) {
        Some(stated) => Err(place.error(
            format!("this is a position of {}", stated.short_name()),
            format!("name that game, or give the FEN alone to read it as {}", rules.short_name()),
        )),
        None => Ok(()),
    }
}

/// Whether a text is more of PDN than one `FEN` tag.
pub(super) fn is_game(text: Span) -> bool {
    let text = text.trim();
    let is_lone_tag = text.after("[fen").is_some_and(|rest| {
        !rest.text.split_once(']').is_some_and(|it| it.1.contains(char::is_alphanumeric))
    });
    !is_lone_tag && (pdn::starts_game(text.text) || text.text.starts_with('%'))
}

fn only_game<'a>(game: &Sparse, text: &'a str) -> Result<pdn::Record<'a>, InputError> {
    let mut records = pdn::read(text);
    let whole = Span::whole(text).trim();
    let record =
        records.next().ok_or_else(|| whole.error("there is no position here", "add a FEN tag"))?;
    if let Some(second) = records.next() {
        return Err(second
            .text
            .error("there is more than one game", "give one, or review the file"));
    }
    record.fault.clone().map_or(Ok(()), Err)?;
    let tag = record.tag("GameType").or(record.tag("Variant")).unwrap_or(whole);
    check_rules(game, record.stated_rules()?, tag).map(|()| record)
}

/// Plays the main line of a game, which must start from a position.
pub(super) fn play_game(
    game: &Sparse,
    from: &Position,
    text: &str,
) -> Result<Position, InputError> {
    let record = only_game(game, text)?;
    if let Some(fen) = record.setup()
        && record.replay(*game.rules())?.start != *from
    {
        return Err(
            fen.error("these moves start from another position", "give this FEN as the position")
        );
    }
    record.play(game, from.clone()).end()
}

/// The set-up position of a game that has no moves, or the end of one that has no set-up.
pub(super) fn read_game(game: &Sparse, text: &str) -> Result<Position, InputError> {
    let record = only_game(game, text)?;
    if let Some((_, first)) = record.setup().zip(record.moves().next()) {
        let fix = Message::from("for the position before them, give the FEN alone");
        let fix = fix.and("; for the one after them, give the moves with {} too", Remedy::Moves);
        return Err(
            first.error("this game has both a FEN and moves, so it has several positions", fix)
        );
    }
    let replay = record.replay(*game.rules())?;
    if !replay.has_turn {
        return Err(record
            .text
            .error("the position does not say whose turn it is", "start its FEN with W or B"));
    }
    replay.end()
}

pub(super) fn is_link(text: Span) -> bool {
    ["http://", "https://", "lidraughts.org/", "www."]
        .iter()
        .any(|it| text.trim().after(it).is_some())
}

/// Reads `…/analysis/[VARIANT/]FEN`, `…/editor/[VARIANT/]FEN`, or a link with `fen` and `variant` parameters.
pub(super) fn read_link(game: &Sparse, link: Span) -> Result<Position, InputError> {
    let decode = |part: &str| percent_decode_str(part).decode_utf8_lossy().replace(['_', '+'], " ");
    let mut parts = link.text.split(['?', '&', '#']);
    let path: Vec<_> =
        parts.next().unwrap_or_default().trim_end_matches('/').split('/').map(decode).collect();
    let parameter = |name: &str| parts.clone().find_map(|it| it.strip_prefix(name)).map(decode);
    let page = path.iter().position(|it| it == "analysis" || it == "editor");
    let (fens, variants): (Vec<_>, Vec<_>) = path[page.map_or(path.len(), |at| at + 1)..]
        .iter()
        .cloned()
        .partition(|it| it.contains(':'));
    // Decoding moves the text, so a fault points at the whole link.
    let at_link = |error: InputError| link.error(error.cause, error.fix);
    let mut is_named = false;
    for variant in variants.into_iter().chain(parameter("variant=")) {
        let stated = read_variant(Span::whole(&variant)).map_err(at_link)?;
        is_named |= stated.is_some();
        check_rules(game, stated, link)?;
    }
    // The site's standard game goes without saying.
    if !is_named && path.iter().any(|it| it.to_lowercase().ends_with("lidraughts.org")) {
        check_rules(game, VARIANTS.into_iter().find(|it| it.variant == "international"), link)?;
    }
    let fen = parameter("fen=").or(fens.into_iter().next());
    let fen = fen.ok_or_else(|| {
        link.error(
            "this link holds no FEN",
            "open the position on the analysis board, and copy its FEN",
        )
    })?;
    fen::parse(game.rules(), Span::whole(&fen)).map_err(at_link)
}
