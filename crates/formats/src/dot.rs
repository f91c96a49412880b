//! Graphs in Graphviz's DOT language.

use foregone_core::{Arrange, InputError};
use rustc_hash::FxHashMap;

use crate::columns::weight_rank;
use crate::number::is_number;
use crate::{Graph, ReadError, Span};

const MOST_NESTING: usize = 100;
/// `{a b} -> {c d}` makes an edge of each pair, so a short file could make very many.
const MOST_EDGES: usize = 20_000_000;
/// Graphviz's attributes of an edge that may be numbers, and only say how to draw it.
const DRAWING_KEYS: [&str; 15] = [
    "penwidth",
    "arrowsize",
    "fontsize",
    "len",
    "minlen",
    "labelangle",
    "labeldistance",
    "labelfontsize",
    "id",
    "key",
    "color",
    "constraint",
    "samehead",
    "sametail",
    "pos",
];

/// Whether a text starts as a DOT graph does.
pub fn is_dot(text: &str) -> bool {
    Tokens(Span::whole(text)).opening().is_ok()
}

/// Reads the one graph in a text.
pub fn read(graph: &mut Graph) -> Result<(), ReadError> {
    let mut tokens = Tokens(graph.ledger.whole());
    graph.ledger.used(tokens.0);
    let merged = tokens.opening()?.then(Merged::default);
    let mut reader = Reader { tokens, graph, merged };
    reader.statements(Attributes::default(), 0)?;
    for (ends, attributes, arrow) in reader.merged.take().unwrap_or_default().edges {
        reader.add(ends, attributes, arrow)?;
    }
    match reader.tokens.next()? {
        end if end.text.is_empty() => Ok(()),
        more => Err(more.error("there is more after the graph", "keep one graph in the file"))?,
    }
}

/// The text that is still to be read.
#[derive(Clone, Copy)]
struct Tokens<'a>(Span<'a>);

struct Reader<'a, 'g> {
    tokens: Tokens<'a>,
    graph: &'g mut Graph<'a>,
    /// None unless the graph is `strict`.
    merged: Option<Merged<'a>>,
}

/// The edges of a `strict` graph, where one that is named again is the same edge.
#[derive(Default)]
struct Merged<'a> {
    edges: Vec<([u32; 2], Attributes<'a>, Span<'a>)>,
    places: FxHashMap<[u32; 2], usize>,
}

/// The attributes that bear on what an edge means.
#[derive(Clone, Copy, Default)]
struct Attributes<'a> {
    /// Its rank, key and value.
    weight: Option<(usize, Span<'a>, Span<'a>)>,
    dir: Option<Span<'a>>,
    is_hidden: Option<bool>,
    lacks_head: bool,
}

impl Attributes<'_> {
    /// These, and the earlier ones that they leave standing.
    fn over(self, earlier: Self) -> Self {
        Self {
            weight: self.weight.or(earlier.weight),
            dir: self.dir.or(earlier.dir),
            is_hidden: self.is_hidden.or(earlier.is_hidden),
            ..self
        }
    }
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

