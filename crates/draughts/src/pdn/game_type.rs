//! The rules that a game's `GameType` and `Variant` tags state.

use foregone_core::{InputError, Message, Remedy, excerpt};
use foregone_formats::Span;

use super::Record;
use crate::board::{Board, Side};
use crate::rules::{Numbering, Rules, VARIANTS};

/// Each game type of the PDN standard that foregone plays: its number, its rules, and its other names.
fn game_types() -> [(u32, Rules, &'static [&'static str]); 10] {
    let [checkers, international, russian, brazilian, pool, italian, spanish, canadian] = VARIANTS;
    [
        (20, international, &["international", "polish"]),
        (21, checkers, &["checkers", "english", "american"]),
        (22, italian, &["italian"]),
        (23, pool, &["pool", "american pool"]),
        (24, spanish, &["spanish"]),
        (25, russian, &["russian"]),
        (26, brazilian, &["brazilian"]),
        (27, canadian, &["canadian"]),
        (28, spanish, &["portuguese"]),
        (41, Rules { board: Board { width: 10, ..russian.board }, ..russian }, &["spantsiretti"]),
    ]
}

/// The rules of a type's number or name.
fn named(name: &str) -> Option<Rules> {
    let name = name.trim().to_lowercase();
    let short = name.trim_end_matches(" draughts").trim_end_matches(" checkers");
    let found =
        game_types().into_iter().find(|it| name.parse() == Ok(it.0) || it.2.contains(&short));
    found.map(|it| it.1)
}

fn not_played(kind: &str, name: Span) -> InputError {
    let cause = format!("{kind} {} is not one that foregone plays", excerpt(name.text));
    let fix = Message::from("the game types are 20 to 28 and 41");
    name.error(cause, fix.and("; {} gives other rules", Remedy::Game))
}

/// Whether the starter's bottom-left square is played on just when White's is.
fn sees_same_corner(rules: &Rules) -> bool {
    rules.first == Side::White || (rules.board.width + rules.board.height).is_multiple_of(2)
}

/// Reads `TYPE[,STARTER,WIDTH,HEIGHT,NOTATION[,INVERTED]]`.
fn read_type(tag: Span) -> Result<Rules, InputError> {
    let fields: Vec<_> = tag.split(',').map(Span::trim).collect();
    let mut rules = named(fields[0].text).ok_or_else(|| not_played("game type", fields[0]))?;
    let fix = "write the game type as in 20,W,10,10,N2,0";
    let (first, width, height, notation, inverted) = match fields[1..] {
        [] => return Ok(rules),
        [first, width, height] => (first, width, height, None, None),
        [first, width, height, notation] => (first, width, height, Some(notation), None),
        [first, width, height, notation, flag] => {
            (first, width, height, Some(notation), Some(flag))
        }
        _ => return Err(tag.error("this game type has too few fields, or too many", fix)),
    };
    let side = |field: Span| {
        let side = field.text.parse().ok().filter(|&side| Board::SIDES.contains(&u64::from(side)));
        side.ok_or_else(|| field.refusal("is not a board's size", fix))
    };
    let usual = rules.notation();
    (rules.board.width, rules.board.height) = (side(width)?, side(height)?);
    rules.first = match first.text {
        "W" | "w" => Side::White,
        "B" | "b" => Side::Black,
        _ => return Err(first.refusal("is not the colour that starts", fix)),
    };
    let is_inverted = match inverted {
        Some(flag) if ["0", "1"].contains(&flag.text) => flag.text == "1",
        Some(flag) => return Err(flag.refusal("does not say which squares are played on", fix)),
        None => !rules.board.dark_corner,
    };
    let place = notation.unwrap_or(tag);
    let (is_lettered, corner) =
        match notation.map_or(usual.to_owned(), |it| it.text.to_uppercase()).as_bytes() {
            [kind @ (b'A' | b'S' | b'N'), corner @ b'0'..=b'3'] => (*kind != b'N', corner - b'0'),
            _ => return Err(place.refusal("is not a notation", fix)),
        };
    // The corner of the first square is given as the starter sees it, and is needed as White does.
    let corner = if rules.first == Side::White { corner } else { 3 - corner };
    let (is_top, is_right) = (corner >= 2, corner % 2 == 1);
    rules.numbering = match (is_lettered, is_top) {
        (true, true) => {
            let fix = Message::from("a1 must be on White's side");
            return Err(place.refusal(
                "is a notation that foregone does not read",
                fix.and("; {} gives other rules", Remedy::Game),
            ));
        }
        (true, false) => Numbering::Algebraic,
        (false, true) => Numbering::Numeric,
        (false, false) => Numbering::Reversed,
    };
    // Squares that count from the other side are those of the board in a mirror, which plays alike.
    let is_mirrored = is_right != (rules.numbering == Numbering::Reversed);
    let swaps_corner = is_mirrored && rules.board.width.is_multiple_of(2);
    rules.board.dark_corner = (is_inverted != sees_same_corner(&rules)) != swaps_corner;
    Ok(rules)
}

impl Rules {
    /// The notation field of a game type.
    fn notation(&self) -> &'static str {
        match (self.numbering, self.first) {
            (Numbering::Algebraic, Side::White) => "A0",
            (Numbering::Algebraic, Side::Black) => "A3",
            (Numbering::Numeric, Side::White) | (Numbering::Reversed, Side::Black) => "N2",
            (Numbering::Numeric, Side::Black) | (Numbering::Reversed, Side::White) => "N1",
        }
    }

    /// A `GameType` that gives these rules, if any does. It has the `stated` number if it can.
    pub(super) fn game_type(&self, stated: Option<Span>) -> Option<String> {
        let Rules { board, first, numbering, .. } = *self;
        let stated = stated.and_then(|tag| tag.text.split(',').next()?.trim().parse().ok());
        let types = game_types()
            .into_iter()
            .filter(|it| Rules { board, first, numbering, ..it.1 } == *self);
        let (number, rules, _) = types.min_by_key(|it| (Some(it.0) != stated, it.1 != *self))?;
        let (starter, inverted) =
            (&first.title()[..1], board.dark_corner != sees_same_corner(self));
        Some(match rules == *self {
            true => number.to_string(),
            false => format!(
                "{number},{starter},{},{},{},{}",
                board.width,
                board.height,
                self.notation(),
                u8::from(inverted)
            ),
        })
    }
}

/// The rules that the value of a `Variant` tag names. The usual ones are named by no tag.
pub(crate) fn read_variant(name: Span) -> Result<Option<Rules>, InputError> {
    let usual = ["", "?", "standard", "normal", "draughts", "from position", "fromposition"];
    match usual.contains(&&*name.text.to_lowercase()) {
        true => Ok(None),
        false => named(name.text).map(Some).ok_or_else(|| not_played("the variant", name)),
    }
}

impl Record<'_> {
    /// The rules that its tags give, if they give any.
    pub fn stated_rules(&self) -> Result<Option<Rules>, InputError> {
        let tag = self.tag("Variant");
        let variant = tag.map(read_variant).transpose()?.flatten();
        let typed = self.tag("GameType").filter(|tag| !["", "?"].contains(&tag.text));
        match (tag.zip(variant), typed.map(read_type).transpose()?) {
            (Some((tag, variant)), Some(typed)) if variant.variant != typed.variant => {
                let cause = format!("is another game than the `GameType`, {}", typed.variant);
                Err(tag.refusal(&cause, "remove the tag that is wrong"))
            }
            (_, typed) => Ok(typed.or(variant)),
        }
    }
}
