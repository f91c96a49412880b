//! The board of a walk.

use foregone_core::Error;
use foregone_markov::walk;

/// A board for [`Chain::walk`](crate::Chain::walk).
#[derive(Clone, Debug)]
pub struct Board {
    pub(crate) shape: walk::Board,
    pub(crate) wraps: bool,
    pub(crate) blocked: Vec<u32>,
}

impl Board {
    /// A board such as `8x8` or `4x4x4`, of up to a billion squares.
    pub fn new(size: &str) -> Result<Self, Error> {
        let shape = walk::Board::parse(size).map_err(|fault| Error::at(size, fault))?;
        Ok(Self { shape, wraps: false, blocked: Vec::new() })
    }

    /// Whether each edge is joined to the opposite one.
    #[must_use]
    pub fn wrap(self, wraps: bool) -> Self {
        Self { wraps, ..self }
    }

    /// The same board with some more squares blocked, such as `d4 e5`. A leaper jumps over them,
    /// and a rider stops before one.
    pub fn block(mut self, squares: &str) -> Result<Self, Error> {
        self.blocked
            .extend(self.shape.parse_squares(squares).map_err(|fault| Error::at(squares, fault))?);
        Ok(self)
    }
}
