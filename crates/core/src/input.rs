//! Faults in text that a person typed.

use std::ops::Range;

use crate::{Error, Message};

/// What is wrong with some text, where, and how to put it right.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{cause}")]
pub struct InputError {
    /// What is wrong.
    pub cause: String,
    /// The offending bytes of the text.
    pub span: Range<usize>,
    /// What to write in their place.
    pub fix: Message,
}

impl InputError {
    /// Describes a fault at `span`.
    pub fn new(span: Range<usize>, cause: impl Into<String>, fix: impl Into<Message>) -> Self {
        Self { cause: cause.into(), span, fix: fix.into() }
    }
}

/// The known word that `typed` is most likely a slip for.
pub fn closest<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let typed = excerpt(typed).to_lowercase();
    let distance = |word: &str| match typed.len() >= 3 && word.starts_with(&typed) {
        true => 1,
        false => strsim::damerau_levenshtein(&typed, word),
    };
    known
        .into_iter()
        .map(|word| (distance(word), word))
        .filter(|&(distance, word)| distance <= word.len().div_ceil(3))
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, word)| word)
}

/// Whether one letter added, dropped, changed or moved turns one word into the other.
pub fn is_one_slip(typed: &str, known: &str) -> bool {
    typed.len().abs_diff(known.len()) <= 4
        && strsim::osa_distance(&excerpt(typed), &excerpt(known)) == 1
}

/// A user's text, cut short and with control characters escaped, for quoting in a message.
pub fn excerpt(text: &str) -> String {
    const MOST_CHARACTERS: usize = 60;
    let mut quoted = String::new();
    for (count, character) in text.chars().enumerate() {
        if count == MOST_CHARACTERS {
            quoted.push_str("...");
            break;
        }
        match character.is_control() {
            true => quoted.extend(character.escape_default()),
            false => quoted.push(character),
        }
    }
    quoted
}

/// The squares of an array, and whether the side that starts the game is to move.
pub fn split_array(cells: &[i8], squares: u64) -> Result<(&[i8], bool), Error> {
    let fix = || {
        format!(
            "give a number for each of the {squares} squares, then 1 if the side that starts the game is to move, or else -1"
        )
    };
    match cells {
        _ if cells.len() as u64 != squares + 1 => {
            Err(Error::input(format!("the array has {} numbers", cells.len()), fix()))
        }
        [board @ .., turn @ (1 | -1)] => Ok((board, *turn == 1)),
        _ => Err(Error::input("the array does not end with the side to move", fix())),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slip_finds_its_word_and_nonsense_finds_none() {
        let known = ["checkers", "international", "pool"];
        assert_eq!(closest("Chekers", known), Some("checkers"));
        assert_eq!(closest("inter", known), Some("international"));
        assert_eq!(closest("backgammon", known), None);
    }

    #[test]
    fn an_excerpt_is_short_and_inert() {
        assert_eq!(excerpt("a\u{1b}[2J"), "a\\u{1b}[2J");
        assert_eq!(excerpt(&"é".repeat(500)).chars().count(), 63);
    }
}
