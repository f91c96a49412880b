//! Parses expressions, and the lines of a move.

use std::ops::Range;

use foregone_core::{InputError, Message, excerpt};
use foregone_grid::square_place;

/// The deepest that brackets, operators and lines can be nested.
const MOST_DEPTH: usize = 60;
const MOST_NUMBER: i64 = 1_000_000;
/// The longest first.
const SIGNS: [&str; 27] = [
    "+=", "-=", "==", "!=", "<=", ">=", "..", "+", "-", "*", "/", "%", "|", "&", "<", ">", "=",
    "(", ")", "[", "]", ",", ":", ";", ".", "{", "}",
];
/// From the loosest.
const LEVELS: [&[&str]; 9] = [
    &["or"],
    &["and"],
    &["not"],
    &["==", "!=", "<", "<=", ">", ">=", "in"],
    &[".."],
    &["|"],
    &["&"],
    &["+", "-"],
    &["*", "/", "%"],
];
pub(crate) const KEYWORDS: [&str; 15] = [
    "pick", "need", "if", "else", "for", "in", "repeat", "carry", "clear", "again", "and", "or",
    "not", "my", "their",
];

/// Some bytes of the file.
pub(crate) type Place = Range<usize>;
pub(crate) type Parsed<T> = Result<T, InputError>;

#[derive(Clone, Debug)]
pub(crate) struct Expression {
    pub(crate) form: Form,
    pub(crate) parts: Vec<Expression>,
    pub(crate) place: Place,
}