impl<'a> Tokens<'a> {
    /// The next token, which is empty at the end.
    fn next(&mut self) -> Result<Span<'a>, InputError> {
        loop {
            self.0 = self.0.take_while(char::is_whitespace).1;
            let text = self.0.text;
            let unclosed = |what: &str| {
                self.0.part(0..1).error(format!("this {what} is never closed"), "close it")
            };
            let length = match text.as_bytes() {
                [b'/', b'/', ..] | [b'#', ..] => {
                    self.0.take(text.find('\n').unwrap_or(text.len()));
                    continue;
                }
                [b'/', b'*', ..] => {
                    self.0.take(text[2..].find("*/").ok_or_else(|| unclosed("comment"))? + 4);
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
            return Ok(self.0.take(length));
        }
    }

    /// Takes the next token if it is one of some words, in either case.
    fn accept(&mut self, words: &[&str]) -> Result<Option<Span<'a>>, InputError> {
        let (before, token) = (self.0, self.next()?);
        let is_wanted = words.iter().any(|word| word.eq_ignore_ascii_case(token.text));
        self.0 = if is_wanted { self.0 } else { before };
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

    /// Reads up to the first brace, and says whether the graph is `strict`.
    fn opening(&mut self) -> Result<bool, InputError> {
        let is_strict = self.accept(&["strict"])?.is_some();
        self.expect(&["digraph", "graph"])?;
        self.brace_after_any_name().map(|()| is_strict)
    }

    fn brace_after_any_name(&mut self) -> Result<(), InputError> {
        if self.accept(&["{"])?.is_none() {
            self.name()?;
            self.expect(&["{"])?;
        }
        Ok(())
    }
}

impl<'a> Reader<'a, '_> {
    /// Reads up to the closing brace, and returns the vertices mentioned.
    fn statements(
        &mut self,
        mut usual: Attributes<'a>,
        depth: usize,
    ) -> Result<Vec<u32>, ReadError> {
        if depth > MOST_NESTING {
            let cause = format!("subgraphs nest at most {MOST_NESTING} deep");
            Err(self.tokens.next()?.error(cause, "flatten them"))?;
        }
        let mut mentioned = Vec::new();
        while self.tokens.accept(&["}"])?.is_none() {
            self.graph.spend(0)?;
            if let Some(kind) = self.tokens.accept(&["graph", "node", "edge", ";"])? {
                usual = self.attributes(kind.text.eq_ignore_ascii_case("edge"))?.over(usual);
                continue;
            }
            let before = self.tokens;
            if is_name(self.tokens.next()?) && self.tokens.accept(&["="])?.is_some() {
                self.tokens.name()?;
                continue;
            }
            self.tokens = before;
            let (mut stages, mut arrows) = (vec![self.operand(usual, depth)?], Vec::new());
            while let Some(arrow) = self.tokens.accept(&["->", "--"])? {
                stages.push(self.operand(usual, depth)?);
                arrows.push(arrow);
            }
            let own = self.attributes(!arrows.is_empty())?;
            for (pair, arrow) in stages.windows(2).zip(arrows) {
                let count = pair[0].len().saturating_mul(pair[1].len());
                if count.saturating_add(self.graph.edges.len()) > MOST_EDGES {
                    Err(arrow.error("a DOT graph has at most 20 million edges", "split it up"))?;
                }
                for &from in &pair[0] {
                    pair[1].iter().try_for_each(|&to| self.edge([from, to], own, usual, arrow))?;
                }
            }
            mentioned.extend(stages.iter().flatten().filter(|_| depth > 0));
        }
        mentioned.arrange();
        mentioned.dedup();
        Ok(mentioned)
    }

    fn edge(
        &mut self,
        [from, to]: [u32; 2],
        own: Attributes<'a>,
        usual: Attributes<'a>,
        arrow: Span<'a>,
    ) -> Result<(), ReadError> {
        let Some(Merged { edges, places }) = &mut self.merged else {
            return self.add([from, to], own.over(usual), arrow);
        };
        let key = if arrow.text == "--" { [from.min(to), from.max(to)] } else { [from, to] };
        let at = *places.entry(key).or_insert(edges.len());
        edges.extend((at == edges.len()).then_some(([from, to], usual, arrow)));
        edges[at].1 = own.over(edges[at].1);
        Ok(self.graph.spend(size_of_val(&edges[at]) + 24)?)
    }

