//! Graphs in Graphviz's DOT language.

use foregone_core::{Arrange, InputError};

use crate::Span;
use crate::edges::{Edge, Graph, WEIGHT_KEYS};
use crate::number::is_number;

const MOST_NESTING: usize = 100;
/// `{a b} -> {c d}` makes an edge of each pair, so a short file could make very many.
const MOST_EDGES: usize = 20_000_000;

/// Whether a text starts as a DOT graph does.
pub fn is_dot(text: &str) -> bool {
    Reader::new(text).opening().is_ok()
}

/// Reads the one graph in a text.
pub fn read(text: &str) -> Result<Graph<'_>, InputError> {
    let mut reader = Reader::new(text);
    reader.opening()?;
    reader.statements(None, 0)?;
    match reader.next()? {
        end if end.text.is_empty() => Ok(reader.graph),
        more => Err(more.error("there is more after the graph", "keep one graph in the file")),
    }
}

struct Reader<'a> {
    rest: Span<'a>,
    graph: Graph<'a>,
}

fn is_word(it: char) -> bool {
    it.is_alphanumeric() || it == '_' || it == '.' || !it.is_ascii() && !it.is_whitespace()
}

fn is_name(token: Span) -> bool {
    !matches!(token.text, "" | "--" | "->")
        && token.text.starts_with(|it: char| is_word(it) || "\"<-".contains(it))
}

fn unexpected(token: Span, wanted: &str) -> InputError {
    let found = if token.text.is_empty() { "the end".to_owned() } else { token.quoted() };
    token.error(
        format!("DOT needs {wanted} here, not {found}"),
        "check the brackets, and put quotes around a name or value with marks in it",
    )
}

impl<'a> Reader<'a> {
    fn new(text: &'a str) -> Self {
        Self { rest: Span::whole(text), graph: Graph::default() }
    }