impl Expression {
    pub(crate) fn mentions(&self, name: &str) -> bool {
        matches!(&self.form, Form::Name(own, _) if own == name)
            || self.parts.iter().any(|it| it.mentions(name))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Form {
    Number(i64),
    /// With 0 after `my.`, and 1 after `their.`.
    Name(String, Option<usize>),
    Squares(Vec<[usize; 2]>),
    Path(Vec<[usize; 2]>),
    List,
    Call(String),
    Index,
    /// It has one part, or two.
    Operator(&'static str),
    /// `a if b else c`
    Choice,
}

#[derive(Clone, Debug)]
pub(crate) struct Statement {
    pub(crate) verb: Verb,
    pub(crate) parts: Vec<Expression>,
    /// The rest of the line that it governs, and for an `if` that of its `else`.
    pub(crate) bodies: [Vec<Statement>; 2],
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Verb {
    Pick(String),
    For(String),
    Need,
    If,
    Repeat,
    Carry,
    Clear,
    Again,
    Assign(&'static str),
}

/// Text, and the expression in the braces after it, if there is one.
pub(crate) type Template = Vec<(String, Option<Expression>)>;

/// Reads one text of the file.
pub(crate) struct Parser<'a> {
    text: &'a str,
    /// Gives the place in the file of some bytes of the text.
    locate: &'a dyn Fn(Place) -> Place,
    /// The next token, in lower case, and its bytes. It is empty at the end.
    token: String,
    bytes: Place,
    /// Where the token before ends.
    end: usize,
    depth: usize,
    /// The brackets that are open. A line may go on within them.
    brackets: usize,
    has_lines: bool,
}

impl<'a> Parser<'a> {
    pub(crate) fn new(text: &'a str, locate: &'a dyn Fn(Place) -> Place) -> Self {
        Self {
            text,
            locate,
            token: String::new(),
            bytes: 0..0,
            end: 0,
            depth: 0,
            brackets: 0,
            has_lines: false,
        }
    }

    fn advance(&mut self) {
        let (mut rest, skips_lines) =
            (&self.text[self.bytes.end..], !self.has_lines || self.brackets > 0);
        loop {
            rest = rest
                .trim_start_matches(|it: char| it.is_whitespace() && (it != '\n' || skips_lines));
            let Some(comment) = rest.strip_prefix('#') else { break };
            rest = &comment[comment.find('\n').unwrap_or(comment.len())..];
        }
        let word = rest.find(|it: char| !it.is_alphanumeric() && it != '_').unwrap_or(rest.len());
        let sign = SIGNS.iter().find(|it| rest.starts_with(**it)).map(|it| it.len());
        let length = if word > 0 {
            word
        } else {
            sign.or(rest.chars().next().map(char::len_utf8)).unwrap_or(0)
        };
        let start = self.text.len() - rest.len();
        (self.end, self.bytes, self.token) =
            (self.bytes.end, start..start + length, rest[..length].to_lowercase());
    }

    fn takes(&mut self, token: &str) -> bool {
        let is_next = self.token == token;
        is_next.then(|| self.advance());
        is_next
    }

    fn unexpected<T>(&self, wanted: &str, fix: impl Into<Message>) -> Parsed<T> {
        let found = match self.token.as_str() {
            "" | "\n" => "the line ends".to_owned(),
            token => format!("there is `{}`", excerpt(token)),
        };
        let fix = match (self.token.as_str(), self.text[self.bytes.start..].get(..2)) {
            ("=", _) => "compare with `==`".into(),
            ("!", _) => "write `not`".into(),
            ("~" | "^", _) => "the squares outside a set are `all - SET`".into(),
            _ if self.text[..self.bytes.end].ends_with("&&") => "write `and`".into(),
            _ if self.text[..self.bytes.end].ends_with("||") => "write `or`".into(),
            _ => fix.into(),
        };
        Err(InputError::new(
            (self.locate)(self.bytes.clone()),
            format!("{found} where {wanted} belongs"),
            fix,
        ))
    }

    fn expect(&mut self, token: &str, example: &str) -> Parsed<()> {
        if self.takes(token) {
            Ok(())
        } else {
            self.unexpected(&format!("`{token}`"), format!("write it as in: {example}"))
        }
    }

    fn deeper(&mut self) -> Parsed<()> {
        self.depth += 1;
        let fault = || {
            InputError::new(
                (self.locate)(self.bytes.clone()),
                "this is nested over 60 deep",
                "give its parts names",
            )
        };
        (self.depth <= MOST_DEPTH).then_some(()).ok_or_else(fault)
    }

    fn made(&self, start: usize, form: Form, parts: Vec<Expression>) -> Expression {
        Expression { form, parts, place: (self.locate)(start..self.end) }
    }

    fn name(&mut self) -> Parsed<String> {
        if !is_name(&self.token) {
            return self
                .unexpected("a name", "use a word that is not a square, such as `a` or `target`");
        }
        let name = self.token.clone();
        self.advance();
        Ok(name)
    }

    /// The expressions up to a closing bracket.
    fn bracketed(&mut self, close: &str) -> Parsed<Vec<Expression>> {
        let mut parts = Vec::new();
        self.brackets += 1;
        self.advance();
        while self.token != close {
            parts.push(self.expression()?);
            if !self.takes(",") && self.token != close {
                return self.unexpected(
                    &format!("`{close}`"),
                    "close the bracket, or put a comma or an operator here",
                );
            }
        }
        self.brackets -= 1;
        self.advance();
        Ok(parts)
    }

    /// `a1 b2` is a set, and `a1>b2` a path.
    fn squares(&mut self) -> Form {
        let (mut squares, mut is_path) = (Vec::new(), false);
        while let Some(place) = square_place(&self.token) {
            squares.push(place);
            self.advance();
            is_path |= self.takes(">");
        }
        if is_path { Form::Path(squares) } else { Form::Squares(squares) }
    }

    fn primary(&mut self) -> Parsed<Expression> {
        let (start, token) = (self.bytes.start, self.token.clone());
        let (form, parts) = match token.as_str() {
            "-" => {
                self.deeper()?;
                self.advance();
                (Form::Operator("-"), vec![self.primary()?])
            }
            "[" => (Form::List, self.bracketed("]")?),
            "(" => match <[_; 1]>::try_from(self.bracketed(")")?) {
                Ok([inner]) => return Ok(inner),
                Err(parts) => (Form::List, parts),
            },
            "my" | "their" => {
                self.advance();
                self.expect(".", "my.hand")?;
                (Form::Name(self.name()?, Some(usize::from(token == "their"))), Vec::new())
            }
            _ if square_place(&token).is_some() => (self.squares(), Vec::new()),
            _ if let Ok(number @ ..=MOST_NUMBER) = token.parse() => {
                self.advance();
                (Form::Number(number), Vec::new())
            }
            _ if !is_name(&token) => {
                return self.unexpected(
                    "a value",
                    "give a set, a name, or a whole number up to a million",
                );
            }
            _ => match (self.name()?, self.token == "(") {
                (name, true) => (Form::Call(name), self.bracketed(")")?),
                (name, false) => (Form::Name(name, None), Vec::new()),
            },
        };
        let whole = self.made(start, form, parts);
        if self.token != "[" {
            return Ok(whole);
        }
        let parts = [vec![whole], self.bracketed("]")?].concat();
        Ok(self.made(start, Form::Index, parts))
    }

    fn operation(&mut self, level: usize) -> Parsed<Expression> {
        let (Some(&signs), start, depth) = (LEVELS.get(level), self.bytes.start, self.depth) else {
            return self.primary();
        };
        if signs == ["not"] {
            if !self.takes("not") {
                return self.operation(level + 1);
            }
            self.deeper()?;
            let inner = self.operation(level)?;
            return Ok(self.made(start, Form::Operator("not"), vec![inner]));
        }
        let mut left = self.operation(level + 1)?;
        while let Some(sign) = signs.iter().find(|it| self.token == **it) {
            self.deeper()?;
            self.advance();
            let right = self.operation(level + 1)?;
            left = self.made(start, Form::Operator(sign), vec![left, right]);
        }
        self.depth = depth;
        Ok(left)
    }

    fn expression(&mut self) -> Parsed<Expression> {
        let (start, depth) = (self.bytes.start, self.depth);
        self.deeper()?;
        let mut whole = self.operation(0)?;
        if self.takes("if") {
            let test = self.operation(0)?;
            self.expect("else", "a if test else b")?;
            let other = self.expression()?;
            whole = self.made(start, Form::Choice, vec![whole, test, other]);
        }
        self.depth = depth;
        Ok(whole)
    }

    /// The whole text as one expression.
    pub(crate) fn whole_expression(mut self) -> Parsed<Expression> {
        self.advance();
        let whole = self.expression()?;
        if self.token.is_empty() {
            Ok(whole)
        } else {
            self.unexpected("an operator", "join the parts with one such as `|` or `and`")
        }
    }

    /// The whole text, with an expression in each pair of braces.
    pub(crate) fn template(mut self) -> Parsed<Template> {
        let mut parts = Vec::new();
        while let Some((text, _)) = self.text[self.bytes.end..].split_once('{') {
            self.bytes.end += text.len() + 1;
            self.advance();
            parts.push((text.to_owned(), Some(self.expression()?)));
            if self.token != "}" {
                return self.unexpected("`}`", "close the brace");
            }
        }
        parts.push((self.text[self.bytes.end..].to_owned(), None));
        Ok(parts)
    }

    fn statement(&mut self) -> Parsed<Statement> {
        let word = self.token.clone();
        (KEYWORDS[..10].contains(&word.as_str()) && word != "else").then(|| self.advance());
        let (verb, parts) = match word.as_str() {
            "pick" | "for" => {
                let name = self.name()?;
                self.expect("in", &format!("{word} a in mine"))?;
                (
                    if word == "for" { Verb::For(name) } else { Verb::Pick(name) },
                    vec![self.expression()?],
                )
            }
            "need" => (Verb::Need, vec![self.expression()?]),
            "if" => (Verb::If, vec![self.expression()?]),
            "repeat" => (Verb::Repeat, vec![self.expression()?]),
            "clear" => (Verb::Clear, vec![self.expression()?]),
            "again" => (Verb::Again, Vec::new()),
            "carry" => {
                let from = self.expression()?;
                self.expect(",", "carry a, b")?;
                (Verb::Carry, vec![from, self.expression()?])
            }
            "else" => {
                return self.unexpected(
                    "a statement",
                    "put `else:` on the line after an `if` that no other `if` or loop governs",
                );
            }
            _ => {
                let target = self.primary()?;
                let Some(sign) = SIGNS
                    .into_iter()
                    .find(|it| ["=", "+=", "-="].contains(it) && self.token == *it)
                else {
                    let verbs = ["pick", "need", "if", "for", "repeat", "carry", "clear", "again"];
                    let cause = format!("`{}` does not start a statement", excerpt(&word));
                    let fix = match foregone_core::closest(&word, verbs) {
                        Some(verb) => format!("did you mean `{verb}`?"),
                        None => format!(
                            "use {}, or change something, as in: mine += a",
                            verbs.join(", ")
                        ),
                    };
                    return Err(InputError::new(target.place, cause, fix));
                };
                self.advance();
                (Verb::Assign(sign), vec![target, self.expression()?])
            }
        };
        let governs = matches!(verb, Verb::If | Verb::For(_) | Verb::Repeat);
        let body = if governs { self.governed()? } else { Vec::new() };
        Ok(Statement { verb, parts, bodies: [body, Vec::new()] })
    }

    fn governed(&mut self) -> Parsed<Vec<Statement>> {
        let depth = self.depth;
        self.deeper()?;
        self.expect(":", "if b & theirs: clear b")?;
        if ["", "\n"].contains(&self.token.as_str()) {
            return self.unexpected(
                "a statement",
                "put all that it governs on the same line, with `;` between",
            );
        }
        self.line().inspect(|_| self.depth = depth)
    }

    fn line(&mut self) -> Parsed<Vec<Statement>> {
        let mut statements = Vec::new();
        while !["", "\n"].contains(&self.token.as_str()) {
            statements.push(self.statement()?);
            if !self.takes(";") && !["", "\n"].contains(&self.token.as_str()) {
                return self.unexpected("`;`", "put `;` or a new line between statements");
            }
        }
        Ok(statements)
    }

    /// The whole text as the lines of a move.
    pub(crate) fn statements(mut self) -> Parsed<Vec<Statement>> {
        let (mut statements, mut is_open) = (Vec::<Statement>::new(), false);
        self.has_lines = true;
        self.advance();
        while !self.token.is_empty() {
            match statements.last_mut() {
                _ if self.takes("\n") => continue,
                Some(last) if std::mem::take(&mut is_open) && self.takes("else") => {
                    last.bodies[1] = self.governed()?
                }
                _ => {
                    statements.extend(self.line()?);
                    is_open = statements.last().is_some_and(|it| it.verb == Verb::If);
                }
            }
        }
        Ok(statements)
    }
}

/// Whether a file may give something this name.
pub(crate) fn is_name(word: &str) -> bool {
    word.starts_with(|it: char| it.is_alphabetic() || it == '_')
        && word.chars().all(|it| it.is_alphanumeric() || it == '_')
        && square_place(word).is_none()
        && !KEYWORDS.contains(&word)
}
