//! The sides take turns to move one token along an arc, and one that cannot has lost.

use std::ops::ControlFlow;
use std::sync::Arc;

use foregone_core::{Game, InputError, Notation, Symmetric, TooManyMoves, excerpt};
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
    type Move = Vertex;

    fn visit_moves(
        &self,
        token: &Token,
        visit: impl FnMut(Vertex) -> ControlFlow<()>,
    ) -> Result<(), TooManyMoves> {
        self.0.visit_moves(&token.vertex, visit)
    }

    fn play(&self, from: &Token, &vertex: &Vertex) -> Token {
        Token { vertex, is_second: !from.is_second }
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
        lists::split(Span::whole(moves), |name| self.0.parse_vertex(name).is_ok())
            .into_iter()
            .try_fold(*from, |token, word| {
                let (to, heads) = (self.0.parse_vertex(word)?, self.0.heads(token.vertex));
                if heads.is_empty() {
                    Err(word
                        .error("the game is over before this move", "remove it, and any after it"))
                } else if heads.binary_search(&to).is_err() {
                    let cause =
                        format!("no arc leads there from `{}`", excerpt(self.0.name(token.vertex)));
                    Err(word
                        .error(cause, lists::choose_from(heads.iter().map(|&it| self.0.name(it)))))
                } else {
                    Ok(self.play(&token, &to))
                }
            })
    }

    fn write_moves(&self, moves: &[Vertex]) -> Vec<String> {
        moves.iter().map(|&vertex| self.0.name(vertex).to_owned()).collect()
    }
}
