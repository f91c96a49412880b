//! Writes a game again in the grammar of PDN 3.0, with remarks added.

use std::cmp::Ordering;
use std::fmt::Write;

use foregone_core::Notation;
use foregone_core::words::capitalised;
use foregone_formats::Span;

use super::game_type::read_variant;
use super::syntax::{SET_ASIDE, length_while, move_length, strength_length};
use super::{Item, Ply, Record, Replay, unescaped};
use crate::board::Side;
use crate::rules::Rules;
use crate::sparse::{Position, Sparse};

const WIDTH: usize = 79;

/// What to add to a game.
#[derive(Clone, Debug)]
pub struct Notes {
    /// A remark before the moves.
    pub opening: Option<String>,
    /// The moves that were mistakes, by their places from 0, each with a remark.
    pub mistakes: Vec<(usize, String)>,
    /// A main line, for a game that has none.
    pub line: Vec<String>,
    /// Whether a comment is such a remark from an earlier review, which a new one replaces.
    pub is_remark: fn(&str) -> bool,
}

/// How one game's moves are written.
pub struct Movetext<'a> {
    /// The clean name of each move of the main line.
    pub names: Vec<&'a str>,
    /// The plies before the first, which give it its number.
    pub skipped: usize,
    /// The words of a variation or a glyph that follows so many plies, unless it cannot be kept.
    pub aside: &'a dyn Fn(Span, usize) -> Option<Vec<String>>,
    /// What ends the moves.
    pub ending: &'a str,
}

/// Text that stays inside a comment.
fn comment(text: &str) -> String {
    format!("{{{}}}", text.replace('{', "(").replace('}', ")"))
}

fn tag(name: &str, value: &str) -> String {
    let name = name.replace(|it: char| !it.is_ascii_alphanumeric(), "_");
    let lead = if name.starts_with(char::is_alphabetic) { "" } else { "X" };
    // A last backslash would hide the closing quote.
    let (value, gap) = (value.replace('"', "\\\""), if value.ends_with('\\') { " " } else { "" });
    format!("[{lead}{} \"{value}{gap}\"]\n", capitalised(&name))
}

/// The moves of a game, and all that stands among them.
#[derive(Default)]
struct Body {
    words: Vec<String>,
    /// The last move, unless it has its mark.
    unmarked: Option<usize>,
}

impl Body {
    fn play(&mut self, name: String) {
        self.unmarked = Some(self.words.len());
        self.words.push(name);
    }

    /// A move has one mark, with no space before it. A star would end the game, and is glyph 7.
    fn mark(&mut self, mark: &str) {
        let strength = mark.replace('*', "");
        match self.unmarked.take_if(|_| !strength.is_empty()) {
            Some(at) => self.words[at] += &strength,
            None if strength.is_empty() => {}
            None => self.words.push(comment(&strength)),
        }
        self.words.extend(mark.contains('*').then(|| "$7".to_owned()));
    }

