//! Turns a game's name into rules, and rules back into names and a sentence.

use foregone_core::{GameName, GameOption, InputError, excerpt};

use crate::board::{Board, Side};
use crate::draws::{Draws, OFFICIAL};
use crate::rules::{LastRow, Numbering, Priority, Rules, VARIANTS};

const ALIASES: [(&str, &str); 3] =
    [("english", "checkers"), ("american", "checkers"), ("polish", "international")];

const OPTIONS: [&str; 10] = [
    "backward_capture",
    "flying_kings",
    "men_take_kings",
    "priority",
    "last_row",
    "corner",
    "first",
    "notation",
    "draw_after",
    "draws",
];
/// N³ on the largest board.
const MOST_QUIET_MOVES: u64 = 1_000_000_000_000_000_000;

const YES_NO: [(&str, bool); 2] = [("yes", true), ("no", false)];
const CORNERS: [(&str, bool); 2] = [("dark", true), ("light", false)];
const SIDES: [(&str, Side); 2] = [("black", Side::Black), ("white", Side::White)];
const PRIORITIES: [(&str, Priority); 4] = [
    ("free", Priority::Free),
    ("most", Priority::Most),
    ("most_kings", Priority::MostKings),
    ("king_first", Priority::KingFirst),
];
const LAST_ROWS: [(&str, LastRow); 3] =
    [("stop", LastRow::Stop), ("man", LastRow::Man), ("king", LastRow::King)];
const NUMBERINGS: [(&str, Numbering); 3] = [
    ("numeric", Numbering::Numeric),
    ("reversed", Numbering::Reversed),
    ("algebraic", Numbering::Algebraic),
];

