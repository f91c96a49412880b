//! The form `NAME[:WIDTHxHEIGHT][,option=value…]` that names every game.

use std::ops::Range;
use std::sync::Arc;

use crate::{InputError, closest, excerpt};

/// What every answer says of its game.
#[derive(Clone, Debug)]
pub struct Names {
    /// With every option.
    pub full: String,
    /// As a user would type it.
    pub short: String,
    /// The rules in a sentence.
    pub rules: String,
    /// What was assumed in reading its file.
    pub notices: Vec<String>,
    /// The text of that file, if the full name does not say it all.
    pub file: Option<Arc<str>>,
}

impl Names {
    /// Those of a game that needs no file.
    pub fn new([full, short]: [String; 2], rules: String) -> Self {
        Self { full, short, rules, notices: Vec::new(), file: None }
    }
}

/// A game's name split into its parts. The game's own family checks them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameName {
    /// The name itself, in lower case.
    pub base: String,
    /// Where the name stands in the text.
    pub base_span: Range<usize>,
    /// Width and height, if given.
    pub size: Option<(u64, u64)>,
    /// Where the size stands in the text.
    pub size_span: Range<usize>,
    /// The options in the order given. No key appears twice.
    pub options: Vec<GameOption>,
}

/// One `key=value`. A bare key has the value `yes`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GameOption {
    /// In lower case, with underscores for dashes.
    pub key: String,
    /// In lower case, with underscores for dashes.
    pub value: String,
    /// Where the option stands in the text.
    pub span: Range<usize>,
}

/// Far more than any game has; it bounds the search for repeated keys.
const MOST_OPTIONS: usize = 64;

impl GameName {
    /// Splits `text`, ignoring case and spaces around the parts.
    pub fn parse(text: &str) -> Result<Self, InputError> {
        let mut start = 0;
        let mut parts = text.split([':', ',']).map(|part| {
            let lead = start + part.len() - part.trim_start().len();
            start += part.len() + 1;
            (part.trim(), lead..lead + part.trim().len())
        });
        let (base, base_span) = parts.next().unwrap_or_default();
        let mut name = Self {
            base: base.to_lowercase(),
            base_span,
            size: None,
            size_span: 0..0,
            options: Vec::new(),
        };
        for (part, span) in parts.filter(|(part, _)| !part.is_empty()) {
            if part.starts_with(|first: char| first.is_ascii_digit()) {
                name.set_size(part, span)?;
            } else {
                name.add_option(part, span)?;
            }
        }
        Ok(name)
    }

    fn set_size(&mut self, part: &str, span: Range<usize>) -> Result<(), InputError> {
        if self.size.is_some() {
            return Err(InputError::new(span, "the size is given twice", "keep one of them"));
        }
        let (width, height) = part.split_once(['x', 'X', '×']).unwrap_or((part, part));
        let (Ok(width), Ok(height)) = (width.trim().parse(), height.trim().parse()) else {
            let cause = format!("`{}` is not a board size", excerpt(part));
            return Err(InputError::new(span, cause, "write WIDTHxHEIGHT, such as 10x8"));
        };
        self.size = Some((width, height));
        self.size_span = span;
        Ok(())
    }

    fn add_option(&mut self, part: &str, span: Range<usize>) -> Result<(), InputError> {
        let tidy = |word: &str| word.trim().to_lowercase().replace('-', "_");
        let (key, value) = part.split_once('=').unwrap_or((part, "yes"));
        let (key, value) = (tidy(key), tidy(value));
        if self.options.iter().any(|option| option.key == key) {
            let cause = format!("the option `{}` is given twice", excerpt(&key));
            return Err(InputError::new(span, cause, "keep one of them"));
        }
        if self.options.len() == MOST_OPTIONS {
            let cause = format!("a game takes at most {MOST_OPTIONS} options");
            return Err(InputError::new(span, cause, "give only the rules that differ"));
        }
        self.options.push(GameOption { key, value, span });
        Ok(())
    }
}

impl GameOption {
    /// Reads the value as yes or no.
    pub fn flag(&self) -> Result<bool, InputError> {
        match self.value.as_str() {
            "true" | "on" | "1" => Ok(true),
            "false" | "off" | "0" => Ok(false),
            _ => self.choice(&[("yes", true), ("no", false)]),
        }
    }

    /// Reads the value as one of some named choices.
    pub fn choice<T: Copy>(&self, choices: &[(&str, T)]) -> Result<T, InputError> {
        let found = choices.iter().find(|(name, _)| *name == self.value);
        found.map(|&(_, choice)| choice).ok_or_else(|| {
            let names: Vec<_> = choices.iter().map(|&(name, _)| name).collect();
            let cause = format!("`{}` is not a value of `{}`", excerpt(&self.value), self.key);
            InputError::new(self.span.clone(), cause, format!("use one of: {}", names.join(", ")))
        })
    }

    /// The error for a key that is not among `known`.
    pub fn unknown(&self, known: &[&str]) -> InputError {
        let fix = match closest(&self.key, known.iter().copied()) {
            Some(key) => format!("did you mean `{key}`?"),
            None => format!("the options are: {}", known.join(", ")),
        };
        let cause = format!("this game has no option `{}`", excerpt(&self.key));
        InputError::new(self.span.clone(), cause, fix)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_are_found_despite_case_and_spaces() {
        let text = " Pool: 10 X 8, Flying-Kings ,first = White,";
        let name = GameName::parse(text).unwrap();
        assert_eq!((name.base.as_str(), name.size), ("pool", Some((10, 8))));
        assert_eq!(name.options[0].key, "flying_kings");
        assert_eq!(name.options[0].flag(), Ok(true));
        assert_eq!(&text[name.options[1].span.clone()], "first = White");
    }

    #[test]
    fn faults_point_at_their_part() {
        for (text, part) in [("a:8x", "8x"), ("a:8x8:6x6", "6x6"), ("a,b=1,b=2", "b=2")] {
            assert_eq!(&text[GameName::parse(text).unwrap_err().span], part);
        }
    }
}
