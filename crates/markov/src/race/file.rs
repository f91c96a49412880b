//! Reads a race's file, and dice.

use std::collections::BTreeMap;

use dashu_int::UBig;
use foregone_core::{InputError, closest};
use foregone_formats::Span;

use super::{Finish, MOST_SQUARES, Race};

const MOST_DICE: u32 = 20;
const MOST_FACES: u32 = 1000;

/// The number of ways to make each throw.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Die {
    name: String,
    pub(super) throws: Vec<(u32, UBig)>,
}

impl Die {
    pub(super) fn plain(faces: u32) -> Self {
        Self {
            name: format!("d{faces}"),
            throws: (1..=faces).map(|face| (face, UBig::ONE)).collect(),
        }
    }

    /// Reads `6`, `d6`, `2d6`, `0-3`, or a list of faces such as `1,1,2,3`.
    pub fn parse(text: &str) -> Result<Self, InputError> {
        Self::read(Span::whole(text))
    }

    fn read(text: Span) -> Result<Self, InputError> {
        let text = text.trim_by(|it| it.is_whitespace() || "\"'[]".contains(it));
        let fix = "write 6 or d6, 2d6 for a sum, 0-3, or each face as in 1,1,2,3; use up to 20 dice of up to 1,000 faces";
        let refusal = || text.refusal("is not a die", fix);
        let number = |text: &str, most: u32| {
            text.trim().parse().ok().filter(|&it| it <= most).ok_or_else(refusal)
        };
        let lower = text.text.to_lowercase();
        let (dice, faces): (u32, Vec<u32>) =
            match (lower.split_once('d'), lower.split_once('-').or(lower.split_once(".."))) {
                (Some((dice, faces)), _) => (
                    if dice.is_empty() { 1 } else { number(dice, MOST_DICE)? },
                    (1..=number(faces, MOST_FACES)?).collect(),
                ),
                (_, Some((first, last))) => {
                    (1, (number(first, MOST_FACES)?..=number(last, MOST_FACES)?).collect())
                }
                _ if !lower.contains([',', ' ', '\t', ';']) => {
                    (1, (1..=number(&lower, MOST_FACES)?).collect())
                }
                _ => (
                    1,
                    text.words(is_gap)
                        .map(|face| number(face.text, MOST_SQUARES))
                        .collect::<Result<_, _>>()?,
                ),
            };
        if dice == 0 || faces.len() > MOST_FACES as usize + 1 || faces.iter().all(|&face| face == 0)
        {
            return Err(refusal());
        }
        let mut ways = vec![(0, UBig::ONE)];
        for _ in 0..dice {
            let mut sums = vec![
                UBig::ZERO;
                (ways[ways.len() - 1].0 + faces.iter().max().unwrap_or(&0)) as usize
                    + 1
            ];
            for (sum, count) in &ways {
                faces.iter().for_each(|face| sums[(sum + face) as usize] += count);
            }
            ways = (0..).zip(sums).filter(|throw| !throw.1.is_zero()).collect();
        }
        let name = match faces.iter().copied().eq(1..=faces.len() as u32) {
            true if dice == 1 => format!("d{}", faces.len()),
            true => format!("{dice}d{}", faces.len()),
            false => faces.iter().map(u32::to_string).collect::<Vec<_>>().join(","),
        };
        Ok(Self { name, throws: ways })
    }

    /// The die in its clean form.
    pub fn name(&self) -> &str {
        &self.name
    }
}

fn is_gap(it: char) -> bool {
    it.is_whitespace() || ",;:=>-→–[](){}\"'|".contains(it)
}

#[derive(Clone, Copy, PartialEq)]
enum Key {
    Goal,
    Start,
    Die,
    Finish,
    Ladder,
    Snake,
    Jump,
}

const KEYS: [(&str, Key); 19] = [
    ("goal", Key::Goal),
    ("size", Key::Goal),
    ("squares", Key::Goal),
    ("start", Key::Start),
    ("die", Key::Die),
    ("dice", Key::Die),
    ("spinner", Key::Die),
    ("finish", Key::Finish),
    ("ladder", Key::Ladder),
    ("ladders", Key::Ladder),
    ("snake", Key::Snake),
    ("snakes", Key::Snake),
    ("chute", Key::Snake),
    ("chutes", Key::Snake),
    ("jump", Key::Jump),
    ("jumps", Key::Jump),
    ("from", Key::Jump),
    ("to", Key::Jump),
    ("end", Key::Jump),
];