    fn add(
        &mut self,
        [from, to]: [u32; 2],
        attributes: Attributes<'a>,
        arrow: Span<'a>,
    ) -> Result<(), ReadError> {
        let Attributes { weight, dir, is_hidden, lacks_head } = attributes;
        // PRISM draws each choice of an MDP as a line to a point called `nSTATE_CHOICE`.
        if lacks_head && self.graph.name(to).starts_with(&format!("n{}_", self.graph.name(from))) {
            let fix = "only a chain in discrete time, a DTMC, can be solved";
            Err(arrow.error("this edge is a choice in an MDP", fix))?;
        } else if is_hidden == Some(true) {
            self.graph.ledger.notice("edges with `style=invis` were left out");
            return Ok(());
        }
        let usual = if arrow.text == "--" { "none" } else { "forward" };
        let way = dir.map_or(usual.into(), Span::unquoted);
        if way != usual {
            self.graph.ledger.notice("`dir` was taken to say which way an edge leads");
        }
        let weight = weight.map(|weight| weight.2);
        let mut link = |ends, is_two_way| self.graph.link(ends, weight, arrow, is_two_way);
        match &*way {
            "forward" => link([from, to], false),
            "back" => link([to, from], false),
            // Each is an edge of its own, and never the way back along another.
            "none" | "both" => link([from.min(to), from.max(to)], true),
            _ => Err(dir
                .unwrap_or(arrow)
                .refusal("is not a direction", "write forward, back, both or none"))?,
        }
    }

    /// The vertices at one end of an edge: a subgraph, or names with commas between.
    fn operand(&mut self, usual: Attributes<'a>, depth: usize) -> Result<Vec<u32>, ReadError> {
        if let Some(opening) = self.tokens.accept(&["subgraph", "{"])? {
            if opening.text != "{" {
                self.tokens.brace_after_any_name()?;
            }
            return self.statements(usual, depth + 1);
        }
        let mut vertices = Vec::new();
        while vertices.is_empty() || self.tokens.accept(&[","])?.is_some() {
            vertices.push(self.graph.vertex(self.tokens.name()?)?);
            // A port says only where to draw the edge.
            while self.tokens.accept(&[":"])?.is_some() {
                self.tokens.name()?;
            }
        }
        Ok(vertices)
    }

    /// Reads any lists of attributes. Only an edge's can change the graph.
    fn attributes(&mut self, is_edge: bool) -> Result<Attributes<'a>, InputError> {
        let mut found = Attributes::default();
        while self.tokens.accept(&["["])?.is_some() {
            while self.tokens.accept(&["]"])?.is_none() {
                let key = self.tokens.name()?;
                if self.tokens.accept(&["="])?.is_some() {
                    let value = self.tokens.name()?;
                    if is_edge {
                        self.attribute(key, value, &mut found);
                    }
                }
                self.tokens.accept(&[",", ";"])?;
            }
        }
        Ok(found)
    }

    fn attribute(&mut self, key: Span<'a>, mut value: Span<'a>, found: &mut Attributes<'a>) {
        let name = key.unquoted().to_lowercase();
        let mut rank = weight_rank(&name);
        match &*name {
            "dir" => found.dir = Some(value),
            "style" => found.is_hidden = Some(value.text.contains("invis")),
            "arrowhead" => found.lacks_head = value.unquoted() == "none",
            // PRISM writes the action after the chance, as in `0.5:toss`.
            "label" | "xlabel" if value.text.contains(char::is_numeric) => {
                let chance = value.trim_by(|it| it == '"').take_while(|it| it != ':').0;
                value = if is_number(chance) { chance } else { value };
                rank = Some(usize::MAX - usize::from(name == "label"));
            }
            _ if rank.is_none() && is_number(value) && !DRAWING_KEYS.contains(&&*name) => {
                self.graph.ledger.left_out("attribute", key);
            }
            _ => {}
        }
        let Some(weight) = rank.map(|rank| (rank, key, value)) else { return };
        let earlier = found.weight.unwrap_or(weight);
        let [kept, other] =
            if earlier.0 < weight.0 { [earlier, weight] } else { [weight, earlier] };
        if kept.0 != other.0 && kept.2.unquoted() != other.2.unquoted() {
            self.graph.ledger.left_out("attribute", other.1);
        }
        found.weight = Some(kept);
    }
}
