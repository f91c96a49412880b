//! Finds the lines of a table in what a program has printed.

use crate::Span;

const COMMENT_MARKS: [&str; 3] = ["#", "%", "//"];
/// What a program prints above a table is looked for in so many lines.
const MOST_PREFACE_LINES: usize = 1000;

/// The part of a text that holds a table.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lines<'a> {
    body: Span<'a>,
    /// What ends a row.
    ends: &'static [char],
    /// What was understood around the table: a preface, and the brackets that open and close it.
    pub(crate) frame: [Span<'a>; 3],
    /// Whether the frame says that each column is the state left.
    pub(crate) is_transposed: bool,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(text: &'a str) -> Self {
        let (mut body, nothing) = (Span::whole(text), Span::of(text, 0..0));
        let label = take_prompts(&mut body);
        // R's markovchain package describes a chain before it prints the matrix.
        let is_r = |line: &Span| line.text.trim_start().starts_with("The transition matrix  (by ");
        let preface = body.lines().take(MOST_PREFACE_LINES).find(is_r);
        let before = match preface {
            Some(line) => body.take(line.range().end - body.range().start),
            None => label,
        };
        let is_transposed = preface.is_some_and(|line| line.text.contains("(by col"));
        let plain = Self { body, ends: &['\n'], frame: [before, nothing, nothing], is_transposed };
        plain.in_brackets().unwrap_or(plain)
    }

    /// In a nested list such as `[[0, 1], [1, 0]]` or `{{0, 1}, {1, 0}}`, each inner list is a row.
    fn in_brackets(self) -> Option<Self> {
        let first = self.all().find(|line| !is_filler(*line) && uncommented(*line).is_none())?;
        let at = first.text.find(['[', '{'])?;
        let (before, after) = (first.text[..at].trim_end(), first.text[at + 1..].trim_start());
        let inside = self.body.skip(first.range().start - self.body.range().start + at + 1);
        let closer: &[char] = if first.text[at..].starts_with('[') { &[']'] } else { &['}'] };
        // R prints `[,1]` above a column and `[1,]` beside a row.
        let is_r =
            after.trim_start_matches(char::is_numeric).starts_with(",]") || after.starts_with(',');
        let is_set = closer == ['}'] && !inside.trim().text.starts_with('{');
        let end = inside.text.rfind(closer).filter(|_| opens_list(before) && !is_r && !is_set)?;
        let (body, tail) = (inside.part(0..end), inside.skip(end + 1));
        let marks = tail.take_while(|it| ").'T".contains(it)).0;
        let is_transposed = marks.text.contains('\'') || marks.text.ends_with(".T");
        Some(Self {
            body,
            ends: if body.text.contains(closer) { closer } else { &[';', '\n'] },
            frame: [
                self.frame[0],
                self.body.part(0..body.range().start - self.body.range().start),
                marks,
            ],
            is_transposed,
        })
    }

    /// Whether the table stands in brackets.
    pub(crate) fn is_list(self) -> bool {
        self.ends != ['\n']
    }

    /// MATLAB's line with a factor for every number.
    pub(crate) fn scale(self) -> Option<Span<'a>> {
        let body = Some(self.body).filter(|body| body.text.contains(" *"))?;
        body.lines().map(Span::trim).find(|line| is_scale(line.text))
    }

    /// Every line that is not empty.
    pub(crate) fn all(self) -> impl Iterator<Item = Span<'a>> {
        let is_list = self.is_list();
        let is_padding = move |it: char| is_list && (it.is_whitespace() || "[{,;".contains(it));
        let lines = self.body.split_by(move |it| self.ends.contains(&it));
        lines.map(move |line| line.trim_by(is_padding)).filter(|line| !line.trim().text.is_empty())
    }
}