fn square(word: Span) -> Result<u32, InputError> {
    let number = word.text.parse().ok().filter(|&square| square <= MOST_SQUARES);
    number.ok_or_else(|| word.refusal("is not a square", "squares run from 0 to 1,000,000"))
}

/// Reads settings such as `goal 100`, and jumps such as `4 -> 14`, one or more to a line.
pub fn parse(text: &str) -> Result<Race, InputError> {
    let mut race = Race { jumps: BTreeMap::new(), ..Race::chutes() };
    let (mut settings, mut jumps, mut kind) = (Vec::new(), Vec::new(), Key::Jump);
    for line in Span::whole(text).split('\n') {
        let line = line.split('#').next().unwrap_or(line).trim();
        let mut words = line.words(is_gap).peekable();
        if let Some(word) = words.next_if(|word| word.text.starts_with(char::is_alphabetic)) {
            let key = KEYS
                .iter()
                .find(|key| key.0.eq_ignore_ascii_case(word.text))
                .ok_or_else(|| {
                    let known = closest(word.text, KEYS.map(|key| key.0));
                    let fix = known.map_or(
                        "use goal, start, die, finish, ladder or snake; start a comment with #"
                            .to_owned(),
                        |key| format!("did you mean `{key}`?"),
                    );
                    word.refusal("is not a setting of a race", fix)
                })?
                .1;
            let is_heading = words.peek().is_some_and(|next| next.text.eq_ignore_ascii_case("end"));
            if matches!(key, Key::Ladder | Key::Snake | Key::Jump) || is_heading {
                kind = if is_heading { Key::Jump } else { key };
            } else {
                if settings.iter().any(|setting: &(Key, Span)| setting.0 == key) {
                    return Err(word
                        .error(format!("`{}` is set twice", word.text), "keep one of the lines"));
                }
                let value = Span::of(text, word.range().end..line.range().end).trim_by(is_gap);
                set(&mut race, key, value)?;
                settings.push((key, value));
                continue;
            }
        }
        let squares: Vec<_> = words
            .filter(|word| !["to", "end"].iter().any(|it| it.eq_ignore_ascii_case(word.text)))
            .collect();
        for pair in squares.chunks(2) {
            let &[from, to] = pair else {
                return Err(pair[0]
                    .error("this jump has no end", "write both of its squares, as in 4 -> 14"));
            };
            jumps.push((
                kind,
                Span::of(text, from.range().start..to.range().end),
                square(from)?,
                square(to)?,
            ));
        }
    }

    let setting =
        |key: Key| settings.iter().find(|setting| setting.0 == key).map(|setting| setting.1);
    let Some(goal) = setting(Key::Goal) else {
        return Err(
            Span::of(text, 0..0).error("the race has no goal", "add a line such as: goal 100")
        );
    };
    if race.start >= race.goal {
        return Err(setting(Key::Start)
            .unwrap_or(goal)
            .error("the start is not before the goal", "put the goal on a later square"));
    }
    for (kind, place, from, to) in jumps {
        let fault = match kind {
            _ if from >= race.goal || to > race.goal => Some((
                format!("this jump leaves the goal, {}, or passes it", race.goal),
                "check its squares, or the goal",
            )),
            Key::Ladder if to < from => Some((
                "this ladder goes down".to_owned(),
                "write its foot first, or call it a snake",
            )),
            Key::Snake if to > from => {
                Some(("this snake goes up".to_owned(), "write its head first, or call it a ladder"))
            }
            _ if race.jumps.insert(from, to).is_some_and(|other| other != to) => {
                Some((format!("two jumps start on {from}"), "keep one of them"))
            }
            _ => None,
        };
        if let Some((cause, fix)) = fault {
            return Err(place.error(cause, fix));
        }
    }
    Ok(race)
}

fn set(race: &mut Race, key: Key, value: Span) -> Result<(), InputError> {
    match key {
        Key::Goal => race.goal = square(value)?,
        Key::Start => race.start = square(value)?,
        Key::Die => race.die = Die::read(value)?,
        _ => {
            let named = Finish::NAMED.iter().find(|named| named.0.eq_ignore_ascii_case(value.text));
            let refusal = || value.refusal("is not a way to finish", "use stay, bounce or pass");
            race.finish = named.ok_or_else(refusal)?.1;
        }
    }
    Ok(())
}
