//! The one way in which work ends without an answer.

use std::mem::discriminant;

use crate::{Cost, Error, ErrorKind, Message, Remedy, TooManyMoves};

/// Why work stopped. The last two cases are failures. The rest are limits, which leave an answer
/// unknown.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Stop {
    /// The deadline passed.
    #[error("the time limit was reached")]
    OutOfTime,
    /// The job needs more memory than it may use.
    #[error("the memory limit was reached")]
    OutOfMemory,
    /// One method has had its share of steps.
    #[error("it would take too many steps")]
    OutOfSteps,
    /// A distance does not fit in the widest cell.
    #[error("a win takes more than 65,531 plies, which is the longest that a table holds")]
    TooLong,
    /// A search would outgrow its stack.
    #[error("a line of play is too long for the search to follow")]
    TooDeep,
    /// A position's moves could not be listed.
    #[error(transparent)]
    TooManyMoves(#[from] TooManyMoves),
    /// An iteration gave no usable bounds.
    #[error("the equations did not converge")]
    NotConverged,
    /// A limit that has been explained.
    #[error("{}", .0.reason)]
    Undecided(Box<Shortfall>),
    /// The caller asked it to stop.
    #[error("the job was cancelled")]
    Cancelled,
    /// Some input or file is at fault.
    #[error(transparent)]
    Fault(Error),
}

/// Why an answer is unknown.
#[derive(Clone, Debug, Default)]
pub struct Shortfall {
    /// The reason in words.
    pub reason: Message,
    /// What the tables that would give it need, and how to build them if they can exist.
    pub tables: Option<(Cost, Option<Remedy>)>,
    /// Roughly how many positions there are.
    pub positions: Option<f64>,
}

impl Stop {
    /// A limit in words of its own.
    pub fn undecided(reason: impl Into<Message>) -> Self {
        Shortfall { reason: reason.into(), ..Shortfall::default() }.into()
    }

    /// Whether another method, or a larger budget, may still give the answer.
    pub fn is_limit(&self) -> bool {
        !matches!(self, Self::Cancelled | Self::Fault(_))
    }

    /// Why the answer is unknown, unless the work has failed.
    pub fn shortfall(self) -> Result<Shortfall, Error> {
        match self {
            Self::Undecided(shortfall) => Ok(*shortfall),
            _ if self.is_limit() => {
                Ok(Shortfall { reason: self.to_string().into(), ..Shortfall::default() })
            }
            _ => Err(self.into()),
        }
    }
}

/// The result of some work, or none if it reached a limit.
pub fn in_limits<T>(result: Result<T, Stop>) -> Result<Option<T>, Stop> {
    result.map(Some).or_else(|stop| if stop.is_limit() { Ok(None) } else { Err(stop) })
}

impl PartialEq for Stop {
    fn eq(&self, other: &Self) -> bool {
        discriminant(self) == discriminant(other) && self.to_string() == other.to_string()
    }
}

impl From<Shortfall> for Stop {
    fn from(shortfall: Shortfall) -> Self {
        Self::Undecided(Box::new(shortfall))
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        if error.kind() == ErrorKind::Cancelled { Self::Cancelled } else { Self::Fault(error) }
    }
}

#[doc(hidden)]
impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Fault(error) => error,
            Stop::Cancelled => Self::new(ErrorKind::Cancelled, stop.to_string()),
            _ => Self::new(ErrorKind::Budget, stop.to_string()),
        }
    }
}

#[doc(hidden)]
impl From<TooManyMoves> for Error {
    fn from(error: TooManyMoves) -> Self {
        Stop::from(error).into()
    }
}