/// What follows the prompt of MATLAB, Octave, Python, Julia or R, or a notebook's `In[3]:=` or `Out[3]=`.
fn after_prompt(line: Span<'_>) -> Option<Span<'_>> {
    if let Some(rest) = ["In[", "In [", "Out["].iter().find_map(|it| line.after(it)) {
        let rest = rest.take_while(|it| it.is_ascii_digit()).1.after("]")?;
        let form = rest.after("//").map(|form| form.take_while(char::is_alphabetic).1);
        let (mark, rest) = form.unwrap_or(rest).take_while(|it| ":=".contains(it));
        return (!mark.text.is_empty()).then_some(rest);
    }
    let (program, rest) = line.take_while(|it| it.is_ascii_alphanumeric() || it == ':');
    let (marks, rest) = rest.take_while(|it| it == '>');
    let command = rest.trim().text;
    // A state may be called `>` or `> 50`, and a quotation in Markdown starts so too.
    let is_command = command.starts_with(char::is_alphabetic)
        && (command.contains(['(', '%', '<', '='])
            || !command.contains([' ', '\t', ',', ';', '|']));
    let is_prompt = match (program.text.split(':').next()?, marks.text) {
        ("julia" | "octave", ">") => true,
        ("", ">>" | ">>>") => !command.starts_with([',', ';', '|']),
        ("", ">") => is_command,
        _ => false,
    };
    (is_prompt && (command.is_empty() || rest.text.starts_with(' '))).then_some(rest)
}

/// Takes off the commands above a table, which the ledger will name, and gives the table's label.
fn take_prompts<'a>(body: &mut Span<'a>) -> Span<'a> {
    let (whole, mut label) = (*body, body.part(0..0));
    for line in whole.lines().take(MOST_PREFACE_LINES).map(Span::trim) {
        let Some(rest) = after_prompt(line) else {
            if line.text.is_empty() || is_filler(line) || uncommented(line).is_some() {
                continue;
            }
            break;
        };
        // A command may spell the table out, as `P = [0 1; 1 0]` does.
        let opening = rest.text.find(['[', '{']).map(|at| rest.text[..at].trim());
        if line.after("Out[").is_some() || opening.is_some_and(opens_list) {
            label = line.part(0..line.text.len() - rest.text.len());
            *body = whole.skip(rest.range().start);
            break;
        }
        *body = whole.skip(line.range().end);
    }
    label
}

/// Whether a bracket after these words starts a list, and not an index.
fn opens_list(before: &str) -> bool {
    before.is_empty() || before.ends_with(['=', '('])
}

fn is_scale(line: &str) -> bool {
    let exponent = line.strip_prefix("1.0e").and_then(|rest| rest.strip_suffix(" *"));
    exponent.is_some_and(|it| it.trim().parse::<i32>().is_ok())
}

/// Whether a line only frames a table: a rule, a fence, or what MATLAB and Julia print above one.
pub(crate) fn is_filler(line: Span) -> bool {
    let text = line.trim().text;
    let is_name = |name: &str| name.chars().all(|it| it.is_alphanumeric() || "_[]".contains(it));
    match text.as_bytes() {
        [b'`' | b's' | b'"', ..]
            if ["```", "sep=", "\"sep="].iter().any(|it| text.starts_with(it)) =>
        {
            true
        }
        [b'-' | b'+' | b'|' | b':' | b'=', ..] => {
            text.contains("---") && text.chars().all(|it| "-+|:= \t".contains(it))
        }
        [.., b'='] => is_name(text[..text.len() - 1].trim_end()),
        [.., b':'] => text.trim_start_matches(char::is_numeric).starts_with('×'),
        [.., b'*'] => is_scale(text),
        _ => false,
    }
}

/// What follows the marks of a line that starts as a comment does.
pub fn uncommented(line: Span<'_>) -> Option<Span<'_>> {
    let line = line.trim();
    let mark = COMMENT_MARKS.iter().find(|mark| line.text.starts_with(**mark))?;
    let is_failed_cell = |error: &&str| line.text.starts_with(error);
    let errors = ["#DIV/0!", "#N/A", "#NAME?", "#NUM!", "#REF!", "#VALUE!"];
    (!errors.iter().any(is_failed_cell)).then(|| line.take_while(|it| mark.contains(it)).1)
}
