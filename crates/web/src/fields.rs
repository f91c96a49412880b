//! Reads a request: a JSON object whose fields are named after the command's flags.

use std::time::Duration;

use base64::Engine;
use foregone::{Error, Game, Position, Problem, Text};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use crate::refusal::bad_input;

/// Each comma, colon or bracket may become a value, which takes far more memory than its text.
const MOST_VALUES: usize = 1_000_000;

pub(crate) struct Fields {
    given: Map<String, Value>,
    known: Vec<&'static str>,
}

/// A file's contents. Its name is only for messages.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Upload {
    name: Option<String>,
    text: Option<String>,
    base64: Option<String>,
}

/// Counts the marks between values, leaving out those in strings.
fn count_values(body: &[u8]) -> usize {
    let (mut count, mut in_string, mut is_escaped) = (0, false, false);
    for &byte in body {
        count += usize::from(!in_string && b",[{".contains(&byte));
        in_string ^= byte == b'"' && !is_escaped;
        is_escaped = byte == b'\\' && !is_escaped;
    }
    count
}

impl Fields {
    pub(crate) fn parse(body: &[u8]) -> Result<Self, Error> {
        if count_values(body) > MOST_VALUES {
            return Err(bad_input(
                "the request has over a million values",
                "give long lists as text",
            ));
        }
        let body = body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body);
        let given = serde_json::from_slice(body).map_err(|reason| {
            let fix = r#"send an object such as {"game": "tictactoe"}"#;
            bad_input(format!("the request is not a JSON object: {}", short(&reason)), fix)
        })?;
        Ok(Self { given, known: Vec::new() })
    }

    /// A field that may be left out or null. `form` says what it holds.
    fn take<T: DeserializeOwned>(
        &mut self,
        name: &'static str,
        form: &str,
    ) -> Result<Option<T>, Error> {
        self.known.push(name);
        serde_json::from_value(self.given.remove(name).unwrap_or_default()).map_err(|reason| {
            bad_input(
                format!("`{name}` cannot be read: {}", short(&reason)),
                format!("give {form}"),
            )
        })
    }

    pub(crate) fn text(&mut self, name: &'static str) -> Result<Option<String>, Error> {
        self.take(name, "a string")
    }

    pub(crate) fn number(&mut self, name: &'static str) -> Result<Option<u32>, Error> {
        self.take(name, "a whole number")
    }

    pub(crate) fn range(&mut self, name: &'static str) -> Result<Option<[u32; 2]>, Error> {
        self.take(name, "the least and the most, as in [9, 15]")
    }

    pub(crate) fn flag(&mut self, name: &'static str) -> Result<bool, Error> {
        Ok(self.take(name, "true or false")?.unwrap_or(false))
    }

    /// One string, or a list of them.
    pub(crate) fn list(&mut self, name: &'static str) -> Result<Vec<String>, Error> {
        if let Some(alone @ Value::String(_)) = self.given.get_mut(name) {
            *alone = Value::Array(vec![alone.take()]);
        }
        Ok(self.take(name, "a string, or a list of strings")?.unwrap_or_default())
    }

    pub(crate) fn time(&mut self) -> Result<Option<Duration>, Error> {
        let seconds = self.take::<f64>("time", "a number of seconds")?;
        let time = seconds.map(Duration::try_from_secs_f64).transpose();
        time.map_err(|_| bad_input("`time` is out of range", "give a number of seconds"))
    }

    pub(crate) fn file(&mut self) -> Result<Option<Text>, Error> {
        let form = r#"the contents, as {"text": …} or {"base64": …}; the server opens no files"#;
        let Some(Upload { name, text, base64 }) = self.take("file", form)? else { return Ok(None) };
        let bytes = match (text, base64) {
            (Some(text), None) => Some(text.into_bytes()),
            (None, Some(code)) => base64::prelude::BASE64_STANDARD.decode(code).ok(),
            _ => None,
        };
        let bytes =
            bytes.ok_or_else(|| bad_input("`file` cannot be read", format!("give {form}")))?;
        Text::from_reader(&short(&name.as_deref().unwrap_or("the file")), &bytes[..]).map(Some)
    }

    /// The game. If its name has a path, `file` stands for what is there.
    pub(crate) fn game(&mut self) -> Result<Game, Error> {
        let name = required(self.text("game")?, "game")?;
        match self.file()? {
            Some(file) => Game::from_text(&name, file.content()),
            None => Game::built_in(&name),
        }
    }

    /// The position as text or as an array, or else the start, after any `moves`.
    pub(crate) fn position(&mut self, game: &Game) -> Result<Option<Position>, Error> {
        let position = match self.given.get("position").is_some_and(Value::is_array) {
            true => self
                .take::<Vec<i8>>("position", "a small number for each square")?
                .map(|cells| game.position_from_array(&cells)),
            false => self.text("position")?.map(|text| game.position(&text)),
        };
        let moves = self.list("moves")?;
        let play = |from: Position| moves.iter().try_fold(from, |position, it| position.after(it));
        position
            .or_else(|| (!moves.is_empty()).then(|| game.start()))
            .map(|from| play(from?))
            .transpose()
    }

    pub(crate) fn subject(&mut self) -> Result<Position, Error> {
        let game = self.game()?;
        self.position(&game)?.map_or_else(|| game.start(), Ok)
    }

    /// The same with its aim, which a text may state.
    pub(crate) fn problem(&mut self) -> Result<Problem, Error> {
        if !self.given.get("position").is_some_and(Value::is_string) {
            return Ok(Problem::new(&self.subject()?));
        }
        let problem = self.game()?.problem(&required(self.text("position")?, "position")?)?;
        self.list("moves")?.iter().try_fold(problem, |problem, it| problem.after(it))
    }

    /// Fails if a field was never asked for, as it is then a slip.
    pub(crate) fn finish(&self) -> Result<(), Error> {
        self.given.keys().next().map_or(Ok(()), |name| {
            let cause = format!("this route has no field `{}`", short(name));
            Err(bad_input(cause, format!("its fields are: {}", self.known.join(", "))))
        })
    }
}

pub(crate) fn required<T>(value: Option<T>, name: &str) -> Result<T, Error> {
    value.ok_or_else(|| bad_input(format!("`{name}` is missing"), "add it to the request"))
}

fn short(text: &impl ToString) -> String {
    text.to_string().chars().take(200).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn marks_in_strings_are_no_values() {
        assert_eq!(super::count_values(br#"{"a,[": [1, "\",", "\\"], "b": 2}"#), 5);
    }
}
