//! The sides take turns to move one token along an arc, and one that cannot has lost.

use std::sync::Arc;

use foregone_core::{Game, InputError, Notation, Outcome, Symmetric, Visit, Visited, excerpt};
use foregone_formats::Span;

use crate::{Digraph, Vertex, lists};

const SECOND_TO_MOVE: &str = " (second to move)";

/// Where the token is, and whose turn it is. The value depends on the vertex alone.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Token {
    /// The vertex.
    pub vertex: Vertex,
    /// Whether the second side is to move.
    pub is_second: bool,
}

/// The game on one graph.
#[derive(Clone, Debug)]
pub struct TokenGame(pub Arc<Digraph>);

impl Game for TokenGame {
    type Position = Token;
    /// The number of an arc.
    type Move = usize;

    fn visit_moves(&self, token: &Token, visit: impl Visit<usize>) -> Visited {
        let _ = self.0.arcs(token.vertex).try_for_each(visit);
        Ok(())
    }

    fn play(&self, from: &Token, &arc: &usize) -> Token {
        Token { vertex: self.0.head(arc), is_second: !from.is_second }
    }

    fn ending(&self, token: &Token) -> Outcome {
        self.0.ending(token.vertex)
    }
}

impl Symmetric for TokenGame {}

impl Notation for TokenGame {
    fn parse_position(&self, text: &str) -> Result<Token, InputError> {
        let whole = Span::whole(text).trim();
        let name = whole.text.strip_suffix(SECOND_TO_MOVE).filter(|_| self.0.find(whole).is_none());
        let vertex = self.0.parse_vertex(name.map_or(whole, |name| whole.part(0..name.len())))?;
        Ok(Token { vertex, is_second: name.is_some() })
    }

    fn write_position(&self, token: &Token) -> String {
        format!(
            "{}{}",
            self.0.name(token.vertex),
            if token.is_second { SECOND_TO_MOVE } else { "" }
        )
    }

    fn play_text(&self, from: &Token, moves: &str) -> Result<Token, InputError> {
        let graph = &*self.0;
        let labelled = |from: &Token, word: Span| {
            graph
                .arcs(from.vertex)
                .find(|&arc| graph.label(arc) == word.text || graph.label(arc) == word.unquoted())
        };
        let is_name = |word: Span| match graph.has_labels() {
            true => labelled(from, word).is_some(),
            false => graph.parse_vertex(word).is_ok(),
        };
        lists::split(Span::whole(moves), is_name).into_iter().try_fold(*from, |token, word| {
            let arcs = graph.arcs(token.vertex);
            let (chosen, cause) = match graph.has_labels() {
                true => (labelled(&token, word), "there is no such move from"),
                false => {
                    let to = graph.parse_vertex(word)?;
                    (arcs.clone().find(|&arc| graph.head(arc) == to), "no arc leads there from")
                }
            };
            match chosen {
                Some(arc) => Ok(self.play(&token, &arc)),
                None if arcs.is_empty() => {
                    Err(word
                        .error("the game is over before this move", "remove it, and any after it"))
                }
                None => Err(word.error(
                    format!("{cause} `{}`", excerpt(graph.name(token.vertex))),
                    lists::choose_from(arcs.map(|arc| graph.label(arc))),
                )),
            }
        })
    }

    fn write_moves(&self, _from: &Token, moves: &[usize]) -> Vec<String> {
        moves.iter().map(|&arc| self.0.label(arc).to_owned()).collect()
    }
}