    /// A variation from a position, in the rules' own notation, unless some of it is not PDN.
    fn variation(mut rest: Span, game: &Sparse, start: &Position) -> Option<Vec<String>> {
        // A line knows which positions stand before and after its last move, while that is legal.
        let (mut positions, mut line, mut outer) = (vec![start.clone()], [Some(0); 2], Vec::new());
        let (mut body, mut number, mut opened) = (Self::default(), String::new(), 0);
        loop {
            rest = rest.trim_by(|it| it.is_whitespace() || it == ',');
            let (text, count) = (rest.text, body.words.len());
            let digits = length_while(text, |it| it.is_ascii_digit());
            let dots = length_while(&text[digits..], |it| ".…".contains(it));
            match text.chars().next() {
                None => return Some(body.words),
                _ if strength_length(text) > 0 => body.mark(rest.take(strength_length(text)).text),
                Some('(') => {
                    outer.push(line);
                    line = [line[0]; 2];
                    (opened, body.unmarked, _) = (opened + 1, None, rest.take(1));
                }
                Some(')') if opened == 0 => {
                    *body.words.last_mut()? += rest.take(1).text;
                    (body.unmarked, line) = (None, outer.pop()?);
                }
                Some('{') => body
                    .words
                    .push(comment(&rest.take(text.find('}')? + 1).text[1..text.find('}')?])),
                Some('/') => {
                    let command = rest.take(text[1..].find('/')? + 2).text;
                    let set_up =
                        command.split('"').nth(1).and_then(|it| game.parse_position(it).ok());
                    line = [set_up.is_some().then_some(positions.len()); 2];
                    positions.extend(set_up);
                    body.words.push(command.to_owned());
                }
                Some('$') => {
                    let digits = Some(length_while(&text[1..], |it| it.is_ascii_digit()));
                    body.words.push(rest.take(1 + digits.filter(|&it| it > 0)?).text.to_owned());
                }
                _ if dots > 0 => {
                    let typed = rest.take(digits + dots).text;
                    let own = if digits > 0 {
                        &typed[..digits]
                    } else {
                        number.trim_end_matches(['.', ' '])
                    };
                    let dots = if digits > 0 && dots == 1 { "." } else { "..." };
                    number = if own.is_empty() { String::new() } else { format!("{own}{dots} ") };
                }
                _ => {
                    let typed = rest.take(move_length(text)?).text;
                    let played = line[1].map(|at| &positions[at]).and_then(|before| {
                        Some(Ply::new(game, before, game.play_text(before, typed).ok()?, typed))
                    });
                    line = [line[1], played.is_some().then_some(positions.len())];
                    let name = match played {
                        Some(Ply { name, after }) => {
                            positions.push(after);
                            name
                        }
                        None => clean_move(typed, crate::Form::rules(game))?,
                    };
                    body.play(std::mem::take(&mut number) + &name);
                }
            }
            if let Some(word) = body.words.get_mut(count) {
                word.insert_str(0, &"(".repeat(std::mem::take(&mut opened)));
            }
        }
    }
}

/// A move that cannot be played, with its squares as the rules name them.
fn clean_move(text: &str, rules: &Rules) -> Option<String> {
    let (mut rest, mut squares) = (text, Vec::new());
    while let Some(start) = rest.find(|it: char| it.is_ascii_alphanumeric() && !"xX".contains(it)) {
        let end = start + 1 + length_while(&rest[start + 1..], |it| it.is_ascii_digit());
        squares.push(rules.square_name(rules.square_called(&rest[start..end])?));
        rest = &rest[end..];
    }
    let takes = squares.len() > 2 || text.contains(['x', 'X', '×', ':']);
    Some(squares.join(if takes { "x" } else { "-" }))
}