fn word<T: PartialEq>(choices: &[(&'static str, T)], value: T) -> &'static str {
    choices.iter().find(|choice| choice.1 == value).map_or("", |choice| choice.0)
}

impl Rules {
    /// The names that [`Rules::from_name`] knows, other names for a variant last.
    pub fn names() -> impl Iterator<Item = &'static str> {
        VARIANTS.iter().map(|rules| rules.variant).chain(ALIASES.map(|alias| alias.0))
    }

    /// The rules that a name asks for, or none if it names no draughts variant.
    pub fn from_name(name: &GameName) -> Result<Option<Self>, InputError> {
        let alias = ALIASES.iter().find(|alias| alias.0 == name.base);
        let base = alias.map_or(name.base.as_str(), |alias| alias.1);
        let Some(mut rules) = VARIANTS.into_iter().find(|rules| rules.variant == base) else {
            return Ok(None);
        };
        if let Some((width, height)) = name.size {
            if !Board::SIDES.contains(&width) || !Board::SIDES.contains(&height) {
                let cause = format!("a draughts board cannot be {width}x{height}");
                let fix = "each side must have from 4 to 1,000,000 squares";
                return Err(InputError::new(name.size_span.clone(), cause, fix));
            }
            (rules.board.width, rules.board.height) = (width as u32, height as u32);
        }
        name.options.iter().try_for_each(|option| rules.set(option))?;
        Ok(Some(rules))
    }

    fn set(&mut self, option: &GameOption) -> Result<(), InputError> {
        match option.key.as_str() {
            "backward_capture" => self.backward_capture = option.flag()?,
            "flying_kings" => self.flying_kings = option.flag()?,
            "men_take_kings" => self.men_take_kings = option.flag()?,
            "priority" => self.priority = option.choice(&PRIORITIES)?,
            "last_row" => self.last_row = option.choice(&LAST_ROWS)?,
            "corner" => self.board.dark_corner = option.choice(&CORNERS)?,
            "first" => self.first = option.choice(&SIDES)?,
            "notation" => self.numbering = option.choice(&NUMBERINGS)?,
            "draw_after" => self.draw_after = self.quiet_moves(option)?,
            "draws" => self.draws = self.federations(option)?,
            _ => return Err(option.unknown(&OPTIONS)),
        }
        let twice = || {
            InputError::new(
                option.span.clone(),
                "this is a second drawing rule",
                "give `draws` or `draw_after`",
            )
        };
        self.draws.and(self.draw_after).map_or(Ok(()), |_| Err(twice()))
    }

    fn federations(&self, option: &GameOption) -> Result<Option<&'static Draws>, InputError> {
        let own = self.official().and_then(|it| it.draws);
        if option.value == "official" && own.is_none() {
            let cause = format!("foregone has no official drawing rule for {}", self.variant);
            return Err(InputError::new(
                option.span.clone(),
                cause,
                "name one: wcdf, fmjd, russian or brazilian",
            ));
        }
        let named = OFFICIAL.iter().map(|it| (it.name, Some(it)));
        option.choice(&Vec::from_iter(
            [("official", own)].into_iter().chain(named).chain([("none", None)]),
        ))
    }

    fn quiet_moves(&self, option: &GameOption) -> Result<Option<u64>, InputError> {
        match (option.value.as_str(), option.value.parse()) {
            ("none" | "no" | "never", _) => Ok(None),
            ("cubic", _) => Ok(Some(u64::from(self.board.width.max(self.board.height)).pow(3))),
            (_, Ok(moves @ 1..=MOST_QUIET_MOVES)) => Ok(Some(moves)),
            (value, _) => Err(InputError::new(
                option.span.clone(),
                format!("`{}` is not a value of `draw_after`", excerpt(value)),
                "give the moves a side, from 1 to 10^18, or `cubic` or `none`",
            )),
        }
    }

    /// Each option as `,key=value`. Only the first six affect a table.
    fn options(&self) -> [String; 10] {
        let values = [
            word(&YES_NO, self.backward_capture),
            word(&YES_NO, self.flying_kings),
            word(&YES_NO, self.men_take_kings),
            word(&PRIORITIES, self.priority),
            word(&LAST_ROWS, self.last_row),
            word(&CORNERS, self.board.dark_corner),
            word(&SIDES, self.first),
            word(&NUMBERINGS, self.numbering),
            &self.draw_after.map_or("none".to_owned(), |moves| moves.to_string()),
            self.draws.map_or("", |it| it.name),
        ];
        // Stored names have no `draws`, so it is written only if it is given.
        let written = |at: usize| {
            (!values[at].is_empty()).then(|| format!(",{}={}", OPTIONS[at], values[at]))
        };
        std::array::from_fn(|at| written(at).unwrap_or_default())
    }

    fn size(&self) -> String {
        format!("{}x{}", self.board.width, self.board.height)
    }

    /// The name with the size and every option.
    pub fn full_name(&self) -> String {
        format!("{}:{}{}", self.variant, self.size(), self.options().concat())
    }

    /// The name with only what differs from the variant.
    pub fn short_name(&self) -> String {
        let plain = VARIANTS.iter().find(|rules| rules.variant == self.variant).unwrap_or(self);
        let mut name = self.variant.to_owned();
        if self.size() != plain.size() {
            name += &format!(":{}", self.size());
        }
        let usual = plain.options();
        name.extend(self.options().into_iter().filter(|option| !usual.contains(option)));
        name
    }

    /// Every rule that affects a value. Games with one key share tables, and files store it.
    pub fn table_key(&self) -> String {
        format!("draughts:{}{}{}", self.size(), self.options()[..6].concat(), self.options()[9])
    }

    /// The folder for these rules' tables. Stored tables are found by it, so it must not change.
    pub fn folder_name(&self) -> String {
        if let Some(rule) = self.draws.map(|it| it.name).or(self.draw_after.and(Some("draw-after")))
        {
            return format!("{}-{rule}", self.unlimited().folder_name());
        }
        let play = self.options();
        match VARIANTS.iter().find(|rules| rules.options()[..6] == play[..6]) {
            Some(rules) => format!("{}-{}", rules.variant, self.size()),
            None => {
                let checksum = crc32fast::hash(self.table_key().as_bytes());
                format!("draughts-{}-{checksum:08x}", self.size())
            }
        }
    }

    /// The rules in a sentence.
    pub fn sentence(&self) -> String {
        let men = match (self.backward_capture, self.men_take_kings) {
            (true, true) => "men capture forwards and backwards",
            (true, false) => "men capture forwards and backwards but never take kings",
            (false, true) => "men capture forwards only",
            (false, false) => "men capture forwards only and never take kings",
        };
        let kings = if self.flying_kings { "kings fly" } else { "kings move one square" };
        let choice = match self.priority {
            Priority::Free => "with a free choice",
            Priority::Most => "taking the most pieces",
            Priority::MostKings => "taking the most pieces, then the most kings",
            Priority::KingFirst => {
                "taking the most pieces, then with a king, then the most kings, then a king earliest"
            }
        };
        let last_row = match self.last_row {
            LastRow::Stop => "stops and is crowned",
            LastRow::Man => "goes on as a man",
            LastRow::King => "goes on as a king",
        };
        let draw = match self.draw_after {
            Some(1) => "a move by each side with no capture draws".to_owned(),
            Some(moves) => format!("{moves} moves in a row by each side with no capture draw"),
            None => self.draws.map_or("endless play is a draw", |it| it.sentence).to_owned(),
        };
        format!(
            "Draughts on {}: {men}; {kings}; capture is compulsory, {choice}; a capturing man that \
             reaches the last row {last_row}; a side with no move loses; {draw}.",
            self.size()
        )
    }
}
