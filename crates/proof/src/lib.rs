//! Proof files and their checker. It shares only the rules with the code that writes proofs.
//! This crate is internal: use `foregone`.
//!
//! `docs/proofs.md` gives the format.

pub mod certificate;
mod file;
mod lemmas;
mod mill;
mod policy;
mod tree;

pub use file::{Mill, Node, Proof, Unreadable};
use foregone_core::{ErrorKind, Stop};
pub use lemmas::{Tables, check_lemmas};
pub use mill::check_mill;
pub use policy::{Goal, check_policy};
pub use tree::{Tally, check_tree};

/// Why a proof was not accepted.
#[derive(Clone, Debug, PartialEq)]
pub enum Rejection {
    /// It is wrong, for this reason.
    Flaw(String),
    /// The check was stopped.
    Stop(Stop),
    /// The rest of its file cannot be read.
    Unreadable(Unreadable),
}

impl Rejection {
    /// What it means that a recheck of its tables has failed.
    pub fn of_recheck(stop: Stop) -> Self {
        match stop {
            Stop::Fault(it) if it.kind() == ErrorKind::Table => Self::Flaw(it.to_string()),
            _ => Self::Stop(stop),
        }
    }
}

impl<H: Into<Stop>> From<H> for Rejection {
    fn from(stop: H) -> Self {
        Self::Stop(stop.into())
    }
}

fn flaw<T>(reason: impl Into<String>) -> Result<T, Rejection> {
    Err(Rejection::Flaw(reason.into()))
}

fn require(holds: bool, reason: &str) -> Result<(), Rejection> {
    if holds { Ok(()) } else { flaw(reason) }
}