impl Record<'_> {
    /// Its own tags, with those that say how to read it made to fit what is written.
    fn header(&self, replay: &Replay) -> String {
        let rules = &replay.rules;
        let fen = self.setup().map(|_| Sparse::new(*rules).write_position(&replay.start));
        let scores = match ["international", "canadian"].contains(&rules.variant) {
            true => ["0-2", "1-1", "2-0"],
            false => ["0-1", "1/2-1/2", "1-0"],
        };
        let score =
            self.result_for(rules.first, rules).filter(|_| self.tag("ResultFormat").is_none());
        let score = score.map(|it: Ordering| scores[(it as i8 + 1) as usize]);
        let ending = self.ending.map(|it| it.text).filter(|&it| it != "*");
        let own = vec![
            ("Result", score.or(self.tag("Result").map(|it| it.text)).or(ending).map(unescaped)),
            ("GameType", Rules { draws: None, ..*rules }.game_type(self.tag("GameType"))),
            ("FEN", fen.map(|fen| if replay.has_turn { fen } else { format!("?{}", &fen[1..]) })),
        ];
        self.tag_section(own, &|name, value| {
            name.eq_ignore_ascii_case("Variant")
                && !read_variant(value.trim())
                    .is_ok_and(|it| it.is_none_or(|it| it.variant == rules.variant))
        })
    }

    /// Its tags, but for the stale ones. Each of `own` takes the place of the tag with its name, or
    /// else comes last.
    pub fn tag_section(
        &self,
        mut own: Vec<(&str, Option<String>)>,
        is_stale: &dyn Fn(&str, Span) -> bool,
    ) -> String {
        let mut text = String::new();
        for (name, value) in &self.tags {
            match own
                .iter()
                .position(|it| it.0.eq_ignore_ascii_case(name.text))
                .map(|at| own.remove(at))
            {
                Some((name, value)) => text.extend(value.map(|value| tag(name, &value))),
                None if is_stale(name.text, *value) => {}
                None => text += &tag(name.text, &unescaped(value.text)),
            }
        }
        text.extend(own.into_iter().filter_map(|(name, value)| Some(tag(name, &value?))));
        text
    }

    /// The game with its own tags, comments and variations, and some notes.
    pub fn annotated(&self, replay: &Replay, notes: &Notes) -> String {
        // Some readers take a set-up with Black to move to begin in the middle of a move.
        let skipped = usize::from(self.setup().is_some() && replay.start.to_move() == Side::Black);
        // A variation takes the place of the last move.
        let aside = |text: Span, plies: usize| {
            let before = plies.checked_sub(2).map_or(&replay.start, |at| &replay.plies[at].after);
            Body::variation(text, &Sparse::new(replay.rules), before)
        };
        let names = replay.plies.iter().map(|it| &*it.name).collect();
        self.header(replay)
            + &self.movetext(&Movetext { names, skipped, aside: &aside, ending: "*" }, notes)
    }

    /// What follows its tags.
    pub fn movetext(&self, how: &Movetext, notes: &Notes) -> String {
        let skipped = how.skipped;
        let numbered = |ply: usize, name: &str| match (ply + skipped) / 2 + 1 {
            number if (ply + skipped).is_multiple_of(2) => format!("{number}. {name}"),
            number if ply == 0 => format!("{number}... {name}"),
            _ => name.to_owned(),
        };
        let (mut body, mut plies) = (Body::default(), how.names.iter().enumerate());
        body.words.extend(notes.opening.as_deref().map(comment));
        let mut has_remark = notes.opening.is_some();
        for item in &self.items {
            match item {
                Item::Move(_) => {
                    let Some((ply, played)) = plies.next() else { break };
                    body.play(numbered(ply, played));
                    let mistake = notes.mistakes.iter().find(|it| it.0 == ply);
                    body.words.extend(mistake.map(|it| comment(&it.1)));
                    has_remark = mistake.is_some();
                }
                Item::Mark(mark) => body.mark(mark.text),
                Item::Comment(remark) if has_remark && (notes.is_remark)(remark.text) => {}
                Item::Comment(remark) => body.words.push(comment(remark.text)),
                Item::Aside(aside) => body.words.extend(
                    (how.aside)(*aside, how.names.len() - plies.len())
                        .unwrap_or_else(|| vec![comment(aside.text)]),
                ),
            }
        }
        body.words.extend(notes.line.iter().enumerate().map(|(ply, name)| numbered(ply, name)));

        let (mut text, mut column) = ("\n".to_owned(), 0);
        for word in body.words.iter().map(String::as_str).chain([how.ending]) {
            let fits = column + word.len() < WIDTH;
            text.extend((column > 0).then_some(if fits { ' ' } else { '\n' }));
            column = if fits { column + word.len() + 1 } else { word.len() };
            text += word;
        }
        text + "\n"
    }

    /// A game that cannot be read, with every line kept in a comment that other programs skip.
    pub fn set_aside(&self, title: &str) -> String {
        let is_kept = |line: &str| line.is_empty() || line.starts_with('%') || line == "*";
        let below = self.text.text.split_once(SET_ASIDE).filter(|_| self.ending.is_some());
        if below.is_some_and(|it| it.1.lines().all(is_kept)) {
            return format!("{}\n", self.text.text);
        }
        let mut text = format!("{}\n{SET_ASIDE}\n", tag("Event", title));
        self.text.text.lines().for_each(|line| _ = writeln!(text, "% {line}"));
        text + "*\n"
    }
}