    /// The next token, which is empty at the end.
    fn next(&mut self) -> Result<Span<'a>, InputError> {
        loop {
            self.rest = self.rest.take_while(char::is_whitespace).1;
            let text = self.rest.text;
            let unclosed = |what: &str| {
                self.rest.part(0..1).error(format!("this {what} is never closed"), "close it")
            };
            let length = match text.as_bytes() {
                [b'/', b'/', ..] | [b'#', ..] => {
                    self.rest.take(text.find('\n').unwrap_or(text.len()));
                    continue;
                }
                [b'/', b'*', ..] => {
                    self.rest.take(text[2..].find("*/").ok_or_else(|| unclosed("comment"))? + 4);
                    continue;
                }
                [b'"', inside @ ..] => {
                    let mut is_escaped = false;
                    let closes = |&byte: &u8| {
                        let closes = byte == b'"' && !is_escaped;
                        is_escaped = byte == b'\\' && !is_escaped;
                        closes
                    };
                    inside.iter().position(closes).ok_or_else(|| unclosed("quotation"))? + 2
                }
                [b'<', ..] => {
                    let mut depth = 0;
                    let closes = |byte: u8| {
                        depth += i64::from(byte == b'<') - i64::from(byte == b'>');
                        depth == 0
                    };
                    text.bytes().position(closes).ok_or_else(|| unclosed("HTML string"))? + 1
                }
                [b'-', b'-' | b'>', ..] => 2,
                [] => 0,
                [first, ..] if *first == b'-' || text.starts_with(is_word) => {
                    let sign = usize::from(*first == b'-');
                    text[sign..].find(|it| !is_word(it)).map_or(text.len(), |end| sign + end)
                }
                _ => 1,
            };
            return Ok(self.rest.take(length));
        }
    }

    /// Takes the next token if it is one of some words, in either case.
    fn accept(&mut self, words: &[&str]) -> Result<Option<Span<'a>>, InputError> {
        let (before, token) = (self.rest, self.next()?);
        let is_wanted = words.iter().any(|word| word.eq_ignore_ascii_case(token.text));
        self.rest = if is_wanted { self.rest } else { before };
        Ok(is_wanted.then_some(token))
    }

    fn expect(&mut self, words: &[&str]) -> Result<(), InputError> {
        match self.accept(words)? {
            Some(_) => Ok(()),
            None => Err(unexpected(self.next()?, &format!("`{}`", words.join("` or `")))),
        }
    }

    fn name(&mut self) -> Result<Span<'a>, InputError> {
        self.next().and_then(|token| {
            if is_name(token) { Ok(token) } else { Err(unexpected(token, "a name")) }
        })
    }

    fn opening(&mut self) -> Result<(), InputError> {
        self.accept(&["strict"])?;
        self.expect(&["digraph", "graph"])?;
        self.brace_after_any_name()
    }

    fn brace_after_any_name(&mut self) -> Result<(), InputError> {
        if self.accept(&["{"])?.is_none() {
            self.name()?;
            self.expect(&["{"])?;
        }
        Ok(())
    }

    /// Reads up to the closing brace, and returns the vertices mentioned.
    fn statements(
        &mut self,
        mut usual_weight: Option<Span<'a>>,
        depth: usize,
    ) -> Result<Vec<u32>, InputError> {
        if depth > MOST_NESTING {
            return Err(self
                .next()?
                .error(format!("subgraphs nest at most {MOST_NESTING} deep"), "flatten them"));
        }
        let mut mentioned = Vec::new();
        while self.accept(&["}"])?.is_none() {
            if let Some(kind) = self.accept(&["graph", "node", "edge", ";"])? {
                let weight = self.weight_attribute()?;
                usual_weight =
                    weight.filter(|_| kind.text.eq_ignore_ascii_case("edge")).or(usual_weight);
                continue;
            }
            let before = self.rest;
            if is_name(self.next()?) && self.accept(&["="])?.is_some() {
                self.name()?;
                continue;
            }
            self.rest = before;
            let (mut tails, first_edge) =
                (self.operand(usual_weight, depth)?, self.graph.edges.len());
            let mut own_edges = Vec::new();
            mentioned.extend(tails.iter().filter(|_| depth > 0));
            while let Some(arrow) = self.accept(&["->", "--"])? {
                let heads = self.operand(usual_weight, depth)?;
                if first_edge + own_edges.len() + tails.len().saturating_mul(heads.len())
                    > MOST_EDGES
                {
                    return Err(
                        arrow.error("a DOT graph has at most 20 million edges", "split it up")
                    );
                }
                let is_two_way = arrow.text == "--";
                let edge = |from, to| Edge { from, to, weight: None, is_two_way, place: arrow };
                for &from in &tails {
                    own_edges.extend(heads.iter().map(|&to| edge(from, to)));
                }
                mentioned.extend(heads.iter().filter(|_| depth > 0));
                tails = heads;
            }
            let weight = self.weight_attribute()?.or(usual_weight);
            self.graph.edges.extend(own_edges.into_iter().map(|edge| Edge { weight, ..edge }));
        }
        mentioned.arrange();
        mentioned.dedup();
        Ok(mentioned)
    }

    /// The vertices at one end of an edge: a subgraph, or names with commas between.
    fn operand(
        &mut self,
        usual_weight: Option<Span<'a>>,
        depth: usize,
    ) -> Result<Vec<u32>, InputError> {
        if let Some(opening) = self.accept(&["subgraph", "{"])? {
            if opening.text != "{" {
                self.brace_after_any_name()?;
            }
            return self.statements(usual_weight, depth + 1);
        }
        let mut vertices = Vec::new();
        while vertices.is_empty() || self.accept(&[","])?.is_some() {
            let name = self.name()?;
            vertices.push(self.graph.vertex(name));
            // A port says only where to draw the edge.
            while self.accept(&[":"])?.is_some() {
                self.name()?;
            }
        }
        Ok(vertices)
    }

    /// Reads any lists of attributes, and returns the one that is a weight.
    fn weight_attribute(&mut self) -> Result<Option<Span<'a>>, InputError> {
        let mut found: Vec<(usize, Span)> = Vec::new();
        while self.accept(&["["])?.is_some() {
            while self.accept(&["]"])?.is_none() {
                let key = self.name()?.unquoted();
                if self.accept(&["="])?.is_some() {
                    let value = self.name()?;
                    let rank = WEIGHT_KEYS.iter().position(|it| it.eq_ignore_ascii_case(&key));
                    let is_caption = key.eq_ignore_ascii_case("label")
                        && !value.text.contains(char::is_numeric)
                        && !is_number(value);
                    found.extend(rank.filter(|_| !is_caption).map(|rank| (rank, value)));
                }
                self.accept(&[",", ";"])?;
            }
        }
        Ok(found.into_iter().rev().min_by_key(|found| found.0).map(|found| found.1))
    }
}
