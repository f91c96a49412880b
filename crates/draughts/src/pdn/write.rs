//! Writes a game again in clean PDN, with remarks added.

use std::fmt::Write;

use super::syntax::RESULTS;
use super::{Item, Record, Replay};
use crate::board::Side;

const WIDTH: usize = 79;

/// What to add to a game.
#[derive(Clone, Debug, Default)]
pub struct Notes {
    /// A remark before the moves.
    pub opening: Option<String>,
    /// The moves that were mistakes, by their places from 0, each with a remark.
    pub mistakes: Vec<(usize, String)>,
    /// A main line, for a game that has none.
    pub line: Vec<String>,
}

/// Text that stays inside a comment.
fn comment(text: &str) -> String {
    format!("{{{}}}", text.replace('{', "(").replace('}', ")"))
}

/// A tag's value, with any bare quote or last backslash escaped.
fn escaped(value: &str) -> String {
    let quoted = value.replace("\\\"", "\"").replace('"', "\\\"");
    let backslashes = quoted.len() - quoted.trim_end_matches('\\').len();
    quoted + &"\\".repeat(backslashes % 2)
}

impl Record<'_> {
    /// The game with its own tags, comments and variations, and some notes.
    pub fn annotated(&self, replay: &Replay, notes: &Notes) -> String {
        let mut text = String::new();
        for (name, value) in &self.tags {
            let _ = writeln!(text, "[{} \"{}\"]", name.text, escaped(value.text));
        }
        if let (None, Some(number)) = (self.tag("GameType"), replay.rules.game_type()) {
            let _ = writeln!(text, "[GameType \"{number}\"]");
        }
        text.push('\n');

        // Some readers take a set-up with Black to move to begin in the middle of a move.
        let skipped = usize::from(self.setup().is_some() && replay.start.to_move() == Side::Black);
        let numbered = |ply: usize, name: &str| match (ply + skipped) / 2 + 1 {
            number if (ply + skipped).is_multiple_of(2) => format!("{number}. {name}"),
            number if ply == 0 => format!("{number}... {name}"),
            _ => name.to_owned(),
        };
        let mut words: Vec<_> = notes.opening.iter().map(|remark| comment(remark)).collect();
        let (mut plies, mut last_move) = (replay.plies.iter().enumerate(), None);
        for item in &self.items {
            match item {
                Item::Move(_) => {
                    let Some((ply, played)) = plies.next() else { break };
                    last_move = Some(words.len());
                    words.push(numbered(ply, &played.name));
                    words.extend(
                        notes.mistakes.iter().filter(|it| it.0 == ply).map(|it| comment(&it.1)),
                    );
                }
                // A star would end the game for other readers.
                Item::Mark(mark) => {
                    last_move.into_iter().for_each(|at| words[at] += &mark.text.replace('*', "!"))
                }
                Item::Comment(remark) => words.push(comment(remark.text)),
                Item::Aside(aside) => words.push(aside.text.to_owned()),
            }
        }
        words.extend(notes.line.iter().enumerate().map(|(ply, name)| numbered(ply, name)));
        let mut results =
            self.ending.into_iter().chain(self.tag("Result")).map(|it| it.text.replace('½', "1/2"));
        words.push(results.find(|it| RESULTS.contains(&it.as_str())).unwrap_or("*".to_owned()));

        let mut column = 0;
        for word in words {
            let fits = column + word.len() < WIDTH;
            text.extend((column > 0).then_some(if fits { ' ' } else { '\n' }));
            column = if fits { column + word.len() + 1 } else { word.len() };
            text += &word;
        }
        text + "\n"
    }
}
